/* stateful_set.c - a StatefulSet: a pod for each ordinal, mostly in turn. It follows the
 * StatefulSet controller's updateStatefulSet. */
#include "member/pods.h"
#include "workloads/deletion_order.h"
#include "workloads/pod_control.h"
#include "workloads/update.h"

/* Gates are on all of its pods, and not only on the first. */
static bool goes_in_turn(const Work *work)
{
    return binding_workload(work->binding)->ordered && work_is_applied(work) &&
           !binding_is_gated(work->binding);
}

static uint32_t ordinal_at(const Work *work, int32_t place)
{
    return (uint32_t)binding_workload(work->binding)->first_ordinal + (uint32_t)place;
}

static bool is_among_first(const Pod *pod, int64_t count)
{
    return pod->ordinal - ordinal_at(pod->work, 0) < count;
}

static bool is_surplus(const Pod *pod)
{
    return !is_among_first(pod, (int64_t)pod->work->sets[0].spec.count +
                                    pod->work->sets[0].status.spare);
}

static int32_t surplus(const Work *work, int32_t count)
{

    int32_t pods = 0;
    FOR_EACH_POD (pod, work)
        pods += pod_is_active(pod) && !is_among_first(pod, count);
    return pods;
}

/* In turn, the last pod goes only while all the others run. */
static bool awaits_others(const Work *work, const Pod *last)
{
    int32_t kept = 0;
    FOR_EACH_POD (pod, work) {
        if (pod != last && !pod->available && (!last->available || !is_surplus(pod)))
            return true;
        kept += is_among_first(pod, work->sets[0].spec.count);
    }
    return kept < work->sets[0].spec.count && work->binding->progress.succeeded == 0;
}

static void scale_down(Engine *engine, Work *work, G_GNUC_UNUSED unsigned set)
{
    if (work->sets[0].counts.active == 0)
        return;
    g_autoptr(GPtrArray) condemned = g_ptr_array_new();
    FOR_EACH_POD (pod, work)
        if (is_surplus(pod))
            g_ptr_array_add(condemned, pod);
    bool in_turn = goes_in_turn(work);
    pods_to_delete(work, condemned, in_turn ? 1 : condemned->len);
    FOR_EACH_IN (Pod, pod, condemned)
        if (!in_turn || !awaits_others(work, pod))
            pod_terminate(engine, pod);
}

/* The pod of each ordinal that it wants, or NULL. */
static GPtrArray *pods_by_place(const Work *work)
{
    GPtrArray *pods = g_ptr_array_new();
    g_ptr_array_set_size(pods, work->sets[0].spec.count);
    FOR_EACH_POD (pod, work)
        if (is_among_first(pod, work->sets[0].spec.count))
            pods->pdata[pod->ordinal - ordinal_at(work, 0)] = pod;
    return pods;
}

/* The first place that gets the present template. */
static int32_t partition_of(const Work *work)
{
    return binding_workload(work->binding)->partition;
}

/* In turn, a pod waits for those before it, and for none after it. */
static void fill_gaps(PodControl *present, int32_t desired)
{
    Work *work = present->work;
    const WorkSet *own = &work->sets[0];
    int32_t missing = desired;
    FOR_EACH_POD (pod, work)
        missing -= pod_is_active(pod) && is_among_first(pod, own->spec.count);
    if (missing <= 0)
        return;
    const Shape *revision = work->status.current_revision;
    PodControl earlier = revision ? pod_control_for_earlier(present, revision) : *present;
    g_autoptr(GPtrArray) pods = pods_by_place(work);
    bool in_turn = goes_in_turn(work);
    for (int32_t place = 0; place < own->spec.count && missing > 0; place++) {
        PodControl *control = revision && place < partition_of(work) ? &earlier : present;
        const Pod *pod = pods->pdata[place];
        int32_t available = own->counts.available;
        if (!pod && !pod_control_may_create(control))
            return;
        if (!pod && !pod_control_name_is_taken(control, ordinal_at(work, place))) {
            pod_control_create(control, ordinal_at(work, place), NULL);
            missing--;
        }
        if (in_turn && !(pod ? pod->available : own->counts.available > available))
            return;
    }
}

/* From the last pod down, each once those after it run. In turn, all must run: so a pod that is
 * stuck with a faulty template stays, as in Kubernetes, until somebody deletes it. */
static void replace_one(Engine *engine, Work *work, int32_t desired)
{
    if (goes_in_turn(work) &&
        (work->sets[0].counts.available != work->sets[0].counts.active ||
         work->sets[0].counts.active != desired || work->sets[0].counts.terminating > 0))
        return;
    g_autoptr(GPtrArray) pods = pods_by_place(work);
    for (int32_t place = work->sets[0].spec.count; place-- > partition_of(work);) {
        Pod *pod = pods->pdata[place];
        if (pod && pod->outdated) {
            pod_terminate(engine, pod);
            return;
        }
        if (pod ? !pod->available : work->sets[0].counts.active < desired)
            return;
    }
}

static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    bool rolls = work_rolls_by(work, UPDATE_ROLLING);
    /* When its hold is lifted, room is found for the present template alone. */
    if (rolls && binding_is_tentative(work->binding) && partition_of(work) == 0)
        delete_outdated_pods(control->engine, work, 0, work->sets[0].counts.available);
    fill_gaps(control, desired);
    if (rolls)
        replace_one(control->engine, work, desired);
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
