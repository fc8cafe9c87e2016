/* resource_binding.c - a ResourceBinding: a request for placement, and any earlier decision. */
#include "manifest/fields/definitions.h"
#include "manifest/karmada/common.h"

#include <string.h>

#define DEFAULT_POD_GRACE (30 * SECOND)

static void read_resource(Decoder *decoder, Value *spec, ResourceBinding *binding)
{
    Value *resource =
        field_require(decoder, spec, "resource") ? field_map(decoder, spec, "resource") : NULL;
    if (!resource)
        return;
    binding->api.api_version = field_required_sym(decoder, resource, "apiVersion");
    binding->api.kind_name = field_required_sym(decoder, resource, "kind");
    binding->name = field_required_sym(decoder, resource, "name");
    binding->uid = field_sym(decoder, resource, "uid");
    field_sym(decoder, resource, "namespace");
    fields_known(decoder, resource, "apiVersion kind namespace name uid resourceVersion");
}

/* A workload finds its binding by name alone. */
static void check_name(Decoder *decoder, const Value *document, Sym name,
                       const ResourceBinding *binding)
{
    const KindInfo *info =
        definitions_find_kind(decoder, binding->api.api_version, binding->api.kind_name);
    if (!info || !kind_is_workload(info->kind) || !binding->name)
        return;
    size_t length = strlen(binding->name);
    if (strncmp(name, binding->name, length) == 0 && name[length] == '-' &&
        g_ascii_strcasecmp(name + length + 1, info->name) == 0)
        return;
    g_autofree char *kind = g_ascii_strdown(info->name, -1);
    field_warn(decoder, NULL, value_get(document, "metadata"), "name",
               "under this name it is not the binding of its spec.resource; did you mean "
               "\"%.253s-%s\"?",
               binding->name, kind);
}

static const NodeRules *read_claim(Decoder *decoder, Value *claim)
{
    NodeRules rules = {.scheduler_name = SYM_DEFAULT_SCHEDULER};
    rules.node_selector = field_labels(decoder, claim, "nodeSelector");
    rules.affinity.required = field_node_terms(decoder, claim, "hardNodeAffinity");
    rules.tolerations = field_lax_tolerations(decoder, claim, "tolerations");
    fields_known(decoder, claim, "hardNodeAffinity nodeSelector tolerations");
    return POOL_SHARE(decoder->pool, &rules);
}

/* The amounts above zero, other than of pods, and `extra` for each resource that they lack. */
static Amounts request_with(Pool *pool, Amounts given, Amounts extra)
{
    g_autofree Amount *all = g_new(Amount, given.count + extra.count + 1);
    size_t count = 0;
    FOR_EACH (amount, given)
        if (amount->value > 0 && amount->resource != SYM_PODS)
            all[count++] = *amount;
    FOR_EACH (amount, extra)
        if (!amounts_get((Amounts){all, count}, amount->resource))
            all[count++] = *amount;
    return amounts_share(pool, all, count);
}

static const Shape *read_requirements(Decoder *decoder, Value *requirements, Sym ns)
{
    static const Amount one_pod[] = {{SYM_PODS, 1}};
    /* What kube-scheduler scores for a pod that does not say. */
    static const Amount stand_ins[] = {{SYM_CPU, 100}, {SYM_MEMORY, 200 << 20}};
    Pool *pool = decoder->pool;
    Amounts asked = field_amounts(decoder, requirements, "resourceRequest");
    Shape shape = {.rules = read_claim(decoder, field_map(decoder, requirements, "nodeClaim")),
                   .ns = ns,
                   .request = request_with(pool, asked, (Amounts){one_pod, 1}),
                   .summary_request = request_with(pool, asked, (Amounts){0}),
                   .scored_incoming = request_with(pool, asked, (Amounts){stand_ins, 2}),
                   .storage_limit = INT64_MAX,
                   .grace = DEFAULT_POD_GRACE};
    shape.scored_bound = shape.scored_incoming;
    bool burstable = amounts_get(asked, SYM_CPU) || amounts_get(asked, SYM_MEMORY);
    shape.qos = burstable ? QOS_BURSTABLE : QOS_BEST_EFFORT;
    fields_known(decoder, requirements, "nodeClaim resourceRequest namespace priorityClassName");
    return shape_share(pool, &shape);
}

static void read_assignment(Decoder *decoder, Value *item, void *out)
{
    NamedAssignment *assignment = out;
    Value *map = field_map(decoder, item, NULL);
    assignment->cluster = field_required_sym(decoder, map, "name");
    assignment->replicas = field_integer(decoder, map, "replicas", 0, INT32_MAX, 0);
    fields_known(decoder, map, "name replicas components");
}

static NamedAssignments read_assignments(Decoder *decoder, Value *list)
{
    NamedAssignments shares = READ_LIST(decoder, list, NamedAssignment, read_assignment);
    Value *repeat = fields_repeat(list, shares.at, sizeof(NamedAssignment), sizeof(Sym));
    if (repeat)
        field_error(decoder, repeat, "name", "Duplicate value: the cluster is listed already");
    return shares;
}

