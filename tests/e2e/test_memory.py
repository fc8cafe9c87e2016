"""Work that needs more memory than there is gets status 3 or a 507, and never a signal."""

import json
import os
import re
import resource
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

import harness
from harness import SANITIZED
from kube import deployment
from serving import ServerTest, held, job, pool

VAST = harness.pool("vast", 4_999_999, {"cpu": 4})
HUNGRY = [VAST, harness.job("many", {"cpu": 1}, 19_999_999),
          job("copied", notes={"copies": 10_000_000})]


def cap(mebibytes, limit=resource.RLIMIT_AS):
    return {"preexec_fn": lambda: resource.setrlimit(limit, (mebibytes << 20,) * 2)}


@unittest.skipIf(SANITIZED, "a sanitizer has an allocator of its own")
class Runs(ServerTest):
    def test_a_run_leaves_only_its_junit_file(self):
        for hungry in HUNGRY:
            for limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
                done = self.berth("run", "--junit", "out.xml", "--db", "out.db", "--events",
                                  "out.jsonl", self.write([pool(1), hungry]), status=3,
                                  **cap(150, limit))
                self.assertEqual(done.stderr, "berth: out of memory\n")
                self.assertEqual(sorted(os.listdir(self.dir)), ["input.json", "out.xml"])
                error = ElementTree.parse(self.dir / "out.xml").find(".//error")
                self.assertEqual(error.text, "out of memory")
                (self.dir / "out.xml").unlink()

    def test_every_command_that_loads(self):
        path = self.write([VAST])
        for words in (["validate"], ["explain", "pod/a"], ["serve", "--listen", "127.0.0.1:0"],
                      ["compare", "--vary", "seed=1,2,3", "--jobs", 3]):
            self.assertIn("out of memory", self.berth(*words, path, status=3, **cap(200)).stderr)
            self.assertEqual(os.listdir(self.dir), ["input.json"])

    def test_address_space_stays_near_what_is_used(self):
        server = self.serve([harness.pool("main", 200_000, {"cpu": 4})])
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        mapped, used = (int(re.search(rf"{name}:\s*(\d+)", status)[1])
                        for name in ("VmSize", "VmRSS"))
        self.assertLess(mapped, used * 1.5)

    def test_it_asks_for_no_more_than_the_machine_has(self):
        limit, _ = resource.prlimit(self.serve().process.pid, resource.RLIMIT_DATA)
        sizes = re.findall(r"(?:Mem|Swap)Total:\s*(\d+)", Path("/proc/meminfo").read_text())
        self.assertTrue(0 < limit < sum(map(int, sizes)) << 10, limit)


@unittest.skipIf(SANITIZED, "a sanitizer has an allocator of its own")
class Servers(ServerTest):
    def test_a_write_is_refused_and_all_go_on(self):
        server = self.serve([pool(1), held("a")], **cap(200))
        before, other = server.get("/v1/state"), self.client(server)
        other.get("/healthz")
        for hungry in HUNGRY:
            poll = self.client(server).connection
            poll.request("GET", f"/v1/events?wait=5m&after={server.get('/v1/bindings')['seq']}")
            server.get("/v1/bindings")
            refusal = server.ask("POST", "/v1/objects", hungry, 507)
            self.assertEqual(refusal["message"],
                             "nothing was changed: the server ran out of memory")
            self.assertEqual(poll.getresponse().status, 503)
            self.assertEqual(other.get("/v1/state"), before)
        server.get("/readyz")
        server.ask("POST", "/v1/bindings/default/a-job/release")
        self.assertEqual(Path(f"/proc/{server.process.pid}/comm").read_text(), "berth\n")
        self.assertNotIn("ignored", self.log())

    def test_what_was_accepted_can_be_loaded_again(self):
        for limit, grown in ((150, lambda n: job(f"j{n}", notes={"copies": 5000})),
                             (400, lambda n: deployment("web", 100_000 * (n + 1), "1m"))):
            self.database = self.dir / f"{limit}.db"
            server = self.serve([pool(3000), job("first")], **cap(limit))
            statuses = []
            while statuses.count(507) < 3:
                statuses.append(server.send("POST", "/v1/objects", grown(len(statuses)))[0])
                self.assertIn(statuses[-1], (200, 507))
            self.assertGreater(statuses.count(200), 3)
            server.stop()
            self.serve(None, **cap(limit)).command({"delete": "job/first"})

    def test_credentials_are_not_read_again(self):
        self.write("sesame", "token")
        subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
                       "-subj /CN=berth -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert"
                       .split(), cwd=self.dir, check=True, capture_output=True)
        server = self.serve([pool(1)], "--token-file", "token", "--tls-cert", "cert", "--tls-key",
                            "key", ca_file=self.dir / "cert", **cap(200))
        for name in ("token", "cert", "key"):
            (self.dir / name).unlink()
        bearer = {"Authorization": "Bearer sesame"}
        for _ in range(2):
            server.ask("POST", "/v1/objects", VAST, 507, bearer)
            server.get("/v1/state", 200, bearer)
            server.get("/v1/state", 401)

    def test_a_read_is_refused(self):
        wordy = harness.job("a", {}, 1000, nodeSelector={"no": "where"})
        wordy["spec"]["template"]["spec"]["containers"][0]["args"] = ["x" * (1 << 20)]
        server = self.serve([pool(1), wordy], **cap(200))
        server.get("/api/v1/pods", 507)
        server.get("/api/v1/pods?limit=1")

    def test_a_body_that_does_not_fit(self):
        server = self.serve([pool(1)], **cap(80))
        with self.client(server).narrow().sock as raw:
            raw.sendall(b"POST /v1/objects HTTP/1.1\r\nContent-Length: 66000000\r\n\r\n"
                        + bytes(65_000_000))
            self.assertIn(b" 507 ", raw.recv(100))
        server.ask("POST", "/v1/objects", job("small"))

    def test_an_advance_is_refused_and_its_cause_can_be_deleted(self):
        later = {**VAST, "metadata": {"name": "vast", "annotations": {"berth.sim/arrive-at": "1s"}}}
        server = self.serve([later], **cap(200))
        server.command({"advance": "1m"}, 507)
        server.command({"delete": "nodepool/vast"})
        self.assertEqual(server.command({"advance": "1m"})["time"], 60)

    def test_a_running_clock_stops_before_what_does_not_fit(self):
        later = {**VAST, "metadata": {"name": "vast", "annotations": {"berth.sim/arrive-at": "1m"}}}
        server = self.serve([later], clock="600x", **cap(200))
        self.eventually(lambda: "clock is stopped" in json.dumps(server.send("GET", "/readyz")))
        self.assertLess(server.get("/v1/state")["time"], 60)
        server.command({"delete": "nodepool/vast"})
        self.eventually(lambda: server.get("/v1/state")["time"] > 60)
        server.get("/readyz")
        self.assertEqual(self.log().count("out of memory"), 1)
