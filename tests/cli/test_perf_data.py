"""perf.data that is written here from its specification, so every figure is known beforehand."""
import csv
import gzip
import os
import random
import shutil
import subprocess
import unittest

import perf_writer as perf
from harness import CliTest, pick
from perf_writer import Event, Recording

# No process has an id this high, so no map file but the test's own has this name.
PID = 5_000_000
MAIN, WORK, NAP, LOCK = 0x1010, 0x2010, 0x3010, 0x4010
MS = 1_000_000
WAITING = (Event("cpu-clock", period=10 * MS, bits=(perf.CONTEXT_SWITCH,)),
           Event("context-switches", config=3, period=1))


class PerfDataTest(CliTest):
    def start(self, *events: Event, **options: str) -> Recording:
        """A program "app", all of whose code is generated and named by a map beside the file."""
        self.write(f"perf-{PID}.map", "1000 100 main\n2000 100 work\n3000 100 nap\n4000 100 lock\n")
        recording = Recording(*events, **options)
        recording.comm(1, PID, PID, "app", is_exec=True)
        recording.mmap(2, PID, 0x1000, 0x8000, "//anon")
        return recording

    def stacks(self, data: Recording | bytes, *options: str, warning: str = "") -> dict[str, int]:
        name = self.write("perf.data", data if isinstance(data, bytes) else data.as_file())
        result = self.run_cli("convert", name, "--to", "folded", *options)
        warnings = [line for line in result.stderr.decode().splitlines() if ": note: " not in line]
        self.assertEqual([line for line in warnings if not warning or warning not in line], [])
        self.assertEqual(bool(warnings), bool(warning))
        lines = [line.rpartition(" ") for line in result.stdout.decode().splitlines()]
        return {stack.replace("_[j]", "").replace("_[k]", ""): int(cost) for stack, _, cost in lines}

    def costs_by_object(self, name: str) -> dict[str, int]:
        costs: dict[str, int] = {}
        report = self.run_cli("top", name, "--format", "csv", "--limit", "0").stdout.decode()
        for row in csv.DictReader(report.splitlines()):
            costs[row["object"]] = costs.get(row["object"], 0) + int(row["self"])
        return {path: cost for path, cost in costs.items() if cost > 0}


