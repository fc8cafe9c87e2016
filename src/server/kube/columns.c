#include "server/kube/columns.h"

#include "document/doc.h"
#include "server/kube/operators.h"

#include <inttypes.h>
#include <string.h>

static const char *or_blank(const Value *found, G_GNUC_UNUSED Arena *arena)
{
    return value_text(found) ? found->text : "";
}

static const char *or_false(const Value *found, G_GNUC_UNUSED Arena *arena)
{
    return value_text(found) ? found->text : "false";
}

static const char *condition_of(const Value *object, const char *type, const char *field)
{
    return text_at(item_with(value_at(object, "status.conditions"), "type", type), field);
}

static bool holds(const Value *object, const char *type)
{
    return g_strcmp0(condition_of(object, type, "status"), "True") == 0;
}

static const char *ready_condition(const Value *object, G_GNUC_UNUSED Arena *arena)
{
    return condition_of(object, "Ready", "status");
}

static const char *fraction(Arena *arena, int64_t part, int64_t whole)
{
    return arena_printf(arena, "%" PRId64 "/%" PRId64, part, whole);
}

static const char *pod_ready(const Value *pod, Arena *arena)
{
    const Value *containers = value_at(pod, "spec.containers");
    int64_t count = containers ? containers->length : 0;
    return fraction(arena, holds(pod, "Ready") ? count : 0, count);
}

static const char *pod_status(const Value *pod, G_GNUC_UNUSED Arena *arena)
{
    if (value_at(pod, "metadata.deletionTimestamp"))
        return "Terminating";
    if (g_strcmp0(condition_of(pod, "PodScheduled", "reason"), "SchedulingGated") == 0)
        return "SchedulingGated";
    return text_is(pod, "status.phase", "Succeeded") ? "Completed" : text_at(pod, "status.phase");
}

static const char *pod_message(const Value *pod, G_GNUC_UNUSED Arena *arena)
{
    const char *message = condition_of(pod, "PodScheduled", "message");
    return message ? message : or_blank(value_at(pod, "status.message"), arena);
}

static const char *ready_replicas(const Value *workload, Arena *arena)
{
    return fraction(arena, integer_at(workload, "status.readyReplicas"),
                    integer_at(workload, "spec.replicas"));
}

static const char *job_status(const Value *job, G_GNUC_UNUSED Arena *arena)
{
    static const char *const conditions[] = {"Complete", "Failed", "Suspended"};
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (holds(job, conditions[i]))
            return conditions[i];
    return integer_at(job, "status.ready") > 0 ? "Running" : "Pending";
}

static const char *job_completions(const Value *job, Arena *arena)
{
    return fraction(arena, integer_at(job, "status.succeeded"),
                    value_at(job, "spec.completions") ? integer_at(job, "spec.completions") : 1);
}

/* Of each map in a list, two fields with a colon between. */
static const char *pairs(const Value *list, const char *left, const char *right, Arena *arena)
{
    g_autoptr(GString) text = g_string_new(NULL);
    VALUE_FOR_EACH (item, list)
        g_string_append_printf(text, "%s%s:%s", text->len ? "," : "",
                               or_blank(value_get(item, left), arena),
                               or_blank(value_get(item, right), arena));
    return text->len ? arena_text(arena, text->str, text->len) : NULL;
}

static const char *shares(const Value *clusters, Arena *arena)
{
    return pairs(clusters, "name", "replicas", arena);
}

static const char *taints(const Value *list, Arena *arena)
{
    return pairs(list, "key", "effect", arena);
}

static const char *node_status(const Value *node, Arena *arena)
{
    return arena_printf(arena, "%s%s", holds(node, "Ready") ? "Ready" : "NotReady",
                        text_is(node, "spec.unschedulable", "true") ? ",SchedulingDisabled" : "");
}

static const char *usage(const Value *summary, const char *resource, Arena *arena)
{
    const char *used = text_at(value_get(summary, "allocated"), resource);
    const char *all = text_at(value_get(summary, "allocatable"), resource);
    return arena_printf(arena, "%s/%s", used ? used : "0", all ? all : "0");
}

static const char *cpu_usage(const Value *summary, Arena *arena)
{
    return usage(summary, SYM_CPU, arena);
}

static const char *memory_usage(const Value *summary, Arena *arena)
{
    return usage(summary, SYM_MEMORY, arena);
}

