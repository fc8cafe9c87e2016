"""Choosing nodes and counting room, where no recording from kube-scheduler reaches."""

from harness import BerthTest, Json, job, named, own, pool


def scheduler(**profile: object) -> Json:
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "profiles": [profile],
    }


class NodeChoice(BerthTest):
    def test_room_for_the_largest_amounts(self) -> None:
        nodes = pool("main", 3, {"cpu": 4, "memory": "8Ei"})
        path = self.write([nodes, job("huge", {"cpu": 1, "memory": "8Ei"})])
        self.assertEqual(self.json("capacity", "binding/huge-job", path)["replicas"], 2)

    def test_a_failed_node_has_one_reason_on_both_paths(self) -> None:
        """Only the fast path can tell that the first filter has nothing to say of this pod."""
        path = self.write(
            [
                own("Scenario", "outage", steps=[{"fail": "node/main-0", "outOfService": True}]),
                scheduler(plugins={"filter": {"enabled": [{"name": "InterPodAffinity"}]}}),
                pool("main", 1, {"cpu": 4}),
                job("late", {"cpu": 1}, meta={"annotations": {"berth.sim/arrive-at": "1m"}}),
            ]
        )
        for flags in [], ["--reference"]:
            pod = named(self.json("run", *flags, path)["pods"])["default/late-0"]
            self.assertIn("1 node(s) were not ready", pod["message"])

    def test_a_failed_node_takes_no_pod_that_tolerates_it(self) -> None:
        meta = {"annotations": {"berth.sim/arrive-at": "1m"}}
        path = self.write(
            [
                own("Scenario", "outage", steps=[{"fail": "node/main-0", "outOfService": True}]),
                pool("main", 1, {"cpu": 4}),
                job("hardy", {"cpu": 1}, meta=meta, tolerations=[{"operator": "Exists"}]),
            ]
        )
        (node,) = self.json("explain", "pod/hardy-0", path)["nodes"]
        self.assertEqual((node["feasible"], node["plugin"]), (False, "NodeReady"))

    def test_counting_by_trial_stops_at_its_limit(self) -> None:
        rule = {
            "maxSkew": 1,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"job-name": "even"}},
        }
        keys = ["kubernetes.io/hostname", "topology.kubernetes.io/zone"]
        spread = [{**rule, "topologyKey": key} for key in keys]
        nodes = pool("main", 2, {"pods": 200000}, zones=["a", "b"])
        path = self.write([nodes, job("even", {}, topologySpreadConstraints=spread)])
        (member,) = self.json("capacity", "binding/even-job", path)["clusters"]
        self.assertEqual(member["replicas"], 262144)
        self.assertIn("node(s) still had room at the limit of the count", member["endedBy"])
