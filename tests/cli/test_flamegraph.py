"""flamegraph: what its SVG holds, flamegraph.pl's flags, comparisons, PNG and PDF."""
import re
import struct
import unittest
import xml.etree.ElementTree as ElementTree
from typing import NamedTuple

from harness import GRAPH, STACKS, CliTest

SVG = "{http://www.w3.org/2000/svg}"


class Frame(NamedTuple):
    name: str
    tooltip: str
    label: str
    x: float  # this and the width are shares of the panel's width
    width: float
    y: float
    height: float
    fill: tuple[int, ...]
    faded: bool


def read_frames(panel):
    whole = float(panel.get("width"))
    for group in panel.findall(SVG + "g[" + SVG + "title]"):
        _, _, length, x, width, *_ = group.get("data-f").split(" ")
        tooltip, rect = group.findtext(SVG + "title"), group.find(SVG + "rect")
        yield Frame(tooltip[:int(length)], tooltip, group.findtext(SVG + "text", ""),
                    round(float(x) / whole, 4), round(float(width) / whole, 4),
                    float(rect.get("y")), float(rect.get("height")),
                    tuple(bytes.fromhex(rect.get("fill")[1:])), group.get("class") == "faded")


class Picture:
    def __init__(self, text):
        self.root = ElementTree.fromstring(text)
        self.panels = [list(read_frames(panel)) for panel in self.root.findall(SVG + "svg")]
        self.frames = self.panels[-1]

    def __getitem__(self, name):
        return next(frame for frame in self.frames if frame.name == name)

    def text(self, identifier):
        return self.root.findtext(f"{SVG}text[@id='{identifier}']")

    def spans(self, panel=-1):
        return [(frame.name, frame.x, frame.width) for frame in self.panels[panel]]


