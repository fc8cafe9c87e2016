"""Argo's Rollouts that name a Deployment, and those that a dump shows paused."""

from harness import BerthTest, Json, named, own, pool, requested
from kube import PODS, KubeTest, patch
from test_operator_dumps import clone_set, pod, pods_of, replicated, stored, template

API, APP, HASH = "argoproj.io/v1alpha1", {"app": "x"}, "rollouts-pod-template-hash"
NODES = pool("main", 1, {"cpu": 64, "memory": "256Gi"})
REFERENCE = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "base"}


def sized(cpu: int, labels: Json = APP) -> Json:
    made = template(labels)
    made["spec"]["containers"][0]["resources"]["requests"]["cpu"] = str(cpu)
    return made


def base(cpu: int = 1, replicas: int = 0, **metadata: object) -> Json:
    spec = {"replicas": replicas, "selector": {"matchLabels": APP}, "template": sized(cpu)}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec,
            "metadata": {"name": "base", **metadata}}


def rollout(**spec: object) -> Json:
    return {"apiVersion": API, "kind": "Rollout", "metadata": {"name": "x"},
            "spec": {"replicas": 3, "workloadRef": REFERENCE, "strategy": {"canary": {}}, **spec}}


def steps(*items: Json) -> Json:
    return own("Scenario", "s", steps=list(items))


def change(merge: Json, target: str = "rollout/x", at: str = "1m") -> Json:
    return {"at": at, "patch": {"target": target, "merge": merge}}


def dump(old: int, new: int, status: Json, **spec: object) -> list[Json]:
    """Its old pods ask for 2 cpus, and its new ones for 1. The API server has given each
    ReplicaSet's template a default that the Rollout's lacks."""
    fields = {"replicas": 5, "selector": {"matchLabels": APP}, "strategy": {"canary": {}}, **spec}
    fields |= {} if "workloadRef" in spec else {"template": sized(1)}
    top = stored(API, "Rollout", "x", None, fields) | {"status": status}
    top["metadata"]["labels"] = {}
    objects = [top]
    for name, count, cpu in (("old", old, 2), ("new", new, 1)):
        labels = {**APP, HASH: name}
        replica_set = replicated("ReplicaSet", "x-" + name, top, count, labels)
        replica_set["spec"]["template"] = sized(cpu, labels)
        replica_set["spec"]["template"]["spec"]["dnsPolicy"] = "ClusterFirst"
        pods = [pod(f"x-{name}-k{i}", replica_set, labels) for i in range(count)]
        for each in pods:
            each["spec"] |= sized(cpu)["spec"]
        objects += [replica_set, *pods]
    return objects


class RolloutTest(BerthTest):
    def result(self, *objects: Json) -> Json:
        return self.json("run", "--until", "10m", self.write([NODES, *objects]))

    def cpus(self, *objects: Json) -> float:
        return requested(self.result(*objects))["cpu"]

    def assert_stays(self, objects: list[Json], *more: Json) -> None:
        self.assertEqual(set(named(self.result(*objects, *more)["pods"])), set(pods_of(objects)))


class References(RolloutTest):
    def test_the_deployment_may_stand_anywhere(self) -> None:
        for objects in ([base(2), rollout()], [rollout(), base(2)],
                        [steps({"at": "1m", "apply": rollout()}), base(2)],
                        [steps({"apply": [rollout(), base(2)]})],
                        [steps({"apply": base(2)}, {"at": "1m", "apply": rollout()})]):
            self.assertEqual(self.cpus(*objects), 6)

    def test_each_member_has_its_own(self) -> None:
        flags = [f"--cluster={name}={self.write([rollout(), base(cpu), NODES], name + '.json')}"
                 for name, cpu in (("east", 1), ("west", 2))]
        members = self.json("run", *flags)["clusters"]
        self.assertEqual([member["requested"]["cpu"] for member in members], [3, 6])

    def test_bad_references_are_errors_with_their_place(self) -> None:
        missing = "workloadRef.name: Deployment default/base was not found"
        for objects, words in [
            ([rollout()], missing),
            ([rollout(), base(namespace="other")], missing),
            ([steps({"apply": rollout()})], missing),
            ([rollout(workloadRef={"kind": "Deployment"})], "workloadRef.name: Required"),
            ([rollout(workloadRef={"name": "base"}), base()], "workloadRef.kind: Required"),
            ([rollout(workloadRef={**REFERENCE, "kind": "Job"})], "workloadRef.kind: Unsupported"),
            ([rollout(template=sized(1)), base()], "template: Forbidden"),
            ([rollout(selector={"matchLabels": {"app": "y"}}), base()], "selector: Invalid"),
        ]:
            said = self.berth("run", self.write([NODES, *objects]), status=2).stderr
            self.assertRegex(said, r"input.json:\d+:\d+: .*Rollout default/x: spec." + words)

    def test_it_follows_the_deployments_template(self) -> None:
        larger = change({"spec": {"template": sized(2)}}, "deployment/base")
        later = base(2, annotations={"berth.sim/arrive-at": "1m"})
        other = change({"spec": {"workloadRef": {"name": "other"}}})
        for more in ([steps(larger)], [later], [steps(other), base(2, name="other")]):
            self.assertEqual(self.cpus(rollout(), base(), *more), 6)

    def test_it_outlives_the_deployment(self) -> None:
        scenario = steps({"delete": "deployment/base"}, change({"spec": {"replicas": 4}}))
        self.assertEqual(self.cpus(scenario, rollout(), base()), 4)

    def test_scale_down_is_warned_of_where_it_would_act(self) -> None:
        migrating = rollout(workloadRef={**REFERENCE, "scaleDown": "onsuccess"})
        for replicas in (0, 2):
            said = self.berth("run", self.write([NODES, migrating, base(1, replicas)])).stderr
            self.assertEqual("scaleDown: not simulated" in said, replicas > 0)

    def test_in_a_dump_it_adopts_its_replica_sets(self) -> None:
        objects = [*dump(0, 5, {}, workloadRef=REFERENCE), base(uid="base")]
        self.assert_stays(objects)
        self.assert_stays(objects[::-1])
        self.assertEqual(self.cpus(base(3), *objects), 15)


