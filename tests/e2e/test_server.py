"""The routes of `berth serve`, and its clocks."""

import time

from serving import CONTEST, ETL, TRAIN, ServerTest, held, job, listed, pool, scenario


def names(page):
    return [binding["name"] for binding in page["items"]]


class Bindings(ServerTest):
    def test_deferred_preemption_across_crashes(self):
        server = self.serve(CONTEST)
        got = server.ask("POST", TRAIN + "/release")
        self.assertEqual((got["state"], got["victims"]), ("Admitting", ["default/etl-job"]))
        server.command({"advance": "10m"})
        before = server.get("/v1/state")
        server.kill()

        server = self.serve()
        self.assertEqual(server.get("/v1/state"), before)
        self.assertEqual(server.get(ETL)["state"], "Running")
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready", "attempt": 1})
        server.kill()

        server = self.serve()
        self.assertEqual(server.command({"advance": "next"})["time"], 630)
        self.assertEqual(server.get(TRAIN)["startedAt"], 630)
        events = server.get("/v1/events?after=0")["items"]
        self.assertEqual([event["seq"] for event in events], list(range(1, len(events) + 1)))
        self.assertEqual([(event["at"], event["by"]) for event in events
                          if event["type"] == "Preempted" and "binding" in event],
                         [(600, "default/train-job")])
        self.assert_replays(server)

    def test_pages_are_in_queue_order_and_follow_changes(self):
        high = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass",
                "metadata": {"name": "high"}, "value": 5}
        server = self.serve([pool(1), high, held("z"), held("b", namespace="other"), job("runs"),
                             held("a"), held("vip", priorityClassName="high")])
        self.assertEqual(names(server.get("/v1/bindings")), [
            "default/vip-job", "default/z-job", "other/b-job", "default/runs-job", "default/a-job"])
        self.assertEqual(names(server.get("/v1/bindings?namespace=other")), ["other/b-job"])
        self.assertEqual(names(server.get("/v1/bindings?namespace=unheard-of")), [])

        first = server.get("/v1/bindings?state=Suspended,Gated&limit=2")
        self.assertEqual(names(first), ["default/vip-job", "default/z-job"])
        server.command([{"delete": "job/default/z"}, {"release": "other/b-job"},
                        {"apply": held("late")}])
        rest = server.get(f"/v1/bindings?state=Suspended&limit=2&continue={first['continue']}")
        self.assertEqual((names(rest), rest["continue"]),
                         (["default/a-job", "default/late-job"], ""))
        self.assertEqual(names(server.get("/v1/bindings?state=Running")),
                         ["other/b-job", "default/runs-job"])

    def test_each_action_replies_with_the_settled_binding(self):
        gates = [{"name": f"example.com/{name}"} for name in "abc"]
        server = self.serve([pool(1), job("gated", schedulingGates=gates), job("big", 100)])
        gated, big = "/v1/bindings/default/gated-job", "/v1/bindings/default/big-job"
        self.assertEqual(server.ask("POST", gated + "/ungate", {"gate": "example.com/b"})["gates"],
                         ["example.com/a", "example.com/c"])
        self.assertEqual(server.ask("POST", gated + "/ungate")["state"], "Running")
        self.assertEqual(server.ask("POST", gated + "/finish")["state"], "Finished")
        server.command({"apply": job("checked", 100, notes={"admission-checks": "budget"})})
        self.assertEqual(server.ask("POST", "/v1/bindings/default/checked-job/suspend")["state"],
                         "Suspended")
        self.assertEqual(server.get(big + "/explain")["binding"], "default/big-job")
        self.assertEqual(server.get(big + "/explain")["settings"],
                         server.get("/v1/state")["settings"])
        self.assert_replays(server)

    def test_a_member_tells_namesakes_apart(self):
        members = []
        for name in ("east", "west"):
            self.write([pool(1), held("x")], f"{name}.json")
            members += ["--cluster", f"{name}={name}.json"]
        server = self.serve(None, *members)
        server.ask("POST", "/v1/bindings/default/x-job/release", status=409)
        got = server.ask("POST", "/v1/bindings/default/x-job/release?cluster=west")
        self.assertEqual(got["clusters"], {"west": 1})
        self.assert_replays(server)


class Objects(ServerTest):
    def test_an_empty_server_takes_yaml(self):
        server = self.serve()
        done = server.ask("POST", "/v1/objects", CONTEST.read_bytes())
        self.assertIn({"kind": "Job", "namespace": "default", "name": "etl"}, done["applied"])
        self.assertEqual(server.get(ETL)["state"], "Running")
        self.assert_replays(server)

    def test_generated_names_go_on_after_a_restart(self):
        nameless = job("x")
        nameless["metadata"] = {"generateName": "run-"}
        server = self.serve([pool(1)])
        first = server.ask("POST", "/v1/objects", nameless)["applied"]
        server.kill()
        server = self.serve()
        self.assertNotEqual(server.ask("POST", "/v1/objects", nameless)["applied"], first)
        self.assertEqual(server.get("/v1/state?summary=true")["summary"]["bindings"],
                         {"Running": 2})
        self.assertEqual(server.get("/v1/state?summary"), server.get("/v1/state?summary=true"))
        self.assert_replays(server)

    def test_every_client_hears_its_warnings(self):
        server = self.serve([pool(1)])
        for name in ("a", "b"):
            server.ask("POST", "/v1/objects", job(name, nodeSelecter={"x": "y"}))
            self.assertRegex(server.reply.getheader("Warning"), r'^299 - ".*nodeSelecter.*"$')
        server.ask("POST", "/v1/objects", job("c"))
        self.assertIsNone(server.reply.getheader("Warning"))
        self.assertIn("nodeSelecter", self.log())

    def test_a_secret_is_never_stored(self):
        secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "key"},
                  "stringData": {"password": "open-sesame"}}
        server = self.serve([pool(1), secret, scenario(steps=[{"at": "1m", "apply": secret}])])
        server.ask("POST", "/v1/objects", listed([secret, job("a")]))
        server.command({"apply": secret})
        server.command({"advance": "2m"})
        self.assert_replays(server)
        for path in self.dir.glob("state.db*"):
            self.assertNotIn(b"open-sesame", path.read_bytes())

    def test_an_expectation_is_a_question(self):
        server = self.serve(CONTEST)
        server.command({"expect": {"binding": "default/etl-job", "state": "Running"}})
        refusal = server.command({"expect": {"binding": "default/etl-job", "state": "Gated"}}, 409)
        self.assertIn("Running", refusal["message"])


