"""Kinds that a WorkloadKind teaches, and the runtimes of TrainJobs, wherever they stand."""

import copy
import itertools
import json
import re

import harness
from harness import named, own
from kube import KubeTest, needs_kubectl
from serving import ServerTest, job, pool, scenario

FILM = "default/film-render"


def template(cpu=1):
    main = {"name": "main", "image": "app", "resources": {"requests": {"cpu": cpu}}}
    return {"spec": {"restartPolicy": "Never", "containers": [main]}}


def custom(kind, name, spec, version="example.com/v1", **notes):
    annotations = {"berth.sim/" + key.replace("_", "-"): str(text) for key, text in notes.items()}
    return {"apiVersion": version, "kind": kind,
            "metadata": {"name": name, "annotations": annotations}, "spec": spec}


def render(name="film", replicas=2, version="example.com/v1", **notes):
    spec = {"driver": template(),
            "stages": [{"name": "trace", "replicas": replicas, "template": template(2)}]}
    return custom("Render", name, spec, version, **notes)


def renders(name="renders", **changes):
    sets = [{"name": "driver", "template": "spec.driver"},
            {"each": "spec.stages", "nameFrom": "name", "template": "template",
             "count": "replicas"}]
    made = own("WorkloadKind", name)
    made["spec"] = {"group": "example.com", "kind": "Render", "gang": True, "podSets": sets,
                    **changes}
    return made


def drivers_only():
    return renders(podSets=[{"name": "main", "template": "spec.driver"}])


def runtime(cpu=1, kind="ClusterTrainingRuntime"):
    step = {"labels": {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}}
    pod = template(cpu)
    pod["spec"]["containers"][0]["name"] = "node"
    node = {"name": "node", "template": {"metadata": step, "spec": {"template": pod}}}
    spec = {"mlPolicy": {"numNodes": 1}, "template": {"spec": {"replicatedJobs": [node]}}}
    return custom(kind, "torch", spec, "trainer.kubeflow.org/v1alpha1")


def train_job(name="tune", kind="ClusterTrainingRuntime"):
    spec = {"runtimeRef": {"name": "torch", "kind": kind}, "trainer": {"numNodes": 3}}
    return custom("TrainJob", name, spec, "trainer.kubeflow.org/v1alpha1")


def volcano_job(name, **notes):
    spec = {"tasks": [{"name": "work", "replicas": 2, "template": template()}]}
    return custom("Job", name, spec, "batch.volcano.sh/v1alpha1", **notes)


def job_set(name="train", **spec):
    one = {"name": "work", "replicas": 2, "template": {"spec": {"template": template()}}}
    return custom("JobSet", name, {"replicatedJobs": [one], **spec}, "jobset.x-k8s.io/v1alpha2",
                  run_for="10s")


def dumped(thing):
    thing = copy.deepcopy(thing)
    thing["metadata"]["uid"] = "uid-of-" + thing["metadata"]["name"]
    return thing


def replicas(result):
    return {binding["name"]: binding["replicas"] for binding in result["bindings"]}


class InputTest(harness.BerthTest):
    def result(self, *objects, steps=None, flags=("--strict",)):
        more = [scenario(steps=steps)] if steps else []
        return self.json("run", *flags, self.write([*more, pool(2), *objects]))

    def refusal(self, *objects, steps=None):
        more = [scenario(steps=steps)] if steps else []
        return self.berth("run", self.write([*more, pool(2), *objects]), status=2).stderr


