#include "workloads/update.h"

#include "member/busy_works.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "state/queueing_hints.h"
#include "templates/member_copy.h"
#include "templates/shapes.h"
#include "workloads/elastic_job.h"
#include "workloads/leader_worker_set.h"
#include "workloads/progress.h"

Sym binding_loaded_hash(const Binding *binding, const PodTemplate *template)
{
    if (binding->spec.adopted)
        FOR_EACH_IN (const Entry, entry, binding->spec.adopted) {
            const WorkloadSpec *owned = entry->stored.object->spec;
            if (entry->stored.object->kind == KIND_REPLICA_SET && owned->revision == template->hash)
                return labels_get(owned->template->labels, SYM_TEMPLATE_HASH);
        }
    return NULL;
}

Sym work_template_hash(Engine *engine, const Work *work, unsigned set)
{
    const Binding *binding = work->binding;
    const PodTemplate *template =
        workload_pod_set(member_copy(engine, binding, work->cluster)->spec, set).template;
    Sym loaded = binding->spec.template_hash ? binding_loaded_hash(binding, template) : NULL;
    return loaded ? loaded : template->hash;
}

/* An owner that returns to a template keeps the pods that were made from it. */
static void mark_outdated(Engine *engine, Work *work, unsigned set)
{
    Sym label = shapes_hash_label(work->binding->spec.workload->kind);
    Sym hash = work_template_hash(engine, work, set);
    FOR_EACH_POD (pod, work)
        if (pod->set == set)
            pod_set_outdated(pod, labels_get(pod->shape->labels, label) != hash);
}

void work_take_template(Engine *engine, Work *work, const Shape *earlier)
{
    const Binding *binding = work->binding;
    if (binding->spec.ops->template_changed)
        binding->spec.ops->template_changed(engine, work, earlier);
    if (binding_workload(binding)->strategy == UPDATE_ON_DELETE)
        return;
    work_forget_spare_pods(work);
    FOR_EACH_SET (set, work)
        mark_outdated(engine, work, set);
    if (binding_grouping(binding)->group.count > 1)
        groups_share_revision(work);
}

static bool replaces_copy(const Work *work)
{
    const Binding *binding = work->binding;
    if (work->target.assigned && binding_is_duplicated(binding) && binding->status.announced &&
        binding_annotations(binding)->checkpoint_every > 0)
        FOR_EACH_WORK (other, binding)
            if (!other->target.assigned)
                return true;
    return false;
}

void work_begin_anew(Work *work)
{
    work->status.replaces_copy = replaces_copy(work);
    work->status.current_revision = NULL;
    if (work->status.gang)
        work->status.gang->delayed.at = NEVER;
    const Binding *binding = work->binding;
    const Object *workload = binding->spec.workload;
    bool is_given = workload && workload->uid && !binding->status.announced;
    work->status.lacks_replica_set = workload && binding_workload(binding)->paused && !is_given &&
                                     !work->pods.first && work->sets[0].status.next_ordinal == 0;
}

void workload_follow_spec(Engine *engine, Binding *binding, const WorkloadSpec *was)
{
    const WorkloadSpec *spec = binding_workload(binding);
    FOR_EACH_WORK (work, binding) {
        work->status.lacks_replica_set &= spec->paused != 0;
        if (spec->min_ready != was->min_ready)
            FOR_EACH_POD (pod, work)
                if (pod->state == POD_RUNNING)
                    pod_review(engine, pod);
    }
    if (workload_grouping(spec)->gang != workload_grouping(was)->gang)
        hints_fleet(engine); /* fewer of its pods may have to fit together */
    if (spec->completions < was->completions && job_is_indexed(spec) && !binding_has_ended(binding))
        elastic_job_shrink(engine, binding);
}

void work_resume_update(Work *work)
{
    work_forget_spare_pods(work);
    if (work->binding->spec.ops->kind == KIND_STATEFUL_SET)
        FOR_EACH_POD (pod, work)
            if (pod->outdated && !work->status.current_revision)
                work->status.current_revision = pod->shape;
}

void work_cancel_update(Work *work)
{
    work_wake(work);
    work->status.current_revision = NULL;
    g_clear_pointer(&work->status.replica_sets, g_array_unref);
    if (work_is_rolling(work))
        FOR_EACH_POD (pod, work)
            pod_set_outdated(pod, false);
}
