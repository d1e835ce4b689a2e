"""Writes JFR chunks for the benchmark and the tests, with only the fields that the reader needs."""

import struct
from collections.abc import Iterable, Mapping, Sequence

# A field's type is a key into a pool with "*" in front, and an array with "[]" behind.
EVENT = {"startTime": "long", "eventThread": "*Thread", "stackTrace": "*StackTrace"}
TYPES: dict[str, dict[str, str]] = {
    "long": {},
    "boolean": {},
    "double": {},
    "java.lang.String": {},
    "Symbol": {"string": "java.lang.String"},
    "Class": {"name": "*Symbol"},
    "Method": {"type": "*Class", "name": "*Symbol", "descriptor": "*Symbol", "hidden": "boolean"},
    "Frame": {"method": "*Method", "lineNumber": "long"},
    "StackTrace": {"truncated": "boolean", "frames": "Frame[]"},
    "Thread": {"osName": "java.lang.String", "javaName": "java.lang.String",
               "javaThreadId": "long", "virtual": "boolean"},
    "jdk.ExecutionSample": {"startTime": "long", "sampledThread": "*Thread",
                            "stackTrace": "*StackTrace"},
    "jdk.CPUTimeSample": {**EVENT, "load": "double", "samplingPeriod": "long"},
    "profiler.WallClockSample": {**EVENT, "samples": "long"},
    "jdk.ObjectAllocationSample": {**EVENT, "objectClass": "*Class", "weight": "long"},
    "jdk.ObjectAllocationInNewTLAB": {**EVENT, "allocationSize": "long", "tlabSize": "long"},
    "jdk.ObjectAllocationOutsideTLAB": {**EVENT, "allocationSize": "long"},
    "jdk.ThreadPark": {**EVENT, "duration": "long"},
    "jdk.DataLoss": {"startTime": "long", "amount": "long"},
}

# Bytes are written as they are.
Value = int | str | bytes | Sequence["Value"]


def encode(value: Value) -> bytes:
    if isinstance(value, bytes):
        return value
    if isinstance(value, str):
        return b"\3" + encode(len(value.encode())) + value.encode()
    if not isinstance(value, int):
        return b"".join(map(encode, value))
    number, digits = value % 2**64, bytearray()
    while number >= 128 and len(digits) < 8:
        digits.append(number & 127 | 128)
        number >>= 7
    return bytes(digits) + bytes([number])


def counted(items: Sequence[Value]) -> Value:
    return [len(items), items]


def record(*values: Value) -> bytes:
    """Its size is padded to four bytes, as the JVM does for large records."""
    body = encode(values)
    size = len(body) + 4
    return bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14 & 127 | 128, size >> 21]) + body


def describe_types(ids: Mapping[str, int]) -> bytes:
    strings: dict[str, int] = {}

    def index(text: str) -> int:
        return strings.setdefault(text, len(strings))

    def element(name: str, attributes: Mapping[str, str], children: Sequence[Value]) -> Value:
        pairs = [[index(key), index(value)] for key, value in attributes.items()]
        return [index(name), counted(pairs), counted(children)]

    def field(name: str, kind: str) -> Value:
        attributes = {"name": name, "class": str(ids[kind.strip("*[]")])}
        if kind.startswith("*"):
            attributes["constantPool"] = "true"
        if kind.endswith("[]"):
            attributes["dimension"] = "1"
        return element("field", attributes, [])

    classes = [element("class", {"name": name, "id": str(ids[name])},
                       [field(*item) for item in fields.items()])
               for name, fields in TYPES.items()]
    root = element("root", {}, [element("metadata", {}, classes)])
    return record(0, 0, 0, 0, counted(list(strings)), root)


def chunk(pools: Mapping[str, Mapping[int, Value]], events: Iterable[tuple[str, Value]],
          first_id: int = 2, start: int = 0, ticks_a_second: int = 10**9) -> bytes:
    """The events come first, so that a reader meets them before their types and constants."""
    ids = {name: first_id + place for place, name in enumerate(TYPES)}
    body = b"".join(record(ids[name], values) for name, values in events)
    constants = record(1, 0, 0, 0, 0, counted(
        [[ids[name], counted(list(pool.items()))] for name, pool in pools.items()]))
    metadata = describe_types(ids)
    after_events = 68 + len(body)
    header = struct.pack(">4sHH7qI", b"FLR\0", 2, 1, after_events + len(constants) + len(metadata),
                         after_events, after_events + len(constants), start, 0, 0, ticks_a_second, 1)
    return header + body + constants + metadata