class Containers(PerfDataTest):
    EXPECTED = {"main;work": 30_000, "main;nap": 7}

    def record(self, *events: Event, **options: str) -> Recording:
        recording = self.start(*events, **options)
        for index in range(30):
            recording.sample(10 + index, PID, [WORK, MAIN])
        recording.sample(50, PID, [NAP, MAIN], period=7)
        return recording

    def test_every_form_gives_the_same(self) -> None:
        for order in "<>":
            for compression in None, 81, 83:
                recording = self.record(order=order)
                recording.features[8] = b""  # as where perf cannot name the CPU
                if compression:
                    recording.compress(compression, 37)
                for data in recording.as_file(), recording.as_pipe():
                    with self.subTest(order=order, compression=compression, size=len(data)):
                        self.assertEqual(self.stacks(data), self.EXPECTED)
        self.assertEqual(self.stacks(gzip.compress(self.record().as_file())), self.EXPECTED)

    def test_standard_input_leaves_no_copy(self) -> None:
        (self.folder / "tmp").mkdir()
        for data in self.record().as_file(), self.record().as_pipe():
            result = self.run_cli("info", "-", "--format", "json", stdin=data,
                                  env={"TMPDIR": str(self.folder / "tmp")})
            self.assertIn(b"30007", result.stdout)
            self.assertEqual(os.listdir(self.folder / "tmp"), [])

    def test_id_that_is_not_first(self) -> None:
        fields = perf.USUAL_FIELDS & ~perf.IDENTIFIER | perf.ID | perf.ADDR | perf.CPU
        recording = self.record(Event("cpu-clock", fields=fields),
                                Event("faults", config=2, fields=fields))
        recording.sample(60, PID, [LOCK], event=1, period=3)
        self.assertEqual(self.stacks(recording), self.EXPECTED)
        self.assertEqual(self.stacks(recording, "--event", "faults"), {"lock": 3})

    def test_folder_of_threads(self) -> None:
        recording = Recording()
        recording.features[24] = recording.words(1)
        recording.comm(0, PID, PID, "app")
        self.write("run/data", recording.as_file())
        self.assertIn("Open the whole folder", self.refusal(1, "top", "run/data"))
        # The first file's samples need the second file's mappings.
        first, second = Recording(), Recording()
        for index in range(600):
            second.mmap(10 * index + 1, PID, 0x1000, 0x1000, f"/gone/{index % 2}")
            first.sample(10 * index + 2, PID, [0x1010], period=1 + index % 2)
        second.compress(81, 4000)
        self.write("run/data.0", b"".join(first.records))
        self.write("run/data.1", b"".join(second.records))
        for name in "run", "run/data":
            self.assertEqual(self.costs_by_object(name), {"/gone/0": 300, "/gone/1": 600})
        self.run_cli("top", "run", "-o", "run/data.0", status=2)

    def test_cut_short(self) -> None:
        recording = self.record()
        data = recording.as_file()
        end = data.index(recording.records[-1])
        self.assertEqual(self.stacks(data[:end], warning="cut short"), {"main;work": 30_000})
        # perf was killed before it wrote the size of the records.
        unfinished = data[:48] + bytes(8) + data[56 : end + len(recording.records[-1])]
        self.assertEqual(self.stacks(unfinished, "--event", "cpu-clock", warning="cut short"),
                         self.EXPECTED)
        self.assertEqual(self.stacks(recording.as_pipe()[:-5], warning="middle of a record"),
                         {"main;work": 30_000})
        self.assertIn("header", self.refusal(1, "top", self.write("a.data", data[:50])))

    def test_damaged_records(self) -> None:
        recording = self.record()
        place = len(recording.as_pipe())
        recording.records.append(bytes(8))
        self.assertEqual(self.stacks(recording.as_pipe(), warning=f"byte {place}: a record has an"),
                         self.EXPECTED)
        recording.records[-1] = recording.make(9, recording.words(100, WORK, PID, 70, 5, 2**61))
        self.assertEqual(self.stacks(recording, warning="too short"), self.EXPECTED)

    def test_two_recordings_in_one_file(self) -> None:
        for data in self.record().as_file(), self.record().as_pipe():
            self.assertIn("one recording after another",
                          self.refusal(1, "top", self.write("two.data", 2 * data)))

    def test_hardware_trace(self) -> None:
        recording = self.start()
        recording.records.append(recording.make(71, recording.words(24, 0, 0, 0, 0)) + bytes(24))
        self.assertIn("perf inject", self.refusal(1, "top", self.write("a", recording.as_file())))
        recording.sample(9, PID, [WORK])
        self.assertEqual(self.stacks(recording, warning="hardware trace"), {"work": 1000})


class WithoutBuildIds(PerfDataTest):
    """The profile is always written last, so no file is newer than it."""

    def build(self, name: str, function: str, size: int = 16) -> os.stat_result:
        """Its code is at the offset 0x1000."""
        source = self.write("app.s", f".type {function}, %function\n{function}: .fill {size}\n")
        subprocess.run(["cc", "-nostdlib", "-static", "-Wl,-z,separate-code,-z,max-page-size=4096,-e,0",
                        "-o", name, source], cwd=self.folder, check=True)
        return (self.folder / name).stat()

    def record(self, *files: os.stat_result, host: str = os.uname().nodename) -> Recording:
        recording = Recording()
        recording.features[3] = recording.string(host)
        for index, file in enumerate(files):
            recording.mmap(2 * index + 1, PID, 0x7000, 0x1000, str(self.folder.resolve() / "app"), 0x1000,
                           file.st_dev, file.st_ino)
            recording.sample(2 * index + 2, PID, [0x7004], period=1 + index)
        return recording

    def test_replaced_by_an_older_file(self) -> None:
        other, ran = self.build("other", "stranger"), self.build("app", "work")
        self.assertEqual(self.stacks(self.record(ran)), {"work": 1})
        os.replace(self.folder / "other", self.folder / "app")
        self.assertEqual(self.stacks(self.record(ran), warning="has changed"), {"app+0x1004": 1})
        self.assertIn(b"a copy of the app that ran", self.run_cli("top", "perf.data").stdout)
        self.assertIn(b"is not the build", self.run_cli("annotate", "--asm", "app+0x1004", "perf.data").stderr)
        self.assertEqual(self.stacks(self.record(ran, other), warning="has changed"),
                         {"app+0x1004": 1, "stranger": 2})

    def test_file_that_ran_comes_before_a_namesake(self) -> None:
        (self.folder / "old").mkdir()
        self.build("old/app", "stranger")
        self.assertEqual(self.stacks(self.record(self.build("app", "work")), "--symbols", "old"), {"work": 1})

    def test_on_another_machine_the_size_decides(self) -> None:
        recording = self.record(self.build("there", "work"), host="elsewhere.invalid")
        self.build("app", "work")
        self.assertEqual(self.stacks(recording), {"work": 1})
        self.build("app", "stranger", size=5000)
        self.assertEqual(self.stacks(recording, warning="has changed"), {"app+0x1004": 1})


