"""Choosing clusters: the estimators, what is warned of, and what `explain binding` tells."""

from __future__ import annotations

import re

from harness import SOURCE, BerthTest, Json, job, named

ESTIMATORS = SOURCE / "scenarios/estimators.yaml"
OUTAGE = SOURCE / "scenarios/regional-outage.yaml"


def by_room(**placement: object) -> Json:
    division = {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": "PropagationPolicy",
        "metadata": {"name": "all"},
        "spec": {
            "resourceSelectors": [{"apiVersion": "batch/v1", "kind": "Job"}],
            "placement": {"replicaScheduling": division, **placement},
        },
    }


GRADED = {
    "apiVersion": "cluster.karmada.io/v1alpha1",
    "kind": "Cluster",
    "metadata": {"name": "east"},
    "spec": {"resourceModels": [{"grade": 0, "ranges": [{"name": "cpu", "min": 4, "max": 8}]}]},
    "status": {
        "resourceSummary": {
            "allocatable": {"cpu": 8, "pods": 110, "nvidia.com/gpu": 4},
            "allocatableModelings": [{"grade": 0, "count": 2}],
        }
    },
}


class Estimators(BerthTest):
    def test_the_runs_in_the_scenario_do_what_its_comment_says(self) -> None:
        claims = re.findall(
            r"--set (\S+) \S+ +(\d+) run, and (\d+) are stranded", ESTIMATORS.read_text()
        )
        self.assertEqual(len(claims), 2)
        for setting, running, stranded in claims:
            pods = self.json("run", "--set", setting, ESTIMATORS, status=1)["summary"]["pods"]
            self.assertEqual((pods["Running"], pods["Pending"]), (int(running), int(stranded)))
            shown = self.berth("run", "--set", setting, ESTIMATORS, status=1).stdout
            self.assertRegex(shown, f"Stranded +{stranded} replicas")
        self.assertNotIn("Stranded", self.berth("run", ESTIMATORS).stdout)

    def test_stock_karmada_neither_fails_over_nor_sees_nodes(self) -> None:
        gateway = self.json("run", "--stock", ESTIMATORS, status=1)["bindings"][0]
        self.assertEqual(gateway["clusters"], {"fragments": 2, "giant": 4, "regular": 2})
        result = self.json("run", "--stock", "--until", "50m", OUTAGE, status=1)
        shop = named(result["bindings"])["default/shop-deployment"]
        self.assertEqual((shop["state"], sorted(shop["clusters"])), ("Scheduled", ["dublin", "paris"]))

    def test_resource_models_hide_gpus_from_general_with_a_warning(self) -> None:
        path = self.write([GRADED, by_room(), job("train", {"cpu": 1, "nvidia.com/gpu": 1}, 4)])
        self.assertEqual(self.json("run", path)["bindings"][0]["state"], "Running")
        self.assertEqual(self.json("run", "--stock", path)["bindings"][0]["state"], "Pending")
        self.assertRegex(self.berth("run", "--stock", path).stderr, "nvidia.com/gpu")


class Warnings(BerthTest):
    def test_surprises_are_warned_of_and_refused_when_strict(self) -> None:
        toleration = {"key": "a", "effect": "NoSchedule", "tolerationSeconds": 60}
        policy = by_room(spreadConstraints=[{"minGroups": 1}], clusterTolerations=[toleration])
        path = self.write([GRADED, policy, job("train", {"cpu": 1})])
        done = self.berth("run", path)
        self.assertIn("maxGroups has no default", done.stderr)
        self.assertIn("tolerationSeconds counts only for NoExecute", done.stderr)
        self.berth("run", "--strict", path, status=2)

    def test_the_scenarios_get_none(self) -> None:
        for path in (ESTIMATORS, OUTAGE, SOURCE / "tests/scenarios/karmada-dump.yaml"):
            self.berth("run", "--strict", path)


class Explain(BerthTest):
    def test_each_member_has_its_free_replicas_and_its_share(self) -> None:
        explained = self.json("explain", "binding/default/gateway-deployment", ESTIMATORS)
        self.assertEqual(explained["policy"], "gateway")
        self.assertEqual(
            {member["name"]: (member["available"], member["assigned"]) for member in explained["clusters"]},
            {"fragments": (0, 0), "giant": (1, 1), "regular": (8, 7)},
        )

    def test_a_refused_member_names_its_filter(self) -> None:
        explained = self.json("explain", "binding/default/shop-deployment", "--first", OUTAGE)
        self.assertEqual(named(explained["clusters"])["ohio"]["plugin"], "ClusterAffinity")
