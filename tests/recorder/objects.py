"""Builders of the Kubernetes objects that cases are made of."""

from __future__ import annotations

import copy
import json
import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from kube import Json

# Topic -> its share of the random cases.
TOPICS = {
    "resources": 14,
    "storage": 4,
    "selector": 9,
    "taints": 8,
    "ports": 6,
    "spread": 13,
    "podaffinity": 12,
    "images": 4,
    "config": 10,
    "preemption": 15,
    "mixed": 10,
}

MI, GI = 1 << 20, 1 << 30
HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
GPU, FPGA, HUGE, DISK = "nvidia.com/gpu", "example.com/fpga", "hugepages-2Mi", "ephemeral-storage"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
HARD, SOFT = "DoNotSchedule", "ScheduleAnyway"
FIT, BALANCED = "NodeResourcesFit", "NodeResourcesBalancedAllocation"
SCORERS = [
    "TaintToleration",
    "NodeAffinity",
    FIT,
    "PodTopologySpread",
    "InterPodAffinity",
    BALANCED,
    "ImageLocality",
]
APPS = ["web", "db", "cache"]
NAMESPACES = ["default", "team-a", "team-b"]
NODE_LABELS = {
    "disk": ["ssd", "hdd", "nvme"],
    "kubernetes.io/arch": ["amd64", "arm64"],
    "generation": ["1", "2", "3", "10", "07", "x"],
    "pool": ["general", "batch", ""],
}
TAINTS = {"dedicated": ["batch", "infra", ""], "gpu": ["true", ""], "spot": ["true"], "slow": [""]}
# Name in a pod -> names on a node, size. One size per name: the scheduler keeps the first it sees.
IMAGES = {
    "nginx": (["nginx:latest"], 187_000_000),
    "redis:7": (["redis:7", "redis:7.2"], 41 * MI),
    "busybox:1.36": (["busybox:1.36"], 4 * MI),
    "postgres:16": (["example.com/library/postgres:16"], 430 * MI),
    "example.com:5000/ml/train": (["example.com:5000/ml/train:latest"], 6 * GI),
    "example.com/api:v2": (
        ["example.com/api@sha256:" + "a" * 64, "example.com/api:v2"],
        812_345_678,
    ),
    "example.com/jvm@sha256:" + "b" * 64: (["example.com/jvm@sha256:" + "b" * 64], 1500 * MI),
}


def some(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def make(version: str, kind: str, name: str, meta: Json | None = None, **body: Any) -> Json:
    metadata = {"name": name, **(meta or {})}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **some(**body)}


def node(
    name: str,
    has: Json | None = None,
    labels: Json | None = None,
    images: Sequence[Json] = (),
    **spec: Any,
) -> Json:
    amounts = {"cpu": "4", "memory": "8Gi", "pods": "110", **(has or {})}
    amounts = {key: value for key, value in amounts.items() if value is not None}
    status = some(capacity=amounts, allocatable=dict(amounts), images=list(images) or None)
    meta = {"labels": {HOSTNAME: name, **(labels or {})}}
    return make("v1", "Node", name, meta, spec=spec or None, status=status)


def container(requests: Json | None = None, limits: Json | None = None, **fields: Any) -> Json:
    resources = some(requests=requests or None, limits=limits or None)
    return {"name": "", "image": "app:1", **some(resources=resources or None), **fields}


def pod(
    name: str,
    on: str | None = None,
    wants: Json | None = None,
    labels: Json | None = None,
    namespace: str = "default",
    phase: str = "Running",
    **spec: Any,
) -> Json:
    spec = {**some(nodeName=on), "containers": [container(wants)], **copy.deepcopy(spec)}
    for field, prefix in (("containers", "c"), ("initContainers", "init")):
        if field in spec:
            spec[field] = [{**c, "name": f"{prefix}{i}"} for i, c in enumerate(spec[field])]
    meta = some(namespace=namespace, labels=labels or None)
    return make("v1", "Pod", name, meta, spec=spec, status={"phase": phase} if on else None)


def probe(wants: Json | None = None, **rest: Any) -> Json:
    return pod("probe", None, wants, **rest)


def expr(key: str, operator: str, *values: str) -> Json:
    return some(key=key, operator=operator, values=list(values) or None)


def match(**labels: str) -> Json:
    return {"matchLabels": labels}


def taint(key: str, value: str = "", effect: str = "NoSchedule") -> Json:
    return some(key=key, value=value or None, effect=effect)


def spread(key: str, when: str = HARD, skew: int = 1, **rest: Any) -> Json:
    fields = {"labelSelector": match(app="web"), **rest}
    return some(maxSkew=skew, topologyKey=key, whenUnsatisfiable=when, **fields)


