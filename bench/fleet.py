#!/usr/bin/env python3
"""Measures how berth's time and memory grow with the fleet and its work.

Each figure is of a whole process, best of three. The exit status is 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import Run, best_of_three, dump, print_head, print_row

Measure = Callable[[str, int], Run]  # a case, at a percentage of its size

KARMADA_BINDINGS_A_SECOND = 1371  # see docs/performance.md
GROWING = """preferring preemption pod-preemption quota trace trace-priorities trace-pods
    trace-deferred trace-quota arrivals rollout node-storm outages""".split()


def growth(measure: Measure, case: str, whole: Run) -> tuple[str, str, str, bool]:
    ratio = whole.seconds / measure(case, 10).seconds
    figure = f"{whole.seconds:.2f} s, {ratio:.1f}× the time of a tenth"
    return case, figure, "at most 20×", ratio <= 20


def rows(measure: Measure) -> Iterator[tuple[str, str, str, bool]]:
    """The case, the figure, the goal, and whether it is met."""
    weights = measure("weights", 100)
    rate = weights.bindings / weights.seconds
    ratio = rate / KARMADA_BINDINGS_A_SECOND
    yield "weights", f"{rate:,.0f} bindings/s, {ratio:.0f}× Karmada", "50×", ratio >= 50

    fleet = measure("fleet", 100)
    yield "fleet", f"{fleet.mebibytes:,.0f} MiB", "under 1,024 MiB", fleet.mebibytes < 1024
    yield growth(measure, "fleet", fleet)

    both = measure("backlog", 100).seconds
    ratio = both / (measure("churn", 100).seconds + measure("waiting", 100).seconds)
    figure = f"{both:.2f} s, {ratio:.2f}× the sum of `churn` and `waiting`"
    yield "backlog", figure, "at most 1.5×", ratio <= 1.5

    for case in GROWING:
        yield growth(measure, case, measure(case, 100))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berth", type=Path, help="the program")
    berth, missed = parser.parse_args().berth.resolve(), False
    with tempfile.TemporaryDirectory() as folder:

        def measure(case: str, percent: int) -> Run:
            return best_of_three(berth, dump(berth, Path(folder), case, "--scale", str(percent)))

        print_head("Case", "Measured", "Goal")
        for case, figure, goal, met in rows(measure):
            print_row(f"`{case}`", figure, goal if met else f"{goal}: missed")
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
