"""Cases that were each written to probe one rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from kube import Json
from objects import (
    DISK,
    FIT,
    GI,
    GLOBAL_DEFAULT,
    GPU,
    HARD,
    HOSTNAME,
    HUGE,
    MI,
    PREFERRED,
    REQUIRED,
    SOFT,
    ZONE,
    budget,
    configuration,
    container,
    expr,
    finish,
    make,
    match,
    node,
    own,
    pod,
    probe,
    profile,
    service,
    some,
    spread,
    taint,
)

Directed = Iterator[tuple[str, list[Json]]]


def nodes(field: str, *values: Any) -> list[Json]:
    """n1, n2, ... that differ in one argument of node()."""
    return [node(f"n{i + 1}", **{field: value}) for i, value in enumerate(values)]


def zoned(*zones: str | None) -> list[Json]:
    return nodes("labels", *({} if zone is None else {ZONE: zone} for zone in zones))


def placed(*where: str, labels: Json | None = None, prefix: str = "p", **rest: Any) -> list[Json]:
    return [
        pod(f"{prefix}{i + 1}", on, None, labels or {"app": "web"}, **rest)
        for i, on in enumerate(where)
    ]


def cpu(amount: Any) -> Json:
    return {"cpu": amount}


def directed_resources() -> Directed:
    cpus = nodes("has", *map(cpu, ("999m", "1", "1001m", "1500m", "2", "2500m", "3")))
    sidecar = container(cpu("500m"), restartPolicy="Always")
    init, main = container(cpu("1500m")), container(cpu("500m"))
    yield "exact-fit", [*cpus, probe(cpu("1"))]
    yield "no-requests", [*cpus, pod("p1", "n2"), pod("p2", "n2"), probe()]
    yield "zero-requests", [*cpus, probe({"cpu": "0", "memory": "0"})]
    yield "limits-only", [*cpus, probe(containers=[container(None, {"cpu": "2", "memory": "1Gi"})])]
    yield "zero-request-with-limit", [*cpus, probe(containers=[container(cpu("0"), cpu("2"))])]
    yield "sidecar-before-init", [*cpus, probe(initContainers=[sidecar, init], containers=[main])]
    yield "sidecar-after-init", [*cpus, probe(initContainers=[init, sidecar], containers=[main])]
    yield "empty-init-beats-small-main", [
        *cpus,
        probe({"cpu": "10m", "memory": "1Mi"}, initContainers=[container()]),
    ]
    yield "overhead", [*cpus, probe(cpu("750m"), runtimeClassName="kata")]
    yield "overhead-alone", [
        *cpus,
        pod("p1", "n2", runtimeClassName="kata"),
        probe(runtimeClassName="light"),
    ]
    yield "sub-milli-rounds-per-container", [
        *cpus,
        probe(containers=[container(cpu("499.1m")), container(cpu("500.1m"))]),
    ]
    pod_level: dict[str, Json] = {
        "requests": {"resources": {"requests": cpu("2")}},
        "limits-alone": {"resources": {"limits": cpu("2")}},
        "limits-over-container": {
            "resources": {"limits": {"cpu": "2", "memory": "1Gi"}},
            "containers": [main],
        },
        "memory-alone": {
            "resources": {"requests": {"memory": "1Gi"}},
            "containers": [main, container()],
        },
        "overhead": {"resources": {"requests": cpu("1750m")}, "runtimeClassName": "kata"},
        "overhead-names-memory": {"resources": {"requests": cpu("1")}, "runtimeClassName": "light"},
    }
    for label, spec in pod_level.items():
        yield f"pod-level-{label}", [*cpus, pod("p1", "n7", **spec), probe(**spec)]
    for label, amount in {
        "exponent": "1E9",
        "plus": "+1G",
        "leading-dot": ".001T",
        "trailing-dot": "1000.M",
        "milli": "1000000000001m",
        "binary-fraction": "0.931322575Gi",
    }.items():
        sizes = ({"memory": m} for m in ("999999999", "1e9", "1000000001", "1Gi"))
        yield f"spelling-{label}", [*nodes("has", *sizes), probe({"memory": amount})]
    halves = [container({"memory": "499999999500m"}), container({"memory": "500000000500m"})]
    yield "half-bytes-add-before-rounding", [
        *nodes("has", {"memory": "1G"}, {}),
        probe(containers=halves),
    ]
    yield "huge-node", [
        *nodes("has", {"cpu": "1k", "memory": "1Pi"}, {"memory": "24Ti"}),
        probe({"memory": "5Ti"}),
    ]
    tenths = nodes("has", {"cpu": "1", "memory": "1000Mi"}, {"cpu": "1", "memory": "6000Mi"})
    yield "balance-in-doubles", [*tenths, probe({"cpu": "800m", "memory": "600Mi"})]
    overfull = [*nodes("has", {}, {}), pod("p1", "n1", cpu("5"))]
    yield "overfull-unrequested", [*overfull, probe({"memory": "1Gi"})]
    yield "overfull-requested", [*overfull, probe(cpu("1m"))]
    yield "finished-pods", [
        *nodes("has", {}, {}, {}),
        pod("p1", "n1", cpu("4"), phase="Succeeded"),
        pod("p2", "n2", cpu("4"), phase="Failed"),
        pod("p3", "n3", cpu("4"), phase="Pending"),
        probe(cpu("1")),
    ]
    yield "pod-count", [
        *nodes("has", {"pods": "0"}, {"pods": "1"}, {"pods": None}),
        pod("p1", "n2"),
        probe(),
    ]
    yield "node-lacks-cpu-or-memory", [
        *nodes("has", cpu(None), {"memory": None}, {"cpu": None, "memory": None}),
        probe(),
    ]
    everything = container(
        {"cpu": "5", "memory": "9Gi"}, {GPU: "1", HUGE: "2Mi", "hugepages-1Gi": "1Gi"}
    )
    yield "every-reason", [*nodes("has", {"pods": "0"}, {GPU: "1"}), probe(containers=[everything])]
    yield "zero-gpus", [
        *nodes("has", {}, {GPU: "1"}),
        probe(containers=[container(None, {GPU: "0"})]),
    ]
    yield "counts-sort-as-text", [
        *nodes("has", *[cpu("1")] * 10, *[{"memory": "1Gi"}] * 2),
        probe({"cpu": "2", "memory": "2Gi"}),
    ]
    partial = nodes("has", {}, {}, {})
    del partial[0]["status"]["allocatable"], partial[1]["status"]["allocatable"]["cpu"]
    yield "allocatable-defaults-whole", [*partial, probe(cpu("1"))]


def directed_storage() -> Directed:
    disks = nodes("has", {}, {DISK: "10G"}, {DISK: "10Gi"}, {DISK: "100Gi"})
    yield "exact-fit", [*disks, probe({DISK: "10Gi"})]
    yield "limits-only", [
        *disks,
        pod("p1", "n3", {DISK: "1"}),
        probe(containers=[container(None, {DISK: "10Gi"})]),
    ]
    yield "too-large", [*disks, pod("p1", "n4", {DISK: "60Gi"}), probe({DISK: "50Gi"})]


def directed_selector() -> Directed:
    fleet = nodes("labels", {"gen": "1"}, {"gen": "010"}, {"gen": "x"}, {"gen": ""}, {})

    def named(*names: str) -> Json:
        return {"matchFields": [expr("metadata.name", "In", name) for name in names]}

    def where(*args: str) -> Json:
        return {"matchExpressions": [expr(*args)]}

    for label, terms in {
        "empty-term": [{}],
        "empty-term-or-other": [{}, where("gen", "Exists")],
        "not-in-absent": [where("gen", "NotIn", "1")],
        "gt-is-decimal": [where("gen", "Gt", "9")],
        "lt-needs-number": [where("gen", "Lt", "11")],
        "gt-word": [where("gen", "Gt", "x")],
        "gt-word-or-other": [where("gen", "Gt", "x"), where("gen", "In", "", "1")],
        "one-name": [named("n2")],
        "two-names": [named("n2"), named("n4")],
        "unknown-name": [named("gone")],
        "names-conflict": [named("n1", "n2")],
        "name-and-label": [named("n5") | where("gen", "Exists")],
    }.items():
        yield label, [
            *fleet,
            probe(affinity={"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}),
        ]
    yield "empty-value", [*fleet, probe(nodeSelector={"gen": ""})]
    for label, term in {"empty": {}, "unmet": where("gen", "In", "7"), "name": named("n3")}.items():
        yield f"prefer-{label}", [
            *fleet,
            probe(affinity={"nodeAffinity": {PREFERRED: [{"weight": 5, "preference": term}]}}),
        ]
    arch = [
        node(f"n{i + 1}", None, {"kubernetes.io/arch": a}, taints=[taint("dedicated")])
        for i, a in enumerate(("amd64", "amd64", "arm64"))
    ]
    yield "runtime-class-scheduling", [*arch, probe(runtimeClassName="sandbox")]


def directed_taints() -> Directed:
    effects = nodes(
        "taints",
        *([taint("k", "v", e)] for e in ("NoSchedule", "NoExecute", "PreferNoSchedule")),
        [],
    )
    effects.append(node("n5", unschedulable=True))
    for label, toleration in {
        "everything": {"operator": "Exists"},
        "any-key-one-effect": {"operator": "Exists", "effect": "NoSchedule"},
        "any-effect": {"key": "k", "value": "v"},
        "empty-value-is-not-any": {"key": "k"},
        "zero-seconds": {
            "key": "k",
            "operator": "Exists",
            "effect": "NoExecute",
            "tolerationSeconds": 0,
        },
        "cordon": {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"},
    }.items():
        yield f"tolerate-{label}", [*effects, probe(tolerations=[toleration])]
    unready = nodes(
        "taints",
        *(
            [taint(f"node.kubernetes.io/{key}", "", effect)]
            for key in ("not-ready", "unreachable")
            for effect in ("NoExecute", "NoSchedule")
        ),
    )
    yield "default-tolerations", [*unready, probe()]
    other = {"key": "node.kubernetes.io/not-ready", "value": "other", "effect": "NoExecute"}
    yield "default-toleration-displaced", [*unready, probe(tolerations=[other])]
    yield "cordon-reported-first", [
        *nodes("taints", [taint("z", "1"), taint("a")], [taint("a")]),
        node("n3", unschedulable=True, taints=[taint("a")]),
        probe(),
    ]


def directed_ports() -> Directed:
    def listens(**port: Any) -> Json:
        return container(ports=[{"containerPort": 80, "hostPort": 80, **port}])

    bare = container(ports=[{"containerPort": 80}])
    users: dict[str, Json] = {
        "wildcard": {"containers": [listens()]},
        "address": {"containers": [listens(hostIP="192.0.2.1")]},
        "loopback": {"containers": [listens(hostIP="127.0.0.1")]},
        "udp": {"containers": [listens(protocol="UDP")]},
        "ipv6-any": {"containers": [listens(hostIP="::")]},
        "container-port": {"containers": [bare]},
        "host-network": {"containers": [bare], "hostNetwork": True},
        "init": {"initContainers": [listens()]},
        "sidecar": {"initContainers": [listens() | {"restartPolicy": "Always"}]},
        "host-network-sidecar": {
            "initContainers": [bare | {"restartPolicy": "Always"}],
            "hostNetwork": True,
        },
    }
    fleet = nodes("has", *[{}] * len(users))
    fleet += [pod(label, f"n{i + 1}", **spec) for i, (label, spec) in enumerate(users.items())]
    for label, spec in users.items():
        yield label, [*fleet, probe(**spec)]


def directed_spread() -> Directed:
    def web(*constraints: Json, labels: Json | None = None, **rest: Any) -> Json:
        rest |= some(topologySpreadConstraints=list(constraints) or None)
        return probe(labels=labels or {"app": "web"}, **rest)

    fleet = [*zoned("a", "a", "b", "c", None), *placed("n1", "n1", "n3", "n4", "n5")]
    yield "missing-label", [*fleet, web(spread(ZONE))]
    yield "probe-not-matching", [*fleet, web(spread(ZONE), labels={"app": "db"})]
    yield "min-domains-met", [*fleet, web(spread(ZONE, minDomains=3))]
    yield "min-domains-unmet", [*fleet, web(spread(ZONE, minDomains=4))]
    yield "no-node-has-key", [*fleet, web(spread("rack"))]
    yield "soft-missing-label", [*fleet, web(spread(ZONE, SOFT, 2), spread(HOSTNAME, SOFT))]
    yield "soft-no-node-has-key", [*fleet, web(spread("rack", SOFT))]
    selectors: dict[str, Json | None] = {"empty": {}, "absent": None}
    for label, selector in selectors.items():
        yield f"selector-{label}", [
            *fleet,
            web(*(spread(ZONE, when, labelSelector=selector) for when in (HARD, SOFT))),
        ]
    yield "other-namespace", [*fleet, web(spread(ZONE), namespace="team-a")]
    yield "match-label-keys", [
        *fleet,
        *placed("n3", labels={"app": "web", "rev": "2"}, prefix="q"),
        web(spread(ZONE, matchLabelKeys=["rev", "unset"]), labels={"app": "web", "rev": "2"}),
    ]
    barred: dict[str, Json] = {
        "taints": {"taints": [taint("k")]},
        "cordon": {"unschedulable": True},
    }
    for policy in ("Honor", "Ignore"):
        yield f"affinity-{policy.lower()}", [
            *fleet,
            web(spread(ZONE, nodeAffinityPolicy=policy), nodeSelector={ZONE: "a"}),
        ]
        for label, spec in barred.items():
            yield f"{label}-{policy.lower()}", [
                *fleet,
                node("n6", None, {ZONE: "d"}, **spec),
                web(spread(ZONE, nodeTaintsPolicy=policy)),
            ]
    yield "default-service", [*fleet, service("web", {"app": "web"}), web()]
    yield "default-service-without-selector", [*fleet, service("web", None), web()]
    yield "default-without-zones", [
        *zoned(None, None, None),
        *placed("n1", "n1", "n2"),
        service("web", {"app": "web"}),
        web(),
    ]
    yield "default-displaced-by-hard", [
        *fleet,
        service("web", {"app": "web"}),
        web(spread(ZONE, skew=5)),
    ]
    for kind, controller in (("ReplicaSet", True), ("StatefulSet", True), ("ReplicaSet", False)):
        subject = web()
        owner = own(subject, kind, match(app="web"), controller)
        yield f"default-{kind.lower()}{'' if controller else '-not-controller'}", [
            *fleet,
            owner,
            subject,
        ]


def directed_podaffinity() -> Directed:
    def term(key: str = ZONE, **labels: str) -> Json:
        return {"labelSelector": match(**(labels or {"app": "web"})), "topologyKey": key}

    def near(*terms: Json) -> Json:
        return {"podAffinity": {REQUIRED: list(terms)}}

    def apart(*terms: Json) -> Json:
        return {"podAntiAffinity": {REQUIRED: list(terms)}}

    fleet, web = zoned("a", "a", "b", None, ""), {"app": "web"}
    yield "first-of-its-kind", [*fleet, probe(labels=web, affinity=near(term()))]
    yield "nothing-to-join", [*fleet, probe(affinity=near(term()))]
    yield "peer-on-unlabelled-node", [
        *fleet,
        *placed("n4"),
        probe(labels=web, affinity=near(term())),
    ]
    yield "empty-value-is-a-domain", [*fleet, *placed("n5"), probe(affinity=near(term()))]
    yield "one-pod-must-match-all", [
        *fleet,
        *placed("n1"),
        *placed("n1", labels={"tier": "back"}, prefix="q"),
        probe(affinity=near(term(), term(tier="back"))),
    ]
    yield "anti-unlabelled-node", [*fleet, *placed("n1", "n4"), probe(affinity=apart(term()))]
    yield "anti-symmetry", [*fleet, pod("p1", "n1", affinity=apart(term())), probe(labels=web)]
    yield "hard-affinity-attracts", [
        *fleet,
        pod("p1", "n1", affinity=near(term())),
        probe(labels=web),
    ]
    yield "equal-scores", [
        *zoned("a", "a"),
        pod("p1", "n1", affinity=near(term())),
        probe(labels=web),
    ]
    yield "three-reasons", [
        *zoned("a", "a", "b"),
        *placed("n1"),
        pod("q1", "n2", affinity=apart(term(app="db"))),
        probe(labels={"app": "db"}, affinity=near(term()) | apart(term(HOSTNAME))),
    ]
    elsewhere = [
        make("v1", "Namespace", "team-a", {"labels": {"env": "prod"}}),
        *placed("n1", namespace="team-a"),
        *placed("n3", prefix="q"),
    ]
    scopes: dict[str, Json] = {
        "own": {},
        "listed": {"namespaces": ["team-a"]},
        "all": {"namespaceSelector": {}},
        "union": {"namespaces": ["default"], "namespaceSelector": match(env="prod")},
        "none-selected": {"namespaceSelector": match(env="dev")},
    }
    for label, scope in scopes.items():
        yield f"namespace-{label}", [*fleet, *elsewhere, probe(affinity=apart(term() | scope))]
    leanings = [
        pod(
            f"p{i}",
            f"n{i}",
            affinity={
                "podAffinity": {PREFERRED: [{"weight": w, "podAffinityTerm": term(HOSTNAME)}]}
            },
        )
        for i, w in ((1, 29), (2, 57), (3, 100))
    ]
    yield "float-normalisation", [*fleet, *leanings, probe(labels=web)]


def directed_images() -> Directed:
    def holding(size: int, name: str = "app:1") -> list[Json]:
        return [{"names": [name], "sizeBytes": size}]

    for label, size in {
        "below-floor": 22 * MI,
        "above-ceiling": 5 * GI,
        "middle": 700 * MI,
    }.items():
        yield label, [*nodes("images", holding(size), holding(size), []), probe()]
    fleet = nodes(
        "images",
        holding(900 * MI),
        holding(900 * MI, "app:latest"),
        holding(900 * MI, "example.com/app:1"),
    )
    yield "untagged", [*fleet, probe(containers=[container(image="app")])]
    yield "repeated-and-init", [
        *fleet,
        probe(containers=[container(), container(image="other")], initContainers=[container()]),
    ]
    yield "infeasible-nodes-count", [
        *fleet,
        node("n4", images=holding(900 * MI), unschedulable=True),
        probe(),
    ]


def directed_config() -> Directed:
    fleet = [
        *nodes("has", {GPU: "8"}, {GPU: "4"}, {}),
        pod("p1", "n1", containers=[container(cpu("3"), {GPU: "4"})]),
    ]
    plain, gpu = probe({"cpu": "500m", "memory": "1Gi"}), probe(
        containers=[container(cpu("500m"), {GPU: "2"})]
    )
    weights: list[Json] = [
        {"name": "cpu", "weight": 1},
        {"name": "memory", "weight": 1},
        {"name": GPU, "weight": 5},
    ]
    unweighted = [{**w, "weight": 1} for w in weights]
    packing = profile(
        NodeResourcesFit={"scoringStrategy": {"type": "MostAllocated", "resources": weights}}
    )
    shape = {"shape": [{"utilization": 20, "score": 0}, {"utilization": 90, "score": 10}]}
    ratio = {
        "type": "RequestedToCapacityRatio",
        "resources": weights,
        "requestedToCapacityRatio": shape,
    }
    only_n1 = {
        REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [expr(HOSTNAME, "In", "n1")]}]}
    }
    urgent = probe(cpu("2"), priorityClassName="high", nodeSelector={HOSTNAME: "n1"})
    for label, (subject, chosen) in {
        "pack-gpus": (gpu, packing),
        "pack-without-gpus": (plain, packing),
        "ratio-drops-zero-scores": (gpu, profile(NodeResourcesFit={"scoringStrategy": ratio})),
        "balance-three": (gpu, profile(NodeResourcesBalancedAllocation={"resources": unweighted})),
        "ignored-resource": (gpu, profile(NodeResourcesFit={"ignoredResources": [GPU, "cpu"]})),
        "ignored-cpu-still-counts": (
            probe(cpu("2")),
            profile(NodeResourcesFit={"ignoredResources": ["cpu"]}),
        ),
        "ignored-hugepages-still-count": (
            probe(containers=[container(cpu("1"), {HUGE: "2Mi"})]),
            profile(NodeResourcesFit={"ignoredResources": [HUGE]}),
        ),
        "score-weight-omitted": (
            plain,
            profile({"score": {"enabled": [{"name": "TaintToleration"}]}}),
        ),
        "multipoint-weight-omitted": (
            plain,
            profile({"multiPoint": {"enabled": [{"name": "TaintToleration"}]}}),
        ),
        "added-affinity-reason": (
            probe(nodeSelector={HOSTNAME: "n2"}),
            profile(NodeAffinity={"addedAffinity": only_n1}),
        ),
        "filter-order": (
            probe(cpu("2"), nodeSelector={"no": "node"}),
            profile({"filter": {"enabled": [{"name": FIT}]}}),
        ),
        "preemption-off": (
            urgent,
            profile({"postFilter": {"disabled": [{"name": "DefaultPreemption"}]}}),
        ),
        "post-filters-off": (urgent, profile({"postFilter": {"disabled": [{"name": "*"}]}})),
    }.items():
        yield label, [configuration(chosen), *fleet, subject]
    both = configuration(profile(), {**packing, "schedulerName": "packer"})
    yield "second-profile", [both, *fleet, probe(cpu("500m"), schedulerName="packer")]
    yield "first-profile", [both, *fleet, probe(cpu("500m"))]

    def leaning(app: str, weight: int) -> Json:
        term = {"labelSelector": match(app=app), "topologyKey": HOSTNAME}
        return {"podAffinity": {PREFERRED: [{"weight": weight, "podAffinityTerm": term}]}}

    deaf = configuration(profile(InterPodAffinity={"ignorePreferredTermsOfExistingPods": True}))
    peers = [
        deaf,
        *zoned("a", "b", None),
        pod("p1", "n1", affinity=leaning("web", 40)),
        pod("p2", "n2", labels={"app": "db"}),
    ]
    yield "existing-terms-ignored", [*peers, probe(labels={"app": "web"})]
    yield "existing-terms-heard-after-all", [
        *peers,
        probe(labels={"app": "web"}, affinity=leaning("db", 80)),
    ]
    listed = {
        "defaultingType": "List",
        "defaultConstraints": [spread(ZONE, SOFT, labelSelector=None)],
    }
    yield "listed-defaults-need-the-key", [
        configuration(profile(PodTopologySpread=listed)),
        *zoned("a", "b", None),
        service("web", {"app": "web"}),
        *placed("n1"),
        probe(labels={"app": "web"}),
    ]


def directed_preemption() -> Directed:
    def busy(*per_node: str) -> list[Json]:
        """Four-core nodes from words like "low:2:db" (class, cores, app), oldest first."""
        out = nodes("has", *[{}] * len(per_node))
        for index, words in enumerate(per_node):
            for letter, word in zip("abcd", words.split()):
                name, cores, app = (word + ":web").split(":")[:3]
                out.append(
                    pod(
                        f"{letter}{index + 1}",
                        f"n{index + 1}",
                        cpu(cores),
                        {"app": app},
                        **some(priorityClassName=name or None),
                    )
                )
        return out

    def urgent(cores: str = "4", name: str = "high", **rest: Any) -> Json:
        return probe(cpu(cores), priorityClassName=name, **rest)

    guard = budget("db", match(app="db"), 0)
    yield "lowest-top-priority", [*busy("low:2 low:2", "medium:4"), urgent()]
    yield "fewer-victims-first", [*busy("medium:2 low-plus:2", "medium:2 :1 :1"), urgent()]
    yield "age-of-top-victims-only", [
        *busy("low:2", "low:2 medium:2"),
        pod("b1", "n1", cpu("2"), priorityClassName="medium"),
        urgent(),
    ]
    yield "lowest-priority-sum", [*busy("medium:2 low:2", "medium:2 low-plus:2"), urgent()]
    yield "youngest-victims", [*busy("low:4", "low:4", "low:4"), urgent()]
    yield "oldest-reprieved", [*busy("low:1 low:1 low:1 low:1", "top:4"), urgent("2")]
    yield "small-pod-reprieved", [*busy("medium:3 low:1", "top:4"), urgent("2")]
    yield "equal-priority", [*busy("high:4", "top:4"), urgent()]
    yield "victims-too-small", [*busy("low:1 top:3", "top:4"), urgent("2")]
    yield "larger-than-node", [*busy("low:4", "low:4"), urgent("5")]
    yield "never", [*busy("low:4", "low:4"), urgent(name="high-polite")]
    yield "polite-victim", [*busy("high-polite:4", "top:4"), urgent(name="top")]
    yield "negative-priority", [*busy("scavenger:4", ":4"), probe(cpu("1"))]
    yield "global-default", [GLOBAL_DEFAULT, *busy("low:4", ":4"), probe(cpu("1"))]
    yield "system-class", [
        *busy("top:4", "system-cluster-critical:4"),
        urgent(name="system-node-critical"),
    ]
    yield "budget-steers-node", [guard, *busy("medium:4", "low:4:db"), urgent()]
    yield "budget-steers-victim", [guard, *busy("medium:2 low:2:db", "top:4"), urgent("2")]
    yield "budget-is-no-veto", [guard, *busy("low:4:db", "top:4"), urgent()]
    yield "budget-spent-on-the-reprieved", [
        budget("db", match(app="db"), 1),
        *busy("medium:2:db low:2:db", "top:4"),
        urgent("2"),
    ]
    yield "budget-empty-selector", [
        budget("all", {}, 0, "team-a"),
        *busy("medium:4"),
        node("n2"),
        pod("a2", "n2", cpu("4"), {"app": "db"}, "team-a"),
        urgent(),
    ]
    yield "budget-unlabelled-pod", [
        budget("rest", {"matchExpressions": [expr("app", "DoesNotExist")]}, 0),
        *busy("medium:4", ""),
        pod("a2", "n2", cpu("4")),
        urgent(),
    ]
    yield "budget-victims-resorted", [
        guard,
        *busy("low:2:db medium:2", "low-plus:2:db low-plus:2"),
        urgent(),
    ]
    yield "finished-pod-no-victim", [
        *busy("top:4", "top:4"),
        pod("done", "n1", cpu("4"), phase="Succeeded"),
        urgent(),
    ]
    port = [container(ports=[{"containerPort": 80, "hostPort": 80}])]
    yield "host-port", [
        *busy("low:1", "low:1"),
        pod("x1", "n1", containers=port),
        pod("x2", "n2", containers=port),
        probe(containers=port, priorityClassName="high"),
    ]
    for label, where in {"same-node": ("n1",), "other-node": ("n1", "n2")}.items():
        shun = {
            "podAntiAffinity": {
                REQUIRED: [{"labelSelector": match(app="web"), "topologyKey": ZONE}]
            }
        }
        yield f"anti-affinity-{label}", [
            *zoned("a", "a"),
            *placed(*where),
            urgent("1", affinity=shun),
        ]
    cling = {
        "podAffinity": {REQUIRED: [{"labelSelector": match(app="db"), "topologyKey": HOSTNAME}]}
    }
    yield "affinity-to-a-victim", [*busy("low:1:db low:3", "low:4"), urgent("2", affinity=cling)]


def directed_cases(topics: Sequence[str]) -> Iterator[Json]:
    builders = (
        directed_resources,
        directed_storage,
        directed_selector,
        directed_taints,
        directed_ports,
        directed_spread,
        directed_podaffinity,
        directed_images,
        directed_config,
        directed_preemption,
    )
    for builder in builders:
        topic = builder.__name__.removeprefix("directed_")
        for label, objects in builder() if topic in topics else ():
            yield finish(f"{topic}-edge-{label}", topic, objects)
