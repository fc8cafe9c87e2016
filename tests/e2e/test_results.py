"""What a run tells: the JSON result, events, expectations, tables and explanations."""

import json

from harness import SOURCE, BerthTest, Json, job, named, own, pool

TOUR = SOURCE / "scenarios/tour.yaml"
NODE = {"cpu": 4, "memory": "8Gi"}
ROOM = pool("main", 2, NODE)
HIGH = {
    "apiVersion": "scheduling.k8s.io/v1",
    "kind": "PriorityClass",
    "metadata": {"name": "high"},
    "value": 100,
}
BY_ROOM = {
    "apiVersion": "policy.karmada.io/v1alpha1",
    "kind": "PropagationPolicy",
    "metadata": {"name": "all"},
    "spec": {
        "resourceSelectors": [{"apiVersion": "batch/v1", "kind": "Job"}],
        "placement": {
            "replicaScheduling": {
                "replicaSchedulingType": "Divided",
                "replicaDivisionPreference": "Aggregated",
            }
        },
    },
}
DEFERRING = {
    "apiVersion": "kueue.x-k8s.io/v1beta2",
    "kind": "AdmissionCheck",
    "metadata": {"name": "budget"},
    "spec": {"controllerName": "example.com/b", "preemptionPolicy": "AfterCheckPassedOrOnDemand"},
}


def notes(**values: object) -> Json:
    return {"annotations": {"berth.sim/" + k.replace("_", "-"): str(v) for k, v in values.items()}}


def urgent(**more: object) -> Json:
    return job("urgent", {"cpu": 4}, 1, notes(arrive_at="1h", **more), priorityClassName="high")


