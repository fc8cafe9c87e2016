"""Manifests are judged as the API server would, and nothing is dropped in silence."""

import lzma
import re

from harness import SOURCE, BerthTest, Json, job, named, own, pool, requested

ROOM = {"cpu": 8, "memory": "32Gi"}
NODES = pool("main", 1, ROOM)


def core(kind: str, name: str, meta: Json | None = None, **fields: object) -> Json:
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, **(meta or {})}, **fields}


def pod(name: str, requests: Json, meta: Json | None = None, **spec: object) -> Json:
    main = {"name": "main", "image": "app", "resources": {"requests": requests}}
    return core("Pod", name, meta, spec={"containers": [main], **spec})


def limit_range(**bounds: Json) -> Json:
    return core("LimitRange", "bounds", spec={"limits": [{"type": "Container", **bounds}]})


class Errors(BerthTest):
    def test_all_are_reported_with_their_places(self) -> None:
        self.write(
            "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers:\n"
            "  - {name: main, image: app, resources: {requests: {memory: 1GB}}}\n"
            "---\napiVersion: v1\nkind: Node\nmetadata: {name: Big}\n"
        )
        done = self.berth("run", "input.yaml", status=2)
        path = "spec.containers[0].resources.requests.memory"
        self.assertIn(f"input.yaml:6:61: Pod default/a: {path}: Invalid value", done.stderr)
        self.assertIn("input.yaml:10:18: Node Big: metadata.name: Invalid value", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_an_unknown_class_is_reported_beside_an_invalid_pod(self) -> None:
        objects = [pod("a", {"cpu": "lots"}), pod("b", {}, priorityClassName="gold")]
        said = self.berth("validate", self.write(objects), status=2).stderr
        self.assertIn("Invalid value", said)
        self.assertIn("no PriorityClass with name gold", said)

    def test_an_invalid_class_is_not_also_missing(self) -> None:
        gold = {**core("PriorityClass", "gold", value="high"), "apiVersion": "scheduling.k8s.io/v1"}
        path = self.write([gold, pod("b", {}, priorityClassName="gold")])
        self.assertNotIn("was found", self.berth("validate", path, status=2).stderr)

    def test_the_class_of_an_invalid_stored_pod_is_not_missing(self) -> None:
        stored = pod("a", {"cpu": "lots"}, {"uid": "a"}, priorityClassName="gold", priority=7)
        path = self.write([stored, pod("b", {}, priorityClassName="gold")])
        self.assertNotIn("was found", self.berth("validate", path, status=2).stderr)

    def test_strict_reports_every_warning(self) -> None:
        path = self.write([NODES, pod("a", {}, nodeSelecter={}, schedulerName="other")])
        said = self.berth("validate", "--strict", path, status=2).stderr
        self.assertIn("nodeSelecter", said)
        self.assertIn("no profile has that name", said)

    def test_a_missing_name_is_one_error(self) -> None:
        said = self.berth("validate", self.write([job("", {})]), status=2).stderr
        self.assertEqual(said.count("metadata.name"), 1)

    def test_a_step_that_applies_a_file_is_named(self) -> None:
        scenario = own("Scenario", "s", steps=[{"at": 1, "apply": "app.yaml"}])
        said = self.berth("validate", self.write([scenario]), status=2).stderr
        self.assertIn("Scenario s: spec.steps[0].apply: an object must be a map", said)

    def test_only_the_first_fifty_are_shown(self) -> None:
        path = self.write([pod(f"p{i}", {"cpu": "lots"}) for i in range(70)])
        said = self.berth("validate", path, status=2).stderr
        self.assertEqual(said.count("Invalid value"), 50)
        self.assertIn("20 more", said)

    def test_keep_going_skips_the_invalid(self) -> None:
        path = self.write([NODES, pod("bad", {"cpu": -1}), pod("good", {"cpu": 1})])
        self.assertIn("Pod default/bad", self.berth("run", "--keep-going", path).stderr)
        self.assertEqual(
            list(named(self.json("run", "--keep-going", path)["pods"])), ["default/good"]
        )

    def test_a_limit_range_refuses_a_bare_pod(self) -> None:
        path = self.write([NODES, pod("small", {"cpu": "50m"}), limit_range(min={"cpu": "100m"})])
        self.assertIn("minimum cpu usage per Container", self.berth("run", path, status=2).stderr)

    def test_copies_count_toward_the_limit(self) -> None:
        many = job("many", {"cpu": 1}, 5000, {"annotations": {"berth.sim/copies": 5000}})
        said = self.berth("validate", self.write([NODES, many]), status=2).stderr
        self.assertIn("limit of 20 million", said)


class Warnings(BerthTest):
    def test_one_for_each_cause(self) -> None:
        volumes = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
        pods = [pod(f"p{i}", {}, volumes=volumes, nodeSelecter={"a": "b"}) for i in range(3)]
        path = self.write([NODES, *pods])
        said = self.berth("validate", path).stderr
        self.assertEqual(said.count("volume claims are not simulated"), 1)
        self.assertEqual(said.count('did you mean "nodeSelector"?'), 1)
        self.berth("validate", "--strict", path, status=2)

    def test_labels_and_annotations_that_would_decide(self) -> None:
        for meta, words in [
            ({"labels": {"kueue.x-k8s.io/max-exec-time-seconds": "5"}}, "label is not simulated"),
            ({"annotations": {"kueue.x-k8s.io/queue-name": "a"}}, "this is a label"),
            ({"annotations": {"berth.io/run-for": "1m"}}, "begin with berth.sim/"),
        ]:
            self.assertIn(words, self.berth("validate", self.write([pod("p", {}, meta)])).stderr)

    def test_a_member_named_only_in_the_template(self) -> None:
        work, label = job("work", {}), {"labels": {"berth.sim/cluster": "east"}}
        work["spec"]["template"]["metadata"] = label
        self.assertIn("object's own labels", self.berth("validate", self.write([work])).stderr)
        work["metadata"].update(label)
        self.berth("validate", "--strict", self.write([work]))

    def test_dates_that_a_spreadsheet_saved_as_numbers(self) -> None:
        row = pod("${name}", {}, {"annotations": {"berth.sim/arrive-at": "${at}"}})
        path = self.write([own("Trace", "pods", file="pods.csv", template=row)])
        self.write("name,at\na,45719.375\nb,45720.5\n", "pods.csv")
        self.assertIn("spreadsheet's day numbers", self.berth("validate", path).stderr)
        self.write("name,at\na,45719.375\nb,49000\n", "pods.csv")
        self.berth("validate", "--strict", path)

    def test_a_pod_for_linux_beside_windows_nodes(self) -> None:
        windows = pool("win", 1, ROOM)
        windows["spec"]["template"]["metadata"] = {"labels": {"kubernetes.io/os": "windows"}}
        loose = pod("p", {}, os={"name": "linux"})
        for objects in ([windows, loose], [loose, windows]):
            self.assertIn("spec.os does not", self.berth("validate", self.write(objects)).stderr)
        loose["spec"]["nodeSelector"] = {"kubernetes.io/os": "linux"}
        self.berth("validate", "--strict", self.write([windows, loose]))

    def test_a_list_without_items(self) -> None:
        path = self.write([NODES, {"apiVersion": "v1", "kind": "List", "item": [pod("p", {})]}])
        self.assertIn('the List has no "items"', self.berth("validate", path).stderr)

    def test_harmless_kinds_are_counted(self) -> None:
        others = [core("Secret", "a"), core("ConfigMap", "a", data={"a": "b"})]
        done = self.berth("validate", "--strict", self.write([NODES, *others]))
        self.assertRegex(done.stdout, r"Skipped +2 objects")

    def test_a_dump_gets_none(self) -> None:
        dump = lzma.decompress((SOURCE / "tests/recordings/dump.json.xz").read_bytes())
        path = self.write(dump.decode(), "dump.json")
        self.assertEqual(self.berth("validate", "--strict", path).stderr, "")


KUEUE = "kueue.x-k8s.io/"
QUEUED = {"labels": {KUEUE + "queue-name": "q"}}
STORED = {"uid": "u"}
CLAIM = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]


