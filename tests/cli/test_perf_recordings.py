"""Real recordings of small programs, against perf report, llvm-addr2line and the clock."""
import collections
import functools
import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from harness import DATA, CliTest

PROGRAMS = DATA / "perf-programs"
WITH_FRAME_POINTERS = ["-O2", "-g", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer", "-pthread"]
WITHOUT_FRAME_POINTERS = ["-O2", "-g", "-fomit-frame-pointer", "-pthread"]
UNNAMED = re.compile(r"0x[0-9a-f]+$|^0+$|^\[unknown]$")


@functools.cache
def may_record(*options: str) -> bool:
    command = ["perf", "record", "-qNB", "--no-bpf-event", "-o", os.devnull, *options, "true"]
    return bool(shutil.which("perf")) and subprocess.run(
        command, capture_output=True, env={"PATH": os.environ["PATH"]}).returncode == 0


class RecordingTest(CliTest):
    def tool(self, *command: str | Path, stdin: str = "") -> str:
        """The output of a program that runs in the test's folder, with that as its home."""
        program = shutil.which(command[0])
        if program is None:
            self.skipTest(f"{command[0]} is not installed")
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "LC_ALL": "C"}
        result = subprocess.run([program, *command[1:]], cwd=self.folder, input=stdin, text=True,
                                capture_output=True, timeout=300, errors="replace",
                                env=None if command[0] in ("rustc", "go") else environment)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def record(self, *options: str, output: str = "perf.data", caches: bool = False) -> str:
        """Records ./app, in the kernel too where that is allowed, and returns what it printed."""
        # Filling perf's cache takes longer than the program runs. Large buffers hold all stack
        # dumps, so that none is lost while perf waits for a busy CPU.
        quick = [] if caches else ["--no-buildid-cache"]
        buffers = ["-m", "1024"] if "--call-graph" in options and may_record("-e", "cpu-clock:u", "-m", "1024") else []
        event = ["-e", "cpu-clock/period=1000003/uk"]
        if not may_record(*event):
            event = ["-e", "cpu-clock/period=1000003/u", "--user-callchains"]
            if not may_record(*event):
                self.skipTest("perf is missing, or may not record: that needs kernel.perf_event_paranoid <= 2")
        return self.tool("perf", "record", "-q", "--no-bpf-event", "-o", output, *event,
                         *quick, *buffers, *options, "./app")

    def report(self, *arguments: str) -> Any:
        result = self.run_cli(*arguments, "--format", "json", env={"HOME": str(self.folder)})
        return json.loads(result.stdout)

    def functions(self, *options: str, name: str = "perf.data") -> list[dict[str, Any]]:
        functions: list[dict[str, Any]] = self.report("top", name, "--limit", "0", *options)["functions"]
        return functions

    def stacks(self, *options: str, name: str = "perf.data") -> dict[tuple[str, ...], int]:
        result = self.run_cli("convert", name, "--to", "folded", *options, env={"HOME": str(self.folder)})
        lines = [line.rpartition(" ") for line in result.stdout.decode().splitlines()]
        return {tuple(re.sub(r"_\[[kij]]", "", stack).split(";")): int(cost) for stack, _, cost in lines}

    def perf_report(self, *options: str, name: str = "perf.data") -> list[list[str]]:
        text = self.tool("perf", "report", "-i", name, "--stdio", "-g", "none", "--no-inline", "-w",
                         "999,999,999", "-t", "\x01", "--sort", "dso,sym", *options)
        rows = [[cell.strip() for cell in line.split("\x01")] for line in text.splitlines()
                if line and line[0] != "#"]
        return [[*row[:-1], row[-1][len("[.] ") :]] for row in rows]

    def assert_agrees_with_perf(self, name: str = "perf.data") -> None:
        """On the self cost of every object, and of every symbol that perf has a name for."""
        ours: dict[tuple[str, str], list[int]] = collections.defaultdict(list)
        theirs: dict[tuple[str, str], list[int]] = collections.defaultdict(list)
        difference: collections.Counter[str] = collections.Counter()
        for function in self.functions("--fold-inlined", name=name):
            if function["self"] > 0:
                short_name = re.sub(r"\([^()]*\)$", "", function["name"])
                ours[Path(function["object"]).name, short_name].append(function["self"])
                difference[Path(function["object"]).name] += function["self"]
        for period, dso, symbol in self.perf_report("--no-children", "-F", "period,dso,sym", name=name):
            difference[dso] -= int(period)
            # perf 6.1 takes stubs for their neighbours, or for the function before them.
            if not UNNAMED.search(symbol) and not symbol.endswith("@plt") and symbol != "_init":
                theirs[dso, symbol].append(int(period))
        self.assertTrue(theirs)
        self.assertEqual({key: sorted(ours[key]) for key in theirs},
                         {key: sorted(costs) for key, costs in theirs.items()})
        self.assertEqual({dso: cost for dso, cost in difference.items() if cost != 0}, {})

    def build_family(self, *flags: str) -> None:
        self.tool("cc", *flags, "-o", "app", PROGRAMS / "family.c")


