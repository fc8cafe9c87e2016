"""The real kubectl against berth, with no flag that it would not need against Kubernetes."""

import copy
import json
import re
import shlex
import subprocess

import test_docs
from harness import SOURCE
from kube import FLEET, KUBECTL, KubeTest, bare_pod, config_map, deployment, needs_kubectl, nodes
from serving import PATIENCE, held, listed


def rows(table):
    return [line.split() for line in table.splitlines()]


@needs_kubectl
class Verbs(KubeTest):
    def drive_workload(self, at, server):
        def kubectl(line, *more, **options):
            return self.kubectl(f"{at} {line}", *more, **options)

        web = deployment("web", 2)
        self.assertEqual(kubectl("apply -f -", give=web), "deployment.apps/web created\n")
        self.assertEqual(kubectl("apply -f -", give=web), "deployment.apps/web unchanged\n")
        watcher = self.start(KUBECTL, *f"{at} get deploy -w --no-headers".split()).stdout
        self.assertEqual(watcher.readline().split()[:2], ["web", "2/2"])
        web["spec"]["replicas"] = 3
        self.assertEqual(kubectl("apply -f -", give=web), "deployment.apps/web configured\n")
        self.assertEqual(self.warnings, "")
        self.assertEqual(watcher.readline().split()[:2], ["web", "3/3"])
        kubectl("scale deploy web --replicas=4")
        self.assertEqual(watcher.readline().split()[:2], ["web", "4/4"])
        self.assertIn("Expected replicas to be 1, was 4",
                      kubectl("scale deploy web --current-replicas=1 --replicas=5", fails=True))
        kubectl("scale deploy web --current-replicas=4 --replicas=5")
        kubectl("wait deploy web --for=jsonpath={.status.readyReplicas}=5")

        change = {"spec": {"template": {"spec": {"containers": [{"name": "main", "image": "v2"}]}}}}
        kubectl("patch deploy web -p", json.dumps(change))
        main = "jsonpath={.spec.template.spec.containers[0]['image', 'resources.requests.cpu']}"
        self.assertEqual(kubectl("get deploy web -o", main), "v2 1")
        server.command({"advance": "10m"})
        self.assertIn("successfully rolled out", kubectl("rollout status deploy web"))
        kubectl("wait deploy web --for=condition=Available")
        self.assertIn("5 updated | 5 total | 5 available", kubectl("describe deploy web"))
        self.assertIn("deleted", kubectl("delete deploy web"))
        self.assertIn('deployments.apps "web" not found', kubectl("get deploy web", fails=True))
        self.assertEqual(kubectl("get rb -o name"), "")

    def test_a_workload_on_the_control_plane(self):
        self.drive_workload("", self.serve(FLEET))

    def test_a_workload_on_a_member(self):
        self.drive_workload("--context=east", self.serve(FLEET))

    def drive_nodes(self, at, server):
        def kubectl(line, *more, **options):
            return self.kubectl(f"{at} {line}", *more, **options)

        def node_of(pod):
            return kubectl(f"get pod {pod} -o jsonpath={{.spec.nodeName}}")

        kubectl("cordon east-0")
        kubectl("taint node east-1 team=ml:NoSchedule")
        self.assertEqual([row[:5] for row in rows(kubectl("get nodes"))],
                         [["NAME", "STATUS", "CPU", "MEMORY", "TAINTS"],
                          ["east-0", "Ready,SchedulingDisabled", "8", "32Gi", "<none>"],
                          ["east-1", "Ready", "8", "32Gi", "team:NoSchedule"]])
        kubectl("apply -f -", give=bare_pod("probe"))
        self.assertRegex(kubectl("describe pod probe"),
                         r"FailedScheduling.*untolerated taint.*1 node\(s\) were unschedulable")
        waiter = self.start(KUBECTL, *f"{at} wait pod probe --for=condition=Ready".split(),
                            f"--timeout={PATIENCE}s")
        kubectl("taint node east-1 team-")
        self.assertEqual(waiter.stdout.readline(), "pod/probe condition met\n")
        self.assertEqual(node_of("probe"), "east-1")
        self.assertRegex(kubectl("describe node east-1"), r"default +probe +1 \(12%\)")
        kubectl("uncordon east-0")
        kubectl("taint node east-1 gone:NoExecute")
        self.assertEqual(rows(kubectl("get pods"))[1][:3], ["probe", "0/1", "Terminating"])
        deleter = self.start(KUBECTL, *f"{at} delete pod probe".split())
        self.assertIn("deleted", deleter.stdout.readline())
        server.command({"advance": "30s"})
        self.assertEqual(deleter.wait(PATIENCE), 0)
        self.assertEqual(kubectl("get pods -o name"), "")

    def test_nodes_and_pods_of_a_member(self):
        self.drive_nodes("--context=east", self.serve(FLEET))

    def test_nodes_and_pods_of_a_sole_member_at_the_root(self):
        self.drive_nodes("", self.serve([nodes(name="east")]))

    def test_a_binding_is_described_released_and_awaited(self):
        self.serve(FLEET)
        self.assertEqual(rows(self.kubectl("get rb -n batch"))[1][:5],
                         ["train-job", "Suspended", "0", "3", "<none>"])
        self.assertRegex(self.kubectl("describe job -n batch train"), "Suspended.*is released")
        self.kubectl("patch cluster west --type=merge -p",
                     '{"spec": {"taints": [{"key": "closed", "effect": "NoSchedule"}]}}')
        self.kubectl("patch rb -n batch train-job --type=merge -p",
                     '{"spec": {"suspension": null}}')
        self.assertRegex(self.kubectl("describe rb -n batch train-job"),
                         "Warning +ScheduleBindingFailed.*not enough")
        self.kubectl("patch cluster west --type=merge -p", '{"spec": {"taints": null}}')
        self.kubectl("wait rb -n batch train-job --for=condition=Scheduled")
        self.assertEqual(rows(self.kubectl("get clusters"))[1][:4], ["east", "True", "2", "12/16"])
        refusal = self.kubectl("patch rb -n batch train-job --type=merge -p",
                               '{"spec": {"suspension": {"scheduling": true}}}', fails=True)
        self.assertIn("cannot be suspended", refusal)

    def test_drain_keeps_to_a_disruption_budget(self):
        budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
                  "metadata": {"name": "web"},
                  "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "web"}}}}
        self.serve([nodes(1), budget, deployment("web", 2, terminationGracePeriodSeconds=0)])
        drain = self.start(KUBECTL, "drain", "main-0")
        self.eventually(lambda: "disruption budget" in self.complaints())
        self.assertIsNone(drain.poll())
        self.assertEqual(sorted(row[2] for row in rows(self.kubectl("get pods"))[1:]),
                         ["Pending", "Running"])


