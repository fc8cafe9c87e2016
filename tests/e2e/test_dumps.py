"""A recorded dump, changed in the ways in which real ones differ from it."""

import copy
import json
import lzma

from harness import SOURCE, BerthTest, Json, job, named, own, pool, requested

RECORDED = lzma.decompress((SOURCE / "tests/recordings/dump.json.xz").read_bytes())
WHEN = "2030-01-01T00:00:00Z"
CLUSTER = "berth.sim/cluster"


class DumpTest(BerthTest):
    def setUp(self) -> None:
        super().setUp()
        self.items = json.loads(RECORDED)["items"]

    def all(self, kind: str, prefix: str = "") -> list[Json]:
        return [
            i for i in self.items if i["kind"] == kind and i["metadata"]["name"].startswith(prefix)
        ]

    def one(self, kind: str, prefix: str) -> Json:
        return self.all(kind, prefix)[0]

    def drop(self, kind: str) -> None:
        self.items = [i for i in self.items if i["kind"] != kind]

    def result(self, *more: Json) -> Json:
        return self.json("run", "--strict", self.write([*self.items, *more]))

    def warnings(self, *more: Json) -> str:
        return self.berth("run", self.write([*self.items, *more])).stderr

    def places(self, *more: Json) -> Json:
        return {p["name"]: p["node"] for p in self.result(*more)["pods"]}


class Owners(DumpTest):
    def test_an_operators_deployment_may_follow_its_replica_sets(self) -> None:
        before = self.places()
        operator = {"kind": "Shop", "name": "shop", "controller": True}
        self.one("Deployment", "web")["metadata"]["ownerReferences"] = [operator]
        self.items.reverse()
        self.assertEqual(self.places(), before)

    def test_the_age_of_what_runs_is_no_wait(self) -> None:
        self.one("Deployment", "web")["metadata"]["creationTimestamp"] = "2020-01-01T00:00:00Z"
        self.assertLess(self.result()["summary"]["wait"]["max"], 3600)

    def test_a_pod_that_leaves_its_selector_is_replaced(self) -> None:
        pod = self.one("Pod", "web")["metadata"]
        merge = {"metadata": {"labels": dict.fromkeys(pod["labels"], "other")}}
        steps = [
            {"patch": {"target": f"pod/shop/{pod['name']}", "merge": merge}},
            {"expect": {"pod": f"shop/{pod['name']}", "binding": f"shop/{pod['name']}-pod"}},
            {"expect": {"pod": "shop/web-0", "binding": "shop/web-deployment"}},
        ]
        self.assertEqual(self.warnings(own("Scenario", "debug", steps=steps)), "")

    def test_only_a_controller_adopts(self) -> None:
        self.one("Pod", "web")["metadata"]["ownerReferences"][0]["controller"] = False
        self.assertIn("shop/web-0", self.places())

    def test_missing_replica_sets_are_warned_of(self) -> None:
        self.drop("ReplicaSet")
        self.assertEqual(self.warnings().count("dump replicasets too"), 1)
        self.drop("Deployment")
        self.assertEqual(self.warnings(), "")

    def test_an_owner_that_is_being_deleted_makes_no_pod(self) -> None:
        self.one("Deployment", "web")["metadata"]["deletionTimestamp"] = WHEN
        self.items.remove(self.one("Pod", "web"))
        self.assertNotIn("shop/web-0", self.places())

    def test_a_second_stored_version_is_not_rolled_out(self) -> None:
        web = copy.deepcopy(self.one("Deployment", "web"))
        web["spec"]["template"]["spec"]["containers"][0]["image"] = "web:next"
        self.assertIn("to roll it out, remove its uid", self.warnings(web))


