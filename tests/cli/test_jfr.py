"""JFR: what Debian's JDK does not write, in model-written chunks, and recording with that JDK."""
import json
import os
import shutil
import subprocess
import sys
import unittest
from collections import Counter
from typing import Any

from harness import DATA, ROOT, CliTest
from recording import RecordingTest

sys.path.append(str(ROOT / "tests" / "bench"))
from jfr_writer import chunk, counted  # noqa: E402

SYMBOLS = ["a/b/Cart$Item", "add", "(I[[Ljava/util/Map$Entry;ZLTop;)V", "libc.so.6", "read", "()L;",
           "run", "()V", "[[J"]
POOLS: dict[str, Any] = {
    "Symbol": dict(enumerate(SYMBOLS, 1)),
    "Class": {1: 1, 2: 4, 3: 9},
    "Method": {1: [1, 2, 3, 0], 2: [2, 5, 6, 0], 3: [1, 7, 8, 1]},
    "StackTrace": {1: [0, counted([[2, -1], [3, 5], [1, 12]])], 2: [1, counted([[1, 13]])]},
    "Thread": {1: ["system", "main", 1, 0]},
}
ADD = "a.b.Cart$Item.add(int, Map$Entry[][], boolean, Top)"
SAMPLE = ("jdk.ExecutionSample", [0, 1, 1])


class Written(CliTest):
    def total(self, *arguments: str) -> int:
        return self.json("top", *arguments)["total"]

    def parts(self, *arguments: str) -> list[str]:
        return [part["name"] for part in self.json("info", *arguments)["parts"]]

    def test_frames(self) -> None:
        events = [SAMPLE, ("jdk.ExecutionSample", [0, 1, 2]), ("jdk.ExecutionSample", [0, 1, 0])]
        path = self.write("a.jfr", chunk(POOLS, events))
        self.assertEqual(sorted(self.run_cli("convert", path, "--to", "folded").stdout.decode().splitlines()),
                         ["(unknown) 1", f"[Truncated];{ADD} 1", f"{ADD};read 1"])
        functions = {row["name"]: row for row in self.json("top", path)["functions"]}
        self.assertEqual(functions["read"]["object"], "libc.so.6")
        self.assertEqual(functions[ADD]["file"], "a/b/Cart.java")

    def test_each_chunk_has_its_own_ids_and_clock(self) -> None:
        other = {**POOLS, "Symbol": {**POOLS["Symbol"], 5: "write"}}
        park = [("jdk.ThreadPark", [0, 1, 1, 3000])]
        path = self.write("a.jfr", chunk(POOLS, park) + chunk(other, park, 50, 10**9, 10**6))
        self.assertEqual({row["name"]: row["self"] for row in self.json("top", path)["functions"]},
                         {"read": 3000, "write": 3_000_000, ADD: 0})
        self.assertEqual(self.total(path, "--time", "1s..1.001s"), 1_000_000)
        self.assertEqual(self.parts(path), ["main"])

    def test_events_and_their_order(self) -> None:
        path = self.write("a.jfr", chunk(POOLS, [
            ("profiler.WallClockSample", [0, 1, 1, 7]),
            ("jdk.CPUTimeSample", [0, 1, 1, bytes(8), 20]),
            ("jdk.ObjectAllocationInNewTLAB", [0, 1, 1, 16, 1000]),
            ("jdk.ObjectAllocationOutsideTLAB", [0, 1, 1, 2**60]),
        ], ticks_a_second=1000))
        self.assertEqual(self.total(path), 20_000_000)
        self.assertEqual(self.total(path, "--event", "wall-samples"), 7)
        self.assertEqual(self.total(path, "--event", "allocated"), 2**60 + 1000)

    def test_allocations_count_once(self) -> None:
        path = self.write("a.jfr", chunk(POOLS, [("jdk.ObjectAllocationInNewTLAB", [0, 1, 1, 16, 1000])])
                          + chunk(POOLS, [("jdk.ObjectAllocationSample", [0, 1, 1, 3, 64])]))
        self.assertEqual(self.total(path), 64)
        self.assertIn("long[][]", self.parts(path, "--split-by", "class"))

    def test_names_of_threads(self) -> None:
        threads: dict[int, Any] = {
            1: ["system", b"\0", 0, 0],
            2: [b"\1", [b"\2", 9], 2, 0],
            3: [b"\1", [b"\4", counted([0xe4, 0xd83d, 0xded2])], 3, 0],
            4: [b"\1", b"\5\2\xe9t", 4, 0],
            5: [b"\0", b"\1", 5, 1],
            6: [b"\0", b"\1", 6, 1],
        }
        pools = {**POOLS, "Thread": threads, "java.lang.String": {9: "pooled"}}
        path = self.write("a.jfr", chunk(pools, [("jdk.ExecutionSample", [0, key, 1]) for key in threads]))
        self.assertCountEqual(self.parts(path), ["system", "pooled", "ä🛒", "ét", "virtual threads"])

    def test_damage(self) -> None:
        whole = chunk(POOLS, [SAMPLE])
        for contents, words in [
            (whole + whole[:90], "ends before it names its methods"),
            (whole + b"junk", f"byte {len(whole)}: the rest of the file is no chunk"),
            (chunk(POOLS, [SAMPLE, ("jdk.ExecutionSample", [0])]), "malformed event"),
            (chunk(POOLS, [SAMPLE, ("jdk.DataLoss", [0, 512])]), "dropped events"),
        ]:
            result = self.run_cli("top", self.write("a.jfr", contents), "--format", "json")
            self.assertIn(words, result.stderr.decode())
            self.assertEqual(json.loads(result.stdout)["total"], 1)
        self.assertIn("JDK 7 and 8", self.refusal(1, "top", self.write("a.jfr", b"FLR\0\0\0\0\x09" + bytes(99))))
        self.assertIn("no samples", self.refusal(1, "top", self.write("a.jfr", chunk(POOLS, []))))


