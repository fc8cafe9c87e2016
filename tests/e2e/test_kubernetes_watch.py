"""Watches: they tell of every change, in order, or else say that they cannot."""

import os
import random
import shutil
import unittest

from harness import SOURCE
from kube import (APPS, BATCH, BINDINGS, CLUSTERS, CORE, FLEET, JOBS, MAPS, PODS, QUEUES, RELEASE,
                  WORK, KubeTest, Watch, bare_pod, config_map, deployment, member, nodes, patch,
                  version)
from serving import held, job, listed

CONTROLLER = SOURCE / "examples/queue-controller"
STREAMED = "sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true"


class Watches(KubeTest):
    def test_from_a_version_through_a_selector(self):
        server = self.serve([nodes(), config_map("old", {"on": "1"})])
        path = f"{MAPS}?labelSelector=on"
        start = version(server.get(path))
        server.ask("POST", MAPS, config_map("a"), 201)
        for labels in ({"on": "1"}, {"on": "2"}, {"on": None}):
            patch(server, f"{MAPS}/a", {"metadata": {"labels": labels}})
        server.ask("DELETE", f"{MAPS}/old")
        self.assertEqual(self.watch(server, f"{path}&resourceVersion={start}").take(4),
                         [("ADDED", "a"), ("MODIFIED", "a"), ("DELETED", "a"), ("DELETED", "old")])

    def test_from_the_version_of_a_write_with_no_list_before(self):
        server = self.serve([nodes()])
        start = version(server.ask("POST", MAPS, config_map("a"), 201))
        server.command({"apply": config_map("a", {"on": "1"})})
        for query, kind in (("", "MODIFIED"), ("labelSelector=on", "ADDED")):
            watch = self.watch(server, f"{MAPS}?resourceVersion={start}&{query}")
            self.assertEqual(watch.take(1), [(kind, "a")])

    def test_a_large_fleet_keeps_changes_from_the_first_list_on(self):
        server = self.serve([nodes(10_001)])
        early = version(server.ask("POST", MAPS, config_map("a"), 201))
        server.ask("POST", MAPS, config_map("b"), 201)
        late = version(server.get(MAPS))
        server.ask("DELETE", f"{MAPS}/a")
        self.assertEqual(self.watch(server, f"{MAPS}?resourceVersion={early}").next()[0], "ERROR")
        self.assertEqual(self.watch(server, f"{MAPS}?resourceVersion={late}").take(1),
                         [("DELETED", "a")])

    def test_stored_objects_make_a_fleet_large(self):
        many = config_map("m")
        many["metadata"]["annotations"] = {"berth.sim/copies": "10001"}

        def keeps_changes(path):
            start = version(server.ask("POST", path, {"metadata": {"name": "a"}}, 201))
            server.ask("DELETE", f"{path}/a")
            return self.watch(server, f"{path}?resourceVersion={start}").next()[0] != "ERROR"

        server = self.serve([nodes(), many])
        self.assertFalse(keeps_changes(f"{CORE}/namespaces/default/serviceaccounts"))
        server.command([{"delete": f"cm/m-{number}"} for number in range(100)])
        self.assertTrue(keeps_changes(f"{CORE}/namespaces/default/endpoints"))
        server.command({"apply": many})
        self.assertFalse(keeps_changes(f"{CORE}/namespaces/default/persistentvolumeclaims"))

    def test_one_nodes_pods_in_a_large_fleet(self):
        server = self.serve([nodes(10_001), bare_pod("solo", nodeName="main-7")])
        old, new = (f"{PODS}?fieldSelector=spec.nodeName%3Dmain-{number}" for number in (7, 8))
        start = version(server.get(old))
        server.command([{"delete": "pod/solo"}, {"apply": bare_pod("solo", nodeName="main-8")}])
        lists = [server.get(old), server.get(new)]
        self.assertEqual([len(listing["items"]) for listing in lists], [0, 1])
        self.assertEqual(self.watch(server, f"{old}&resourceVersion={start}").next()[0], "ERROR")
        self.assertEqual([server.get(old), server.get(new)], lists)
        server.ask("POST", PODS, bare_pod("next", nodeName="main-7"), 201)
        self.assertEqual(self.watch(server, f"{old}&resourceVersion={version(lists[0])}").take(1),
                         [("ADDED", "next")])

    def test_watch_is_spelt_as_any_other_switch(self):
        server = self.serve([nodes()])
        for word in ("FALSE", "0"):
            self.assertEqual(server.get(f"{MAPS}?watch={word}")["kind"], "ConfigMapList")
        self.assertIn("neither true nor false", server.get(f"{MAPS}?watch=no", 400)["message"])
        self.watch(server, f"{MAPS}?allowWatchBookmarks=TRUE")
        self.assertNotIn("pods", server.get("/v1/state?summary=TRUE"))

    def test_bookmarks_and_the_timeout(self):
        server = self.serve([nodes(), config_map("a")])
        watch = self.watch(server, f"{MAPS}?{STREAMED}&timeoutSeconds=2")
        self.assertEqual(watch.take(1), [("ADDED", "a")])
        self.assertEqual(watch.next()[1]["metadata"], {
            "resourceVersion": version(server.get(MAPS)),
            "annotations": {"k8s.io/initial-events-end": "true"}})
        plain = f"{MAPS}?allowWatchBookmarks=true&timeoutSeconds=1&resourceVersion="
        start = version(server.get(MAPS))
        server.ask("POST", JOBS, job("etl"), 201)
        watch = self.watch(server, plain + start)
        kind, mark = watch.next()
        self.assertEqual((kind, version(mark)), ("BOOKMARK", version(server.get(MAPS))))
        self.assertIsNone(watch.next())
        server.get(f"{MAPS}?watch=true&sendInitialEvents=true", 422)

    def test_a_quiet_watch_gets_bookmarks(self):
        server = self.serve([nodes()])
        watch = self.watch(server, f"{MAPS}?allowWatchBookmarks=true")
        server.ask("POST", JOBS, job("etl"), 201)
        kind, mark = watch.next()
        self.assertEqual((kind, version(mark)), ("BOOKMARK", version(server.get(MAPS))))

    def test_after_a_restart_it_resumes_or_is_gone(self):
        server = self.serve([nodes(), held("a"), held("b")])
        early = version(server.get(BINDINGS))
        late = version(patch(server, f"{BINDINGS}/a-job", RELEASE, "json"))
        server.kill()
        server = self.serve()
        server.command({"fail": "node/main-1", "outOfService": True})
        for gone in (early, "999999"):
            watch = self.watch(server, f"{BINDINGS}?resourceVersion={gone}")
            kind, status = watch.next()
            self.assertEqual((kind, status["code"], status["reason"]), ("ERROR", 410, "Expired"))
            self.assertIn("too old" if gone == early else "ahead", status["message"])
            self.assertIsNone(watch.next())
        patch(server, f"{BINDINGS}/b-job", RELEASE, "json")
        watch = self.watch(server, f"{BINDINGS}?resourceVersion={late}")
        self.assertEqual(watch.take(1), [("MODIFIED", "b-job")])

    def test_a_pod_that_ends_is_last_seen_as_it_ended(self):
        server = self.serve([nodes(), job("etl", notes={"run-for": "1m"})])
        watch = self.watch(server, f"{PODS}?resourceVersion={version(server.get(PODS))}")
        server.command({"advance": "1h"})
        kind, pod = watch.next()
        self.assertEqual((kind, pod["status"]["phase"]), ("DELETED", "Succeeded"))

    def test_what_changes_while_the_first_state_is_sent(self):
        server = self.serve([config_map(f"m{n:02}", text="x" * 400_000) for n in range(40)])
        watch = Watch(self.client(server).narrow(), f"{MAPS}?{STREAMED}")
        self.assertEqual(watch.take(1), [("ADDED", "m00")])
        server.command([{"delete": "cm/m00"}, {"delete": "cm/m39"}, {"apply": config_map("a")}])
        cache = {"m00"}
        while (event := watch.take(1)[0])[0] != "BOOKMARK":
            self.assertEqual(event[1] in cache, event[0] != "ADDED")
            cache ^= {event[1]}
        self.assertEqual(cache, {"a", *(f"m{n:02}" for n in range(1, 39))})

    def test_it_outlives_a_reload_and_is_gone_when_too_far_behind(self):
        server = self.serve([nodes(), config_map("big")])
        start = version(server.get(MAPS))
        watch = self.watch(server, f"{MAPS}?resourceVersion={start}")
        for letter in "abcdefghi":
            patch(server, f"{MAPS}/big", {"data": {"text": letter * 8_000_000}})
            self.assertEqual(watch.next()[1]["data"]["text"][0], letter)
        self.assertGreater(server.metric("berth_reloads_total"), 0)
        late = self.watch(server, f"{MAPS}?resourceVersion={start}")
        self.assertEqual(late.next()[1]["code"], 410)

    def test_a_write_that_the_disk_refuses_is_never_seen(self):
        server = self.serve([nodes(), job("etl")], "--max-db-size", 1)
        watch = self.watch(server, JOBS)
        self.assertEqual(watch.take(1), [("ADDED", "etl")])
        server.command([{"delete": "job/etl"}, {"apply": config_map("a", text="x" * 2**21)}], 507)
        server.ask("POST", JOBS, job("next"), 201)
        self.assertEqual(watch.take(1), [("ADDED", "next")])


