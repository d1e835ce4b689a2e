"""flamegraph in the place of flamegraph.pl: its spellings, and its options beyond size and colour.

The expected tooltips, shares and spellings are those that flamegraph.pl gives and takes.
"""
import unittest
import xml.etree.ElementTree as ElementTree

from harness import STACKS, CliTest
from test_flamegraph import SVG, Picture


class PlTest(CliTest):
    def draw(self, *flags, stacks=STACKS):
        return Picture(self.text("flamegraph", self.write("profile", stacks), *flags))


class SpellingTest(PlTest):
    def test_standard_input_needs_no_name(self):
        self.assertEqual(Picture(self.run_cli("flamegraph", stdin=STACKS.encode()).stdout).frames,
                         self.draw().frames)

    def test_every_spelling_gives_the_same_file(self):
        self.write("profile", STACKS)
        plain = self.text("flamegraph", "profile", "--title", "T=1", "--width", "1000", "--inverted",
                          "--colors", "io")
        for line in ["-title T=1 -width 1000 -inverted -colors io profile",
                     "--ti=T=1 --w=1000 --i --col=io profile",
                     "-TITLE=T=1 profile --Width 1_000 -INV -color io",
                     "+title T=1 +w +1000 +inv --colors=mem --colors io -- profile",
                     "--hash --nohash --reverse --no-rev -ti T=1 -w 1000 -i -col io profile"]:
            with self.subTest(line):
                self.assertEqual(self.text("flamegraph", *line.split()), plain)

    def test_values_and_files_are_not_respelled(self):
        self.assertEqual(self.draw("-title", "-w").text("title"), "-w")
        picture = self.draw("--search", "-i", "--dark", "-w", "500", stacks="a-i 1\nb 1\n")
        self.assertEqual([frame.name for frame in picture.frames if not frame.faded], ["a-i"])
        self.assertEqual(picture.root.get("width"), "500")
        self.text("flamegraph", "-o", "-i", "--", self.write("-w", STACKS))
        self.assertEqual(Picture((self.folder / "-i").read_text()).text("title"), "Flame Graph")

    def test_to_is_a_total_or_a_format(self):
        self.assertEqual(self.draw("--to", "200")["main"].width, 0.5)
        self.assertEqual(self.draw("--to", "svg")["main"].width, 1)

    def test_what_is_ambiguous_is_refused(self):
        self.assertIn("--fontsize, --fonttype, --fontwidth", self.refusal(2, "flamegraph", "--font", "x"))

    def test_help(self):
        for spelling in "-h", "-help", "--HEL":
            self.assertIn("--nameattr", self.text("flamegraph", spelling))

    def test_empty_values_are_defaults(self):
        self.assertEqual(self.text("flamegraph", self.write("profile", STACKS), "--title", "", "--total", "",
                                   "--bgcolors", "", "--nameattr", ""), self.text("flamegraph", "profile"))


class CountsTest(PlTest):
    def test_total(self):
        picture = self.draw("--total", "400")
        self.assertEqual(picture.spans()[:3], [("all", 0, 1), ("main", 0, 0.25), ("draw", 0, 0.1375)])
        self.assertIn("all (400 samples, 100.00%)", picture["all"].tooltip)
        self.assertIn("parse (40 samples, 10.00%)", picture["parse"].tooltip)
        self.assertEqual(self.draw("--total", "5", stacks="a 1.25\n")["a"].width, 0.25)

    def test_a_least_share_is_one_of_the_total(self):
        self.assertEqual([frame.name for frame in self.draw("--total", "400", "--minwidth", "11%").frames],
                         ["all", "main", "draw"])

    def test_too_small_a_total_is_ignored(self):
        result = self.run_cli("flamegraph", "--total", "50", stdin=STACKS.encode())
        self.assertIn(b"total of 100", result.stderr)
        self.assertEqual(Picture(result.stdout).frames, self.draw().frames)

    def test_factor(self):
        picture = self.draw("--factor", "2.5", "--countname", "ms", "--total", "200")
        self.assertEqual(picture["parse"].tooltip, "parse (100 ms, 20.00%)\nSelf: 25 ms (5.00%)")
        self.assertEqual(picture.text("subtitle"), "250 ms")


class ColorsTest(PlTest):
    def fills(self, *flags, **stacks):
        return [frame.fill for frame in self.draw(*flags, **stacks).frames]

    def test_random(self):
        self.assertNotEqual(self.fills("--random"), self.fills("--random"))
        self.assertEqual(self.fills("--random", "--hash"), self.fills("--hash"))
        self.assertTrue(all(green > red for red, green, _ in self.fills("--random", "--colors", "green")[1:]))

    def test_a_consistent_palette(self):
        self.write("palette.map", "gone->rgb(9,9,9)\r\nread_[k]->rgb(1,2,3)\r\n")
        first = self.draw("--cp", "--colors", "red", stacks="main;read_[k] 1\n")
        self.assertEqual(first["read"].fill, (1, 2, 3))
        self.assertEqual((self.folder / "palette.map").read_text(),
                         "gone->rgb(9,9,9)\nmain->rgb({},{},{})\nread_[k]->rgb(1,2,3)\n".format(*first["main"].fill))
        second = self.draw("--cp", "--colors", "green", stacks="main;fresh 1\n")
        self.assertEqual(second["main"].fill, first["main"].fill)
        self.assertGreater(second["fresh"].fill[1], second["fresh"].fill[0])

    def test_another_file_of_that_name_stays_whole(self):
        self.write("palette.map", "precious\n")
        self.assertIn("precious", self.refusal(1, "flamegraph", "--cp", self.write("profile", STACKS)))
        self.assertEqual((self.folder / "palette.map").read_text(), "precious\n")

    def test_a_chain_has_wakers_above_its_divider(self):
        self.assertEqual(self.fills("--colors", "chain", stacks="a;--;b;c 1\nz;b 1\n"),
                         self.fills("--colors", "chain", stacks="a;-;b_[w];c_[w] 1\n")
                         + self.fills("--colors", "chain", stacks="z;b 1\n")[1:])


