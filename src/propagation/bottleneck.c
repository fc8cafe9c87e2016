/* bottleneck.c - the one need by which a binding of several pod sets waits.
 *
 * For any request, there must be room for as many pods of it as ask for at least that much. So the
 * binding has many needs, and cannot fit while one of them is unmet. It waits by the one that is
 * furthest from being met. If it is woken and still fails, it waits by whichever is furthest then.
 */
#include "propagation/prospect.h"

enum { PAIRED_SETS = 2 }; /* each set is paired with so many of the next, and not with all */

typedef struct {
    const ProspectKey *key; /* or NULL */
    FitPoint point;
} SetNeed;
typedef LIST(SetNeed) SetNeeds;

static bool asks_at_least(const FitPoint *own, const FitPoint *request)
{
    for (size_t i = 0; i < ROOM_RESOURCES; i++)
        if (own->at[i] < request->at[i])
            return false;
    return true;
}

/* For the most that the pods of two sets both ask for. These may be the same set. */
static SetNeed need_of_pair(SetNeeds sets, const SetNeed *a, const SetNeed *b)
{
    SetNeed need = {.key = a->key};
    for (size_t i = 0; i < ROOM_RESOURCES; i++)
        need.point.at[i] = MIN(a->point.at[i], b->point.at[i]);
    FOR_EACH (set, sets)
        if (set->key == need.key && asks_at_least(&set->point, &need.point))
            need.point.at[NEED_PODS] += set->point.at[NEED_PODS];
    return need;
}

static bool is_worth_pairing(const SetNeed *a, const SetNeed *b)
{
    return a == b || (a->key == b->key && !asks_at_least(&a->point, &b->point) &&
                      !asks_at_least(&b->point, &a->point));
}

/* With no room at all, a need for more pods is the further from being met. */
static double share_met(const Prospect *prospect, const SetNeed *need, int32_t priority)
{
    return ((double)prospect_room(prospect, &need->point, priority) + 0.5) /
           ((double)need->point.at[NEED_PODS] + 0.5);
}

static SetNeed least_met(Engine *engine, SetNeeds sets, int32_t priority)
{
    SetNeed tightest = {0};
    double least = G_MAXDOUBLE;
    g_auto(Prospect) prospect = {0};
    FOR_EACH (set, sets) {
        if (!set->key)
            continue;
        if (prospect.key != set->key) {
            prospect_clear(&prospect);
            prospect = prospect_of(engine, set->key, priority);
        }
        for (const SetNeed *other = set; other < sets.at + sets.count && other - set <= PAIRED_SETS;
             other++) {
            if (!is_worth_pairing(set, other))
                continue;
            SetNeed need = need_of_pair(sets, set, other);
            double met = share_met(&prospect, &need, priority);
            tightest = met < least ? need : tightest;
            least = MIN(least, met);
        }
    }
    return tightest;
}

/* The indexes are asked only while a backlog keeps them in use anyway. */
static SetNeed bottleneck_of(const Asker *asker, bool needs_nodes)
{
    bool compares = queue_is_long(&asker->engine->admission.binding_queue.queue);
    SetNeed sets[MOST_POD_SETS];
    FOR_EACH_SET (set, asker->binding) {
        sets[set].key = prospect_key_of_set(asker, set, needs_nodes, &sets[set].point);
        if (sets[set].key && !compares)
            return sets[set];
    }
    return least_met(asker->engine, (SetNeeds){sets, asker->binding->set_count},
                     binding_priority(asker->binding));
}

const ProspectKey *prospect_key_of(const Asker *asker, bool needs_nodes, FitPoint *need)
{
    if (asker->binding->set_count == 1)
        return prospect_key_of_set(asker, 0, needs_nodes, need);
    SetNeed bottleneck = bottleneck_of(asker, needs_nodes);
    *need = bottleneck.point;
    return bottleneck.key;
}
