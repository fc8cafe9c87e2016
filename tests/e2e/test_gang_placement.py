"""What is indivisible goes whole to a member in which all its pod sets fit together."""

import itertools
import random

from harness import BerthTest, job, named, own, pool

JOB = {"apiVersion": "batch/v1", "kind": "Job"}
JOB_SET = {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet"}
RAY_CLUSTER = {"apiVersion": "ray.io/v1", "kind": "RayCluster"}
ESTIMATORS = ("Exact", "Accurate", "General")
AGGREGATED = {"replicaDivisionPreference": "Aggregated"}
BY_ROOM = {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}
GANG = {"annotations": {"berth.sim/gang": "true"}}


def policy(division=AGGREGATED, **placement):
    placement["replicaScheduling"] = {"replicaSchedulingType": "Divided", **division}
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": "PropagationPolicy",
        "metadata": {"name": "all"},
        "spec": {"resourceSelectors": [JOB, JOB_SET, RAY_CLUSTER], "placement": placement},
    }


def member(name, *cores):
    """It has a node for each number."""
    return [
        pool(f"{name}-{place}", 1, {"cpu": cpu, "memory": "8Gi"}, cluster=name)
        for place, cpu in enumerate(cores)
    ]


def summary(name, cores, grades=None):
    """`grades` gives the least cores of each, and its nodes."""
    totals = {"allocatable": {"cpu": cores, "memory": "64Gi", "pods": 110}}
    spec = {}
    if grades:
        edges = [*grades, str(2**63 - 1)]
        spec["resourceModels"] = [
            {"grade": grade, "ranges": [{"name": "cpu", "min": least, "max": most}]}
            for grade, (least, most) in enumerate(itertools.pairwise(edges))
        ]
        totals["allocatableModelings"] = [
            {"grade": grade, "count": count} for grade, count in enumerate(grades.values())
        ]
    return {
        "apiVersion": "cluster.karmada.io/v1alpha1",
        "kind": "Cluster",
        "metadata": {"name": name},
        "spec": spec,
        "status": {"resourceSummary": totals, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def job_set(*sets, meta=None, **pod):
    """Each set is a count, and a request or a number of cores."""
    jobs = []
    for place, (count, request) in enumerate(sets):
        request = request if isinstance(request, dict) else {"cpu": request}
        spec = job("", request, count, **pod)["spec"]
        jobs.append({"name": f"s{place}", "template": {"spec": spec}})
    return {**JOB_SET, "metadata": {"name": "g", **(meta or {})}, "spec": {"replicatedJobs": jobs}}


def ray_cluster(workers):
    template = job("", {"cpu": 2}, restartPolicy="Always")["spec"]["template"]
    group = {"groupName": "w", "replicas": workers, "maxReplicas": 9, "template": template}
    spec = {"headGroupSpec": {"template": template}, "workerGroupSpecs": [group]}
    return {**RAY_CLUSTER, "metadata": {"name": "g"}, "spec": spec}


def fits(pods, nodes):
    """By trying every node for every pod."""
    if not pods:
        return True
    for place, node in enumerate(nodes):
        left = tuple(has - needs for has, needs in zip(node, pods[0]))
        if min(left) >= 0 and fits(pods[1:], [*nodes[:place], left, *nodes[place + 1 :]]):
            return True
    return False


class GangPlacement(BerthTest):
    def outcome(self, *objects, **settings):
        """The state of the one binding, and its pods by member."""
        result = self.json("run", self.write([own("Scenario", "s", **settings), *objects]))
        (binding,) = result["bindings"]
        return binding["state"], binding["clusters"]

    def test_no_placement_divides_it(self):
        weights = [
            {"targetCluster": {"clusterNames": [n]}, "weight": w} for n, w in zip("ab", (2, 3))
        ]
        spread = [{"spreadByField": "cluster", "minGroups": 2, "maxGroups": 2}]
        terms = [{"affinityName": name, "clusterNames": [name]} for name in "ab"]
        policies = [
            policy(),
            policy(BY_ROOM),
            policy({"weightPreference": {"staticWeightList": weights}}),
            policy(BY_ROOM, spreadConstraints=spread),
            policy(clusterAffinities=terms),
        ]
        gangs = [job_set((1, 2), (3, 2)), job("g", {"cpu": 2}, 4, GANG)]
        fleet = member("a", 6) + member("b", 4, 4)
        for each, gang, estimator in itertools.product(policies, gangs, ESTIMATORS):
            with self.subTest(policy=each["spec"], kind=gang["kind"], estimator=estimator):
                outcome = self.outcome(each, gang, *fleet, estimator=estimator)
                self.assertEqual(outcome, ("Running", {"b": 4}))

    def test_each_copy_of_a_duplicated_gang_is_whole(self):
        copied = policy({"replicaSchedulingType": "Duplicated"})
        outcome = self.outcome(copied, job_set((1, 2), (2, 1)), *member("a", 4), *member("b", 4))
        self.assertEqual(outcome, ("Running", {"a": 3, "b": 3}))

    def test_every_estimator_adds_the_sets_up(self):
        fleets = {
            "nodes": member("a", 6) + member("b", 6),
            "summaries": [summary("a", 6), summary("b", 6)],
        }
        gangs = [job_set((1, 4), (2, 2)), job("g", {"cpu": 2}, 4, GANG)]
        for fleet, gang, estimator in itertools.product(fleets, gangs, ESTIMATORS):
            with self.subTest(fleet=fleet, kind=gang["kind"], estimator=estimator):
                outcome = self.outcome(policy(), gang, *fleets[fleet], estimator=estimator)
                self.assertEqual(outcome, ("Pending", {}))

    def test_accurate_sees_that_the_sets_want_the_same_node(self):
        objects = [policy(), job_set((1, 4), (1, 3)), *member("a", 4, 2, 2)]
        self.assertEqual(self.outcome(*objects, estimator="Accurate"), ("Pending", {}))
        self.assertEqual(self.outcome(*objects, estimator="General"), ("Scheduled", {"a": 2}))

    def test_so_do_resource_models(self):
        gang = job_set((1, 4), (1, 3))
        for estimator in ESTIMATORS:
            for large, wanted in ((1, ("Pending", {})), (2, ("Running", {"a": 2}))):
                cluster = summary("a", 32, {0: 0, 2: 8, 4: large})
                self.assertEqual(self.outcome(policy(), gang, cluster, estimator=estimator), wanted)

    def test_a_small_first_set_leaves_the_large_node_to_the_next(self):
        checked = {"annotations": {"berth.sim/admission-checks": "quick"}}
        controllers = [{"check": "quick", "after": "1m", "outcome": "Ready"}]
        nobody = {"labelSelector": {"matchLabels": {"app": "none"}}, "topologyKey": "rack"}
        apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [nobody]}}
        for meta, pod in itertools.product((None, checked), ({}, {"affinity": apart})):
            with self.subTest(meta=meta, pod=pod):
                objects = [policy(), job_set((1, 1), (1, 8), meta=meta, **pod), *member("a", 8, 2)]
                outcome = self.outcome(*objects, controllers=controllers)
                self.assertEqual(outcome, ("Running", {"a": 2}))

    def test_it_runs_exactly_if_some_arrangement_fits(self):
        rng, states = random.Random(1), set()
        for _ in range(60):
            nodes = [(rng.randrange(3, 10), 8) for _ in range(rng.randrange(2, 5))]
            sets = [
                (rng.randrange(1, 4), (rng.randrange(1, 5), rng.randrange(1, 6)))
                for _ in range(rng.randrange(2, 4))
            ]
            pods = sorted((size for count, size in sets for _ in range(count)), reverse=True)
            gang = job_set(*((n, {"cpu": cpu, "memory": f"{gib}Gi"}) for n, (cpu, gib) in sets))
            state, _ = self.outcome(policy(), gang, *member("a", *(cpu for cpu, _ in nodes)))
            self.assertEqual(state, "Running" if fits(pods, nodes) else "Pending", (nodes, sets))
            states.add(state)
        self.assertEqual(len(states), 2)

    def grown(self, workload, target, spec, estimator, *more):
        """It starts in `a`, and grows once there is a roomier member."""
        steps = [{"apply": each} for each in member("b", 16)]
        steps += [{"at": "1m", "patch": {"target": target, "merge": {"spec": spec}}}, *more]
        objects = [policy(), workload, *member("a", 6)]
        state, clusters = self.outcome(*objects, estimator=estimator, steps=steps)
        return state, list(clusters)

    def test_a_gang_grows_in_place_or_moves_whole(self):
        gang = job("g", {"cpu": 2}, 2, GANG)
        gang["spec"]["completions"] = 9
        for estimator, (pods, name) in itertools.product(ESTIMATORS, ((3, "a"), (4, "b"))):
            outcome = self.grown(gang, "job/g", {"parallelism": pods}, estimator)
            self.assertEqual(outcome, ("Running", [name]), estimator)

    def test_a_service_that_outgrows_its_member_waits_there(self):
        node = {"at": "2m", "apply": pool("more", 1, {"cpu": 2, "memory": "8Gi"}, cluster="a")}
        rebalance = {"at": "2m", "rebalance": "default/g-raycluster"}
        cases = [([], "Pending", "a"), ([node], "Running", "a"), ([rebalance], "Running", "b")]
        for estimator, (more, state, name) in itertools.product(ESTIMATORS, cases):
            larger = ray_cluster(3)["spec"]
            outcome = self.grown(ray_cluster(1), "raycluster/g", larger, estimator, *more)
            self.assertEqual(outcome, (state, [name]), estimator)

    def test_it_fails_over_and_is_rebalanced_whole(self):
        objects = [policy(BY_ROOM), job_set((1, 2), (2, 2)), *member("a", 16)]
        objects += member("b", 4) + member("c", 6)
        steps = [{"at": "1m", "fail": "cluster/a"}]
        outcome = self.outcome(*objects, failoverAfter="0s", steps=steps)
        self.assertEqual(outcome, ("Running", {"c": 3}))
        steps += [{"at": "1h", "recover": "cluster/a"}]
        steps += [{"at": "2h", "rebalance": "default/g-jobset"}]
        outcome = self.outcome(*objects, failoverAfter="0s", steps=steps)
        self.assertEqual(outcome, ("Running", {"a": 3}))

    def test_a_binding_that_karmada_recorded_without_replicas_keeps_its_member(self):
        resource = {**JOB_SET, "namespace": "default", "name": "g"}
        record = {
            "apiVersion": "work.karmada.io/v1alpha2",
            "kind": "ResourceBinding",
            "metadata": {"name": "g-jobset"},
            "spec": {"resource": resource, "clusters": [{"name": "a"}]},
        }
        record["spec"]["placement"] = policy()["spec"]["placement"]
        objects = [policy(), record, job_set((1, 2), (2, 1)), *member("a", 4), *member("b", 16)]
        self.assertEqual(self.outcome(*objects), ("Running", {"a": 3}))

    def test_it_evicts_only_whom_its_sets_need_together(self):
        version = "scheduling.k8s.io/v1"
        urgent = {"apiVersion": version, "kind": "PriorityClass", "metadata": {"name": "urgent"}}
        late = {"annotations": {"berth.sim/arrive-at": "1m"}}
        objects = [
            own("Scenario", "s", bindingPreemption=True),
            {**urgent, "value": 9},
            policy(),
            *member("a", 4, 4, 4),
            *(job(f"low{number}", {"cpu": 4}) for number in range(3)),
            job_set((1, 1), (1, 4), (1, 3), meta=late, priorityClassName="urgent"),
        ]
        result = self.json("run", self.write(objects))
        self.assertEqual(named(result["bindings"])["default/g-jobset"]["state"], "Running")
        self.assertEqual(result["summary"]["preemption"]["victims"], 2)
