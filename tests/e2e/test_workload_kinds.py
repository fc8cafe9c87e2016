"""The pod sets that each operator's kind comes to, and what is refused."""

from copy import deepcopy

from harness import BerthTest, Json, named, own, pool, requested

QUEUED = {"labels": {"kueue.x-k8s.io/queue-name": "team"}}
NODES = pool("main", 4, {"cpu": 64, "memory": "256Gi", "nvidia.com/gpu": 8})
MIB = 1 << 20
VERSIONS = {
    "JobSet": "jobset.x-k8s.io/v1alpha2",
    "MPIJob": "kubeflow.org/v2beta1",
    "TrainJob": "trainer.kubeflow.org/v1alpha1",
    "TrainingRuntime": "trainer.kubeflow.org/v1alpha1",
    "ClusterTrainingRuntime": "trainer.kubeflow.org/v1alpha1",
    "Job": "batch.volcano.sh/v1alpha1",
    "RayCluster": "ray.io/v1",
    "RayJob": "ray.io/v1",
    "RayService": "ray.io/v1",
    "SparkApplication": "sparkoperator.k8s.io/v1beta2",
    "LeaderWorkerSet": "leaderworkerset.x-k8s.io/v1",
    "Rollout": "argoproj.io/v1alpha1",
    "CloneSet": "apps.kruise.io/v1alpha1",
    "AppWrapper": "workload.codeflare.dev/v1beta2",
    "Deployment": "apps/v1",
    "Render": "example.com/v1",
}


def make(kind: str, meta: Json | None = None, **spec: object) -> Json:
    version = VERSIONS.get(kind, "kubeflow.org/v1")
    metadata = {"name": "w", **(meta or {})}
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}


def template(cpu: float = 1, name: str = "main", **pod: object) -> Json:
    main = {"name": name, "image": "app", "resources": {"requests": {"cpu": cpu}}}
    return {"metadata": {"labels": {"app": "w"}}, "spec": {"containers": [main], **pod}}


def role(cpu: float = 1, **fields: object) -> Json:
    return {"template": template(cpu), **fields}


def replicated(name: str, replicas: int = 1, cpu: float = 1, **job: object) -> Json:
    spec = {"template": template(cpu, "node"), **job}
    return {"name": name, "replicas": replicas, "template": {"spec": spec}}


def ray(*groups: Json, **fields: object) -> Json:
    return {"headGroupSpec": role(2), "workerGroupSpecs": list(groups), **fields}


def scalable(kind: str, replicas: int, **spec: object) -> Json:
    selector = {"matchLabels": {"app": "w"}}
    return make(kind, replicas=replicas, selector=selector, template=template(), **spec)


def groups_of(size: int, replicas: int = 2, **group: object) -> Json:
    group = {"size": size, "workerTemplate": template(2), **group}
    return make("LeaderWorkerSet", replicas=replicas, leaderWorkerTemplate=group)


def steps(*each: Json) -> Json:
    return own("Scenario", "steps", steps=list(each))


class KindTest(BerthTest):
    def result(self, *objects: Json, until: str = "1m") -> Json:
        return self.json("run", "--until", until, self.write([NODES, *objects]))

    def pod_sets(self, *objects: Json) -> list[Json]:
        (binding,) = self.result(*objects)["bindings"]
        sets: list[Json] = binding["podSets"]
        return sets

    def sets(self, *objects: Json) -> list[tuple[str, int, float]]:
        """The name, count and cpu of each."""
        return [(s["name"], s["count"], s["requests"]["cpu"]) for s in self.pod_sets(*objects)]

    def said(self, *objects: Json, status: int = 0) -> str:
        path = self.write([NODES, *objects])
        return self.berth("run", "--until", "1h", path, status=status).stderr

    def assert_refused(self, words: str, *objects: Json) -> None:
        said = self.said(*objects, status=2)
        self.assertIn(words, said)
        self.assertRegex(said, r"input\.json:\d+:\d+: ")


