"""info, top and calls on profiles small enough to work out by hand."""
import json
import unittest

from harness import GRAPH, STACKS, CliTest, pick

# a and b call each other, and b calls leaf.
CYCLE = """\
events: Ir
fn=main
1 10
cfn=a
calls=1 1
1 90
fn=a
1 20
cfn=b
calls=2 1
1 100
fn=b
1 30
cfn=a
calls=1 1
1 30
cfn=leaf
calls=4 1
1 40
fn=leaf
1 40
"""


class Info(CliTest):
    def test_describes_the_profile(self) -> None:
        report = self.json("info", self.write("shop", GRAPH))
        self.assertEqual((report["format"], report["command"]), ("callgrind", "./shop --fast"))
        self.assertEqual(pick(report["events"], "name", "total"), [("Ir", 1000), ("Dr", 100)])
        self.assertEqual(pick(report["parts"], "number", "active", "total"), [(1, True, 1000)])
        self.assertLessEqual({"graph", "calls", "lines"}, set(report["has"]))
        self.assertNotIn("stacks", report["has"])

    def test_totals_follow_the_parts_and_filters(self) -> None:
        files = self.write("one", STACKS), self.write("two", "main;idle 7\n")
        self.assertEqual(self.json("info", *files)["events"][0]["total"], 107)
        report = self.json("info", *files, "--parts", "2")
        self.assertEqual(report["events"][0]["total"], 7)
        self.assertEqual(pick(report["parts"], "active", "total"), [(False, 100), (True, 7)])
        self.assertEqual(self.json("info", *files, "--drop", "read")["events"][0]["total"], 57)

    def test_lists_defined_events(self) -> None:
        report = self.json("info", self.write("shop", GRAPH), "--define", "Cost = Ir + 10 Dr")
        self.assertIn(("Cost", 2000), pick(report["derived_events"], "name", "total"))

    def test_csv_is_the_table_of_parts(self) -> None:
        rows = self.csv("info", self.write("shop", GRAPH), "--event", "Dr")
        self.assertEqual(pick(rows, "number", "active", "total"), [("1", "true", "100")])


