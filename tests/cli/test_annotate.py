"""emberscope-cli annotate, on a program that the tests build and run under Valgrind."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import DATA, GRAPH, CliTest, pick

ROUNDS = 30000
PRIMES = 2262  # below 20,000
BUILDS = {
    "pie": ["-fPIE", "-pie", "churn.c"],
    "fixed": ["-fno-PIE", "-no-pie", "churn.c"],
    "shared": ["-L.", "-lchurn", "-Wl,-rpath,$ORIGIN"],
}


def tool(folder, *argv):
    return subprocess.run(argv, cwd=folder, check=True, capture_output=True, text=True).stdout


def line_of(name, word):
    lines = (DATA / "annotate" / name).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {word} */" in line)


class Recorded(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.build = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve() / "build"
        shutil.copytree(DATA / "annotate", cls.build, copy_function=shutil.copy)
        # Valgrind 3.19 reads DWARF 4 from every compiler.
        compile_ = ["cc", "-O0", "-gdwarf-4"]
        tool(cls.build, *compile_, "-shared", "-fPIC", "churn.c", "-o", "libchurn.so")
        for name, flags in BUILDS.items():
            tool(cls.build, *compile_, "sieve.c", *flags, "-o", name)
            tool(cls.build, "valgrind", "-q", "--tool=callgrind", "--dump-instr=yes",
                 "--collect-jumps=yes", "--separate-recs=1", f"--callgrind-out-file={name}.out",
                 f"./{name}")
        cls.profile = cls.build / "pie.out"

    def peer_costs(self, name):
        """The self cost of each line of a file, as callgrind_annotate prints it."""
        report = tool(self.build, "callgrind_annotate", "--auto=no", "--show-percs=no",
                      "--context=1000", self.profile, name)
        rows = report.split("User-annotated source:")[1].splitlines()[4:]
        rows = [row for row in rows if " => " not in row]
        length = len((self.build / name).read_text().splitlines())
        costs = {number: row.split()[0].replace(",", "")
                 for number, row in enumerate(rows[:length], 1)}
        return {number: int(cost) for number, cost in costs.items() if cost != "."}

    def test_line_costs_equal_callgrind_annotate(self):
        functions = ["main", "count_primes", "strike_multiples", "fibonacci", "churn"]
        lines = [line for name in functions
                 for line in self.json("annotate", name, self.profile)["lines"]]
        for name in ["sieve.c", "sieve.h", "churn.c"]:
            ours = {line["line"]: line["self"] for line in lines if line["file"].endswith(name)}
            self.assertTrue(ours)
            self.assertEqual(ours, self.peer_costs(name), name)

    def test_rows_add_up_to_the_function(self):
        functions = self.json("top", self.profile, "--limit", "0")["functions"]
        for name in ["main", "count_primes", "fibonacci", "churn"]:
            [expected] = pick([row for row in functions if row["name"] == name], "self", "inclusive")
            for key, flags in [("lines", []), ("instructions", ["--asm"])]:
                rows = self.json("annotate", name, self.profile, *flags)[key]
                sums = sum(row["self"] for row in rows), sum(row["inclusive"] for row in rows)
                self.assertEqual(sums, expected, (name, key))

    def test_hot_instruction_lands_on_its_line(self):
        for build in BUILDS:
            rows = self.json("annotate", "--asm", "churn", self.build / f"{build}.out")["instructions"]
            [divide] = [row for row in rows if "div" in row["text"].split()[0]]
            self.assertEqual((divide["self"], divide["line"]), (ROUNDS, line_of("churn.c", "divides")))
            self.assertEqual((rows[0]["self"], rows[-1]["text"].split()[0]), (1, "ret"))

    def test_calls_and_jumps(self):
        report = self.json("annotate", "count_primes", self.profile)
        self.assertEqual(pick(report["calls"], "line", "name", "calls"),
                         [(line_of("sieve.c", "calls"), "strike_multiples", PRIMES)])
        branch = line_of("sieve.c", "branches")
        [jump] = [jump for jump in report["jumps"] if jump["from"]["line"] == branch]
        self.assertEqual(jump["executed"], 19998)
        self.assertIn(jump["taken"], [PRIMES, 19998 - PRIMES])

    def test_recursive_calls_add_no_cost(self):
        report = self.json("annotate", "fibonacci", self.profile)
        # fibonacci(12) is entered 2 * fibonacci(13) - 1 times, once from main.
        self.assertEqual(pick(report["calls"], "calls", "recursive"), [(464, True)])
        self.assertEqual(pick(report["lines"], "self"), pick(report["lines"], "inclusive"))

    def test_listing_for_people(self):
        text = self.text("annotate", "count_primes", self.profile)
        self.assertRegex(text, r"strike_multiples\(number\);.*\n.*→ strike_multiples · 2,262 calls")
        self.assertRegex(text, r"(?s)sieve\.c.*sieve\.h.*/\* inlined \*/")
        self.assertIn("unsigned count = 0;", text)
        self.assertRegex(self.text("annotate", "--asm", "count_primes", self.profile),
                         r"↷ to 0x[0-9a-f]+, taken [\d,]+ of 19,998")

    @unittest.skipUnless(os.uname().machine == "x86_64", "only x86 has two syntaxes")
    def test_syntax(self):
        self.assertIn("%eax", self.text("annotate", "--asm", "churn", self.profile))
        self.assertIn("DWORD PTR", self.text("annotate", "--asm", "--intel", "churn", self.profile))

    def moved_profile(self):
        """The profile as if it had been recorded on another machine."""
        return self.write("moved.out", self.profile.read_text().replace(str(self.build), "/ci/job"))

    def test_sources_and_binaries_built_elsewhere(self):
        moved = self.moved_profile()
        result = self.run_cli("annotate", "churn", moved)
        self.assertIn("/ci/job/churn.c was not found", result.stderr.decode())
        self.assertRegex(result.stdout.decode(), rf"[\d,]+ +{line_of('churn.c', 'divides')}\b")
        self.assertIn(b"Try --source-dir", self.run_cli("annotate", "--asm", "churn", moved).stderr)
        for option in [f"--source-dir={self.build}", f"--path-map=/ci/job={self.build}"]:
            self.assertIn("/* divides */", self.text("annotate", "churn", moved, option))
            self.assertIn("div", self.text("annotate", "--asm", "churn", moved, option))
        self.assertIn("OLD=NEW", self.refusal(2, "annotate", "churn", moved, "--path-map", "/ci"))

    def test_sysroot(self):
        self.write("root/ci/job/pie", (self.build / "pie").read_bytes())
        result = self.run_cli("annotate", "--asm", "churn", self.moved_profile(),
                              env={"SYSROOT": str(self.folder / "root")})
        self.assertIn(b"div", result.stdout)

    def test_newer_source_is_flagged_and_newer_binary_refused(self):
        old = self.write("old.out", self.profile.read_bytes())
        os.utime(self.folder / old, (1, 1))
        self.assertIn(b"is newer than the profile", self.run_cli("annotate", "churn", old).stderr)
        result = self.run_cli("annotate", "--asm", "churn", old, "--format", "json")
        self.assertIn(b"is not the build that was profiled", result.stderr)
        self.assertEqual({row["text"] or "" for row in json.loads(result.stdout)["instructions"]}, {""})
        copy = self.write("kept/pie", (self.build / "pie").read_bytes())
        self.assertIn("div", self.text("annotate", "--asm", "churn", old, "--symbols", copy))

    def test_samples_do_not_land_on_a_newer_binary(self):
        profile = self.sampled("pie", lambda address: address)
        os.utime(self.folder / profile, (1, 1))
        for key, flags in [("lines", []), ("instructions", ["--asm"])]:
            result = self.run_cli("annotate", "churn", profile, "--format", "json", *flags)
            [row] = json.loads(result.stdout)[key]
            self.assertEqual((row["self"], bool(row["line"]), bool(row["text"])), (3, False, False))
            self.assertIn(b"is not the build that was profiled", result.stderr)

    def test_another_build_is_refused(self):
        self.write("pie", (self.build / "fixed").read_bytes())
        result = self.run_cli("annotate", "--asm", "churn", self.moved_profile())
        self.assertIn(b"is not the build that was profiled", result.stderr)

    def test_costs_survive_a_broken_objdump(self):
        scripts = {
            "echo 'no such format' >&2; exit 1": "failed: no such format",
            "exec sleep 60": "did not finish within",
            r"printf 'nonsense\377\n'": "does not understand",
            None: "Install binutils",
        }
        expected = self.json("annotate", "--asm", "churn", self.profile)["instructions"]
        for number, (script, message) in enumerate(scripts.items()):
            path = self.folder / f"objdump-{number}"
            if script is not None:
                path.write_text(f"#!/bin/sh\n{script}\n")
                path.chmod(0o755)
            limit = "0.2" if "sleep" in str(script) else "60"
            result = self.run_cli("annotate", "--asm", "churn", self.profile, "--format", "csv",
                                  env={"OBJDUMP": str(path), "EMBERSCOPE_TOOL_TIMEOUT": limit})
            self.assertIn(message, result.stderr.decode())
            self.assertEqual(len(result.stdout.splitlines()), len(expected) + 1)

    def test_object_named_like_an_option(self):
        self.write("--version", (self.build / "pie").read_bytes())
        profile = self.write("odd.out", self.profile.read_text().replace(f"{self.build}/pie", "--version"))
        self.assertIn("div", self.text("annotate", "--asm", "churn", profile))

    def sampled(self, build, translate):
        """Samples as perf prints them: 3 on churn's division, called from main."""
        listing = tool(self.build, "objdump", "-d", "-w", build)
        divide = int(re.search(r"([0-9a-f]+):\t[^\t]*\t\w*div", listing.split("<churn>:")[1])[1], 16)
        back = int(re.search(r"<churn>\n *([0-9a-f]+):", listing)[1], 16)
        sample = (f"sieve 7 1.0: 1 cycles:\n\t{translate(divide):x} churn+0x1 ({self.build / build})\n"
                  f"\t{translate(back):x} main+0x1 ({self.build / build})\n\n")
        return self.write("sampled.perf", 3 * sample)

    def test_sampled_addresses(self):
        sections = tool(self.build, "objdump", "-h", "-w", "fixed")
        fields = re.search(r"\.text +\w+ +(\w+) +\w+ +(\w+)", sections)
        base = int(fields[1], 16) - int(fields[2], 16)
        for build, translate in [("pie", lambda address: address),
                                 ("pie", lambda address: address + 0x55D0_C0DE_0000),
                                 ("fixed", lambda address: address),
                                 ("fixed", lambda address: address - base)]:
            profile = self.sampled(build, translate)
            [divide] = self.json("annotate", "--asm", "churn", profile)["instructions"]
            self.assertIn("div", divide["text"])
            self.assertEqual((divide["self"], divide["line"]), (3, line_of("churn.c", "divides")))
            [call] = self.json("annotate", "--asm", "main", profile)["instructions"]
            self.assertIn("<churn>", call["text"])
            self.assertEqual((call["self"], call["inclusive"]), (0, 3))

    def test_several_processes(self):
        samples = [(self.folder / self.sampled("pie", lambda address: address + base)).read_text()
                   for base in [0x55D0_C0DE_0000, 0x5612_3456_7000]]
        profile = self.write("both.perf", "".join(samples))
        [divide] = self.json("annotate", "--asm", "churn", profile)["instructions"]
        self.assertIn("div", divide["text"])
        self.assertEqual(divide["self"], 6)

    def test_lines_of_samples_come_from_debug_information(self):
        lines = self.json("annotate", "churn", self.sampled("pie", lambda address: address))["lines"]
        self.assertEqual(pick(lines, "file", "line", "self"),
                         [(str(self.build / "churn.c"), line_of("churn.c", "divides"), 3)])

    def calling_twice(self):
        """The addresses of the first call in a function that calls on two lines in a row, and of
        the instruction after it."""
        self.write("twice.c", "void twice(void) {\n  twice();\n  twice();\n}\nint main(void) {}\n")
        tool(self.folder, "cc", "-O0", "-gdwarf-4", "twice.c", "-o", "twice")
        listing = tool(self.folder, "objdump", "-d", "-w", "twice")
        return re.search(r"([0-9a-f]+):.*<twice>\n *([0-9a-f]+):", listing).groups()

    def stacks_in_twice(self, *stacks):
        """A frame is an address and a line, or a function of the kernel."""
        def describe(frame):
            if isinstance(frame, str):
                return f"\tffffffff81000000 {frame} ([kernel.kallsyms])\n"
            return f"\t{frame[0]} twice ({self.folder}/twice)\n  {self.folder}/twice.c:{frame[1]}\n"
        return self.write("twice.perf", "".join(
            f"twice 7 1.0: 1 cycles:\n{''.join(map(describe, stack))}\n" for stack in stacks))

    def test_call_is_on_its_own_line_and_not_the_one_it_returns_to(self):
        _, back = self.calling_twice()
        profile = self.stacks_in_twice([(back, 3), (back, 3)], ["page_fault", (back, 3)])
        report = self.json("annotate", "twice", profile)
        self.assertEqual(pick(report["lines"], "line", "self", "inclusive"), [(2, 0, 1), (3, 1, 2)])
        self.assertEqual(pick(report["calls"], "line", "name"), [(2, "twice"), (3, "page_fault")])
        rows = self.json("annotate", "--asm", "twice", profile)["instructions"]
        self.assertEqual(pick(rows, "line", "self", "inclusive"), [(2, 0, 1), (3, 1, 2)])

    def test_cost_of_a_hidden_callee_stays_at_the_call(self):
        _, back = self.calling_twice()
        profile = self.stacks_in_twice(["page_fault", "wrapper", (back, 3)], ["wrapper", (back, 3)])
        self.write(profile, (self.folder / profile).read_text().replace("wrapper ([kernel.kallsyms])", "wrapper (libc.so)"))
        report = self.json("annotate", "twice", profile, "--hide", "wrapper")
        self.assertEqual(pick(report["lines"], "line", "self", "inclusive"), [(2, 1, 2)])

    def test_call_that_returns_to_another_file(self):
        _, back = self.calling_twice()
        profile = self.stacks_in_twice([(back, 3), (back, 3)])
        self.write(profile, (self.folder / profile).read_text().replace("twice.c:3", "inlined.h:9"))
        [call] = self.json("annotate", "twice", profile)["calls"]
        self.assertEqual((Path(call["file"]).name, call["line"]), ("twice.c", 2))

    def test_instruction_counts_once_a_stack(self):
        call, back = self.calling_twice()
        profile = self.stacks_in_twice([(call, 2), (back, 3), (back, 3)])
        rows = self.json("annotate", "--asm", "twice", profile)["instructions"]
        self.assertEqual(pick(rows, "address", "self", "inclusive"), [(f"0x{call}", 1, 1)])