class Stacks(RecordingTest):
    def test_threads_forks_and_execs(self) -> None:
        self.build_family(*WITH_FRAME_POINTERS)
        self.record("-g")
        self.assert_agrees_with_perf()
        names = "in_thread", "at_the_bottom", "descend", "after_fork", "after_exec", "main"
        total = self.report("top", "perf.data")["total"]
        ours = {row["name"]: 100 * row["inclusive"] / total for row in self.functions()}
        theirs = {row[-1]: float(row[0].rstrip("%")) for row in self.perf_report("--children")}
        for name in names:
            self.assertAlmostEqual(ours[name], theirs[name], delta=0.006, msg=name)

        self.write("perf.txt", self.tool("perf", "script", "-i", "perf.data", "--ns", "--no-inline", "-F", "+pid"))
        binary, text = (self.report("info", name) for name in ("perf.data", "perf.txt"))
        self.assertEqual(len(binary["parts"]), 3)
        for report in binary, text:
            for part in report["parts"]:
                del part["file"]
        for key in "format", "event", "events", "parts", "duration":
            self.assertEqual(binary[key], text[key], key)

    def test_other_containers(self) -> None:
        self.build_family(*WITH_FRAME_POINTERS)
        self.record("-g", "-z", output="packed")
        self.record("-g", "--threads", output="folder")
        self.tool("sh", "-c", "perf record -q --no-bpf-event -e cpu-clock:u -F 997 -o - ./app >piped")
        for name in "packed", "folder", "piped":
            with self.subTest(name):
                self.assert_agrees_with_perf(name)

    def test_deep_stack_without_frame_pointers(self) -> None:
        self.build_family(*WITHOUT_FRAME_POINTERS)
        self.record("--call-graph", "dwarf,16384")
        self.assert_agrees_with_perf()
        deep = [stack for stack in self.stacks() if "at_the_bottom" in stack]
        self.assertTrue(deep)
        for stack in deep:
            self.assertEqual(stack[0], "_start")
            self.assertEqual(stack[stack.index("main") + 1 : stack.index("at_the_bottom")],
                             200 * ("descend",))

    def test_dump_too_short_for_the_stack(self) -> None:
        self.build_family(*WITHOUT_FRAME_POINTERS)
        self.record("--call-graph", "dwarf,1024")
        self.assertEqual({stack[:2] for stack in self.stacks() if "at_the_bottom" in stack},
                         {("[Truncated]", "descend")})

    def test_lines_and_inlined_functions(self) -> None:
        self.build_family(*WITH_FRAME_POINTERS, "-no-pie")
        self.record("-g")
        text = self.tool("perf", "script", "-i", "perf.data", "-G", "-F", "period,ip,dso")
        samples = [line.split() for line in text.splitlines() if line.endswith("/app)")]
        answers = self.tool("llvm-addr2line-14", "-afie", "app", stdin="\n".join(row[1] for row in samples))
        chains: collections.Counter[tuple[str, ...]] = collections.Counter()
        lines: dict[str, collections.Counter[int]] = collections.defaultdict(collections.Counter)
        for (period, _, _), answer in zip(samples, re.split(r"(?m)^0x\w+\n", answers)[1:], strict=True):
            words = answer.splitlines()
            if words[-2] == "in_thread":
                chains[tuple(words[-2::-2])] += int(period)
                lines[words[0]][int(re.findall(r":(\d+)", words[1])[0])] += int(period)
        self.assertIn(("in_thread", "scramble", "rotate"), chains)
        inlined = {"in_thread", "scramble", "rotate", "read_clock"}
        self.assertEqual({stack[stack.index("in_thread") :]: cost for stack, cost in self.stacks().items()
                          if "in_thread" in stack and stack[-1] in inlined}, chains)
        for name in lines.keys() - {"read_clock"}:
            listing = self.report("annotate", name, "perf.data")["lines"]
            self.assertEqual({row["line"]: row["self"] for row in listing if row["self"]}, lines[name])


