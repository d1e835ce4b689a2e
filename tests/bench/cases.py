"""What is measured. Each section yields the rows of one table."""

import functools
import re
import shutil
import statistics
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import heap_writers
import measure
import startup
import synthetic
from measure import Command, Failure, Median, Run, Trial

Row = list[str]
# A title, and what makes the other cells of its row, or else several whole rows.
Case = tuple[str, Callable[[], Row | Iterator[Row]]]

WITH_DISPLAY = Path(__file__).resolve().parent.parent / "app" / "harness" / "with-display"
BARE_PARSE = "JSON.parse(require('fs').readFileSync(process.argv[1], 'utf8'))"
TIMED_WORKLOADS = ["tsc.cpuprofile", "tsc.perf.txt", "clang.json"]
WORKLOADS = ["parts.callgrind", "contexts.callgrind", *TIMED_WORKLOADS, "tsc.folded"]


@dataclass
class Bench:
    build: Path
    workloads: Path
    repeat: int
    patience: float
    skipped_peers: set[str] = field(default_factory=set)

    def program(self, path: str) -> Path:
        if not (self.build / path).exists():
            raise Failure(f"{path} is not built")
        return self.build / path

    def cli(self, *arguments: str | Path) -> Command:
        return [self.program("src/cli/emberscope-cli"), *arguments]

    def workload(self, name: str) -> Path:
        path = self.workloads / name
        if not path.exists():
            raise Failure(f"{name} is not recorded")
        measure.warm(path)
        return path

    def derived(self, name: str, write: Callable[[Path], object]) -> Path:
        """A file that is made at first need, and then kept beside the workloads."""
        path = self.workloads / "derived" / name
        if not path.exists():
            print(f"making {path}", file=sys.stderr)
            draft = path.with_name("unfinished-" + name)
            shutil.rmtree(draft, ignore_errors=True)
            path.parent.mkdir(exist_ok=True)
            write(draft)
            draft.rename(path)
        return path

    def as_pprof(self, source: Path) -> Path:
        return self.derived(
            source.name + ".pb.gz",
            lambda path: measure.run(self.cli("convert", source, "--to", "pprof", "-o", path)),
        )

    def medians(self, *commands: Command) -> list[Median]:
        trials = [functools.partial(measure.run, command) for command in commands]
        return measure.alternate(trials, self.repeat, self.patience)

    def analyse(self, work: str, *paths: Path) -> Mapping[str, Sequence[float]]:
        program = self.program("tests/bench/bench-analysis")
        return measure.read_figures([program, work, str(self.repeat), *paths])

    def drive_window(self, work: str, path: Path) -> list[Mapping[str, Sequence[float]]]:
        program = self.program("tests/bench/bench-window")
        return [measure.read_figures([WITH_DISPLAY, program, work, path])
                for _ in range(self.repeat)]


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s" if seconds >= 10 else f"{seconds:.2f} s"
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def describe(run: Run) -> str:
    return duration(run.seconds) + (f", {run.megabytes:,.0f} MB" if run.megabytes else "")


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


# Beside the peers


@dataclass(frozen=True)
class Rival:
    program: str  # looked for on PATH
    title: str
    speed: float  # the target: so many times as fast,
    memory: float = 0  # in at most this share of the memory, unless it is 0


def race(bench: Bench, ours: Trial, theirs: Trial, rival: Rival) -> Row:
    target = f"{rival.speed:g}×" + (f", {rival.memory:.0%}" if rival.memory else "")
    if shutil.which(rival.program) is None:
        bench.skipped_peers.add(rival.program)
        (alone,) = measure.alternate([ours], bench.repeat, bench.patience)
        return [describe(alone), rival.title, "skipped", "", "", target]
    own, peer = measure.alternate([ours, theirs], bench.repeat, bench.patience)
    speed = peer.seconds / own.seconds
    memory = own.megabytes / peer.megabytes if rival.memory else 0
    return [
        describe(own),
        rival.title,
        describe(peer) + (f" ({peer.runs} of {own.runs} runs)" if peer.runs < own.runs else ""),
        f"{speed:.1f}×",
        f"{memory:.0%}" if rival.memory else "",
        f"{target}: {verdict(speed >= rival.speed and memory <= rival.memory)}",
    ]


def race_commands(bench: Bench, command: str, path: Path, rival: Rival, *arguments: str) -> Row:
    return race(
        bench,
        lambda: measure.run(bench.cli(command, path)),
        lambda: measure.run([rival.program, *arguments, path]),
        rival,
    )


