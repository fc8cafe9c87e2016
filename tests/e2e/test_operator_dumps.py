"""Dumps in which an operator's object owns Jobs, StatefulSets and pods."""

import copy
import itertools
import json
import random
from collections import Counter
from functools import partial

from harness import BerthTest, Json, job, named, own, pool
from serving import ServerTest
from test_pod_set_admission import QUEUED, kueue

KUEUE, LWS = "kueue.x-k8s.io/", "leaderworkerset.sigs.k8s.io/"
UIDS = itertools.count()
GATE = [{"name": KUEUE + "admission"}]


def fleet(pods: int) -> list[Json]:
    """One node, and a queue for so many pods."""
    quota = {"cpu": 100, "memory": "1Ti", "pods": pods}
    resources = [{"name": name, "nominalQuota": amount} for name, amount in quota.items()]
    flavor = {"name": "any", "resources": resources}
    groups = [{"coveredResources": list(quota), "flavors": [flavor]}]
    return [
        pool("main", 1, {"cpu": 64, "memory": "256Gi"}),
        kueue("ResourceFlavor", "any"),
        kueue("ClusterQueue", "team", namespaceSelector={}, resourceGroups=groups),
        kueue("LocalQueue", "team", clusterQueue="team"),
    ]


def template(labels: Json | None = None, name: str = "main", **spec: object) -> Json:
    main = {"name": name, "image": "app", "resources": {"requests": {"cpu": "1"}}}
    return {"metadata": {"labels": labels or {}}, "spec": {"containers": [main], **spec}}


def once(labels: Json | None = None, name: str = "main") -> Json:
    return template(labels, name, restartPolicy="Never")


def stored(api: str, kind: str, name: str, owner: Json | None, spec: Json) -> Json:
    """The object at the top is in the queue."""
    metadata: Json = {"name": name, "namespace": "default", "uid": f"uid-{next(UIDS)}",
                      "creationTimestamp": "2025-03-01T10:00:00Z", "labels": {}}
    if owner:
        reference = {key: owner[key] for key in ("apiVersion", "kind")}
        reference |= {key: owner["metadata"][key] for key in ("name", "uid")}
        metadata["ownerReferences"] = [{**reference, "controller": True}]
    else:
        metadata["labels"] = dict(QUEUED)
    return {"apiVersion": api, "kind": kind, "metadata": metadata, "spec": spec}


def pod(name: str, owner: Json | None, labels: Json, container: str = "main") -> Json:
    made = stored("v1", "Pod", name, owner, template(None, container, nodeName="main-0")["spec"])
    made["metadata"]["labels"] |= labels
    return {**made, "status": {"phase": "Running", "startTime": "2025-03-01T10:00:05Z"}}


def gated(running: Json) -> Json:
    del running["spec"]["nodeName"]
    running["spec"]["schedulingGates"] = GATE
    return running | {"status": {"phase": "Pending"}}


def batch(name: str, owner: Json, count: int, labels: Json) -> list[Json]:
    """A Job and its pods."""
    spec = {"parallelism": count, "completions": count, "template": once(labels)}
    made = stored("batch/v1", "Job", name, owner, spec)
    labels = {**labels, "job-name": name, "batch.kubernetes.io/job-name": name}
    return [made, *(pod(f"{name}-{i}-x7k2p", made, labels) for i in range(count))]


def replicated(kind: str, name: str, owner: Json | None, count: int, labels: Json) -> Json:
    spec = {"replicas": count, "selector": {"matchLabels": labels}, "template": template(labels)}
    return stored("apps/v1", kind, name, owner, spec)


JOBS = {"eval": (1, 1), "eval-large": (2, 2)}


def job_set_spec() -> Json:
    return {"replicatedJobs": [
        {"name": name, "replicas": replicas,
         "template": {"spec": {"parallelism": count, "completions": count, "template": once()}}}
        for name, (replicas, count) in JOBS.items()]}


