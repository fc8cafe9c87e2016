"""`berth bench` times what it says, and notices work that was not placed. No time is judged."""

import json
import os
import re

from harness import SOURCE, BerthTest, job, named, own, pool


class Bench(BerthTest):
    def test_every_case_is_placed_and_described(self):
        result = self.json("bench", "--scale", 1)
        cases = named(result["cases"])
        self.assertIn(result["vectorPath"], ("AVX-512", "AVX2", "portable"))
        described = self.berth("bench", "--help").stdout
        manual = (SOURCE / "docs/performance.md").read_text()
        for name, case in cases.items():
            self.assertTrue(case["verified"], name)
            self.assertGreater(case["decisions"], 0, name)
            self.assertLessEqual(case["latency"]["p50"], case["latency"]["p99"], name)
            self.assertEqual(case["store"], name == "release")
            self.assertRegex(described, rf" {name}[, ]")
            self.assertIn(f"`{name}`", manual)
        self.assertEqual((cases["fleet"]["nodes"], cases["fleet"]["pods"]), (5000, 20000))
        self.assertEqual(cases["release"]["commits"], 1 + 4)
        guarded = json.loads((SOURCE / "bench/instructions.json").read_text())
        self.assertEqual(set(cases) - set(guarded), set())

    def test_a_dump_is_a_scenario_that_decides_alike_without_caches(self):
        self.berth("bench", "--scale", 1, "--workloads", 12, "--nodes", 60, "--dump", "cases")
        for path in sorted((self.dir / "cases").iterdir()):
            with self.subTest(path.name):
                fast = self.json("run", "--strict", path)
                self.assertEqual([step["ok"] for step in fast["expectations"]], [True])
                self.assertEqual(fast, self.json("run", "--reference", path))

    def test_nodes_that_are_overrated_together_are_chosen_alike_without_caches(self):
        self.berth("bench", "uniform", "--workloads", 900, "--nodes", 200, "--dump", "cases")
        path = self.dir / "cases/uniform.json"
        self.assertEqual(self.json("run", path), self.json("run", "--reference", path))

    def test_the_seed_alone_decides_a_case(self):
        texts = []
        for seed in (1, 2, 1):
            self.berth("bench", "spread", "--scale", 1, "--seed", seed, "--dump", ".")
            texts.append((self.dir / "spread.json").read_text())
        self.assertEqual(texts[0], texts[2])
        self.assertNotEqual(texts[0], texts[1])

    def test_sizes_and_switches(self):
        sizes = ("--members", 3, "--nodes", 7, "--workloads", 5, "--replicas", 4)
        (case,) = self.json("bench", "fleet", *sizes, "--stock", "--reference", "--store")["cases"]
        counts = [case[name] for name in ("members", "nodes", "bindings", "pods")]
        self.assertEqual(counts, [3, 21, 5, 20])
        self.assertEqual(case["settings"]["estimator"], "General")
        self.assertTrue(case["reference"] and case["store"])

    def test_work_that_does_not_fit_is_no_result(self):
        done = self.berth("bench", "distinct", "--nodes", 1, "--workloads", 200, status=1)
        self.assertIn("distinct: not placed as expected", done.stderr)
        self.assertIn("not placed as expected", done.stdout)
        done = self.berth("bench", "churn", "--scale", 1, "--set", "until=1m", status=1)
        self.assertIn("ended before its work was done", done.stderr)

    def test_each_file_is_a_case_with_the_members_given(self):
        self.write([pool("main", 2, {"cpu": 4})], "east.json")
        self.write([job("a", {"cpu": 1}, 3)], "three.json")
        self.write([job("a", {"cpu": 1}, 5)], "five.json")
        result = self.json("bench", "three.json", "--cluster", "east=east.json", "five.json")
        got = [(case["name"], case["nodes"], case["pods"]) for case in result["cases"]]
        self.assertEqual(got, [("three.json", 2, 3), ("five.json", 2, 5)])

    def test_a_files_expectations_are_judged(self):
        steps = [{"expect": {"summary": {"pods": {"Running": 1}}}}]
        path = self.write([own("Scenario", "s", steps=steps), pool("main", 1, {"cpu": 4})])
        self.assertFalse(self.json("bench", path, status=1)["cases"][0]["verified"])

    def test_the_database_is_removed(self):
        environment = {**os.environ, "TMPDIR": str(self.dir)}
        table = self.berth("bench", "release", "--scale", 1, env=environment).stdout
        self.assertTrue(re.search(r"^release +200 +200 ", table, re.M), table)
        self.assertEqual(list(self.dir.iterdir()), [])

    def test_bad_usage(self):
        path = self.write("kind: [")
        for words, message in (
            (["sprad"], "did you mean spread?"),
            (["spread", "--members", 2], "--members applies to none"),
            (["--nodes", 0], "--nodes"),
            ([path, "--scale", 5], "for built-in cases"),
            ([path, "--dump", "cases"], "--dump takes only"),
            ([path], "input.yaml:"),
        ):
            with self.subTest(words):
                self.assertIn(message, self.berth("bench", *words, status=2).stderr)
