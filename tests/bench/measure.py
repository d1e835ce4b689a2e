"""Runs programs and measures them from outside: wall-clock time and peak memory."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


class Failure(Exception):
    """A measurement could not be made."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float = 0  # 0 if it was not measured


@dataclass(frozen=True)
class Median(Run):
    runs: int = 1


Trial = Callable[[], Run]


def describe_failure(command: Command, errors: str) -> Failure:
    last_line = errors.strip().rpartition("\n")[2]
    return Failure(f"{Path(command[0]).name} failed: {last_line[:200]}")


def run(command: Command) -> Run:
    """Runs the command with its output thrown away.

    GNU time stands in between, because a child's peak memory starts from that of its parent, and
    this process is larger than some that it measures.
    """
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        result = subprocess.run(
            ["time", "-f", "%M", "-o", peak.name, *command],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            raise describe_failure(command, result.stderr.decode(errors="replace"))
        return Run(seconds, int(peak.read()) * 1024 / 1e6)


def read_figures(command: Command) -> Mapping[str, Sequence[float]]:
    """Runs a program that times itself and prints lines of "NAME VALUE", and groups the values."""
    environment = {**os.environ, "G_DEBUG": "none"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if result.returncode != 0:
        raise describe_failure(command, result.stderr)
    figures: dict[str, list[float]] = {}
    for line in result.stdout.splitlines():
        name, _, value = line.rpartition(" ")
        if not line.startswith("#"):
            figures.setdefault(name, []).append(float(value))
    return figures


def alternate(trials: Sequence[Trial], repeat: int, patience: float) -> list[Median]:
    """Takes turns between the trials, so that a change in the machine's speed falls on all.

    A trial is not started again once it has taken `patience` seconds in all.
    """
    runs: list[list[Run]] = [[] for _ in trials]
    for _ in range(repeat):
        for trial, done in zip(trials, runs):
            if sum(each.seconds for each in done) < patience or not done:
                done.append(trial())
    return [
        Median(
            statistics.median(each.seconds for each in done),
            statistics.median(each.megabytes for each in done),
            len(done),
        )
        for done in runs
    ]


def warm(path: Path) -> None:
    """Reads a file into the page cache, so that the first to run is not the one to wait."""
    with path.open("rb", buffering=0) as file:
        while file.read(1 << 20):
            pass


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]
