"""`bench`, mostly with a stand-in for perf whose costs the test chooses, and the manual's gate."""
import json
import subprocess
import unittest
from typing import Any

from harness import CLI, ROOT
from recording import RecordingTest, is_running

# job NAME COST...: logs NAME, and prints a profile with the next of the costs, round and round.
JOB = """\
name=$1; shift
printf %s "$name" >>order
shift $(( ($(tr -cd "$name" <order | wc -c) - 1) % $# ))
printf 'main;setup 10000\\nmain;work %s\\n' "$1"
"""
STEADY = "100000 101000 99000 100500"
NOISY = ["50000 150000 70000 140000 90000", "140000 60000 95000 150000 55000"]


class Bench(RecordingTest):
    def setUp(self) -> None:
        super().setUp()
        self.fake_perf()
        self.script("job", JOB)

    def bench(self, base: str, candidate: str, *options: str, status: int = 0) -> tuple[Any, str]:
        output, errors = self.finish("bench", f"./job a {base}", f"./job b {candidate}", "--keep", "runs",
                                     "--format", "json", *options, status=status)
        return json.loads(output), errors

    def order(self) -> str:
        return (self.folder / "order").read_text()

    def test_a_clear_change_stops_early(self) -> None:
        report, errors = self.bench(STEADY, "200000 201000 199000", "--fail-above", "5%",
                                    "--flamegraph", "change.svg", status=3)
        self.assertEqual((report["verdict"], report["base_runs"], report["runs"]), ("slower", 3, 3))
        self.assertEqual(report["causes"][0]["name"], "work")
        self.assertEqual(self.order(), "ab" + "ab" + "ba" + "ab")
        self.assertIn("The runs are in runs", errors)
        self.assertIn("work", (self.folder / "change.svg").read_text())

        # The first run of each was the warm-up. The others give `diff` the same figures.
        self.assertEqual(self.list_folder("runs/base"), ["01.perf.data", "02.perf.data", "03.perf.data"])
        self.assertAlmostEqual(report["base_total"], 10000 + (101000 + 99000 + 100500) / 3, delta=0.01)
        again = self.json("diff", "runs/base", "--vs", "runs/candidate")
        self.assertEqual((again["base_total"], again["total"]), (report["base_total"], 210000))

    def test_equal_commands_pass(self) -> None:
        report, _ = self.bench(STEADY, STEADY, "--fail-above", "5%", "--fail-inconclusive")
        self.assertEqual(report["verdict"], "unchanged")
        self.assertLess(report["runs"], 30)

    def test_an_early_look_is_stricter_than_diff(self) -> None:
        # Student's t is 30000 / (8000 * sqrt(2 / 3)) = 4.6 on 4 degrees of freedom: p = 0.01.
        base, candidate = "92000 100000 108000", "122000 130000 138000"
        report, errors = self.bench(base, candidate, "--no-warm-up")
        self.assertIn("Not clear after 3 runs", errors)
        self.assertEqual(report["verdict"], "slower")
        first = [f"runs/{side}/0{run}.perf.data" for side in ("base", "candidate") for run in (1, 2, 3)]
        self.assertEqual(self.json("diff", *first[:3], "--vs", *first[3:])["verdict"], "slower")

    def test_budget_of_runs(self) -> None:
        report, errors = self.bench(*NOISY, "--max-runs", "6", "--no-warm-up", "--fail-inconclusive",
                                    status=3)
        self.assertEqual((report["verdict"], report["runs"], len(self.order())), ("inconclusive", 6, 12))
        self.assertIn("--max-runs", errors)

    def test_budget_of_time(self) -> None:
        report, errors = self.bench(*NOISY, "--max-time", "1ms")
        self.assertEqual(report["runs"], 3)
        self.assertIn("--max-time", errors)

    def test_a_line_may_need_a_shell(self) -> None:
        output = self.finish("bench", "echo main 5 | sed s/5/7000/", "N=9000; echo main $N", "--max-runs", "3",
                             "--format", "json")[0]
        self.assertEqual((json.loads(output)["base_total"], json.loads(output)["total"]), (7000, 9000))

    def test_a_failing_command_gives_no_verdict(self) -> None:
        self.write("report", "earlier")
        output, errors = self.finish("bench", "./job a 1", "echo main 1; echo broken >&2; exit 9", "-o", "report",
                                     status=1)
        self.assertRegex(errors, "broken\n.*candidate cannot be measured. .*exit status 9")
        self.assertEqual((output, (self.folder / "report").read_text()), ("", "earlier"))
        self.assertEqual(self.list_folder("home/.cache/emberscope/recordings"), [])

    def test_mistakes_are_found_before_anything_runs(self) -> None:
        self.write("used/base/1", "main 1\n")
        both = ["./job a 1", "./job b 1"]
        for arguments, status in [(both[:1], 2), (["./job", "a", "1"], 2), ([both[0], "'open"], 2),
                                  ([both[0], "./none"], 1), ([*both, "--fail-above", "much"], 2),
                                  ([*both, "--keep", "used"], 2), ([*both, "-o", "job"], 2),
                                  ([*both, "-o", "none/report"], 1), ([*both, "--flamegraph", "a.html"], 2),
                                  ([*both, "--flamegraph", "none/a.svg"], 1),
                                  ([*both, "--flamegraph", "a.svg", "-o", "./a.svg", "--format", "text"], 2)]:
            with self.subTest(arguments):
                self.finish("bench", *arguments, status=status)
                self.assertFalse((self.folder / "order").exists())

    def test_an_interrupt_leaves_whole_runs_and_no_process(self) -> None:
        slow = self.script("slow", "echo main 1; sleep 600 & echo $! >>pids; [ $(wc -l <pids) -lt 2 ] || wait")
        process = self.start("bench", "./job a 1", slow, "--keep", "runs", "--no-warm-up", "-o", "report")
        pids = self.wait_for_pids(2)
        self.assertIn("The runs are in runs", self.interrupt(process))
        self.assertEqual([pid for pid in pids if is_running(pid)], [])
        self.assertEqual(self.list_folder("runs/candidate"), ["01.perf.data"])
        self.assertFalse((self.folder / "report").exists())