def made(version: str, kind: str, name: str = "x", meta: Json | None = None, **top: object) -> Json:
    return {**core(kind, name, meta, **top), "apiVersion": version}


def noted(key: str, value: str, **meta: object) -> Json:
    return job("j", {}, meta={"annotations": {key: value}, **meta})


def owned_by(kind: str) -> Json:
    return {**STORED, "ownerReferences": [{"kind": kind, "name": "o", "controller": True}]}


def in_state(thing: Json, condition: str, **status: object) -> Json:
    return {**thing, "status": {"conditions": [{"type": condition, "status": "True"}], **status}}


def replica_set(replicas: int, meta: Json, **spec: object) -> Json:
    template = {"metadata": {"labels": {"a": "b"}}, "spec": pod("", {}, **spec)["spec"]}
    fields = {"replicas": replicas, "selector": {"matchLabels": {"a": "b"}}, "template": template}
    return made("apps/v1", "ReplicaSet", meta=meta, spec=fields)


def propagation(version: str = "apps/v1", kind: str = "Deployment", **spec: object) -> Json:
    spec = {"resourceSelectors": [{"apiVersion": version, "kind": kind}], "placement": {}, **spec}
    return made("policy.karmada.io/v1alpha1", "PropagationPolicy", spec=spec)


def binding(name: str, **spec: object) -> Json:
    spec = {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, **spec}
    return made("work.karmada.io/v1alpha2", "ResourceBinding", name, spec=spec)


