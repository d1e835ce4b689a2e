"""The diff command, and its gate."""
import json
import re
import subprocess
import unittest

from harness import CLI, DATA, CliTest, pick

BEFORE = "main;a 10\nmain;b 10\nold 20\n"
AFTER = "main;a 30\nmain;b 10\nyoung 40\n"

PROGRAM = {
    "main.c": "int left(int), right(int);\nint main(void) { return left(90) + right(70) == 1; }\n",
    "left/part.c": "static int sum(int n) { return n ? n + sum(n - 1) : 0; }\n"
                   "int left(int n) { return sum(n); }\n",
    "right/part.c": "static int sum(int n) { int s = 0; while (n) s += n--; return s; }\n"
                    "int right(int n) { return sum(n); }\n",
}


class DiffTest(CliTest):
    def setUp(self):
        super().setUp()
        self.pair = ["diff", "--base", self.write("before", BEFORE), self.write("after", AFTER)]

    def write_runs(self, base, candidate):
        runs = ["diff"]
        for index, cost in enumerate(base):
            runs += ["--base", self.write(f"base{index}", f"main;work {cost}\nmain;rest 100\n")]
        for index, cost in enumerate(candidate):
            runs.append(self.write(f"new{index}", f"main;work {cost}\nmain;rest 100\n"))
        return runs

    def test_unnamed_code_of_a_library_that_was_loaded_elsewhere(self) -> None:
        def record(name: str, addresses: list[int], last_size: int) -> str:
            lines = ["v 10400 3", "X app", "s 7 libz.so"]
            for index, address in enumerate(addresses):
                size = last_size if address == addresses[-1] else 100
                lines += [f"i {address:x} 1", f"t {index + 1:x} 0", f"a {size:x} {index + 1:x}",
                          f"+ {index:x}"]
            return self.write(name, "\n".join([*lines, "# strings: 1\n"]))

        def changes(base: str, candidate: str) -> list[str]:
            return re.findall(r"0x\w+", self.text("diff", base, "--vs", candidate)
                              .partition("Changes")[2])

        offsets = [0x1010, 0x2010, 0x2345, 0x3456, 0x4567, 0x5678]
        before = record("before", [0x7F0000000 + offset for offset in offsets], 100)
        after = record("after", [0x7F5550000 + offset for offset in offsets], 900)
        self.assertEqual(changes(before, after), ["0x7f5555678"])
        self.assertIn("Verdict: Larger", self.text("diff", before, "--vs", after))
        # Another build has one address at the same place in a page, by chance.
        rebuilt = record("rebuilt", [0x7F5550345, *range(0x7F5551001, 0x7F5551006)], 100)
        self.assertEqual(len(changes(before, rebuilt)), 12)

    def test_json(self):
        report = self.json(*self.pair)
        self.assertEqual((report["base_total"], report["total"]), (40, 80))
        self.assertEqual(pick(report["functions"], "name", "status"),
                         [("young", "new"), ("a", "changed"), ("old", "gone"), ("main", "changed"),
                          ("b", "same")])
        self.assertEqual(pick([report["functions"][3]["inclusive"]], "base", "new", "delta"),
                         [(20, 40, 20)])

    def test_normalize(self):
        report = self.json(*self.pair, "--normalize")
        deltas = {row["name"]: row["self"]["delta"] for row in report["functions"]}
        self.assertEqual(deltas, {"young": 40, "old": -40, "a": 10, "b": -10, "main": 0})

    def test_two_columns(self):
        report = self.json("diff", self.write("both", "main;a 10 30\nold 5 0\n"))
        self.assertEqual(pick(report["functions"], "name", "status")[:2],
                         [("a", "changed"), ("old", "gone")])

    def test_pieces_of_one_profile(self):
        spans = [("a", 1, 0, 10), ("a", 1, 10, 4), ("b", 2, 0, 3)]
        trace = self.write("trace.json", json.dumps(
            [{"ph": "X", "name": name, "pid": 1, "tid": tid, "ts": start, "dur": length}
             for name, tid, start, length in spans]))
        by_time = self.json("diff", trace, "--base-time", "0..10us", "--time", "10us..")
        by_part = self.json("diff", trace, "--base-parts", "1", "--parts", "2")
        self.assertEqual((by_time["base_total"], by_time["total"]), (13000, 4000))
        self.assertEqual((by_part["base_total"], by_part["total"]), (14000, 3000))

    def test_one_pipe_is_not_shared_out_between_the_sides(self):
        result = self.run_cli("diff", "--base", "-", "-", stdin=b"main;work 1\n" * 1_000_000, status=1)
        self.assertIn(b"it is empty", result.stderr)

    def test_gate_on_the_total(self):
        self.run_cli(*self.pair, "--fail-above", "100%")
        for options in [], ["--normalize"]:
            result = self.run_cli(*self.pair, *options, "--fail-above", "99%", status=3)
            self.assertIn(b"+100.00%", result.stderr)

    def test_gate_on_functions(self):
        self.run_cli(*self.pair, "--fail-above", "5", "--function", "^(b|old)$")
        self.run_cli(*self.pair, "--fail-above", "150%", "--function", "^a$", status=3)
        self.run_cli(*self.pair, "--fail-above", "1000%", "--function", "young", status=3)
        self.assertIn("No function", self.refusal(2, *self.pair, "--fail-above", "5%",
                                                  "--function", "renamed"))

    def test_gate_passes_noise(self):
        noisy = self.write_runs([100, 300, 200], [350, 150, 280])
        self.assertFalse(self.json(*noisy, "--fail-above", "5%")["significant"])
        steady = self.write_runs([199, 201, 200], [259, 261, 260])
        self.run_cli(*steady, "--fail-above", "5%", status=3)
        work = self.json(*steady)["functions"][0]
        self.assertEqual((work["name"], work["significant"], work["self"]["delta"]),
                         ("work", True, 60))

    def test_usage(self):
        graph = self.write("graph", "events: Ir\nfn=a\n1 5\n")
        self.assertIn("--base", self.refusal(2, "diff", "after"))
        self.assertIn("percentage", self.refusal(2, *self.pair, "--fail-above", "much"))
        self.assertIn("--normalize", self.refusal(2, "diff", "--base", graph, "after"))
        self.assertIn("missing", self.refusal(1, "diff", "--base", "missing", "after"))

    def test_names_stay_text(self):
        runs = ["diff", "--base", "before", self.write("odd", "=SUM(A1) 5\na|b<i>*c* 5\n")]
        self.assertNotIn("=SUM(A1)", [row["name"] for row in self.csv(*runs)])
        markdown = self.text(*runs, "--format", "markdown")
        self.assertIn("SUM", markdown)
        self.assertNotIn("a|b", markdown)

    def test_a_run_equals_itself_in_every_format(self):
        formats = set()
        ranks = self.write("rank.pfw", '{"name":"read","cat":"POSIX","ts":0,"dur":5,"ph":"X"}\n')
        for path in [self.folder / "before", self.folder / ranks, *sorted(DATA.glob("*/*"))]:
            info = subprocess.run([CLI, "info", path, "--format", "json"], capture_output=True)
            if info.returncode != 0 or json.loads(info.stdout)["format"] in formats:
                continue
            formats.add(json.loads(info.stdout)["format"])
            report = json.loads(self.run_cli("diff", "--base", path, path, "--format", "json").stdout)
            self.assertEqual({row["status"] for row in report["functions"]}, {"same"}, path)
        self.assertGreaterEqual(len(formats), 12, formats)

    def record(self, folder, blank_lines):
        sources = [self.folder / self.write(f"{folder}/{name}", "\n" * blank_lines + text)
                   for name, text in PROGRAM.items()]
        program = self.folder / folder / "program"
        subprocess.run(["cc", "-g", "-o", program, *sources], check=True)
        subprocess.run(["valgrind", "-q", "--tool=callgrind", "--toggle-collect=main",
                        f"--callgrind-out-file={program}.out", program], check=True)
        return f"{program}.out"

    def test_a_rebuild_in_another_folder_matches(self):
        report = self.json("diff", "--base", self.record("first", 0), self.record("deep/second", 7))
        own = [row for row in report["functions"] if row["object"].endswith("/program")]
        self.assertEqual({row["status"] for row in report["functions"]}, {"same"})
        self.assertEqual([row["name"] for row in own].count("sum"), 2)


if __name__ == "__main__":
    unittest.main()
