"""The Kubernetes API over plain HTTP: discovery, lists, and how objects are shown."""

from urllib.parse import quote

import harness
from kube import (APPS, BINDINGS, CLUSTERS, CORE, DEPLOYMENTS, FLEET, JOBS, MAPS, PODS, KubeTest,
                  bare_pod, condition, config_map, deployment, member, names, nodes, patch, version)
from serving import CONTEST, TRAIN, held, job

PROTOBUF = "application/vnd.kubernetes.protobuf"


class Reading(KubeTest):
    def test_media_types(self):
        server = self.serve([nodes()])
        both = {"Accept": f"{PROTOBUF}, application/json"}
        self.assertEqual(names(server.get(f"{CORE}/nodes", headers=both)), ["main-0", "main-1"])
        server.get(f"{CORE}/nodes", 406, {"Accept": PROTOBUF})
        refusal = server.ask("POST", MAPS, b"k8s\0\n", 415, {"Content-Type": PROTOBUF})
        self.assertIn("application/json", refusal["message"])
        brief = {"Accept": "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"}
        item = server.get(f"{CORE}/nodes", headers=brief)["items"][0]
        self.assertEqual(set(item), {"kind", "apiVersion", "metadata"})

    def test_selectors_and_pages(self):
        server = self.serve([nodes(), *(config_map(f"m{n}", {"odd": str(n % 2)}) for n in range(7)),
                             job("etl"), deployment("web", 2, 7)])
        seen, versions, token = [], set(), ""
        while token is not None:
            page = server.get(f"{MAPS}?limit=2&labelSelector=odd%3D0&continue={token}")
            seen.append(names(page))
            versions.add(version(page))
            token = page["metadata"].get("continue")
            server.ask("POST", MAPS, config_map(f"later{len(seen)}"), 201)
        self.assertEqual((seen, len(versions)), ([["m0", "m2"], ["m4", "m6"]], 1))
        self.assertEqual(names(server.get(f"{PODS}?labelSelector=job-name")), ["etl-0"])
        on_node = server.get(f"{PODS}?fieldSelector=spec.nodeName%3Dmain-1")
        self.assertEqual(names(on_node), ["web-0"])
        for query in ("continue=x", "limit=-1", "fieldSelector=spec.x%3D1", "resourceVersion=x",
                      "watch=1&resourceVersion=x", "watch=1&sendInitialEvents=x",
                      *("labelSelector=" + quote(s) for s in ("a in b", "a is b", "a=-", "a>b"))):
            server.get(f"{PODS}?{query}", 400)
        old, = versions
        server.get(f"{MAPS}?resourceVersion={old}")
        server.get(f"{MAPS}?resourceVersion={old}&resourceVersionMatch=Exact", 410)
        server.get(f"{MAPS}?resourceVersion=999999", 410)

    def test_what_describe_asks_of_a_large_fleet(self):
        posted = {"apiVersion": "v1", "kind": "Event", "involvedObject": {"name": "web"},
                  "metadata": {"name": "note", "namespace": "default"}}
        server = self.serve([nodes(10_001), deployment("web", 12), posted,
                             bare_pod("pinned", nodeName="main-0"), bare_pod("big", cpu=99),
                             bare_pod("lost", nodeName="absent")])
        about, on = f"{CORE}/events?fieldSelector=involvedObject.name%3D", \
            f"{PODS}?fieldSelector=spec.nodeName%3D"
        wanted = {about + "web": ["note", "web-deployment.workload"],
                  about + "web-1": ["web-1.pod"],
                  about + "web-deployment": ["web-deployment.binding"],
                  on + "main-0": ["pinned", "web-0"], on + "absent": ["lost"], on: ["big"]}
        for _ in ("from the few that may match", "from all, which a watch keeps"):
            self.assertEqual({path: names(server.get(path)) for path in wanted}, wanted)
            self.watch(server, about + "none")

    def test_a_dumps_pod_keeps_its_start(self):
        date = "2020-11-02T08:00:00Z"
        resident = bare_pod("old", {"uid": "1", "creationTimestamp": date}, nodeName="main-0")
        resident["status"] = {"phase": "Running", "startTime": date}
        server = self.serve([nodes(), resident])
        status = patch(server, f"{PODS}/old", {"metadata": {"labels": {"a": "b"}}})["status"]
        self.assertEqual(status["startTime"], date)
        self.assertEqual(status["containerStatuses"][0]["state"], {"running": {"startedAt": date}})

    def test_objects_keep_what_was_written_and_their_identity(self):
        server = self.serve([nodes(), held("etl", copies=2)])
        written = deployment("web", 2, meta={"annotations": {"note": "<b>\n"}})
        made = server.ask("POST", DEPLOYMENTS, written, 201)
        self.assertEqual(made["spec"]["template"], written["spec"]["template"])
        self.assertEqual(made["metadata"]["annotations"], {"note": "<b>\n"})
        paths = (PODS, DEPLOYMENTS, JOBS, BINDINGS, f"{CORE}/nodes", f"{CORE}/events")
        before = [server.get(path)["items"] for path in paths]
        uids = [item["metadata"]["uid"] for items in before for item in items]
        self.assertEqual(len(set(uids)), len(uids))
        server.kill()
        server = self.serve()
        self.assertEqual([server.get(path)["items"] for path in paths], before)
        server.ask("DELETE", f"{DEPLOYMENTS}/web")
        self.assertNotIn(server.ask("POST", DEPLOYMENTS, written, 201)["metadata"]["uid"], uids)

    def test_annotations_are_strings_though_written_bare(self):
        meta = {"annotations": {"berth.sim/run-for": 9}}
        server = self.serve([nodes(), deployment("a", meta=meta)])
        self.assertEqual(server.get(f"{DEPLOYMENTS}/a")["metadata"]["annotations"],
                         {"berth.sim/run-for": "9"})

    def test_a_binding_names_its_workload_and_needs(self):
        server = self.serve([nodes(), held("etl", cpu="1500m", nodeSelector={"disk": "ssd"})])
        spec = server.get(f"{BINDINGS}/etl-job")["spec"]
        self.assertEqual(spec["resource"]["uid"], server.get(f"{JOBS}/etl")["metadata"]["uid"])
        self.assertEqual(spec["replicaRequirements"],
                         {"resourceRequest": {"cpu": "1500m"}, "namespace": "default",
                          "nodeClaim": {"nodeSelector": {"disk": "ssd"}}})

    def test_a_cluster_counts_its_ready_nodes(self):
        server = self.serve([nodes(3)])
        server.command({"fail": "node/main-1", "outOfService": True})
        self.assertEqual(server.get(f"{CLUSTERS}/default")["status"]["nodeSummary"],
                         {"totalNum": 3, "readyNum": 2})

    def test_a_pod_from_an_earlier_template_shows_what_it_holds(self):
        server = self.serve([nodes(), deployment("web", cpu=1)])
        server.command({"apply": deployment("web", cpu=20)})
        for restart in (False, True):
            if restart:
                server.kill()
                server = self.serve()
            asked = {pod["status"]["phase"]: pod["spec"]["containers"][0]["resources"]["requests"]
                     for pod in server.get(PODS)["items"]}
            self.assertEqual(asked, {"Running": {"cpu": "1"}, "Pending": {"cpu": "20"}})

    def test_a_pod_keeps_its_own_requests_to_its_end(self):
        def web(cpu):
            made = deployment("web", cpu=cpu)
            resources = made["spec"]["template"]["spec"]["containers"][0]["resources"]
            resources["limits"] = {"example.com/gpu": str(cpu)}
            return made

        def resources(pod):
            return pod["spec"]["containers"][0]["resources"]

        own = {"requests": {"cpu": "1", "example.com/gpu": "1"}, "limits": {"example.com/gpu": "1"}}
        server = self.serve([harness.pool("main", 1, {"cpu": 4, "example.com/gpu": 2}), web(1)])
        server.command({"apply": web(2)})
        self.assertEqual(resources(server.get(f"{PODS}/web-0")), own)
        server.command({"delete": "deploy/web"})
        listed = server.get(PODS)
        self.assertEqual([resources(pod) for pod in listed["items"]], [own])
        watch = self.watch(server, f"{PODS}?resourceVersion={version(listed)}")
        server.command({"advance": "1m"})
        kind, gone = watch.next()
        self.assertEqual((kind, resources(gone)), ("DELETED", own))

    def test_a_patch_leaves_a_pod_its_own_requests(self):
        server = self.serve([nodes(), deployment("web", cpu=1)])
        server.command({"apply": deployment("web", cpu=20)})
        server.command({"patch": {"target": "pod/web-0",
                                  "merge": {"metadata": {"labels": {"a": "b"}}}}})
        self.assertEqual(server.get(f"{PODS}/web-0")["spec"]["containers"][0]["resources"],
                         {"requests": {"cpu": "1"}})

    def test_a_summary_only_member_counts_what_it_is_sent(self):
        summary = {"allocatable": {"cpu": "10", "pods": "10"}, "allocated": {"cpu": "3"}}
        far = {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster",
               "metadata": {"name": "far"}, "status": {"resourceSummary": summary}}
        server = self.serve([far, deployment("web", 2)])
        for _ in range(2):
            seen = server.get(f"{CLUSTERS}/far")
            self.assertEqual(seen["status"]["resourceSummary"]["allocated"],
                             {"cpu": "5", "pods": "2"})
            seen["metadata"]["labels"] = {"seen": version(seen)}
            server.ask("PUT", f"{CLUSTERS}/far", seen)

    def test_a_cluster_queue_in_both_versions(self):
        path = "/apis/kueue.x-k8s.io/{}/clusterqueues"
        server = self.serve([nodes()])
        server.ask("POST", path.format("v1beta1"),
                   {"metadata": {"name": "q"}, "spec": {"cohort": "all"}}, 201)
        new = patch(server, path.format("v1beta2") + "/q", {"spec": {"stopPolicy": "Hold"}})
        self.assertEqual(new["spec"], {"cohortName": "all", "stopPolicy": "Hold"})
        self.assertEqual(server.get(path.format("v1beta1") + "/q")["spec"]["cohort"], "all")

    def test_an_old_cluster_queues_fields_have_their_new_names(self):
        path = "/apis/kueue.x-k8s.io/{}/clusterqueues"
        spec = {"admissionChecks": ["budget"], "flavorFungibility": {"whenCanBorrow": "Borrow"}}
        server = self.serve([nodes()])
        server.ask("POST", path.format("v1beta1"), {"metadata": {"name": "q"}, "spec": spec}, 201)
        self.assertEqual(server.get(path.format("v1beta2") + "/q")["spec"], {
            "admissionChecksStrategy": {"admissionChecks": [{"name": "budget"}]},
            "flavorFungibility": {"whenCanBorrow": "MayStopSearch"}})

    def test_a_scale_spells_out_its_selector(self):
        web = deployment("web")
        web["spec"]["selector"]["matchExpressions"] = [
            {"key": "app", "operator": "In", "values": ["web", "www"]},
            {"key": "b", "operator": "NotIn", "values": ["c"]},
            {"key": "d", "operator": "DoesNotExist"}, {"key": "app", "operator": "Exists"}]
        server = self.serve([nodes(), web])
        scale = patch(server, f"{DEPLOYMENTS}/web/scale?fieldManager=a", {"spec": {"replicas": 2}},
                      "apply")
        self.assertEqual(scale["status"], {
            "replicas": 2, "selector": "app=web,app in (web,www),b notin (c),!d,app"})
        selected = server.get(f"{PODS}?labelSelector={quote(scale['status']['selector'])}")
        self.assertEqual(names(selected), ["web-0", "web-1"])

    def test_both_sides_of_a_members_preemption(self):
        server = self.serve([nodes(1), deployment("low", cpu=8)])
        server.ask("POST", PODS, bare_pod("high", priorityClassName="system-node-critical"), 201)
        self.assertEqual(server.get(f"{PODS}/high")["status"]["nominatedNodeName"], "main-0")
        self.assertEqual(condition(server.get(f"{PODS}/low-0"), "DisruptionTarget")["reason"],
                         "PreemptionByScheduler")

    def test_a_rejected_job_has_failed(self):
        server = self.serve(CONTEST)
        server.ask("POST", TRAIN + "/release")
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Rejected", "message": "too dear"})
        self.assertIn("too dear", condition(server.get(f"{JOBS}/train"), "Failed")["message"])

    def test_a_binding_shows_the_pause_of_its_policy_and_cannot_lift_it(self):
        server = self.serve(FLEET)
        server.ask("POST", DEPLOYMENTS, deployment("web"), 201)
        policy, binding = "clusterpropagationpolicy/by-room", f"{BINDINGS}/web-deployment"
        for pause in ({"dispatching": True}, {"dispatchingOnClusters": {"clusterNames": ["east"]}}):
            server.command([{"patch": {"target": policy, "merge": {"spec": {"suspension": value}}}}
                            for value in (None, pause)])
            shown = patch(server, binding, {"spec": {"suspension": None}})["spec"]["suspension"]
            self.assertEqual(shown, {**pause, "scheduling": False})
            self.assertIn("follows the policy", server.reply.getheader("Warning"))


