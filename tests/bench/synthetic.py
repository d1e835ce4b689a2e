"""Writes made-up profiles of any size, in each format, to show how loading grows with the input.

All formats tell of the same random walk through a call tree. The number of functions and of stacks
grows with the number of samples, so a larger profile is not just a small one repeated.
"""

import gzip
import json
import marshal
import random
import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import jfr_writer

SAMPLES_PER_FUNCTION = 20
MAX_DEPTH = 24


@dataclass
class Walk:
    """Node 0 is the root, and a parent comes before its children."""

    n_functions: int
    parents: list[int] = field(default_factory=lambda: [-1])
    functions: list[int] = field(default_factory=lambda: [0])
    samples: list[int] = field(default_factory=list)  # nodes, one each millisecond

    def stack(self, node: int) -> list[int]:
        """Its functions, innermost first."""
        functions = []
        while node >= 0:
            functions.append(self.functions[node])
            node = self.parents[node]
        return functions

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[1:], 1):
            children[parent].append(node)
        return children

    def costs(self) -> tuple[Counter[int], Counter[int]]:
        """The self and inclusive samples of each node."""
        own = Counter(self.samples)
        inclusive = own.copy()
        for node in range(len(self.parents) - 1, 0, -1):
            inclusive[self.parents[node]] += inclusive[node]
        return own, inclusive


