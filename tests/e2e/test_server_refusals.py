"""What a server refuses, and that a refusal changes nothing."""

import contextlib
import json
import shutil
import socket
import subprocess
import unittest

from serving import (CONTEST, ETL, PATIENCE, TRAIN, ServerTest, extender_at, held, job, listed,
                     pool, scenario)

TRACE = {"apiVersion": "berth.sim/v1", "kind": "Trace", "metadata": {"name": "peek"},
         "spec": {"file": "server.log", "template": job("x")}}
REFUSALS = [
    ("POST", "/v1/bindings/default/none/release", None, 404),
    ("POST", "/v1/bindings/default%2Ftrain-job/release", None, 405),
    ("POST", TRAIN + "%00/release", None, 400),
    ("POST", TRAIN + "/release?dryRun=All", None, 400),
    ("GET", TRAIN + "/release", None, 405),
    ("DELETE", "/v1/state", None, 405),
    ("OPTIONS", "/v1/state", None, 405),
    ("GET", "/v1/bindings/default/none/explain", None, 404),
    ("GET", "/v1/overview?seen=x", None, 400),
    ("GET", "/v1/bindings?namespace=%ff", None, 400),
    ("GET", "/v1/nothing", None, 404),
    ("GET", "/v1/bindings/%ff/x", None, 400),
    ("GET", "/v1/bindings?state=Sleeping", None, 400),
    ("GET", "/v1/bindings?stat=Running", None, 400),
    ("GET", "/v1/bindings?limit=-1", None, 400),
    ("GET", "/v1/bindings?continue=1_2", None, 400),
    ("GET", "/v1/events?after=x", None, 400),
    ("GET", "/v1/events?after=99999999999999999999", None, 400),
    ("GET", "/v1/events?wait=soon", None, 400),
    ("GET", "/v1/events?type=Gossip", None, 400),
    ("GET", "/v1/state?summary=perhaps", None, 400),
    ("POST", ETL + "/suspend", None, 409),
    ("POST", ETL + "/ungate", {"gates": "a"}, 422),
    ("POST", ETL + "/ungate", ["a"], 400),
    ("PUT", TRAIN + "/checks/budget", {"state": "Ready"}, 409),
    ("PUT", TRAIN + "/checks/budget", {"state": "Fine"}, 422),
    ("PUT", TRAIN + "/checks/budget", None, 422),
    ("POST", "/v1/commands", None, 400),
    ("POST", "/v1/commands", b'{"release": ', 400),
    ("POST", "/v1/commands", b'{"release": "\xff"}', 400),
    ("POST", "/v1/commands", b"[" * 100_000, 400),
    ("POST", "/v1/commands", {"relase": "default/train-job"}, 422),
    ("POST", "/v1/commands", [{"release": "default/train-job"}, {"release": "default/none"}], 404),
    ("POST", "/v1/commands", [{"release": "default/train-job"}, {"advance": "1m"}], 422),
    ("POST", "/v1/commands", {"apply": TRACE}, 422),
    ("POST", "/v1/objects", b"a: [", 400),
    ("POST", "/v1/objects", listed([job("good"), job("bad", "-1")]), 422),
    ("POST", "/v1/objects", TRACE, 422),
    ("POST", "/v1/objects", scenario(include=["server.log"]), 422),
]


