"""An object can be deleted before it arrives."""

import harness
from kube import JOBS, MAPS, bare_pod, config_map, member, nodes
from serving import ServerTest, job, pool, scenario


def later(manifest, at="1h", cluster=None):
    meta = manifest["metadata"]
    meta.setdefault("annotations", {})["berth.sim/arrive-at"] = at
    if cluster:
        meta["labels"] = {"berth.sim/cluster": cluster}
    return manifest


def bindings(server):
    return [(item["name"], item["cluster"]) for item in server.get("/v1/bindings")["items"]]


class Arrivals(ServerTest):
    def test_any_kind_and_every_version(self):
        server = self.serve([pool(1), later(job("a")), later(job("a"), "2h"), later(job("b")),
                             later(bare_pod("a")), later(nodes(name="more")),
                             later(job("c", notes={"copies": 2}))])
        for target in ("job/a", "pod/a", "nodepool/more", "job/c-0"):
            server.command({"delete": target})
            server.command({"delete": target}, 404)
        server.command({"apply": later(job("d"))})
        server.command({"delete": "job/d"})
        server.kill()
        server = self.serve()
        server.command({"advance": "3h"})
        self.assertEqual(bindings(server), [("default/b-job", None), ("default/c-1-job", None)])
        self.assertEqual(server.get("/v1/state")["clusters"][0]["nodes"], 1)
        self.assert_replays(server)

    def test_what_is_there_goes_first(self):
        server = self.serve([pool(1), job("a"), later(job("a"))])
        server.command({"delete": "job/a"})
        server.command({"advance": "2h"})
        self.assertEqual(bindings(server), [("default/a-job", None)])

    def test_in_a_batch(self):
        server = self.serve([pool(1), later(job("a"))])
        server.command([{"delete": "job/a"}, {"delete": "job/a"}], 404)
        server.command([{"apply": later(job("b"))}, {"delete": "job/b"},
                        {"delete": "job/a"}, {"apply": later(job("a"), "2h")}])
        self.assertEqual(server.command({"advance": "next"})["time"], 7200)
        self.assertEqual(bindings(server), [("default/a-job", None)])

    def test_namesakes_in_members(self):
        server = self.serve([nodes(name=name, cluster=name) for name in ("east", "west", "far")]
                            + [later(job("a"), cluster=name) for name in ("east", "west", "far")])
        self.assertIn("3 members", server.command({"delete": "job/a"}, 409)["message"])
        server.command({"delete": "job/a", "cluster": "east"})
        server.ask("DELETE", f"{member('far')}{JOBS}/a")
        server.ask("DELETE", f"{JOBS}/a", None, 404)
        server.command({"advance": "2h"})
        self.assertEqual(bindings(server), [("default/a-job", "west")])

    def test_by_the_kubernetes_api(self):
        server = self.serve([pool(1), later(config_map("a"))])
        server.ask("POST", JOBS, later(job("a")), 201)
        for path in (f"{JOBS}/a", f"{MAPS}/a"):
            server.ask("DELETE", path + "?dryRun=All")
            server.ask("DELETE", path, {"preconditions": {"uid": "of-an-earlier-one"}}, 404)
            self.assertEqual(server.ask("DELETE", path)["status"], "Success")
            server.ask("DELETE", path, None, 404)
        self.assertIsNone(server.command({"advance": "1s"})["nextTime"])

    def test_by_a_step(self):
        path = self.write([harness.pool("main", 1, {"cpu": 4}), later(job("a")),
                           scenario(steps=[{"at": "1m", "delete": "job/a"}])])
        result = self.json("run", path)
        self.assertEqual((result["time"], result["bindings"]), (60, []))
