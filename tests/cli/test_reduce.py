"""emberscope-reduce, on clusters that the tests start on this machine."""
import gzip
import json
import os
import random
import subprocess
import time
import unittest
from typing import Any

from harness import CLI, Argument, CliTest, pick

REDUCE = CLI.with_name("emberscope-reduce")
START = 1_744_611_912_000_000  # in microseconds, as are all times here

# Stands in for emberscope-cli. At the first merge it kills the worker that started it, and with
# that the results which the worker holds.
KILLER = f"""#!/bin/sh
case "$*" in *merged.ember*) mkdir "$0.killed" 2>/dev/null && kill -9 $PPID && exit 1 ;; esac
exec '{CLI}' "$@"
"""


def make_rank(rank: int, reads: list[int]) -> str:
    """A load that spends 10 by itself, and then reads 4096 bytes in each of these durations."""
    own = {"pid": 100 + rank, "tid": 100 + rank}
    events: list[dict[str, Any]] = [{"name": "HH", "cat": "dftracer", "ph": "M", **own,
                                     "args": {"name": f"node{rank // 8}", "value": 7}}]
    now = START + rank
    for duration in reads:
        events.append({"name": "read", "cat": "POSIX", "ph": "X", "ts": now + 10, "dur": duration,
                       **own, "args": {"hhash": 7, "ret": 4096}})
        now += duration
    events.append({"name": "load", "cat": "app", "ph": "X", "ts": START + rank,
                   "dur": 10 + sum(reads), **own, "args": {"hhash": 7}})
    return "[\n" + "".join(json.dumps(event) + "\n" for event in events) + "]\n"


