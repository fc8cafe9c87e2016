"""The Kubernetes API over plain HTTP: what writes mean."""

import copy
import os
import random

from harness import SOURCE
from kube import (APPS, BINDINGS, CLUSTERS, CORE, DEPLOYMENTS, FLEET, JOBS, MAPS, PODS, QUEUES,
                  RELEASE, KubeTest, bare_pod, condition, config_map, deployment, member, names,
                  nodes, patch, version)
from serving import held, job

GATES = [{"name": "example.com/a"}, {"name": "example.com/b"}]
CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
WRONG_VALUES = [None, 1, "", "a/b", True, [], {}, [1], [[]], [{}], {"a": []}]


def phases(listing):
    return {pod["metadata"]["name"]: pod["status"]["phase"] for pod in listing["items"]}


class Writing(KubeTest):
    def test_refusals_have_the_shape_of_the_api_servers_and_change_nothing(self):
        web = deployment("web")
        server = self.serve([nodes(), web])
        one, seq = f"{DEPLOYMENTS}/web", server.get("/v1/events")["seq"]
        self.assertEqual(server.ask("POST", DEPLOYMENTS, web, 409), {
            "kind": "Status", "apiVersion": "v1", "metadata": {}, "status": "Failure",
            "message": 'deployments.apps "web" already exists', "reason": "AlreadyExists",
            "details": {"name": "web", "group": "apps", "kind": "deployments"}, "code": 409})
        for method, path, body, status, reason in [
            ("PUT", one, deployment("web", 2, meta={"resourceVersion": "1"}), 409, "Conflict"),
            ("PUT", one, deployment("web", 2, meta={"uid": "1"}), 409, "Conflict"),
            ("PUT", one, deployment("other"), 400, "BadRequest"),
            ("PUT", one, deployment("web", -1), 422, "Invalid"),
            ("PUT", f"{DEPLOYMENTS}/other", deployment("other"), 404, "NotFound"),
            ("PUT", f"{one}/status", web, 405, "MethodNotAllowed"),
            ("PUT", f"{one}/scale", {"spec": {"replicas": "many"}}, 422, "Invalid"),
            ("POST", DEPLOYMENTS, deployment("a", meta={"namespace": "b"}), 400, "BadRequest"),
            ("POST", DEPLOYMENTS, job("a"), 400, "BadRequest"),
            ("POST", DEPLOYMENTS, [], 400, "BadRequest"),
            ("POST", DEPLOYMENTS, {"metadata": []}, 400, "BadRequest"),
            ("POST", MAPS, {}, 422, "Invalid"),
            ("POST", f"{APPS}/deployments", web, 405, "MethodNotAllowed"),
            ("POST", "/apis/berth.sim/v1/traces", {"metadata": {"name": "t"}}, 422, "Invalid"),
            ("PATCH", one, {}, 415, "UnsupportedMediaType"),
            ("DELETE", one, {"preconditions": {"uid": "1"}}, 409, "Conflict"),
            ("DELETE", one, {"propagationPolicy": "Orphan"}, 422, "Invalid"),
            ("DELETE", f"{CORE}/namespaces/default", None, 403, "Forbidden"),
            ("DELETE", f"{BINDINGS}/web-deployment", None, 409, "Conflict"),
            ("DELETE", f"{CLASSES}/system-node-critical", None, 403, "Forbidden"),
            ("DELETE", f"{CORE}/namespaces/default/events/web-0.pod", None, 403, "Forbidden"),
            ("DELETE", BINDINGS, None, 409, "Conflict"),
            ("DELETE", f"{PODS}?labelSelector=(", None, 400, "BadRequest"),
            ("POST", f"{PODS}/none/eviction", {}, 404, "NotFound"),
            ("POST", f"{PODS}/web-0/eviction", {"deleteOptions": {"preconditions": {"uid": "1"}}},
             409, "Conflict"),
            ("POST", f"{MAPS}?dryRun=Some", config_map("a"), 422, "Invalid"),
            ("POST", member("default") + MAPS, config_map("a", {"berth.sim/cluster": "other"}),
             400, "BadRequest"),
            ("POST", member("default") + BINDINGS, {"metadata": {"name": "a"}}, 403, "Forbidden"),
            ("POST", "/apis", {}, 405, "MethodNotAllowed"),
            ("GET", f"{PODS}/web-0/log", None, 404, "NotFound"),
            ("GET", member("nowhere") + "/api", None, 404, "NotFound"),
        ]:
            with self.subTest(f"{method} {path}"):
                self.assertEqual(server.ask(method, path, body, status)["reason"], reason)
        patch(server, one, [{"op": "test", "path": "/kind", "value": "Job"}], "json", 422)
        patch(server, one, [{"op": "add", "path": "", "value": 1}], "json", 400)
        patch(server, one, {"spec": {"selector": {"matchLabels": {"b": "c"}}}}, status=422)
        patch(server, f"{DEPLOYMENTS}/other", {}, status=404)
        patch(server, one, {"metadata": {"ownerReferences": [{}]}}, "strategic-merge", 400)
        patch(server, f"{one}?fieldManager=a", {"metadata": {"managedFields": []}}, "apply", 400)
        scenario, = names(server.get("/apis/berth.sim/v1/scenarios"))
        server.ask("DELETE", f"/apis/berth.sim/v1/scenarios/{scenario}", status=403)
        wide = {"metadata": {"labels": {f"k{n}": "" for n in range(5001)}}}
        self.assertIn("limit", patch(server, one, wide, "strategic-merge", 422)["message"])
        server.ask("POST", f"{MAPS}?dryRun=All", config_map("a"), 201)
        server.ask("DELETE", one, {"dryRun": ["All"]})
        patch(server, f"{one}?dryRun=All", {"spec": {"replicas": -1}}, status=422)
        self.assertEqual(server.get("/v1/events")["seq"], seq)

    def test_sending_back_what_was_read_changes_nothing(self):
        server = self.serve([nodes(), deployment("web"), held("etl"), bare_pod("probe")])
        server.command({"fail": "node/main-1", "outOfService": True})
        for path in (PODS, DEPLOYMENTS, JOBS, BINDINGS, CLUSTERS, f"{CORE}/nodes",
                     f"{CORE}/namespaces"):
            for item in server.get(path)["items"]:
                name = item["metadata"]["name"]
                self.assertEqual(server.ask("PUT", f"{path}/{name}", item), item)

    def test_a_typed_clients_spelling_starts_no_rollout(self):
        server = self.serve([nodes(), deployment("web", cpu=0.5)])
        web = server.get(f"{DEPLOYMENTS}/web")
        template = web["spec"]["template"]
        template["metadata"]["creationTimestamp"] = None
        for cpu, pods in (("500m", ["web-0"]), ("501m", ["web-0", "web-1"])):
            template["spec"]["containers"][0]["resources"]["requests"]["cpu"] = cpu
            server.ask("PUT", f"{DEPLOYMENTS}/web", web)
            self.assertEqual(names(server.get(PODS)), pods)

    def test_nothing_that_was_only_rendered_is_stored(self):
        server = self.serve([nodes(), deployment("web")])
        server.command({"fail": "node/main-1", "outOfService": True})
        path = f"{CORE}/nodes/main-1"
        node = server.get(path)
        self.assertEqual(condition(node, "Ready")["status"], "Unknown")
        own = {"key": "own", "effect": "NoSchedule"}
        node["spec"]["taints"].append(own)
        server.ask("PUT", path, node)
        server.command({"recover": "node/main-1"})
        node = server.get(path)
        self.assertEqual(node["spec"]["taints"], [own])
        self.assertEqual(condition(node, "Ready")["status"], "True")
        self.assert_replays(server)

    def test_a_nodes_room_can_be_changed(self):
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"},
                "status": {"capacity": {"cpu": "4", "pods": "9"}}}
        server = self.serve([node, deployment("web", cpu=5)])
        both = {"spec": {"unschedulable": True}, "status": {"allocatable": {"cpu": "5"}}}
        self.assertEqual(patch(server, f"{CORE}/nodes/n/status", both)["spec"], {})
        self.assertEqual(phases(server.get(PODS)), {"web-0": "Running"})

    def test_generated_names_pass_over_those_in_use(self):
        server = self.serve([nodes(), config_map("m-0")])
        made = server.ask("POST", MAPS, {"metadata": {"generateName": "m-"}}, 201)
        self.assertEqual(made["metadata"]["name"], "m-1")

    def test_suspension(self):
        server = self.serve([nodes(), held("etl")])
        path = f"{BINDINGS}/etl-job"
        before = server.get(path)
        patch(server, path, {"spec": {"suspension": {"scheduling": "no"}}}, status=422)
        patch(server, path, {"spec": {"clusters": [{"name": "default"}]}}, status=422)
        ranked = patch(server, path, {"metadata": {"labels": {"queue": "a"}},
                                      "spec": {"schedulePriority": {"priority": 7}}})
        self.assertEqual(ranked["status"]["state"], "Suspended")
        self.assertEqual(server.get("/v1/bindings/default/etl-job")["priority"], 7)
        after = patch(server, path, RELEASE, "json")
        self.assertEqual(after["spec"]["clusters"], [{"name": "default", "replicas": 1}])
        self.assertEqual(condition(after, "Scheduled")["status"], "True")
        self.assertEqual(after["status"]["schedulerObservedGeneration"],
                         after["metadata"]["generation"])
        self.assertEqual(len({version(before), version(ranked), version(after)}), 3)
        self.assertEqual(after["metadata"]["uid"], before["metadata"]["uid"])
        self.assertEqual(patch(server, path, RELEASE, "json"), after)
        patch(server, path, {"spec": {"suspension": {"scheduling": True}}}, status=409)
        relabelled = patch(server, path, {"metadata": {"labels": {"queue": "b"}}})
        self.assertEqual(relabelled["status"]["state"], "Running")
        self.assert_replays(server)

    def test_a_jobs_suspend_follows_its_binding(self):
        etl = job("etl")
        etl["spec"]["suspend"] = True
        server = self.serve([nodes(), etl])

        def standing():
            return (server.get(f"{JOBS}/etl")["spec"]["suspend"],
                    server.get(f"{BINDINGS}/etl-job")["status"]["state"])

        for _ in range(2):
            self.assertEqual(standing(), (True, "Suspended"))
            patch(server, f"{BINDINGS}/etl-job", RELEASE, "json")
            patch(server, f"{JOBS}/etl", {"metadata": {"labels": {"a": "b"}}})
            self.assertEqual(standing(), (False, "Running"))
            patch(server, f"{JOBS}/etl", {"spec": {"suspend": True}})
        patch(server, f"{JOBS}/etl", {"spec": {"suspend": False}})
        self.assertEqual(standing(), (False, "Running"))
        self.assert_replays(server)

    def test_every_release_rewrites_the_job(self):
        etl = job("etl")
        etl["spec"]["suspend"] = True
        server = self.serve([nodes(), etl])
        release = {"release": "default/etl-job"}
        record = {key: server.get(f"{BINDINGS}/etl-job")[key] for key in ("apiVersion", "kind")}
        record["metadata"] = {"name": "etl-job"}
        record["spec"] = {"resource": {"apiVersion": "batch/v1", "kind": "Job", "name": "etl",
                                       "namespace": "default"}}

        def change(**merge):
            return {"patch": {"target": "job/etl", "merge": merge}}

        def standing():
            return (server.get(f"{JOBS}/etl")["spec"]["suspend"],
                    server.get(f"{BINDINGS}/etl-job")["status"]["state"])

        relabel = change(metadata={"labels": {"a": "b"}})
        for lift in (release, [release, relabel], {"apply": record}):
            for hold in (change(spec={"suspend": True}), {"apply": etl}):
                server.command(lift)
                self.assertEqual(standing(), (False, "Running"))
                server.command(hold)
                self.assertEqual(standing(), (True, "Suspended"))
                lift = release
        self.assert_replays(server)

    def test_a_jobs_template_is_fixed_once_it_has_started(self):
        server = self.serve(SOURCE / "scenarios/quota.yaml")
        moved = {"spec": {"template": {"spec": {"tolerations": [{"operator": "Exists"}]}}}}
        back = {"spec": {"template": {"spec": {"tolerations": None}}}}
        plain, queued = job("plain"), job("queued")
        queued["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "speech"}
        for made in (plain, queued):
            made["spec"]["suspend"] = True
            server.ask("POST", JOBS, made, 201)
        patch(server, f"{JOBS}/queued", moved, status=422)
        patch(server, f"{JOBS}/plain", moved)
        server.command({"release": "default/plain-job"})
        patch(server, f"{JOBS}/plain", back, status=422)
        patch(server, f"{JOBS}/plain", {"spec": {"suspend": True}})
        patch(server, f"{JOBS}/plain", back, status=422)
        server.command([{"delete": "job/plain"}, {"apply": plain},
                        {"patch": {"target": "job/plain", "merge": back}}])

    def test_a_job_that_kueue_rejects_stays_suspended(self):
        server = self.serve(SOURCE / "scenarios/quota.yaml")
        queued = job("a", notes={"admission-checks": "c"})
        queued["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "speech"}
        queued["spec"]["suspend"] = True
        server.ask("POST", JOBS, queued, 201)
        server.ask("PUT", "/v1/bindings/default/a-job/checks/c", {"state": "Rejected"})
        self.assertIs(server.get(f"{JOBS}/a")["spec"]["suspend"], True)

    def test_an_eviction_is_a_disruption_and_a_deletion_is_not(self):
        server = self.serve([nodes()])
        patient = job("a")
        rule = {"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}
        patient["spec"].update(backoffLimit=0, podFailurePolicy={"rules": [rule]})
        server.ask("POST", JOBS, patient, 201)
        server.ask("POST", f"{PODS}/a-0/eviction", {}, 201)
        server.command({"advance": "5m"})
        server.ask("DELETE", f"{PODS}/a-1")
        server.command({"advance": "5m"})
        conditions = server.get(f"{JOBS}/a")["status"]["conditions"]
        self.assertEqual([each["reason"] for each in conditions], ["BackoffLimitExceeded"])
        self.assert_replays(server)

    def test_kueue_clears_suspend_when_it_admits(self):
        server = self.serve(SOURCE / "scenarios/quota.yaml")
        for name, cpu, waits in (("small", 1, False), ("vast", 1000, True)):
            queued = job(name, cpu)
            queued["metadata"]["labels"] = {"kueue.x-k8s.io/queue-name": "speech"}
            queued["spec"]["suspend"] = True
            self.assertEqual(server.ask("POST", JOBS, queued, 201)["spec"]["suspend"], waits)

    def test_a_binding_goes_only_with_its_workload(self):
        server = self.serve([nodes(), held("etl")])
        path = f"{BINDINGS}/etl-job"
        server.ask("DELETE", path, status=409)
        labelled = patch(server, path, {"metadata": {"labels": {"queue": "a"}}})
        self.assertIn("delete Job etl", server.ask("DELETE", path, status=409)["message"])
        self.assertEqual(server.get(path), labelled)

    def test_a_pod_that_no_member_has_gets_a_version_for_each_change(self):
        meta = {"annotations": {"berth.sim/suspend": "true"}}
        server = self.serve([nodes(), bare_pod("a", meta)])
        before = server.get(f"{PODS}/a")
        patch(server, f"{PODS}/a", {"metadata": {"labels": {"a": "b"}}})
        server.ask("PUT", f"{PODS}/a", before, 409)

    def test_what_came_into_a_watch_can_be_written_back(self):
        server = self.serve(FLEET)
        watch = self.watch(server, f"{CORE}/nodes")
        server.command({"delete": "cluster/west"})
        node = watch.next()[1]
        node["spec"]["unschedulable"] = True
        server.ask("PUT", f"{CORE}/nodes/east-0", node)
        server.ask("PUT", f"{CORE}/nodes/east-0", node, 409)

    def test_a_label_sends_no_binding_anywhere(self):
        server = self.serve([*(nodes(name=name, cluster=name) for name in "ab"), job("etl")])
        labelled = patch(server, f"{BINDINGS}/etl-job", {"metadata": {"labels": {"a": "b"}}})
        self.assertEqual(labelled["status"]["state"], "Unmatched")

    def test_removing_a_pods_gates_lets_that_pod_go(self):
        server = self.serve(FLEET)
        server.ask("POST", DEPLOYMENTS, deployment("web", 3, schedulingGates=GATES), 201)
        pods = member("east") + PODS
        uid = server.get(f"{pods}/web-1")["metadata"]["uid"]
        first_gate = [{"op": "remove", "path": "/spec/schedulingGates/0"}]
        pod = patch(server, f"{pods}/web-1", first_gate, "json")
        self.assertEqual(pod["spec"]["schedulingGates"], GATES[1:])
        patch(server, f"{pods}/web-1", {"spec": {"schedulingGates": GATES}}, status=422)
        pod = patch(server, f"{pods}/web-1", first_gate, "json")
        self.assertEqual(pod["metadata"]["uid"], uid)
        self.assertEqual(pod["metadata"]["ownerReferences"][0]["uid"],
                         server.get(f"{DEPLOYMENTS}/web")["metadata"]["uid"])
        self.assertEqual(phases(server.get(pods)), {"web-0": "Pending", "web-1": "Running"})
        self.assert_replays(server)

    def test_a_bare_pod_is_one_object_from_suspension_to_exit(self):
        meta = {"annotations": {"berth.sim/suspend": "true"}}
        server = self.serve([nodes()])
        watch = self.watch(server, PODS)
        server.ask("POST", PODS, bare_pod("probe", meta, schedulingGates=GATES), 201)
        patch(server, f"{BINDINGS}/probe-pod", RELEASE, "json")
        pod = patch(server, f"{PODS}/probe", {"spec": {"schedulingGates": None}})
        self.assertEqual(pod["status"]["phase"], "Running")
        self.assertIn("deletionTimestamp", server.ask("DELETE", f"{PODS}/probe")["metadata"])
        server.command({"advance": "30s"})
        self.assertEqual([kind for kind, _ in watch.take(5)],
                         ["ADDED", *["MODIFIED"] * 3, "DELETED"])

    def test_a_member_cannot_change_what_is_the_control_planes(self):
        server = self.serve(FLEET)
        server.ask("POST", DEPLOYMENTS, deployment("web", 3), 201)
        copy = member("west") + f"{DEPLOYMENTS}/web"
        self.assertEqual(server.get(copy)["spec"]["replicas"], 1)
        patch(server, copy, {"spec": {"replicas": 2}}, status=403)
        server.ask("DELETE", copy, status=403)
        for name in ("east", "west"):
            server.ask("POST", member(name) + MAPS, config_map("own", of=name), 201)
        self.assertEqual(server.get(member("west") + f"{MAPS}/own")["data"], {"of": "west"})
        self.assertEqual(names(server.get(MAPS)), [])
        server.ask("POST", member("east") + JOBS, job("own"), 201)
        patch(server, f"{BINDINGS}/own-job", {"metadata": {"labels": {"a": "b"}}}, status=403)

    def test_deleting_a_collection_and_a_namespace(self):
        server = self.serve([nodes(), job("etl", namespace="batch"), config_map("a", {"x": "1"}),
                             config_map("b")])
        self.assertEqual(names(server.ask("DELETE", f"{MAPS}?labelSelector=x")), ["a"])
        self.assertEqual(names(server.get(MAPS)), ["b"])
        server.ask("DELETE", f"{CORE}/namespaces/batch")
        self.assertEqual(server.get("/v1/bindings")["items"], [])
        self.assertEqual(names(server.get(f"{CORE}/namespaces/batch/pods")), ["etl-0"])
        self.assertEqual(names(server.get(f"{CORE}/namespaces")), ["default", "kube-system"])
        patch(server, f"{MAPS}/b", {"data": {"a": "b"}})
        self.assert_replays(server)

    def test_what_was_implied_keeps_its_uid_when_written(self):
        server = self.serve(FLEET)
        for path in (f"{CLUSTERS}/east", f"{CORE}/namespaces/batch"):
            uid = server.get(path)["metadata"]["uid"]
            labelled = patch(server, path, {"metadata": {"labels": {"a": "b"}}})["metadata"]
            self.assertEqual((labelled["uid"], labelled["labels"]["a"]), (uid, "b"))

    def test_custom_kinds(self):
        server = self.serve(FLEET)
        definition = server.get(f"{DEFINITIONS}/queues.scheduling.example.com")
        self.assertEqual(condition(definition, "Established")["status"], "True")
        definition["spec"]["versions"][0]["subresources"] = {"status": {}}
        server.ask("PUT", f"{DEFINITIONS}/queues.scheduling.example.com", definition)
        both = {"spec": {"weight": 2}, "status": {"open": True}}
        self.assertNotIn("status", patch(server, f"{QUEUES}/research", both))
        both["spec"]["weight"] = 3
        queue = patch(server, f"{QUEUES}/research/status", both)
        self.assertEqual((queue["spec"], queue["status"]), ({"weight": 2}, {"open": True}))
        patch(server, f"{QUEUES}/research", {}, "strategic-merge", 415)
        server.kill()
        server = self.serve()
        self.assertEqual(server.get(f"{QUEUES}/research"), queue)
        server.ask("DELETE", f"{DEFINITIONS}/queues.scheduling.example.com")
        server.get(QUEUES, 404)
        server.ask("POST", DEFINITIONS, {**definition, "metadata": {"name": "queues"}}, 422)
        server.ask("POST", DEFINITIONS, definition, 201)
        self.assertEqual(names(server.get(QUEUES)), [])
        self.assert_replays(server)

    def test_finalizers_hold_a_custom_object(self):
        server = self.serve(FLEET)
        path = f"{QUEUES}/research"

        def finalize(*names, status=200):
            return patch(server, path, {"metadata": {"finalizers": names}}, status=status)

        finalize("example.com/a", "example.com/b")
        going = server.ask("DELETE", path)
        self.assertIn("deletionTimestamp", going["metadata"])
        server.command({"advance": "1m"})
        self.assertEqual(server.stop(), 0)
        server = self.serve()
        watch = self.watch(server, f"{QUEUES}?resourceVersion={version(going)}")
        self.assertEqual(server.ask("DELETE", path), going)
        finalize("example.com/a", "example.com/c", status=422)
        self.assertIn("deletionTimestamp", finalize("example.com/b")["metadata"])
        finalize()
        server.get(path, 404)
        self.assertEqual(watch.take(2), [("MODIFIED", "research"), ("DELETED", "research")])
        self.assert_replays(server)

    def test_every_reply_to_a_held_deletion_has_its_mark(self):
        server = self.serve(FLEET)
        path = f"{QUEUES}/research"
        held_back = patch(server, path, {"metadata": {"finalizers": ["example.com/a"]}})
        self.assertIn("deletionTimestamp", server.ask("DELETE", f"{path}?dryRun=All")["metadata"])
        self.assertEqual(server.get(path), held_back)
        swept = server.ask("DELETE", f"{QUEUES}?fieldSelector=metadata.name%3Dresearch")["items"]
        self.assertEqual([item["metadata"]["deletionTimestamp"] for item in swept],
                         [server.get(path)["metadata"]["deletionTimestamp"]])

    def test_finalizers_are_a_list_of_strings(self):
        server = self.serve(FLEET)
        for odd in ({"a": 1}, "a", [1], [["a"]]):
            server.ask("POST", QUEUES, {"metadata": {"name": "a", "finalizers": odd}}, 422)
            patch(server, f"{QUEUES}/research", {"metadata": {"finalizers": odd}}, status=422)

    def test_a_command_names_a_custom_kind_as_its_manifest_does(self):
        server = self.serve(FLEET)
        patch(server, f"{QUEUES}/research", {"metadata": {"finalizers": ["example.com/a"]}})
        refusal = server.command({"delete": "queues.scheduling.example.com/research"}, 404)
        self.assertIn("as in its manifest", refusal["message"])
        server.command({"delete": "Queue.scheduling.example.com/research"})
        server.get(f"{QUEUES}/research", 404)

    def test_what_a_deletion_ignores_is_warned_of(self):
        server = self.serve([nodes(), *(bare_pod(name, {"finalizers": ["example.com/a"]})
                                        for name in "ab")])
        server.ask("DELETE", f"{PODS}?dryRun=All")
        self.assertEqual(server.reply.getheader("Warning").count("finalizers"), 1)
        server.ask("DELETE", f"{PODS}/a?gracePeriodSeconds=0")
        self.assertRegex(server.reply.getheader("Warning"), "gracePeriodSeconds.*finalizers")

    def test_managers_own_what_they_apply(self):
        server = self.serve([nodes()])

        def apply(manager, status=200, **data):
            path = f"{MAPS}/m?fieldManager={manager}"
            return patch(server, path, config_map("m", **data), "apply", status)

        first = apply("one", 201, a="1", b="1")
        self.assertEqual(apply("one", a="1", b="1"), first)
        self.assertEqual(apply("two", b="1", c="2")["data"], {"a": "1", "b": "1", "c": "2"})
        self.assertIn('conflict with "one": .data.a', apply("two", 409, a="2")["message"])
        self.assertEqual(apply("one")["data"], {"b": "1", "c": "2"})
        self.assertEqual(apply("one&force=true", c="1")["data"], {"b": "1", "c": "1"})
        self.assertEqual(apply("two")["data"], {"c": "1"})
        apply("", 422)
        for manager, finalizers, wanted in (("a", ["a/a"], ["a/a"]), ("b", ["b/b"], ["b/b", "a/a"]),
                                            ("a", None, ["b/b"])):
            config = {"metadata": {"finalizers": finalizers} if finalizers else {}}
            got = patch(server, f"{MAPS}/m?fieldManager={manager}", config, "apply")
            self.assertCountEqual(got["metadata"]["finalizers"], wanted)


def places(tree):
    for key, child in list(tree.items() if isinstance(tree, dict) else enumerate(tree)):
        yield tree, key
        if isinstance(child, (dict, list)):
            yield from places(child)


class Slips(KubeTest):
    def test_a_value_of_the_wrong_type_is_refused_or_can_be_read_back(self):
        draw = random.Random(1)
        server = self.serve(FLEET)
        patch(server, f"{DEPLOYMENTS}/web?fieldManager=a", deployment("web", 3), "apply", 201)
        server.ask("POST", PODS, bare_pod("probe"), 201)
        paths = [DEPLOYMENTS, PODS, BINDINGS, CLUSTERS, QUEUES, DEFINITIONS, f"{CORE}/namespaces",
                 f"{CORE}/events", member("east") + PODS, member("east") + f"{CORE}/nodes"]
        samples = [(path, server.get(path)["items"][0]) for path in paths]
        table = {"Accept": "application/json;as=Table;v=v1;g=meta.k8s.io"}
        for _ in range(int(os.environ.get("SEEDS", 4)) * 150):
            path, sample = draw.choice(samples)
            body = copy.deepcopy(sample)
            del body["metadata"]["resourceVersion"], body["metadata"]["uid"]
            parent, key = draw.choice(list(places(body)))
            parent[key] = draw.choice(WRONG_VALUES)
            one = f"{path}/{sample['metadata']['name']}?fieldManager={draw.choice('ab')}&force=1"
            method, target, media = draw.choice([
                ("POST", path, "json"), ("PUT", one, "json"), ("PATCH", one, "merge-patch+json"),
                ("PATCH", one, "strategic-merge-patch+json"), ("PATCH", one, "apply-patch+yaml")])
            if media.startswith("apply") and isinstance(body["metadata"], dict):
                body["metadata"].pop("managedFields", None)
            status, _ = server.send(method, target, body, {"Content-Type": f"application/{media}"})
            self.assertLess(status, 500, body)
            for read in (path, f"{path}?labelSelector=a", QUEUES, QUEUES.removesuffix("/queues")):
                self.assertIn(server.send("GET", read, None, table)[0], (200, 404), body)
