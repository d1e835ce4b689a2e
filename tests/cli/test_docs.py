"""Runs the commands that the manual shows, and checks that it and the completion know every option.

A command names its profiles freely: each that is not in the project gets a stand-in. Lines that run
other programs, such as profilers and package managers, are not run.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import unittest
from collections.abc import Iterator

from harness import CLI, DATA, ROOT, STACKS, CliTest

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md"))]
MAN_PAGE = ROOT / "data/man/emberscope-cli.1"

GRAPH = "# callgrind format\n" + "".join(f"""\
part: {part}
events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw
positions: instr line
ob=/build/app/shop
fl=/build/app/parser.c
fn=main
0x10 1 100 10 10 1 1 1
cfn=parse
calls=1 0x20 10
0x14 2 60
cfn=init
calls=1 0x30 20
0x18 3 5
fn=parse
0x20 10 40
cfn=malloc
calls=4 0x40 30
0x24 11 20
fn=init
0x30 20 5
fn=malloc
0x40 30 20
""" for part in range(1, 5))

TRACE = json.dumps([
    {"ph": "X", "pid": 1, "tid": thread, "name": name, "ts": start, "dur": length}
    for thread in range(1, 5)
    for name, start, length in [("main", 0, 4e6), ("parse", 0, 2e6), ("malloc", 1e6, 1e5),
                                ("idle", 3e6, 5e5)]])

# The first pattern that matches a word gives its contents. Formats are found by content, so most
# files can be the one trace, which has stacks, parts and times.
STAND_INS: list[tuple[str, str | bytes]] = [
    (r"kiosk\.heaptrack\.zst", (DATA / "memory/kiosk.heaptrack.zst").read_bytes()),
    (r"kiosk\.massif", (DATA / "memory/kiosk.massif").read_bytes()),
    (r"waits\.data", (DATA / "perf-data/waits.data").read_bytes()),
    (r"(call|cache)grind\.out[.\d-]*|.*\.(callgrind|cachegrind|out|pstats)", GRAPH),
    (r".*\.(pb|pprof|prof)(\.gz)?", GRAPH),
    (r".*\.folded", STACKS),
    (r".*(/|\.(data|txt|json|cpuprofile|heapprofile|pyisession|pfw|jfr|ember)(\.gz)?)", TRACE),
]

# What stands before or after the program in a pipeline.
STUBS = {"perf": f"cat {shlex.quote(str(DATA / 'perf/two-events.txt'))}", "flamegraph.pl": "cat"}
RECORDER = '#!/bin/sh\nfile=$3; while [ "$1" != -- ]; do shift; done; shift; exec "$@" >"$file"\n'


def is_ours(line: str) -> bool:
    """Whether it is a whole command that runs the program, not a synopsis or a line of a script."""
    return bool(re.match(r"(perf script.*\| *)?emberscope-cli [a-z-]", line)
                and not re.search(r"…|\.\.\.|\$@|\b(FILE|FUNCTION|COMMAND)\b", line))


def find_commands(text: str) -> Iterator[str]:
    """Those that have a line or a table's cell to themselves."""
    for line in text.replace("\\\n", " ").splitlines():
        cells = re.findall(r"\| `(emberscope-cli [^`]*\.[^`]*)` (?=\|)", line)
        for command in cells or [line.strip().removeprefix("$ ")]:
            command = re.sub(r"^[\w./-]*/emberscope-cli ", "emberscope-cli ", command)
            if is_ours(command):
                yield command


