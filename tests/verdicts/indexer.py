"""A small program to record; indexer.c explains its arguments."""
import sys

TOKENIZE, VERIFY, CHECKSUM, ALL = (int(word) / 100 for word in sys.argv[1:])
TABLE: dict[int, int] = {}


def checksum(state: int) -> int:
    for _ in range(int(100 * CHECKSUM * ALL)):
        state = (state * 31 + 7) & 0xFFFFF
    return state


def tokenize(state: int) -> int:
    for step in range(int(3000 * TOKENIZE * ALL)):
        state = state + step if state % 7 < 3 else state >> 1
    return state


def lookup(state: int) -> int:
    for step in range(int(2000 * ALL)):
        TABLE[(state + step) & 4095] = step
    return state + 1


def render(state: int) -> int:
    return len(" ".join([f"{state + step:x}" for step in range(int(1000 * ALL))])) + state


def verify(state: int) -> int:
    for _ in range(round(30 * VERIFY)):
        state = checksum(state)
    return state


def store(state: int) -> int:
    for _ in range(20):
        state = checksum(state)
    return lookup(state)


def main() -> None:
    state = 1
    for _ in range(150):
        state = render(store(verify(tokenize(state))))


main()
