"""Random histories of one Deployment, StatefulSet or DaemonSet, for record_owners.py.

Each version of its template asks for a resource of its own, so the room for one version can be
given and taken, and a rollout can get stuck at any point. A step is one of:

    commands  berth's `apply` and `patch`, which take effect together
    lose      a pod is deleted: the oldest or `newest` of those whose fields are as in `is`
    exits     the pods that are terminating exit
"""

from __future__ import annotations

import random

from kube import Json

KINDS = ("Deployment", "StatefulSet", "DaemonSet")
VERSIONS = 3
STEPS = 20
PLENTY = 100


def resource(version: int) -> str:
    return f"example.com/v{version}"


def containers(version: int) -> Json:
    main = {"name": "main", "image": "app", "resources": {"limits": {resource(version): "1"}}}
    return {"containers": [main]}


class History:
    """The same `name` gives the same steps; `scope` is their namespace, and marks their nodes."""

    def __init__(self, name: str, kind: str, scope: str) -> None:
        self.draw, self.kind, self.scope = random.Random(name), kind, scope
        self.version = 0
        self.rules = self.strategy()
        self.room = [PLENTY, self.some_room(), self.some_room()]
        self.node_count = self.draw.randint(2, 6) if kind == "DaemonSet" else VERSIONS

    def some_room(self) -> int:
        """Which of two named pods gets the last place would depend on the scheduler's back-off."""
        is_parallel = self.kind == "DaemonSet" or "Parallel" in self.rules.values()
        few = 0 if is_parallel else self.draw.randint(1, 5)
        return self.draw.choice([0, few, PLENTY])

    def some_replicas(self) -> int:
        most = 12 if self.kind == "Deployment" else 4
        return self.draw.randint(0, most) or self.draw.randrange(3)

    def node_name(self, number: int) -> str:
        return f"{self.scope}-{number}"

    def status(self, number: int) -> Json:
        """A DaemonSet's nodes are alike. Otherwise a pod's node shows its version."""
        versions = range(VERSIONS) if self.kind == "DaemonSet" else [number]
        room = {"pods": "110", **{resource(v): str(self.room[v]) for v in versions}}
        return {"capacity": room, "allocatable": room}

    def node(self, number: int) -> Json:
        meta = {"name": self.node_name(number), "labels": {"scope": self.scope}}
        return {"apiVersion": "v1", "kind": "Node", "metadata": meta, "status": self.status(number)}

    def strategy(self) -> Json:
        pick = self.draw.choice
        if self.kind == "StatefulSet":
            policy = pick(["OrderedReady", "OrderedReady", "Parallel"])
            update = pick([{}, {}, {}, {"type": "OnDelete"}])
            return {"podManagementPolicy": policy, "updateStrategy": update}
        if self.kind == "DaemonSet":
            rolling = {"rollingUpdate": {"maxUnavailable": pick([1, 1, 2, "40%"])}}
            return {"updateStrategy": pick([rolling, rolling, rolling, {"type": "OnDelete"}])}
        surge = pick([0, 1, 3, "25%", "100%"])
        unavailable = pick([0, 1, 2, "25%", "50%"]) or int(surge == 0)
        rolling = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
        return {"strategy": pick([rolling] * 5 + [{"type": "Recreate"}])}

    def begin(self) -> Json:
        labels = {"app": "app"}
        pod = {"nodeSelector": {"scope": self.scope}, **containers(0)}
        template = {"metadata": {"labels": labels}, "spec": pod}
        spec = {"selector": {"matchLabels": labels}, "template": template, **self.rules}
        if self.kind != "DaemonSet":
            spec["replicas"] = self.some_replicas() + 1
        meta = {"name": "app", "namespace": self.scope}
        objects = [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": self.scope}},
            *map(self.node, range(self.node_count)),
            {"apiVersion": "apps/v1", "kind": self.kind, "metadata": meta, "spec": spec},
        ]
        return {"commands": [{"apply": each} for each in objects]}

    def change(self, spec: Json) -> Json:
        target = f"{self.kind.lower()}/{self.scope}/app"
        return {"commands": [{"patch": {"target": target, "merge": {"spec": spec}}}]}

    def roll(self) -> Json:
        self.version = (self.version + self.draw.randint(1, VERSIONS - 1)) % VERSIONS
        return self.change({"template": {"spec": containers(self.version)}})

    def scale(self) -> Json:
        if self.kind != "DaemonSet":
            return self.change({"replicas": self.some_replicas()})
        self.node_count += 1
        return {"commands": [{"apply": self.node(self.node_count - 1)}]}

    def change_room(self) -> Json:
        self.room[self.draw.randrange(VERSIONS)] = self.some_room()
        patches = [
            {"target": f"node/{self.node_name(n)}", "merge": {"status": self.status(n)}}
            for n in range(self.node_count)
        ]
        return {"commands": [{"patch": patch} for patch in patches]}

    def lose(self) -> Json:
        fields = {"state": "Running"}
        if self.kind == "Deployment":
            fields["node"] = self.node_name(self.draw.randrange(VERSIONS))
        elif self.kind == "StatefulSet":
            fields = {"name": f"{self.scope}/app-{self.draw.randrange(3)}"}
        return {"lose": {"is": fields, "newest": self.draw.random() < 0.5}}

    def let_exit(self) -> Json:
        return {"exits": True}

    def steps(self) -> list[Json]:
        makers = [self.roll, self.scale, self.change_room, self.lose, self.let_exit]
        later = self.draw.choices(makers, weights=[2, 2, 2, 3, 6], k=STEPS - 2)
        return [make() for make in (self.begin, self.roll, *later)]
