"""Exports name the recorded program, and keep its arguments only when asked to."""
import gzip
import json
import unittest

from harness import CliTest

SECRET = "hunter2"
COSTS = "events: Ir\nfn=main\n1 10\n"
PERF_SAMPLE = "shop 7 1.000: 1 cycles:\n\t1000 main+0x1 (/opt/shop)\n\n"


def trace(process: str) -> str:
    return json.dumps([
        {"ph": "M", "name": "process_name", "pid": 1, "args": {"name": process}},
        {"ph": "X", "name": "work", "pid": 1, "tid": 1, "ts": 0, "dur": 5},
        {"ph": "X", "name": "work", "pid": 2, "tid": 2, "ts": 0, "dur": 5}])


def speedscope(name: str, thread: str) -> str:
    return json.dumps({
        "$schema": "https://www.speedscope.app/file-format-schema.json", "name": name,
        "shared": {"frames": [{"name": "main"}]},
        "profiles": [{"type": "sampled", "name": thread, "unit": "none", "startValue": 0,
                      "endValue": 1, "samples": [[0]], "weights": [1]}]})


# Each is a run of the program "shop".
PROFILES = {
    "command": f"cmd: /home/me/shop --password {SECRET}\n{COSTS}",
    "variable": f"cmd: TOKEN={SECRET} ./shop\n{COSTS}",
    "address": f"cmd: https://me:{SECRET}@example.org/shop?key={SECRET}\n{COSTS}",
    "note": f"cmd: shop\ndesc: Options: --key={SECRET}\ndesc: Trigger: dump {SECRET}\n{COSTS}",
    "perf": f"# cmdline : /usr/bin/perf record -g ./shop -- {SECRET}\n{PERF_SAMPLE}",
    "process": trace(f"shop --password {SECRET}"),
    "positional": trace(f"shop admin {SECRET}"),
    "number": trace(f"shop {SECRET} 1234"),
    "title": speedscope("CPU profile of today", f"Program: shop {SECRET}"),
    "thread": speedscope(f"shop {SECRET}", f"shop {SECRET} (7)"),
    "frame": f'process 7:"shop {SECRET}";main 10\n',
}
EXPORTS = [["convert", "--to", target] for target in ["folded", "callgrind", "pprof", "speedscope"]]
EXPORTS += [["flamegraph"], ["flamegraph", "--by-part"], ["flamegraph", "--by-part", "--treemap"]]


class Privacy(CliTest):
    def export_all(self, *arguments: str) -> str:
        outputs = [self.run_cli(*command, *arguments).stdout for command in EXPORTS]
        return b"".join(gzip.decompress(output) if output.startswith(b"\x1f\x8b") else output
                        for output in outputs).decode(errors="replace")

    def test_only_the_program_is_named(self) -> None:
        for name, text in PROFILES.items():
            with self.subTest(name):
                exported = self.export_all(self.write(name, text))
                self.assertFalse(SECRET in exported)
                self.assertTrue("shop" in exported)
                self.assertTrue(SECRET in self.export_all(name, "--full-command"))

    def test_the_command_of_a_converted_profile(self) -> None:
        for name in ["command", "variable", "address", "perf"]:
            self.run_cli("convert", self.write(name, PROFILES[name]), "-o", "out.callgrind")
            self.assertEqual(self.json("info", "out.callgrind")["command"], "shop")

    def test_the_names_of_further_threads_stay(self) -> None:
        events = json.loads(trace(f"shop {SECRET}"))
        events += [{"ph": "M", "name": "thread_name", "pid": 1, "tid": 5, "args": {"name": "GC - young"}},
                   {"ph": "X", "name": "work", "pid": 1, "tid": 5, "ts": 0, "dur": 5}]
        self.run_cli("convert", self.write("trace", json.dumps(events)), "-o", "out.speedscope.json")
        self.assertIn("shop · Process 1 · GC - young 5",
                      [part["name"] for part in self.json("info", "out.speedscope.json")["parts"]])

    def test_what_a_comparison_passes_on(self) -> None:
        self.write("old", f'process 7:"shop {SECRET}";main 10\nprocess 7:"shop {SECRET}" 10\n')
        self.write("new", f'process 8:"shop {SECRET}";main 10\nprocess 8:"shop {SECRET}" 1000\n')
        for command in [["flamegraph"], ["diff", "--format", "markdown"]]:
            with self.subTest(command[0]):
                output = self.text(*command, "--base", "old", "new")
                self.assertFalse(SECRET in output)
                self.assertTrue("shop" in output)

    def test_a_program_with_a_space(self) -> None:
        for pid, (command, path) in enumerate([(f"./my shop {SECRET}", "/opt/my shop"),
                                               ("/my tools/cat /opt/a b", "/my tools/cat")], 1):
            self.write(f"run/callgrind.out.{pid}",
                       f"pid: {pid}\ncmd: {command}\nevents: Ir\nob={path}\nfn=main\n1 10\n")
        self.assertEqual([part["name"] for part in self.json("info", "run")["parts"]],
                         ["my shop, process 1", "cat, process 2"])
        self.run_cli("convert", "run/callgrind.out.1", "-o", "out.callgrind")
        self.assertEqual(self.json("info", "out.callgrind")["command"], "my shop")

    def test_ordinary_names_stay(self) -> None:
        for name in ["GPU Process", "Web Worker 2", "Thread-1 (load)", "rank=3",
                     'Process 7 Thread 8 "young GC"']:
            profile = self.write("profile", speedscope("shop 1", name))
            self.run_cli("convert", profile, "-o", "out.speedscope.json")
            self.assertEqual(self.json("info", "out.speedscope.json")["parts"][0]["name"], name)


if __name__ == "__main__":
    unittest.main()
