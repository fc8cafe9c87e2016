#!/usr/bin/env python3
"""Measures `berth serve` on loopback. The exit status is 1 if a goal is missed.

releases  wrk releases every held binding once, over 64 connections; each reply is durable.
memory    wrk adds and deletes jobs, and the server's memory must stay level.
"""

import argparse
import contextlib
import http.client
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

RELEASES_A_SECOND = 11_000
GROWTH = 1.1  # the most that the peak of the second half may be over that of the first
ROUNDS = 10


class Server(NamedTuple):
    process: "subprocess.Popen[str]"
    address: str

    def metric(self, name: str) -> float:
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request("GET", "/metrics")
            lines = connection.getresponse().read().decode().splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines)[name])

    def mebibytes(self, field: str) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(field + ":")[1].split()[0]) / 1024

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def starved_seconds(self) -> float:
        """How long it was ready to run while others had the CPUs."""
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[1]) / 1e9


def nodes(count: int) -> dict[str, Any]:
    return {"apiVersion": "berth.sim/v1", "kind": "NodePool", "metadata": {"name": "main"},
            "spec": {"count": count,
                     "template": {"status": {"capacity": {"cpu": 64, "memory": "256Gi"}}}}}


def job(name: str, annotations: dict[str, str]) -> dict[str, Any]:
    container = {"name": "main", "image": "app", "resources": {"requests": {"cpu": 1}}}
    return {"apiVersion": "batch/v1", "kind": "Job",
            "metadata": {"name": name, "annotations": annotations},
            "spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [container],
                                           "terminationGracePeriodSeconds": 0}}}}


@contextlib.contextmanager
def serve(berth: str, directory: Path, objects: list[dict[str, Any]]) -> Iterator[Server]:
    seed = directory / "seed.json"
    seed.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
    words = [berth, "serve", "--db", str(directory / "state.db"), "--listen", "127.0.0.1:0",
             str(seed)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield Server(process, process.stdout.readline().split("//")[1].strip())
        finally:
            process.terminate()


def load(server: Server, case: str, *arguments: object) -> tuple[float, str]:
    """Runs a case of load.lua to its end. Returns the seconds and the latencies."""
    words = ["wrk", "--threads", "1", "--connections", "64", "--duration", "10m", "--timeout",
             "60s", "--latency", "--script", str(Path(__file__).with_name("load.lua")),
             f"http://{server.address}", "--", case, *map(str, arguments)]
    start = time.monotonic()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as wrk:
        assert wrk.stdout
        verdict = next((line for line in wrk.stdout if line.startswith("finished")), "")
        seconds = time.monotonic() - start
        wrk.send_signal(signal.SIGINT)
        latencies = [line.split() for line in wrk.stdout if line.lstrip()[:3] in ("50%", "99%")]
    if verdict.split() != ["finished", "0"]:
        sys.exit(f"{case}: some requests were refused, or not answered")
    return seconds, ", ".join(" ".join(pair) for pair in latencies)


def releases(berth: str, directory: Path, count: int) -> bool:
    held = [job(f"job-{i}", {"berth.sim/suspend": "true"}) for i in range(count)]
    with serve(berth, directory, [nodes(count // 64 + 1), *held]) as server:
        cpu, starved = server.cpu_seconds(), server.starved_seconds()
        seconds, latencies = load(server, "release", count)
        cpu, starved = server.cpu_seconds() - cpu, server.starved_seconds() - starved
        running = server.metric('berth_bindings{state="Running"}')
        commits = server.metric("berth_commit_seconds_count")
        print(f"{running:,.0f} of {count:,} bindings released and running in {seconds:.1f} s: "
              f"{count / seconds:,.0f} a second (goal {RELEASES_A_SECOND:,})")
        print("latency", latencies)
        print(f"{commits:,.0f} commits of {count / commits:.0f} releases, "
              f"{server.metric('berth_commit_seconds_sum') / commits * 1000:.2f} ms each")
        print(f"server: {cpu / count * 1e6:.0f} µs of CPU a release, "
              f"{server.mebibytes('VmHWM'):.0f} MiB at the peak, "
              f"{starved:.1f} s of waiting for a CPU")
    return running == count and count / seconds >= RELEASES_A_SECOND


def memory(berth: str, directory: Path, count: int) -> bool:
    jobs, peaks = count // 2 // ROUNDS, []
    with serve(berth, directory, [nodes(100)]) as server:
        print(" commands  resident MiB  peak MiB  database MiB  reloads")
        for turn in range(ROUNDS):
            load(server, "churn", jobs, json.dumps({"apply": job("NAME", {})}), turn * jobs)
            peaks.append(server.mebibytes("VmHWM"))
            print(f"{server.metric('berth_commands_total'):9,.0f}{server.mebibytes('VmRSS'):14.0f}"
                  f"{peaks[-1]:10.0f}{(directory / 'state.db').stat().st_size / 2**20:14.0f}"
                  f"{server.metric('berth_reloads_total'):9.0f}", flush=True)
    return peaks[-1] <= GROWTH * peaks[ROUNDS // 2 - 1]


def main() -> None:
    cases = {"releases": (releases, 200_000), "memory": (memory, 1_000_000)}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("berth", help="the program")
    parser.add_argument("case", choices=cases)
    parser.add_argument("--count", type=int, help="bindings (200,000) or commands (1,000,000)")
    parser.add_argument("--directory", default=".", help="on the disk to be measured")
    flags = parser.parse_args()
    measure, count = cases[flags.case]
    with tempfile.TemporaryDirectory(dir=flags.directory) as directory:
        sys.exit(0 if measure(flags.berth, Path(directory), flags.count or count) else 1)


if __name__ == "__main__":
    main()