def service(name: str, selector: Json | None, namespace: str = "default") -> Json:
    spec = some(selector=selector, ports=[{"port": 80}])
    return make("v1", "Service", name, {"namespace": namespace}, spec=spec)


def own(owned: Json, kind: str, selector: Json, controller: bool = True) -> Json:
    """Make a ReplicaSet or StatefulSet the owner of a pod, and return the owner."""
    uid = "00000000-0000-4000-8000-000000000001"  # owners are looked up by name alone
    reference: Json = {"apiVersion": "apps/v1", "kind": kind, "name": "owner", "uid": uid}
    meta = owned["metadata"]
    meta["ownerReferences"] = [{**reference, "controller": controller}]
    template = {
        "metadata": {"labels": meta["labels"]},
        "spec": {"containers": [{"name": "c0", "image": "app:1"}]},
    }
    spec = {"replicas": 0, "selector": selector, "template": template}
    return make("apps/v1", kind, "owner", {"namespace": meta["namespace"]}, spec=spec)


def budget(name: str, selector: Json | None, allowed: int, namespace: str = "default") -> Json:
    return make(
        "policy/v1",
        "PodDisruptionBudget",
        name,
        {"namespace": namespace},
        spec=some(maxUnavailable=allowed, selector=selector),
        status={"disruptionsAllowed": allowed},
    )


def configuration(*profiles: Json) -> Json:
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "profiles": list(profiles),
    }


def profile(plugins: Json | None = None, name: str = "default-scheduler", **args: Json) -> Json:
    plugin_config = [{"name": plugin, "args": value} for plugin, value in args.items()]
    return some(schedulerName=name, plugins=plugins or None, pluginConfig=plugin_config or None)


def priority_class(name: str, value: int, **rest: Any) -> Json:
    return make("scheduling.k8s.io/v1", "PriorityClass", name, value=value, **rest)


# A class name means the same in every case, so these stay on the server throughout.
PRIORITY_CLASSES = [
    priority_class("scavenger", -10),
    priority_class("low", 100),
    priority_class("low-plus", 150),
    priority_class("medium", 1000),
    priority_class("high", 10000),
    priority_class("top", 10**9),
    priority_class("high-polite", 10000, preemptionPolicy="Never"),
]
RUNTIME_CLASSES = [
    make(
        "node.k8s.io/v1",
        "RuntimeClass",
        "kata",
        handler="kata",
        overhead={"podFixed": {"cpu": "250m", "memory": "160Mi"}},
    ),
    make(
        "node.k8s.io/v1",
        "RuntimeClass",
        "light",
        handler="light",
        overhead={"podFixed": {"memory": "50M"}},
    ),
    make(
        "node.k8s.io/v1",
        "RuntimeClass",
        "sandbox",
        handler="sandbox",
        overhead={"podFixed": {"cpu": "100m"}},
        scheduling={
            "nodeSelector": {"kubernetes.io/arch": "amd64"},
            "tolerations": [{"key": "dedicated", "operator": "Exists"}],
        },
    ),
]
GLOBAL_DEFAULT = priority_class("standard", 500, globalDefault=True)


def of_kind(objects: Sequence[Json], *kinds: str) -> list[Json]:
    return [obj for obj in objects if obj["kind"] in kinds]


def pod_key(obj: Json) -> str:
    return f"{obj['metadata']['namespace']}/{obj['metadata']['name']}"


def finish(name: str, topic: str, objects: Sequence[Json]) -> Json:
    """Add the classes and namespaces that are referred to, and distinct start times."""
    objects = json.loads(json.dumps(objects))
    pods = of_kind(objects, "Pod")
    bound = [p for p in pods if "nodeName" in p["spec"]]
    for index, each in enumerate(bound):
        started = datetime(2025, 1, 1) + timedelta(minutes=index)
        each["status"]["startTime"] = started.strftime("%Y-%m-%dT%H:%M:%SZ")
    if not name.startswith(f"{topic}-edge"):
        random.Random(name).shuffle(bound)  # so that age is not the order of the list
    classes = {p["spec"].get(f) for p in pods for f in ("priorityClassName", "runtimeClassName")}
    head = [c for c in PRIORITY_CLASSES + RUNTIME_CLASSES if c["metadata"]["name"] in classes]
    used = {obj.get("metadata", {}).get("namespace", "default") for obj in objects}
    given = {"default", *(n["metadata"]["name"] for n in of_kind(objects, "Namespace"))}
    head += [make("v1", "Namespace", missing) for missing in sorted(used - given)]
    (unbound,) = [p for p in pods if "nodeName" not in p["spec"]]
    ordered = head + [obj for obj in objects if obj["kind"] != "Pod"] + bound + [unbound]
    return {"name": name, "topic": topic, "objects": ordered, "pod": pod_key(unbound)}
