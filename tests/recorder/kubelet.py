"""A stand-in for the kubelets of some nodes, whose pods do what berth's annotations say.

A pod runs once it has a node, is ready `ready-after` later, and succeeds `run-for` after that. One
that is deleted takes its whole grace period, and is then killed. So is one that passes its
`activeDeadlineSeconds`. A machine that has stopped reports nothing.
"""

from __future__ import annotations

import math
import time
from dataclasses import dataclass

from kube import ApiError, Client, Json
from objects import make

READY_AFTER, RUN_FOR = "berth.sim/ready-after", "berth.sim/run-for"
KILLED = 137
LEASES = "kube-node-lease"
RENEW_SECONDS = 10


def state(pod: Json) -> str:
    return "Terminating" if "deletionTimestamp" in pod["metadata"] else str(pod["status"]["phase"])


def path(pod: Json) -> str:
    return "/api/v1/namespaces/{namespace}/pods/{name}".format(**pod["metadata"])


def date(seconds: float, fraction: str = "") -> str:
    return time.strftime(f"%Y-%m-%dT%H:%M:%S{fraction}Z", time.gmtime(seconds))


def renewal(now: float) -> Json:
    return {"renewTime": date(now, f".{int(now % 1 * 1e6):06}")}


def holding(obj: Json) -> Json:
    """The conditions that are true, with their reasons."""
    conditions = obj["status"].get("conditions", [])
    return {each["type"]: each.get("reason") for each in conditions if each["status"] == "True"}


def readiness(ready: bool, now: float) -> list[Json]:
    return [{"type": "Ready", "status": str(ready), "lastTransitionTime": date(now)}]


@dataclass
class Pod:
    obj: Json
    annotations: Json  # its own, over its workload's
    made_at: float
    started_at: float | None = None
    killed_at: float | None = None

    @property
    def node(self) -> str | None:
        name: str | None = self.obj["spec"].get("nodeName")
        return name

    @property
    def has_ended(self) -> bool:
        return self.obj["status"]["phase"] in ("Succeeded", "Failed")

    @property
    def is_ready(self) -> bool:
        return "Ready" in holding(self.obj)

    def duration(self, annotation: str, default: str) -> float:
        text = self.annotations.get(annotation, default)
        return math.inf if text == "never" else float(text.removesuffix("s"))

    def update(self, obj: Json) -> None:
        """A watch may be behind the answer to a write."""
        if int(obj["metadata"]["resourceVersion"]) > int(self.obj["metadata"]["resourceVersion"]):
            self.obj = obj


class Kubelets:
    def __init__(self, api: Client, with_leases: bool) -> None:
        self.api, self.with_leases = api, with_leases
        self.pods: dict[str, Pod] = {}  # by uid, oldest first
        self.renewed_at: dict[str, float] = {}  # of the machines that are up

    def is_up(self, node: str | None) -> bool:
        return node in self.renewed_at

    def register(self, node: str) -> None:
        if self.with_leases:
            # The node controller sees no renewal of a lease that it first saw without a time.
            spec = {"holderIdentity": node, **renewal(time.time())}
            lease = make("coordination.k8s.io/v1", "Lease", node, {"namespace": LEASES}, spec=spec)
            self.api.create(lease)
        self.start(node)

    def start(self, node: str) -> None:
        """What the machine ran before has died with it."""
        now = time.time()
        conditions = [{**each, "lastHeartbeatTime": date(now)} for each in readiness(True, now)]
        self.api.patch(f"/api/v1/nodes/{node}/status", {"status": {"conditions": conditions}})
        self.renew(node)
        for pod in self.pods.values():
            if pod.node == node:
                pod.started_at = None
                pod.killed_at = now if state(pod.obj) == "Terminating" else None

    def stop(self, node: str) -> None:
        """The last heartbeat is now, so that the node controller's wait counts from now."""
        if self.is_up(node):
            self.renew(node)
            del self.renewed_at[node]

    def renew(self, node: str) -> None:
        now = self.renewed_at[node] = time.time()
        if self.with_leases:
            lease = f"/apis/coordination.k8s.io/v1/namespaces/{LEASES}/leases/{node}"
            self.api.patch(lease, {"spec": renewal(now)})

    def work(self) -> None:
        for node, renewed_at in self.renewed_at.items():
            if time.time() > renewed_at + RENEW_SECONDS:
                self.renew(node)
        for pod in self.pods.values():
            if self.is_up(pod.node) and not pod.has_ended:
                try:
                    self.tend(pod, time.time())
                except ApiError as error:
                    if error.status not in (404, 409) and "metadata.uid" not in str(error):
                        raise

    def tend(self, pod: Pod, now: float) -> None:
        meta = pod.obj["metadata"]
        if "deletionTimestamp" in meta:
            pod.killed_at = pod.killed_at or now + meta["deletionGracePeriodSeconds"]
            if now >= pod.killed_at:
                self.end(pod, now, KILLED)
                at_once = {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}}
                self.api.request("DELETE", path(pod.obj), at_once)
            return
        pod.started_at = pod.started_at or now
        ready_at = pod.started_at + pod.duration(READY_AFTER, "0s")
        if now >= ready_at + pod.duration(RUN_FOR, "never"):
            self.end(pod, now, 0)
        elif now >= pod.started_at + pod.obj["spec"].get("activeDeadlineSeconds", math.inf):
            self.end(pod, now, KILLED, reason="DeadlineExceeded")
        elif state(pod.obj) == "Pending" or pod.is_ready != (now >= ready_at):
            running = {"running": {"startedAt": date(pod.started_at)}}
            self.report(pod, now, now >= ready_at, running, phase="Running")

    def end(self, pod: Pod, now: float, code: int, **status: str) -> None:
        ended = {"terminated": {"exitCode": code, "finishedAt": date(now)}, "running": None}
        self.report(pod, now, False, ended, phase="Failed" if code else "Succeeded", **status)

    def report(self, pod: Pod, now: float, ready: bool, container: Json, **fields: str) -> None:
        main = {"name": "main", "image": "app", "ready": ready, "state": container}
        status: Json = {"containerStatuses": [main], **fields}
        if "startTime" not in pod.obj["status"]:
            status.update(startTime=date(now), conditions=readiness(ready, now))
        elif ready != pod.is_ready:
            status.update(conditions=readiness(ready, now))
        patch = {"metadata": {"uid": pod.obj["metadata"]["uid"]}, "status": status}
        pod.update(self.api.patch_by_key(path(pod.obj) + "/status", patch))
