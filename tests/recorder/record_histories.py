#!/usr/bin/env python3
"""Record what the real controllers and scheduler (v1.34.3) do as time passes.

    record_histories.py --seed N --count N FOLDER [FAMILY...]

Writes FOLDER/histories/FAMILY.jsonl.xz for each family (see families.py), with its share of --count
histories, one JSON object a line:

    name, steps  the script's steps (see scripts.py), and between them those that `expect`
    by           the fields that pods are counted by
    lag          by how many seconds the real programs may have been behind
    startsAt     the date at time 0, where it matters
    cut          why it ends early, if it does

What is expected:

    pods      how many there are of each sort, but for those that have ended
    bound     how many of each version have a node
    jobs      the condition that ends each Job, or `Active`
    progress  more of each Job's status, for the reader

A script is played in real time, three times at once: as written, with shorter durations and with
longer ones. A step waits until the plays agree and are still, and the history is cut if they do
not come to agree. Only what all showed for some seconds is expected. A history that met a stall of
the machine is played again. See kube.py for the programs needed.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import lzma
import math
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from canary import Canary
from families import FAMILIES
from kube import Client, Cluster, Json
from kubelet import date
from objects import some
from play import Play
from scripts import Script

PACES = (0, -1, 1)
ATTEMPTS = 3  # at a history that stalls
TICK_SECONDS = 0.2
STALL_SECONDS = 3
STILL_SECONDS = 3  # before a step
AFTER_SECONDS, BEFORE_SECONDS = 2, 4  # how far a moment keeps from the changes around it
SETTING_SECONDS = 8  # for the programs to learn of a script's nodes


class Cut(Exception):
    """What follows cannot be relied on."""


def moments(start: float, end: float) -> list[int]:
    """When to look at what held from `start` to `end`."""
    first, last = math.ceil(start + AFTER_SECONDS), math.floor(end - BEFORE_SECONDS)
    if last - first >= 8:
        return [first, last]
    return [round(start + (end - start) * 0.4)] if end - start >= 4.5 else []


class Recording:
    """The plays of one script, on a thread of their own."""

    def __init__(self, name: str, scripts: list[Script], cluster: Cluster, canary: Canary) -> None:
        self.name, self.script, self.canary = name, scripts[0], canary
        self.plays = {script.scope: Play(script, cluster.client) for script in scripts}
        self.events: queue.SimpleQueue[Json] = queue.SimpleQueue()
        self.steps: list[Json] = []
        self.taken_at: list[int] = []
        self.start = self.ticked_at = self.looked_at = self.since = self.unseen_until = 0.0
        self.agreed: Json | None = None  # what all plays have shown `since`

    def now(self) -> float:
        return time.time() - self.start

    def note_agreed(self, until: float) -> None:
        if self.agreed is not None:
            for moment in moments(max(self.since, self.unseen_until), until):
                self.steps.append({"at": moment, "expect": self.agreed})
        self.since = until

    def look(self) -> None:
        self.looked_at = self.now()
        seen = [play.seen() for play in self.plays.values()]
        agreed = seen[0] if seen.count(seen[0]) == len(seen) else None
        if agreed != self.agreed:
            self.note_agreed(self.now())
            self.agreed = agreed

    def run_until(self, moment: float) -> None:
        while (left := moment - self.now()) > 0:
            time.sleep(min(left, TICK_SECONDS))
            has_news = not self.events.empty()
            while not self.events.empty():
                event = self.events.get()
                self.plays[event["object"]["metadata"]["namespace"]].notice(event)
            for play in self.plays.values():
                play.kubelets.work()
            if any(play.has_raced for play in self.plays.values()):
                raise Cut("race")
            if has_news:
                self.look()
            self.check_time()

    def check_time(self) -> None:
        """A machine too busy to keep time spoils the histories in which something happens."""
        began, end = self.canary.stall
        stalls = [(began - self.start, end - self.start)]
        if self.now() - self.ticked_at > self.canary.limit:
            stalls.append((self.ticked_at, self.now()))
        self.ticked_at = self.now()
        for began, end in stalls:
            if self.taken_at and began <= self.looked_at <= end + AFTER_SECONDS:
                self.steps[1:] = [s for s in self.steps[1:] if s["at"] < began - AFTER_SECONDS]
                self.agreed = None
                raise Cut("stall")

    def may_step(self, moment: int) -> bool:
        """A Job's back-off has no pace, so a step keeps clear of where one could end."""
        on_the_beat = any((moment - at) % 10 < 2 for at in self.taken_at[-2:])
        is_still = self.agreed is not None and moment - self.since >= STILL_SECONDS
        return is_still and not (on_the_beat and self.script.PATIENCE)

    def wait_for_agreement(self, planned: int) -> int:
        first = max(planned, math.ceil(self.now()))
        for moment in range(first, first + self.script.PATIENCE + 1):
            self.run_until(moment)
            if not self.taken_at or self.may_step(moment):
                return moment
        raise Cut("race")

    def take(self, number: int, moment: int) -> None:
        step = dict(self.script.steps[number], at=moment)
        self.note_agreed(moment)
        self.unseen_until = moment + step.pop("unseen", 0)
        taken = [play.take(play.script.steps[number]) for play in self.plays.values()]
        if any(taken) != all(taken):
            raise Cut("race")
        if all(taken):
            self.steps.append(step)
            self.taken_at.append(moment)
        self.look()

    def follow_script(self) -> None:
        delay = 0
        for number, step in enumerate(self.script.steps):
            moment = self.wait_for_agreement(step["at"] + delay)
            delay = 0 if self.script.ON_THE_CLOCK else moment - step["at"]
            self.take(number, moment)
        self.wait_for_agreement(self.script.now + delay)

    def record(self, start: float) -> Json:
        self.start = start
        time.sleep(max(0, -self.now() - SETTING_SECONDS))
        for play in self.plays.values():
            for obj in play.script.setting:
                play.apply(obj)
        self.steps.append({"at": 0, "batch": [{"apply": obj} for obj in self.script.setting]})
        cut = None
        try:
            if self.now() > 0:
                raise Cut("stall")
            self.follow_script()
        except Cut as reason:
            cut = str(reason)
        self.note_agreed(self.ticked_at)
        for play in self.plays.values():
            play.leave()
        while len(self.steps) > 1 and "expect" not in self.steps[-1]:
            self.steps.pop()
        starts_at = date(start) if self.script.ON_THE_CLOCK else None
        facts = some(by=self.script.by, lag=self.script.LAG, startsAt=starts_at, cut=cut)
        return {"name": self.name, **facts, "steps": self.steps}


