"""The tree command: its shapes, cuts, shares and "my code only"."""
import json
import unittest
from typing import Any

from harness import GRAPH, STACKS, CliTest, pick

# Two threads work at once for 1000 and 600 microseconds, and the job is over after 2000.
TRACE = json.dumps([
    {"ph": "X", "pid": 1, "tid": tid, "name": name, "ts": start, "dur": length}
    for tid, name, start, length in [(1, "epoch", 0, 1000), (1, "step", 100, 800),
                                     (1, "read", 200, 200), (1, "mark", 950, 0),
                                     (2, "save", 1400, 600)]])

LIBRARY = """\
main;std::sort;std::loop;std::insert;compare 30
main;std::sort;std::loop;compare 20
main;std::sort;std::loop 6
main;std::sort 4
main;std::swap 3
"""


class Tree(CliTest):
    def outline(self, *arguments: str) -> list[tuple[Any, ...]]:
        return pick(self.json("tree", *arguments)["nodes"], "depth", "name", "self", "inclusive")

    def test_top_down(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.outline(stacks), [
            (0, "main", 5, 100), (1, "draw", 35, 55), (2, "read", 20, 20),
            (1, "parse", 10, 40), (2, "read", 30, 30)])
        self.assertFalse(self.json("tree", stacks)["estimated"])
        self.assertIn("       55   55.00%    35    draw\n"
                      "       20   20.00%    20      read\n", self.text("tree", stacks))

    def test_bottom_up(self) -> None:
        self.assertEqual(self.outline(self.write("stacks", STACKS), "--bottom-up", "--depth", "2"), [
            (0, "read", 50, 50), (1, "parse", 30, 30), (1, "draw", 20, 20),
            (0, "draw", 35, 55), (1, "main", 35, 55),
            (0, "parse", 10, 40), (1, "main", 10, 40),
            (0, "main", 5, 100)])

    def test_around_one_function(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.outline(stacks, "--callers", "draw"),
                         [(0, "draw", 35, 55), (1, "main", 35, 55)])
        self.assertEqual(self.outline(stacks, "--callees", "draw"),
                         [(0, "draw", 35, 55), (1, "read", 20, 20)])

    def test_by_part(self) -> None:
        files = self.write("one", STACKS), self.write("two", "main 7\n")
        nodes = self.json("tree", *files, "--by-part", "--depth", "2")["nodes"]
        self.assertEqual(pick(nodes, "kind", "inclusive"),
                         [("part", 100), ("function", 100), ("part", 7), ("function", 7)])

    def test_a_limit_keeps_the_heaviest_nodes(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.outline(stacks, "--limit", "4"), [
            (0, "main", 5, 100), (1, "draw", 35, 55), (1, "parse", 10, 40), (2, "read", 30, 30)])
        self.assertFalse(self.json("tree", stacks, "--limit", "4")["complete"])
        self.assertTrue(self.json("tree", stacks, "--limit", "5")["complete"])

    def test_a_graph_is_estimated(self) -> None:
        shop = self.write("shop", GRAPH)
        self.assertEqual(self.outline(shop), [
            (0, "main", 100, 1000), (1, "parse", 200, 500), (2, "read", 300, 300),
            (1, "draw", 300, 400), (2, "read", 100, 100)])
        self.assertTrue(self.json("tree", shop)["estimated"])
        self.assertIn("estimated", self.text("tree", shop))

    def test_absorbed_cost_is_shown(self) -> None:
        stacks = self.write("stacks", STACKS)
        nodes = self.json("tree", stacks, "--prune", "25%")["nodes"]
        self.assertIn(("draw", 55, 20), pick(nodes, "name", "self", "absorbed"))
        self.assertIn("Absorbed", self.text("tree", stacks, "--prune", "25%"))
        self.assertNotIn("Absorbed", self.text("tree", stacks))

    def test_shares(self) -> None:
        trace = self.write("trace", TRACE)
        nodes = {node["name"]: node for node in self.json("tree", trace)["nodes"]}
        self.assertEqual({key: value for key, value in nodes["read"].items() if "_of_" in key}, {
            "inclusive_of_parent": 0.25, "self_of_parent": 0.25, "child_of_parent": 0,
            "inclusive_of_root": 0.2, "self_of_root": 0.2, "child_of_root": 0,
            "inclusive_of_job": 0.1, "self_of_job": 0.1, "child_of_job": 0,
            "child_of_inclusive": 0})
        self.assertEqual(pick([nodes["step"]], "self_of_parent", "child_of_job", "child_of_inclusive"),
                         [(0.6, 0.1, 0.25)])
        self.assertEqual(nodes["save"]["inclusive_of_root"], 1)
        self.assertIsNone(nodes["mark"]["child_of_inclusive"])
        self.assertIn(("mark", ""), pick(self.csv("tree", trace), "name", "child_of_inclusive"))

        text = self.text("tree", trace, "--shares", "job")
        self.assertRegex(text, r"40.00% +30.00% +10.00% +step")
        self.assertNotIn("Parent", text)

    def test_the_job_is_whole_under_filters(self) -> None:
        node = self.json("tree", self.write("stacks", STACKS), "--focus", "parse")["nodes"][0]
        self.assertEqual((node["inclusive_of_root"], node["inclusive_of_job"]), (1, 0.4))

    def test_a_deep_tree_stays_narrow(self) -> None:
        deep = self.write("deep", ";".join(f"f{i}" for i in range(30_000)) + " 1\n")
        lines = self.text("tree", deep, "--limit", "0").splitlines()
        self.assertRegex(lines[-1], r"\(\+29950\) {99}f29999$")
        self.assertLess(max(map(len, lines)), 160)

    def test_a_comparison_is_ordered_by_change(self) -> None:
        before = self.write("before", "main;big 100\nmain;small 10\nmain;gone 4\n")
        after = self.write("after", "main;big 101\nmain;small 20\nmain;fresh 2\n")
        report = self.json("tree", "--base", before, after)
        self.assertEqual((report["base_total"], report["total"]), (114, 123))
        self.assertEqual(pick(report["nodes"][1:], "name", "self_base", "self", "inclusive_delta",
                              "inclusive_relative"), [
            ("small", 10, 20, 10, 1), ("gone", 4, 0, -4, -1), ("fresh", 0, 2, 2, None),
            ("big", 100, 101, 1, 0.01)])
        self.assertNotIn("self_base", self.json("tree", after)["nodes"][0])

    def test_a_function_that_only_the_baseline_has(self) -> None:
        runs = ["--base", self.write("before", "main;parse 4\n"),
                self.write("after", "main;parse_fast 1\n")]
        self.assertEqual(pick(self.json("tree", *runs, "--callers", "parse")["nodes"],
                              "name", "inclusive_base", "inclusive"),
                         [("parse", 4, 0), ("main", 4, 0)])
        self.assertEqual(self.outline(*runs, "--callees", "pars"), [(0, "parse_fast", 1, 1)])

    def test_an_endless_tree_stops(self) -> None:
        # Every function is a root above all of its callers: 1,500 * 1,501 / 2 nodes.
        deep = self.write("deep", ";".join(f"f{i}" for i in range(1500)) + " 1\n")
        result = self.run_cli("tree", deep, "--bottom-up", "--format", "csv", "-o", "/dev/null")
        self.assertIn(b"only its 1000000 heaviest nodes", result.stderr)

    def test_my_code(self) -> None:
        library = self.write("library", LIBRARY)
        self.assertEqual(pick(self.json("tree", library, "--my-code")["nodes"],
                              "depth", "name", "kind", "frames", "self", "inclusive"), [
            (0, "main", "function", None, 0, 63), (1, "std::sort", "group", 3, 10, 60),
            (2, "compare", "function", None, 50, 50), (1, "std::swap", "function", None, 3, 3)])
        self.assertIn("std::sort [3 library frames]", self.text("tree", library, "--my-code"))

    def test_my_code_patterns(self) -> None:
        library = self.write("library", LIBRARY)
        self.assertEqual(self.outline(library, "--my-code-show", "loop"), self.outline(library))
        self.assertEqual(self.outline(library, "--my-code-hide", "compare"), [
            (0, "main", 0, 63), (1, "std::sort", 60, 60), (1, "std::swap", 3, 3)])


if __name__ == "__main__":
    unittest.main()
