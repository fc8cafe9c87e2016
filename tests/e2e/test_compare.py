"""`berth compare`: its figures, its statistics, and studies in shards."""

import csv
import io
import json
import re
import statistics
import subprocess

from harness import BERTH, SOURCE, BerthTest, job, own, pool

STUDY = SOURCE / "scenarios/deferred-preemption.yaml"
TIMINGS = ("--vary", "preemptionTiming=Eager,Deferred")


def hour_long(name, cpu):
    return job(name, {"cpu": cpu}, meta={"annotations": {"berth.sim/run-for": "1h"}})


def means(row):
    return {name: figure["mean"] for name, figure in row["figures"].items()}


class Figures(BerthTest):
    def test_two_fleets_worked_out_by_hand(self):
        self.write([hour_long("a", 3), hour_long("b", 3)], "work.json")
        self.write([pool("main", 1, {"cpu": 4})], "small.json")
        self.write([pool("main", 1, {"cpu": 12})], "large.json")
        for field in ("input", "input.fleet", "cluster.east"):
            result = self.json("compare", "--vary", f"{field}=small.json,large.json", "work.json")
            small, large = result["rows"]
            self.assertEqual(large["values"], {field: "large.json"})
            names = ("waitMean", "waitMax", "makespan", "use.cpu", "finished")
            self.assertEqual([means(small)[name] for name in names], [1800, 3600, 7200, 0.75, 2])
            self.assertEqual([means(large)[name] for name in names], [0, 0, 3600, 0.5, 2])
            self.assertEqual(
                large["figures"]["makespan"],
                {"mean": 3600, "difference": -3600, "low": None, "high": None, "runs": [3600]},
            )

    def test_bindings_that_were_deleted_count(self):
        brief = hour_long("brief", 3)
        brief["spec"]["ttlSecondsAfterFinished"] = 0
        hopeless = job("big", {"cpu": 9}, meta={"annotations": {"berth.sim/delete-at": "1m"}})
        path = self.write([pool("main", 1, {"cpu": 4}), hour_long("first", 3), brief, hopeless])
        row = means(self.json("compare", "--vary", "estimator=Exact", path)["rows"][0])
        names = ("waitTop", "unstarted", "finished", "makespan")
        self.assertEqual([row[name] for name in names], [1800, 1, 2, 7200])

    def test_a_job_that_comes_and_goes_at_one_instant_has_started(self):
        flash = job("flash", {"cpu": 1}, meta={"annotations": {"berth.sim/run-for": "0"}})
        flash["spec"]["ttlSecondsAfterFinished"] = 0
        path = self.write([pool("main", 1, {"cpu": 4}), flash])
        row = means(self.json("compare", "--vary", "estimator=Exact", path)["rows"][0])
        self.assertEqual((row["unstarted"], row["finished"]), (0, 1))

    def test_a_run_that_takes_no_time_has_its_last_use(self):
        path = self.write([pool("main", 1, {"cpu": 4}), job("a", {"cpu": 1}), job("b", {"cpu": 9})])
        row = means(self.json("compare", "--vary", "estimator=Exact", path)["rows"][0])
        self.assertEqual((row["use.cpu"], row["unstarted"], row["pendingPods"]), (0.25, 1, 1))

    def test_pods_that_wait_are_in_the_table(self):
        path = self.write([pool("main", 1, {"cpu": 4}), job("b", {"cpu": 9})])
        self.assertIn("pendingPods", self.berth("compare", *TIMINGS, path).stdout)

    def test_a_resource_of_which_nothing_was_lost_has_its_figure(self):
        study = ("compare", *TIMINGS, self.write([pool("main", 1, {"cpu": 4})]), "--figures")
        self.assertEqual(means(self.json(*study, "lost.cpu")["rows"][1]), {"lost.cpu": 0})
        said = self.berth(*study, "lost.gpu", status=2).stderr
        self.assertIn("names no resource of the fleet: cpu", said)

    def test_a_misspelt_figure_costs_no_run(self):
        said = self.berth("compare", *TIMINGS, "--figures", "wait", "absent.yaml", status=2).stderr
        self.assertIn("is not one of waitMean", said)

    def test_each_run_is_what_run_gives(self):
        result = self.json("compare", *TIMINGS, "--seeds", 3, "--set", "seed=5", STUDY)
        for row in result["rows"]:
            timing = "preemptionTiming=" + row["values"]["preemptionTiming"]
            for turn in range(3):
                alone = self.json("run", "--set", timing, "--set", f"seed={5 + turn}", STUDY)
                figures = {name: figure["runs"][turn] for name, figure in row["figures"].items()}
                self.assertEqual(figures["waitP95"], alone["summary"]["wait"]["p95"])
                for name in ("victims", "needless", "lostSeconds"):
                    self.assertEqual(figures[name], alone["summary"]["preemption"][name])
                self.assertEqual({**alone["settings"], "seed": 5}, row["settings"])

    def test_differences_are_paired_within_the_other_values(self):
        delays = "controllers.0.after={min: 1m, max: 9m},30m"
        rows = self.json("compare", *TIMINGS, "--vary", delays, "--seeds", 5, STUDY)["rows"]
        self.assertEqual([row["baseline"] for row in rows], [0, 0, 2, 2])
        self.assertEqual(list(rows[1]["values"].values()), ["Deferred", "{min: 1m, max: 9m}"])
        eager, deferred = (row["figures"]["lostSeconds"] for row in rows[2:])
        pairs = [b - a for a, b in zip(eager["runs"], deferred["runs"])]
        mean, margin = statistics.mean(pairs), 2.776445 * statistics.stdev(pairs) / 5**0.5
        self.assertGreater(margin, 0)
        for name, value in (("difference", mean), ("low", mean - margin), ("high", mean + margin)):
            self.assertAlmostEqual(deferred[name], value, 3)
            self.assertIsNone(eager[name])

    def test_csv_has_the_numbers_of_the_json(self):
        study = ("compare", *TIMINGS, "--seeds", 3, STUDY)
        rows = {row["values"]["preemptionTiming"]: row for row in self.json(*study)["rows"]}
        lines = list(csv.DictReader(io.StringIO(self.berth(*study, "-o", "csv").stdout)))
        self.assertEqual(len(lines), 2 * len(rows["Eager"]["figures"]))
        for line in lines:
            figure = rows[line["preemptionTiming"]]["figures"][line["figure"]]
            for name in ("mean", "difference", "low", "high"):
                self.assertEqual(float(line[name]) if line[name] else None, figure[name])

    def test_names_stay_text(self):
        names = ['=1+"2".json', "a\x1b[31m.json"]
        for name in names:
            self.write([pool("main", 1, {"cpu": 4})], name)
        study = ("compare", "--vary", "input=" + ",".join(names), "--figures", "victims")
        cells = [row[0] for row in csv.reader(io.StringIO(self.berth(*study, "-ocsv").stdout))]
        self.assertEqual(cells, ["input", "'" + names[0], "a\\x1b[31m.json"])
        self.assertNotIn("\x1b", self.berth(*study).stdout)


