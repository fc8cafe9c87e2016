/* history.c - draws histories from a grammar. In a template, <a|b> is one of its parts and $name is
 * a rule. Everything is small and drawn from few values, so that jobs meet and compete. */
#include "engine/history.h"

#include "util/random.h"

#include <string.h>

#define KUEUE "{apiVersion: kueue.x-k8s.io/v1beta2, kind: "
#define KARMADA "{apiVersion: policy.karmada.io/v1alpha1, kind: "
#define APPS "{apiVersion: apps/v1, kind: "
#define PATCH(target, merge) "patch: {target: " target ", merge: {" merge "}}"

typedef struct {
    const char *name, *template;
} Rule;

static const Rule grammar[] = {
    {"class", "<low|low|mid|mid|high|polite>"},
    {"check", "<deferring-a|deferring-a|deferring-b|anytime>"},
    {"app", "<red|green|blue>"},
    {"zone", "topology.kubernetes.io/zone"},
    {"domain", "<$zone|kubernetes.io/hostname>"},
    {"node", "$member-<big|small>-<0|0|1>"},
    {"taint", "{key: special, effect: <NoSchedule|NoSchedule|NoExecute|PreferNoSchedule>}"},
    {"controller",
     "{check: $name, after: <0s|20s|100s|{min: 10s, max: 300s}>, outcome: <Ready|Ready|"
     "{Ready: 0.5, Retry: 0.3, Rejected: 0.1, PreemptionRequired: 0.1}>}"},

    {"cluster", "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: $name}, "
                "spec: {syncMode: Push, region: <north|south><|||||, taints: [$member_taint]>}}"},
    {"member_taint", "{key: special, effect: <NoSchedule|NoExecute>}"},
    {"capacity", "status: {capacity: {cpu: <4|8|8>, memory: 16Gi, pods: <6|110|110>"
                 "<|, nvidia.com/gpu: 2|, nvidia.com/gpu: 4>}}"},
    {"pool",
     "{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: $name-$size}, spec: {"
     "cluster: $name, count: <1|1|2|3>, zones: [a, b], template: {metadata: {labels: {size: "
     "$size}}, <|||||spec: {taints: [$taint]}, >$capacity}}}"},
    {"new_node", "{apiVersion: v1, kind: Node, metadata: {name: extra-$serial, labels: {size: big, "
                 "berth.sim/cluster: $member, $zone: c, kubernetes.io/hostname: extra-$serial}}, "
                 "$capacity}"},

    {"division", "replicaScheduling: {replicaSchedulingType: "
                 "<Duplicated|$divided|$divided|$divided|$divided>}"},
    {"divided", "Divided, replicaDivisionPreference: <Aggregated|Aggregated|Weighted|Weighted, "
                "weightPreference: {<dynamicWeight: AvailableReplicas|dynamicWeight: "
                "AvailableReplicas|staticWeightList: [$weight, $weight]>}>"},
    {"weight", "{targetCluster: {clusterNames: [$member]}, weight: <1|2>}"},
    {"placement",
     "{<||||clusterAffinity: {clusterNames: [$member, $member]}, |clusterAffinities: "
     "[{affinityName: "
     "first, clusterNames: [$member]}, {affinityName: second}], ><||||spreadConstraints: "
     "[<|{spreadByField: region, minGroups: 1, maxGroups: 1}, >{spreadByField: cluster, minGroups: "
     "1, maxGroups: <1|2>}], ><||clusterTolerations: [{key: "
     "special, operator: Exists}], >$division}"},
    {"policy",
     KARMADA "PropagationPolicy, metadata: {name: $name}, spec: {resourceSelectors: ["
             "{$scope apiVersion: batch/v1, kind: Job}, {$scope apiVersion: v1, kind: Pod}, "
             "{$scope apiVersion: apps/v1, kind: Deployment}, {apiVersion: apps/v1, kind: "
             "StatefulSet}, {apiVersion: apps/v1, kind: ReplicaSet}, {apiVersion: apps/v1, kind: "
             "DaemonSet}, {apiVersion: v1, kind: ReplicationController}], "
             "<|||||||||||suspension: {dispatching: true}, >placement: $placement}}"},

    {"queue", "<qa|qa|qb|qc>"},
    {"limits", "<||||, borrowingLimit: <0|2|4>><||||, lendingLimit: <0|1|2>>"},
    {"flavor_quota", "resources: [{name: cpu, nominalQuota: <2|4|8|12>$limits}, {name: "
                     "nvidia.com/gpu, nominalQuota: <2|4>$limits}]"},
    {"groups", "resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: [<|{name: big, "
               "$flavor_quota}, >{name: plain, $flavor_quota}]}]"},
    {"preemption", "preemption: {withinClusterQueue: "
                   "<Never|LowerPriority|LowerPriority|LowerOrNewerEqualPriority>"
                   "<|, reclaimWithinCohort: <LowerPriority|Any>$borrowing|, reclaimWithinCohort: "
                   "Any$borrowing>}"},
    {"borrowing", "<||, borrowWithinCohort: {policy: LowerPriority<|, maxPriorityThreshold: 10>}>"},
    {"cluster_queue",
     KUEUE "ClusterQueue, metadata: {name: $name}, spec: {namespaceSelector: {}, cohortName: "
           "<top|top|inner|apart>, <|||queueingStrategy: StrictFIFO, ><|||flavorFungibility: "
           "{whenCanBorrow: TryNextFlavor}, |flavorFungibility: {whenCanPreempt: MayStopSearch}, >"
           "$queue_checks$groups, $preemption}}"},
    {"queue_checks", "<|admissionChecksStrategy: {admissionChecks: [{name: $check<||, onFlavors: "
                     "[plain]>}]}, >"},
    {"local_queue", KUEUE "LocalQueue, metadata: {name: $name}, spec: {clusterQueue: $name}}"},

    {"pod_term", "{topologyKey: $domain, labelSelector: {matchLabels: {app: $app}}}"},
    {"constraint",
     "<nodeSelector: {size: <big|small>}|tolerations: [{key: special, operator: Exists}]|"
     "tolerations: [{key: special, operator: Exists, effect: NoExecute, tolerationSeconds: 40}]|"
     "topologySpreadConstraints: [{maxSkew: 1, topologyKey: $domain, whenUnsatisfiable: "
     "<DoNotSchedule|ScheduleAnyway>, labelSelector: {matchLabels: {app: $own_app}}}]|affinity: "
     "{<podAffinity|podAntiAffinity|podAntiAffinity>: "
     "{<requiredDuringSchedulingIgnoredDuringExecution"
     ": [$pod_term]|preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, "
     "podAffinityTerm: "
     "$pod_term}]>}}>, "},
    {"cpu", "<500m|1|2|2|3|4>"},
    {"containers",
     "containers: [{name: main, image: app, <|||||||ports: [{containerPort: 80, hostPort: "
     "80}], >resources: {requests: {<cpu: $cpu|cpu: $cpu|cpu: $cpu|cpu: $cpu|cpu: $cpu|>}<||||, "
     "limits: "
     "{nvidia.com/gpu: <1|2>}>}}]"},
    {"pod_spec", "<||$constraint><|priorityClassName: $class, |priorityClassName: $class, >"
                 "<||||||||||schedulingGates: [{name: one}<|, {name: two}>], >"
                 "terminationGracePeriodSeconds: <0|0|10|60>, $containers"},
    {"template", "template: {metadata: {labels: {app: $own_app, of: $name}}, spec: {$pod_spec}}"},
    {"metadata",
     "metadata: {name: $name, labels: {$queued<||||||||||berth.sim/cluster: $member, >"
     "app: $own_app}, annotations: {$checked$lifetime<||||||||||berth.sim/suspend: 'true', >"
     "<||||||||berth.sim/delete-at: $moment, >berth.sim/arrive-at: $arrival}}"},
    {"in_queue", "kueue.x-k8s.io/queue-name: $queue, <|||||kueue.x-k8s.io/priority-class: rush, >"},
    {"with_checks", "berth.sim/admission-checks: '$check<|||,$check>', "},
    {"runs", "<|berth.sim/run-for: <30|100|400>, >"},
    {"moment", "<100|200|300|500|700>"},
    {"replicas", "<1|1|2|2|3|4|6>"},
    {"owner",
     "$metadata, spec: {replicas: $replicas, selector: {matchLabels: {of: $name}}, $template"},
    {"job",
     "{apiVersion: batch/v1, kind: Job, $metadata, spec: {parallelism: $replicas, <|completions: "
     "$replicas, ><||||||||||suspend: true, ><||||||||activeDeadlineSeconds: 250, >template: "
     "{metadata: {labels: {app: $own_app}}, spec: {restartPolicy: Never, $pod_spec}}}}"},
    {"pod",
     "{apiVersion: v1, kind: Pod, $metadata, spec: {<$pod_spec|$pod_spec|$pod_spec|nodeName: "
     "$node, $containers>}}"},
    {"deployment", APPS "Deployment, $owner<||, strategy: {type: Recreate}>}}"},
    {"statefulset", APPS "StatefulSet, $owner<|, podManagementPolicy: Parallel>}}"},
    {"replicaset", APPS "ReplicaSet, $owner}}"},
    {"replicationcontroller", "{apiVersion: v1, kind: ReplicationController, $metadata, spec: "
                              "{replicas: $replicas, $template}}"},
    {"daemonset",
     APPS "DaemonSet, $metadata, spec: {selector: {matchLabels: {of: $name}}, $template}}"},

    {"binding", "default/$name-$kind"},
    {"target", "$kind/default/$name"},
    {"verdict", "check: {binding: $binding, name: $check, state: <Ready|Ready|Ready|Retry|Rejected|"
                "PreemptionRequired><|||||, attempt: <1|2>>}"},
    {"on_workload",
     "<release: $binding|suspend: $binding|ungate: {binding: $binding<|, gate: one>}|finish: "
     "$binding|"
     "rebalance: $binding|delete: "
     "$target|$scale|$scale|$scale|$roll|$verdict|$verdict|$verdict|$on_pod>"},
    {"a_pod", "pod/default/$name<|-0|-0|-1>"},
    {"on_pod", "<delete: $a_pod|" PATCH(
                   "$a_pod", "metadata: {labels: {app: $app}}") "><|, cluster: $member>"},
    {"scale", PATCH("$target", "spec: {$size_field: <0|$replicas|$replicas|$replicas>}")},
    {"roll", PATCH("$target", "spec: {template: {spec: {$containers}}}")},
    {"on_node", "<fail: node/$node|recover: node/$node|drain: node/$node|delete: node/$node|"
                "apply: $new_node|$cordon|$mark|$mark|$resize>"},
    {"resize", PATCH("nodepool/$member-big", "spec: {count: <0|1|2|3>}")},
    {"cordon", PATCH("node/$node", "spec: {unschedulable: <true|false>}")},
    {"mark", PATCH("node/$node", "<spec: {taints: [<|$taint>]}|metadata: {labels: {size: big}}>")},
    {"on_member", "<fail: cluster/$member|recover: cluster/$member|recover: cluster/$member|" PATCH(
                      "cluster/$member", "spec: {taints: [<|$member_taint>]}") ">"},
    {"on_queue", PATCH("<clusterqueue|localqueue/default>/$queue",
                       "spec: {stopPolicy: <None|None|Hold|HoldAndDrain>}")},
    {"on_policy",
     PATCH("propagationpolicy/default/all",
           "spec: {<suspension: {dispatching: <true|false|false>}|placement: $placement>}")},
    {"override",
     KARMADA "OverridePolicy, metadata: {name: <a|b>}, spec: {<|resourceSelectors: [{apiVersion: "
             "apps/v1, kind: Deployment}], >overrideRules: [{targetCluster: {clusterNames: "
             "[$member]}, overriders: {plaintext: [{operator: add, path: "
             "/spec/template/spec/containers/0/resources/requests, value: {cpu: $cpu}}]}}]}}"},
    {"limit_range", "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: "
                    "[{type: Container, defaultRequest: {cpu: $cpu}}]}}"},
    {"on_setting",
     "<apply: $policy|delete: propagationpolicy/default/some|apply: $override|delete: "
     "overridepolicy/default/a|apply: $limit_range|apply: $limit_range|" PATCH(
         "workloadpriorityclass/rush", "value: <5|200>") ">"},
    {"command",
     "<$on_workload|$on_workload|$on_workload|$on_workload|$on_workload|$on_node|$on_node|"
     "<$on_member|$on_policy>|$on_queue|$on_setting>"},
};

