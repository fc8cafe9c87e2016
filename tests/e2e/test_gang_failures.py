"""What follows when a gang loses a pod, or a Duplicated workload a copy."""

from harness import BerthTest, job, own, pool
from kube_operators import TEN_MINUTES, VOLCANO, gang, kubeflow, pytorch_job, template, thing

ROOM = pool("main", 1, {"cpu": 16, "memory": "8Gi"})
TRAINER = "trainer.kubeflow.org/v1alpha1"


def deleting(*pods):
    """At 100 s, 200 s and so on."""
    return [{"at": 100 * turn, "delete": f"pod/{pod}"} for turn, pod in enumerate(pods, 1)]


class Failures(BerthTest):
    def binding(self, steps, *objects):
        scenario = own("Scenario", "s", until="5h", failoverAfter=0, steps=steps)
        return self.json("run", self.write([scenario, *objects]))["bindings"][0]

    def end(self, steps, *objects):
        binding = self.binding(steps, ROOM, *objects)
        return binding["state"], binding["finishedAt"]


class Exits(Failures):
    def test_a_replacement_waits_for_the_name_of_the_old_pod(self):
        volcano = gang("batch.volcano.sh/v1alpha1", "Job", {**VOLCANO, "minAvailable": 3})
        for workload, pod in [(pytorch_job(), "x-worker-0"), (volcano, "x-w-0")]:
            with self.subTest(pod):
                self.assertEqual(self.end(deleting(pod), workload), ("Finished", 730))

    def test_a_pod_on_a_failed_node_is_replaced_once_it_is_evicted(self):
        spare = pool("spare", 1, {"cpu": 16})
        steps = [{"at": 100, "apply": spare}, {"at": 100, "fail": "node/main-0"}]
        self.assertEqual(self.end(steps, pytorch_job()), ("Finished", 100 + 50 + 300 + 600))

    def test_a_gang_without_pods_finishes_at_once(self):
        empty = kubeflow("PyTorchJob", "pytorchReplicaSpecs", "pytorch", {"Worker": 0})
        self.assertEqual(self.end([], empty), ("Finished", 0))


def mpi_job(**run_policy):
    roles = {"Launcher": 1, "Worker": 2}
    workload = kubeflow("MPIJob", "mpiReplicaSpecs", "main", roles, "v2beta1")
    workload["spec"]["runPolicy"] = run_policy
    return workload


class MPIJobs(Failures):
    def test_a_deleted_worker_is_replaced_and_counts_for_nothing(self):
        self.assertEqual(self.end(deleting("x-worker-0"), mpi_job(backoffLimit=0)),
                         ("Finished", 730))

    def test_a_worker_that_its_kubelet_fails_fails_it(self):
        workload = mpi_job()
        worker = workload["spec"]["mpiReplicaSpecs"]["Worker"]
        worker["template"]["spec"]["activeDeadlineSeconds"] = 50
        self.assertEqual(self.end([], workload), ("Failed", 50))

    def test_the_delay_of_the_launcher_counts_from_its_exit(self):
        self.assertEqual(self.end(deleting("x-launcher-0"), mpi_job()), ("Finished", 740))

    def test_the_launcher_has_a_backoff_limit(self):
        steps = deleting("x-launcher-0", "x-launcher-1")
        self.assertEqual(self.end(steps, mpi_job(backoffLimit=1)), ("Failed", 200))


def train_job(job_fields, **job_set_fields):
    pods = template(name="node")
    pods["spec"]["restartPolicy"] = "Never"
    labels = {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}
    node = {"metadata": {"labels": labels}, "spec": {"template": pods, **job_fields}}
    job_set = {"replicatedJobs": [{"name": "node", "template": node}], **job_set_fields}
    runtime = {"mlPolicy": {"numNodes": 2}, "template": {"spec": job_set}}
    return [thing(TRAINER, "ClusterTrainingRuntime", runtime, "torch"),
            gang(TRAINER, "TrainJob", {"runtimeRef": {"name": "torch"}})]


