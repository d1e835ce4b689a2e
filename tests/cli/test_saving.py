"""Whatever goes wrong while a command writes its file, the earlier one stays whole."""
import ctypes
import os
import resource
import signal
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path

from harness import CLI, GRAPH, STACKS, CliTest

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


WRITERS = [["top", "--format", "text"], ["flamegraph", "--to", "svg"], ["convert", "--to", "folded"]]


class Inputs(CliTest):
    """No output takes the place of a file that was read."""

    def assert_kept(self, victim: str, output: str, *inputs: str) -> None:
        before = (self.folder / victim).read_bytes()
        for command in WRITERS:
            with self.subTest(command=command, output=output):
                self.assertIn("would overwrite", self.refusal(2, *command, *inputs, "-o", output))
                self.assertEqual((self.folder / victim).read_bytes(), before)

    def test_under_any_name(self) -> None:
        name = self.write("runs/x.callgrind", GRAPH)
        (self.folder / "soft").symlink_to(name)
        (self.folder / "hard").hardlink_to(self.folder / name)
        for output in [name, "runs/../runs/./x.callgrind", "soft", "hard"]:
            self.assert_kept(name, output, name, "--focus", "parse")
        self.assert_kept(name, name, "soft")

    def test_members_of_a_folder_or_a_family(self) -> None:
        self.write("callgrind.out.7", "part: 2\nevents: Ir\nfn=main\n1 10\n")
        dump = self.write("callgrind.out.7.1", "part: 1\nevents: Ir\nfn=main\n1 5\n")
        self.assert_kept(dump, dump, "callgrind.out.7")
        self.write("runs/one", STACKS)
        for member in [self.write("runs/two", "main;other 1\n"),
                       self.write("runs/torn.json", '{"nodes":[{"id":1,"callFrame":')]:
            self.assert_kept(member, member, "runs")

    def test_an_earlier_picture_in_the_folder_is_no_input(self) -> None:
        self.write("runs/one", STACKS)
        for _ in range(2):
            self.run_cli("flamegraph", "runs", "-o", "runs/flames.svg")

    def test_a_source_file(self) -> None:
        source = self.write("main.c", "int main(void) {}\n")
        graph = self.write("graph", "events: Ir\nfl=main.c\nfn=main\n1 10\n")
        self.assertIn("would overwrite",
                      self.refusal(2, "annotate", "main", graph, "--format", "text", "-o", source))
        self.assertEqual((self.folder / source).read_text(), "int main(void) {}\n")

    def test_redirections(self) -> None:
        path = self.folder / self.write("stacks", STACKS)
        with path.open("rb") as reading, path.open("ab") as appending:
            for arguments, stdout in [(["-", "-o", path], None), ([path], appending)]:
                result = subprocess.run([CLI, "top", *arguments], stdin=reading, stdout=stdout,
                                        stderr=subprocess.PIPE)
                self.assertEqual(result.returncode, 2, result.stderr)
        self.assertEqual(path.read_text(), STACKS)


class Names(CliTest):
    def test_a_descriptor_is_appended_to(self) -> None:
        stacks = self.write("stacks", "main 1\n")
        (self.folder / "link").symlink_to("/dev/fd/1")
        with (self.folder / self.write("log", "earlier\n")).open("a") as log:
            number = log.fileno()
            names = ["/dev/fd/1", "/proc/self/fd/1", "/proc/thread-self/fd/1", "/dev//stdout",
                     "link", f"/dev/fd/{number}", f"/proc/{os.getpid()}/fd/{number}"]
            for name in names:
                subprocess.run([CLI, "convert", stacks, "--to", "folded", "-o", name], stdout=log,
                               pass_fds=[number], cwd=self.folder, check=True)
        self.assertEqual((self.folder / "log").read_text(), "earlier\n" + "main 1\n" * len(names))

    def test_the_suffix_chooses_the_format_of_a_report(self) -> None:
        stacks = self.write("stacks", STACKS)
        for name, kind in {"a.JSON": "json", "a.csv": "csv", "a.md": "markdown", "a.txt": "text"}.items():
            self.text("top", stacks, "-o", name)
            self.assertEqual((self.folder / name).read_bytes().decode(),
                             self.text("top", stacks, "--format", kind))

    def test_an_unknown_suffix_is_refused(self) -> None:
        stacks = self.write("stacks", STACKS)
        for command in ["flamegraph", "convert", "top"]:
            self.refusal(2, command, stacks, "-o", "out.html")
        self.assertFalse((self.folder / "out.html").exists())
        self.text("flamegraph", stacks, "--to", "pdf", "-o", "out.html")
        self.assertEqual((self.folder / "out.html").read_bytes()[:5], b"%PDF-")


if __name__ == "__main__":
    unittest.main()
