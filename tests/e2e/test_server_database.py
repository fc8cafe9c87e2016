"""The database: crashes, a full disk, files that are not ours, and reading it from outside."""

import contextlib
import http.client
import json
import os
import resource
import sqlite3
import subprocess
import threading
import unittest

from harness import SOURCE
from serving import CONTEST, ETL, TRAIN, ServerTest, held, job, pool, treadmill


def bulky(name, size):
    manifest = job(name, "1m")
    manifest["metadata"]["annotations"]["example.com/filler"] = name.ljust(size, "x")
    return manifest


class DatabaseTest(ServerTest):
    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.database, isolation_level=None)) as database:
            return database.execute(sql).fetchall()


class Crashes(DatabaseTest):
    def test_nothing_that_was_answered_or_seen_is_lost(self):
        """Eight clients release bindings, and one reads, while the server is killed."""
        self.serve([pool(30), held("j", copies=1600)]).kill()
        promised = set()

        def release(client, numbers):
            with contextlib.suppress(OSError, http.client.HTTPException):
                for number in numbers:
                    path = f"/v1/bindings/default/j-{number}-job/release"
                    promised.add(client.ask("POST", path)["name"])

        def read(client):
            with contextlib.suppress(OSError, http.client.HTTPException):
                while True:
                    promised.update(b["name"] for b in
                                    client.get("/v1/bindings?state=Running")["items"])

        for turn in range(4):
            server = self.serve()
            target = len(promised) + 20 + 37 * turn
            threads = [threading.Thread(target=read, args=(self.client(server),))] + [
                threading.Thread(target=release, args=(
                    self.client(server), range(400 * turn + i, 400 * turn + 400, 8)))
                for i in range(8)]
            for thread in threads:
                thread.start()
            self.eventually(lambda: len(promised) >= target)
            server.kill()
            for thread in threads:
                thread.join()
        server = self.serve()
        running = {b["name"] for b in server.get("/v1/bindings?state=Running")["items"]}
        self.assertEqual(promised - running, set())
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])
        self.assert_replays(server)

    def assert_runs_after_a_restart(self, scenario, command):
        self.serve(SOURCE / "tests/scenarios/overrides" / scenario).kill()
        server = self.serve()
        self.assertEqual(server.get("/v1/bindings?state=Running")["items"], [])
        server.command(command)
        self.assertEqual(len(server.get("/v1/bindings?state=Running")["items"]), 1)

    def test_a_lazy_policy_still_takes_the_workload_that_waited(self):
        canary = {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "OverridePolicy",
                  "metadata": {"name": "canary"}, "spec": {}}
        self.assert_runs_after_a_restart("awaited-by-lazy-policy.yaml", {"apply": canary})

    def test_pods_still_follow_the_namespace_of_their_copy(self):
        patch = {"target": "namespace/moved", "merge": {"metadata": {"labels": {"tier": "b"}}}}
        self.assert_runs_after_a_restart("namespace-of-a-copy.yaml", {"patch": patch})

    def test_the_pool_is_renewed_without_a_trace(self):
        server = self.serve(CONTEST)
        server.ask("POST", TRAIN + "/release")
        before = server.get("/v1/bindings")["items"]
        for number in range(200):
            server.command({"apply": bulky(f"j{number}", 200_000)})
            server.command({"delete": f"job/default/j{number}"})
        self.assertGreater(server.metric("berth_reloads_total"), 0)
        self.assertLess(server.metric("berth_pool_bytes"), 40 << 20)
        self.assertEqual(server.get("/v1/bindings")["items"], before)


