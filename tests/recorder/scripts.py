"""What the random scripts of record_histories.py are made of; families.py has the scripts.

A step has its time, `at`, and one of:

    batch  berth's commands
    pod    the oldest or `newest` pod whose fields are as in `is`, which is patched with the
           step's `merge`, or else deleted
"""

from __future__ import annotations

import random
from typing import TypeVar

from histories import PLENTY, VERSIONS, containers, resource
from kube import Json
from kubelet import READY_AFTER, RUN_FOR
from objects import PREFERRED, SOFT, ZONE, expr, make, match, some, spread

T = TypeVar("T")


class Script:
    """The same `name` gives the same steps, but that a `pace` of -1 or 1 bends each duration.

    Real programs take a little time where berth takes none. What holds both with shorter and with
    longer durations does not depend on that.
    """

    VARIANTS: tuple[str, ...]  # the methods that write a script, taken in turn
    # Without `daemonset` or `nodelifecycle`, which index pods by node, a new taint evicts nobody.
    CONTROLLERS: tuple[str, ...] = (
        *("deployment", "replicaset", "statefulset", "daemonset", "job"),
        *("disruption", "taint-eviction-controller"),
    )
    SHARE: int  # of 200 histories
    SPACING = 3.0  # seconds between the starts of two histories, which spreads the load
    PATIENCE = 45  # how long a step may be put off until the plays agree and are still
    LAG = 0  # how long the real programs may be behind, beyond what a pace makes up for
    ON_THE_CLOCK = False  # whether the date matters; time 0 is then half past a minute

    def __init__(self, name: str, variant: str, scope: str, pace: int) -> None:
        self.draw, self.scope, self.pace = random.Random(name), scope, pace
        self.by = ["name", "state"]  # the fields that pods are counted by
        self.setting: list[Json] = [make("v1", "Namespace", scope)]  # there before time 0
        self.steps: list[Json] = []
        self.kinds: dict[str, str] = {}  # of each workload
        self.annotations: dict[str, Json] = {}
        self.node_count = self.now = 0
        getattr(self, variant)()

    def pick(self, *choices: T) -> T:
        return self.draw.choice(choices)

    def chance(self, odds: float) -> bool:
        return self.draw.random() < odds

    def seconds(self, *choices: int) -> int:
        chosen = self.pick(*choices)
        return chosen and chosen + {-1: -1 - chosen // 20, 0: 0, 1: 1}[self.pace]

    def duration(self, *choices: int) -> str:
        return f"{self.seconds(*choices)}s"

    def wait(self, least: int, most: int = 0) -> None:
        self.now += self.draw.randint(least, most or least)

    def do(self, *commands: Json) -> None:
        self.steps.append({"at": self.now, "batch": list(commands)})

    def look_away(self, seconds: int) -> None:
        """While a controller that polls has yet to act on the last step."""
        self.steps[-1]["unseen"] = seconds

    def apply(self, *objects: Json) -> None:
        self.do(*({"apply": each} for each in objects))

    def change(self, name: str, **spec: object) -> None:
        self.patch(f"{self.kinds[name].lower()}/{self.scope}/{name}", **spec)

    def patch(self, target: str, **spec: object) -> None:
        self.do({"patch": {"target": target, "merge": {"spec": spec}}})

    def touch_pod(self, metadata: Json | None = None, **fields: str) -> None:
        pod = {"is": fields, "newest": self.chance(0.5)}
        merge = metadata and {"metadata": metadata}
        self.steps.append(some(at=self.now, pod=pod, merge=merge))

    def node(self, number: int) -> str:
        return f"node/{self.scope}-node-{number}"

    def add_node(self, room: int = PLENTY, only: int | None = None, zone: str = "") -> None:
        """It has `room` for the pods of each version, or `only` of one."""
        versions = range(VERSIONS) if only is None else [only]
        has = {"pods": "110", **{resource(version): str(room) for version in versions}}
        labels = {"scope": self.scope, "rank": str(self.node_count)}
        labels.update({ZONE: f"{self.scope}-{zone}"} if zone else {})
        name = self.node(self.node_count).removeprefix("node/")
        status = {"capacity": has, "allocatable": has}
        self.setting.append(make("v1", "Node", name, {"labels": labels}, status=status))
        self.node_count += 1

    def in_order(self) -> Json:
        """Fields of a pod that takes the first node with room, where chance would choose."""
        ranks = [{"matchExpressions": [expr("rank", "In", str(n))]} for n in range(self.node_count)]
        terms = [{"weight": 100 - 10 * n, "preference": rank} for n, rank in enumerate(ranks)]
        indifferent = [spread("scope", SOFT)]  # in place of the default ones
        affinity = {"nodeAffinity": {PREFERRED: terms}}
        return {"affinity": affinity, "topologySpreadConstraints": indifferent}

    def template(self, name: str, version: int = 0, **pod: object) -> Json:
        grace: Json = {"terminationGracePeriodSeconds": self.seconds(7, 16, 26)}
        spec = {"nodeSelector": {"scope": self.scope}, **containers(version), **grace}
        labels = {"app": name, "owned": "yes"}
        return {"metadata": {"labels": labels}, "spec": {**spec, **some(**pod)}}

    def workload(self, kind: str, name: str, template: Json, notes: Json, **spec: object) -> Json:
        """`notes` are its annotations."""
        self.kinds[name], self.annotations[name] = kind, notes
        meta = some(namespace=self.scope, annotations=notes or None)
        if kind == "Job":
            template["spec"]["restartPolicy"] = "Never"
            return make("batch/v1", kind, name, meta, spec=some(template=template, **spec))
        selector = match(**template["metadata"]["labels"])
        body = some(selector=selector, template=template, **spec)
        return make("apps/v1", kind, name, meta, spec=body)

    def sized(self, kind: str, size: int) -> Json:
        counts: dict[str, Json] = {"Job": dict(parallelism=size, completions=size), "DaemonSet": {}}
        return counts.get(kind, {"replicas": size})

    def timing(self, ready_after: tuple[int, ...], run_for: tuple[int, ...] = ()) -> Json:
        ready = self.duration(*ready_after)
        notes = {READY_AFTER: ready} if ready != "0s" else {}
        return {**notes, RUN_FOR: self.duration(*run_for)} if run_for else notes

    def toleration(self, key: str, *seconds: int) -> Json:
        bears = {"key": key, "operator": "Exists", "effect": "NoExecute"}
        return {**bears, "tolerationSeconds": self.seconds(*seconds)} if seconds else bears