def job_set(owner: Json | None = None) -> list[Json]:
    top = stored("jobset.x-k8s.io/v1alpha2", "JobSet", "x", owner, job_set_spec())
    objects = [top]
    for name, (replicas, count) in JOBS.items():
        for index in range(replicas):
            labels = {"jobset-name": "x", "replicatedjob-name": name, "job-index": str(index)}
            labels = {"jobset.sigs.k8s.io/" + key: value for key, value in labels.items()}
            objects += batch(f"x-{name}-{index}", top, count, labels)
    return objects


def train_job() -> list[Json]:
    api = "trainer.kubeflow.org/v1alpha1"
    spec = {"template": {"spec": job_set_spec()}}
    runtime = stored(api, "ClusterTrainingRuntime", "r", None, spec)
    del runtime["metadata"]["namespace"]
    top = stored(api, "TrainJob", "x", None, {"runtimeRef": {"name": "r"}})
    return [runtime, top, *job_set(top)]


def role_labels(operator: str, **labels: str) -> Json:
    labels = {"job_name": "x", "operator_name": operator, **labels}
    return {"training.kubeflow.org/" + k.replace("_", "-"): v for k, v in labels.items()}


def roles(**counts: int) -> Json:
    return {role: {"replicas": count, "template": once()} for role, count in counts.items()}


def tf_job() -> list[Json]:
    """With no chief, the first worker is labelled as the master."""
    top = stored("kubeflow.org/v1", "TFJob", "x", None, {"tfReplicaSpecs": roles(PS=1, Worker=2)})
    pods = [("ps", 0, {}), ("worker", 0, {"job_role": "master"}), ("worker", 1, {})]
    labels = partial(role_labels, "tfjob-controller")
    return [top, *(pod(f"x-{role}-{i}", top, labels(replica_type=role, **more))
                   for role, i, more in pods)]


def mpi_job() -> list[Json]:
    spec = {"mpiReplicaSpecs": roles(Launcher=1, Worker=2)}
    top = stored("kubeflow.org/v2beta1", "MPIJob", "x", None, spec)
    worker = role_labels("mpi-operator", job_role="worker")
    return [top, *batch("x-launcher", top, 1, role_labels("mpi-operator", job_role="launcher")),
            *(pod(f"x-worker-{i}", top, worker) for i in range(2))]


RAY_GROUPS = {"worker": 1, "gpu": 2}
RAY = {"headGroupSpec": {"template": template()},
       "workerGroupSpecs": [{"groupName": name, "replicas": count, "template": template()}
                            for name, count in RAY_GROUPS.items()]}


def ray_cluster(owner: Json) -> list[Json]:
    cluster = stored("ray.io/v1", "RayCluster", "x-9fz4d", owner, RAY)

    def labels(node_type: str, group: str) -> Json:
        return {"ray.io/cluster": "x-9fz4d", "ray.io/is-ray-node": "yes", "ray.io/group": group,
                "ray.io/node-type": node_type, "app.kubernetes.io/name": "kuberay"}

    return [cluster, pod("x-9fz4d-head-b5x2q", cluster, labels("head", "headgroup")),
            *(pod(f"x-9fz4d-{name}-worker-c{i}w8n", cluster, labels("worker", name))
              for name, count in RAY_GROUPS.items() for i in range(count))]


def ray_job() -> list[Json]:
    spec = {"rayClusterSpec": RAY, "shutdownAfterJobFinishes": True}
    top = stored("ray.io/v1", "RayJob", "x", None, spec)
    return [top, *ray_cluster(top), *batch("x", top, 1, {})]


def ray_service() -> list[Json]:
    top = stored("ray.io/v1", "RayService", "x", None, {"rayClusterConfig": RAY})
    return [top, *ray_cluster(top)]