static const char *pod_usage(const Value *summary, Arena *arena)
{
    return usage(summary, SYM_PODS, arena);
}

static const char *involved(const Value *reference, Arena *arena)
{
    g_autofree char *kind = g_ascii_strdown(or_blank(value_get(reference, "kind"), arena), -1);
    return arena_printf(arena, "%s/%s", kind, or_blank(value_get(reference, "name"), arena));
}

static const char *length_of(const Value *list, Arena *arena)
{
    return arena_printf(arena, "%u", list ? list->length : 0);
}

static const char *scale_target(const Value *reference, Arena *arena)
{
    return arena_printf(arena, "%s/%s", or_blank(value_get(reference, "kind"), arena),
                        or_blank(value_get(reference, "name"), arena));
}

/* Of the first metric of cpu, in either version. */
static const char *cpu_target(const Value *autoscaler, Arena *arena)
{
    const char *wanted = text_at(autoscaler, "spec.targetCPUUtilizationPercentage"), *unit = "%";
    const char *got = text_at(autoscaler, "status.currentCPUUtilizationPercentage");
    const Value *current = value_at(autoscaler, "status.currentMetrics");
    VALUE_FOR_EACH (metric, value_at(autoscaler, "spec.metrics")) {
        if (wanted || !text_is(metric, "resource.name", SYM_CPU))
            continue;
        const Value *target = value_at(metric, "resource.target");
        unit = text_at(target, "averageValue") ? "" : "%";
        const char *field = *unit ? "averageUtilization" : "averageValue";
        wanted = text_at(target, field);
        got = text_at(value_at(current ? current->first : NULL, "resource.current"), field);
    }
    return wanted ? arena_printf(arena, "cpu: %s%s/%s%s", got ? got : "<unknown>", got ? unit : "",
                                 wanted, unit)
                  : NULL;
}

/* clang-format off */
static const Column plain[] = {NAME_COLUMN, AGE_COLUMN};
static const Column pods[] = {
    NAME_COLUMN, {"Ready", .text = pod_ready}, {"Status", .text = pod_status},
    COUNT_COLUMN("Restarts", ".status.containerStatuses[0].restartCount"), AGE_COLUMN,
    {"Node", ".spec.nodeName", .wide = true},
    {"Nominated Node", ".status.nominatedNodeName", .wide = true},
    {"Message", .text = pod_message, .wide = true}};
static const Column deployments[] = {
    NAME_COLUMN, {"Ready", .text = ready_replicas},
    COUNT_COLUMN("Up-to-date", ".status.updatedReplicas"),
    COUNT_COLUMN("Available", ".status.availableReplicas"), AGE_COLUMN};
static const Column replica_sets[] = {
    NAME_COLUMN, COUNT_COLUMN("Desired", ".spec.replicas"),
    COUNT_COLUMN("Current", ".status.replicas"), COUNT_COLUMN("Ready", ".status.readyReplicas"),
    AGE_COLUMN};
static const Column stateful_sets[] = {NAME_COLUMN, {"Ready", .text = ready_replicas}, AGE_COLUMN};
static const Column daemon_sets[] = {
    NAME_COLUMN, COUNT_COLUMN("Desired", ".status.desiredNumberScheduled"),
    COUNT_COLUMN("Ready", ".status.numberReady"),
    COUNT_COLUMN("Up-to-date", ".status.updatedNumberScheduled"), AGE_COLUMN};
static const Column jobs[] = {
    NAME_COLUMN, {"Status", .text = job_status}, {"Completions", .text = job_completions},
    AGE_COLUMN};
static const Column cron_jobs[] = {
    NAME_COLUMN, {"Schedule", .path = ".spec.schedule"}, {"Timezone", .path = ".spec.timeZone"},
    {"Suspend", ".spec.suspend", .text = or_false}, {"Active", ".status.active", .text = length_of},
    {"Last Schedule", ".status.lastScheduleTime", .type = "date"}, AGE_COLUMN};
static const Column autoscalers[] = {
    NAME_COLUMN, {"Reference", ".spec.scaleTargetRef", .text = scale_target},
    {"Targets", .text = cpu_target}, COUNT_COLUMN("MinPods", ".spec.minReplicas"),
    COUNT_COLUMN("MaxPods", ".spec.maxReplicas"),
    COUNT_COLUMN("Replicas", ".status.currentReplicas"), AGE_COLUMN};
