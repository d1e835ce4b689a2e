"""While Emberscope records, PYTHONPATH makes every Python process import this first.

It turns cProfile on, and writes SCRIPT-PID.pstats at the end, with a further file for each thread.
"""
import atexit
import os
import signal
import sys
import threading

# Importing typing would cost every recorded process some milliseconds.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

FOLDER = os.environ.get("EMBERSCOPE_RECORD_FOLDER", "")


def run_hidden_module() -> None:
    """Runs the sitecustomize that this one stands in front of, if there is one."""
    this = sys.modules.pop(__name__)
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    try:
        __import__(__name__)
    except ImportError:
        pass
    finally:
        sys.modules.setdefault(__name__, this)


def name_script() -> str:
    module = getattr(sys.modules.get("__main__"), "__spec__", None)
    name: str = module.name.replace(".__main__", "") if module else os.path.basename(sys.argv[0])
    return "python" if name[:1] in ("", "-") else name.lstrip(".")[:60]


def let_workers_see_signals() -> None:
    """A pool ends its workers with SIGTERM while they wait for its lock. A wait that is woken just
    then, and does not get the lock, goes on without running Python's handler, and the pool hangs.
    So workers wait in short turns."""
    if ("--multiprocessing-fork" not in getattr(sys, "argv", ())
            and "multiprocessing.synchronize" not in sys.modules
            and "multiprocessing.forkserver" not in sys.modules):
        return
    from multiprocessing.synchronize import SemLock

    def acquire(lock: SemLock) -> bool:
        while not lock.acquire(True, 0.1):
            pass
        return True

    setattr(SemLock, "__enter__", acquire)


class Recorder:
    def __init__(self) -> None:
        from cProfile import Profile

        # The program may have a module of its own called profile.
        for name in ("cProfile", "profile"):
            sys.modules.pop(name, None)
        self.new_profiler = Profile
        self.main = Profile()
        self.profilers = [self.main]
        self.is_saving = False
        self.is_terminated = False
        # It stays if the process is killed, which tells the recorder that a profile is missing.
        self.placeholder = os.path.join(FOLDER, str(os.getpid()))
        open(self.placeholder, "w").close()

    def start_thread(self, *event: object) -> None:
        profiler = self.new_profiler()
        self.profilers.append(profiler)
        profiler.enable()

    def restart_after_fork(self) -> None:
        """What ran before the fork is the parent's to report."""
        self.main.disable()
        self.main = self.new_profiler()
        self.profilers = [self.main]
        self.placeholder = ""
        self.main.enable()

    def write_files(self) -> None:
        profilers, self.profilers = self.profilers, []
        if not profilers or not os.path.isdir(FOLDER):
            return
        stem = os.path.join(FOLDER, "{}-{}".format(name_script(), os.getpid()))
        # A script that executes itself again keeps its name and its pid.
        while os.path.exists(stem + ".pstats"):
            stem += "+"
        for number, profiler in enumerate(profilers):
            profiler.dump_stats(stem + ("-thread-{}".format(number) if number else "") + ".pstats")
        if self.placeholder:
            os.remove(self.placeholder)

    def save(self) -> None:
        """A SIGTERM waits until the files are whole. A pool sends one to workers that are ending."""
        self.main.disable()
        self.is_saving = True
        try:
            self.write_files()
        finally:
            self.is_saving = False
            if self.is_terminated:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                os.kill(os.getpid(), signal.SIGTERM)

    def save_before(self, function: "Callable[..., Any]") -> "Callable[..., Any]":
        def call(*arguments: object, **options: object) -> object:
            self.save()
            return function(*arguments, **options)
        return call

    def terminate(self, number: int, frame: object) -> None:
        self.is_terminated = True
        if not self.is_saving:
            self.save()

    def start(self) -> None:
        atexit.register(self.save)
        # These end the process without atexit. The workers of multiprocessing end in such ways.
        for name in ("_exit", "execv", "execve"):
            setattr(os, name, self.save_before(getattr(os, name)))
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, self.terminate)
            let_workers_see_signals()
            os.register_at_fork(after_in_child=let_workers_see_signals)
        os.register_at_fork(after_in_child=self.restart_after_fork)
        # From Python 3.12 on, one profiler sees all threads.
        if sys.version_info < (3, 12):
            threading.setprofile(self.start_thread)
        # This runs before save(), which keeps that out of the profile.
        atexit.register(self.main.disable)
        self.main.enable()


run_hidden_module()
if sys.version_info >= (3, 7) and os.path.isdir(FOLDER):
    Recorder().start()
