"""Records programs/granary.c with gperftools, and names its frames."""
import os
import re
import subprocess
import time
import unittest

from harness import DATA, CliTest


class Recordings(CliTest):
    def tool(self, *argv, **env):
        return subprocess.run(argv, cwd=self.folder, check=True, capture_output=True, text=True,
                              env={"PATH": os.environ["PATH"], "HOME": str(self.folder), **env}).stdout

    def build(self, *flags):
        self.tool("cc", "-g", *flags, "-o", "granary", DATA / "programs/granary.c")

    def record_heap(self, **env):
        self.tool("./granary", LD_PRELOAD="libtcmalloc.so.4", HEAPPROFILE="run", **env)
        return "run.0001.heap"

    def costs(self, *arguments):
        rows = self.json("top", "--limit", "0", *arguments)["functions"]
        return {row["name"]: (row["self"], row["inclusive"]) for row in rows}

    def pprof(self, *arguments):
        """The self cost of each function."""
        report = self.tool("go", "tool", "pprof", "-top", "-nodefraction=0", *arguments)
        return {name: int(cost) for cost, name in re.findall(r"(?m)^ *(\d+)B? .*% +(\S+)$", report)}

    def test_cpu(self):
        self.build()
        self.tool("./granary", "spin", LD_PRELOAD="libprofiler.so.0", CPUPROFILE="run.prof")
        costs = self.costs("run.prof", "--event", "samples")
        self.assertEqual(costs["spin"][0], self.pprof("-sample_index=0", "granary", "run.prof")["spin"])
        self.assertGreaterEqual(costs["main"][1], costs["spin"][1])
        self.assertEqual(self.costs("run.prof")["spin"][0], costs["spin"][0] * 10_000_000)

    def test_heap(self):
        self.build()
        profile = self.record_heap()
        self.assertEqual(self.costs(profile)["keep"], (640 << 10, 640 << 10))
        self.assertEqual(self.costs(profile, "--event", "alloc_space")["borrow"], (5 << 20, 5 << 20))

        sampled = self.write("sampled.heap", (self.folder / profile).read_text().replace(
            "@ heapprofile", "@ heap_v2/524288"))
        self.assertEqual(self.costs(sampled)["keep"][0], self.pprof("-unit=B", "granary", sampled)["keep"])

    def test_dumps_do_not_add_up(self):
        self.build()
        self.record_heap(HEAP_PROFILE_ALLOCATION_INTERVAL=str(2 << 20))
        dumps = sorted(self.folder.glob("*.heap"))
        self.assertGreater(len(dumps), 2)
        totals = [self.json("top", dump)["total"] for dump in dumps]
        report = self.run_cli("top", *dumps, "--format", "json").stdout.decode()
        self.assertIn(f'"total": {max(totals)},', report)

    def test_executable_that_has_moved(self):
        self.build()
        profile = self.record_heap()
        (self.folder / "granary").rename(self.folder / "copy")
        os.utime(self.folder / "copy", (time.time() + 60,) * 2)
        self.assertIn(b"granary were not found", self.run_cli("top", profile).stderr)
        self.assertEqual(self.costs(profile, "--executable", "copy")["keep"][0], 640 << 10)
        self.assertIn(b"has changed", self.run_cli("top", profile, "--executable", "/bin/sh").stderr)
        self.assertIn("no program at gone", self.refusal(2, "top", profile, "--executable", "gone"))

    def test_executable_without_a_map(self):
        self.build("-no-pie")
        text = (self.folder / self.record_heap()).read_text()
        profile = self.write("bare.heap", text.partition("MAPPED_LIBRARIES")[0])
        self.assertIn("--executable", self.text("info", profile))
        self.assertEqual(self.costs(profile, "--executable", "granary")["keep"][1], 640 << 10)
        self.assertIn(b"none of its addresses", self.run_cli("top", profile, "--executable", "/bin/sh").stderr)


if __name__ == "__main__":
    unittest.main()
