"""What the tests of `record` and `bench` share. They record only programs that they start."""
import contextlib
import functools
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable

from harness import CLI, CliTest

# `spin N` does N steps of work in the function spin.
SPIN = """\
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
__attribute__((noinline)) void spin(long n) { for (volatile long i = 0; i < n; i++); }
__attribute__((noinline)) void nap(void) { usleep(200000); __asm__(""); }
int main(int argc, char **argv) {
  spin(atol(argv[1]));
  if (argc > 2 && argv[2][0] == 'f' && fork()) wait(NULL);
  if (argc > 2 && argv[2][0] == 'n') nap();
  return 0;
}
"""


@functools.cache
def perf_can_record() -> bool:
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(FileNotFoundError):
        return subprocess.run(["perf", "record", "--no-bpf-event", "-B", "-o", f"{folder}/p", "true"],
                              capture_output=True, env={"PATH": os.environ["PATH"]}).returncode == 0
    return False


def is_running(pid: int) -> bool:
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class RecordingTest(CliTest):
    """The program gets a clean environment, whose home is in the test's folder."""

    def setUp(self) -> None:
        super().setUp()
        (self.folder / "home").mkdir()
        kept = ("G_DEBUG", "G_SLICE", "LC_ALL", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS")
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.folder / "home"),
                    **{name: os.environ[name] for name in kept if name in os.environ}}

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        process = self.enterContext(subprocess.Popen(
            [CLI, *arguments], cwd=self.folder, env=self.env, text=True, stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def finish(self, *arguments: str, status: int = 0, stdin: str = "") -> tuple[str, str]:
        """Standard output and standard error of a run that exits with `status`."""
        process = self.start(*arguments)
        output, errors = process.communicate(stdin, timeout=300)
        self.assertEqual(process.returncode, status, output + errors)
        return output, errors

    def script(self, name: str, text: str) -> str:
        (self.folder / self.write(name, "#!/bin/sh\n" + text + "\n")).chmod(0o755)
        return "./" + name

    def fake_perf(self) -> None:
        """A perf that takes what the command prints for the profile, and logs its own arguments."""
        self.env["PERF"] = str(self.folder / self.script(
            "perf", 'echo "$@" >>perf.log; file=$3; while [ "$1" != -- ]; do shift; done; shift\n'
                    'exec "$@" >"$file"'))

    def build_spin(self, *flags: str) -> None:
        subprocess.run(["cc", "-O1", "-gdwarf-4", *flags, self.write("spin.c", SPIN), "-o", "spin"],
                       cwd=self.folder, check=True)

    def need_perf(self) -> None:
        if not perf_can_record():
            self.skipTest("needs perf, and kernel.perf_event_paranoid of 2 or less, or root")

    def wait_for(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def wait_for_pids(self, count: int) -> list[int]:
        """Those that the command's processes append to the file `pids`."""
        path = self.folder / "pids"
        self.wait_for(lambda: path.exists() and path.read_text().count("\n") >= count)
        return [int(word) for word in path.read_text().split()]

    def interrupt(self, process: subprocess.Popen[str], number: int = signal.SIGINT) -> str:
        """Returns standard error, once the program has ended by that signal."""
        process.send_signal(number)
        errors = process.communicate(timeout=300)[1]
        self.assertEqual(process.returncode, -number, errors)
        return errors

    def list_folder(self, name: str) -> list[str]:
        return sorted(os.listdir(self.folder / name))
