#include "templates/member_copy.h"

#include "admission/lifecycle.h"
#include "propagation/dispatch.h"
#include "templates/overrides.h"

static bool is_propagated(const Binding *binding)
{
    return binding->workload && binding->placement && !binding->home;
}

/* What holds a binding back, and how long its pods run, is the same in all members. */
static const char *change_without_effect(const Object *workload, const Object *copy)
{
    const Workload *before = workload->spec, *after = copy->spec;
    if (before->template->gates.at != after->template->gates.at)
        return "schedulingGates";
    if (before->suspend != after->suspend || before->completions != after->completions)
        return "suspend or completions";
    if (labels_get(workload->labels, SYM_QUEUE_NAME) != labels_get(copy->labels, SYM_QUEUE_NAME))
        return SYM_QUEUE_NAME;
    const Notes *notes = workload->notes, *next = copy->notes;
    bool are_same = notes->run_for == next->run_for && notes->storage_used == next->storage_used &&
                    notes->checks.at == next->checks.at;
    return are_same ? NULL : "berth.sim/ annotations";
}

const Object *member_copy(Engine *engine, const Binding *binding, const Cluster *cluster)
{
    const Object *workload = binding->workload;
    if (!cluster || !is_propagated(binding))
        return workload;
    ObjectList policies = policies_for(engine, &engine->overrides, workload);
    const Object *copy = overrides_apply(engine->decoder, policies, workload, cluster);
    const char *change = copy != workload ? change_without_effect(workload, copy) : NULL;
    if (change)
        warn(engine, change, workload,
             "an override of its %s in %s is not simulated: that holds for the whole binding",
             change, cluster->name);
    return copy;
}

int32_t member_copy_replicas(Engine *engine, const Work *work)
{
    const Binding *binding = work->binding;
    if (engine->overrides.all->len == 0 || !work->assigned || !is_propagated(binding) ||
        !overrides_set_replicas(policies_for(engine, &engine->overrides, binding->workload),
                                binding->workload, work->cluster))
        return work->replicas;
    const Object *copy = member_copy(engine, binding, work->cluster);
    return copy == binding->workload ? work->replicas : ((const Workload *)copy->spec)->replicas;
}

static const PodTemplate *template_of(const Object *workload)
{
    return ((const Workload *)workload->spec)->template;
}

void member_copies_follow(Engine *engine, ObjectList old_policies)
{
    if (engine->overrides.gone->len == 0 && engine->overrides.come->len == 0)
        return;
    FOR_EACH_BINDING (binding, engine) {
        /* One that has not been announced came with these policies, and so did its pods. */
        if (!binding->announced || binding->ended || !is_propagated(binding) ||
            !policy_index_change_concerns(&engine->overrides, binding->workload))
            continue;
        FOR_EACH_WORK (work, binding) {
            if (work->active == 0 && !work->delivered)
                continue;
            const Object *old =
                overrides_apply(engine->decoder, old_policies, binding->workload, work->cluster);
            if (template_of(old) == template_of(member_copy(engine, binding, work->cluster)))
                continue;
            work->shape = NULL;
            templates_follow(engine, work);
            binding_enqueue(engine, binding);
        }
    }
}
