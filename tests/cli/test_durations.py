"""Durations of calls and costs by argument, against figures worked out here from the spans."""
import json
import random
import unittest
from collections import Counter
from typing import Any, NamedTuple

from harness import DATA, STACKS, CliTest, pick


class Span(NamedTuple):
    stack: tuple[str, ...]
    thread: int
    start: int  # microseconds
    duration: int
    self_time: int
    file: str | None  # its own, or else that of the span around it


def summarize(microseconds: list[int]) -> dict[str, Any]:
    ordered = sorted(1000 * each for each in microseconds)
    figures: dict[str, Any] = {"count": len(ordered), "aggregated": 0}
    for key, percent in [("min", 0), ("median", 50), ("p90", 90), ("p99", 99), ("max", 100)]:
        figures[key] = next((value for rank, value in enumerate(ordered, 1)
                             if 100 * rank >= percent * len(ordered)), None)
    return figures


def make_trace(seed: int) -> tuple[str, list[Span]]:
    """Two threads of three functions that call each other at random, from time 0."""
    chance = random.Random(seed)
    events: list[dict[str, Any]] = []
    spans: list[Span] = []

    def call(thread: int, callers: tuple[str, ...], start: int, outer: str | None) -> int:
        stack = (*callers, chance.choice("abc"))
        own = chance.choice([None, None, "/x", "/y, z"])
        time = start + chance.randint(1, 30)
        inside = 0
        for _ in range(chance.randint(0, 3) if len(stack) < 5 else 0):
            length = call(thread, stack, time, own or outer)
            inside += length
            time += length + chance.randint(0, 2)
        events.append({"ph": "X", "name": stack[-1], "pid": 1, "tid": thread, "ts": start,
                       "dur": time - start, "args": {"file": own} if own else {}})
        spans.append(Span(stack, thread, start, time - start, time - start - inside, own or outer))
        return time - start

    for thread in (1, 2):
        time = 0
        for _ in range(25):
            time += call(thread, (), time, None) + chance.randint(0, 2)
    return json.dumps(events), spans


