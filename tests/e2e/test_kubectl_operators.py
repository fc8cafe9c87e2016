"""The operators' kinds, and those that berth is taught, as the real kubectl sees them."""

import json

import harness
from kube import KUBECTL, KubeTest, bare_pod, needs_kubectl, nodes
from kube_operators import (GROUPS, QUEUED, RAY, RENDERS, REPLICATED, SPARK, VOLCANO, WRAPPED, gang,
                            job_set, kubeflow, pytorch_job, queue, template, thing)


def rows(table):
    return [line.split() for line in table.splitlines()]


# The name for kubectl, the manifest, and what to wait for while it runs and once it has finished.
GANGS = [
    ("jobset", job_set(), "jsonpath={.status.replicatedJobsStatus[1].ready}=2",
     "condition=Completed"),
    ("trainjob", gang("trainer.kubeflow.org/v1alpha1", "TrainJob", {"runtimeRef": {"name": "x"}}),
     "jsonpath={.status.jobsStatus[0].ready}=1", "condition=Complete"),
    ("pytorchjob", pytorch_job(), "condition=Running", "condition=Succeeded"),
    ("tfjob", kubeflow("TFJob", "tfReplicaSpecs", "tensorflow", {"PS": 1, "Worker": 2}),
     "jsonpath={.status.replicaStatuses.PS.active}=1",
     "jsonpath={.status.replicaStatuses.Worker.succeeded}=2"),
    ("mpijob", kubeflow("MPIJob", "mpiReplicaSpecs", "mpi", {"Launcher": 1, "Worker": 2},
                        "v2beta1"), "condition=Running", "condition=Succeeded"),
    ("rayjob", gang("ray.io/v1", "RayJob", {"rayClusterSpec": RAY}),
     "jsonpath={.status.rayClusterStatus.state}=ready", "jsonpath={.status.jobStatus}=SUCCEEDED"),
    ("vcjob", gang("batch.volcano.sh/v1alpha1", "Job", VOLCANO),
     "jsonpath={.status.taskStatusCount.w.phase.Running}=2",
     "jsonpath={.status.state.phase}=Completed"),
    ("sparkapp", gang("sparkoperator.k8s.io/v1beta2", "SparkApplication", SPARK),
     "jsonpath={.status.applicationState.state}=RUNNING",
     "jsonpath={.status.applicationState.state}=COMPLETED"),
    ("aw", gang("workload.codeflare.dev/v1beta2", "AppWrapper", WRAPPED), "condition=PodsReady",
     "jsonpath={.status.phase}=Succeeded"),
]

SERVICES = [
    ("lws", thing("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", GROUPS, "lws")),
    ("ro", thing("argoproj.io/v1alpha1", "Rollout", REPLICATED, "ro")),
    ("clone", thing("apps.kruise.io/v1alpha1", "CloneSet", REPLICATED, "clone")),
]


def render(version="v1"):
    return gang(f"example.com/{version}", "Render", {"count": 2, "pod": template()})


def definition(group, kind, plural, version, short_names=(), **more):
    schema = {"openAPIV3Schema": {"type": "object", "description": "From the definition."}}
    spec = {"group": group, "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural, "shortNames": list(short_names)},
            "versions": [{"name": version, "served": True, "storage": True, "schema": schema,
                          **more}]}
    return thing("apiextensions.k8s.io/v1", "CustomResourceDefinition", spec, f"{plural}.{group}")


@needs_kubectl
class OperatorTest(KubeTest):
    def wait(self, name, goal, at=""):
        self.kubectl(f"{at} wait {name} --timeout=0", f"--for={goal}")

    def get(self, name):
        return json.loads(self.kubectl(f"get {name} -o json"))


