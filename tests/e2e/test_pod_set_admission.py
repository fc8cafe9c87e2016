"""Quota by pod set: zero requests, partial admission, AppWrappers, and groups in parts."""

from collections import Counter

from harness import BerthTest, Json, job, named, own, pool

QUEUED = {"kueue.x-k8s.io/queue-name": "team"}
SET = "default/serve-leaderworkerset"
NODE = {"cpu": 64, "memory": "256Gi"}


def kueue(kind: str, name: str, **spec: object) -> Json:
    metadata = {"name": name}
    return {
        "apiVersion": "kueue.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": metadata,
        "spec": spec,
    }


def queue(cpus: dict[str, int], **spec: object) -> list[Json]:
    """A queue with so many cpus in each flavor, and a node that only this flavor selects."""
    flavors = [
        {"name": f, "resources": [{"name": "cpu", "nominalQuota": n}]} for f, n in cpus.items()
    ]
    groups = [{"coveredResources": ["cpu"], "flavors": flavors}]
    spec = {"preemption": {"withinClusterQueue": "LowerPriority"}, **spec}
    objects = [
        kueue("ClusterQueue", "team", namespaceSelector={}, resourceGroups=groups, **spec),
        kueue("LocalQueue", "team", clusterQueue="team"),
        {**kueue("WorkloadPriorityClass", "high"), "value": 10},
    ]
    del objects[-1]["spec"]
    for flavor in cpus:
        nodes = pool(flavor, 1, NODE)
        nodes["spec"]["template"]["metadata"] = {"labels": {"flavor": flavor}}
        objects += [kueue("ResourceFlavor", flavor, nodeLabels={"flavor": flavor}), nodes]
    return objects


def checked(cpus: dict[str, int], **check: object) -> list[Json]:
    strategy = {"admissionChecks": [{"name": "slow"}]}
    slow = kueue("AdmissionCheck", "slow", controllerName="example.com/slow", **check)
    return [slow, *queue(cpus, admissionChecksStrategy=strategy)]


def template(cpu: int) -> Json:
    main = {"name": "main", "image": "app", "resources": {"requests": {"cpu": cpu}}}
    return {"spec": {"containers": [main]}}


def groups(replicas: int, cpu: int = 1, **labels: str) -> Json:
    """Each has a leader and two workers."""
    group = {"size": 3, "leaderTemplate": template(1), "workerTemplate": template(cpu)}
    return {
        "apiVersion": "leaderworkerset.x-k8s.io/v1",
        "kind": "LeaderWorkerSet",
        "metadata": {"name": "serve", "labels": {**QUEUED, **labels}},
        "spec": {"replicas": replicas, "leaderWorkerTemplate": group},
    }


def urgent(name: str, cpus: int, at: str = "1m", run_for: str = "10m") -> Json:
    labels = {**QUEUED, "kueue.x-k8s.io/priority-class": "high"}
    annotations = {"berth.sim/arrive-at": at, "berth.sim/run-for": run_for}
    return job(name, {"cpu": 1}, cpus, {"labels": labels, "annotations": annotations})


class AdmissionTest(BerthTest):
    def given(self, *objects: Json, **scenario: object) -> None:
        everything = [own("Scenario", "case", **scenario), *objects]
        self.events_of_both_ways(everything, 0)
        self.path = self.write(everything)

    def at(self, time: str, name: str) -> Json:
        """The binding, with its running pods by node."""
        result = self.json("run", "--until", time, self.path)
        pods = [p for p in result["pods"] if p["binding"] == name and p["state"] == "Running"]
        running = {"on": Counter(p["node"] for p in pods), "running": len(pods)}
        return {**named(result["bindings"])[name], **running}

    def expect(self, time: str, name: str, **wanted: object) -> None:
        binding = self.at(time, name)
        self.assertEqual({key: binding[key] for key in wanted}, wanted, f"{name} at {time}")


class Requests(AdmissionTest):
    def test_a_request_of_zero_gets_a_flavor_and_its_nodes(self) -> None:
        self.given(
            pool("any", 1, NODE),
            *queue({"spot": 1}),
            job("idle", {"cpu": 0}, 2, {"labels": QUEUED}),
        )
        self.expect("0s", "default/idle-job", flavors={"cpu": "spot"}, on={"spot-0": 2})

    def test_an_app_wrapper_is_charged_what_it_declares(self) -> None:
        declared = [{"path": "template.spec.template", "replicas": 2}]
        wrapper = {
            "apiVersion": "workload.codeflare.dev/v1beta2",
            "kind": "AppWrapper",
            "metadata": {"name": "box", "labels": QUEUED},
            "spec": {"components": [{"podSets": declared, "template": job("in", {"cpu": 1}, 5)}]},
        }
        after = [job(name, {"cpu": 1}, 1, {"labels": QUEUED}) for name in ("fits", "waits")]
        self.given(*queue({"spot": 3}), wrapper, *after)
        self.expect("0s", "default/box-appwrapper", state="Running", running=5)
        self.expect("0s", "default/fits-job", state="Running")
        self.expect("0s", "default/waits-job", state="Pending")


