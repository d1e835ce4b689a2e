"""What a path stands for: folders that hold copies, archives, nested compression, and files that
only look like profiles."""
import bz2
import gzip
import io
import json
import lzma
import os
import shutil
import subprocess
import tarfile
import unittest
import zipfile

from harness import CLI, DATA, GRAPH, STACKS, CliTest, pick

OTHER_STACKS = "main;parse 7\nmain;sort 4\n"


def tar(members, **options):
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w", **options) as archive:
        for name, contents in members.items():
            data = contents.encode() if isinstance(contents, str) else contents
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return output.getvalue()


def zipped(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return output.getvalue()


class LoadingTest(CliTest):
    def total(self, *arguments):
        """The total and the warnings."""
        result = self.run_cli("top", *arguments, "--format", "json")
        return json.loads(result.stdout)["total"], result.stderr.decode()

    def assert_leaves_out(self, path, total, name):
        found, warnings = self.total(path)
        self.assertEqual(found, total)
        self.assertIn(f"{name}: it was left out", warnings)


class Folders(LoadingTest):
    def test_exports_beside_their_sources(self):
        for ending in ["folded", "callgrind", "pb.gz", "speedscope.json"]:
            with self.subTest(ending):
                self.write(f"{ending}/one.folded", STACKS)
                self.write(f"{ending}/two.folded", OTHER_STACKS)
                for _ in range(2):
                    self.run_cli("convert", ending, "-o", f"all.{ending}")
                    os.replace(self.folder / f"all.{ending}", self.folder / ending / f"all.{ending}")
                    self.assert_leaves_out(ending, 111, f"all.{ending}")

    def test_filtered_export(self):
        self.write("run/callgrind.out.1", GRAPH)
        self.run_cli("convert", "run/callgrind.out.1", "--focus", "draw", "-o", "run/draw.callgrind")
        self.assert_leaves_out("run", 1000, "draw.callgrind")

    def test_folded_exports_beside_their_source(self):
        try:
            os.setxattr(self.folder, "user.test", b"1")
        except OSError:
            self.skipTest("the file system has no extended attributes")
        self.write("run/stacks", "main;a 10\nmain;b 90\n")
        self.run_cli("convert", "run/stacks", "-o", "run/all.folded")
        self.run_cli("convert", "run/all.folded", "--focus", "a", "-o", "run/a.folded")
        with open(self.folder / "run/b.folded", "wb") as output:
            subprocess.run([CLI, "convert", "run/stacks", "--focus", "b", "--to", "folded"],
                           cwd=self.folder, stdout=output, check=True)
        for name in ["all.folded", "a.folded", "b.folded"]:
            self.assert_leaves_out("run", 100, name)

        # What another program writes into such a file counts, and so does one without its source.
        self.write("run/a.folded", "main;other 5\n")
        self.assertEqual(self.total("run")[0], 105)
        os.remove(self.folder / "run/stacks")
        self.assertEqual(self.total("run")[0], 195)

    def test_folder_of_exports(self):
        (self.folder / "kept").mkdir()
        self.run_cli("convert", self.write("a", STACKS), "-o", "kept/a.pb.gz")
        self.run_cli("convert", self.write("b", OTHER_STACKS), "-o", "kept/b.pb.gz")
        self.assertEqual(self.total("kept"), (111, ""))

    def test_reports_are_no_profiles(self):
        self.write("run/stacks", STACKS)
        reports = [[command, "run/stacks", "--format", style] for command in ["top", "tree", "info"]
                   for style in ["text", "json", "csv"]]
        for number, arguments in enumerate([*reports, ["flamegraph", "run/stacks"]]):
            self.write(f"run/report-{number}", self.text(*arguments))
        self.assertEqual(self.total("run"), (100, ""))

    def test_redirected_output(self):
        self.write("run/stacks", STACKS)
        for _ in range(2):
            with open(self.folder / "run/out", "ab") as output:
                subprocess.run([CLI, "convert", "run", "--to", "folded"], cwd=self.folder,
                               stdout=output, check=True)
        self.assertEqual(self.total("run/out"), (200, ""))

    def test_perf_text_beside_its_folded_stacks(self):
        self.write("run/out.perf", (DATA / "perf/dwarf.txt").read_bytes())
        self.write("run/stacks.txt", "spin;main;fib 8\nspin;main;mix;scramble 11\n")
        self.assertEqual(self.total("run", "--event", "samples")[0], 19)

    def test_perf_data_beside_its_text(self):
        def perf(*arguments):
            return subprocess.run([shutil.which("perf"), *arguments], cwd=self.folder / "run", env={},
                                  capture_output=True)

        (self.folder / "run").mkdir()
        record = ["record", "-N", "-o", "perf.data", "-e", "cpu-clock:u",
                  "/bin/sh", "-c", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done"]
        if not shutil.which("perf") or perf(*record).returncode != 0:
            self.skipTest("recording needs perf, and kernel.perf_event_paranoid at 2 or below")
        self.write("run/samples.txt", perf("script", "-i", "perf.data").stdout)
        self.assert_leaves_out("run", self.total("run/samples.txt")[0], "samples.txt")

    def test_output_in_the_folder(self):
        self.write("run/stacks", STACKS)
        for _ in range(2):
            self.run_cli("convert", "run", "--focus", "draw", "-o", "run/draw.pb.gz")
            self.assertEqual(self.total("run/draw.pb.gz"), (55, ""))

    def test_only_an_export_may_be_replaced(self):
        self.write("run/out.perf", (DATA / "perf/dwarf.txt").read_bytes())
        for _ in range(2):
            self.run_cli("convert", "run", "-o", "run/all.folded")
        self.assertEqual(self.total("run/all.folded")[0], 47500000)
        self.write("run/out.folded", "spin;main;fib 8\nspin;main;mix 11\n")
        self.assertIn("would overwrite", self.refusal(2, "convert", "run", "-o", "run/out.folded"))

    def test_equal_ranks_all_count(self):
        for rank in range(1, 4):
            self.write(f"job/rank-{rank}.folded", f"main;a {rank}\nmain;b {2 * rank}\n")
        self.write("job/rank-4.folded", "main;a 6\nmain;b 12\n")
        self.assertEqual(self.total("job"), (36, ""))

    def test_links_and_packed_twins(self):
        self.write("run/a.folded", STACKS)
        self.write("run/a.folded.gz", gzip.compress(STACKS.encode()))
        self.write("run/b.folded", OTHER_STACKS)
        self.write("run/b.folded.gz", gzip.compress(b"main;c 1000\n"))
        (self.folder / "run/latest").symlink_to("b.folded")
        self.assertEqual(self.total("run"), (1111, ""))

    def test_debug_messages_stay_out_of_the_report(self):
        self.write("run/stacks", STACKS)
        self.write("run/notes", "Hello.\n")
        result = self.run_cli("top", "run", "--format", "json", env={"G_MESSAGES_DEBUG": "emberscope"})
        self.assertEqual(json.loads(result.stdout)["total"], 100)
        self.assertIn("run/stacks: the format is folded", result.stderr.decode())
        self.assertIn("skipped run/notes", result.stderr.decode())


class Archives(LoadingTest):
    MEMBERS = {
        "run/rank-10": OTHER_STACKS,
        "run/deeper/rank-2.gz": gzip.compress(STACKS.encode()),
        "run/README": "Measured on Monday.\n",
        "__MACOSX/run/._rank-10": "main;hidden 1000\n",
    }

    def test_kinds(self):
        plain = tar(self.MEMBERS)
        for data in [plain, tar(self.MEMBERS, format=tarfile.GNU_FORMAT), zipped(self.MEMBERS),
                     gzip.compress(plain), lzma.compress(plain), bz2.compress(plain)]:
            report = self.json("info", self.write("archive", data))
            self.assertEqual(pick(report["parts"], "name"), [("rank-2.gz",), ("rank-10",)])
            self.assertEqual(self.total("archive"), (111, ""))
            piped = self.run_cli("top", "-", "--format", "json", stdin=data)
            self.assertEqual(json.loads(piped.stdout)["total"], 111)

    def test_nothing_is_unpacked(self):
        self.write("inner/archive", tar({"../escaped": STACKS, f"{self.folder}/absolute": OTHER_STACKS}))
        self.assertEqual(self.total("inner/archive"), (111, ""))
        self.assertEqual(sorted(path.name for path in self.folder.rglob("*")), ["archive", "inner"])

    def test_archives_run_together(self):
        self.write("both", tar({"a": STACKS}) + tar({"b": OTHER_STACKS}))
        self.assertEqual(self.total("both"), (111, ""))

    def test_cut(self):
        whole = tar({"a": STACKS, "b": OTHER_STACKS}, format=tarfile.USTAR_FORMAT)
        for length in [1024, 1100, 1540]:
            total, warnings = self.total(self.write("cut", whole[:length]))
            self.assertEqual(total, 100)
            self.assertIn("cut off", warnings)

    def test_export_inside(self):
        self.run_cli("convert", self.write("a", STACKS), "-o", "a.pb.gz")
        self.write("archive", tar({"a": STACKS, "a.pb.gz": (self.folder / "a.pb.gz").read_bytes()}))
        self.assert_leaves_out("archive", 100, "a.pb.gz")

    def test_without_profiles(self):
        self.write("archive", zipped({"notes": "Hello.\n", "inner.tar": tar({"a": STACKS})}))
        message = self.refusal(1, "top", "archive")
        self.assertIn("archive: this archive holds no profile", message)
        self.assertIn("inner.tar: it is an archive inside", message)


class Compression(LoadingTest):
    def test_nested(self):
        data = gzip.compress(lzma.compress(gzip.compress(STACKS.encode())))
        self.assertEqual(self.total(self.write("thrice", data)), (100, ""))
        self.write("often", gzip.compress(gzip.compress(data)))
        self.assertIn("more than 4 times", self.refusal(1, "top", "often"))

    def test_zstd_with_a_window_of_1_gib(self):
        block = (len(STACKS) << 3 | 1).to_bytes(3, "little") + STACKS.encode()
        self.write("long.zst", b"\x28\xb5\x2f\xfd\x00" + bytes([(30 - 10) << 3]) + block)
        self.assertEqual(self.total("long.zst"), (100, ""))

    def test_member_that_explodes(self):
        member = tarfile.TarInfo("zeros")
        member.size = 1 << 40
        zeros = gzip.compress(bytes(16 << 20))
        self.write("bomb", gzip.compress(gzip.compress(member.tobuf()) + zeros * 256))
        self.assertIn("bomb: it expands beyond the limit", self.refusal(1, "top", "bomb"))


class Lookalikes(LoadingTest):
    def test_known_tools(self):
        for words, text in {
            "heaptrack": "v 10500 3\nx 9 /opt/shop\nt 1 0\nt 2 1\na 40 2\n+ 0\n+ 0\n- 0\nc 10\n",
            "GHC": "\tMon Jan 1 Time and Allocation Profiling Report  (Final)\n\nCOST CENTRE\n"
                   "MAIN   MAIN   <built-in>   2.6   0.0   510   456096\n",
            "macOS": "Analysis of sampling shop (pid 7) every 1 millisecond\nVersion:   0\n",
        }.items():
            self.assertIn(words, self.refusal(1, "top", self.write("input", text)))

    def test_tables_and_logs(self):
        for text in ["name    count\nprice      12\ntax         3\n",
                     "Started\nStep 1\nWaiting\nStep 2\nStep 3\nStep 4\nDone\n",
                     "Threads: 4\nSamples: 523\n"]:
            self.assertIn("not a profile", self.refusal(1, "top", self.write("input", text)))

    def test_text_that_only_begins_as_a_profile(self):
        prose = "It was a dark and stormy night.\n"
        for text in ["main;a 1\n" * 20000 + prose * 20000,
                     "a 5 1.5: cycles:\n\t10 f (/a)\n\n" * 5000 + prose * 15000,
                     "events: Ir\nfn=main\n1 1\n" + prose * 3 + prose.upper() * 4]:
            self.assertIn("of its lines are not in that format",
                          self.refusal(1, "top", self.write("input", text)))

    def test_overlong_last_line(self):
        lines = b"events: Ir\nfn=main\n" + b"1 1\n" * 100000
        self.write("input", gzip.compress(lines) + gzip.compress(b"x" * (1 << 20)) * 65)
        self.assertIn("line 100003 is longer", self.refusal(1, "top", "input"))


class SampledBesideCounted(LoadingTest):
    def test_a_sampled_function_has_no_count_of_calls(self):
        self.write("spans", '[{"ph":"X","name":"span","pid":1,"tid":1,"ts":0,"dur":5}]')
        self.write("samples", json.dumps({
            "nodes": [{"id": 1, "callFrame": {"functionName": "(root)"}, "children": [2]},
                      {"id": 2, "callFrame": {"functionName": "outer"}, "children": [3]},
                      {"id": 3, "callFrame": {"functionName": "inner"}}],
            "startTime": 0, "endTime": 30, "samples": [3, 3], "timeDeltas": [10, 10]}))
        both = ["spans", "samples"]
        self.assertEqual(self.json("calls", "span", *both)["calls"], 1)
        self.assertIsNone(self.json("calls", "inner", *both)["calls"])
        caller = self.json("calls", "inner", *both, "--vs", *both)["callers"][0]
        self.assertEqual(set(caller["calls"].values()), {None})


class NegativeCosts(LoadingTest):
    def test_sorted_by_size(self):
        self.write("input", "events: Ir\nfl=a\nfn=small\n1 5\nfl=b\nfn=saved\n1 -90\nfl=c\nfn=grown\n1 40\n")
        self.assertEqual(pick(self.json("top", "input")["functions"], "name"),
                         [("saved",), ("grown",), ("small",)])


if __name__ == "__main__":
    unittest.main()
