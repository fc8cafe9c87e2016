"""Large lists are written in slices, while other clients go on, and still show one state."""

import contextlib
import json
import random
import socket
import threading
import unittest
from collections import Counter

import harness
from harness import SANITIZED
from kube import CORE, MAPS, PODS, config_map, deployment, names, nodes, version
from serving import ServerTest, held, job, pool
from test_memory import cap

COUNT = 12_000  # more than a small fleet has, and many slices


def maps():
    return [config_map(f"m{i:05}", {"side": "ab"[i % 2]}, text="0") for i in range(COUNT)]


def wordy_pods(count):
    """Each takes a MiB to list."""
    made = deployment("wordy", count, nodeSelector={"no": "where"})
    made["spec"]["template"]["spec"]["containers"][0]["args"] = ["x" * (1 << 20)]
    return [pool(1), made]


class ListTest(ServerTest):
    def begin(self, server, path):
        connection = self.client(server).narrow()
        connection.request("GET", path)
        return connection

    @contextlib.contextmanager
    def writing(self, server, commands):
        """Sends the commands meanwhile. The list has each that was sent, after its last event."""
        client, stop, done = self.client(server), threading.Event(), []

        def write():
            for command in commands:
                done.append((client.command(command)["seq"], command))
                if stop.is_set():
                    return

        thread = threading.Thread(target=write)
        thread.start()
        try:
            yield done
        finally:
            stop.set()
            thread.join()


class UnderWrites(ListTest):
    @staticmethod
    def changes():
        draw, present = random.Random(1), {f"m{i:05}" for i in range(COUNT)}
        while True:
            name = f"m{draw.randrange(COUNT):05}{draw.choice(['', '', 'x'])}"
            if name in present and draw.random() < 0.4:
                present.remove(name)
                yield {"delete": f"configmap/{name}"}
            else:
                present.add(name)
                yield {"apply": config_map(name, {"side": draw.choice("ab")},
                                           text=str(draw.random()))}

    @staticmethod
    def maps_at(listing, done):
        present = {made["metadata"]["name"]: made for made in maps()}
        for seq, command in done:
            if seq >= int(version(listing)):
                break
            if "delete" in command:
                del present[command["delete"].split("/")[1]]
            else:
                present[command["apply"]["metadata"]["name"]] = command["apply"]
        return [present[name] for name in sorted(present)]

    def test_a_list_is_of_its_resource_version(self):
        server = self.serve(maps())
        asked = [("ab", 0), ("a", 0), ("ab", 9000), ("b", 3000)] * 2
        with self.writing(server, self.changes()) as done:
            listings = [server.get(f"{MAPS}?limit={limit}" + f"&labelSelector=side={sides}" *
                                   (len(sides) == 1)) for sides, limit in asked]
        for (sides, limit), listing in zip(asked, listings):
            wanted = [made for made in self.maps_at(listing, done)
                      if made["metadata"]["labels"]["side"] in sides][:limit or None]
            self.assertEqual(len(listing["items"]), len(wanted))
            for got, made in zip(listing["items"], wanted):
                self.assertEqual((got["metadata"]["name"], got["data"]),
                                 (made["metadata"]["name"], made["data"]))
            self.assertEqual("continue" in listing["metadata"], limit > 0)

    def test_a_watch_by_labels_begins_with_the_state(self):
        server = self.serve(maps())
        with self.writing(server, self.changes()):
            events = self.begin(server, f"{MAPS}?watch&labelSelector=side=a").getresponse()
            seen = {json.loads(events.readline())["object"]["metadata"]["name"]}
        server.command({"apply": config_map("z", {"side": "a"})})
        while "z" not in seen:
            event = json.loads(events.readline())
            (seen.remove if event["type"] == "DELETED" else seen.add)(
                event["object"]["metadata"]["name"])
        self.assertEqual(sorted(seen), names(server.get(f"{MAPS}?labelSelector=side=a")))

    def test_the_state_and_the_queue_are_of_one_moment(self):
        server = self.serve([pool(200), held("a", COUNT)], clock="60x")
        queue = [item["name"] for item in server.get("/v1/bindings")["items"]]
        random.Random(1).shuffle(queue)
        with self.writing(server, ({"release": name} for name in queue)) as done:
            waiting = [self.begin(server, path) for path in ["/v1/state", "/v1/bindings"] * 3]
            replies = [json.load(connection.getresponse()) for connection in waiting]
        for state in replies[::2]:
            for part in ("bindings", "pods"):
                self.assertEqual(Counter(item["state"] for item in state[part]),
                                 state["summary"][part])
                in_order = [item["name"] for item in state[part]]
                self.assertEqual(in_order, sorted(in_order))
        for page in replies[1::2]:
            self.assertEqual(len(page["items"]), COUNT)
            self.assertEqual({item["name"] for item in page["items"] if item["state"] == "Running"},
                             {command["release"] for seq, command in done if seq <= page["seq"]})
        self.assert_stops(server)
        self.assert_replays(self.serve())


