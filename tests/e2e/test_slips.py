"""Warnings of slips that show only beside other objects."""

from harness import BerthTest, job, own, pool

NODES = pool("main", 1, {"cpu": 4}, cluster="east")


def policy(**spec):
    selectors = [{"apiVersion": "batch/v1", "kind": "Job"}]
    return {
        "apiVersion": "policy.karmada.io/v1alpha1",
        "kind": "PropagationPolicy",
        "metadata": {"name": "all"},
        "spec": {"resourceSelectors": selectors, "placement": {}, **spec},
    }


def owner(kind, **meta):
    labels = {"app": "web"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": pod}
    meta = {"name": "web", "labels": labels, **meta}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": meta, "spec": spec}


def bare_pod(**meta):
    meta = {"name": "stray", "labels": {"app": "web"}, **meta}
    spec = {"containers": [{"name": "a", "image": "a"}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": meta, "spec": spec}


def arriving(at):
    return job("work", {"cpu": 1}, meta={"annotations": {"berth.sim/arrive-at": at}})


class Slips(BerthTest):
    def said(self, *objects):
        return self.berth("run", self.write([NODES, *objects])).stderr

    def test_a_member_that_a_label_makes(self):
        meta = {"name": "team", "labels": {"berth.sim/cluster": "eats"}}
        team = {"apiVersion": "v1", "kind": "Namespace", "metadata": meta}
        self.assertIn('a member "eats", which has no node', self.said(team))
        self.assertEqual(self.said(job("work", {}, meta={"labels": meta["labels"]})), "")

    def test_a_policy_that_nearly_names_a_member(self):
        for names, warns in (["eats"], True), (["south"], False), (["east2"], False):
            said = self.said(policy(placement={"clusterAffinity": {"clusterNames": names}}))
            self.assertEqual('did you mean "east"?' in said, warns, names)

    def test_a_policy_that_names_no_class(self):
        rank = {"priorityClassSource": "KubePriorityClass", "priorityClassName": "gold"}
        said = self.said(policy(schedulePriority=rank), job("work", {}))
        self.assertIn('no PriorityClass is named "gold"', said)

    def test_settings_without_the_default_scheduler(self):
        settings = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "profiles": [{"schedulerName": "second"}],
        }
        self.assertIn("its pods will stay Pending", self.said(settings, job("work", {})))
        self.assertEqual(self.said(settings, job("work", {}, schedulerName="second")), "")

    def test_what_kubernetes_would_adopt(self):
        for objects, warns in (
            ((owner("ReplicaSet"), bare_pod()), True),
            ((owner("DaemonSet"), bare_pod()), True),
            ((owner("Deployment"), owner("ReplicaSet")), True),
            ((owner("Deployment"), bare_pod()), False),
            ((owner("StatefulSet"), bare_pod()), False),
            ((owner("StatefulSet"), bare_pod(name="web-0")), True),
            ((owner("ReplicaSet"), bare_pod(namespace="other")), False),
            ((owner("ReplicaSet"), bare_pod(labels={"app": "db"})), False),
            ((owner("ReplicaSet", uid="a"), bare_pod(uid="b")), False),
        ):
            self.assertEqual("would adopt it" in self.said(*objects), warns, objects)

    def test_work_in_a_namespace_that_is_being_deleted(self):
        meta = {"name": "old", "deletionTimestamp": "2025-01-01T00:00:00Z"}
        old = {"apiVersion": "v1", "kind": "Namespace", "metadata": meta}
        stored = bare_pod(namespace="old", uid="a")
        self.assertIn("namespace is being deleted", self.said(old, stored))
        new = self.write([NODES, old, bare_pod(namespace="old")])
        self.assertIn("it is being terminated", self.berth("run", new, status=2).stderr)
        self.assertEqual(self.said(old, bare_pod()), "")

    def test_a_limit_range_that_is_sent_to_some_members(self):
        ranges = [{"apiVersion": "v1", "kind": "LimitRange"}]
        east = {"clusterAffinity": {"clusterNames": ["east"]}}
        said = self.said(policy(resourceSelectors=ranges, placement=east))
        self.assertIn("it holds in every member", said)
        everywhere = {"clusterAffinity": {}}
        self.assertEqual(self.said(policy(resourceSelectors=ranges, placement=everywhere)), "")

    def test_a_kustomization_without_a_kind(self):
        path = self.write("resources: [app.yaml]", "kustomization.yaml")
        said = self.berth("validate", self.write([NODES]), path).stderr
        self.assertIn("kubectl kustomize", said)
        path = self.write("resources: [app.yaml]", "web-kustomization.yaml")
        self.assertIn("kind: Required value", self.berth("validate", path, status=2).stderr)

    def test_an_override_of_a_class(self):
        classes = [{"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"}]
        override = {**policy(), "kind": "ClusterOverridePolicy"}
        override["spec"] = {"resourceSelectors": classes}
        self.assertIn("applied only to workloads", self.said(override))

    def test_one_name_that_arrives_twice(self):
        self.assertIn("given twice", self.said(arriving("0s"), arriving("1h")))

    def test_a_change_at_the_moment_of_arrival_is_no_twin(self):
        step = {"at": "1h", "apply": arriving("1h")}
        self.assertEqual(self.said(arriving("1h"), own("Scenario", "again", steps=[step])), "")

    def test_a_later_version_of_what_does_not_end_is_no_twin(self):
        def team(at):
            meta = {"name": "team", "annotations": {"berth.sim/arrive-at": at}}
            return {"apiVersion": "v1", "kind": "Namespace", "metadata": meta}

        self.assertEqual(self.said(team("0s"), team("1h")), "")

    def test_an_arrival_after_the_end(self):
        self.assertIn("ended at 365d, with 1 object yet to arrive", self.said(arriving("400d")))

    def test_an_owner_without_a_kind(self):
        held = job("work", {}, meta={"ownerReferences": [{"controller": True, "name": "set"}]})
        held["spec"]["suspend"] = True
        said = self.berth("run", self.write([held]), status=2).stderr
        self.assertIn("kind: Required value", said)

    def test_a_slip_in_a_patch_has_the_place_of_its_step(self):
        step = {"patch": {"target": "node/main-0", "merge": {"labels": {"a": "b"}}}}
        said = self.said(own("Scenario", "label", steps=[step]))
        self.assertRegex(said, r"input.json:\d+:\d+: warning: Node main-0: labels: unknown field")

    def test_a_patch_that_drops_the_requests(self):
        labels = {"app": "work"}
        main = {"name": "main", "image": "app", "resources": {"requests": {"cpu": 1}}}
        template = {"metadata": {"labels": labels}, "spec": {"containers": [main]}}
        web = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "work"}}
        web["spec"] = {"selector": {"matchLabels": labels}, "template": template}
        pod = {"containers": [{"name": "main", "image": "next"}]}
        patch = {"target": "deployment/work", "merge": {"spec": {"template": {"spec": pod}}}}
        said = self.said(web, own("Scenario", "image", steps=[{"patch": patch}]))
        self.assertIn("its pods now request nothing", said)