AT_STEP = {"pauseConditions": [{"reason": "CanaryPauseStep"}], "currentPodHash": "new"}


class Pauses(RolloutTest):
    def test_a_paused_dump_stays_as_it_is(self) -> None:
        routed = {"canary": {"trafficRouting": {"nginx": {}}}}
        for objects in (dump(4, 1, AT_STEP), dump(5, 0, AT_STEP), dump(4, 1, {}, paused=True),
                        dump(5, 1, AT_STEP, strategy=routed), dump(5, 0, {"abort": True}),
                        dump(5, 5, AT_STEP, strategy={"blueGreen": {}})):
            self.assert_stays(objects)

    def test_it_replaces_pods_and_scales_by_their_weights(self) -> None:
        self.assertEqual(self.cpus(*dump(4, 1, AT_STEP), steps({"delete": "pod/x-old-k0"})), 9)
        self.assertEqual(self.cpus(*dump(4, 1, AT_STEP), steps(change({"spec": {"replicas": 10}}))),
                         18)

    def test_resuming_replaces_only_the_old_pods(self) -> None:
        resume = steps(change({"spec": {"paused": False}, "status": {"pauseConditions": None}}))
        for status in ({}, AT_STEP):
            self.assert_stays(dump(0, 5, status, paused=True), resume)
            result = self.result(*dump(3, 2, status, paused=True), resume)
            self.assertLessEqual({"default/x-new-k0", "default/x-new-k1"},
                                 set(named(result["pods"])))
            self.assertEqual(requested(result)["cpu"], 5)

    def test_a_new_template_ends_the_pause_of_a_step(self) -> None:
        merge = {"spec": {"template": sized(3)}}
        self.assertEqual(self.cpus(*dump(4, 1, AT_STEP), steps(change(merge))), 15)
        objects = [*dump(4, 1, AT_STEP, workloadRef=REFERENCE), base(uid="base")]
        self.assertEqual(self.cpus(*objects, steps(change(merge, "deployment/base"))), 15)

    def test_a_clone_set_rests_at_its_partition(self) -> None:
        top, old, _ = objects = clone_set()
        top["metadata"]["labels"] = {}
        top["spec"]["updateStrategy"] = {"partition": 1}
        top["status"] = {"replicas": 2, "updatedReplicas": 1}
        old["metadata"]["labels"]["controller-revision-hash"] = "x-7c9d"
        self.assert_stays(objects)
        lowered = change({"spec": {"updateStrategy": {"partition": 0}}}, "cloneset/x")
        self.assertEqual(set(named(self.result(*objects, steps(lowered))["pods"])),
                         {"default/x-0", "default/x-k1"})
        larger = change({"spec": {"template": sized(3)}}, "cloneset/x")
        self.assertEqual(self.cpus(*objects, steps(larger)), 6)


class Served(KubeTest):
    def test_a_reference_holds_across_a_restart(self) -> None:
        rollouts = f"/apis/{API}/namespaces/default/rollouts"
        deployments = "/apis/apps/v1/namespaces/default/deployments"
        server = self.serve([NODES])
        self.assertIn("was not found", server.ask("POST", rollouts, rollout(), 422)["message"])
        server.ask("POST", deployments, base(), 201)
        server.ask("POST", rollouts, rollout(), 201)
        before = server.get("/v1/state")
        server.kill()
        server = self.serve()
        self.assertEqual(server.get("/v1/state"), before)
        patch(server, deployments + "/base", {"spec": {"template": sized(2)}})
        server.command({"advance": "5m"})
        self.assertEqual([p["spec"]["containers"][0]["resources"]["requests"]["cpu"]
                          for p in server.get(PODS)["items"]], ["2"] * 3)
        self.assertEqual(server.get(rollouts + "/x/scale")["status"]["replicas"], 3)
        self.assert_replays(server)