class Readers(ListTest):
    def test_a_client_that_has_ended_its_side_still_gets_its_list(self):
        connection = self.begin(self.serve(maps()), MAPS)
        connection.sock.shutdown(socket.SHUT_WR)
        self.assertEqual(len(json.load(connection.getresponse())["items"]), COUNT)

    def test_clients_that_leave_hold_nothing(self):
        server = self.serve([pool(200), job("a", notes={"copies": COUNT})])
        for path in [f"{CORE}/pods", "/v1/state", "/v1/bindings", "/v1/scenario"] * 5:
            self.begin(server, path).close()
        server.command({"apply": job("b")})
        self.eventually(lambda: server.metric("berth_connections") == 1)
        self.assertEqual(len(server.get("/v1/state")["pods"]), COUNT + 1)

    def test_lists_that_are_not_read_hold_back_the_next(self):
        server = self.serve(wordy_pods(100))
        waiting = [self.begin(server, f"{CORE}/pods") for _ in range(8)]
        replies = [connection.getresponse() for connection in waiting]
        self.assertEqual(Counter(reply.status for reply in replies), {200: 3, 503: 5})
        server.get("/v1/bindings")
        for reply in replies:
            reply.read()
        server.get(f"{CORE}/pods?limit=2")

    def test_a_list_that_was_taken_is_answered_before_a_stop(self):
        server = self.serve(maps())
        connection = self.begin(server, MAPS)
        self.eventually(lambda: server.metric("berth_connections") == 2)
        server.get("/v1/bindings")
        server.process.terminate()
        reply = connection.getresponse()
        if reply.status != 503:  # a slow machine has given it up
            self.assertEqual(len(json.load(reply)["items"]), COUNT)

    def test_a_page_of_events_passes_many_that_it_leaves_out(self):
        server = self.serve([pool(200), job("a", notes={"copies": COUNT})])
        last = server.command({"delete": "job/a-7"})["seq"]
        for wait in ("0s", "5m"):
            page = server.get(f"/v1/events?type=PodDeleted,BindingDeleted&wait={wait}")
            self.assertEqual(page["seq"], last)
            self.assertIn("BindingDeleted", [event["type"] for event in page["items"]])
        self.assertEqual(len(server.get("/v1/events?limit=20001")["items"]), 20_001)

    @unittest.skipIf(SANITIZED, "a sanitizer has an allocator of its own")
    def test_a_list_that_would_not_fit_disturbs_nobody(self):
        server = self.serve(wordy_pods(1000), **cap(200))
        seq = server.get("/v1/bindings")["seq"]
        poll = self.begin(server, f"/v1/events?wait=5m&after={seq}")
        server.get(f"{CORE}/pods", 507)
        server.command({"apply": job("a")})
        self.assertEqual(poll.getresponse().status, 200)


class Siblings(ListTest):
    def assert_listed_as_got(self, server):
        pods = server.get(PODS)["items"]
        for pod in pods:
            self.assertEqual(json.dumps(pod), json.dumps(server.get(
                f"{PODS}/{pod['metadata']['name']}")))
        return pods

    def test_pods_are_listed_as_they_are_got_one_by_one(self):
        slow = {"annotations": {"berth.sim/ready-after": "20s"}}
        stateful = {**deployment("db", 4), "kind": "StatefulSet"}
        daemons = {**deployment("agent", cpu="1m"), "kind": "DaemonSet"}
        del daemons["spec"]["replicas"]
        budget = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
                  "metadata": {"name": "web"},
                  "spec": {"selector": {"matchLabels": {"app": "web"}}, "maxUnavailable": 0}}
        urgent = deployment("urgent", 3, 4, priorityClassName="system-cluster-critical")
        server = self.serve([nodes(6), stateful, daemons, budget, deployment("web", 12, meta=slow),
                             deployment("wide", 12, 3),
                             harness.job("batch", {"cpu": "100m"}, 6, meta={
                                 "annotations": {"berth.sim/run-for": "25s"}})])
        phases = set()
        for command in [{"advance": "10s"}, {"apply": deployment("web", 15, meta=slow)},
                        {"advance": "16s"}, {"drain": "node/main-0"}, {"fail": "node/main-1"},
                        {"apply": urgent}, {"delete": "pod/web-3"}, {"advance": "1m"},
                        {"apply": deployment("web", 15, 2, meta=slow)}, {"advance": "10m"}]:
            server.command(command)
            phases |= {pod["status"]["phase"] for pod in self.assert_listed_as_got(server)}
        self.assertLessEqual({"Pending", "Running"}, phases)