def take_walk(n_samples: int) -> Walk:
    chance = random.Random(1)
    walk = Walk(max(2, n_samples // SAMPLES_PER_FUNCTION))
    path = [0]
    for _ in range(n_samples):
        if len(path) > 1 and chance.random() < len(path) / MAX_DEPTH:
            path.pop()
        else:
            walk.parents.append(path[-1])
            walk.functions.append(chance.randrange(1, walk.n_functions))
            path.append(len(walk.parents) - 1)
        walk.samples.append(path[-1])
    return walk


def name(function: int) -> str:
    return f"module{function % 97}::function{function}"


def file_name(function: int) -> str:
    return f"/src/module{function % 97}.c"


def as_json(value: object) -> Iterator[bytes]:
    yield json.dumps(value, separators=(",", ":")).encode()


def callgrind(walk: Walk) -> Iterator[bytes]:
    own, inclusive = walk.costs()
    yield b"events: Ir\n"
    for node, children in enumerate(walk.children()):
        function = walk.functions[node]
        lines = [f"fl={file_name(function)}\nfn={name(function)}\n{node % 500} {own[node]}\n"]
        for child in children:
            callee = walk.functions[child]
            lines.append(f"cfi={file_name(callee)}\ncfn={name(callee)}\n")
            lines.append(f"calls=1 1\n+1 {inclusive[child]}\n")
        yield "".join(lines).encode()


def folded(walk: Walk) -> Iterator[bytes]:
    for node, count in Counter(walk.samples).items():
        yield f"{';'.join(map(name, reversed(walk.stack(node))))} {count}\n".encode()


def perf(walk: Walk) -> Iterator[bytes]:
    frames = [
        f"\t{each * 64:16x} {name(each)}+0x1f (/bin/app)\n" for each in range(walk.n_functions)
    ]
    for time, node in enumerate(walk.samples):
        stack = "".join(frames[each] for each in walk.stack(node))
        yield f"app 7 {time / 1000:.6f}: 1000000 cpu-clock:\n{stack}\n".encode()


def call_frame(function: int) -> dict[str, object]:
    return {"functionName": name(function), "url": file_name(function), "lineNumber": function}


def cpuprofile(walk: Walk) -> Iterator[bytes]:
    nodes = [
        {"id": node, "callFrame": call_frame(walk.functions[node]), "children": children}
        for node, children in enumerate(walk.children())
    ]
    deltas = [1000] * len(walk.samples)
    return as_json({"nodes": nodes, "startTime": 0, "samples": walk.samples, "timeDeltas": deltas})


def nest(walk: Walk, describe: Callable[[int], dict[str, object]]) -> Iterator[bytes]:
    children = walk.children()

    def subtree(node: int) -> dict[str, object]:
        return {**describe(node), "children": [subtree(child) for child in children[node]]}

    return as_json({"head": subtree(0)})


def heapprofile(walk: Walk) -> Iterator[bytes]:
    return nest(walk, lambda node: {"callFrame": call_frame(walk.functions[node]), "selfSize": 64})


def javascriptcore(walk: Walk) -> Iterator[bytes]:
    own, inclusive = walk.costs()
    return nest(
        walk,
        lambda node: {
            **call_frame(walk.functions[node]),
            "totalTime": inclusive[node],
            "selfTime": own[node],
            "numberOfCalls": 1,
        },
    )


def spans(walk: Walk, pid: int, extra: str = "") -> Iterator[str]:
    """Each node is visited once, so it is one span."""
    inclusive = walk.costs()[1]
    starts = {node: time for time, node in reversed(list(enumerate(walk.samples)))}
    for node in range(1, len(walk.parents)):
        yield (
            f'{{"name":"{name(walk.functions[node])}","cat":"app","pid":{pid},"tid":{pid},'
            f'"ts":{starts[node] * 1000},"dur":{inclusive[node] * 1000},"ph":"X"{extra}}}'
        )


def trace(walk: Walk) -> Iterator[bytes]:
    yield ('{"traceEvents":[' + ",\n".join(spans(walk, 1)) + "]}").encode()


def dftracer(walk: Walk, pid: int = 1) -> Iterator[bytes]:
    yield ("[\n" + "\n".join(spans(walk, pid, ',"args":{"ret":4096}')) + "\n").encode()


def speedscope(walk: Walk) -> Iterator[bytes]:
    frames = [{"name": name(each), "file": file_name(each)} for each in range(walk.n_functions)]
    profile = {
        "type": "sampled",
        "unit": "milliseconds",
        "samples": [walk.stack(node)[::-1] for node in walk.samples],
        "weights": [1] * len(walk.samples),
    }
    return as_json({"shared": {"frames": frames}, "profiles": [profile]})


def firefox(walk: Walk) -> Iterator[bytes]:
    functions = list(range(walk.n_functions))
    thread = {
        "name": "main",
        "samples": {"stack": walk.samples, "time": list(range(len(walk.samples)))},
        "stackTable": {"frame": walk.functions, "prefix": [None, *walk.parents[1:]]},
        "frameTable": {"func": functions},
        "funcTable": {"name": functions},
        "stringArray": list(map(name, functions)),
    }
    meta = {"preprocessedProfileVersion": 49, "interval": 1}
    return as_json({"meta": meta, "libs": [], "threads": [thread]})


def gecko(walk: Walk) -> Iterator[bytes]:
    def table(columns: list[str], rows: Iterable[object]) -> dict[str, object]:
        return {"schema": {key: at for at, key in enumerate(columns)}, "data": list(rows)}

    functions = range(walk.n_functions)
    thread = {
        "name": "main",
        "samples": table(["time", "stack"], enumerate(walk.samples)),
        "stackTable": table(["prefix", "frame"], zip([None, *walk.parents[1:]], walk.functions)),
        "frameTable": table(["location"], ([each] for each in functions)),
        "stringTable": [f"{name(each)} ({file_name(each)}:1:1)" for each in functions],
    }
    return as_json({"meta": {"version": 34, "interval": 1}, "libs": [], "threads": [thread]})


def varint(number: int) -> bytes:
    digits = bytearray()
    while number >= 0x80:
        digits.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*digits, number])


def message(fields: dict[int, int | bytes]) -> bytes:
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields.items()
    )


def perfetto(walk: Walk) -> Iterator[bytes]:
    """Each step of the walk begins or ends a slice, by the field numbers of Perfetto's schema."""
    yield message({1: message({60: message({1: 1, 4: message({1: 1, 2: 1})})})})
    for each in range(walk.n_functions):
        interned = message({2: message({1: each + 1, 2: name(each).encode()})})
        yield message({1: message({12: interned})})
    steps = [*walk.samples, *[0] * (len(walk.stack(walk.samples[-1])) - 1)]
    for time, (before, node) in enumerate(zip([0, *steps], steps)):
        begins = walk.parents[node] == before
        event = message({9: 1, 11: 1, 10: walk.functions[node] + 1} if begins else {9: 2, 11: 1})
        yield message({1: message({8: time * 1_000_000, 11: event})})


