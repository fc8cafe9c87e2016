#!/usr/bin/env python3
"""Races berth against the real kube-scheduler on 5,000 mixed nodes.

berth is timed as a whole process, parsing included, best of three, scoring every node. The peer
gets the head of the same load as bare pods, and every advantage: its default sampling of a tenth of
the nodes, no loading, and the best of its end-to-end rate, its algorithm's rate and its pods per
CPU second. The exit status is 1 if a ratio is under its goal.

etcd, kube-apiserver and kube-scheduler must be in $KUBE_BIN or on PATH. They listen on loopback.
"""

from __future__ import annotations

import argparse
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import best_of_three, dump, print_head, print_row

Json = dict[str, Any]

GOALS = {"repeated": 2000, "distinct": 300, "spread": 1000, "apart": 2000}
PEER_PODS = 2500


def bare_pods(items: list[Json]) -> Iterator[Json]:
    for item in items:
        if item["kind"] == "Pod":
            yield item
        elif item["kind"] == "Job":
            template = item["spec"]["template"]
            for number in range(item["spec"]["parallelism"]):
                metadata = {**template["metadata"], "name": f"{item['metadata']['name']}-{number}"}
                yield {**template, "apiVersion": "v1", "kind": "Pod", "metadata": metadata}


def peer_rate(load: Path) -> float:
    items = json.loads(load.read_text())["items"]
    head = [item for item in items if item["kind"] == "Node"]
    head += itertools.islice(bare_pods(items), PEER_PODS)
    path = load.with_suffix(".head.json")
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": head}))
    timer = Path(__file__).with_name("time_kube_scheduler.py")
    got = json.loads(subprocess.check_output([sys.executable, "-B", str(timer), str(path)]))
    if got["pods_bound"] != got["pods"]:
        raise SystemExit(f"kube-scheduler bound {got['pods_bound']} of {got['pods']} pods")
    rates = (got[f"{kind}_pods_per_second"] for kind in ("end_to_end", "algorithm"))
    return float(max(*rates, got["pods_bound"] / got["cpu_seconds"]))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("berth", type=Path, help="the program")
    parser.add_argument("load", nargs="*", help=f"{', '.join(GOALS)}; by default all")
    parser.add_argument("--seed", default="1")
    flags = parser.parse_args()
    for load in set(flags.load) - set(GOALS):
        parser.error(f"{load} is not one of {', '.join(GOALS)}")

    berth, missed = flags.berth.resolve(), False
    print_head("Case", "berth, pods/s", "kube-scheduler, pods/s", "Ratio", "Goal")
    with tempfile.TemporaryDirectory() as folder:
        for load in flags.load or GOALS:
            path = dump(berth, Path(folder), load, "--seed", flags.seed)
            run = best_of_three(berth, path)
            ours, theirs = run.pods / run.seconds, peer_rate(path)
            ratios = f"{ours / theirs:,.0f}×", f"{GOALS[load]:,}×"
            print_row(f"`{load}`", f"{ours:,.0f}", f"{theirs:,.0f}", *ratios)
            missed |= ours / theirs < GOALS[load]
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
