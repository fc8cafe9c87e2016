#!/usr/bin/env python3
"""Writes a settled cluster of about a given size to stdout, as `kubectl get -o FORMAT` would.

    bench/make_dump.py 1000 yaml > dump.yaml

It holds nodes, and Deployments with their ReplicaSets and running pods. Every pod has its own name,
uid, address and token volume, and every Deployment its own labels, image and requests.
"""

from __future__ import annotations

import argparse
import hashlib
import itertools
import json
import re
import sys
import textwrap
import uuid
from collections.abc import Callable, Iterator
from string import Template
from typing import Any

Json = dict[str, Any]

PODS_PER_NODE = 30
REPLICAS = 10
WHEN = "2025-01-31T12:00:00Z"
LABELS = {"app": "${app}", "team": "team-${team}"}
POD_LABELS = {**LABELS, "pod-template-hash": "${hash}"}


def field_set(value: object) -> Json:
    """The fields of a value, as managedFields lists them."""
    if isinstance(value, dict):
        return {f"f:{key}": field_set(inner) for key, inner in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        key = "name" if "name" in value[0] else "type"
        return {f'k:{{"{key}":"{i[key]}"}}': {".": {}, **field_set(i)} for i in value if key in i}
    return {}


def stored(version: str, kind: str, metadata: Json, spec: Json, status: Json) -> Json:
    """An object with all that the API server adds."""
    entry = {"apiVersion": version, "fieldsType": "FieldsV1", "operation": "Update", "time": WHEN}
    managed = [
        {**entry, "manager": "writer", "fieldsV1": field_set({"metadata": metadata, "spec": spec})},
        {**entry, "manager": "reporter", "fieldsV1": field_set({"status": status})},
    ]
    added = {"creationTimestamp": WHEN, "resourceVersion": "${serial}", "uid": "${uid}"}
    metadata = {**metadata, **added, "managedFields": managed}
    return {
        "apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec, "status": status,
    }


def conditions(*types: str) -> list[Json]:
    return [{"lastTransitionTime": WHEN, "status": "True", "type": name} for name in types]


def owned_by(kind: str, name: str) -> Json:
    owner: Json = {"apiVersion": "apps/v1", "kind": kind, "name": name, "uid": "${owner}"}
    return {"ownerReferences": [{**owner, "blockOwnerDeletion": True, "controller": True}]}


def node() -> Json:
    labels = {
        "kubernetes.io/arch": "amd64",
        "kubernetes.io/hostname": "${node}",
        "kubernetes.io/os": "linux",
        "topology.kubernetes.io/zone": "zone-${zone}",
    }
    room = {"cpu": "64", "ephemeral-storage": "104845292Ki", "memory": "263842732Ki", "pods": "110"}
    status = {
        "addresses": [{"address": "${node}", "type": "Hostname"}],
        "allocatable": room,
        "capacity": room,
        "conditions": conditions("Ready"),
        "images": [{"names": [f"images.example/os:{i}"], "sizeBytes": 1 << 26} for i in range(9)],
        "nodeInfo": {"kubeletVersion": "v1.34.3", "machineID": "${uid}", "osImage": "Linux"},
    }
    return stored("v1", "Node", {"name": "${node}", "labels": labels}, {}, status)


def pod_spec(**more: object) -> Json:
    container: Json = {
        "env": [{"name": "SERVICE", "value": "${app}"}, {"name": "LOG_LEVEL", "value": "info"}],
        "image": "images.example/${app}:1",
        "imagePullPolicy": "IfNotPresent",
        "name": "main",
        "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
        "resources": {"requests": {"cpu": "${cpu}m", "memory": "${memory}Mi"}},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
        **more,
    }
    return {
        "containers": [container],
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    }


def owner(kind: str, metadata: Json, labels: Json) -> Json:
    template = {"metadata": {"labels": labels}, "spec": pod_spec()}
    spec = {"replicas": REPLICAS, "selector": {"matchLabels": labels}, "template": template}
    status = {"availableReplicas": REPLICAS, "readyReplicas": REPLICAS, "replicas": REPLICAS}
    metadata = {**metadata, "namespace": "team-${team}", "labels": labels, "generation": 1}
    return stored("apps/v1", kind, metadata, spec, {**status, "observedGeneration": 1})


def pod() -> Json:
    volume = "kube-api-access-${suffix}"
    mount: Json = {"mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "name": volume}
    sources = [
        {"serviceAccountToken": {"expirationSeconds": 3607, "path": "token"}},
        {"configMap": {"items": [{"key": "ca.crt", "path": "ca.crt"}], "name": "kube-root-ca.crt"}},
    ]
    toleration: Json = {"effect": "NoExecute", "operator": "Exists", "tolerationSeconds": 300}
    spec = {
        **pod_spec(volumeMounts=[{**mount, "readOnly": True}]),
        "nodeName": "${node}",
        "preemptionPolicy": "PreemptLowerPriority",
        "priority": 0,
        "serviceAccountName": "default",
        "tolerations": [
            {**toleration, "key": f"node.kubernetes.io/{key}"}
            for key in ("not-ready", "unreachable")
        ],
        "volumes": [{"name": volume, "projected": {"defaultMode": 420, "sources": sources}}],
    }
    running: Json = {"name": "main", "ready": True, "state": {"running": {"startedAt": WHEN}}}
    status = {
        "conditions": conditions("Initialized", "Ready", "ContainersReady", "PodScheduled"),
        "containerStatuses": [{**running, "containerID": "containerd://${uid}", "restartCount": 0}],
        "phase": "Running",
        "podIP": "${address}",
        "qosClass": "Burstable",
        "startTime": WHEN,
    }
    metadata = {
        "generateName": "${app}-${hash}-",
        "labels": POD_LABELS,
        "name": "${app}-${hash}-${suffix}",
        "namespace": "team-${team}",
        **owned_by("ReplicaSet", "${app}-${hash}"),
    }
    return stored("v1", "Pod", metadata, spec, status)


def yaml_scalar(value: object) -> str:
    """Plain where that stays a string once the placeholders are filled."""
    plain = isinstance(value, str) and re.fullmatch(r"(?!True|\$\{serial)[A-Za-z$/][^ ]*", value)
    return str(value) if plain else json.dumps(value)


def yaml_lines(value: object) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            for number, line in enumerate(yaml_lines(item)):
                yield ("  " if number else "- ") + line
    elif isinstance(value, dict):
        for key, inner in sorted(value.items()):
            if isinstance(inner, (dict, list)) and inner:
                yield f"{key}:"
                yield from ("  " * isinstance(inner, dict) + line for line in yaml_lines(inner))
            else:
                yield f"{key}: {yaml_scalar(inner)}"
    else:
        yield yaml_scalar(value)


def yaml_item(item: Json) -> str:
    return "\n".join(yaml_lines([item]))


def json_item(item: Json) -> str:
    return textwrap.indent(json.dumps(item, indent=4, sort_keys=True), " " * 8)


# How an item is written, and the text before, between and after the items.
FORMATS = {
    "yaml": (yaml_item, "apiVersion: v1\nitems:\n", "\n", "\nkind: List\n"),
    "json": (
        json_item, '{\n    "apiVersion": "v1",\n    "items": [\n', ",\n",
        '\n    ],\n    "kind": "List"\n}\n',
    ),
}


def uid_of(name: str) -> str:
    return str(uuid.UUID(bytes=hashlib.sha256(name.encode()).digest()[:16]))


def applications(write: Callable[[Json], str]) -> Iterator[list[str]]:
    """For ever: a Deployment with its ReplicaSet, its pods and the nodes that they open."""
    replica_set = {"name": "${app}-${hash}", **owned_by("Deployment", "${app}")}
    forms = {
        "node": Template(write(node())),
        "deployment": Template(write(owner("Deployment", {"name": "${app}"}, LABELS))),
        "set": Template(write(owner("ReplicaSet", replica_set, POD_LABELS))),
        "pod": Template(write(pod())),
    }
    serials = itertools.count(1)

    def fill(form: str, name: object, facts: Json, **more: object) -> str:
        uid = uid_of(f"{form} {name}")
        return forms[form].substitute(facts, uid=uid, serial=next(serials), **more)

    for app in itertools.count():
        facts = {"app": f"app-{app}", "hash": "h" + uid_of(str(app))[:8], "team": app % 50}
        facts.update(cpu=100 + app % 1900, memory=128 + app * 7 % 4000)
        items = [
            fill("deployment", app, facts),
            fill("set", app, facts, owner=uid_of(f"deployment {app}")),
        ]
        for index in range(app * REPLICAS, (app + 1) * REPLICAS):
            host, place = divmod(index, PODS_PER_NODE)
            facts.update(node=f"node-{host}", zone=host % 3, suffix=f"{index:05x}")
            if place == 0:
                items.append(fill("node", host, facts))
            address = f"10.{host >> 8 & 255}.{host & 255}.{place + 2}"
            items.append(fill("pod", index, facts, owner=uid_of(f"set {app}"), address=address))
        yield items


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a settled cluster's dump to stdout.")
    parser.add_argument("megabytes", type=float)
    parser.add_argument("format", choices=FORMATS)
    args = parser.parse_args()
    write, head, separator, tail = FORMATS[args.format]
    size = 0
    for count, items in enumerate(applications(write), 1):
        size += sys.stdout.write((separator if size else head) + separator.join(items))
        if size >= args.megabytes * 1e6:
            sys.stdout.write(tail)
            print(f"{count * REPLICAS} pods", file=sys.stderr)
            return


if __name__ == "__main__":
    main()
