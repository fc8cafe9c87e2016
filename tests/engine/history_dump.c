#include "engine/history_dump.h"

#include "engine/history_rules.h"

#include <string.h>

#define OWNED_BY(version, kind, name)                                                              \
    "ownerReferences: [{apiVersion: " version ", kind: " kind ", name: " name ", uid: " name       \
    ", controller: true}]"

/* A rule named dumped_KIND is the workload, and one named owned_by_KIND is in each of its pods. */
const Rule dump_rules[] = {
    {"dumped_kind", "<deployment|deployment|deployment|job|job|statefulset|replicaset|pod>"},
    {"stored_class",
     "<priorityClassName: low, priority: 10|priorityClassName: low, priority: "
     "10|priorityClassName: mid, priority: 20|priorityClassName: high, priority: 100>"},
    {"stored_spec", "<||||tolerations: [{key: special, operator: Exists}], >$stored_class, "
                    "terminationGracePeriodSeconds: <0|10|60>"},
    {"stored_containers",
     "containers: [{name: main, image: $image, resources: {requests: {cpu: $pod_cores}}}]"},
    {"past", "'2026-03-01T10:0<0|1|2|3>:00Z'"},
    {"stored_metadata",
     "metadata: {name: $name, uid: $name, creationTimestamp: $past, labels: {$queued$home app: "
     "$own_app}, annotations: {<|||$checked>$lifetime$storage}}"},
    {"stored_template", "template: {metadata: {labels: {app: $own_app, of: $name$hash}}, spec: "
                        "{$own_spec, $stored_containers}}"},
    {"stored_owner",
     "spec: {replicas: $own_replicas, selector: {matchLabels: {of: $name$hash}}, $stored_template"},

    {"dumped_deployment", APPS "Deployment, $stored_metadata, $stored_owner$strategy}}"},
    {"dumped_statefulset", APPS "StatefulSet, $stored_metadata, $stored_owner$set_strategy}}"},
    {"dumped_replicaset", APPS "ReplicaSet, $stored_metadata, $stored_owner}}"},
    {"dumped_job",
     "{apiVersion: batch/v1, kind: Job, $stored_metadata, spec: {parallelism: $own_replicas, "
     "completions: <6|8>, $backoff template: {metadata: {labels: {app: $own_app, of: $name}}, "
     "spec: {restartPolicy: Never, $own_spec, $stored_containers}}}, status: {startTime: $past<||, "
     "succeeded: <1|2>><|||, failed: 1>}}"},
    {"dumped_pod", "{apiVersion: v1, kind: Pod, $stored_metadata, $pod_state}"},

    {"owned_by_deployment", OWNED_BY("apps/v1", "ReplicaSet", "$name-$image")},
    {"owned_by_statefulset", OWNED_BY("apps/v1", "StatefulSet", "$name")},
    {"owned_by_replicaset", OWNED_BY("apps/v1", "ReplicaSet", "$name")},
    {"owned_by_job", OWNED_BY("batch/v1", "Job", "$name")},
    {"set_of_deployment", APPS
     "ReplicaSet, metadata: {name: $name-$image, uid: $name-$image, labels: {berth.sim/cluster: "
     "$this_member, of: $name$hash}, " OWNED_BY("apps/v1", "Deployment",
                                                "$name") "}, $stored_owner}}"},
    {"resident", "spec: {nodeName: $host, $own_spec, $stored_containers}, status: {phase: Running, "
                 "startTime: $past}"},
    {"waiting", "spec: {$own_spec, $stored_containers}, status: {phase: Pending}"},
    {"owned_pod",
     "{apiVersion: v1, kind: Pod, metadata: {name: $pod_name, uid: $this_member-$pod_name, "
     "creationTimestamp: $past, <|||||||||||deletionTimestamp: $past, >labels: {berth.sim/cluster: "
     "$this_member, app: $own_app, of: $name$hash}, $owned_by}, $pod_state}"},

    {"api_of_deployment", "apiVersion: apps/v1, kind: Deployment"},
    {"api_of_statefulset", "apiVersion: apps/v1, kind: StatefulSet"},
    {"api_of_replicaset", "apiVersion: apps/v1, kind: ReplicaSet"},
    {"api_of_job", "apiVersion: batch/v1, kind: Job"},
    {"eviction_task", "{fromCluster: $this_member, replicas: $share, reason: TaintUntolerated, "
                      "producer: TaintManager<||, gracePeriodSeconds: <30|200>|, purgeMode: "
                      "<Directly|Gracefully>|, suppressDeletion: true>}"},
    {"binding_hold", "<||||||||suspension: {dispatching: true}, |suspension: "
                     "{dispatchingOnClusters: {clusterNames: [$member]}}, >"},
    {"resource_binding",
     "{apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {name: $name-$kind, "
     "uid: $name-binding, annotations: {<|$applied|$applied|$applied>}}, spec: {resource: {$api, "
     "namespace: default, name: $name, uid: $name}, replicas: $own_replicas, replicaRequirements: "
     "{resourceRequest: {cpu: $pod_cores}}, clusters: [$clusters], gracefulEvictionTasks: "
     "[$tasks], <||||schedulePriority: {priority: <10|100>}, >$binding_hold$purge placement: "
     "$fleet_placement}}"},
    {0},
};

