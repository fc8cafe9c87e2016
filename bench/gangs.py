#!/usr/bin/env python3
"""Compares what a pod costs in a gang with what it costs in a plain Job, on loads of two sizes.

Each figure is the CPU time of a process, best of three. The exit status is 1 if a goal is missed.
"""

from __future__ import annotations

import argparse
import copy
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import best_of_three, dump, print_head, print_row

Json = dict[str, Any]
Objects = list[Json]

MOST_COST, MOST_GROWTH = 2, 20
BY_ROOM = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}


def the(objects: Objects, kind: str) -> Json:
    return next(each for each in objects if each["kind"] == kind)


def work_of(objects: Objects) -> Objects:
    return [each for each in objects if each["kind"] in ("Job", "JobSet")]


def sets_of(workload: Json) -> Objects:
    """The spec of each of its Jobs."""
    jobs = workload["spec"].get("replicatedJobs")
    return [job["template"]["spec"] for job in jobs] if jobs else [workload["spec"]]


def resize(job: Json, count: int, cpu: str) -> None:
    job.update(parallelism=count, completions=count)
    job["template"]["spec"]["containers"][0]["resources"] = {"requests": {"cpu": cpu}}


def as_it_is(objects: Objects) -> None:
    pass


def under_accurate(objects: Objects) -> None:
    the(objects, "Scenario")["spec"]["estimator"] = "Accurate"


def in_ten_members(objects: Objects) -> None:
    pool = the(objects, "NodePool")
    pool["spec"]["count"] //= 10
    for number in range(1, 10):
        objects.append(copy.deepcopy(pool))
        objects[-1]["metadata"]["name"] = objects[-1]["spec"]["cluster"] = f"member-{number}"


def short_of_room(objects: Objects) -> None:
    """The queues own as many cores as the nodes have, and a policy counts the room."""
    pool = the(objects, "NodePool")["spec"]
    pool["count"] = pool["count"] * 3 // 4
    selector = {key: work_of(objects)[0][key] for key in ("apiVersion", "kind")}
    spec = {"resourceSelectors": [selector], "placement": {"replicaScheduling": BY_ROOM}}
    policy = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "PropagationPolicy"}
    objects.append({**policy, "metadata": {"name": "by-room"}, "spec": spec})


def with_host_ports(objects: Objects) -> None:
    for number, workload in enumerate(work_of(objects)):
        for job in sets_of(workload):
            port = {"containerPort": 80, "hostPort": 1000 + number}
            job["template"]["spec"]["containers"][0]["ports"] = [port]


def all_tiny(objects: Objects) -> None:
    for workload in work_of(objects):
        for place, job in enumerate(sets_of(workload)):
            resize(job, 1, f"{place + 1}00m")


def with_one_huge(objects: Objects) -> None:
    """It has ten pods for every three nodes, and comes when the backlog is half in."""
    work = work_of(objects)
    sets = sets_of(work[len(work) // 2])
    pods = the(objects, "NodePool")["spec"]["count"] * 10 // 3
    for place, job in enumerate(sets):
        resize(job, pods // len(sets), str(6 + 2 * place))


# What follows `trace` and `gangs` in the names of the built-in cases, and how both are changed.
LOADS: dict[str, tuple[str, Callable[[Objects], None]]] = {
    "backlog": ("", as_it_is),
    "accurate": ("", under_accurate),
    "ports": ("", with_host_ports),
    "tiny": ("", all_tiny),
    "huge": ("", with_one_huge),
    "members": ("", in_ten_members),
    "priorities": ("-priorities", as_it_is),
    "members-priorities": ("-priorities", in_ten_members),
    "quota": ("-quota", as_it_is),
    "quota-room": ("-quota", short_of_room),
}
# In percent of the cases' size. The others have 100.
SMALLER = {"members-priorities": 50, "quota-room": 30}


def microseconds_a_pod(berth: Path, path: Path, change: Callable[[Objects], None]) -> float:
    document = json.loads(path.read_text())
    change(document["items"])
    path.write_text(json.dumps(document, separators=(",", ":")))
    jobs = [job for each in work_of(document["items"]) for job in sets_of(each)]
    pods: int = sum(job["parallelism"] for job in jobs)
    return 1e6 * best_of_three(berth, path).cpu_seconds / pods


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("berth", type=Path, help="the program")
    parser.add_argument("loads", nargs="*", metavar="LOAD", help="any of " + ", ".join(LOADS))
    flags = parser.parse_args()
    for name in set(flags.loads) - set(LOADS):
        parser.error(f"no load is called {name}")
    berth, missed = flags.berth.resolve(), False
    print_head("Load", "A tenth", "The whole", "Growth", "Goals")
    with tempfile.TemporaryDirectory() as folder:

        def measure(case: str, load: str, percent: int) -> float:
            suffix, change = LOADS[load]
            path = dump(berth, Path(folder), case + suffix, "--scale", str(percent))
            return microseconds_a_pod(berth, path, change)

        for load in flags.loads or LOADS:
            whole = SMALLER.get(load, 100)
            sizes = (whole // 10, whole)
            costs = [(measure("gangs", load, n), measure("trace", load, n)) for n in sizes]
            growth = 10 * costs[1][0] / costs[0][0]
            met = growth <= MOST_GROWTH and all(gang <= MOST_COST * job for gang, job in costs)
            cells = [f"{gang:.1f} µs, {gang / job:.1f}×" for gang, job in costs]
            print_row(f"`{load}`", *cells, f"{growth:.0f}×", "met" if met else "missed")
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
