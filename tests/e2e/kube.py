"""For tests of the Kubernetes API: its paths, manifests, watches, and the real kubectl."""

import json
import os
import shutil
import subprocess
import unittest

import harness
from harness import SOURCE
from serving import PATIENCE, ServerTest

FLEET = SOURCE / "examples/queue-controller/fleet.yaml"
KUBECTL = shutil.which("kubectl", path=os.environ.get("KUBE_BIN", ""))

CORE, APPS, BATCH = "/api/v1", "/apis/apps/v1", "/apis/batch/v1"
WORK = "/apis/work.karmada.io/v1alpha2"
CLUSTERS = "/apis/cluster.karmada.io/v1alpha1/clusters"
QUEUES = "/apis/scheduling.example.com/v1/queues"
PODS, MAPS = f"{CORE}/namespaces/default/pods", f"{CORE}/namespaces/default/configmaps"
JOBS, DEPLOYMENTS = f"{BATCH}/namespaces/default/jobs", f"{APPS}/namespaces/default/deployments"
BINDINGS = f"{WORK}/namespaces/default/resourcebindings"
RELEASE = [{"op": "add", "path": "/spec/suspension", "value": {"scheduling": False}}]

needs_kubectl = unittest.skipUnless(KUBECTL, "$KUBE_BIN holds no kubectl")


def member(name):
    return f"{CLUSTERS}/{name}/proxy"


def deployment(name, replicas=1, cpu=1, meta=None, **pod):
    main = {"name": "main", "image": "app", "resources": {"requests": {"cpu": str(cpu)}}}
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [main], **pod}}
    spec = {"replicas": replicas, "selector": {"matchLabels": labels}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": name, **(meta or {})}, "spec": spec}


def bare_pod(name, meta=None, **pod):
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, **(meta or {})},
            "spec": deployment(name, **pod)["spec"]["template"]["spec"]}


def config_map(name, labels=None, **data):
    return {"apiVersion": "v1", "kind": "ConfigMap",
            "metadata": {"name": name, "labels": labels or {}}, "data": data}


def nodes(count=2, cpu=8, name="main", **spec):
    return harness.pool(name, count, {"cpu": cpu, "memory": "32Gi"}, **spec)


def names(listing):
    return [item["metadata"]["name"] for item in listing["items"]]


def version(thing):
    return thing["metadata"]["resourceVersion"]


def condition(thing, kind):
    return next(item for item in thing["status"]["conditions"] if item["type"] == kind)


def patch(server, path, body, style="merge", status=200):
    media = f"application/{style}-patch+{'yaml' if style == 'apply' else 'json'}"
    return server.ask("PATCH", path, body, status, {"Content-Type": media})


class Watch:
    def __init__(self, connection, path):
        connection.request("GET", path + ("&" if "?" in path else "?") + "watch=true")
        self.reply = connection.getresponse()
        if self.reply.status != 200:
            raise AssertionError(self.reply.read())

    def next(self):
        """The type and the object of the next event, or None at the end."""
        line = self.reply.readline()
        return tuple(json.loads(line).values()) if line else None

    def take(self, count):
        """The type and the name of each of the next events."""
        events = [self.next() for _ in range(count)]
        return [(kind, thing["metadata"].get("name")) for kind, thing in events]


class KubeTest(ServerTest):
    def serve(self, objects=None, *flags, **options):
        return super().serve(objects, "--kubeconfig-out", "kubeconfig", *flags, **options)

    def watch(self, server, path):
        return Watch(self.client(server).connection, path)

    def environment(self):
        """No client may find the user's own settings, cache or proxy."""
        return {"PATH": os.environ["PATH"], "HOME": str(self.dir),
                "KUBECONFIG": str(self.dir / "kubeconfig")}

    def start(self, *words):
        """A program that runs until the test ends; read its stdout, and complaints()."""
        with open(self.dir / "client.log", "a") as log:
            process = subprocess.Popen(words, env=self.environment(), stdout=subprocess.PIPE,
                                       stderr=log, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def complaints(self):
        return (self.dir / "client.log").read_text()

    def kubectl(self, line, *more, give=None, fails=False):
        """What it prints, or with `fails` its complaint. `give` is a manifest for `-f -`."""
        done = subprocess.run([KUBECTL, *line.split(), *more], env=self.environment(), text=True,
                              input=json.dumps(give), capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.returncode != 0, fails, f"kubectl {line}: {done.stderr}")
        self.warnings = done.stderr
        return done.stderr if fails else done.stdout