def relay(api: Client, collection: str, recordings: list[Recording]) -> None:
    """Hands each event to the recording of its namespace, until the server goes."""
    by_scope = {scope: each for each in recordings for scope in each.plays}
    with contextlib.suppress(OSError):
        for event in map(json.loads, api.watch(f"{collection}?resourceVersion=0")):
            if recording := by_scope.get(event["object"]["metadata"]["namespace"]):
                recording.events.put(event)


def record_in_new_cluster(family: type[Script], wanted: dict[str, list[Script]]) -> list[Json]:
    with Cluster() as cluster, cluster.scheduler({"podMaxBackoffSeconds": 1}), cluster.controllers(
        *family.CONTROLLERS
    ) as manager:
        canary = Canary(cluster.client(), STALL_SECONDS + family.LAG / 3)
        recordings = [Recording(*each, cluster, canary) for each in wanted.items()]
        helpers = [canary] + [
            threading.Thread(target=relay, args=(cluster.api, collection, recordings), daemon=True)
            for collection in ("/api/v1/pods", "/apis/batch/v1/jobs")
        ]
        for thread in helpers:
            thread.start()
        first = time.time() + SETTING_SECONDS + 10
        if family.ON_THE_CLOCK:
            first = math.ceil((first - 30) / 60) * 60 + 30
        starts = [first + number * family.SPACING for number in range(len(recordings))]
        with ThreadPoolExecutor(len(recordings)) as threads:
            cases = list(threads.map(Recording.record, recordings, starts))
        manager.check_alive()
        if not all(thread.is_alive() for thread in helpers):
            raise RuntimeError("a watch or the canary ended early")
        canary.done.set()
        canary.join()
    return cases


def record_family(title: str, seed: int, count: int) -> list[Json]:
    family, wanted, cases = FAMILIES[title], {}, {}
    for number in range(math.ceil(count * family.SHARE / 200)):
        variant = family.VARIANTS[number % len(family.VARIANTS)]
        name = f"{title}-{variant}-{seed}-{number}"
        wanted[name] = [family(name, variant, f"h{number}-{n}", p) for n, p in enumerate(PACES)]
    for _ in range(ATTEMPTS):
        for case in record_in_new_cluster(family, wanted) if wanted else []:
            cases[case["name"]] = case
            if case.get("cut") != "stall":
                del wanted[case["name"]]
        if wanted:
            print(f"{title}: {len(wanted)} stalled", flush=True)
    return list(cases.values())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True, help="histories in all families")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")

    folder = args.folder / "histories"
    folder.mkdir(parents=True, exist_ok=True)
    for family in args.families or FAMILIES:
        cases = record_family(family, args.seed, args.count)
        with lzma.open(folder / f"{family}.jsonl.xz", "wt") as out:
            for case in cases:
                ending = f", cut by a {case['cut']}" if "cut" in case else ""
                print(f"{case['name']}: {case['steps'][-1]['at']} s{ending}", flush=True)
                out.write(json.dumps(case, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
