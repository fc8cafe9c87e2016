"""Every kind that discovery lists, through every verb that it claims."""

import copy

import kube_operators as operators
from kube import KubeTest, deployment, names, nodes, patch, version
from serving import job

WORKLOAD = deployment("x")["spec"]
POD = WORKLOAD["template"]["spec"]
SELECTORS = {"resourceSelectors": [{"apiVersion": "apps/v1", "kind": "Deployment"}]}
POLICY = {"spec": {**SELECTORS, "placement": {"clusterAffinity": {"clusterNames": ["default"]}}}}
AUTOSCALER = {"spec": {"maxReplicas": 3, "scaleTargetRef": {
    "apiVersion": "apps/v1", "kind": "Deployment", "name": "x"}}}

# What a kind needs besides its name. A kind that is not here needs nothing.
FIELDS = {
    "AdmissionCheck": {"spec": {"controllerName": "example.com/budget"}},
    "ClusterOverridePolicy": {"spec": SELECTORS},
    "ClusterPropagationPolicy": POLICY,
    "ClusterTaintPolicy": {"spec": {"taints": [{"key": "down", "effect": "NoExecute"}]}},
    "CronJob": {"spec": {"schedule": "@daily", "jobTemplate": {"spec": job("x")["spec"]}}},
    "DaemonSet": {"spec": {key: WORKLOAD[key] for key in ("selector", "template")}},
    "Deployment": {"spec": WORKLOAD},
    "FederatedHPA": AUTOSCALER,
    "HorizontalPodAutoscaler": AUTOSCALER,
    "Job": {"spec": job("x")["spec"]},
    "LocalQueue": {"spec": {"clusterQueue": "all"}},
    "Node": {"status": {"capacity": {"cpu": "4", "pods": "9"}}},
    "NodePool": {"spec": nodes()["spec"]},
    "OverridePolicy": {"spec": SELECTORS},
    "Pod": {"spec": POD},
    "PodDisruptionBudget": {"spec": {"minAvailable": 1, "selector": WORKLOAD["selector"]}},
    "PriorityClass": {"value": 5},
    "PropagationPolicy": POLICY,
    "ReplicaSet": {"spec": WORKLOAD},
    "ReplicationController": {"spec": {**WORKLOAD, "selector": {"app": "x"}}},
    "ResourceBinding": {"spec": {"replicas": 1, "resource": {
        "apiVersion": "apps/v1", "kind": "Deployment", "namespace": "default", "name": "x"}}},
    "RuntimeClass": {"handler": "runc"},
    "Service": {"spec": {"ports": [{"port": 80}]}},
    "StatefulSet": {"spec": WORKLOAD},
    "WorkloadPriorityClass": {"value": 5},
    "WorkloadRebalancer": {"spec": {"workloads": [
        {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "default", "name": "x"}]}},
}

RUNTIME = {"template": {"spec": operators.job_set()["spec"]}}
SPECS = {
    "AppWrapper": operators.WRAPPED,
    "CloneSet": operators.REPLICATED,
    "ClusterTrainingRuntime": RUNTIME,
    "JobSet": operators.job_set()["spec"],
    "LeaderWorkerSet": operators.GROUPS,
    "RayCluster": operators.RAY,
    "RayJob": {"rayClusterSpec": operators.RAY},
    "RayService": {"rayClusterConfig": operators.RAY},
    "Rollout": operators.REPLICATED,
    "SparkApplication": operators.SPARK,
    "TrainingRuntime": RUNTIME,
    "TrainJob": {"runtimeRef": {"name": "runtime"}},
    "WorkloadKind": operators.RENDERS["spec"],
}
for kind, prefix, container in [
    ("JAXJob", "jax", "jax"), ("MPIJob", "mpi", "mpi"), ("PaddleJob", "paddle", "paddle"),
    ("PyTorchJob", "pytorch", "pytorch"), ("TFJob", "tf", "tensorflow"),
    ("XGBoostJob", "xgb", "xgboost"),
]:
    roles = {"MPIJob": {"Launcher": 1}, "XGBoostJob": {"Master": 1}}.get(kind, {}) | {"Worker": 1}
    SPECS[kind] = operators.kubeflow(kind, f"{prefix}ReplicaSpecs", container, roles)["spec"]
