"""Pod groups: their sets, bad input, and the Kubernetes API. tests/scenarios has their lives."""

from harness import BerthTest, Json, named, own
from kube import BINDINGS, PODS, KubeTest, bare_pod, condition, names
from test_operator_dumps import KUEUE, fleet
from test_pod_set_admission import QUEUED

NAME, TOTAL = KUEUE + "pod-group-name", KUEUE + "pod-group-total-count"


def member(name: str, total: object, notes: Json | None = None, **pod: object) -> Json:
    annotations = {TOTAL: str(total), **(notes or {})}
    return bare_pod(name, {"labels": {**QUEUED, NAME: "crew"}, "annotations": annotations}, **pod)


class Sets(BerthTest):
    def run_pods(self, pods: list[Json]) -> Json:
        return self.json("run", self.write([*fleet(100), *pods]))

    def test_pods_that_are_placed_alike_share_a_role(self) -> None:
        other_image = member("c", 5)
        other_image["spec"]["containers"][0]["image"] = "other"
        result = self.run_pods([
            member("a", 5), member("b", 5, cpu="1000m"), other_image,
            member("d", 5, tolerations=[{"operator": "Exists"}]),
            member("e", 5, {KUEUE + "role-hash": "zeta"})])
        sets = [pod["podSet"] for _, pod in sorted(named(result["pods"]).items())]
        self.assertEqual([sets.count(name) for name in sets], [3, 3, 3, 1, 1])
        self.assertRegex(sets[0], "^[0-9a-f]{8}$")
        self.assertEqual([s["name"] for s in result["bindings"][0]["podSets"]], sorted(set(sets)))
        self.assertEqual(sets[-1], "zeta")

    def test_any_pod_may_suspend_the_group(self) -> None:
        result = self.run_pods([member("a", 2), member("b", 2, {"berth.sim/suspend": "true"})])
        self.assertEqual(result["bindings"][0]["state"], "Suspended")

    def test_too_many_roles_form_no_workload(self) -> None:
        result = self.run_pods([member(f"p{i}", 19, cpu=f"{i + 1}m") for i in range(19)])
        self.assertEqual(result["bindings"][0]["message"],
                         "pod group can't include more than 18 roles")

    def test_without_a_queue_the_pods_run_alone(self) -> None:
        pod = member("a", 2)
        pod["metadata"]["labels"] = {NAME: "crew"}
        result = self.run_pods([pod])
        self.assertEqual([(b["name"], b["state"]) for b in result["bindings"]],
                         [("default/a-pod", "Running")])
        self.assertIn("is in no group", self.berth("run", "input.json").stderr)

    def test_wrong_terms_are_errors_with_their_place(self) -> None:
        no_total, no_name, bad_name = (member("a", 2) for _ in range(3))
        del no_total["metadata"]["annotations"][TOTAL]
        del no_name["metadata"]["labels"][NAME]
        bad_name["metadata"]["labels"][NAME] = "Crew"
        for pod, words in [
            (no_total, "total-count.*: Required value"),
            (no_name, "group-name.*: Required value"),
            (bad_name, "group-name.*: Invalid value"),
            (member("a", 0), "total-count.*: Invalid value"),
            (member("a", "many"), "total-count.*: Invalid value"),
            (member("a", 2, {KUEUE + "role-hash": "A B"}), "role-hash.*: Invalid value"),
        ]:
            said = self.berth("run", self.write([pod]), status=2).stderr
            self.assertRegex(said, r"input.json:\d+:\d+: Pod default/a: metadata.*" + words)


class Unstarted(BerthTest):
    def why(self, name: str, quota: int, *pods: Json) -> str:
        path = self.write([*fleet(quota), *pods])
        answer = self.json("explain", f"pod/{name}", path)
        self.assertIsNone(answer["node"])
        self.assertIn(f"default/{name} in no member",
                      self.berth("explain", f"pod/{name}", path).stdout)
        message: str = answer["message"]
        return message

    def test_explain_says_why_the_group_waits(self) -> None:
        self.assertEqual(self.why("a", 9, member("a", 2)),
                         "it is gated while its group default/crew-podgroup is Pending: "
                         "waiting for 1 more of its 2 pods")
        self.assertIn("quota", self.why("b", 1, member("a", 2), member("b", 2)))
        late = member("b", 1, {"berth.sim/arrive-at": "1m"}, cpu=2)
        self.assertIn("never started, as its group", self.why("b", 9, member("a", 1), late))

    def test_steps_work_and_an_expectation_says_why_it_cannot(self) -> None:
        pods = [*fleet(9), member("a", 3), member("b", 3)]
        label = {"target": "pod/a", "merge": {"metadata": {"labels": {"seen": "yes"}}}}
        steps = own("Scenario", "s", steps=[{"patch": label}, {"delete": "pod/b"}])
        self.assertEqual(self.json("run", self.write([steps, *pods]))["bindings"][0]["message"],
                         "waiting for 2 more of its 3 pods")
        steps = own("Scenario", "s", steps=[{"expect": {"pod": "default/a", "state": "Running"}}])
        done = self.berth("run", self.write([steps, *pods]), status=1)
        self.assertIn("pod default/a has not been started by its group", done.stdout + done.stderr)


class Api(KubeTest):
    def phases(self, server) -> dict[str, str]:
        return {p["metadata"]["name"]: p["status"]["phase"] for p in server.get(PODS)["items"]}

    def test_pods_are_created_one_by_one_across_a_restart(self) -> None:
        server = self.serve(fleet(9))
        server.ask("POST", PODS, member("a", 2), 201)
        self.assertEqual(self.phases(server), {"a": "Pending"})
        self.assertEqual(names(server.get(BINDINGS)), ["crew-podgroup"])
        server.kill()
        server = self.serve()
        server.ask("POST", PODS, member("b", 2, cpu=2), 201)
        self.assertEqual(self.phases(server), {"a": "Running", "b": "Running"})
        server.ask("DELETE", f"{BINDINGS}/crew-podgroup")
        server.command({"advance": "1m"})
        self.assertEqual((self.phases(server), names(server.get(BINDINGS))), ({}, []))
        self.assert_replays(server)

    def test_a_watch_follows_a_pod_under_one_uid(self) -> None:
        server = self.serve(fleet(9))
        watch = self.watch(server, PODS + "?watch=1&fieldSelector=metadata.name%3Da")
        uid = server.ask("POST", PODS, member("a", 2), 201)["metadata"]["uid"]
        added = watch.next()
        server.ask("POST", PODS, member("b", 2), 201)
        changed = watch.next()
        self.assertEqual([(what, pod["metadata"]["uid"]) for what, pod in (added, changed)],
                         [("ADDED", uid), ("MODIFIED", uid)])

    def test_an_excess_pod_is_created_and_then_gone(self) -> None:
        server = self.serve(fleet(9))
        for name in "ab":
            server.ask("POST", PODS, member(name, 1), 201)
        self.assertEqual(self.phases(server), {"a": "Running"})

    def test_a_pod_of_an_unknown_role_is_gated(self) -> None:
        server = self.serve(fleet(9))
        server.ask("POST", PODS, member("a", 1), 201)
        server.ask("POST", PODS, member("b", 1, cpu=2), 201)
        self.assertEqual(self.phases(server), {"a": "Running", "b": "Pending"})
        pod = server.get(f"{PODS}/b")
        self.assertEqual(condition(pod, "Ready")["status"], "False")
        self.assertEqual(condition(pod, "PodScheduled")["reason"], "SchedulingGated")
        self.assertIn("has no role", condition(pod, "PodScheduled")["message"])