/* Laid over the grammar in some histories, so that most of their work preempts or is preempted. */
static const Rule contest[] = {
    {"division", "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: "
                 "<Aggregated|Weighted, weightPreference: {dynamicWeight: AvailableReplicas}>}"},
    {"capacity", "status: {capacity: {cpu: <4|8>, memory: 16Gi, pods: 110, nvidia.com/gpu: 4}}"},
    {"pod_spec", "<|||||$constraint>priorityClassName: $class, terminationGracePeriodSeconds: "
                 "<0|10|60>, $containers"},
    {"replicas", "<1|1|2|3>"},
    {"runs", "<|||berth.sim/run-for: 400, >"},
    {"moment", "<30|60|100|150|200|250|300|500|700>"},
    {"checked", "<|$with_checks>"},
};

static const char *const settings[] = {
    "seed: <0|0|1|2>",
    "estimator: <Exact|Exact|Exact|Exact|Accurate|General>",
    "bindingPreemption: <true|true|true|true|true|false>",
    "failoverAfter: <0s|60s|5m|never>",
    "preemptionTiming: <PerCheck|PerCheck|PerCheck|Eager|Deferred>",
    "checkTimeout: <0s|0s|150s>",
    "checkRetry: {delay: <0s|30s|60s>, limit: <1|3>}",
    "suspend: [<|||||||{labelSelector: {matchLabels: {app: $app}}}>]",
};

