"""Writes a walk of synthetic.py as heap profiles, in which each sample is a block of 16 bytes."""

import json
from collections import Counter
from collections.abc import Callable, Iterator

from synthetic import Walk, file_name, name

BLOCK = 16


def heaptrack(walk: Walk) -> Iterator[bytes]:
    yield b"v 10400 3\nX app\n"
    for function in range(walk.n_functions):
        text = name(function)
        yield f"s {len(text):x} {text}\ni {function + 1:x} 0 {function + 1:x}\n".encode()
    for node, (function, parent) in enumerate(zip(walk.functions, walk.parents)):
        yield f"t {function + 1:x} {parent + 1:x}\na {BLOCK:x} {node + 1:x}\n".encode()
    for time, node in enumerate(walk.samples):
        yield f"+ {node:x}\n".encode()
        if time % 2:
            yield f"- {walk.samples[time - 1]:x}\nc {time:x}\n".encode()
    yield f"# strings: {walk.n_functions}\n".encode()


def frame(function: int) -> str:
    return f"0x{function * 64:X}: {name(function)} ({file_name(function)}:1)"


def massif(walk: Walk) -> Iterator[bytes]:
    counts = Counter(walk.samples)
    total = len(walk.samples) * BLOCK
    yield b"desc: (none)\ncmd: app\ntime_unit: i\nsnapshot=0\ntime=1\n"
    yield f"mem_heap_B={total}\nheap_tree=peak\nn{len(counts)}: {total} (heap)\n".encode()
    for node, count in counts.items():
        stack = walk.stack(node)
        yield "".join(f"{' ' * depth}n{int(depth < len(stack))}: {count * BLOCK} {frame(function)}\n"
                      for depth, function in enumerate(stack, 1)).encode()


def dhat(walk: Walk) -> Iterator[bytes]:
    points = [{"tb": count * BLOCK, "tbk": count, "fs": walk.stack(node)}
              for node, count in Counter(walk.samples).items()]
    frames = [frame(function) for function in range(walk.n_functions)]
    yield json.dumps({"dhatFileVersion": 2, "pps": points, "ftbl": frames}).encode()


FORMATS: dict[str, Callable[[Walk], Iterator[bytes]]] = {
    "heaptrack": heaptrack,
    "Massif": massif,
    "DHAT": dhat,
}
