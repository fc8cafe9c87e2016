"""Where input comes from: directories, includes, stdin, members' files and long dumps."""

import json
import os
import subprocess
import sys

from harness import SOURCE, BerthTest, job, named, own, pool

FLEET = [pool("main", 1, {"cpu": 1})]
NOTHING = {"cpu": 0}


def pods_of(result: dict) -> dict[str, str]:
    return {pod["name"].removeprefix("default/"): pod["state"] for pod in result["pods"]}


class Files(BerthTest):
    def setUp(self) -> None:
        super().setUp()
        (self.dir / "in/deeper").mkdir(parents=True)

    def test_a_directory_is_read_in_order_of_names(self) -> None:
        self.write(FLEET, "in/z.yml")
        self.write([job("second", {"cpu": 1})], "in/e.yaml")
        self.write([job("first", {"cpu": 1})], "in/deeper/a.json")
        self.write("not a manifest", "in/notes.txt")
        (self.dir / "in/deeper/up").symlink_to("..")
        result = self.json("run", "--strict", "in")
        self.assertEqual(pods_of(result), {"first-0": "Running", "second-0": "Pending"})

    def test_what_cannot_be_read_is_named(self) -> None:
        (self.dir / "in/gone.yaml").symlink_to("nowhere")
        os.mkfifo(self.dir / "in/pipe.json")
        said = self.berth("run", "in", "absent.yaml", status=2).stderr
        for name in ("gone.yaml: No such", "pipe.json: not a regular", "absent.yaml: No such"):
            self.assertIn(name, said)

    def test_paths_are_relative_to_the_file_that_names_them(self) -> None:
        trace = own("Trace", "jobs", file="jobs.csv", template=job("${name}", NOTHING))
        self.write("name\nlisted\n", "in/deeper/jobs.csv")
        self.write([*FLEET, trace], "in/deeper/rest.json")
        self.write([own("Scenario", "s", include=["deeper"])], "in/scenario.json")
        self.assertEqual(pods_of(self.json("run", "in/scenario.json")), {"listed-0": "Running"})

    def test_an_included_file_is_read_once(self) -> None:
        self.write(FLEET, "in/a.json")
        self.write([own("Scenario", "s", include=[".", "z.json"])], "in/m.json")
        self.write([job("once", NOTHING)], "in/z.json")
        self.assertEqual(pods_of(self.json("run", "--strict", "in")), {"once-0": "Running"})

    def test_a_trace_keeps_its_place_in_the_input(self) -> None:
        self.write("name\nlisted\n", "jobs.csv")
        trace = own("Trace", "jobs", file="jobs.csv", template=job("${name}", {"cpu": 1}))
        result = self.json("run", self.write([*FLEET, trace, job("after", {"cpu": 1})]))
        self.assertEqual(pods_of(result), {"listed-0": "Running", "after-0": "Pending"})

    def test_a_members_files_pass_it_on_to_their_traces(self) -> None:
        self.write("name\nlisted\n", "jobs.csv")
        trace = own("Trace", "jobs", file="jobs.csv", template=job("${name}", NOTHING))
        self.write([*FLEET, trace], "west.json")
        members = ("--cluster", "west=west.json", "--cluster", "east=-")
        result = self.json("run", *members, input=json.dumps(FLEET[0]))
        self.assertEqual(named(result["bindings"])["default/listed-job"]["clusters"], {"west": 1})

    def test_a_long_dump_from_stdin_makes_no_pod(self) -> None:
        for form in ("yaml", "json"):
            command = [sys.executable, str(SOURCE / "bench/make_dump.py"), "3", form]
            made = subprocess.run(command, capture_output=True, text=True, check=True)
            result = self.json("run", "--strict", "-", input=made.stdout)
            self.assertEqual(len(result["pods"]), int(made.stderr.split()[0]))
            for pod in result["pods"]:
                self.assertEqual(pod["state"], "Running")
                self.assertIn(pod["name"].split("/")[1], made.stdout)

    def test_a_servers_history_may_pass_the_limit_of_one_object(self) -> None:
        step = {"expect": {"pod": "default/a-0", "message": "x" * 1_000_000}}
        scenario = own("Scenario", "history", steps=[step] * 17)
        self.berth("validate", self.write([*FLEET, scenario]))
