#!/usr/bin/env python3
"""Record what the real kube-scheduler sends to examples/extender, and the node that it then takes.

    record_extender.py > tests/recordings/extender.json

Writes the objects and, for each wire form, the extender's settings, the calls and the node.
See kube.py for the programs needed.
"""

from __future__ import annotations

import json
import sys
import threading
import time
from pathlib import Path

from kube import Cluster, Json, object_path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "extender"))
import extender  # noqa: E402

DIFFERENT_EACH_TIME = ("creationTimestamp", "managedFields", "resourceVersion", "uid")
SETTINGS: Json = {"filterVerb": "filter", "prioritizeVerb": "prioritize", "weight": 5}


def node(name: str, cpu: int) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name}},
        "status": {"capacity": {"cpu": cpu, "memory": "16Gi", "pods": 110}},
    }


NODES = [node("main-0", 8), node("main-1", 8), node("main-2", 4), node("main-3", 1)]
POD: Json = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "app", "namespace": "default", "labels": {"app": "shop"}},
    "spec": {
        "containers": [{"name": "main", "image": "app", "resources": {"requests": {"cpu": 2}}}]
    },
}


class Witness(extender.Server):
    def __init__(self) -> None:
        super().__init__(0, extender.Inventory({"main-0"}, {"main-1": 9, "main-2": 2}))
        self.calls: list[Json] = []

    def answer(self, path: str, request: Json) -> tuple[int, bytes]:
        self.calls.append({"path": path, "request": steadied(request)})
        return super().answer(path, request)


def steadied(request: Json) -> Json:
    """The scheduler filters nodes in parallel, so their order means nothing."""
    copy: Json = json.loads(json.dumps(request))
    nodes = copy["Nodes"]["items"] if copy["Nodes"] else []
    nodes.sort(key=lambda each: each["metadata"]["name"])
    (copy["NodeNames"] or []).sort()
    for each in (copy["Pod"], *nodes):
        each["metadata"].update({key: "" for key in DIFFERENT_EACH_TIME})
    return copy


def node_of_pod(cluster: Cluster) -> str:
    for _ in range(600):
        if name := cluster.api.get(object_path(POD))["spec"].get("nodeName"):
            return str(name)
        time.sleep(0.1)
    raise TimeoutError("the pod got no node")


def record(cluster: Cluster, by_name: bool) -> Json:
    settings = {**SETTINGS, "nodeCacheCapable": by_name}
    with Witness() as witness:
        threading.Thread(target=witness.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{witness.server_port}"
        with cluster.scheduler({"extenders": [{"urlPrefix": url, **settings}]}):
            cluster.api.create(POD)
            chosen = node_of_pod(cluster)
        witness.shutdown()
    cluster.api.delete(object_path(POD))
    return {"extender": settings, "calls": witness.calls, "node": chosen}


def main() -> None:
    with Cluster() as cluster:
        for each in NODES:
            cluster.api.create(each)
        forms = [record(cluster, by_name) for by_name in (True, False)]
    print(json.dumps({"objects": [*NODES, POD], "forms": forms}))


if __name__ == "__main__":
    main()