class Result(BerthTest):
    def test_every_field(self) -> None:
        result = self.json("run", self.write([ROOM, job("a", {"cpu": "2500m"}, 3)]))
        self.assertEqual(result["summary"]["pods"], {"Pending": 1, "Running": 2})
        cluster = {"name": "default", "ready": True, "nodes": 2, "requested": {"cpu": 5, "pods": 2}}
        cluster["allocatable"] = {"cpu": 8, "memory": 16 << 30, "pods": 220}
        self.assertEqual(result["clusters"], [cluster])
        binding = {"name": "default/a-job", "cluster": None, "state": "Scheduled", "policy": None}
        binding |= {"priority": 0, "replicas": 3, "clusters": {"default": 3}, "gates": []}
        binding |= {"checks": {}, "attempt": 0, "flavors": {}, "victims": [], "evictions": 0}
        binding |= {"activePods": 3, "readyPods": 2}
        main = {"name": "main", "count": 3, "requests": {"cpu": 2.5}, "flavors": {}}
        binding |= {"podSets": [main]}
        binding |= {"arrivedAt": 0, "startedAt": None, "finishedAt": None}
        message = result["bindings"][0].pop("message")
        self.assertRegex(message, "^1 pod pending in default: 0/2 nodes are available")
        self.assertEqual(result["bindings"], [binding])
        pod = {"name": "default/a-0", "binding": "default/a-job", "cluster": "default"}
        pod |= {"node": "main-0", "nominatedNode": None, "state": "Running", "gates": []}
        pod |= {"podSet": "main", "ready": True, "message": ""}
        self.assertEqual(result["pods"][0], pod)
        self.assertIsNone(result["pods"][2]["node"])
        self.assertIn("0/2 nodes are available: 2 Insufficient cpu", result["pods"][2]["message"])

    def test_lists_are_sorted_by_name_then_cluster(self) -> None:
        pods = [(p["name"], p["cluster"]) for p in self.json("run", TOUR)["pods"]]
        self.assertEqual(pods, sorted(pods))
        self.assertIn(("default/web-0", "west"), pods)

    def test_summary_is_the_result_without_lists(self) -> None:
        whole = self.json("run", TOUR)
        del whole["bindings"], whole["pods"]
        self.assertEqual(self.json("run", "--summary", TOUR), whole)

    def test_a_result_larger_than_the_buffer(self) -> None:
        result = self.json("run", self.write([pool("main", 50, NODE), job("a", {}, 3000)]))
        self.assertEqual(len(named(result["pods"])), 3000)

    def test_pods_outlive_their_binding(self) -> None:
        path = self.write([ROOM, job("a", {}, 1, notes(delete_at="1m"))])
        result = self.json("run", "--until", "61s", path)
        self.assertEqual(result["bindings"], [])
        self.assertEqual([pod["state"] for pod in result["pods"]], ["Terminating"])

    def test_a_nominee_has_no_node_yet(self) -> None:
        path = self.write([pool("main", 1, NODE), HIGH, job("low", {"cpu": 4}), urgent()])
        result = self.json("run", "--until", "1h", "--events", "events", path)
        pod = named(result["pods"])["default/urgent-0"]
        self.assertEqual((pod["node"], pod["nominatedNode"]), (None, "main-0"))
        events = map(json.loads, (self.dir / "events").read_text().splitlines())
        preempted = [(e["pod"], e["by"], e["at"]) for e in events if e["type"] == "Preempted"]
        self.assertEqual(preempted, [("default/low-0", "default/urgent-0", 3600)])

    def test_costs_are_in_unit_hours(self) -> None:
        objects = [pool("main", 1, NODE), HIGH, BY_ROOM, job("low", {"cpu": 3}), urgent()]
        path = self.write([own("Scenario", "costs", bindingPreemption=True), *objects])
        cost = self.json("run", path)["summary"]["preemption"]
        self.assertEqual((cost["victims"], cost["lostSeconds"]), (1, 3600))
        self.assertEqual(cost["lostByResource"]["cpu"], 3)
        self.assertIn("1h of pods' time, 3.0 core-hours", self.berth("run", path).stdout)

    def test_reserved_room_is_no_pod(self) -> None:
        path = self.write([ROOM, HIGH, BY_ROOM, DEFERRING, urgent(admission_checks="budget")])
        result = self.json("run", "--until", "90m", path)
        self.assertEqual((result["bindings"][0]["state"], result["pods"]), ("Admitting", []))
        self.assertEqual(result["summary"]["preemption"]["idleByResource"]["cpu"], 2)

    def test_stranded_replicas_are_counted_unless_exact(self) -> None:
        crumbs = pool("crumbs", 9, {"cpu": 2, "memory": "8Gi"}, cluster="crumbs")
        whole = pool("whole", 1, NODE, cluster="whole")
        path = self.write([crumbs, whole, BY_ROOM, job("a", {"cpu": 3})])
        self.assertNotIn("stranded", self.json("run", path)["summary"])
        self.assertEqual(self.json("run", "--stock", path)["summary"]["stranded"], 1)
        table = self.berth("run", "--stock", path).stdout
        self.assertRegex(table, "Stranded +1 replica: the General")

    def test_events_name_what_changed(self) -> None:
        steps = [{"fail": "node/main-1", "outOfService": True}, {"at": 9, "delete": "job/a"}]
        path = self.write([own("Scenario", "s", steps=steps), ROOM, job("a", {})])
        self.berth("run", "--events", "events", path)
        events = [json.loads(line) for line in (self.dir / "events").read_text().splitlines()]
        for wanted in [
            {"type": "ClusterChanged", "cluster": "default", "ready": True},
            {"type": "ObjectChanged", "kind": "Job", "name": "default/a", "cluster": None},
            {"type": "BindingChanged", "state": "Running", "clusters": {"default": 1}},
            {"type": "PodChanged", "pod": "default/a-0", "node": "main-0", "state": "Running"},
            {"type": "NodeChanged", "node": "main-1", "ready": False, "deleted": False},
            {"type": "ObjectDeleted", "name": "default/a", "at": 9},
            {"type": "BindingDeleted", "binding": "default/a-job", "at": 9},
            {"type": "PodDeleted", "pod": "default/a-0", "cluster": "default", "at": 39},
        ]:
            self.assertTrue(any(event | wanted == event for event in events), wanted)


GATES = [{"name": "example.com/a"}, {"name": "example.com/b"}]
JUDGED = [ROOM, job("a", {"cpu": 3}, 3), job("g", {}, schedulingGates=GATES)]
A, G = {"binding": "default/a-job"}, {"binding": "default/g-job"}


