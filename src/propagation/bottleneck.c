#include "propagation/bottleneck.h"

#include "state/tracing.h"
#include "util/numbers.h"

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

typedef struct {
    SetNeed need;
    bool is_unmet;
    double shortfall;
} Bottleneck;

/* Room for one large pod opens less often than room for two of half its size. */
static double weight_of(const Engine *engine, const ProspectKey *key, const FitPoint *need,
                        int64_t pods)
{
    double size = prospect_share_of_pod(engine, key, need);
    return size * size * (double)pods;
}

/* By the pods that lack room or, if none does, by them all. */
static Bottleneck weigh(const Prospect *prospect, SetNeed need, int32_t priority)
{
    int64_t pods = need.point.at[NEED_PODS];
    int64_t lacking = pods - prospect_room(prospect, &need.point, priority);
    return (Bottleneck){
        need, lacking > 0,
        weight_of(prospect->engine, need.key, &need.point, lacking > 0 ? lacking : pods)};
}

static Bottleneck tighter(Bottleneck a, Bottleneck b)
{
    return (a.is_unmet != b.is_unmet ? a.is_unmet : a.shortfall >= b.shortfall) ? a : b;
}

static Bottleneck tightest(Engine *engine, SetNeeds sets, int32_t priority)
{
    Bottleneck found = {.shortfall = -1};
    g_auto(Prospect) prospect = {0};
    FOR_EACH (set, sets) {
        if (!set->key)
            continue;
        if (prospect.key != set->key) {
            prospect_clear(&prospect);
            prospect = prospect_of(engine, set->key, priority);
        }
        const SetNeed *end = set + lesser(1 + PAIRED_SETS, sets.at + sets.count - set);
        for (const SetNeed *other = set; other < end; other++)
            if (is_worth_pairing(set, other))
                found = tighter(found, weigh(&prospect, need_of_pair(sets, set, other), priority));
    }
    return found;
}

/* The indexes are asked only while a backlog keeps them in use anyway. */
static Bottleneck find(Engine *engine, const Binding *binding)
{
    const Asker asker = {engine, binding, binding->admission.flavors};
    bool needs_nodes = admission_applies(binding) && binding->admission.grant != GRANT_ADMITTED;
    bool compares = binding->set_count > 1 && queue_is_long(&engine->admission.binding_queue.queue);
    SetNeed sets[MOST_POD_SETS];
    FOR_EACH_SET (set, binding) {
        sets[set].key = prospect_key_of_set(&asker, set, needs_nodes, &sets[set].point);
        if (sets[set].key && !compares)
            return (Bottleneck){.need = sets[set]};
    }
    return tightest(engine, (SetNeeds){sets, binding->set_count}, binding_priority(binding));
}

unsigned bottleneck_likely_set(const Asker *asker)
{
    unsigned likely = 0;
    double most = 0;
    FOR_EACH_SET (set, asker->binding) {
        FitPoint need;
        const ProspectKey *key = prospect_key_of_set(asker, set, true, &need);
        double weight = key ? weight_of(asker->engine, key, &need, need.at[NEED_PODS]) : 0;
        likely = weight > most ? set : likely;
        most = MAX(most, weight);
    }
    return likely;
}

const ProspectKey *bottleneck_of(Engine *engine, const Binding *binding, FitPoint *need)
{
    if (trace_wants_binding(engine, binding))
        return NULL;
    Bottleneck found = find(engine, binding);
    *need = found.need.point;
    return found.need.key;
}

const ProspectKey *bottleneck_unmet(Engine *engine, const Binding *binding, FitPoint *need)
{
    Bottleneck found = find(engine, binding);
    *need = found.need.point;
    return found.is_unmet ? found.need.key : NULL;
}
