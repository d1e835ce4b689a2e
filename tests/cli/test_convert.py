"""convert keeps totals and self costs, as Emberscope and the formats' own tools read them."""
import json
import re
import shutil
import subprocess
import unittest
from collections import Counter

from harness import GRAPH, STACKS, CliTest

TARGETS = ["folded", "callgrind", "pprof", "speedscope"]
RECURSION = "main;a;b;a;b 7\nmain;a;a 5\nmain;b 3\nmain 1\n"


def rank(number: int) -> str:
    """The trace of one process of a job: 100 * number microseconds, 30 * number of them reading."""
    return json.dumps([
        {"ph": "X", "pid": number, "tid": 1, "name": "step", "ts": 0, "dur": 100 * number},
        {"ph": "X", "pid": number, "tid": 1, "name": "read", "ts": 10, "dur": 30 * number}])


SOURCES = {
    "stacks": (STACKS, {"main": 5, "parse": 10, "read": 50, "draw": 35}),
    "recursion": (RECURSION, {"main": 1, "a": 5, "b": 10}),
    "graph": (GRAPH, {"main": 100, "parse": 200, "draw": 300, "read": 400}),
    "trace": (rank(1), {"step": 70_000, "read": 30_000}),
}


class Convert(CliTest):
    def convert(self, target: str, output: str, *arguments: str) -> str:
        self.run_cli("convert", *arguments, "--to", target, "-o", output)
        return output

    def self_costs(self, *arguments: str) -> dict[str, int]:
        costs: Counter[str] = Counter()
        for row in self.json("top", *arguments)["functions"]:
            costs[row["name"]] += row["self"]
        return dict(+costs)

    def tool(self, *arguments: str) -> str:
        return subprocess.run(arguments, cwd=self.folder, check=True, capture_output=True,
                              text=True).stdout

    def test_peaks_are_never_added(self) -> None:
        """Each process allocates one block, and keeps it."""
        runs = [self.write(f"{size}.heaptrack", "v 10400 3\nX app\ns 4 main\ni 1 0 1\nt 1 0\n"
                           f"a {size:x} 1\n+ 0\nc 1\n# strings: 1\n") for size in (100, 300)]

        def totals(*files: str) -> list[int]:
            return [self.json("top", *files, "--event", event)["total"]
                    for event in ("peak", "leaked")]

        for target in ("callgrind", "pprof"):
            with self.subTest(target):
                together = self.convert(target, "together", *runs, "--event", "leaked")
                apart = [self.convert(target, f"{run}.{target}", run) for run in runs]
                again = self.convert(target, "again", *apart, "--event", "leaked")
                for files in ([together], apart, [again]):
                    self.assertEqual(totals(*files), [300, 400], files)

    def test_every_source_to_every_target(self) -> None:
        for name, (contents, costs) in SOURCES.items():
            for target in TARGETS:
                with self.subTest(source=name, target=target):
                    output = self.convert(target, "out", self.write(name, contents))
                    self.assertEqual(self.json("info", output)["format"], target)
                    self.assertEqual(self.self_costs(output), costs)

    def test_folded_goes_to_standard_output(self) -> None:
        text = self.text("convert", self.write("stacks", STACKS), "--to", "folded")
        self.assertEqual(sorted(text.splitlines()), sorted(STACKS.splitlines()))

    def test_the_query_is_applied(self) -> None:
        ranks = self.write("1", rank(1)), self.write("2", rank(2))
        for target in TARGETS:
            for options, costs in [
                ((*ranks, "--parts", "2"), {"step": 140_000, "read": 60_000}),
                ((*ranks, "--time", "0us..20us"), {"step": 20_000, "read": 20_000}),
                ((*ranks, "--focus", "read"), {"read": 90_000}),
            ]:
                with self.subTest(target=target, options=options):
                    self.assertEqual(self.self_costs(self.convert(target, "out", *options)), costs)

    def test_events(self) -> None:
        shop = self.write("shop", GRAPH)
        for target in ["callgrind", "pprof"]:
            events = self.json("info", self.convert(target, "out", shop))["events"]
            self.assertEqual({event["name"]: event["total"] for event in events},
                             {"Ir": 1000, "Dr": 100})
        for target in TARGETS:
            with self.subTest(target):
                output = self.convert(target, "out", shop, "--event", "Dr")
                self.assertEqual(self.json("top", output)["total"], 100)
        output = self.convert("folded", "out", shop, "--define", "Sum = Ir + Dr", "--event", "Sum")
        self.assertEqual(self.json("top", output)["total"], 1100)

    def test_merging_in_stages_gives_the_same_totals(self) -> None:
        ranks = [self.write(f"rank{number}", rank(number)) for number in range(1, 7)]
        for target in TARGETS:
            with self.subTest(target):
                racks = [self.convert(target, f"rack{i}", *ranks[i::3]) for i in range(3)]
                self.convert(target, "job", *racks[:2])
                (self.folder / "job").rename(self.folder / "half")
                self.convert(target, "job", "half", racks[2])
                self.assertEqual(self.self_costs("job"), {"step": 21 * 70_000, "read": 21 * 30_000})

    def test_says_what_the_target_cannot_hold(self) -> None:
        notes = self.run_cli("convert", self.write("shop", GRAPH), "--to", "folded").stderr.decode()
        for words in ["estimated", "event", "call counts"]:
            self.assertIn(words, notes.lower())
        self.assertEqual(self.run_cli("convert", "shop", "--to", "callgrind").stderr, b"")

    def test_says_that_pprof_joins_functions_of_one_name(self) -> None:
        def convert(second_name: str) -> bytes:
            children = [{"functionName": name, "url": "a.js", "lineNumber": line, "selfTime": 1}
                        for line, name in [(1, "f"), (9, second_name)]]
            self.write("two", json.dumps({"head": {"children": children}}))
            return self.run_cli("convert", "two", "--to", "pprof").stderr

        self.assertIn(b"of one name", convert("f"))
        self.assertNotIn(b"of one name", convert("g"))

    def test_the_target_may_follow_from_the_name(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.run_cli("convert", stacks, "-o", "out.pb.gz")
        self.assertEqual(self.json("info", "out.pb.gz")["format"], "pprof")
        self.assertIn("--to", self.refusal(2, "convert", stacks, "-o", "out"))
        self.assertIn("speedscope", self.refusal(2, "convert", stacks, "--to", "svg"))

    def test_nothing_left_is_not_written(self) -> None:
        stacks, old = self.write("stacks", STACKS), self.write("old", "old")
        self.assertIn("no cost", self.refusal(1, "convert", stacks, "--drop", "main",
                                              "--to", "folded", "-o", old))
        self.assertEqual((self.folder / old).read_text(), "old")

    @unittest.skipUnless(shutil.which("callgrind_annotate"), "needs Valgrind")
    def test_callgrind_annotate_agrees(self) -> None:
        for name, (contents, costs) in SOURCES.items():
            with self.subTest(name):
                output = self.convert("callgrind", "out", self.write(name, contents))
                text = self.tool("callgrind_annotate", "--threshold=100", "--auto=no",
                                 "--show-percs=no", output).replace(",", "")
                self.assertRegex(text, rf"(?m)^ *{sum(costs.values())} .*PROGRAM TOTALS")
                rows = re.findall(r"(?m)^ *(\d+) .*:(\w+)(?: \[.*\])?$", text)
                self.assertEqual({function: int(cost) for cost, function in rows}, costs)

    @unittest.skipUnless(shutil.which("go"), "needs Go")
    def test_go_tool_pprof_agrees(self) -> None:
        for name, (contents, costs) in SOURCES.items():
            with self.subTest(name):
                output = self.convert("pprof", "out.pb.gz", self.write(name, contents))
                text = self.tool("go", "tool", "pprof", "-top", "-symbolize=none",
                                 *(["-unit=ns"] if name == "trace" else []), output)
                self.assertRegex(text, rf"of {sum(costs.values())}\w* total")
                rows = re.findall(r"(?m)^ *(\d+)\w* .*% +(\w+)$", text)
                self.assertEqual({function: int(cost) for cost, function in rows}, costs)


if __name__ == "__main__":
    unittest.main()
