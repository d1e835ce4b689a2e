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

    def test_ordinary_names_stay(self) -> None:
        for name in ["GC - young", "Thread-1 (worker)", "rank=3"]:
            profile = self.write("profile", speedscope("shop 1", name))
            self.run_cli("convert", profile, "-o", "out.speedscope.json")
            self.assertEqual(self.json("info", "out.speedscope.json")["parts"][0]["name"], name)


if __name__ == "__main__":
    unittest.main()
