/* lane_filters.c - what can be said of many classes of a lane from their least or greatest request.
 */
#include "queue/quota/lanes.h"

/* Beyond so many tries, a packing of the needs is taken to exist. */
#define MAX_TRIES 1024

/* A search for flavors that meet all the needs of one resource group. */
typedef struct {
    const FitPoint *amounts;
    const HeapKey *level;
    Way way;
    int32_t tries;
} Packing;

/* The flavor of a need, and through `earlier` those of the needs before it. */
typedef struct Packed {
    const FlavorChoice *choice;
    const struct Packed *earlier;
} Packed;

static int64_t amount_packed(const Packing *packing, const Packed *packed, const FlavorAxis *axis)
{
    int64_t amount = packing->amounts->at[axis->coordinate];
    for (const Packed *each = packed->earlier; each; each = each->earlier)
        if (each->choice->flavor == packed->choice->flavor)
            FOR_EACH (other, *each->choice)
                if (other->resource_node == axis->resource_node)
                    amount = amount_add(amount, packing->amounts->at[other->coordinate]);
    return amount;
}

static bool is_in_reach(const Packing *packing, const Packed *packed)
{
    FOR_EACH (axis, *packed->choice)
        if (!reach_covers(axis->resource_node, amount_packed(packing, packed, axis), packing->level,
                          packing->way))
            return false;
    return true;
}

static bool can_pack(Packing *packing, const FlavorNeed *need, const FlavorNeed *end,
                     const Packed *earlier)
{
    FOR_EACH (choice, need->choices) {
        Packed packed = {choice, earlier};
        if (++packing->tries > MAX_TRIES ||
            (is_in_reach(packing, &packed) &&
             (need + 1 == end || can_pack(packing, need + 1, end, &packed))))
            return true;
    }
    return false;
}

static bool is_total_in_reach(const Packing *packing, const FlavorNeed *need)
{
    for (size_t i = 0; i < need->choices.at->count; i++) {
        Sum most = 0;
        FOR_EACH (choice, need->choices)
            most += reach_bound(choice->at[i].resource_node, packing->level, packing->way);
        if (packing->amounts->at[need->choices.at->at[i].coordinate] > most)
            return false;
    }
    return true;
}

static bool can_pack_each_group(Packing packing, FlavorNeeds needs)
{
    for (size_t first = 0, end = 0; first < needs.count; first = end) {
        while (end < needs.count && needs.at[end].group == needs.at[first].group)
            end++;
        if (needs.at[first].is_total && !is_total_in_reach(&packing, &needs.at[first++]))
            return false;
        if (first < end && !can_pack(&packing, &needs.at[first], &needs.at[end], NULL))
            return false;
    }
    return true;
}

static bool may_be_viable(const FitPoint *least, const FitTurn *first, void *context)
{
    const Lane *lane = ((const LaneSearch *)context)->lane;
    HeapKey turn = fit_turn_key(first);
    HeapKey level = reach_level(lane->queue, turn.priority, turn.time);
    Way ways = lane->layout.is_never_viable ? 0 : reach_ways(lane->queue);
    for (Way way = 0; way < ways; way++)
        if (can_pack_each_group((Packing){least, &level, way, 0},
                                lane->layout.needs[SOUGHT_VIABLE]))
            return true;
    return false;
}

static bool is_available(const FlavorChoice *choice, const FitPoint *amounts)
{
    FOR_EACH (axis, *choice)
        if (amounts->at[axis->coordinate] >
            resource_node_available(axis->resource_node, USAGE_CHARGED))
            return false;
    return true;
}

/* Whether preemption may help in a resource of which there is too little. */
static bool may_preempt(const FlavorChoice *choice, const FitPoint *amounts, const HeapKey *turn)
{
    FOR_EACH (axis, *choice) {
        ResourceNode *resource_node = axis->resource_node;
        Sum available = resource_node_available(resource_node, USAGE_CHARGED);
        if (amounts->at[axis->coordinate] <= available)
            continue;
        FlavorRequest more = {resource_node, (int64_t)available + 1, true};
        if (reach_covers_all(resource_node->quota_node, (FlavorRequests){&more, 1}, turn))
            return true;
    }
    return false;
}

/* False if all that ask no more would get an offer, and none with victims. */
static bool may_be_unsure(const FitPoint *negated, const FitTurn *first, void *context)
{
    const Lane *lane = ((const LaneSearch *)context)->lane;
    if (!lane->layout.room_key)
        return true;
    FitPoint most;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        most.at[i] = -negated->at[i];
    HeapKey turn = fit_turn_key(first);
    FOR_EACH (need, lane->layout.needs[SOUGHT_UNSURE]) {
        bool has_flavor = false;
        FOR_EACH (choice, need->choices) {
            if (may_preempt(choice, &most, &turn))
                return true;
            has_flavor = has_flavor || is_available(choice, &most);
        }
        if (!has_flavor)
            return true;
    }
    return false;
}

static bool may_take_peers(const Lane *lane, const FlavorChoice *choice, const FitPoint *amounts)
{
    FlavorRequest requests[FIT_DIMENSIONS];
    size_t count = 0;
    FOR_EACH (axis, *choice)
        requests[count++] =
            (FlavorRequest){axis->resource_node, amounts->at[axis->coordinate], false};
    return reach_has_peers(lane->queue, (FlavorRequests){requests, count});
}

static bool some_flavor_may_have_room(const LaneSearch *search, const FlavorNeed *need,
                                      const FitPoint *total, RoomNeed *room)
{
    FOR_EACH (choice, need->choices) {
        if (!is_available(choice, total))
            continue;
        room->flavor = choice->flavor;
        room->may_take_peers = may_take_peers(search->lane, choice, total);
        if (!search->handlers->lacks_room(room, search->handlers->context))
            return true;
    }
    return false;
}

/* False if every offer without victims would lack room, for all that ask no less. */
static bool may_find_room(const FitPoint *least, const FitTurn *first, void *context)
{
    const LaneLayout *layout = &((const LaneSearch *)context)->lane->layout;
    const Sym *resources = layout->room_resources;
    Amount amounts[FIT_DIMENSIONS];
    RoomNeed room = {.room_key = layout->room_key,
                     .pod = {amounts, 0},
                     .priority = fit_turn_key(first).priority,
                     .is_sole_flavor = layout->needs[SOUGHT_ROOM].count == 1};
    for (size_t i = 0; i < FIT_DIMENSIONS && resources[i]; i++) {
        if (resources[i] == SYM_PODS)
            room.pods = least->at[i];
        else
            amounts[room.pod.count++] = (Amount){resources[i], least->at[i]};
    }
    FitPoint total;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        total.at[i] = amount_times(resources[i] == SYM_PODS ? 1 : least->at[i], room.pods);
    FOR_EACH (need, layout->needs[SOUGHT_ROOM])
        if (!some_flavor_may_have_room(context, need, &total, &room))
            return false;
    return true;
}

FitTest *lane_filter(Sought sought)
{
    static FitTest *const filters[SOUGHT_COUNT] = {[SOUGHT_VIABLE] = may_be_viable,
                                                   [SOUGHT_UNSURE] = may_be_unsure,
                                                   [SOUGHT_ROOM] = may_find_room};
    return filters[sought];
}