def leader_worker_set(has_leader_template: bool = True) -> list[Json]:
    """Three groups of two, each of which Kueue has marked as a pod group."""
    group: Json = {"size": 2, "workerTemplate": template()}
    group |= {"leaderTemplate": template()} if has_leader_template else {}
    spec = {"replicas": 3, "leaderWorkerTemplate": group}
    top = stored("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", "x", None, spec)
    leaders = replicated("StatefulSet", "x", top, 3, {LWS + "name": "x", LWS + "worker-index": "0"})

    def member(name: str, owner: Json, index: int, worker: int) -> Json:
        made = pod(name, owner, {
            LWS + "name": "x", LWS + "group-index": str(index), LWS + "worker-index": str(worker),
            LWS + "template-revision-hash": "855d744646", **QUEUED,
            "controller-revision-hash": owner["metadata"]["name"] + "-99c4ff976",
            KUEUE + "pod-group-name": f"leaderworkerset-x-{index}-617bf"})
        made["metadata"]["annotations"] = {KUEUE + "pod-group-total-count": "2"}
        return made

    objects = [top, leaders]
    for index in range(3):
        leader = member(f"x-{index}", leaders, index, 0)
        labels = {LWS + "name": "x", LWS + "group-index": str(index)}
        workers = replicated("StatefulSet", f"x-{index}", leader, 1, labels)
        workers["spec"]["ordinals"] = {"start": 1}
        objects += [leader, workers, member(f"x-{index}-1", workers, index, 1)]
    return objects


def spark_application() -> list[Json]:
    spec = {"type": "Scala", "mode": "cluster", "driver": {}, "executor": {"instances": 2}}
    top = stored("sparkoperator.k8s.io/v1beta2", "SparkApplication", "x", None, spec)
    labels = {"sparkoperator.k8s.io/app-name": "x",
              "sparkoperator.k8s.io/launched-by-spark-operator": "true"}
    driver = pod("x-driver", top, {**labels, "spark-role": "driver"})
    return [top, driver, *(pod(f"pi-3f1c-exec-{i}", driver, {**labels, "spark-role": "executor"})
                           for i in (1, 2))]


def app_wrapper() -> list[Json]:
    """The two Deployments label their pods alike, and differ in a container's name."""
    def deployment(name: str, count: int) -> Json:
        spec = {"replicas": count, "selector": {"matchLabels": {"app": "x"}},
                "template": template({"app": "x"}, name)}
        return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name},
                "spec": spec}

    counts = {"front": 1, "back": 2}
    parts = [job("once", {"cpu": 1}), *itertools.starmap(deployment, counts.items())]
    top = stored("workload.codeflare.dev/v1beta2", "AppWrapper", "x", None,
                 {"components": [{"template": part} for part in parts]})
    objects = [top, *batch("once", top, 1, {})]
    for name, count in counts.items():
        labels = {"app": "x", "pod-template-hash": name + "77"}
        made = stored("apps/v1", "Deployment", name, top, deployment(name, count)["spec"])
        replica_set = replicated("ReplicaSet", name + "-77", made, count, labels)
        objects += [made, replica_set]
        objects += [pod(f"{name}-77-k{i}", replica_set, labels, name) for i in range(count)]
    return objects


def rollout() -> list[Json]:
    spec = replicated("Rollout", "x", None, 2, {"app": "x"})["spec"] | {"strategy": {"canary": {}}}
    top = stored("argoproj.io/v1alpha1", "Rollout", "x", None, spec)
    labels = {"app": "x", "rollouts-pod-template-hash": "6cf78c66c5"}
    current = replicated("ReplicaSet", "x-6cf78c66c5", top, 2, labels)
    return [top, current, *(pod(f"x-6cf78c66c5-k{i}", current, labels) for i in range(2))]


def clone_set() -> list[Json]:
    spec = replicated("CloneSet", "x", None, 2, {"app": "x"})["spec"]
    top = stored("apps.kruise.io/v1alpha1", "CloneSet", "x", None, spec)
    labels = {"app": "x", "controller-revision-hash": "x-56dfb978d4"}
    return [top, *(pod(f"x-k{i}", top, labels) for i in range(2))]