#define PRIORITY(name, rest)                                                                       \
    "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: " name "}, " rest "}"
#define CHECK(name, policy)                                                                        \
    KUEUE "AdmissionCheck, metadata: {name: " name                                                 \
          "}, spec: {controllerName: test, preemptionPolicy: " policy "}}"

static const char *const common_objects[] = {
    PRIORITY("low", "value: 10"),
    PRIORITY("mid", "value: 20"),
    PRIORITY("high", "value: 100"),
    PRIORITY("polite", "value: 50, preemptionPolicy: Never"),
    CHECK("deferring-a", "AfterCheckPassedOrOnDemand"),
    CHECK("deferring-b", "AfterCheckPassedOrOnDemand"),
    CHECK("anytime", "Anytime"),
    ("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: budget}, spec: "
     "{selector: "
     "{matchLabels: {app: $app}}, <minAvailable|maxUnavailable>: <0|1|2>}}"),
};

static const char *const quota_objects[] = {
    KUEUE "WorkloadPriorityClass, metadata: {name: rush}, value: 60}",
    KUEUE "ResourceFlavor, metadata: {name: plain}}",
    KUEUE "ResourceFlavor, metadata: {name: big}, spec: {nodeLabels: {size: big}"
          "<||, tolerations: [{key: special, operator: Exists}]>}}",
    KUEUE "Cohort, metadata: {name: inner}, spec: {parentName: top<|, $groups>}}",
};

