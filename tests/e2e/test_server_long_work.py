"""No request and no stretch of time keeps a server from its probes, or from stopping."""

import contextlib
import json
import os
import shutil
import socket
import sqlite3

from serving import PATIENCE, Client, ServerTest, extender_at, job, pool, scenario, treadmill


class LongWork(ServerTest):
    def begin(self, server, command):
        connection = self.client(server).connection
        connection.request("POST", "/v1/commands", json.dumps(command))
        return connection

    def assert_turned_away(self, connection):
        reply = connection.getresponse()
        self.assertEqual(reply.status, 503)
        self.assertIn("nothing was changed", json.load(reply)["message"])

    def test_an_advance_is_given_up_whole(self):
        server = self.serve([pool(1), treadmill()])
        server.command({"apply": job("kept")})
        before, log = server.get("/v1/state"), self.dir / "state.db-wal"
        size = log.stat().st_size
        advance = self.begin(server, {"advance": "20d"})
        self.eventually(lambda: log.stat().st_size > size)
        behind = self.begin(server, {"apply": job("lost")})
        for client in (server, self.client(server)):
            client.get("/healthz")
            client.get("/readyz")
        self.assertEqual(server.stop(), 0)
        self.assert_turned_away(advance)
        self.assert_turned_away(behind)
        shutil.copy(self.database, self.dir / "copy.db")  # without its log
        for name in ("state.db", "copy.db"):
            self.database = self.dir / name
            self.assertEqual(self.serve().get("/v1/state"), before)

    def test_clients_that_wait_keep_no_probe_out(self):
        server = self.serve([pool(1), treadmill()], "--max-connections", 3)
        log = self.dir / "state.db-wal"
        size = log.stat().st_size
        self.begin(server, {"advance": "20d"})
        self.eventually(lambda: log.stat().st_size > size)
        waiting = [self.begin(server, {"apply": job(f"j{number}")}) for number in range(30)]
        server.get("/healthz")
        self.assertEqual(waiting[-1].getresponse().status, 503)
        server.process.terminate()
        self.eventually(lambda: server.send("GET", "/readyz")[0] == 503)
        self.assertEqual(server.stop(), 0)

    def test_a_log_that_nobody_reads(self):
        os.mkfifo(self.dir / "full")
        pipe = os.open(self.dir / "full", os.O_RDWR | os.O_NONBLOCK)
        self.addCleanup(os.close, pipe)
        with contextlib.suppress(BlockingIOError):
            while True:
                os.write(pipe, bytes(4096))
        server = self.serve([pool(1)], preexec_fn=lambda: os.dup2(
            os.open(self.dir / "full", os.O_WRONLY), 2))
        write = self.begin(server, {"apply": job("a", notes={"misspelt": "1"})})
        self.client(server).get("/healthz")
        self.assertEqual(server.stop(), 0)
        self.assert_turned_away(write)

    def test_a_call_that_never_returns(self):
        with socket.create_server(("127.0.0.1", 0)) as extender:
            extender.settimeout(PATIENCE)
            config = extender_at(extender.getsockname()[1], httpTimeout="1h")
            server = self.serve([pool(1), config], "--allow-extenders")
            write = self.begin(server, {"apply": job("a")})
            with extender.accept()[0]:
                server.get("/healthz")
                self.assertEqual(server.stop(), 0)
        self.assert_turned_away(write)
        self.assertEqual(self.serve().get("/v1/bindings")["items"], [])

    def test_a_clock_that_cannot_keep_up_leaves_clients_their_turn(self):
        server = self.serve([pool(1), treadmill()], clock="1000000x")
        self.eventually(lambda: server.get("/v1/state")["time"] > 0)
        server.command({"delete": "job/mill"})
        self.eventually(lambda: server.get("/v1/state")["time"] > 100_000)
        self.assert_replays(server)

    def test_a_start_that_is_cut_short_leaves_no_database(self):
        seed = self.write([pool(1), treadmill(), scenario(steps=[{"advance": "20d"}])])
        port = self.reserve_port()
        process = self.launch(seed, listen=f"127.0.0.1:{port}")
        self.eventually(self.database.exists)
        client = Client(port)
        self.addCleanup(client.connection.close)
        client.get("/healthz")
        self.assertIn("being loaded", client.get("/readyz", 503)["message"])
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(sorted(os.listdir(self.dir)), ["input.json", "server.log"])

    def test_a_database_that_was_only_begun_says_so(self):
        self.serve().stop()
        self.assertNotIn("no state", self.log())
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            for table in ("engine", "events", "objects", "seed"):
                database.executescript(f"DELETE FROM {table}")
        self.serve()
        self.assertIn("has no state", self.log())