def settled(thing):
    """Without messages, which follow the whole fleet and so make no new version."""
    if isinstance(thing, dict):
        return {key: settled(value) for key, value in thing.items() if key != "message"}
    return [settled(item) for item in thing] if isinstance(thing, list) else thing


def random_command(draw):
    name = f"w{draw.randrange(4)}"
    place = draw.choice(["east", "west"])
    notes = draw.choice([{}, {"suspend": "true"}, {"run-for": "40s"}, {"admission-checks": "c"}])
    meta = {"annotations": {f"berth.sim/{key}": value for key, value in notes.items()},
            "labels": {"tier": draw.choice("ab")}}
    gates = draw.choice([{}, {}, {"schedulingGates": [{"name": "g"}]}])
    binding = f"default/{name}-{draw.choice(['job', 'deployment', 'pod'])}"
    node = f"node/{place}-{draw.randrange(2)}"
    return draw.choice([
        {"apply": deployment(name, draw.randrange(5), 2, meta, **gates)},
        {"apply": job(name, 3, draw.choice(["default", "other"]), notes, **gates)},
        {"apply": bare_pod(name, meta, **gates)},
        {"apply": bare_pod(name, meta, **gates), "cluster": place},
        {"apply": nodes(2, name=place, cluster=place)},
        {"patch": {"target": f"pod/{name}-{draw.randrange(3)}", "merge": {"metadata": meta}},
         "cluster": place},
        {"patch": {"target": f"pod/{name}", "merge": {"metadata": {"labels": meta["labels"]}}}},
        {"delete": f"{draw.choice(['job', 'deploy', 'pod'])}/{name}"},
        {"delete": f"pod/{name}-{draw.randrange(3)}", "cluster": place},
        {"delete": draw.choice([node, node, "cluster/west"])},
        {"release": binding}, {"ungate": binding}, {"finish": binding},
        {"check": {"binding": binding, "name": "c", "state": draw.choice(["Ready", "Retry"])}},
        {"fail": draw.choice([node, f"cluster/{place}"])},
        {"recover": node}, {"recover": f"cluster/{place}"}, {"advance": "25s"},
    ])