class FlamegraphTest(CliTest):
    def draw(self, contents, *flags):
        return Picture(self.text("flamegraph", self.write("profile", contents), *flags))

    def test_frames_are_as_wide_as_their_cost_and_in_order_of_name(self):
        picture = self.draw(STACKS)
        self.assertEqual(picture.spans(), [("all", 0, 1), ("main", 0, 1), ("draw", 0, 0.55),
                                           ("read", 0, 0.2), ("parse", 0.55, 0.4), ("read", 0.55, 0.3)])
        self.assertEqual(picture["parse"].tooltip,
                         "parse (40 samples, 40.00%)\nSelf: 10 samples (10.00%)")
        self.assertEqual(picture["parse"].label, "parse")
        self.assertLess(picture["parse"].y, picture["main"].y)
        self.assertIsNone(picture.text("estimated"))

    def test_a_graph_says_estimated(self):
        for flags in [], ["--treemap"]:
            picture = self.draw(GRAPH, *flags)
            self.assertIn("estimated", picture.text("estimated"))
            self.assertIn("parse (500 Ir, 50.00%)", picture["parse"].tooltip)

    def test_sizes_and_words(self):
        picture = self.draw(STACKS, "--title", "A & B", "--subtitle=<é>", "--width", "800", "--height=24",
                            "--fontsize", "15", "--fonttype", 'My "Font"', "--countname", "bytes",
                            "--nametype", "Frame:", "--notes", "a -- b")
        self.assertEqual((picture.text("title"), picture.text("subtitle")), ("A & B", "<é>"))
        self.assertEqual([picture.root.get(key) for key in ("width", "font-size", "font-family")],
                         ["800", "15", 'My "Font"'])
        self.assertEqual(picture["all"].y - picture["main"].y, 24)
        self.assertIn("main (100 bytes, 100.00%)", picture["main"].tooltip)
        self.assertEqual(picture.root.find(SVG + "foreignObject").get("data-name-type"), "Frame:")
        self.assertEqual(picture.root.findtext(SVG + "desc"), "a -- b")

    def test_minwidth_in_pixels_or_percent(self):
        def names(*flags):
            return {frame.name for frame in self.draw("a 989990\nb 10000\nc 10\n", *flags).frames}

        self.assertEqual(names("--minwidth", "0"), {"all", "a", "b", "c"})
        self.assertEqual(names(), {"all", "a", "b"})
        self.assertEqual(names("--minwidth", "0.99%"), {"all", "a", "b"})
        self.assertEqual(names("--minwidth", "1.01%"), {"all", "a"})
        self.assertEqual(names("--minwidth", "13"), {"all", "a"})

    def test_the_height_fits_what_can_be_seen(self):
        def rows(picture):
            return float(picture.root.find(SVG + "svg").get("height")) / 18

        stacks = "main;work 999\nmain;" + "deep;" * 50 + "end 1\n"
        picture = self.draw(stacks)
        self.assertEqual((rows(picture), len(picture.frames)), (3, 54))
        self.assertEqual(picture.text("footnote"), "50 deeper rows are too narrow to see")
        self.assertEqual(picture.root.get("height"), self.draw("main;work 1\n").root.get("height"))
        for flags in ["--minwidth", "0.1"], ["--depth", "0"]:
            self.assertEqual(rows(self.draw(stacks, *flags)), 53)
        # Many hairlines make a band that can be seen, and a few rows are not worth hiding.
        self.assertEqual(rows(self.draw("work 990\n" + "".join(f"f{i};{'g;' * 9}h 1\n" for i in range(10)))), 12)
        self.assertEqual(rows(self.draw("work 999\na;b;c 1\n")), 4)

    def test_depth(self):
        for flags in [], ["--inverted"]:
            picture = self.draw(STACKS, "--depth", "2", *flags)
            self.assertEqual([frame.name for frame in picture.frames], ["all", "main", "draw", "parse"])
            self.assertEqual(picture.text("footnote"), "Cut at a depth of 2 frames")
        self.assertIsNone(self.draw(STACKS, "--depth", "3").text("footnote"))

    def test_inverted_and_reverse(self):
        picture = self.draw(STACKS, "--inverted")
        self.assertEqual(picture.text("title"), "Icicle Graph")
        self.assertGreater(picture["parse"].y, picture["main"].y)
        self.assertEqual(self.draw("a;x 1\nb;x 2\nb 1\n", "--reverse").spans(),
                         [("all", 0, 1), ("b", 0, 0.25), ("x", 0.25, 0.75), ("a", 0.25, 0.25),
                          ("b", 0.5, 0.5)])

    def test_a_flame_chart_merges_only_neighbours(self):
        stacks = "m;z 1\nm;z 1\nm 2\nm;a;k 4\nm;z 2\n"
        self.assertEqual(self.draw(stacks, "--flamechart").spans(),
                         [("all", 0, 1), ("m", 0, 1), ("z", 0, 0.2), ("a", 0.4, 0.4), ("k", 0.4, 0.4),
                          ("z", 0.8, 0.2)])
        self.assertEqual(self.draw(stacks, "--flamechart", "--hide", "^a$", "--drop", "z").spans()[2:],
                         [("k", 0.3333, 0.6667)])
        self.assertEqual(self.draw("a;x 1\nb;x 3\n", "--flamechart", "--reverse").spans()[1:],
                         [("x", 0, 1), ("a", 0, 0.25), ("b", 0.25, 0.75)])
        self.assertIn("order", self.refusal(2, "flamegraph", self.write("g", GRAPH), "--flamechart"))

    def test_marks_pick_a_color_and_leave_the_label(self):
        picture = self.draw("main;Foo.bar_[j];sys_read_[k] 1\n", "--color=java")
        red, green, _ = picture["Foo.bar"].fill
        self.assertGreater(green, red)
        red, green, blue = picture["sys_read"].fill
        self.assertTrue(red > green > blue)
        self.assertEqual(picture["sys_read"].label, "sys_read")

    def test_colors_hold_across_runs(self):
        other = self.draw("x;y;parse 1\n")
        self.assertEqual(self.draw(STACKS)["parse"].fill, other["parse"].fill)
        self.assertNotEqual(self.draw(STACKS, "--hash")["parse"].fill, other["parse"].fill)
        self.assertNotEqual(self.draw(STACKS, "--colors", "io")["parse"].fill, other["parse"].fill)

    def test_names_stay_text(self):
        name = '</title><script>alert("x")</script>]]>&amp;'.replace(";", ":")
        picture = self.draw(name.encode() + b";a\x01b\xff\xef\xbf\xbe 1\n")
        self.assertEqual([frame.name for frame in picture.frames], ["all", name, "a\ufffdb\ufffd\ufffd"])
        self.assertEqual(len(picture.root.findall(f".//{SVG}script")), 1)

    def test_it_stands_alone(self):
        text = self.text("flamegraph", self.write("profile", STACKS))
        self.assertEqual(set(re.findall(r"\w+://[^'\"]+", text)),
                         {"http://www.w3.org/2000/svg", "http://www.w3.org/1999/xhtml"})

    def test_around_a_function(self):
        picture = self.draw(STACKS, "--around", "read")
        self.assertEqual(picture.spans(0), [("draw", 0, 0.4), ("main", 0, 0.4), ("parse", 0.4, 0.6),
                                            ("main", 0.4, 0.6)])
        self.assertEqual(picture.spans(1), [("read", 0, 1)])

    def test_search_and_filters(self):
        picture = self.draw(STACKS, "--search", "DRAW", "--fold", "read")
        self.assertEqual([frame.name for frame in picture.frames if not frame.faded], ["draw"])
        self.assertIn("Absorbed by filters: 20 samples", picture["draw"].tooltip)
        self.assertIn("fold: read", picture.text("subtitle"))

    def test_a_deep_stack(self):
        stacks = "f;" * 30000 + "leaf 1\n"
        self.assertEqual(len(self.draw(stacks).frames), 30002)
        self.assertEqual(self.draw(stacks, "--treemap").frames[-1].label, "leaf")
        self.write("old.png", "older")
        self.assertIn("too large", self.refusal(1, "flamegraph", "profile", "-o", "old.png"))
        self.assertEqual((self.folder / "old.png").read_text(), "older")

    def test_a_graph_with_endless_paths_is_thinned(self):
        ways = "".join(f"fn=way{i}\ncfn=link0\ncalls=1 0\n0 1\n" for i in range(4000))
        chain = "".join(f"fn=link{i}\ncfn=link{i + 1}\ncalls=1 0\n0 4000\n" for i in range(600))
        graph = self.write("graph", f"events: Ir\n{ways}{chain}fn=link600\n0 4000\n")
        self.assertIn(b"narrower than 0.4 pixels are left out",
                      self.run_cli("flamegraph", graph, "-o", "/dev/null").stderr)

    def test_too_many_frames_for_png_or_pdf(self):
        self.write("profile", "".join(f"f{i};{'g;' * 400}h 1\n" for i in range(900)))
        self.assertIn("too many frames", self.refusal(1, "flamegraph", "profile", "-o", "out.pdf"))

    def test_too_tall_for_png(self):
        self.write("profile", "g;" * 1000 + "h 1\n")
        self.assertIn("too large for PNG",
                      self.refusal(1, "flamegraph", "profile", "--scale", "2", "-o", "out.png"))

    def test_png_and_pdf(self):
        height = int(self.draw(STACKS, "--width", "400").root.get("height"))
        self.text("flamegraph", "profile", "--width", "400", "--scale", "2", "-o", "out.PNG")
        png = (self.folder / "out.PNG").read_bytes()
        self.assertEqual((png[1:4], *struct.unpack(">II", png[16:24])), (b"PNG", 800, 2 * height))
        self.text("flamegraph", "profile", "-o", "out.pdf")
        self.assertEqual((self.folder / "out.pdf").read_bytes()[:5], b"%PDF-")

    def test_bad_flags_are_usage_errors(self):
        self.write("profile", STACKS)
        for flags, words in [(["--colors", "pink"], "wakeup"), (["--width", "wide"], "--width"),
                             (["--height", "nan"], "--height"), (["--minwidth", "-1"], "--minwidth"),
                             (["--width", "1000001"], "from 20 to 1000000"),
                             (["--bgcolors", "#12"], "grey"), (["--reverse", "--by-part"], "only one"),
                             (["--flamechart", "--treemap"], "--flamechart"), (["--around", "no"], "no")]:
            with self.subTest(flags):
                self.assertIn(words, self.refusal(2, "flamegraph", "profile", *flags))


