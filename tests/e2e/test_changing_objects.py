"""While objects come, change and go, the indexes reach the work that the reference does."""

import os
import random

from harness import BerthTest, job, own, pool

KARMADA, KUEUE = "policy.karmada.io/v1alpha1", "kueue.x-k8s.io/v1beta2"
ZONE, HOST = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
MEMBERS, NAMESPACES, NAMES = ["m0", "m1", "m2"], ["red", "blue"], ["a", "b", "c"]
WORKLOADS, END = 14, 600
KINDS = {"Deployment": "apps/v1", "Job": "batch/v1", "CronJob": "batch/v1"}


def manifest(version, kind, name, namespace=None, **fields):
    metadata = {"name": name, **({"namespace": namespace} if namespace else {})}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}


def noted(made, **notes):
    annotations = made["metadata"].setdefault("annotations", {})
    annotations.update({"berth.sim/" + k.replace("_", "-"): str(v) for k, v in notes.items()})
    return made


class Fleet(random.Random):
    """Each method draws one version of an object. Names are few, so versions replace each other."""

    def sometimes(self, chance, **fields):
        return fields if self.random() < chance else {}

    def named(self, version, kind, namespaced=False, **fields):
        namespace = self.choice(NAMESPACES) if namespaced else None
        return manifest(version, kind, self.choice(NAMES), namespace, **fields)

    def perhaps_of_a_member(self, made):
        if self.random() < 0.25:
            made["metadata"].setdefault("labels", {})["berth.sim/cluster"] = self.choice(MEMBERS)
        return made

    def selector(self):
        values = self.choices(NAMES, k=2)
        operator = self.choice(["In", "NotIn"])
        wanted = {"matchExpressions": [{"key": "app", "operator": operator, "values": values}]}
        return self.choice([wanted, {"matchLabels": {"app": values[0]}}])

    def resource_selectors(self):
        narrowings = [{}, {"name": f"w{self.randrange(WORKLOADS)}"}]
        narrowing = self.choice([*narrowings, {"labelSelector": self.selector()}])
        return [{"apiVersion": KINDS[k], "kind": k, **narrowing} for k in self.sample([*KINDS], 2)]

    def karmada(self, kind, **spec):
        spec["resourceSelectors"] = self.resource_selectors()
        namespaced = self.random() < 0.6
        return self.named(KARMADA, kind if namespaced else "Cluster" + kind, namespaced, spec=spec)

    def policy(self):
        divided = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
        placement = {"clusterAffinity": {"clusterNames": self.sample(MEMBERS, 2)}}
        rank = {"priorityClassSource": "KubePriorityClass", "priorityClassName": self.choice(NAMES)}
        return self.karmada(
            "PropagationPolicy",
            placement={**placement, **self.sometimes(0.7, replicaScheduling=divided)},
            **self.sometimes(0.2, dependentOverrides=[self.choice(NAMES)]),
            **self.sometimes(0.2, activationPreference="Lazy"),
            **self.sometimes(0.3, schedulePriority=rank),
        )

    def override(self):
        field, value = self.choice(
            [
                ("spec/priorityClassName", self.choice(NAMES)),
                ("spec/runtimeClassName", self.choice(NAMES)),
                ("spec/nodeSelector", {ZONE: self.choice("ab")}),
                ("metadata/labels/extra", "yes"),
            ]
        )
        change = {"operator": "add", "path": "/spec/template/" + field, "value": value}
        members = {"labelSelector": {"matchLabels": {"tier": self.choice("ab")}}}
        rule = {"overriders": {"plaintext": [change]}, **self.sometimes(0.5, targetCluster=members)}
        return self.karmada("OverridePolicy", overrideRules=[rule])

    def priority_class(self):
        made = self.named("scheduling.k8s.io/v1", "PriorityClass")
        name = made["metadata"]["name"]
        made.update(value=10 + 10 * NAMES.index(name), **self.sometimes(0.15, globalDefault=True))
        return self.perhaps_of_a_member(made)

    def runtime_class(self):
        overhead = {"podFixed": {"cpu": self.choice(["100m", "1", "9"])}}
        made = self.named("node.k8s.io/v1", "RuntimeClass", handler="h", overhead=overhead)
        return self.perhaps_of_a_member(made)

    def limit_range(self):
        limits = {"defaultRequest": {"memory": self.choice(["1Gi", "5Gi", "99Gi"])}}
        limits = [{"type": "Container", **self.choice([limits, {"min": {"cpu": 2}}])}]
        made = self.named("v1", "LimitRange", True, spec={"limits": limits})
        return self.perhaps_of_a_member(made)

    def service(self):
        spec = {"selector": {"app": self.choice(NAMES)}}
        return self.perhaps_of_a_member(self.named("v1", "Service", True, spec=spec))

    def budget(self):
        spec = {"selector": self.selector(), "minAvailable": self.randrange(4)}
        made = self.named("policy/v1", "PodDisruptionBudget", True, spec=spec)
        return self.perhaps_of_a_member(made)

    def namespace(self):
        made = manifest("v1", "Namespace", self.choice(NAMESPACES))
        made["metadata"]["labels"] = {"tier": self.choice("ab")}
        return self.perhaps_of_a_member(made)

    def flavor(self):
        return self.named(KUEUE, "ResourceFlavor", spec={"nodeLabels": {ZONE: self.choice("abc")}})

    def check(self):
        return self.named(KUEUE, "AdmissionCheck", spec={"controllerName": "test"})

    def stop_policy(self):
        return self.sometimes(0.25, stopPolicy=self.choice(["Hold", "HoldAndDrain"]))

    def cluster_queue(self):
        quotas = {"cpu": self.choice([4, 30]), "memory": "200Gi"}
        resources = [{"name": key, "nominalQuota": value} for key, value in quotas.items()]
        flavors = [{"name": self.choice(NAMES), "resources": resources}]
        checks = {"admissionChecks": [{"name": self.choice(NAMES)}]}
        spec = {
            "namespaceSelector": self.sometimes(0.3, matchLabels={"tier": "a"}),
            "resourceGroups": [{"coveredResources": [*quotas], "flavors": flavors}],
            **self.sometimes(0.4, admissionChecksStrategy=checks),
        }
        return self.named(KUEUE, "ClusterQueue", spec={**spec, **self.stop_policy()})

    def local_queue(self):
        made = self.named(KUEUE, "LocalQueue", True, spec=self.stop_policy())
        made["spec"]["clusterQueue"] = made["metadata"]["name"]
        return made

    def cluster(self, name=None):
        taints = [{"key": "off", "effect": self.choice(["NoSchedule", "NoExecute"])}]
        spec = self.sometimes(0.15, taints=taints)
        made = manifest("cluster.karmada.io/v1alpha1", "Cluster", name or self.choice(MEMBERS))
        made["metadata"]["labels"] = {"tier": self.choice("ab")}
        return {**made, "spec": spec}

    def template(self, labels):
        term = {"topologyKey": self.choice([ZONE, HOST]), "labelSelector": self.selector()}
        term["namespaceSelector"] = {"matchLabels": {"tier": self.choice("ab")}}
        apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        requests = {"cpu": self.randrange(1, 4)}
        spec = {
            "containers": [{"name": "main", "image": "app", "resources": {"requests": requests}}],
            **self.sometimes(0.5, priorityClassName=self.choice(NAMES)),
            **self.sometimes(0.2, runtimeClassName=self.choice(NAMES)),
            **self.sometimes(0.15, affinity=apart),
        }
        return {"metadata": {"labels": labels}, "spec": spec}

    def workload(self, name, queued):
        kind, count = self.choice([*KINDS, "Deployment", "Job"]), self.randrange(1, 5)
        labels = {"app": self.choice(NAMES), "of": name}
        template = self.template(labels)
        spec = {"replicas": count, "selector": {"matchLabels": labels}, "template": template}
        if kind != "Deployment":
            template["spec"]["restartPolicy"] = "Never"
            spec = {"parallelism": count, "completions": 2 * count, "template": template}
        if kind == "CronJob":
            each = noted({"metadata": {}, "spec": spec}, run_for=50)
            spec = {"schedule": "*/3 * * * *", "jobTemplate": each}
        made = manifest(KINDS[kind], kind, name, self.choice(NAMESPACES), spec=spec)
        made["metadata"]["labels"] = dict(labels)
        if queued and self.random() < 0.6:
            made["metadata"]["labels"]["kueue.x-k8s.io/queue-name"] = self.choice(NAMES)
        notes = {"arrive_at": self.choice([0, 10 * self.randrange(END // 10)])}
        notes.update(self.sometimes(0.15, delete_at=END - 5))
        notes.update({"run_for": 130} if kind == "Job" else {})
        return self.perhaps_of_a_member(noted(made, **notes))

    def nodes(self, member):
        template = {"status": {"capacity": {"cpu": 6, "memory": "16Gi"}}}
        return own("NodePool", member, cluster=member, count=3, zones=["a", "b"], template=template)


def hard_default_spread():
    rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
    arguments = {"defaultingType": "List", "defaultConstraints": [rule]}
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "profiles": [{"pluginConfig": [{"name": "PodTopologySpread", "args": arguments}]}],
    }


def lasting_classes(fleet):
    for name in NAMES:
        value = 10 + 10 * NAMES.index(name)
        yield manifest("scheduling.k8s.io/v1", "PriorityClass", name, value=value)
        yield {**fleet.runtime_class(), "metadata": {"name": name}}


def history(seed):
    fleet = Fleet(seed)
    queued = fleet.random() < 0.4
    kinds = [fleet.override, fleet.priority_class, fleet.runtime_class, fleet.limit_range]
    kinds += [fleet.service, fleet.budget, fleet.namespace, fleet.cluster]
    kinds = [fleet.policy, *fleet.sample(kinds, 4)]
    of_kueue = [fleet.flavor, fleet.check, fleet.cluster_queue, fleet.local_queue] * queued
    objects = [fleet.cluster(name) for name in MEMBERS] + [fleet.nodes(name) for name in MEMBERS]
    objects += [*lasting_classes(fleet), *(draw() for draw in [fleet.policy, *of_kueue] * 6)]
    objects += [hard_default_spread()] * (fleet.random() < 0.2)
    objects += [fleet.workload(f"w{i}", queued) for i in range(WORKLOADS)]
    for _ in range(40):
        made, at = fleet.choice(kinds + of_kueue)(), 10 * fleet.randrange(1, END // 10)
        goes = 0 if made["kind"] == "Cluster" else 0.1 if made["kind"] == "Namespace" else 0.4
        leaving = fleet.sometimes(goes, delete_at=at + 10 * fleet.randrange(1, 20))
        objects.append(noted(made, arrive_at=at, **leaving))
    controllers = [{"check": name, "after": "45s", "outcome": "Ready"} for name in NAMES]
    steps = [{"at": 205, "drain": "node/m0-0"}, {"at": 405, "drain": "node/m1-1"}]
    settings = {"until": END + 200, "failoverAfter": "1m", "controllers": controllers}
    return [own("Scenario", "changes", steps=steps, **settings), *objects]


class ChangingObjects(BerthTest):
    def outcome(self, path, *flags):
        events = path.with_suffix(".events")
        return self.json("run", "--events", events, *flags, path), events.read_text().splitlines()

    def test_the_reference_gives_the_same_events(self):
        first = int(os.environ.get("BERTH_SEED", 1))
        for seed in range(first, first + int(os.environ.get("BERTH_HISTORIES", 40))):
            with self.subTest(seed=seed):
                path = self.write(history(seed))
                self.assertEqual(self.outcome(path), self.outcome(path, "--reference"))

    def test_a_cron_job_stays_with_the_better_of_two_policies_of_one_name(self):
        def policy(kind, member):
            selectors = [{"apiVersion": "batch/v1", "kind": "CronJob"}]
            placement = {"clusterAffinity": {"clusterNames": [member]}}
            spec = {"resourceSelectors": selectors, "placement": placement}
            return manifest(KARMADA, kind, "all", spec=spec)

        spec = {"schedule": "* * * * *", "jobTemplate": {"spec": job("j", {"cpu": 1})["spec"]}}
        policies = [policy("PropagationPolicy", "m0"), policy("ClusterPropagationPolicy", "m1")]
        fleet = [pool(name, 1, {"cpu": 8}, cluster=name) for name in MEMBERS]
        fleet += [manifest("batch/v1", "CronJob", "nightly", spec=spec)]
        fleet += [own("Scenario", "s", until=150, steps=[{"at": 10, "fail": "cluster/m2"}])]
        for order in (policies, policies[::-1]):
            result = self.json("run", self.write(order + fleet))
            self.assertEqual({pod["cluster"] for pod in result["pods"]}, {"m0"})

    def test_the_pods_of_a_large_workload_are_found_as_they_come_and_go(self):
        numbers = [39, 0, 40, 17, 43]
        steps = [{"at": 1 + 600 * i, "delete": f"pod/many-{n}"} for i, n in enumerate(numbers)]
        many = job("many", {"cpu": 1}, 40)
        many["spec"]["backoffLimit"] = 10
        objects = [pool("n", 1, {"cpu": 64}), many, own("Scenario", "s", steps=steps)]
        pods = self.json("run", self.write(objects))["pods"]
        self.assertEqual(
            {pod["name"] for pod in pods if pod["state"] == "Running"},
            {f"default/many-{n}" for n in range(45) if n not in numbers},
        )