class Clocks(ServerTest):
    def test_the_seeds_steps_run_as_the_clock_passes_them(self):
        server = self.serve([pool(1), held("a"), held("b"), held("c"), scenario(until="1m", steps=[
            {"at": "5m", "release": "default/a-job"}, {"release": "default/b-job"},
            {"at": "6m", "finish": "default/a-job"}, {"at": "1h", "release": "default/c-job"}])])
        server.command({"delete": "job/default/b"})
        server.command({"advance": "5m"})
        self.assertIn("refused", self.log())
        server.command({"apply": held("b")})
        server.command({"advance": "10m"})
        self.assertEqual([b["state"] for b in server.get("/v1/state")["bindings"]],
                         ["Finished", "Suspended", "Suspended"])
        self.assert_replays(server)

    def test_a_fast_clock_fires_timers_by_itself(self):
        server = self.serve([pool(1), job("a", notes={"run-for": "1h"})], clock="36000x")
        self.eventually(lambda: server.get("/v1/bindings/default/a-job")["state"] == "Finished")
        self.assertEqual(server.get("/v1/bindings/default/a-job")["finishedAt"], 3600)
        server.command({"advance": "1m"}, 409)
        server.command({"apply": job("b")})
        self.assertEqual(server.stop(), 0)
        self.assert_replays(self.serve())

    def test_time_stands_still_while_the_server_is_down(self):
        server = self.serve([pool(1)], clock="real")
        self.eventually(lambda: server.get("/v1/state")["time"] > 0)
        seen = server.get("/v1/state")["time"]
        server.kill()
        server = self.serve()
        stored = server.get("/v1/state")["time"]
        self.assertGreaterEqual(stored, seen)
        server.kill()
        time.sleep(0.2)
        self.assertEqual(self.serve().get("/v1/state")["time"], stored)

    def test_advancing_to_nothing_and_too_far(self):
        server = self.serve([pool(1)])
        self.assertEqual(server.command({"advance": "next"})["time"], 0)
        self.assertIn("limit", server.command({"advance": "400d"}, 422)["message"])
        for _ in range(900):
            server.command({"advance": "365d"})
        self.assertIn("clock's limit", server.command({"advance": "1s"}, 422)["message"])


class Description(ServerTest):
    def test_metrics(self):
        server = self.serve(CONTEST)
        server.ask("POST", TRAIN + "/release")
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
        self.assertEqual(server.metric('berth_bindings{state="Suspended"}'), 2)
        self.assertEqual(server.metric('berth_preemptions_total{level="binding"}'), 1)
        self.assertEqual(server.metric("berth_commit_seconds_count"), 2)
        self.assertEqual(server.metric("berth_commands_total"), 2)

    def test_replies_have_the_fields_that_openapi_gives(self):
        server = self.serve(CONTEST)
        annotations = {"berth.sim/checkpoint-every": "1m", "berth.sim/run-for": "1h"}
        saves = {"metadata": {"annotations": annotations}}
        server.command({"patch": {"target": "job/train", "merge": saves}})  # for its `progress`
        components = server.get("/v1/openapi.json")["components"]
        done = components["responses"]["Done"]["content"]["application/json"]["schema"]
        for schema, reply in [(components["schemas"]["Binding"], server.get(TRAIN)),
                              (components["schemas"]["Status"], server.get("/v1/none", 404)),
                              (done, server.command({"advance": "1s"}))]:
            self.assertEqual(set(schema["properties"]), set(reply))

    def test_the_overview_leaves_out_what_the_page_has_seen(self):
        server = self.serve(CONTEST)
        whole = server.get("/v1/overview")
        brief = server.get(f"/v1/overview?seen={whole['seq']}")
        self.assertEqual(brief, {"time": 0, "nextTime": None, "speed": 0, "firstSeq": 1,
                                 "seq": server.get("/v1/events")["seq"]})
        self.assertGreater(set(whole), set(brief))

    def test_head_has_no_body(self):
        server = self.serve(CONTEST)
        self.assertEqual(server.ask("HEAD", "/v1/state"), "")
        self.assertEqual(server.ask("HEAD", "/v1/events", headers={"Accept": "text/event-stream"}),
                         "")
        self.assertEqual(server.get("/healthz"), "ok\n")