class Top(CliTest):
    def test_stacks(self) -> None:
        report = self.json("top", self.write("stacks", STACKS))
        self.assertEqual((report["total"], report["cycles"]), (100, []))
        self.assertEqual(pick(report["functions"], "name", "self", "inclusive", "calls", "cycle"), [
            ("read", 50, 50, None, None), ("draw", 35, 55, None, None),
            ("parse", 10, 40, None, None), ("main", 5, 100, None, None)])

    def test_text_is_aligned(self) -> None:
        self.assertEqual(self.text("top", self.write("shop", GRAPH), "--limit", "3"), """\
Event: Ir
Total: 1,000

Self       %  Inclusive       %  Calls  Function  Location
 400  40.00%        400  40.00%     20  read      io.c (libc.so.6)
 300  30.00%        400  40.00%      1  draw      main.c (shop)
 200  20.00%        500  50.00%      2  parse     parse.c (shop)

1 more row is left out; --limit 0 prints all.
""")

    def test_sorting(self) -> None:
        shop = self.write("shop", GRAPH)
        for key, names in [("inclusive", ["main", "parse"]), ("calls", ["read", "parse"]),
                           ("name", ["draw", "main"])]:
            rows = self.json("top", shop, "--sort", key, "--limit", "2")["functions"]
            self.assertEqual([row["name"] for row in rows], names)

    def test_programs_get_every_row_unless_they_ask(self) -> None:
        many = self.write("many", "".join(f"f{i} {i}\n" for i in range(1, 41)))
        self.assertEqual(len(self.json("top", many)["functions"]), 40)
        self.assertEqual(len(self.csv("top", many)), 40)
        self.assertIn("15 more rows", self.text("top", many))
        self.assertNotIn("more rows", self.text("top", many, "--limit", "0"))

    def test_events(self) -> None:
        shop = self.write("shop", GRAPH)
        self.assertEqual(self.json("top", shop, "--event", "Dr")["total"], 100)
        report = self.json("top", shop, "--event", "B", "--define", "B = 2 A", "--define", "A=Ir+Dr")
        self.assertEqual((report["event"], report["total"]), ("B", 2200))

    def test_fractions_stay_exact(self) -> None:
        rows = self.csv("top", self.write("fractions", "a 0.1\na;b 0.2\n"))
        self.assertEqual(pick(rows, "self", "inclusive"), [("0.2", "0.2"), ("0.1", "0.3")])

    def test_cycles(self) -> None:
        cycle = self.write("cycle", CYCLE)
        report = self.json("top", cycle)
        self.assertEqual(pick(report["cycles"], "id", "members", "self", "inclusive"),
                         [(1, ["b", "a"], 50, 90)])
        self.assertEqual(dict(pick(report["functions"], "name", "cycle")),
                         {"main": None, "a": 1, "b": 1, "leaf": None})
        self.assertIn("b, a", self.text("top", cycle))
        self.assertEqual(len(self.csv("top", cycle)), 4)
        self.assertEqual(self.json("top", cycle, "--no-cycles")["cycles"], [])
        # b's call to a costs 30% of the call that enters b.
        self.assertEqual(len(self.json("top", cycle, "--cycle-cut", "0.25")["cycles"]), 1)
        self.assertEqual(self.json("top", cycle, "--cycle-cut", "35%")["cycles"], [])

    def test_filters_apply_in_order(self) -> None:
        stacks = self.write("stacks", STACKS)
        self.assertEqual(self.json("top", stacks, "--focus", "parse", "--hide=parse")["total"], 40)
        self.assertEqual(self.json("top", stacks, "--hide", "parse", "--focus=parse")["total"], 0)
        self.assertIn("Total: 50 (50.00% of 100)", self.text("top", stacks, "--drop", "read"))

    def test_a_filtered_graph_is_called_estimated(self) -> None:
        shop = self.write("shop", GRAPH)
        self.assertNotIn("estimated", self.text("top", shop))
        self.assertIn("estimated", self.text("top", shop, "--focus", "parse"))

    def test_time_range(self) -> None:
        trace = self.write("trace", """[
            {"ph": "X", "pid": 1, "tid": 1, "name": "early", "ts": 1000, "dur": 1000},
            {"ph": "X", "pid": 1, "tid": 1, "name": "late", "ts": 2000, "dur": 3000}]""")
        rows = self.json("top", trace, "--time", "0.5ms..2ms")["functions"]
        self.assertEqual(pick(rows, "name", "self"), [("late", 1_000_000), ("early", 500_000)])


class Groups(CliTest):
    def groups(self, *arguments: str) -> list[tuple[object, ...]]:
        return pick(self.json("top", *arguments)["groups"], "name", "self", "inclusive", "functions")

    def test_a_class_counts_once_per_stack(self) -> None:
        stacks = self.write("stacks", "main;Cart::add(int);Cart::grow() 6\n"
                                      "main;Cart::add(int);Log::put() 3\nmain 1\n")
        self.assertEqual(self.groups(self.write("generic", "List<int>::add(int) 3\n"),
                                     "--group", "class", "--short-names"), [("List<…>", 3, 3, 1)])
        self.assertEqual(self.groups(stacks, "--group", "class"),
                         [("Cart", 6, 9, 2), ("Log", 3, 3, 1), ("", 1, 10, 1)])
        self.assertRegex(self.text("top", stacks, "--group=class", "--sort=inclusive", "--limit=1"),
                         r"100.00% +1 +\(none\)\n\n2 more rows")

    def test_files_objects_and_cycles(self) -> None:
        shop = self.write("shop", GRAPH)
        self.assertEqual(self.groups(shop, "--group", "object"),
                         [("/opt/shop", 600, 1000, 3), ("/usr/lib/libc.so.6", 400, 400, 1)])
        self.assertEqual(self.groups(shop, "--group", "file", "--sort", "name"), [
            ("/src/main.c", 400, 1000, 2), ("/src/parse.c", 200, 500, 1), ("io.c", 400, 400, 1)])
        self.assertIn("estimated", self.text("top", shop, "--group", "file"))
        self.assertIn(("1", 50, 90, 2), self.groups(self.write("cycle", CYCLE), "--group", "cycle"))