class Manifests(DumpTest):
    """Those that name an object of the dump."""

    LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

    def setUp(self) -> None:
        super().setUp()
        self.one("Deployment", "web")["metadata"]["annotations"] = {}

    def web(self, container: Json | None = None, **spec: object) -> Json:
        if container:
            stored = self.one("Deployment", "web")["spec"]["template"]["spec"]["containers"][0]
            spec["template"] = {"spec": {"containers": [{"name": stored["name"], **container}]}}
        meta = {"name": "web", "namespace": "shop", "creationTimestamp": None}
        return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": meta, "spec": spec}

    def pods(self, result: Json) -> list[str]:
        return [p["state"] for p in result["pods"] if p["binding"] == "shop/web-deployment"]

    def test_what_is_there_already_changes_nothing(self) -> None:
        spec = copy.deepcopy(self.one("Deployment", "web")["spec"])
        requests = spec["template"]["spec"]["containers"][0]["resources"]["requests"]
        requests["cpu"] = int(requests["cpu"].removesuffix("m")) / 1000
        del spec["replicas"], spec["template"]["spec"]["dnsPolicy"]
        self.assertEqual(self.places(self.web(**spec)), self.places())

    def test_it_rolls_out_in_either_order(self) -> None:
        huge = self.web({"resources": {"requests": {"cpu": 500}, "limits": None}})
        after = self.result(huge)
        self.assertEqual(set(self.pods(after)), {"Running", "Pending"})
        self.items.insert(0, huge)
        self.assertEqual(self.result(), after)

    def test_a_field_of_the_last_applied_manifest_goes(self) -> None:
        meta = self.one("Deployment", "web")["metadata"]
        meta["annotations"] = {self.LAST_APPLIED: json.dumps(self.web(replicas=5))}
        self.assertEqual(self.pods(self.result(self.web())), ["Running"])

    def test_as_does_one_of_the_manifest_before(self) -> None:
        self.assertEqual(len(self.pods(self.result(self.web(replicas=2)))), 2)
        self.assertEqual(len(self.pods(self.result(self.web(replicas=2), self.web()))), 1)

    def test_it_finds_the_dump_of_a_sole_member(self) -> None:
        dump, two = self.write(self.items), self.write([self.web(replicas=2)], "web.json")
        self.assertEqual(len(self.pods(self.json("run", "--cluster", f"east={dump}", two))), 2)
        both = "--cluster", f"east={dump}", "--cluster", f"west={dump}"
        self.assertIn("selector: Required", self.berth("run", *both, two, status=2).stderr)

    def test_what_the_api_server_would_refuse(self) -> None:
        labels = {"matchLabels": {"more": "a"}}
        relabelled = {"metadata": {"labels": labels["matchLabels"]}}
        for web, fault in (
            (self.web(replicas=-1), "spec.replicas: Invalid value"),
            (self.web(selector=labels, template=relabelled), "spec.selector: Invalid value"),
            (self.web(template={"spec": {"priorityClassName": "none"}}), "no PriorityClass"),
            (self.web(template={"spec": {"containers": [{}]}}), "merge key: name"),
        ):
            files = self.write(self.items), self.write([web], "web.json")
            said = self.berth("validate", *files, status=2).stderr
            self.assertRegex(said, rf"^\S+web.json:\d+:\d+: Deployment shop/web: .*{fault}.*\n$")


class Classes(DumpTest):
    def priorities(self) -> Json:
        return {b["name"]: b["priority"] for b in self.result(job("new", {}))["bindings"]}

    def test_the_default_class_is_inferred(self) -> None:
        before = self.priorities()
        self.drop("PriorityClass")
        self.assertEqual(self.priorities(), before)
        self.assertEqual(before["default/new-job"], 100)

    def test_there_is_no_default_if_some_pod_has_no_class(self) -> None:
        self.drop("PriorityClass")
        del self.one("Pod", "toolbox")["spec"]["priorityClassName"]
        self.assertEqual(self.priorities()["default/new-job"], 0)

    def test_a_priority_cannot_stand_against_the_default_class(self) -> None:
        path = self.write([*self.items, job("new", {}, priority=5000)])
        self.assertIn("PriorityClass standard gives 100", self.berth("run", path, status=2).stderr)

    def test_a_job_that_has_ended_needs_no_class(self) -> None:
        self.one("Job", "backfill")["spec"]["template"]["spec"]["priorityClassName"] = "gone"
        self.assertEqual(self.warnings(), "")

    def test_a_runtime_class_is_inferred(self) -> None:
        for owner in self.all("Deployment", "web") + self.all("ReplicaSet", "web"):
            owner["spec"]["template"]["spec"]["runtimeClassName"] = "sandbox"
        for pod in self.all("Pod", "web"):
            pod["spec"].update(
                runtimeClassName="sandbox", overhead={"cpu": "250m"}, nodeSelector={"boxed": "yes"}
            )
            pod["spec"]["tolerations"].append({"key": "boxed", "operator": "Exists"})
        node = self.one("Node", "worker-c3")
        node["metadata"]["labels"]["boxed"] = "yes"
        node["spec"]["taints"] = [{"key": "boxed", "effect": "NoSchedule"}]
        before = requested(self.result())["cpu"]
        result = self.result(job("new", {"cpu": 1}, runtimeClassName="sandbox"))
        self.assertEqual(named(result["pods"])["default/new-0"]["node"], "worker-c3")
        self.assertEqual(requested(result)["cpu"], before + 1.25)


class Budgets(DumpTest):
    def test_the_status_is_taken_as_given(self) -> None:
        budget, pod = self.one("PodDisruptionBudget", "web"), self.one("Pod", "web")
        drain = own("Scenario", "drain", steps=[{"drain": "node/" + pod["spec"]["nodeName"]}])
        pod["metadata"]["labels"].update(team="shop", twin="shop")
        for selector in [
            budget["spec"]["selector"],
            {"matchLabels": {"team": "shop"}},
            {"matchExpressions": [{"key": "team", "operator": "Exists"}]},
            {"matchExpressions": [{"key": "team", "operator": "In", "values": ["shop", "till"]}]},
        ]:
            for allowed in 0, 1:
                budget["spec"]["selector"] = selector
                budget["status"]["disruptionsAllowed"] = allowed
                stays = "shop/" + pod["metadata"]["name"] in self.places(drain)
                self.assertEqual(stays, not allowed, selector)


