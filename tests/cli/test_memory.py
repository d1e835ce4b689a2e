"""Heap profiles on the command line. The figures follow from data/memory/kiosk.c."""
import json
import shutil
import signal
import subprocess
import unittest

from harness import DATA, CliTest, pick
from recording import RecordingTest

HEAPTRACK = DATA / "memory/kiosk.heaptrack.zst"
MASSIF = DATA / "memory/kiosk.massif"

# Holds 100 bytes at first, 300 in the second second, and 50 at the end.
SHOP = """\
v 10400 3\nX shop\ns 4 load\ns 4 cart\ni 1 0 1\ni 2 0 2\nt 1 0\nt 2 0\na 64 1\na 32 2
+ 0\nc 3e8\n+ 1\n+ 1\n+ 1\n+ 1\n- 1\n- 1\nc 7d0\n- 0\n- 1\nc bb8\n# strings: 2
"""


class Kinds(CliTest):
    def measure(self, *arguments):
        report = self.json("top", *arguments)
        return report["event"], report["total"]

    def test_time_ranges(self):
        shop = self.write("shop", SHOP)
        self.assertEqual(self.measure(shop), ("peak", 300))
        self.assertEqual(self.measure(shop, "--time", "1s..2s"), ("leaked", 100))
        self.assertEqual(self.measure(shop, "--time", "1s.."), ("leaked", 50))
        self.assertEqual(self.measure(shop, "--time", "1.5s..1.5s"), ("peak", 200))
        self.assertEqual(self.measure(shop, "--time", "2s..", "--event", "peak"), ("peak", 200))
        self.assertEqual(self.measure(shop, "--time", "1s..2s", "--event", "allocations")[1], 4)
        self.assertIn("not freed by then", self.text("top", shop, "--time", "1s..2s"))

    def test_peaks_do_not_add_up(self):
        files = self.write("a", SHOP), self.write("b", SHOP.replace("a 64", "a c8"))
        totals = dict(pick(self.json("info", *files)["events"], "name", "total"))
        self.assertEqual((totals["peak"], totals["leaked"], totals["allocations"]), (400, 100, 10))
        self.assertIn("does not add up", self.text("top", *files))
        for kind in ["pprof", "callgrind"]:
            for name in files:
                self.run_cli("convert", name, "--to", kind, "-o", f"{name}.{kind}")
            self.assertEqual(self.measure(f"a.{kind}", f"b.{kind}"), ("peak", 400))

    def test_each_run_has_its_peak(self):
        base = [self.write(f"a{run}", SHOP) for run in range(3)]
        new = [self.write(f"b{run}", SHOP.replace("a 64", "a c8")) for run in range(3)]
        output = self.run_cli("diff", *base, "--vs", *new, "--fail-above", "5%", status=3).stdout
        self.assertIn("300 B → 400 B", output.decode())

    def test_snapshots_do_not_add_up(self):
        heap = (DATA / "pprof/heap.pb.gz").read_bytes()
        files = self.write("1.pb.gz", heap), self.write("2.pb.gz", heap)
        alone = self.measure(files[0], "--event", "inuse_space")[1]
        for options, total in [((), alone), (("--parts", "all"), 2 * alone)]:
            result = self.run_cli("top", *files, "--event", "inuse_space", "--format", "json", *options)
            self.assertEqual(json.loads(result.stdout)["total"], total)
        self.assertEqual(self.measure(MASSIF, "--parts", "all"), ("heap", 949600))

    def test_exports_of_a_range(self):
        options = [HEAPTRACK, "--time", "0.3s..1.5s"]
        total = self.measure(*options)[1]
        self.assertEqual(self.run_cli("convert", *options, "--to", "folded").stdout.decode(),
                         f"main;serve;remember_visit {total}\n")
        for kind in ["pprof", "speedscope", "callgrind"]:
            self.run_cli("convert", *options, "--to", kind, "-o", f"out.{kind}")
            self.assertEqual(self.measure(f"out.{kind}")[1], total)


@unittest.skipUnless(shutil.which("heaptrack"), "needs heaptrack")
class Recording(RecordingTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["gcc", "-g", "-o", self.folder / "kiosk", DATA / "memory/kiosk.c"], check=True)

    def allocated(self, path, function):
        result = self.run_cli("top", path, "--event", "allocated", "--format", "json")
        return dict(pick(json.loads(result.stdout)["functions"], "name", "self"))[function]

    def test_command(self):
        (self.folder / "a b").mkdir()
        output, _ = self.finish("record", "--with", "heaptrack", "-o", "a b/run", "--", "./kiosk", "50")
        self.assertNotIn("starting application", output)
        self.assertEqual(self.allocated("a b/run", "remember_visit"), 50 * 400)

    def test_shell_line(self):
        self.finish("record", "--with", "heaptrack", "-o", "run", "--",
                    "/bin/sh", "-c", "A=1 ./kiosk 50 && ./kiosk 60 >/dev/null")
        self.assertEqual(self.allocated("run", "remember_visit"), 110 * 400)

    def test_script_is_refused(self):
        self.script("wrapper", "./kiosk 50")
        _, errors = self.finish("record", "--with", "heaptrack", "-o", "run", "--", "./wrapper", status=2)
        self.assertIn("Name the program", errors)

    def test_static_program(self):
        subprocess.run(["gcc", "-static", "-o", self.folder / "kiosk", DATA / "memory/kiosk.c"], check=True)
        _, errors = self.finish("record", "--with", "heaptrack", "-o", "run", "--", "./kiosk", "2", status=1)
        self.assertIn("linked dynamically", errors)

    def test_stopping_a_service(self):
        process = self.start("record", "--with", "heaptrack", "-o", "run", "--", "/usr/bin/python3", "-uc",
                             "import time; kept = bytes(7000000); print('up'); time.sleep(300)")
        self.assertEqual(process.stdout.readline(), "up\n")
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=120)
        self.assertGreater(self.json("top", "run")["total"], 7000000)

    def test_gate_on_the_peak(self):
        output, _ = self.finish("bench", "--with", "heaptrack", "./kiosk 50", "./kiosk 400",
                                "--fail-above", "5%", "--no-warm-up", status=3)
        self.assertIn("remember_visit", output)


if __name__ == "__main__":
    unittest.main()
