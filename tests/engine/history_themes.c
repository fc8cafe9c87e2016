#include "engine/history_themes.h"

#include "engine/history_gangs.h"
#include "engine/history_rules.h"

/* Most of the work preempts or is preempted. */
static const Rule contest[] = {
    {"division", "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: "
                 "<Aggregated|Weighted, weightPreference: {dynamicWeight: AvailableReplicas}>}"},
    {"cores", "<4|8>"},
    {"slots", "110"},
    {"gpus", ", nvidia.com/gpu: 4"},
    {"pod_spec", "<|||||$constraint>priorityClassName: $class, terminationGracePeriodSeconds: "
                 "<0|10|60>, $containers"},
    {"replicas", "<1|1|2|3>"},
    {"runs", "<|||berth.sim/run-for: 400, >"},
    {"moment", "<30|60|100|150|200|250|300|500|700>"},
    {"checked", "<|$with_checks>"},
    {0},
};

static const Rule several_resources[] = {
    {"memory", "<|, memory: <1|2|4|8>Gi|, memory: <1|2|4|8>Gi>"},
    {"devices", "<||, limits: {nvidia.com/gpu: <1|1|2>}>"},
    {"gpus", ", nvidia.com/gpu: <2|4>"},
    {"host_quota", "{name: cpu, nominalQuota: <4|8|12>$limits}, {name: memory, nominalQuota: "
                   "<4|8|16>Gi<|||, borrowingLimit: 4Gi><|||, lendingLimit: 2Gi>}"},
    {"gpu_quota", "{name: nvidia.com/gpu, nominalQuota: <2|4>$limits}"},
    {"all_quota", "resources: [$host_quota, $gpu_quota, {name: pods, nominalQuota: <3|6|20>}]"},
    {"one_group", "{coveredResources: [cpu, memory, nvidia.com/gpu, pods], flavors: [{name: big, "
                  "$all_quota}, <|{name: small, $all_quota}, >{name: plain, $all_quota}]}"},
    {"two_groups",
     "{coveredResources: [cpu, memory], flavors: [<|{name: small, resources: [$host_quota]}, "
     ">{name: plain, resources: [$host_quota]}]}, {coveredResources: [nvidia.com/gpu], flavors: "
     "[{name: big, resources: [$gpu_quota]}<|, {name: spare, resources: [$gpu_quota]}>]}"},
    {"groups", "resourceGroups: [<$one_group|$two_groups>]"},
    {"requota", PATCH("clusterqueue/$queue", "spec: {$groups}")},
    {0},
};

static const Rule duplicated[] = {
    {"division",
     "replicaScheduling: {replicaSchedulingType: <Duplicated|Duplicated|Duplicated|$divided>}"},
    {"replicas", "<1|1|2|3>"},
    {"runs", "<|berth.sim/run-for: <30|100|400>, |berth.sim/run-for: 100, >"},
    {0},
};

#define SUSPENSION(all, some)                                                                      \
    PATCH("$this_policy",                                                                          \
          "spec: {suspension: {dispatching: " all ", dispatchingOnClusters: " some "}}")

static const Rule pauses[] = {
    {"some_members", "{clusterNames: [$this_member<|||, $member>]}"},
    {"born_paused", "<||||||suspension: {dispatching: true}, |suspension: {dispatchingOnClusters: "
                    "{clusterNames: [$member]}}, >"},
    {"pause", "<" SUSPENSION("true", "null") "|" SUSPENSION("null", "$some_members") ">"},
    {"resume", SUSPENSION("<null|false>", "null")},
    {"grow", PATCH("$target", "spec: {$size_field: <3|4|5>}")},
    {"while_paused", "<$scale|$grow|$grow|$roll|$roll|$roll|<$on_pod|rebalance: $binding|$pause>>"},
    {0},
};

static const Rule rollouts[] = {
    {"restart",
     PATCH("$target", "spec: {template: {metadata: {annotations: {restarted: at-$serial}}}}")},
    {"new_class", PATCH("$target", "spec: {template: {spec: {priorityClassName: $class}}}")},
    {"update", "<$roll|$roll|$roll|$restart|$new_class>"},
    {0},
};

