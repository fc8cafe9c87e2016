"""Input that would never get past one instant is invalid; what ends in time is not."""

import contextlib
import functools
import sqlite3
import unittest

import serving
from harness import SANITIZED, own
from serving import ServerTest, job, pool, scenario

treadmill = functools.partial(serving.treadmill, **{"run-for": "0s"})


def retried(controllers, limit=2_000_000_000):
    """A Job under these controllers' checks, which is retried with no delay."""
    names = [controller["check"] for controller in controllers]
    checks = [{**own("AdmissionCheck", name, controllerName="example.com/check"),
               "apiVersion": "kueue.x-k8s.io/v1beta2"} for name in names]
    return [pool(1), *checks, job("one", notes={"admission-checks": ",".join(names)}),
            scenario(checkRetry={"delay": "0s", "limit": limit}, controllers=controllers)]


class Completions(ServerTest):
    def test_too_many_are_refused_with_their_place(self):
        for made in (treadmill(100_001), treadmill(2_000_000_000, 100_000),
                     treadmill(2_000_000_000, **{"arrive-at": "1s"}),
                     treadmill(100_000, copies=1000, **{"arrive-at": "1s"})):
            for command in ("run", "validate"):
                said = self.berth(command, self.write([pool(1), made]), status=2).stderr
                self.assertRegex(said, r"input.json:\d+:\d+: .*spec.completions: .* one instant")

    def test_the_limit_counts_rounds(self):
        for made in (treadmill(100_000), treadmill(100_010, 10)):
            result = self.json("run", self.write([pool(1), made]))
            self.assertEqual(result["summary"]["bindings"], {"Finished": 1})

    @unittest.skipIf(SANITIZED, "20 million pods take too long under a sanitizer")
    def test_jobs_that_are_too_many_only_together(self):
        mills = [treadmill(20_000_000, 200) for _ in range(50)]
        for number, mill in enumerate(mills):
            mill["metadata"]["name"] = f"mill-{number}"
        said = self.berth("run", self.write([pool(1), *mills]), status=2).stderr
        self.assertRegex(said, r"input.json:\d+:\d+: Job .*mill-1: .* 20 million at one instant")

    def test_no_request_lets_one_in(self):
        server = self.serve([pool(1), treadmill(2_000_000_000, **{"run-for": "1h"})])
        before = server.get("/v1/state")
        server.ask("POST", "/v1/objects", treadmill(2_000_000_000), 422)
        server.command({"patch": {"target": "job/mill", "merge": {
            "metadata": {"annotations": {"berth.sim/run-for": "0s"}}}}}, 422)
        self.assertEqual(server.get("/v1/state"), before)

    def test_one_that_a_database_holds_fails(self):
        self.serve([pool(1), treadmill(77_777, **{"arrive-at": "1s"})]).stop()
        with contextlib.closing(sqlite3.connect(self.database)) as database, database:
            database.execute("UPDATE objects SET body = replace(body, '77777', '2000000000')")
        server = self.serve()
        server.command({"advance": "2s"})
        binding = server.get("/v1/bindings/default/mill-job")
        self.assertEqual(binding["state"], "Failed")
        self.assertIn("one instant", binding["message"])
        self.assertIn("one instant", self.log())


class Retries(ServerTest):
    def test_a_controller_that_only_retries(self):
        path = self.write(retried([{"check": "budget", "outcome": "Retry"}]))
        self.assertRegex(self.berth("validate", path, status=2).stderr,
                         r"input.json:\d+:\d+: .*spec.checkRetry: .*budget.* one instant")

    def test_controllers_that_only_together_never_agree(self):
        outcome = {"Retry": 0.9999, "Ready": 0.0001}
        path = self.write(retried([{"check": name, "outcome": outcome} for name in "abc"]))
        self.assertRegex(self.berth("run", path, status=2).stderr,
                         r"input.json:\d+:\d+: Job .*one: .* one instant")

    def test_retries_that_end_or_take_time(self):
        for objects, state in (
                (retried([{"check": "a", "outcome": "Retry"}], limit=100_000), "Rejected"),
                (retried([{"check": "a", "outcome": {"Retry": 0.9, "Ready": 0.1}}]), "Running"),
                (retried([{"check": "a", "outcome": "Retry", "after": "1ms"}]), "Admitting")):
            result = self.json("run", "--until", "2m", self.write(objects))
            self.assertEqual(result["summary"]["bindings"], {state: 1})