class Processes(CliTest):
    def trace(self, name: str, first_pid: int, slow: int = 30) -> str:
        """Two processes called gzip and one called sh, which has two threads."""
        events: list[dict[str, object]] = []
        for pid, (program, lengths) in enumerate([("gzip", [slow]), ("gzip", [20]),
                                                  ("sh", [25, 15])], first_pid):
            events.append({"ph": "M", "name": "process_name", "pid": pid, "args": {"name": program}})
            events += [{"ph": "X", "name": f"work{tid}", "pid": pid, "tid": tid, "ts": 0, "dur": length}
                       for tid, length in enumerate(lengths, 1)]
        return self.write(name, json.dumps(events))

    def rows(self, *arguments: str) -> list[tuple[object, ...]]:
        return pick(self.json("top", self.trace("run.json", 7), *arguments)["groups"],
                    "name", "self", "processes", "parts", "pid")

    def test_a_row_for_each_process_or_name(self) -> None:
        self.assertEqual(self.rows("--group", "process"), [
            ("sh (9)", 40000, 1, 2, 9), ("gzip (7)", 30000, 1, 1, 7), ("gzip (8)", 20000, 1, 1, 8)])
        self.assertEqual(self.rows("--group", "program"),
                         [("gzip", 50000, 2, 2, None), ("sh", 40000, 1, 2, None)])

    def test_parts_range_and_filters_count(self) -> None:
        self.assertEqual(self.rows("--group", "process", "--parts", "2"), [("gzip (8)", 20000, 1, 1, 8)])
        self.assertEqual([row[:2] for row in self.rows("--group", "program", "--time", "..10us",
                                                       "--drop", "work2")],
                         [("gzip", 20000), ("sh", 10000)])

    def test_runs_are_matched_by_name(self) -> None:
        report = self.json("diff", self.trace("a.json", 7), "--vs", self.trace("b.json", 70, slow=90),
                           "--group", "process")
        self.assertEqual([(row["name"], row["self"]["base"], row["self"]["delta"])
                          for row in report["groups"]], [("gzip", 50000, 60000), ("sh", 40000, 0)])

    def test_markdown_leaves_out_arguments(self) -> None:
        trace = self.write("secret.json", json.dumps([
            {"ph": "M", "name": "process_name", "pid": 3, "args": {"name": "/bin/db --password=hunter2"}},
            {"ph": "X", "name": "work", "pid": 3, "tid": 3, "ts": 0, "dur": 5}]))
        self.assertIn("hunter2", self.text("top", trace, "--group", "process"))
        for command in [["top", trace], ["diff", self.trace("a.json", 7), "--vs", trace]]:
            self.assertNotIn("hunter2", self.text(*command, "--group", "process", "--format", "markdown"))


class Names(CliTest):
    def names(self, *arguments: str) -> list[tuple[object, ...]]:
        return pick(self.json("top", *arguments)["functions"], "name", "self")

    def test_people_get_demangled_names(self) -> None:
        mangled = self.write("mangled", "_ZN4Cart3addEi 3\n")
        self.assertIn("Cart::add(int)", self.text("top", mangled))
        self.assertIn("_ZN4Cart3addEi", self.text("top", mangled, "--no-demangle"))
        self.assertIn("_ZN4Cart3addEi", self.text("convert", mangled, "--to", "folded"))
        self.assertEqual(self.names(mangled), [("_ZN4Cart3addEi", 3)])
        self.assertEqual(self.names(mangled, "--demangle"), [("Cart::add(int)", 3)])

    def test_merging(self) -> None:
        levels = self.write("levels", "f 3\nf;f'2 2\n")
        self.assertEqual(self.names(levels), [("f", 3), ("f'2", 2)])
        self.assertEqual(self.names(levels, "--merge-names"), [("f", 5)])

    def test_shortening(self) -> None:
        long = self.write("long", "Box<std::pair<int, int> >::put(int, char) 3\n")
        base = self.write("base", "main 1\n")
        for command in [["top"], ["tree"], ["calls", "put"], ["diff", "--base", base]]:
            self.assertIn("Box<…>::put(…)", self.text(*command, long, "--short-names"))


