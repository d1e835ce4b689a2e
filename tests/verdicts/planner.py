"""A small program to record; planner.c explains its arguments."""
import json
import sys

RELAX, QUOTE, MIX, ALL = (int(word) / 100 for word in sys.argv[1:])
DISTANCES = [0] * 4096


def mix(state: int) -> int:
    for _ in range(int(100 * MIX * ALL)):
        state = ((state ^ state >> 5) * 41 + 3) & 0xFFFFF
    return state


def parse(state: int, depth: int) -> int:
    if depth > 0:
        return parse(parse(state, depth - 1), depth - 1) + 1
    for _ in range(int(100 * ALL)):
        state = (state * 33 ^ (5 if state & 1 else 9)) & 0xFFFFF
    return state


def relax(state: int) -> int:
    for _ in range(int(2000 * RELAX * ALL)):
        state = (state * 1021 + 12345) & 0xFFFFF
        DISTANCES[state >> 8] = (DISTANCES[state >> 8] + (state & 255)) // 2
    return state


def rank(state: int) -> int:
    return state + sorted(DISTANCES[: int(2000 * ALL)])[0]


def route(state: int) -> int:
    return rank(relax(state))


def sign(state: int, times: int) -> int:
    for _ in range(times):
        state = mix(state)
    return state


def quote(state: int) -> int:
    return sign(state, round(40 * QUOTE))


def reply(state: int) -> int:
    return sign(state + len(json.dumps(DISTANCES[: int(2000 * ALL)])), 15)


def login(state: int) -> int:
    for _ in range(15):
        state = mix(state)
    return state


def serve(state: int) -> int:
    return reply(quote(route(parse(login(state), 4))))


def main() -> None:
    state = 1
    for _ in range(150):
        state = serve(state)


main()