typedef struct {
    History *history;
    Random random;
    GHashTable *rules;
    GPtrArray *kinds; /* of the workloads w0, w1 and so on */
} Writer;

/* Where the part that starts here ends. */
static const char *part_end(const char *text)
{
    for (int depth = 0; depth > 0 || !strchr("|>", *text); text++)
        depth += (*text == '<') - (*text == '>');
    return text;
}

static void expand(Writer *writer, const char *text, GString *out)
{
    while (!strchr("|>", *text)) {
        if (*text == '$') {
            g_autofree char *name = g_strndup(text + 1, strspn(text + 1, G_CSET_a_2_z "_"));
            const char *rule = g_hash_table_lookup(writer->rules, name);
            g_assert(rule);
            expand(writer, rule, out);
            text += 1 + strlen(name);
        } else if (*text == '<') {
            const char *chosen = text + 1;
            for (int seen = 0; *text != '>'; text = part_end(text + 1))
                if (random_between(&writer->random, 0, seen++) == 0)
                    chosen = text + 1;
            expand(writer, chosen, out);
            text++;
        } else {
            g_string_append_c(out, *text++);
        }
    }
}

static char *draw(Writer *writer, const char *template)
{
    GString *text = g_string_new(NULL);
    expand(writer, template, text);
    return g_string_free(text, FALSE);
}