class Gate(RecordingTest):
    PROGRAM = """\
__attribute__((noinline)) void burn(long n) { for (volatile long i = 0; i < n; i++); }
__attribute__((noinline)) void browse(void) { burn(300000); }
__attribute__((noinline)) void checkout(void) { burn(%d); }
int main(void) { browse(); checkout(); return 0; }
"""

    def run_in_folder(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True,
                              env={**self.env, "PATH": f"{CLI.parent}:{self.env['PATH']}"})

    def test_from_two_commits_to_a_comment_and_a_picture(self) -> None:
        script = ROOT / "docs/examples/performance-gate"
        self.assertIn(script.read_text(), (ROOT / "docs/recording.md").read_text())
        self.run_in_folder("git", "init")
        for work in [100000, 300000]:
            self.run_in_folder("git", "add", self.write("shop.c", self.PROGRAM % work))
            self.run_in_folder("git", "-c", "user.name=Test", "-c", "user.email=test@example.org",
                               "commit", "-m", "Change")

        result = self.run_in_folder(str(script), "HEAD~", "HEAD", "cc -gdwarf-4 shop.c -o shop", "exec ./shop",
                                    "--with", "callgrind", "--max-runs", "1", "--no-warm-up")
        self.assertEqual(result.returncode, 3, result.stderr)
        comment = (self.folder / "gate/comment.md").read_text()
        self.assertRegex(comment, "(?is)slower.*checkout")
        self.assertNotRegex(comment, r"\bgone\b")
        self.assertIn("checkout", (self.folder / "gate/flames.svg").read_text())
        self.assertEqual(self.run_in_folder("git", "worktree", "list").stdout.count("\n"), 1)


if __name__ == "__main__":
    unittest.main()
