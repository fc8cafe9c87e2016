"""Times the controllers and the scheduler, which on a busy machine hold up all plays alike."""

from __future__ import annotations

import threading
import time

from kube import Client, object_path
from kubelet import state
from scripts import Script

SCOPE = "canary"
PAUSE_SECONDS = 1.5  # longer than the Job controller gathers events


class Chores(Script):
    def write(self) -> None:
        self.setting += [
            self.workload("Job", "job", self.template("job"), {}, suspend=True),
            self.workload("Deployment", "web", self.template("web"), {}, replicas=0),
        ]


class Canary(threading.Thread):
    """Has two pods made, found unschedulable and deleted, over and over."""

    def __init__(self, api: Client, limit: float) -> None:
        super().__init__(daemon=True)
        self.api, self.limit, self.done = api, limit, threading.Event()
        self.stall = (0.0, 0.0)  # when the last turn that passed the limit began and ended
        objects = Chores(SCOPE, "write", SCOPE, 0).setting
        for obj in objects:
            api.create(obj)
        _, self.job, self.web = map(object_path, objects)

    def tried(self) -> list[bool]:
        """Whether the scheduler has tried each pod."""
        pods = self.api.get(f"/api/v1/namespaces/{SCOPE}/pods?resourceVersion=0")["items"]
        return ["conditions" in pod["status"] for pod in pods if state(pod) == "Pending"]

    def turn(self, count: int) -> None:
        began, is_over = time.time(), False
        self.api.patch(self.job, {"spec": {"suspend": not count}})
        self.api.patch(self.web, {"spec": {"replicas": count}})
        while not is_over and not self.done.wait(0.25):
            is_over = self.tried() == [True, True] * count
            if time.time() > began + self.limit:
                self.stall = (began, time.time())

    def run(self) -> None:
        count = 0
        while not self.done.wait(PAUSE_SECONDS):
            count = 1 - count
            self.turn(count)
