#include "workloads/leader_worker_set.h"

#include "member/pods.h"
#include "state/binding_groups.h"
#include "templates/shapes.h"
#include "workloads/back_off.h"
#include "workloads/ordinals.h"
#include "workloads/pod_control.h"
#include "workloads/update.h"

static SetCounts layout_of(const Work *work)
{
    return binding_grouping(work->binding)->group;
}

static int64_t group_at(const Work *work, int64_t ordinal)
{
    return ordinal / ordinals_of_group(layout_of(work), 0).to;
}

/* No group from here on has pods. Under quota, some before it may have none either. */
static int64_t end_of_groups(const Work *work)
{
    const Binding *binding = work->binding;
    int64_t sent = work->sets[0].spec.count / MAX(layout_of(work).at[0], 1);
    return binding->admission.parts && sent > 0 ? binding->admission.parts->jobs->len : sent;
}

static bool has_group(const Work *work, int64_t group)
{
    return !work->binding->admission.parts || binding_has_group(work->binding, group);
}

/* From the last down. */
static void terminate_range(Engine *engine, const Work *work, OrdinalRange range)
{
    const Ordinals *ordinals = ordinals_of(work);
    while (ordinals_count(ordinals, ORDINAL_ACTIVE_PODS, range) > 0) {
        range.to = ordinals_last_with(ordinals, ORDINAL_TAKEN, range);
        g_autoptr(GSList) pods = g_slist_copy((GSList *)ordinals_pods(ordinals, range.to));
        for (const GSList *each = pods; each; each = each->next)
            pod_terminate(engine, each->data);
    }
}

static void terminate_group(Engine *engine, const Work *work, int64_t group)
{
    terminate_range(engine, work, ordinals_of_group(layout_of(work), group));
}

static void pod_failed(Engine *engine, const Pod *pod, PodFailure failure)
{
    Work *work = pod->work;
    if (failure.may_recur)
        back_off_pod_refused(engine, pod, failure.why);
    if (binding_grouping(work->binding)->keeps_groups)
        return;
    if (!work->status.broken_groups)
        work->status.broken_groups = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_array_append_vals(work->status.broken_groups, &(int64_t){pod_group_index(pod)}, 1);
}

static void terminate_broken_groups(Engine *engine, Work *work)
{
    g_autoptr(GArray) broken = g_steal_pointer(&work->status.broken_groups);
    for (guint i = 0; broken && i < broken->len; i++)
        terminate_group(engine, work, g_array_index(broken, int64_t, i));
}

static void scale_down(Engine *engine, Work *work, unsigned set)
{
    terminate_broken_groups(engine, work);
    int64_t end = end_of_groups(work);
    terminate_range(engine, work,
                    (OrdinalRange){ordinals_of_group(layout_of(work), end).from, ALL_ORDINALS.to});
    const WorkSet *own = &work->sets[set];
    for (int64_t group = end; group-- > 0 && own->counts.active > own->spec.count;)
        if (!has_group(work, group))
            terminate_group(engine, work, group);
}

/* False if no further group can get pods either. */
static bool fill_group(PodControl *control, int64_t group, int32_t desired)
{
    Work *work = control->work;
    OrdinalRange own = ordinals_of_group_set(layout_of(work), group, control->set), left = own;
    control->shape = work_group_shape(control->engine, work, control->set, group);
    if (!control->shape) {
        work->status.lacks_pod = true;
        return work->binding->admission.parts != NULL;
    }
    for (; (left.from = ordinals_first_without(ordinals_of(work), ORDINAL_TAKEN, left)) >= 0;
         left.from++) {
        if (work->sets[control->set].counts.active >= desired || !pod_control_may_create(control))
            return false;
        uint32_t ordinal = (uint32_t)(group * (own.to - own.from) + left.from - own.from);
        if (!pod_control_name_is_taken(control, ordinal))
            pod_control_create(control, ordinal, NULL);
    }
    return true;
}