class Discovery(KubeTest):
    def test_versions_and_groups(self):
        server = self.serve(FLEET)
        patch(server, f"{CLUSTERS}/west/status", {"status": {"kubernetesVersion": "v1.29.4"}})
        self.assertEqual([server.get(at + "/version")["minor"]
                          for at in ("", member("east"), member("west"))], ["34", "34", "29"])
        self.assertEqual(server.get("/apis/apps")["preferredVersion"]["groupVersion"], "apps/v1")
        self.assertEqual(server.get("/openapi/v2")["swagger"], "2.0")
        for absent in ("/apis/none", f"{APPS}beta1", member("east") + "/apis/policy.karmada.io"):
            server.get(absent, 404)

    def test_a_definition_gives_its_names_but_cannot_take_a_built_in_kind(self):
        def definition(group, **names):
            versions = [{"name": "v1", "served": True, "storage": True}]
            return {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                    "metadata": {"name": f"{names['plural']}.{group}"},
                    "spec": {"group": group, "scope": "Cluster", "names": names,
                             "versions": versions}}

        server = self.serve([
            definition("example.com", kind="Line", plural="lines", shortNames=["l", "ln"]),
            definition("work.karmada.io", kind="ResourceBinding", plural="resourcebindings")])
        line, = server.get("/apis/example.com/v1")["resources"]
        self.assertEqual((line["singularName"], line["shortNames"]), ("line", ["l", "ln"]))
        server.get("/apis/work.karmada.io/v1", 404)
