"""Events: pages, long polls and streams, and readers that lag or leave."""

import contextlib
import json

from serving import CONTEST, TRAIN, ServerTest, held, pool

STREAM = {"Accept": "text/event-stream"}


def read_events(stream, count):
    events, number = [], None
    while len(events) < count and (line := stream.readline()):
        if line.startswith(b"id:"):
            number = int(line[3:])
        elif line.startswith(b"data:"):
            events.append(json.loads(line[5:]))
            assert events[-1]["seq"] == number
    return events


class Events(ServerTest):
    def begin(self, server, path, headers=None):
        connection = self.client(server).connection
        connection.request("GET", path, headers=headers or {})
        return connection

    def stream(self, server, query="", **headers):
        stream = self.begin(server, "/v1/events" + query, {**STREAM, **headers}).getresponse()
        self.addCleanup(stream.close)
        self.assertEqual(stream.getheader("Content-Type"), "text/event-stream")
        return stream

    def test_pages_join_up(self):
        server = self.serve(CONTEST)
        server.ask("POST", TRAIN + "/release")
        wanted = [e for e in server.get("/v1/events")["items"]
                  if e["type"] in ("BindingChanged", "CheckChanged")]
        got, page = [], {"seq": 0, "items": True}
        while page["items"]:
            page = server.get(
                f"/v1/events?after={page['seq']}&limit=2&type=BindingChanged,CheckChanged")
            got += page["items"]
        self.assertEqual(got, wanted)
        self.assertEqual(page["seq"], server.get("/v1/bindings")["seq"])

    def test_a_long_poll_waits_for_an_event_of_its_type(self):
        server = self.serve(CONTEST)
        seen = server.get("/v1/bindings")["seq"]
        self.assertEqual(server.get(f"/v1/events?after={seen}&wait=50ms"),
                         {"items": [], "seq": seen})
        poll = self.begin(server, f"/v1/events?after={seen}&wait=5m&type=Preempted")
        server.ask("POST", TRAIN + "/release")
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
        self.assertEqual({e["type"] for e in json.load(poll.getresponse())["items"]}, {"Preempted"})

    def test_a_filtered_stream_tells_how_far_it_has_come(self):
        server = self.serve(CONTEST, "--keep-events", 50)
        stream = self.stream(server, "?type=Preempted")
        for number in range(60):
            last = server.command({"apply": held(f"j{number}")})["seq"]
            while (line := stream.readline()) != b"id: %d\n" % last:
                self.assertRegex(line, rb"^(id: \d+|:)?\n")
        resumed = self.stream(server, "?type=Preempted", **{"Last-Event-ID": str(last)})
        server.ask("POST", TRAIN + "/release")
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
        self.assertEqual(read_events(resumed, 1)[0]["type"], "Preempted")

    def test_a_stream_resumes_across_a_crash(self):
        server = self.serve(CONTEST)
        stream = self.stream(server)
        server.ask("POST", TRAIN + "/release")
        got = read_events(stream, server.get("/v1/bindings")["seq"] - 1)
        server.kill()
        server = self.serve()
        stream = self.stream(server, "?after=0", **{"Last-Event-ID": str(got[-1]["seq"])})
        server.ask("PUT", TRAIN + "/checks/budget", {"state": "Ready"})
        wanted = server.get("/v1/events")["items"]
        self.assertEqual(got + read_events(stream, len(wanted) - len(got)), wanted)

    def test_a_stream_ends_at_its_limit(self):
        server = self.serve(CONTEST)
        self.assertEqual(len(read_events(self.stream(server, "?limit=3"), 100)), 3)

    def test_what_is_no_longer_kept_is_gone(self):
        server = self.serve(CONTEST, "--keep-events", 5, "--keep-commands", 1)
        last = server.get("/v1/bindings")["seq"]
        self.assertEqual([e["seq"] for e in server.get("/v1/events")["items"]],
                         list(range(last - 4, last + 1)))
        server.get(f"/v1/events?after={last - 5}")
        server.get(f"/v1/events?after={last - 6}", 410)
        server.get("/v1/events?after=0", 410, STREAM)
        server.get(f"/v1/events?after={last + 1}", 410)
        server.ask("POST", TRAIN + "/release")
        server.get("/v1/scenario")
        server.ask("POST", TRAIN + "/release")
        server.get("/v1/scenario", 410)

    def test_readers_that_one_commit_leaves_behind_are_told(self):
        server = self.serve([pool(1)], "--keep-events", 5)
        seen = server.get("/v1/bindings")["seq"]
        poll = self.begin(server, f"/v1/events?after={seen}&wait=5m")
        stream = self.stream(server, f"?after={seen}")
        last = server.command({"apply": held("j", copies=40000)})["seq"]
        self.assertEqual(poll.getresponse().status, 410)
        self.assertEqual(read_events(stream, 1), [])
        self.assertEqual(server.get("/v1/events")["items"][0]["seq"], last - 4)
        server.get("/v1/events", 400, {**STREAM, "Last-Event-ID": "last"})

    def test_a_slow_reader_stalls_nobody_and_misses_nothing(self):
        server = self.serve([pool(1)])
        slow = self.stream(server)
        last = server.command({"apply": held("j" * 40, copies=30000)})["seq"]
        quick = self.stream(server, f"?after={last}")
        last = server.command({"release": f"default/{'j' * 40}-0-job"})["seq"]
        self.assertEqual(len(read_events(quick, 1)), 1)
        self.assertLess(server.metric("berth_unsent_bytes"), 300_000)
        self.assertEqual([e["seq"] for e in read_events(slow, last)], list(range(1, last + 1)))

    def test_a_reader_that_stops_is_dropped_and_an_idle_one_is_not(self):
        server = self.serve([pool(1), held("j" * 40, copies=30000)], idle="1s")

        def stream(query, client):
            client.narrow().request("GET", "/v1/events" + query, headers=STREAM)
            reply = client.connection.getresponse()
            self.assertEqual(reply.status, 200)
            self.addCleanup(reply.close)
            return reply

        def connections(client):
            with contextlib.closing(client.connection):
                return client.metric("berth_connections")

        idle = self.promptly(server, lambda client: stream("?type=BindingDeleted", client))
        self.promptly(server, lambda client: stream("", client))
        self.eventually(lambda: self.promptly(server, connections) == 2)
        self.promptly(server, lambda c: c.command({"delete": f"job/default/{'j' * 40}-0"}))
        self.assertEqual(read_events(idle, 1)[0]["type"], "BindingDeleted")

    def test_readers_that_leave_are_forgotten(self):
        server = self.serve(CONTEST)
        seen = server.get("/v1/bindings")["seq"]
        readers = [self.begin(server, f"/v1/events?after={seen}&wait=5m", headers)
                   for headers in [STREAM, {}] * 10]
        self.eventually(lambda: server.metric("berth_connections") == 21)
        for reader in readers:
            reader.close()
        self.eventually(lambda: server.metric("berth_connections") == 1)
        server.ask("POST", TRAIN + "/release")

    def test_stopping_ends_streams_and_answers_polls(self):
        server = self.serve(CONTEST)
        seen = server.get("/v1/bindings")["seq"]
        poll = self.begin(server, f"/v1/events?after={seen}&wait=5m")
        stream = self.stream(server, f"?after={seen}")
        server.get("/healthz")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(stream.read(), b"")
        self.assertEqual(json.load(poll.getresponse()), {"items": [], "seq": seen})
        self.assertEqual([path.name for path in self.dir.glob("state.db*")], ["state.db"])