class Teaching(InputTest):
    def test_the_order_of_the_input_does_not_matter(self):
        steps = scenario(steps=[{"at": "1m", "apply": render("late", 4)}])
        for objects in itertools.permutations([renders(), render(), steps]):
            self.assertEqual(replicas(self.result(*objects)), {FILM: 3, "default/late-render": 5})

    def test_in_another_file_or_an_included_one(self):
        kinds = self.write([renders()], "kinds.json")
        work = self.write([pool(1), render()], "work.json")
        self.assertEqual(replicas(self.json("run", "--strict", work, kinds)), {FILM: 3})
        including = scenario(include=["kinds.json"], steps=[{"apply": render()}])
        self.assertEqual(replicas(self.result(including)), {FILM: 3})

    def test_in_a_step_alone_or_in_a_list(self):
        for steps in ([{"apply": renders()}, {"apply": render()}],
                      [{"apply": [render(), renders()]}],
                      [{"batch": [{"apply": render()}, {"apply": renders()}]}]):
            self.assertEqual(replicas(self.result(steps=steps)), {FILM: 3})

    def test_what_came_earlier_runs_from_the_step_that_teaches_its_kind(self):
        steps = [{"at": "1m", "apply": render("stepped")}, {"at": "5m", "apply": renders()}]
        objects = [render(), render("late", arrive_at="9m"), render("many", copies=2)]
        for flags in (["--strict"], ["--strict", "--db", "run.db"]):
            found = named(self.result(*objects, steps=steps, flags=flags)["bindings"])
            self.assertEqual({name: binding["arrivedAt"] for name, binding in found.items()},
                             {FILM: 300, "default/stepped-render": 300, "default/late-render": 540,
                              "default/many-0-render": 300, "default/many-1-render": 300})

    def test_as_the_template_of_a_trace(self):
        self.write("name,size\na,1\nb,4\n", "rows.csv")
        trace = own("Trace", "rows", file="rows.csv", template=render("${name}", "${size}"))
        for result in (self.result(trace, renders()),
                       self.result(trace, steps=[{"at": "1m", "apply": renders()}])):
            self.assertEqual(replicas(result), {"default/a-render": 2, "default/b-render": 5})
        trace["spec"]["template"] = renders("${name}")
        self.assertIn("a WorkloadKind must be written out", self.refusal(trace))

    def test_in_any_version_and_inside_an_app_wrapper(self):
        parts = {"components": [{"template": render(version="example.com/v2alpha1")}]}
        wrapper = custom("AppWrapper", "wrap", parts, "workload.codeflare.dev/v1beta2")
        self.assertEqual(replicas(self.result(wrapper, renders())), {"default/wrap-appwrapper": 3})

    def test_a_setting_may_apply_one(self):
        steps = "steps=" + json.dumps([{"apply": render()}])
        self.assertEqual(replicas(self.result(renders(), flags=["--strict", "--set", steps])),
                         {FILM: 3})

    def test_a_setting_may_include_or_teach_one(self):
        self.write([render()], "work.json")
        flags = ["--strict", "--set", 'include=["work.json"]']
        self.assertEqual(replicas(self.result(renders(), flags=flags)), {FILM: 3})
        flags += ["--set", "steps=" + json.dumps([{"apply": renders()}])]
        self.assertEqual(replicas(self.result(flags=flags)), {FILM: 3})

    def test_validate_and_compare(self):
        path = self.write([pool(1), render(run_for="1m"), render("short"), renders()])
        self.assertIn("1 WorkloadKind, 2 Render", self.berth("validate", "--strict", path).stdout)
        self.berth("compare", "--strict", "--vary", "seed=1,2,3", path)

    def test_the_last_of_two_versions_holds(self):
        result = self.result(drivers_only(), render(), renders(), flags=[])
        self.assertEqual(replicas(result), {FILM: 3})

    def test_the_dumps_of_two_members_may_each_teach_it(self):
        path = self.write([renders(), pool(1), render()])
        result = self.json("run", "--strict", "--cluster", f"a={path}", "--cluster", f"b={path}")
        self.assertEqual([binding["replicas"] for binding in result["bindings"]], [3, 3])

    def test_a_manifest_is_applied_over_a_dump(self):
        change = custom("Render", "film", {"stages": render(replicas=5)["spec"]["stages"]})
        self.assertEqual(replicas(self.result(change, dumped(render()), renders())), {FILM: 6})

    def test_a_policy_and_an_override_select_it(self):
        selectors = [{"apiVersion": "example.com/v1", "kind": "Render"}]
        more = {"operator": "replace", "path": "/spec/stages/0/replicas", "value": 6}
        specs = {"PropagationPolicy": {"placement": {}},
                 "OverridePolicy": {"overrideRules": [{"overriders": {"plaintext": [more]}}]}}
        policies = [custom(kind, "all", {"resourceSelectors": selectors, **spec},
                           "policy.karmada.io/v1alpha1") for kind, spec in specs.items()]
        self.assertEqual(len(self.result(*policies, render(), renders())["pods"]), 7)

    def test_an_autoscaler_scales_one_that_has_replicas(self):
        rule = {"name": "main", "template": "spec.template", "count": "spec.replicas"}
        kind = renders("farms", kind="Farm", gang=False, podSets=[rule])
        target = {"apiVersion": "example.com/v1", "kind": "Farm", "name": "west"}
        scaler = custom("HorizontalPodAutoscaler", "west",
                        {"scaleTargetRef": target, "minReplicas": 4, "maxReplicas": 9},
                        "autoscaling/v2")
        farm = custom("Farm", "west", {"replicas": 1, "template": template()})
        self.assertEqual(replicas(self.result(scaler, farm, kind)), {"default/west-farm": 4})