def volcano_job() -> list[Json]:
    counts = {"ps": 1, "worker": 2}
    tasks = [{"name": name, "replicas": n, "template": once()} for name, n in counts.items()]
    spec = {"schedulerName": "default-scheduler", "tasks": tasks}
    top = stored("batch.volcano.sh/v1alpha1", "Job", "x", None, spec)
    return [top, *(pod(f"x-{name}-{i}", top, {"volcano.sh/task-spec": name})
                   for name, count in counts.items() for i in range(count))]


def taught() -> list[Json]:
    """Only the names of its Jobs tell the sets apart."""
    sets = [{"each": "spec.stages", "template": "template", "count": "replicas"}]
    kind = own("WorkloadKind", "renders", group="example.com", podSets=sets)
    kind["spec"]["kind"] = "Render"
    counts = {"paint": 1, "paint-fine": 2}
    top = stored("example.com/v1", "Render", "x", None, {"stages": roles(**counts)})
    return [kind, top, *(o for name, n in counts.items() for o in batch(f"x-{name}", top, n, {}))]


def pod_group() -> list[Json]:
    pods = [pod(f"{role}-{i}", None, {KUEUE + "pod-group-name": "x", KUEUE + "managed": "true"})
            for role, i in (("a", 0), ("b", 0), ("b", 1))]
    for made in pods:
        made["metadata"]["annotations"] = {KUEUE + "pod-group-total-count": "3",
                                           KUEUE + "role-hash": made["metadata"]["name"][0]}
    return pods


RAY_SETS = {"head": 1, **RAY_GROUPS}
DUMPS = {
    "jobset": (job_set, {"eval": 1, "eval-large": 4}),
    "trainjob": (train_job, {"eval": 1, "eval-large": 4}),
    "tfjob": (tf_job, {"ps": 1, "worker": 2}),
    "mpijob": (mpi_job, {"launcher": 1, "worker": 2}),
    "rayjob": (ray_job, {**RAY_SETS, "submitter": 1}),
    "rayservice": (ray_service, RAY_SETS),
    "leaderworkerset": (leader_worker_set, {"leader": 3, "worker": 3}),
    "sparkapplication": (spark_application, {"driver": 1, "executor": 2}),
    "appwrapper": (app_wrapper, {"x-0": 1, "x-1": 1, "x-2": 2}),
    "rollout": (rollout, {"main": 2}),
    "cloneset": (clone_set, {"main": 2}),
    "job": (volcano_job, {"ps": 1, "worker": 2}),
    "render": (taught, {"paint": 1, "paint-fine": 2}),
    "podgroup": (pod_group, {"a": 1, "b": 2}),
}


def pods_of(objects: list[Json]) -> dict[str, Json]:
    return {"default/" + o["metadata"]["name"]: o for o in objects if o["kind"] == "Pod"}


class DumpTest(BerthTest):
    def load(self, objects: list[Json], quota: int, *steps: Json) -> Json:
        """No dump here deserves a warning."""
        scenario = own("Scenario", "s", steps=list(steps))
        path = self.write([scenario, *fleet(quota), *objects])
        done = self.berth("run", "--until", "10m", "-o", "json", path)
        self.assertEqual(done.stderr, "")
        result: Json = json.loads(done.stdout)
        return result

    def states(self, result: Json) -> dict[str, str]:
        return {b["name"].removeprefix("default/"): b["state"] for b in result["bindings"]}