@unittest.skipUnless(shutil.which("jfr", path="/usr/bin"), "needs a JDK")
class Recorded(RecordingTest):
    def jdk(self, *command: str, **variables: str) -> str:
        return subprocess.run(command, cwd=self.folder, env={**self.env, **variables}, check=True,
                              capture_output=True, text=True, errors="replace").stdout

    def setUp(self) -> None:
        super().setUp()
        self.jdk("javac", "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", ".", str(DATA / "jfr/Shop.java"))

    def test_record_agrees_with_jfr_print(self) -> None:
        self.env["TOKEN"] = "hunter2"
        os.mkdir(self.folder / "it's a, b")
        out = "it's a, b/out.jfr"
        self.assertEqual(self.finish("record", "-o", out, "--", "java", "Shop")[0], "closed\n")
        self.assertNotIn(b"hunter2", (self.folder / out).read_bytes())

        printed = self.jdk("jfr", "print", "--events", "jdk.ExecutionSample", "--stack-depth", "1", out)
        leaves = Counter(sample.split("stackTrace = [")[1].split("line:")[0].split("\n")[1].strip()
                         for sample in printed.split("jdk.ExecutionSample")[1:] if "[\n" in sample)
        functions = {row["name"]: row for row in self.json("top", out, "--limit", "0")["functions"]}
        hot = "Shop.count(long, String[][])"
        self.assertEqual(functions[hot]["self"], leaves[hot])
        self.assertNotIn("[Truncated]", functions)
        waits = self.json("top", out, "--event", "monitor-enter", "--parts", "clerk|Käufer")
        self.assertEqual(waits["functions"][0]["name"], "Shop.book()")

    def test_what_the_jvm_knows_of_the_machine_stays_out(self) -> None:
        self.jdk("java", "-Dpassword=hunter2", "-XX:StartFlightRecording:filename=all.jfr,settings=profile,"
                 "jdk.SystemProcess#enabled=false", "Shop", TOKEN="hunter2")
        self.assertIn(b"hunter2", (self.folder / "all.jfr").read_bytes())
        for command in (["info"], ["info", "--format", "json"], ["flamegraph", "--full-command"],
                        ["convert", "--to", "speedscope", "--full-command"],
                        ["convert", "--to", "callgrind", "--full-command"]):
            self.assertNotIn(b"hunter2", self.run_cli(*command, "all.jfr").stdout)


if __name__ == "__main__":
    unittest.main()
