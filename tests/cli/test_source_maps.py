"""Source maps, on what esbuild, terser and tsc made of tests/data/source-maps/src, and on
model-written maps for the rest of ECMA-426. The expected lines are read off those sources."""
import base64
import json
import os
import shutil
import unittest
from typing import Any

from harness import DATA, CliTest

PLACES = {
    "fibonacci": ("math.ts", 2), "checksum": ("math.ts", 6), "Basket": ("math.ts", 16),
    "weigh": ("math.ts", 20), "#secret": ("math.ts", 25), "get hidden": ("math.ts", 26),
    "shuffle": ("math.ts", 28), "single": ("math.ts", 29), "onlyOnce": ("main.ts", 3),
    "main": ("main.ts", 4),
}
RUN = "esbuild/run.cpuprofile"

# "function" is at column 0 and "a" at column 9. They come from line 3, columns 0 and 9.
SCRIPT = "function a(){}\n"
MAP = {"version": 3, "sources": ["a.ts"], "names": ["first"], "mappings": "AAEA,SAASA"}


def profile(url: str, *frames: tuple[str, int, int]) -> str:
    nodes = [{"id": id, "hitCount": 1, "callFrame":
              {"functionName": name, "url": url, "lineNumber": line, "columnNumber": column}}
             for id, (name, line, column) in enumerate(frames or [("a", 0, 10)], 1)]
    for node in nodes[1:]:
        node["parent"] = node["id"] - 1
    return json.dumps({"nodes": nodes, "startTime": 0, "endTime": 1000})


class Case(CliTest):
    def places(self, *arguments: str, warning: str = "") -> dict[str, tuple[str, int]]:
        result = self.run_cli("top", *arguments, "--limit", "0", "--format", "json")
        (self.assertIn if warning else self.assertEqual)(warning, result.stderr.decode())
        return {row["name"]: (row["file"], row["line"])
                for row in json.loads(result.stdout)["functions"] if row["file"]}


class Built(Case):
    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(DATA / "source-maps", self.folder, dirs_exist_ok=True)

    def assert_original(self, *arguments: str) -> None:
        places = self.places(*arguments)
        self.assertEqual({name: places.get(name) for name in PLACES},
                         {name: (f"{self.folder}/src/{file}", line) for name, (file, line) in PLACES.items()})

    def test_map_beside_the_script(self) -> None:
        for tool in ("esbuild", "terser", "tsc"):
            with self.subTest(tool):
                self.assert_original(f"{tool}/run.cpuprofile")

    def test_inline_map(self) -> None:
        script, map = self.folder / "esbuild/app.js", self.folder / "esbuild/app.js.map"
        url = b"data:application/json;charset=utf-8;base64," + base64.b64encode(map.read_bytes())
        script.write_bytes(script.read_bytes().replace(b"app.js.map", url).replace(b"\n", b"\r\n"))
        map.unlink()
        self.assert_original(RUN)

    def test_given_map_without_its_script(self) -> None:
        for tool in ("esbuild", "terser"):
            (self.folder / tool / "app.js").unlink()
            os.rename(self.folder / tool / "run.cpuprofile", self.folder / f"{tool}.cpuprofile")
        both = ["--source-map", "terser/app.js.map", "--source-map", "esbuild"]
        self.assert_original("esbuild.cpuprofile", *both)
        self.assert_original("terser.cpuprofile", *both)
        self.assertNotIn("fibonacci", self.places("esbuild.cpuprofile", "--source-map", "terser",
                                                  warning="not of the build"))
        self.assertIn("no usable source map", self.refusal(2, "top", "terser.cpuprofile", "--source-map", "src/main.ts"))

    def test_another_build_gives_no_names(self) -> None:
        for name in ("app.js.map", "app.js"):
            shutil.copy(self.folder / "terser" / name, self.folder / "esbuild")
            files = {file for file, _ in self.places(RUN, warning="not of the build").values()}
            self.assertFalse([file for file in files if file.endswith(".ts")])

    def test_two_builds_compare(self) -> None:
        rows = self.json("diff", "--base", RUN, "terser/run.cpuprofile", "--limit", "0")["functions"]
        self.assertEqual([sum(row["name"] == name for row in rows) for name in PLACES], [1] * len(PLACES))

    def test_source_is_the_embedded_text(self) -> None:
        self.write("src/math.ts", "edited since\n" * 30)
        listing = self.run_cli("annotate", "checksum", RUN).stdout.decode()
        self.assertRegex(listing, r" 6  export const checksum = \(values: number\[\]\)")

    def test_lines(self) -> None:
        lines = self.json("annotate", "checksum", "tsc/run.cpuprofile")["lines"]
        self.assertIn(max(lines, key=lambda row: row["self"])["line"], (9, 10))


