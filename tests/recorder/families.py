"""The families of random scripts that record_histories.py plays.

Durations are drawn from sets whose sums seldom meet, since a tie is a race.
"""

from __future__ import annotations

from collections.abc import Callable

from histories import VERSIONS, containers
from kube import Json
from kubelet import READY_AFTER, RUN_FOR
from objects import expr, make, match, priority_class, some, taint
from scripts import Script

DISRUPTED: Json = {"onPodConditions": [{"type": "DisruptionTarget", "status": "True"}]}
FORGIVING = {"rules": [{"action": "Ignore", **DISRUPTED}]}


def exit_codes(operator: str, *values: int) -> Json:
    return {"onExitCodes": {"operator": operator, "values": list(values)}}


class Jobs(Script):
    """One Job on one node, disturbed in several ways."""

    VARIANTS = tuple(
        "plain indexed policy perindex success suspend deadline poddeadline preempt policy".split()
    )
    SHARE = 62

    def begin(self, pod: Json | None = None, is_full: bool = False, **spec: object) -> None:
        width = self.pick(1, 2, 2, 3)
        self.spec: Json = {
            "parallelism": width,
            "completions": width * self.pick(2, 3, 4) + self.pick(0, 1),
            "backoffLimit": self.pick(0, 1, 2, 3, None, None),
            "podReplacementPolicy": self.pick(None, None, "Failed", "TerminatingOrFailed"),
            **spec,
        }
        if self.spec.get("podFailurePolicy"):
            self.spec["podReplacementPolicy"] = None
        self.add_node(width if is_full else 20)
        notes = self.timing((0, 0, 0, 12), (33, 47, 64))
        template = self.template("app", **(pod or {}))
        self.apply(self.workload("Job", "app", template, notes, **self.spec))

    def disturb(self, *ways: Callable[[], None], times: int = 3) -> None:
        for _ in range(times):
            self.wait(8, 30)
            self.pick(*ways)()
        self.wait(100)

    def lose_pod(self) -> None:
        self.touch_pod(state="Ready")

    def drain(self) -> None:
        self.do({"drain": self.node(0)})
        self.wait(6, 30)
        self.patch(self.node(0), unschedulable=False)

    def taint_node(self) -> None:
        self.patch(self.node(0), taints=[taint("repair", effect="NoExecute")])
        self.wait(6, 30)
        self.patch(self.node(0), taints=None)

    def widen(self) -> None:
        self.change("app", parallelism=self.pick(0, 1, 1, 2, 3, 4))

    def resize(self) -> None:
        size = self.pick(2, 3, 4, 5)
        self.change("app", parallelism=size, completions=size)

    def pause(self) -> None:
        self.change("app", suspend=True)
        self.wait(6, 40)
        self.change("app", suspend=False)

    def intrude(self) -> None:
        name = f"urgent{len(self.kinds)}"
        pod = self.template(name, priorityClassName=self.scope, restartPolicy="Never")
        self.kinds[name], self.annotations[name] = "Pod", self.timing((0,), (19, 29))
        meta = {**pod["metadata"], "namespace": self.scope, "annotations": self.annotations[name]}
        self.apply(make("v1", "Pod", name, meta, spec=pod["spec"]))
        self.wait(40)

    def failure_policy(self, *actions: str) -> Json:
        killed = (exit_codes("In", 137), exit_codes("NotIn", 1))
        spared = (exit_codes("In", 1, 42), exit_codes("NotIn", 137))
        causes = [DISRUPTED, self.pick(*killed, *killed, *spared)]
        causes = self.pick(causes, causes, causes[::-1], causes[:1], causes[1:])
        return {"rules": [{"action": self.pick(*actions), **cause} for cause in causes]}

    def any_mode(self) -> str | None:
        return self.pick(None, None, "Indexed")

    def plain(self) -> None:
        sizes: list[Json] = [{}, {}, {"completions": None}]
        self.begin(**self.pick(*sizes))
        self.disturb(self.lose_pod, self.lose_pod, self.widen, self.widen, self.drain, times=4)

    def indexed(self) -> None:
        if self.chance(0.5):
            self.begin(completionMode="Indexed", parallelism=3, completions=3)
            self.disturb(self.lose_pod, self.resize, self.resize)
        else:
            self.begin(completionMode="Indexed")
            self.disturb(self.lose_pod, self.lose_pod, self.widen, self.taint_node, times=4)

    def policy(self) -> None:
        rules = self.failure_policy("Ignore", "Ignore", "Ignore", "Count", "FailJob")
        limit = self.pick(0, 1, 2, 3, 4)
        self.begin(podFailurePolicy=rules, backoffLimit=limit, completionMode=self.any_mode())
        self.disturb(self.lose_pod, self.drain, self.taint_node)

    def perindex(self) -> None:
        self.begin(
            completionMode="Indexed",
            backoffLimit=None,
            backoffLimitPerIndex=self.pick(0, 1, 1, 2),
            maxFailedIndexes=self.pick(None, None, 0, 1, 2),
            podFailurePolicy=self.pick(None, self.failure_policy("Ignore", "FailIndex", "Count")),
        )
        self.disturb(self.lose_pod, self.lose_pod, self.lose_pod, self.drain, times=4)

    def success(self) -> None:
        rules: list[Json] = [
            {"succeededCount": self.pick(1, 2, 4)},
            {"succeededIndexes": self.pick("0", "1-2", "0,3")},
            {"succeededIndexes": "1-4", "succeededCount": self.pick(1, 2, 3)},
        ]
        policy = {"rules": self.draw.sample(rules, self.pick(1, 1, 2))}
        self.begin(completionMode="Indexed", completions=6, successPolicy=policy, backoffLimit=3)
        self.disturb(self.lose_pod, self.lose_pod, self.widen, times=2)

    def suspend(self) -> None:
        is_held = self.chance(0.4)
        deadline = self.seconds(0, 55, 85) or None
        self.begin(suspend=is_held, activeDeadlineSeconds=deadline, completionMode=self.any_mode())
        if is_held:
            self.wait(10, 60)
            self.change("app", suspend=False)
        self.disturb(self.pause, self.pause, self.lose_pod)

    def deadline(self) -> None:
        self.begin(activeDeadlineSeconds=self.seconds(55, 85, 115), backoffLimit=None)
        self.disturb(self.lose_pod, self.widen, self.drain, times=2)

    def poddeadline(self) -> None:
        self.begin(
            {"activeDeadlineSeconds": self.seconds(14, 23, 23, 39)},
            backoffLimit=self.pick(1, 2, 3, 4),
            parallelism=self.pick(1, 1, 2),
            podFailurePolicy=self.pick(None, self.failure_policy("Ignore", "Count", "FailJob")),
        )
        self.wait(40)
        self.disturb(self.lose_pod, self.widen, times=1)

    def preempt(self) -> None:
        self.setting.append(priority_class(self.scope, 1000))
        self.begin(is_full=True, podFailurePolicy=self.pick(None, FORGIVING))
        self.disturb(self.intrude, times=2)


