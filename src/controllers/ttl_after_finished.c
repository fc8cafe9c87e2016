/* ttl_after_finished.c - deletes a Job when its ttlSecondsAfterFinished is over. It follows
 * kube-controller-manager's controller of that name, and stands in for the operators whose kinds
 * have such a field. */
#include "controllers/controller.h"

static void review(Engine *engine, Entry *job)
{
    const Binding *binding = entry_own_binding(job);
    Time time_to_live = ((const WorkloadSpec *)job->stored.object->spec)->time_to_live;
    bool expires = time_to_live != NEVER && binding && binding_has_ended(binding);
    controller_wake(engine, &ttl_after_finished, job,
                    expires ? binding->life.finished_at + time_to_live : NEVER);
}

static void object_changed(Engine *engine, Entry *entry, G_GNUC_UNUSED const Object *old,
                           const Object *next)
{
    if (next && (ttl_after_finished.kinds & KIND_BIT(next->kind)))
        review(engine, entry);
}

static void binding_ended(Engine *engine, const Binding *binding)
{
    if (binding->spec.workload && binding_workload(binding)->time_to_live != NEVER)
        review(engine, catalog_entry_of(&engine->catalog, binding->spec.workload));
}

static void restored(Engine *engine)
{
    FOR_EACH_ENTRY (job, &engine->catalog, KIND_JOB)
        review(engine, job);
    FOR_EACH_ENTRY (job, &engine->catalog, KIND_WORKLOAD)
        review(engine, job);
}

static void reconcile(G_GNUC_UNUSED Engine *engine, Entry *job, Commands *commands)
{
    commands_delete(commands, job);
}

const Controller ttl_after_finished = {
    .kinds = KIND_BIT(KIND_JOB) | KIND_BIT(KIND_WORKLOAD),
    .timers = TIMERS_OF_CONTROLLERS,
    .reconcile = reconcile,
    .object_changed = object_changed,
    .binding_ended = binding_ended,
    .restored = restored,
};