static const Rule node_evictions[] = {
    {"storage", "<||berth.sim/storage-used: <3|4|6|11>Gi, >"},
    {"backoff", "<|backoffLimit: <0|1|2>, |backoffLimit: <1|3>, >"},
    {"job_pod_spec", "<$pod_spec|$pod_spec|$pod_spec|$pod_spec|nodeName: $node, $containers>"},
    {"evicting_taint", PATCH("$this_node", "spec: {taints: [{key: special, effect: NoExecute}]}")},
    {"clear_node", PATCH("$this_node", "spec: {taints: [], unschedulable: false}")},
    {"less_disk", PATCH("$this_node", "status: {capacity: {ephemeral-storage: <2|5>Gi}}")},
    {"critical_pod",
     "apply: {apiVersion: v1, kind: Pod, metadata: {name: critical-$serial, labels: "
     "{berth.sim/cluster: $this_member}, annotations: {berth.sim/run-for: 100}}, spec: {nodeName: "
     "$this_member-big-0, priorityClassName: system-node-critical, containers: [{name: main, "
     "image: app, resources: {requests: {cpu: <2|4>}}}]}}"},
    {0},
};

static const Rule slow_starts[] = {
    {"starts", "<|berth.sim/ready-after: <5|20|90>, |berth.sim/ready-after: <20|never>, >"},
    {"staging", "<||minReadySeconds: <10|45>,>"},
    {"slow_update",
     PATCH(
         "$target",
         "spec: {template: {metadata: {annotations: {berth.sim/ready-after: <'0'|'30'|never>}}}}")},
    {"stage", PATCH("$target", "spec: {<paused: <true|true|false>|minReadySeconds: "
                               "<0|30>|updateStrategy: {rollingUpdate: {partition: <0|1|2>}}>}")},
    {"release_pod", PATCH("$a_pod", "metadata: {labels: {of: nobody}}") ", cluster: $this_member"},
    {"budget", "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: some}, spec: "
               "{selector: {matchLabels: {app: $app}}, <minAvailable: <1|50%>|maxUnavailable: "
               "1><|, unhealthyPodEvictionPolicy: AlwaysAllow>}}"},
    {0},
};

static const Rule dead_nodes[] = {
    {"failure_rule", "{action: <Ignore|Count|FailJob>, <onPodConditions: [{type: "
                     "DisruptionTarget}]|onExitCodes: {operator: In, values: [137]}>}"},
    {"by_index", "completionMode: Indexed, completions: <3|4|8>, <backoffLimitPerIndex: <0|1>, "
                 "<|maxFailedIndexes: 1, >|successPolicy: {rules: [{<succeededCount: "
                 "2|succeededIndexes: '0,2'>}]}, |>"},
    {"resize", PATCH("$target", "spec: {<parallelism: 2, completions: 2|parallelism: 3, "
                                "completions: 3|parallelism: 5, completions: 5>}")},
    {"job_policy", "<|completions: $replicas, |$by_index|$by_index><|podFailurePolicy: {rules: "
                   "[$failure_rule]}, >"},
    {"fail_both", "batch: [{fail: $this_node}, {fail: node/$this_member-<big-1|small-0>}]"},
    {0},
};

#define MEMBER_TAINTS(member, taints) PATCH("cluster/" member, "spec: {taints: [" taints "]}")
#define EVICTING "{key: special, effect: NoExecute}"

static const Rule outages[] = {
    {"purge", "<|failover: {cluster: {purgeMode: <Directly|Directly|Gracefully>}},>"},
    {"fail_two", "batch: [{fail: cluster/$this_member}, {fail: cluster/$next_member}]"},
    {"taint_one", MEMBER_TAINTS("$this_member", EVICTING)},
    {"taint_two", "batch: [{$taint_one}, {" MEMBER_TAINTS("$next_member", EVICTING) "}]"},
    {"clear_one", MEMBER_TAINTS("$this_member", "")},
    {"clear_next", MEMBER_TAINTS("$next_member", "")},
    {"in_outage", "<|;<$scale|$roll|rebalance: $binding|$verdict>>$intrusion"},
    {0},
};