FIELDS |= {kind: {"spec": spec} for kind, spec in SPECS.items()}
TESTED_ELSEWHERE = {"CustomResourceDefinition", "Secret"}


def part_like(whole, model):
    if isinstance(model, dict):
        return {key: part_like(whole[key], value) for key, value in model.items()}
    return whole


class EveryKind(KubeTest):
    def served(self, server):
        groups = [v["groupVersion"] for g in server.get("/apis")["groups"] for v in g["versions"]]
        for api_version in ["v1", *groups]:
            base = f"/apis/{api_version}" if "/" in api_version else "/api/v1"
            for resource in server.get(base)["resources"]:
                if "deletecollection" in resource["verbs"]:
                    space = "/namespaces/default" if resource["namespaced"] else ""
                    yield f"{base}{space}/{resource['name']}", api_version, resource["kind"]

    def live_and_die(self, server, path, head):
        one = f"{path}/x"
        written = {**head, "metadata": {"name": "x"}, **FIELDS.get(head["kind"], {})}
        if head["apiVersion"].startswith("batch.volcano.sh/"):
            written["spec"] = operators.VOLCANO
        watch = self.watch(server, f"{path}?fieldSelector=metadata.name%3Dx")
        made = server.ask("POST", path, written, 201)
        self.assertEqual(part_like(made, written), written)
        self.assertEqual(server.ask("POST", path, written, 409)["reason"], "AlreadyExists")
        self.assertIn("x", names(server.get(path)))

        labelled = copy.deepcopy(server.get(one))
        labelled["metadata"].setdefault("labels", {})["a"] = "1"
        stages = [made, server.ask("PUT", one, labelled)]
        server.ask("PUT", one, labelled, 409)
        for style, body in [
            ("merge", {"metadata": {"labels": {"b": "1"}}}),
            ("strategic-merge", {"metadata": {"labels": {"c": "1"}}}),
            ("json", [{"op": "add", "path": "/metadata/labels/d", "value": "1"}]),
            ("apply", {**head, "metadata": {"name": "x", "labels": {"e": "1"}}}),
        ]:
            stages.append(patch(server, f"{one}?fieldManager=test", body, style))
        self.assertLessEqual(set("abcde"), set(stages[-1]["metadata"]["labels"]))
        self.assertEqual(len({stage["metadata"]["uid"] for stage in stages}), 1)
        self.assertEqual(len({version(stage) for stage in stages}), len(stages))
        self.assertEqual([(kind, version(thing)) for kind, thing in (watch.next() for _ in stages)],
                         list(zip(["ADDED", *["MODIFIED"] * 5], map(version, stages))))

        server.ask("DELETE", one)
        server.command({"advance": "1m"})
        server.get(one, 404)
        while watch.next()[0] != "DELETED":
            self.assertEqual(head["kind"], "Pod")  # it terminates first
        watch.reply.close()

    def test_from_creation_to_deletion(self):
        runtime = operators.thing("trainer.kubeflow.org/v1alpha1", "ClusterTrainingRuntime",
                                  RUNTIME, "runtime")
        server = self.serve([nodes(), runtime])
        kinds = set()
        for path, api_version, kind in list(self.served(server)):
            kinds.add(kind)
            if kind not in TESTED_ELSEWHERE:
                with self.subTest(path):
                    self.live_and_die(server, path, {"apiVersion": api_version, "kind": kind})
        self.assertLessEqual({*FIELDS, *TESTED_ELSEWHERE}, kinds)
        self.assert_replays(server)
