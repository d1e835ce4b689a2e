"""Writes perf.data from its specification, for what cannot be recorded where the tests run.

The layouts are those of Linux's perf_event.h and of perf's perf.data-file-format.txt.
"""
import os
import struct
from dataclasses import dataclass

IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW = (1 << n for n in range(11))
BRANCH_STACK, REGS_USER, STACK_USER, IDENTIFIER = 1 << 11, 1 << 12, 1 << 13, 1 << 16
USUAL_FIELDS = IDENTIFIER | IP | TID | TIME | PERIOD | CALLCHAIN
# The places of an attribute's bit fields.
INHERIT, FREQUENCY, PRECISE, SAMPLE_ID_ALL, CONTEXT_SWITCH = 1, 10, 15, 18, 26
HARDWARE, SOFTWARE, TRACEPOINT = 0, 1, 2
IN_KERNEL, IN_USER, DEFERRED = 2**64 - 128, 2**64 - 512, 2**64 - 640
KERNEL_MODE, USER_MODE = 1, 2


@dataclass
class Event:
    name: str
    type: int = SOFTWARE
    config: int = 0
    period: int = 1000
    fields: int = USUAL_FIELDS
    bits: tuple[int, ...] = ()
    read_format: int = 0
    branch_format: int = 0
    registers: int = 0


def padded(text: str) -> bytes:
    return text.encode() + bytes(8 - len(text.encode()) % 8)


def as_zstd(data: bytes) -> bytes:
    """A zstd frame of blocks that are stored as they are. Like perf's, it has no last block."""
    blocks = [data[at : at + 100] for at in range(0, len(data), 100)]
    return b"\x28\xb5\x2f\xfd\x00\x00" + b"".join(
        (len(block) << 3).to_bytes(3, "little") + block for block in blocks
    )


class Recording:
    """Each method named after a record adds one to `records`. An event's id is 100 + its index."""

    def __init__(self, *events: Event, arch: str = "x86_64", order: str = "<") -> None:
        self.events = events or (Event("cpu-clock"),)
        self.order = order
        self.records: list[bytes] = []
        self.features = {6: self.string(arch), 12: self.describe_events()}

    def pack(self, layout: str, *values: int) -> bytes:
        return struct.pack(self.order + layout, *values)

    def words(self, *values: int) -> bytes:
        return self.pack(f"{len(values)}Q", *values)

    def string(self, text: str) -> bytes:
        return self.pack("I", len(padded(text))) + padded(text)

    def attr(self, event: Event) -> bytes:
        bits = sum(1 << (63 - n if self.order == ">" else n) for n in (*event.bits, SAMPLE_ID_ALL))
        return self.pack("II", event.type, 128) + self.words(
            event.config, event.period, event.fields, event.read_format, bits, 0, 0, 0,
            event.branch_format, event.registers, 0, 0, 0, 0, 0)

    def describe_events(self) -> bytes:
        return self.pack("II", len(self.events), 128) + b"".join(
            self.attr(event) + self.pack("I", 1) + self.string(event.name) + self.words(100 + index)
            for index, event in enumerate(self.events))

    def make(self, kind: int, body: bytes = b"", misc: int = 0) -> bytes:
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def add(self, kind: int, body: bytes = b"", misc: int = 0) -> None:
        self.records.append(self.make(kind, body, misc))

    def add_dated(self, kind: int, body: bytes, misc: int, time: int, pid: int, tid: int) -> None:
        parts = {TID: self.pack("ii", pid, tid), TIME: self.words(time), ID: self.words(100),
                 CPU: self.words(0), IDENTIFIER: self.words(100)}
        fields = self.events[0].fields
        self.add(kind, body + b"".join(part for bit, part in parts.items() if fields & bit), misc)

    def mmap(self, time: int, pid: int, start: int, length: int, path: str, offset: int = 0,
             device: int = 0, inode: int = 0) -> None:
        body = self.pack("ii", pid, pid) + self.words(start, length, offset)
        body += self.pack("II", os.major(device), os.minor(device)) + self.words(inode, 0)
        body += self.pack("II", 5, 2) + padded(path)
        self.add_dated(10, body, USER_MODE if pid >= 0 else KERNEL_MODE, time, pid, pid)

    def comm(self, time: int, pid: int, tid: int, name: str, is_exec: bool = False) -> None:
        self.add_dated(3, self.pack("ii", pid, tid) + padded(name), is_exec << 13, time, pid, tid)

    def fork(self, time: int, pid: int, tid: int, parent: int) -> None:
        self.add_dated(7, self.pack("iiiiQ", pid, parent, tid, parent, time), 0, time, parent, parent)

    def exit(self, time: int, pid: int, tid: int) -> None:
        self.add_dated(4, self.pack("iiiiQ", pid, 1, tid, 1, time), 0, time, pid, tid)

    def switch(self, time: int, pid: int, tid: int, how: str) -> None:
        misc = {"in": 0, "blocks": 1 << 13, "is pre-empted": 3 << 13}[how]
        self.add_dated(14, b"", misc, time, pid, tid)

    def end_round(self) -> None:
        self.add(68)

    def sample(self, time: int, pid: int, chain: list[int], *, tid: int | None = None,
               period: int = 1000, event: int = 0, ip: int | None = None, counters: bytes = b"",
               rest: bytes = b"") -> None:
        """`chain` is leaf first, and in the program unless it starts with a mark of context."""
        marked = chain if chain[0] > 2**64 - 4096 else [IN_USER, *chain]
        parts = {
            IDENTIFIER: self.words(100 + event), IP: self.words(ip or marked[1]),
            TID: self.pack("ii", pid, tid or pid), TIME: self.words(time), ADDR: self.words(7),
            ID: self.words(100 + event), CPU: self.words(0), PERIOD: self.words(period),
            READ: counters, CALLCHAIN: self.words(len(marked), *marked)}
        fields = self.events[event].fields
        body = b"".join(part for bit, part in parts.items() if fields & bit) + rest
        self.add(9, body, KERNEL_MODE if marked[0] == IN_KERNEL else USER_MODE)

    def compress(self, kind: int, piece_length: int) -> None:
        """Replaces the records with pieces of one zstd stream, of the type 81 or 83."""
        stream, self.records = as_zstd(b"".join(self.records)), []
        for at in range(0, len(stream), piece_length):
            piece = stream[at : at + piece_length]
            padding = b"\xff" * (-len(piece) % 8)
            self.add(kind, piece if kind == 81 else self.words(len(piece)) + piece + padding)

    def as_file(self) -> bytes:
        count = len(self.events)
        attrs = b"".join(self.attr(event) + self.words(104 + 8 * index, 8)
                         for index, event in enumerate(self.events))
        data, start = b"".join(self.records), 104 + 8 * count + len(attrs)
        place, table, sections = start + len(data) + 16 * len(self.features), b"", b""
        for _, section in sorted(self.features.items()):
            table += self.words(place + len(sections), len(section))
            sections += section
        header = self.words(0x32454C4946524550, 104, 144, 104 + 8 * count, len(attrs), start,
                            len(data), 0, 0, sum(1 << bit for bit in self.features), 0, 0, 0)
        return header + self.words(*range(100, 100 + count)) + attrs + data + table + sections

    def as_pipe(self) -> bytes:
        attrs = [self.make(64, self.attr(event) + self.words(100 + index))
                 for index, event in enumerate(self.events)]
        features = [self.make(80, self.words(bit) + section) if bit != 1
                    else self.make(66, self.pack("II", len(section), 0)) + section
                    for bit, section in self.features.items()]
        return self.words(0x32454C4946524550, 16) + b"".join(attrs + features + self.records)
