"""What the tests of emberscope-cli share: running it in a folder of its own, and small profiles.

The program is $EMBERSCOPE_CLI, or else the one in _build.
"""
import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
CLI = Path(os.environ.get("EMBERSCOPE_CLI", ROOT / "_build/src/cli/emberscope-cli")).resolve()

# Total 100. main 5/100, parse 10/40, read 50/50, draw 35/55.
STACKS = """\
main 5
main;parse 10
main;parse;read 30
main;draw 35
main;draw;read 20
"""

# Total 1000 Ir and 100 Dr. main 100/1000, parse 200/500, draw 300/400, read 400/400.
GRAPH = """\
# callgrind format
version: 1
creator: test
cmd: ./shop --fast
events: Ir Dr

ob=/opt/shop
fl=/src/main.c
fn=main
1 100 10
cfl=/src/parse.c
cfn=parse
calls=2 10
2 500 50
cfn=draw
calls=1 20
3 400 40

fn=draw
20 300 30
cob=/usr/lib/libc.so.6
cfl=io.c
cfn=read
calls=5 30
21 100 10

fl=/src/parse.c
fn=parse
10 200 20
cob=/usr/lib/libc.so.6
cfl=io.c
cfn=read
calls=15 30
11 300 30

ob=/usr/lib/libc.so.6
fl=io.c
fn=read
30 400 40
"""

Argument = str | bytes | Path


class CliTest(unittest.TestCase):
    """Each test has an empty folder, which is where the program runs."""

    maxDiff = None

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, contents: str | bytes) -> str:
        """Writes a file in the test's folder and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def run_cli(self, *arguments: Argument, status: int = 0, stdin: bytes = b"",
                env: dict[str, str] | None = None) -> subprocess.CompletedProcess[bytes]:
        """Runs the program, which must exit with `status`. `env` adds to the environment."""
        result = subprocess.run([CLI, *arguments], cwd=self.folder, input=stdin, timeout=300,
                                capture_output=True, env={**os.environ, **(env or {})})
        self.assertEqual(result.returncode, status, result.stderr.decode(errors="replace"))
        return result

    def text(self, *arguments: Argument) -> str:
        """The output of a run that succeeds and says nothing on standard error."""
        result = self.run_cli(*arguments)
        self.assertEqual(result.stderr.decode(), "")
        return result.stdout.decode()

    def json(self, *arguments: Argument) -> Any:
        return json.loads(self.text(*arguments, "--format", "json"))

    def csv(self, *arguments: Argument) -> list[dict[str, str]]:
        output = self.text(*arguments, "--format", "csv")
        return list(csv.DictReader(io.StringIO(output, newline="")))

    def refusal(self, status: int, *arguments: Argument) -> str:
        """The message of a run that exits with `status` and prints no result."""
        result = self.run_cli(*arguments, status=status)
        self.assertEqual(result.stdout, b"")
        return result.stderr.decode()


def pick(rows: list[dict[str, Any]], *keys: str) -> list[tuple[Any, ...]]:
    """The given members of each row."""
    return [tuple(row[key] for key in keys) for row in rows]