class Expectations(BerthTest):
    def judge(self, expectations: list[Json], status: int) -> list[Json]:
        steps = [{"expect": expectation} for expectation in expectations]
        path = self.write([own("Scenario", "s", steps=steps), *JUDGED])
        return self.json("run", path, status=status)["expectations"]

    def test_what_holds(self) -> None:
        holding = [
            {**A, "replicas": 3.0, "arrivedAt": "0s", "startedAt": None},
            {**A, "policy": "", "checks": None, "gates": []},
            {**G, "gates": ["example.com/b", "example.com/a"]},
            {"pod": "default/a-2", **A, "message": "Insufficient cpu", "cluster": "default"},
            {"summary": {"bindings": {"Gated": 1, "Failed": 0}, "wait": {"max": "0s"}}},
            {"summary": {"preemption": {"lostByResource": {"cpu": 0}}, "stranded": 0}},
        ]
        self.assertEqual([e["message"] for e in self.judge(holding, 0)], [""] * len(holding))

    def test_what_fails_says_why(self) -> None:
        failing = [
            ({**A, "state": "Running"}, 'default/a-job: state: wanted "Running", got "Scheduled"'),
            ({**A, "replicas": 2, "priority": 1}, "got 3; binding default/a-job: priority: wanted"),
            ({**A, "clusters": {}}, 'clusters: wanted {}, got {"default":3}'),
            ({**A, "startedAt": 0}, "startedAt: wanted 0, got null"),
            ({**A, "arrivedAt": None}, "arrivedAt: wanted null, got 0"),
            ({**G, "gates": ["example.com/a", "example.com/a"]}, "gates: wanted"),
            ({**G, "gates": ["example.com/a"]}, "gates: wanted"),
            ({"pod": "default/a-2", "message": "memory"}, 'wanted it to contain "memory", got'),
            ({"binding": "default/none-job", "state": "Running"}, "default/none-job"),
            ({"pod": "default/a-9"}, "default/a-9"),
            ({"summary": {"pods": {"Running": 0}}}, "summary.pods.Running: wanted 0, got 2"),
            ({"summary": {"pods": {"Runing": 0}}}, "no such field (did you mean Running?)"),
            ({**A, "stat": "Scheduled"}, "stat: the result has no such field"),
        ]
        judged = self.judge([expectation for expectation, _ in failing], 1)
        for (_, said), got in zip(failing, judged, strict=True):
            self.assertFalse(got["ok"], said)
            self.assertIn(said, got["message"])

    def test_a_failure_is_shown_with_its_line(self) -> None:
        text = TOUR.read_text().replace("state: Suspended", "state: Gated")
        line = text[: text.index("state: Gated")].count("\n") + 1
        done = self.berth("run", self.write(text).name, status=1)
        self.assertRegex(done.stderr, rf'^input.yaml:{line}:\d+: .*wanted "Gated", got "Suspended"')
        self.assertRegex(done.stdout, "Expectations +1 of 6 failed")


class Tables(BerthTest):
    def test_namesakes_without_clusters_are_told_apart(self):
        held = job("a", {"cpu": 1}, meta={"annotations": {"berth.sim/suspend": "true"}})
        path = self.write([pool("main", 1, {"cpu": 4}), held])
        table = self.berth("run", "--cluster", f"east={path}", "--cluster", f"west={path}").stdout
        self.assertRegex(table, r"a-job .*\(of east\)\n(.*\n)?default/a-job .*\(of west\)")

    def test_long_waits_are_in_whole_seconds(self):
        meta = {"annotations": {"berth.sim/run-for": "90500ms"}}
        jobs = [job(name, {"cpu": 3}, meta=meta) for name in "ab"]
        path = self.write([pool("main", 1, {"cpu": 4}), *jobs])
        self.assertIn("max 1m30s\n", self.berth("run", path).stdout)

    def test_the_tour_fits_one_screen(self) -> None:
        lines = self.berth("run", TOUR).stdout.splitlines()
        self.assertLessEqual(len(lines), 24)
        self.assertLessEqual(max(map(len, lines)), 100)

    def test_a_scheduled_binding_tells_why_its_pods_wait(self) -> None:
        shown = self.berth("run", self.write([ROOM, job("a", {"cpu": 3}, 5)])).stdout
        self.assertRegex(shown, r"Scheduled +2/5.*\n +3 pods pending in default: 0/2 nodes are")

    def test_long_lists_are_folded_with_what_waits_first(self) -> None:
        fleet = [pool(f"m{i:02}", 1, NODE, cluster=f"m{i:02}") for i in range(40)]
        work = [job("fits", {}, 1, notes(copies=1200, arrive_at=1)), job("waits", {"cpu": 9})]
        down = own("Scenario", "s", until=1, steps=[{"fail": "cluster/m39"}])
        path = self.write([down, *fleet, BY_ROOM, *work])
        shown = self.berth("run", path).stdout
        self.assertLess(shown.count("\n"), 45)
        self.assertRegex(shown, r"m39 \(not ready\).*\n +and 28 more.*\nall 40 ")
        self.assertRegex(shown, r"BINDING.*\ndefault/waits-job +Pending")
        self.assertRegex(shown, r"and 1,\d\d\d more Running")
        self.assertEqual(self.berth("run", "--all", path).stdout.count("default/fits-"), 1200)
        self.assertNotIn("BINDING", self.berth("run", "--summary", path).stdout)