def race_windows(bench: Bench) -> Row:
    path = bench.workload("parts.callgrind")
    return race(
        bench,
        lambda: startup.time_to_picture([bench.program("src/app/emberscope"), path]),
        lambda: startup.time_to_title(["kcachegrind", path], path.name),
        Rival("kcachegrind", "KCachegrind", 5),
    )


def toggle_parts(bench: Bench) -> Row:
    # The program toggles many times over, so one run is enough.
    seconds = statistics.median(bench.analyse("toggle", bench.workload("parts.callgrind"))["toggle"])
    return [duration(seconds), "", "", "", "", f"16 ms: {verdict(seconds <= 0.016)}"]


def race_pprof(bench: Bench) -> Row:
    path = bench.as_pprof(bench.workload("tsc.perf.txt"))
    arguments = ["tool", "pprof", "-top", "-symbolize=none"]
    return race_commands(bench, "top", path, Rival("go", "`go tool pprof -top`", 10), *arguments)


def race_saved(bench: Bench, name: str) -> Row:
    original = bench.workload(name)
    saved = bench.derived(
        name + ".ember",
        lambda path: measure.run(bench.cli("convert", original, "--to", "ember", "-o", path)),
    )
    own, other = bench.medians(bench.cli("top", saved), bench.cli("top", original))
    speed = other.seconds / own.seconds
    size = saved.stat().st_size / original.stat().st_size
    met = verdict(speed >= 5 and size <= 0.1)
    return [describe(own), "its original", describe(other), f"{speed:.1f}×",
            f"{size:.1%} of its size", f"5×, 10%: {met}"]


def race_perf_report(bench: Bench, name: str, speed: float, *options: str) -> Row:
    arguments = ["--children", "-g", "none", *options]
    rival = Rival("perf", f"`perf report {' '.join(arguments)}`", speed, 1.5)
    path = bench.workload(name)
    return race_commands(bench, "top", path, rival, "report", "--stdio", *arguments, "-i")


def race_hotspot(bench: Bench, name: str) -> Row:
    path = bench.workload(name)
    return race(
        bench,
        lambda: startup.time_to_picture([bench.program("src/app/emberscope"), path]),
        lambda: startup.time_to_picture(["hotspot", path]),
        Rival("hotspot", "Hotspot", 2),
    )


def open_small_recording(bench: Bench) -> Row:
    command: Command = [bench.program("src/app/emberscope"), bench.workload("threads.data")]
    (own,) = measure.alternate(
        [lambda: startup.time_to_picture(command)], bench.repeat, bench.patience
    )
    return [describe(own), "", "", "", "", f"1 s: {verdict(own.seconds <= 1)}"]


def peers(bench: Bench) -> Iterator[Case]:
    def case(command: str, name: str, rival: Rival, *arguments: str) -> Case:
        return f"`{command} {name}`", lambda: race_commands(
            bench, command, bench.workload(name), rival, *arguments
        )

    cgview = Rival("cgview", "cgview", 13, 0.25)
    collapse = Rival("stackcollapse-perf.pl", "stackcollapse-perf.pl", 40, 1)
    parse = "node's bare `JSON.parse`"
    yield case("top", "parts.callgrind", cgview)
    yield case("top", "contexts.callgrind", cgview)
    yield "Start to first drawn profile, `parts.callgrind`", lambda: race_windows(bench)
    yield "Toggle a part of `parts.callgrind`", lambda: toggle_parts(bench)
    yield "`top perf.data`", lambda: race_perf_report(bench, "perf.data", 10)
    yield "`top dwarf.data`", lambda: race_perf_report(bench, "dwarf.data", 2, "--no-inline")
    yield "Start to first drawn profile, `threads.data`", lambda: open_small_recording(bench)
    yield "Start to first drawn profile, `dwarf.data`", lambda: race_hotspot(bench, "dwarf.data")
    for recording in "words.heaptrack.zst", "python.heaptrack.zst":
        yield case("top", recording, Rival("heaptrack_print", "heaptrack_print", 5, 1))
    yield case("top", "tsc.perf.txt", collapse)
    yield case("flamegraph", "tsc.folded", Rival("flamegraph.pl", "flamegraph.pl", 40, 0.25))
    yield case("top", "tsc.cpuprofile", Rival("node", parse, 4, 0.25), "-e", BARE_PARSE)
    yield case("top", "clang.json", Rival("node", parse, 3, 0.5), "-e", BARE_PARSE)
    printing = ["print", "--events", "jdk.ExecutionSample"]
    yield case("top", "javac.jfr", Rival("jfr", f"`jfr {' '.join(printing)}`", 10, 1), *printing)
    yield "`top` of `tsc.cpuprofile` as `.ember`", lambda: race_saved(bench, "tsc.cpuprofile")
    yield "`top` of `tsc.perf.txt` as pprof", lambda: race_pprof(bench)


