"""Decisions recorded from the real Kubernetes, Karmada and Kueue.

$RECORDINGS names a folder to take them from, $CASES how the names of the wanted cases begin, and
$EVERY=10 takes every tenth case.
"""

import base64
import itertools
import json
import lzma
import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from harness import SOURCE, BerthTest, Json, job, named, own, pool, requested

RECORDINGS = Path(os.environ.get("RECORDINGS", SOURCE / "tests/recordings"))


def wanted_cases(path: Path) -> list[Json]:
    with lzma.open(path, "rt") as file:
        lines = itertools.islice(file, 0, None, int(os.environ.get("EVERY", 1)))
        wanted = os.environ.get("CASES", "")
        return [case for case in map(json.loads, lines) if case["name"].startswith(wanted)]


class RecordedTest(BerthTest):
    def replay(self, name: str, check: Callable[[Json], None]) -> None:
        cases = wanted_cases(RECORDINGS / f"{name}.jsonl.xz")
        self.assertTrue(cases, "there is no such case")
        for case in cases:
            with self.subTest(case["name"]):
                check(case)


class Nodes(RecordedTest):
    def check(self, case: Json) -> None:
        path = self.write(case["objects"])
        got = self.json("explain", "pod/" + case["pod"], "--first", "--at", "0s", path)
        want, nodes = case["expect"], named(got["nodes"])
        self.assertEqual(sorted(n for n in nodes if nodes[n]["feasible"]), want["feasible"])
        scores = want.get("scores", {})
        for node, by_plugin in scores.items():
            tables = (nodes[node]["scores"], by_plugin)
            self.assertEqual(*[{p: s for p, s in table.items() if s} for table in tables], node)
        best = sorted(want["feasible"], key=lambda n: (-sum(scores.get(n, {}).values()), n))
        self.assertEqual(got["node"], best[0] if best else None)
        if "message" in want:
            self.assertEqual(got["message"], want["message"])
        self.assertEqual(got["preemption"], want.get("preemption"))

    def test_as_kube_scheduler(self) -> None:
        self.replay("nodes", self.check)


def pods_as_recorded(result: Json, by_name: bool) -> Json:
    pods = result["pods"]
    waiting = [re.findall(r"example.com/v\d", p["message"]) for p in pods if not p["node"]]
    seen = {
        "states": Counter(pod["state"] for pod in pods),
        "bound": requested(result),
        "waiting": Counter(wanted for names in waiting for wanted in names),
    }
    return {**seen, "names": {pod["name"]: pod["state"] for pod in pods}} if by_name else seen


def pick_pod(pods: dict[str, Json], wanted: Json) -> str:
    """Of the pods whose fields are as in `is`, the oldest or the `newest`."""
    names = [name for name, fields in pods.items() if wanted["is"].items() <= fields.items()]
    assert names, f"no pod is {wanted['is']}, of {pods}"
    return sorted(names, key=lambda name: (len(name), name))[-1 if wanted["newest"] else 0]


class Owners(RecordedTest):
    def check(self, case: Json) -> None:
        steps: list[Json] = []
        result: Json = {}
        for step in case["steps"]:
            if "lose" in step:
                steps.append({"delete": "pod/" + pick_pod(named(result["pods"]), step["lose"])})
            elif "exits" in step:
                steps.append({"advance": "30s"})
            else:
                steps.append({"batch": step["commands"]})
            until = 30 * sum("advance" in each for each in steps)
            scenario = own("Scenario", "case", steps=steps, until=until)
            result = self.json("run", self.write([scenario]))
            got = pods_as_recorded(result, "names" in step["expect"])
            self.assertEqual(got, step["expect"], f"after step {len(steps)}")

    def test_as_kube_controller_manager(self) -> None:
        self.replay("owners", self.check)


def placed_as(got: Json, want: Json) -> bool:
    if "policy" in want and got["policy"] != want["policy"]:
        return False
    if want.get("suspended"):
        return got["state"] == "Suspended"
    if "error" in want:
        return got["state"] == "Pending" and got["message"] == want["error"]
    if "clusters" in want:
        return got["state"] != "Pending" and got["clusters"] == want["clusters"]
    return True


class Clusters(RecordedTest):
    def check(self, case: Json) -> None:
        settings = {"estimator": case["estimator"], "until": "0s", "bindingPreemption": False}
        path = self.write([own("Scenario", "case", **settings), *case["objects"]])
        got = named(self.json("run", path)["bindings"])[case["binding"]]
        allowed = case["expect"].get("anyOf", [case["expect"]])
        self.assertTrue(any(placed_as(got, want) for want in allowed), f"{got}, not {allowed}")

    def test_as_karmada(self) -> None:
        self.replay("clusters", self.check)


def quota_command(step: Json) -> Json:
    if "finish" in step:
        return {"finish": f"default/{step['finish']}-job"}
    if "check" in step:
        verdict = step["check"]
        binding = f"default/{verdict['job']}-job"
        return {"check": {"binding": binding, "name": verdict["name"], "state": verdict["state"]}}
    new = step["submit"]
    labels = {"kueue.x-k8s.io/queue-name": new["queue"]}
    if new.get("priorityClass"):
        labels["kueue.x-k8s.io/priority-class"] = new["priorityClass"]
    workload = (new["name"], new["requests"], new["count"], {"labels": labels})
    return {"apply": job(*workload, terminationGracePeriodSeconds=0)}


