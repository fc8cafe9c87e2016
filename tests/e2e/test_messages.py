"""What a binding or a pod that waits says of itself, and that asking changes nothing."""

import json

from harness import SOURCE, BerthTest, Json, job, named, own, pool

ROOM = pool("main", 2, {"cpu": 4, "memory": "16Gi"})
CHECKED = {"annotations": {"berth.sim/admission-checks": "budget,capacity"}}
MAIN = {"name": "main", "image": "app"}
NO_CPU = "0/2 nodes are available: 2 Insufficient cpu."


def check(name: str, state: str, **more: str) -> Json:
    return {"check": {"binding": "default/a-job", "name": name, "state": state, **more}}


class Messages(BerthTest):
    def message(self, *objects: Json, **spec: object) -> str:
        path = self.write([ROOM, *objects, own("Scenario", "s", until="0s", **spec)])
        return named(self.json("run", path)["bindings"])["default/a-job"]["message"]

    def test_pods_without_a_node(self) -> None:
        self.assertIn("2 pods pending in default: " + NO_CPU, self.message(job("a", {"cpu": 3}, 4)))

    def test_failover_is_promised_only_under_a_policy(self) -> None:
        said = self.message(job("a", {}), steps=({"fail": "cluster/default"},), failoverAfter="5m")
        self.assertEqual(said, "1 pod pending in default: cluster default is down")

    def test_a_verdict_after_a_retry_in_one_batch(self) -> None:
        steps = [{"batch": [check("budget", "Retry"), check("capacity", "Ready")]}]
        path = self.write([ROOM, job("a", {}, meta=CHECKED), own("Scenario", "s", steps=steps)])
        self.assertIn("stopped by an earlier command", self.berth("run", path, status=2).stderr)

    def test_an_event_does_not_count_the_nodes(self) -> None:
        self.berth("run", "--events", "events", self.write([ROOM, job("a", {"cpu": 3}, 3)]))
        last = json.loads((self.dir / "events").read_text().splitlines()[-1])
        self.assertEqual(last["message"], "1 pod pending in default")

    def test_the_table_tells_of_pending_pods_once(self) -> None:
        shown = self.berth("run", self.write([ROOM, job("a", {"cpu": 3}, 3)])).stdout
        self.assertEqual(shown.count("pending in default"), 1)

    def test_each_shape_has_its_own_and_it_follows_the_nodes(self) -> None:
        steps = [
            {"expect": {"pod": "default/a-0", "message": NO_CPU}},
            {"expect": {"pod": "default/b-0", "message": "2 Insufficient memory."}},
            {"patch": {"target": "node/main-0", "merge": {"spec": {"unschedulable": True}}}},
            {"expect": {"pod": "default/a-0", "message": "1 Insufficient cpu, 1 node(s) were"}},
        ]
        work = [job("a", {"cpu": 5}), job("b", {"memory": "17Gi"})]
        result = self.json("run", self.write([ROOM, *work, own("Scenario", "s", steps=steps)]))
        self.assertEqual([each["ok"] for each in result["expectations"]], [True] * 3)

    def test_a_node_that_is_not_there(self) -> None:
        self.assertIn("node other does not exist", self.message(job("a", {}, nodeName="other")))

    def test_a_member_that_is_down(self) -> None:
        said = self.message(job("a", {}), steps=({"fail": "cluster/default"},))
        self.assertIn("cluster default is down", said)

    def test_no_plan(self) -> None:
        self.assertEqual(
            self.message(job("a", {"cpu": 3}, 3, CHECKED)),
            "cluster default has room for 2 of 3 pods: 2 Insufficient cpu",
        )

    def test_the_checks_that_have_not_passed(self) -> None:
        work = job("a", {"cpu": 3}, 1, CHECKED)
        self.assertEqual(self.message(work), "waiting for admission checks budget, capacity")
        said = self.message(work, steps=(check("budget", "Ready"),))
        self.assertEqual(said, "waiting for admission check capacity")

    def test_a_retry(self) -> None:
        retry = check("budget", "Retry", message="no")
        said = self.message(job("a", {}, 1, CHECKED), steps=(retry,))
        self.assertEqual(said, "waiting to retry at 1m, as admission check budget asked: no")

    def test_a_stateful_set_whose_pod_name_is_taken(self) -> None:
        template = {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [MAIN]}}
        spec = {"selector": {"matchLabels": {"app": "a"}}, "template": template}
        owner = {"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a"}}
        result = self.json("run", self.write([ROOM, job("a", {}), {**owner, "spec": spec}]))
        self.assertIn("is taken", named(result["bindings"])["default/a-statefulset"]["message"])

    def test_wording_the_events_changes_no_result(self) -> None:
        for path in sorted(SOURCE.glob("scenarios/*.yaml")):
            with self.subTest(path.name):
                self.assertEqual(self.json("run", "--events", "e", path), self.json("run", path))


class Pinned(BerthTest):
    def test_a_refusal_is_explained_after_the_pod_has_gone(self) -> None:
        path = self.write([ROOM, job("a", {"cpu": 5}, nodeName="main-1")])
        explained = self.json("explain", "pod/a-1", path)
        self.assertEqual((explained["at"], explained["node"]), (10, None))
        self.assertIn("node main-1 refused it: OutOfcpu", explained["message"])

    def test_a_critical_pod_first_evicts_and_then_is_taken(self) -> None:
        later = {"annotations": {"berth.sim/arrive-at": "1m"}}
        pinned = {"nodeName": "main-0", "priorityClassName": "system-node-critical"}
        vital = job("vital", {"cpu": 1}, 1, later, **pinned)
        path = self.write([ROOM, job("a", {"cpu": 4}), vital])
        first = self.json("explain", "pod/vital-0", "--first", path)
        self.assertEqual(first["preemption"], {"node": "main-0", "victims": ["default/a-0"]})
        last = self.json("explain", "pod/vital-0", path)
        self.assertEqual((last["at"], last["node"]), (90, "main-0"))


class Slips(BerthTest):
    def said(self, *objects: Json, status: int = 0, **scenario: object) -> str:
        path = self.write([ROOM, *objects, own("Scenario", "s", **scenario)])
        return self.berth("run", path, status=status).stderr

    def test_a_workload_named_in_place_of_its_binding(self) -> None:
        said = self.said(job("a", {}), status=2, steps=[{"release": "default/a"}])
        self.assertIn("binding default/a not found; did you mean default/a-job?", said)

    def test_a_misspelt_controller(self) -> None:
        head = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "AdmissionCheck"}
        budget = {**head, "metadata": {"name": "budget"}, "spec": {"controllerName": "a.io/b"}}
        self.assertIn('one for "budgte"', self.said(budget, controllers=[{"check": "budgte"}]))
        self.assertEqual(self.said(budget, controllers=[{"check": "budget"}]), "")

    def test_a_change_to_what_has_ended(self) -> None:
        scale = {"patch": {"target": "job/a", "merge": {"spec": {"parallelism": 2}}}}
        said = self.said(job("a", {}), steps=[{"finish": "default/a-job"}, scale])
        self.assertIn("the change has no effect, as default/a-job has ended", said)

    def test_a_daemon_set_under_admission(self) -> None:
        template = {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [MAIN]}}
        spec = {"selector": {"matchLabels": {"app": "a"}}, "template": template}
        meta = {"name": "a", "labels": {"kueue.x-k8s.io/queue-name": "team"}}
        agent = {"apiVersion": "apps/v1", "kind": "DaemonSet", "metadata": meta, "spec": spec}
        self.assertIn("it is charged no quota", self.said(agent))
