"""Whatever goes wrong while a command writes its file, the earlier one stays whole."""
import ctypes
import os
import resource
import signal
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import CLI, CliTest

# Each result is larger than any buffer, so that writing fails in its middle too.
MANY = "".join(f"main;function_{i}_{i * 7919 % 10007} {i % 7 + 1}\n" for i in range(4000))
COMMANDS = {
    "top.csv": ["top", "--format", "csv"],
    "flames.svg": ["flamegraph", "--minwidth", "0"],
    "flames.png": ["flamegraph", "--minwidth", "5"],
    "flames.pdf": ["flamegraph", "--minwidth", "5"],
    "out.callgrind": ["convert"],
    "out.pb.gz": ["convert"],
}
PR_CAPBSET_DROP = 24
CAP_DAC_OVERRIDE = 1


def fill_the_disk() -> None:
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))


def obey_permissions() -> None:
    """Root writes anywhere, unless it gives that power up."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


def has_written_in(pid: int, folder: Path) -> bool:
    """Whether the process holds a file of the folder open, with or without a name, and not empty."""
    try:
        return any(link.readlink().parent == folder and link.stat().st_size > len("old")
                   for link in Path(f"/proc/{pid}/fd").iterdir())
    except OSError:
        return False


class Saving(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.profile = self.write("many", MANY)
        for name in COMMANDS:
            self.write(f"saved/{name}", "old")
        self.saved = (self.folder / "saved").resolve()

    def assert_nothing_changed(self) -> None:
        self.assertEqual({path.name: path.read_bytes() for path in self.saved.iterdir()},
                         dict.fromkeys(COMMANDS, b"old"))

    def assert_each_fails(self, mishap: Callable[[], None], cause: str) -> None:
        for name, command in COMMANDS.items():
            with self.subTest(name):
                result = subprocess.run([CLI, *command, self.profile, "-o", f"saved/{name}"],
                                        cwd=self.folder, capture_output=True, preexec_fn=mishap)
                self.assertEqual(result.returncode, 1, result.stderr)
                self.assertRegex(result.stderr.decode(), f"Could not save saved/{name}: .*{cause}")
        self.assert_nothing_changed()

    def test_full_disk(self) -> None:
        self.assert_each_fails(fill_the_disk, "too large")

    def test_read_only_folder(self) -> None:
        self.saved.chmod(0o555)
        self.addCleanup(self.saved.chmod, 0o755)
        if subprocess.run(["test", "-w", self.saved], preexec_fn=obey_permissions).returncode == 0:
            self.skipTest("this user may write in any folder")
        self.assert_each_fails(obey_permissions, "Permission denied")

    def test_killed_midway(self) -> None:
        # Every function is a root above all of its callers, which makes a million rows.
        deep = self.write("deep", ";".join(f"f{i}" for i in range(1400)) + " 1\n")
        with subprocess.Popen([CLI, "tree", "--bottom-up", deep, "--format", "csv", "-o",
                               "saved/top.csv"], cwd=self.folder) as process:
            while process.poll() is None and not has_written_in(process.pid, self.saved):
                pass
            process.kill()
        self.assertEqual(process.returncode, -signal.SIGKILL)
        self.assertEqual((self.saved / "top.csv").read_text(), "old")

    def test_full_standard_output(self) -> None:
        for command in [["top"], ["flamegraph"], ["convert", "--to", "folded"]]:
            with self.subTest(command), open("/dev/full", "wb") as full:
                result = subprocess.run([CLI, *command, self.profile], cwd=self.folder,
                                        stdout=full, stderr=subprocess.PIPE)
                self.assertEqual(result.returncode, 1)
                self.assertIn(b"standard output", result.stderr)


if __name__ == "__main__":
    unittest.main()