class Settled(DumpTest):
    def test_each_pod_is_adopted_into_its_set_and_charged_once_in_any_order(self) -> None:
        newcomers = [job(name, {"cpu": 1}, meta={"labels": QUEUED}) for name in ("fits", "waits")]
        for (kind, (make, sets)), order in itertools.product(DUMPS.items(), range(3)):
            with self.subTest(kind, order=order):
                objects = make()[::-1] if order else make()
                if order > 1:
                    random.Random(kind).shuffle(objects)
                result = self.load(objects + newcomers, sum(sets.values()) + 1)
                self.assertEqual(self.states(result), {
                    f"x-{kind}": "Running", "fits-job": "Running", "waits-job": "Pending"})
                pods = [p for p in result["pods"] if p["binding"] == f"default/x-{kind}"]
                self.assertEqual(set(named(pods)), set(pods_of(objects)))
                self.assertEqual(Counter(p["podSet"] for p in pods), sets)

    def test_a_job_and_volcanos_job_of_one_name_keep_their_own_pods(self) -> None:
        plain = batch("x", volcano_job()[0], 2, {})
        del plain[0]["metadata"]["ownerReferences"]
        result = self.load(plain + volcano_job(), 3)
        self.assertEqual(sorted(Counter(p["binding"] for p in result["pods"]).values()), [2, 3])

    def test_what_a_plain_pod_owns_is_a_workload_by_itself(self) -> None:
        step = pod("step", None, {})
        result = self.load([*batch("x", step, 2, {}), step], 9)
        self.assertEqual(self.states(result), {"step-pod": "Running", "x-job": "Running"})

    def test_a_missing_link_is_warned_of(self) -> None:
        for make, link in ((ray_job, "RayCluster"), (job_set, "Job"), (train_job, "JobSet")):
            objects = [o for o in reversed(make()) if o["kind"] != link]
            said = self.berth("run", self.write(fleet(9) + objects)).stderr
            self.assertIn(f" x makes another; dump {link.lower()}s too", said)

    def test_volcanos_pods_are_told_how_they_are_placed(self) -> None:
        top = volcano_job()[0]
        del top["spec"]["schedulerName"]
        done = self.berth("run", self.write([*fleet(9), top]))
        self.assertIn("placed all or none, by the default profile", done.stderr)

    def test_owners_that_own_each_other_make_one_binding(self) -> None:
        top, cluster, *pods = ray_service()
        circle = stored("ray.io/v1", "RayService", "x", cluster, top["spec"])
        self.assertEqual(len(self.load([circle, cluster, *pods], 9)["bindings"]), 1)

    def test_deleting_the_owner_takes_all_beneath_it(self) -> None:
        result = self.load(ray_job(), 9, {"at": "1m", "delete": "rayjob/x"},
                           {"at": "2m", "delete": "raycluster/x-9fz4d", "refused": True})
        self.assertEqual((result["bindings"], result["pods"]), ([], []))

    def test_volcanos_other_labels_do_not_mislead(self) -> None:
        objects = volcano_job()
        for each in objects[1:]:
            each["metadata"]["labels"] |= {
                "volcano.sh/job-name": "x", "volcano.sh/queue-name": "ps",
                "volcano.sh/job-namespace": "default", "volcano.sh/task-index": "0"}
        self.assertEqual(Counter(p["podSet"] for p in self.load(objects, 3)["pods"]),
                         {"ps": 1, "worker": 2})


class Warnings(DumpTest):
    def test_a_workload_that_has_ended_gets_none(self) -> None:
        ended = {"conditions": [{"type": "Completed", "status": "True"}]}
        for status in ({}, ended):
            top = job_set()[0] | {"status": status}
            top["metadata"]["labels"][KUEUE + "max-exec-time-seconds"] = "60"
            top["spec"]["replicatedJobs"][0]["template"]["spec"]["activeDeadlineSeconds"] = 60
            said = self.berth("run", self.write([*fleet(9), top])).stderr
            self.assertEqual(said.count("not simulated"), 0 if status else 2)

    def test_exclusive_topology_is_not_simulated(self) -> None:
        jobs = "alpha.jobset.sigs.k8s.io/exclusive-topology"
        whole, one = job_set()[0], job_set()[0]
        groups, subgroups = leader_worker_set()[0], leader_worker_set()[0]
        for top, holder, key in [
            (whole, whole, jobs),
            (one, one["spec"]["replicatedJobs"][0]["template"], jobs),
            (groups, groups, LWS + "exclusive-topology"),
            (subgroups, subgroups, LWS + "subgroup-exclusive-topology"),
        ]:
            holder.setdefault("metadata", {})["annotations"] = {key: "rack"}
            self.assertIn(f"[{key}]: this annotation is not simulated",
                          self.berth("run", self.write([*fleet(9), top])).stderr)