class FullDisk(DatabaseTest):
    def fill(self, server, size):
        """Applies until it is refused, and checks that exactly what was accepted is there."""
        stream = self.client(server).connection
        stream.request("GET", "/v1/events", headers={"Accept": "text/event-stream"})
        streamed = stream.getresponse()
        self.addCleanup(streamed.close)
        for number in range(1000):
            before = server.get("/v1/state")
            status, reply = server.send("POST", "/v1/objects", bulky(f"j{number}", size))
            if status != 200:
                break
        self.assertEqual((status, reply["reason"]), (507, "InsufficientStorage"))
        server.get("/readyz", 503)
        server.get("/healthz")
        self.assertEqual(server.get("/v1/state"), before)
        self.assertEqual(len(server.get("/v1/bindings")["items"]), number)
        self.assertGreater(number, 0)
        return streamed

    def test_a_limit_on_the_database(self):
        server = self.serve([pool(10)], "--max-db-size", 1)
        streamed = self.fill(server, 50_000)
        server.command({"delete": "job/default/j0"})
        server.get("/readyz")
        events = server.get("/v1/events")["items"]
        self.assertEqual(server.stop(), 0)
        self.assertEqual([json.loads(line[5:]) for line in streamed if line.startswith(b"data:")],
                         events)
        self.assert_replays(self.serve())

    @unittest.skipUnless(hasattr(resource, "prlimit"), "needs prlimit()")
    def test_a_disk_that_fills_and_is_cleared(self):
        server = self.serve([pool(10)])
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        # Less than the server's trial write, so that it cannot become ready by itself.
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (250 << 10, limits[1]))
        self.fill(server, 5000)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.eventually(lambda: server.send("GET", "/readyz")[0] == 200)
        server.command({"apply": bulky("later", 50_000)})
        before = server.get("/v1/state")
        server.kill()
        self.assertEqual(self.serve().get("/v1/state"), before)
        self.assertEqual(self.query("PRAGMA integrity_check"), [("ok",)])

    @unittest.skipUnless(hasattr(resource, "prlimit"), "needs prlimit()")
    def test_a_running_clock_stops_and_goes_on(self):
        server = self.serve([pool(1)], clock="60x")
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (1024, limits[1]))
        self.eventually(lambda: server.send("GET", "/readyz")[0] == 503)
        stopped = server.get("/v1/state")["time"]
        server.command({"apply": job("a")}, 507)
        self.assertEqual(server.get("/v1/state")["time"], stopped)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.eventually(lambda: server.get("/v1/state")["time"] > stopped)
        server.get("/readyz")

    def test_a_long_advance_ends_with_the_room(self):
        server = self.serve([pool(1), treadmill()], "--max-db-size", 1)
        server.command({"advance": "20d"}, 507)
        self.assertEqual(server.get("/v1/state")["time"], 0)

    def test_a_reader_cannot_make_the_log_grow_without_bound(self):
        server = self.serve([pool(1)], "--max-db-size", 16, "--keep-commands", 1)
        with contextlib.closing(sqlite3.connect(self.database, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM events").fetchall()
            for number in range(100):
                manifest = bulky("a", 10)
                manifest["metadata"]["annotations"]["example.com/a"] = chr(200 + number) * 250_000
                status, reply = server.send("POST", "/v1/objects", manifest)
                if status != 200:
                    break
            self.assertEqual(status, 507)
            self.assertIn("another program ends its read", reply["message"])
            server.command({"delete": "job/a"}, 507)
            self.assertLess((self.dir / "state.db-wal").stat().st_size, 40 << 20)
        self.eventually(lambda: server.send("GET", "/readyz")[0] == 200)
        server.command({"delete": "job/a"})


class FailingSync(DatabaseTest):
    """The frames of a commit are all in the log when its sync fails."""

    def serve_on_a_bad_disk(self):
        subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", "sync.so",
                        SOURCE / "tests/e2e/failing_sync.c"], cwd=self.dir, check=True)
        options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return self.serve(CONTEST, env={**os.environ, "LD_PRELOAD": "./sync.so",
                                        "ASAN_OPTIONS": options})

    def release_while_failing(self, syncs, status):
        server = self.serve_on_a_bad_disk()
        self.write("x" * syncs, "failing-syncs")
        message = server.ask("POST", TRAIN + "/release", None, status)["message"]
        self.assertEqual(server.get(TRAIN)["state"], "Suspended")
        return server, message

    def test_what_is_refused_never_comes_back(self):
        server, message = self.release_while_failing(1, 507)
        self.assertIn("nothing was changed", message)
        server.kill()
        self.assertEqual(self.serve().get(TRAIN)["state"], "Suspended")

    def test_a_sync_that_never_returns(self):
        server = self.serve_on_a_bad_disk()
        stall, write = self.write("", "stalled-sync"), self.client(server).connection
        write.request("POST", TRAIN + "/release")
        self.eventually(lambda: not stall.exists())
        server.get("/healthz")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(write.getresponse().status, 500)

    def test_the_outcome_is_unknown_until_the_server_is_ready_again(self):
        server, message = self.release_while_failing(10_000, 500)
        self.assertIn("the outcome is unknown", message)
        server.get("/readyz", 503)
        (self.dir / "failing-syncs").unlink()
        self.eventually(lambda: server.send("GET", "/readyz")[0] == 200)
        server.kill()
        self.assertEqual(self.serve().get(TRAIN)["state"], "Suspended")