class Readiness(Script):
    """Rollouts whose pods get ready late or never. But for a DaemonSet, a node shows a version."""

    VARIANTS = tuple(
        "deployment statefulset daemonset paused partition surge deployment cost orphan".split()
    )
    SHARE = 54
    SPACING = 4.0

    def begin(self, kind: str, **spec: object) -> None:
        if kind == "DaemonSet":
            for _ in range(self.pick(2, 3, 4)):
                self.add_node()
        else:
            self.by.append("node")
            for version in range(VERSIONS):
                self.add_node(only=version)
        later = (self.duration(17, 24), self.duration(0, 17, 24), None, "never")
        self.ready_after = [self.pick(None, self.duration(0, 17)), self.pick(*later[:3])]
        self.ready_after.append(self.pick(*later, "never"))
        self.version = 0
        template = self.template("app")
        if self.ready_after[0]:
            template["metadata"]["annotations"] = {READY_AFTER: self.ready_after[0]}
        size = self.sized(kind, self.pick(2, 3, 4, 5) if kind == "Deployment" else self.pick(2, 3))
        least = self.seconds(0, 0, 13)  # the controllers add a second, which would undo the pace
        spec.update(size, minReadySeconds=least - (self.pace < 0) if least else None)
        self.apply(self.workload(kind, "app", template, self.timing((0, 21)), **spec))
        self.wait(10, 40)

    def go_on(self, *ways: Callable[[], None], times: int = 3) -> None:
        for _ in range(times):
            self.wait(15, 55)
            self.pick(*ways)()
        self.wait(80)

    def roll(self) -> None:
        self.version = (self.version + self.pick(1, 1, 2)) % VERSIONS
        meta = {"annotations": {READY_AFTER: self.ready_after[self.version]}}
        self.change("app", template={"metadata": meta, "spec": containers(self.version)})

    def scale(self) -> None:
        most = 7 if self.kinds["app"] == "Deployment" else 4
        self.change("app", replicas=self.draw.randint(1, most))

    def some_pod(self) -> dict[str, str]:
        if self.kinds["app"] == "StatefulSet":
            return {"name": f"app-{self.pick(0, 1, 2)}"}
        if self.kinds["app"] == "DaemonSet":
            return {"state": "Unready"}
        return {"state": self.pick("Ready", "Unready"), "node": f"node-{self.version}"}

    def lose_pod(self) -> None:
        self.touch_pod(None, **self.some_pod())

    def rolling(self) -> Json:
        surge = self.pick(0, 1, 2, "25%", "100%")
        unavailable = self.pick(0, 1, 2, "25%", "50%") or int(surge == 0)
        return {"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}}

    def deployment(self) -> None:
        strategy = {"type": "Recreate"} if self.chance(0.15) else self.rolling()
        self.begin("Deployment", strategy=strategy)
        self.roll()
        self.go_on(self.roll, self.scale, self.lose_pod)

    def paused(self) -> None:
        self.begin("Deployment", strategy=self.rolling())
        if self.chance(0.6):
            self.roll()
            self.wait(6, 25)
        self.change("app", paused=True)
        for act in self.draw.sample([self.roll, self.scale, self.scale, self.lose_pod], 3):
            self.wait(10, 30)
            act()
        self.go_on(lambda: self.change("app", paused=False), times=1)

    def begin_set(self, **spec: object) -> None:
        order = self.pick("OrderedReady", "OrderedReady", "Parallel")
        self.begin("StatefulSet", podManagementPolicy=order, **spec)
        self.roll()

    def statefulset(self) -> None:
        self.begin_set()
        self.go_on(self.roll, self.scale, self.lose_pod)

    def partition(self) -> None:
        def strategy(*choices: int) -> Json:
            return {"type": "RollingUpdate", "rollingUpdate": {"partition": self.pick(*choices)}}

        def move() -> None:
            self.change("app", updateStrategy=strategy(0, 0, 1, 2))

        self.begin_set(updateStrategy=strategy(1, 1, 2, 3))
        self.go_on(move, move, self.scale, self.lose_pod, self.lose_pod, self.roll, times=4)

    def roll_daemons(self, **limits: object) -> None:
        self.begin("DaemonSet", updateStrategy={"rollingUpdate": limits})
        self.roll()
        self.go_on(self.roll, self.lose_pod, times=2)

    def daemonset(self) -> None:
        self.roll_daemons(maxUnavailable=self.pick(1, 1, 2, "40%"))

    def surge(self) -> None:
        self.roll_daemons(maxUnavailable=0, maxSurge=self.pick(1, 1, 2, "40%", "100%"))

    def cost(self) -> None:
        """A node holds one pod, and so shows which one went."""
        self.by.append("node")
        for _ in range(5):
            self.add_node(1)
        template = self.template("app", **self.in_order())
        self.apply(self.workload("Deployment", "app", template, self.timing((0, 21)), replicas=4))
        self.wait(25)
        for number, cost in enumerate(self.draw.sample([-100, -5, 1, 7, 30, 1000], 4)):
            self.wait(5)
            note = {"controller.kubernetes.io/pod-deletion-cost": str(cost)}
            self.touch_pod({"annotations": note}, node=f"node-{number}")
        for replicas in self.pick((3, 1), (5, 4, 2), (2, 3, 2), (5, 3, 1)):
            self.wait(8, 35)
            self.change("app", replicas=replicas)
        self.wait(40)

    def orphan(self) -> None:
        kind = self.pick("Deployment", "Deployment", "DaemonSet")
        self.begin(kind)
        self.touch_pod({"labels": {"owned": "no"}}, state="Ready")
        self.go_on(self.roll, self.roll if kind == "DaemonSet" else self.scale, times=2)


class Evictions(Script):
    """Drains under budgets, and NoExecute taints. Each workload has room of its own."""

    VARIANTS = ("drain", "unhealthy", "taints", "drain", "unhealthy", "taints", "budgets")
    SHARE = 32

    def begin(self, kind: str, tolerations: list[Json] | None = None) -> list[Json]:
        self.by.append("node")
        room = 1 if kind == "StatefulSet" else self.pick(2, 3)
        for _ in range(4 if kind == "StatefulSet" else 3):
            self.add_node(room)
        self.size = room + self.pick(1, 2)
        template = self.template("app", **self.in_order(), tolerations=tolerations)
        size = self.sized(kind, self.size)
        objects = [self.workload(kind, "app", template, self.timing((0, 19, 29)), **size)]
        if self.chance(0.25):
            objects.append(self.workload("DaemonSet", "agent", self.template("agent", 2), {}))
        return objects

    def limit(self) -> Json:
        least: Json = {"minAvailable": self.pick(1, self.size - 1, self.size - 1, self.size, "50%")}
        most: Json = {"maxUnavailable": self.pick(0, 1, 1, 2, "34%")}
        return {"minAvailable": None, "maxUnavailable": None, **self.pick(least, most)}

    def budget(self, name: str = "budget", **spec: object) -> Json:
        body: Json = {"selector": match(app="app"), **self.limit(), **spec}
        meta = {"namespace": self.scope}
        return make("policy/v1", "PodDisruptionBudget", name, meta, spec=some(**body))

    def rebudget(self) -> None:
        self.patch(f"poddisruptionbudget/{self.scope}/budget", **self.limit())

    def drain_in_turn(self) -> None:
        first, second = self.pick((0, 1), (0, 1), (1, 0), (0, 2))
        self.wait(8, 60)
        self.do({"drain": self.node(first)})
        later: list[Callable[[], None]] = [
            lambda: self.do({"drain": self.node(second)}),
            lambda: self.patch(self.node(first), unschedulable=False),
            self.rebudget,
        ]
        for act in self.draw.sample(later, 3):
            self.wait(20, 55)
            act()
        self.wait(70)

    def drain(self) -> None:
        kind = self.pick("Deployment", "Deployment", "Deployment", "StatefulSet", "Job")
        self.apply(*self.begin(kind), self.budget())
        self.drain_in_turn()

    def unhealthy(self) -> None:
        objects = self.begin("Deployment")
        template = self.template("sick", 1, **self.in_order())
        notes = {READY_AFTER: "never"}
        sick = self.workload("Deployment", "sick", template, notes, replicas=self.pick(1, 1, 2))
        both = {"matchExpressions": [expr("app", "In", "app", "sick")]}
        policy = self.pick(None, "IfHealthyBudget", "AlwaysAllow")
        self.apply(*objects, sick, self.budget(selector=both, unhealthyPodEvictionPolicy=policy))
        self.drain_in_turn()

    def budgets(self) -> None:
        self.apply(*self.begin("Deployment"), self.budget(), self.budget("other"))
        self.wait(35)
        self.do({"drain": self.node(0)})
        self.wait(20, 30)
        self.patch(f"poddisruptionbudget/{self.scope}/other", selector=match(app="other"))
        self.wait(70)

    def taints(self) -> None:
        short, long = self.toleration("a", 23, 37), self.toleration("b", 52)
        bears = self.pick([short], [short, long], [short, long], [self.toleration("a"), long])
        kind = self.pick("Deployment", "Deployment", "StatefulSet", "Job")
        self.apply(*self.begin(kind, tolerations=bears), self.budget())
        for keys in self.pick(("a", "", "b"), ("b", "ab", ""), ("a", "ab", "b"), ("ab", "c", "")):
            self.wait(12, 32)
            self.patch(self.node(0), taints=[taint(key, effect="NoExecute") for key in keys])
        self.wait(30, 60)
        self.patch(self.node(1), taints=[taint(self.pick("a", "b", "c"), effect="NoExecute")])
        self.wait(80)


class Outages(Script):
    """Nodes that stop reporting. A play has its own zones, and a node that stays up.

    The node controller looks every 5 s. The collector of pods looks every 20 s, and gives a deleted
    node 40 s to come back.
    """

    VARIANTS: tuple[str, ...] = ("recover", "delete", "outofservice", "zone", "recover")
    CONTROLLERS = (*Script.CONTROLLERS, "nodelifecycle", "podgc")
    SHARE = 25
    SPACING = 2.0
    PATIENCE = 0
    LAG = 10

    def tenant(self, kind: str, version: int, size: int, notes: Json | None = None) -> Json:
        name = kind.lower()
        if kind == "DaemonSet":
            return self.workload(kind, name, self.template(name, version), {})
        keys = ("node.kubernetes.io/unreachable", "node.kubernetes.io/not-ready")
        bears = [self.toleration(key, self.bears) for key in keys] if self.bears != 300 else None
        template = self.template(name, version, **self.in_order(), tolerations=bears)
        spec = self.sized(kind, size)
        if kind == "Job":
            ignore = {"podFailurePolicy": FORGIVING}
            rules: list[Json] = [{}, {}, {"podReplacementPolicy": "Failed"}, ignore]
            spec.update(self.draw.choice(rules), backoffLimit=self.pick(0, 6, 6))
        return self.workload(kind, name, template, notes or {}, **spec)

    def begin(self, *bears: int, run_for: int = 0) -> None:
        self.bears = self.pick(*bears)
        room = self.pick(1, 2)
        for _ in range(3):
            self.add_node(room, zone="a")
        kinds = self.draw.sample(["Deployment", "StatefulSet", "Job", "DaemonSet"], VERSIONS)
        self.apply(
            *(
                self.tenant(kind, version, 1, {RUN_FOR: self.duration(run_for)})
                if kind == "Job" and run_for
                else self.tenant(kind, version, self.pick(2, 3))
                for version, kind in enumerate(kinds)
            )
        )
        self.wait(15)

    def each(self, verb: str, *numbers: int) -> None:
        self.do(*({verb: self.node(number)} for number in numbers))
        if verb == "recover":
            self.look_away(self.LAG)

    def fail_together(self, first: int, *others: int) -> None:
        """A node's taint races with the finding that too many are down, unless the rate forbids."""
        self.each("fail", first)
        self.wait(5)
        self.each("fail", *others)

    def fail_for_a_while(self) -> None:
        """Until before it is noticed, before its pods are evicted, or after."""
        self.each("fail", 0)
        evicted = 50 + self.bears + 60
        self.wait(self.pick(25, evicted, evicted, 75 if self.bears >= 60 else evicted))

    def recover(self) -> None:
        self.begin(20, 20, 60, 60, 60, 300, run_for=self.pick(0, 45))
        self.fail_for_a_while()
        self.each("recover", 0)
        self.wait(90)

    def give_up(self, command: Json) -> None:
        self.begin(20, 60)
        if self.chance(0.75):
            self.fail_for_a_while()
        self.do(command)
        self.look_away(110)
        self.wait(130)

    def delete(self) -> None:
        self.give_up({"delete": self.node(0)})

    def outofservice(self) -> None:
        self.give_up({"fail": self.node(0), "outOfService": True})

    def zone(self) -> None:
        self.bears = 20
        size, down = self.pick((4, 2), (4, 3), (5, 3), (6, 3), (3, 3), (4, 4))
        for _ in range(size):
            self.add_node(1, zone="a")
        self.add_node(zone="b")
        self.apply(self.tenant("Deployment", 0, size))
        self.wait(15)
        self.fail_together(*range(down))
        self.wait(140)
        self.each("recover", 0)
        self.wait(80)


class Blackouts(Outages):
    """Every node stops. That is a fact about the whole cluster, so all scripts keep one time."""

    VARIANTS = ("all",)
    SHARE = 6
    SPACING = 0.0

    def all(self) -> None:
        self.begin(20, 70)
        self.wait(10)
        self.fail_together(0, 1, 2)
        self.wait(100)
        self.each("recover", 0, 1, 2)
        self.wait(25)
        self.each("fail", 0)
        self.wait(40)
        self.fail_together(1, 2)
        self.wait(100)
        self.each("recover", 0, 2)
        self.wait(130)


class CronJobs(Script):
    """One CronJob. Its steps keep clear of the full minute, at which all Jobs are made at once."""

    VARIANTS = ("allow", "forbid", "replace", "forbid")
    CONTROLLERS = (*Script.CONTROLLERS, "cronjob", "garbagecollector")
    SHARE = 21
    SPACING = 0.0
    PATIENCE = 15
    LAG = 8
    ON_THE_CLOCK = True

    def write(self, policy: str, *run_for: int) -> None:
        self.add_node()
        notes = self.timing((0,), run_for)
        job = self.workload("Job", "app", self.template("app"), notes, backoffLimit=0)
        self.kinds["app"] = "CronJob"
        is_held = self.chance(0.15)
        spec = some(
            schedule=self.pick("*", "*", "*/1", "*/2", "1-59/2") + " * * * *",
            timeZone=self.pick(None, "Etc/UTC"),
            concurrencyPolicy=policy,
            suspend=is_held,
            startingDeadlineSeconds=self.seconds(0, 0, 15, 100) or None,
            successfulJobsHistoryLimit=self.pick(None, 0, 1, 2),
            failedJobsHistoryLimit=self.pick(None, 0, 2),
            jobTemplate={"metadata": {"annotations": notes}, "spec": job["spec"]},
        )
        self.apply(make("batch/v1", "CronJob", "app", {"namespace": self.scope}, spec=spec))
        for minute in range(1, 6):
            self.now = 60 * minute + self.draw.randint(-3, 2)
            if self.chance(0.6 if is_held else 0.25):
                is_held = not is_held
                self.change("app", suspend=is_held)
            elif self.chance(0.3):
                self.touch_pod(state="Ready")
        self.now = 360

    def allow(self) -> None:
        self.write("Allow", 16, 44, 76, 136)

    def forbid(self) -> None:
        self.write("Forbid", 44, 83, 98, 143)

    def replace(self) -> None:
        self.write("Replace", 44, 83, 143)


FAMILIES: dict[str, type[Script]] = {
    family.__name__.lower(): family
    for family in (Jobs, Readiness, Evictions, Outages, Blackouts, CronJobs)
}
