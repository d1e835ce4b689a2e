"""Small files that expand without end are refused by name of the limit, in little memory."""
import resource
import subprocess
import unittest
import zlib

from harness import CLI, CliTest

MIB = 1 << 20
# 1 GiB, and what is reserved for the stack and the heap of the thread that unpacks.
ADDRESS_SPACE = (1024 + 128) * MIB


def gzip(data):
    packer = zlib.compressobj(9, zlib.DEFLATED, 31)
    return packer.compress(data) + packer.flush()


def bomb(head, filler, gib=8):
    """`head`, then `filler` over and over, as many gzip members."""
    return gzip(head) + gzip(filler * (16 * MIB // len(filler))) * (64 * gib)


def field(number, data):
    """A protobuf field with bytes."""
    length, encoded = len(data), b""
    while length >= 128:
        encoded += bytes([length & 127 | 128])
        length >>= 7
    return bytes([number << 3 | 2]) + encoded + bytes([length]) + data


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))


PPROF_HEAD = field(1, b"\x08\x01") + field(6, b"") + field(6, b"cost")


class InputLimits(CliTest):
    def assert_refused(self, contents, words, *arguments):
        # AddressSanitizer reserves terabytes of address space.
        sanitized = b"__asan_init" in CLI.read_bytes() or b"__tsan_init" in CLI.read_bytes()
        result = subprocess.run([CLI, *(arguments or ["top"]), self.write("input", contents)],
                                cwd=self.folder, capture_output=True, timeout=200,
                                preexec_fn=None if sanitized else limit_memory)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn("input", result.stderr.decode())
        self.assertIn(words, result.stderr.decode())

    def test_zeros(self):
        self.assert_refused(bomb(b"", b"\0"), "not a profile in a known format")

    def test_endless_line(self):
        self.assert_refused(bomb(b"a;b 1\n", b"x"), "line 2 is longer than the limit of 64 MiB")

    def test_endless_perf_stack(self):
        self.assert_refused(bomb(b"a 5 1.5: cycles:\n", b"\t10 f (/a)\n"), "frames deep")

    def test_deep_folded_stack(self):
        self.assert_refused(gzip(b"a;" * (20 * MIB) + b"b 1\n"), "frames deep")

    def test_lines_that_may_be_differential(self):
        self.assert_refused(bomb(b"", b"a;" + b"b" * 200 + b" 1 2\n"), "limit on memory")

    def test_pprof_that_never_ends(self):
        self.assert_refused(bomb(PPROF_HEAD, field(6, b"x" * 100)), "limit on memory")

    def test_pprof_with_endless_strings(self):
        self.assert_refused(gzip(PPROF_HEAD + field(6, b"") * (30 * MIB)), "limit on memory")

    def test_pprof_with_multiplying_frames(self):
        location = field(4, b"\x08\x01" + field(4, b"") * 2000)
        sample = field(2, field(1, b"\x01" * 2000) + b"\x10\x01")
        self.assert_refused(PPROF_HEAD + location + sample, "frames deep")

    def test_perf_with_endless_events(self):
        text = "".join(f"a 5 1.5: event{i}: 10 f (/a)\n" for i in range(2000))
        self.assert_refused(text, "more than 1024 events")


if __name__ == "__main__":
    unittest.main()
