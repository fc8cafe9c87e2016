/* What is refused, what is warned of, and what passes in silence. */
#include "manifest/decoder_tests.h"
#include "manifest/fields/fields.h"

#define SPREAD(fields) POD("topologySpreadConstraints: [{topologyKey: zone, " fields "}]")
#define HARD "maxSkew: 1, whenUnsatisfiable: DoNotSchedule"
#define ROLLING(fields) "rollingUpdate: {" fields "}"
#define CLASS(name, fields)                                                                        \
    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " name "}, " fields  \
    "}"
#define LATER(kind, fields)                                                                        \
    OBJECT("apps/v1", kind, "annotations: {berth.sim/arrive-at: 1m}",                              \
           "spec: {selector: {matchLabels: {app: a}}, " TEMPLATE("") ", " fields "}")
#define PREFERS(expression)                                                                        \
    POD("affinity: {nodeAffinity: {" PREFERRED                                                     \
        ": [{weight: 1, preference: {matchExpressions: [{key: a, " expression "}]}}]}}")
#define KILLED "onExitCodes: {operator: In, values: [137]}"
#define ON_FAILURE(rule) JOB("podFailurePolicy: {rules: [{" rule "}]}", "")
#define INDEXED(fields) JOB("completionMode: Indexed, completions: 4, " fields, "")
#define WINDOWS "os: {name: windows}, "
#define LABELLED_JOB(labels)                                                                       \
    OBJECT("batch/v1", "Job", "",                                                                  \
           "spec: {template: {metadata: {labels: {" labels                                         \
           "}}, " SPEC("", "restartPolicy: Never") "}}")
#define CRON(schedule, metadata, job)                                                              \
    OBJECT("batch/v1", "CronJob", "",                                                              \
           "spec: {schedule: " schedule ", jobTemplate: {metadata: {" metadata "}, spec: {" job    \
           " template: {" SPEC("", "restartPolicy: Never") "}}}}")
#define HPA(version, fields)                                                                       \
    OBJECT("autoscaling/" version, "HorizontalPodAutoscaler", "",                                  \
           "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, " fields "}")
#define CPU_TARGET(fields)                                                                         \
    HPA("v2", "maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, target: {" fields  \
              "}}}]")
#define EXPECT(fields)                                                                             \
    OBJECT("berth.sim/v1", "Scenario", "", "spec: {steps: [{expect: {" fields "}}]}")
#define HOOK(rule)                                                                                 \
    OBJECT("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", "",                  \
           "webhooks: [{rules: [{" rule "}]}]")
