#include "workloads/stateful_set.h"

#include "admission/lifecycle.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "workloads/deletion_order.h"

/* Gates are on all of its pods, and not only on the first. */
static bool goes_in_turn(const Work *work)
{
    return binding_workload(work->binding)->ordered && work->delivered &&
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
    return !is_among_first(pod, (int64_t)pod->work->wanted + pod->work->spare);
}

int32_t stateful_set_surplus(const Work *work)
{
    int32_t surplus = 0;
    FOR_EACH_POD (pod, work)
        surplus += pod_is_active(pod) && is_surplus(pod);
    return surplus;
}

/* In turn, the last pod goes only while all the others run. */
static bool awaits_others(const Work *work, const Pod *last)
{
    int32_t kept = 0;
    FOR_EACH_POD (pod, work) {
        if (pod != last && pod->state != POD_RUNNING &&
            (last->state != POD_RUNNING || !is_surplus(pod)))
            return true;
        kept += is_among_first(pod, work->wanted);
    }
    return kept < work->wanted && work->binding->succeeded == 0;
}

void stateful_set_shrink(Engine *engine, Work *work)
{
    g_autoptr(GPtrArray) surplus = g_ptr_array_new();
    FOR_EACH_POD (pod, work)
        if (is_surplus(pod))
            g_ptr_array_add(surplus, pod);
    bool in_turn = goes_in_turn(work);
    pods_to_delete(work, surplus, in_turn ? 1 : surplus->len);
    FOR_EACH_IN (Pod, pod, surplus)
        if (!in_turn || !awaits_others(work, pod))
            pod_terminate(engine, pod);
}

/* The pod of each ordinal that it wants, or NULL. */
static GPtrArray *pods_by_place(const Work *work)
{
    GPtrArray *pods = g_ptr_array_new();
    g_ptr_array_set_size(pods, work->wanted);
    FOR_EACH_POD (pod, work)
        if (is_among_first(pod, work->wanted))
            pods->pdata[pod->ordinal - ordinal_at(work, 0)] = pod;
    return pods;
}

/* In turn, a pod waits for those before it, and for none after it. */
static void fill_gaps(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    bool in_turn = goes_in_turn(work);
    int32_t missing = desired;
    FOR_EACH_POD (pod, work)
        missing -= pod_is_active(pod) && is_among_first(pod, work->wanted);
    if (missing <= 0)
        return;
    g_autoptr(GPtrArray) pods = pods_by_place(work);
    for (int32_t place = 0; place < work->wanted && missing > 0; place++) {
        const Pod *pod = pods->pdata[place];
        int32_t running = work->running;
        if (!pod && !pod_control_may_create(control))
            return;
        if (!pod && !pod_control_name_is_taken(control, ordinal_at(work, place))) {
            pod_control_create(control, ordinal_at(work, place), NULL);
            missing--;
        }
        bool runs = pod ? pod->state == POD_RUNNING : work->running > running;
        if (in_turn && !runs)
            return;
    }
}

/* From the last pod down, each once those after it run. In turn, all must run: so a pod that is
 * stuck with a faulty template stays, as in Kubernetes, until somebody deletes it. */
static void replace_one(Engine *engine, Work *work, int32_t desired)
{
    if (goes_in_turn(work) &&
        (work->running != work->active || work->active != desired || work->terminating > 0))
        return;
    g_autoptr(GPtrArray) pods = pods_by_place(work);
    for (int32_t place = work->wanted; place-- > 0;) {
        Pod *pod = pods->pdata[place];
        if (pod && pod->outdated) {
            pod_terminate(engine, pod);
            return;
        }
        if (pod ? pod->state != POD_RUNNING : work->active < desired)
            return;
    }
}

void stateful_set_grow(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    bool rolls = templates_roll_by(work, UPDATE_ROLLING);
    /* When its hold is lifted, room is found for the present template alone. */
    if (rolls && work->binding->tentative)
        delete_outdated_pods(control->engine, work, work->running);
    fill_gaps(control, desired);
    if (rolls)
        replace_one(control->engine, work, desired);
}