class Training(KindTest):
    def test_a_job_set_multiplies_replicas_by_the_pods_of_a_job(self) -> None:
        jobs = [
            replicated("a", 2, parallelism=3),
            replicated("b", 2, parallelism=5, completions=2),
            replicated("c", 3, completions=9),
        ]
        workload = make("JobSet", replicatedJobs=jobs)
        self.assertEqual(self.sets(workload), [("a", 6, 1), ("b", 4, 1), ("c", 3, 1)])
        self.assertEqual(self.said(workload), "")

    def test_kubeflow_roles_come_in_kueues_order(self) -> None:
        for kind, key, roles in [
            ("PyTorchJob", "pytorch", "Master Worker"),
            ("TFJob", "tf", "Chief Master PS worker Evaluator"),
            ("XGBoostJob", "xgb", "Master Worker"),
            ("PaddleJob", "paddle", "Worker"),
            ("JAXJob", "jax", "Worker"),
            ("MPIJob", "mpi", "Launcher Worker"),
        ]:
            with self.subTest(kind):
                specs = {name: role() for name in reversed(roles.split())}
                workload = make(kind, **{f"{key}ReplicaSpecs": specs})
                self.assertEqual(self.sets(workload), [(n, 1, 1) for n in roles.lower().split()])

    def test_a_volcano_job_gives_its_pods_their_defaults(self) -> None:
        high = {
            "apiVersion": "scheduling.k8s.io/v1",
            "kind": "PriorityClass",
            "metadata": {"name": "high"},
            "value": 7,
        }
        tasks = [role(replicas=2), role(2, name="idle")]
        workload = make("Job", tasks=tasks, priorityClassName="high")
        self.assertEqual(self.sets(high, workload), [("default0", 2, 1), ("idle", 0, 2)])
        self.assertEqual(self.result(high, workload)["bindings"][0]["priority"], 7)
        self.assertIn("volcano", self.said(high, workload))
        workload["spec"]["schedulerName"] = "default-scheduler"
        self.assertEqual(self.said(high, workload), "")

    def test_affinity_sees_the_labels_of_the_operator(self) -> None:
        labels = {"job-name": "w", "replica-type": "worker"}
        wanted = {f"training.kubeflow.org/{key}": value for key, value in labels.items()}
        term = {"labelSelector": {"matchLabels": wanted}, "topologyKey": "kubernetes.io/hostname"}
        apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}
        workers = {"replicas": 5, "template": template(affinity=apart)}
        result = self.result(make("PyTorchJob", pytorchReplicaSpecs={"Worker": workers}))
        self.assertEqual(result["summary"]["pods"]["Pending"], 1)

    def test_the_gate_of_one_set_holds_all(self) -> None:
        gated = {"template": template(schedulingGates=[{"name": "example.com/data"}])}
        workload = make("PyTorchJob", pytorchReplicaSpecs={"Master": role(), "Worker": gated})
        self.assertFalse(self.result(workload)["summary"]["pods"].get("Running"))

    def test_a_dump_tells_what_has_ended(self) -> None:
        def condition(name: str) -> Json:
            return {"conditions": [{"type": name, "status": "True"}]}

        job_set = make("JobSet", replicatedJobs=[replicated("a")])
        jax_job = make("JAXJob", jaxReplicaSpecs={"Worker": role()})
        ray_job = make("RayJob", rayClusterSpec=ray())
        for workload, status, state in [
            (job_set, condition("Completed"), "Finished"),
            (job_set, condition("Failed"), "Failed"),
            (jax_job, condition("Succeeded"), "Finished"),
            (make("Job", tasks=[role(replicas=1)]), {"state": {"phase": "Aborted"}}, "Failed"),
            (ray_job, {"jobDeploymentStatus": "Complete", "jobStatus": "SUCCEEDED"}, "Finished"),
            (ray_job, {"jobDeploymentStatus": "Complete", "jobStatus": "FAILED"}, "Failed"),
            (make("SparkApplication"), {"applicationState": {"state": "COMPLETED"}}, "Finished"),
        ]:
            with self.subTest(kind=workload["kind"], state=state):
                dumped = {**workload, "metadata": {"name": "w", "uid": "1"}, "status": status}
                self.assertEqual(self.result(dumped)["bindings"][0]["state"], state)


def runtime(*jobs: Json, kind: str = "ClusterTrainingRuntime", **policy: object) -> Json:
    """Its first Job is the trainer."""
    step = {"trainer.kubeflow.org/trainjob-ancestor-step": "trainer"}
    jobs[0]["template"]["metadata"] = {"labels": step}
    job_set = {"spec": {"replicatedJobs": list(jobs)}}
    return make(kind, {"name": "torch"}, mlPolicy=policy, template=job_set)


