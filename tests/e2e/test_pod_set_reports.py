"""What results, `explain` and `capacity` say of pod sets, gangs and checkpoints."""

from harness import BerthTest, job, named, own, pool
from kube_operators import GROUPS, QUEUED, VOLCANO, gang, queue, template, thing

NAME = "binding/default/x-pytorchjob"


def member(name, count, cpu):
    return pool(name, count, {"cpu": cpu}, cluster=name)


def training(master, worker, workers, name="x", **notes):
    """A PyTorchJob whose pods request so much cpu."""
    specs = {"Master": {"template": template(cpu=master, name="pytorch")},
             "Worker": {"replicas": workers, "template": template(cpu=worker, name="pytorch")}}
    notes = {f"berth.sim/{key.replace('_', '-')}": value for key, value in notes.items()}
    return thing("kubeflow.org/v1", "PyTorchJob", {"pytorchReplicaSpecs": specs}, name,
                 annotations=notes)


DIVIDED = thing("policy.karmada.io/v1alpha1", "PropagationPolicy", {
    "resourceSelectors": [{"apiVersion": "kubeflow.org/v1", "kind": "PyTorchJob"}],
    "placement": {"replicaScheduling": {"replicaSchedulingType": "Divided",
                                        "replicaDivisionPreference": "Aggregated"}}})


class Reports(BerthTest):
    def binding(self, objects, *flags):
        return self.json("run", *flags, self.write(objects))["bindings"][0]

    def text(self, *words):
        return " ".join(self.berth(*words).stdout.split())


class Results(Reports):
    def test_counts_are_of_pods(self):
        result = self.json("run", self.write([member("east", 2, 8), training(1, "500m", 3)]))
        binding = result["bindings"][0]
        self.assertEqual((binding["replicas"], binding["clusters"]), (4, {"east": 4}))
        self.assertEqual(binding["podSets"], [
            {"name": "master", "count": 1, "requests": {"cpu": 1}, "flavors": {}},
            {"name": "worker", "count": 3, "requests": {"cpu": 0.5}, "flavors": {}}])
        self.assertEqual([pod["podSet"] for pod in result["pods"]], ["master"] + ["worker"] * 3)

    def judge(self, **fields):
        steps = [{"at": "40m", "expect": {"binding": "default/x-pytorchjob", **fields}}]
        objects = [own("Scenario", "s", steps=steps), member("east", 2, 8),
                   training(1, "500m", 3, run_for="1h", checkpoint_every="15m")]
        done = self.berth("run", self.write(objects), status=None)
        return done.returncode, " ".join((done.stdout + done.stderr).split())

    def test_an_expectation_compares_the_fields_that_it_gives(self):
        sets = [{"name": "worker", "count": 3, "requests": {"cpu": "500m"}}, {"name": "master"}]
        self.assertEqual(self.judge(podSets=sets, progress={"checkpoint": "30m"})[0], 0)
        for fields, status, words in [
            ({"podSets": [{}, {"count": 2}]}, 1, "pod set worker: count: wanted 2, got 3"),
            ({"podSets": [{"requests": {"cpu": 2}}, {}]}, 1, "pod set master: requests: wanted"),
            ({"podSets": [{"name": "chief"}, {}]}, 1, 'name: wanted "chief", got "master"'),
            ({"podSets": [{"name": "master"}]}, 1, "podSets: wanted"),
            ({"podSets": [{"count": "all"}]}, 2, "must be a number"),
            ({"progress": {"done": "1h"}}, 1, "progress.done: wanted"),
        ]:
            with self.subTest(words):
                self.assertEqual(self.judge(**fields)[0], status)
                self.assertIn(words, self.judge(**fields)[1])

    def test_the_requests_of_an_ended_binding_follow_the_limit_ranges(self):
        def limits(cpu):
            spec = {"limits": [{"type": "Container", "defaultRequest": {"cpu": cpu}}]}
            return thing("v1", "LimitRange", spec, labels={"berth.sim/cluster": "east"})

        steps = [{"at": "2m", "apply": limits(4)}]
        objects = [own("Scenario", "s", steps=steps), member("east", 1, 8), limits(2),
                   job("a", {}, 1, {"annotations": {"berth.sim/run-for": "1m"}})]
        self.assertEqual(self.binding(objects), self.binding(objects, "--reference"))

    def test_a_gang_that_an_estimator_strands_counts_with_all_its_pods(self):
        """General sends it to the larger sum of cpu, where no node takes its master."""
        path = self.write([member("east", 8, 4), member("west", 1, 8), DIVIDED, training(6, 1, 2)])
        result = self.json("run", "--set", "estimator=General", path)
        self.assertEqual(result["bindings"][0]["clusters"], {"east": 3})
        self.assertEqual(result["summary"]["stranded"], 3)


