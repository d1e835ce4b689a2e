#!/usr/bin/python3
"""Reduces the profiles of a job's ranks to one .ember file, on a Dask cluster.

Workers convert groups of ranks with emberscope-cli and merge the results in a tree. A result
travels as bytes, so Dask makes it again if its worker is lost, and only the ranks need to be on a
shared file system.
"""
# Dask has types for only a part of its calls.
# mypy: allow-untyped-calls
from __future__ import annotations

import argparse
import contextlib
import json
import logging
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

# How many results one merge takes.
FAN_IN = 8
# A part of the job may take this many times its share of the size, and at least so many bytes.
# Merging then has little to make coarse, and never holds the exact times of a large job.
HEADROOM = 2
LEAST_SIZE = 1_000_000
DFTRACER_NAME = re.compile(r"(.*\.pfw)(\.(gz|zst|xz|bz2))?", re.DOTALL)


class ReduceError(Exception):
    """Its message is for the user."""


@dataclass(frozen=True)
class Job:
    cli: str
    max_size: int
    n_ranks: int = 0


@dataclass(frozen=True)
class Result:
    """The .ember file of some ranks, or why there is none."""

    n_ranks: int
    contents: bytes = b""
    notes: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


# What the workers run.


def run_cli(job: Job, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run([job.cli, *arguments], stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", errors="replace", check=False,
                              env={**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""})
    except OSError as error:
        raise ReduceError(f"a worker cannot run {job.cli}: {error.strerror}. See --cli.") from None


@contextlib.contextmanager
def make_scratch_folder() -> Iterator[Path]:
    """It is within the worker's own, which Dask clears away if the worker is killed."""
    from distributed import get_worker

    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as folder:
        yield Path(folder)


def convert(job: Job, paths: Sequence[str | Path], n_ranks: int, output: Path) -> Result:
    share = max(job.max_size * HEADROOM * n_ranks // job.n_ranks, LEAST_SIZE)
    # Ranks with many stacks may need more than their share, even without times.
    for size in sorted({min(share, job.max_size), job.max_size}):
        done = run_cli(job, "convert", "--max-size", str(size), "-o", output, "--", *paths)
        if done.returncode == 0:
            return Result(n_ranks, output.read_bytes(),
                          tuple(re.findall(r"^emberscope-cli: note: (.*)", done.stderr, re.M)))
    return Result(n_ranks, problems=(explain(done),))


def explain(done: subprocess.CompletedProcess[str]) -> str:
    lines = done.stderr.replace("emberscope-cli: ", "").splitlines()
    return lines[-1] if done.returncode > 0 and lines else f"signal {-done.returncode} ended it"


def inspect(job: Job, paths: Sequence[str]) -> str | None:
    """Says what keeps `paths` from being read whole, each of them once."""
    done = run_cli(job, "info", "--format", "json", "--", *paths)
    if done.returncode != 0:
        return explain(done)
    info = json.loads(done.stdout)
    if info["damage"]:
        return str(info["damage"][0])
    if len(info["files"]) != len(paths):
        return "it is no single rank, but has several runs or belongs with other files"
    return None


def find_profiles(job: Job, folder: str) -> list[str]:
    """Reads a folder whole, as only its content tells a profile from an export or a copy."""
    done = run_cli(job, "info", "--format", "json", "--", folder)
    if done.returncode != 0:
        raise ReduceError(explain(done))
    return [str(path) for path in json.loads(done.stdout)["files"]]


def convert_ranks(job: Job, paths: Sequence[str]) -> Result:
    problem = inspect(job, paths)
    if problem is None:
        with make_scratch_folder() as folder:
            return convert(job, paths, len(paths), folder / "ranks.ember")
    causes = {path: inspect(job, [path]) for path in paths}
    problems = tuple(cause if path in cause else f"{path}: {cause}"
                     for path, cause in causes.items() if cause is not None)
    return Result(len(paths), problems=problems or (f"{paths[0]} and its group: {problem}",))


def merge(job: Job, *results: Result) -> Result:
    with make_scratch_folder() as folder:
        paths = [folder / f"{index}.ember" for index in range(len(results))]
        for path, result in zip(paths, results):
            path.write_bytes(result.contents)
        merged = convert(job, paths, sum(result.n_ranks for result in results),
                         folder / "merged.ember")
    if merged.problems:
        raise ReduceError(merged.problems[0])
    return merged


def get_problems(result: Result) -> tuple[str, ...]:
    return result.problems


# What the client runs.


def say(text: str, end: str = "\n") -> None:
    """A file's name may hold control characters, which a terminal would obey."""
    visible = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    print(f"emberscope-reduce: {visible}", end=end, file=sys.stderr, flush=True)


def fail(status: int, text: str) -> NoReturn:
    say(text)
    sys.exit(status)


def wait_for(futures: Sequence[Any], weights: Sequence[int], what: str) -> None:
    """Shows the progress: in one line on a terminal, and at every tenth in a log."""
    from distributed import as_completed

    weight_of = {future.key: weight for future, weight in zip(futures, weights)}
    total = sum(weights)
    done = 0
    for future in as_completed(futures):
        if future.status != "finished":
            future.result()
        before, done = done, done + weight_of[future.key]
        if sys.stderr.isatty() or done * 10 // total > before * 10 // total:
            say(f"{done:,} of {total:,} {what}",
                end="\r" if sys.stderr.isatty() and done < total else "\n")


def split(items: Sequence[Any], size: int) -> list[Sequence[Any]]:
    return [items[start:start + size] for start in range(0, len(items), size)]


def reduce_ranks(client: Any, job: Job, ranks: Sequence[str], group_size: int) -> Result:
    groups = split(ranks, group_size)
    level = [client.submit(convert_ranks, job, tuple(group), pure=False) for group in groups]
    wait_for(level, [len(group) for group in groups], "ranks read")
    problems = [problem for found in client.gather(client.map(get_problems, level))
                for problem in found]
    for problem in problems:
        say(problem)
    if problems:
        raise ReduceError("not every rank could be read, so nothing was written")

    merges = []
    while len(level) > 1:
        level = [client.submit(merge, job, *results, pure=False)
                 for results in split(level, FAN_IN)]
        merges += level
    wait_for(merges, [1] * len(merges), "merges done")
    result: Result = level[0].result()
    return result


@contextlib.contextmanager
def connect(scheduler: str | None, n_workers: int | None) -> Iterator[Any]:
    import dask.config
    from distributed import Client, LocalCluster

    if scheduler is not None:
        with Client(scheduler) as client:
            yield client
        return
    # Whoever reaches a scheduler can run code as its user, and login nodes are shared. So this
    # one serves no web pages, and takes only the certificate that is made for it here.
    private = {f"distributed.{role}.http.routes": list[str]() for role in ("scheduler", "worker")}
    # The workers inherit this, so that Ctrl+C reaches only this process, which then ends them.
    on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
    with (tempfile.TemporaryDirectory() as folder,
          dask.config.set({**private, "temporary-directory": folder}),
          LocalCluster(n_workers=n_workers or len(os.sched_getaffinity(0)), threads_per_worker=1,
                       host="127.0.0.1", protocol="tls://", security=True, memory_limit=None,
                       dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
                       local_directory=folder, silence_logs=logging.CRITICAL) as cluster,
          Client(cluster) as client):
        signal.signal(signal.SIGINT, on_interrupt)
        yield client


def list_traces(folder: Path) -> list[Path]:
    """A folder's DFTracer traces, in the order in which emberscope-cli reads them."""
    forms: dict[str, list[Path]] = {}
    for name in sorted(os.listdir(folder), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name)):
        if (match := DFTRACER_NAME.fullmatch(name)) and not name.startswith("."):
            forms.setdefault(match[1], []).append(folder / name)
    traces = []
    for paths in forms.values():
        # DFTracer may leave an empty file beside the compressed one.
        filled = [path for path in paths if not path.exists() or path.stat().st_size > 0]
        if len(filled) > 1:
            raise ReduceError(f"{filled[0]} and {filled[1]} may be one rank twice. Remove one, or "
                              "name the files to read.")
        traces.append((filled or paths)[0])
    return traces


def list_folder(client: Any, job: Job, folder: Path) -> list[Path]:
    if traces := list_traces(folder):
        return traces
    profiles = [Path(path) for path in client.submit(find_profiles, job, str(folder)).result()]
    for path in sorted(set(folder.iterdir()) - set(profiles)):
        say(f"left out {path}, which is no profile or repeats one")
    return profiles


def identify(path: Path) -> object:
    """The same for all names of one file."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path


def list_ranks(client: Any, job: Job, paths: Sequence[Path]) -> list[str]:
    """Absolute, as workers have other working folders. A file that is named twice counts once."""
    ranks: dict[object, str] = {}
    for path in (named.absolute() for named in paths):
        for member in list_folder(client, job, path) if path.is_dir() else [path]:
            ranks.setdefault(identify(member), str(member))
    return list(ranks.values())


def parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)([kKMG]?)B?", text)
    size = int(float(match[1]) * 1000 ** " KMG".index(match[2].upper() or " ")) if match else 0
    if size < 1:
        raise argparse.ArgumentTypeError("it takes a size such as 500k, 20M or 1G")
    return size


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("it takes a whole number above 0")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="emberscope-reduce",
        description="Reduce the profiles of a job's ranks to one .ember file, on a Dask cluster.")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE",
                        help="a rank, or a folder of ranks")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE.ember")
    parser.add_argument("--scheduler", metavar="ADDRESS",
                        help="use this Dask scheduler, and no cluster on this machine")
    parser.add_argument("--workers", type=parse_count, metavar="N",
                        help="of the cluster on this machine (one for each core)")
    parser.add_argument("--max-size", type=parse_size, default="20M", metavar="SIZE",
                        help="make times coarse, or drop them, to stay within this (20M)")
    parser.add_argument("--group-size", type=parse_count, default=32, metavar="N",
                        help="how many ranks a worker reads at once (32)")
    parser.add_argument("--cli", default=str(Path(__file__).resolve().with_name("emberscope-cli")),
                        metavar="PROGRAM", help="the workers' emberscope-cli (the one beside this)")
    arguments = parser.parse_intermixed_args()
    if arguments.output.suffix != ".ember":
        parser.error("the name after -o must end in .ember")
    if arguments.scheduler is not None and arguments.workers is not None:
        parser.error("--workers is for the cluster on this machine, not for --scheduler")
    return arguments


def refuse_input(output: Path, inputs: Sequence[str | Path]) -> None:
    if identify(output) in {identify(Path(path)) for path in inputs}:
        fail(2, f"the output would overwrite the input {output}")


def run(arguments: argparse.Namespace) -> None:
    output: Path = arguments.output.resolve()
    refuse_input(output, arguments.files)
    job = Job(os.path.abspath(arguments.cli) if os.sep in arguments.cli else arguments.cli,
              arguments.max_size)

    # Made first, so that a folder that cannot be written to is found before the work is done.
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=".reduce-") as folder:
        with connect(arguments.scheduler, arguments.workers) as client:
            ranks = list_ranks(client, job, arguments.files)
            refuse_input(output, ranks)
            result = reduce_ranks(client, replace(job, n_ranks=len(ranks)), ranks,
                                  arguments.group_size)
        with Path(folder, output.name).open("wb") as draft:
            draft.write(result.contents)
            draft.flush()
            os.fsync(draft.fileno())
        os.replace(draft.name, output)
    for note in result.notes:
        say(note)
    say(f"wrote {arguments.output}: {len(result.contents):,} bytes; ranks: {len(ranks):,}")


def main() -> None:
    arguments = parse_arguments()
    try:
        from distributed import KilledWorker
    except ImportError:
        fail(1, "it needs Dask. On Debian, install python3-distributed and python3-cryptography.")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(arguments)
    except KilledWorker:
        fail(1, "one task ended several workers, which may lack memory. Try a lower --group-size.")
    except (ReduceError, OSError, ImportError, ValueError) as error:
        fail(1, str(error))
    except KeyboardInterrupt:
        fail(130, "interrupted, so nothing was written")


if __name__ == "__main__":
    main()