class Manual(CliTest):
    def list_commands(self) -> list[str]:
        listed = self.text("--help").split("Commands:\n")[1].split("\n\n")[0]
        return [line.split()[0] for line in listed.splitlines()]

    def provide_files(self, command: str) -> None:
        words = shlex.split(command, comments=True)
        for before, word in zip(words, words[1:]):
            if before in ("-o", ">", ">>") or not re.fullmatch(r"\w[\w./*-]*", word):
                continue
            name = word.replace("*", "1") + ("profile" if word.endswith("/") else "")
            contents = next((text for kind, text in STAND_INS if re.fullmatch(kind, word)), None)
            if (ROOT / name).is_file():
                self.write(name, (ROOT / name).read_bytes())
            elif contents is not None and not (self.folder / name).exists():
                self.write(name, contents)

    def run_all(self, commands: list[str]) -> None:
        for name, script in STUBS.items():
            (self.folder / self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
        # The programs that are recorded. This perf takes what they print for their profile.
        for name in ["shop", "old/shop", "new/shop"]:
            (self.folder / self.write(name, "#!/bin/sh\necho 'main;parse 100000'\n")).chmod(0o755)
        for name in ["job.py", "old.py", "new.py"]:
            self.write(name, "sum(range(1000))\n")
        recorder = self.folder / self.write("bin/recorder", RECORDER)
        recorder.chmod(0o755)
        path = os.pathsep.join([str(self.folder / "bin"), str(CLI.parent), os.environ["PATH"]])
        summary = str(self.folder / "summary")
        for command in commands:
            with self.subTest(command):
                if command.startswith("emberscope-cli bench"):
                    command = command.replace(" bench ", " bench --max-runs 1 --no-warm-up ")
                elif command.startswith("emberscope-cli record"):
                    command = re.sub(r" -o (\S+)", r" -o recorded-\1", command)
                else:
                    self.provide_files(command)
                result = subprocess.run(
                    ["bash", "-o", "pipefail", "-c", command], cwd=self.folder, timeout=300,
                    stdin=subprocess.DEVNULL, capture_output=True,
                    env={**os.environ, "PATH": path, "GITHUB_STEP_SUMMARY": summary,
                         "PERF": str(recorder), "XDG_CACHE_HOME": str(self.folder / "cache")})
                self.assertIn(result.returncode, (0, 3) if "--fail-above" in command else (0,),
                              result.stderr.decode())

    def test_commands_of_the_pages(self) -> None:
        commands = [command for page in PAGES for command in find_commands(page.read_text())]
        self.assertGreater(len(commands), 20)
        self.run_all(commands)

    def test_commands_of_the_help_and_the_man_page(self) -> None:
        texts = [self.text("--help"), *(self.text(name, "--help") for name in self.list_commands()),
                 MAN_PAGE.read_text().split(".EX")[1].replace("\\-", "-")]
        for text in texts:
            commands = list(find_commands(text))
            self.assertTrue(commands, text)
            self.run_all(commands)

    def test_results_of_the_filters_page(self) -> None:
        page = (ROOT / "docs/filters.md").read_text()
        profile = self.write("profile", page.split("```text\n")[1].split("```")[0])
        rows = re.findall(r"(?m)^\| `(--.*?)` \|.*\| (`.*`) \| (\d+) \|$", page)
        self.assertEqual(len(rows), 5)
        for options, stacks, total in rows:
            with self.subTest(options):
                folded = self.text("convert", profile, "--to", "folded", *options.split())
                self.assertCountEqual(folded.splitlines(), re.findall("`(.*?)`", stacks))
                self.assertEqual(self.json("top", profile, *options.split())["total"], int(total))

    def test_every_option_is_documented(self) -> None:
        options = {option for name in self.list_commands()
                   for option in re.findall(r"(?m)^  (?:-., )?(--[a-z-]+)", self.text(name, "--help"))}
        for page in [ROOT / "docs/command-line.md", MAN_PAGE]:
            with self.subTest(page.name):
                named = re.findall(r"--[a-z][a-z-]*", page.read_text().replace("\\-", "-"))
                self.assertEqual(set(named) - {"--version"}, options)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([^:)#]*)#?([^:)]*)\)", page.read_text()):
                with self.subTest(page=page.name, target=target, anchor=anchor):
                    path = page.parent / target if target else page
                    self.assertTrue(path.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", path.read_text().lower())
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading).replace(" ", "-")
                                               for heading in headings])

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_man_pages_are_well_formed(self) -> None:
        result = subprocess.run(["groff", "-man", "-ww", "-z", *MAN_PAGE.parent.glob("*.1")],
                                capture_output=True)
        self.assertEqual((result.returncode, result.stderr), (0, b""))


class Completion(CliTest):
    def complete(self, *words: str) -> list[str]:
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
                  '_emberscope_cli "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; '
                  'echo "${COMPREPLY[@]}"')
        return subprocess.run(["bash", "-c", script, "bash",
                               ROOT / "data/completion/emberscope-cli.bash", CLI, *words],
                              check=True, capture_output=True, text=True).stdout.split()

    def test_commands_and_options(self) -> None:
        self.assertEqual(self.complete("t"), ["top", "tree"])
        self.assertEqual(self.complete("tree", "file", "--bo"), ["--bottom-up"])
        self.assertEqual(self.complete("top", "--bo"), [])
        self.assertEqual(self.complete("top", "--out"), ["--output"])

    def test_values(self) -> None:
        self.assertEqual(self.complete("diff", "--sort", ""), ["self", "inclusive"])
        self.assertEqual(self.complete("top", "--format", "=", "j"), ["json"])
        self.assertEqual(self.complete("top", "--tags", "="), ["vm", "user"])

    def test_files_are_left_to_bash(self) -> None:
        self.assertEqual(self.complete("top", ""), [])
        self.assertEqual(self.complete("diff", "--base", ""), [])

    def test_every_value_is_accepted(self) -> None:
        stacks = self.write("stacks", STACKS)
        for command, option in [("top", "--format"), ("top", "--sort"), ("top", "--group"),
                                ("tree", "--shares"), ("convert", "--to"),
                                ("flamegraph", "--colors"), ("flamegraph", "--bgcolors")]:
            values = self.complete(command, option, "")
            self.assertTrue(values, option)
            for value in values:
                self.run_cli(command, stacks, option, value)


if __name__ == "__main__":
    unittest.main()
