"""CronJobs and autoscalers: the end of a run, a model that never sleeps, restarts and the API."""

import contextlib
import datetime
import json
import math
import random
import sqlite3
import time

from harness import SOURCE, BerthTest, job, own
from kube import BATCH, DEPLOYMENTS, JOBS, KubeTest, condition, deployment, member, names
from kube import needs_kubectl, nodes, patch

CRON_JOBS = f"{BATCH}/namespaces/default/cronjobs"
V1, V2 = (f"/apis/autoscaling/v{n}/namespaces/default/horizontalpodautoscalers" for n in (1, 2))
SYNC = 15


def cron_job(schedule="* * * * *", run_for="90s", meta=None, **spec):
    template = {"metadata": {"annotations": {"berth.sim/run-for": run_for}},
                "spec": job("", {"cpu": 1})["spec"]}
    return {"apiVersion": "batch/v1", "kind": "CronJob",
            "metadata": {"name": "sweep", **(meta or {})},
            "spec": {"schedule": schedule, "jobTemplate": template, **spec}}


def autoscaler(name="web", percent=50, **spec):
    cpu = {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": percent}}
    target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": name}
    return {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler",
            "metadata": {"name": name},
            "spec": {"scaleTargetRef": target, "metrics": [{"type": "Resource", "resource": cpu}],
                     "maxReplicas": 40, **spec}}


def using(cores):
    return {"annotations": {"berth.sim/cpu-used": str(cores)}}


class TheEndOfARun(BerthTest):
    def test_they_do_not_keep_it_going(self):
        path = self.write([nodes(), cron_job(), autoscaler(), deployment("web", meta=using(3))])
        self.assertIn("give --until", self.berth("run", "--strict", path).stderr)
        self.assertEqual(self.json("run", path)["time"], 0)
        self.assertEqual(self.berth("run", "--until", "1h", path).stderr, "")

    def test_they_act_while_other_work_lasts(self):
        sweep = cron_job()
        sweep["spec"]["jobTemplate"]["spec"].update(activeDeadlineSeconds=999,
                                                    ttlSecondsAfterFinished=999)
        work = job("work", {}, meta={"annotations": {"berth.sim/run-for": "200s"}})
        work["spec"]["activeDeadlineSeconds"] = 86400
        result = self.json("run", self.write([nodes(), sweep, work]))
        self.assertEqual((result["time"], result["summary"]["bindings"]),
                         (200, {"Running": 2, "Finished": 2}))

    def test_an_autoscaler_at_rest_does_nothing(self):
        path = self.write([nodes(), autoscaler(), deployment("web", meta=using(3))])
        self.berth("run", "--until", "36500d", "--events", "events.jsonl", path, timeout=60)
        last = json.loads((self.dir / "events.jsonl").read_text().splitlines()[-1])
        self.assertLess(last["at"], 600)


class Warnings(BerthTest):
    def said(self, *objects, status=0):
        return self.berth("run", "--until", "5m", self.write([nodes(), *objects]),
                          status=status).stderr

    def test_what_an_autoscaler_cannot_read(self):
        web, with_memory = deployment("web", 4, meta=using(0)), autoscaler()
        memory = {"name": "memory", "target": {"type": "AverageValue", "averageValue": "1Gi"}}
        with_memory["spec"]["metrics"].append({"type": "Resource", "resource": memory})
        self.assertIn("it does not scale down", self.said(web, with_memory))
        twin = {**autoscaler(), "metadata": {"name": "twin"}}
        self.assertIn("the same target", self.said(web, autoscaler(), twin))
        web["spec"]["template"]["spec"]["containers"].append({"name": "side", "image": "app"})
        self.assertIn("no request for cpu", self.said(web, autoscaler()))

    def test_only_a_dumps_cron_job_may_be_broken(self):
        for field, value, fault in (("priorityClassName", "high", "no PriorityClass with name"),
                                    ("restartPolicy", "Always", "restartPolicy: Required")):
            for meta, status in (({}, 2), ({"uid": "a"}, 0)):
                sweep = cron_job(meta=meta)
                sweep["spec"]["jobTemplate"]["spec"]["template"]["spec"][field] = value
                self.assertEqual(self.said(sweep, status=status).count(fault), 1)

    def test_an_autoscaler_whose_target_never_comes(self):
        self.assertIn("has no Deployment web", self.said(autoscaler(), deployment("wbe")))
        late = deployment("web", meta={"annotations": {"berth.sim/arrive-at": "1m"}})
        self.assertEqual(self.said(autoscaler(), late), "")

    def test_jobs_that_never_end(self):
        sweep = cron_job()
        self.assertEqual(self.said(sweep), "")
        del sweep["spec"]["jobTemplate"]["metadata"]
        self.assertIn("its Jobs pile up", self.said(sweep))

    def test_what_belongs_in_the_job_template(self):
        for meta in ({"annotations": {"berth.sim/run-for": "1m"}},
                     {"labels": {"kueue.x-k8s.io/queue-name": "a"}}):
            self.assertIn("spec.jobTemplate.metadata", self.said(cron_job(meta=meta)))


class Model:
    """Kubernetes' rules, applied at every sync to pods of one core that are all ready."""

    def __init__(self, spec, replicas):
        self.spec, self.replicas, self.now = spec, replicas, 0
        self.recommended, self.changes = [(0, replicas)], []

    def recent(self, history, seconds):
        return [value for at, value in history if at > self.now - seconds]

    def limit(self, rules, sign):
        if rules["selectPolicy"] == "Disabled":
            return self.replicas
        limits = []
        for policy in rules["policies"]:
            start = self.replicas - sum(self.recent(self.changes, policy["periodSeconds"]))
            scaled = (math.ceil if sign > 0 else int)(start * (1 + sign * policy["value"] / 100))
            limits.append(start + sign * policy["value"] if policy["type"] == "Pods" else scaled)
        furthest, nearest = (max, min) if sign > 0 else (min, max)
        chosen = (furthest if rules["selectPolicy"] == "Max" else nearest)(limits)
        return furthest(chosen, self.replicas)

    def normalize(self, wanted):
        if "behavior" not in self.spec:
            highest = max([wanted, *self.recent(self.recommended, 300)])
            return min(highest, max(2 * self.replicas, 4))
        up, down = (self.spec["behavior"][key] for key in ("scaleUp", "scaleDown"))
        least = min([wanted, *self.recent(self.recommended, up["stabilizationWindowSeconds"])])
        most = max([wanted, *self.recent(self.recommended, down["stabilizationWindowSeconds"])])
        stable = min(max(self.replicas, least), most)
        return max(min(stable, self.limit(up, 1)), self.limit(down, -1))

    def sync(self, cores):
        self.now += SYNC
        ratio = cores * 100 // self.replicas / 50
        wanted = self.replicas if 0.9 <= ratio <= 1.1 else math.ceil(ratio * self.replicas)
        least, most = self.spec["minReplicas"], self.spec["maxReplicas"]
        desired = min(max(self.normalize(wanted), least), most)
        self.recommended.append((self.now, wanted))
        self.changes.append((self.now, desired - self.replicas))
        self.replicas = desired


def random_rules(dice):
    policies = [{"type": kind, "value": dice.choice(values),
                 "periodSeconds": dice.choice([1, 15, 40, 60, 200])}
                for kind, values in (("Pods", [1, 3]), ("Percent", [10, 50, 200]))]
    return {"stabilizationWindowSeconds": dice.choice([0, 20, 60, 300]),
            "selectPolicy": dice.choice(["Max", "Max", "Min", "Min", "Disabled"]),
            "policies": dice.sample(policies, dice.randint(1, 2))}


def random_history(seed):
    """An input whose steps change the use, and expect what the model has after each sync."""
    dice = random.Random(seed)
    scaler = autoscaler(minReplicas=dice.randint(1, 3))
    if seed % 4:
        scaler["spec"]["behavior"] = {key: random_rules(dice) for key in ("scaleUp", "scaleDown")}
    cores, model, steps = dice.randint(0, 25), Model(scaler["spec"], dice.randint(3, 9)), []
    objects = [nodes(1, 50), scaler, deployment("web", model.replicas, meta=using(cores))]
    for _ in range(200):
        model.sync(cores)
        steps.append({"at": model.now,
                      "expect": {"binding": "web-deployment", "replicas": model.replicas}})
        if dice.random() < 0.06:
            cores = dice.randint(0, 25)
            steps.append({"at": model.now + dice.choice([0, 7]),
                          "patch": {"target": "deploy/web", "merge": {"metadata": using(cores)}}})
    return [*objects, own("Scenario", "history", steps=steps)]


class Sleeping(BerthTest):
    def test_skipped_syncs_change_nothing(self):
        for seed in range(60):
            with self.subTest(seed):
                self.berth("run", "--strict", "--summary", self.write(random_history(seed)))


class Restarts(KubeTest):
    def check(self, path, every):
        """A server that goes on from a run's database, and is killed often, has its events."""
        self.database.unlink(missing_ok=True)
        end = self.json("run", "--events", "events.jsonl", path)["time"]
        self.berth("run", "--db", self.database, "--until", every, path)
        for _ in range(every, end, every):
            server = self.serve()
            server.command({"advance": min(every, end - server.get("/v1/state")["time"])})
            server.kill()
        server = self.serve()
        lines = (self.dir / "events.jsonl").read_text().splitlines()
        self.assertEqual(server.get("/v1/events?after=0&limit=10000")["items"],
                         list(map(json.loads, lines)))
        self.assert_replays(server)
        self.assertEqual(server.stop(), 0)

    def test_cron_jobs(self):
        for path in sorted(SOURCE.glob("tests/scenarios/cron/*.yaml")):
            with self.subTest(path.stem):
                self.check(path, self.json("run", path)["time"] // 7)

    def test_autoscalers(self):
        for seed in range(4):
            with self.subTest(seed):
                self.check(self.write(random_history(seed)), 250)

    def test_what_an_earlier_berth_only_stored(self):
        """It kept no status, and checked nothing."""
        broken = cron_job("59 23 * * *", meta={"name": "broken"})
        self.berth("run", "--db", self.database, self.write([nodes(), cron_job(), broken]))
        with contextlib.closing(sqlite3.connect(self.database)) as database, database:
            database.execute("UPDATE objects SET body = replace(json_remove(body, '$.status'), "
                             "'59 23', 'at midnight')")
        server = self.serve()
        server.command({"advance": "1m"})
        self.assertEqual(names(server.get(JOBS)), ["sweep-28401121"])


class Served(KubeTest):
    def starts_at(self, server):
        date = server.get("/v1/scenario")["items"][-1]["spec"]["startsAt"]
        self.assertEqual(server.get("/apis/berth.sim/v1/scenarios")["items"][0]["spec"]["startsAt"],
                         date)
        return datetime.datetime.fromisoformat(date.replace("Z", "+00:00")).timestamp()

    def test_a_server_records_its_date(self):
        server = self.serve([nodes(), cron_job()])
        date = self.starts_at(server)
        self.assertAlmostEqual(date, time.time(), delta=600)
        server.kill()
        server = self.serve()
        server.command({"advance": "1m"})
        self.assertEqual(names(server.get(JOBS)), [f"sweep-{int(date) // 60 + 1}"])
        self.assert_replays(server)

    def test_unless_a_dump_has_one(self):
        stored = cron_job(meta={"uid": "a", "creationTimestamp": "2001-09-09T01:46:40Z"})
        self.assertEqual(self.starts_at(self.serve([nodes(), stored])), 1e9)

    def test_a_manifest_over_a_stored_autoscaler_is_replayed(self):
        stored = {**autoscaler(behavior={}), "metadata": {"name": "web", "uid": "a"}}
        change = {**autoscaler(), "apiVersion": "autoscaling/v1", "spec": {"minReplicas": 3}}
        server = self.serve([change, nodes(), stored, deployment("web")])
        self.assertEqual(server.get(f"{DEPLOYMENTS}/web")["spec"]["replicas"], 3)
        self.assertEqual(server.get(f"{V2}/web")["spec"], {**stored["spec"], "minReplicas": 3})
        self.assert_replays(server)

    def test_a_cron_job_and_its_jobs(self):
        server = self.serve([nodes(), own("Scenario", "dated", startsAt="2030-01-01T00:00:00Z")])
        made = server.ask("POST", CRON_JOBS, cron_job(), 201)
        watch = self.watch(server, CRON_JOBS)
        watch.next()
        server.command({"advance": "160s"})
        first, second = (item["metadata"] for item in server.get(JOBS)["items"])
        status = watch.next()[1]["status"]
        self.assertEqual([job["uid"] for job in status.pop("active")], [second["uid"]])
        self.assertEqual(status, {"lastScheduleTime": "2030-01-01T00:02:00Z",
                                  "lastSuccessfulTime": "2030-01-01T00:02:30Z"})
        self.assertEqual(first["ownerReferences"][0]["uid"], made["metadata"]["uid"])
        self.assertEqual(first["annotations"]["batch.kubernetes.io/cronjob-scheduled-timestamp"],
                         "2030-01-01T00:01:00Z")
        server.ask("DELETE", f"{CRON_JOBS}/sweep?propagationPolicy=Orphan", status=422)
        server.ask("DELETE", f"{CRON_JOBS}/sweep")
        self.assertEqual(names(server.get(JOBS)), [])

    def test_the_copies_of_a_cron_job(self):
        server = self.serve(SOURCE / "tests/scenarios/cron/propagated.yaml",
                            "--set", "startsAt=2024-01-01T00:00:00Z")
        server.command({"advance": "31m"})
        for prefix, active in (("", 2), (member("east"), 1)):
            (sweep,) = server.get(prefix + CRON_JOBS)["items"]
            self.assertEqual(len(sweep["status"]["active"]), active)

    def test_an_autoscaler_in_both_versions(self):
        behavior = {"scaleDown": {"selectPolicy": "Disabled"}}
        server = self.serve([nodes(), autoscaler(maxReplicas=4, behavior=behavior),
                             deployment("web", meta=using(3))])
        server.command({"advance": "1m"})
        self.assertEqual(server.get(f"{DEPLOYMENTS}/web")["spec"]["replicas"], 4)
        new, old = server.get(f"{V2}/web"), server.get(f"{V1}/web")
        self.assertEqual(new["status"]["currentMetrics"][0]["resource"]["current"],
                         {"averageValue": "750m", "averageUtilization": 75})
        self.assertEqual(condition(new, "ScalingLimited")["reason"], "TooManyReplicas")
        self.assertEqual((old["spec"]["targetCPUUtilizationPercentage"],
                          old["status"]["currentCPUUtilizationPercentage"]), (50, 75))
        patch(server, f"{V1}/web", {"spec": {"targetCPUUtilizationPercentage": 70}})
        self.assertEqual(server.get(f"{V2}/web")["spec"],
                         autoscaler(percent=70, minReplicas=1, maxReplicas=4,
                                    behavior=behavior)["spec"])

    @needs_kubectl
    def test_kubectl(self):
        web = deployment("web", 6, meta=using(3))
        server = self.serve([nodes(), cron_job(), autoscaler(), web])
        server.command({"advance": "1m"})
        self.assertRegex(self.kubectl("get hpa"), r"web +Deployment/web +cpu: 50%/50% +1 +40 +6")
        self.assertRegex(self.kubectl("get all"), r"cronjob.batch/sweep +(\* ){5}.* false +1")
        self.assertIn("Active Jobs:", self.kubectl("describe cronjob sweep"))
        self.assertIn("ValidMetricFound", self.kubectl("describe hpa web"))