# Inside the program


def filter_row(bench: Bench, name: str) -> Row:
    figures = dict(bench.analyse("filter", bench.workload(name)))
    (nodes,) = figures.pop("nodes")
    medians = {step: statistics.median(seconds) for step, seconds in figures.items()}
    per_million = max(medians.values()) / max(nodes / 1e6, 1)
    steps = ["focus", "hide", "fold", "drop", "collapse-recursion", "prune", "range"]
    return [
        f"{nodes:,.0f}",
        *(duration(medians[step]) for step in steps),
        f"{duration(per_million)}: {verdict(per_million <= 0.1)}",
    ]


def draw_row(bench: Bench, name: str) -> Row:
    figures = bench.analyse("draw", bench.workload(name))
    return [f"{figures['nodes'][0]:,.0f}"] + [
        duration(statistics.median(figures[f"{kind} {width}"]))
        for kind in ("flame", "treemap")
        for width in (960, 1920, 3840)
    ]


def compare_row(bench: Bench, base: str, candidate: str) -> Row:
    paths = bench.workload(base), bench.workload(candidate)
    commands = bench.cli("top", *paths), bench.cli("diff", "--base", *paths)
    loading, comparing = bench.medians(*commands)
    ratio = comparing.seconds / loading.seconds
    return [describe(loading), describe(comparing), f"{ratio:.2f}×: {verdict(ratio <= 1.3)}"]


def comparisons(bench: Bench) -> Iterator[Case]:
    for base, candidate in [
        ("parts.callgrind", "contexts.callgrind"),
        ("tsc.cpuprofile", "tsc.perf.txt"),
    ]:
        yield f"`{base}`, `{candidate}`", functools.partial(compare_row, bench, base, candidate)


def frames_row(bench: Bench, name: str) -> Row:
    runs = bench.drive_window("frames", bench.workload(name))
    steps = ["zoom", "hover", "search", "sort", "scroll", "timeline"]
    # A profile without times has no timeline.
    done = [step for step in steps if f"{step} own" in runs[0]]

    def across_runs(kind: str, of_steps: list[str], share: float) -> float:
        return statistics.median(
            measure.percentile(
                [seconds for step in of_steps for seconds in run.get(f"{step} {kind}", [0])], share
            )
            for run in runs
        )

    typical = {step: across_runs("own", [step], 0.95) for step in done}
    stalls = [across_runs("stall", done, 1), across_runs("stall", ["load"], 1)]
    return [
        *(duration(typical[step]) if step in done else "" for step in steps),
        *map(duration, [across_runs("own", done, 1), *stalls, across_runs("whole", done, 0.95)]),
        verdict(max(typical.values()) < 0.016 and max(stalls) <= 0.1),
    ]


def selection(bench: Bench) -> Iterator[Row]:
    runs = bench.drive_window("select", bench.workload("parts.callgrind"))
    for step in runs[0]:
        # A call graph has no times, so its Timeline is an empty page.
        if match := re.fullmatch("select Ember(?!Timeline)(.*?)(View|Pane)?", step):
            typical = statistics.median(statistics.median(run[step]) for run in runs)
            slowest = statistics.median(max(run[step]) for run in runs)
            rest = statistics.median(max(run[step.replace("select", "rest")]) for run in runs)
            # The two graphs wait for dot, and have no target.
            judged = "" if re.search("Graph|Flow", step) else f": {verdict(slowest <= 0.1)}"
            title = re.sub("(?<=.)(?=[A-Z])", " ", match[1])
            yield [title, duration(typical), duration(slowest) + judged, duration(rest)]


# Growth


def growth_row(bench: Bench, small: Path, large: Path, command: Sequence[str] = ("top",)) -> Row:
    return describe_growth(*bench.medians(bench.cli(*command, small), bench.cli(*command, large)))


def describe_growth(one: Median, ten: Median) -> Row:
    return [
        describe(one),
        describe(ten),
        f"{ten.seconds / one.seconds:.1f}×",
        f"{ten.megabytes / one.megabytes:.1f}×",
    ]


def files_row(bench: Bench, *command: str) -> Row:
    def name_files(count: int) -> Command:
        folder = bench.derived(f"graphs-{count}", lambda path: synthetic.write_own_graphs(path, count))
        return bench.cli(*command, *sorted(folder.iterdir()))

    return describe_growth(*bench.medians(name_files(800), name_files(8_000)))