class Messages(Reports):
    def test_a_gang_with_nodes_for_some_pods(self):
        objects = [member("east", 1, 8), training(1, 3, 4)]
        self.assertRegex(self.binding(objects)["message"],
                         "^the gang has nodes for 3 of its 5 pods, and does no work; "
                         "2 pods of set worker pending in east: 0/1 nodes are available")
        self.assertIn("3/5 0s - east 5 the gang has nodes for 3",
                      self.text("run", self.write(objects)))

    def test_a_gang_that_is_not_ready(self):
        binding = self.binding([member("east", 1, 8), training(1, 1, 2, ready_after="1m")],
                               "--until", "30s")
        self.assertEqual(binding["message"],
                         "the gang is not whole, and does no work; 0 of 3 pods ready")

    def test_pods_that_volcano_places_all_or_none(self):
        volcano = gang("batch.volcano.sh/v1alpha1", "Job", VOLCANO)
        self.assertIn("its gang is placed all or none",
                      self.binding([member("east", 1, 1), volcano])["message"])

    def test_partial_admission(self):
        meta = {"labels": QUEUED, "annotations": {"kueue.x-k8s.io/job-min-parallelism": "5"}}
        binding = self.binding([member("east", 2, 16), *queue(9), job("a", {"cpu": 1}, 20, meta)])
        self.assertEqual((binding["message"], binding["replicas"]),
                         ("admitted with 9 of 20 pods", 9))

    def test_some_groups_admitted(self):
        groups = thing("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", GROUPS, labels=QUEUED)
        self.assertRegex(self.binding([member("east", 1, 8), *queue(3), groups])["message"],
                         "^1 of 2 groups admitted; .*insufficient unused quota for cpu")


class Explanations(Reports):
    def test_the_set_that_does_not_fit_in_each_member(self):
        path = self.write([member("east", 2, 8), member("west", 1, 13), DIVIDED, training(6, 4, 4)])
        members = named(self.json("explain", NAME, path)["clusters"])
        self.assertEqual(members["east"]["misfit"],
                         {"podSet": "worker", "needed": 4, "room": 2, "fitsAlone": True})
        self.assertEqual(members["west"]["misfit"],
                         {"podSet": "worker", "needed": 4, "room": 3, "fitsAlone": False})
        self.assertEqual(members["west"]["endedBy"], {"Insufficient cpu": 1})
        text = self.text("explain", NAME, path)
        self.assertIn("Pod sets master: 1 pod of 6 cpu worker: 4 pods of 4 cpu", text)
        self.assertIn("cluster east has room for each pod set alone, but together for 2 of 4 pods "
                      "of set worker; cluster west has room for 3 of 4 pods of set worker", text)

    def test_each_set_has_its_flavors(self):
        queued = training(1, 1, 2)
        queued["metadata"]["labels"] = QUEUED
        path = self.write([member("east", 1, 8), *queue(9), queued])
        self.assertIn("worker: 2 pods of 1 cpu; cpu from any", self.text("explain", NAME, path))

    def test_the_work_of_a_gang_goes_back_to_its_checkpoint(self):
        steps = [{"at": "50m", "delete": "pod/default/x-worker-0"}]
        path = self.write([own("Scenario", "s", steps=steps), member("east", 1, 8),
                           training(1, 1, 2, run_for="2h", checkpoint_every="30m")])
        self.assertIn("Work 45m of 2h done, and the last checkpoint is at 30m",
                      self.text("explain", NAME, "--at", "45m", path))
        self.assertEqual(self.json("explain", NAME, "--at", "50m", path)["progress"],
                         {"done": 1800, "total": 7200, "checkpoint": 1800, "checkpointEvery": 1800})

    def test_the_work_of_a_job_is_that_of_its_last_pod(self):
        notes = {"berth.sim/run-for": "2h", "berth.sim/checkpoint-every": "30m"}
        steps = [{"at": "50m", "delete": "pod/default/a-0"}]
        objects = [own("Scenario", "s", steps=steps), member("east", 1, 8),
                   job("a", {"cpu": 1}, 2, {"annotations": notes})]
        progress = self.binding(objects, "--until", "50m")["progress"]
        self.assertEqual((progress["done"], progress["checkpoint"]), (1800, 1800))

    def test_capacity_is_in_whole_copies(self):
        one_set = job("a", {"cpu": 1}, 3, {"annotations": {"berth.sim/gang": "true"}})
        for workload, name in [(training(1, 1, 2), NAME), (one_set, "binding/default/a-job")]:
            with self.subTest(name):
                path = self.write([member("east", 1, 11), workload])
                capacity = self.json("capacity", name, path)
                self.assertEqual((capacity["copies"], capacity["replicas"]), (2, 6))
                self.assertEqual(capacity["clusters"][0]["endedBy"], {"Insufficient cpu": 1})
                self.assertIn("Room for 2 more copies of its 3 pods",
                              self.text("capacity", name, path))


