"""Seeded random cases."""

from __future__ import annotations

import collections
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from kube import Json
from objects import (
    APPS,
    BALANCED,
    DISK,
    FIT,
    FPGA,
    GI,
    GLOBAL_DEFAULT,
    GPU,
    HARD,
    HOSTNAME,
    HUGE,
    IMAGES,
    MI,
    NAMESPACES,
    NODE_LABELS,
    PREFERRED,
    REQUIRED,
    RUNTIME_CLASSES,
    SCORERS,
    SOFT,
    TAINTS,
    TOPICS,
    ZONE,
    budget,
    configuration,
    container,
    expr,
    finish,
    make,
    match,
    node,
    own,
    pod,
    profile,
    service,
    some,
    spread,
    taint,
)

T = TypeVar("T")


class Generator:
    """One random case. `self.on` holds the features it may use."""

    def __init__(self, rng: random.Random, topic: str) -> None:
        self.rng, self.topic = rng, topic
        extras = [
            "resources",
            "storage",
            "selector",
            "taints",
            "ports",
            "spread",
            "podaffinity",
            "images",
        ]
        self.on = {topic}
        if topic == "mixed":
            self.on |= {f for f in extras if self.chance(0.7)}
            self.on |= {f for f in ("config", "preemption") if self.chance(0.35)}
        elif topic == "config":
            self.on |= {f for f in extras if self.chance(0.6 if f == "resources" else 0.25)}
        elif topic == "preemption":
            self.on |= self.pick(
                set(),
                set(),
                set(),
                set(),
                {"ports"},
                {"ports"},
                {"podaffinity"},
                {"podaffinity"},
                {"spread"},
                {"spread"},
                {"resources"},
                {"taints", "selector"},
            )
        # The more features a case has, the less often each may rule nodes out.
        self.strict = 1.0 if len(self.on) <= 2 else 0.35
        # Preemption is forced either by full nodes, or by a rule that every node breaks.
        self.blocked = (
            topic == "preemption"
            and self.uses("ports", "podaffinity", "spread")
            and self.chance(0.8)
        )
        self.crowded = self.uses("preemption") and not self.blocked
        self.scalars = [r for r in (GPU, FPGA, HUGE) if self.uses("resources") and self.chance(0.3)]
        if topic == "config" and GPU not in self.scalars and self.chance(0.5):
            self.scalars.append(GPU)
        several = (
            self.uses("podaffinity", "spread", "preemption")
            and not self.blocked
            and self.chance(0.4)
        )
        self.namespaces = NAMESPACES if several else ["default"]
        count = (
            rng.randint(20, 60)
            if self.chance(0.025)
            else self.pick(2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 10, 12)
        )
        # A harsh case is small and demanding, so that often no node will do.
        self.harsh = self.chance(
            {"ports": 0.45, "preemption": 0.15, "images": 0, "mixed": 0, "config": 0}.get(
                topic, 0.3
            )
        )
        self.harsh |= self.blocked
        count = self.pick(2, 2, 3, 3, 4) if self.harsh else count
        self.names = [f"n{i + 1}" for i in range(count)]
        self.zones = ["a", "b", "c", "d"][: self.pick(2, 3, 3, 4)]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def pick(self, *options: T) -> T:
        return self.rng.choice(options)

    def several(self, options: Sequence[T], low: int, high: int) -> list[T]:
        return self.rng.sample(options, min(len(options), self.rng.randint(low, high)))

    def repeat(self, build: Callable[[], T], *counts: int) -> list[T]:
        return [build() for _ in range(self.pick(*counts))]

    def uses(self, *features: str) -> bool:
        return not self.on.isdisjoint(features)

    def objects(self) -> list[Json]:
        out: list[Json] = []
        for name in self.namespaces if len(self.namespaces) > 1 else []:
            if name != "default" or self.chance(0.5):
                out.append(
                    make("v1", "Namespace", name, {"labels": {"env": self.pick("prod", "dev")}})
                )
        bound: list[Json] = []
        for name in self.names:
            cores = (
                self.pick(2, 4, 4, 8)
                if self.crowded or self.harsh
                else self.pick(2, 4, 4, 8, 16, 64)
            )
            out.append(self.node(name, cores))
            taken: set[int] = set()
            for scale in self.load(cores):
                bound.append(self.pod(f"p{len(bound) + 1}", name, scale, taken))
        self.rng.shuffle(bound)
        if self.crowded:
            scale = self.pick(1, 1, 1.5, 2, 3, 4)
        elif self.topic == "resources":
            scale = (
                self.pick(2, 3, 4, 6) if self.harsh else self.pick(0.25, 0.5, 0.5, 1, 1, 2, 3, 4)
            )
        else:
            scale = self.pick(0.1, 0.25, 0.5, 0.5, 1)
        subject = self.pod("probe", None, scale, set())
        if self.uses("spread"):
            out += self.spreading(subject)
        if self.uses("preemption"):
            out += [GLOBAL_DEFAULT] if self.chance(0.1) else []
            for index in range(self.pick(0, 0, 1, 2, 3)):
                out.append(
                    budget(
                        f"pdb{index}", self.pod_selector(), self.pick(0, 0, 1, 2), self.namespace()
                    )
                )
        if self.uses("config"):
            profiles = [self.profile("default-scheduler")]
            if self.chance(0.25):
                profiles = [self.pick(profile(), profiles[0]), self.profile("second")]
                if self.chance(0.75):
                    subject["spec"]["schedulerName"] = "second"
            out.append(configuration(*profiles))
        return out + bound + [subject]

    def load(self, cores: int) -> list[float]:
        """The sizes, in cores, of the pods already on a node."""
        big = len(self.names) > 12
        if self.crowded:
            parts = self.pick(1, 2) if big else self.pick(1, 2, 2, 3, 4, 4, 5)
            cuts = [0, *sorted(self.rng.sample(range(1, cores * 4), parts - 1)), cores * 4]
            return [(high - low) / 4 for low, high in itertools.pairwise(cuts)]
        busy = (
            self.uses("resources", "storage", "ports", "spread", "podaffinity", "config")
            and not big
        )
        counts: tuple[int, ...] = (0, 1, 1, 2, 2, 3, 4) if busy else (0, 0, 1, 2)
        if (
            self.uses("ports", "podaffinity", "spread")
            and not big
            and (self.harsh or self.uses("preemption"))
        ):
            counts = (2, 3, 4)
        shares = (8, 8, 4, 4, 2) if self.topic in ("resources", "config") else (16, 8, 8)
        return self.repeat(lambda: cores / self.pick(*shares), *counts)

    def namespace(self) -> str:
        return "default" if self.chance(0.5) else self.pick(*self.namespaces)

    def spell(self, resource: str, amount: int) -> Any:
        """One way to write an amount, which is in millicores for cpu."""
        odd = self.uses("resources", "storage") and self.chance(0.3)
        if resource == "cpu":
            if odd:
                return self.pick(
                    amount / 1000, str(amount / 1000), f"{amount}e-3", f"{amount * 1000}u"
                )
            return f"{amount}m" if amount % 1000 else str(amount // 1000)
        if resource in (GPU, FPGA, "pods"):
            return amount if odd else str(amount)
        if odd:
            return self.pick(
                amount, str(amount), f"{amount / 1000}k", f"{amount / 1024}Ki", f"{amount / 1000}e3"
            )
        units = (("Gi", GI), ("Mi", MI), ("G", 10**9), ("M", 10**6), ("Ki", 1024), ("", 1))
        return (
            next(f"{amount // unit}{suffix}" for suffix, unit in units if amount % unit == 0)
            if amount
            else "0"
        )

    def spelt(self, amounts: dict[str, int]) -> Json:
        return {resource: self.spell(resource, amount) for resource, amount in amounts.items()}

    def node(self, name: str, cores: int) -> Json:
        has = {"cpu": cores * 1000, "memory": cores * self.pick(2, 2, 3, 4, 8) * GI, "pods": 110}
        if self.uses("resources", "preemption") and self.chance(0.15):
            has["pods"] = self.pick(1, 2, 3, 4)
        for resource in self.scalars:
            if self.chance(0.75):
                has[resource] = self.pick(0, 1, 2, 4, 4, 8, 8) * (
                    256 * MI if resource == HUGE else 1
                )
        if self.uses("storage") and self.chance(0.9):
            has[DISK] = self.pick(10, 20, 50, 100) * self.pick(GI, 10**9)
        labels: Json = {}
        if self.uses("selector", "spread", "config"):
            labels |= {k: self.pick(*v) for k, v in NODE_LABELS.items() if self.chance(0.8)}
        if self.uses("selector", "spread", "podaffinity", "config"):
            labels |= {ZONE: self.pick(*self.zones)} if self.chance(0.9) else {}
            labels |= {"rack": self.pick("r1", "r2", "r3")} if self.chance(0.8) else {}
        images = [
            {"names": names, "sizeBytes": size}
            for names, size in IMAGES.values()
            if self.uses("images") and self.chance(0.5)
        ]
        spec: Json = {}
        if self.uses("taints") or (self.topic == "spread" and self.chance(0.2)):
            counts = (0, 1, 1, 2, 2, 3) if self.topic == "taints" else (0, 0, 1, 2)
            taints = {(t["key"], t["effect"]): t for t in self.repeat(self.taint, *counts)}
            spec = some(
                taints=list(taints.values()) or None, unschedulable=self.chance(0.1) or None
            )
        made = node(name, self.spelt(has), labels, images, **spec)
        if self.chance(0.1):
            del made["status"]["allocatable"]
        elif self.chance(0.3):
            reserved = {
                "cpu": self.pick(70, 100, 250),
                "memory": self.pick(100 * MI, 734003 * 1024),
            }
            made["status"]["allocatable"] |= self.spelt(
                {r: has[r] - less for r, less in reserved.items()}
            )
        if self.uses("spread", "podaffinity") and self.chance(0.03):
            del made["metadata"]["labels"][HOSTNAME]
        return made

    def taint(self) -> Json:
        if self.chance(0.08):
            key = "node.kubernetes.io/" + self.pick("not-ready", "unreachable")
            return taint(key, "", self.pick("NoExecute", "NoExecute", "NoSchedule"))
        key = self.pick(*TAINTS)
        effect = self.pick(
            "NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule", "PreferNoSchedule"
        )
        return taint(key, self.pick(*TAINTS[key]), effect)

    def toleration(self) -> Json:
        effect = self.pick(None, None, None, "NoSchedule", "NoExecute", "PreferNoSchedule")
        if self.chance(0.1):
            return some(operator="Exists", effect=effect)
        if self.chance(0.1):
            return some(key="node.kubernetes.io/unschedulable", operator="Exists", effect=effect)
        key = self.pick(*TAINTS)
        seconds = self.pick(None, 0, 60) if effect == "NoExecute" else None
        operator = self.pick("Exists", "Equal", None)
        value = None if operator == "Exists" else self.pick(*TAINTS[key]) or None
        return some(
            key=key, operator=operator, value=value, effect=effect, tolerationSeconds=seconds
        )

    def container(self, scale: float, scalars: bool, totals: collections.Counter[str]) -> Json:
        """A container of about `scale` cores; its larger amounts are added to `totals`."""
        amounts = {
            "cpu": int(scale * 1000),
            "memory": int(scale * self.pick(512, 1024, 2048, 2048, 3072)) * MI,
        }
        requests, limits = dict(amounts), {}
        if self.uses("resources") and self.chance(0.4):
            amounts = {
                "cpu": int(amounts["cpu"] * self.rng.uniform(0.5, 1.2)),
                "memory": int(scale * self.rng.uniform(500, 3000)) * 10**6,
            }
        if self.uses("storage") and self.chance(0.8):
            sizes = (1, 2, 5, 10, 20, 40) if self.topic == "storage" else (1, 2, 5)
            sizes = (10, 20, 40) if self.harsh else sizes
            amounts[DISK] = self.pick(*sizes) * self.pick(GI, GI, 10**9)
        for resource, amount in amounts.items():
            style = self.rng.random() if self.uses("resources", "storage") else 1
            requests[resource] = amount
            if style < 0.12:
                del requests[resource]
            elif style < 0.17:
                requests[resource] = 0
            elif style < 0.32:
                limits[resource] = requests.pop(resource)
            elif style < 0.45:
                limits[resource] = amount * 2
        for resource in self.scalars:
            if scalars and self.chance(0.5) and (resource != HUGE or "cpu" in requests | limits):
                limits[resource] = self.pick(0, 1, 1, 1, 2, 2, 4) * (
                    128 * MI if resource == HUGE else 1
                )
                requests |= {resource: limits[resource]} if self.chance(0.5) else {}
        totals.update(requests | limits)
        image = self.pick(*IMAGES) if self.uses("images") else "app:1"
        return container(self.spelt(requests), self.spelt(limits), image=image)

    def pod(self, name: str, on: str | None, scale: float, ports_taken: set[int]) -> Json:
        totals: collections.Counter[str] = collections.Counter()
        rich = self.uses("resources", "storage", "ports", "images")
        count = self.pick(1, 1, 1, 2, 3) if rich else 1
        spec: Json = {
            "containers": [self.container(scale / count, i == 0, totals) for i in range(count)]
        }
        if rich and self.chance(0.25 if on else 0.45):
            spec["initContainers"] = self.repeat(
                lambda: self.container(scale * self.pick(0.25, 0.5, 1.25), self.chance(0.2), totals)
                | self.pick({}, {"restartPolicy": "Always"}),
                1,
                1,
                2,
                3,
            )
        if self.uses("resources"):
            if self.chance(0.15):
                runtime = self.pick(*RUNTIME_CLASSES[: 3 if self.uses("selector") else 2])
                spec["runtimeClassName"] = runtime["metadata"]["name"]
                spec |= {"overhead": runtime["overhead"]["podFixed"]} if self.chance(0.3) else {}
            if self.chance(0.12):
                extra = {"cpu": self.pick(50, 250), "memory": self.pick(64, 256) * MI}
                whole = self.spelt(
                    {r: totals[r] + extra[r] for r in self.several(list(extra), 1, 2)}
                )
                spec["resources"] = {k: whole for k in self.several(["requests", "limits"], 1, 2)}
        if self.uses("ports") and self.chance(0.85 if on else 0.4 + 0.6 * self.strict):
            self.add_ports(spec, ports_taken)
        if self.uses("podaffinity") and self.chance(0.3 if on else 1 if self.blocked else 0.85):
            spec["affinity"] = self.pod_affinity(bound=bool(on))
        if self.uses("preemption"):
            lower = (None, None, "scavenger", "low", "low", "low-plus", "medium", "medium", "high")
            higher = (
                None,
                "low-plus",
                "medium",
                "medium",
                "high",
                "high",
                "high",
                "high",
                "top",
                "high-polite",
            )
            spec |= some(priorityClassName=self.pick(*(lower if on else higher)))
        if not on and (self.uses("selector") or (self.topic == "spread" and self.chance(0.3))):
            self.add_node_selection(spec)
        if not on and self.uses("taints", "spread"):
            counts = (0, 1, 1, 2, 3, 4) if self.uses("taints") else (0, 0, 0, 1)
            spec |= some(tolerations=self.repeat(self.toleration, *counts) or None)
        labels: Json = {}
        if self.uses("spread", "podaffinity", "preemption") and (not on or self.chance(0.93)):
            labels = some(
                app=self.pick("web", "web", *APPS),
                tier=self.pick(None, "front", "back"),
                rev=self.pick(None, "1", "1", "2"),
            )
        phase = self.pick("Succeeded", "Failed", "Pending") if self.chance(0.08) else "Running"
        return pod(name, on, None, labels, self.namespace(), phase, **spec)

    def add_ports(self, spec: Json, taken: set[int]) -> None:
        """Pods on one node never share a port number, as on a real node."""
        host_network = self.chance(0.2)
        spec |= {"hostNetwork": True} if host_network else {}
        for number in self.several([p for p in (80, 443, 8080) if p not in taken], 1, 3):
            taken.add(number)
            port = some(
                containerPort=number,
                hostPort=number if self.chance(0.3 if host_network else 0.9) else None,
                protocol=self.pick(None, None, None, None, "TCP", "TCP", "UDP", "SCTP"),
                hostIP=self.pick(None, None, None, None, "0.0.0.0", "127.0.0.1", "192.0.2.1"),
            )
            if not host_network and self.chance(0.5):
                port["containerPort"] = 9000 + number
            self.pick(*spec["containers"], *spec.get("initContainers", [])).setdefault(
                "ports", []
            ).append(port)

    def node_expr(self) -> Json:
        operator = self.pick(
            "In", "In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"
        )
        if operator in ("Gt", "Lt"):
            return expr("generation", operator, self.pick("1", "2", "3", "7", "9"))
        key, values = self.pick(*NODE_LABELS.items(), (ZONE, self.zones))
        return expr(key, operator, *(self.several(values, 1, 2) if operator.endswith("In") else []))

    def node_term(self) -> Json:
        if self.chance(0.03):
            return {}
        term: Json = {}
        if self.chance(0.18):
            term["matchFields"] = self.repeat(
                lambda: expr(
                    "metadata.name", self.pick("In", "In", "NotIn"), self.pick(*self.names, "gone")
                ),
                1,
                1,
                1,
                2,
            )
        if not term or self.chance(0.3):
            term["matchExpressions"] = self.repeat(self.node_expr, 1, 1, 2)
        return term

    def node_affinity(self, hard: float, soft: float) -> Json:
        affinity: Json = {}
        if self.chance(hard):
            affinity[REQUIRED] = {"nodeSelectorTerms": self.repeat(self.node_term, 1, 1, 2, 3)}
        if self.chance(soft):
            affinity[PREFERRED] = self.repeat(
                lambda: {"weight": self.rng.randint(1, 100), "preference": self.node_term()},
                1,
                2,
                3,
                4,
            )
        return affinity

    def add_node_selection(self, spec: Json) -> None:
        if self.chance(0.3 * self.strict):
            keys = self.several(list(NODE_LABELS), 1, self.pick(1, 1, 2))
            spec["nodeSelector"] = {key: self.pick(*NODE_LABELS[key]) for key in keys}
            if spec.get("runtimeClassName") == "sandbox":
                spec["nodeSelector"].pop("kubernetes.io/arch", None)
        if affinity := self.node_affinity(0.65 * self.strict, 0.7):
            spec.setdefault("affinity", {})["nodeAffinity"] = affinity

    def pod_selector(self, app: str | None = None) -> Json | None:
        app = app or self.pick("web", *APPS)
        if self.chance(0.06):
            nothing_or_all: list[Json | None] = [None, {}]
            return self.pick(*nothing_or_all)
        if self.chance(0.65):
            return match(app=app)
        return self.pick(
            match(app=app, tier=self.pick("front", "back")),
            {
                "matchExpressions": [
                    expr("app", self.pick("In", "NotIn"), *self.several(APPS, 1, 2))
                ]
            },
            {"matchExpressions": [expr("tier", self.pick("Exists", "DoesNotExist"))]},
            match(app=app) | {"matchExpressions": [expr("tier", "NotIn", "back")]},
        )

    def pod_term(self) -> Json:
        term = some(
            labelSelector=self.pod_selector(),
            topologyKey=self.pick(HOSTNAME, HOSTNAME, ZONE, ZONE, "rack"),
        )
        if len(self.namespaces) > 1 and self.chance(0.35):
            term["namespaces"] = self.several(NAMESPACES, 1, 2)
        if len(self.namespaces) > 1 and self.chance(0.35):
            by_name = {"matchLabels": {"kubernetes.io/metadata.name": self.pick(*NAMESPACES)}}
            term["namespaceSelector"] = self.pick({}, match(env="prod"), match(env="dev"), by_name)
        if "labelSelector" in term and self.chance(0.12):
            term[self.pick("matchLabelKeys", "mismatchLabelKeys")] = ["rev"]
        return term

    def pod_affinity(self, bound: bool) -> Json:
        affinity: Json = {}
        if self.blocked and (not bound or self.chance(0.6)):
            term = self.pod_term() | ({} if bound else {"labelSelector": match(app="web")})
            return {
                "podAntiAffinity": {REQUIRED: [term | self.pick({}, {"topologyKey": HOSTNAME})]}
            }
        for side in ("podAffinity", "podAntiAffinity"):
            hard = (
                0.4 if bound and side == "podAffinity" else (0.25 if bound else 0.4) * self.strict
            )
            if self.chance(hard):
                affinity.setdefault(side, {})[REQUIRED] = self.repeat(self.pod_term, 1, 1, 1, 2)
            if self.chance(0.5):
                affinity.setdefault(side, {})[PREFERRED] = self.repeat(
                    lambda: {
                        "weight": self.rng.randint(1, 100),
                        "podAffinityTerm": self.pod_term(),
                    },
                    1,
                    1,
                    2,
                )
        return affinity

    def constraints(self, app: str | None) -> list[Json]:
        """Spread constraints for a pod of `app`, or a profile's defaults if that is None."""
        out = {}
        for _ in range(self.pick(1, 1, 2, 2, 3)):
            key = self.pick(HOSTNAME, ZONE, ZONE, "rack")
            when = HARD if self.chance(0.9 if self.harsh else 0.2 + 0.35 * self.strict) else SOFT
            selector = self.pod_selector(app if self.chance(0.85) else None) if app else None
            out[key, when] = spread(
                key,
                when,
                1 if self.harsh else self.pick(1, 1, 1, 2, 3),
                labelSelector=selector,
                minDomains=self.pick(2, 3, 4, 5, 20)
                if when == HARD and self.chance(0.6 if self.harsh else 0.3)
                else None,
                matchLabelKeys=["rev"] if selector is not None and self.chance(0.2) else None,
                nodeAffinityPolicy=self.pick(None, None, "Honor", "Ignore"),
                nodeTaintsPolicy=self.pick(None, None, "Honor", "Ignore"),
            )
        return list(out.values())

    def spreading(self, subject: Json) -> list[Json]:
        """Give the probe constraints of its own, or the objects that bring default ones."""
        labels, namespace = subject["metadata"]["labels"], subject["metadata"]["namespace"]
        if self.harsh or self.chance(0.4 if self.topic == "config" else 0.6):
            subject["spec"]["topologySpreadConstraints"] = self.constraints(labels["app"])
            if self.chance(0.85):
                return []

        def subset() -> Json:
            return {key: labels[key] for key in self.several(list(labels), 1, self.pick(1, 2))}

        out = [
            service(
                f"svc{i}",
                subset() if self.chance(0.8) else {"app": self.pick(*APPS)},
                namespace if self.chance(0.85) else self.namespace(),
            )
            for i in range(self.pick(0, 1, 1, 2))
        ]
        if not out or self.chance(0.4):
            either = {"matchExpressions": [expr("app", "In", *sorted({labels["app"], "db"}))]}
            selector = match(**subset()) if self.chance(0.75) else either
            out.append(
                own(subject, self.pick("ReplicaSet", "StatefulSet"), selector, self.chance(0.9))
            )
        return out

    def profile(self, name: str) -> Json:
        names = ["cpu", "memory", *self.scalars, *([DISK] if self.uses("storage") else [])]
        plugins: Json = {}
        args: Json = {}
        if self.chance(0.75):
            strategy: Json = {
                "type": self.pick(
                    "LeastAllocated", *["MostAllocated", "RequestedToCapacityRatio"] * 2
                )
            }
            if self.chance(0.75):
                strategy["resources"] = [
                    some(name=r, weight=self.pick(None, 1, 2, 3, 5, 100))
                    for r in self.several(names, self.pick(1, 2, 3), 6)
                ]
            if strategy["type"] == "RequestedToCapacityRatio":
                points = sorted(self.several([0, 0, 10, 35, 50, 80, 100, 100], 2, 5))
                shape = [
                    {"utilization": u, "score": self.rng.randint(0, 10)}
                    for u in dict.fromkeys(points)
                ]
                strategy["requestedToCapacityRatio"] = {"shape": shape}
            args[FIT] = {"scoringStrategy": strategy}
        if self.scalars and self.chance(0.25):
            args.setdefault(FIT, {}).update(
                self.pick(
                    {"ignoredResources": self.several(self.scalars, 1, 2)},
                    {"ignoredResourceGroups": [self.pick("nvidia.com", "example.com")]},
                )
            )
        if self.chance(0.3):
            args[BALANCED] = {
                "resources": [
                    {"name": r, "weight": 1} for r in self.several(names, self.pick(1, 3), 6)
                ]
            }
        if self.chance(0.3) and (added := self.node_affinity(0.6, 0.7)):
            args["NodeAffinity"] = {"addedAffinity": added}
        if self.uses("podaffinity") and self.chance(0.7):
            args["InterPodAffinity"] = {
                "hardPodAffinityWeight": self.pick(0, 10, 100),
                "ignorePreferredTermsOfExistingPods": self.chance(0.4),
            }
        if self.uses("spread") and self.chance(0.6):
            defaults = self.constraints(None) if self.chance(0.85) else []
            args["PodTopologySpread"] = {"defaultingType": "List", "defaultConstraints": defaults}
        point, style = self.pick("score", "multiPoint"), self.rng.random()
        chosen = self.several(SCORERS, 2, 4)
        weighted = [some(name=p, weight=self.pick(None, 1, 2, 5, 10)) for p in chosen[1:]]
        if style < 0.25:
            plugins[point] = {"enabled": weighted}
        elif style < 0.45:
            plugins[point] = {"enabled": weighted, "disabled": [{"name": chosen[0]}]}
        elif style < 0.55:
            plugins["score"] = {"enabled": weighted, "disabled": [{"name": "*"}]}
        elif style < 0.62:
            plugins["filter"] = {
                "disabled": [
                    {"name": self.pick(FIT, "TaintToleration", "NodeAffinity", "NodePorts")}
                ]
            }
        return profile(plugins, name, **args)


def random_cases(seed: int, count: int, topics: Sequence[str]) -> Iterator[Json]:
    share = count / sum(TOPICS[topic] for topic in topics)
    edges = [0, *(round(share * upto) for upto in itertools.accumulate(TOPICS[t] for t in topics))]
    for topic, (start, end) in zip(topics, itertools.pairwise(edges)):
        for index in range(end - start):
            name = f"{topic}-{index:04d}"
            yield finish(name, topic, Generator(random.Random(f"{seed}/{name}"), topic).objects())