def runs_row(bench: Bench) -> Row:
    def name_runs(count: int) -> Command:
        folder = bench.derived(f"graphs-{count}", lambda path: synthetic.write_own_graphs(path, count))
        runs = sorted(folder.iterdir())
        return bench.cli("diff", *runs[: count // 2], "--vs", *runs[count // 2 :])

    return describe_growth(*bench.medians(name_runs(100), name_runs(1_000)))


def inlined_row(bench: Bench) -> Row:
    def seconds(count: int) -> float:
        path = bench.derived(f"inlined-{count}", lambda path: synthetic.write_inlined(path, count))
        return statistics.median(run["files shown"][0] for run in bench.drive_window("files", path))

    one, ten = seconds(5_000), seconds(50_000)
    return [duration(one), duration(ten), f"{ten / one:.1f}×", ""]


def growth(bench: Bench) -> Iterator[Case]:
    take_walk = functools.cache(synthetic.take_walk)
    formats = synthetic.FORMATS | heap_writers.FORMATS

    def sampled(title: str, count: int) -> Path:
        if title == "pprof":
            return bench.as_pprof(sampled("folded", count))
        return bench.derived(
            f"{title.lower().replace(' ', '-')}-{count}",
            lambda path: path.write_bytes(b"".join(formats[title](take_walk(count)))),
        )

    def reader_row(title: str) -> Row:
        return growth_row(bench, sampled(title, 50_000), sampled(title, 500_000))

    def count_row(noun: str, count: int, write: Callable[[Path, int], None]) -> Row:
        def make(size: int) -> Path:
            return bench.derived(f"{noun.split()[-1]}-{size}", lambda path: write(path, size))

        return growth_row(bench, make(count // 10), make(count))

    for title in [*formats, "pprof"]:
        yield f"{title}, 500,000 samples", functools.partial(reader_row, title)
    for noun, count, write in [
        ("parts", 10_000, synthetic.write_parts),
        ("DFTracer ranks", 1_000, synthetic.write_ranks),
        ("functions", 1_000_000, synthetic.write_functions),
    ]:
        yield f"{count:,} {noun}", functools.partial(count_row, noun, count, write)

    yield "8,000 files as arguments", lambda: files_row(bench, "top")
    yield "`tree --by-part`, 8,000 call graphs", lambda: files_row(bench, "tree", "--by-part")
    yield "`diff`, 500 runs a side with functions of their own", lambda: runs_row(bench)
    yield "Source and its menu, a function from 50,000 files", lambda: inlined_row(bench)

    def nested_spans(depth: int) -> Path:
        return bench.derived(f"nest-{depth}", lambda path: synthetic.write_nest(path, depth))

    yield "`flamegraph --flamechart`, 30,000 nested spans", lambda: growth_row(
        bench, nested_spans(3_000), nested_spans(30_000), ("flamegraph", "--flamechart")
    )


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    columns: str  # with "|" between them
    list_cases: Callable[[Bench], Iterator[Case]]


def on_each(
    names: list[str], row: Callable[[Bench, str], Row]
) -> Callable[[Bench], Iterator[Case]]:
    return lambda bench: ((f"`{name}`", functools.partial(row, bench, name)) for name in names)


SECTIONS = [
    Section(
        "peers",
        "Beside other programs",
        "Work|Emberscope|Peer|Its figures|Speed|Memory|Target",
        peers,
    ),
    Section(
        "filters",
        "Filters and time ranges",
        "Profile|Nodes|Focus|Hide|Fold|Drop|Collapse|Prune|Range"
        "|Slowest, per million nodes if there are more (target 100 ms)",
        on_each(TIMED_WORKLOADS, filter_row),
    ),
    Section(
        "drawing",
        "Laying out and painting one frame, by window width",
        "Profile|Nodes|Flame 960|1920|3840|Treemap 960|1920|3840",
        on_each(TIMED_WORKLOADS, draw_row),
    ),
    Section(
        "frames",
        "The main thread, 95th percentile of its own work (targets 16 ms, and 100 ms for a stall)",
        "Profile|Zoom|Hover|Search|Sort|Scroll|Timeline"
        "|Slowest frame|Longest stall|While loading|With rasterising|Target",
        on_each(WORKLOADS, frames_row),
    ),
    Section(
        "selection",
        "From selecting a function in `parts.callgrind` to the drawn view",
        "View|Median|Slowest (target 100 ms)|Slowest until the scroll bars rest",
        lambda bench: iter([("", lambda: selection(bench))]),
    ),
    Section(
        "comparing",
        "Comparing two profiles against loading both",
        "Profiles|`top`|`diff`|Ratio (target 1.3)",
        comparisons,
    ),
    Section(
        "growth",
        "`top` at a tenth of the size, and at the whole",
        "Input|A tenth|The whole|Time grows|Memory grows",
        growth,
    ),
]