class Causes(BerthTest):
    """Each row is an object, and words of its one warning, or None if it must draw none."""

    def check(self, *rows: tuple[Json, str | None]) -> None:
        for thing, words in rows:
            with self.subTest(thing=thing):
                said = self.berth("validate", self.write([NODES, thing])).stderr
                if words is None:
                    self.assertEqual(said, "")
                else:
                    self.assertIn(words, said)
                    self.assertRegex(said, rf"\A.*input.json:\d+:\d+: .*{thing['kind']} .*\n\Z")

    def test_top_level_fields(self) -> None:
        things = [
            *(
                made(KUEUE + "v1beta2", kind)
                for kind in "ResourceFlavor Cohort ClusterQueue LocalQueue AdmissionCheck".split()
            ),
            made(KUEUE + "v1beta2", "WorkloadPriorityClass", value=1, description="d"),
            made("cluster.karmada.io/v1alpha1", "Cluster", status={}),
            made("policy.karmada.io/v1alpha1", "OverridePolicy", spec={}),
            made("operator.karmada.io/v1alpha1", "Karmada"),
            propagation(),
            binding("web-deployment"),
        ]
        self.check(*(({**thing, "stray": 1}, "stray: unknown field") for thing in things))

    def test_annotations(self) -> None:
        kueue = (
            "admission-gated-by podset-slice-required-topology podset-slice-size "
            "podset-slice-required-topology-constraints podset-group-name"
        )
        selector = "openshift.io/node-selector"
        self.check(
            *((noted(KUEUE + key, "a"), "annotation is not simulated") for key in kueue.split()),
            (core("Namespace", "n", {"annotations": {selector: "a=b"}}), "is not simulated"),
            (core("Namespace", "n", {"annotations": {selector: ""}}), None),
            (noted("helm.sh/hook", "test"), "Helm does not run this hook"),
            (noted("helm.sh/hook", "pre-delete"), "Helm does not run this hook"),
            (noted("helm.sh/hook", "post-install,pre-delete"), None),
            (noted("helm.sh/hook", "test", **STORED), None),
            (noted("berth/run-for", "5m"), "begin with berth.sim/"),
            (noted("run-for", "5m"), "begin with berth.sim/"),
            (noted("example.com/suspend", "true"), None),
        )

    def test_sidecars(self) -> None:
        mesh = {"labels": {"istio-injection": "enabled"}}
        self.check(
            (core("Namespace", "n", mesh), "sidecar injection"),
            (core("Namespace", "n", {"labels": {"istio.io/rev": "a"}}), "sidecar injection"),
            (core("Namespace", "n", {**mesh, **STORED}), None),
            (noted("linkerd.io/inject", "enabled"), "sidecar injection"),
            (noted("sidecar.istio.io/inject", "false"), None),
            (noted("example.com/readiness-gate-inject", "enabled"), None),
        )

    def test_queues(self) -> None:
        def in_template(meta: Json) -> Json:
            work = job("j", {}, meta=meta)
            work["spec"]["template"]["metadata"] = QUEUED
            return work

        guess = 'did you mean "kueue.x-k8s.io/queue-name"?'
        self.check(
            (in_template({"labels": {"a": "b"}}), "in no queue"),
            (in_template({}), None),
            (in_template(QUEUED), None),
            (job("j", {}, meta={"labels": {KUEUE + "queuename": "q"}}), guess),
            (job("j", {}, meta={"labels": {"kueue.k8s.io/queue-name": "q"}}), guess),
            (job("j", {}, meta={"labels": {KUEUE + "local-queue-name": "q"}}), None),
            (made(KUEUE + "v1beta2", "LocalQueue", "default"), "queue-name: default"),
            (made(KUEUE + "v1beta2", "WorkloadPriorityClass", "default", value=1), "defaulting"),
            (pod("p", {}, schedulingGates=[{"name": KUEUE + "admission"}]), "`ungate`"),
            (job("j", {}, meta={**owned_by("CronJob"), **QUEUED}), None),
        )

    def test_what_a_dump_has_under_way(self) -> None:
        def resident(**meta: object) -> Json:
            thing = pod("p", {"cpu": 1}, {**STORED, **meta}, nodeName="main-0")
            return {**thing, "status": {"phase": "Running"}}

        deleted = {"deletionTimestamp": "2025-01-01T00:00:00Z"}
        self.check(
            (in_state(resident(), "PodResizeInProgress", phase="Running"), "a resize is not"),
            (in_state(resident(), "PodResizePending", phase="Running"), "a resize is not"),
            (in_state(resident(), "Ready", phase="Running"), None),
            (resident(**deleted, deletionGracePeriodSeconds=3600), "terminationGracePeriod"),
            (resident(**deleted, deletionGracePeriodSeconds=30), None),
            (in_state(replica_set(1, STORED), "ReplicaFailure"), "ReplicaFailure is not"),
        )

    def test_what_has_ended_in_a_dump(self) -> None:
        work = job("j", {}, meta=STORED, volumes=CLAIM)
        ran = pod("p", {}, STORED, volumes=CLAIM, nodeName="main-0")
        self.check(
            (work, "volume claims"),
            (in_state(work, "Complete"), None),
            (in_state(work, "Failed"), None),
            ({**ran, "status": {"phase": "Running"}}, "volume claims"),
            ({**ran, "status": {"phase": "Succeeded"}}, None),
            (replica_set(0, owned_by("Deployment"), volumes=CLAIM), None),
            (replica_set(1, owned_by("Deployment"), volumes=CLAIM), "volume claims"),
            (replica_set(0, STORED, volumes=CLAIM), "volume claims"),
        )

    def test_kinds_that_are_skipped(self) -> None:
        def custom(meta: Json | None = None, **spec: object) -> Json:
            return made("example.com/v1", "Thing", meta=meta, spec=spec)

        def kyverno(**rule: object) -> Json:
            return made("kyverno.io/v1", "ClusterPolicy", spec={"rules": [rule]})

        def holding(version: str, kind: str) -> Json:
            return core("ConfigMap", "c", data={"a": f"apiVersion: {version}\nkind: {kind}\n"})

        interpreter = made("config.karmada.io/v1alpha1", "ResourceInterpreterCustomization")
        self.check(
            (custom(QUEUED), "a custom workload kind"),
            (custom(kafka={"replicas": 3}), "a custom workload kind"),
            (custom(instances=3), "a custom workload kind"),
            (custom(nodeSets=[{"count": 3}]), "a custom workload kind"),
            (custom(count=3, metrics=[{"count": 3}]), None),
            (kyverno(mutate={}), "admission policies"),
            (kyverno(validate={}), None),
            (made("policies.kyverno.io/v1", "MutatingPolicy"), "admission policies"),
            (kyverno(mutate={}, match={"kinds": ["v1/Pod"]}), "policies"),
            (kyverno(mutate={}, match={"kinds": ["Ingress"]}), None),
            (kyverno(generate={"kind": "LimitRange"}), "admission policies"),
            (made("helm.toolkit.fluxcd.io/v2", "HelmRelease"), "a chart is not rendered"),
            (made("quota.openshift.io/v1", "ClusterResourceQuota"), "no pod is refused"),
            (made("cloud.google.com/v1", "ComputeClass"), "node autoscalers"),
            (interpreter, "resource interpreters"),
            (holding("config.kueue.x-k8s.io/v1beta2", "Configuration"), "Kueue's Configuration"),
            (holding("descheduler/v1alpha2", "DeschedulerPolicy"), "the descheduler"),
            (holding("audit.k8s.io/v1", "Policy"), None),
            (made("example.com/v1", "Scenario"), None),
        )

    def test_karmada(self) -> None:
        self.check(
            (propagation("v1"), 'did you mean "apps/v1"?'),
            (propagation("batch.volcano.sh/v1alpha1", "Job"), None),
            (propagation("v1", "Service"), None),
            (propagation(preserveResourcesOnDeletion=True), "leaves its members"),
            (propagation(preserveResourcesOnDeletion=False), None),
            (binding("web-deployment", preserveResourcesOnDeletion=True), "leaves its members"),
            (binding("web"), 'did you mean "web-deployment"?'),
            (binding("web-deployment"), None),
        )

    def test_pools_and_traces(self) -> None:
        def labelled(labels: Json, **spec: object) -> Json:
            nodes = pool("more", 1, ROOM, **spec)
            nodes["spec"]["template"]["metadata"] = {"labels": labels}
            return nodes

        def with_meta(thing: Json, **meta: object) -> Json:
            return {**thing, "metadata": {**thing["metadata"], **meta}}

        self.write("name\na\n", "pods.csv")
        trace = own("Trace", "pods", file="pods.csv", template=pod("${name}", {}))
        gpu, zone = {"gpu": "a100"}, {"topology.kubernetes.io/zone": "z"}
        self.check(
            (with_meta(labelled({}), labels=gpu), "move it to spec.template"),
            (with_meta(labelled(gpu), labels=gpu), None),
            (labelled({"kubernetes.io/hostname": "h"}), "its own name"),
            (labelled(zone, zones=["a"]), "spec.zones gives"),
            (labelled(zone), None),
            (labelled({}, kubelet={"kubeReserved": {"cpu": 500}}), "all the nodes' cpu"),
            (with_meta(trace, namespace="x"), "move it to spec.template"),
            (with_meta(trace, **QUEUED), "move it to spec.template"),
        )