static const Column nodes[] = {
    NAME_COLUMN, {"Status", .text = node_status}, {"CPU", .path = ".status.allocatable.cpu"},
    {"Memory", .path = ".status.allocatable.memory"}, {"Taints", ".spec.taints", .text = taints},
    AGE_COLUMN, {"Zone", ".metadata.labels.topology\\.kubernetes\\.io/zone", .wide = true},
    {"Version", ".status.nodeInfo.kubeletVersion", .wide = true}};
static const Column namespaces[] = {NAME_COLUMN, {"Status", .path = ".status.phase"}, AGE_COLUMN};
static const Column classes[] = {
    NAME_COLUMN, COUNT_COLUMN("Value", ".value"),
    {"Global-Default", ".globalDefault", .text = or_false}, AGE_COLUMN};
static const Column clusters[] = {
    NAME_COLUMN, {"Ready", .text = ready_condition},
    COUNT_COLUMN("Nodes", ".status.nodeSummary.totalNum"),
    {"CPU", ".status.resourceSummary", .text = cpu_usage},
    {"Memory", ".status.resourceSummary", .text = memory_usage},
    {"Pods", ".status.resourceSummary", .text = pod_usage}, AGE_COLUMN,
    {"Version", ".status.kubernetesVersion", .wide = true},
    {"Region", ".spec.region", .wide = true},
    {"Taints", ".spec.taints", .text = taints, .wide = true}};
static const Column bindings[] = {
    NAME_COLUMN, {"State", .path = ".status.state"},
    COUNT_COLUMN("Priority", ".spec.schedulePriority.priority"),
    COUNT_COLUMN("Replicas", ".spec.replicas"), {"Clusters", ".spec.clusters", .text = shares},
    AGE_COLUMN, {"Message", ".status.message", .text = or_blank, .wide = true}};
static const Column events[] = {
    {"Last Seen", ".lastTimestamp", .type = "date"}, {"Type", .path = ".type"},
    {"Reason", .path = ".reason"}, {"Object", ".involvedObject", .text = involved},
    {"Message", ".message", .text = or_blank}, {"Name", ".metadata.name", .wide = true}};

#define COLUMNS(array) {array, G_N_ELEMENTS(array)}
/* clang-format on */

static Columns declared(const Value *list, Arena *arena)
{
    Column *columns = ARENA_NEW(arena, Column, list->length + 1);
    size_t count = 0;
    columns[count++] = plain[0];
    VALUE_FOR_EACH (item, list)
        if (text_at(item, "name") && text_at(item, "jsonPath"))
            columns[count++] =
                (Column){text_at(item, "name"), text_at(item, "jsonPath"), text_at(item, "type"),
                         .wide = integer_at(item, "priority") > 0};
    return (Columns){columns, count};
}

Columns columns_of(const Resource *resource, Arena *arena)
{
    static const Columns by_kind[KIND_COUNT] = {
        [KIND_POD] = COLUMNS(pods),
        [KIND_DEPLOYMENT] = COLUMNS(deployments),
        [KIND_REPLICA_SET] = COLUMNS(replica_sets),
        [KIND_REPLICATION_CONTROLLER] = COLUMNS(replica_sets),
        [KIND_STATEFUL_SET] = COLUMNS(stateful_sets),
        [KIND_DAEMON_SET] = COLUMNS(daemon_sets),
        [KIND_JOB] = COLUMNS(jobs),
        [KIND_CRON_JOB] = COLUMNS(cron_jobs),
        [KIND_AUTOSCALER] = COLUMNS(autoscalers),
        [KIND_NODE] = COLUMNS(nodes),
        [KIND_NAMESPACE] = COLUMNS(namespaces),
        [KIND_PRIORITY_CLASS] = COLUMNS(classes),
        [KIND_CLUSTER] = COLUMNS(clusters),
        [KIND_RESOURCE_BINDING] = COLUMNS(bindings),
    };
    if (resource->columns && resource->columns->first)
        return declared(resource->columns, arena);
    if (resource->operator_kind)
        return resource->operator_kind->columns;
    if (resource_is(resource, "Event"))
        return (Columns)COLUMNS(events);
    return by_kind[resource->kind].at ? by_kind[resource->kind] : (Columns)COLUMNS(plain);
}