class Processes(PerfDataTest):
    def test_mappings_over_time(self) -> None:
        """Random forks, execs and overlapping mappings, stored CPU by CPU, against a page table."""
        choose, recording = random.Random(17), Recording()
        pages: dict[int, dict[int, str]] = {1: {}}
        expected: dict[str, int] = {}
        buffers: list[list[bytes]] = [[], []]
        stored: list[bytes] = []
        for time in range(1, 30_000):
            pid, page, action = choose.choice(list(pages)), choose.randrange(1, 40), choose.random()
            if action < 0.002:
                child = choose.randrange(2, 9)
                recording.fork(time, child, child, pid)
                pages[child] = dict(pages[pid])
            elif action < 0.003:
                recording.comm(time, pid, pid, "new", is_exec=True)
                pages[pid] = {}
            elif action < 0.05:
                path, length = f"/gone/{choose.randrange(20)}", choose.randrange(1, 12)
                recording.mmap(time, pid, page << 12, length << 12, path)
                pages[pid].update({page + offset: path for offset in range(length)})
            elif page in pages[pid]:
                recording.sample(time, pid, [page << 12 | choose.choice([0, 0xFFF])], period=time)
                expected[pages[pid][page]] = expected.get(pages[pid][page], 0) + time
            choose.choice(buffers).extend(recording.records)
            recording.records.clear()
            # Each buffer is emptied once a round, but not at the same moment.
            if time % 500 == 0:
                buffer = buffers[time // 500 % 2]
                stored += buffer + [recording.make(68)] * (time // 500 % 2)
                buffer.clear()
        recording.records = stored + buffers[0] + buffers[1]
        self.assertEqual(self.costs_by_object(self.write("a.data", recording.as_file())), expected)

    def test_address_that_a_map_uses_twice(self) -> None:
        """A sample in the line before the second use shows when the map had got that far."""
        unsampled = "".join(f"{0x5000 + line:x} 1 cold\n" for line in range(500))
        for is_exec, expected in [(True, {"main;old": 3, "main;nap": 10, "main;new": 300}),
                                  (False, {"main;nap": 10, "main;new": 303})]:
            recording = Recording()
            self.write(f"perf-{PID}.map",
                       f"1000 100 main\n2000 100 old\n{unsampled}3000 100 nap\n2000 80 new\n")
            recording.comm(1, PID, PID, "app", is_exec=is_exec)
            recording.mmap(2, PID, 0x1000, 0x8000, "//anon")
            for time, (tid, leaf, period) in enumerate(
                    [(1, WORK, 1), (2, WORK, 2), (2, NAP, 10), (1, WORK, 100), (2, WORK, 200)], 3):
                recording.sample(time, PID, [leaf, MAIN], tid=PID + tid, period=period)
            self.assertEqual(self.stacks(recording), expected)

    def test_date_is_that_of_the_file(self) -> None:
        recording = self.start()
        recording.sample(3, PID, [MAIN])
        os.utime(self.folder / self.write("a.data", recording.as_file()), (0, 365 * 86400 + 61))
        self.assertRegex(self.run_cli("info", "a.data", env={"TZ": "UTC"}).stdout.decode(),
                         "captured on.*1971-01-01 00:01:01")

    def test_names_of_parts(self) -> None:
        recording = self.start()
        recording.fork(3, PID, PID + 1, PID)
        recording.fork(3, PID + 2, PID + 2, PID)
        for time, (pid, tid) in enumerate([(PID, PID + 1), (PID + 2, PID + 2), (7, 8), (0, 0)]):
            recording.sample(4 + time, pid, [WORK], tid=tid)
        recording.comm(10, PID, PID + 1, "pool 1")
        recording.sample(11, PID, [WORK], tid=PID + 1)
        info = self.json("info", self.write("a.data", recording.as_file()))
        self.assertEqual(info["format"], "perf")
        self.assertEqual(pick(info["parts"], "name", "total"), [
            ("swapper (0/0)", 1000), (":8 (7/8)", 1000), (f"pool 1 ({PID}/{PID + 1})", 2000),
            (f"app ({PID + 2}/{PID + 2})", 1000)])

    def test_paths_that_would_block_or_never_end(self) -> None:
        recording = self.start()
        os.remove(self.folder / f"perf-{PID}.map")
        for name in "fifo", f"perf-{PID}.map", f"jit-{PID}.dump":
            os.mkfifo(self.folder / name)
        os.symlink("/dev/zero", self.folder / "zeros")
        for page, name in enumerate(["fifo", "zeros", ".", f"jit-{PID}.dump"], 16):
            recording.mmap(3, PID, page << 12, 0x1000, f"{self.folder}/{name}")
            recording.sample(4, PID, [page << 12, MAIN])
        self.assertEqual(sum(self.costs_by_object(self.write("a", recording.as_file())).values()), 4000)


class Events(PerfDataTest):
    def test_group_read_by_its_leader(self) -> None:
        fields, read_format = perf.USUAL_FIELDS | perf.READ, 1 | 4 | 8 | 16
        recording = self.start(Event("cycles", perf.HARDWARE, fields=fields, read_format=read_format),
                               Event("instructions", perf.HARDWARE, 1, fields=fields))
        for time, leaf, cycles, instructions in (5, WORK, 100, 70), (6, NAP, 250, 70), (7, WORK, 300, 99):
            counters = recording.words(2, 999, cycles, 100, 0, instructions, 101, 0)
            recording.sample(time, PID, [leaf], counters=counters)
        self.assertEqual(self.stacks(recording), {"work": 150, "nap": 150})
        self.assertEqual(self.stacks(recording, "--event", "instructions"), {"work": 99})

    def test_periods(self) -> None:
        recording = self.start(
            Event("dummy:HG", config=9),
            Event("sched:sched_stat_runtime", perf.TRACEPOINT, 300, 1, perf.USUAL_FIELDS | perf.RAW),
            Event("faults", config=2, period=50, fields=perf.USUAL_FIELDS & ~perf.PERIOD))
        recording.sample(5, PID, [NAP], event=2)
        recording.sample(6, PID, [WORK], event=1, period=152_776_865, rest=recording.pack("II", 4, 0))
        info = self.json("info", self.write("a.data", recording.as_file()))
        self.assertEqual(pick(info["events"], "name", "total"),
                         [("sched:sched_stat_runtime", 152_776_865), ("faults", 50), ("samples", 2)])

    def test_hybrid_cpu(self) -> None:
        recording = self.start(Event("cpu_atom/cycles/P", perf.HARDWARE, 8 << 32),
                               Event("cpu_core/cycles/P", perf.HARDWARE, 4 << 32))
        recording.sample(5, PID, [NAP], period=10)
        recording.sample(6, PID, [WORK], period=990, event=1)
        self.assertEqual(self.stacks(recording), {"nap": 10, "work": 990})
        self.assertEqual(self.stacks(recording, "--event", "cpu_atom/cycles/P"), {"nap": 10})

    def test_lost_samples_count_once(self) -> None:
        recording = self.start()
        recording.sample(5, PID, [WORK])
        recording.add_dated(2, recording.words(100, 12), 0, 6, PID, PID)
        recording.add_dated(13, recording.words(12), 0, 0, 0, 0)  # perf's sum of the same
        recording.add_dated(13, recording.words(3), 0, 7, PID, PID)  # dropped by the hardware
        self.assertEqual(self.stacks(recording, warning="lost 15 records"), {"work": 1000})


class Stacks(PerfDataTest):
    def test_return_address_at_the_end_of_a_function(self) -> None:
        recording = self.start()
        recording.sample(5, PID, [0x2000, 0x1100])
        self.assertEqual(self.stacks(recording), {"main;work": 1000})

    def test_precise_leaf(self) -> None:
        recording = self.start(Event("cycles:P", perf.HARDWARE, bits=(perf.PRECISE,)))
        recording.sample(5, PID, [WORK, MAIN], ip=NAP)
        self.assertEqual(self.stacks(recording), {"main;nap": 1000})

    def test_last_branch_records(self) -> None:
        recording = self.start(Event("cycles", perf.HARDWARE, branch_format=1 << 11 | 1 << 17,
                                     fields=perf.USUAL_FIELDS | perf.BRANCH_STACK))
        recording.sample(5, PID, [LOCK], rest=recording.words(2, 9, WORK, 0x4000, 0, MAIN, 0x2000, 0))
        self.assertEqual(self.stacks(recording), {"main;work;lock": 1000})

    def test_bpf_program_and_deferred_frames(self) -> None:
        recording, program = self.start(), 0xFFFFFFFFC0001000
        recording.add_dated(17, recording.pack("QIHH", program, 64, 1, 0) + perf.padded("bpf_prog_a"),
                            0, 3, -1, -1)
        for time in 5, 6:
            recording.sample(time, PID, [perf.IN_KERNEL, program, perf.DEFERRED, 77])
        recording.add_dated(22, recording.words(77, 3, perf.IN_USER, NAP, MAIN), 0, 7, PID, PID)
        recording.sample(8, PID, [perf.IN_KERNEL, program, perf.DEFERRED, 78])
        self.assertEqual(self.stacks(recording), {"main;nap;bpf_prog_a": 2000, "bpf_prog_a": 1000})

    def test_dumps_of_another_machine(self) -> None:
        fields = perf.USUAL_FIELDS | perf.REGS_USER | perf.STACK_USER
        recording = self.start(Event("cpu-clock", fields=fields, registers=1), arch="riscv64")
        recording.sample(5, PID, [WORK], rest=recording.words(2, WORK, 8, 0, 8))
        self.assertEqual(self.stacks(recording, warning="can be unwound"), {"work": 1000})


@unittest.skipUnless(shutil.which("clang-14") and shutil.which("ld.lld-14"), "needs clang-14 and lld-14")
class AArch64(PerfDataTest):
    """outer and middle keep their return address on the stack, and leaf in the link register."""

    BASE, STACK = 0x7F0000000000, 0x7FFF0000
    OUTER, MIDDLE, LEAF = BASE + 0x1000, BASE + 0x1040, BASE + 0x1080
    SOURCE = "".join(f"""
        .balign 64
        .type {name}, %function
        {name}: .cfi_startproc
        {body}
        ret
        .cfi_endproc
        .size {name}, . - {name}
        """ for name, body in [
            ("outer", ".cfi_undefined x30\n bl middle"),
            ("middle", "stp x19, x30, [sp, -32]!\n .cfi_def_cfa_offset 32\n .cfi_offset x30, -24\n bl leaf"),
            ("leaf", "nop")])

    def record(self, event: Event) -> Recording:
        subprocess.run(["clang-14", "--target=aarch64-linux-gnu", "-nostdlib", "-shared", "-fuse-ld=lld",
                        "-Wl,-z,max-page-size=4096,-z,separate-code,--eh-frame-hdr", "-o", "arm.so",
                        self.write("arm.s", self.SOURCE)], cwd=self.folder, check=True)
        recording = Recording(event, arch="aarch64")
        recording.mmap(1, PID, self.BASE + 0x1000, 0x1000, str(self.folder / "arm.so"), 0x1000)
        return recording

    def test_stack_dumps(self) -> None:
        fields = perf.USUAL_FIELDS & ~perf.CALLCHAIN | perf.REGS_USER | perf.STACK_USER
        recording = self.record(Event("cpu-clock", fields=fields, registers=2**33 - 1))
        registers = recording.words(2, *[0] * 30, self.MIDDLE + 8, self.STACK, self.LEAF)
        # Each dump is its size, its words, and how much of it the kernel could fill.
        for period, dump in (1000, [16, 0, self.OUTER + 4, 16]), (5, [8, 0, 8]), (7, [8, 0, 0]):
            recording.sample(5, PID, [self.LEAF], period=period, rest=registers + recording.words(*dump))
        self.assertEqual(self.stacks(recording),
                         {"outer;middle;leaf": 1000, "[Truncated];middle;leaf": 5, "middle;leaf": 7})

    def test_frame_pointers_miss_the_caller_of_a_leaf(self) -> None:
        fields = perf.USUAL_FIELDS | perf.REGS_USER
        recording = self.record(Event("cpu-clock", fields=fields, registers=1 << 30))
        link = recording.words(2, self.MIDDLE + 8)
        recording.sample(5, PID, [self.LEAF, self.OUTER + 4], rest=link)
        recording.sample(6, PID, [self.MIDDLE + 8, self.OUTER + 4], period=5, rest=link)
        self.assertEqual(self.stacks(recording), {"outer;middle;leaf": 1000, "outer;middle": 5})


class Waiting(PerfDataTest):
    def wait(self, recording: Recording, start: int, end: int | None, chain: list[int] | None,
             how: str = "blocks") -> None:
        """From and to so many ms after the exec."""
        if chain:
            recording.sample(start * MS, PID, chain, event=len(recording.events) - 1, period=1)
        recording.switch(1 + start * MS, PID, PID, how)
        if end:
            recording.switch(1 + end * MS, PID, PID, "in")

    def times(self, recording: Recording, *options: str) -> dict[str, float]:
        return {stack: cost / MS for stack, cost in self.stacks(recording, *options).items()}

    def test_all_time_is_accounted_for(self) -> None:
        recording = self.start(*WAITING)
        recording.sample(1 + 10 * MS, PID, [WORK, MAIN], period=10 * MS)
        self.wait(recording, 14, 1514, [NAP, MAIN])
        self.wait(recording, 1516, 1546, [LOCK, MAIN], "is pre-empted")
        recording.sample(1 + 1550 * MS, PID, [WORK, MAIN], period=10 * MS)
        recording.exit(1 + 1553 * MS, PID, PID)
        recording.switch(1554 * MS, PID, PID, "blocks")
        recording.comm(9000 * MS, 1, 1, "later")
        self.assertEqual(self.times(recording), {"main;work": 20})
        self.assertEqual(self.times(recording, "--event", "wall"),
                         {"main;work": 20, "main;nap": 1500, "main;lock": 30, "[running]": 3})
        self.assertEqual(self.times(recording, "--event", "off-cpu"), {"main;nap": 1500, "main;lock": 30})
        self.assertEqual(self.times(recording, "--event", "pre-empted"), {"main;lock": 30})
        self.assertEqual(self.times(recording, "--event", "off-cpu", "--time", "1s..1.52s"),
                         {"main;nap": 514, "main;lock": 4})

    def test_one_long_wait_outweighs_many_short(self) -> None:
        recording = self.start(Event("cs", config=3, period=1, bits=(perf.CONTEXT_SWITCH,)))
        for index in range(99):
            self.wait(recording, 1 + 2 * index, 2 + 2 * index, [LOCK, MAIN])
        self.wait(recording, 200, None, [NAP, MAIN])
        recording.comm(1 + 1700 * MS, 1, 1, "last")
        self.assertEqual(self.times(recording), {"main;nap": 1500, "main;lock": 99})

    def test_waits_without_stacks(self) -> None:
        """Nothing says where it blocked, nor where it ran during the first 60 ms without a sample."""
        recording = self.start(WAITING[0])
        self.wait(recording, 95, 195, None)
        self.wait(recording, 197, 204, None, "is pre-empted")
        recording.sample(1 + 207 * MS, PID, [WORK, MAIN], period=10 * MS)
        self.assertEqual(self.times(recording, "--event", "wall"),
                         {"[blocked]": 100, "[running]": 60, "main;work": 47})

    def test_sample_just_after_the_switch(self) -> None:
        recording = self.start(*WAITING)
        self.wait(recording, 5, 105, [NAP, MAIN])
        recording.sample(5 * MS + 900, PID, [WORK, MAIN])
        self.assertEqual(self.times(recording, "--event", "off-cpu"), {"main;nap": 100})

    def test_switches_without_their_records(self) -> None:
        recording = self.start(WAITING[1])
        recording.sample(5, PID, [NAP], period=1)
        self.assertEqual(self.stacks(recording, warning="--switch-events"), {"nap": 1})

    def test_sched_switch_of_all_cpus(self) -> None:
        recording = self.start(
            Event("sched:sched_switch", perf.TRACEPOINT, 316, 1, perf.USUAL_FIELDS | perf.RAW))
        recording.features[1] = (b"name: sched_switch\nID: 316\nformat:\n"
                                 b"\tfield:long prev_state;\toffset:4;\tsize:8;\tsigned:1;\n"
                                 b"\tfield:pid_t next_pid;\toffset:16;\tsize:4;\tsigned:1;\n")
        recording.records.insert(0, recording.make(73, recording.words(1, 2**64 - 1, 0, 0)))
        for time, pid, leaf, state, successor in [(10, PID, NAP, 1, 0), (50, 0, MAIN, 0, PID),
                                                  (60, PID, WORK, 256, 0), (63, 0, MAIN, 0, PID)]:
            recording.sample(time * MS, pid, [leaf], rest=recording.pack("IIQII", 20, 0, state, 0, successor))
        for data in recording.as_file(), recording.as_pipe():
            self.assertEqual(self.stacks(data), {"nap": 40 * MS, "work": 3 * MS})
            self.assertEqual(self.stacks(data, "--event", "pre-empted"), {"work": 3 * MS})


if __name__ == "__main__":
    unittest.main()