class Statuses(OperatorTest):
    def test_each_gang_runs_and_ends_in_its_own_words(self):
        runtime = thing("trainer.kubeflow.org/v1alpha1", "ClusterTrainingRuntime",
                        {"template": {"spec": job_set()["spec"]}})
        server = self.serve([nodes(8), runtime, *(manifest for _, manifest, _, _ in GANGS)])
        for name, _, running, _ in GANGS:
            with self.subTest(name):
                self.wait(f"{name}/x", running)
        server.command({"advance": "10m"})
        for name, _, _, finished in GANGS:
            with self.subTest(name):
                self.wait(f"{name}/x", finished)

    def test_a_watch_sees_kueue_admit_a_gang_and_the_gang_end(self):
        server = self.serve([nodes(), *queue(5), pytorch_job(labels=QUEUED)])
        self.kubectl("create -f -", give=job_set(labels=QUEUED))
        self.wait("jobset/x", "condition=Suspended")
        self.assertIs(self.get("pytorchjob x")["spec"]["runPolicy"]["suspend"], False)
        watcher = self.start(KUBECTL, *"get jobset -w --no-headers".split()).stdout
        self.assertEqual(watcher.readline().split()[:5], ["x", "<none>", "0", "<none>", "true"])
        server.command({"advance": "10m"})
        self.assertEqual(watcher.readline().split()[:5], ["x", "<none>", "0", "<none>", "false"])
        server.command({"advance": "10m"})
        self.assertEqual(watcher.readline().split()[:5], ["x", "Completed", "0", "True", "false"])
        self.assertEqual(rows(self.kubectl("get pytorchjobs"))[1][:2], ["x", "Succeeded"])

    def test_a_failure_has_its_reason(self):
        late = gang("ray.io/v1", "RayJob", {"rayClusterSpec": RAY, "activeDeadlineSeconds": 60})
        self.serve([nodes(), late]).command({"advance": "2m"})
        status = self.get("rayjob x")["status"]
        self.assertEqual([status[key] for key in ("jobDeploymentStatus", "reason", "failed")],
                         ["Failed", "DeadlineExceeded", 1])

    def test_a_ray_cluster_counts_its_workers(self):
        self.serve([nodes(), thing("ray.io/v1", "RayCluster", RAY)])
        self.assertEqual(rows(self.kubectl("get rayclusters --no-headers")),
                         [["x", "2", "2", "5", "0", "0", "ready", "0s"]])

    def test_a_partly_admitted_job_shows_its_parallelism(self):
        meta = {"labels": QUEUED, "annotations": {"kueue.x-k8s.io/job-min-parallelism": "2"}}
        self.serve([nodes(), *queue(3), harness.job("x", {"cpu": 1}, 8, meta)])
        self.assertEqual(self.get("job x")["spec"]["parallelism"], 3)


class Scale(OperatorTest):
    def test_services_scale(self):
        self.serve([nodes(4), *(manifest for _, manifest in SERVICES)])
        for name, _ in SERVICES:
            with self.subTest(name):
                self.kubectl(f"scale {name} {name} --current-replicas=2 --replicas=3")
                self.wait(f"{name}/{name}", "jsonpath={.status.readyReplicas}=3")
                scale = self.get(f"{name} {name} --subresource=scale")
                self.assertEqual(scale["status"]["replicas"], 3)
                self.assertTrue(scale["status"]["selector"])
        self.wait("lws/lws", "condition=Available")

    def test_a_pytorch_job_scales_its_workers_and_a_job_set_has_no_scale(self):
        self.serve([nodes(), pytorch_job(), job_set()])
        self.kubectl("scale pytorchjob x --replicas=4")
        self.wait("pytorchjob/x", "jsonpath={.status.replicaStatuses.Worker.active}=4")
        self.kubectl("scale jobset x --replicas=4", fails=True)


class Parts(OperatorTest):
    def test_a_pod_has_the_template_of_its_set(self):
        self.serve([nodes(), job_set()])
        pods = self.get("pods -l jobset.sigs.k8s.io/jobset-name=x")["items"]
        self.assertEqual([pod["spec"]["containers"][0]["image"] for pod in pods],
                         ["driver"] + ["workers"] * 4)
        self.assertEqual(self.kubectl("get pods -l role=driver -o name"), "pod/x-driver-0\n")
        owner = pods[1]["metadata"]["ownerReferences"][0]
        self.assertEqual((owner["kind"], owner["uid"]),
                         ("JobSet", self.get("jobset x")["metadata"]["uid"]))

    def test_a_binding_has_components_and_a_member_has_its_copy(self):
        selectors = [{"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet"}]
        placement = {"clusterAffinity": {"clusterNames": ["west"]}}
        policy = thing("policy.karmada.io/v1alpha1", "PropagationPolicy",
                       {"resourceSelectors": selectors, "placement": placement})
        self.serve([*(nodes(name=name, cluster=name) for name in ("east", "west")), policy,
                    job_set()])
        spec = self.get("rb x-jobset")["spec"]
        self.assertEqual((spec["replicas"], spec["clusters"]),
                         (5, [{"name": "west", "replicas": 5}]))
        self.assertEqual(spec["components"][1], {
            "name": "workers", "replicas": 4,
            "replicaRequirements": {"resourceRequest": {"cpu": "1"}}})
        self.wait("jobset/x", "jsonpath={.status.replicatedJobsStatus[1].active}=2",
                  "--context=west")
        self.assertEqual(self.kubectl("--context=east get jobsets -o name"), "")

    def test_a_watch_of_the_control_plane_follows_the_pods_of_a_group(self):
        def pod(name):
            return bare_pod(name, {"labels": {**QUEUED, "kueue.x-k8s.io/pod-group-name": "g"},
                                   "annotations": {"kueue.x-k8s.io/pod-group-total-count": "2"}})

        placement = {"clusterAffinity": {"clusterNames": ["west"]}}
        policy = thing("policy.karmada.io/v1alpha1", "PropagationPolicy", {
            "resourceSelectors": [{"apiVersion": "v1", "kind": "Pod"}], "placement": placement})
        server = self.serve([*(nodes(name=name, cluster=name) for name in ("east", "west")),
                             policy, *queue(2), pod("a")])
        watch = self.watch(server, "/api/v1/pods?fieldSelector=metadata.name%3Da")
        self.assertEqual(watch.next()[1]["status"]["phase"], "Pending")
        self.kubectl("create -f -", give=pod("b"))
        self.assertEqual(watch.next()[1]["status"]["phase"], "Running")