class TrainJobs(Failures):
    def test_its_job_replaces_a_pod_after_a_delay(self):
        self.assertEqual(self.end(deleting("x-0"), *train_job({})), ("Finished", 710))

    def test_its_job_may_wait_for_the_exit(self):
        objects = train_job({"podReplacementPolicy": "Failed"})
        self.assertEqual(self.end(deleting("x-0"), *objects), ("Finished", 740))

    def test_it_fails_with_its_job(self):
        self.assertEqual(self.end(deleting("x-0"), *train_job({"backoffLimit": 0})),
                         ("Failed", 100))

    def test_it_restarts_as_often_as_its_runtime_allows(self):
        objects = train_job({"backoffLimit": 0}, failurePolicy={"maxRestarts": 1})
        self.assertEqual(self.end(deleting("x-0"), *objects), ("Finished", 730))
        self.assertEqual(self.end(deleting("x-0", "x-2"), *objects), ("Failed", 200))


def wrapped_job(**fields):
    inner = job("inner", {"cpu": 1}, 2)
    inner["spec"].update(fields)
    inner["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 30
    return inner


def wrapper(*components):
    return gang("workload.codeflare.dev/v1beta2", "AppWrapper",
                {"components": [{"template": component} for component in components]})


class AppWrappers(Failures):
    def test_a_wrapped_job_replaces_its_pod(self):
        for policy, finished_at in [("TerminatingOrFailed", 710), ("Failed", 740)]:
            workload = wrapper(wrapped_job(podReplacementPolicy=policy))
            self.assertEqual(self.end(deleting("x-0"), workload), ("Finished", finished_at))

    def test_each_component_keeps_its_policy(self):
        workload = wrapper(wrapped_job(backoffLimit=0), pytorch_job())
        self.assertEqual(self.end(deleting("x-x-0-0"), workload), ("Failed", 100))
        self.assertEqual(self.end(deleting("x-x-2-0"), workload), ("Finished", 730))


class Copies(Failures):
    """Each has ten minutes of work, and a checkpoint after each hundred seconds."""

    def finished_at(self, steps, members, copies, is_gang):
        notes = {**TEN_MINUTES, "berth.sim/checkpoint-every": "100s", "berth.sim/gang": is_gang}
        spread = [{"spreadByField": "cluster", "minGroups": copies, "maxGroups": copies}]
        policy = thing("policy.karmada.io/v1alpha1", "PropagationPolicy", {
            "resourceSelectors": [{"apiVersion": "batch/v1", "kind": "Job"}],
            "placement": {"spreadConstraints": spread if copies else []}})
        pools = [pool(name, 1, {"cpu": 8}, cluster=name) for name in members]
        workload = job("x", {"cpu": 1}, 2, {"annotations": notes}, terminationGracePeriodSeconds=0)
        return self.binding(steps, *pools, policy, workload)["finishedAt"]

    def check(self, steps, members, copies, finished_at):
        for is_gang in ("true", "false"):
            with self.subTest(gang=is_gang):
                self.assertEqual(self.finished_at(steps, members, copies, is_gang), finished_at)

    def test_a_copy_goes_on_from_the_one_that_it_replaces(self):
        self.check([{"at": 250, "fail": "cluster/a"}], "ab", 1, 650)

    def test_the_work_comes_back_to_the_first_member(self):
        steps = [{"at": 150, "fail": "cluster/a"}, {"at": 200, "recover": "cluster/a"},
                 {"at": 400, "fail": "cluster/b"}]
        self.check(steps, "ab", 1, 700)

    def test_each_of_several_has_its_successor(self):
        steps = [{"at": 250, "fail": "cluster/a"}, {"at": 250, "fail": "cluster/b"}]
        self.check(steps, "abcd", 2, 650)

    def test_it_inherits_from_one_that_still_runs(self):
        taints = {"spec": {"taints": [{"key": "leaving", "effect": "NoExecute"}]}}
        self.check([{"at": 250, "patch": {"target": "cluster/a", "merge": taints}}], "ab", 1, 650)

    def test_a_further_copy_starts_from_nothing(self):
        self.check([{"at": 250, "apply": pool("c", 1, {"cpu": 8}, cluster="c")}], "ab", 0, 850)

    def test_a_checkpoint_has_one_heir(self):
        steps = [{"at": 250, "fail": "cluster/a"}]
        steps += [{"at": at, "apply": pool(name, 1, {"cpu": 8}, cluster=name)}
                  for at, name in [(300, "c"), (400, "d")]]
        self.check(steps, "ab", 0, 1000)