class Refusals(InputTest):
    def test_an_invalid_object_has_its_place_whichever_comes_first(self):
        kind = json.dumps(renders())
        bad = "apiVersion: example.com/v1\nkind: Render\nmetadata: {name: x}\nspec:\n  driver: 3\n"
        for text, line in ((f"{bad}---\n{kind}\n", 5), (f"---\n{kind}\n---\n{bad}", 8)):
            said = self.berth("validate", self.write(text), status=2).stderr
            self.assertRegex(said, rf"input.yaml:{line}:\d+: Render default/x: spec.driver: ")

    def test_a_kind_cannot_be_taught_twice_or_over_berths_own(self):
        for kinds, words in (
            ([renders(), renders("more")], "WorkloadKind renders teaches Render.example.com"),
            ([renders(group="jobset.x-k8s.io", kind="JobSet")], "is built into berth"),
            ([renders(group="networking.k8s.io", kind="Ingress")], "is built into berth"),
            ([renders(group="berth.sim")], "is berth's own"),
        ):
            self.assertIn(words, self.refusal(*kinds))
            self.assertIn(words, self.refusal(steps=[{"apply": kind} for kind in kinds]))

    def test_it_has_no_times_of_its_own(self):
        kind = renders()
        kind["metadata"]["annotations"] = {"berth.sim/arrive-at": "1m"}
        self.assertIn("use a Scenario's steps", self.refusal(kind))

    def test_it_stays_as_it_is_while_it_has_objects(self):
        for film in (render(), render(arrive_at="1h")):
            for step in ({"delete": "workloadkind/renders"}, {"apply": drivers_only()},
                         {"patch": {"target": "workloadkind/renders",
                                    "merge": {"spec": {"gang": False}}}}):
                self.assertIn("such as Render default/film: delete those first",
                              self.refusal(renders(), film, steps=[step]))

    def test_without_objects_it_may_change_or_go(self):
        lean = custom("Render", "film", {"pod": template()})
        merge = {"spec": {"podSets": [{"name": "main", "template": "spec.pod"}]}}
        steps = [{"apply": renders()},
                 {"batch": [{"delete": "render/film"},
                            {"patch": {"target": "workloadkind/renders", "merge": merge}}]},
                 {"apply": lean}]
        self.assertEqual(replicas(self.result(renders(), render(), steps=steps)), {FILM: 1})
        steps = [{"batch": [{"delete": "render/film"}, {"delete": "workloadkind/renders"}]},
                 {"apply": render()}]
        self.assertEqual(replicas(self.result(renders(), render(), steps=steps, flags=[])), {})

    def test_a_workload_cannot_become_what_is_only_stored(self):
        spec = {"selector": {"matchLabels": {"app": "web"}}}
        pods = {"metadata": {"labels": {"app": "web"}}, "spec": template()["spec"]}
        del pods["spec"]["restartPolicy"]
        other = {"apiVersion": "v1", "kind": "PodTemplate", "name": "web"}
        before, after = (custom("Rollout", "web", {**spec, **more}, "argoproj.io/v1alpha1")
                         for more in ({"template": pods}, {"workloadRef": other}))
        path = self.write([scenario(steps=[{"apply": after}]), pool(1), before])
        self.assertIn("cannot take away its pod sets",
                      self.berth("run", "--db", "run.db", path, status=2).stderr)

    def test_the_limit_on_pods_counts_every_set(self):
        said = self.refusal(renders(), render(replicas=20_000_000))
        self.assertIn("spec: 20000001 is over the limit of 20 million live pods", said)