/* Where a workload's replicas are. */
typedef struct {
    int64_t replicas[MOST_MEMBERS];
    int64_t leaving; /* the member that it is being evicted from, or -1 */
} Spread;

static void add(Dump *dump, const char *template)
{
    g_ptr_array_add(dump->objects, grammar_draw(dump->grammar, template));
}

static bool kind_is(const Dump *dump, const char *kind)
{
    return g_str_equal(grammar_rule(dump->grammar, "kind"), kind);
}

/* The rule PREFIX followed by the workload's kind. */
static const char *rule_of_kind(const Dump *dump, const char *prefix)
{
    g_autofree char *name = g_strconcat(prefix, grammar_rule(dump->grammar, "kind"), NULL);
    return grammar_rule(dump->grammar, name);
}

/* Sets $pod_state: on a node of the member if one has room, and otherwise waiting. */
static void seat_pod(Dump *dump, int64_t member)
{
    Grammar *grammar = dump->grammar;
    int64_t cores = grammar_fix_number(grammar, "pod_cores", "$pod_cores");
    int64_t first = grammar_between(grammar, 0, dump->nodes->len - 1);
    grammar_define(grammar, "pod_state", "$waiting");
    for (guint i = 0; i < dump->nodes->len; i++) {
        NodeRoom *node = &g_array_index(dump->nodes, NodeRoom, (first + i) % dump->nodes->len);
        if (node->member != member || node->cores < cores || node->slots == 0)
            continue;
        node->cores -= cores;
        node->slots--;
        grammar_define(grammar, "host", node->name);
        grammar_define(grammar, "pod_state", "$resident");
        return;
    }
}

/* The pods from `first` up to `end`, of one template, which the image tells from the others. */
static void add_pods(Dump *dump, int64_t member, const char *image, int64_t first, int64_t end)
{
    Grammar *grammar = dump->grammar;
    grammar_define(grammar, "image", image);
    if (kind_is(dump, "deployment") && first < end) {
        grammar_define(grammar, "hash", ", pod-template-hash: $image");
        grammar_define_number(grammar, "own_replicas", "", end - first);
        add(dump, "$set_of_deployment");
    }
    grammar_define(grammar, "owned_by", rule_of_kind(dump, "owned_by_"));
    for (int64_t ordinal = first; ordinal < end; ordinal++) {
        grammar_define_number(grammar, "ordinal", "", ordinal);
        grammar_fix(grammar, "pod_name",
                    kind_is(dump, "statefulset") ? "$name-$ordinal" : "$name-<|x>$ordinal");
        seat_pod(dump, member);
        add(dump, "$owned_pod");
    }
}

/* Now and then the dump catches it a pod short, a pod over, or in the middle of a rollout. */
static void add_member_part(Dump *dump, int64_t member, int64_t replicas)
{
    Grammar *grammar = dump->grammar;
    grammar_define_number(grammar, "this_member", "m", member);
    int64_t pods = replicas + (grammar_one_in(grammar, 4) ? grammar_between(grammar, -1, 1) : 0);
    bool rolls = !kind_is(dump, "job") && grammar_one_in(grammar, 5);
    int64_t old = rolls ? grammar_between(grammar, 0, pods) : 0;
    add_pods(dump, member, "old", 0, old);
    add_pods(dump, member, "app", old, pods);
}

