"""What the benchmarks share: the built-in cases as files, and whole runs of berth on them."""

from __future__ import annotations

import json
import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    bindings: int  # that run at the end
    pods: int
    cpu_seconds: float


def dump(berth: Path, folder: Path, case: str, *flags: str) -> Path:
    subprocess.run([berth, "bench", "--dump", str(folder), case, *flags], check=True)
    return folder / f"{case}.json"


def run_command(berth: Path, path: Path) -> list[str]:
    """It fails unless all is placed as the case's Scenario expects."""
    return [str(berth), "run", "--summary", "-o", "json", str(path)]


def run(berth: Path, path: Path) -> Run:
    began = time.perf_counter()
    with subprocess.Popen(run_command(berth, path), stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status != 0:
        raise SystemExit(f"berth failed on {path.name}")
    summary = json.loads(output)["summary"]
    bindings, pods = (summary[kind].get("Running", 0) for kind in ("bindings", "pods"))
    return Run(seconds, usage.ru_maxrss / 1024, bindings, pods, usage.ru_utime + usage.ru_stime)


def best_of_three(berth: Path, path: Path) -> Run:
    return min(run(berth, path) for _ in range(3))


def print_row(*cells: str) -> None:
    """Of a Markdown table."""
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row(*("---" for _ in cells))