#define VALIDATES(resource)                                                                        \
    OBJECT("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "",                     \
           "spec: {matchConstraints: {resourceRules: [{resources: [" resource "]}]}}")
#define KYVERNO(fields, validate)                                                                  \
    OBJECT("kyverno.io/v1", "ClusterPolicy", "",                                                   \
           "spec: {" fields "rules: [{match: {kinds: [Pod]}, validate: " validate "}]}")
#define BY_CEL(kind, action, resource)                                                             \
    OBJECT("policies.kyverno.io/v1", kind, "",                                                     \
           "spec: {validationActions: [" action                                                    \
           "], matchConstraints: {resourceRules: [{resources: [" resource "]}]}}")
#define CONSTRAINT(fields)                                                                         \
    OBJECT("constraints.gatekeeper.sh/v1beta1", "Limits", "", "spec: {" fields "}")
#define TEN "aaaaaaaaaa"
#define ROOM "template: {status: {capacity: {cpu: 1}}}"

static const struct row {
    const char *name, *yaml, *error, *warning;
} rows[] = {
    {"an error has place, object and path",
     "kind: Pod\napiVersion: v1\nmetadata: {name: a}\nspec:\n"
     "  containers:\n  - {name: b, image: c, resources: {limits: {a.b/c: lots}}}",
     .error = "in.yaml:6:53: Pod default/a: spec.containers[0].resources.limits[a.b/c]: "
              "Invalid value: \"lots\""},
    {"an absent map is part of the path", OBJECT("apps/v1", "Deployment", "", ""),
     .error = "spec.template.spec.containers: Required value"},
    {"an object is a map", "[]", .error = "must be a map"},
    {"it has a kind", "{apiVersion: v1}", .error = "kind: Required value"},
    {"and a version", "{kind: Pod, metadata: {name: a}}", .error = "Pod a: apiVersion: Required"},
    {"and a name", "{apiVersion: v1, kind: Node}", .error = "name or generateName is required"},
    {"names are lower case", "{apiVersion: v1, kind: Namespace, metadata: {name: A}}",
     .error = "metadata.name: Invalid value: \"A\": a lowercase RFC 1123 label"},
    {"so are namespaces", POD_WITH("namespace: a.b", "", ""), .error = "metadata.namespace"},
    {"labels need quotes", POD_WITH("labels: {a: 1}", "", ""), .error = "put it in quotes"},
    {"label keys have one slash", POD_WITH("labels: {a/b/c: d}", "", ""), .error = "Invalid key"},
    {"annotations need quotes", NOTED("a: 1"), .error = "metadata.annotations.a"},
    {"but not berth's", .yaml = NOTED("berth.sim/copies: 2, berth.sim/suspend: true")},
    {"a misspelt note", NOTED("berth.sim/runfor: 1"), .warning = "\"berth.sim/run-for\"?"},
    {"a bad note", NOTED("berth.sim/run-for: soon"), .error = "must be a duration"},
    {"a note in a template",
     OBJECT(
         "v1", "ReplicationController", "",
         "spec: {template: {metadata: {labels: {a: b}, annotations: {berth.sim/run-for: 1}}, " SPEC(
             "", "") "}}"),
     .warning = "has no effect in a template"},
    {"a note as a label", POD_WITH("labels: {berth.sim/run-for: 1m}", "", ""),
     .warning = "the rest are annotations"},
    {"too many copies", NOTED("berth.sim/copies: 20000001"), .error = "limit of 20 million"},
    {"copies too far apart", NOTED("berth.sim/copies: 400000, berth.sim/arrive-every: 1d"),
     .error = "limit of 1000 years"},
    {"too many pods", JOB("parallelism: 2000000000", ""), .error = "limit of 20 million"},
    {"completions bound them", .yaml = JOB("parallelism: 2000000000, completions: 2", "")},
    {"too many nodes", NODE_POOL("count: 5000001, " ROOM), .error = "limit of 5 million"},
    {"a node's name must be a hostname",
     "{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: " TEN TEN TEN TEN TEN TEN
     "}, spec: {count: 101, " ROOM "}}",
     .error = "no more than 63"},

    {"a removed version", OBJECT("extensions/v1beta1", "Deployment", "", ""),
     .error = "use apps/v1"},
    {"an old version", OBJECT("policy/v1beta1", "PodDisruptionBudget", "", ""),
     .error = "use policy/v1"},
    {"a misspelt kind", OBJECT("apps/v1", "Deploymnet", "", ""), .error = "\"Deployment\"?"},
    {"or one in capitals", OBJECT("berth.sim/v1", "SCENARIO", "", ""), .error = "\"Scenario\"?"},
    {"or in a misspelt group", OBJECT("app/v1", "Deployments", "", ""), .error = "\"Deployment\"?"},
    {"a kind that berth.sim lacks", OBJECT("berth.sim/v1", "Guard", "", ""),
     .error = "berth.sim has Scenario, NodePool, Trace"},
    {"berth's kind under another domain", OBJECT("berth.dev/v1", "Scenario", "", ""),
     .error = "use berth.sim/v1"},
    {"a misspelt kind that decides nothing", OBJECT("v1", "ServiceAcount", "", ""),
     .warning = "\"ServiceAccount\"?"},
    {"a like name in another tool", .yaml = OBJECT("ceph.rook.io/v1", "Clusters", "", "")},
    {"even one without a domain", .yaml = OBJECT("skaffold/v4", "Jobs", "", "")},
    {"OpenShift's Route is no Node", OBJECT("v1", "Route", "", ""), .warning = "unknown kind"},
    {"a subresource", .yaml = OBJECT("autoscaling/v1", "Scale", "", "")},
    {"a harmless kind", .yaml = OBJECT("v1", "ServiceAccount", "", "")},
    {"a namesake in another group", .yaml = OBJECT("kyverno.io/v1", "Policy", "", "")},
    {"a custom workload", OBJECT("batch.example.com/v1alpha1", "Job", "", SPEC("", "")),
     .warning = "custom workload kind"},
    {"another tool's autoscaler", OBJECT("keda.sh/v1alpha1", "ScaledObject", "", ""),
     .warning = "autoscaler is not simulated"},
    {"a quota", OBJECT("v1", "ResourceQuota", "", ""), .warning = "ResourceQuota is not"},
    {"a webhook on workloads", HOOK("apiGroups: [apps], resources: ['*']"),
     .warning = "webhooks are not"},
    {"a webhook on other things", .yaml = HOOK("apiGroups: [a.io], resources: ['*']")},
    {"a webhook that may refuse pods",
     OBJECT("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "",
            "webhooks: [{rules: [{resources: [pods]}]}]"),
     .warning = "is refused by one"},
    {"a policy that may refuse jobs", VALIDATES("jobs"), .warning = "is refused by one"},
    {"a policy on other things", .yaml = VALIDATES("secrets")},
    {"Kyverno enforces", KYVERNO("validationFailureAction: Enforce, ", "{}"),
     .warning = "is refused by one"},
    {"Kyverno enforces one rule", KYVERNO("", "{failureAction: Enforce}"),
     .warning = "is refused by one"},
    {"Kyverno audits", .yaml = KYVERNO("", "{}")},
    {"Gatekeeper denies", CONSTRAINT("match: {kinds: [{kinds: [Pod]}]}"),
     .warning = "is refused by one"},
    {"Gatekeeper denies other things", .yaml = CONSTRAINT("match: {kinds: [{kinds: [Role]}]}")},
    {"a star that is no kind",
     .yaml = CONSTRAINT("match: {kinds: [{apiGroups: ['*'], kinds: [Role]}]}")},
    {"a webhook on the core group", HOOK("apiGroups: [''], resources: [pods]"),
     .warning = "webhooks are not"},
    {"Kyverno verifies images",
     OBJECT("kyverno.io/v1", "ClusterPolicy", "",
            "spec: {validationFailureAction: Enforce, rules: [{verifyImages: []}]}"),
     .warning = "is refused by one"},
    {"Kyverno enforces in one namespace",
     KYVERNO("validationFailureActionOverrides: [{action: Enforce}], ", "{}"),
     .warning = "is refused by one"},
    {"a pattern is no workload", .yaml = KYVERNO("", "{pattern: {containers: [{image: a}]}}")},
    {"a policy that denies images", BY_CEL("ImageValidatingPolicy", "Deny", "pods"),
     .warning = "is refused by one"},
    {"a policy that audits", .yaml = BY_CEL("ValidatingPolicy", "Audit", "pods")},
    {"a policy that changes other things", .yaml = BY_CEL("MutatingPolicy", "", "secrets")},
    {"a custom workload under k8s.io",
     OBJECT("flinkoperator.k8s.io/v1beta1", "FlinkCluster", "", "spec: {image: a}"),
     .warning = "custom workload kind"},
    {"Gatekeeper only warns", .yaml = CONSTRAINT("enforcementAction: warn")},
    {"Gatekeeper's changes", OBJECT("mutations.gatekeeper.sh/v1", "Assign", "", ""),
     .warning = "pods stay as they are written"},
    {"enforced pod security",
     OBJECT("v1", "Namespace", "labels: {pod-security.kubernetes.io/enforce: baseline}", ""),
     .warning = "Pod Security"},
    {"a privileged namespace",
     .yaml =
         OBJECT("v1", "Namespace", "labels: {pod-security.kubernetes.io/enforce: privileged}", "")},

    {"a misspelt field", POD("nodeSelecter: {a: b}"), .warning = "did you mean \"nodeSelector\"?"},
    {"a harmless field", .yaml = POD("dnsPolicy: Default, volumes: [{name: a, emptyDir: {}}]")},
    {"a volume claim", POD("volumes: [{name: a, persistentVolumeClaim: {claimName: b}}]"),
     .warning = "volume claims"},
    {"a resource claim", POD("resourceClaims: [{name: a}]"), .warning = "resource claims"},
    {"a disk that counts toward a node's limit", POD("volumes: [{name: a, vsphereVolume: {}}]"),
     .warning = "volume claims"},
    {"a system is one of two", POD("os: {name: Linux}"), .error = "spec.os.name: Unsupported"},
    {"Linux among Linux nodes", .yaml = POD("os: {name: linux}")},
    {"Windows on any node", POD(WINDOWS), .warning = "spec.os does not choose a node"},
    {"Windows by selector", .yaml = POD(WINDOWS "nodeSelector: {kubernetes.io/os: windows}")},
    {"Windows by affinity",
     .yaml = POD(WINDOWS NODE_TERM(
         "matchExpressions: [{key: kubernetes.io/os, operator: NotIn, values: [linux]}]"))},
    {"Windows where it runs already",
     .yaml = OBJECT("v1", "Pod", "", SPEC("", WINDOWS "nodeName: a") ", status: {phase: Running}")},
    {"Windows has no resources of the pod", POD(WINDOWS "resources: {limits: {cpu: 1}}"),
     .error = "windows pod"},
    {"a preference compares whole numbers", PREFERS("operator: Gt, values: ['1.5']"),
     .warning = "kube-scheduler fails"},
    {"and names label values", PREFERS("operator: In, values: [a b]"),
     .warning = "kube-scheduler fails"},
    {"a sound preference", .yaml = PREFERS("operator: Lt, values: ['010']")},
    {"container names are unique", POD("initContainers: [" CONTAINER("") "]"),
     .error = "spec.containers[0].name: Duplicate value"},
    {"variables are strings", POD_WITH("", "env: [{name: A, value: 1}]", ""),
     .error = "env[0].value"},
    {"a request is within its limit", NEEDS("requests: {memory: 2Gi}, limits: {memory: 2G}"),
     .error = "less than or equal to memory limit"},
    {"a device needs a limit", NEEDS("requests: {a.b/c: 1}"), .error = "Limit must be set"},
    {"devices are whole", NEEDS("limits: {a.b/c: 0.5}"), .error = "must be an integer"},
    {"a misspelt resource", NEEDS("limits: {memroy: 1}"), .error = "\"memory\"?"},
    {"pages are whole", NEEDS("limits: {cpu: 1, hugepages-2Mi: 3Mi}"), .error = "number of pages"},
    {"a pod covers its containers",
     POD_WITH("", "resources: {requests: {cpu: 2}}", "resources: {requests: {cpu: 1}}"),
     .error = "aggregate container requests of 2"},
    {"host ports are unique",
     POD_WITH("", "ports: [{containerPort: 1, hostPort: 2}, {containerPort: 3, hostPort: 2}]", ""),
     .error = "ports[1].hostPort: Duplicate value"},
    {"the host's network maps no port",
     POD_WITH("", "ports: [{containerPort: 1, hostPort: 2}]", "hostNetwork: true"),
     .error = "must match `containerPort`"},
    {"but an init container may",
     .yaml = POD("hostNetwork: true, initContainers: [{name: a, image: b, ports: [{containerPort: "
                 "1, hostPort: 2}]}]")},
    {"In has values", POD(NODE_TERM("matchExpressions: [{key: a, operator: In}]")),
     .error = "values: Required value"},
    {"nodes have one field", POD(NODE_TERM("matchFields: [{key: a, operator: In, values: [b]}]")),
     .error = "not a valid field selector key"},
    {"seconds go with NoExecute", POD("tolerations: [{key: a, tolerationSeconds: 1}]"),
     .error = "effect must be 'NoExecute'"},
    {"a skew is positive", SPREAD("maxSkew: 0, whenUnsatisfiable: DoNotSchedule"),
     .error = "maxSkew"},
    {"label keys need a selector", SPREAD(HARD ", matchLabelKeys: [a]"), .error = "Forbidden"},
    {"and are not in it",
     OWNER("Deployment", "",
           "topologySpreadConstraints: [{topologyKey: zone, " HARD
           ", matchLabelKeys: [app], labelSelector: {matchLabels: {app: a}}}]"),
     .error = "exists in both matchLabelKeys and labelSelector"},
    {"overhead comes from a class", POD("overhead: {cpu: 1}"),
     .error = "Pod default/a: spec.overhead: Forbidden"},
    {"which may come later", .yaml = POD("overhead: {cpu: 1}, runtimeClassName: a")},
    {"labels of single pods",
     SPREAD(HARD ", labelSelector: {matchLabels: {apps.kubernetes.io/pod-index: '0'}}"),
     .warning = "differ from pod to pod"},
    {"gates are unique", POD("schedulingGates: [{name: a}, {name: b}, {name: a}]"),
     .error = "schedulingGates[2]: Duplicate value"},
    {"a gated pod has no node", POD("nodeName: a, schedulingGates: [{name: a}]"),
     .error = "spec.nodeName: Forbidden"},

    {"a selector selects its template",
     OBJECT("apps/v1", "ReplicaSet", "",
            "spec: {selector: {matchLabels: {b: c}}, " TEMPLATE("") "}"),
     .error = "`selector` does not match"},
    {"a Deployment's pods restart", OWNER("Deployment", "", "restartPolicy: Never"),
     .error = "supported values: \"Always\""},
    {"a rollout must move",
     OWNER("Deployment", "strategy: {" ROLLING("maxSurge: 0, maxUnavailable: 0%") "}", ""),
     .error = "may not be 0"},
    {"a daemon surges or waits",
     OWNER("DaemonSet", "updateStrategy: {" ROLLING("maxSurge: 1") "}", ""),
     .error = "maxUnavailable is non-zero"},
    {"a paused Deployment", .yaml = OWNER("Deployment", "paused: true, minReadySeconds: 5", "")},
    {"a pace that Kubernetes ignores",
     LATER("StatefulSet", "updateStrategy: {" ROLLING("maxUnavailable: 2") "}"),
     .warning = "one pod at a time"},
    {"a pod that is never ready", .yaml = NOTED("berth.sim/ready-after: never")},
    {"or is so at no time", NOTED("berth.sim/ready-after: soon"), .error = "ready-after"},
    {"a deletion cost is a number", NOTED("controller.kubernetes.io/pod-deletion-cost: '+1'"),
     .error = "32bit integer"},
    {"a Job's pods end", OBJECT("batch/v1", "Job", "", "spec: {" TEMPLATE("") "}"),
     .error = "restartPolicy: Required value"},
    {"a Job's selector is made for it", JOB("selector: {matchLabels: {app: a}}", ""),
     .error = "not auto-generated"},
    {"or selects its name", .yaml = JOB("selector: {matchLabels: {job-name: a}}", "")},
    {"a Job's pods bear its name", .yaml = LABELLED_JOB("job-name: a")},
    {"and not another's", LABELLED_JOB("job-name: b"), .error = "own name"},
    {"nor another's uid", LABELLED_JOB("batch.kubernetes.io/controller-uid: b"),
     .error = "own uid"},
    {"copies have names of their own",
     OBJECT("batch/v1", "Job", "annotations: {berth.sim/copies: 2}",
            "spec: {selector: {matchLabels: {job-name: a}}, " TEMPLATE("restartPolicy: Never") "}"),
     .error = "not auto-generated"},
    {"indexed pods are hosts",
     "{apiVersion: batch/v1, kind: Job, metadata: {name: a.b}, spec: {completionMode: Indexed, "
     "completions: 2, " TEMPLATE("restartPolicy: Never") "}}",
     .error = "a.b-1 is no DNS label"},
    {"a failure policy", .yaml = ON_FAILURE("action: Ignore, " KILLED)},
    {"whose rule has an action", ON_FAILURE(KILLED), .error = "action: Required"},
    {"and matches something", ON_FAILURE("action: Count"), .error = "one of onExitCodes"},
    {"in a container of the pod",
     ON_FAILURE("action: Count, onExitCodes: {containerName: b, operator: In, values: [1]}"),
     .error = "containerName"},
    {"by codes in order", ON_FAILURE("action: Count, onExitCodes: {operator: In, values: [2, 1]}"),
     .error = "must be ordered"},
    {"that mean a failure", ON_FAILURE("action: Count, onExitCodes: {operator: In, values: [0]}"),
     .error = "must not be 0"},
    {"an index fails only under a limit", ON_FAILURE("action: FailIndex, " KILLED),
     .error = "requires the backoffLimitPerIndex"},
    {"a policy waits for pods to end",
     JOB("podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: []}", ""),
     .error = "Unsupported value"},
    {"a limit per index needs indexes", JOB("backoffLimitPerIndex: 1", ""),
     .error = "requires indexed"},
    {"failed indexes need that limit", INDEXED("maxFailedIndexes: 1"),
     .error = "backoffLimitPerIndex: Required"},
    {"a success policy",
     .yaml = INDEXED("successPolicy: {rules: [{succeededIndexes: '0,2-3', succeededCount: 2}]}")},
    {"has rules", INDEXED("successPolicy: {}"), .error = "at least one rule"},
    {"with indexes in range", INDEXED("successPolicy: {rules: [{succeededIndexes: '2-4'}]}"),
     .error = "below completions"},
    {"and in order", INDEXED("successPolicy: {rules: [{succeededIndexes: '2,1'}]}"),
     .error = "rising indexes"},
    {"and enough of them",
     INDEXED("successPolicy: {rules: [{succeededIndexes: '1', succeededCount: 2}]}"),
     .error = "succeededCount"},

    {"a CronJob", .yaml = CRON("'@daily', timeZone: UTC", "", "")},
    {"with six fields", CRON("'0 0 * * * *'", "", ""), .error = "exactly 5 fields, found 6"},
    {"on no day", CRON("'0 0 30 2 *'", "", ""), .warning = "no Job is made"},
    {"with a zone in its schedule", CRON("'TZ=UTC 0 0 * * *'", "", ""), .error = "use timeZone"},
    {"in no zone", CRON("'@daily', timeZone: Mars/Olympus", "", ""), .error = "spec.timeZone"},
    {"in the local one", CRON("'@daily', timeZone: Local", "", ""), .error = "explicit time zone"},
    {"in a rule for one", CRON("'@daily', timeZone: ABC5", "", ""), .error = "spec.timeZone"},
    {"in a path to one", CRON("'@daily', timeZone: ../zoneinfo/UTC", "", ""),
     .error = "spec.timeZone"},
    {"with an invalid Job", CRON("'@daily'", "", "parallelism: -1,"),
     .error = "CronJob default/a: spec.jobTemplate.spec.parallelism"},
    {"with a selector", CRON("'@daily'", "", "manualSelector: true,"), .error = "auto-generated"},
    {"with copies of its Jobs", CRON("'@daily'", "annotations: {berth.sim/copies: 2}", ""),
     .error = "the schedule says when"},
    {"a CronJob of a version that is gone", OBJECT("batch/v1beta1", "CronJob", "", ""),
     .error = "use batch/v1"},

    {"an autoscaler", .yaml = HPA("v2", "maxReplicas: 3")},
    {"in v1", .yaml = HPA("v1", "maxReplicas: 3, targetCPUUtilizationPercentage: 50")},
    {"with v2's fields", HPA("v1", "maxReplicas: 3, metrics: []"), .warning = "unknown field"},
    {"without a maximum", HPA("v2", "minReplicas: 2"), .error = "maxReplicas: Required value"},
    {"with crossed bounds", HPA("v2", "minReplicas: 4, maxReplicas: 3"), .error = "`minReplicas`"},
    {"down to zero", HPA("v2", "minReplicas: 0, maxReplicas: 3"), .error = "spec.minReplicas"},
    {"with a metric that lacks its source", HPA("v2", "maxReplicas: 3, metrics: [{type: Pods}]"),
     .error = "metrics[0].pods: Required value"},
    {"with a target of zero", CPU_TARGET("type: AverageValue, averageValue: 0"),
     .error = "must be positive"},
    {"with two targets", CPU_TARGET("type: Utilization, averageUtilization: 1, averageValue: 1"),
     .error = "may not set both"},
    {"with no policy", HPA("v2", "maxReplicas: 3, behavior: {scaleUp: {policies: []}}"),
     .error = "at least one Policy"},
    {"with a long window",
     HPA("v2", "maxReplicas: 3, behavior: {scaleDown: {stabilizationWindowSeconds: 3601}}"),
     .error = "stabilizationWindowSeconds"},

    {"an expectation", .yaml = EXPECT("binding: a, startedAt: 1m, policy: null, gates: []")},
    {"with a bound for a time", EXPECT("summary: {wait: {p95: <10m}}"),
     .error = "summary.wait.p95: Invalid value: \"<10m\""},
    {"with text for a count", EXPECT("binding: a, clusters: {east: '3'}"), .error = "a number"},
    {"with a count for a list", EXPECT("binding: a, victims: 2"), .error = "must be a list"},
    {"where that name is a count", .yaml = EXPECT("summary: {preemption: {victims: 2}}")},
    {"with a list for a state", EXPECT("pod: a, state: [Running]"), .error = "must be text"},
    {"with text for a truth", EXPECT("pod: a, ready: 'yes'"), .error = "true or false"},
    {"a start that is no date", OBJECT("berth.sim/v1", "Scenario", "", "spec: {startsAt: 5m}"),
     .error = "spec.startsAt"},

    {"a node without pods", NODE("status: {capacity: {cpu: 1}}"), .warning = "has no \"pods\""},
    {"a resource that no pod can name", NODE("status: {capacity: {pods: 1, gpu: 1}}"),
     .warning = "\"nvidia.com/gpu\"?"},
    {"taints are unique",
     NODE("spec: {taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]}"),
     .error = "unique by key and effect"},
    {"a threshold", NODE_POOL(ROOM ", kubelet: {evictionHard: {nodefs.available: 101%}}"),
     .error = "percentage"},
    {"users' priorities are bounded", CLASS("a", "value: 1000000001"), .error = "maximum allowed"},
    {"the system's are not", .yaml = CLASS("system-node-critical", "value: 2000001000")},
    {"but are few", CLASS("system-a", "value: 1"), .error = "reserved"},
    {"a budget has one bound",
     OBJECT("policy/v1", "PodDisruptionBudget", "", "spec: {minAvailable: 1, maxUnavailable: 1}"),
     .error = "cannot be both set"},
    {"and a known policy",
     OBJECT("policy/v1", "PodDisruptionBudget", "", "spec: {unhealthyPodEvictionPolicy: Always}"),
     .error = "Unsupported value"},
    {"a range of another's type",
     .yaml = LIMITS("{type: openshift.io/Image, max: {storage: 1Gi}}")},
    {"a device's defaults agree",
     LIMITS("{type: Container, default: {a.b/c: 2}, defaultRequest: {a.b/c: 1}}"),
     .error = "must equal the default limit"},
    {"a range is in order", LIMITS("{type: Container, min: {cpu: 2}, default: {cpu: 1}}"),
     .error = "min value 2 is greater than default value 1"},
};

static void assert_says(const char *text, const char *part)
{
    if (part)
        assert_contains(text, part);
    else if (text)
        fail_msg("unexpected: %s", text);
}

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(Bench) bench = bench_new();
    const Object *object = decode_object(&bench->decoder, bench_read(bench, row->yaml));
    g_autofree char *errors = problems_take_errors(bench->decoder.problems);
    g_autofree char *warnings = problems_take_warnings(bench->decoder.problems);
    assert_says(errors, row->error);
    if (!row->error)
        assert_says(warnings, row->warning);
    assert_int_equal((object != NULL) + bench->decoder.skipped, row->error == NULL);
}

