#include "workloads/scaling.h"

#include "member/busy_works.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "state/bindings.h"
#include "state/lookup.h"
#include "workloads/gang.h"
#include "workloads/pod_control.h"
#include "workloads/progress.h"

static bool has_something_to_do(const Work *work, unsigned set, int32_t to_begin)
{
    /* A copy that lingers replaces its pods, but takes no new work from the others. */
    if (work->spec.phase != WORK_APPLIED &&
        (work->spec.phase != WORK_LINGERING || to_begin != INT32_MAX))
        return false;
    if (work->status.winds_down)
        return to_begin == 0 && work_is_rolling(work);
    return work->sets[set].counts.active < work->sets[set].spec.count ||
           !workload_only_counts_pods(work->binding) || work_is_rolling(work);
}

/* Returns how many more pods could have been made. */
static int32_t scale_up_set(Binding *binding, PodControl *control)
{
    unsigned set = control->set;
    int32_t to_begin = workload_pods_to_begin(binding, set);
    if (binding->busy && binding->busy->short_of_pods > 0 && to_begin > 0)
        busy_works_wake_all(binding);
    Works works = busy_works(control->engine, binding);
    FOR_EACH_WORK_IN (work, works) {
        work->status.lacks_pod &= set > 0;
        if (!has_something_to_do(work, set, to_begin))
            continue;
        int32_t before = work->sets[set].counts.active;
        pod_control_turn_to(control, work);
        binding->spec.ops->scale_up(control, work_pods_desired(work, set, to_begin));
        if (to_begin != INT32_MAX)
            to_begin = MAX(0, to_begin - (work->sets[set].counts.active - before));
    }
    return to_begin;
}

/* So that a pod which is lost elsewhere is replaced there, or by a pass that finds it room. */
static void wind_down(const Engine *engine, const Binding *binding)
{
    Works works = busy_works(engine, binding);
    FOR_EACH_WORK_IN (work, works)
        work->status.winds_down = work->sets[0].status.succeeded > 0 &&
                                  work->sets[0].counts.active < work->sets[0].spec.count;
}

bool workload_scale_up(Engine *engine, Binding *binding)
{
    if (binding->counts.has_idle)
        binding_launch_idle_pods(engine, binding);
    Coverage coverage = COVERAGE_UNKNOWN;
    int32_t to_begin = 0;
    FOR_EACH_SET (set, binding)
        to_begin = scale_up_set(binding, &(PodControl){engine, set, .coverage = &coverage});

    if (to_begin == 0 && binding->progress.succeeded > 0 && binding->work_count > 1 &&
        !binding->is_indivisible)
        wind_down(engine, binding);
    if (binding->is_indivisible && binding_grouping(binding)->gang)
        gang_follow_pods(engine, binding);
    return coverage != COVERAGE_BEYOND;
}

void workload_free_names(Engine *engine, const Binding *deleted)
{
    Sym name = binding_workload_name(deleted);
    size_t length;
    uint32_t ordinal;
    if (deleted->spec.ops->is_bare_pod && split_pod_name(name, &length, &ordinal))
        name = pool_sym_sized(engine->pool, name, length);
    for (Binding *kin = g_hash_table_lookup(engine->bindings_by_workload_name, name); kin;
         kin = kin->kin)
        if (!binding_is_deleted(kin) && kin->spec.ops->has_stable_names)
            binding_enqueue(engine, kin, 0);
}

void work_discard_unstarted_pods(Engine *engine, Work *work)
{
    FOR_EACH_POD (pod, work)
        pod_terminate(engine, pod);
    if (!work->pods.first)
        FOR_EACH_SET (set, work)
            work->sets[set].status.next_ordinal = 0;
}
