"""overview: its tables and findings, on profiles whose figures are worked out beforehand."""
import json
import unittest
from typing import Any

from harness import DATA, GRAPH, STACKS, CliTest, pick

# Total 1000. The allocator has 250 + 50, as the lock within malloc is its cost.
JOBS = """\
main;parse 200
main;parse;malloc 150
main;parse;malloc;pthread_mutex_lock 100
main;draw;free 50
main;draw;pthread_mutex_lock 60
main;draw;memcpy 99
main;draw 341
"""

# "add" runs 20,000 times for 10 instructions each, and "sum" makes 15,000 of the calls.
TINY = """\
events: Ir
fl=/src/main.c
fn=main
1 50000
cfn=sum
calls=1 10
2 {sum}
cfn=add
calls={few} 20
3 50000
fn=sum
10 150000
cfn=add
calls={many} 20
11 150000
fn=add
20 200000
"""


def workers(*costs: int, names: tuple[str, ...] = ()) -> str:
    """A trace of threads that start together. Each spends 10 ms in fetch and the rest in grind."""
    events: list[dict[str, Any]] = []
    for index, cost in enumerate(costs):
        thread = {"pid": 7, "tid": 8 + index}
        name = names[index] if names else f"worker-{index}"
        events += [{"ph": "M", "name": "thread_name", "args": {"name": name}, **thread},
                   {"ph": "X", "name": "run", "ts": 0, "dur": cost * 1000, **thread},
                   {"ph": "X", "name": "fetch", "ts": 0, "dur": 10000, **thread},
                   {"ph": "X", "name": "grind", "ts": 10000, "dur": (cost - 10) * 1000, **thread}]
    return json.dumps(events)


def processes(*commands: str) -> str:
    """A trace in which the n-th process takes n milliseconds."""
    events: list[dict[str, Any]] = []
    for pid, command in enumerate(commands, 1):
        events += [{"ph": "M", "name": "process_name", "args": {"name": command}, "pid": pid},
                   {"ph": "X", "name": f"job{pid}", "ts": 0, "dur": pid * 1000, "pid": pid,
                    "tid": pid}]
    return json.dumps(events)


class OverviewTest(CliTest):
    def overview(self, text: str, *options: str) -> Any:
        return self.json("overview", self.write("profile", text), *options)

    def kinds(self, text: str, *options: str) -> list[str]:
        return [finding["kind"] for finding in self.overview(text, *options)["findings"]]


class Tables(OverviewTest):
    def test_own_functions_and_lines_answer_for_their_libraries(self) -> None:
        report = self.overview(GRAPH)
        self.assertEqual(pick(report["functions"], "name", "cost", "self", "callee", "callee_cost"),
                         [("parse", 500, 200, "read", 300), ("draw", 400, 300, "read", 100),
                          ("main", 100, 100, None, None)])
        self.assertCountEqual(pick(report["lines"], "file", "line", "cost"),
                              [("/src/parse.c", 11, 300), ("/src/main.c", 20, 300),
                               ("/src/parse.c", 10, 200), ("/src/main.c", 21, 100),
                               ("/src/main.c", 1, 100)])
        self.assertEqual(pick(report["objects"], "name", "self"),
                         [("/opt/shop", 600), ("/usr/lib/libc.so.6", 400)])
        self.assertEqual(pick(report["hot_path"], "name", "inclusive"),
                         [("main", 1000), ("parse", 500), ("read", 300)])
        self.assertTrue(report["estimated"])

    def test_follows_the_event_the_filters_and_my_code(self) -> None:
        self.assertEqual(self.overview(GRAPH, "--event", "Dr")["functions"][0]["cost"], 50)
        self.assertEqual(pick(self.overview(STACKS, "--drop", "draw")["hot_path"], "name", "inclusive"),
                         [("main", 45), ("parse", 40), ("read", 30)])
        self.assertEqual(pick(self.overview(STACKS, "--my-code-hide", "read")["functions"], "name", "cost"),
                         [("draw", 55), ("parse", 40), ("main", 5)])

    def test_folds_a_trunk_for_people_only(self) -> None:
        trunk = ";".join(f"boot{i}" for i in range(30))
        stacks = f"{trunk};serve;render 90\n{trunk};serve 10\n"
        self.assertEqual(len(self.overview(stacks)["hot_path"]), 32)
        text = self.text("overview", "profile")
        self.assertIn("… 29 frames", text)
        self.assertNotIn("boot3", text)

    def test_many_processes_are_gathered_by_name(self) -> None:
        rows = self.overview(processes("make", *["cc"] * 7))["processes"]
        self.assertEqual(pick(rows, "name", "pid", "count")[0], ("cc ×7", None, 7))
        self.assertEqual(len(self.overview(processes(*["rank"] * 8))["processes"]), 8)

    def test_processes(self) -> None:
        trace = processes("make", "cc", "ld")
        self.assertEqual(pick(self.overview(trace)["processes"], "name", "pid", "cost"),
                         [("ld (3)", 3, 3e6), ("cc (2)", 2, 2e6), ("make (1)", 1, 1e6)])
        self.assertEqual(pick(self.overview(trace, "--time", "1.5ms..")["processes"], "pid", "cost"),
                         [(3, 1.5e6), (2, 0.5e6)])
        self.assertEqual(self.overview(trace, "--parts", "2")["processes"], [])

    def test_says_nothing_where_there_is_nothing_to_say(self) -> None:
        text = self.text("overview", self.write("plain.folded", STACKS))
        self.assertIn("Hot Path", text)
        for title in "Findings", "Lines", "Objects", "Processes":
            self.assertNotIn(title, text)
        self.assertNotIn("Hot Path", self.text("overview", "plain.folded", "--drop", "main"))