static void gather(Value *value, GPtrArray *all)
{
    VALUE_FOR_EACH (child, value) {
        g_ptr_array_add(all, child);
        gather(child, all);
    }
}

static void overwrite(Value *target, const Value *with)
{
    target->type = with->type;
    target->text = with->text;
    target->length = with->length;
    target->first = with->first;
    target->last = with->last;
    VALUE_FOR_EACH (child, target)
        child->parent = target;
}

/* Whatever a field is turned into, an object is either made, skipped or refused with a message. */
static void no_type_in_any_field_goes_unanswered(G_GNUC_UNUSED void **state)
{
    static const char *const odd[] = {"null", "''", "-1", "true", "[]", "[null, 1]", "{a: [{}]}"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Bench) bench = bench_new();
        const Value *whole = bench_read(bench, rows[i].yaml);
        for (size_t at = 0, count = 1; at < count * G_N_ELEMENTS(odd); at++) {
            Value *document = value_copy(bench->arena, whole);
            g_autoptr(GPtrArray) fields = g_ptr_array_new();
            gather(document, fields);
            count = fields->len;
            if (count == 0)
                break;
            overwrite(fields->pdata[at % count], bench_read(bench, odd[at / count]));
            size_t skipped = bench->decoder.skipped;
            const Object *object = decode_object(&bench->decoder, document);
            g_autofree char *errors = problems_take_errors(bench->decoder.problems);
            assert_int_equal((object != NULL) + (errors != NULL) + bench->decoder.skipped - skipped,
                             1);
        }
    }
}