class EncodingTest(PlTest):
    def test_the_file_is_what_it_declares(self):
        self.write("profile", "größe;図 1\n")
        for encoding in "utf-8", "ISO-8859-1", "US-ASCII", "UTF-16":
            with self.subTest(encoding):
                svg = self.run_cli("flamegraph", "profile", "--encoding", encoding).stdout
                self.assertIn(f'encoding="{encoding}"', svg.decode(encoding).splitlines()[0])
                picture = Picture(svg)
                self.assertEqual([frame.name for frame in picture.frames], ["all", "größe", "図"])
                self.assertNotIn("&#", picture.root.findtext(SVG + "script"))

    def test_a_bad_name(self):
        for name in "klingon", 'UTF-8//"?><a':
            self.assertIn("--encoding", self.refusal(2, "flamegraph", "--encoding", name))


class AttributesTest(PlTest):
    def elements(self, lines, stacks=STACKS):
        result = self.run_cli("flamegraph", "--nameattr", self.write("attributes", lines), stdin=stacks.encode())
        return list(ElementTree.fromstring(result.stdout).find(SVG + "svg")), result.stderr.decode()

    def test_links_and_tooltips(self):
        elements, warnings = self.elements(
            "\ufeffparse\thref=parse.html?a=1&amp;b=2\ttitle=Parses <input>\tid=p\tclass=hot\r\n\r\n"
            'draw\thref=https://example.org/?a&b\ttarget=_blank\ta_extra=rel="help"\n'
            'main\tg_extra=style="stroke: rgb(1,2,3)" data-team=\'ui\'\n')
        self.assertEqual(warnings, "")
        _, main, draw, _, parse, _ = elements
        self.assertEqual([parse.tag, *map(parse.get, ["href", "target", "id", "class"]), parse[0].text],
                         [SVG + "a", "parse.html?a=1&b=2", "_top", "p", "hot", "Parses <input>"])
        self.assertEqual([*map(draw.get, ["href", "target", "rel"])], ["https://example.org/?a&b", "_blank", "help"])
        self.assertEqual([main.tag, main.get("style"), main.get("data-team")], [SVG + "g", "stroke: rgb(1,2,3)", "ui"])

    def test_a_name_may_have_its_mark(self):
        elements, _ = self.elements("a_[k]\tid=kernel\nb\tid=any\n", stacks="a_[k];b_[j] 1\n")
        self.assertEqual([element.get("id") for element in elements], [None, "kernel", "any"])

    def test_nothing_becomes_script(self):
        plain = self.elements("")[0][1]
        for field in ["href=javascript:alert(1)", "href= JaVa&#9;Script:alert(1)", "href=javascript&#58;alert(1)",
                      "href=data:text/html,x", 'g_extra=onclick="alert(1)"', 'a_extra=href="javascript:alert(1)"',
                      "g_extra=><script>alert(1)</script><g", 'g_extra=style="fill:url(//example.org/a)"',
                      'g_extra=style="fill:u\\72l(a)"', 'g_extra=data-f="1"', 'g_extra=xmlns="urn:x"']:
            with self.subTest(field):
                elements, warnings = self.elements(f"x\tid=x\nmain\t{field}\n")
                self.assertEqual(ElementTree.tostring(elements[1]), ElementTree.tostring(plain))
                self.assertIn("attributes: line 2: left out 1", warnings)
        main = self.elements('main\tid=x" onclick="alert(1)\ttitle=</title><script>alert(1)</script>\n')[0][1]
        self.assertEqual((main.get("id"), main.get("onclick")), ('x" onclick="alert(1)', None))
        self.assertEqual([child.tag for child in main], [child.tag for child in plain])

    def test_a_bad_file(self):
        self.write("profile", STACKS)
        self.assertIn("bad: line 2", self.refusal(1, "flamegraph", "profile", "--nameattr",
                                                  self.write("bad", "a\tid=1\nb id=2\n")))
        self.assertIn("absent", self.refusal(1, "flamegraph", "profile", "--nameattr", "absent"))
        self.refusal(2, "flamegraph", "profile", "--nameattr", self.write("a.svg", "a\tid=1\n"), "-o", "a.svg")


if __name__ == "__main__":
    unittest.main()
