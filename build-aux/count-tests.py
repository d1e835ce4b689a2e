"""Sums up Meson's testlog.json by test case; Meson's own summary counts whole programs.

Its JUnit report will not do, as that shows no failure for a program that crashes or hangs.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def count_cases(result: str, output: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        if line.startswith("ok "):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
        elif line.startswith("not ok "):
            counts["failed"] += 1

    if result not in ("OK", "SKIP", "EXPECTEDFAIL"):
        counts["failed"] = max(counts["failed"], 1)
    elif not counts:
        counts = count_unittest_cases(output) or Counter(
            ["skipped" if result == "SKIP" else "passed"]
        )
    return counts


def count_unittest_cases(output: str) -> Counter[str]:
    summary = re.search(r"^Ran (\d+) tests? in .*\n\nOK(?: \(skipped=(\d+)\))?", output, re.M)
    if summary is None:
        return Counter()
    skipped = int(summary[2] or 0)
    return Counter(passed=int(summary[1]) - skipped, skipped=skipped)


def main() -> None:
    counts: Counter[str] = Counter()
    for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        counts += count_cases(program["result"], f"{program['stdout']}\n{program.get('stderr', '')}")
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")


if __name__ == "__main__":
    main()