class Durations(CliTest):
    def test_recursion_parts_ranges_and_filters(self) -> None:
        text, spans = make_trace(1)
        trace = self.write("trace.json", text)
        parts = self.json("info", trace)["parts"]
        second = next(str(part["number"]) for part in parts if part["thread"] == 2)
        cases: list[tuple[list[str], Any]] = [
            ([], lambda span: True),
            (["--parts", second], lambda span: span.thread == 2),
            (["--time", "500us..2000us"], lambda span: 500 <= span.start < 2000),
            (["--drop", "^b$"], lambda span: "b" not in span.stack),
            (["--hide", "^b$"], lambda span: True),
            (["--fold", "^b$"], lambda span: "b" not in span.stack),
        ]
        for options, counts in cases:
            with self.subTest(options):
                wanted = [span.duration for span in spans if span.stack[-1] == "a" and counts(span)]
                report = self.json("calls", "a", trace, *options)
                self.assertEqual(report["durations"], summarize(wanted))
                self.assertEqual(report["calls"], len(wanted))
                self.assertEqual([call["duration"] // 1000 for call in report["slowest"]],
                                 sorted(wanted, reverse=True)[:10])

    def test_a_real_trace(self) -> None:
        path = DATA / "trace/clang.json"
        spans = [event for event in json.loads(path.read_text())["traceEvents"]
                 if event["ph"] == "X" and not event["name"].startswith("Total ")]
        for name, _ in Counter(span["name"] for span in spans).most_common(3):
            self.assertEqual(self.json("calls", name, path)["durations"],
                             summarize([span["dur"] for span in spans if span["name"] == name]))

    def test_a_span_that_is_crossed_keeps_its_length(self) -> None:
        trace = self.write("trace.json", json.dumps([
            {"ph": "X", "name": name, "tid": 1, "ts": start, "dur": length}
            for name, start, length in [("main", 0, 100), ("a", 10, 30), ("b", 20, 50)]]))
        report = json.loads(self.run_cli("calls", "a", trace, "--format", "json").stdout)
        self.assertEqual(report["durations"], summarize([30]))

    def test_both_sides_of_a_comparison(self) -> None:
        sides = [make_trace(seed) for seed in (2, 3)]
        report = self.json("calls", "a", self.write("base", sides[0][0]), "--vs",
                           self.write("new", sides[1][0]))
        for key, (_, spans) in zip(["base_durations", "durations"], sides):
            self.assertEqual(report[key],
                             summarize([span.duration for span in spans if span.stack[-1] == "a"]))

    def test_samples_have_none(self) -> None:
        self.assertIsNone(self.json("calls", "read", self.write("stacks", STACKS))["durations"])

    def test_markdown_leaves_out_arguments(self) -> None:
        path = DATA / "dftracer/reads.pfw"
        self.assertIn("file: /data/a", self.text("calls", "read", path))
        self.assertNotIn("/data/a", self.text("calls", "read", path, "--format", "markdown"))


def encode(field: int, value: int | bytes) -> bytes:
    """A field of a protocol buffer. Numbers and lengths are below 128."""
    if isinstance(value, int):
        return bytes([field << 3, value])
    return bytes([field << 3 | 2, len(value)]) + value


class Breakdowns(CliTest):
    def test_by_argument(self) -> None:
        for seed in range(4):
            text, spans = make_trace(seed)
            trace = self.write("trace.json", text)
            totals: Counter[str] = Counter()
            of_a: Counter[str] = Counter()
            for span in spans:
                name = f"file={span.file}" if span.file else "no file"
                totals[name] += 1000 * span.self_time
                of_a[name] += 1000 * span.self_time * ("a" in span.stack)
            parts = self.json("info", trace, "--split-by", "file")["parts"]
            self.assertEqual(pick(parts, "name", "total"), totals.most_common())
            report = self.json("calls", "a", trace, "--split-by", "file")
            self.assertEqual(pick(report["parts"], "name", "inclusive"), of_a.most_common())
            self.assertEqual(report["durations"], self.json("calls", "a", trace)["durations"])

    def test_by_two_arguments_and_of_one_function(self) -> None:
        path = DATA / "dftracer/reads.pfw"
        parts = self.json("info", path, "--split-by", "file,read.ret")["parts"]
        self.assertEqual(pick(parts, "name", "total"),
                         [("no file, no read.ret", 3500), ("file=/data/a, no read.ret", 3000),
                          ("file=/data/a, read.ret=4096", 2500)])

    def test_an_unknown_argument(self) -> None:
        message = self.refusal(2, "top", DATA / "dftracer/reads.pfw", "--split-by", "file,flie")
        self.assertIn("no span has the argument “flie”. Its arguments are: bytes, file, ret.", message)

    def test_several_labels(self) -> None:
        strings = ["", "samples", "count", "main", "job", "user", "mix", "fib", "ann"]
        profile = encode(1, encode(1, 1) + encode(2, 2))
        for cost, labels in [(1, ["job mix", "user ann"]), (2, ["user ann", "job mix"]),
                             (4, ["job fib", "user ann"]), (8, ["job mix"]), (16, [])]:
            profile += encode(2, encode(1, 1) + encode(2, cost) + b"".join(
                encode(3, encode(1, strings.index(key)) + encode(2, strings.index(value)))
                for key, value in map(str.split, labels)))
        profile += encode(4, encode(1, 1) + encode(4, encode(1, 1)))
        profile += encode(5, encode(1, 1) + encode(2, 3))
        path = self.write("cpu.pb", profile + b"".join(encode(6, each.encode()) for each in strings))

        self.assertCountEqual(
            pick(self.json("info", path, "--split-by", "job,user")["parts"], "name", "total"),
            [("job=mix, user=ann", 3), ("job=fib, user=ann", 4), ("job=mix, no user", 8),
             ("no job, no user", 16)])
        self.assertEqual(
            self.json("top", path, "--split-by", "job", "--split-by", "user", "--parts",
                      "mix.*ann")["total"], 3)
        self.assertIn("no sample has the label “host”",
                      self.refusal(2, "top", path, "--split-by", "job,host"))


if __name__ == "__main__":
    unittest.main()
