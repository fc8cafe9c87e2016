"""Scheduler extenders, against the example one on loopback."""

from __future__ import annotations

import json
import os
import socket
import sys
import threading
import unittest

from harness import SOURCE, Json, job, named, pool
from kube import PODS, bare_pod
from serving import ServerTest

sys.dont_write_bytecode = True
EXAMPLE = SOURCE / "examples" / "extender"
sys.path.insert(0, str(EXAMPLE))
import extender  # noqa: E402

DONGLE = "example.com/dongle"


class Redirecting(extender.Handler):
    """Sends /STATUS/REST on to /REST with that status."""

    def do_POST(self) -> None:
        _, status, *rest = self.path.split("/")
        if not status.isdigit():
            return super().do_POST()
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(int(status))
        self.send_header("Location", self.server.origin + "/" + "/".join(rest))
        self.send_header("Content-Length", "0")
        self.end_headers()


class KeepingAlive(extender.Handler):
    protocol_version = "HTTP/1.1"


class Witness(extender.Server):
    """The example, which also keeps what it was asked and can be told to misbehave."""

    def __init__(self) -> None:
        super().__init__(0, extender.Inventory({"main-0"}, {"main-1": 9, "main-2": 2}))
        self.RequestHandlerClass = Redirecting
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.origin = ""  # of a redirect's Location
        self.calls: list[tuple[str, Json]] = []
        self.canned: dict[str, tuple[int, bytes]] = {}
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.connections = 0

    def verify_request(self, request, client_address) -> bool:
        self.connections += 1
        return True

    def answer(self, path: str, request: Json) -> tuple[int, bytes]:
        self.calls.append((path, request))
        self.may_answer.wait()
        return self.canned.get(path) or super().answer(path, request)

    def handle_error(self, request, client_address) -> None:
        """berth has hung up on a slow reply."""


