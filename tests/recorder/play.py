"""One play of a script (see scripts.py) against a control plane, in a namespace of its own."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable

from kube import ApiError, Client, Json, object_path
from kubelet import Kubelets, Pod, holding, path, state
from objects import make, some
from scripts import Script

OUT_OF_SERVICE = {"key": "node.kubernetes.io/out-of-service", "effect": "NoExecute"}
INDEX = "batch.kubernetes.io/job-completion-index"
JOB_OUTCOMES = ("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget")
TOGETHER_SECONDS = 0.5  # pods made within this time are of one age
APART_SECONDS = 3  # which of two pods is older is sure only beyond this
EVICT_SECONDS = 0.7  # between a drain's attempts


def outcome(job: Json) -> str:
    return next((name for name in JOB_OUTCOMES if name in holding(job)), "Active")


def progress(job: Json) -> Json:
    counts = ("succeeded", "failed", "completedIndexes", "failedIndexes")
    reason = holding(job).get(outcome(job))
    return some(reason=reason, **{key: job["status"].get(key) or None for key in counts})


def is_disrupted_too_late(pod: Pod, obj: Json) -> bool:
    """A pod that ended by itself may still await the Job controller when a taint marks it."""
    return pod.has_ended and "DisruptionTarget" in holding(obj).keys() - holding(pod.obj).keys()


def evict(api: Client, pod: Json) -> bool:
    """False if it must be asked for again."""
    options = {"preconditions": {"uid": pod["metadata"]["uid"]}}
    eviction = make("policy/v1", "Eviction", pod["metadata"]["name"], deleteOptions=options)
    try:
        api.request("POST", path(pod) + "/eviction", eviction)
    except ApiError as error:
        if error.status not in (404, 409, 429, 500):  # 500: two budgets cover it
            raise
        return error.status in (404, 409)
    return True


class Drain(threading.Thread):
    """The server may sit on an eviction for a second, which must not hold up the kubelets."""

    def __init__(self, api: Client, pods: list[Json]) -> None:
        super().__init__(daemon=True)
        self.api, self.pods, self.called_off = api, pods, threading.Event()
        self.start()

    def run(self) -> None:
        while self.pods:
            self.pods = [pod for pod in self.pods if not evict(self.api, pod)]
            if self.called_off.wait(EVICT_SECONDS):
                return

    def call_off(self) -> None:
        self.called_off.set()
        self.join()


class Play:
    def __init__(self, script: Script, connect: Callable[[], Client]) -> None:
        self.script, self.connect, self.api = script, connect, connect()
        self.kubelets = Kubelets(self.api, "nodelifecycle" in script.CONTROLLERS)
        self.applied: dict[str, Json] = {}  # by berth's TARGET
        self.jobs: dict[str, Json] = {}
        self.drains: dict[str, Drain] = {}
        self.has_raced = False

    def notice(self, event: Json) -> None:
        obj = event["object"]
        name, uid, pods = obj["metadata"]["name"], obj["metadata"]["uid"], self.kubelets.pods
        if obj["kind"] == "Job":
            self.jobs[name] = obj
            if event["type"] == "DELETED":
                del self.jobs[name]
        elif event["type"] == "DELETED":
            del pods[uid]
        elif uid in pods:
            self.has_raced |= is_disrupted_too_late(pods[uid], obj)
            pods[uid].update(obj)
        else:
            now = time.time()
            recent = (pod.made_at for pod in pods.values() if now - pod.made_at < TOGETHER_SECONDS)
            pods[uid] = Pod(obj, self.annotations(obj), next(recent, now))

    def annotations(self, pod: Json) -> Json:
        inherited = self.script.annotations[pod["metadata"]["labels"]["app"]]
        return {**inherited, **pod["metadata"].get("annotations", {})}

    def live_pods(self) -> list[Pod]:
        return [pod for pod in self.kubelets.pods.values() if not pod.has_ended]

    def fields(self, pod: Pod) -> Json:
        """The pod in berth's terms."""
        meta = pod.obj["metadata"]
        if state(pod.obj) == "Terminating" or not pod.node:
            word = state(pod.obj)
        elif self.kubelets.is_up(pod.node):
            word = "Ready" if pod.is_ready else "Unready"
        else:
            word = "Lost"
        owner = meta["labels"].get("job-name", meta["labels"]["app"])
        is_named = self.script.kinds[meta["labels"]["app"]] == "StatefulSet"
        node = pod.node and pod.node.removeprefix(f"{self.script.scope}-")
        return {"name": meta["name"] if is_named else owner, "state": word, "node": node}

    def seen(self) -> Json:
        pods = self.live_pods()
        rows = [[each[key] for key in self.script.by] for each in map(self.fields, pods)]
        seen: Json = {"pods": Counter(" ".join(filter(None, row)) for row in rows)}
        if "DaemonSet" in self.script.kinds.values():
            bound = [pod.obj["spec"]["containers"][0] for pod in pods if pod.node]
            seen["bound"] = Counter(name for main in bound for name in main["resources"]["limits"])
        if {"Job", "CronJob"} & set(self.script.kinds.values()):
            seen["jobs"] = {name: outcome(job) for name, job in self.jobs.items()}
            seen["progress"] = {name: progress(job) for name, job in self.jobs.items()}
        return seen

    def pick(self, wanted: Json) -> Pod | None:
        def age(pod: Pod) -> tuple[float, int]:
            return pod.made_at, int(pod.obj["metadata"]["labels"].get(INDEX, 0))

        pods = [pod for pod in self.live_pods() if wanted["is"].items() <= self.fields(pod).items()]
        if not pods:
            return None
        chosen = sorted(pods, key=age)[-1 if wanted["newest"] else 0]
        is_sure = all(not 0 < abs(pod.made_at - chosen.made_at) < APART_SECONDS for pod in pods)
        return chosen if is_sure else None

    def take(self, step: Json) -> bool:
        """False if the step is about a pod, and none is surely the one."""
        if "pod" not in step:
            for command in step["batch"]:
                self.obey(command)
        elif (pod := self.pick(step["pod"])) is None:
            return False
        elif "merge" in step:
            self.api.patch(path(pod.obj), step["merge"])
        else:
            self.api.request("DELETE", path(pod.obj))
        return True

    def obey(self, command: Json) -> None:
        verb, what = next(iter(command.items()))
        if verb == "apply":
            self.apply(what)
        elif verb == "patch":
            self.patch(**what)
        elif verb == "drain":
            self.drain(what)
        elif verb == "recover":
            self.kubelets.start(what.removeprefix("node/"))
        else:
            self.kubelets.stop(what.removeprefix("node/"))
            if verb == "delete":
                self.api.delete(object_path(self.applied.pop(what)))
            elif command.get("outOfService"):
                taints = self.api.get(object_path(self.applied[what]))["spec"].get("taints", [])
                self.patch(what, {"spec": {"taints": [*taints, OUT_OF_SERVICE]}})

    def apply(self, obj: Json) -> None:
        self.api.create(obj)
        meta = obj["metadata"]
        parts = (obj["kind"].lower(), meta.get("namespace"), meta["name"])
        self.applied["/".join(part for part in parts if part)] = obj
        if obj["kind"] == "Node":
            self.kubelets.register(meta["name"])

    def patch(self, target: str, merge: Json) -> None:
        self.api.patch(object_path(self.applied[target]), merge)
        if merge["spec"].get("unschedulable") is False and target in self.drains:
            self.drains.pop(target).call_off()

    def drain(self, target: str) -> None:
        """kubectl asks for all evictions at once, so the plays differ in their order."""
        self.patch(target, {"spec": {"unschedulable": True}})
        kinds = self.script.kinds
        pods = [
            pod.obj
            for pod in self.live_pods()
            if f"node/{pod.node}" == target
            and kinds[pod.obj["metadata"]["labels"]["app"]] != "DaemonSet"
        ]
        self.drains[target] = Drain(self.connect(), pods[::-1] if self.script.pace > 0 else pods)

    def leave(self) -> None:
        """Nodes that nobody tends would count as down."""
        for drain in self.drains.values():
            drain.call_off()
        for obj in self.applied.values():
            if obj["kind"] in ("Node", "CronJob"):
                self.api.delete(object_path(obj))
