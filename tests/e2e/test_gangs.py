"""Gangs and checkpoints: their input, and random histories. tests/scenarios/gangs has the rules."""

import os
import random

from harness import BerthTest, job, named, own, pool

ROOM = pool("main", 2, {"cpu": 8, "memory": "64Gi"})
MIN_PARALLELISM = "kueue.x-k8s.io/job-min-parallelism"
APIS = {
    "Job": "batch/v1",
    "StatefulSet": "apps/v1",
    "JobSet": "jobset.x-k8s.io/v1alpha2",
    "PyTorchJob": "kubeflow.org/v1",
    "LeaderWorkerSet": "leaderworkerset.x-k8s.io/v1",
    "Volcano": "batch.volcano.sh/v1alpha1",
}


def manifest(version, kind, name, **spec):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def patch(target, merge):
    return {"patch": {"target": target, "merge": merge}}


def queue(cpu):
    kueue = "kueue.x-k8s.io/v1beta2"
    flavor = {"name": "any", "resources": [{"name": "cpu", "nominalQuota": cpu}]}
    return [
        manifest(kueue, "ResourceFlavor", "any"),
        manifest(kueue, "LocalQueue", "team", clusterQueue="all"),
        manifest(kueue, "ClusterQueue", "all", namespaceSelector={},
                 preemption={"withinClusterQueue": "LowerPriority"},
                 resourceGroups=[{"coveredResources": ["cpu"], "flavors": [flavor]}]),
    ]


def annotated(annotations, count=4, labels=None):
    return job("train", {"cpu": 1}, count, {"annotations": annotations, "labels": labels or {}})


class Input(BerthTest):
    def refusal(self, workload):
        return self.berth("run", self.write([ROOM, workload]), status=2).stderr

    def test_the_least_parallelism_is_below_the_count(self):
        for text in ("0", "4", "-1"):
            self.assertIn("should be between 0 and 3",
                          self.refusal(annotated({MIN_PARALLELISM: text})))
        self.assertIn("whole number", self.refusal(annotated({MIN_PARALLELISM: "few"})))

    def test_bad_annotations_are_named(self):
        for key in ("berth.sim/gang", "berth.sim/checkpoint-every"):
            self.assertIn(key, self.refusal(annotated({key: "often"})))

    def test_an_unknown_action_is_named(self):
        replicated = {"name": "w", "template": {"spec": annotated({})["spec"]}}
        workload = manifest(APIS["JobSet"], "JobSet", "train", replicatedJobs=[replicated],
                            failurePolicy={"rules": [{"name": "a", "action": "Retry"}]})
        self.assertEqual(self.refusal(workload).count("spec.failurePolicy.rules[0].action"), 1)

    def test_a_gang_has_no_more_pods_than_completions(self):
        workload = annotated({"berth.sim/gang": "true"})
        workload["spec"]["completions"] = 2
        result = self.json("run", self.write([ROOM, workload]))
        self.assertEqual(result["summary"]["pods"]["Running"], 2)

    def finished_at(self, annotations, **spec):
        annotations = {"berth.sim/run-for": "100s", MIN_PARALLELISM: "2", **annotations}
        workload = annotated(annotations, labels={"kueue.x-k8s.io/queue-name": "team"})
        workload["spec"].update(spec)
        result = self.json("run", self.write([ROOM, *queue(3), workload]))
        return named(result["bindings"])["default/train-job"]["finishedAt"]

    def test_a_job_that_is_admitted_in_part_has_all_its_completions_to_do(self):
        self.assertEqual(self.finished_at({}), 200)

    def test_a_gang_that_is_admitted_in_part_runs_rounds(self):
        self.assertEqual(self.finished_at({"berth.sim/gang": "true"}), 200)

    def test_kueue_may_lower_the_completions_too(self):
        synced = {"kueue.x-k8s.io/job-completions-equal-parallelism": "true"}
        self.assertEqual(self.finished_at(synced, completionMode="Indexed"), 100)
        gang = {"berth.sim/gang": "true", **synced}
        self.assertEqual(self.finished_at(gang, completionMode="Indexed"), 100)
        self.assertIn("NonIndexed", self.refusal(annotated(synced)))


