"""Workloads with many pods or members, whose controllers keep indexes, act as in the reference."""

import os
import random

from harness import BerthTest, job, own, pool

KINDS = ["Deployment", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job"]
NOT_READY = "cluster.karmada.io/not-ready"


def manifest(version, kind, name, **spec):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec}


def patch(target, merge):
    return {"patch": {"target": target, "merge": merge}}


class History:
    """Random workloads on `members` of `nodes` each, and random steps that disturb them."""

    def __init__(self, seed, members, nodes, pods, kinds=KINDS):
        self.rng = random.Random(seed)
        self.seed, self.nodes, self.pods = seed, nodes, pods
        self.members = [f"m{i}" for i in self.rng.sample(range(members), members)]
        self.kinds = {f"w{i}": self.rng.choice(kinds) for i in range(4)}

    def one(self, *choices):
        return self.rng.choice(choices)

    def template(self, name):
        requests = {"cpu": self.one("100m", "200m", "500m", 1)}
        spec = {
            "containers": [{"name": "main", "image": "app", "resources": {"requests": requests}}],
            "terminationGracePeriodSeconds": self.one(0, 5, 30),
            "nodeSelector": self.one(None, None, None, {"disk": "fast"}),
            "priorityClassName": self.one(None, None, None, "high"),
            "restartPolicy": "Never" if self.kinds[name] == "Job" else "Always",
        }
        return {"metadata": {"labels": {"app": name, "team": "a"}}, "spec": spec}

    def fields_of(self, kind):
        count = self.rng.randrange(self.pods // 2, self.pods)
        surge, unavailable = self.one((1, 0), (0, 1), (0, 3), ("25%", 0), (0, "30%"))
        pace = {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}
        if kind == "Job":
            mode, total = self.one("Indexed", "NonIndexed"), self.one(1, 3) * count
            return {"parallelism": count, "completions": total, "completionMode": mode}
        if kind == "DaemonSet":
            return {"updateStrategy": pace}
        if kind == "StatefulSet":
            return {
                "replicas": count,
                "podManagementPolicy": self.one("OrderedReady", "Parallel"),
                "updateStrategy": {"rollingUpdate": {"partition": self.one(0, 0, 3)}},
            }
        if kind == "Deployment":
            return {"replicas": count, "strategy": self.one(pace, pace, {"type": "Recreate"})}
        return {"replicas": count}

    def workload(self, name):
        kind = self.kinds[name]
        spec = {"template": self.template(name), **self.fields_of(kind)}
        notes = {"berth.sim/ready-after": self.one("0s", "3s", "20s")}
        if kind == "Job":
            spec["backoffLimit"] = 1000
            if spec["completionMode"] == "Indexed":
                spec["backoffLimitPerIndex"] = self.one(None, 1, 9)
            notes["berth.sim/run-for"] = self.one("70s", "10m")
        else:
            spec.update(selector={"matchLabels": {"app": name}}, minReadySeconds=self.one(0, 0, 7))
        made = manifest("batch/v1" if kind == "Job" else "apps/v1", kind, name, **spec)
        made["metadata"]["annotations"] = notes
        if self.rng.random() < 0.2:
            made["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "q"}
        return made

    def budget(self, name):
        labels = self.one(*[{"app": name}] * 9, {"team": "a"})
        limit = self.one({"maxUnavailable": 1}, {"maxUnavailable": "20%"}, {"minAvailable": "90%"})
        selector = {"matchLabels": labels}
        return manifest("policy/v1", "PodDisruptionBudget", name, selector=selector, **limit)

    def policy(self, name):
        divided = {"replicaSchedulingType": "Divided"}
        scheduling = self.one(
            *[{"replicaSchedulingType": "Duplicated"}] * 4,
            {**divided, "replicaDivisionPreference": "Aggregated"},
            {**divided, "replicaDivisionPreference": "Weighted"},
            {**divided, "weightPreference": {"dynamicWeight": "AvailableReplicas"}},
        )
        patience = {"key": NOT_READY, "operator": "Exists", "effect": "NoExecute"}
        near = {"labelSelector": {"matchExpressions": [{"key": "far", "operator": "DoesNotExist"}]}}
        placement = {
            "replicaScheduling": scheduling,
            "clusterAffinity": self.one(None, near),
            "clusterTolerations": self.one([], [], [{**patience, "tolerationSeconds": 40}]),
        }
        version = "batch/v1" if self.kinds[name] == "Job" else "apps/v1"
        spec = {
            "resourceSelectors": [{"apiVersion": version, "kind": self.kinds[name], "name": name}],
            "placement": placement,
        }
        if self.rng.random() < 0.1:
            spec["suspension"] = {"dispatchingOnClusters": {"clusterNames": self.members[:2]}}
        if self.rng.random() < 0.1:
            conditions = {"decisionConditions": {"tolerationSeconds": 60}}
            spec.update(propagateDeps=True, failover={"application": conditions})
        return manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", name, **spec)

    def workload_step(self):
        name, kind = self.one(*self.kinds.items())
        count = self.rng.randrange(self.pods)
        changes = [{"parallelism": count}] if kind == "Job" else [{"template": self.template(name)}]
        if kind not in ("Job", "DaemonSet"):
            changes.append({"replicas": count})
        if kind == "StatefulSet":
            changes.append({"ordinals": {"start": self.one(0, 2, 1000)}})
        if kind == "Deployment" and self.rng.random() < 0.3:
            changes.append({"paused": self.one(True, False)})
        return self.one(
            *[patch(f"{kind}/{name}", {"spec": change}) for change in changes * 3],
            {"apply": self.budget(name)},
            {"apply": self.policy(name)},
        )

    def node_step(self, gone):
        member, number = self.one(*self.members), self.rng.randrange(self.nodes)
        node = f"node/{member}-{number}"
        taints = self.one([], [{"key": "k", "effect": self.one("NoSchedule", "NoExecute")}])
        joins = manifest("v1", "Node", f"{member}-{number}")
        joins["status"] = {"capacity": {"cpu": 4, "pods": 30}}
        step = self.one(
            *[{"drain": node}] * 3,
            {"fail": node},
            {"recover": node},
            {"delete": node},
            patch(node, {"spec": {"taints": taints, "unschedulable": False}}),
            patch(node, {"metadata": {"labels": {"disk": self.one("fast", "slow")}}}),
        )
        if node in gone:
            step = {"apply": joins}
            gone.remove(node)
        elif "delete" in step:
            gone.add(node)
        return {**step, "cluster": member}

    def member_step(self):
        member = f"cluster/{self.one(*self.members[:4])}"
        taints = self.one([], [{"key": "k", "effect": self.one("NoSchedule", "NoExecute")}])
        return self.one(
            {"fail": member},
            *[{"recover": member}] * 2,
            patch(member, {"spec": {"taints": taints}}),
            patch(member, {"metadata": {"labels": {"far": self.one("yes", None)}}}),
        )

    def steps(self):
        now, gone = 0, set()
        makers = [self.workload_step, lambda: self.node_step(gone), lambda: self.node_step(gone)]
        makers += [self.member_step] * (3 if len(self.members) > 1 else 0)
        for _ in range(60):
            now += self.one(0, 0, 1, 5, 20, 100)
            yield {"at": now, **self.one(*makers)()}

    def queue(self):
        kueue = "kueue.x-k8s.io/v1beta2"
        flavor = {"name": "f", "resources": [{"name": "cpu", "nominalQuota": 60}]}
        groups = [{"coveredResources": ["cpu"], "flavors": [flavor]}]
        return [
            manifest(kueue, "ResourceFlavor", "f"),
            manifest(kueue, "ClusterQueue", "q", namespaceSelector={}, resourceGroups=groups),
            manifest(kueue, "LocalQueue", "q", clusterQueue="q"),
        ]

    def objects(self):
        high = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "value": 10}
        objects = [{**high, "metadata": {"name": "high"}}, *self.queue()]
        for member in self.members:
            capacity = {"cpu": self.one(3, 8), "pods": 30}
            objects.append(manifest("cluster.karmada.io/v1alpha1", "Cluster", member))
            objects.append(pool(member, self.nodes, capacity, cluster=member))
        for name in self.kinds:
            objects += [self.workload(name), self.budget(name), self.policy(name)]
        settings = {"seed": self.seed % 3, "failoverAfter": "30s", "until": "3h"}
        return [*objects, own("Scenario", "history", **settings, steps=list(self.steps()))]


def many_pods(seed):
    return History(seed, members=1, nodes=24, pods=60).objects()


def many_members(seed):
    return History(seed, members=12, nodes=2, pods=8).objects()


def jobs_in_many_members(seed):
    return History(seed, members=12, nodes=2, pods=80, kinds=["Job"]).objects()


def job_in_a_growing_fleet():
    """It spreads from 10 members to 40. As it winds down, an override scales it in two of them."""

    def member(number):
        cluster = manifest("cluster.karmada.io/v1alpha1", "Cluster", f"m{number}")
        return [cluster, pool(f"m{number}", 1, {"cpu": 100}, cluster=f"m{number}")]

    def policy(kind, **spec):
        jobs = [{"apiVersion": "batch/v1", "kind": "Job"}]
        return manifest("policy.karmada.io/v1alpha1", kind, "jobs", resourceSelectors=jobs, **spec)

    work = job("j", {"cpu": 1}, 40, {"annotations": {"berth.sim/run-for": "100s"}})
    work["spec"]["completions"] = 81
    evenly = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Weighted"}
    more = {"path": "/spec/parallelism", "operator": "replace", "value": 9}
    big = {"matchLabels": {"big": "yes"}}
    rule = {"targetCluster": {"labelSelector": big}, "overriders": {"plaintext": [more]}}
    steps = []
    for number in range(10, 40):
        steps += [{"at": 105 + number, "apply": member(number)}, {"rebalance": "default/j-job"}]
    grown = [patch(f"cluster/m{i}", {"metadata": {"labels": big["matchLabels"]}}) for i in (0, 1)]
    return [
        *[each for number in range(10) for each in member(number)],
        work,
        policy("PropagationPolicy", placement={"replicaScheduling": evenly}),
        policy("OverridePolicy", overrideRules=[rule]),
        own("Scenario", "s", steps=[*steps, {"at": 241, "batch": grown}]),
    ]


class LargeWorkloads(BerthTest):
    def assert_as_reference(self, objects):
        path = self.write(objects)
        fast = self.json("run", path, "--events", "fast")
        self.assertEqual(fast, self.json("run", path, "--events", "naive", "--reference"))
        events = [(self.dir / name).read_text().split("\n") for name in ("fast", "naive")]
        self.assertEqual(*events)

    def check(self, make):
        for seed in range(int(os.environ.get("BERTH_HISTORIES", 20))):
            with self.subTest(seed=seed):
                self.assert_as_reference(make(seed))

    def test_a_scaling_wakes_many_works_that_rest(self):
        self.assert_as_reference(job_in_a_growing_fleet())

    def test_many_pods(self):
        self.check(many_pods)

    def test_many_members(self):
        self.check(many_members)

    def test_jobs_in_many_members(self):
        self.check(jobs_in_many_members)

    def test_crowds_are_counted_after_nodes_have_left(self):
        """The pods' nodes then have higher numbers than there are nodes."""
        main = {"name": "main", "image": "app"}
        pods = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [main]}}
        selector = {"matchLabels": {"app": "web"}}
        web = manifest("apps/v1", "Deployment", "web", replicas=3, selector=selector, template=pods)
        leave = [{"delete": f"node/a-{i}"} for i in range(1000)]
        steps = [{"at": 1, "batch": [*leave, patch("deploy/web", {"spec": {"replicas": 2}})]}]
        fleet = [pool("a", 1000, {"pods": 0}), pool("b", 2, {"cpu": 1, "pods": 2})]
        result = self.json("run", self.write([*fleet, web, own("Scenario", "s", steps=steps)]))
        self.assertEqual(sorted(pod["node"] for pod in result["pods"]), ["b-0", "b-1"])
