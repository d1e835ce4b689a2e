"""In a German locale emberscope-cli speaks German, and only people get its decimal commas.

The catalogue is in $EMBERSCOPE_LOCALE_DIR, or else in _build/po.
"""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
from harness import DATA, ROOT, CliTest  # noqa: E402

CATALOGUES = os.environ.get("EMBERSCOPE_LOCALE_DIR", str(ROOT / "_build/po"))

# Total 20,000, of which parse has 12,345 or 61.725%, and draw 7,500 or 37.5%.
STACKS = "main 155\nmain;parse 12345\nmain;draw 7500\n"
# Their times and shares have fractions, and their counts have thousands.
PROFILES = [DATA / "callgrind/sums.callgrind", DATA / "v8/demo.cpuprofile"]
# A verdict's summary is a sentence for people.
SUMMARY = re.compile(r'"summary": ".*"')


class German(CliTest):
    @classmethod
    def setUpClass(cls) -> None:
        locales = cls.enterClassContext(tempfile.TemporaryDirectory())
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", f"{locales}/de_DE.UTF-8"],
                       check=True)
        cls.environment = {"LOCPATH": locales, "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "de",
                           "EMBERSCOPE_LOCALE_DIR": CATALOGUES}

    def german(self, *arguments: str | Path) -> str:
        return self.run_cli(*arguments, env=self.environment).stdout.decode()

    def english(self, *arguments: str | Path) -> str:
        return self.run_cli(*arguments, env={"LC_ALL": "C", "LANGUAGE": ""}).stdout.decode()

    def german_words_only(self, *arguments: str | Path) -> str:
        """For output that holds words as well: the numbers are those of the C locale."""
        environment = {**self.environment, "LC_ALL": "", "LANG": "de_DE.UTF-8", "LC_NUMERIC": "C",
                       "LC_MESSAGES": "de_DE.UTF-8"}
        return self.run_cli(*arguments, env=environment).stdout.decode()

    def test_help(self) -> None:
        self.assertIn("Die teuersten Funktionen auflisten", self.german("--help"))
        self.assertRegex(self.german("top", "--help"), r"--parts=TEILE +Nur diese Teile zählen")

    def test_errors(self) -> None:
        result = self.run_cli("top", self.write("leer", ""), status=1, env=self.environment)
        self.assertIn("leer: Die Datei ist leer.", result.stderr.decode())

    def test_tables_have_german_headings_and_numbers(self) -> None:
        table = self.german("top", self.write("stacks", STACKS))
        self.assertRegex(table, r"Eigen +% +Inklusive +% +Funktion")
        self.assertRegex(table, r"7\.500 +37,50% +7\.500 +37,50% +draw")

    def test_numbers_follow_the_locale_and_not_the_language(self) -> None:
        table = self.german_words_only("top", self.write("stacks", STACKS))
        self.assertIn("Eigen", table)
        self.assertIn("37.50%", table)

    def test_plural_forms(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertIn("1 weitere Zeile ist", self.german("top", stacks, "--limit", "2"))
        self.assertIn("2 weitere Zeilen sind", self.german("top", stacks, "--limit", "1"))

    def test_arguments_take_a_decimal_point(self) -> None:
        tree = self.german("tree", self.write("stacks", STACKS), "--prune", "37.9%")
        self.assertIn("parse", tree)
        self.assertNotIn("draw", tree)

    def test_json_and_csv_do_not_change(self) -> None:
        for profile in PROFILES:
            for command in (["top"], ["tree"], ["diff", "--base", profile]):
                for form in ("json", "csv"):
                    arguments = [*command, profile, "--format", form]
                    with self.subTest(arguments):
                        self.assertEqual(SUMMARY.sub("", self.german(*arguments)),
                                         SUMMARY.sub("", self.english(*arguments)))

    def test_a_verdict_in_json_has_german_sentences_and_english_keywords(self) -> None:
        report = json.loads(self.german("diff", PROFILES[0], "--vs", PROFILES[0],
                                        "--fail-above", "5%", "--format", "json"))
        self.assertEqual([report["verdict"], report["gate"]], ["unchanged", "passed"])
        self.assertEqual(report["summary"], "Die Summe ist gleich geblieben.")
        self.assertEqual(report["gate_summary"], "Bestanden, bei einer Schwelle von 5%.")

    def test_json_with_words_has_the_same_numbers(self) -> None:
        for profile in PROFILES:
            arguments = ["info", profile, "--format", "json"]
            self.assertEqual(self.german(*arguments), self.german_words_only(*arguments))

    def test_written_profiles_do_not_change(self) -> None:
        for form in ("folded", "callgrind", "speedscope"):
            arguments = ["convert", DATA / "v8/demo.cpuprofile", "--to", form]
            with self.subTest(form):
                self.assertEqual(self.german(*arguments), self.english(*arguments))

    def test_pictures_have_german_words_and_the_same_numbers(self) -> None:
        for profile in PROFILES:
            for kind in ([], ["--treemap"], ["--base", profile]):
                arguments = ["flamegraph", profile, *kind]
                with self.subTest(arguments):
                    picture = self.german(*arguments)
                    self.assertIn("Zoom zurücksetzen", picture)
                    self.assertEqual(picture, self.german_words_only(*arguments))


if __name__ == "__main__":
    unittest.main()