class Refusals(ServerTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve(CONTEST)
        self.before = self.everything()

    def everything(self):
        client = self.client(self.server)
        return [client.get(path) for path in ("/v1/state", "/v1/events", "/v1/scenario")]

    def tearDown(self):
        self.assertEqual(self.everything(), self.before)

    def exchange(self, *parts):
        """The status line that these bytes get, even if it comes before the last of them."""
        with socket.create_connection(("127.0.0.1", self.server.port), PATIENCE) as raw:
            for part in parts:
                raw.sendall(part)
            with raw.makefile("rb") as reply:
                return reply.readline()

    def test_bad_requests_get_a_status(self):
        for method, path, body, status in REFUSALS:
            with self.subTest(method=method, path=path, body=str(body)[:60]):
                reply = self.server.ask(method, path, body, status)
                self.assertEqual((reply["kind"], reply["code"]), ("Status", status))

    def test_foreign_sites(self):
        for headers in ({"Origin": "https://elsewhere.example"}, {"Host": "elsewhere.example"}):
            self.server.ask("POST", TRAIN + "/release", None, 403, headers)
            self.server.get("/v1/state", 403, headers)
        self.server.get("/v1/state", 200, {"Origin": self.server.url})

    def test_an_oversized_body(self):
        size = (64 << 20) + 1
        head = b"POST /v1/objects HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n" % size
        refusal = self.client(self.server).ask("POST", "/v1/objects", b" " * size, 413)
        self.assertEqual((refusal["kind"], refusal["reason"]), ("Status", "RequestEntityTooLarge"))
        for rest in (b"\r\n", b"Expect: 100-continue\r\n\r\n"):
            self.assertIn(b" 413 ", self.exchange(head + rest))  # before any of the body
        chunks = [b"100000\r\n" + b" " * (1 << 20) + b"\r\n"] * 100
        self.assertIn(b" 413 ", self.exchange(
            b"POST /v1/objects HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", *chunks))

    def test_what_is_not_http(self):
        for request in (b"\x16\x03\x01\x02\x00\r\n\r\n", b"GET\r\n\r\n",
                        b"BREW /v1/state HTTP/1.1\r\nHost: localhost\r\n\r\n",
                        b"POST /v1/commands HTTP/1.1\r\nContent-Length: -5\r\n\r\n",
                        b"GET / HTTP/1.1\r\nX: " + b"x" * 100_000 + b"\r\n\r\n"):
            with self.subTest(request=request[:30]):
                self.assertRegex(self.exchange(request), rb"^HTTP/1\.. 4.. ")

    def test_a_bad_length_on_a_connection_that_was_used(self):
        client = self.client(self.server)
        client.get("/")
        refusal = client.ask("POST", "/v1/commands", None, 400, {"Content-Length": "-5"})
        self.assertEqual((refusal["kind"], refusal["code"]), ("Status", 400))

    def test_a_body_that_is_cut_short(self):
        with socket.create_connection(("127.0.0.1", self.server.port)) as raw:
            raw.sendall(b"POST /v1/commands HTTP/1.1\r\nContent-Length: 99\r\n\r\n"
                        b'{"release": "default/train-job"}')


class Connections(ServerTest):
    def test_a_silent_client_makes_way_for_the_next(self):
        server = self.serve(CONTEST, "--max-connections", 2, idle="300ms")
        silent = [socket.create_connection(("127.0.0.1", server.port), PATIENCE) for _ in range(4)]
        self.assertLessEqual(self.promptly(server, lambda c: c.metric("berth_connections")), 2)
        for raw in silent:
            with raw:
                self.assertEqual(raw.recv(1), b"")

    def test_a_refused_client_is_counted_until_it_leaves(self):
        server = self.serve(CONTEST)
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as raw:
            raw.sendall(b"POST /v1/objects HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n")
            with raw.makefile("rb") as reply:
                self.assertIn(b"limit of 64 MiB", reply.read())
            self.assertEqual(server.metric("berth_connections"), 2)
        self.eventually(lambda: server.metric("berth_connections") == 1)

    def test_a_refused_client_cannot_stay_by_sending(self):
        def is_dropped():
            try:
                raw.sendall(b" ")
            except ConnectionError:
                return True
            return False

        server = self.serve(CONTEST, idle="500ms")
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as raw:
            raw.sendall(b"POST /v1/objects HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n")
            self.eventually(is_dropped)

    def test_unread_replies_hold_back_only_large_ones(self):
        manifest = held("a")
        manifest["spec"]["template"]["spec"]["containers"][0]["args"] = ["x" * (15 << 20)]
        server, path = self.serve([manifest]), "/apis/batch/v1/namespaces/default/jobs/a"
        unread = []
        while len(unread) < 40 and all(reply.status == 200 for reply in unread):
            connection = self.client(server).narrow()
            connection.request("GET", path)
            unread.append(connection.getresponse())
        self.assertEqual((unread[-1].status, unread[-1].getheader("Retry-After")), (503, "1"))
        server.get("/v1/bindings")
        for reply in unread:
            reply.read()
        server.get(path)

    def test_unfinished_requests_are_dropped_when_they_hold_too_much(self):
        server, body = self.serve(CONTEST), bytes(60 << 20)
        with contextlib.ExitStack() as stack:
            for _ in range(5):
                raw = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
                stack.enter_context(raw).sendall(
                    b"POST /v1/objects HTTP/1.1\r\nContent-Length: 66000000\r\n\r\n")
                with contextlib.suppress(ConnectionError):
                    raw.sendall(body)
            self.eventually(lambda: server.metric("berth_connections") < 6)
            self.assertGreater(server.metric("berth_connections"), 1)
            server.ask("POST", TRAIN + "/release")

    def test_clients_that_leave_before_their_reply(self):
        server = self.serve([pool(10), held("j", copies=300)])
        for i in range(100):
            with socket.create_connection(("127.0.0.1", server.port)) as raw:
                if i % 2:
                    raw.sendall(b"POST /v1/bindings/default/j-%d-job/release HTTP/1.1\r\n\r\n" % i)
                raw.sendall(b"GET /v1/state HTTP/1.1\r\n\r\n" * 3)
        self.eventually(lambda: server.metric("berth_connections") == 1)
        self.assert_replays(server)

    def test_no_request_makes_the_server_call_an_extender(self):
        with socket.create_server(("127.0.0.1", 0)) as extender:
            extender.setblocking(False)
            config = extender_at(extender.getsockname()[1], httpTimeout="1s")
            wrapped = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "scheduler"}}
            data = {"data": {"config.yaml": json.dumps(config)}}
            server = self.serve([pool(2), wrapped], "--allow-extenders")
            server.command({"apply": config}, 422)
            server.ask("POST", "/v1/objects", {**wrapped, **data}, 422)
            server.command({"patch": {"target": "configmap/default/scheduler", "merge": data}}, 422)
            server.command({"apply": job("before")})
            server.kill()
            server = self.serve(None, "--allow-extenders")
            server.command({"apply": job("after")})
            self.assertEqual(server.get("/v1/state")["summary"]["pods"], {"Running": 2})
            self.assertRaises(BlockingIOError, extender.accept)

    def test_stored_extenders_are_not_left_out_in_silence(self):
        self.serve([extender_at(self.reserve_port())], "--allow-extenders").stop()
        self.assertNotIn("left out", self.log())
        self.serve()
        self.assertIn("left out without --allow-extenders", self.log())


