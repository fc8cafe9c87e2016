/* update.c - specs are interned in the pool, so a part is unchanged when its address is. */
#include "manifest/kubernetes/update.h"

#include "document/doc.h"
#include "document/reader.h"
#include "manifest/fields/kind.h"
#include "manifest/kubernetes/node.h"
#include "manifest/kubernetes/pod_spec.h"
#include "manifest/kubernetes/pod_tolerations.h"
#include "manifest/kubernetes/source.h"

#include <string.h>

#define IMMUTABLE(path) path ": Invalid value: field is immutable"

static const char pod_is_fixed[] =
    "spec: Forbidden: pod updates may not change fields other than `spec.containers[*].image`,"
    "`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only "
    "additions "
    "to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it "
    "was previously negative)";

static bool is_implicit(const Toleration *toleration)
{
    return (toleration->key == SYM_NODE_NOT_READY || toleration->key == SYM_NODE_UNREACHABLE) &&
           !toleration->value && toleration->effects == EFFECT_NO_EXECUTE &&
           toleration->seconds == 5 * MINUTE;
}

/* This follows validateOnlyAddedTolerations. */
static bool keeps_tolerations(Tolerations old, Tolerations next)
{
    FOR_EACH (had, old) {
        bool is_kept = old.at == next.at || is_implicit(had);
        for (size_t i = 0; i < next.count && !is_kept; i++)
            is_kept = tolerations_alike(had, &next.at[i]);
        if (!is_kept)
            return false;
    }
    return true;
}

static bool starts_with(Requirements whole, Requirements start)
{
    return start.count == 0 || (whole.count >= start.count &&
                                memcmp(whole.at, start.at, start.count * sizeof *start.at) == 0);
}

/* This follows validateNodeAffinityMutation: a gated pod may only add requirements. */
static bool narrows(NodeTerms old, NodeTerms next)
{
    if (old.count > 0 && old.count != next.count)
        return false;
    for (size_t i = 0; i < old.count; i++)
        if (!starts_with(next.at[i].labels, old.at[i].labels) ||
            !starts_with(next.at[i].fields, old.at[i].fields))
            return false;
    return true;
}

static bool same_but_for_images(Containers old, Containers next)
{
    if (old.count != next.count)
        return false;
    for (size_t i = 0; i < old.count; i++) {
        Container container = next.at[i];
        container.image = old.at[i].image;
        if (memcmp(&container, &old.at[i], sizeof container) != 0)
            return false;
    }
    return true;
}

static void keep_placement(PodSpec *next, const PodSpec *old)
{
    next->node_selector = old->node_selector;
    next->affinity = old->affinity;
}

/* Of the rest, once `spec` has been given the old value of all that may change in it. Labels,
 * annotations and gates are not compared. */
static bool is_same_template(Pool *pool, const PodTemplate *old, PodTemplate next, PodSpec spec)
{
    spec.features = old->spec->features;
    next.labels = old->labels;
    next.annotations = old->annotations;
    next.gates = old->gates;
    return pod_template_share(pool, next, &spec) == old;
}

static Sym node_of(const WorkloadSpec *pod)
{
    return pod->resident_on ? pod->resident_on : pod->template->node_name;
}

static const char *validate_gated_pod_update(const PodSpec *old, const PodSpec *next)
{
    if (!labels_include(next->node_selector, old->node_selector))
        return "spec.nodeSelector: Invalid value: only additions to spec.nodeSelector are allowed "
               "(no mutations or deletions)";
    if (!narrows(old->affinity.required, next->affinity.required))
        return "spec.affinity.nodeAffinity." REQUIRED_TERMS ".nodeSelectorTerms: Invalid value: "
               "only additions are allowed (no mutations or deletions)";
    return NULL;
}

/* This follows ValidatePodUpdate. */
static const char *validate_pod_update(Pool *pool, const WorkloadSpec *old_pod,
                                       const WorkloadSpec *next_pod)
{
    const PodTemplate *old = old_pod->template;
    PodTemplate next = *next_pod->template;
    PodSpec spec = *next.spec;
    FOR_EACH (gate, next.gates)
        if (!syms_contain(old->gates, *gate))
            return pool_sym_printf(pool,
                                   "spec.schedulingGates: Forbidden: only deletion is allowed, but "
                                   "found new scheduling gate '%s'",
                                   *gate);
    if (!keeps_tolerations(old->spec->tolerations, spec.tolerations))
        return "spec.tolerations: Forbidden: existing toleration can not be modified except its "
               "tolerationSeconds";
    if (spec.deadline > old->spec->deadline)
        return "spec.activeDeadlineSeconds: Invalid value: must be less than or equal to previous "
               "value";
    if (node_of(old_pod) != node_of(next_pod))
        return IMMUTABLE("spec.nodeName");
    const char *refusal = old->gates.count > 0 ? validate_gated_pod_update(old->spec, &spec) : NULL;
    if (refusal)
        return refusal;
    if (old->gates.count > 0)
        keep_placement(&spec, old->spec);
    if (same_but_for_images(old->spec->containers, spec.containers))
        spec.containers = old->spec->containers;
    spec.tolerations = old->spec->tolerations;
    spec.deadline = old->spec->deadline;
    next.node_name = old->node_name;
    return is_same_template(pool, old, next, spec) ? NULL : pod_is_fixed;
}

