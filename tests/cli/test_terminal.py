"""No command lets a control character from a profile or an argument reach a terminal."""
import json
import os
import pty
import re
import subprocess
import tty
import unittest

from harness import CLI, CliTest

# Clears the screen in two ways, rings the bell and rubs out what stands before it.
EVIL = "\x1b[2J\x9b2J\x07\x08\x7f"
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# What the program itself writes to erase its progress.
ERASE_LINE = "\r\x1b[K"
FORMATS = ["text", "json", "csv", "markdown"]

GRAPH = f"""\
# callgrind format
creator: by{EVIL}
cmd: run{EVIL}
desc: Trigger: why{EVIL}
desc: Note{EVIL}: value{EVIL}
positions: instr line
event: I{EVIL} : Title{EVIL}
event: D{EVIL} = 2 I{EVIL}
events: I{EVIL}

ob=program{EVIL}
fl=source{EVIL}.c
fn=Class{EVIL}::first
0x10 1 5
cfn=Class{EVIL}::second
calls=1 0x20 2
0x11 1 7
jfi=other{EVIL}.c
jump=1 0x12 3
0x11 1
fn=Class{EVIL}::second
0x20 2 7
cfn=Class{EVIL}::first
calls=1 0x10 1
0x21 2 1
damaged{EVIL}
"""

TRACE = json.dumps([
    {"ph": "M", "name": "thread_name", "pid": 1, "tid": 1, "args": {"name": f"thread{EVIL}"}},
    {"ph": "X", "name": f"first{EVIL}\r\nforged", "pid": 1, "tid": 1, "ts": 0, "dur": 9},
    {"ph": "X", "name": f"second{EVIL}\r\nforged", "pid": 1, "tid": 1, "ts": 1, "dur": 2},
])


class Terminal(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.profiles = [self.write(f"graph{EVIL}", GRAPH), self.write(f"trace{EVIL}", TRACE)]
        self.write(f"source{EVIL}.c", f"one{EVIL}\ntwo\n")

    def show(self, *arguments: str, status: int = 0, by_name: bool = False) -> str:
        """All that a run puts on a terminal, which `by_name` is given to it with -o."""
        terminal, other_end = pty.openpty()
        tty.setraw(other_end)
        output = ["-o", os.ttyname(other_end)] if by_name else []
        shown = b""
        with subprocess.Popen([CLI, *arguments, *output], cwd=self.folder, stderr=other_end,
                              stdout=subprocess.DEVNULL if by_name else other_end) as process:
            os.close(other_end)
            try:
                while data := os.read(terminal, 65536):
                    shown += data
            except OSError:  # how a terminal ends
                pass
        os.close(terminal)
        self.assertEqual(process.returncode, status, shown)
        return shown.decode().replace(ERASE_LINE, "")

    def assert_harmless(self, *arguments: str, status: int = 0, by_name: bool = False) -> None:
        with self.subTest(arguments):
            shown = self.show(*arguments, status=status, by_name=by_name)
            self.assertIn("[2J", shown)
            self.assertNotRegex(shown, CONTROL)
            self.assertNotIn("\nforged", shown)

    def test_reports(self) -> None:
        for profile in self.profiles:
            for command in [["info"], ["top"], ["top", "--group", "class"], ["calls", "first"],
                            ["tree"], ["tree", "--by-part"], ["annotate", "first"],
                            ["annotate", "--asm", "first"], ["diff", "--base", profile]]:
                for form in FORMATS:
                    with self.subTest([*command, profile, form]):
                        shown = self.show(*command, profile, "--format", form)
                        self.assertNotRegex(shown, CONTROL)
                        self.assertNotIn("\nforged", shown)

    def test_pictures_and_converted_profiles(self) -> None:
        for profile in self.profiles:
            self.assert_harmless("flamegraph", profile, "--title", EVIL)
            for form in ["folded", "callgrind", "speedscope"]:
                self.assert_harmless("convert", profile, "--to", form)
            self.assertIn("is binary", self.show("convert", profile, "--to", "pprof", status=2))

    def test_a_terminal_named_as_the_output(self) -> None:
        trace = self.profiles[1]
        self.assert_harmless("top", trace, "--format", "csv", by_name=True)
        self.assert_harmless("convert", trace, "--to", "callgrind", by_name=True)
        self.assertIn("is binary",
                      self.show("convert", trace, "--to", "pprof", status=2, by_name=True))

    def test_errors(self) -> None:
        graph, trace = self.profiles
        self.assert_harmless(EVIL, status=2)
        self.assert_harmless("top", trace, f"--{EVIL}", status=2)
        self.assert_harmless("top", trace, "--focus", f"({EVIL}", status=2)
        self.assert_harmless("top", graph, "--event", "absent", status=2)
        self.assert_harmless("calls", "forged", trace, status=2)
        self.assert_harmless("top", f"absent{EVIL}", status=1)
        self.assert_harmless("top", trace, "-o", f"absent{EVIL}/report", status=1)

    def test_a_gate_that_trips(self) -> None:
        faster = self.write("faster", TRACE.replace('"dur": 2', '"dur": 1'))
        self.assert_harmless("diff", "--base", faster, self.profiles[1], "--fail-above", "1",
                             "--function", "second", "-o", "report", status=3)

    def test_a_warning(self) -> None:
        damaged = self.write(f"damaged{EVIL}\nforged", GRAPH)
        self.assert_harmless("top", damaged, "-o", "report")


if __name__ == "__main__":
    unittest.main()