def succeed(objects: list[Json], *names: str) -> list[Json]:
    for name in names:
        pods_of(objects)["default/" + name]["status"]["phase"] = "Succeeded"
    return objects


def one_set_in_part() -> list[Json]:
    top = stored("kubeflow.org/v1", "PyTorchJob", "x", None,
                 {"pytorchReplicaSpecs": roles(Worker=3)})
    top["spec"]["pytorchReplicaSpecs"]["Worker"]["restartPolicy"] = "OnFailure"
    return succeed([top, *(pod(f"x-worker-{i}", top, {}) for i in range(3))], "x-worker-0")


def jobs_in_part() -> list[Json]:
    """The statuses of its Jobs count two pods, of which one has been collected."""
    objects = succeed(job_set(), "x-eval-large-0-0-x7k2p")
    for each in objects:
        if each["metadata"]["name"] in ("x-eval-0", "x-eval-large-0"):
            each["status"] = {"succeeded": 1}
    return [each for each in objects if each["metadata"]["name"] != "x-eval-0-0-x7k2p"]


def volcano_in_part() -> list[Json]:
    objects = succeed(volcano_job(), "x-worker-0")
    del objects[0]["spec"]["schedulerName"]
    return objects


PARTLY_DONE = {
    "one set": (one_set_in_part, 2),
    "a whole set": (lambda: succeed(job_set(), "x-eval-0-0-x7k2p"), 4),
    "jobs": (jobs_in_part, 3),
    "volcano": (volcano_in_part, 2),
}


class Successes(BerthTest):
    def load(self, objects: list[Json], quota: int, *steps: Json) -> Json:
        scenario = own("Scenario", "s", steps=list(steps))
        return self.json("run", "--until", "10m", self.write([scenario, *fleet(quota), *objects]))

    def test_nothing_moves_and_only_the_rest_is_charged(self) -> None:
        newcomers = [job(name, {"cpu": 1}, meta={"labels": QUEUED}) for name in ("fits", "waits")]
        for name, (make, left) in PARTLY_DONE.items():
            with self.subTest(name):
                result = self.load(make() + newcomers, left + 1)
                self.assertEqual({b["name"] for b in result["bindings"] if b["state"] != "Running"},
                                 {"default/waits-job"})
                running = {key for key, each in pods_of(make()).items()
                           if each["status"]["phase"] == "Running"}
                self.assertEqual(set(named(result["pods"])), running | {"default/fits-0"})

    def test_a_lost_pod_is_replaced_and_the_rest_can_finish(self) -> None:
        for name, (make, left) in PARTLY_DONE.items():
            with self.subTest(name):
                objects = make()
                loss = {"at": "1m", "delete": "pod/" + max(pods_of(objects))}
                result = self.load(objects, left, loss)
                self.assertEqual(result["summary"]["pods"], {"Running": left})
                self.assertEqual(result["bindings"][0]["state"], "Running")
                objects[0]["metadata"]["annotations"] = {"berth.sim/run-for": "5m"}
                self.assertEqual(self.load(objects, left, loss)["bindings"][0]["state"], "Finished")


