"""`record`, with each real profiler, and with a stand-in where only the program's own part counts."""
import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from harness import CLI
from recording import RecordingTest, is_running

PYTHON_JOB = """\
import multiprocessing, subprocess, sys, threading
def before_fork(): pass
def work(item): pass
before_fork()
thread = threading.Thread(target=work, args=(0,))
thread.start()
thread.join()
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(work, range(4))
subprocess.run([sys.executable, "child.py"])
"""

# The signal does not interrupt the worker's wait, as happens by chance in a pool.
WAITING_WORKER = """\
import multiprocessing, signal, time
context = multiprocessing.get_context("fork")
lock, started = context.Lock(), context.Event()
def wait_for_lock():
    signal.siginterrupt(signal.SIGTERM, False)
    started.set()
    with lock: pass
lock.acquire()
worker = context.Process(target=wait_for_lock)
worker.start()
started.wait()
time.sleep(0.3)
worker.terminate()
worker.join(20)
worker.kill()
worker.join()
assert worker.exitcode == -signal.SIGTERM
"""

NODE_JOB = """\
function work() { const end = Date.now() + 100; while (Date.now() < end); }
work();
require('fs').appendFileSync('pids', process.pid + '\\n');
if (process.argv[2] === 'busy') for (;;) work();
if (process.argv[2] === 'idle') setInterval(work, 1000);
"""


class Case(RecordingTest):
    def functions(self, *arguments: str) -> dict[str, Any]:
        report = self.run_cli("top", *arguments, "--format", "json", env={"HOME": self.env["HOME"]})
        return {row["name"]: row for row in json.loads(report.stdout)["functions"]}

    def part_names(self, path: str) -> str:
        return " ".join(part["name"] for part in self.json("info", path)["parts"])