static const Rule taint_policies[] = {
    {"failover_after", "<null|null|null|null|60s>"},
    {"unhealthy",
     "{conditionType: Ready, operator: <In, statusValues: ['False'<|, Unknown>]|NotIn, "
     "statusValues: ['True']>}"},
    {"healthy", "{conditionType: Ready, operator: In, statusValues: ['True']}"},
    {"taint_policy",
     KARMADA "ClusterTaintPolicy, metadata: {name: <a|b>}, spec: {<||targetClusters: "
             "{clusterNames: [$member]}, >addOnConditions: [$unhealthy], removeOnConditions: "
             "[<|$healthy|$healthy|$healthy>], taints: [{key: <special|down|down>, effect: "
             "<NoExecute|NoExecute|NoSchedule>}]}}"},
    {"meanwhile",
     "<||;apply: $taint_policy|;delete: clustertaintpolicy/<a|b>|;$scale|;$on_member>"},
    {0},
};

static const Rule lost_policies[] = {
    {"reclaim",
     "apply: " KARMADA "PropagationPolicy, metadata: {name: all}, spec: {resourceSelectors: "
     "[{apiVersion: batch/v1, kind: Job}, {apiVersion: apps/v1, kind: Deployment}, "
     "{apiVersion: apps/v1, kind: StatefulSet}], placement: <$fleet_placement|$placement>}}"},
    {"purge", "<|activationPreference: Lazy,>"},
    {"unclaimed", "<$on_policy|$scale|$roll|$on_member|$on_workload>"},
    {0},
};

#define OVERRIDE(selectors, overriders)                                                            \
    KARMADA "<OverridePolicy|OverridePolicy|ClusterOverridePolicy>, metadata: {name: <a|b|c>}, "   \
            "spec: {resourceSelectors: [" selectors                                                \
            "], overrideRules: [{targetCluster: {clusterNames: [$member<||, $member>]}, "          \
            "overriders: {" overriders "}}]}}"
#define PLAINTEXT(path, value) "plaintext: [{operator: add, path: " path ", value: " value "}]"

static const Rule overrides[] = {
    {"narrowed", "<||, labelSelector: {matchLabels: {app: $app}}>"},
    {"jobs", "{apiVersion: batch/v1, kind: Job$narrowed}"},
    {"services",
     "{apiVersion: apps/v1, kind: Deployment$narrowed}, {apiVersion: apps/v1, kind: StatefulSet}"},
    {"other_requests",
     PLAINTEXT("/spec/template/spec/containers/0/resources/requests", "{cpu: $cpu$memory}")},
    {"of_replicas", OVERRIDE("$services", PLAINTEXT("/spec/replicas", "<0|1|2|4>"))},
    {"of_parallelism", OVERRIDE("$jobs", PLAINTEXT("/spec/parallelism", "<1|2|4>"))},
    {"of_requests", OVERRIDE("<$services|$jobs|$services, $jobs>", "$other_requests")},
    {"of_image",
     OVERRIDE("$services", "imageOverrider: [{component: Tag, operator: replace, value: v<1|2>}]")},
    {"of_nothing",
     OVERRIDE("{apiVersion: apps/v1, kind: Deployment, name: absent}", "$other_requests")},
    {"override", "<$of_replicas|$of_replicas|$of_parallelism|$of_requests|$of_requests|"
                 "$of_image|$of_nothing|$of_nothing>"},
    {0},
};

static const Rule limit_ranges[] = {
    {"requests", "<cpu: $cpu$memory|>"},
    {"member_range", "{apiVersion: v1, kind: LimitRange, metadata: {name: local, labels: "
                     "{berth.sim/cluster: $this_member}}, spec: {limits: [{type: Container, "
                     "defaultRequest: {cpu: <2|3|4>$memory}}]}}"},
    {0},
};

/* Only these tests read spec.podSets: see several_sets.c. */
static const Rule several_sets[] = {
    {"set_template",
     "template: {metadata: {labels: {app: $own_app}}, spec: {<||$constraint>priorityClassName: "
     "$class, terminationGracePeriodSeconds: <0|10>, $containers}}"},
    {"side_set", "{name: side, replicas: <0|1|1|2>, $set_template}"},
    {"replicaset", APPS "ReplicaSet, $metadata, spec: {replicas: <1|1|2|3>, $set_template, "
                        "podSets: [$side_set<||, {name: last, $set_template}>]}}"},
    {"change_side", PATCH("$target", "spec: {podSets: [$side_set]}")},
    {0},
};