def train_job(**spec: object) -> Json:
    return make("TrainJob", **{"runtimeRef": {"name": "torch"}, **spec})


class TrainJobs(KindTest):
    def test_the_runtime_gives_the_defaults(self) -> None:
        torch = runtime(replicated("node", 5), replicated("dataset"), numNodes=2)
        self.assertEqual(self.sets(train_job(), torch), [("node", 2, 1), ("dataset", 1, 1)])
        self.assertEqual(self.said(train_job(), torch), "")

    def test_the_trainer_amends_them(self) -> None:
        torch = runtime(replicated("node"), kind="TrainingRuntime")
        trainer = {"numNodes": 3, "resourcesPerNode": {"limits": {"nvidia.com/gpu": 8}}}
        reference = {"name": "torch", "kind": "TrainingRuntime"}
        (node,) = self.pod_sets(torch, train_job(runtimeRef=reference, trainer=trainer))
        self.assertEqual((node["count"], node["requests"]), (3, {"cpu": 1, "nvidia.com/gpu": 8}))

    def test_an_mpi_launcher_may_count_as_a_node(self) -> None:
        workload = train_job(trainer={"numNodes": 4, "resourcesPerNode": {"requests": {"cpu": 2}}})
        mpi = runtime(replicated("launcher"), replicated("node"), mpi={"runLauncherAsNode": True})
        self.assertEqual(self.sets(mpi, workload), [("launcher", 1, 2), ("node", 3, 2)])

    def test_each_form_of_patch_reaches_the_pods(self) -> None:
        pod, targets = {"nodeSelector": {"disk": "ssd"}}, [{"name": "node"}]
        jobs = [{"name": "node", "template": {"spec": {"template": {"spec": pod}}}}]
        patch = {"trainingRuntimeSpec": {"template": {"spec": {"replicatedJobs": jobs}}}}
        for key, item in [
            ("runtimePatches", patch),
            ("podTemplateOverrides", {"targetJobs": targets, "spec": pod}),
            ("podSpecOverrides", {"targetJobs": targets, **pod}),
        ]:
            with self.subTest(key):
                result = self.result(runtime(replicated("node")), train_job(**{key: [item]}))
                self.assertFalse(result["summary"]["pods"].get("Running"))

    def test_one_of_the_two_must_name_the_image(self) -> None:
        job = replicated("node")
        del job["template"]["spec"]["template"]["spec"]["containers"][0]["image"]
        self.assertEqual(self.said(runtime(job), train_job(trainer={"image": "app"})), "")
        self.assert_refused("containers[0].image: Required value", runtime(job), train_job())

    def test_what_is_malformed(self) -> None:
        stray = train_job(podTemplateOverrides=[{"targetJobs": [{"name": "nod"}]}])
        self.assert_refused("targetJobs[0].name: Invalid", runtime(replicated("node")), stray)
        self.assert_refused("spec.runtimeRef.name: Required value", make("TrainJob"))
        self.assert_refused("replicatedJobs[0].replicas: Invalid", runtime(replicated("node", -1)))


class Taught(KindTest):
    def test_a_map_names_its_sets_by_key_and_a_list_by_position(self) -> None:
        rules = [
            {"each": "spec.roles", "template": "template", "count": "size.pods"},
            {"each": "spec.steps", "name": "step", "template": "template"},
        ]
        kind = own("WorkloadKind", "renders", group="example.com", podSets=rules)
        kind["spec"]["kind"] = "Render"
        workload = make("Render", roles={"Trace": role(size={"pods": 3})}, steps=[role(2)])
        self.assertEqual(self.sets(kind, workload), [("trace", 3, 1), ("step-0", 1, 2)])
        self.assert_refused("spec.roles: Invalid value", kind, make("Render", roles=3))


