"""Writes the files in this folder, which are also the seeds of the fuzz target."""
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "cli"))

import perf_writer as perf
from perf_writer import Event, Recording

PID, KERNEL = 5_000_000, 0xFFFFFFFF81000000


def start(*events: Event, order: str = "<") -> Recording:
    recording = Recording(*events, order=order)
    recording.comm(1, PID, PID, "app", is_exec=True)
    recording.mmap(2, PID, 0x1000, 0x8000, "//anon")
    return recording


def write_dumps() -> None:
    """The registers are bp, sp and ip, and the stack is a chain of two frame pointers."""
    fields = perf.IP | perf.TID | perf.TIME | perf.REGS_USER | perf.STACK_USER
    recording = start(Event("cpu-clock", fields=fields, registers=7 << 6))
    for time in range(10, 50):
        rest = recording.words(2, 0x9000, 0x9000, 0x3010, 32, 0x9010, 0x2010, 0, 0x1010, 32)
        recording.sample(time, PID, [0x3010], rest=rest)
    (HERE / "dumps.data").write_bytes(recording.as_file())


def write_waits() -> None:
    recording = start(Event("cpu-clock", bits=(perf.CONTEXT_SWITCH,)), Event("cs", config=3))
    recording.features[2] = recording.make(0, bytes(4) + 24 * b"\x14" + perf.padded("/gone/lib.so"))
    recording.features[11] = recording.pack("I", 1) + recording.string("perf")
    recording.mmap(0, -1, KERNEL, 0x1000, "[kernel.kallsyms]_text", KERNEL)
    recording.mmap(0, -1, KERNEL + 0x1000, 0x1000, "[module]")
    recording.fork(3, PID + 1, PID + 1, PID)
    recording.mmap(4, PID + 1, 0x2000, 0x1000, "/gone/lib.so")
    recording.sample(1000, PID + 1, [0x2010, 0x1010])
    recording.end_round()
    recording.sample(1500, PID, [perf.IN_KERNEL, KERNEL + 0x1010, KERNEL + 9, perf.DEFERRED, 5], event=1)
    recording.switch(1600, PID, PID, "blocks")
    recording.switch(1700, PID + 1, PID + 1, "is pre-empted")
    recording.switch(9000, PID, PID, "in")
    recording.add_dated(22, recording.words(5, 2, 0x3010, 0x1010), 0, 9100, PID, PID)
    recording.add_dated(2, recording.words(100, 0), 0, 9200, PID, PID)
    recording.exit(9900, PID, PID)
    (HERE / "waits.data").write_bytes(recording.as_file())
    recording.compress(83, 300)
    (HERE / "waits-packed.pipe").write_bytes(recording.as_pipe())


def write_group() -> None:
    fields = perf.USUAL_FIELDS | perf.READ | perf.RAW | perf.BRANCH_STACK
    recording = start(Event("cycles", perf.HARDWARE, fields=fields, read_format=12, branch_format=1 << 11),
                      Event("sched:sched_switch", perf.TRACEPOINT, 1, 1, perf.USUAL_FIELDS | perf.RAW),
                      order=">")
    recording.features[1] = b"name: sched_switch\n prev_state;\toffset:4; next_pid;\toffset:12;"
    recording.records.insert(0, recording.make(73, recording.words(1, 2**64 - 1, 0, 0)))
    for time in 10, 20:
        recording.sample(time, PID, [0x2010], counters=recording.words(1, 7 * time, 100),
                         rest=recording.pack("II", 4, 0) + recording.words(1, 0x1010, 0x2000, 0))
        recording.sample(time + 5, PID, [0x3010], event=1, rest=recording.pack("IIQII", 20, 0, 1, 0, 0))
    (HERE / "group-big-endian.pipe").write_bytes(recording.as_pipe())


write_dumps()
write_waits()
write_group()