@needs_kubectl
class Manifests(KubeTest):
    def test_a_list_and_kinds_that_are_only_stored(self):
        self.serve([nodes()])
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"}}
        account = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "web"}}
        self.kubectl("apply -f -", give=listed([config_map("a"), secret, account, held("etl")]))
        self.assertIn("never stores a Secret", self.warnings)
        self.assertEqual(self.kubectl("get cm,secret,sa,job -o name").split(),
                         ["configmap/a", "serviceaccount/web", "job.batch/etl"])

    def test_mistakes_are_named(self):
        self.serve([nodes()])
        self.assertIn("spec.replicas",
                      self.kubectl("apply -f -", give=deployment("web", -1), fails=True))
        self.kubectl("apply -f -", give=deployment("web", nodeSelecter={"a": "b"}))
        self.assertRegex(self.warnings, '^Warning: Deployment .*did you mean "nodeSelector"')
        self.assertIn("UnsupportedMediaType", self.kubectl("create namespace a", fails=True))

    def test_the_control_plane_says_where_nodes_and_pods_are(self):
        self.serve(FLEET)
        for line, hinted in (("get nodes", True), ("get pods -A", True), ("get jobs -A", False),
                             ("--context east get nodes", False)):
            self.kubectl(line)
            self.assertEqual("add --context" in self.warnings, hinted, line)

    def test_explain(self):
        self.serve(FLEET)
        self.assertRegex(self.kubectl("explain queue.spec"), r"weight\s+<integer>\s+The heavier")
        for kind in ("pod", "job", "rb"):
            self.assertIn("custom kinds only", self.kubectl(f"explain {kind}"))

    def test_diff_changes_nothing(self):
        server = self.serve([nodes()])
        self.kubectl("apply -f -", give=deployment("web", 2))
        self.kubectl("diff -f -", give=deployment("web", 2))
        seq = server.get("/v1/events")["seq"]
        tried = self.kubectl("apply --dry-run=server -o json -f -", give=deployment("web", 3))
        self.assertEqual(json.loads(tried)["spec"]["replicas"], 3)
        self.assertEqual(server.get("/v1/events")["seq"], seq)

    def test_each_way_of_applying_leaves_the_last_manifest(self):
        self.serve([nodes()])
        first = deployment("web", tolerations=[{"key": "a", "operator": "Exists"}],
                           volumes=[{"name": "data", "emptyDir": {}}])
        first["metadata"]["labels"] = {"old": "yes", "kept": "yes"}
        main, = first["spec"]["template"]["spec"]["containers"]
        main.update(env=[{"name": name, "value": "1"} for name in "ABC"],
                    ports=[{"containerPort": 80}, {"containerPort": 81}])
        second = copy.deepcopy(first)
        del second["metadata"]["labels"]["old"]
        pod = second["spec"]["template"]["spec"]
        pod.pop("tolerations")
        pod["volumes"] = [{"name": "data", "hostPath": {"path": "/data"}}]
        pod["containers"][0].update(env=[{"name": name, "value": "2"} for name in "CDA"],
                                    ports=[{"containerPort": 81}])
        pod["containers"].insert(0, {"name": "proxy", "image": "proxy"})
        for verb in ("apply", "apply --server-side", "replace"):
            self.kubectl("apply -f -" if verb == "replace" else f"{verb} -f -", give=first)
            for wanted in (second, first):
                with self.subTest(verb):
                    got = json.loads(self.kubectl(f"{verb} -o json -f -", give=wanted))
                    self.assertEqual(got["spec"]["template"], wanted["spec"]["template"])
                    self.assertEqual(got["metadata"]["labels"], wanted["metadata"]["labels"])
            self.kubectl("delete deploy web")

    def test_strategic_patches_agree_with_kubectls_own(self):
        def env(*items):
            return [{"name": item, "value": "new"} if isinstance(item, str) else item
                    for item in items]

        def order(letters):
            return [{"name": name} for name in letters]

        self.serve([nodes()])
        web = deployment("web")
        web["spec"]["template"]["spec"]["containers"][0]["env"] = [
            {"name": name, "value": "old"} for name in "ABCD"]
        for change in [
            {"env": env("X")}, {"env": env("C", "X", "A")}, {"env": env("X", "D")},
            {"env": env({"name": "B", "$patch": "delete"}, "Y")},
            {"env": env({"$patch": "replace"}, "Y", "B")}, {"env": None},
            {"$setElementOrder/env": order("DB")},
            {"$setElementOrder/env": order("CXA"), "env": env("X")},
            {"resources": {"$patch": "replace", "limits": {"cpu": "2"}}},
        ]:
            with self.subTest(change):
                body = json.dumps(
                    {"spec": {"template": {"spec": {"containers": [{"name": "main", **change}]}}}})
                self.kubectl("replace --force -f -", give=web)
                ours, theirs = (
                    json.loads(self.kubectl(f"patch {flag} -o json -f - -p", body, give=web))
                    for flag in ("", "--local"))
                self.assertEqual(ours["spec"]["template"], theirs["spec"]["template"])

    def test_every_kind_can_be_listed_and_described(self):
        for path in ("tour", "quota", "karmada-operator", "scheduler-policy", "trace"):
            with self.subTest(path):
                self.database = self.dir / f"{path}.db"
                server = self.serve(SOURCE / f"scenarios/{path}.yaml")
                server.command({"advance": "1m"})
                config = json.loads((self.dir / "kubeconfig").read_text())
                for context in config["contexts"][:2]:
                    at = f"--context={context['name']}"
                    kinds = ",".join(self.kubectl(f"{at} api-resources -o name").split())
                    self.assertIn("namespace/default", self.kubectl(f"{at} get -A -o wide {kinds}"))
                self.assertIn("Events:", self.kubectl("describe -A deploy,sts,ds,job,rb,ns,pc"))

    def test_a_token_over_tls(self):
        subprocess.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=berth "
            "-addext subjectAltName=IP:127.0.0.1 -keyout key -out cert".split(),
            cwd=self.dir, check=True, capture_output=True)
        self.write("sesame-sesame-sesame", "token")
        self.serve(FLEET, "--tls-cert", "cert", "--tls-key", "key", "--token-file", "token")
        self.assertEqual((self.dir / "kubeconfig").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.kubectl("--context=west get nodes -o name"), "node/west-0\n")
        self.assertIn("logged in", self.kubectl("--token=wrong get clusters", fails=True))

    def test_the_walk_in_the_manual(self):
        self.serve(FLEET)
        block, = test_docs.blocks((SOURCE / "docs/kubernetes-api.md").read_text(), "console")
        turns = re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]
        self.assertGreater(len(turns), 4)
        for command, _, shown in (turn.partition("\n") for turn in turns):
            self.assertEqual(self.kubectl("", *shlex.split(command)[1:]), shown, command)