class Ray(KindTest):
    def test_workers_are_replicas_times_hosts(self) -> None:
        groups = [role(groupName="TPU", replicas=2, numOfHosts=4), role(groupName="spare")]
        wanted = [("head", 1, 2), ("tpu", 8, 1), ("spare", 0, 1)]
        self.assertEqual(self.sets(make("RayCluster", **ray(*groups))), wanted)
        self.assertEqual(self.sets(make("RayService", rayClusterConfig=ray(*groups))), wanted)

    def test_the_bounds_of_a_group_hold_outside_a_queue(self) -> None:
        cluster = ray(role(groupName="g", replicas=1, minReplicas=3))
        self.assertEqual(self.sets(make("RayCluster", **cluster))[1], ("g", 3, 1))
        self.assertEqual(self.sets(make("RayCluster", QUEUED, **cluster))[1], ("g", 1, 1))

    def test_the_submitter_goes_by_the_mode(self) -> None:
        for fields, wanted in [
            ({}, [("head", 1, 2), ("submitter", 1, 0.5)]),
            ({"submitterPodTemplate": template(3)}, [("head", 1, 2), ("submitter", 1, 3)]),
            ({"submissionMode": "HTTPMode"}, [("head", 1, 2)]),
            ({"submissionMode": "SidecarMode"}, [("head", 1, 2.5)]),
        ]:
            with self.subTest(fields):
                self.assertEqual(self.sets(make("RayJob", rayClusterSpec=ray(), **fields)), wanted)

    def test_a_job_on_another_cluster_is_in_no_queue(self) -> None:
        workload = make("RayJob", QUEUED, clusterSelector={"ray.io/cluster": "shared"})
        self.assertEqual(self.sets(workload), [("submitter", 1, 0.5)])
        self.assertEqual(self.result(workload)["bindings"][0]["state"], "Running")

    def test_the_autoscaler_runs_in_the_head(self) -> None:
        cluster = ray(enableInTreeAutoscaling=True)
        self.assertEqual(self.sets(make("RayCluster", **cluster)), [("head", 1, 2.5)])
        options = {"resources": {"limits": {"cpu": 2}}}
        workload = make("RayCluster", **cluster, autoscalerOptions=options)
        self.assertEqual(self.sets(workload), [("head", 1, 4)])


class Spark(KindTest):
    def requests(self, **spec: object) -> list[tuple[int, float, float]]:
        """The count, the cpu and the MiB of the driver and of the executors."""
        sets = self.pod_sets(make("SparkApplication", image="spark", **spec))
        return [(s["count"], s["requests"]["cpu"], s["requests"]["memory"] / MIB) for s in sets]

    def test_defaults(self) -> None:
        self.assertEqual(self.requests(), [(1, 1, 1408), (1, 1, 1408)])

    def test_memory_has_its_overhead(self) -> None:
        large = {"memory": "10g"}
        given = {**large, "memoryOverhead": "512"}
        both = self.requests(driver=large, executor=given)
        self.assertEqual(both, [(1, 1, 11264), (1, 1, 10752)])
        self.assertEqual(self.requests(driver=large, type="Python")[0], (1, 1, 14336))
        self.assertEqual(self.requests(driver=large, memoryOverheadFactor="0")[0], (1, 1, 10624))

    def test_fields_come_before_properties(self) -> None:
        conf = {"spark.driver.cores": "3", "spark.executor.instances": "4"}
        conf["spark.executor.memory"] = "2G"
        executor = {"cores": 4, "coreRequest": "500m", "instances": 2}
        self.assertEqual(
            self.requests(sparkConf=conf, executor=executor), [(1, 3, 1408), (2, 0.5, 2432)]
        )

    def test_dynamic_allocation_starts_with_the_most_that_is_named(self) -> None:
        allocation = {"enabled": True, "initialExecutors": 2, "minExecutors": 3}
        self.assertEqual(self.requests(dynamicAllocation=allocation)[1][0], 3)

    def test_gpus_sidecars_and_selectors(self) -> None:
        executor = {
            "gpu": {"name": "nvidia.com/gpu", "quantity": 2},
            "sidecars": template(2)["spec"]["containers"],
            "template": {"spec": {"nodeSelector": {"disk": "ssd"}}},
        }
        workload = make("SparkApplication", executor=executor)
        requests = self.pod_sets(workload)[1]["requests"]
        self.assertEqual((requests["cpu"], requests["nvidia.com/gpu"]), (3, 2))
        self.assertNotEqual(self.result(workload)["bindings"][0]["state"], "Running")