static void define(Writer *writer, const char *name, const char *template)
{
    g_hash_table_insert(writer->rules, (void *)name, g_strdup(template));
}

/* Draws once what the rule stands for from now on. */
static void fix(Writer *writer, const char *name, const char *template)
{
    g_hash_table_insert(writer->rules, (void *)name, draw(writer, template));
}

static void define_number(Writer *writer, const char *name, const char *prefix, int64_t number)
{
    g_hash_table_insert(writer->rules, (void *)name, g_strdup_printf("%s%d", prefix, (int)number));
}

static int64_t between(Writer *writer, int64_t least, int64_t most)
{
    return random_between(&writer->random, least, most);
}

static void add_object(Writer *writer, const char *template)
{
    g_ptr_array_add(writer->history->objects, draw(writer, template));
}

static void add_settings(Writer *writer)
{
    static const char *const checks[] = {"deferring-a", "deferring-b", "anytime"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_ptr_array_add(writer->history->settings, draw(writer, settings[i]));
    GString *controllers = g_string_new("controllers: [");
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        define(writer, "name", checks[i]);
        expand(writer, "<|$controller, |$controller, |$controller, >", controllers);
    }
    g_ptr_array_add(writer->history->settings,
                    g_string_free(g_string_append_c(controllers, ']'), FALSE));
}

static void add_fleet(Writer *writer)
{
    static const char *const members[] = {"m0", "<m0|m1>", "<m0|m1|m2>"};
    int64_t count = between(writer, 1, G_N_ELEMENTS(members));
    define(writer, "member", members[count - 1]);
    for (int64_t i = 0; i < count; i++) {
        define_number(writer, "name", "m", i);
        add_object(writer, "$cluster");
        define(writer, "size", "big");
        add_object(writer, "$pool");
        define(writer, "size", "small");
        if (between(writer, 0, 1))
            add_object(writer, "$pool");
    }
    define(writer, "name", "all");
    define(writer, "scope", "");
    if (count > 1 || between(writer, 0, 1))
        add_object(writer, "$policy");
    define(writer, "name", "some");
    fix(writer, "scope", "labelSelector: {matchLabels: {app: $app}},");
    if (between(writer, 0, 1))
        add_object(writer, "$policy");
}

static void add_quotas(Writer *writer)
{
    static const char *const queues[] = {"qa", "qb", "qc"};
    static const char *const works[] = {"", "<|$in_queue>", "<|$in_queue|$in_queue|$in_queue>",
                                        "$in_queue"};
    const char *work = works[between(writer, 0, G_N_ELEMENTS(works) - 1)];
    define(writer, "queued", work);
    if (!*work)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(quota_objects); i++)
        add_object(writer, quota_objects[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(queues); i++) {
        define(writer, "name", queues[i]);
        add_object(writer, "$cluster_queue");
        add_object(writer, "$local_queue");
    }
}

static void name_workload(Writer *writer, guint index)
{
    const char *kind = writer->kinds->pdata[index];
    define_number(writer, "name", "w", index);
    define(writer, "kind", kind);
    define(writer, "size_field", g_str_equal(kind, "job") ? "parallelism" : "replicas");
}

