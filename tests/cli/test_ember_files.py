"""Saved analyses: what goes into a .ember file, and that every report is the same from it."""
import json
import random
import re
import struct
import subprocess
import unittest
import zlib
from pathlib import Path
from typing import Any

from harness import CLI, DATA, GRAPH, STACKS, Argument, CliTest, pick

FORMATS = set("""austin bcc bpftrace callgrind dart dftracer dhat dtrace firefox folded gecko
    gperftools-cpu gperftools-text heaptrack jfr jslb massif perf perfetto pprof pstats pyinstrument
    speedscope stackprof sysprof trace-event v8""".split())
NOT_PROFILES = {".c", ".cpp", ".go", ".h", ".java", ".js", ".map", ".md", ".py", ".rb", ".rs",
                ".sh", ".ts", ".ember"}


class RoundTrip(CliTest):
    def report(self, *arguments: Argument) -> tuple[int, bytes]:
        result = subprocess.run([CLI, *arguments], cwd=self.folder, capture_output=True)
        self.assertIn(result.returncode, (0, 1, 2), arguments)
        return result.returncode, result.stdout

    def list_words(self, *arguments: Argument) -> list[bytes]:
        status, output = self.report(*arguments)
        return [b"%d" % status, *output.split(b" ")]

    def choose_question(self, info: Any, name: str, chance: random.Random) -> list[str]:
        choices = [["--event", chance.choice(info["events"])["name"]],
                   ["--parts", str(chance.choice(info["parts"])["number"])],
                   [chance.choice(["--focus", "--hide", "--drop"]), re.escape(name)],
                   ["--collapse-recursion"], ["--split-by", "detail"], ["--my-code"], ["--merge-names"]]
        if info["duration"]:
            choices.append(["--time", f"{info['duration'] // 4}ns..{info['duration'] // 2}ns"])
        return [word for choice in chance.sample(choices, 2) for word in choice]

    def check(self, path: Path, info: Any) -> None:
        chance = random.Random(path.name)
        self.run_cli("convert", path, "--full-command", "-o", "saved.ember")
        saved = json.loads(self.run_cli("info", "saved.ember", "--format", "json").stdout)
        self.assertEqual({**saved, "files": None}, {**info, "files": None})

        top = json.loads(self.run_cli("top", path, "--format", "json", "--limit", "3").stdout)
        name = chance.choice(top["functions"])["name"] if top["functions"] else "main"
        question = self.choose_question(info, name, chance)
        reports = [["top"], ["top", "--group", "process"], ["tree", "--limit", "300"], ["overview"],
                   ["calls", name], ["annotate", name]]
        exports = [["flamegraph", "--title", "T"], ["convert", "--to", "callgrind"],
                   ["convert", "--to", "speedscope"]]
        for command in [[*report, "--format", "json"] for report in reports] + exports:
            command += question if chance.random() < 0.5 else []
            self.assertEqual(*(self.list_words(*command, file) for file in ("saved.ember", path)),
                             command)

    def test_every_recording(self) -> None:
        seen = set()
        for path in sorted(DATA.rglob("*")):
            if not path.is_file() or path.suffix in NOT_PROFILES:
                continue
            status, output = self.report("info", path, "--format", "json")
            if status == 0:
                with self.subTest(str(path.relative_to(DATA))):
                    self.check(path, json.loads(output))
                seen.add(json.loads(output)["format"])
        self.assertEqual(seen, FORMATS)