class Runs(BerthTest):
    def test_threads_change_nothing(self):
        study = ("compare", *TIMINGS, "--seeds", 6, "-o", "json", STUDY)
        one, five = (self.berth(*study, "--jobs", jobs).stdout for jobs in (1, 5))
        self.assertEqual(one, five)

    def test_a_stream_serves_every_run(self):
        study = ("compare", *TIMINGS, "--seeds", 2)
        for name in ("-", "/dev/stdin"):
            piped = self.berth(*study, name, input=STUDY.read_text())
            self.assertEqual(piped.stdout, self.berth(*study, STUDY).stdout)

    def test_a_warning_is_printed_once(self):
        path = self.write([pool("main", 1, {"cpu": 4}), job("a", {"cpu": 1}, nodeSelecter={})])
        said = self.berth("compare", *TIMINGS, "--seeds", 4, path).stderr
        self.assertEqual(len(said.splitlines()), 1, said)
        self.assertIn("nodeSelecter", said)

    def test_failed_expectations_are_counted(self):
        steps = [{"at": "90m", "expect": {"summary": {"bindings": {"Running": 1}}}}]
        path = self.write([own("Scenario", "s", steps=steps), pool("main", 1, {"cpu": 4})])
        self.write([job("a", {"cpu": 1})], "a.json")
        said = self.berth("compare", "--vary", "input=,a.json", path).stderr
        self.assertIn("an expectation failed in 1 of 2 runs", said)

    def test_the_first_run_that_fails_is_named(self):
        steps = [{"at": "1h", "release": "default/absent-job"}]
        path = self.write([own("Scenario", "s", steps=steps), pool("main", 1, {"cpu": 4})])
        study = ("--vary", "until=1m,2h,3h", "--seeds", 2, "--jobs", 4)
        done = self.berth("compare", *study, path, status=2)
        self.assertIn("with until=2h, seed=0:", done.stderr)
        self.assertIn("absent-job", done.stderr)
        self.assertEqual(done.stdout, "")

    def test_bad_usage(self):
        for flags, message in (
            ((), "needs --vary"),
            (("--vary", "estimator"), "is not FIELD=A,B"),
            (("--vary", "estimator=Exact,"), "a value is empty"),
            (("--vary", "estimator=Exact,Exact"), '"Exact" is given twice'),
            (("--vary", "estimator=Exact,Rough"), "with estimator=Rough"),
            (("--vary", "estimater=Exact"), "estimater"),
            (("--vary", "input=absent.yaml"), "absent.yaml: No such file"),
            (("--vary", "seed=1,2", "--seeds", 2), "do not go together"),
            ((*TIMINGS, *TIMINGS), "given twice"),
            ((*TIMINGS, "--seeds", 0), "--seeds"),
            ((*TIMINGS, "--seeds", 1000000), "limit of 1,000,000 runs"),
            ((*TIMINGS, "--figures", "wait"), "is not one of waitMean"),
            ((*TIMINGS, "--shard", "2/2"), "is not I/N"),
            ((*TIMINGS, "--shard", "0/2", "-o", "csv"), "a shard is JSON"),
            ((*TIMINGS, "--merge"), "--merge takes"),
            (("--merge",), "not the whole output"),
        ):
            with self.subTest(flags):
                self.assertIn(message, self.berth("compare", *flags, STUDY, status=2).stderr)


