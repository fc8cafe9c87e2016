"""The files of `berth run --report` and `--junit`. What the page shows is tested in tests/web/."""

import json
import re
from xml.etree import ElementTree

from harness import SOURCE, BerthTest, job, own, pool

TOUR = SOURCE / "scenarios/tour.yaml"


class Report(BerthTest):
    def recording(self, *args):
        page = self.berth("run", "--report", "-", *args).stdout
        self.assertTrue(page.endswith("</html>\n"))
        data = re.search(r'<script id="start" type="application/json">([^<]*)</script>', page)
        return json.loads(data[1])["recording"]

    def test_it_holds_every_event_of_every_binding(self):
        scenario = SOURCE / "scenarios/deferred-preemption.yaml"
        recording = self.recording("--events", "events.jsonl", scenario)
        pieces, rows = recording["pieces"], recording["events"]
        told = [{"at": at, **pieces[subject], **pieces[news]}
                for at, subject, news in zip(rows[::3], rows[1::3], rows[2::3])]
        events = map(json.loads, (self.dir / "events.jsonl").read_text().splitlines())
        self.assertEqual(told, [{key: value for key, value in event.items() if key != "seq"}
                                for event in events if "binding" in event])

    def test_use_ends_as_the_result_says(self):
        for scenario in sorted(SOURCE.glob("scenarios/*.yaml")):
            recording = self.recording(scenario)
            members = {member["name"]: member for member in recording["usage"]["members"]}
            for cluster in recording["result"]["clusters"]:
                member = members[cluster["name"]]
                self.assertEqual(len(member["nodes"]), cluster["nodes"])
                for resource, amount in cluster["allocatable"].items():
                    with self.subTest(scenario.name, member=cluster["name"], resource=resource):
                        share = 100 * cluster["requested"].get(resource, 0) / amount
                        self.assertAlmostEqual(member["curves"][resource][-1], share, delta=0.051)
                        self.assertEqual(any(node["use"].get(resource, [0])[0]
                                             for node in member["nodes"]), share >= 0.05)

    def test_nodes_and_members_may_go(self):
        east = {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster",
                "metadata": {"name": "east"}, "spec": {"syncMode": "Push"}}
        steps = [{"at": "1m", "delete": "node/main-1"}, {"at": "2m", "delete": "cluster/east"}]
        fleet = [east, pool("main", 2, {"cpu": 4}, cluster="east"), job("work", {"cpu": 2}),
                 own("Scenario", "test", steps=steps)]
        [member] = self.recording(self.write(fleet))["usage"]["members"]
        self.assertEqual(member["curves"]["cpu"], [0, 25, 60, 50, 120, 0])
        self.assertEqual(member["nodes"], [])

    def test_it_does_not_change_the_result(self):
        self.assertEqual(self.json("run", "--report", "r.html", TOUR), self.json("run", TOUR))

    def test_junit_on_standard_output_is_one_document(self):
        suites = ElementTree.fromstring(self.berth("run", "--junit", "-", TOUR).stdout)
        self.assertEqual(suites[0].get("name"), "tour")

    def test_a_flag_that_lacks_its_file_does_not_write_over_the_input(self):
        manifest = self.write("# mine\n")
        for flag in ("--report", "--junit", "--events"):
            refusal = self.berth("run", flag, manifest, TOUR, status=2)
            self.assertIn("looks like input", refusal.stderr)
            self.assertEqual(manifest.read_text(), "# mine\n")
