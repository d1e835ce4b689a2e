"""POTFILES names every file with marked text, and each translation is complete and well formed."""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ["src/**/*.[ch]", "ui/**/*.ui", "data/**/*.in", "data/**/*.gschema.xml"]
# Those of Meson's glib preset.
KEYWORDS = ["_", "N_", "C_:1c,2", "NC_:1c,2", "g_dcgettext:2", "g_dngettext:2,3",
            "g_dpgettext2:2c,3"]


def read_list(name: str) -> list[str]:
    return re.sub(r"#.*", "", (ROOT / "po" / name).read_text()).split()


class Catalogues(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        """Extracts the messages of all sources, whatever POTFILES says."""
        cls.template = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "all.pot"
        cls.catalogues = [ROOT / "po" / f"{language}.po" for language in read_list("LINGUAS")]
        sources = [path.relative_to(ROOT) for pattern in SOURCES for path in ROOT.glob(pattern)]
        subprocess.run(["xgettext", "--from-code=UTF-8", "--add-location=file", "-o", cls.template,
                        *(f"--keyword={keyword}" for keyword in KEYWORDS), *sources],
                       cwd=ROOT, check=True)

    def run_tool(self, *command: str | Path) -> str:
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, 0, f"see docs/translating.md\n{result.stderr}")
        return result.stdout

    def test_potfiles_lists_just_the_files_with_marked_text(self) -> None:
        locations = re.findall(r"^#: (.*)", self.template.read_text("utf-8"), re.MULTILINE)
        self.assertCountEqual(read_list("POTFILES"), set(" ".join(locations).split()))

    def test_linguas_lists_every_catalogue(self) -> None:
        self.assertCountEqual(self.catalogues, (ROOT / "po").glob("*.po"))

    def test_german_has_every_message_and_none_is_fuzzy(self) -> None:
        self.run_tool("msgcmp", "--no-fuzzy-matching", ROOT / "po/de.po", self.template)

    def test_formats_plurals_and_mnemonics_agree(self) -> None:
        for catalogue in self.catalogues:
            with self.subTest(catalogue.name):
                self.run_tool("msgfmt", "--check", "--check-accelerators=_", "-o", "/dev/null",
                              catalogue)

    def test_names_of_options_are_kept(self) -> None:
        option = re.compile(r"--[a-z][a-z-]*")
        for catalogue in self.catalogues:
            text = self.run_tool("msgattrib", "--translated", "--no-fuzzy", "--no-obsolete",
                                 "--no-wrap", catalogue)
            for entry in re.sub(r"(?m)^#.*\n", "", text).split("\n\n"):
                original, translation = entry.split("\nmsgstr", 1)
                self.assertEqual(set(option.findall(translation)), set(option.findall(original)),
                                 entry)


if __name__ == "__main__":
    unittest.main()