class Credentials(ServerTest):
    def setUp(self):
        super().setUp()
        (self.dir / "token").write_text("a-token-for-this-test\n")

    def test_all_but_the_probes_need_the_token(self):
        server = self.serve(CONTEST, "--token-file", "token")
        for path in ("/v1/state", "/v1/events", "/v1/scenario", "/metrics", "/api/v1/pods", "/x"):
            server.get(path, 401)
        server.get("/healthz")
        server.get("/readyz")
        server.ask("POST", TRAIN + "/release", None, 401, {"Authorization": "Bearer a-token"})
        server.ask("POST", TRAIN + "/release", None, 200,
                   {"Authorization": "Bearer a-token-for-this-test", "Host": "berth.example"})

    def test_bad_flags_start_nothing(self):
        (self.dir / "blank").write_text("\n")
        for flags, complaint in [
            (["--listen", "127.1:0"], "needs --token-file"),  # not known as loopback, yet harmless
            (["--listen", "127.0.0.1"], "HOST:PORT"),
            (["--token-file", "blank"], "one word"),
            (["--token-file", "absent"], "absent"),
            (["--tls-cert", "token"], "go together"),
            (["--tls-cert", "token", "--tls-key", "token"], "TLS"),
            (["--clock", "0x"], "--clock"),
            (["--clock", "fast"], "--clock"),
            ([self.write([job("bad", "-1")])], "requests"),
        ]:
            with self.subTest(flags=flags):
                listen = [] if "--listen" in flags else ["--listen", "127.0.0.1:0"]
                self.assertIn(complaint, self.berth("serve", *listen, *flags, status=2).stderr)
                self.assertEqual(list(self.dir.glob("berth.db*")), [])

    def test_a_kubeconfig_replaces_no_input_and_no_database(self):
        self.write([pool(1)], "included.yaml")
        self.write([scenario(include=["included.yaml"])], "fleet")
        before = {path: path.read_bytes() for path in self.dir.iterdir()}
        for name in ("fleet", "included.yaml", "token", "berth.db", "berth.db-wal"):
            with self.subTest(name):
                done = self.berth("serve", "--listen", "127.0.0.1:0", "--token-file", "token",
                                  "--kubeconfig-out", name, "fleet", status=2, timeout=PATIENCE)
                self.assertRegex(done.stderr, f"--kubeconfig-out .* {name}")
                self.assertEqual({path: path.read_bytes() for path in self.dir.iterdir()}, before)
        for _ in ("new", "its own"):
            self.assertEqual(self.serve(None, "--kubeconfig-out", "config.yaml").stop(), 0)

    def test_files_that_cannot_be_written(self):
        for flag in ("--db", "--kubeconfig-out"):
            done = self.berth("serve", "--listen", "127.0.0.1:0", flag, "absent/file", status=3)
            self.assertRegex(done.stderr, "absent/file.*No such file")

    def test_a_port_that_is_taken(self):
        server = self.serve(CONTEST, port=0)
        server.get("/healthz")
        done = self.berth("serve", "--listen", f"127.0.0.1:{server.port}", status=3)
        self.assertIn("cannot listen", done.stderr)

    @unittest.skipUnless(shutil.which("openssl"), "needs the openssl program")
    def test_tls(self):
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                       "-keyout key.pem -out cert.pem -days 1 -subj /CN=berth "
                       "-addext subjectAltName=IP:127.0.0.1".split(),
                       cwd=self.dir, check=True, capture_output=True)
        keyless = self.berth("serve", "--listen", "127.0.0.1:0", "--tls-cert", "cert.pem",
                             "--tls-key", "token", status=2)
        self.assertIn("token: cannot be used for TLS", keyless.stderr)
        server = self.serve([pool(1), held("j", copies=3000)], "--tls-cert", "cert.pem",
                            "--tls-key", "key.pem", "--token-file", "token",
                            ca_file=self.dir / "cert.pem")
        with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as plain:
            plain.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
            self.eventually(lambda: server.get("/healthz"))
        headers = {"Authorization": "Bearer a-token-for-this-test"}
        self.assertEqual(len(server.get("/v1/state", 200, headers)["bindings"]), 3000)
        streamed = server.get("/v1/events?limit=5000", 200,
                              {**headers, "Accept": "text/event-stream"})
        self.assertEqual(streamed.count("\ndata: "), 5000)
        refusal = self.client(server).ask("POST", "/v1/commands", None, 400,
                                          {"Content-Length": "-5"})
        self.assertEqual(refusal["kind"], "Status")
        self.client(server).ask("POST", "/v1/objects", b" " * ((64 << 20) + 1), 413)
        client = ["release", "j-0-job", "--server", server.url, "--token-file", "token"]
        self.berth(*client, status=3)
        self.assertIn("Running", self.berth(*client, "--ca-file", "cert.pem").stdout)