static Time read_eviction_grace(Decoder *decoder, Value *task)
{
    enum { GRACEFULLY, GRACIOUSLY, DIRECTLY, IMMEDIATELY, NEVER_PURGED };
    int mode = field_choice(decoder, task, "purgeMode",
                            "Gracefully Graciously Directly Immediately Never", GRACEFULLY);
    Time grace = field_seconds(decoder, task, "gracePeriodSeconds", 0, DEFAULT_EVICTION_GRACE);
    if (field_bool(decoder, task, "suppressDeletion", false) || mode == NEVER_PURGED)
        return NEVER;
    return mode == DIRECTLY || mode == IMMEDIATELY ? 0 : grace;
}

static void read_eviction(Decoder *decoder, Value *item, void *out)
{
    EvictionTask *task = out;
    Value *map = field_map(decoder, item, NULL);
    task->cluster = field_required_sym(decoder, map, "fromCluster");
    task->grace = read_eviction_grace(decoder, map);
    fields_known(decoder, map,
                 "fromCluster purgeMode replicas reason message producer gracePeriodSeconds "
                 "suppressDeletion preservedLabelState creationTimestamp clustersBeforeFailover");
}

static void read_annotations(Decoder *decoder, Value *document, ResourceBinding *binding)
{
    Value *annotations = value_at(document, "metadata.annotations");
    const char *applied = "policy.karmada.io/applied-placement";
    Sym text = field_sym(decoder, annotations, applied);
    binding->applied = text ? placement_read(decoder, text) : NULL;
    if (text && !binding->applied) {
        field_warn(decoder, NULL, annotations, applied,
                   "this is no placement; as in Karmada, the placement counts as unchanged");
        binding->applied = binding->placement;
    }
}

static void read_holds(Decoder *decoder, Value *spec, ResourceBinding *binding)
{
    Value *suspension = field_map(decoder, spec, "suspension");
    binding->suspended = (int8_t)field_bool(decoder, suspension, "scheduling", false);
    binding->pause = field_dispatch_pause(decoder, suspension);
    fields_known(decoder, suspension, "scheduling dispatching dispatchingOnClusters");

    Value *priority = field_map(decoder, spec, "schedulePriority");
    binding->has_priority = (int8_t)(priority != NULL);
    binding->priority =
        (int32_t)field_integer(decoder, priority, "priority", INT32_MIN, INT32_MAX, 0);
    fields_known(decoder, priority, "priority");
}

static bool is_ignored(Decoder *decoder, Value *spec, const Object *object)
{
    bool ours = field_is_default_scheduler(decoder, spec);
    if (!ours)
        field_warn(decoder, NULL, spec, "schedulerName",
                   "only Karmada's default scheduler is simulated: this binding keeps the clusters "
                   "that it has");
    /* The binding of a dependency has no placement: it follows the workloads that need it. */
    bool follows = field_any(spec, "requiredBy") && !field_any(spec, "placement");
    return !ours || follows || object->deleting;
}

const void *decode_resource_binding(Decoder *decoder, Value *document, Object *object)
{
    Value *spec =
        field_require(decoder, document, "spec") ? field_map(decoder, document, "spec") : NULL;
    if (!spec)
        return NULL;
    ResourceBinding binding = {0};
    read_resource(decoder, spec, &binding);
    check_name(decoder, document, object->name, &binding);
    binding.replicas = (int32_t)field_integer(decoder, spec, "replicas", 0, INT32_MAX, 0);
    Value *requirements = field_map(decoder, spec, "replicaRequirements");
    binding.has_requirements = (int8_t)(requirements != NULL);
    binding.shape = read_requirements(decoder, requirements, object->ns);
    binding.placement = field_placement(decoder, spec, "placement", PLACEMENT_OF_BINDING);
    warn_of_placement(decoder, spec, binding.placement);
    binding.has_placement = (int8_t)(value_is(value_get(spec, "placement"), VALUE_MAP));
    binding.purge_directly = (int8_t)field_purges_directly(decoder, spec);
    binding.application_failover = field_application_failover(decoder, spec);
    binding.clusters = read_assignments(decoder, field_list(decoder, spec, "clusters"));
    Value *tasks = field_list(decoder, spec, "gracefulEvictionTasks");
    binding.evictions = (EvictionTasks)READ_LIST(decoder, tasks, EvictionTask, read_eviction);
    read_annotations(decoder, document, &binding);
    read_holds(decoder, spec, &binding);
    binding.ignored = (int8_t)is_ignored(decoder, spec, object);

    Value *status = field_map(decoder, document, "status");
    binding.affinity_name = field_sym(decoder, status, "schedulerObservingAffinityName");
    binding.reschedule_at = field_timestamp(decoder, spec, "rescheduleTriggeredAt");
    Time scheduled_at = field_timestamp(decoder, status, "lastScheduledTime");
    binding.fresh = (int8_t)(scheduled_at != NO_TIME && binding.reschedule_at > scheduled_at);

    warn_of_preservation(decoder, spec);
    binding.has_components = (int8_t)(field_list(decoder, spec, "components") != NULL);
    fields_known(
        decoder, spec,
        "resource propagateDeps replicaRequirements replicas components clusters placement "
        "gracefulEvictionTasks requiredBy schedulerName failover conflictResolution "
        "rescheduleTriggeredAt suspension preserveResourcesOnDeletion schedulePriority "
        "workloadAffinityGroups");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &binding);
}