class PartialAdmission(AdmissionTest):
    def elastic(self, **annotations: str) -> Json:
        annotations = {"kueue.x-k8s.io/job-min-parallelism": "2", **annotations}
        return job("wide", {"cpu": 1}, 8, {"labels": QUEUED, "annotations": annotations})

    def test_it_never_grows_and_does_its_work_in_waves(self) -> None:
        first = urgent("first", 5, at="0s", run_for="1m")
        self.given(*queue({"spot": 8}), first, self.elastic(**{"berth.sim/run-for": "10m"}))
        self.expect("5m", "default/wide-job", state="Running", replicas=3, running=3)
        self.expect("1h", "default/wide-job", state="Finished", finishedAt=1800)

    def test_after_an_eviction_it_asks_for_all_again(self) -> None:
        first = urgent("first", 5, at="0s", run_for="1m")
        self.given(*queue({"spot": 8}), first, self.elastic(), urgent("second", 8, at="2m"))
        self.expect("5m", "default/wide-job", state="Pending", replicas=8, evictions=1)
        self.expect("15m", "default/wide-job", state="Running", running=8)

    def test_a_lost_reservation_asks_for_all_again(self) -> None:
        steps = [
            {"at": "1m", "check": {"binding": "default/wide-job", "name": "slow", "state": "Retry"}}
        ]
        self.given(*checked({"spot": 3}), self.elastic(), steps=steps)
        self.expect("30s", "default/wide-job", state="Admitting", replicas=3)
        self.expect("61s", "default/wide-job", state="Pending", replicas=8)


class Groups(AdmissionTest):
    def test_those_that_have_quota_run(self) -> None:
        self.given(*queue({"spot": 8}), groups(3))
        self.expect("0s", SET, state="Pending", running=6)

    def test_many_are_admitted_at_one_instant(self) -> None:
        self.given(*queue({"spot": 60}), groups(20))
        self.expect("0s", SET, state="Running", running=60)

    def test_each_has_its_own_flavor(self) -> None:
        self.given(*queue({"owned": 3, "spot": 8}), groups(3))
        self.expect("0s", SET, state="Running", on={"owned-0": 3, "spot-0": 6})

    def test_a_preemptor_takes_only_those_that_it_needs(self) -> None:
        self.given(*queue({"spot": 12}), groups(4), urgent("rush", 4))
        self.expect("2m", SET, state="Pending", running=6, evictions=2)
        self.expect("2m", "default/rush-job", state="Running", startedAt=90)
        self.expect("12m", SET, state="Running", running=12, evictions=2)

    def test_a_preemptor_may_take_them_all(self) -> None:
        self.given(*queue({"spot": 6}), groups(2), urgent("rush", 6))
        self.expect("2m", SET, state="Pending", running=0, evictions=2, clusters={})
        self.expect("12m", SET, state="Running", running=6)

    def test_two_preemptors_each_defer_a_group(self) -> None:
        objects = checked({"spot": 9}, preemptionPolicy="AfterCheckPassedOrOnDemand")
        rivals = [urgent("one", 3, at="6m"), urgent("two", 3, at="7m")]
        self.given(*objects, groups(3), *rivals, controllers=[{"check": "slow", "after": "5m"}])
        for name in ("default/one-job", "default/two-job"):
            self.expect("8m", name, state="Admitting", victims=[SET])
        self.expect("10m", SET, state="Running", running=9)
        self.expect("11m", SET, running=6, evictions=1)
        self.expect("12m", SET, running=3, evictions=2)

    def test_they_wait_for_a_check_together(self) -> None:
        self.given(
            *checked({"spot": 10}), groups(4), controllers=[{"check": "slow", "after": "5m"}]
        )
        self.expect("5m", SET, state="Pending", running=9)

    def test_they_wait_for_their_victims_together(self) -> None:
        high = groups(3, **{"kueue.x-k8s.io/priority-class": "high"})
        high["metadata"]["annotations"] = {"berth.sim/arrive-at": "1m"}
        low = [job(f"low-{i}", {"cpu": 3}, 1, {"labels": QUEUED}) for i in range(3)]
        self.given(*queue({"spot": 9}), *low, high)
        self.expect("90s", SET, state="Running", running=9)

    def test_scaling_takes_and_returns_quota_by_group(self) -> None:
        steps = [{"at": "1m", "apply": groups(1)}, {"at": "5m", "apply": groups(3)}]
        self.given(
            *queue({"spot": 9}),
            groups(3),
            job("next", {"cpu": 3}, 1, {"labels": QUEUED}),
            steps=steps,
        )
        self.expect("2m", "default/next-job", state="Running")
        self.expect("2m", SET, state="Running", running=3)
        self.expect("6m", SET, state="Pending", running=6)

    def test_a_larger_template_is_admitted_group_by_group(self) -> None:
        steps = [{"at": "1m", "apply": groups(2, cpu=2)}]
        self.given(*queue({"spot": 10}), groups(2), steps=steps)
        self.expect("70s", SET, running=3)
        self.expect("10m", SET, state="Running", running=6)
        self.assertEqual(self.json("run", self.path)["clusters"][0]["requested"]["cpu"], 10)

    def test_a_larger_template_stops_at_the_quota(self) -> None:
        steps = [{"at": "1m", "apply": groups(2, cpu=3)}]
        self.given(*queue({"spot": 9}), groups(2), steps=steps)
        self.expect("10m", SET, state="Pending", running=3)
        self.assertEqual(self.json("run", self.path)["clusters"][0]["requested"]["cpu"], 3)

    def test_one_that_begins_with_no_groups_grows_by_groups(self) -> None:
        self.given(*queue({"spot": 6}), groups(0), steps=[{"at": "1m", "apply": groups(3)}])
        self.expect("2m", SET, state="Pending", running=6)

    def test_one_that_is_scaled_to_none_waits_for_nothing(self) -> None:
        self.given(*queue({"spot": 6}), groups(3), steps=[{"at": "1m", "apply": groups(0)}])
        self.expect("61s", SET, state="Running", running=0)

    def test_a_victim_that_rises_in_priority_is_let_go(self) -> None:
        objects = checked({"spot": 6}, preemptionPolicy="AfterCheckPassedOrOnDemand")
        steps = [{"at": "7m", "apply": groups(2, **{"kueue.x-k8s.io/priority-class": "high"})}]
        slow = [{"check": "slow", "after": "5m"}]
        self.given(*objects, groups(2), urgent("rush", 3, at="6m"), steps=steps, controllers=slow)
        self.expect("390s", "default/rush-job", state="Admitting")
        self.expect("7m", "default/rush-job", state="Pending")


