#!/usr/bin/env python3
"""Runs the tests in the test_*.py beside it, a class on each CPU, and reports in TAP.

    BERTH=./berth tests/e2e/run.py                     all of them
    BERTH=./berth tests/e2e/run.py test_cli Scenarios  those whose names hold one of these words
"""

from __future__ import annotations

import multiprocessing
import os
import sys
import unittest
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True

MOST_FAILURES_SHOWN = 10  # of one test's subtests

Outcome = tuple[bool, str, str]  # passed, TAP's description, and what went wrong


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def find_classes(words: list[str]) -> list[list[unittest.TestCase]]:
    classes: dict[type, list[unittest.TestCase]] = {}
    for test in flatten(unittest.defaultTestLoader.discover(str(Path(__file__).parent))):
        if not words or any(word in test.id() for word in words):
            classes.setdefault(type(test), []).append(test)
    return list(classes.values())


def run_class(index: int) -> list[Outcome]:
    tests = CLASSES[index]
    result = unittest.TestResult()
    unittest.TestSuite(tests).run(result)
    problems: dict[str, list[str]] = {test.id(): [] for test in tests}
    for test, trace in result.failures + result.errors:
        whole = getattr(test, "test_case", test)  # of a subtest
        problems.setdefault(whole.id(), []).append(f"{test.id()}\n{trace}")
    skips = {test.id(): f" # SKIP {reason}" for test, reason in result.skipped}
    class_skip = next((skip for name, skip in skips.items() if name.startswith("setUp")), "")
    return [
        (not found, name + skips.get(name, class_skip), describe(found))
        for name, found in problems.items()
    ]


def describe(failures: list[str]) -> str:
    more = len(failures) - MOST_FAILURES_SHOWN
    return "".join(failures[:MOST_FAILURES_SHOWN]) + (f"and {more} more" if more > 0 else "")


def main() -> int:
    count = failed = 0
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), fork) as workers:
        for outcomes in workers.map(run_class, range(len(CLASSES))):
            for passed, name, details in outcomes:
                count, failed = count + 1, failed + (not passed)
                print(f"{'ok' if passed else 'not ok'} {count} - {name}", flush=True)
                for line in details.splitlines():
                    print(f"# {line}")
    print(f"1..{count}")
    return 1 if failed or not count else 0


if __name__ == "__main__":
    CLASSES = find_classes(sys.argv[1:])
    sys.exit(main())
