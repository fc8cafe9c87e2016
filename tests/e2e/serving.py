"""For tests that need `berth serve`: a server on loopback, and manifests to give it."""

import http.client
import json
import select
import socket
import ssl
import subprocess
import time
from pathlib import Path

import harness
from harness import BERTH, SOURCE

CONTEST = SOURCE / "examples/budget-controller/fleet.yaml"
TRAIN, ETL = "/v1/bindings/default/train-job", "/v1/bindings/default/etl-job"
PATIENCE = 120  # seconds: only a hang takes this long


def pool(count):
    return harness.pool("main", count, {"cpu": 64, "memory": "256Gi"})


def job(name, cpu=1, namespace="default", notes=None, **pod):
    """`notes` are berth.sim/ annotations; further arguments go into the pod's spec."""
    annotations = {f"berth.sim/{key}": str(value) for key, value in (notes or {}).items()}
    meta = {"namespace": namespace, "annotations": annotations}
    return harness.job(name, {"cpu": cpu}, meta=meta, **pod)


def held(name, copies=None, **more):
    return job(name, notes={"suspend": "true", **({"copies": copies} if copies else {})}, **more)


def treadmill(completions=2_000_000_000, parallelism=1, **notes):
    """By default, a Job that has a pod to replace every millisecond for 23 days."""
    made = job("mill", "1m", notes={"run-for": "1ms", **notes})
    made["spec"].update(completions=completions, parallelism=parallelism)
    return made


def scenario(**spec):
    return harness.own("Scenario", "test", **spec)


def extender_at(port, **fields):
    extender = {"urlPrefix": f"http://127.0.0.1:{port}", "filterVerb": "filter", **fields}
    return {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration",
            "extenders": [extender]}


def listed(objects):
    return {"apiVersion": "v1", "kind": "List", "items": objects}


class Client:
    """One connection. `reply` is the last response."""

    def __init__(self, port, tls=None):
        self.port, self.tls, self.reply = port, tls, None
        self.connection = self.connect()

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE,
                                               context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)

    def narrow(self):
        """Connects with a window so small that what is not read soon waits in the server."""
        self.connection.sock = socket.socket()
        self.connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 << 10)
        self.connection.sock.settimeout(PATIENCE)
        self.connection.sock.connect(("127.0.0.1", self.port))
        return self.connection

    def send(self, method, path, body=None, headers=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        self.connection.request(method, path, data, headers or {})
        self.reply = self.connection.getresponse()
        text = self.reply.read()
        is_json = self.reply.getheader("Content-Type") == "application/json"
        return self.reply.status, json.loads(text) if is_json and text else text.decode()

    def ask(self, method, path, body=None, status=200, headers=None):
        got, reply = self.send(method, path, body, headers)
        if got != status:
            raise AssertionError(f"{method} {path}: status {got}, not {status}: {reply!r:.400}")
        return reply

    def get(self, path, status=200, headers=None):
        return self.ask("GET", path, None, status, headers)

    def command(self, command, status=200):
        return self.ask("POST", "/v1/commands", command, status)

    def metric(self, name):
        lines = self.get("/metrics").splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines if line[0] != "#")[name])


class Server(Client):
    def __init__(self, process, url, tls):
        super().__init__(int(url.rsplit(":", 1)[1]), tls)
        self.process, self.url = process, url

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.connection.close()

    def stop(self):
        """Returns the exit status, which a sanitizer's finding would spoil."""
        self.process.terminate()
        status = self.process.wait(PATIENCE)
        self.connection.close()
        return status


class ServerTest(harness.BerthTest):
    """Each test has a directory with one database. What still runs at its end must stop cleanly."""

    def setUp(self):
        super().setUp()
        self.database = self.dir / "state.db"

    def reserve_port(self):
        """A port that no other test is given while this one runs, even when nothing listens."""
        holder = socket.socket()
        self.addCleanup(holder.close)
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]

    def launch(self, objects=None, *flags, clock="manual", listen, idle="1h", **options):
        """`objects` are a list of manifests, or the path of a file. The options are Popen's."""
        seed = objects if isinstance(objects, Path) else objects and self.write(objects)
        words = [BERTH, "serve", "--db", self.database.name, "--listen", listen,
                 "--clock", clock, "--idle-timeout", idle, *map(str, flags),
                 *([seed] if seed else [])]
        with open(self.dir / "server.log", "a") as log:
            process = subprocess.Popen(words, cwd=self.dir, stdout=subprocess.PIPE,
                                       stderr=log, text=True, **options)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def serve(self, objects=None, *flags, host="127.0.0.1", port=None, ca_file=None, **options):
        port = self.reserve_port() if port is None else port
        process = self.launch(objects, *flags, listen=f"{host}:{port}", **options)
        with process.stdout:
            ready = select.select([process.stdout], [], [], PATIENCE)[0]
            line = process.stdout.readline() if ready else ""
        self.assertRegex(line, r"^listening on https?://(127\.0\.0\.1|localhost):\d+\n", self.log())
        tls = ssl.create_default_context(cafile=ca_file) if ca_file else None
        server = Server(process, line.split()[-1], tls)
        self.addCleanup(self.assert_stops, server)
        return server

    def assert_stops(self, server):
        if server.process.returncode is None:
            self.assertEqual(server.stop(), 0, self.log())
        self.assertNotRegex(self.log(), r"Sanitizer|runtime error:|-CRITICAL |\[(warn|err)\]")

    def client(self, server):
        client = Client(server.port, server.tls)
        self.addCleanup(client.connection.close)
        return client

    def log(self):
        return (self.dir / "server.log").read_text()

    def eventually(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.02)

    def promptly(self, server, ask):
        """What `ask` gets on a new connection. Under a short idle timeout a client that is kept off
        the CPU is dropped before it has asked, and then comes again."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                return ask(self.client(server))
            except ConnectionError:
                self.assertLess(time.monotonic(), deadline, "it was always dropped")

    def replayed(self, server):
        return self.json("run", self.write(json.dumps(server.get("/v1/scenario")), "replay.yaml"))

    def assert_replays(self, server):
        state, replay = server.get("/v1/state"), self.replayed(server)
        for part in ("time", "summary", "clusters", "bindings", "pods"):
            self.assertEqual(replay[part], state[part], part)