class Reduce(CliTest):
    def reduce(self, *arguments: Argument, status: int = 0) -> str:
        result = subprocess.run([REDUCE, *arguments], cwd=self.folder, capture_output=True,
                                timeout=500, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        self.assertNotIn("Traceback", result.stderr)
        return result.stderr

    def report(self, *arguments: Argument) -> Any:
        return json.loads(self.run_cli(*arguments, "--format", "json").stdout)

    def test_a_thousand_ranks_and_a_lost_worker(self) -> None:
        for rank in range(1000):
            self.write(f"job/app-{rank}.pfw", make_rank(rank, [5, 9000 if rank == 777 else 20]))
        (self.folder / self.write("killer", KILLER)).chmod(0o755)
        said = self.reduce("job", "-o", "job.ember", "--workers", "2", "--cli", "./killer")
        self.assertTrue((self.folder / "killer.killed").exists())
        self.assertIn("1,000 of 1,000 ranks read", said)

        top = self.json("top", "job.ember")
        self.assertEqual(pick(top["functions"], "name", "self", "calls"),
                         [("read", (999 * 25 + 9005) * 1000, 2000), ("load", 1000 * 10_000, 1000)])
        for question in (["top"], ["top", "--event", "bytes"], ["top", "--group", "process"],
                         ["top", "--time", "500us..600us"]):
            self.assertEqual(self.json(*question, "job.ember"), self.json(*question, "job"))
        self.assertEqual(*(pick(self.json("info", path)["parts"], "number", "name", "pid", "total")
                           for path in ("job.ember", "job")))
        [slowest] = self.json("top", "job.ember", "--group", "process", "--limit", "1")["groups"]
        self.assertEqual(pick([slowest], "pid", "host", "self"), [(877, "node97", 9_015_000)])

    def test_stays_within_a_size(self) -> None:
        chance = random.Random(1)
        for rank in range(6):
            reads = [chance.randrange(1, 5000) for _ in range(4000)]
            self.write(f"job/{rank}.pfw.gz", gzip.compress(make_rank(rank, reads).encode()))
        self.write("job/0.pfw.gz.zindex", "an index")
        self.write("job/0.pfw", "")
        said = self.reduce("job", "job/1.pfw.gz", "-o", "job.ember", "--workers", "1",
                           "--group-size", "2", "--max-size", "20k")
        self.assertIn("times were made coarse", said)
        self.assertLessEqual((self.folder / "job.ember").stat().st_size, 20_000)
        for question, table in ((["top"], "functions"), (["top", "--group", "process"], "groups")):
            self.assertEqual(self.report(*question, "job.ember")[table],
                             self.report(*question, "job")[table])

    def test_names_the_ranks_that_it_cannot_read(self) -> None:
        for rank in range(6):
            self.write(f"job/{rank}.pfw", make_rank(rank, [5] * 50))
        self.write("job/1.pfw", "")
        self.write("job/2.pfw", "no trace at all\n")
        self.write("job/6.pfw.gz", gzip.compress(make_rank(6, [*range(1, 900)]).encode())[:-400])
        self.write("job.ember", "an earlier result")
        said = self.reduce("job", "gone\x1b.pfw", "-o", "job.ember", "--workers", "1",
                           "--group-size", "4", status=1)
        for name in ["job/1.pfw", "job/2.pfw", "job/6.pfw.gz", "gone\\x1b.pfw"]:
            self.assertIn(name, said)
        self.assertNotIn("job/3.pfw", said)
        self.assertEqual((self.folder / "job.ember").read_text(), "an earlier result")
        self.assertEqual(sorted(os.listdir(self.folder)), ["job", "job.ember"])

    def test_nothing_in_a_folder_counts_twice(self) -> None:
        self.write("job/a.folded", "main;a 30\n")
        self.write("job/b.folded", "main;b 12\n")
        self.write("job/README", "Two ranks.")
        self.run_cli("convert", "job", "-o", "job/all.speedscope.json")
        self.write("traces/odd\nname.pfw", make_rank(0, [5]))
        os.link(self.folder / "traces/odd\nname.pfw", self.folder / "traces/link.pfw")
        said = self.reduce("job", "traces", "-o", "job.ember", "--workers", "1")
        self.assertIn("README", said)
        self.assertEqual(self.report("top", "job.ember", "--event", "samples")["total"], 42)
        self.assertEqual(self.report("top", "job.ember", "--event", "time")["total"], 15_000)

        self.write("traces/link.pfw.gz", gzip.compress(make_rank(1, [5]).encode()))
        self.assertIn("twice", self.reduce("traces", "-o", "job.ember", "--workers", "1", status=1))

    def test_a_scheduler_of_the_user(self) -> None:
        dask = ["/usr/bin/python3", "-m"]
        options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0",
                   "--scheduler-file", "scheduler.json"]
        for command in (["distributed.cli.dask_scheduler", "--port", "0"],
                        ["distributed.cli.dask_worker", "--no-nanny", "--local-directory", "."]):
            process = self.enterContext(subprocess.Popen([*dask, *command, *options],
                                                         cwd=self.folder, stderr=subprocess.DEVNULL))
            self.addCleanup(process.kill)
        deadline = time.monotonic() + 120
        announced = self.folder / "scheduler.json"
        while not announced.exists() or not announced.read_text().endswith("}"):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        ranks = [self.write(f"{rank}.pfw", make_rank(rank, [5])) for rank in range(3)]
        self.reduce(*ranks, "-o", "job.ember", "--group-size", "2", "--scheduler",
                    json.loads(announced.read_text())["address"])
        self.assertEqual(self.json("top", "job.ember")["total"], 3 * 15_000)

    def test_usage(self) -> None:
        rank = self.write("rank.ember", "an input")
        self.assertIn("overwrite", self.reduce(rank, "-o", rank, status=2))
        self.assertIn(".ember", self.reduce(rank, "-o", "job.json", status=2))
        self.assertIn("20M", self.reduce(rank, "-o", "job.ember", "--max-size", "big", status=2))
        self.assertIn("nowhere", self.reduce(rank, "-o", "nowhere/job.ember", status=1))


if __name__ == "__main__":
    unittest.main()