class Written(Case):
    def apply(self, map: Any, script: str = SCRIPT, *frames: tuple[str, int, int],
              warning: str = "") -> dict[str, tuple[str, int]]:
        self.write("app.js", script)
        self.write("app.js.map", map if isinstance(map, str) else json.dumps(map))
        return self.places(self.write("run.cpuprofile", profile("http://host.example/app.js?v=2", *frames)),
                           warning=warning)

    def test_source_root(self) -> None:
        self.assertEqual(self.apply({**MAP, "sourceRoot": "lib"}), {"first": (f"{self.folder}/lib/a.ts", 3)})
        self.assertEqual(self.apply(")]}'\n" + json.dumps({**MAP, "sourceRoot": "webpack://shop/"})),
                         {"first": ("webpack://shop/a.ts", 3)})

    def test_index_map_and_ignore_list(self) -> None:
        for ignored in ([], [0]):
            other = {**MAP, "sources": ["b.ts"], "names": ["second"], "ignoreList": ignored}
            sections = [{"offset": {"line": 0, "column": 0}, "map": MAP},
                        {"offset": {"line": 0, "column": 14}, "map": other}]
            places = self.apply({"version": 3, "sections": sections}, "function a(){}function b(){}",
                                ("a", 0, 10), ("b", 0, 24), ("b", 0, 24))
            self.assertEqual(places, {"first": (f"{self.folder}/a.ts", 3), "second": (f"{self.folder}/b.ts", 3)})
            # Two library frames in a row become one.
            self.assertEqual(self.text("tree", "run.cpuprofile", "--my-code").count("second"), 2 - len(ignored))

    def test_firefox(self) -> None:
        self.apply(MAP)
        path = self.write("firefox.json", json.dumps({
            "meta": {"preprocessedProfileVersion": 50},
            "threads": [{"stringArray": ["outer/a", "http://host.example/app.js"], "samples": {"stack": [0]},
                         "stackTable": {"frame": [0], "prefix": [None]}, "frameTable": {"func": [0]},
                         "funcTable": {"name": [0], "fileName": [1], "lineNumber": [1], "columnNumber": [11]}}]}))
        self.assertEqual(self.places(path), {"first": (f"{self.folder}/a.ts", 3)})

    def test_unusable_maps(self) -> None:
        self.assertIn("a", self.apply({**MAP, "mappings": ";AA"}, warning="malformed for line 2"))
        self.assertIn("a", self.apply("<html>", warning="app.js.map is not used"))
        self.assertIn("a", self.apply({**MAP, "debugId": "1"}, SCRIPT + "//# debugId=2\n", warning="not of the build"))

    def test_paths_that_never_end(self) -> None:
        os.mkfifo(self.folder / "pipe.js")
        os.symlink("/dev/zero", self.folder / "zero.js")
        for name in ("pipe.js", "zero.js"):
            self.write("app.js", f"{SCRIPT}//# sourceMappingURL={name}\n")
            for url in (name, "app.js"):
                self.assertIn("a", self.places(self.write("run.cpuprofile", profile(f"file://{self.folder}/{url}"))))


if __name__ == "__main__":
    unittest.main()
