"""Input past a limit is refused quickly and clearly, within 2 GiB of address space."""

import json
import resource

from harness import SANITIZED, BerthTest, job, own, pool

HEAD = "apiVersion: v1\nkind: Pod\nmetadata: {name: big}\n"
POD = HEAD + "spec: {containers: [{name: main, image: app}]}\n"
DEEP = "[" * 200_000 + "]" * 200_000
SMALL = {"cpu": 4, "memory": "8Gi"}


def cap_resources() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (60 if SANITIZED else 10,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


class Limits(BerthTest):
    def refused(self, name: str, text: str, word: str) -> None:
        self.write(text, name)
        said = self.berth("run", name, status=2, preexec_fn=cap_resources).stderr
        self.assertLess(len(said), 10_000)
        self.assertIn(word, said)

    def test_deep_yaml(self) -> None:
        self.refused("in.yaml", HEAD.replace("Pod", "ConfigMap") + "data: " + DEEP, "256")

    def test_deep_json(self) -> None:
        self.refused("in.json", '{"apiVersion": "v1", "kind": "Pod", "spec": ' + DEEP + "}", "256")

    def test_aliases(self) -> None:
        levels = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)]
        first = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
        self.refused("in.yaml", POD + first + "".join(levels), "16 MiB")

    def test_large_object(self) -> None:
        self.refused("in.yaml", POD + "status: {message: " + "x" * 40_000_000 + "}", "16 MiB")

    def test_nodes(self) -> None:
        self.refused("in.json", json.dumps(pool("main", 2_000_000_000, SMALL)), "count")

    def test_pods(self) -> None:
        objects = [pool("main", 1, SMALL), job("many", {"cpu": 1}, 2_000_000_000)]
        self.refused("in.json", "".join(map(json.dumps, objects)), "limit")

    def test_duration(self) -> None:
        scenario = own("Scenario", "long", until="99999999999999999999h")
        self.refused("in.json", json.dumps(scenario), "until")

    def test_include_loop(self) -> None:
        scenario = own("Scenario", "loop", include=["in.json", "missing.yaml"])
        self.refused("in.json", json.dumps(scenario), "in.json")