static Spread draw_spread(Dump *dump, int64_t replicas, bool has_binding)
{
    Grammar *grammar = dump->grammar;
    Spread spread = {.leaving = -1};
    bool is_duplicated = strstr(grammar_rule(grammar, "fleet_placement"), "Duplicated");
    if (has_binding && dump->members > 1 && grammar_one_in(grammar, 2))
        spread.leaving = grammar_between(grammar, 0, dump->members - 1);
    for (int64_t member = 0; is_duplicated && member < dump->members; member++)
        spread.replicas[member] = replicas;
    for (int64_t i = 0; !is_duplicated && i < replicas; i++)
        spread.replicas[grammar_between(grammar, 0, dump->members - 1)]++;
    if (spread.leaving < 0 || is_duplicated)
        return spread;
    /* The scheduler may have found the evicted replicas another member already. */
    int64_t *evicted = &spread.replicas[spread.leaving];
    if (grammar_one_in(grammar, 2))
        spread.replicas[(spread.leaving + 1) % dump->members] += *evicted;
    *evicted = MAX(*evicted, 1);
    return spread;
}

/* Karmada notes the placement of its last pass as JSON. */
static void define_applied_placement(Grammar *grammar)
{
    g_autoptr(GRegex) word = g_regex_new("[A-Za-z][A-Za-z0-9]*", 0, 0, NULL);
    g_autofree char *json =
        g_regex_replace(word, grammar_rule(grammar, "fleet_placement"), -1, 0, "\"\\0\"", 0, NULL);
    g_autofree char *annotation =
        g_strdup_printf("policy.karmada.io/applied-placement: '%s'", json);
    grammar_define(grammar, "applied", annotation);
}

static void add_binding(Dump *dump, const Spread *spread)
{
    Grammar *grammar = dump->grammar;
    g_autoptr(GString) clusters = g_string_new(NULL);
    grammar_define(grammar, "tasks", "");
    for (int64_t member = 0; member < dump->members; member++) {
        grammar_define_number(grammar, "this_member", "m", member);
        grammar_define_number(grammar, "share", "", spread->replicas[member]);
        if (member == spread->leaving)
            grammar_fix(grammar, "tasks", "$eviction_task");
        else if (spread->replicas[member] > 0)
            grammar_append(grammar, "{name: $this_member, replicas: $share}, ", clusters);
    }
    grammar_define(grammar, "clusters", clusters->str);
    grammar_define(grammar, "api", rule_of_kind(dump, "api_of_"));
    define_applied_placement(grammar);
    add(dump, "$resource_binding");
}

/* From the dump of one member, to which it then belongs. */
static void add_member_workload(Dump *dump, int64_t replicas)
{
    int64_t member = grammar_between(dump->grammar, 0, dump->members - 1);
    grammar_define_number(dump->grammar, "this_member", "m", member);
    grammar_define(dump->grammar, "home", "berth.sim/cluster: $this_member,");
    bool is_bare = kind_is(dump, "pod");
    if (is_bare)
        seat_pod(dump, member);
    add(dump, rule_of_kind(dump, "dumped_"));
    if (!is_bare)
        add_member_part(dump, member, replicas);
}

/* From the control plane's dump. Its binding, its members' dumps or it itself may be left out. */
static void add_fleet_workload(Dump *dump, int64_t replicas)
{
    Grammar *grammar = dump->grammar;
    bool has_binding = !grammar_one_in(grammar, 4);
    bool has_workload = !has_binding || !grammar_one_in(grammar, 6);
    bool has_pods = has_workload && (!has_binding || !grammar_one_in(grammar, 4));
    Spread spread = draw_spread(dump, replicas, has_binding);
    grammar_define(grammar, "home", "");
    if (has_workload)
        add(dump, rule_of_kind(dump, "dumped_"));
    if (has_binding)
        add_binding(dump, &spread);
    for (int64_t member = 0; has_pods && member < dump->members; member++)
        if (spread.replicas[member] > 0)
            add_member_part(dump, member, spread.replicas[member]);
}

void dump_add_workload(Dump *dump)
{
    Grammar *grammar = dump->grammar;
    grammar_fix(grammar, "own_spec", "$stored_spec");
    grammar_fix(grammar, "pod_cores", "<1|1|2>");
    grammar_define(grammar, "image", "app");
    grammar_define(grammar, "hash", "");
    int64_t replicas = grammar_fix_number(grammar, "own_replicas", "<1|2|2|3|4>");
    if (kind_is(dump, "pod") || grammar_one_in(grammar, 5))
        add_member_workload(dump, replicas);
    else
        add_fleet_workload(dump, replicas);
}