class Services(KindTest):
    def test_a_leader_worker_set_counts_all_its_groups(self) -> None:
        led = groups_of(3, leaderTemplate=template())
        self.assertEqual(self.sets(led), [("leader", 2, 1), ("worker", 4, 2)])
        self.assertEqual(self.sets(groups_of(3)), [("main", 6, 2)])

    def test_they_scale(self) -> None:
        cluster = make("RayCluster", **ray(role(groupName="g", replicas=1)))
        larger = make("RayCluster", **ray(role(groupName="g", replicas=3)))
        for before, after, pods in [
            (cluster, larger, 4),
            (groups_of(3), groups_of(3, replicas=1), 3),
            (scalable("Rollout", 2), scalable("Rollout", 5), 5),
            (scalable("CloneSet", 2), scalable("CloneSet", 1), 1),
        ]:
            with self.subTest(before["kind"]):
                result = self.result(before, steps({"at": 10, "apply": after}), until="5m")
                self.assertEqual(result["summary"]["pods"]["Running"], pods)

    def test_a_rollout_of_a_pod_template_is_only_stored(self) -> None:
        workload = make("Rollout", replicas=2, workloadRef={"kind": "PodTemplate", "name": "d"})
        self.assertIn("no pods are made for this Rollout", self.said(workload))
        result = self.json("run", "--db", "kept.db", self.write([NODES, workload]))
        self.assertEqual(result["bindings"], [])

    def test_a_paused_clone_set_scales_and_does_not_roll(self) -> None:
        workload = scalable("CloneSet", 2, updateStrategy={"paused": True})
        changed = {**workload, "spec": {**workload["spec"], "replicas": 3, "template": template(2)}}
        result = self.result(workload, steps({"at": 10, "apply": changed}), until="5m")
        self.assertEqual(requested(result), {"cpu": 4})

    def test_they_roll_at_their_own_pace(self) -> None:
        for workload, live in [
            (scalable("Rollout", 8, strategy={"canary": {}}), 10),
            (scalable("Rollout", 8, strategy={"blueGreen": {}}), 16),
            (scalable("CloneSet", 8), 8),
            (scalable("CloneSet", 8, updateStrategy={"maxSurge": 3}), 11),
        ]:
            with self.subTest(workload["spec"]):
                changed = deepcopy(workload)
                changed["spec"]["template"] = template(2, terminationGracePeriodSeconds=0)
                changed["spec"]["minReadySeconds"] = 600
                scenario = steps({"at": 700, "apply": changed})
                result = self.result(workload, scenario, until="15m")
                self.assertEqual(result["summary"]["pods"]["Running"], live)


class Wrappers(KindTest):
    def test_the_sets_of_all_components_are_numbered(self) -> None:
        torch = make("PyTorchJob", pytorchReplicaSpecs={"Master": role(), "Worker": role(2)})
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "keys"}}
        parts = [{"template": each} for each in (torch, secret, scalable("Deployment", 3))]
        workload = make("AppWrapper", components=parts)
        self.assertEqual(self.sets(workload), [("w-0", 1, 1), ("w-1", 1, 2), ("w-2", 3, 1)])
        self.assertEqual(self.said(workload), "")

    def test_an_unknown_kind_runs_what_is_declared(self) -> None:
        render = make("Render", stages=[role(), role(3)])
        declared = [{"path": "template.spec.stages[1].template", "replicas": 2}]
        workload = make("AppWrapper", components=[{"template": render, "podSets": declared}])
        self.assertEqual(self.sets(workload), [("w-0", 2, 3)])
        self.assertEqual(self.said(workload), "")

    def test_it_fails_with_what_it_wraps(self) -> None:
        torch = make("PyTorchJob", pytorchReplicaSpecs={"Master": role(restartPolicy="Never")})
        workload = make("AppWrapper", components=[{"template": torch}])
        result = self.result(workload, steps({"at": 10, "delete": "pod/w-0"}), until="5m")
        self.assertEqual(result["bindings"][0]["state"], "Failed")

    def test_each_copy_names_its_own_sets(self) -> None:
        copied = {"annotations": {"berth.sim/copies": "2"}}
        workload = make("AppWrapper", copied, components=[{"template": scalable("Deployment", 1)}])
        bindings = named(self.result(workload)["bindings"])
        self.assertEqual(bindings["default/w-1-appwrapper"]["podSets"][0]["name"], "w-1-0")