class Names(RecordingTest):
    def test_overloads_and_static_namesakes(self) -> None:
        source = PROGRAMS / "overloads.cpp"
        self.tool("c++", *WITH_FRAME_POINTERS, "-DSECOND", "-c", "-o", "second.o", source)
        self.tool("c++", *WITH_FRAME_POINTERS, "-o", "app", source, "second.o")
        self.record("-g")
        self.assert_agrees_with_perf()
        own = {(row["name"], Path(row["file"]).name) for row in self.functions() if row["self"]}
        self.assertLessEqual({("shop::price(int)", source.name), ("shop::price(double)", source.name),
                              ("shop::tax<long>", source.name), ("helper", source.name),
                              ("helper", "second.cpp")}, own)

    def test_rust(self) -> None:
        self.tool("rustc", "-O", "-g", "-o", "app", PROGRAMS / "basket.rs")
        self.record("--call-graph", "dwarf")
        self.assert_agrees_with_perf()
        stacks = self.stacks()
        self.assertTrue([stack for stack in stacks if "basket::weigh" in stack])
        for stack in stacks:
            if "basket::weigh" in stack:
                self.assertIn("fill", stack[stack.index("basket::weigh") - 1])
            if any(name.startswith("basket::count") for name in stack):
                self.assertIn("basket::main", stack)

    def test_stripped(self) -> None:
        self.build_family(*WITHOUT_FRAME_POINTERS)
        starts = {name: int(address, 16) for address, _, name
                  in map(str.split, self.tool("nm", "--defined-only", "app").splitlines())}
        self.tool("strip", "app")
        self.record("--call-graph", "dwarf,16384")
        self.assert_agrees_with_perf()
        bottom, descend = (f"app+{starts[name]:#x}" for name in ("at_the_bottom", "descend"))
        self.assertEqual({stack.count(descend) for stack in self.stacks() if bottom in stack}, {200})

    def test_rebuilt_since(self) -> None:
        self.build_family(*WITH_FRAME_POINTERS)
        self.record("-g", caches=True)
        before = self.stacks()
        os.remove(self.folder / "app")
        self.build_family("-O0", "-g", "-pthread")
        self.assertEqual(self.stacks(), before)

        shutil.rmtree(self.folder / ".debug")
        own = [row["name"] for row in self.functions() if row["object"].endswith("/app")]
        self.assertTrue(own)
        self.assertEqual([name for name in own if not UNNAMED.search(name)], [])
        self.assertIn("has changed", " ".join(self.report("info", "perf.data")["warnings"]))

    def test_rebuilt_without_build_ids(self) -> None:
        """The linker may give the new file the old one's inode, and the profile is the newer."""
        self.build_family(*WITH_FRAME_POINTERS)
        self.record("-z")
        self.assertIn("in_thread", [row["name"] for row in self.functions()])
        self.build_family("-O1", "-pthread")
        os.utime(self.folder / "app", (1, 1))
        self.assertIn("has changed", " ".join(self.report("info", "perf.data")["warnings"]))

    def test_replaced_while_recording(self) -> None:
        if self.tool("stat", "-c", "%W", ".").strip() == "0":
            self.skipTest("the file system does not say when a file was made")
        for name in "first", "second":
            self.tool("cc", "-O1", "-I", PROGRAMS, "-o", name, self.write("app.c", f"""#include "work.h"
                __attribute__((noipa)) void {name}(void) {{ WORK(30, sink++); }}
                int main(void) {{ {name}(); return 0; }}"""))
        (self.folder / self.write("app", "#!/bin/sh\nmv first run; ./run; mv second run; ./run\n")).chmod(0o755)
        self.record("-g")
        stacks = [self.stacks("--parts", str(part["number"])) for part in self.report("info", "perf.data")["parts"]
                  if part["name"].startswith("run ")]
        self.assertEqual(sorted(any("second" in stack for stack in part) for part in stacks), [False, True])

    def test_go_says_where_inlined_functions_are(self) -> None:
        self.write("app.go", "package main\n"
                   "func mix(x uint) uint { return x / (x>>60 | 1) / (x>>61 | 3) / (x>>62 | 5) }\n"
                   "var x uint\nfunc main() { for i := uint(0); i < 5e6; i++ { x = mix(^x + i) } }\n")
        self.tool("go", "build", "-o", "app", "app.go")
        self.record("-g")
        self.assertEqual([Path(row["file"]).name for row in self.functions() if row["name"] == "main.mix"],
                         ["app.go"])


