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

    def test_a_missing_name_is_one_error(self) -> None:
        said = self.berth("validate", self.write([job("", {})]), status=2).stderr
        self.assertEqual(said.count("metadata.name"), 1)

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

    def test_a_rollout_setting_is_warned_of_when_it_matters(self) -> None:
        template = {"metadata": {"labels": {"a": "b"}}, "spec": pod("", {})["spec"]}
        spec = {"minReadySeconds": 9, "selector": {"matchLabels": {"a": "b"}}, "template": template}
        web = {**core("Deployment", "web", spec=spec), "apiVersion": "apps/v1"}
        self.assertEqual(self.berth("run", self.write([NODES, web])).stderr, "")
        roll = {
            "target": "deployment/default/web",
            "merge": {"spec": {"template": {"spec": {"hostname": "a"}}}},
        }
        scenario = own("Scenario", "roll", steps=[{"at": 1, "patch": roll}])
        self.assertIn(
            "minReadySeconds", self.berth("run", self.write([NODES, web, scenario])).stderr
        )

    def test_members_are_named_by_label_or_by_flag(self) -> None:
        west = self.write([NODES, pod("same", {"cpu": 1})], "west.json")
        label = {"labels": {"berth.sim/cluster": "east"}}
        east = self.write([pool("main", 1, ROOM, cluster="east"), pod("same", {"cpu": 2}, label)])
        clusters = named(self.json("run", "--cluster", f"west={west}", east)["clusters"])
        self.assertEqual(
            {n: c["requested"]["cpu"] for n, c in clusters.items()}, {"east": 2, "west": 1}
        )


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
