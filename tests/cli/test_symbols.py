"""Symbols on the command line, with samply profiles that have only addresses."""
import ctypes.util
import functools
import http.server
import json
import os
import pty
import re
import shutil
import subprocess
import threading
import unittest

from harness import CLI, DATA, CliTest, pick


class Unsymbolized(CliTest):
    """Three samples in mix(), which is inlined twice over into count(), and one in main()."""

    def tool(self, *argv):
        return subprocess.run(argv, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def build(self, *flags):
        self.tool("cc", "-g", "-no-pie", *flags, "-o", "till", "till.c", "drawer.c")

    def setUp(self):
        super().setUp()
        shutil.copytree(DATA / "symbols", self.folder, dirs_exist_ok=True, copy_function=shutil.copy)
        self.build("-O2")
        symbols = self.tool("nm", "-n", "till")
        count, main = (int(re.search(rf"(\w+) \w {name}\n", symbols)[1], 16) for name in ["count", "main"])
        places = self.tool("addr2line", "-afp", "-e", "till", *(hex(count + i) for i in range(64)))
        self.address, self.line = re.search(r"(\w+): mix at .*till.h:(\d+)", places).groups()
        base = int(re.search(r"LOAD +\w+ +(\w+)", self.tool("readelf", "-lW", "till"))[1], 16)
        build_id = re.search(r"Build ID: (\w+)", self.tool("readelf", "-n", "till"))[1]
        offsets = [main - base, int(self.address, 16) - base]
        self.profile = self.write("run.json", json.dumps({
            "meta": {"preprocessedProfileVersion": 70, "interval": 1},
            "libs": [{"path": str(self.folder / "till"), "breakpadId": "A1", "codeId": build_id}],
            "shared": {
                "stringArray": [hex(offset) for offset in offsets],
                "stackTable": {"frame": [0, 1], "prefix": [None, 0]},
                "frameTable": {"func": [0, 1], "lib": [0, 0], "address": offsets},
                "funcTable": {"name": [0, 1]},
            },
            "threads": [{"samples": {"stack": [0, 1, 1, 1]}}],
        }))

    def stacks(self, *flags):
        folded = self.run_cli("convert", self.profile, "--to", "folded", *flags).stdout.decode()
        return sorted(folded.replace("_[i]", "").splitlines())

    def test_inlined_frames_and_folding(self):
        self.assertEqual(self.stacks(), ["main 1", "main;count;mix_twice;mix 3"])
        self.assertEqual(self.stacks("--fold-inlined"), ["main 1", "main;count 3"])

    def test_pprof_that_has_only_addresses(self):
        def field(number, value):
            def varint(n):
                return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + varint(n // 128)
            if isinstance(value, int):
                return varint(number * 8) + varint(value)
            return varint(number * 8 + 2) + varint(len(value)) + value

        [library] = json.loads((self.folder / self.profile).read_text())["libs"]
        start, offset = re.search(r"\.text +\w+ +(\w+) +\w+ +(\w+)", self.tool("objdump", "-h", "till")).groups()
        mapping = [1, int(start, 16), int(start, 16) + 4096, int(offset, 16), 3, 4]
        self.profile = self.write("run.pb", b"".join([
            field(1, field(1, 1) + field(2, 2)),
            field(2, field(1, 1) + field(2, 3)),
            field(3, b"".join(field(*pair) for pair in enumerate(mapping, 1))),
            field(4, field(1, 1) + field(2, 1) + field(3, int(self.address, 16))),
            *(field(6, text.encode()) for text in ["", "samples", "count", library["path"], library["codeId"]]),
        ]))
        self.assertEqual(self.stacks(), ["count;mix_twice;mix 3"])
        self.assertEqual(self.stacks("--fold-inlined"), ["count 3"])

    def test_folding_applies_to_the_marks_of_other_formats(self):
        marked = self.write("run.folded", "main 1\nmain;count;mix_twice_[i];mix_[i] 3\n")
        script = self.write("run.perf", "a 1 1.0: 1 cycles:\n\t10 main (a)\n\n" + 3 * (
            "a 1 1.0: 1 cycles:\n\t20 mix (inlined)\n\t20 count (a)\n\t10 main (a)\n\n"))
        for self.profile in [marked, script]:
            stacks = [stack.removeprefix("a;") for stack in self.stacks("--fold-inlined")]
            self.assertEqual(stacks, ["main 1", "main;count 3"])

    def test_folding_applies_to_the_inlined_frames_of_firefox(self):
        self.profile = self.write("named.json", json.dumps({
            "meta": {"preprocessedProfileVersion": 70, "interval": 1},
            "shared": {
                "stringArray": ["main", "mix", "leaf"],
                "stackTable": {"frame": [0, 1, 2], "prefix": [None, 0, 1]},
                "frameTable": {"func": [0, 1, 2], "inlineDepth": [0, 1, 0]},
                "funcTable": {"name": [0, 1, 2]},
            },
            "threads": [{"samples": {"stack": [0, 1, 1, 2]}}],
        }))
        self.assertEqual(self.stacks(), ["main 1", "main;mix 2", "main;mix;leaf 1"])
        self.assertEqual(self.stacks("--fold-inlined"), ["main 3", "main;leaf 1"])

    def test_download_shows_its_progress_on_a_terminal(self):
        """The server is this test's own, on the loopback device."""
        if not ctypes.util.find_library("debuginfod"):
            self.skipTest("libdebuginfod is not installed")
        [library] = json.loads((self.folder / self.profile).read_text())["libs"]
        self.write(f"served/buildid/{library['codeId']}/executable", (self.folder / "till").read_bytes())
        (self.folder / "till").unlink()
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=self.folder / "served")
        server = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)

        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, other_end)
        env = {**os.environ, "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*",
               "DEBUGINFOD_CACHE_PATH": str(self.folder / "cache")}
        result = subprocess.run([CLI, "top", "--debuginfod", self.profile], cwd=self.folder, env=env,
                                stdout=subprocess.PIPE, stderr=other_end, timeout=300, check=True)
        self.assertIn(b"mix_twice", result.stdout)
        os.write(other_end, b"$")
        shown = b""
        while not shown.endswith(b"$"):
            shown += os.read(terminal, 4096)
        self.assertRegex(shown.decode(), r"Downloading the symbols of till… [^\r]*\r\x1b\[K\$$")

    def test_export_has_the_lines_that_reading_left_out(self):
        self.run_cli("convert", self.profile, "-o", "run.pb.gz")
        (self.folder / "till").unlink()
        lines = self.json("annotate", "mix", "run.pb.gz")["lines"]
        self.assertEqual(pick(lines, "line", "self"), [(int(self.line), 3)])

    def test_lines_and_instructions(self):
        self.assertEqual(pick(self.json("annotate", "mix", self.profile)["lines"], "file", "line", "self"),
                         [(str(self.folder / "till.h"), int(self.line), 3)])
        self.assertEqual(pick(self.json("annotate", "count", self.profile)["lines"], "line", "self", "inclusive"),
                         [(14, 0, 3)])
        [row] = self.json("annotate", "--asm", "mix", self.profile)["instructions"]
        self.assertEqual((int(row["address"], 16), row["self"]), (int(self.address, 16), 3))
        self.assertTrue(row["text"])

    def test_rebuilt_program_is_listed_and_can_be_pointed_to(self):
        (self.folder / "till").rename(self.folder / "kept")
        self.build("-O0")
        self.assertNotIn("main", "".join(self.stacks()))
        self.assertEqual(pick(self.json("info", self.profile)["without_symbols"], "object", "state", "self"),
                         [(str(self.folder / "till"), "changed", 4)])
        self.assertEqual(self.stacks("--symbols", "kept"), ["main 1", "main;count;mix_twice;mix 3"])
        self.assertEqual(self.json("info", self.profile, "--symbols", ".")["without_symbols"], [])
        [row] = self.json("annotate", "--asm", "mix", self.profile, "--symbols", "kept")["instructions"]
        self.assertEqual(row["line"], int(self.line))
        self.assertIn("nowhere", self.refusal(2, "top", self.profile, "--symbols", "nowhere"))

    def test_binary_is_not_overwritten(self):
        before = (self.folder / "till").read_bytes()
        self.refusal(2, "top", self.profile, "-o", "till")
        self.assertEqual((self.folder / "till").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
