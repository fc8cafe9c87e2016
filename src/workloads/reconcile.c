#include "workloads/reconcile.h"

#include "admission/lifecycle.h"
#include "intake/objects.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "propagation/dispatch.h"
#include "propagation/failover.h"
#include "state/rounds.h"
#include "templates/member_copy.h"
#include "workloads/replica_set.h"

/* How many more pods must succeed, when so many have and so many are at work. Whatever is given a
 * time to run is done, as a Job is, when its replicas have run it. */
static int32_t pods_left(const Binding *binding, int32_t succeeded, int32_t active)
{
    const Workload *spec = binding_workload(binding);
    int32_t completions = spec ? spec->replicas : binding_resource(binding)->replicas;
    if (binding_is_kind(binding, KIND_JOB))
        completions = spec->completions;
    else if (binding_notes(binding)->run_for == NEVER && succeeded == 0)
        return INT32_MAX;
    else if (binding_is_kind(binding, KIND_DAEMON_SET))
        completions = -1;
    if (completions < 0)
        return succeeded > 0 ? active : INT32_MAX;
    return MAX(0, completions - succeeded);
}

static int32_t active_pods(const Binding *binding)
{
    int32_t active = 0;
    FOR_EACH_WORK (work, binding)
        active += work->assigned ? work->active : 0;
    return active;
}

int32_t workload_pods_left(const Binding *binding)
{
    if (binding_is_duplicated(binding))
        return INT32_MAX;
    return pods_left(binding, binding->succeeded, binding->succeeded ? active_pods(binding) : 0);
}

int32_t workload_replicas(const Binding *binding)
{
    if (!binding->workload)
        return binding_resource(binding)->replicas;
    int32_t left =
        binding_is_duplicated(binding) ? pods_left(binding, 0, 0) : workload_pods_left(binding);
    return MIN(binding_workload(binding)->replicas, left);
}

void workload_ask_for_rest(Binding *binding)
{
    if (binding->succeeded > 0 &&
        (!binding->placement || placement_counts_room(binding->placement)))
        binding->replicas = workload_replicas(binding);
}

void workload_resume_everywhere(Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        work->winds_down = false;
}

/* How many more pods may be made, over all works that count together. */
static int32_t pods_to_begin(const Binding *binding)
{
    int32_t left = workload_pods_left(binding);
    return left == INT32_MAX ? left : greater(0, left - active_pods(binding));
}

static inline int32_t desired_in(const Work *work, int32_t to_begin)
{
    if (binding_is_duplicated(work->binding))
        return lesser(work->wanted, pods_left(work->binding, work->succeeded, work->active));
    return (int32_t)MIN(work->wanted, (int64_t)work->active + to_begin);
}

static void deliver_work(Engine *engine, Work *work)
{
    Binding *binding = work->binding;
    if (!work->assigned && failover_lingers(binding, work->cluster))
        return;
    if (binding_is_paused_in(binding, work->cluster) && (work->assigned || !work->cluster->down))
        return;
    int32_t wanted = member_copy_replicas(engine, work);
    if (work->wanted != wanted || !work->assigned)
        work->spare = 0;
    if (work->wanted != wanted && work->assigned && binding->succeeded > 0)
        workload_resume_everywhere(binding);
    work->wanted = wanted;
    work->delivered = work->assigned;
}

static void launch_idle_pods(Engine *engine, Binding *binding)
{
    binding->has_idle_pods = false;
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->state == POD_PENDING && !pod->waiting && work->delivered)
                pod_launch(engine, pod);
}

static bool has_outdated_pods(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->outdated)
                return true;
    return false;
}

/* Its pods are interchangeable, and each member is simply to have as many as it is assigned. */
static bool only_counts_pods(const Engine *engine, const Binding *binding)
{
    bool is_counted =
        binding_is_kind(binding, KIND_JOB) || binding_is_kind(binding, KIND_DEPLOYMENT);
    return is_counted && !binding->rolling && engine->overrides.all->len == 0 &&
           !binding_has_pause(binding) && !engine->options.reference;
}