def pyinstrument(walk: Walk) -> Iterator[bytes]:
    frames = [f"{name(each)}\0{file_name(each)}\0001" for each in range(walk.n_functions)]
    records = [[[frames[each] for each in walk.stack(node)[::-1]], 0.001] for node in walk.samples]
    return as_json({"frame_records": records})


def dart(walk: Walk) -> Iterator[bytes]:
    functions = [
        {"kind": "Dart", "resolvedUrl": file_name(each), "function": {"name": name(each)}}
        for each in range(walk.n_functions)
    ]
    samples = [
        {"tid": 1, "timestamp": time * 1000, "stack": walk.stack(node)}
        for time, node in enumerate(walk.samples)
    ]
    return as_json({"type": "CpuSamples", "functions": functions, "samples": samples})


def pstats(walk: Walk) -> Iterator[bytes]:
    own, inclusive = walk.costs()
    keys = [(file_name(each), 1, name(each)) for each in range(walk.n_functions)]
    callers: list[dict[object, tuple[int, int, float, float]]] = [{} for _ in keys]
    for node, parent in enumerate(walk.parents[1:], 1):
        call = (1, 1, own[node] / 1000, inclusive[node] / 1000)
        callers[walk.functions[node]][keys[walk.functions[parent]]] = call
    yield marshal.dumps(
        {
            key: (*(sum(call[at] for call in calls.values()) for at in range(4)), calls)
            for key, calls in zip(keys, callers)
        }
    )


def jfr(walk: Walk) -> Iterator[bytes]:
    """Each chunk lists the stacks and methods of its own 50,000 samples."""
    for first in range(0, len(walk.samples), 50_000):
        samples = walk.samples[first : first + 50_000]
        stacks = {node: walk.stack(node) for node in set(samples)}
        functions = {function for stack in stacks.values() for function in stack}
        pools: dict[str, dict[int, jfr_writer.Value]] = {
            "Symbol": {1: "Main", 2: "()V", **{each + 3: name(each) for each in functions}},
            "Class": {1: 1},
            "Method": {each: [1, each + 3, 2, 0] for each in functions},
            "StackTrace": {node: [0, jfr_writer.counted([[each, 1] for each in stack])]
                           for node, stack in stacks.items()},
            "Thread": {1: ["main", "main", 1, 0]},
        }
        yield jfr_writer.chunk(pools, (("jdk.ExecutionSample", [time * 10**6, 1, node])
                                       for time, node in enumerate(samples, first)))


def printed(walk: Walk, frame: str, record: str) -> Iterator[bytes]:
    """The stack counts of a tracer."""
    frames = [frame.format(name(each)) for each in range(walk.n_functions)]
    for node, count in Counter(walk.samples).items():
        yield record.format("".join(frames[each] for each in walk.stack(node)), count).encode()


def stackprof(walk: Walk) -> Iterator[bytes]:
    frames = {each: {"name": name(each)} for each in range(walk.n_functions)}
    stacks = (walk.stack(node)[::-1] for node in walk.samples)
    raw = [number for stack in stacks for number in (len(stack), *stack, 1)]
    deltas = [1000] * len(walk.samples)
    return as_json(
        {"mode": "wall", "gc_samples": 0, "frames": frames, "raw": raw, "raw_timestamp_deltas": deltas}
    )


def addresses(walk: Walk, node: int) -> list[int]:
    return [64 * (each + 1) for each in walk.stack(node)]


def gperftools_cpu(walk: Walk) -> Iterator[bytes]:
    yield struct.pack("<5Q", 0, 3, 0, 1000, 0)
    for node in walk.samples:
        stack = addresses(walk, node)
        yield struct.pack(f"<{2 + len(stack)}Q", 1, len(stack), *stack)
    yield struct.pack("<3Q", 0, 1, 0)


def gperftools_heap(walk: Walk) -> Iterator[bytes]:
    yield b"heap profile: 1: 1 [1: 1] @ heap_v2/524288\n"
    for node in walk.samples:
        yield f"1: 64 [1: 64] @ {' '.join(map(hex, addresses(walk, node)))}\n".encode()


