"""Choosing clusters: the estimators, what is warned of, and what `explain binding` tells."""

from __future__ import annotations

import json
import re

from harness import SOURCE, BerthTest, Json, job, named, pool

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


class Settings(BerthTest):
    NAMES = ("estimator", "bindingPreemption", "failoverAfter")

    def settings(self, *args: object) -> list[object]:
        settings = self.json("run", *args)["settings"]
        return [settings[name] for name in self.NAMES]

    def test_those_that_are_not_set(self) -> None:
        live = self.write([{**GRADED, "metadata": {"name": "east", "uid": "0d0c"}}], "live.json")
        self.assertEqual(self.settings(self.write([GRADED])), ["Exact", None, None])
        self.assertEqual(self.settings(live), ["General", None, None])
        self.assertEqual(self.settings("--set", "estimator=Exact", live), ["Exact", None, None])
        self.assertEqual(self.settings("--stock", live), ["General", False, "never"])
        unset = [f"--set={name}=null" for name in self.NAMES]
        self.assertEqual(self.settings("--stock", *unset, live), ["General", None, None])

    def test_stock_keeps_the_preemption_of_queues(self) -> None:
        path = SOURCE / "tests/acceptance/real-queue-preempts-regardless.yaml"
        self.assertEqual(self.json("run", "--stock", path)["summary"]["preemption"]["victims"], 1)

    def test_compare_varies_between_set_and_unset(self) -> None:
        path = SOURCE / "tests/acceptance/real-no-binding-is-evicted.yaml"
        rows = self.json("compare", "--vary", "bindingPreemption=null,true", path)["rows"]
        self.assertEqual([row["settings"]["bindingPreemption"] for row in rows], [None, True])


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
        self.assertEqual(shop["state"], "Scheduled")
        self.assertEqual(sorted(shop["clusters"]), ["dublin", "paris"])

    def test_resource_models_hide_gpus_from_general_with_a_warning(self) -> None:
        path = self.write([GRADED, by_room(), job("train", {"cpu": 1, "nvidia.com/gpu": 1}, 4)])
        self.assertEqual(self.json("run", path)["bindings"][0]["state"], "Running")
        stock = self.json("run", "--stock", path)
        self.assertEqual(stock["bindings"][0]["state"], "Pending")
        self.assertEqual(stock["summary"]["stranded"], 4)
        self.assertRegex(self.berth("run", "--stock", path).stderr, "nvidia.com/gpu")

    def test_room_for_stranded_replicas_is_counted_once(self) -> None:
        crumbs = pool("crumbs", 100, {"cpu": 1}, cluster="crumbs")
        whole = pool("whole", 1, {"cpu": 6}, cluster="whole")
        work = [job(name, {"cpu": 2}, 2) for name in ("a", "b")]
        path = self.write([crumbs, whole, by_room(), *work])
        summary = self.json("run", "--stock", path)["summary"]
        self.assertEqual((summary["pods"]["Pending"], summary["stranded"]), (4, 3))


class Warnings(BerthTest):
    def test_surprises_are_warned_of_and_refused_when_strict(self) -> None:
        toleration = {"key": "a", "effect": "NoSchedule", "tolerationSeconds": 60}
        policy = by_room(spreadConstraints=[{"minGroups": 1}], clusterTolerations=[toleration])
        path = self.write([GRADED, policy, job("train", {"cpu": 1})])
        done = self.berth("run", path)
        self.assertIn("maxGroups has no default", done.stderr)
        self.assertIn("tolerationSeconds counts only for NoExecute", done.stderr)
        self.berth("run", "--strict", path, status=2)

    def warning_of_override(self, field: str, value: object) -> str:
        change = {"operator": "add", "path": f"/spec/template/spec/{field}", "value": value}
        override = {
            "apiVersion": "policy.karmada.io/v1alpha1",
            "kind": "OverridePolicy",
            "metadata": {"name": "change"},
            "spec": {"overrideRules": [{"overriders": {"plaintext": [change]}}]},
        }
        path = self.write([GRADED, by_room(), override, job("train", {"cpu": 1})])
        return self.berth("run", path).stderr

    def test_an_override_that_is_not_simulated(self) -> None:
        warning = self.warning_of_override("schedulingGates", [{"name": "g"}])
        self.assertIn("override of its schedulingGates in east", warning)

    def test_an_override_that_names_an_unknown_class(self) -> None:
        for field in ("priorityClassName", "runtimeClassName"):
            self.assertIn("class gold, which east lacks", self.warning_of_override(field, "gold"))
        self.assertEqual(self.warning_of_override("priorityClassName", "system-node-critical"), "")

    def test_a_policy_that_is_given_as_a_members(self) -> None:
        path = SOURCE / "tests/scenarios/placement/namesake-policies.yaml"
        self.assertIn("a policy holds in the whole fleet", self.berth("run", path).stderr)

    def test_stock_karmada_would_not_evict_for_a_taint(self) -> None:
        path = SOURCE / "tests/scenarios/failover/graceful-eviction.yaml"
        for flags, warns in ((["--stock"], False), (["--set", "failoverAfter=null"], True)):
            done = self.berth("run", "--until", "2m", "-o", "json", *flags, path, status=1)
            self.assertEqual("nothing fails over" in done.stderr, warns)
            for binding in json.loads(done.stdout)["bindings"]:
                self.assertIn("east", binding["clusters"])
        self.berth("run", "--strict", path)

    def test_a_failed_member_with_nothing_to_turn_failover_on(self) -> None:
        path = SOURCE / "tests/acceptance/real-no-failover.yaml"
        said = self.berth("run", path).stderr
        self.assertIn("add a ClusterTaintPolicy or set failoverAfter", said)
        self.berth("run", "--strict", "--set", "failoverAfter=never", path)

    def test_failover_after_takes_the_place_of_taint_policies(self) -> None:
        path = SOURCE / "tests/acceptance/real-taint-policy.yaml"
        self.berth("run", "--strict", path)
        said = self.berth("run", "--stock", path, status=1).stderr
        self.assertIn("ClusterTaintPolicy down: it taints no cluster", said)

    def test_a_taint_policy_that_is_wrong(self) -> None:
        taints = [{"key": "down", "effect": "NoExecute"}]
        ready = {"conditionType": "Ready", "operator": "In", "statusValues": ["False"]}
        for spec, status, words in (
            ({"taints": []}, 2, "spec.taints: should have at least 1 items"),
            ({"taints": taints * 2}, 2, "taints must be unique"),
            ({"addOnConditions": [{**ready, "operator": "Is"}]}, 2, "addOnConditions[0].operator"),
            ({"addOnConditions": [{**ready, "statusValues": ["false"]}]}, 0, 'status "false"'),
        ):
            policy = {**by_room(), "kind": "ClusterTaintPolicy", "spec": {"taints": taints, **spec}}
            self.assertIn(words, self.berth("run", self.write([policy]), status=status).stderr)

    def test_the_scenarios_get_none(self) -> None:
        for path in (ESTIMATORS, OUTAGE, SOURCE / "tests/scenarios/dumps/control-plane.yaml"):
            self.berth("run", "--strict", path)