class Meaning(BerthTest):
    def test_a_limit_range_may_come_last(self) -> None:
        objects = [NODES, job("work", {}, 2), limit_range(defaultRequest={"cpu": "250m"})]
        self.assertEqual(requested(self.json("run", self.write(objects))), {"cpu": 0.5})

    def test_copies_arrive_in_turn(self) -> None:
        notes = {"berth.sim/copies": 3, "berth.sim/arrive-at": 5, "berth.sim/arrive-every": "1m"}
        result = self.json("run", self.write([NODES, pod("p", {}, {"annotations": notes})]))
        arrivals = {b["name"]: b["arrivedAt"] for b in result["bindings"]}
        self.assertEqual(
            arrivals, {"default/p-0-pod": 5, "default/p-1-pod": 65, "default/p-2-pod": 125}
        )

    def test_a_node_of_a_pool_keeps_its_reservations(self) -> None:
        nodes = pool(
            "main", 1, {"memory": 1000}, kubelet={"evictionHard": {"memory.available": "10%"}}
        )
        grow = {"target": "node/main-0", "merge": {"status": {"capacity": {"memory": 2000}}}}
        scenario = own("Scenario", "grow", steps=[{"at": 1, "patch": grow}])
        (cluster,) = self.json("run", self.write([scenario, nodes]))["clusters"]
        self.assertEqual(cluster["allocatable"]["memory"], 1800)

    def test_members_are_named_by_label_or_by_flag(self) -> None:
        west = self.write([NODES, pod("same", {"cpu": 1})], "west.json")
        label = {"labels": {"berth.sim/cluster": "east"}}
        east = self.write([pool("main", 1, ROOM, cluster="east"), pod("same", {"cpu": 2}, label)])
        clusters = named(self.json("run", "--cluster", f"west={west}", east)["clusters"])
        self.assertEqual(
            {n: c["requested"]["cpu"] for n, c in clusters.items()}, {"east": 2, "west": 1}
        )


