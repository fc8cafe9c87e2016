/* stateful_set.c - a StatefulSet: a pod for each ordinal, mostly in turn. It follows the
 * StatefulSet controller's updateStatefulSet. */
#include "member/pods.h"
#include "workloads/deletion.h"
#include "workloads/ordinals.h"
#include "workloads/pod_control.h"
#include "workloads/update.h"

/* Gates are on all of its pods, and not only on the first. */
static bool goes_in_turn(const Work *work)
{
    return binding_workload(work->binding)->ordered && work_is_applied(work) &&
           !binding_is_gated(work->binding);
}

/* The ordinals of its first so many pods. */
static OrdinalRange first_ordinals(const Work *work, int64_t count)
{
    int64_t first = binding_workload(work->binding)->first_ordinal;
    return (OrdinalRange){first, first + count};
}

static OrdinalRange wanted_ordinals(const Work *work)
{
    return first_ordinals(work, work->sets[0].spec.count);
}

static OrdinalRange kept_ordinals(const Work *work)
{
    return first_ordinals(work, (int64_t)work->sets[0].spec.count + work->sets[0].status.spare);
}

static int32_t surplus(const Work *work, int32_t count)
{
    if (!work->pods.first)
        return 0;
    return work->sets[0].counts.active -
           ordinals_count(ordinals_of(work), ORDINAL_ACTIVE_PODS, first_ordinals(work, count));
}

/* In turn, the last pod goes only while all the others run. */
static bool awaits_others(const Ordinals *ordinals, const Work *work, const Pod *last)
{
    return ordinals_count(ordinals, ORDINAL_UNAVAILABLE_PODS,
                          last->available ? kept_ordinals(work) : ALL_ORDINALS) >
               !last->available ||
           (ordinals_count(ordinals, ORDINAL_PODS, wanted_ordinals(work)) <
                work->sets[0].spec.count &&
            work->binding->progress.succeeded == 0);
}

/* The highest ordinal before `end` that has a pod and is not kept; or -1. */
static int64_t last_condemned(const Ordinals *ordinals, const Work *work, int64_t end)
{
    OrdinalRange kept = kept_ordinals(work);
    int64_t last = ordinals_last_with(ordinals, ORDINAL_TAKEN, (OrdinalRange){kept.to, end});
    return last >= 0 ? last
                     : ordinals_last_with(ordinals, ORDINAL_TAKEN,
                                          (OrdinalRange){0, MIN(kept.from, end)});
}

static void scale_down(Engine *engine, Work *work, G_GNUC_UNUSED unsigned set)
{
    if (work->sets[0].counts.active == 0)
        return;
    const Ordinals *ordinals = ordinals_of(work);
    if (ordinals_count(ordinals, ORDINAL_ACTIVE_PODS, kept_ordinals(work)) ==
        work->sets[0].counts.active)
        return;
    bool in_turn = goes_in_turn(work);
    for (int64_t at = ALL_ORDINALS.to; (at = last_condemned(ordinals, work, at)) >= 0;) {
        g_autoptr(GSList) pods =
            g_slist_reverse(g_slist_copy((GSList *)ordinals_pods(ordinals, at)));
        for (const GSList *each = pods; each; each = each->next) {
            if (!in_turn || !awaits_others(ordinals, work, each->data))
                pod_terminate(engine, each->data);
            if (in_turn)
                return;
        }
    }
}

/* The first ordinal that gets the present template. */
static int64_t partition_of(const Work *work)
{
    return first_ordinals(work, binding_workload(work->binding)->partition).to;
}

/* In turn, a pod waits for those before it, and for none after it. */
static void fill_gaps(PodControl *present, const Ordinals *ordinals, int32_t desired)
{
    Work *work = present->work;
    OrdinalRange left = wanted_ordinals(work);
    int32_t missing = desired - ordinals_count(ordinals, ORDINAL_ACTIVE_PODS, left);
    if (missing <= 0)
        return;
    const Shape *revision = work->status.current_revision;
    PodControl earlier = revision ? pod_control_for_earlier(present, revision) : *present;
    bool in_turn = goes_in_turn(work);
    for (; missing > 0; left.from++) {
        int64_t at = left.from =
            ordinals_first_without(ordinals, in_turn ? ORDINAL_AVAILABLE : ORDINAL_TAKEN, left);
        PodControl *control = revision && at < partition_of(work) ? &earlier : present;
        if (at < 0 || ordinals_pods(ordinals, at) || !pod_control_may_create(control))
            return;
        int32_t available = work->sets[0].counts.available;
        if (!pod_control_name_is_taken(control, (uint32_t)at)) {
            pod_control_create(control, (uint32_t)at, NULL);
            missing--;
        }
        if (in_turn && work->sets[0].counts.available <= available)
            return;
    }
}

/* From the last pod down, each once those after it run. In turn, all must run: so a pod that is
 * stuck with a faulty template stays, as in Kubernetes, until somebody deletes it. */
static void replace_one(Engine *engine, Work *work, const Ordinals *ordinals, int32_t desired)
{
    const PodCounts *counts = &work->sets[0].counts;
    if (goes_in_turn(work) && (counts->available != counts->active || counts->active != desired ||
                               counts->terminating > 0))
        return;
    OrdinalRange updated = {partition_of(work), wanted_ordinals(work).to};
    int64_t at = counts->active < desired
                     ? ordinals_last_without(ordinals, ORDINAL_UP_TO_DATE, updated)
                     : ordinals_last_with(ordinals, ORDINAL_AMISS, updated);
    const GSList *pods = at < 0 ? NULL : ordinals_pods(ordinals, at);
    if (pods && ((const Pod *)pods->data)->outdated)
        pod_terminate(engine, pods->data);
}

static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    bool rolls = work_rolls_by(work, UPDATE_ROLLING);
    /* When its hold is lifted, room is found for the present template alone. */
    if (rolls && binding_is_tentative(work->binding) &&
        binding_workload(work->binding)->partition == 0)
        delete_outdated_pods(control->engine, work, 0, work->sets[0].counts.available);
    const Ordinals *ordinals = ordinals_of(work);
    fill_gaps(control, ordinals, desired);
    if (rolls)
        replace_one(control->engine, work, ordinals, desired);
    /* As in completeRollingUpdate. */
    const PodCounts *counts = &work->sets[0].counts;
    if (counts->outdated == 0 && counts->terminating == 0 && counts->ready == desired &&
        counts->active == desired)
        work->status.current_revision = NULL;
}

static void template_changed(Engine *engine, Work *work, const Shape *earlier)
{
    const Shape *current = work->status.current_revision ? work->status.current_revision : earlier;
    bool is_back = current && labels_get(current->labels, SYM_REVISION_HASH) ==
                                  work_template_hash(engine, work, 0);
    work->status.current_revision =
        is_back || binding_workload(work->binding)->strategy != UPDATE_ROLLING ? NULL : current;
}

static bool awaits_exits(G_GNUC_UNUSED const Binding *binding)
{
    return true;
}

const WorkloadOps stateful_set_ops = {
    .kind = KIND_STATEFUL_SET,
    .has_stable_names = true,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .template_changed = template_changed,
    .surplus = surplus,
    .awaits_exits = awaits_exits,
};
