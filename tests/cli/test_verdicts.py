"""Verdicts, gates and causes, and the ways to pass runs."""
import itertools
import json
import random
import re
import unittest

from harness import CliTest, pick

PROGRAM = {"main;audit;digest": 2500, "main;store;digest": 1500, "main;parse": 2500,
           "main;draw": 2000, "main;sort": 1500}


def graph(audit_calls=10, cost=100, events="Ir"):
    """main calls audit and store, which call the shared digest."""
    audit = audit_calls * cost
    return (f"events: {events}\nfl=a.c\nfn=main\n1 5000\ncfn=audit\ncalls=1 10\n2 {audit + 10}\n"
            f"cfn=store\ncalls=1 20\n3 {10 * cost + 10}\n"
            f"fn=audit\n10 10\ncfn=digest\ncalls={audit_calls} 30\n11 {audit}\n"
            f"fn=store\n20 10\ncfn=digest\ncalls=10 30\n21 {10 * cost}\n"
            f"fn=digest\n30 {audit + 10 * cost}\n")


class Verdicts(CliTest):
    def record(self, folder, factors=None, runs=5, speeds=0.1):
        """Runs with sampling error, on a machine whose speed varies. A factor scales the stacks
        through a function."""
        draw = random.Random(folder)
        names = []
        for run in range(runs):
            speed = 1 + speeds * (2 * run / max(runs - 1, 1) - 1)
            lines = []
            for stack, cost in PROGRAM.items():
                for name, factor in (factors or {}).items():
                    cost *= factor if name in stack.split(";") else 1
                lines.append(f"{stack} {round(draw.gauss(cost * speed, cost ** 0.5))}\n")
            names.append(self.write(f"{folder}/run-{run}.folded", "".join(lines)))
        return names

    def judge(self, factors, *options, **shape):
        report = self.json("diff", *self.record("base", **shape), "--vs",
                           *self.record("new", factors, **shape), *options)
        return report["verdict"], [cause["name"] for cause in report["causes"]]

    def pair(self, **changes):
        return [self.write("before", graph()), "--vs", self.write("after", graph(**changes))]

    def test_the_narrowest_function_is_the_cause(self):
        self.assertEqual(self.judge({"audit": 1.3}), ("slower", ["audit"]))
        self.assertEqual(self.judge({"digest": 1.3}), ("slower", ["digest"]))
        self.assertEqual(self.judge({"parse": 0.5}), ("faster", ["parse"]))
        self.assertEqual(self.judge({"parse": 1.6, "sort": 1.5}), ("slower", ["parse", "sort"]))

    def test_slower_everywhere_has_no_cause(self):
        self.assertEqual(self.judge({"main": 1.4}), ("slower", []))

    def test_a_helper_with_most_of_the_cost_does_not_hide_its_caller(self):
        costs = {"main;login;mix": 20, "main;reply;mix": 20, "main;parse": 12, "main;draw": 12,
                 "main;sort": 12}
        sides = [[self.write(f"{quote}-{run}", "".join(
            f"{stack} {cost}\n" for stack, cost in {**costs, "main;quote;mix": quote}.items()))
            for run in range(8)] for quote in (60, 78)]
        report = self.json("diff", *sides[0], "--vs", *sides[1])
        self.assertEqual((report["verdict"], pick(report["causes"], "name")), ("slower", [("quote",)]))

    def write_runs(self, side, runs):
        return [self.write(f"{side}-{run}", "".join(f"{stack} {round(cost)}\n" for stack, cost in costs.items()))
                for run, costs in enumerate(runs)]

    def judge_runs(self, base, candidate, *options):
        report = self.json("diff", *self.write_runs("base", base), "--vs",
                           *self.write_runs("new", candidate), *options)
        return report["verdict"], [cause["name"] for cause in report["causes"]]

    def test_a_steady_function_is_no_cause_just_for_being_certain(self):
        """All grows by 40%, and only digest is immune to the machine's load."""
        def run(work, load):
            return {"main;digest": 2000 * work, **{f"main;{name}": 2000 * work * load
                                                   for name in ("parse", "draw", "sort")}}

        base = [run(1, load) for load in (1, 1.4, 1.8)]
        self.assertEqual(self.judge_runs(base, [run(1.4, load) for load in (0.8, 1, 1.6)])[1], [])

    def test_a_faster_machine_does_not_hide_a_change(self):
        """As recorded, audit falls from 1.5 to 1.43 times its cost on a quiet machine."""
        def run(speed, audit):
            return {stack: 100 * cost * speed * (audit if "audit" in stack else 1)
                    for stack, cost in PROGRAM.items()}

        report = self.json("diff", *self.write_runs("base", [run(speed, 1) for speed in (1, 1.3, 2.2)]),
                           "--vs", *self.write_runs("new", [run(speed, 1.3) for speed in (1, 1.1, 1.2)]),
                           "--fail-above", "50%", "--function", "audit")
        self.assertEqual((report["verdict"], pick(report["causes"], "name")), ("slower", [("audit",)]))
        self.assertAlmostEqual(report["causes"][0]["relative"], 0.3, places=3)

    def test_a_caller_is_not_slower_because_its_neighbour_got_faster(self):
        """Only parse changes. It is noisy, and audit has more weight."""
        def run(speed, parse):
            costs = {"main;audit;digest": 45, "main;store;digest": 10, "main;draw": 12, "main;sort": 12,
                     "main;parse": 21 * parse}
            return {stack: 10000 * cost * speed for stack, cost in costs.items()}

        base = [run(*how) for how in ((1, 1), (1.5, 0.98), (2, 1.02))]
        candidate = [run(*how) for how in ((1, 0.5), (1.6, 0.49), (2, 0.51))]
        self.assertEqual(self.judge_runs(base, candidate), ("faster", ["parse"]))

    def test_speeds_are_found_when_no_two_functions_move_quite_alike(self):
        drift = {"parse": 0.97, "draw": 1.03, "sort": 1, "audit": 1.4, "store": 1.06}

        def run(speed, factors):
            return {stack: 1000 * cost * speed * factors.get(stack.split(";")[1], 1)
                    for stack, cost in PROGRAM.items()}

        speeds = (1, 1.5, 2)
        verdict, causes = self.judge_runs([run(speed, {}) for speed in speeds],
                                          [run(speed, drift) for speed in speeds])
        self.assertEqual((verdict, causes[:1]), ("slower", ["audit"]))

    def test_a_disturbed_run_counts_for_less(self):
        def run(name, audit, speed=1):
            costs = {"audit": 100 * audit, "parse": 100, "draw": 100, "sort": 100}
            starts = itertools.accumulate(costs.values(), initial=0)
            return self.write(name, json.dumps([
                {"ph": "X", "pid": 1, "tid": 1, "name": function, "ts": start * speed, "dur": cost * speed}
                for (function, cost), start in zip(costs.items(), starts)]))

        report = self.json("diff", run("a", 1), run("b", 1), run("c", 1), "--vs",
                           run("d", 1.3), run("e", 1.3), run("f", 1.11, speed=3))
        audit = next(row for row in report["functions"] if row["name"] == "audit")
        # The runs weigh 9, 9 and 1, and (18 * 1.3 + 1.11) / 19 is 1.29.
        self.assertAlmostEqual(audit["inclusive"]["steady_relative"], 0.29, places=3)

    def test_cost_that_inlining_moves_is_no_cause(self):
        def calls(own, helper, parse):
            text = (f"events: Ir\nfn=main\n1 5000\ncfn=store\ncalls=1 10\n2 {own + helper}\n"
                    f"cfn=parse\ncalls=1 20\n3 {parse}\nfn=parse\n20 {parse}\nfn=store\n10 {own}\n")
            return text + (f"cfn=digest\ncalls=9 30\n11 {helper}\nfn=digest\n30 {helper}\n" if helper else "")

        inlined = self.write("inlined", calls(4000, 0, 1000))
        for parse, expected in (1000, ("unchanged", [])), (1300, ("slower", [("parse",)])):
            report = self.json("diff", inlined, "--vs", self.write("apart", calls(100, 3900, parse)))
            self.assertEqual((report["verdict"], pick(report["causes"], "name")), expected)
        # Of digest's 7,000, only 3,100 are new.
        report = self.json("diff", inlined, "--vs", self.write("apart", calls(100, 7000, 5000)))
        self.assertEqual(report["causes"][0]["name"], "parse")

    def test_what_was_inlined_along_is_no_cause(self):
        main = "events: Ir\nfn=main\n1 5000\ncfn=store\ncalls=1 10\n2 4000\nfn=store\n"
        apart = ("10 100\ncfn=digest\ncalls=9 30\n11 3900\n"
                 "fn=digest\n30 900\ncfn=mix\ncalls=9 40\n31 3000\nfn=mix\n40 3000\n")
        report = self.json("diff", self.write("inlined", main + "10 4000\n"), "--vs",
                           self.write("apart", main + apart))
        self.assertEqual((report["verdict"], report["causes"]), ("unchanged", []))

    def test_a_significant_change_is_larger_than_its_margin(self):
        report = self.json("diff", *self.record("base", speeds=0.3), "--vs",
                           *self.record("new", {"audit": 1.2}, speeds=0.3))
        change, margin = re.search(r"grew by (.*)% ± (.*)% at equal speed", report["summary"]).groups()
        self.assertLess(float(margin), float(change))

    def test_single_runs_claim_little(self):
        self.assertEqual(self.judge({"parse": 1.35}, runs=1, speeds=0), ("inconclusive", []))
        self.assertEqual(self.judge({"main": 1.7}, runs=1, speeds=0), ("inconclusive", []))
        self.assertEqual(self.judge({"parse": 3}, runs=1, speeds=0)[1], ["parse"])

    def test_equal_code(self):
        self.assertEqual(self.judge({}, speeds=0), ("unchanged", []))
        self.assertEqual(self.judge({}), ("inconclusive", []))

    def test_inconclusive_says_what_would_tell(self):
        runs = [self.write(f"run{index}", f"main {cost}\n")
                for index, cost in enumerate([100, 110, 90, 100, 700, 100])]
        command = ["diff", *runs[:3], "--vs", *runs[3:], "--fail-above", "5%"]
        report = self.json(*command)
        # The pooled variance is 60,050, and 2 * 60,050 * (2.8 / 200) ** 2 + 1 is 24.5.
        self.assertEqual(pick([report], "verdict", "runs_needed", "gate", "threshold"),
                         [("inconclusive", 25, "passed", 0.05)])
        self.assertIn("25 runs", self.text(*command))
        self.run_cli(*command, "--fail-inconclusive", status=3)

    def test_exact_counts_need_one_run(self):
        report = self.json("diff", *self.pair(audit_calls=30))
        self.assertEqual((report["verdict"], report["runs_needed"]), ("slower", None))
        self.assertEqual(pick(report["causes"], "name", "delta", "reason", "callee", "path"),
                         [("audit", 2000, "dearer calls", "digest", ["main", "audit"])])
        self.assertEqual(pick(self.json("diff", *self.pair(cost=150))["causes"], "name", "reason"),
                         [("digest", "dearer calls")])
        self.assertEqual(self.json("diff", *self.pair())["verdict"], "unchanged")

    def test_gate_on_calls(self):
        gate = ["--fail-above", "0%", "--function", "digest", "--calls"]
        self.run_cli("diff", *self.pair(cost=150), *gate)
        self.run_cli("diff", *self.pair(audit_calls=11), *gate, status=3)

    def test_every_format_has_the_gate_and_the_warnings(self):
        cut = self.write("cut", graph().replace("fn=digest\n30 2000\n", "fn=digest\n30 ?!\n"))
        for name in "text", "json", "csv", "markdown":
            result = self.run_cli("diff", self.write("before", graph()), "--vs", cut,
                                  "--fail-above", "7%", "--format", name, status=1)
            self.assertRegex(result.stdout.decode(), r"(?i)failed", name)
            self.assertRegex(result.stdout.decode(), r"7%|0\.07", name)
            self.assertRegex(result.stdout.decode(), r"cut[:,]", name)

    def test_markdown_folds_the_rest_away(self):
        shown, folded = self.text("diff", *self.pair(audit_calls=30), "--format", "markdown"
                                  ).split("<details>")
        self.assertRegex(shown, r"(?s)^## Slower.*main → audit")
        self.assertRegex(folded, r"(?s)digest.*</details>")

    def test_passing_runs(self):
        base, new = self.record("base", runs=4), self.record("new")
        for runs in [*base, "--vs", *new], ["base", "--vs", "new"], ["--base", "base/", "new/"]:
            self.assertEqual(pick([self.json("diff", *runs)], "base_runs", "runs"), [(4, 5)])
        self.assertIn("--vs", self.refusal(2, "diff", "--base", *base, *new))
        self.assertIn("--vs", self.refusal(2, "diff", *base, "--vs"))
        self.assertEqual(self.json("diff", "--base", base[0], *base[1:])["runs"], 3)

    def test_baselines_that_are_named_one_by_one(self):
        for name in "run-1a", "run-2a", "run-2b", "run-3a", "new-1":
            self.write(name, "main 100\n")
        named = ["diff", "--base", "run-1a", "--base", "run-2a", "run-2b"]
        self.assertEqual(pick([self.json(*named, "run-3a")], "base_runs", "runs"), [(2, 2)])
        self.assertIn("--vs", self.refusal(2, *named, "new-1"))
        self.assertIn("--vs", self.refusal(2, "diff", "--base", "new-1", "--base", *self.record("base"),
                                           *self.record("pr")))

    def test_a_candidate_is_not_read_into_the_baseline(self):
        report = self.json("diff", "--base", self.write("callgrind.out", graph()),
                           self.write("callgrind.out.2", graph(audit_calls=30)))
        self.assertEqual((report["base_total"], report["total"]), (7020, 9020))

    def test_a_side_that_lacks_the_event(self):
        both = self.write("both", "events: Ir Dr\nfn=a\n1 9 4\n")
        zero = self.write("zero", "events: Ir Dr\nfn=a\n1 9 0\n")
        lacking = self.write("lacking", "events: Ir\nfn=a\n1 9\n")
        self.assertEqual(self.json("diff", both, "--vs", zero, "--event", "Dr")["total"], 0)
        for runs in [both, "--vs", lacking], [lacking, "--vs", both]:
            self.assertIn("lacking", self.refusal(2, "diff", *runs, "--event", "Dr"))

    def test_per_operation(self):
        runs = self.pair(audit_calls=30)
        self.assertEqual(pick([self.json("diff", *runs, "--per", "digest")],
                              "base_total", "total", "verdict"), [(7020 / 20, 9020 / 40, "faster")])
        self.assertEqual(pick([self.json("diff", *runs, "--per", "10,5")], "base_total", "total"),
                         [(702, 1804)])
        tree = self.json("tree", *runs, "--per", "10,5")
        self.assertEqual((tree["base_total"], tree["total"]), (702, 1804))
        self.assertIn("above 0", self.refusal(2, "diff", *runs, "--per", "10,0"))

    def test_idle_time_is_left_out(self):
        def service(name, busy):
            nodes = [{"id": id, "callFrame": {"functionName": function, "url": ""}, "children": below}
                     for id, function, below in [(1, "(root)", [2, 3]), (2, "(idle)", []),
                                                 (3, "handle", [])]]
            return self.write(name, json.dumps({
                "nodes": nodes, "startTime": 0, "endTime": 10_001_000,
                "samples": [3] * busy + [2] * (10_000 - busy), "timeDeltas": [1000] * 10_000}))

        runs = [service("before", 500), "--vs", service("after", 1500)]
        self.assertEqual(self.json("diff", *runs)["verdict"], "slower")
        self.assertIn("(idle), is left out", self.text("diff", *runs))

    def test_the_format_does_not_change_the_verdict(self):
        runs = [self.write("before", "_ZN4cart3sum17h0123456789abcdefE 500\n"), "--vs",
                self.write("after", "_ZN4cart3sum17hfedcba9876543210E 500\n")]
        for name in "text", "json", "csv":
            self.text("diff", *runs, "--fail-above", "5%", "--function", "^cart::sum$", "--format", name)

    def test_rename(self):
        before = self.write("before", "main;step_1 5\nmain;step_2 6\n")
        rule = ["--rename", r"^(step)_\d+$=\1"]
        self.assertEqual(pick(self.json("top", before, *rule)["functions"], "name", "self")[0],
                         ("step", 11))
        report = self.json("diff", before, "--vs", self.write("after", "main;step_7 11\n"), *rule)
        self.assertEqual({row["status"] for row in report["functions"]}, {"same"})
        self.assertIn("REGEX=TEXT", self.refusal(2, "top", before, "--rename", "step"))

    def test_groups_calls_and_lines(self):
        runs = self.pair(audit_calls=30)
        group = self.json("diff", *runs, "--group", "file")["groups"][0]
        self.assertEqual((group["name"], group["self"]["delta"]), ("a.c", 2000))
        callers = self.json("calls", "digest", *runs)["callers"]
        self.assertEqual([(row["name"], row["cost"]["delta"], row["calls"]) for row in callers],
                         [("audit", 2000, {"base": 10, "new": 30}),
                          ("store", 0, {"base": 10, "new": 10})])
        lines = self.json("annotate", "audit", *runs)["lines"]
        self.assertEqual([(row["line"], row["inclusive"]["delta"]) for row in lines],
                         [(10, 0), (11, 2000)])

    def test_a_picture_says_its_runs_and_verdict(self):
        picture = self.text("flamegraph", *self.record("base"), "--vs", *self.record("new", {"audit": 2}))
        self.assertRegex(picture, "Slower.*5 runs against 5")

    def test_a_picture_is_named_after_the_candidate(self):
        old, new = (self.write(name, f"cmd: ./{name}\nevents: Ir\nfn=main\n1 {cost}\ntotals: {cost}\n")
                    for name, cost in [("old-shop", 10), ("new-shop", 20)])
        self.assertIn(">new-shop · ", self.text("flamegraph", old, "--vs", new))


if __name__ == "__main__":
    unittest.main()