/* Until a suspended Job first starts, a queue may say where its pods are to go. */
static bool is_same_job_template(Pool *pool, const WorkloadSpec *old, const WorkloadSpec *next)
{
    if (!old->suspend || old->started != NO_TIME)
        return old->template == next->template;
    PodSpec spec = *next->template->spec;
    keep_placement(&spec, old->template->spec);
    spec.tolerations = old->template->spec->tolerations;
    return is_same_template(pool, old->template, *next->template, spec);
}

static const char *validate_job_policy_update(const JobPolicy *old, const JobPolicy *next)
{
    static const JobPolicy none = {.limit_per_index = -1};
    old = old ? old : &none;
    next = next ? next : &none;
    return old->failure_rules.at != next->failure_rules.at   ? IMMUTABLE("spec.podFailurePolicy")
           : old->success_rules.at != next->success_rules.at ? IMMUTABLE("spec.successPolicy")
           : old->limit_per_index != next->limit_per_index ? IMMUTABLE("spec.backoffLimitPerIndex")
                                                           : NULL;
}

/* This follows ValidateJobSpecUpdate. */
static const char *validate_job_update(Pool *pool, const WorkloadSpec *old,
                                       const WorkloadSpec *next)
{
    if (next->selector && next->selector != old->selector)
        return IMMUTABLE("spec.selector");
    if (!is_same_job_template(pool, old, next))
        return IMMUTABLE("spec.template");
    bool was_indexed = job_is_indexed(old);
    if (was_indexed != job_is_indexed(next))
        return IMMUTABLE("spec.completionMode");
    const char *refusal = validate_job_policy_update(old->policy, next->policy);
    if (refusal || old->completions == next->completions)
        return refusal;
    if (!was_indexed)
        return IMMUTABLE("spec.completions");
    return next->completions == next->replicas
               ? NULL
               : "spec.completions: Invalid value: can only be modified in tandem with "
                 "spec.parallelism";
}

static const char *validate_controller_update(const WorkloadSpec *old, const WorkloadSpec *next)
{
    if (old->selector != next->selector)
        return IMMUTABLE("spec.selector");
    return old->ordered != next->ordered ? IMMUTABLE("spec.podManagementPolicy") : NULL;
}

/* What the webhook of an operator keeps as it is. */
typedef struct {
    const char *kind_name, *refusal;
    bool may_scale;
} FixedSets;

static const FixedSets *fixed_sets_of(const Object *workload)
{
    static const FixedSets kinds[] = {
        {"JobSet", IMMUTABLE("spec.replicatedJobs"), false},
        {"AppWrapper", IMMUTABLE("spec.components"), false},
        {"Job",
         "spec: Forbidden: job updates may not change fields other than `minAvailable`, "
         "`tasks[*].replicas under spec` and `PriorityClassName`",
         true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].kind_name, workload->kind_name) &&
            kind_find(workload->api_version, workload->kind_name))
            return &kinds[i];
    return NULL;
}

static bool keeps_set(Pool *pool, const FixedSets *fixed, PodSet old, PodSet next,
                      bool is_suspended)
{
    PodTemplate template = *next.template;
    PodSpec spec = *template.spec;
    if (is_suspended) {
        keep_placement(&spec, old.template->spec);
        spec.tolerations = old.template->spec->tolerations;
    }
    if (fixed->may_scale)
        template.priority_class = old.template->priority_class;
    return (fixed->may_scale || old.count == next.count) &&
           is_same_template(pool, old.template, template, spec);
}

static const char *validate_operator_update(Pool *pool, const Object *workload,
                                            const WorkloadSpec *next)
{
    const WorkloadSpec *old = workload->spec;
    const FixedSets *fixed = fixed_sets_of(workload);
    for (unsigned set = 0; fixed && set < workload_set_count(old); set++)
        if (!keeps_set(pool, fixed, workload_pod_set(old, set), workload_pod_set(next, set),
                       old->suspend || next->suspend))
            return fixed->refusal;
    if (workload_grouping(old)->group.at != workload_grouping(next)->group.at)
        return IMMUTABLE("spec.leaderWorkerTemplate.size");
    return validate_controller_update(old, next);
}