void workload_reconcile(Engine *engine, Binding *binding)
{
    bool is_plain = only_counts_pods(engine, binding);
    FOR_EACH_WORK (work, binding) {
        if (is_plain && work->assigned && work->active <= work->replicas && !work->spare) {
            work->wanted = work->replicas;
            work->delivered = true;
            continue;
        }
        deliver_work(engine, work);
        owner_shrink(engine, work);
    }
    if (binding->earlier_templates)
        templates_deliver(engine, binding);
    if (binding->has_idle_pods)
        launch_idle_pods(engine, binding);

    int32_t to_begin = pods_to_begin(binding);
    PodControl control = {.engine = engine};
    FOR_EACH_WORK (work, binding) {
        bool takes_no_work = work->winds_down && (to_begin > 0 || !binding->rolling);
        if (!work->delivered || takes_no_work || (is_plain && work->active >= work->wanted))
            continue;
        /* A copy that lingers replaces its pods, but takes no new work from the others. */
        if (!work->assigned && (to_begin != INT32_MAX || !failover_lingers(binding, work->cluster)))
            continue;
        int32_t before = work->active;
        owner_grow(&control, work, desired_in(work, to_begin));
        if (to_begin != INT32_MAX)
            to_begin = MAX(0, to_begin - (work->active - before));
    }
    /* So that a pod which is lost elsewhere is replaced there, or by a pass that finds it room. */
    if (to_begin == 0 && binding->succeeded > 0 && binding->work_count > 1)
        FOR_EACH_WORK (work, binding)
            work->winds_down = work->succeeded > 0 && work->active < work->wanted;
    if (binding->rolling)
        binding->rolling = binding->rollouts || has_outdated_pods(binding);
}

bool workload_awaits_exits(const Binding *binding)
{
    return binding_is_kind(binding, KIND_STATEFUL_SET) ||
           (binding_is_kind(binding, KIND_JOB) && !binding_workload(binding)->replaces_terminating);
}

bool workload_all_run(Engine *engine, const Binding *binding)
{
    if (binding->replace_at > engine->now && binding_is_kind(binding, KIND_DAEMON_SET))
        return false;
    int32_t to_begin = pods_to_begin(binding);
    FOR_EACH_WORK (work, binding)
        if (work->assigned && work->running < MAX(work->active, work->wanted) &&
            work->running < greater(work->active, desired_in(work, to_begin)))
            return false;
    return true;
}

static bool is_done(const Binding *binding)
{
    if (!binding_is_duplicated(binding))
        return workload_pods_left(binding) == 0 &&
               (binding->succeeded > 0 || binding_is_kind(binding, KIND_JOB));
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (work->assigned && pods_left(binding, work->succeeded, work->active) > 0)
            return false;
        any |= work->assigned;
    }
    return any && (binding->succeeded > 0 || binding_is_kind(binding, KIND_JOB));
}

static bool bare_pod_has_stopped(const Binding *binding)
{
    bool any = false;
    FOR_EACH_WORK (work, binding) {
        if (work->assigned && (work->active > 0 || !work->pods.first))
            return false;
        any |= work->assigned;
    }
    return any;
}

Time workload_deadline(const Binding *binding)
{
    if (!binding_is_kind(binding, KIND_JOB))
        return NEVER;
    const Workload *job = binding_workload(binding);
    Time allowed = binding->ended    ? job->time_to_live
                   : binding->placed ? job->active_deadline
                                     : NEVER;
    if (allowed == NEVER || (binding->tentative && !binding->ended))
        return NEVER;
    return (binding->ended ? binding->finished_at : binding->active_since) + allowed;
}

void workload_check_end(Engine *engine, Binding *binding)
{
    if (binding->deleted)
        return;
    bool is_late = workload_deadline(binding) <= engine->now;
    if (binding->ended) {
        if (is_late)
            objects_delete(engine, catalog_entry_of(&engine->catalog, binding->workload));
    } else if (is_done(binding)) {
        binding_end(engine, binding, BINDING_FINISHED, NULL);
    } else if (is_late) {
        binding_end(engine, binding, BINDING_FAILED,
                    "DeadlineExceeded: Job was active longer than specified deadline");
    } else if (binding_is_kind(binding, KIND_JOB) &&
               binding->failures > binding_workload(binding)->backoff_limit) {
        binding_end(engine, binding, BINDING_FAILED,
                    "BackoffLimitExceeded: Job has reached the specified backoff limit");
    } else if (binding_is_kind(binding, KIND_POD) && bare_pod_has_stopped(binding)) {
        binding_end(engine, binding, BINDING_FAILED, binding->note);
    } else if (engine->instant_pods > 0 && binding_is_kind(binding, KIND_JOB)) {
        const char *fault = rounds_check_job(engine, binding);
        if (fault)
            binding_end(engine, binding, BINDING_FAILED, fault);
    }
}

void workload_free_names(Engine *engine, const Binding *deleted)
{
    for (Binding *same_pod_names =
             g_hash_table_lookup(engine->bindings_by_workload_name, binding_workload_name(deleted));
         same_pod_names; same_pod_names = same_pod_names->same_pod_names)
        if (!same_pod_names->deleted && binding_is_kind(same_pod_names, KIND_STATEFUL_SET))
            binding_enqueue(engine, same_pod_names);
}
