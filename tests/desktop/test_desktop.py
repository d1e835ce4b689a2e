"""The files that tie Emberscope to a desktop, and its Flatpak manifest."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

APP_ID = "org.emberscope.Emberscope"
ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EMBERSCOPE_DESKTOP_BUILD", ROOT / "_build/data/desktop"))
MANIFEST = ROOT / "flatpak" / f"{APP_ID}.json"

# The libraries of org.gnome.Platform that we use, and the module that brings each of the others.
# libdw and libelf are there because the runtime's GStreamer depends on them.
IN_RUNTIME = {"gio-2.0", "gio-unix-2.0", "gtk4", "libadwaita-1", "gtksourceview-5", "librsvg-2.0",
              "pangocairo", "cairo-pdf", "libarchive", "zlib", "libzstd", "libdw", "libelf", "m"}
IN_MODULES = {"yajl": "yajl", "libxxhash": "xxhash", "iberty": "binutils"}

# Another package that claims the same names for the same type, as KDE's libraries do.
KDE_TYPES = """<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-kcachegrind">
    <glob pattern="callgrind.out*"/>
    <glob pattern="cachegrind.out*"/>
  </mime-type>
</mime-info>
"""


class Case(unittest.TestCase):
    def run_tool(self, *argv, env=None):
        if shutil.which(argv[0]) is None:
            self.skipTest(f"{argv[0]} is not installed")
        result = subprocess.run(argv, capture_output=True, text=True, env={**os.environ, **(env or {})})
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout


class Desktop(Case):
    def test_desktop_file_is_valid(self):
        self.assertEqual(self.run_tool("desktop-file-validate", BUILD / f"{APP_ID}.desktop"), "")

    def test_metainfo_is_valid(self):
        self.run_tool("appstreamcli", "validate", "--no-net", BUILD / f"{APP_ID}.metainfo.xml")

    def test_metainfo_is_current(self):
        metainfo = ElementTree.parse(BUILD / f"{APP_ID}.metainfo.xml")
        version = re.search(r"\n  version: '(.*)'", (ROOT / "meson.build").read_text())[1]
        self.assertEqual(metainfo.find("releases/release").get("version"), version)
        images = [image.text.removeprefix(metainfo.findtext("url")) for image in metainfo.iter("image")]
        self.assertTrue(images)
        self.assertEqual([image for image in images if not (ROOT / image).is_file()], [])

    def test_a_double_click_opens_profiles_and_nothing_else(self):
        self.check_double_click({})

    def test_a_double_click_works_beside_kde(self):
        self.check_double_click({"kde5.xml": KDE_TYPES})

    def check_double_click(self, other_packages):
        """Of the machine's own types only the shared database counts, as on a fresh system."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        share = folder / "share"
        for name, place in [(f"{APP_ID}.xml", "mime/packages"), (f"{APP_ID}.desktop", "applications")]:
            (share / place).mkdir(parents=True)
            shutil.copy(BUILD / name, share / place)
        shutil.copy("/usr/share/mime/packages/freedesktop.org.xml", share / "mime/packages")
        for name, text in other_packages.items():
            (share / "mime/packages" / name).write_text(text)
        env = {"XDG_DATA_HOME": str(share), "XDG_DATA_DIRS": str(share),
               "PKGSYSTEM_ENABLE_FSYNC": "0"}
        self.run_tool("update-mime-database", share / "mime", env=env)
        self.run_tool("update-desktop-database", share / "applications")
        handled = re.findall(r"^(.*)=org\.emberscope", (share / "applications/mimeinfo.cache").read_text(), re.M)

        def opens(name, contents):
            (folder / name).write_bytes(contents)
            info = self.run_tool("gio", "info", "-a", "standard::content-type", folder / name, env=env)
            return re.search(r"content-type: (.*)", info)[1] in handled

        for name in ["callgrind.out", "callgrind.out.42", "callgrind.out.42.1-02", "cachegrind.out.42",
                     "run.callgrind", "perf.data", "perf.data.old", "cpu.pb.gz", "a.folded",
                     "a.cpuprofile", "a.speedscope.json", "a.pstats", "a.jfr", "a.pyisession", "a.pfw.gz",
                     "a.pftrace", "a.perfetto-trace", "a.ember"]:
            self.assertTrue(opens(name, b"x"), name)
        self.assertTrue(opens("unnamed", b"# callgrind format\nevents: Ir\n"))
        self.assertTrue(opens("attachment", (ROOT / "tests/data/ember/graph-1.ember").read_bytes()))
        for name in ["package.json", "notes.txt", "backup.tar.gz"]:
            self.assertFalse(opens(name, b"{}"), name)


class Flatpak(Case):
    def setUp(self):
        self.manifest = json.loads(MANIFEST.read_text())

    def test_flatpak_builder_reads_it(self):
        shown = json.loads(self.run_tool("flatpak-builder", "--show-manifest", MANIFEST))
        self.assertEqual([module["name"] for module in shown["modules"]],
                         [module["name"] for module in self.manifest["modules"]])

    def test_modules_cover_the_dependencies(self):
        recipes = "".join(path.read_text() for path in [ROOT / "meson.build", *ROOT.glob("src/**/meson.build")])
        needed = set(re.findall(r"\b(?:dependency|find_library)\('([^']+)'", recipes))
        modules = {module["name"] for module in self.manifest["modules"]}
        self.assertEqual(needed - IN_RUNTIME, set(IN_MODULES))
        self.assertLessEqual({*IN_MODULES.values(), "graphviz"}, modules)

    def test_sources_are_pinned(self):
        for module in self.manifest["modules"][:-1]:
            for source in module["sources"]:
                self.assertRegex(source["sha256"], r"^[0-9a-f]{64}$")

    def test_permissions_are_narrow(self):
        others = [argument for argument in self.manifest["finish-args"]
                  if not re.fullmatch("--filesystem=.*:ro", argument)]
        self.assertEqual(others, ["--socket=wayland", "--socket=fallback-x11", "--share=ipc", "--device=dri"])


if __name__ == "__main__":
    unittest.main()