/* The engine's records of a workload are laid out by these. */
static const char *validate_grouping_update(const WorkloadSpec *old, const WorkloadSpec *next)
{
    if (!workloads_have_same_sets(old, next))
        return "spec: Forbidden: pod sets cannot be added, removed, renamed or reordered";
    if (!workload_grouping(old)->gang != !workload_grouping(next)->gang ||
        workload_is_indivisible(old) != workload_is_indivisible(next))
        return "Forbidden: a workload cannot become a gang, nor stop being one";
    return NULL;
}

static const char *validate_priority_class_update(const PriorityClass *old,
                                                  const PriorityClass *next)
{
    if (old->value != next->value)
        return "value: Forbidden: may not be changed in an update.";
    return old->never_preempts != next->never_preempts ? IMMUTABLE("preemptionPolicy") : NULL;
}

static const char *validate_runtime_class_update(const RuntimeClass *old, const RuntimeClass *next)
{
    return old->handler != next->handler ? IMMUTABLE("handler") : NULL;
}

const char *object_update_refusal(Pool *pool, const Object *old, const Object *next)
{
    if (old->kind != next->kind)
        return IMMUTABLE("kind");
    const char *refusal =
        kind_is_workload(old->kind) ? validate_grouping_update(old->spec, next->spec) : NULL;
    if (refusal)
        return refusal;
    switch (old->kind) {
    case KIND_POD:
        return validate_pod_update(pool, old->spec, next->spec);
    case KIND_JOB:
        return validate_job_update(pool, old->spec, next->spec);
    case KIND_DEPLOYMENT:
    case KIND_REPLICA_SET:
    case KIND_STATEFUL_SET:
    case KIND_DAEMON_SET:
        return validate_controller_update(old->spec, next->spec);
    case KIND_WORKLOAD:
        return validate_operator_update(pool, old, next->spec);
    case KIND_PRIORITY_CLASS:
        return validate_priority_class_update(old->spec, next->spec);
    case KIND_RUNTIME_CLASS:
        return validate_runtime_class_update(old->spec, next->spec);
    default:
        return NULL;
    }
}

static bool drop_outage_taints(Value *taints)
{
    const char *const keys[] = {SYM_NODE_NOT_READY,      SYM_NODE_UNREACHABLE,
                                SYM_NODE_OUT_OF_SERVICE, SYM_CLUSTER_NOT_READY,
                                SYM_CLUSTER_UNREACHABLE, NULL};
    bool any = false;
    for (Value *next, *taint = value_is(taints, VALUE_LIST) ? taints->first : NULL; taint;
         taint = next) {
        next = taint->next;
        const char *key = value_text(value_get(taint, "key"));
        if (key && g_strv_contains(keys, key)) {
            value_remove(taint);
            any = true;
        }
    }
    return any;
}

static bool lacks_readiness(const Value *conditions)
{
    if (!value_is(conditions, VALUE_LIST))
        return false;
    VALUE_FOR_EACH (condition, conditions)
        if (g_strcmp0(value_text(value_get(condition, "type")), "Ready") == 0)
            return g_strcmp0(value_text(value_get(condition, "status")), "True") != 0;
    return conditions->length > 0;
}

bool source_end_outage(Arena *arena, Value *source)
{
    bool is_unready = lacks_readiness(value_at(source, "status.conditions"));
    if (is_unready)
        value_set(value_get(source, "status"), "conditions",
                  read_json(arena, "[{\"type\": \"Ready\", \"status\": \"True\"}]"));
    return drop_outage_taints(value_at(source, "spec.taints")) || is_unready;
}

/* What holds up the rollout of one template does not hold up that of the next. */
static void rollout_follow_change(Arena *arena, const Object *old, Value *source)
{
    const Value *was = value_at(object_source(arena, old), "spec.template");
    const Value *template = value_at(source, "spec.template");
    if (!was || !template || value_equal(was, template))
        return;
    drop_at(source, "status.pauseConditions");
    drop_at(source, "status.abort");
    drop_at(source, "status.updatedReplicas");
}

void object_follow_change(Arena *arena, const Object *old, Value *source)
{
    if (old->kind == KIND_WORKLOAD && ((const WorkloadSpec *)old->spec)->paused)
        rollout_follow_change(arena, old, source);
    if (old->kind == KIND_NODE)
        node_follow_change(arena, old, source);
    Value *spec = old->kind == KIND_JOB ? value_get(source, "spec") : NULL;
    if (value_get(spec, "parallelism") && !value_get(spec, "completions") &&
        ((const WorkloadSpec *)old->spec)->completions == 1)
        value_set(spec, "completions", value_new_integer(arena, 1));
}