class RandomHistories(KubeTest):
    PATHS = [f"{CORE}/pods", f"{CORE}/pods?fieldSelector=status.phase%3DRunning", f"{CORE}/nodes",
             f"{CORE}/events", f"{CORE}/namespaces", f"{WORK}/resourcebindings", f"{BATCH}/jobs",
             f"{APPS}/deployments", f"{APPS}/deployments?labelSelector=tier%3Da"]

    def follow(self, cache, watch, start):
        last = int(start)
        while (event := watch.next()) and event[0] != "BOOKMARK":
            kind, thing = event
            key = thing["metadata"].get("namespace"), thing["metadata"]["name"]
            self.assertEqual(key in cache, kind != "ADDED", (kind, key))
            self.assertGreaterEqual(int(version(thing)), last)
            last = int(version(thing))
            if cache.pop(key, None) and kind == "MODIFIED" or kind == "ADDED":
                cache[key] = thing

    def state(self, listing):
        return {(item["metadata"].get("namespace"), item["metadata"]["name"]): item
                for item in listing["items"]}

    def check(self, seed):
        """A list and the watch that follows it give what a restarted server lists."""
        draw = random.Random(seed)
        self.database = self.dir / f"{seed}.db"
        server = self.serve(FLEET if seed % 2 else [nodes(name="east", cluster="east")])
        paths = [CLUSTERS, *self.PATHS, *(member("east") + path for path in self.PATHS)]
        lists = {path: server.get(path) for path in paths}
        for path in paths:  # unwatched, its changes would be kept for only a minute
            self.watch(server, path)
        for _ in range(150):
            commands = [random_command(draw) for _ in range(draw.choice([1, 1, 1, 3]))]
            server.send("POST", "/v1/commands", commands[0] if len(commands) == 1 else commands)
        watches = {path: self.watch(server, f"{path}{'&' if '?' in path else '?'}resourceVersion="
                                    f"{version(lists[path])}&timeoutSeconds=1") for path in paths}
        caches = {path: self.state(lists[path]) for path in paths}
        for path in paths:
            self.follow(caches[path], watches[path], version(lists[path]))
        self.assertEqual(server.stop(), 0, self.log())
        server = self.serve()
        for path in paths:
            with self.subTest(path, seed=seed):
                fresh = self.state(server.get(path))
                self.assertEqual(sorted(caches[path], key=str), sorted(fresh, key=str))
                for key, thing in fresh.items():
                    # What came into the scope has the version of that moment, and a member
                    # that of the restart.
                    if path == CLUSTERS or int(version(caches[path][key])) > int(version(thing)):
                        thing["metadata"]["resourceVersion"] = version(caches[path][key])
                    self.assertEqual(settled(caches[path][key]), settled(thing))

    def test_watches_keep_a_cache_true(self):
        for seed in range(int(os.environ.get("SEEDS", 4))):
            self.check(seed)