def serving(replicas, labels=None):
    """A LeaderWorkerSet whose groups are a leader and a worker, of one cpu each."""
    group = {"size": 2, "leaderTemplate": template(), "workerTemplate": template()}
    return thing("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet",
                 {"replicas": replicas, "leaderWorkerTemplate": group},
                 labels=labels or {}, annotations={"berth.sim/ready-after": "1m"})


class Groups(Reports):
    NAME = "binding/default/x-leaderworkerset"

    def test_they_are_counted_by_their_flavors(self):
        flavor, cluster_queue, local_queue = queue(4)
        more = {"name": "more", "resources": [{"name": "cpu", "nominalQuota": 2}]}
        cluster_queue["spec"]["resourceGroups"][0]["flavors"].append(more)
        objects = [member("east", 1, 9), flavor, {**flavor, "metadata": {"name": "more"}},
                   cluster_queue, local_queue]
        by_group = [{"groups": 2, "flavors": {"cpu": "any"}},
                    {"groups": 1, "flavors": {"cpu": "more"}}]
        expect = {"binding": "default/x-leaderworkerset",
                  "podSets": 2 * [{"flavorsByGroup": by_group}]}
        objects.append(own("Scenario", "s", steps=[{"at": "1m", "expect": expect}]))
        for replicas in (3, 4):
            path = self.write([*objects, serving(replicas, QUEUED)])
            result = self.json("run", path)
            for shown in result["bindings"][0], self.json("explain", self.NAME, path):
                self.assertEqual(shown["flavors"], {"cpu": "any"})
                self.assertEqual(shown["podSets"][1]["flavors"], {"cpu": "any"})
                self.assertEqual(shown["podSets"][1]["flavorsByGroup"], by_group)
            self.assertIn("of 1 cpu in 2 groups: cpu from any in 1 group: cpu from more",
                          self.text("explain", self.NAME, path))

    def test_capacity_is_in_groups_and_in_one_member(self):
        policy = {**DIVIDED, "spec": {**DIVIDED["spec"], "resourceSelectors": [
            {"apiVersion": "leaderworkerset.x-k8s.io/v1", "kind": "LeaderWorkerSet"}]}}
        fleet = [member("east", 1, 11), member("west", 1, 4), policy]
        path = self.write([*fleet, serving(3)])
        capacity = self.json("capacity", self.NAME, path)
        self.assertEqual((capacity["groups"], capacity["replicas"]), (2, 4))
        self.assertEqual(named(capacity["clusters"])["west"]["excluded"],
                         "its groups are in another member")
        self.assertIn("Room for 2 more groups of 2 pods", self.text("capacity", self.NAME, path))
        unplaced = self.json("capacity", self.NAME, self.write([*fleet, serving(6)]))
        self.assertEqual(unplaced["groups"], 5)

    def message(self, objects, until, cpu=1):
        change = {"spec": {"leaderWorkerTemplate": {"workerTemplate": template("next", cpu)}}}
        steps = [{"at": "10m", "patch": {"target": "leaderworkerset/x", "merge": change}}]
        objects = [own("Scenario", "s", steps=steps), member("east", 1, 8), *objects]
        return self.binding(objects, "--until", until)["message"]

    def test_a_new_template_of_the_workers_outdates_the_leaders_too(self):
        self.assertEqual(self.message([serving(3)], "11m"), "4 of 6 pods ready, 2 updated")
        self.assertEqual(self.message([serving(3)], "1h"), "")

    def test_a_rollout_that_is_stuck_says_so(self):
        self.assertIn("its rollout is stuck at 0 of 4 pods updated, until group 2 is admitted",
                      self.message([*queue(4), serving(3, QUEUED)], "1h"))
        self.assertIn("its rollout is stuck at 2 of 6 pods updated, until group 2 has nodes",
                      self.message([serving(3)], "1h", cpu=5))
        self.assertNotIn("stuck", self.message([*queue(4), serving(3, QUEUED)], "5m"))
