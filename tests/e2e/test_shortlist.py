"""In crowded fleets, a plan's shortlist gives the victims that a look at every binding gives."""

import os
import random

from harness import BerthTest, job, own, pool

PRIORITIES = 4


def policy(kind, division):
    labels = {"matchLabels": {"kind": kind}}
    selector = {"apiVersion": "batch/v1", "kind": "Job", "labelSelector": labels}
    placement = {"replicaScheduling": {"replicaSchedulingType": "Divided", **division}}
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": "PropagationPolicy",
        "metadata": {"name": kind},
        "spec": {"resourceSelectors": [selector], "placement": placement},
    }


def random_job(rng, name):
    notes = {
        "berth.sim/arrive-at": str(rng.choice([0, rng.randrange(60) * 10])),
        "berth.sim/run-for": str(rng.randrange(10, 100) * 10),
    }
    kind = rng.choice(["packed", "packed", "weighed", "even"])
    if rng.random() < 0.3:
        notes["berth.sim/admission-checks"] = "slow"
    made = job(
        name,
        {"cpu": rng.choice([1, 2, 2, 4]), "memory": f"{rng.choice([1, 4])}Gi"},
        rng.choice([1, 1, 2, 3]),
        {"annotations": notes, "labels": {"kind": kind}},
        priorityClassName=f"p{rng.randrange(PRIORITIES)}",
    )
    if rng.random() < 0.1:
        ports = [{"containerPort": 80, "hostPort": 80}]
        made["spec"]["template"]["spec"]["containers"][0]["ports"] = ports
    return made


def crowd(seed):
    rng = random.Random(seed)
    outcome = {"Ready": 0.7, "Retry": 0.2, "Rejected": 0.1}
    controllers = [{"check": "slow", "after": {"max": "2m"}, "outcome": outcome}]
    timing = rng.choice(["Eager", "Deferred"])
    settings = {"seed": seed, "bindingPreemption": True, "preemptionTiming": timing}
    objects = [
        own("Scenario", "crowd", **settings, controllers=controllers),
        policy("packed", {"replicaDivisionPreference": "Aggregated"}),
        policy("weighed", {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}),
        policy("even", {"replicaDivisionPreference": "Weighted"}),
    ]
    for level in range(PRIORITIES):
        head = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}
        objects.append({**head, "metadata": {"name": f"p{level}"}, "value": level})
    members = rng.choice([1, 1, 2, 3])
    for member in range(members):
        room = {"cpu": rng.choice([4, 8]), "memory": "16Gi"}
        objects.append(pool(f"m{member}", 12 // members, room, cluster=f"m{member}"))
    return objects + [random_job(rng, f"j{number}") for number in range(60)]


class Shortlist(BerthTest):
    def test_the_events_are_those_of_the_reference(self):
        victims = 0
        for seed in range(int(os.environ.get("CROWDS", 8))):
            run = ("run", "--summary", "--events", "-", self.write(crowd(seed)))
            fast = self.berth(*run).stdout.splitlines()
            slow = self.berth(*run, "--reference").stdout.splitlines()
            for got, wanted in zip(fast, slow, strict=True):
                self.assertEqual(got, wanted, f"seed {seed}")
            victims += sum('"Preempted","binding"' in line for line in fast)
        self.assertGreater(victims, 50)

    def test_a_late_start_counts_on_nodes_where_nothing_else_has_changed(self):
        """`partial` has one pod from the first, and its other gets a node between two plans."""

        def made(name, at, count=1, place=None, **pod):
            meta = {"annotations": {"berth.sim/arrive-at": at}, "labels": {"kind": name}}
            return job(name, {"cpu": 1}, count, meta, nodeSelector=place or {"use": "all"}, **pod)

        def nodes(name, count, **labels):
            template = {"metadata": {"labels": labels}, "status": {"capacity": {"cpu": 1}}}
            return own("NodePool", name, count=count, template=template)

        blocker = made("blocker", "0s", 1, {"use": "late"})
        blocker["metadata"]["annotations"]["berth.sim/run-for"] = "5m"
        objects = [nodes("a", 1, side="a", use="all"), nodes("b", 2, use="all")]
        objects += [nodes("late", 1, side="a", use="late"), blocker]
        objects += [made("partial", "0s", 2, {"side": "a"}), made("new", "1m"), made("newer", "2m")]
        for name, at in (("first", "3m"), ("second", "6m")):
            objects.append(policy(name, {"replicaDivisionPreference": "Aggregated"}))
            objects.append(made(name, at, priorityClassName="system-cluster-critical"))
        objects.append(own("Scenario", "late", bindingPreemption=True))
        bindings = self.json("run", self.write(objects))["bindings"]
        evicted = [binding["name"] for binding in bindings if binding["evictions"]]
        self.assertEqual(evicted, ["default/newer-job", "default/partial-job"])