class History:
    """Random gangs and services on two members, and random steps that disturb them."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.kinds = {f"w{i}": self.one(*APIS) for i in range(5)}

    def one(self, *choices):
        return self.rng.choice(choices)

    def fields_of(self, kind, name):
        def template(policy="Never"):
            main = {"name": "pytorch", "image": "app",
                    "resources": {"requests": {"cpu": self.one("500m", 1)}}}
            spec = {**common, "containers": [main], "restartPolicy": policy}
            return {"metadata": {"labels": {"app": name}}, "spec": spec}

        def job_spec():
            return {"parallelism": count, "completions": count * self.one(1, 1, 2),
                    "backoffLimit": self.one(0, 1, 6), "template": template(),
                    "completionMode": self.one("Indexed", "NonIndexed")}

        count = self.one(1, 2, 3)
        common = {"terminationGracePeriodSeconds": self.one(0, 30),
                  "priorityClassName": self.one(None, None, "high"),
                  "schedulerName": self.one(None, None, "volcano")}
        if kind == "Job":
            return job_spec()
        if kind == "StatefulSet":
            return {"replicas": count, "serviceName": name, "template": template("Always"),
                    "selector": {"matchLabels": {"app": name}}}
        if kind == "JobSet":
            rule = {"name": "all", "action": self.one("RestartJobSet", "RestartJob")}
            return {"failurePolicy": {"maxRestarts": 2, "rules": [rule]}, "replicatedJobs": [
                {"name": role, "replicas": self.one(1, 2), "template": {"spec": job_spec()}}
                for role in "ab"]}
        if kind == "PyTorchJob":
            return {"pytorchReplicaSpecs": {"Master": {"template": template()},
                                            "Worker": {"replicas": count, "template": template()}}}
        if kind == "LeaderWorkerSet":
            return {"replicas": count, "leaderWorkerTemplate": {
                "size": self.one(1, 2, 3), "leaderTemplate": self.one(None, template("Always")),
                "workerTemplate": template("Always")}}
        action = self.one("RestartJob", "RestartTask", "RestartPod", "CompleteJob")
        policy = {"event": self.one("PodEvicted", "*"), "action": action,
                  "timeout": self.one(None, "90s")}
        return {"minAvailable": self.one(count, 2 * count),
                "policies": self.one(None, [policy]),
                "tasks": [{"name": n, "replicas": count, "template": template()} for n in "ab"]}

    def workload(self, name, kind):
        workload = manifest(APIS[kind], kind.replace("Volcano", "Job"), name,
                            **self.fields_of(kind, name))
        notes = {"arrive-at": self.one(0, 0, 130), "run-for": self.one(500, 1500),
                 "checkpoint-every": self.one(0, 70, 70), "ready-after": self.one(0, 20)}
        if kind == "Job":
            notes["gang"] = self.one("true", "false")
        if kind == "LeaderWorkerSet":
            del notes["run-for"]
        workload["metadata"]["annotations"] = {f"berth.sim/{k}": str(v) for k, v in notes.items()}
        workload["metadata"]["labels"] = self.one({}, {"kueue.x-k8s.io/queue-name": "team"})
        return workload

    def disturbance(self):
        """A step, and the one that undoes it."""
        member = self.one("east", "west")
        node, cluster = f"node/{member}-{self.one(0, 1)}", f"cluster/{member}"
        taints = [{"key": "leaving", "effect": "NoExecute"}]
        pairs = [
            ({"fail": node}, {"recover": node}),
            ({"fail": node, "outOfService": True}, {"recover": node}),
            ({"drain": node}, patch(node, {"spec": {"unschedulable": False}})),
            ({"fail": cluster}, {"recover": cluster}),
            (patch(cluster, {"spec": {"taints": taints}}),
             patch(cluster, {"spec": {"taints": []}})),
        ]
        for name, kind in self.kinds.items():
            if kind == "LeaderWorkerSet":
                labels = {"metadata": {"labels": {"version": self.one("a", "b")}}}
                rolled = {"leaderWorkerTemplate": {"workerTemplate": labels}}
                changes = (rolled, {"replicas": self.one(0, 1, 4)})
                pairs.append([patch(f"leaderworkerset/{name}", {"spec": c}) for c in changes])
        return self.one(*pairs)

    def objects(self):
        steps, now = [], 130
        for _ in range(6):
            for step in self.disturbance():
                now += self.one(0, 15, 100, 400)
                steps.append({"at": now, **step})
        division = self.one({"replicaSchedulingType": "Duplicated"}, *2 * [
            {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}])
        selectors = [{"apiVersion": api, "kind": kind.replace("Volcano", "Job")}
                     for kind, api in APIS.items()]
        spread = self.one([], [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}])
        placement = {"replicaScheduling": division, "spreadConstraints": spread}
        return [
            own("Scenario", "history", until="3h", failoverAfter=60, steps=steps,
                bindingPreemption=self.one(True, False)),
            *(pool(name, 2, {"cpu": 6}, cluster=name) for name in ("east", "west")),
            {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass",
             "metadata": {"name": "high"}, "value": 100},
            manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", "all",
                     resourceSelectors=selectors, placement=placement),
            *queue(self.one(6, 30)),
            *(self.workload(name, kind) for name, kind in self.kinds.items()),
        ]


class Histories(BerthTest):
    def test_volcano_places_many_groups_as_in_the_reference(self):
        pods = job("x", {"cpu": 1})["spec"]["template"]
        pods["spec"].update(restartPolicy="Always", schedulerName="volcano")
        workload = manifest(APIS["LeaderWorkerSet"], "LeaderWorkerSet", "x", replicas=40,
                            leaderWorkerTemplate={"size": 3, "workerTemplate": pods})
        relabelled = {"workerTemplate": {"metadata": {"labels": {"version": "b"}}}}
        changes = [{"replicas": 5}, {"leaderWorkerTemplate": relabelled}, {"replicas": 20}]
        steps = [{"at": 600 * turn, **patch("leaderworkerset/x", {"spec": change})}
                 for turn, change in enumerate(changes, 1)]
        self.events_of_both_ways([own("Scenario", "s", steps=steps), ROOM, workload], 0)

    def test_they_go_as_in_the_reference(self):
        for seed in range(int(os.environ.get("SEEDS", 40))):
            with self.subTest(seed):
                self.events_of_both_ways(History(seed).objects(), seed)

    def test_a_backlog_under_volcano_goes_as_in_the_reference(self):
        for seed in range(5):
            rng, objects = random.Random(seed), [pool("main", 3, {"cpu": 7})]
            for i in range(40):
                tasks = [{"name": name, "replicas": rng.randint(2, 3),
                          "template": job(name, {"cpu": rng.randint(1, 3)})["spec"]["template"]}
                         for name in "ab"[: rng.randint(1, 2)]]
                gang = manifest(APIS["Volcano"], "Job", f"w{i}", tasks=tasks,
                                minAvailable=rng.choice([None, None, 2]))
                gang["metadata"]["annotations"] = {"berth.sim/run-for": str(rng.randint(50, 200))}
                objects.append(gang)
            self.events_of_both_ways(objects, seed)
            summary = self.json("run", self.write(objects))["summary"]
            self.assertEqual(summary["bindings"].get("Finished"), 40)
