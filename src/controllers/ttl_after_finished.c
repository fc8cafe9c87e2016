/* ttl_after_finished.c - deletes a Job when its ttlSecondsAfterFinished is over. It follows
 * kube-controller-manager's controller of that name. */
#include "controllers/controller.h"

static Time next_time(G_GNUC_UNUSED const Engine *engine, const Object *job, const Binding *binding)
{
    Time time_to_live = ((const WorkloadSpec *)job->spec)->time_to_live;
    return time_to_live != NEVER && binding && binding_has_ended(binding)
               ? binding->life.finished_at + time_to_live
               : NEVER;
}

static void reconcile(G_GNUC_UNUSED Engine *engine, const Entry *job, GArray *commands)
{
    Command deletion = {.type = COMMAND_DELETE,
                        .target = target_of(job->stored.object, job->cluster)};
    g_array_append_val(commands, deletion);
}

const Controller ttl_after_finished = {
    .watches = KIND_JOB,
    .next_time = next_time,
    .reconcile = reconcile,
};