class Refusals(KindTest):
    def test_a_malformed_workload(self) -> None:
        twice = [replicated("a"), replicated("a")]
        path = [{"path": "template.spec.nothing"}]
        wrapped = {"template": scalable("Deployment", 1), "podSets": path}
        for workload, words in [
            (make("JobSet"), "spec: Required value: it has no pod template"),
            (make("JobSet", replicatedJobs=twice), "replicatedJobs[1].name: Duplicate value"),
            (make("JobSet", replicatedJobs=[replicated("a", -1)]), "[0].replicas: Invalid value"),
            (make("JobSet", replicatedJobs=[{"name": "a"}]), "template.spec.template: Required"),
            (make("TFJob", tfReplicaSpecs={"Wroker": role()}), "Wroker: Unsupported value"),
            (make("MPIJob"), "spec.mpiReplicaSpecs: Required value"),
            (make("Job", tasks=[role(replicas=1)], minAvailable=2), "spec.minAvailable: Invalid"),
            (make("RayCluster"), "spec.headGroupSpec.template: Required value"),
            (make("RayCluster", **ray(role(groupName="head"))), "groupName: Duplicate value"),
            (make("SparkApplication", driver={"memory": "1Gi"}), "spec.driver.memory: Invalid"),
            (make("SparkApplication", driver={"affinity": 1}), "spec.driver.affinity: Invalid"),
            (groups_of(0), "leaderWorkerTemplate.size: Invalid value"),
            (groups_of(100_000, 100_000), "too many"),
            (make("AppWrapper", components=[wrapped]), "podSets[0].path: Invalid value"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, workload)

    def test_a_fault_is_reported_once_and_where_it_was_written(self) -> None:
        said = self.said(make("TFJob", runPolicy=3), status=2)
        self.assertEqual(said.count("spec.runPolicy"), 1)
        spark = make("SparkApplication", driver={"sidecars": [{"name": "log"}]})
        self.assert_refused("spec.driver.sidecars[0].image: Required value", spark)

    def test_a_misspelt_count_is_pointed_out(self) -> None:
        workload = make("JobSet", replicatedJobs=[replicated("a", paralelism=2)])
        self.assertIn('did you mean "parallelism"', self.said(workload))

    def test_what_kueue_refuses_runs_outside_a_queue(self) -> None:
        many = [replicated(f"j{i}") for i in range(19)]
        for workload, words in [
            (make("JobSet", replicatedJobs=many), "at most 18 pod sets"),
            (make("RayJob", rayClusterSpec=ray()), "shutdownAfterJobFinishes"),
            (make("RayCluster", **ray(enableInTreeAutoscaling=True)), "enableInTreeAutoscaling"),
            (make("SparkApplication", dynamicAllocation={"enabled": True}), "elastic job"),
        ]:
            with self.subTest(words):
                self.said(workload)
                self.assert_refused(words, {**workload, "metadata": {"name": "w", **QUEUED}})

    def test_an_update(self) -> None:
        def job_set(*jobs: Json) -> Json:
            return make("JobSet", replicatedJobs=list(jobs))

        for before, after, words in [
            (job_set(replicated("a")), job_set(replicated("a", 2)), "spec.replicatedJobs"),
            (job_set(replicated("a")), job_set(replicated("b")), "renamed"),
            (make("Job", tasks=[role()]), make("Job", tasks=[role(2)]), "job updates may not"),
            (groups_of(2), groups_of(3), "spec.leaderWorkerTemplate.size"),
        ]:
            with self.subTest(words):
                self.assert_refused(words, before, steps({"at": 10, "apply": after}))

    def test_a_malformed_workload_kind(self) -> None:
        rule = {"name": "a", "template": "spec.template"}
        sound = {"group": "example.com", "kind": "Render", "podSets": [rule]}
        for change, words in [
            ({"group": None}, "spec.group: Required value"),
            ({"kind": "a b"}, "spec.kind: Invalid value"),
            ({"gang": "yes"}, "spec.gang: Invalid value"),
            ({"podSets": []}, "spec.podSets: Invalid value"),
            ({"podSets": [{"name": "a"}]}, "spec.podSets[0].template: Required value"),
            ({"podSets": [{"template": "a"}]}, "spec.podSets[0].name: Required value"),
            ({"podSets": [{**rule, "count": "spec..n"}]}, "spec.podSets[0].count: Invalid value"),
            ({"podSets": [rule, rule]}, "spec.podSets[1].name: Duplicate value"),
        ]:
            with self.subTest(words):
                kind = {**own("WorkloadKind", "renders"), "spec": {**sound, **change}}
                self.assert_refused(words, kind)
