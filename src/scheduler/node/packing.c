#include "scheduler/node/packing.h"

#include "scheduler/node/internal.h"
#include "scheduler/node/packing_search.h"
#include "util/numbers.h"

#include <string.h>

static bool has_hard_pod_terms(const Shape *shape)
{
    return shape->affinity &&
           shape->affinity->required.count + shape->affinity->forbidden.count > 0;
}

static bool shares_a_port(Components components, const Component *one)
{
    for (const Component *other = components.at; one->shape->ports.count && other < one; other++)
        if (other->count > 0 && host_ports_conflict(one->shape->ports, other->shape->ports))
            return true;
    return false;
}

bool packing_applies(const Cluster *cluster, Components components)
{
    FOR_EACH (component, components)
        if (component->count > 0 &&
            (has_hard_pod_terms(component->shape) || shares_a_port(components, component) ||
             !shape_only_gains_from_exits(component->shape, cluster)))
            return false;
    return packing_states(components, ~(SetMask)0) <= MOST_PACKING_STATES;
}

static bool is_free(NodeSnapshot *snapshot, StockKey key, int64_t amount)
{
    const int64_t *free = node_column(snapshot, key)->free;
    for (size_t i = 0; i < snapshot->count && amount > 0; i++)
        amount -= MAX(free[i], 0);
    return amount <= 0;
}

static int64_t asked_by_all(NodeScheduler *scheduler, Components components, Sym resource)
{
    int64_t sum = 0;
    FOR_EACH (component, components)
        if (node_scheduler_checks_resource(scheduler, component->shape, resource))
            sum = amount_add(sum, amount_times(amounts_get(component->shape->request, resource),
                                               component->count));
    return sum;
}

bool packing_exceeds_free(NodeScheduler *scheduler, Components components)
{
    FOR_EACH (component, components) {
        if (!node_cache_for_shape(&scheduler->cache, component->shape))
            continue;
        FOR_EACH (amount, component->shape->request)
            if (!is_free(scheduler->cache.snapshot, stock_key(amount->resource),
                         asked_by_all(scheduler, components, amount->resource)))
                return true;
    }
    return false;
}

/* The most by which one pod of `other` can lessen the room for pods of `shape`. */
static int64_t displaced_by(const Shape *other, const Shape *shape)
{
    int64_t most = 0;
    FOR_EACH (amount, shape->request) {
        int64_t taken = amounts_get(other->request, amount->resource);
        if (taken > 0)
            most = greater(most, (taken - 1) / amount->value + 1);
    }
    return most;
}

/* The room that the set must have now to be sure of its nodes after these others have theirs. */
static int64_t room_to_follow(Components components, size_t set, SetMask others)
{
    const Component *own = &components.at[set];
    int64_t room = own->count;
    for (size_t other = 0; other < components.count; other++)
        if (other != set && set_mask_has(others, other))
            room =
                amount_add(room, amount_times(displaced_by(components.at[other].shape, own->shape),
                                              components.at[other].count));
    return room;
}

typedef struct {
    Components components;
    int32_t room[MOST_POD_SETS]; /* of each by itself, as far as that matters */
    SetMask scarce;
} Survey;

static void survey_begin(Survey *survey, Components components)
{
    survey->components = components;
    survey->scarce = 0;
    for (size_t set = 0; set < components.count; set++)
        survey->scarce |= (SetMask)(components.at[set].count > 0) << set;
}

/* Returns whether the set fits by itself. */
static bool survey_set(Survey *survey, NodeScheduler *scheduler, size_t set)
{
    const Component *component = &survey->components.at[set];
    int64_t enough = lesser(room_to_follow(survey->components, set, survey->scarce), INT32_MAX);
    survey->room[set] = component->count > 0
                            ? node_scheduler_room(scheduler, component->shape, (int32_t)enough)
                            : 0;
    return survey->room[set] >= component->count;
}

static bool can_follow(const Survey *survey, size_t set, SetMask others)
{
    return survey->room[set] >= room_to_follow(survey->components, set, others);
}

/* A set that is put aside is placed after all that are left, so they need not allow for it. */
static void put_aside_plentiful(Survey *survey, Packing *packing)
{
    for (SetMask before = 0; before != survey->scarce;) {
        before = survey->scarce;
        for (size_t set = survey->components.count; set-- > 0;) {
            if (!set_mask_has(survey->scarce, set) || !can_follow(survey, set, survey->scarce))
                continue;
            survey->scarce &= ~((SetMask)1 << set);
            memmove(packing->plentiful + 1, packing->plentiful, packing->plentiful_count++);
            packing->plentiful[0] = (uint8_t)set;
        }
    }
}

Packing packing_find(NodeScheduler *scheduler, Components components, GArray *shares)
{
    Survey survey;
    survey_begin(&survey, components);
    Packing packing = {0};
    for (size_t set = 0; set < components.count; set++)
        if (!survey_set(&survey, scheduler, set))
            return packing;
    put_aside_plentiful(&survey, &packing);
    packing.fits = !survey.scarce || packing_search(scheduler, components, survey.scarce, shares);
    return packing;
}

SetMask packing_scarce_sets(NodeScheduler *scheduler, Components components)
{
    Survey survey;
    survey_begin(&survey, components);
    for (size_t set = 0; set < components.count; set++)
        survey_set(&survey, scheduler, set);
    put_aside_plentiful(&survey, &(Packing){0});
    return survey.scarce;
}

bool packing_is_sure_in_order(NodeScheduler *scheduler, Components components)
{
    for (size_t set = 1; set < components.count; set++) {
        const Component *component = &components.at[set];
        int64_t enough = room_to_follow(components, set, ((SetMask)1 << set) - 1);
        if (component->count > 0 &&
            node_scheduler_room(scheduler, component->shape, (int32_t)lesser(enough, INT32_MAX)) <
                enough)
            return false;
    }
    return true;
}
