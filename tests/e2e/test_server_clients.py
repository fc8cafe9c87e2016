"""The client subcommands, and the example controller."""

import json
import os
import subprocess
import sys

from harness import BERTH, SOURCE
from kube import deployment
from serving import CONTEST, ETL, TRAIN, ServerTest, held, job, pool


class ClientTest(ServerTest):
    def spawn(self, *words):
        process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                                   text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process


class Subcommands(ClientTest):
    def at(self, server, *words, status=0):
        return self.berth(*words, status=status, env={**os.environ, "BERTH_SERVER": server.url})

    def test_from_held_to_admitted(self):
        server = self.serve(CONTEST)
        table = self.at(server, "queue").stdout
        self.assertRegex(table, r"default/train-job +Suspended +100")
        self.assertNotIn("etl", table)
        self.assertIn("etl", self.at(server, "queue", "--all").stdout)
        self.assertIn("budget=Pending", self.at(server, "release", "default/train-job").stdout)
        self.at(server, "check", "train-job", "budget", "Ready", "--attempt", 2, status=2)
        done = self.at(server, "check", "train-job", "budget", "Ready", "-o", "json")
        self.assertEqual(json.loads(done.stdout), server.get(TRAIN))
        self.assertEqual(server.get(TRAIN)["checks"], {"budget": "Ready"})

    def test_gates_and_suspension(self):
        gates = [{"name": "example.com/a"}, {"name": "example.com/b"}]
        server = self.serve([pool(1), job("g", schedulingGates=gates),
                             job("big", 100, notes={"admission-checks": "budget"})])
        self.assertIn("Suspended", self.at(server, "suspend", "big-job").stdout)
        self.assertIn("example.com/b", self.at(server, "ungate", "g-job", "example.com/a").stdout)
        self.assertIn("Running", self.at(server, "ungate", "g-job").stdout)

    def test_a_binding_may_be_named_as_for_explain(self):
        server = self.serve(CONTEST)
        self.assertIn("Admitting", self.at(server, "release", "binding/default/train-job").stdout)

    def test_a_held_binding_shows_the_member_that_it_belongs_to(self):
        own = held("a")
        own["metadata"]["labels"] = {"berth.sim/cluster": "default"}
        self.assertIn("(of default)", self.at(self.serve([pool(1), own]), "queue").stdout)

    def test_a_daemon_set_shows_its_pods(self):
        agent = {**deployment("agent"), "kind": "DaemonSet"}
        del agent["spec"]["replicas"]
        table = self.at(self.serve([pool(4), agent]), "queue", "--all").stdout
        self.assertRegex(table, r"agent-daemonset +Running +0 +4 +default ")

    def test_a_server_that_is_no_url_is_named_as_it_was_given(self):
        address = self.serve([pool(1)]).url.removeprefix("http://")
        for command in ("queue", "events"):
            said = self.berth(command, "--server", address, status=2).stderr
            self.assertIn(f'--server: "{address}" is not a URL', said)
        done = self.berth("queue", status=2, env={**os.environ, "BERTH_SERVER": address})
        self.assertIn("$BERTH_SERVER", done.stderr)

    def test_long_lists_come_in_pages(self):
        server = self.serve([pool(1), held("j", copies=2600)])
        queue = json.loads(self.at(server, "queue", "-o", "json").stdout)
        self.assertEqual(queue["items"], server.get("/v1/bindings")["items"])
        self.assertEqual(self.at(server, "queue", "--limit", 2100).stdout.count("Suspended"), 2100)
        lines = self.at(server, "events").stdout.splitlines()
        self.assertEqual([json.loads(line) for line in lines], server.get("/v1/events")["items"])

    def test_exit_statuses(self):
        server = self.serve(CONTEST)
        self.assertIn("default/none", self.at(server, "release", "none", status=2).stderr)
        self.at(server, "release", "default/../../state?", status=2)
        self.at(server, "suspend", "etl-job", status=2)
        self.at(server, "queue", "--state", "Sleeping", status=2)
        server.stop()
        self.at(server, "queue", status=3)

    def test_following_survives_the_servers_restart(self):
        server = self.serve(CONTEST)
        follower = self.spawn(BERTH, "events", "--follow", "--server", server.url)
        got = [json.loads(follower.stdout.readline())]
        server.ask("POST", TRAIN + "/release")
        while got[-1]["seq"] < server.get("/v1/bindings")["seq"]:
            got.append(json.loads(follower.stdout.readline()))
        server.kill()
        server = self.serve(port=server.port)
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
        wanted = server.get("/v1/events")["items"]
        got += [json.loads(follower.stdout.readline()) for _ in wanted[len(got):]]
        self.assertEqual(got, wanted)


class BudgetController(ClientTest):
    def control(self, server):
        return self.spawn(sys.executable, SOURCE / "examples/budget-controller/controller.py",
                          "--server", server.url, "--budget", "3")

    def test_it_keeps_the_budget_across_its_restart_and_the_servers(self):
        def suspended():
            return [b["name"] for b in server.get("/v1/bindings?state=Suspended")["items"]]

        server = self.serve(CONTEST)
        controller = self.control(server)
        self.eventually(lambda: server.get(TRAIN)["checks"] == {"budget": "Ready"})
        self.assertEqual(server.get(ETL)["evictions"], 1)
        self.assertEqual(suspended(), ["default/report-1-job"])

        controller.kill()
        server.command([{"finish": "default/report-0-job"}, {"apply": held("last")}])
        self.control(server)
        self.eventually(lambda: suspended() == ["default/last-job"])

        server.kill()
        server = self.serve(port=server.port)
        server.command({"finish": "default/report-1-job"})
        self.eventually(lambda: suspended() == [])

    def test_a_check_over_the_budget_is_told_to_retry(self):
        server = self.serve([pool(1), job("busy", notes={"copies": 3}),
                             job("asks", notes={"admission-checks": "budget"})])
        controller = self.control(server)
        self.assertEqual(controller.stdout.readline().split(),
                         ["default/asks-job", "checks/budget", "Retry"])
        server.command({"finish": "default/busy-0-job"})
        server.command({"advance": "1m"})
        self.eventually(lambda: server.get("/v1/bindings/default/asks-job")["state"] == "Running")