class GeneratedNames(BerthTest):
    def unnamed(self, prefix: str) -> Json:
        return {**pod("", {}), "metadata": {"generateName": prefix}}

    def pods(self, *objects: Json) -> list[str]:
        result = self.json("run", "--strict", self.write([NODES, *objects]))
        return [each["name"].removeprefix("default/") for each in result["pods"]]

    def test_a_written_name_is_skipped_wherever_it_stands(self) -> None:
        self.assertEqual(self.pods(pod("p-0", {}), self.unnamed("p-")), ["p-0", "p-1"])
        self.assertEqual(
            self.pods(self.unnamed("p-"), pod("p-0", {}), pod("p-1", {})), ["p-0", "p-1", "p-2"]
        )

    def test_a_step_gives_way_too(self) -> None:
        scenario = own("Scenario", "later", steps=[{"at": 1, "apply": self.unnamed("p-")}])
        self.assertEqual(self.pods(scenario, pod("p-0", {})), ["p-0", "p-1"])
        self.assertEqual(self.pods(scenario), ["p-0"])

    def test_copies_and_an_owners_pods_keep_their_numbers(self) -> None:
        copies = pod("p", {}, {"annotations": {"berth.sim/copies": 2}})
        self.assertEqual(self.pods(self.unnamed("p-"), copies), ["p-0", "p-01", "p-1"])
        scenario = own("Scenario", "later", steps=[{"at": 1, "apply": self.unnamed("p-")}])
        self.assertEqual(self.pods(job("p", {}), scenario), ["p-0", "p-00"])

    def test_two_prefixes_never_meet(self) -> None:
        prefixes = ["p1", *["q"] * 9, "p"]  # "p1" and 0, then "p" and 10
        self.assertEqual(len(self.pods(*map(self.unnamed, prefixes))), 11)