class GroupsAndRoom(AdmissionTest):
    """The node has room for as many pods as the quota has, or for fewer."""

    def given_rush(self, quota: int, room: int, *others: Json) -> None:
        objects = queue({"spot": quota})
        objects[-1]["spec"]["template"]["status"]["capacity"] = {"cpu": room}
        rush = urgent("rush", 4)
        rush["metadata"]["annotations"]["berth.sim/admission-checks"] = "quick"
        self.given(*objects, *others, rush, controllers=[{"check": "quick", "after": "1s"}])

    def test_the_groups_that_quota_spares_may_go_for_room(self) -> None:
        self.given_rush(7, 6, groups(2))
        self.expect("2m", "default/rush-job", state="Running")
        self.expect("2m", SET, evictions=2)

    def test_groups_that_go_for_room_spare_a_victim_for_quota(self) -> None:
        small = job("small", {"cpu": 1}, 1, {"labels": QUEUED})
        self.given_rush(10, 7, groups(2), small)
        self.expect("2m", "default/rush-job", state="Running")
        self.expect("2m", "default/small-job", state="Running", evictions=0)


class Members(AdmissionTest):
    def given_members(
        self, cpus: dict[str, int], placement: Json, *rest: Json, **spec: object
    ) -> None:
        """Each flavor's node is a member of that name."""
        objects = queue(cpus)
        for nodes in (o for o in objects if o["kind"] == "NodePool"):
            nodes["spec"]["cluster"] = nodes["metadata"]["name"]
        kinds = [
            {"apiVersion": o["apiVersion"], "kind": o["kind"]} for o in (groups(1), job("j", {}))
        ]
        division = {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"}
        policy = {
            "apiVersion": "policy.karmada.io/v1alpha1",
            "kind": "PropagationPolicy",
            "metadata": {"name": "all"},
            "spec": {
                "resourceSelectors": kinds,
                "placement": {"replicaScheduling": division, **placement},
            },
        }
        self.given(*objects, policy, *rest, **spec)

    def test_further_groups_stay_with_the_first(self) -> None:
        self.given_members({"east": 6, "west": 3}, {}, groups(3))
        self.expect("1m", SET, state="Pending", on={"east-0": 6})

    def test_the_first_group_goes_where_all_would_fit(self) -> None:
        small = pool("small", 1, {"cpu": 4}, cluster="small")
        small["spec"]["template"]["metadata"] = {"labels": {"flavor": "large"}}
        terms = [{"affinityName": name, "clusterNames": [name]} for name in ("small", "large")]
        self.given_members({"large": 9}, {"clusterAffinities": terms}, small, groups(3))
        self.expect("0s", SET, state="Running", on={"large-0": 9})

    def test_a_failover_to_another_flavor_is_admitted_anew(self) -> None:
        work = job("work", {"cpu": 1}, 2, {"labels": QUEUED})
        steps = [{"at": "1m", "fail": "cluster/east"}]
        self.given_members(
            {"east": 8, "west": 8}, {}, work, groups(2), steps=steps, failoverAfter="1m"
        )
        self.expect("3m", "default/work-job", state="Running", flavors={"cpu": "west"})
        self.expect("3m", SET, state="Running", on={"west-0": 6})