class Quota(RecordedTest):
    def write_case(self, case: Json) -> Path:
        """Room is plentiful, so that only quota decides."""
        steps = [{"at": 100 * i, **quota_command(step)} for i, step in enumerate(case["steps"], 1)]
        asked = {r for step in case["steps"] for r in step.get("submit", {}).get("requests", {})}
        room = {"pods": 100000, **{r: "1Pi" if r == "memory" else "1M" for r in asked}}
        scenario = own("Scenario", "case", steps=steps)
        return self.write([scenario, pool("main", 1, room), *case["objects"]])

    def check(self, case: Json) -> None:
        path = self.write_case(case)
        evictions: dict[str, int] = {}
        ran: Json = {}
        for i, step in enumerate(case["steps"], 1):
            want = step["expect"]
            listed = self.json("run", "--until", f"{100 * i + 50}s", path)["bindings"]
            jobs = {b["name"].removeprefix("default/").removesuffix("-job"): b for b in listed}
            for key, state in (("admitted", "Running"), ("reserved", "Admitting")):
                got = {name: b["flavors"] for name, b in jobs.items() if b["state"] == state}
                self.assertEqual(got, want.get(key, {}), f"{key} at step {i}")
            # A workload that only held a reservation is displaced, which is not an eviction.
            evicted = {name for name in ran if jobs[name]["evictions"] > evictions.get(name, 0)}
            self.assertEqual(evicted, ran.keys() & want.get("preempted", []), f"at step {i}")
            evictions = {name: b["evictions"] for name, b in jobs.items()}
            ran = want.get("admitted", {})

    def test_as_kueue(self) -> None:
        self.replay("quota", self.check)


class Gangs(RecordedTest):
    def check_sets(self, binding: Json, pods: list[Json], want: Json) -> None:
        sets = named(binding["podSets"])
        running = Counter(pod["podSet"] for pod in pods if pod["binding"] == binding["name"])
        self.assertEqual(running, Counter({name: s["count"] for name, s in sets.items()}))
        got = {name: {"count": s["count"], "flavors": s["flavors"]} for name, s in sets.items()}
        if binding["name"].endswith("-podgroup") and all(len(name) == 8 for name in want):
            # Kueue names these sets by a hash of what the API server has made of the pod.
            self.assertCountEqual(got.values(), want.values())
        else:
            self.assertEqual(got, want)

    def check(self, case: Json) -> None:
        steps = [{"at": 100 * i, **step} for i, step in enumerate(case["steps"], 1)]
        wanted = [step.pop("expect") for step in steps]
        path = self.write([own("Scenario", "case", steps=steps), *case["objects"]])
        evictions: dict[str, int] = {}
        for i, want in enumerate(wanted, 1):
            result = self.json("run", "--until", f"{100 * i + 50}s", path)
            queued = {b["name"]: b for b in result["bindings"] if not b["name"].endswith("-pod")}
            admitted = [name for name, b in queued.items() if b["state"] == "Running"]
            self.assertCountEqual(admitted, want["admitted"], f"at step {i}")
            evicted = [name for name, was in evictions.items() if queued[name]["evictions"] > was]
            self.assertCountEqual(evicted, want["preempted"], f"at step {i}")
            pods = [pod for pod in result["pods"] if pod["state"] == "Running"]
            for name in admitted:
                self.check_sets(queued[name], pods, want["admitted"][name])
            evictions = {name: queued[name]["evictions"] for name in admitted}

    def test_as_kueue(self) -> None:
        self.replay("gangs", self.check)


class Inputs(RecordedTest):
    def check(self, case: Json) -> None:
        (self.dir / case["file"]).write_bytes(base64.b64decode(case["base64"]))
        want = case["expect"]
        if "error" in want:
            said = self.berth("run", case["file"], status=2).stderr
            for word in [case["file"], *want["error"]]:
                self.assertIn(word, said)
            return
        result = self.json("run", "--until", "0s", case["file"])
        self.assertEqual(result["summary"]["pods"].get("Running", 0), want["running"])
        amounts = {resource: round(n, 3) for resource, n in want["requested"].items() if n}
        self.assertEqual(requested(result), amounts)

    def test_as_kubectl(self) -> None:
        self.replay("inputs", self.check)


class Dump(BerthTest):
    """A real control plane's dump loads as it is, and nothing in it moves."""

    def check(self, name: str) -> None:
        folder = SOURCE / "tests/recordings"
        (self.dir / name).write_bytes(lzma.decompress((folder / f"{name}.xz").read_bytes()))
        want = json.loads((folder / "dump.expected.json").read_text())
        result = self.json("run", "--until", "1h", name)
        pods, amounts = result["summary"]["pods"], requested(result)
        self.assertEqual({state: pods.get(state) for state in want["pods"]}, want["pods"])
        self.assertEqual({r: amounts[r] for r in want["requested"]}, want["requested"])
        self.assertEqual(result["clusters"][0]["nodes"], want["nodes"])

    def test_yaml(self) -> None:
        self.check("dump.yaml")

    def test_json(self) -> None:
        self.check("dump.json")
