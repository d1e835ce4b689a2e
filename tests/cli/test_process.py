"""How the program behaves among other programs: arguments, streams, exit statuses and escaping."""
import gzip
import os
import pty
import subprocess
import unittest

from harness import CLI, STACKS, CliTest

COMMANDS = ["info", "top", "calls", "tree", "annotate", "flamegraph", "convert", "diff"]
MANY = "".join(f"main;function_{i} 1\n" for i in range(5000))


class Arguments(CliTest):
    def test_help_shows_examples(self) -> None:
        overview = self.text("--help")
        for command in COMMANDS:
            with self.subTest(command):
                self.assertIn(f"\n  {command} ", overview)
                self.assertRegex(self.text(command, "--help"),
                                 rf"(?s)Examples:\n.*emberscope-cli {command} ")
        self.assertEqual(self.text("help", "top"), self.text("top", "--help"))
        self.assertRegex(self.text("--version"), r"^emberscope-cli \d+\.\d+")

    def test_usage_errors_name_the_mistake(self) -> None:
        stacks = self.write("stacks", STACKS)
        for arguments, words in [
            ([], "Commands:"),
            (["tpo", stacks], "tpo"),
            (["top"], "at least one profile"),
            (["calls", stacks], "Name a function"),
            (["top", stacks, "--colour"], "--colour"),
            (["top", stacks, "--limit"], "--limit"),
            (["top", stacks, "--limit", "-1"], "-1"),
            (["top", stacks, "--format", "xml"], "text, json, csv"),
            (["top", stacks, "--sort", "size"], "self, inclusive"),
            (["top", stacks, "--event", "Ir"], "samples"),
            (["top", stacks, "--define", "A = A + samples"], "--define"),
            (["top", stacks, "--parts", "2"], "2"),
            (["top", stacks, "--time", "1s..2s"], "time"),
            (["top", stacks, "--focus", "("], "--focus"),
            (["top", stacks, "--prune", "much"], "--prune"),
            (["top", stacks, "--cycle-cut", "nan"], "--cycle-cut"),
            (["top", stacks, "--my-code-show", "("], "--my-code-show"),
            (["tree", stacks, "--bottom-up", "--by-part"], "only one"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.refusal(2, *arguments))

    def test_an_empty_result_says_why(self) -> None:
        stacks = self.write("stacks", STACKS)
        trace = self.write("trace", '[{"name":"a","ph":"X","ts":0,"dur":5}]')
        self.assertIn("The filters leave nothing.", self.text("tree", stacks, "--focus", "absent"))
        self.assertIn("whole profile lasts 5.000 µs", self.text("top", trace, "--time", "1s.."))
        self.assertIn(b"leave nothing", self.run_cli("flamegraph", stacks, "--drop", "main").stderr)

    def test_options_that_cannot_do_what_they_seem_to_warn(self) -> None:
        stacks = self.write("stacks", STACKS)
        for arguments, words in [
            (["top", "--sort", "calls"], b"counts no calls"),
            (["tree", "--by-part", "--base", stacks], b"not paired"),
        ]:
            self.assertIn(words, self.run_cli(*arguments, stacks).stderr)

    def test_bad_input_names_the_file(self) -> None:
        self.assertIn("absent.prof", self.refusal(1, "top", "absent.prof"))
        self.assertIn("letter.txt", self.refusal(1, "top", self.write("letter.txt", "Dear all,\n")))

    def test_options_may_come_before_or_after_files(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.text("top", "--limit", "1", stacks, "--sort=inclusive"),
                         self.text("top", stacks, "--sort", "inclusive", "--limit=1"))

    def test_file_names_are_bytes(self) -> None:
        name = self.write(os.fsdecode(b"caf\xe9.folded"), STACKS)
        self.assertEqual(self.json("info", name)["files"], ["caf\ufffd.folded"])
        self.text("top", name, "-o", b"r\xe9sultat")
        self.assertIn(b"r\xe9sultat", os.listdir(bytes(self.folder)))

    def test_names_are_utf8_without_a_locale(self) -> None:
        stacks = self.write("stacks", "main;größe 3\nmain 1\n")
        result = self.run_cli("top", stacks, "--focus", "ö", env={"LC_ALL": "C"})
        self.assertRegex(result.stdout.decode(), r"100.00% +größe")


class Streams(CliTest):
    def test_standard_input(self) -> None:
        piped = self.run_cli("top", "-", stdin=gzip.compress(STACKS.encode()))
        self.assertEqual(piped.stdout.decode(), self.text("top", self.write("stacks", STACKS)))

    def test_warnings_stay_out_of_the_report(self) -> None:
        result = self.run_cli("top", self.write("cut.gz", gzip.compress(MANY.encode())[:-900]))
        self.assertRegex(result.stderr.decode(), r"^emberscope-cli: warning: cut\.gz")
        self.assertNotIn(b"warning", result.stdout)

    def test_warnings_name_standard_input(self) -> None:
        trace = b'[{"name":"a","ph":"X","ts":0,"dur":5},{"ph":"E","ts":9}]'
        self.assertIn(b"standard input: ", self.run_cli("top", "-", stdin=trace).stderr)

    def test_output_file(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.text("top", stacks, "-o", "report"), "")
        self.assertEqual((self.folder / "report").read_text(), self.text("top", stacks, "-o", "-"))
        self.assertIn("absent/report", self.refusal(1, "top", stacks, "-o", "absent/report"))

    def test_dev_stdout_is_appended_to(self) -> None:
        log = self.folder / self.write("log", "earlier\n")
        with log.open("a") as output:
            subprocess.run([CLI, "top", self.write("stacks", STACKS), "-o", "/dev/stdout"],
                           cwd=self.folder, stdout=output, check=True)
        self.assertEqual(log.read_text(), "earlier\n" + self.text("top", "stacks"))

    def test_a_report_does_not_replace_its_profile(self) -> None:
        self.refusal(2, "top", self.write("stacks", STACKS), "-o", "./stacks")
        self.assertEqual((self.folder / "stacks").read_text(), STACKS)

    def test_a_closed_pipe_is_no_error(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        result = subprocess.run([CLI, "top", self.write("many", MANY), "--limit", "0"],
                                cwd=self.folder, stdout=writer, stderr=subprocess.PIPE)
        self.assertEqual((result.returncode, result.stderr), (0, b""))

    def test_progress_shows_on_a_terminal_and_is_erased(self) -> None:
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        os.set_blocking(terminal, False)
        shown = b""
        with subprocess.Popen([CLI, "top", "-"], stdin=subprocess.PIPE, stderr=other_end,
                              stdout=subprocess.DEVNULL) as process:
            assert process.stdin is not None
            for _ in range(20_000):
                process.stdin.write(MANY.encode())
                try:
                    shown = os.read(terminal, 4096)
                    break
                except BlockingIOError:
                    pass
        shown += os.read(terminal, 65536)
        os.close(other_end)
        self.assertIn("Reading…", shown.decode())
        self.assertTrue(shown.endswith(b"\r\033[K"), shown)


class Escaping(CliTest):
    def profile(self, *names: str) -> str:
        return self.write("names", "".join(f"{name} {9 - i}\n" for i, name in enumerate(names)))

    def test_text_spells_out_control_characters(self) -> None:
        text = self.text("top", self.profile("a\x1b[2Jb", "c\x9bd\u202ee"))
        self.assertIn(r"a\x1b[2Jb", text)
        self.assertIn(r"c\x9bd\u202ee", text)

    def test_messages_spell_them_out_too(self) -> None:
        self.assertIn(r"f\x1bx", self.refusal(2, "calls", "f", self.profile("f\x1bx", "f\x1by")))

    def test_wide_characters_keep_columns_aligned(self) -> None:
        graph = "events: Ir\nfl=a.c\nfn=処理\n0 2\nfl=b.c\nfn=work\n0 1\n"
        text = self.text("top", self.write("wide", graph))
        self.assertIn("  処理      a.c\n", text)
        self.assertIn("  work      b.c\n", text)

    def test_json_and_csv_give_names_back(self) -> None:
        names = ['say "hi", \\o/', "tab\tand\x1b\x7f", "größe😀"]
        profile = self.profile(*names)
        self.assertEqual([row["name"] for row in self.json("top", profile)["functions"]], names)
        self.assertEqual([row["name"] for row in self.csv("top", profile)], names)

    def test_csv_holds_no_formula(self) -> None:
        rows = self.csv("top", self.profile("=1+1", "+x", "-[A b]", "@SUM(1,2)", "a=b"))
        self.assertEqual([row["name"] for row in rows],
                         ["'=1+1", "'+x", "'-[A b]", "'@SUM(1,2)", "a=b"])

    def test_markdown_holds_no_markup(self) -> None:
        text = self.text("top", self.profile("<b>|__init__[a](b)`*&"), "--format", "markdown")
        self.assertTrue(text.endswith(
            "| Self | % | Inclusive | % | Function |\n"
            "| --: | --: | --: | --: | :-- |\n"
            r"| 9 | 100.00% | 9 | 100.00% | &lt;b&gt;\|\_\_init\_\_\[a\](b)\`\*&amp; |" "\n"), text)


if __name__ == "__main__":
    unittest.main()