class Shards(BerthTest):
    study = ("compare", *TIMINGS, "--vary", "controllers.0.after={min: 1m, max: 9m},1h")

    def shard(self, part, *flags, path=STUDY):
        text = self.berth(*self.study, "--seeds", 2, "--shard", part, *flags, path).stdout
        return self.write(text, f"{len(list(self.dir.iterdir()))}.json")

    def test_merged_they_are_one_run(self):
        forms = ("table", "json", "csv")
        whole = [self.berth(*self.study, "--seeds", 2, "-o", form, STUDY).stdout for form in forms]
        for count in (1, 3, 9):  # the last has a shard with no run
            shards = [self.shard(f"{index}/{count}") for index in reversed(range(count))]
            merged = [self.berth("compare", "--merge", *shards, "-o", f).stdout for f in forms]
            self.assertEqual(merged, whole)

    def test_the_log_of_the_indexed_job_is_only_csv(self):
        failing = self.write([pool("main", 1, {"cpu": 1}), own(
            "Scenario", "s", steps=[{"expect": {"summary": {"pods": {"Running": 1}}}}])])
        (self.dir / "shards").mkdir()
        self.write(self.berth("compare", *TIMINGS, "--shard", "0/1", failing).stdout,
                   "shards/0.json")
        example = (SOURCE / "examples/indexed-job/job.yaml").read_text()
        line = re.search(r"command: \[sh, -c, berth (.*)\]", example)[1]
        line = line.replace("/shards", "shards").replace("/dev/", "")
        log = subprocess.run(["sh", "-c", f'"$0" {line}', BERTH], cwd=self.dir, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=True).stdout
        self.assertEqual(log, self.berth("compare", *TIMINGS, "-o", "csv", failing).stdout)
        self.assertIn("an expectation failed", (self.dir / "termination-log").read_text())

    def test_the_input_may_lie_elsewhere(self):
        moved = self.write(STUDY.read_text())
        self.berth("compare", "--merge", self.shard("0/2"), self.shard("1/2", path=moved))

    def test_only_all_shards_of_one_study_are_taken(self):
        first, second = self.shard("0/2"), self.shard("1/2")
        edited = self.write(STUDY.read_text().replace("count: 8", "count: 9"))
        short = json.loads(second.read_text())
        short["runs"].pop()
        for others, message in (
            ([], "1 shard missing: 1/2"),
            ([second, first], "shard 0/2 is given twice"),
            ([self.shard("1/3")], "the number of shards differs"),
            ([self.shard("1/2", "--seeds", 3)], "--seeds differs"),
            ([self.shard("1/2", "--vary", "seed=0", "--seeds", 1)], "--vary differs"),
            ([self.shard("1/2", "--stock")], "the input or its settings differs"),
            ([self.shard("1/2", path=edited)], "the input or its settings differs"),
            ([self.write(second.read_text()[:-9], "cut.json")], "cut.json: not the whole output"),
            ([self.write(json.dumps(short), "short.json")], "short.json: not the whole output"),
            ([self.write("", "empty.json")], "empty.json: not the whole output"),
            (["absent.json"], "absent.json"),
        ):
            with self.subTest(message):
                done = self.berth("compare", "--merge", first, *others, status=2)
                self.assertIn(message, done.stderr)
                self.assertEqual(done.stdout, "")