class Explain(BerthTest):
    def test_each_member_has_its_free_replicas_and_its_share(self) -> None:
        explained = self.json("explain", "binding/default/gateway-deployment", ESTIMATORS)
        self.assertEqual(explained["policy"], "gateway")
        self.assertEqual(
            {each["name"]: (each["available"], each["assigned"]) for each in explained["clusters"]},
            {"fragments": (0, 0), "giant": (1, 1), "regular": (8, 7)},
        )

    def test_a_refused_member_names_its_filter(self) -> None:
        explained = self.json("explain", "binding/default/shop-deployment", "--first", OUTAGE)
        self.assertEqual(named(explained["clusters"])["ohio"]["plugin"], "ClusterAffinity")

    def test_the_last_attempt_has_its_time_and_its_group(self) -> None:
        words = ("explain", "binding/default/shop-deployment", "--at", "20m", OUTAGE)
        explained = self.json(*words)
        self.assertEqual((explained["at"], explained["affinityName"]), (900, "away"))
        self.assertRegex(self.berth(*words).stdout, r"at 20m\n(.*\n)*Decided +at 15m")

    def test_a_member_with_too_little_room_says_what_ends_it(self) -> None:
        explained = self.json("explain", "binding/gateway-deployment", ESTIMATORS)
        giant = named(explained["clusters"])["giant"]
        reason = "node(s) didn't have free ports for the requested pod ports"
        self.assertEqual((giant["nodes"], giant["endedBy"]), ({}, {reason: 1}))

    def test_a_member_that_the_spread_leaves_out(self) -> None:
        fleet = [pool(name, 1, {"cpu": 4}, cluster=name) for name in ("east", "west")]
        policy = by_room(spreadConstraints=[{"maxGroups": 1}])
        path = self.write([*fleet, policy, job("a", {"cpu": 1})])
        shown = self.berth("explain", "binding/a-job", path).stdout
        self.assertRegex(shown, "west .* not selected")

    def test_a_pod_that_has_finished_keeps_its_attempt(self) -> None:
        work = job("a", {"cpu": 1}, 1, {"annotations": {"berth.sim/run-for": "1m"}})
        explained = self.json("explain", "pod/a-0", self.write([pool("main", 2, {"cpu": 4}), work]))
        self.assertEqual((explained["at"], explained["node"]), (0, "main-0"))
        self.assertEqual(len(explained["nodes"]), 2)


class Summaries(BerthTest):
    def test_replicas_that_a_summary_includes_are_counted_once(self) -> None:
        summary = {"allocatable": {"cpu": 8, "pods": 10}, "allocated": {"cpu": 3, "pods": 3}}
        cluster = {**GRADED, "spec": {}, "status": {"resourceSummary": summary}}
        spec = {
            "resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
            "replicas": 2,
            "replicaRequirements": {"resourceRequest": {"cpu": 1}},
            "clusters": [{"name": "east", "replicas": 2}],
        }
        binding = {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding"}
        binding |= {"metadata": {"name": "web-deployment"}, "spec": spec}
        for life, used in [("1h", 3), ("1s", 1)]:
            binding["metadata"]["annotations"] = {"berth.sim/delete-at": life}
            result = self.json("run", "--until", "5m", self.write([cluster, binding]))
            self.assertEqual(result["clusters"][0]["requested"], {"cpu": used, "pods": used})
