#include "templates/member_copy.h"

#include "manifest/kueue/pod_group.h"
#include "state/state.h"
#include "util/random.h"

/* What holds a binding back, and how long its pods run, is the same in all members. */
static const char *change_without_effect(const Object *workload, const Object *copy)
{
    const WorkloadSpec *before = workload->spec, *after = copy->spec;
    if (before->template->gates.at != after->template->gates.at)
        return "schedulingGates";
    if (before->suspend != after->suspend || before->completions != after->completions)
        return "suspend or completions";
    if (labels_get(workload->labels, SYM_QUEUE_NAME) != labels_get(copy->labels, SYM_QUEUE_NAME))
        return SYM_QUEUE_NAME;
    const Annotations *annotations = workload->annotations, *next = copy->annotations;
    bool are_same = annotations->run_for == next->run_for &&
                    annotations->storage_used == next->storage_used &&
                    annotations->checks.at == next->checks.at;
    return are_same ? NULL : "berth.sim/ annotations";
}

/* Overrides are applied to the pod that stands for each role. */
static Overridden copy_pod_group(Engine *engine, const Object *group, ObjectList overrides,
                                 const Cluster *cluster)
{
    Composition composition = *composition_of(group);
    GroupRole roles[MOST_ROLES];
    for (size_t i = 0; i < composition.roles.count; i++) {
        roles[i] = composition.roles.at[i];
        Overridden model = overrides_apply(engine->decoder, overrides, roles[i].model, cluster);
        if (model.failure)
            return (Overridden){group, model.failure};
        roles[i].model = model.object;
    }
    composition.roles = (GroupRoles)LIST_SHARE(engine->pool, roles, composition.roles.count);
    bool is_same = composition.roles.at == composition_of(group)->roles.at;
    return (Overridden){is_same ? group : pod_group_compose(engine->pool, &composition), NULL};
}

static Overridden make_copy(Engine *engine, const Object *workload, ObjectList overrides,
                            const Cluster *cluster)
{
    if (composition_of(workload))
        return copy_pod_group(engine, workload, overrides, cluster);
    Overridden overridden = overrides_apply(engine->decoder, overrides, workload, cluster);
    const Object *copy = overridden.object;
    if (copy == workload)
        return overridden;
    bool keeps_sets = workloads_have_same_sets(workload->spec, copy->spec);
    const char *change = keeps_sets ? change_without_effect(workload, copy) : "pod sets";
    if (change)
        warn(engine, change, workload,
             "an override of its %s in %s is not simulated: that holds for the whole binding",
             change, cluster->name);
    return (Overridden){keeps_sets ? copy : workload, NULL};
}

/* To decode a copy costs far more than to place its pods, and most members get the same one. */
Overridden member_copy_under(Engine *engine, const Object *workload, ObjectList overrides,
                             const Cluster *cluster)
{
    uint64_t rules;
    if (engine->options.reference || !overrides_rules_in(overrides, cluster, &rules))
        return make_copy(engine, workload, overrides, cluster);
    uint64_t hash = hash_mix(hash_mix((uintptr_t)workload, (uintptr_t)overrides.at), rules);
    RecentCopy *recent = &engine->templates.recent_copies[hash % RECENT_COPIES];
    if (recent->workload != workload || recent->overrides != overrides.at ||
        recent->rules != rules) {
        Overridden copy = make_copy(engine, workload, overrides, cluster);
        *recent = (RecentCopy){workload, overrides.at, rules, copy.object, copy.failure};
    }
    return (Overridden){recent->copy, recent->failure};
}

const Object *member_copy(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    if (!cluster || binding->spec.overrides.count == 0)
        return binding->spec.workload;
    return member_copy_under(engine, binding->spec.workload, binding->spec.overrides, cluster)
        .object;
}

int32_t member_copy_count(const Binding *binding, const Object *copy, unsigned set,
                          const Cluster *cluster)
{
    const Object *workload = binding->spec.workload;
    if (copy == workload)
        return -1;
    int64_t count = workload_pod_set(copy->spec, set).count;
    bool is_set = count != binding_pod_set(binding, set).count ||
                  overrides_set_replicas(binding->spec.overrides, workload, cluster);
    return is_set ? (int32_t)count : -1;
}