const Theme history_themes[] = {
    {.rules = contest, .one_in = 2},
    {.rules = several_resources, .one_in = 3, .episode = "<$requota|$scale|$roll>$intrusion"},
    {.rules = duplicated, .one_in = 5, .needs_members = true, .kind = "job"},
    {.rules = pauses,
     .one_in = 3,
     .kind = "<deployment|deployment|statefulset|job>",
     .episode = "$pause;$while_paused<|;$while_paused|;$while_paused>$intrusion"
                "<|;$resume|;$resume|;$resume|;$resume>"},
    {.rules = rollouts,
     .one_in = 3,
     .kind = "<deployment|deployment|deployment|statefulset|statefulset|daemonset>",
     .episode = "$update$intrusion<||;$scale|;$update|;$scale;$update|"
                ";delete: $a_pod, cluster: $this_member>"},
    {.rules = node_evictions,
     .one_in = 3,
     .kind = "job",
     .episode = "<$evicting_taint$intrusion;$clear_node|drain: $this_node$intrusion;$clear_node|"
                "fail: $this_node;recover: $this_node|$less_disk|$critical_pod>"},
    {.rules = slow_starts,
     .one_in = 3,
     .kind = "<deployment|deployment|statefulset|statefulset|daemonset>",
     .objects = "$budget",
     .episode = "<|$stage;><$slow_update|$roll><|;$stage>$intrusion<||;$scale|;$release_pod|;drain:"
                " $this_node><|;$stage>"},
    {.rules = dead_nodes,
     .one_in = 3,
     .kind = "<job|job|statefulset|deployment>",
     .episode = "<fail: $this_node|$fail_both|drain: "
                "$this_node>$intrusion<|;$on_pod|;$scale|;$resize|;$resize;$resize><|;recover: "
                "$this_node|;fail: $this_node, outOfService: true|;delete: $this_node>"},
    {.rules = outages,
     .one_in = 4,
     .needs_members = true,
     .episode = "<$fail_two$in_outage;recover: cluster/$next_member;"
                "recover: cluster/$this_member|$taint_two$in_outage;$clear_next;$clear_one|"
                "$taint_one$in_outage;$clear_one>"},
    {.rules = taint_policies,
     .one_in = 4,
     .needs_members = true,
     .objects = "$taint_policy<|;$taint_policy>",
     .episode = "fail: cluster/$this_member$meanwhile$intrusion;recover: cluster/$this_member"},
    {.rules = lost_policies,
     .one_in = 8,
     .needs_members = true,
     .kind = "<deployment|deployment|statefulset|job>",
     .episode =
         "delete: propagationpolicy/default/all;$unclaimed<|;$unclaimed>$intrusion;$reclaim"},
    {.rules = overrides,
     .one_in = 3,
     .kind = "<deployment|deployment|statefulset|job>",
     .objects = "$override<|;$override>",
     .episode =
         "<apply: $override<|;$scale|;$roll>$intrusion|delete: overridepolicy/default/<a|b|c>>"},
    {.rules = limit_ranges,
     .one_in = 4,
     .objects = "$member_range",
     .episode = "apply: $member_range$intrusion<|;$scale|;$on_pod|"
                ";delete: limitrange/default/local, cluster: $this_member>"},
    {.rules = several_sets,
     .one_in = 4,
     .kind = "replicaset",
     .episode = "<$scale|$change_side|$roll>$intrusion<||;$scale|;$change_side|;delete: "
                "pod/default/$name-<main|side>-0, cluster: $this_member>"},
    {.rules = gang_rules,
     .one_in = 2,
     .kind = "$gang_kind",
     .objects = "$gang_objects",
     .episode = "$on_gang$intrusion<||;$on_gang>"},
    {.rules = pod_group_rules,
     .one_in = 5,
     .constants = pod_group_constants,
     .objects = "$crew",
     .episode = "$on_crew$intrusion<||;$on_crew>"},
    {0},
};