static void fill_groups(PodControl *control, int32_t desired)
{
    const Work *work = control->work;
    OrdinalRange left = {0, ordinals_of_group(layout_of(work), end_of_groups(work)).from};
    for (int64_t gap;
         work->sets[control->set].counts.active < desired &&
         (gap = ordinals_first_without(ordinals_of(work), ORDINAL_TAKEN, left)) >= 0;) {
        int64_t group = group_at(work, gap);
        if (has_group(work, group) && !fill_group(control, group, desired))
            return;
        left.from = ordinals_of_group(layout_of(work), group).to;
    }
}

void groups_share_revision(const Work *work)
{
    const Ordinals *ordinals = ordinals_of(work);
    FOR_EACH_POD (pod, work) {
        OrdinalRange group = ordinals_of_group(layout_of(work), pod_group_index(pod));
        if (ordinals_count(ordinals, ORDINAL_OUTDATED_PODS, group) > 0)
            pod_set_outdated(pod, true);
    }
}

/* It goes from the last group down to the partition, and each group that is not up to date takes
 * one of the places that maxUnavailable gives it, even one that only waits for quota. */
typedef struct {
    const Work *work;
    OrdinalRange left;
    int32_t places;
} Rollout;

static Rollout rollout_of(const Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    int32_t places = int_or_percent_of(spec->max_unavailable, spec->grouping->groups, false);
    return (Rollout){work,
                     {ordinals_of_group(layout_of(work), spec->partition).from,
                      ordinals_of_group(layout_of(work), spec->grouping->groups).from},
                     MAX(places, 1)};
}

/* The group that takes the next place; or -1. */
static int64_t rollout_next(Rollout *rollout)
{
    const Work *work = rollout->work;
    int64_t at = ordinals_last_without(ordinals_of(work), ORDINAL_UP_TO_DATE, rollout->left);
    if (at < 0 || rollout->places == 0)
        return -1;
    rollout->places--;
    rollout->left.to = ordinals_of_group(layout_of(work), group_at(work, at)).from;
    return group_at(work, at);
}

static void roll(Engine *engine, const Work *work)
{
    Rollout rollout = rollout_of(work);
    for (int64_t group; (group = rollout_next(&rollout)) >= 0;) {
        OrdinalRange own = ordinals_of_group(layout_of(work), group);
        if (ordinals_count(ordinals_of(work), ORDINAL_OUTDATED_PODS, own) > 0)
            terminate_range(engine, work, own);
    }
}

static bool lacks_quota_or_nodes(const Work *work, int64_t group)
{
    OrdinalRange own = ordinals_of_group(layout_of(work), group);
    for (int64_t at = own.from; at < own.to; at++)
        for (const GSList *each = ordinals_pods(ordinals_of(work), at); each; each = each->next)
            if (((const Pod *)each->data)->state <= POD_PENDING)
                return true;
    return !has_group(work, group) && ordinals_count(ordinals_of(work), ORDINAL_PODS, own) == 0;
}

int64_t group_that_stalls_rollout(const Work *work)
{
    if (!work_rolls_by(work, UPDATE_ROLLING))
        return -1;
    Rollout rollout = rollout_of(work);
    int64_t first = rollout_next(&rollout);
    for (int64_t group = first; group >= 0; group = rollout_next(&rollout))
        if (!lacks_quota_or_nodes(work, group))
            return -1;
    return ordinals_count(ordinals_of(work), ORDINAL_OUTDATED_PODS, rollout.left) > 0 ? first : -1;
}

static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    terminate_broken_groups(control->engine, work);
    fill_groups(control, desired);
    if (control->set == work->set_count - 1 && work_rolls_by(work, UPDATE_ROLLING))
        roll(control->engine, work);
}

static bool awaits_exits(G_GNUC_UNUSED const Binding *binding)
{
    return true;
}

const WorkloadOps leader_worker_set_ops = {
    .kind = KIND_WORKLOAD,
    .has_stable_names = true,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .pod_failed = pod_failed,
    .awaits_exits = awaits_exits,
};