class Groups(DumpTest):
    def test_a_lost_pod_takes_only_its_own_group_with_it(self) -> None:
        for has_leader_template in (True, False):
            with self.subTest(has_leader_template=has_leader_template):
                objects = leader_worker_set(has_leader_template)
                result = self.load(objects, 6, {"at": "1m", "delete": "pod/x-1-1"})
                self.assertEqual(set(pods_of(objects)) - set(named(result["pods"])),
                                 {"default/x-1", "default/x-1-1"})
                self.assertEqual(result["summary"]["pods"], {"Running": 6})

    def test_a_group_that_kueue_has_gated_waits_for_quota(self) -> None:
        objects = leader_worker_set()
        for name in ("default/x-1", "default/x-1-1"):
            pods_of(objects)[name].update(gated(pods_of(objects)[name]))
        for quota in (4, 6):
            result = self.load(objects, quota)
            self.assertEqual(len(result["bindings"]), 1)
            self.assertEqual(result["summary"]["pods"], {"Running": quota})
            self.assertLessEqual({"default/x-2", "default/x-2-1"}, set(named(result["pods"])))

    def test_a_gated_pod_group_is_admitted_when_there_is_quota(self) -> None:
        objects = [gated(made) for made in pod_group()]
        self.assertEqual(self.states(self.load(objects, 2)), {"x-podgroup": "Pending"})
        result = self.load(objects, 3)
        self.assertEqual(self.states(result), {"x-podgroup": "Running"})
        self.assertEqual(set(named(result["pods"])), set(pods_of(objects)))

    def test_a_failed_pod_of_a_group_leaves_a_place_of_its_role(self) -> None:
        objects = pod_group()
        spare = copy.deepcopy(objects[0])
        objects[0]["status"]["phase"] = "Failed"
        binding = self.load(objects, 3)["bindings"][0]
        self.assertIn("waiting for 1 replacement pod", binding["message"])
        spare["metadata"]["name"] = "spare"
        result = self.load([*objects, gated(spare)], 3)
        self.assertEqual(self.states(result), {"x-podgroup": "Running"})
        self.assertEqual(named(result["pods"])["default/spare"]["podSet"], "a")


class Suspension(DumpTest):
    def suspended(self, labels: Json) -> list[Json]:
        objects = [o for o in job_set() if o["kind"] != "Pod"]
        for each in objects:
            each["spec"]["suspend"] = True
        objects[0]["metadata"]["labels"] = labels
        return objects

    def test_in_a_queue_it_is_kueues_to_lift(self) -> None:
        result = self.load(self.suspended(QUEUED), 5)
        self.assertEqual((self.states(result), len(result["pods"])), ({"x-jobset": "Running"}, 5))

    def test_elsewhere_it_holds_until_it_is_cleared(self) -> None:
        self.assertEqual(self.states(self.load(self.suspended({}), 5)), {"x-jobset": "Suspended"})
        resume = {"target": "jobset/x", "merge": {"spec": {"suspend": False}}}
        result = self.load(self.suspended({}), 5, {"at": "1m", "patch": resume})
        self.assertEqual(self.states(result), {"x-jobset": "Running"})


class Members(DumpTest):
    def test_the_control_planes_object_adopts_its_copy_and_all_beneath(self) -> None:
        sent, *beneath = job_set()
        selectors = [{key: sent[key] for key in ("apiVersion", "kind")}]
        spec = {"resourceSelectors": selectors,
                "placement": {"clusterAffinity": {"clusterNames": ["east"]}}}
        policy = stored("policy.karmada.io/v1alpha1", "PropagationPolicy", "all", None, spec)
        top = job_set()[0]
        top["metadata"]["labels"] = {}
        east = self.write([fleet(0)[0], *beneath, sent], "east.json")
        result = self.json("run", "--cluster", f"east={east}", self.write([top, policy]))
        self.assertEqual(self.states(result), {"x-jobset": "Running"})
        self.assertEqual(set(named(result["pods"])), set(pods_of(beneath)))


class Database(ServerTest):
    def test_a_restart_keeps_what_was_adopted(self) -> None:
        for kind, (make, _) in (DUMPS | PARTLY_DONE).items():
            with self.subTest(kind):
                self.database = self.dir / f"{kind}.db"
                objects = make()
                server = self.serve(fleet(9) + objects)
                server.command({"delete": "pod/" + max(pods_of(objects))})
                before = server.get("/v1/state")
                server.kill()
                server = self.serve()
                self.assertEqual(server.get("/v1/state"), before)
                server.command({"advance": "5m"})
                self.assert_replays(server)
                self.assert_stops(server)
