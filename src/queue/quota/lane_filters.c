/* lane_filters.c - what can be said of many classes of a lane from their least or greatest request.
 */
#include "queue/quota/lanes.h"

/* For SOUGHT_ROOM the point is one pod's request, and the count of pods. */
FitPoint lane_point(const EquivalenceClass *class, Sought sought)
{
    Amounts request = class_first(class)->request;
    FitPoint point = {0};
    for (size_t i = 0; i < MIN(request.count, FIT_DIMENSIONS); i++) {
        point.at[i] = sought == SOUGHT_UNSURE ? -request.at[i].value : request.at[i].value;
        if (sought == SOUGHT_ROOM && request.at[i].resource != SYM_PODS)
            point.at[i] /= amounts_get(request, SYM_PODS);
    }
    return point;
}

static const FlavorChoice *choice_at(const Lane *lane, guint i)
{
    return &g_array_index(lane->choices, FlavorChoice, i);
}

static bool ends_group(const Lane *lane, guint i)
{
    return i + 1 == lane->choices->len ||
           choice_at(lane, i + 1)->group != choice_at(lane, i)->group;
}

static bool is_in_reach(const FlavorChoice *choice, const FitPoint *amounts, const HeapKey *turn,
                        Way way)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i] &&
            !reach_covers(choice->resource_nodes[i], amounts->at[i], turn, way))
            return false;
    return true;
}

static bool is_available(const FlavorChoice *choice, const FitPoint *amounts)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i] &&
            amounts->at[i] > resource_node_available(choice->resource_nodes[i], USAGE_CHARGED))
            return false;
    return true;
}

static bool each_group_is_in_reach(const Lane *lane, const FitPoint *amounts, const HeapKey *turn,
                                   Way way)
{
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        has_flavor = has_flavor || is_in_reach(choice_at(lane, i), amounts, turn, way);
        if (ends_group(lane, i) && !has_flavor)
            return false;
        has_flavor &= !ends_group(lane, i);
    }
    return true;
}

static bool may_be_viable(const FitPoint *least, const FitTurn *first, void *context)
{
    const Lane *lane = ((const LaneSearch *)context)->lane;
    HeapKey turn = fit_turn_key(first);
    for (Way way = 0; !lane->is_never_viable && way < reach_ways(lane->queue); way++)
        if (each_group_is_in_reach(lane, least, &turn, way))
            return true;
    return false;
}

/* Whether preemption may help in a resource of which there is too little. */
static bool may_preempt(const FlavorChoice *choice, const FitPoint *amounts, const HeapKey *turn)
{
    for (size_t i = 0; i < FIT_DIMENSIONS; i++) {
        ResourceNode *resource_node = choice->resource_nodes[i];
        Sum available = resource_node ? resource_node_available(resource_node, USAGE_CHARGED) : 0;
        if (!resource_node || amounts->at[i] <= available)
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
    if (!lane->room_key)
        return true;
    FitPoint most;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        most.at[i] = -negated->at[i];
    HeapKey turn = fit_turn_key(first);
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        has_flavor = has_flavor || is_available(choice_at(lane, i), &most);
        if (may_preempt(choice_at(lane, i), &most, &turn) || (ends_group(lane, i) && !has_flavor))
            return true;
        has_flavor &= !ends_group(lane, i);
    }
    return false;
}

static bool may_take_peers(const Lane *lane, const FlavorChoice *choice, const FitPoint *amounts)
{
    FlavorRequest requests[FIT_DIMENSIONS];
    size_t count = 0;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        if (choice->resource_nodes[i])
            requests[count++] = (FlavorRequest){choice->resource_nodes[i], amounts->at[i], false};
    return reach_has_peers(lane->queue, (FlavorRequests){requests, count});
}

/* False if every offer without victims would lack room, for all that ask no less. */
static bool may_find_room(const FitPoint *least, const FitTurn *first, void *context)
{
    const Lane *lane = ((const LaneSearch *)context)->lane;
    const QuotaHandlers *handlers = ((const LaneSearch *)context)->handlers;
    Amount amounts[FIT_DIMENSIONS];
    RoomNeed need = {.room_key = lane->room_key,
                     .pod = {amounts, 0},
                     .priority = fit_turn_key(first).priority,
                     .is_sole_flavor = choice_at(lane, 0)->group ==
                                       choice_at(lane, lane->choices->len - 1)->group};
    for (size_t i = 0; i < FIT_DIMENSIONS && lane->resources[i]; i++) {
        if (lane->resources[i] == SYM_PODS)
            need.pods = least->at[i];
        else
            amounts[need.pod.count++] = (Amount){lane->resources[i], least->at[i]};
    }
    FitPoint total;
    for (size_t i = 0; i < FIT_DIMENSIONS; i++)
        total.at[i] = amount_times(lane->resources[i] == SYM_PODS ? 1 : least->at[i], need.pods);
    bool has_flavor = false;
    for (guint i = 0; i < lane->choices->len; i++) {
        need.flavor = choice_at(lane, i)->flavor;
        need.may_take_peers = may_take_peers(lane, choice_at(lane, i), &total);
        has_flavor = has_flavor || (is_available(choice_at(lane, i), &total) &&
                                    !handlers->lacks_room(&need, handlers->context));
        if (ends_group(lane, i) && !has_flavor)
            return false;
        has_flavor &= !ends_group(lane, i);
    }
    return true;
}

FitTest *lane_filter(Sought sought)
{
    static FitTest *const filters[SOUGHT_COUNT] = {[SOUGHT_VIABLE] = may_be_viable,
                                                   [SOUGHT_UNSURE] = may_be_unsure,
                                                   [SOUGHT_ROOM] = may_find_room};
    return filters[sought];
}