class Definitions(OperatorTest):
    def test_a_built_in_kind_takes_its_definition(self):
        self.serve([nodes()])
        self.kubectl("apply -f -",
                     give=definition("jobset.x-k8s.io", "JobSet", "jobsets", "v1alpha2"))
        self.kubectl("apply -f -", give=job_set())
        self.assertIn("unchanged", self.kubectl("apply -f -", give=job_set()))
        self.assertEqual(len(self.get("pods")["items"]), 5)
        self.assertIn("From the definition.", self.kubectl("explain jobset"))
        self.kubectl("delete crd jobsets.jobset.x-k8s.io")
        self.assertEqual(self.kubectl("get rb -o name"), "")

    def test_the_two_kinds_of_job_are_apart(self):
        self.serve([nodes(), gang("batch.volcano.sh/v1alpha1", "Job", VOLCANO),
                    harness.job("x", {"cpu": 1}, 1)])
        self.assertEqual(self.kubectl("get jobs -o name"), "job.batch/x\n")
        self.assertEqual(self.kubectl("get vj -o name"), "job.batch.volcano.sh/x\n")
        self.assertEqual(self.get("job x")["status"]["active"], 1)
        self.assertEqual(self.get("vj x")["status"]["running"], 3)
        self.kubectl("label vj x team=ml")
        self.kubectl("delete vj x")
        self.assertEqual(self.kubectl("get jobs -l !team -o name"), "job.batch/x\n")
        self.assertEqual(rows(self.kubectl("get rb"))[1][1:4], ["Running", "0", "1"])

    def test_an_object_that_is_only_stored_is_listed_with_its_kind(self):
        target = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "web"}
        self.serve([nodes(), thing("argoproj.io/v1alpha1", "Rollout", {"workloadRef": target})])
        self.assertEqual(self.kubectl("get rollouts -o name"), "rollout.argoproj.io/x\n")
        self.kubectl("delete rollout x")
        self.assertEqual(self.kubectl("get rollouts -o name"), "")

    def test_a_taught_kind_needs_no_definition(self):
        server = self.serve([nodes()])
        self.kubectl("apply -f -", give=RENDERS)
        self.kubectl("apply -f -", give=render("v1alpha1"))
        self.wait("render/x", "condition=Ready")
        server.command({"advance": "10m"})
        self.assertEqual(rows(self.kubectl("get renders")),
                         [["NAME", "STATE", "AGE"], ["x", "Complete", "10m"]])
        self.kubectl("delete render x")
        self.kubectl("delete workloadkind renders")
        self.assertEqual(self.kubectl("api-resources --api-group=example.com -o name"), "")

    def test_a_taught_kind_has_the_names_and_the_scale_of_its_definition(self):
        scale = {"specReplicasPath": ".spec.count", "statusReplicasPath": ".status.replicas"}
        declared = definition("example.com", "Render", "pictures", "v7", ["pic"],
                              subresources={"scale": scale})
        self.serve([nodes(), declared, RENDERS, render("v7")])
        self.kubectl("scale pic x --replicas=3")
        self.wait("pictures/x", "jsonpath={.status.readyReplicas}=3")
