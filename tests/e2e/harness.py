"""What the end-to-end tests share: running berth in a scratch folder, and building its input."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SOURCE = Path(__file__).resolve().parents[2]
BERTH = str(Path(os.environ.get("BERTH", SOURCE / "berth")).resolve())

# AddressSanitizer maps terabytes for its shadow memory, and runs several times slower.
SANITIZED = b"__asan_init" in Path(BERTH).read_bytes()


class BerthTest(unittest.TestCase):
    """A test with an empty folder, `self.dir`, in which berth runs."""

    maxDiff = 4000

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="berth-test-")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def berth(
        self, *args: object, status: int | None = 0, **options: Any
    ) -> subprocess.CompletedProcess[str]:
        """Runs berth, which must exit with `status`. The options are subprocess.run's."""
        pipe = subprocess.PIPE
        options = {"cwd": self.dir, "timeout": 300, "stdout": pipe, "stderr": pipe, **options}
        command = [BERTH, *map(str, args)]
        done = subprocess.run(command, text=True, errors="replace", check=False, **options)
        said = done.stderr or ""
        if "Sanitizer" in said or "runtime error:" in said or "-CRITICAL **" in said:
            self.fail(f"berth {' '.join(command[1:])}:\n{said[:4000]}")
        if status is not None and done.returncode != status:
            self.fail(f"berth {' '.join(command[1:])}: status {done.returncode}\n{said[:2000]}")
        return done

    def json(self, *args: object, **options: Any) -> Json:
        """What berth prints with `-o json`."""
        result: Json = json.loads(self.berth(*args, "-o", "json", **options).stdout)
        return result

    def events_of_both_ways(self, objects: list[Json], seed: int) -> list[str]:
        """Those of three hours, which must be the same with and without `--reference`."""
        run = ("run", "--summary", "--until", "3h", "--events", "-", self.write(objects))
        fast = self.berth(*run).stdout.splitlines()
        slow = self.berth(*run, "--reference").stdout.splitlines()
        for got, wanted in zip(fast, slow, strict=True):
            self.assertEqual(got, wanted, f"seed {seed}")
        return fast

    def write(self, content: str | list[Json], name: str | None = None) -> Path:
        """A file in the folder: text as it is, or objects as a List."""
        path = self.dir / (name or ("input.yaml" if isinstance(content, str) else "input.json"))
        if not isinstance(content, str):
            content = json.dumps({"apiVersion": "v1", "kind": "List", "items": content}, indent=1)
        path.write_text(content)
        return path


def for_each_file(paths: Iterable[Path]) -> Callable[[type], type]:
    """Gives a class one test for each file, which calls the class's `check(path)`.

    Files of several folders have the folder in their test's name.
    """

    def add_tests(tests: type) -> type:
        files = sorted(paths)
        root = os.path.commonpath([path.parent for path in files])
        for path in files:
            name = "test_" + re.sub(r"\W", "_", str(path.relative_to(root).with_suffix("")))
            setattr(tests, name, lambda self, path=path: self.check(path))
        return tests

    return add_tests


def named(items: list[Json]) -> dict[str, Json]:
    return {item["name"]: item for item in items}


def requested(result: Json) -> dict[str, float]:
    """Requests over all members, to the thousandth, without zeros and the pod count."""
    total: dict[str, float] = {}
    for cluster in result["clusters"]:
        for resource, amount in cluster["requested"].items():
            total[resource] = total.get(resource, 0) + amount
    return {k: round(v, 3) for k, v in total.items() if v and k != "pods"}


def own(kind: str, name: str, **spec: object) -> Json:
    """An object of one of berth's own kinds."""
    return {"apiVersion": "berth.sim/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def pool(name: str, count: int, capacity: Json, **spec: object) -> Json:
    return own("NodePool", name, count=count, template={"status": {"capacity": capacity}}, **spec)


def job(name: str, requests: Json, count: int = 1, meta: Json | None = None, **pod: object) -> Json:
    limits = {k: v for k, v in requests.items() if "/" in k}
    main: Json = {
        "name": "main",
        "image": "app",
        "resources": {"requests": requests, "limits": limits},
    }
    template: Json = {"spec": {"restartPolicy": "Never", "containers": [main], **pod}}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": name, **(meta or {})},
        "spec": {"parallelism": count, "completions": count, "template": template},
    }