class ComparisonTest(CliTest):
    BEFORE = "main;gone 20\nmain;same 40\nmain;slower;leaf 40\n"
    AFTER = "main;fresh 40\nmain;same 40\nmain;slower;leaf 120\n"

    def draw(self, *flags):
        return Picture(self.text("flamegraph", "--base", self.write("before", self.BEFORE),
                                 self.write("after", self.AFTER), *flags))

    def warmth(self, frame):
        return frame.fill[0] - frame.fill[2]

    def test_both_values_and_a_legend(self):
        picture = self.draw()
        self.assertIn("Candidate: 120 samples (60.00%)\nBaseline: 40 samples\n"
                      "Change: +80 samples (+200.00%)", picture["slower"].tooltip)
        self.assertIn("(new)", picture["fresh"].tooltip)
        self.assertIn("+100", picture.text("subtitle"))
        self.assertIsNotNone(picture.root.find(f"{SVG}g[@id='legend']"))

    def test_colors(self):
        picture = self.draw("--widths", "both")
        self.assertLess(self.warmth(picture["gone"]), 0)
        self.assertEqual(self.warmth(picture["same"]), 0)
        self.assertTrue(0 < self.warmth(picture["slower"]) < self.warmth(picture["fresh"]))
        by_self = self.draw("--change", "self")
        self.assertEqual(self.warmth(by_self["slower"]), 0)
        self.assertGreater(self.warmth(by_self["leaf"]), 0)
        self.assertLess(self.warmth(self.draw("--negate")["fresh"]), 0)
        self.assertLess(self.warmth(self.draw("--normalize")["same"]), 0)

    def test_widths(self):
        def widths(frames):
            return {frame.name: frame.width for frame in frames[2:] if frame.name != "leaf"}

        before, after = {"gone": 0.2, "same": 0.4, "slower": 0.4}, {"fresh": 0.2, "same": 0.2, "slower": 0.6}
        self.assertEqual(widths(self.draw().frames), after)
        self.assertEqual(widths(self.draw("--widths", "baseline").frames), before)
        self.assertEqual(set(widths(self.draw("--widths", "both").frames)), {*before, *after})
        self.assertEqual([widths(panel) for panel in self.draw("--side-by-side").panels], [before, after])

    def test_only_a_frame_that_one_side_lacks_is_called_new(self):
        self.write("both", "old;leaf 5 5\nold 0 20\nfresh 0 25\n")
        root = Picture(self.text("flamegraph", "both", "--change", "self")).root
        self.assertEqual([(text.text, text[0].text) for text in root.iterfind(f".//{SVG}text[{SVG}tspan]")],
                         [("fresh", "new"), ("old", "+20")])

    def test_two_columns_are_a_comparison(self):
        self.write("both", "main;gone 20 0\nmain;same 40 40\nmain;slower;leaf 40 120\nmain;fresh 0 40\n")
        self.assertEqual(Picture(self.text("flamegraph", "both")).frames, self.draw().frames)

    def test_noise_is_dimmed(self):
        def runs(side, noisy, real):
            return [self.write(f"{side}{i}", f"noisy {cost}\nreal {real + i}\n") for i, cost in enumerate(noisy)]

        base = [f"--base={name}" for name in runs("a", [10, 100, 190], 100)]
        picture = Picture(self.text("flamegraph", *base, *runs("b", [20, 200, 380], 200)))
        self.assertIn("within noise", picture["noisy"].tooltip)
        self.assertIn("significant", picture["real"].tooltip)
        self.assertLess(2 * self.warmth(picture["noisy"]), self.warmth(picture["real"]))


if __name__ == "__main__":
    unittest.main()