class MixedFormats(CliTest):
    def setUp(self) -> None:
        super().setUp()
        self.files = [self.write("cycle", CYCLE), self.write("stacks", STACKS)]

    def test_a_graph_keeps_its_figures_beside_stacks_of_another_event(self) -> None:
        report = self.json("top", *self.files, "--event", "Ir")
        self.assertEqual(sorted(pick(report["functions"], "name", "self", "inclusive")),
                         [("a", 20, 20), ("b", 30, 70), ("leaf", 40, 40), ("main", 10, 100)])
        self.assertEqual(len(report["cycles"]), 1)
        self.assertFalse(report["costs_estimated"])

    def test_stacks_stay_exact_beside_a_graph_of_another_event(self) -> None:
        report = self.json("tree", *self.files, "--event", "samples")
        self.assertFalse(report["estimated"])
        self.assertEqual({node["name"] for node in report["nodes"]},
                         {"main", "parse", "draw", "read"})

    def test_a_file_without_the_event_is_mentioned(self) -> None:
        self.assertIn("1 file has no cost in this event", self.text("top", *self.files))
        self.assertNotIn("no cost", self.text("top", "cycle"))

    def test_both_kinds_are_converted_whichever_event_is_chosen(self) -> None:
        for target in ["pprof", "callgrind"]:
            for options in [[], ["--hide", "leaf"]]:
                for event in ["Ir", "samples"]:
                    self.run_cli("convert", *self.files, "--event", event, *options, "--to", target,
                                 "-o", "both")
                    events = self.json("info", "both")["events"]
                    self.assertCountEqual(pick(events, "name", "total"),
                                          [("Ir", 100), ("samples", 100)])


class FunctionList(CliTest):
    def test_a_function_without_cost_is_a_bottom_up_root_too(self) -> None:
        graph = self.write("graph", "events: Dr\nfn=main\n1 5\ncfn=idle\ncalls=3 1\n1 0\n")
        self.assertEqual(pick(self.json("tree", graph, "--bottom-up")["nodes"], "name", "calls"),
                         [("main", 0), ("idle", 3)])


class Output(CliTest):
    def test_no_profile_that_was_read_is_overwritten(self) -> None:
        base, run = self.write("base", STACKS), self.write("runs/one", STACKS)
        for command in [["diff", "--base", base, run, "-o", base], ["top", "runs", "-o", run]]:
            self.assertIn("would overwrite", self.refusal(2, *command))
            self.assertEqual((self.folder / command[-1]).read_text(), STACKS)


class Calls(CliTest):
    def test_graph(self) -> None:
        shop = self.write("shop", GRAPH)
        report = self.json("calls", "read", shop)
        self.assertEqual(pick(report["callers"], "name", "cost", "calls"),
                         [("parse", 300, 15), ("draw", 100, 5)])
        self.assertEqual(report["callees"], [])
        self.assertRegex(self.text("calls", "read", shop), r"300 +30.00% +15 +20 +parse")

    def test_stacks_as_csv(self) -> None:
        rows = self.csv("calls", "draw", self.write("stacks", STACKS))
        self.assertEqual(pick(rows, "direction", "name", "cost", "calls"),
                         [("caller", "main", "55", ""), ("callee", "read", "20", "")])

    def test_calls_inside_a_cycle_are_marked(self) -> None:
        report = self.json("calls", "b", self.write("cycle", CYCLE))
        self.assertEqual(pick(report["callees"], "name", "recursive"),
                         [("leaf", False), ("a", True)])

    def test_an_ambiguous_name_lists_the_candidates(self) -> None:
        twins = self.write("twins", "events: Ir\nfl=a.c\nfn=init\n1 5\nfl=b.c\nfn=init\n1 7\n")
        message = self.refusal(2, "calls", "init", twins)
        self.assertRegex(message, r"init@a\.c")
        self.assertRegex(message, r"init@b\.c")
        self.assertEqual(self.json("calls", "init@b.c", twins)["self"], 7)
        self.assertIn("absent", self.refusal(2, "calls", "absent", twins))

    def test_every_listed_candidate_names_one_function(self) -> None:
        triplets = self.write("triplets", "events: Ir\nfn=init\n1 3\nfl=a.c\nfn=init\n1 5\n"
                                          "fl=data.c\nfn=init\n1 7\n")
        candidates = self.refusal(2, "calls", "init", triplets).splitlines()[1:]
        self.assertEqual([self.json("calls", name.strip(), triplets)["self"] for name in candidates],
                         [7, 5, 3])

    def test_a_name_may_start_with_a_dash(self) -> None:
        stacks = self.write("stacks", "main;-[View draw] 3\n")
        self.assertIn("main", self.text("calls", "--", "-[View draw]", stacks))


if __name__ == "__main__":
    unittest.main()