class Runtimes(InputTest):
    def test_either_scope_in_either_order(self):
        for kind in ("ClusterTrainingRuntime", "TrainingRuntime"):
            for pair in itertools.permutations([runtime(kind=kind), train_job(kind=kind)]):
                for result in (self.result(*pair), self.result(steps=[{"apply": list(pair)}]),
                               self.result(pair[0], steps=[{"apply": pair[1]}])):
                    self.assertEqual(replicas(result), {"default/tune-trainjob": 3})

    def test_a_missing_one_is_an_error(self):
        self.assertIn("spec.runtimeRef.name: TrainingRuntime default/torch was not found",
                      self.refusal(runtime(), train_job(kind="TrainingRuntime")))
        steps = [{"delete": "clustertrainingruntime/torch"}, {"apply": train_job()}]
        self.assertIn("ClusterTrainingRuntime torch was not found",
                      self.refusal(runtime(), steps=steps))

    def test_a_job_keeps_the_one_that_it_was_made_with(self):
        label = {"target": "trainjob/tune", "merge": {"metadata": {"labels": {"a": "b"}}}}
        steps = [{"apply": runtime(cpu=5)}, {"apply": [train_job(), train_job("next")]},
                 {"delete": "clustertrainingruntime/torch"}, {"patch": label}]
        result = self.result(runtime(), train_job(), steps=steps)
        self.assertEqual(harness.requested(result), {"cpu": 18})


class Names(InputTest):
    def test_each_way_to_name_a_kind(self):
        for target in ("render/film", "Renders/default/film", "render.example.com/film"):
            self.assertEqual(replicas(self.result(renders(), render(), steps=[{"delete": target}])),
                             {})
        self.assertIn("Render default/other not found",
                      self.refusal(renders(), steps=[{"delete": "render/other"}]))

    def test_a_bare_job_is_whichever_exists(self):
        self.assertEqual(replicas(self.result(volcano_job("x"), steps=[{"delete": "job/x"}],
                                              flags=[])), {})
        self.assertIn("not found",
                      self.refusal(volcano_job("x"), steps=[{"delete": "job.batch/x"}]))

    def test_two_jobs_of_one_name(self):
        both = {"default/x-job": 1, "default/x-job.batch.volcano.sh": 2}
        for pair in itertools.permutations([job("x"), volcano_job("x")]):
            self.assertEqual(replicas(self.result(*pair, flags=[])), both)
        for target, left in (("job/x", 2), ("vcjob/x", 1), ("job.batch.volcano.sh/x", 1)):
            result = self.result(job("x"), volcano_job("x"), steps=[{"delete": target}], flags=[])
            self.assertEqual(list(replicas(result).values()), [left])
        result = self.result(volcano_job("x"), steps=[{"apply": job("x")}], flags=[])
        self.assertEqual(replicas(result), {"default/x-job": 2, "default/x-job.batch": 1})

    def test_two_taught_kinds_of_one_name(self):
        objects = [renders(), renders("others", group="other.io"), render(),
                   render(replicas=5, version="other.io/v1")]
        self.assertEqual(replicas(self.result(*objects)), {FILM: 3, FILM + ".other.io": 6})
        self.assertIn("Render.example.com or Render.other.io",
                      self.refusal(*objects, steps=[{"delete": "render/film"}]))
        result = self.result(*objects, steps=[{"delete": "render.example.com/film"}])
        self.assertEqual(replicas(result), {FILM + ".other.io": 6})

    def test_a_rebalancer_finds_the_job_of_its_own_group(self):
        wanted = {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "name": "x",
                  "namespace": "default"}
        asks = custom("WorkloadRebalancer", "again", {"workloads": [wanted]},
                      "apps.karmada.io/v1alpha1")
        said = self.berth("run", self.write([pool(1), job("x"), asks])).stderr
        self.assertIn("there is no binding default/x-job.batch.volcano.sh to rebalance", said)
        said = self.berth("run", self.write([pool(1), job("x"), volcano_job("x"), asks])).stderr
        self.assertNotIn("no binding", said)

    def test_a_record_with_components_needs_its_workload(self):
        resource = {"apiVersion": "example.com/v1", "kind": "Render", "name": "film"}
        spec = {"resource": resource, "components": [{"name": "driver", "replicas": 1}],
                "clusters": [{"name": "default"}]}
        record = dumped(custom("ResourceBinding", "film-render", spec, "work.karmada.io/v1alpha2"))
        self.assertEqual(replicas(self.result(record, dumped(render()), renders())), {FILM: 3})
        self.assertIn("their Render is not in the input",
                      self.berth("run", self.write([pool(1), record])).stderr)

    def test_a_job_set_goes_when_its_time_to_live_is_over(self):
        steps = [{"at": "69s", "expect": {"binding": "train-jobset", "state": "Finished"}},
                 {"at": "71s", "delete": "jobset/train", "refused": True}]
        self.result(job_set(ttlSecondsAfterFinished=60), steps=steps)