class Contents(CliTest):
    def save(self, *arguments: Argument) -> str:
        self.run_cli("convert", *arguments, "-o", "saved.ember")
        return "saved.ember"

    def test_the_question_is_saved_and_nothing_is_cut(self) -> None:
        saved = self.save(self.write("stacks", STACKS), "--focus", "draw")
        self.assertEqual(self.json("top", saved)["total"], 55)
        self.assertEqual(self.json("top", saved, "--drop", "read")["total"], 35)
        self.assertEqual(self.json("top", saved, "--ignore-saved")["total"], 100)

    def test_a_comparison_keeps_its_runs(self) -> None:
        saved = self.save("--base", self.write("a", STACKS), self.write("b", STACKS + "main 50\n"))
        self.assertEqual(pick([self.json("diff", saved)], "base_total", "total"), [(100, 150)])

    def test_arguments_stay_out(self) -> None:
        graph = self.write("graph", GRAPH.replace("--fast", "--token=hunter2"))
        self.assertEqual(self.json("info", self.save(graph))["command"], "shop")
        self.assertEqual(self.json("info", self.save(graph, "--full-command"))["command"],
                         "./shop --token=hunter2")

    def test_code_goes_in_only_on_request(self) -> None:
        source = self.folder / self.write("parse.c", "\n" * 9 + "secret();\nread();\n")
        graph = self.write("graph", GRAPH.replace("/src/parse.c", str(source)))
        self.run_cli("convert", graph, "-o", "plain.ember")
        self.run_cli("convert", graph, "--with-code", "-o", "code.ember")
        source.unlink()
        self.assertNotIn(b"secret", self.run_cli("annotate", "parse", "plain.ember").stdout)
        self.assertIn(b"secret();", self.run_cli("annotate", "parse", "code.ember").stdout)

    def test_a_split_by_arguments(self) -> None:
        """Of 3,000 reads that take 1 to 3,000 microseconds, the odd ones are of one file."""
        trace = self.write("trace", json.dumps(
            [{"name": "read", "ph": "X", "ts": n * n * 7, "dur": n, "args": {"file": "ab"[n % 2]}}
             for n in range(1, 3001)]))
        for size in ("1M", "4k"):
            saved = self.save(trace, "--split-by", "file", "--parts", "file=b", "--max-size", size)
            for command in ("top", "overview"):
                report = json.loads(self.run_cli(command, saved, "--format", "json").stdout)
                self.assertEqual(report["total"], 1500 * 1500 * 1000)
            self.assertEqual(bool(report["warnings"]), size == "4k")

    def test_what_is_not_used_is_said(self) -> None:
        saved = self.save(self.write("stacks", STACKS), "--focus", "draw")
        for arguments in (["top", saved, "stacks"], ["diff", saved, "--vs", "stacks"], ["top", "-"]):
            result = self.run_cli(*arguments, stdin=(self.folder / saved).read_bytes())
            self.assertIn(b"filters, parts and time range were not used", result.stderr)

    def test_arguments_of_spans_hide_no_command(self) -> None:
        trace = self.write("trace", json.dumps([{"name": "start", "ph": "X", "ts": 0, "dur": 5, "args": {
            "exec_args": "-e hunter2", "file": "kept"}}]))
        calls = self.text("calls", "start", self.save(trace))
        self.assertIn("kept", calls)
        self.assertNotIn("hunter2", calls)

    def test_an_input_is_not_replaced(self) -> None:
        saved = self.save(self.write("stacks", STACKS))
        self.assertIn("overwrite", self.refusal(2, "convert", saved, "--prune", "9%", "-o", saved))

    def test_damage_and_newer_versions_are_refused(self) -> None:
        good = (self.folder / self.save(self.write("stacks", STACKS))).read_bytes()
        self.assertEqual(struct.unpack("<8sII", good[:16]), (b"\x89EMBER\r\n", 1, zlib.crc32(good[16:])))
        for name, contents, cause in [("cut", good[:-9], "cut off"),
                                      ("flipped", good[:40] + bytes([good[40] ^ 1]) + good[41:], "damaged"),
                                      ("newer", good[:8] + b"\2" + good[9:], "newer Emberscope")]:
            message = self.refusal(1, "top", self.write(name, contents))
            self.assertIn(name, message)
            self.assertIn(cause, message)


class FirstVersion(CliTest):
    """Every later version must read these files. Never make them anew."""

    def test_graph(self) -> None:
        path = DATA / "ember/graph-1.ember"
        self.assertEqual(pick(self.json("top", path)["functions"], "name", "self", "inclusive", "calls"),
                         [("work", 60, 60, 1), ("rest", 30, 30, 1), ("main", 10, 100, 0)])
        self.assertIn("spin();", self.text("annotate", "work", path))
        self.assertIn("eax,eax", self.text("annotate", "work", path, "--asm"))

    def test_spans(self) -> None:
        """Two runs of a main that lasts 100 and 150 microseconds, counted up to 120. Each has
        two reads, of 10 and 30."""
        path = DATA / "ember/spans-1.ember"
        self.assertEqual(pick([self.json("diff", path)], "base_total", "total"), [(100_000, 120_000)])
        self.assertEqual(self.json("diff", path, "--ignore-saved")["total"], 150_000)
        durations = self.json("calls", "read", path, "--ignore-saved")["durations"]
        self.assertEqual(pick([durations], "count", "min", "max"), [(2, 10_000, 30_000)])

    def test_heap_and_series(self) -> None:
        for saved, recording in [("heap", "memory/kiosk.heaptrack.zst"), ("series", "sysprof/made.syscap")]:
            infos = [json.loads(self.run_cli("info", DATA / name, "--format", "json").stdout)
                     for name in (f"ember/{saved}-1.ember", recording)]
            for key in ("events", "duration", "series"):
                self.assertEqual(infos[0].get(key), infos[1].get(key))


if __name__ == "__main__":
    unittest.main()
