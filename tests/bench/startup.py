"""Times how long a program takes to show a profile, by watching a virtual X display."""

import contextlib
import mmap
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

from measure import Command, Failure, Run

WIDTH, HEIGHT = 1600, 1000
TIMEOUT = 120
BUS = Path(__file__).resolve().parent.parent / "app" / "harness" / "session-bus.conf"
# The screen is sampled in short stretches of pixels, as reading all of it would slow the program.
STRETCH, STRIDE = 128, 4 * 797
SETTLED_AFTER = 1.5
SAME_SHARE = 0.98


@contextlib.contextmanager
def started(command: Command, environment: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def display() -> Iterator[tuple[dict[str, str], mmap.mmap]]:
    """An empty display, with a bus and no saved settings: its environment and its pixels."""
    with tempfile.TemporaryDirectory() as home:
        server_command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
        server_command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", home]
        bus_command = ["dbus-daemon", f"--config-file={BUS}", "--nofork", "--print-address"]
        with started(server_command, os.environ) as server, started(bus_command, os.environ) as bus:
            assert server.stdout is not None and bus.stdout is not None
            environment = {
                **os.environ,
                "DISPLAY": ":" + server.stdout.readline().decode().strip(),
                "DBUS_SESSION_BUS_ADDRESS": bus.stdout.readline().decode().strip(),
                "XDG_RUNTIME_DIR": home,
                "XDG_CONFIG_HOME": home,
                "XDG_DATA_HOME": home,
                "XDG_STATE_HOME": home,
                "GDK_BACKEND": "x11",
                "GDK_DEBUG": "gl-disable",
                "GSK_RENDERER": "cairo",
                "GSETTINGS_BACKEND": "memory",
                "GTK_A11Y": "none",
                "QT_QPA_PLATFORM": "xcb",
            }
            with (Path(home) / "Xvfb_screen0").open("rb") as file:
                with mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as pixels:
                    yield environment, pixels


def ticks(process: subprocess.Popen[bytes], start: float, interval: float) -> Iterator[float]:
    """The seconds since `start`, again and again while the program runs."""
    while process.poll() is None and time.perf_counter() - start < TIMEOUT:
        time.sleep(interval)
        yield time.perf_counter() - start


def cpu_ticks(process: subprocess.Popen[bytes]) -> int:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


def time_to_picture(command: Command) -> Run:
    """Until the screen first looks as it does once the program has nothing left to do."""
    with display() as (environment, pixels):
        start = time.perf_counter()
        screens: list[tuple[float, list[bytes]]] = []
        last_busy, last_ticks = 0.0, 0
        with started(command, environment) as process:
            for now in ticks(process, start, 0.01):
                screen = [pixels[at : at + STRETCH] for at in range(0, len(pixels), STRIDE)]
                if not screens or screen != screens[-1][1]:
                    screens.append((now, screen))
                if cpu_ticks(process) > last_ticks + 5:
                    last_busy, last_ticks = now, cpu_ticks(process)
                if len(screens) > 1 and now - last_busy > SETTLED_AFTER:
                    return Run(next(when for when, seen in screens if is_same(seen, screen)))
    raise Failure(f"{Path(command[0]).name} drew nothing")


def is_same(first: list[bytes], second: list[bytes]) -> bool:
    return sum(a == b for a, b in zip(first, second)) >= SAME_SHARE * len(first)


def time_to_title(command: Command, title: str) -> Run:
    """Until a window has `title` in its name."""
    with display() as (environment, _):
        start = time.perf_counter()
        with started(command, environment) as process:
            for now in ticks(process, start, 0.05):
                windows = subprocess.run(
                    ["xwininfo", "-root", "-tree"],
                    env=environment,
                    capture_output=True,
                    check=False,
                )
                if title.encode() in windows.stdout:
                    return Run(now)
    raise Failure(f"{Path(command[0]).name} showed no window named after the file")