class ExtenderTest(ServerTest):
    """Alone, the scheduler takes main-0; after the filter, main-1; after the scores, main-2."""

    def setUp(self) -> None:
        super().setUp()
        self.server = Witness()
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.addCleanup(self.server.may_answer.set)

    def settings(self, **fields: object) -> Json:
        verbs = {"filterVerb": "filter", "prioritizeVerb": "prioritize", "weight": 5}
        return {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "extenders": [{"urlPrefix": self.server.url, "httpTimeout": "1m", **verbs, **fields}],
        }

    def input(self, *objects: Json) -> str:
        nodes = pool("main", 3, {"cpu": 4, "memory": "16Gi"})
        return str(self.write([nodes, job("app", {"cpu": 1}), *objects]))

    def pods(self, *objects: Json) -> dict[str, Json]:
        return named(self.json("run", "--allow-extenders", self.input(*objects))["pods"])

    def app(self, **fields: object) -> Json:
        return self.pods(self.settings(**fields))["default/app-0"]

    def dead_url(self) -> str:
        """A port that is ours, and on which nobody listens."""
        holder = socket.socket()
        self.addCleanup(holder.close)
        holder.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{holder.getsockname()[1]}"

    def assert_pending(self, pod: Json, words: str) -> None:
        self.assertEqual(pod["state"], "Pending")
        self.assertIn(words, pod["message"])

    def test_the_example_runs(self) -> None:
        text = (EXAMPLE / "fleet.yaml").read_text()
        path = self.write(text.replace("http://127.0.0.1:8888", self.server.url))
        result = self.json("run", "--allow-extenders", "--strict", path)
        self.assertEqual([each["ok"] for each in result["expectations"]], [True])

    def test_only_extenders_need_libcurl(self) -> None:
        self.write("not a library", "libcurl.so.4")
        env = {**os.environ, "LD_LIBRARY_PATH": str(self.dir)}
        self.berth("run", self.input(), env=env)
        done = self.berth("run", "--allow-extenders", self.input(), env=env, status=3)
        self.assertIn("cannot load libcurl", done.stderr)

    def test_a_proxy_in_the_environment_is_ignored(self) -> None:
        proxies = dict.fromkeys(["http_proxy", "all_proxy", "ALL_PROXY"], self.dead_url())
        env = {**os.environ, **proxies, "no_proxy": "", "NO_PROXY": ""}
        result = self.json("run", "--allow-extenders", self.input(self.settings()), env=env)
        self.assertEqual(named(result["pods"])["default/app-0"]["node"], "main-2")

    def test_names_only(self) -> None:
        self.assertEqual(self.app(nodeCacheCapable=True)["node"], "main-2")
        self.assertEqual(
            [(path, request["Nodes"], request["NodeNames"]) for path, request in self.server.calls],
            [
                ("/filter", None, ["main-0", "main-1", "main-2"]),
                ("/prioritize", None, ["main-1", "main-2"]),
            ],
        )

    def test_redirects_are_followed_as_go_does(self) -> None:
        self.assertEqual(self.app(urlPrefix=self.server.url + "/307/308")["node"], "main-2")
        self.assert_pending(self.app(urlPrefix=self.server.url + "/307" * 10), "10 redirects")
        self.assert_pending(self.app(urlPrefix=self.server.url + "/302"), "GET ")

    def test_a_redirect_leads_only_to_http(self) -> None:
        self.server.origin = self.server.url.replace("http", "ftp")
        self.assert_pending(self.app(urlPrefix=self.server.url + "/307"), "not an http://")

    def test_a_connection_is_kept(self) -> None:
        self.server.RequestHandlerClass = KeepingAlive
        self.assertEqual(self.app()["node"], "main-2")
        self.assertEqual((len(self.server.calls), self.server.connections), (2, 1))

    def test_a_managed_resource_of_zero_counts(self) -> None:
        settings = self.settings(managedResources=[{"name": DONGLE}])
        none = job("none", {DONGLE: 0}, schedulingGates=[{"name": "example.com/wait"}])
        self.serve([pool("main", 3, {"cpu": 4}), settings, none], "--allow-extenders").kill()
        server = self.serve(None, "--allow-extenders")
        server.ask("POST", "/v1/bindings/default/none-job/ungate")
        self.assertEqual(server.get(f"{PODS}/none-0")["spec"]["nodeName"], "main-2")

    def test_uids_are_those_that_the_server_gives(self) -> None:
        self.berth("run", "--allow-extenders", "--db", self.database,
                   self.input(self.settings(), bare_pod("bare")))
        server = self.serve(None, "--allow-extenders")
        server.command({"apply": job("later", {"cpu": 1})})
        sent, served = ({pod["metadata"]["name"]: [pod["metadata"].get(key)
                                                   for key in ("uid", "ownerReferences")]
                         for pod in pods}
                        for pods in ([request["Pod"] for _, request in self.server.calls],
                                     server.get(PODS)["items"]))
        self.assertEqual(sent.keys(), {"app-0", "bare", "later-0"})
        self.assertEqual(sent, served)

    def test_whole_nodes(self) -> None:
        self.assertEqual(self.app()["node"], "main-2")
        request = self.server.calls[0][1]
        self.assertIsNone(request["NodeNames"])
        node, pod = request["Nodes"]["items"][1], request["Pod"]
        self.assertEqual(node["metadata"]["labels"]["kubernetes.io/hostname"], "main-1")
        self.assertEqual(pod["metadata"]["name"], "app-0")
        self.assertEqual(pod["metadata"]["namespace"], "default")
        # Quantities are strings, however they were written.
        for amounts in node["status"]["capacity"], node["status"]["allocatable"]:
            self.assertEqual(amounts, {"cpu": "4", "memory": "16Gi", "pods": "110"})
        self.assertEqual(pod["spec"]["containers"][0]["resources"]["requests"], {"cpu": "1"})

    def assert_part_of(self, ours: object, real: object, path: str) -> None:
        """All that berth sends, kube-scheduler sent too. It leaves out the kinds of objects."""
        if isinstance(ours, dict) and isinstance(real, dict):
            for key in ours.keys() - {"apiVersion", "kind", "uid"}:
                self.assertIn(key, real, path)
                self.assert_part_of(ours[key], real[key], f"{path}.{key}")
        elif isinstance(ours, list) and isinstance(real, list):
            self.assertEqual(len(ours), len(real), path)
            for item, real_item in zip(ours, real):
                self.assert_part_of(item, real_item, path + "[]")
        else:
            self.assertEqual(ours, real, path)

    def test_it_asks_and_chooses_as_kube_scheduler_did(self) -> None:
        recording = json.loads((SOURCE / "tests/recordings/extender.json").read_text())
        for form in recording["forms"]:
            self.server.calls.clear()
            path = self.write([*recording["objects"], self.settings(**form["extender"])])
            result = self.json("run", "--allow-extenders", path)
            self.assertEqual(result["pods"][0]["node"], form["node"])
            calls = [{"path": verb, "request": request} for verb, request in self.server.calls]
            self.assert_part_of(calls, form["calls"], "calls")
            for call, real in zip(calls, form["calls"]):
                pod, real_pod = call["request"]["Pod"], real["request"]["Pod"]
                self.assertEqual(call["request"].keys(), real["request"].keys())
                self.assertEqual(pod["status"], real_pod["status"])
                self.assertLessEqual({"name", "namespace", "labels", "uid"}, pod["metadata"].keys())

    def test_a_policy_names_extenders_too(self) -> None:
        extenders = self.settings(httpTimeout=60 * 10**9)["extenders"]
        policy = json.dumps({"kind": "Policy", "apiVersion": "v1", "extenders": extenders})
        config_map = {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "scheduler"},
            "data": {"policy.cfg": policy},
        }
        self.assertEqual(self.pods(config_map)["default/app-0"]["node"], "main-2")

    def test_its_reasons_are_in_the_message(self) -> None:
        self.server.inventory.under_repair = {"main-0", "main-1", "main-2"}
        self.assertEqual(
            self.app()["message"],
            "0/3 nodes are available: 3 node(s) were under repair. no new claims to deallocate, "
            "preemption: 0/3 nodes are available: 3 Preemption is not helpful for scheduling.",
        )

    def test_each_pod_is_asked_about(self) -> None:
        pods = self.pods(self.settings(), job("many", {"cpu": 1}, 8))
        nodes = [pod["node"] for pod in pods.values() if pod["node"]]
        self.assertEqual(sorted(nodes), ["main-1"] * 4 + ["main-2"] * 4)

    def test_a_slow_one(self) -> None:
        self.server.may_answer.clear()
        self.assert_pending(self.app(httpTimeout="100ms"), "timed out")

    def test_a_dead_one(self) -> None:
        self.assert_pending(self.app(urlPrefix=self.dead_url()), "cannot connect")

    def test_a_dead_one_that_is_ignorable(self) -> None:
        self.assertEqual(self.app(urlPrefix=self.dead_url(), ignorable=True)["node"], "main-0")

    def test_bad_filter_replies(self) -> None:
        for status, body, words in (
            (200, b"<html>", "malformed reply"),
            (200, b'{"Nodes": 7}', "malformed reply"),
            (200, b'{"error": "out of order"}', "out of order"),
            (503, b"{}", "status 503"),
        ):
            with self.subTest(body):
                self.server.canned["/filter"] = status, body
                self.assert_pending(self.app(), words)

    def test_a_bad_prioritize_reply_is_skipped(self) -> None:
        self.server.canned["/prioritize"] = 200, b"[{"
        self.assertEqual(self.app()["node"], "main-1")

    def test_managed_resources(self) -> None:
        settings = self.settings(managedResources=[{"name": DONGLE, "ignoredByScheduler": True}])
        pods = self.pods(settings, job("special", {DONGLE: 1}))
        self.assertEqual(pods["default/app-0"]["node"], "main-0")
        self.assertEqual(pods["default/special-0"]["node"], "main-2")
        asked = {request["Pod"]["metadata"]["name"] for _, request in self.server.calls}
        self.assertEqual(asked, {"special-0"})

    def test_explain_shows_its_verdicts(self) -> None:
        path = self.input(self.settings())
        found = self.json("explain", "pod/default/app-0", "--allow-extenders", path)
        nodes = named(found["nodes"])
        self.assertEqual(found["node"], "main-2")
        self.assertEqual(nodes["main-0"]["reasons"], ["node(s) were under repair"])
        self.assertEqual(nodes["main-2"]["total"] - nodes["main-1"]["total"], (8 - 1) * 5 * 10)

    def test_nothing_is_contacted_without_permission(self) -> None:
        path = self.input(self.settings())
        done = self.berth("run", "-o", "json", path)
        self.assertIn("--allow-extenders", done.stderr)
        self.assertEqual(json.loads(done.stdout)["pods"][0]["node"], "main-0")
        self.berth("explain", "pod/default/app-0", path)
        self.berth("capacity", "binding/default/app-job", path)
        self.berth("validate", "--allow-extenders", path)
        self.assertEqual(self.server.connections, 0)


if __name__ == "__main__":
    unittest.main()
