"""Skipping quota's idle cycles keeps the order of admissions, and of the work between them."""

import os
import random

from harness import BerthTest, job, own, pool

KUEUE = "kueue.x-k8s.io/v1beta2"
PRIORITIES, QUEUES = 4, 4


def manifest(version, kind, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def queue(rng, name, cohorts, has_check, flavors):
    quotas = [
        {"name": each, "resources": [{"name": "cpu", "nominalQuota": rng.randrange(10, 30)}]}
        for each in flavors
    ]
    spec = {
        "cohortName": f"c{rng.randrange(cohorts)}",
        "namespaceSelector": {},
        "queueingStrategy": rng.choice(["StrictFIFO"] + 5 * ["BestEffortFIFO"]),
        "preemption": {
            "reclaimWithinCohort": rng.choice(["Any", "Any", "LowerPriority", "Never"]),
            "withinClusterQueue": rng.choice(["LowerPriority", "LowerOrNewerEqualPriority"]),
        },
        "resourceGroups": [{"coveredResources": ["cpu"], "flavors": quotas}],
    }
    if has_check:
        spec["admissionChecksStrategy"] = {"admissionChecks": [{"name": "slow"}]}
    return [
        manifest(KUEUE, "ClusterQueue", name, spec=spec),
        manifest(KUEUE, "LocalQueue", name, spec={"clusterQueue": name}),
    ]


def random_job(rng, number):
    """Times are round, so that much happens at once. A few Jobs have no queue."""
    notes = {
        "berth.sim/arrive-at": str(rng.randrange(10) * 100),
        "berth.sim/run-for": str(rng.randrange(1, 6) * 100),
    }
    labels = {"kueue.x-k8s.io/queue-name": f"q{rng.randrange(QUEUES)}"}
    return job(
        f"job{number}",
        {"cpu": f"{rng.randrange(5, 60)}00m"},
        rng.choice([1, 1, 2, 3]),
        {"annotations": notes, "labels": labels if rng.random() < 0.9 else {}},
        priorityClassName=f"p{rng.randrange(PRIORITIES)}",
    )


def random_gang(rng, number):
    """A JobSet of unlike sets, some of them empty; or a Job that may be admitted in part."""
    made = random_job(rng, number)
    if rng.random() < 0.25:
        made["spec"].update(parallelism=4, completions=4)
        made["metadata"]["annotations"]["kueue.x-k8s.io/job-min-parallelism"] = "2"
        return made
    sets = [
        {"name": f"s{i}", "replicas": count, "template": {"spec": random_job(rng, i)["spec"]}}
        for i, count in enumerate([1] + rng.choices([0, 1, 1], k=rng.randrange(1, 4)))
    ]
    spec = {"replicatedJobs": sets}
    return {**made, "apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "spec": spec}


def backlog(seed, workload=random_job, flavors=("any",), nodes=20):
    rng = random.Random(seed)
    controllers = [{"check": "slow", "after": {"max": "2m"}, "outcome": {"Ready": 1}}]
    objects = [
        own("Scenario", "backlog", preemptionTiming="Deferred", controllers=controllers),
        pool("nodes", nodes, {"cpu": 16}),
        *(manifest(KUEUE, "ResourceFlavor", name) for name in flavors),
        manifest(KUEUE, "AdmissionCheck", "slow", spec={"controllerName": "slow"}),
    ]
    for level in range(PRIORITIES):
        objects.append(manifest("scheduling.k8s.io/v1", "PriorityClass", f"p{level}", value=level))
    for number in range(QUEUES):
        objects += queue(rng, f"q{number}", 1 + seed % 2, seed % 3 == 0, flavors)
    return objects + [workload(rng, number) for number in range(150)]


class QuotaBacklogs(BerthTest):
    def test_the_events_are_those_of_the_reference(self):
        self.check(backlog)

    def test_so_are_those_of_gangs(self):
        self.check(lambda seed: backlog(seed, random_gang, ["a", "b"][: 1 + seed // 2 % 2], 5))

    def check(self, objects_of):
        victims = 0
        first = int(os.environ.get("BERTH_SEED", 0))
        for seed in range(first, first + int(os.environ.get("BACKLOGS", 12))):
            events = self.events_of_both_ways(objects_of(seed), seed)
            victims += sum('"Preempted"' in line for line in events)
        self.assertGreater(victims, 50)