class Secrets(BerthTest):
    def test_no_step_brings_one_into_a_database(self) -> None:
        data = {"stringData": {"password": "open-sesame"}}
        patch = {"patch": {"target": "secret/default/key", "merge": data}}
        steps = [
            patch,
            {"batch": [patch, {"apply": core("Secret", "key", **data)}]},
            {"apply": {"apiVersion": "v1", "kind": "SecretList", "items": [data]}},
            {"apply": {"kind": "Secret", **data}, "refused": True},
            {"delete": "Secret/default/key"},
        ]
        path = self.write([NODES, core("Secret", "key"), own("Scenario", "s", steps=steps)])
        self.assertEqual(self.json("run", "--db", "state.db", path), self.json("run", path))
        stored = b"".join(file.read_bytes() for file in self.dir.glob("state.db*"))
        self.assertIn(b"secret/default/key", stored)
        self.assertNotIn(b"open-sesame", stored)


class Scores(BerthTest):
    def test_an_empty_node_in_an_empty_zone_is_best_for_selector_spread(self) -> None:
        policy = core("Policy", "p", priorities=[{"name": "SelectorSpreadPriority", "weight": 1}])
        path = self.write([policy, pool("main", 2, ROOM, zones=["a", "b"]), pod("p", {})])
        nodes = self.json("explain", "pod/default/p", path)["nodes"]
        self.assertEqual([node["scores"]["SelectorSpread"] for node in nodes], [100, 100])


class Manual(BerthTest):
    def example(self, page: str, index: int = 0) -> str:
        return re.findall(r"```yaml\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.S)[index]

    def test_the_node_pool(self) -> None:
        (cluster,) = self.json("run", "--strict", self.write(self.example("input.md")))["clusters"]
        self.assertEqual(cluster["allocatable"]["ephemeral-storage"], 100 * 80 << 30)

    def test_the_policy_over_several_dumps(self) -> None:
        dump = lzma.decompress((SOURCE / "tests/recordings/dump.json.xz").read_bytes())
        path = self.write(dump.decode(), "dump.json")
        members = [f"--cluster={name}={path}" for name in ("east", "north", "west")]
        policy = self.write(self.example("your-cluster.md", 1))
        train = self.write([job("train", {"cpu": 6}, 40)])
        why = self.json("explain", "binding/train-job", *members, policy, train)
        self.assertEqual((why["state"], why["policy"]), ("Pending", "jobs"))
        self.assertEqual([member["available"] for member in why["clusters"]], [5, 5, 5])

    def test_the_scenario_over_a_dump(self) -> None:
        dump = lzma.decompress((SOURCE / "tests/recordings/dump.json.xz").read_bytes())
        self.write(dump.decode(), "prod.json")
        result = self.json("run", self.write(self.example("your-cluster.md")))
        self.assertEqual(named(result["bindings"])["shop/web-deployment"]["replicas"], 40)