class Profilers(Case):
    def test_callgrind_has_each_process_once(self) -> None:
        self.build_spin()
        self.finish("record", "--with", "callgrind", "-o", "alone", "--", "./spin", "100000")
        self.assertTrue((self.folder / "alone").is_file())
        once = self.functions("alone")["spin"]["self"]
        self.assertGreater(once, 100000)

        # The forked child starts as a copy of a process that has done the work.
        wrapper = self.script("wrapper", "./spin 100000 fork | cat; ./spin 100000")
        self.finish("record", "--with", "callgrind", "-o", "all", "--", wrapper)
        self.assertEqual(self.functions("all")["spin"]["self"], 2 * once)
        self.assertEqual(self.functions("all", "--parts", "^spin")["spin"]["self"], 2 * once)
        self.assertRegex(self.part_names("all"), "wrapper, process .*cat, process ")

    def test_the_command_has_the_environment_of_the_user(self) -> None:
        self.env.pop("GIO_USE_VFS", None)
        self.finish("record", "--with", "cprofile", "-o", "out", "--", sys.executable, "-c",
                    "import os; open('seen', 'w').write(os.environ.get('GIO_USE_VFS', 'unset'))")
        self.assertEqual((self.folder / "seen").read_text(), "unset")

    def test_cprofile_has_each_process_and_thread_once(self) -> None:
        self.write("child.py", "def in_child(): pass\nin_child()\n")
        wrapper = self.script("wrapper", f"python3 {self.write('job.py', PYTHON_JOB)}")
        self.finish("record", "--with", "cProfile", "-o", "out", "--", wrapper)
        functions = self.functions("out")
        self.assertEqual([functions[name]["calls"] for name in ("before_fork", "work", "in_child")],
                         [1, 5, 1])
        self.assertRegex(self.part_names("out"), r"child\.py-\d+.* job\.py-\d+")

    def test_cprofile_lets_a_waiting_worker_be_terminated(self) -> None:
        self.finish("record", "-o", "out", "--", "python3", self.write("job.py", WAITING_WORKER))
        self.assertEqual(self.functions("out")["wait_for_lock"]["calls"], 1)

    def test_cprofile_leaves_the_program_as_it_is(self) -> None:
        self.write("site/sitecustomize.py", "print('customized')")
        self.write("profile.py", "print('own module')")
        self.env["PYTHONPATH"] = "site"
        output, errors = self.finish("record", "-o", "out", "--", "python3",
                                     self.write("job.py", "import profile, sys\nsys.exit(4)"), status=1)
        self.assertEqual(output, "customized\nown module\n")
        self.assertIn("exit status 4", errors)
        self.assertIn("<module>", self.functions("out"))

    def test_cprofile_says_why_it_has_nothing(self) -> None:
        errors = self.finish("record", "-o", "out", "--", "python3", "-I", "-c", "1", status=1)[1]
        self.assertIn("without -E, -I or -S", errors)
        self.assertEqual(self.list_folder("."), ["home"])

    def test_a_killed_process_is_missed(self) -> None:
        wrapper = self.script("wrapper", "python3 -c 'import os; os.kill(os.getpid(), 9)'; python3 -c 1")
        errors = self.finish("record", "--with", "cprofile", "-o", "out", "--", wrapper)[1]
        self.assertIn("1 process or thread ended without writing its profile", errors)

    @unittest.skipUnless(shutil.which("node", path="/usr/bin"), "needs Node.js")
    def test_node_has_each_process(self) -> None:
        self.write("a.js", NODE_JOB)
        self.write("b.js", NODE_JOB)
        self.env["XDG_CACHE_HOME"] = str(self.folder / 'a "cache"')
        self.finish("record", "--with", "node", "-o", "out", "--", "sh", "-c", "node a.js | node b.js")
        self.assertRegex(self.part_names("out"), r"a\.js-\d+.* b\.js-\d+")
        functions = self.functions("out")
        self.assertIn("work", functions)
        self.assertNotIn("startSampling", [name for name, row in functions.items() if row["inclusive"]])

    @unittest.skipUnless(shutil.which("node", path="/usr/bin"), "needs Node.js")
    def test_node_keeps_its_profile_when_interrupted(self) -> None:
        for count, state in enumerate(["busy", "idle"], 1):
            with self.subTest(state):
                process = self.start("record", "-o", state, "--", "node", self.write("a.js", NODE_JOB), state)
                self.wait_for_pids(count)
                self.interrupt(process)
                self.assertIn("work", self.functions(state))

    def test_perf_has_each_process(self) -> None:
        self.need_perf()
        self.build_spin("-fno-omit-frame-pointer")
        shutil.copy(self.folder / "spin", self.folder / "other")
        self.finish("record", "-o", "out", "--", self.script("wrapper", "./spin 20000000 | ./other 20000000"))
        self.assertIn("spin", self.functions("out", "--parts", "^spin"))
        self.assertIn("spin", self.functions("out", "--parts", "^other"))

    def test_dwarf_finds_callers_without_frame_pointers(self) -> None:
        self.need_perf()
        self.build_spin("-fomit-frame-pointer")
        self.finish("record", "--call-graph", "dwarf", "-o", "out", "--", "./spin", "30000000")
        functions = self.functions("out")
        self.assertGreaterEqual(functions["main"]["inclusive"], functions["spin"]["inclusive"])

    def test_waits(self) -> None:
        self.need_perf()
        self.build_spin("-fno-omit-frame-pointer")
        self.finish("record", "--waits", "-o", "out", "--", "./spin", "1000000", "nap")
        waits = self.functions("out", "--event", "off-cpu")
        self.assertGreater(sum(row["self"] for row in waits.values()), 190e6)

    def test_attaching_leaves_the_process_running(self) -> None:
        self.need_perf()
        self.build_spin()
        spinner = self.enterContext(subprocess.Popen(
            ["sh", "-c", "while :; do ./spin 3000000; sleep 0.02; done"], cwd=self.folder, env=self.env))
        self.addCleanup(spinner.kill)
        process = self.start("record", "--pid", str(spinner.pid), "--frequency", "20000", "-o", "out")
        self.wait_for(lambda: any(path.stat().st_size > 100000 for path in self.folder.glob(".rec*/perf.data")))
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=300)[1]
        self.assertEqual(process.returncode, 0, errors)
        self.assertIsNone(spinner.poll())
        self.assertIn("spin", self.functions("out"))