class Written(CliTest):
    def test_event_and_limit(self):
        graph = self.write("graph.out", GRAPH)
        lines = self.json("annotate", "main", graph, "--event", "Dr")["lines"]
        self.assertEqual(pick(lines, "file", "line", "self", "inclusive"),
                         [("/src/main.c", 1, 10, 10), ("/src/main.c", 2, 0, 50), ("/src/main.c", 3, 0, 40)])
        self.assertEqual(pick(self.csv("annotate", "main", graph, "--limit", "2"), "line", "inclusive"),
                         [("1", "100"), ("2", "500")])

    def test_short_names(self):
        graph = self.write("graph.out", GRAPH.replace("parse\n", "parse<int>(char const*)\n"))
        calls = self.json("annotate", "main", graph, "--short-names")["calls"]
        self.assertEqual(calls[0]["name"], "parse<…>(…)")

    def test_says_how_to_record_what_is_missing(self):
        graph = self.write("graph.out", GRAPH)
        self.assertIn(b"--dump-instr=yes", self.run_cli("annotate", "--asm", "main", graph).stderr)
        stacks = self.write("stacks.folded", "main;work 3\n")
        self.assertIn(b"no source lines", self.run_cli("annotate", "work", stacks).stderr)

    @unittest.skipUnless(os.uname().machine == "x86_64", "the code is x86's")
    def test_function_with_a_cold_part(self):
        counter = self.folder / self.write("objdump", '#!/bin/sh\nprintf x >>runs\nexec objdump "$@"\n')
        counter.chmod(0o755)
        # 0xe8 begins a call, which takes the four bytes after it for its target.
        for last_byte, runs in [("0x90", "x"), ("0xe8", "xx")]:
            self.write("cold.s", f".fill 16, 1, 0x90\nret\n.fill 0x1ffe, 1, 0x90\n.byte {last_byte}\n"
                       "xor %eax, %eax\nleave\n.fill 16, 1, 0x90\n")
            tool(self.folder, "cc", "-c", "cold.s")
            profile = self.write("cold.out", "positions: instr\nevents: Ir\nob=cold.o\nfn=main\n"
                                 "0x10 5\n0x2010 3\n0x2012 2\n")
            self.write("runs", "")
            result = self.run_cli("annotate", "--asm", "main", profile, "--format", "json",
                                  env={"OBJDUMP": str(counter)})
            rows = json.loads(result.stdout)["instructions"]
            self.assertEqual([(row["text"].split()[0], row["self"]) for row in rows],
                             [("ret", 5), ("xor", 3), ("leave", 2)])
            self.assertEqual((self.folder / "runs").read_text(), runs)

    def test_path_through_a_build_folder_that_is_gone(self):
        self.write("new/src/main.c", "int main;\n")
        graph = self.write("graph.out", GRAPH.replace("/src/main.c", "/ci/job/_build/../src/main.c"))
        self.assertIn("int main;", self.text("annotate", "main", graph, f"--path-map=/ci/job={self.folder}/new"))

    def test_runtime_address_in_a_function_of_several_pages(self):
        self.write("big.c", 'int main(void) { __asm__(".fill 20000, 1, 0"); }\n')
        tool(self.folder, "cc", "-fPIE", "-pie", "big.c", "-o", "big")
        start = int(re.search(r"(\w+) T main", tool(self.folder, "nm", "big"))[1], 16)
        profile = self.write("big.perf", f"big 7 1.0: 1 cycles: {0x55D0_C0DE_0000 + start + 0x2000:x} "
                             f"main+0x2000 ({self.folder}/big)\n")
        [row] = self.json("annotate", "--asm", "main", profile)["instructions"]
        self.assertEqual(int(row["address"], 16), start + 0x2000)

    def test_llvm_objdump(self):
        script = self.folder / self.write("llvm-objdump", r"""#!/bin/sh
case " $* " in
  *" -- "*) echo "unknown argument '--'" >&2; exit 1 ;;
  *) printf 'app:\tfile format elf64-x86-64\n00000000000011c2 <fib>:\n'
     printf '    11d0: 8d 7f ff      \tleal\t-1(%%rdi), %%edi\n' ;;
esac
""")
        script.chmod(0o755)
        self.write("app", "a binary")
        profile = self.write("app.out", "positions: instr line\nevents: Ir\nob=app\nfl=/src/main.c\nfn=fib\n0x11d0 20 1\n")
        result = self.run_cli("annotate", "--asm", "fib", profile, "--format", "json",
                              env={"OBJDUMP": str(script)})
        self.assertEqual(pick(json.loads(result.stdout)["instructions"], "file", "line", "text"),
                         [("/src/main.c", 20, "leal -1(%rdi), %edi")])

    def test_path_through_a_linked_build_folder(self):
        self.write("real/src/a.c", "int main;\n")
        (self.folder / "real/build").mkdir()
        (self.folder / "build").symlink_to("real/build")
        graph = self.write("graph.out", GRAPH.replace("/src/main.c", f"{self.folder}/build/../src/a.c"))
        self.assertIn("int main;", self.text("annotate", "main", graph))

    def test_only_regular_files_are_read(self):
        os.mkfifo(self.folder / "pipe.c")
        profile = self.write("pipe.out", "positions: instr line\nevents: Ir\n"
                             f"ob={self.folder}/pipe.c\nfl={self.folder}/pipe.c\nfn=main\n0x10 1 5\n")
        for flags in [[], ["--asm"]]:
            self.assertIn(b"was not found", self.run_cli("annotate", "main", profile, *flags).stderr)

    def test_source_cannot_drive_the_terminal(self):
        self.write("main.c", "\x1b[2Jint main;\n")
        output = self.text("annotate", "main", self.write("graph.out", GRAPH))
        self.assertIn("int main;", output)
        self.assertNotIn("\x1b", output)


if __name__ == "__main__":
    unittest.main()
