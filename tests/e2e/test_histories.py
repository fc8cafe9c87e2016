"""What the real controllers and scheduler did as time passed: see record_histories.py.

$RECORDINGS, $CASES and $EVERY are as in test_recordings.py. $SCENARIOS names a folder that gets
each case as an input for berth, up to the moment at which it fails.
"""

from __future__ import annotations

import json
import os
import shutil
from collections import Counter
from pathlib import Path

from harness import BerthTest, Json, own, requested
from test_recordings import RECORDINGS, pick_pod, wanted_cases

# A Job whose fate is sealed gets its last condition only when its pods are gone.
OUTCOMES = {
    "Active": {"Active"},
    "SuccessCriteriaMet": {"Active", "Finished"},
    "Complete": {"Finished"},
    "FailureTarget": {"Active", "Failed"},
    "Failed": {"Failed"},
}


def short(name: str) -> str:
    return name.partition("/")[2]


def fields(pod: Json) -> Json:
    """Without what is random in Kubernetes: only a StatefulSet's pod keeps its name."""
    owner, _, kind = short(pod["binding"] or "").rpartition("-")
    name = short(pod["name"])
    if kind != "statefulset":
        name = owner if kind == "job" else name.partition("-")[0]
    state = pod["state"]
    if state == "Running":
        state = "Ready" if pod.get("ready", True) else "Unready"
    node = pod["node"] and "node" + pod["node"].rpartition("node")[2]
    return {"name": name, "state": state, "node": node}


def live_pods(result: Json) -> dict[str, Json]:
    pods = (pod for pod in result["pods"] if pod["state"] not in ("Succeeded", "Failed"))
    return {pod["name"]: fields(pod) for pod in pods}


def outcomes(result: Json, recorded: Json) -> Json:
    jobs = {}
    for binding in result["bindings"]:
        name, _, kind = short(binding["name"]).rpartition("-")
        if kind == "job":
            state = binding["state"] if binding["state"] in ("Finished", "Failed") else "Active"
            jobs[name] = recorded[name] if state in OUTCOMES.get(recorded.get(name), ()) else state
    return jobs


def as_recorded(result: Json, by: list[str], want: Json) -> Json:
    rows = ([pod[key] for key in by] for pod in live_pods(result).values())
    found = {
        "pods": Counter(" ".join(filter(None, row)) for row in rows),
        "bound": requested(result),
        "jobs": outcomes(result, want.get("jobs", {})),
    }
    return {key: found[key] for key in found if key in want}


class Histories(BerthTest):
    def run_until(self, case: Json, steps: list[Json], until: int) -> Json:
        dated = {"startsAt": case["startsAt"]} if "startsAt" in case else {}
        path = self.write([own("Scenario", "case", **dated, until=until, steps=steps)])
        if "SCENARIOS" in os.environ:
            Path(os.environ["SCENARIOS"]).mkdir(exist_ok=True)
            shutil.copy(path, Path(os.environ["SCENARIOS"], case["name"] + ".json"))
        return self.json("run", path)

    def differs(self, case: Json, steps: list[Json], step: Json) -> Json | None:
        """What berth shows instead. It may be early by as much as the real programs lag."""
        earliest = max(step["at"] - case["lag"], steps[-1]["at"])
        for until in (step["at"], *range(earliest, step["at"], 2), step["at"]):
            found = as_recorded(self.run_until(case, steps, until), case["by"], step["expect"])
            if found.items() <= step["expect"].items():
                return None
        return found

    def pod_command(self, case: Json, steps: list[Json], step: Json) -> Json:
        target = "pod/" + pick_pod(live_pods(self.run_until(case, steps, step["at"])), step["pod"])
        if "merge" in step:
            return {"at": step["at"], "patch": {"target": target, "merge": step["merge"]}}
        return {"at": step["at"], "delete": target}

    def check(self, case: Json) -> None:
        steps: list[Json] = []
        for number, step in enumerate(case["steps"]):
            if "batch" in step:
                steps.append(step)
            elif "pod" in step:
                steps.append(self.pod_command(case, steps, step))
            elif found := self.differs(case, steps, step):
                lines = [f"step {number}, at {step['at']} s, after"]
                lines += [f"  {json.dumps(each)[:300]}" for each in steps[2:]]
                lines.append(f"expected {json.dumps(step['expect'], sort_keys=True)}")
                self.fail("\n".join([*lines, f"found    {json.dumps(found, sort_keys=True)}"]))

    def test_as_kubernetes(self) -> None:
        files = sorted((RECORDINGS / "histories").glob("*.jsonl.xz"))
        cases = [case for path in files for case in wanted_cases(path)]
        self.assertTrue(cases, "there is no such case")
        for case in cases:
            with self.subTest(case["name"]):
                self.check(case)