class Kernel(Case):
    def test_frequency_above_the_limit(self) -> None:
        self.fake_perf()
        most = int(Path("/proc/sys/kernel/perf_event_max_sample_rate").read_text())
        errors = self.finish("record", "--frequency", str(most + 1), "-o", "out", "--", "true", status=1)[1]
        self.assertIn("kernel.perf_event_max_sample_rate", errors)

    def test_without_privilege(self) -> None:
        paranoid = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        if paranoid < 2 or not shutil.which("perf"):
            self.skipTest("needs perf, and a kernel.perf_event_paranoid that keeps users from the kernel")
        self.need_perf()
        drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.getuid() == 0 else []
        result = subprocess.run([*drop, CLI, "record", "--waits", "-o", "out", "--", "sleep", "0.1"],
                                cwd=self.folder, env=self.env, capture_output=True, text=True)
        self.assertEqual(result.returncode, 0 if paranoid == 2 else 1, result.stderr)
        self.assertIn(f"sysctl kernel.perf_event_paranoid={1 if paranoid == 2 else 2}", result.stderr)

    def test_never_the_whole_system(self) -> None:
        self.fake_perf()
        for words in ["-a", "-ga", "--all-cpus", "--all-c", "-C 0", "--cpu=0", "-u 0", "-G x", "-p 1",
                      "-o other", "--output=other", "--"]:
            with self.subTest(words):
                errors = self.finish("record", f"--profiler-args={words}", "-o", "out", "--", "true", status=2)[1]
                self.assertIn("cannot be given", errors)
        self.assertIn("Name a command", self.finish("record", "-o", "out", status=2)[1])
        self.assertFalse((self.folder / "perf.log").exists())

        self.finish("record", "--profiler-args=--all-user -m8 -ecpu-clock", "-o", "out", "--", "echo", "a 1")
        self.assertIn(" --all-user -m8 -ecpu-clock ", (self.folder / "perf.log").read_text())

    @unittest.skipUnless(os.getuid() == 0, "needs root, to start a process as another user")
    def test_only_own_processes(self) -> None:
        self.fake_perf()
        other = self.enterContext(subprocess.Popen(["sleep", "600"], user=65534, env=self.env))
        self.addCleanup(other.kill)
        self.assertIn("another user", self.finish("record", "--pid", str(other.pid), "-o", "out", status=1)[1])
        other.kill()
        other.wait()
        self.assertIn("No process", self.finish("record", "--pid", str(other.pid), "-o", "out", status=1)[1])