class Waiting(RecordingTest):
    def record_waits(self, *options: str) -> dict[str, int]:
        self.tool("cc", *WITHOUT_FRAME_POINTERS, "-o", "app", PROGRAMS / "waits.c")
        printed = self.record("--switch-events", *options)
        return {name: int(time) for name, time in map(str.split, printed.splitlines())}

    def assert_waits_match_the_clock(self, event: str, probe: str) -> None:
        """The program's clock runs on while it is pre-empted, so a busy machine changes nothing."""
        if not may_record("-e", probe):
            self.skipTest(f"{event} needs kernel.perf_event_paranoid <= 1, and a tracepoint root")
        clock = self.record_waits("--call-graph", "dwarf,2048", "-e", event)
        wall, off_cpu = ({row["name"]: row["inclusive"] for row in self.functions("--event", name)}
                         for name in ("wall", "off-cpu"))
        for name in "sleep_long", "queue_up":
            self.assertAlmostEqual(off_cpu[name], clock[name], delta=0.03 * clock[name] + 2e7, msg=name)
            self.assertAlmostEqual(wall[name], clock[name], delta=0.03 * clock[name] + 2e7, msg=name)
        self.assertGreater(off_cpu["queue_up"], 1e8)
        self.assertLess(off_cpu["sleep_often"], clock["sleep_often"] + 2e7)
        self.assertGreater(off_cpu["sleep_often"], 99 * 50_000)

    def test_context_switches(self) -> None:
        self.assert_waits_match_the_clock("context-switches/period=1/", "context-switches:k")

    def test_sched_switch(self) -> None:
        self.assert_waits_match_the_clock("sched:sched_switch", "sched:sched_switch")

    def test_without_stacks(self) -> None:
        clock = self.record_waits()
        self.assertGreater(self.stacks("--event", "off-cpu", "--parts", "1")["[blocked]",], 2.9e8)
        wall = self.report("top", "perf.data", "--event", "wall", "--parts", "1")["total"]
        self.assertGreater(wall, clock["sleep_long"] + clock["sleep_often"])
        self.assertLessEqual(wall, self.report("info", "perf.data")["duration"])


if __name__ == "__main__":
    unittest.main()