class Preemption(BerthTest):
    def test_one_that_is_under_way_goes_on(self) -> None:
        def stored(name: str, priority: int, node: str | None, **status: object) -> Json:
            spec = job(name, {"cpu": 1}, priority=priority, nodeName=node)["spec"]["template"]
            head = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "uid": name}}
            return {**head, **spec, "status": status}

        chosen = {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}
        victim = stored("victim", 5, "main-1", phase="Running", conditions=[chosen])
        victim["metadata"]["deletionTimestamp"] = WHEN
        objects = [
            pool("main", 2, {"cpu": 1}),
            stored("lowest", 1, "main-0", phase="Running"),
            victim,
            stored("urgent", 9, None, phase="Pending", nominatedNodeName="main-1"),
        ]
        result = self.json("run", "--strict", self.write(objects))
        self.assertEqual(named(result["pods"])["default/urgent"]["node"], "main-1")
        self.assertEqual(result["summary"]["preemption"]["podVictims"], 0)


class Members(DumpTest):
    def fleet(self, *objects: Json, status: int = 0) -> str:
        dump = self.write(self.items, "dump.json")
        members = ["--cluster", f"east={dump}", "--cluster", f"west={dump}"]
        return self.berth("run", *members, self.write(list(objects)), status=status).stderr

    def test_a_resident_whose_node_is_in_two_members(self) -> None:
        self.assertIn("both east and west have a node", self.fleet(self.one("Pod", "toolbox")))

    def test_a_class_holds_only_in_its_member(self) -> None:
        metadata = {"name": "rare", "labels": {"berth.sim/cluster": "east"}}
        rare = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": metadata}
        for member, status in ("east", 0), ("west", 2):
            label = {"labels": {"berth.sim/cluster": member}}
            said = self.fleet(rare, job("a", {}, 1, label, priorityClassName="rare"), status=status)
        self.assertTrue(said.endswith("no PriorityClass with name rare was found\n"), said)

    def test_a_decision_for_an_absent_member(self) -> None:
        spec = {
            "resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "far"},
            "replicas": 1,
            "clusters": [{"name": "north", "replicas": 1}],
        }
        binding = own("ResourceBinding", "far-deployment", **spec)
        binding["apiVersion"] = "work.karmada.io/v1alpha2"
        self.assertIn("member north is not in the input", self.fleet(binding))

    def test_a_flag_that_names_no_cluster_is_blamed(self) -> None:
        cluster = {**own("Cluster", "east"), "apiVersion": "cluster.karmada.io/v1alpha1"}
        self.assertIn('--cluster: it belongs to member "west"', self.fleet(cluster, status=2))

    def test_a_member_needs_a_plain_name(self) -> None:
        said = self.berth("run", "--cluster", "East Side=a.json", status=2).stderr
        self.assertIn("cannot name a member", said)


class Orphans(BerthTest):
    """A paused member that loses its assignment while a dump shows it in mid-rollout."""

    def pods_kept(self, old_pods: int) -> int:
        def stored(version: str, kind: str, name: str, owner: Json | None, **spec: object) -> Json:
            meta: Json = {"name": name, "uid": name}
            if owner:
                reference = {"kind": owner["kind"], **owner["metadata"], "controller": True}
                meta["ownerReferences"] = [{"apiVersion": "apps/v1", **reference}]
            return {"apiVersion": version, "kind": kind, "metadata": meta, "spec": spec}

        def pods_of(image: str, **labels: str) -> Json:
            labels["app"] = "web"
            spec = {"containers": [{"name": "main", "image": image}]}
            template = {"metadata": {"labels": labels}, "spec": spec}
            return {"replicas": 1, "selector": {"matchLabels": labels}, "template": template}

        web = stored("apps/v1", "Deployment", "web", None, **pods_of("new"))
        objects = [web]
        for image, count in (("old", old_pods), ("new", 1)):
            spec = pods_of(image, **{"pod-template-hash": image})
            replicas = stored("apps/v1", "ReplicaSet", image, web, **spec)
            for i in range(count):
                pod = stored("v1", "Pod", f"{image}-{i}", replicas, **spec["template"]["spec"])
                pod["spec"]["nodeName"] = "a-0"
                pod["metadata"]["labels"] = {**spec["selector"]["matchLabels"], CLUSTER: "a"}
                objects.append(pod)
            replicas["metadata"]["labels"] = {CLUSTER: "a"}
            objects.append(replicas)
        policy = {
            "resourceSelectors": [{"apiVersion": "apps/v1", "kind": "Deployment"}],
            "placement": {"clusterAffinity": {"clusterNames": ["b"]}},
            "suspension": {"dispatchingOnClusters": {"clusterNames": ["a"]}},
        }
        version = "policy.karmada.io/v1alpha1"
        objects.append(stored(version, "PropagationPolicy", "p", None, **policy))
        objects += [pool(name, 1, {"pods": 9}, cluster=name) for name in "ab"]
        pods = self.json("run", self.write(objects))["pods"]
        return sum(pod["cluster"] == "a" for pod in pods)

    def test_it_keeps_its_surge_and_no_more(self) -> None:
        self.assertEqual(self.pods_kept(old_pods=1), 2)
        self.assertEqual(self.pods_kept(old_pods=4), 2)
