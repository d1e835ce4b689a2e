#!/usr/bin/env python3
"""Measures Emberscope on large profiles, beside the peers on PATH, and prints Markdown tables."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from cases import SECTIONS, Bench, Section  # noqa: E402
from measure import Failure  # noqa: E402

SOURCE = Path(__file__).resolve().parent.parent.parent


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", type=Path, help="the folder that record-workloads filled")
    parser.add_argument(
        "--build",
        type=Path,
        default=SOURCE / "_build-bench",
        help="an optimised build folder, set up if it is missing (default: _build-bench)",
    )
    parser.add_argument(
        "--only",
        default="",
        metavar="REGEX",
        help=f"rows whose table or title matches; tables: {', '.join(s.name for s in SECTIONS)}",
    )
    parser.add_argument("--repeat", type=int, default=5, help="runs of each program (default: 5)")
    parser.add_argument(
        "--patience",
        type=float,
        default=12,
        metavar="SECONDS",
        help="stop repeating a program once it has taken this long in all (default: 12)",
    )
    parser.add_argument("--no-build", action="store_true", help="use the programs as they are")
    options = parser.parse_args()
    if options.repeat < 1:
        parser.error("--repeat must be at least 1")
    if not options.workloads.is_dir():
        parser.error(f"{options.workloads} is not a folder; tests/bench/record-workloads makes it")
    return options


def build(folder: Path) -> None:
    if not folder.exists():
        subprocess.run(["meson", "setup", folder, SOURCE], stdout=sys.stderr, check=True)
    subprocess.run(["ninja", "-C", folder, "bench-programs"], stdout=sys.stderr, check=True)


def describe_machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    processor = model[1] if model else os.uname().machine
    return f"{processor}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB"


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def run_section(bench: Bench, section: Section, only: str) -> list[str]:
    """Prints the table, and returns what could not be measured."""
    cases = [
        case for case in section.list_cases(bench) if re.search(only, f"{section.name} {case[0]}")
    ]
    columns = section.columns.split("|")
    failures = []
    if cases:
        print(f"\n### {section.title}\n")
        print_row(columns)
        print("|---" * len(columns) + "|")
    for title, measure_row in cases:
        try:
            cells = measure_row()
            for row in [[title, *cells]] if isinstance(cells, list) else cells:
                print_row(row)
        except (Failure, FileNotFoundError) as failure:
            failures.append(f"{section.name}, {title}: {failure}")
    return failures


def main() -> int:
    options = parse_options()
    if not options.no_build:
        build(options.build)
    bench = Bench(
        options.build.resolve(), options.workloads.resolve(), options.repeat, options.patience
    )
    print(f"Medians of {options.repeat} runs on {describe_machine()}.")
    failures = [each for section in SECTIONS for each in run_section(bench, section, options.only)]
    if bench.skipped_peers:
        print(f"\nSkipped, as they are not on PATH: {', '.join(sorted(bench.skipped_peers))}.")
    for failure in failures:
        print(f"\nNot measured: {failure}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