class Hints(InputTest):
    def test_the_manifest_that_a_warning_shows_works(self):
        def role(count):
            return {"replicas": count, "template": template()}

        for spec, sets in (
            (role(3), {"main": 3}),
            (render()["spec"], {"driver": 1, "trace": 2}),
            ({"jobManager": {"podTemplate": template()}, "on": role(4)},
             {"jobmanager": 1, "on": 4}),
            ({"replicaSpecs": {"Server": role(2), "Worker": role(5)}}, {"server": 2, "worker": 5}),
            ({"groups": [role(2), role(3)]}, {"groups-0": 2, "groups-1": 3}),
            ({"replicas": 9, "a": template(), "b": {"size": 2, "spec": {"template": template()}}},
             {"a": 1, "b": 2}),
        ):
            with self.subTest(spec=spec):
                path = self.write([pool(1), custom("Factory", "x", spec)])
                said = self.berth("run", path).stderr
                hint = self.write(re.search(r"such as this one: (.*)", said)[1], "hint.yaml")
                binding, = self.json("run", "--strict", path, hint)["bindings"]
                self.assertEqual({one["name"]: one["count"] for one in binding["podSets"]}, sets)

    def test_an_object_without_a_template_is_told_so(self):
        said = self.berth("run", self.write([custom("Database", "x", {"instances": 3})])).stderr
        self.assertIn("until it is given a pod template", said)
        self.assertIn("kind: WorkloadKind", said)

    def test_the_other_kinds_of_an_operator_are_no_slips(self):
        quiet = custom("Application", "x", {}, "argoproj.io/v1alpha1")
        self.result(quiet)
        for version, kind in (("kubeflow.org/v1", "MXJob"), ("apps.kruise.io/v1", "StatefulSet")):
            path = self.write([custom(kind, "x", {"template": template()}, version)])
            self.assertIn("kind: WorkloadKind", self.berth("validate", path).stderr)
        self.assertIn('did you mean "PyTorchJob"',
                      self.refusal(custom("PytorchJob", "x", {}, "kubeflow.org/v1")))


