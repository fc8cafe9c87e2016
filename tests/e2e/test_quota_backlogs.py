"""Skipping quota's idle cycles keeps the order of admissions, and of the work between them."""

import os
import random

from harness import BerthTest, job, own, pool

KUEUE = "kueue.x-k8s.io/v1beta2"
PRIORITIES, QUEUES = 4, 4


def manifest(version, kind, name, **fields):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **fields}


def queue(rng, name, cohorts, has_check):
    resources = [{"name": "cpu", "nominalQuota": rng.randrange(10, 30)}]
    spec = {
        "cohortName": f"c{rng.randrange(cohorts)}",
        "namespaceSelector": {},
        "queueingStrategy": rng.choice(["StrictFIFO"] + 5 * ["BestEffortFIFO"]),
        "preemption": {
            "reclaimWithinCohort": rng.choice(["Any", "Any", "LowerPriority", "Never"]),
            "withinClusterQueue": rng.choice(["LowerPriority", "LowerOrNewerEqualPriority"]),
        },
        "resourceGroups": [
            {"coveredResources": ["cpu"], "flavors": [{"name": "any", "resources": resources}]}
        ],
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


def backlog(seed):
    rng = random.Random(seed)
    controllers = [{"check": "slow", "after": {"max": "2m"}, "outcome": {"Ready": 1}}]
    objects = [
        own("Scenario", "backlog", preemptionTiming="Deferred", controllers=controllers),
        pool("nodes", 20, {"cpu": 16}),
        manifest(KUEUE, "ResourceFlavor", "any"),
        manifest(KUEUE, "AdmissionCheck", "slow", spec={"controllerName": "slow"}),
    ]
    for level in range(PRIORITIES):
        objects.append(manifest("scheduling.k8s.io/v1", "PriorityClass", f"p{level}", value=level))
    for number in range(QUEUES):
        objects += queue(rng, f"q{number}", cohorts=1 + seed % 2, has_check=seed % 3 == 0)
    return objects + [random_job(rng, number) for number in range(150)]


class QuotaBacklogs(BerthTest):
    def test_the_events_are_those_of_the_reference(self):
        victims = 0
        first = int(os.environ.get("BERTH_SEED", 0))
        for seed in range(first, first + int(os.environ.get("BACKLOGS", 12))):
            events = self.events_of_both_ways(backlog(seed), seed)
            victims += sum('"Preempted"' in line for line in events)
        self.assertGreater(victims, 50)