static char *draw_workload(Writer *writer, const char *arrival)
{
    char *kind = draw(writer, "<job|job|job|job|job|job|deployment|deployment|deployment|pod|pod|"
                              "statefulset|<replicaset|replicationcontroller|daemonset>>");
    g_ptr_array_add(writer->kinds, kind);
    name_workload(writer, writer->kinds->len - 1);
    fix(writer, "own_app", "$app");
    define(writer, "arrival", arrival);
    define(writer, "lifetime",
           g_str_equal(kind, "job") || g_str_equal(kind, "pod")
               ? "$runs<|||||berth.sim/copies: 3, <|berth.sim/arrive-every: 50, >>"
               : "");
    return draw(writer, g_hash_table_lookup(writer->rules, kind));
}

static void append_command(Writer *writer, GString *step)
{
    if (between(writer, 0, 7) == 0) {
        g_autofree char *workload = draw_workload(writer, "0");
        g_string_append_printf(step, "apply: %s", workload);
        return;
    }
    name_workload(writer, between(writer, 0, writer->kinds->len - 1));
    define_number(writer, "serial", "", between(writer, 0, 1000000));
    expand(writer, "$command", step);
}

static void add_step(Writer *writer, int64_t seconds)
{
    GString *step = g_string_new(NULL);
    g_string_printf(step, "%d ", (int)seconds);
    if (between(writer, 0, 9) > 0) {
        append_command(writer, step);
    } else {
        g_string_append(step, "batch: [{");
        append_command(writer, step);
        g_string_append(step, "}, {");
        append_command(writer, step);
        g_string_append(step, "}]");
    }
    g_ptr_array_add(writer->history->steps, g_string_free(step, FALSE));
}

History *history_new(uint64_t seed)
{
    History *history = g_new(History, 1);
    *history =
        (History){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                  g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) rules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(g_free);
    Writer writer = {history, {hash_mix(0, seed)}, rules, kinds};
    for (size_t i = 0; i < G_N_ELEMENTS(grammar); i++)
        define(&writer, grammar[i].name, grammar[i].template);
    define(&writer, "checked", between(&writer, 0, 2) ? "<||$with_checks>" : "");
    if (between(&writer, 0, 1))
        for (size_t i = 0; i < G_N_ELEMENTS(contest); i++)
            define(&writer, contest[i].name, contest[i].template);

    add_settings(&writer);
    for (size_t i = 0; i < G_N_ELEMENTS(common_objects); i++)
        add_object(&writer, common_objects[i]);
    add_fleet(&writer);
    add_quotas(&writer);
    for (int64_t left = between(&writer, 4, 20); left > 0; left--)
        g_ptr_array_add(history->objects, draw_workload(&writer, "<0|0|0|20|50|$moment|$moment>"));
    int64_t seconds = 0;
    for (int64_t left = between(&writer, 0, 30); left > 0; left--)
        add_step(&writer, seconds += 10 * between(&writer, 0, 6));
    return history;
}

void history_free(History *history)
{
    g_ptr_array_unref(history->settings);
    g_ptr_array_unref(history->objects);
    g_ptr_array_unref(history->steps);
    g_free(history);
}

int64_t history_step(const History *history, guint index, const char **command)
{
    char *end;
    int64_t seconds = g_ascii_strtoll(history->steps->pdata[index], &end, 10);
    *command = end + 1;
    return seconds;
}

char *history_text(const History *history, const uint64_t *refused)
{
    GString *text = g_string_new("apiVersion: berth.sim/v1\nkind: Scenario\n");
    g_string_append_printf(text, "metadata: {name: history}\nspec:\n  until: %ds\n",
                           HISTORY_SECONDS);
    for (guint i = 0; i < history->settings->len; i++)
        g_string_append_printf(text, "  %s\n", (char *)history->settings->pdata[i]);
    g_string_append(text, "  steps:\n");
    for (guint i = 0; refused && i < history->steps->len; i++) {
        const char *command;
        int64_t seconds = history_step(history, i, &command);
        g_string_append_printf(text, "  - {at: %ds, %s%s}\n", (int)seconds, command,
                               *refused >> i & 1 ? ", refused: true" : "");
    }
    for (guint i = 0; i < history->objects->len; i++)
        g_string_append_printf(text, "---\n%s\n", (char *)history->objects->pdata[i]);
    return g_string_free(text, FALSE);
}