class Served(ServerTest):
    def post(self, server, *objects, status=200):
        return server.ask("POST", "/v1/objects", {"kind": "List", "items": objects}, status)

    def restarted(self, server):
        state = server.get("/v1/state")
        server.kill()
        server = self.serve()
        self.assertEqual(server.get("/v1/state"), state)
        return server

    def test_what_was_stored_runs_once_it_is_taught(self):
        server = self.serve([pool(2)])
        self.post(server, render(), render("late", arrive_at="1h"),
                  render(version="other.io/v1"))
        server.command({"advance": "1m"})
        server = self.restarted(server)
        self.post(server, renders())
        server = self.restarted(server)
        self.post(server, render("third"), renders("others", group="other.io"))
        server.command({"advance": "1h"})
        server = self.restarted(server)
        self.assertEqual(len(replicas(server.get("/v1/state"))), 4)
        self.assert_replays(server)

    def test_a_refused_request_teaches_nothing(self):
        server = self.serve([pool(2)])
        self.post(server, custom("Render", "film", {"driver": 3}))
        said = self.post(server, renders(), status=422)
        self.assertIn("Render default/film: spec.driver", said["message"])
        self.post(server, render("other"))
        self.assertEqual(replicas(server.get("/v1/state")), {})
        self.post(server, render(), renders())
        self.assertEqual(replicas(server.get("/v1/state")), {FILM: 3, "default/other-render": 3})
        self.assert_replays(server)

    def test_the_steps_that_are_left_go_on_after_a_restart(self):
        steps = [{"at": "1m", "apply": [render("a"), job_set(), train_job()]},
                 {"at": "2m", "apply": renders()},
                 {"at": "3m", "apply": [render("b", copies=2), runtime(cpu=2)]},
                 {"at": "4m", "delete": "clustertrainingruntime/torch"},
                 {"at": "5m", "batch": [{"delete": f"render/{name}"}
                                        for name in ("film", "a", "b-0", "b-1")]},
                 {"at": "5m", "delete": "workloadkind/renders"}]
        server = self.serve([scenario(steps=steps), pool(2), render(), runtime()])
        for _ in range(6):
            server = self.restarted(server)
            server.command({"advance": "1m"})
            self.assert_replays(server)
        self.assertNotIn("refused", self.log())
        self.assertEqual(harness.requested(server.get("/v1/state")), {"cpu": 3})


@needs_kubectl
class Kubectl(KubeTest):
    def live_and_die(self, server, plural):
        self.assertEqual(replicas(server.get("/v1/state")), {FILM: 3})
        self.kubectl("apply -f -", give=render(replicas=4))
        self.assertEqual(replicas(server.get("/v1/state")), {FILM: 5})
        self.assertEqual(self.kubectl(f"get {plural} -o name"), "render.example.com/film\n")
        self.assertIn("delete those first", self.kubectl("delete workloadkind renders", fails=True))
        self.kubectl(f"delete {plural} film")
        self.kubectl("delete workloadkind renders")
        self.assert_replays(server)

    def test_without_a_definition_of_the_resource(self):
        server = self.serve([pool(2)])
        self.kubectl("apply -f -", give=renders())
        self.kubectl("apply -f -", give=render())
        self.live_and_die(server, "renders")

    def test_with_one_that_came_first(self):
        spec = {"group": "example.com", "scope": "Namespaced",
                "names": {"kind": "Render", "plural": "renderings"},
                "versions": [{"name": "v1", "served": True, "storage": True}]}
        server = self.serve([pool(2), custom("CustomResourceDefinition", "renderings.example.com",
                                             spec, "apiextensions.k8s.io/v1")])
        self.kubectl("apply --validate=false -f -", give=render())
        self.kubectl("apply -f -", give=renders())
        self.live_and_die(server, "renderings")

    def test_two_jobs_of_one_name_have_their_own_bindings(self):
        server = self.serve([pool(2), job("x", notes={"suspend": "true"})])
        self.kubectl("create -f -", give=volcano_job("x"))
        self.assertEqual(self.kubectl("get vcjob x -o jsonpath={.status.running}"), "2")
        self.kubectl("delete vcjob x")
        self.assertEqual(replicas(server.get("/v1/state")), {"default/x-job": 1})
