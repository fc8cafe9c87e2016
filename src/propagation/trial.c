#include "propagation/trial.h"

#include "member/reserved_room.h"
#include "scheduler/node/packing.h"
#include "state/state.h"
#include "util/numbers.h"

typedef struct {
    Engine *engine;
    Cluster *cluster;
    NodeScheduler *scheduler;
    Components components;
    GPtrArray *room;
    guint first; /* of its pods in `room` */
} Trial;

typedef enum { TRIAL_FAILED, TRIAL_IN_ORDER, TRIAL_REARRANGED } TrialOutcome;

static Trial trial_of(Engine *engine, Cluster *cluster, Components components, GPtrArray *room)
{
    return (Trial){engine,     cluster, member_of(engine, cluster)->scheduler,
                   components, room,    room->len};
}

static void undo(const Trial *trial)
{
    for (guint i = trial->first; i < trial->room->len; i++)
        cluster_unbind(trial->cluster, trial->room->pdata[i]);
    g_ptr_array_set_size(trial->room, (int)trial->first);
}

static bool place_set(const Trial *trial, unsigned set)
{
    Component component = trial->components.at[set];
    /* A count fails sooner than placing pod by pod. */
    if (component.count > 1 && trial->components.count > 1 && trial->cluster->node_count > 0 &&
        node_scheduler_room(trial->scheduler, component.shape, component.count) < component.count)
        return false;
    for (int32_t i = 0; i < component.count; i++) {
        Pod *pod = room_find(trial->engine, trial->cluster, component.shape, set);
        if (!pod)
            return false;
        g_ptr_array_add(trial->room, pod);
    }
    return true;
}

/* With no order, it is their own. If one fails, the whole trial is undone. */
static bool place_sets(const Trial *trial, const uint8_t *order, size_t count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!place_set(trial, order ? order[i] : i)) {
            undo(trial);
            return false;
        }
    }
    return true;
}

static bool place_as_packed(const Trial *trial)
{
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(NodeShare));
    Packing packing = packing_find(trial->scheduler, trial->components, shares);
    for (guint i = 0; i < shares->len; i++) {
        NodeShare share = g_array_index(shares, NodeShare, i);
        const Shape *shape = trial->components.at[share.set].shape;
        while (share.pods-- > 0)
            g_ptr_array_add(trial->room, room_new(trial->cluster, share.node, shape, share.set,
                                                  trial->engine->now));
    }
    return packing.fits && place_sets(trial, packing.plentiful, packing.plentiful_count);
}

/* The copies that the set has room for by itself. One that has none may be waiting for the pods of
 * another set, so it comes last. */
static double plenty_of(const Trial *trial, const Component *component)
{
    int32_t room = component->count > 0
                       ? node_scheduler_room(trial->scheduler, component->shape, INT32_MAX)
                       : 0;
    return room > 0 && room >= component->count ? (double)room / component->count : INT32_MAX;
}

static bool place_scarcest_first(const Trial *trial)
{
    uint8_t order[MOST_POD_SETS];
    double plenty[MOST_POD_SETS];
    bool is_another_order = false;
    for (size_t set = 0; set < trial->components.count; set++) {
        plenty[set] = plenty_of(trial, &trial->components.at[set]);
        size_t at = set;
        for (; at > 0 && plenty[order[at - 1]] > plenty[set]; at--)
            order[at] = order[at - 1];
        order[at] = (uint8_t)set;
        is_another_order |= at != set;
    }
    return is_another_order && place_sets(trial, order, trial->components.count);
}

static TrialOutcome run(const Trial *trial)
{
    if (place_sets(trial, NULL, trial->components.count))
        return TRIAL_IN_ORDER;
    if (components_with_pods(trial->components) == 1)
        return TRIAL_FAILED;
    bool fits = packing_applies(trial->cluster, trial->components) ? place_as_packed(trial)
                                                                   : place_scarcest_first(trial);
    return fits ? TRIAL_REARRANGED : TRIAL_FAILED;
}

static bool has_a_hopeless_set(NodeScheduler *scheduler, const Cluster *cluster,
                               Components components)
{
    FOR_EACH (component, components)
        if (component->count > 0 && shape_only_gains_from_exits(component->shape, cluster) &&
            node_scheduler_room(scheduler, component->shape, component->count) < component->count)
            return true;
    return false;
}

bool trial_fits(Engine *engine, Cluster *cluster, Components components)
{
    NodeScheduler *scheduler = member_of(engine, cluster)->scheduler;
    if (components_with_pods(components) == 1)
        FOR_EACH (only, components)
            if (only->count > 0)
                return node_scheduler_room(scheduler, only->shape, only->count) >= only->count;
    if (packing_applies(cluster, components))
        return packing_find(scheduler, components, NULL).fits;
    if (has_a_hopeless_set(scheduler, cluster, components) ||
        packing_exceeds_free(scheduler, components))
        return false;
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    Trial trial = trial_of(engine, cluster, components, room);
    bool fits = run(&trial) != TRIAL_FAILED;
    undo(&trial);
    return fits;
}

static int by_set(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    return (*(Pod *const *)left)->set - (*(Pod *const *)right)->set;
}

/* Pods are made set by set. */
static void sort_by_set(const Trial *trial)
{
    g_qsort_with_data(trial->room->pdata + trial->first, (int)(trial->room->len - trial->first),
                      sizeof(Pod *), by_set, NULL);
}

bool trial_reserve(Engine *engine, Cluster *cluster, Components components, GPtrArray *room)
{
    Trial trial = trial_of(engine, cluster, components, room);
    TrialOutcome outcome = run(&trial);
    if (outcome == TRIAL_REARRANGED)
        sort_by_set(&trial);
    return outcome != TRIAL_FAILED;
}

static bool surely_fit_in_order(Engine *engine, Cluster *cluster, Components components)
{
    return components_with_pods(components) <= 1 ||
           (!engine->options.reference && packing_applies(cluster, components) &&
            packing_is_sure_in_order(member_of(engine, cluster)->scheduler, components));
}

void trial_plan_nodes(Engine *engine, Cluster *cluster, Components components)
{
    if (surely_fit_in_order(engine, cluster, components))
        return;
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    Trial trial = trial_of(engine, cluster, components, room);
    if (run(&trial) == TRIAL_REARRANGED) {
        sort_by_set(&trial);
        for (guint i = room->len; i-- > 0;) {
            const Pod *pod = room->pdata[i];
            g_array_append_vals(member_of(engine, cluster)->planned,
                                &(PlannedNode){pod->node, pod->set}, 1);
        }
    }
    undo(&trial);
}

int32_t trial_count_copies(Engine *engine, Cluster *cluster, Components copy, int32_t enough)
{
    g_autoptr(GPtrArray) room = g_ptr_array_new_with_free_func(g_free);
    Trial all = trial_of(engine, cluster, copy, room);
    int32_t copies = 0;
    while (copies < enough && trial_reserve(engine, cluster, copy, room))
        copies++;
    undo(&all);
    return copies;
}

int32_t trial_copies_at_most(const Cluster *cluster, Components copy)
{
    int64_t copies = INT32_MAX;
    for (const Total *total = cluster->totals; total < cluster->totals + cluster->total_count;
         total++) {
        int64_t sum = 0;
        FOR_EACH (component, copy)
            sum = amount_add(sum,
                             amount_times(amounts_get(component->shape->request, total->resource),
                                          component->count));
        if (sum > 0)
            copies = lesser(copies, greater(total->allocatable - total->requested, 0) / sum);
    }
    return (int32_t)copies;
}