class Outcomes(Case):
    def setUp(self) -> None:
        super().setUp()
        self.fake_perf()

    def test_the_command_has_its_own_options_and_input(self) -> None:
        self.finish("record", "-o", "out", "sed", "-e", "s/x/main/", "--", "-", stdin="x 5\n")
        self.assertEqual((self.folder / "out").read_text(), "main 5\n")

    def test_missing_command_and_profiler(self) -> None:
        self.assertIn("“./none” was not found", self.finish("record", "-o", "out", "./none", status=1)[1])
        self.assertIn("not an executable", self.finish("record", "-o", "out", "./home", status=1)[1])
        self.env["VALGRIND"] = "/no/valgrind"
        self.assertIn("Install Valgrind",
                      self.finish("record", "--with", "callgrind", "-o", "out", "true", status=1)[1])
        self.assertEqual(self.list_folder("."), ["home", "perf"])

    def test_usage(self) -> None:
        for arguments, words in [(["true"], "with -o"), (["-o", "-", "true"], "with -o"),
                                 (["-o", "x", "--with", "gprof", "true"], "callgrind, perf, node, cprofile"),
                                 (["-o", "x", "--caches", "true"], "perf does not take --caches"),
                                 (["-o", "x", "--runs", "0", "true"], "from 1 to"),
                                 (["-o", "x", "--duration", "soon", "true"], "such as 30s"),
                                 (["-o", "x", "--pid", str(os.getpid()), "true"], "not both")]:
            with self.subTest(arguments):
                self.assertIn(words, self.finish("record", *arguments, status=2)[1])

    def test_a_crash_keeps_the_profile(self) -> None:
        errors = self.finish("record", "-o", "out", "sh", "-c", "echo main 5; kill -ABRT $$", status=1)[1]
        self.assertIn("ended by a signal: Aborted", errors)
        self.assertEqual(self.json("top", "out")["total"], 5)

    def test_nothing_is_replaced_by_accident(self) -> None:
        self.write("old", "main 1\n")
        self.write("work/notes", "mine")
        job = self.script("job", "echo main 2")
        self.assertIn("--force", self.finish("record", "-o", "old", job, status=2)[1])
        for arguments in [["work", job], ["job", job], ["old", "cat", "old"], ["/dev/null", job],
                          ["old", "sh", "-c", "cat old"], ["work", "--runs", "2", job]]:
            with self.subTest(arguments):
                self.finish("record", "--force", "-o", *arguments, status=2)
        self.finish("record", "--force", "-o", "old", "false", status=1)
        self.assertEqual((self.folder / "old").read_text(), "main 1\n")
        self.assertEqual(self.list_folder("work"), ["notes"])

        self.finish("record", "--force", "-o", "old", job)
        self.assertEqual((self.folder / "old").read_text(), "main 2\n")
        self.assertEqual(self.list_folder("."), ["home", "job", "old", "perf", "perf.log", "work"])

    def test_a_file_that_appears_meanwhile_stays(self) -> None:
        errors = self.finish("record", "-o", "out", self.script("job", "echo mine >out; echo main 2"), status=1)[1]
        self.assertEqual((self.folder / "out").read_text(), "mine\n")
        [kept] = self.folder.glob(".recording-*/perf.data")
        self.assertIn(str(kept.parent), errors)

    def test_force_replaces_a_whole_run(self) -> None:
        twice = ["--with", "cprofile", "sh", "-c", "python3 -c 1; python3 -c 2"]
        self.finish("record", "-o", "out", *twice)
        self.finish("record", "--force", "-o", "out", *twice)
        self.assertEqual(len(self.json("info", "out")["parts"]), 2)
        self.finish("record", "--force", "-o", "out", "echo", "main 2")
        self.assertEqual(self.json("top", "out")["total"], 2)

    def test_runs_of_several_processes_stay_apart(self) -> None:
        for name in ["a", "b"]:
            self.finish("record", "--runs", "2", "-o", name, "--with", "cprofile", "sh", "-c",
                        "python3 -c 1; python3 -c 2")
        self.assertEqual(self.list_folder("a"), ["1.pstats", "2.pstats"])
        report = self.json("diff", "a", "--vs", "b")
        self.assertEqual((report["base_runs"], report["runs"]), (2, 2))

    def test_a_failed_run_does_not_join_whole_ones(self) -> None:
        job = self.script("job", "echo main 1; echo >>count; [ $(wc -l <count) -lt 3 ]")
        self.finish("record", "--runs", "10", "-o", "out", job, status=1)
        self.assertEqual(self.list_folder("out"), ["01.perf.data", "02.perf.data"])

    def test_an_interrupt_leaves_no_process(self) -> None:
        # A background job ignores SIGINT, and timeout(1) leaves the process group.
        job = self.script("job", "echo main 1\nsleep 600 & echo $! >>pids\n"
                                 "timeout 600 sh -c 'echo $$ >>pids; exec sleep 600' & echo $$ >>pids\nwait")
        for count, number in enumerate([signal.SIGINT, signal.SIGTERM], 1):
            process = self.start("record", "-o", number.name, job)
            pids = self.wait_for_pids(3 * count)
            self.interrupt(process, number)
            self.assertEqual([pid for pid in pids if is_running(pid)], [])
            self.assertEqual(self.json("top", number.name)["total"], 1)

    def test_a_second_interrupt_kills(self) -> None:
        process = self.start("record", "-o", "out", self.script(
            "job", "trap '' INT TERM; echo main 1; echo $$ >>pids; exec sleep 600"))
        [pid] = self.wait_for_pids(1)
        process.send_signal(signal.SIGINT)
        assert process.stderr is not None
        self.assertIn("second Ctrl+C", process.stderr.readline())
        self.interrupt(process)
        self.assertFalse(is_running(pid))
        self.assertEqual(self.list_folder("."), ["home", "job", "perf", "perf.log", "pids"])

    def test_duration(self) -> None:
        self.finish("record", "--duration", "1s", "-o", "out", "sh", "-c", "echo main 1; exec sleep 600")
        self.assertEqual(self.json("top", "out")["total"], 1)

    def test_a_process_that_lives_on_is_left_and_told_of(self) -> None:
        errors = self.finish("record", "-o", "out", "sh", "-c",
                             "echo main 1; sleep 600 >&- 2>&- & echo $! >pids")[1]
        [pid] = self.wait_for_pids(1)
        self.assertTrue(is_running(pid))
        os.kill(pid, signal.SIGKILL)
        self.assertIn("left 1 process running", errors)


if __name__ == "__main__":
    unittest.main()
