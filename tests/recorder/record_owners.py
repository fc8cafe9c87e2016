#!/usr/bin/env python3
"""Record what the real controllers (v1.34.3) do with the pods of a workload over time.

    record_owners.py --seed N --count N OUT.jsonl.xz

Writes --count histories (see histories.py), one JSON object a line, each with a `name` and its
`steps`. Once all has settled after a step, that gets an `expect`:

    states    how many pods are Pending, Running and Terminating
    bound     how many of each version have a node
    waiting   how many of each version have none
    names     the state of each pod, for a StatefulSet

This program stands in for the kubelets. Controllers race with each other, so every history is
played several times, and ends before the first step on which they differ. See kube.py for the
programs needed.
"""

from __future__ import annotations

import argparse
import json
import lzma
import time
from collections import Counter

from histories import KINDS, STEPS, History
from kube import ApiError, Client, Cluster, Json
from kubelet import path, state

PLAYS = 4
HISTORIES_AT_ONCE = 30
QUIET_SECONDS = 2.5  # longer than the scheduler's back-off
RUNNING = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def fields(pod: Json) -> Json:
    name = "{namespace}/{name}".format(**pod["metadata"])
    return {"name": name, "state": state(pod), "node": pod["spec"].get("nodeName")}


class Play:
    """One history in one namespace."""

    def __init__(self, name: str, kind: str, scope: str) -> None:
        self.name, self.kind, self.scope = name, kind, scope
        self.steps = History(name, kind, scope).steps()
        self.pods: list[Json] = []  # oldest first

    def patch(self, api: Client, target: str, merge: Json) -> None:
        kind, *_, name = target.split("/")
        if kind == "node":
            api.patch(f"/api/v1/nodes/{name}/status", merge)
        else:
            api.patch(f"/apis/apps/v1/namespaces/{self.scope}/{kind}s/{name}", merge)

    def take(self, api: Client, step: Json) -> None:
        for command in step.get("commands", []):
            if "apply" in command:
                api.create(command["apply"])
            else:
                self.patch(api, **command["patch"])
        if "exits" in step:
            for pod in self.pods:
                if state(pod) == "Terminating":
                    api.delete(path(pod))
        if "lose" in step:
            pods = [pod for pod in self.pods if step["lose"]["is"].items() <= fields(pod).items()]
            if pods:
                api.request("DELETE", path(pods[-1 if step["lose"]["newest"] else 0]))
            else:
                del step["lose"]
                step["exits"] = True
                self.take(api, step)

    def look(self, pods: list[Json]) -> None:
        ages = {pod["metadata"]["uid"]: age for age, pod in enumerate(self.pods)}
        own = [pod for pod in pods if pod["metadata"]["namespace"] == self.scope]
        self.pods = sorted(own, key=lambda pod: ages.get(pod["metadata"]["uid"], len(ages)))

    def seen(self, scope: str) -> Json:
        """With names as they would be in `scope`."""
        seen: Json = {"states": Counter(map(state, self.pods))}
        seen.update(bound=Counter(), waiting=Counter())
        for pod in self.pods:
            (version,) = pod["spec"]["containers"][0]["resources"]["limits"]
            seen["bound" if fields(pod)["node"] else "waiting"][version] += 1
        if self.kind == "StatefulSet":
            seen["names"] = {f"{scope}/{pod['metadata']['name']}": state(pod) for pod in self.pods}
        return seen


def settle(api: Client) -> list[Json]:
    """Starts each pod that gets a node, until nothing has changed for a while."""
    before, changed_at = None, time.monotonic()
    while True:
        pods: list[Json] = api.get("/api/v1/pods")["items"]
        for pod in pods:
            if state(pod) == "Pending" and fields(pod)["node"]:
                try:
                    api.patch(path(pod) + "/status", {"status": RUNNING})
                except ApiError as error:
                    if error.status != 404:
                        raise
        versions = [pod["metadata"]["resourceVersion"] for pod in pods]
        if versions != before:
            before, changed_at = versions, time.monotonic()
        elif time.monotonic() - changed_at > QUIET_SECONDS:
            return pods
        time.sleep(0.3)


def record(api: Client, histories: list[list[Play]]) -> None:
    """Gives the first play of each its expectations, for as long as the others agree."""
    for number in range(STEPS):
        for plays in histories:
            for play in plays:
                play.take(api, play.steps[number])
        pods = settle(api)
        agreed = []
        for plays in histories:
            for play in plays:
                play.look(pods)
            seen = [play.seen(plays[0].scope) for play in plays]
            if seen.count(seen[0]) == PLAYS:
                plays[0].steps[number]["expect"] = seen[0]
                agreed.append(plays)
        histories = agreed


def record_in_new_cluster(names: dict[str, str]) -> list[Play]:
    histories = [
        [Play(name, kind, f"{name}-{n}") for n in range(PLAYS)] for name, kind in names.items()
    ]
    with Cluster() as cluster, cluster.scheduler({"podMaxBackoffSeconds": 1}), cluster.controllers(
        "deployment", "replicaset", "statefulset", "daemonset"
    ) as manager:
        time.sleep(QUIET_SECONDS)
        record(cluster.api, histories)
        manager.check_alive()
    return [plays[0] for plays in histories]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True, help="how many histories")
    parser.add_argument("out", metavar="OUT.jsonl.xz")
    args = parser.parse_args()

    kinds = [KINDS[number % len(KINDS)] for number in range(args.count)]
    wanted = [(f"{kind.lower()}-{args.seed}-{n}", kind) for n, kind in enumerate(kinds)]
    with lzma.open(args.out, "wt") as out:
        for first in range(0, args.count, HISTORIES_AT_ONCE):
            for play in record_in_new_cluster(dict(wanted[first:][:HISTORIES_AT_ONCE])):
                steps = [step for step in play.steps if "expect" in step]
                print(f"{play.name}: {len(steps)} of {STEPS} steps", flush=True)
                case = {"name": play.name, "steps": steps}
                out.write(json.dumps(case, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
