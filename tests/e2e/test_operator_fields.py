"""Fields of operators' kinds and of taught ones that must not be dropped in silence."""

from harness import BerthTest, Json, own, pool
from test_operator_dumps import app_wrapper, job_set, leader_worker_set, roles, stored
from test_taught_kinds import render, renders

NODES = pool("main", 1, {"cpu": 64})


def unqueued(workload: Json) -> Json:
    return workload | {"metadata": {"name": "x"}}


def rule(**fields: object) -> Json:
    return renders(podSets=[{"name": "driver", "template": "spec.driver", **fields}])


class Fields(BerthTest):
    def said(self, *objects: Json, status: int = 0) -> str:
        return self.berth("run", self.write([NODES, *objects]), status=status).stderr

    def binding(self, *objects: Json) -> Json:
        found: Json = self.json("run", self.write([NODES, *objects]))["bindings"][0]
        return found

    def test_a_near_miss_of_a_path_is_warned_of(self) -> None:
        self.assertEqual(self.said(renders(), render()), "")
        for key, slip, meant in (("each", "spec.stage", "stages"),
                                 ("count", "replica", "replicas")):
            kind = renders()
            kind["spec"]["podSets"][1][key] = slip
            self.assertIn(f'has the path {slip}; did that mean "{meant}"?',
                          self.said(kind, render()))

    def test_a_whole_number_is_the_count_itself(self) -> None:
        for count in (3, "3"):
            self.assertEqual(self.binding(rule(count=count), render())["replicas"], 3)
        for count in (-1, "-1", 1.5, 2**40):
            self.assertIn("podSets[0].count", self.said(rule(count=count), status=2))

    def test_a_taught_kind_obeys_its_suspend(self) -> None:
        film = render()
        resume = own("Scenario", "s", steps=[{"release": "default/film-render"}])
        for suspend, more, state in ((True, [], "Suspended"), (True, [resume], "Running"),
                                     ({"when": "idle"}, [], "Running")):
            film["spec"]["suspend"] = suspend
            self.assertEqual(self.binding(renders(), film, *more)["state"], state)

    def test_annotations_beneath_the_workload_are_warned_of(self) -> None:
        jobs, wrapper = unqueued(job_set()[0]), unqueued(app_wrapper()[0])
        for top, key in ((jobs, "replicatedJobs"), (wrapper, "components")):
            metadata = top["spec"][key][0]["template"].setdefault("metadata", {})
            metadata["annotations"] = {"berth.sim/run-for": "1h"}
            self.assertIn("[berth.sim/run-for]: has no effect in a", self.said(top))

    def test_a_surge_of_groups_is_warned_of_on_a_change(self) -> None:
        top = unqueued(leader_worker_set()[0])
        top["spec"]["rolloutStrategy"] = {"rollingUpdateConfiguration": {"maxSurge": 1}}
        self.assertEqual(self.said(top), "")
        again = own("Scenario", "s", steps=[{"at": "1m", "apply": top}])
        self.assertIn("a surge is not simulated", self.said(top, again))

    def test_a_minimum_below_the_count_is_warned_of(self) -> None:
        for workers, warnings in ((2, 0), (3, 2)):
            spec = {"pytorchReplicaSpecs": roles(Master=1, Worker=workers),
                    "elasticPolicy": {"minReplicas": 2},
                    "runPolicy": {"schedulingPolicy": {"minAvailable": 3}}}
            top = unqueued(stored("kubeflow.org/v1", "PyTorchJob", "x", None, spec))
            self.assertEqual(self.said(top).count("only while it has all its pods"), warnings)

    def test_any_name_of_an_app_wrapper_gives_names_for_its_sets(self) -> None:
        for name, first in (("train.v1", "train-v1-0"), ("a" * 63, "a" * 60 + "-0")):
            top = app_wrapper()[0] | {"metadata": {"name": name}}
            self.assertEqual(self.binding(top)["podSets"][0]["name"], first)