class Findings(OverviewTest):
    def test_shares(self) -> None:
        findings = self.overview(JOBS)["findings"]
        self.assertEqual(pick(findings, "kind", "cost", "share", "function", "function_cost", "callee"),
                         [("allocator", 300, 0.3, "parse", 250, "malloc"),
                          ("locks", 60, 0.06, "draw", 60, "pthread_mutex_lock")])
        self.assertIn("30.0% of the cost", findings[0]["summary"])
        self.assertIn("“parse” accounts for 83.3%", findings[0]["summary"])
        self.assertEqual(self.kinds(JOBS, "--drop", "parse"), ["copying", "locks"])

    def test_each_job(self) -> None:
        for kind, frames in [("collector", "runtime.mallocgc;runtime.gcAssistAlloc"),
                             ("compiler", "v8::internal::compiler::Pipeline::Run"),
                             ("waiting", "nanosleep"), ("exceptions", "__cxa_throw;_Unwind_Find_FDE"),
                             ("loading", "_dl_start"), ("kernel", "vfs_read_[k]")]:
            with self.subTest(kind):
                findings = self.overview(f"main;work;{frames} 30\nmain 70\n")["findings"]
                self.assertEqual(pick(findings, "kind", "cost", "function"), [(kind, 30, "work")])
                self.assertEqual(self.kinds(f"main;work;{frames} 30\nmain 700\n"), [])

    def test_slow_process(self) -> None:
        trace = [{"ph": "X", "name": "solve", "ts": 0, "dur": length, "pid": pid, "tid": pid}
                 for pid, length in enumerate([1000, 2500, 1000, 1000], 1)]
        self.assertEqual(pick(self.overview(json.dumps(trace))["findings"], "kind", "parts", "median"),
                         [("slow-process", "2", 1e6)])

    def test_own_function_with_a_known_name(self) -> None:
        self.assertEqual(self.kinds(GRAPH.replace("fn=draw", "fn=free")), [])

    def test_tiny_calls(self) -> None:
        [finding] = self.overview(TINY.format(sum=300000, few=5000, many=15000))["findings"]
        self.assertEqual(pick([finding], "kind", "callee", "count", "cost", "share", "function"),
                         [("tiny-calls", "add", 20000, 200000, 0.5, "sum")])
        self.assertIn("75.0% of the calls", finding["summary"])
        self.assertEqual(self.kinds(TINY.format(sum=300000, few=50, many=150)), [])

    def test_code_without_symbols(self) -> None:
        [finding] = self.overview("main;0x7f00aa 30\nmain;[unknown] 10\nmain 60\n")["findings"]
        self.assertEqual(pick([finding], "kind", "cost"), [("no-symbols", 40)])

    def test_slow_thread(self) -> None:
        [finding] = self.overview(workers(100, 102, 300, 98))["findings"]
        self.assertEqual(pick([finding], "kind", "cost", "median", "count", "parts", "function",
                              "function_cost"),
                         [("slow-thread", 300e6, 100e6, 3, "3", "grind", 200e6)])
        self.assertIn("3.0 times the median of its 3 peers", finding["summary"])

    def test_threads_that_are_no_slow_peers(self) -> None:
        self.assertEqual(self.kinds(workers(100, 102, 140, 98)), [])
        self.assertEqual(self.kinds(workers(100, 300)), [])
        self.assertEqual(self.kinds(workers(100, 100, 300, names=("io-1", "io-2", "main"))), [])
        self.assertEqual(self.kinds(workers(100, 102, 300, 98), "--time", "..90ms"), [])

    def test_memory(self) -> None:
        # The program frees everything, and its allocations are no cost of the allocator.
        kiosk = self.json("overview", DATA / "memory/kiosk.heaptrack.zst")["findings"]
        self.assertEqual(pick(kiosk, "kind", "event", "function"),
                         [("temporary", "temporary", "parse_request")])
        # Its one block that is never freed has 25 bytes.
        made = self.json("overview", DATA / "sysprof/made.syscap")["findings"]
        self.assertEqual(pick(made, "kind", "cost", "function"), [("leak", 25, "draw")])

    def test_java_locks_show_beside_cpu_samples(self) -> None:
        path = DATA / "jfr/shop.jfr.gz"
        [finding] = self.json("overview", path)["findings"]
        self.assertEqual(pick([finding], "kind", "function", "cost"),
                         [("blocked", "Shop.book()", self.json("top", path, "--event", "monitor-enter")["total"])])

    def test_time_off_the_cpu(self) -> None:
        # The binaries of this recording are gone, of which the command warns.
        result = self.run_cli("overview", DATA / "perf-data/waits.data", "--format", "json")
        findings = json.loads(result.stdout)["findings"]
        self.assertEqual(pick(findings, "kind"), [("off-cpu",), ("pre-empted",)])
        self.assertNotIn("[pre-empted]", [finding["function"] for finding in findings])

    def test_cache_misses(self) -> None:
        graph = "events: Ir DLmr\nfl=a.c\nfn=walk\n1 10000 {}\n"
        self.assertEqual(self.kinds(graph.format(26)), ["cache-misses"])
        self.assertEqual(self.kinds(graph.format(24)), [])

    def test_baseline(self) -> None:
        old = self.write("old", "main;parse;malloc 5\nmain;parse 40\n")
        report = self.overview("main;parse;malloc 60\nmain;parse 40\n", "--base", old)
        self.assertEqual(pick(report["findings"], "kind", "base", "cost"), [("allocator", 5, 60)])
        self.assertEqual(pick(report["functions"], "name", "base", "cost"), [("parse", 45, 100)])


class Sharing(OverviewTest):
    def test_markdown_has_no_arguments(self) -> None:
        self.write("trace", processes("/bin/db --key s3cret", "cc"))
        self.write("threads", workers(100, 100, 300, names=tuple(f"w{i} --key s3cret" for i in range(3))))
        self.write("spy", 'process 12:"python app.py s3cret";malloc 50\n'
                          'process 12:"python app.py s3cret" 50\n')
        for name in "trace", "threads", "spy":
            with self.subTest(name):
                self.assertIn("s3cret", self.text("overview", name))
                self.assertNotIn("s3cret", self.text("overview", name, "--format", "markdown"))

    def test_names_stay_text(self) -> None:
        self.write("odd", "main;a|*b*\x1b;malloc 50\nmain 50\n")
        markdown = self.text("overview", "odd", "--format", "markdown")
        self.assertIn("### Findings", markdown)
        self.assertNotIn("a|*b*", markdown)
        self.assertNotIn("\x1b", markdown + self.text("overview", "odd"))


if __name__ == "__main__":
    unittest.main()