def sysprof(walk: Walk) -> Iterator[bytes]:
    def frame(kind: int, time: int, body: bytes) -> bytes:
        body += bytes(-len(body) % 8)
        return struct.pack("<HhiqB7x", 24 + len(body), 0, 7, time, kind) + body

    yield b"\x5e\x97\xca\xfd\1\1".ljust(256, b"\0")
    for time, node in enumerate(walk.samples):
        stack = addresses(walk, node)
        yield frame(2, time * 1_000_000, struct.pack(f"<H2xi{len(stack)}Q", len(stack), 7, *stack))
    for each in range(walk.n_functions):
        yield frame(7, 0, struct.pack("<IQ", 1, 64 * (each + 1)) + name(each).encode() + b"\0")


FORMATS: dict[str, Callable[[Walk], Iterator[bytes]]] = {
    "Callgrind": callgrind,
    "folded": folded,
    "perf script": perf,
    "bpftrace": lambda walk: printed(walk, "    {}+31\n", "@[\n{}]: {}\n"),
    "bcc": lambda walk: printed(walk, "    {}\n", "{}    -    app (7)\n        {}\n\n"),
    "DTrace": lambda walk: printed(walk, "              app`{}+0x1f\n", "\n{}    {}\n"),
    "stackprof": stackprof,
    "gperftools CPU": gperftools_cpu,
    "gperftools heap": gperftools_heap,
    "Sysprof": sysprof,
    "V8 CPU": cpuprofile,
    "V8 heap": heapprofile,
    "JavaScriptCore": javascriptcore,
    "Trace Event": trace,
    "DFTracer": dftracer,
    "speedscope": speedscope,
    "Firefox": firefox,
    "Gecko": gecko,
    "Perfetto": perfetto,
    "pyinstrument": pyinstrument,
    "Dart": dart,
    "pstats": pstats,
    "JFR": jfr,
}


def write_parts(path: Path, count: int) -> None:
    body = b"".join(callgrind(take_walk(200)))
    path.write_bytes(b"".join(b"part: %d\n%b" % (part + 1, body) for part in range(count)))


def write_ranks(folder: Path, count: int) -> None:
    walk = take_walk(4000)
    folder.mkdir()
    for rank in range(count):
        text = b"".join(dftracer(walk, rank + 1))
        (folder / f"trace-{rank}.pfw.gz").write_bytes(gzip.compress(text, 1))


def write_own_graphs(folder: Path, count: int) -> None:
    """Small call graphs, one a file, each with functions that no other has."""
    folder.mkdir()
    for file in range(count):
        calls = "".join(f"cfn=f{file}_{callee}\ncalls=1 1\n1 5\n" for callee in range(10))
        callees = "".join(f"fn=f{file}_{callee}\n1 5\n" for callee in range(10))
        (folder / f"callgrind.out.{file}").write_text(f"events: Ir\nfn=main\n1 1\n{calls}{callees}")


def write_inlined(path: Path, count: int) -> None:
    """One function with a line in each of so many files."""
    lines = (f"fi=/src/header{file}.h\n1 {file + 1}\n" for file in range(count))
    path.write_text("events: Ir\nfl=main.c\nfn=main\n1 1\n" + "".join(lines))


def write_functions(path: Path, count: int) -> None:
    """A call graph in which each function calls the next four that are not yet called."""
    inclusive = [1] * count
    for function in range(count - 1, 0, -1):
        inclusive[(function - 1) // 4] += inclusive[function]
    with path.open("w") as file:
        file.write(f"events: Ir\nfn=(0) {name(0)}\n")
        for function in range(count):
            file.write(f"fn=({function})\n1 1\n")
            for callee in range(4 * function + 1, min(4 * function + 5, count)):
                file.write(f"cfn=({callee}) {name(callee)}\ncalls=1 1\n2 {inclusive[callee]}\n")


def write_nest(path: Path, depth: int) -> None:
    """A trace in which each span lies inside the one before."""
    path.write_text(json.dumps([
        {"ph": "X", "name": name(level), "ts": level, "dur": 2 * (depth - level)}
        for level in range(depth)
    ]))