class Files(DatabaseTest):
    def files(self):
        return {path.name: path.read_bytes() for path in self.dir.glob("state.db*")}

    def assert_refused(self, complaint):
        before = self.files()
        for words in (["serve", "--listen", "127.0.0.1:0"], ["run"]):
            done = self.berth(*words, "--db", "state.db", CONTEST, status=3)
            self.assertIn(complaint, done.stderr)
            self.assertEqual(self.files(), before)

    def test_a_second_server(self):
        server = self.serve(CONTEST)
        self.assert_refused("in use")
        server.ask("POST", TRAIN + "/release")

    def test_a_file_of_text(self):
        self.database.write_text("my notes\n")
        self.assert_refused("not a berth database")

    def test_another_programs_database(self):
        self.query("PRAGMA journal_mode = WAL")
        self.query("CREATE TABLE engine (x)")
        self.assert_refused("not a berth database")

    def test_a_newer_format(self):
        self.serve(CONTEST).stop()
        self.query("PRAGMA user_version = 3")
        self.assert_refused("format 3")

    def test_a_damaged_record(self):
        self.serve(CONTEST).stop()
        self.query("UPDATE binding_versions SET body = substr(body, 1, 20)")
        done = self.berth("serve", "--listen", "127.0.0.1:0", "--db", "state.db", status=3)
        self.assertIn("cannot be restored", done.stderr)

    def test_a_missing_table(self):
        self.serve(CONTEST).stop()
        self.query("DROP TABLE shapes")
        done = self.berth("serve", "--listen", "127.0.0.1:0", "--db", "state.db", status=3)
        self.assertIn("no such table: shapes", done.stderr)

    def test_a_damaged_seed_spoils_only_the_replay(self):
        self.serve(CONTEST).stop()
        self.query("DELETE FROM seed")
        server = self.serve()
        self.assertIn("damaged", server.get("/v1/scenario", 500)["message"])
        server.ask("POST", TRAIN + "/release")

    def test_input_is_ignored_once_there_is_state(self):
        self.serve(CONTEST).kill()
        server = self.serve([job("other")])
        self.assertIn("ignored", self.log())
        server.get(ETL)
        server.get("/v1/bindings/default/other-job", 404)

    def test_a_run_leaves_what_a_server_continues(self):
        run = ["run", "-o", "json", "--until", "1h", "--db", "state.db",
               self.write([pool(1), job("a", notes={"run-for": "2h"}), held("b")])]
        result = json.loads(self.berth(*run).stdout)
        self.assertIn("has state", self.berth(*run, status=2).stderr)
        server = self.serve()
        self.assertEqual(server.get("/v1/state"), result)
        self.assertEqual(server.get("/v1/events")["items"][0]["seq"], 1)
        self.assertEqual(server.command({"advance": "next"})["time"], 7200)
        self.assert_replays(server)

    def test_outdated_versions_of_bindings_are_hidden_and_then_deleted(self):
        server = self.serve([pool(1), held("a"), held("b")])
        for number in range(500):
            server.command({"apply": held(f"j{number}")})
            server.command({"delete": f"job/default/j{number}"})
        server.command({"release": "default/a-job"})
        self.assertEqual(self.query("SELECT name, state FROM bindings ORDER BY name"),
                         [("default/a-job", "Running"), ("default/b-job", "Suspended")])
        self.assertLess(self.query("SELECT count(*) FROM binding_versions")[0][0], 300)
        before = server.get("/v1/state")
        server.kill()
        self.assertEqual(self.serve().get("/v1/state"), before)

    def test_tables_can_be_queried_and_copied_while_it_runs(self):
        server = self.serve(CONTEST)
        server.ask("POST", TRAIN + "/release")
        self.assertEqual(
            self.query("SELECT name, state, priority, clusters, started_at FROM bindings"
                       " WHERE state != 'Suspended' ORDER BY name"),
            [("default/etl-job", "Running", 0, '{"default":1}', 0),
             ("default/train-job", "Admitting", 100, '{"default":1}', None)])
        self.assertEqual(self.query("SELECT seq, at, body FROM commands"),
                         [(1, 0, '{"release":"default/train-job"}')])
        self.assertIn(("default", "etl"),
                      self.query("SELECT namespace, name FROM objects WHERE kind = 'Job'"))
        self.query(f"VACUUM INTO '{self.dir}/copy.db'")
        self.database = self.dir / "copy.db"
        self.assertEqual(self.serve().get("/v1/state"), server.get("/v1/state"))
