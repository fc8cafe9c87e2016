"""In long lines of unlike work, the indexes wake and evict those whom the reference does."""

import os
import random

from harness import BerthTest, job, own

PRIORITIES = 4
GPU = "nvidia.com/gpu"
KUEUE = "kueue.x-k8s.io/v1beta2"
JOB = {"apiVersion": "batch/v1", "kind": "Job"}
JOB_SET = {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet"}
ZONE, HOST = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
DIVISIONS = {
    "packed": {"replicaDivisionPreference": "Aggregated"},
    "weighed": {"weightPreference": {"dynamicWeight": "AvailableReplicas"}},
    "even": {"replicaDivisionPreference": "Weighted"},
    "copied": {"replicaSchedulingType": "Duplicated"},
}
TRAITS = "checks queues ports spread apart gpus pinned scaled outages daemons summary".split()
TRAITS += ["overrides", "limits"]


def manifest(version, kind, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def policy(kind, **placement):
    labels = {"matchLabels": {"kind": kind}}
    selectors = [{**api, "labelSelector": labels} for api in (JOB, JOB_SET)]
    placement["replicaScheduling"] = {"replicaSchedulingType": "Divided", **DIVISIONS[kind]}
    spec = {"resourceSelectors": selectors, "placement": placement}
    return manifest("policy.karmada.io/v1alpha1", "PropagationPolicy", kind, spec=spec)


def queue(rng, name):
    quotas = {"cpu": rng.choice([20, 40, 60]), "memory": "150Gi", GPU: 4}
    resources = [{"name": key, "nominalQuota": value} for key, value in quotas.items()]
    group = {"coveredResources": list(quotas), "flavors": [{"name": "any", "resources": resources}]}
    preemption = {
        "reclaimWithinCohort": rng.choice(["Any", "LowerPriority", "Never"]),
        "withinClusterQueue": rng.choice(["LowerPriority", "Never"]),
    }
    spec = {"cohortName": "all", "namespaceSelector": {}, "preemption": preemption}
    return [
        manifest(KUEUE, "ClusterQueue", name, spec={**spec, "resourceGroups": [group]}),
        manifest(KUEUE, "LocalQueue", name, spec={"clusterQueue": name}),
    ]


def member(rng, name, count, traits):
    def nodes(suffix, count, capacity, **spec):
        template = {"spec": spec, "status": {"capacity": capacity}}
        where = {"cluster": name, "zones": ["a", "b"]}
        return own("NodePool", f"{name}-{suffix}", count=count, template=template, **where)

    room = {"cpu": rng.choice([6, 8]), "memory": "24Gi", "pods": rng.choice([4, 110])}
    room["ephemeral-storage"] = "3Gi"
    pools = [nodes("cpu", count, room)]
    if "gpus" in traits:
        taint = {"key": GPU, "effect": "NoSchedule"}
        pools.append(nodes("gpu", 2, {**room, GPU: 4}, taints=[taint]))
    return pools


def random_job(rng, number, kinds, traits):
    def has(trait, chance):
        return trait in traits and rng.random() < chance

    notes = {
        "berth.sim/arrive-at": str(rng.choice([0, rng.randrange(60) * 10])),
        "berth.sim/run-for": str(rng.randrange(10, 100) * 10),
    }
    labels = {"kind": rng.choice(kinds)}
    requests = {"cpu": f"{rng.randrange(1, 12) * 500}m", "memory": f"{rng.randrange(1, 16)}Gi"}
    pod = {"priorityClassName": f"p{rng.randrange(PRIORITIES)}"}
    app = {"app": f"a{rng.choice([number, number % 5])}"}
    peers = {"labelSelector": {"matchLabels": app}}
    if has("checks", 0.4):
        notes["berth.sim/admission-checks"] = "slow"
    if has("queues", 0.8):
        labels["kueue.x-k8s.io/queue-name"] = f"q{rng.randrange(3)}"
    if has("gpus", 0.3):
        requests[GPU] = rng.randrange(1, 4)
        pod["tolerations"] = [{"key": GPU, "operator": "Exists"}]
    if has("pinned", 0.3):
        pod["nodeSelector"] = {ZONE: rng.choice("ab")}
    if has("spread", 0.3):
        rule = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule"}
        pod["topologySpreadConstraints"] = [{**rule, **peers}]
    if has("apart", 0.2):
        terms = [{"topologyKey": HOST, **peers}]
        rule = {"requiredDuringSchedulingIgnoredDuringExecution": terms}
        pod["affinity"] = {"podAntiAffinity": rule}
    meta = {"annotations": notes, "labels": labels}
    made = job(f"j{number}", requests, rng.choice([1, 1, 2, 3, 4]), meta, **pod)
    made["spec"].update(backoffLimit=100, completions=made["spec"]["completions"] + 2)
    made["spec"]["template"]["metadata"] = {"labels": app}
    if has("ports", 0.2):
        ports = [{"containerPort": 80, "hostPort": 80}]
        made["spec"]["template"]["spec"]["containers"][0]["ports"] = ports
    return made


def random_gang(rng, number, kinds, traits):
    """A JobSet of unlike sets or, for those that the steps scale, a Job that is a gang."""
    first = random_job(rng, number, kinds, traits)
    if number % 4 == 0 or ("scaled" in traits and number < 37):
        first["metadata"]["annotations"]["berth.sim/gang"] = "true"
        return first
    others = [random_job(rng, number, kinds, traits) for _ in range(rng.choice([1, 1, 2]))]
    sets = []
    for place, each in enumerate([first, *others]):
        each["spec"]["parallelism"] = each["spec"]["completions"] = rng.choice([1, 1, 2, 3])
        sets.append({"name": f"s{place}", "template": {"spec": each["spec"]}})
    return {**JOB_SET, "metadata": first["metadata"], "spec": {"replicatedJobs": sets}}


def steps(rng, members, traits):
    made = []
    for at in range(620, 2000, 100):
        if "scaled" in traits:
            merge = {"spec": {"parallelism": rng.randrange(1, 6)}}
            made.append({"at": at, "patch": {"target": f"job/j{at % 37}", "merge": merge}})
    if "outages" in traits:
        for at, target in ((300, "node/m0-cpu-1"), (1100, f"cluster/m{members - 1}")):
            made += [{"at": at, "fail": target}, {"at": at + 700, "recover": target}]
    return sorted(made, key=lambda step: step["at"])


def in_first_member(made, arrival):
    made["metadata"]["labels"] = {"berth.sim/cluster": "m0"}
    made["metadata"]["annotations"] = {"berth.sim/arrive-at": arrival}
    return made


def daemons():
    template = job("agent", {"cpu": "250m"})["spec"]["template"]
    template["metadata"] = {"labels": {"app": "agent"}}
    template["spec"]["restartPolicy"] = "Always"
    spec = {"selector": {"matchLabels": {"app": "agent"}}, "template": template}
    made = manifest("apps/v1", "DaemonSet", "agent", spec=spec)
    return in_first_member(made, "200")


def summary_only():
    summary = {"allocatable": {"cpu": 16, "memory": "48Gi", "pods": 110}}
    status = {"resourceSummary": summary, "conditions": [{"type": "Ready", "status": "True"}]}
    return manifest("cluster.karmada.io/v1alpha1", "Cluster", "far", status=status)


def override(rng):
    container = "/spec/template/spec/containers/0"
    path, value = rng.choice(
        [
            (f"{container}/resources/requests/cpu", "1"),
            (f"{container}/image", "mirror/app"),
            ("/spec/template/spec/nodeSelector", {ZONE: "a"}),
            ("/spec/parallelism", 1),
        ]
    )
    rule = {
        "targetCluster": {"clusterNames": [rng.choice(["m0", "m1"])]},
        "overriders": {"plaintext": [{"path": path, "operator": "add", "value": value}]},
    }
    spec = {"resourceSelectors": [JOB], "overrideRules": [rule]}
    return manifest("policy.karmada.io/v1alpha1", "OverridePolicy", "local", spec=spec)


def limit_range():
    limits = [{"type": "Container", "defaultRequest": {"ephemeral-storage": "1Gi"}}]
    made = manifest("v1", "LimitRange", "disk", spec={"limits": limits})
    return in_first_member(made, "400")


def backlog(seed, draw_work):
    rng = random.Random(seed)
    traits = {trait for trait in TRAITS if rng.random() < 0.3}
    members = rng.choice([1, 1, 2, 3])
    kinds = rng.sample([*DIVISIONS, "packed", "packed", "none"], rng.choice([1, 2]))
    outcome = {"Ready": 0.8, "Retry": 0.15, "Rejected": 0.05}
    settings = {
        "seed": seed,
        "estimator": rng.choice(["Exact", "Exact", "Exact", "Accurate", "General"]),
        "preemptionTiming": rng.choice(["Eager", "Deferred"]),
        "controllers": [{"check": "slow", "after": {"max": "2m"}, "outcome": outcome}],
        "failoverAfter": "1m",
        "steps": steps(rng, members, traits),
        **rng.choice([{}, {"bindingPreemption": True}]),
    }
    objects = [own("Scenario", "backlog", **settings), policy("packed"), policy("even")]
    objects += [policy("copied"), policy("weighed", clusterAffinity={"exclude": ["m1"]})]
    for level in range(PRIORITIES):
        never = {"preemptionPolicy": "Never"} if level == 2 else {}
        version = "scheduling.k8s.io/v1"
        objects.append(manifest(version, "PriorityClass", f"p{level}", value=level, **never))
    for number in range(members):
        objects += member(rng, f"m{number}", 12 // members, traits)
    if "summary" in traits and members > 1:
        version = "cluster.karmada.io/v1alpha1"
        objects += [manifest(version, "Cluster", f"m{number}") for number in range(members)]
        objects.append(summary_only())
    extras = {"daemons": daemons(), "overrides": override(rng), "limits": limit_range()}
    objects += [made for trait, made in extras.items() if trait in traits]
    if "queues" in traits:
        objects.append(manifest(KUEUE, "ResourceFlavor", "any"))
        objects += [each for number in range(3) for each in queue(rng, f"q{number}")]
    return objects + [draw_work(rng, number, kinds, traits) for number in range(60)]


class Backlogs(BerthTest):
    def check(self, draw_work):
        victims = 0
        first = int(os.environ.get("BERTH_SEED", 0))
        for seed in range(first, first + int(os.environ.get("BACKLOGS", 24))):
            events = self.events_of_both_ways(backlog(seed, draw_work), seed)
            victims += sum('"Preempted"' in line for line in events)
        self.assertGreater(victims, 50)

    def test_the_events_are_those_of_the_reference(self):
        self.check(random_job)

    def test_so_are_those_of_gangs(self):
        self.check(random_gang)