static void decode_invalid(Decoder *decoder, void *document)
{
    assert_null(decode_object(decoder, document));
}

static void tried_errors_are_not_reported(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    Value *document = bench_read(bench, NEEDS("limits: {cpu: a, memory: b}"));
    const char *text = fields_try(&bench->decoder, decode_invalid, document);
    assert_contains(text, "limits.cpu");
    assert_contains(text, "limits.memory");
    assert_int_equal(fields_error_count(&bench->decoder), 0);
    assert_int_equal(problems_error_count(bench->decoder.problems), 0);
}

static void assert_gates_refused(int count, const char *error)
{
    g_autoptr(Bench) bench = bench_new();
    g_autoptr(GString) gates = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(gates, "{name: g%d}, ", i % 100);
    g_autofree char *yaml = g_strdup_printf(POD("schedulingGates: [%s]"), gates->str);
    assert_null(decode_object(&bench->decoder, bench_read(bench, yaml)));
    g_autofree char *errors = problems_take_errors(bench->decoder.problems);
    assert_contains(errors, error);
}

static void long_lists_are_checked_and_bounded(G_GNUC_UNUSED void **state)
{
    assert_gates_refused(101, "schedulingGates[100]: Duplicate value");
    assert_gates_refused(4097, "limit of 4096");
}

void add_validation_tests(GArray *tests)
{
    ADD_ROWS(tests, rows, check_row);
    ADD_TEST(tests, no_type_in_any_field_goes_unanswered);
    ADD_TEST(tests, tried_errors_are_not_reported);
    ADD_TEST(tests, long_lists_are_checked_and_bounded);
}