@unittest.skipUnless(shutil.which("node") and (CONTROLLER / "node_modules").exists(),
                     "run `npm ci` in examples/queue-controller")
class Informer(KubeTest):
    # By weight. The last is made after the crash, so that work is left however late that comes.
    QUEUE_NAMES = ["research", None, "spare"]

    def ranked_jobs(self, count):
        """In the order in which the controller must release them."""
        draw, ranked = random.Random(1), []
        for number in range(count):
            rank, urgent = draw.randrange(len(self.QUEUE_NAMES)), draw.random() < 0.5
            item = job(f"j{number}", "10m", "batch", priorityClassName="urgent" if urgent else "")
            if queue := self.QUEUE_NAMES[rank]:
                item["metadata"]["annotations"]["scheduling.example.com/queue"] = queue
            ranked.append((rank, not urgent, f"batch/j{number}-job", item))
        return {binding: item for _, _, binding, item in sorted(ranked)}

    def test_a_thousand_releases_in_order_across_a_crash(self):
        server = self.serve(FLEET)
        room = nodes(10, name="more", cluster="east")
        start = server.command([{"delete": "job/batch/train"}, {"apply": room}])["seq"]
        jobs = self.ranked_jobs(1000)
        order = list(jobs)
        early = random.Random(2).sample(order[:900], 900)
        server.ask("POST", "/v1/objects", listed([jobs[name] for name in early]))

        printed = self.start("node", CONTROLLER / "controller.js").stdout
        for name in order[:300]:
            self.assertEqual(printed.readline(), name + "\n", self.complaints())
        server.kill()
        # The last hundred come while the controller cannot watch, so it must list again.
        elsewhere = self.serve()
        self.assertGreater(elsewhere.metric('berth_bindings{state="Suspended"}'), 0)
        elsewhere.ask("POST", "/v1/objects", listed([jobs[name] for name in order[900:]]))
        elsewhere.ask("POST", QUEUES, {"metadata": {"name": "spare"}, "spec": {"weight": 0}}, 201)
        elsewhere.kill()
        server = self.serve(port=server.port)
        self.eventually(lambda: server.metric('berth_bindings{state="Running"}') == 1000)
        events = server.get(f"/v1/events?after={start}&type=BindingChanged&limit=100000")["items"]
        self.assertEqual([e["binding"] for e in events if e["state"] == "Running"], order)