class Explanations(BerthTest):
    def test_a_refused_pod_shows_the_shortfall(self) -> None:
        path = self.write([ROOM, job("a", {"cpu": "2500m"}, 3)])
        shown = self.berth("explain", "pod/a-2", path).stdout
        self.assertRegex(shown, r"main-1 +NodeResourcesFit +Insufficient cpu \(.*1\.5 free\)")

    def test_thousands_of_nodes_are_grouped_by_reason(self) -> None:
        fleet = [pool("big", 1500, NODE), pool("small", 2500, {"cpu": 1, "memory": "8Gi"})]
        path = self.write([*fleet, job("a", {"cpu": 2}, 2)])
        shown = self.berth("explain", "pod/a-1", path).stdout
        self.assertLess(shown.count("\n"), 20)
        self.assertIn("big-1, the best of 1,500 feasible nodes", shown)
        self.assertRegex(shown, "small-0 and 2,499 more +NodeResourcesFit")
        self.assertEqual(len(self.json("explain", "pod/a-1", path)["nodes"]), 4000)

    def test_the_first_attempt_preempted_and_the_last_placed(self) -> None:
        path = self.write([pool("main", 1, NODE), HIGH, job("low", {"cpu": 4}), urgent()])
        first = self.json("explain", "pod/urgent-0", "--first", path)
        self.assertEqual(first["preemption"], {"node": "main-0", "victims": ["default/low-0"]})
        last = self.json("explain", "pod/urgent-0", path)
        self.assertEqual((last["at"], last["node"], last["preemption"]), (3630, "main-0", None))

    def test_namesakes_need_their_cluster(self) -> None:
        self.assertIn("--in", self.berth("explain", "pod/web-0", TOUR, status=2).stderr)
        self.assertEqual(self.json("explain", "pod/web-0", "--in", "west", TOUR)["cluster"], "west")

    def test_a_binding_is_not_in_the_members_that_it_was_sent_to(self) -> None:
        for command in ("explain", "capacity"):
            for member in ("east", "absent"):
                done = self.berth(command, "binding/web-deployment", "--in", member, TOUR, status=2)
                self.assertIn(f"not found in cluster {member}; --in names", done.stderr)

    def test_a_deleted_binding_shows_its_last_attempt(self) -> None:
        meta = {"annotations": {"berth.sim/delete-at": "1m"}}
        path = self.write([ROOM, job("a", {"cpu": 1}, meta=meta)])
        for flags in ([], ["--in", "default"]):
            self.assertEqual(self.json("explain", "binding/a-job", *flags, path)["at"], 0)

    def test_a_binding_shows_each_member(self) -> None:
        members = named(self.json("explain", "binding/cache-deployment", TOUR)["clusters"])
        self.assertEqual([members[name]["assigned"] for name in members], [2, 0, 0])
        self.assertEqual(members["west"]["available"], 0)
        reason = "node(s) didn't match Pod's node affinity/selector"
        self.assertEqual(members["west"]["nodes"], {reason: 2})

    def test_a_plan_shows_its_victims_and_what_holds_them(self) -> None:
        work = [job("low", {"cpu": 4}), urgent(admission_checks="budget")]
        path = self.write([pool("main", 1, NODE), HIGH, BY_ROOM, DEFERRING, *work])
        got = self.json("explain", "binding/urgent-job", path)
        plan = (got["plannedNodes"], got["victims"], got["holdingChecks"])
        self.assertEqual(plan, (["default/main-0"], ["default/low-job"], ["budget"]))
        shown = self.berth("explain", "binding/urgent-job", path).stdout
        self.assertRegex(shown, r"Victims +default/low-job\n +kept running by budget")

    def test_each_names_its_settings(self) -> None:
        given = ("--stock", self.write([ROOM, job("a", {"cpu": 1})]))
        wanted = self.json("run", *given)["settings"]
        for words in ("explain binding/a-job", "explain pod/a-0", "capacity binding/a-job"):
            self.assertEqual(self.json(*words.split(), *given)["settings"], wanted, words)

    def test_capacity(self) -> None:
        path = self.write([ROOM, job("a", {"cpu": "1500m"})])
        got = self.json("capacity", "binding/default/a-job", path)
        member = {"name": "default", "replicas": 3, "excluded": None}
        self.assertEqual(got["clusters"], [{**member, "endedBy": {"Insufficient cpu": 2}}])
        self.assertIn("3 more replicas", self.berth("capacity", "binding/a-job", path).stdout)
