"""An exported SVG in headless Chromium, with real clicks and keys. Skipped without Chromium.

The browser is driven over a pair of pipes, and opens only the test's own files.
"""
import json
import os
import select
import shutil
import subprocess
import tempfile
import unittest

from harness import STACKS, CliTest

CHROMIUM = shutil.which("chromium")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--remote-debugging-pipe", "--window-size=1400,1000"]
PATIENCE_SECONDS = 180

# The frames on show, as [name, share of the panel's width, label, faded, x, y].
LIST_FRAMES = """[...document.querySelectorAll('.panel')].map(panel => [...panel.children]
  .filter(g => g.getBoundingClientRect().width > 0)
  .map(g => {
    const box = g.querySelector('rect').getBoundingClientRect();
    return [g.querySelector('title').textContent.replace(/ \\([^(]*\\)(\\n[^]*)?$/, ''),
            Math.round(100 * box.width / panel.width.baseVal.value) / 100,
            g.querySelector('text')?.firstChild?.data ?? '', g.classList.contains('faded'),
            box.x + 5, box.y + 5];
  }))"""


class Browser:
    """One page, through the DevTools protocol: JSON messages that each end in a NUL byte."""

    def __init__(self, folder):
        flags = FLAGS + [f"--user-data-dir={folder}"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        # Chromium wants the pipes as descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *flags, "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        self.received, self.last_id, self.session, self.events = b"", 0, None, []

    def attach(self):
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self.call("Page.enable")
        self.call("Runtime.enable")

    def close(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.received:
            ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
            more = ready and self.process.stdout.read(1 << 16)
            assert more, "Chromium does not answer"
            self.received += more
        text, _, self.received = self.received.partition(b"\0")
        message = json.loads(text)
        self.events.append(message.get("method"))
        assert message.get("method") not in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"), message
        return message

    def call(self, method, **params):
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params}
        if self.session:
            request["sessionId"] = self.session
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in message and "exceptionDetails" not in message["result"], message
        return message["result"]

    def open(self, address):
        self.events.clear()
        self.call("Page.navigate", url=address)
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def evaluate(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def click(self, x, y, control=False):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1,
                      modifiers=2 if control else 0)

    def press(self, key, control=False):
        self.call("Input.dispatchKeyEvent", type="rawKeyDown", key=key, modifiers=2 if control else 0)


@unittest.skipUnless(CHROMIUM, "chromium is not installed")
class BrowserTest(CliTest):
    @classmethod
    def setUpClass(cls):
        folder = cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        cls.browser = Browser(folder)
        cls.addClassCleanup(cls.browser.close)
        cls.browser.attach()

    def show(self, stacks, *flags):
        self.text("flamegraph", self.write("profile", stacks), "-o", "out.svg", *flags)
        self.browser.open((self.folder / "out.svg").as_uri())

    def follow(self, link):
        """Opens the picture anew, as whoever is sent the link does."""
        self.browser.open("about:blank")
        self.browser.open((self.folder / "out.svg").as_uri() + link)

    def link(self):
        return self.browser.evaluate("location.search + location.hash")

    def can_be_clicked(self, name):
        x, y = next(frame[4:] for frame in self.frames() if frame[0] == name)
        return self.browser.evaluate(f"document.elementFromPoint({x}, {y})?.localName == 'rect' && "
                                     f"!!document.elementFromPoint({x}, {y}).closest('.panel')")

    def frames(self, panel=-1):
        return self.browser.evaluate(LIST_FRAMES)[panel]

    def widths(self, panel=-1):
        return [(name, width) for name, width, *_ in self.frames(panel)]

    def click_frame(self, name, panel=-1):
        self.browser.click(*next(frame[4:] for frame in self.frames(panel) if frame[0] == name))

    def click_control(self, identifier):
        box = self.browser.evaluate(f"document.getElementById('{identifier}').getBoundingClientRect().toJSON()")
        self.browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def text_of(self, identifier):
        return self.browser.evaluate(f"document.getElementById('{identifier}').textContent")

    def test_click_zoom_and_reset(self):
        self.show(STACKS, "--nametype", "Frame:")
        whole = self.widths()
        self.click_frame("parse")
        self.assertEqual(self.widths(), [("all", 1), ("main", 1), ("parse", 1), ("read", 0.75)])
        self.assertEqual(self.text_of("details"), "Frame: parse (40 samples, 40.00%)")
        self.click_control("reset")
        self.assertEqual(self.widths(), whole)
        self.click_frame("draw")
        self.click_frame("all")
        self.assertEqual(self.widths(), whole)

    def test_zooming_labels_what_was_too_narrow(self):
        self.show("wide 980\nnarrow;one_of_two 10\nnarrow;the_other 10\n")
        self.assertEqual([label for name, _, label, *_ in self.frames() if name == "the_other"], [""])
        self.click_frame("narrow")
        self.assertEqual([label for _, _, label, *_ in self.frames()],
                         ["all", "narrow", "one_of_two", "the_other"])

    def test_search(self):
        self.show(STACKS)
        self.browser.press("f", control=True)
        self.browser.call("Input.insertText", text="^(read|parse)")
        self.assertEqual([name for name, _, _, faded, *_ in self.frames() if not faded],
                         ["read", "parse", "read"])
        self.assertEqual(self.text_of("matched"), "Matched: 60.0%")
        self.browser.press("Escape")
        self.assertFalse(any(faded for _, _, _, faded, *_ in self.frames()))
        self.assertEqual(self.text_of("matched"), "")

    def test_a_name_like_a_script_tag_stays_text(self):
        name = "</title></text><script>window.ran = alert(1)</script>"
        self.show(f"main;{name} 1\nmain;other 1\n", "--title", name)
        self.click_frame(name)
        self.click_control("search")
        self.browser.call("Input.insertText", text="alert(")
        self.assertEqual(self.frames()[-1][:4], [name, 1, name, False])
        self.assertEqual(self.text_of("title"), name)
        self.assertEqual(self.browser.evaluate("['ran' in window, document.querySelectorAll('script').length]"),
                         [False, 1])

    def test_the_address_keeps_zoom_and_search(self):
        for flags in [], ["--treemap"], ["--around", "parse"]:
            with self.subTest(flags):
                self.show(STACKS + "main;parse;read;more 5\n", *flags)
                self.browser.click(*[frame[4:] for frame in self.frames() if frame[0] == "read"][-1])
                self.click_control("search")
                self.browser.call("Input.insertText", text="mo.e|&#=% ü")
                shown, matched, link = self.frames(), self.text_of("matched"), self.link()
                self.assertIn("zoom=read", link)
                self.follow(link)
                self.assertEqual((self.frames(), self.text_of("matched")), (shown, matched))
                self.browser.press("Escape")
                self.assertEqual(self.link(), "")

    def test_links_that_people_write(self):
        self.show(STACKS)
        whole = self.widths()
        for link in "#zoom=read", "#zoom=read&at=0.1", "#zoom=read&at=constructor.length":
            self.follow(link)
            self.assertEqual([name for name, _ in self.widths()], ["all", "main", "parse", "read"])
        self.follow("?s=draw")
        self.assertEqual(self.text_of("matched"), "Matched: 55.0%")
        text = "<img src=x onerror=alert(1)>%"
        self.follow(f"#zoom={text}&search={text}")
        self.assertEqual(self.widths(), whole)
        self.assertEqual(self.browser.evaluate("[document.querySelector('input').value, "
                                               "document.querySelectorAll('img').length]"), [text, 0])

    def test_a_zoom_reaches_the_hidden_rows(self):
        def height():
            return self.browser.evaluate("document.documentElement.height.baseVal.value")

        for flags in [], ["--inverted"]:
            with self.subTest(flags):
                self.show("wide 9800\nnarrow;side 180\nnarrow;" + "deep;" * 20 + "end 20\n", *flags)
                first = height()
                self.click_frame("narrow")
                self.assertEqual(height(), first + 20 * 18)
                self.assertTrue(self.can_be_clicked("end") and self.can_be_clicked("all"))
                self.click_control("reset")
                self.assertEqual(height(), first)
                self.click_control("all-rows")
                self.follow(self.link())
                self.assertEqual(height(), first + 20 * 18)

    def test_a_frame_with_a_link(self):
        self.write("parse.html", "<p>")
        self.show(STACKS, "--nameattr", self.write("attributes", "parse\thref=parse.html\tid=controls\n"))
        place = next(frame[4:] for frame in self.frames() if frame[0] == "parse")
        self.browser.click(*place, control=True)
        self.assertEqual(self.widths()[2], ("parse", 1))
        self.browser.events.clear()
        self.click_frame("parse")
        while "Page.loadEventFired" not in self.browser.events:
            self.browser.receive()
        self.assertTrue(self.browser.evaluate("location.pathname").endswith("/parse.html"))

    def test_a_treemap(self):
        self.show(STACKS, "--treemap")
        whole = self.widths()
        self.click_control("search")
        self.browser.call("Input.insertText", text="read")
        self.assertEqual(self.text_of("matched"), "Matched: 50.0%")
        self.click_frame("parse")
        self.assertEqual(self.widths()[0], ("parse", 1))
        self.assertEqual({name for name, _ in self.widths()}, {"parse", "read"})
        self.click_frame("parse")
        self.assertEqual(self.widths(), whole)

    def test_the_sides_of_a_comparison_zoom_together(self):
        self.show("main;a;x 1 3\nmain;a 1 1\nmain;b 2 2\n", "--side-by-side")
        self.click_frame("a", panel=0)
        self.assertEqual([self.widths(side)[2:] for side in (0, 1)],
                         [[("a", 1), ("x", 0.5)], [("a", 1), ("x", 0.75)]])


if __name__ == "__main__":
    unittest.main()
