#include "engine/stateful_set.h"

#include "engine/bindings.h"
#include "engine/pods.h"
#include "engine/removals.h"
#include "engine/templates.h"

/* Gates are on all of its pods, and not only on the first. */
static bool goes_in_turn(const Share *share)
{
    return binding_workload(share->binding)->ordered && share->delivered &&
           !binding_is_gated(share->binding);
}

static uint32_t ordinal_at(const Share *share, int32_t place)
{
    return (uint32_t)binding_workload(share->binding)->first_ordinal + (uint32_t)place;
}

static bool is_among_first(const Pod *pod, int64_t count)
{
    return pod->ordinal - ordinal_at(pod->share, 0) < count;
}

static bool is_surplus(const Pod *pod)
{
    return !is_among_first(pod, (int64_t)pod->share->wanted + pod->share->spare);
}

int32_t stateful_set_surplus(const Share *share)
{
    int32_t surplus = 0;
    FOR_EACH_POD (pod, share)
        surplus += pod_is_active(pod) && is_surplus(pod);
    return surplus;
}

/* In turn, the last pod goes only while all the others run. */
static bool awaits_others(const Share *share, const Pod *last)
{
    int32_t kept = 0;
    FOR_EACH_POD (pod, share) {
        if (pod != last && pod->state != POD_RUNNING &&
            (last->state != POD_RUNNING || !is_surplus(pod)))
            return true;
        kept += is_among_first(pod, share->wanted);
    }
    return kept < share->wanted && share->binding->succeeded == 0;
}

void stateful_set_shrink(Engine *engine, Share *share)
{
    g_autoptr(GPtrArray) surplus = g_ptr_array_new();
    FOR_EACH_POD (pod, share)
        if (is_surplus(pod))
            g_ptr_array_add(surplus, pod);
    bool in_turn = goes_in_turn(share);
    removals_choose(share, surplus, in_turn ? 1 : surplus->len);
    FOR_EACH_IN (Pod, pod, surplus)
        if (!in_turn || !awaits_others(share, pod))
            pod_terminate(engine, pod);
}

/* The pod of each ordinal that it wants, or NULL. */
static GPtrArray *pods_by_place(const Share *share)
{
    GPtrArray *pods = g_ptr_array_new();
    g_ptr_array_set_size(pods, share->wanted);
    FOR_EACH_POD (pod, share)
        if (is_among_first(pod, share->wanted))
            pods->pdata[pod->ordinal - ordinal_at(share, 0)] = pod;
    return pods;
}

/* In turn, a pod waits for those before it, and for none after it. */
static void fill_gaps(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    bool in_turn = goes_in_turn(share);
    int32_t missing = desired;
    FOR_EACH_POD (pod, share)
        missing -= pod_is_active(pod) && is_among_first(pod, share->wanted);
    if (missing <= 0)
        return;
    g_autoptr(GPtrArray) pods = pods_by_place(share);
    for (int32_t place = 0; place < share->wanted && missing > 0; place++) {
        const Pod *pod = pods->pdata[place];
        int32_t running = share->running;
        if (!pod && !maker_is_ready(maker))
            return;
        if (!pod && !maker_name_is_taken(maker, ordinal_at(share, place))) {
            maker_make(maker, ordinal_at(share, place), NULL);
            missing--;
        }
        bool runs = pod ? pod->state == POD_RUNNING : share->running > running;
        if (in_turn && !runs)
            return;
    }
}

/* From the last pod down, each once those after it run. In turn, all must run: so a pod that is
 * stuck with a faulty template stays, as in Kubernetes, until somebody deletes it. */
static void replace_one(Engine *engine, Share *share, int32_t desired)
{
    if (goes_in_turn(share) &&
        (share->running != share->active || share->active != desired || share->terminating > 0))
        return;
    g_autoptr(GPtrArray) pods = pods_by_place(share);
    for (int32_t place = share->wanted; place-- > 0;) {
        Pod *pod = pods->pdata[place];
        if (pod && pod->outdated) {
            pod_terminate(engine, pod);
            return;
        }
        if (pod ? pod->state != POD_RUNNING : share->active < desired)
            return;
    }
}

void stateful_set_grow(Maker *maker, int32_t desired)
{
    Share *share = maker->share;
    bool rolls = templates_roll_by(share, UPDATE_ROLLING);
    /* When its hold is lifted, room is found for the present template alone. */
    if (rolls && share->binding->tentative)
        removals_retire(maker->engine, share, share->running);
    fill_gaps(maker, desired);
    if (rolls)
        replace_one(maker->engine, share, desired);
}
