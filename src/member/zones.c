/* zones.c - it follows ComputeZoneState and handleDisruption, with the default flags. */
#include "member/zones.h"

#include "member/nodes.h"

#define USUAL_INTERVAL (10 * SECOND)
#define SLOW_INTERVAL (100 * SECOND)

enum { UNHEALTHY_PERCENT = 55, FEW_UNREADY = 2, SMALL_ZONE = 50 };

static void zone_free(void *zone)
{
    heap_clear(&((Zone *)zone)->waiting);
    g_free(zone);
}

Zone *zones_ensure(Member *member, Sym region, Sym name)
{
    if (!member->zones)
        member->zones = g_ptr_array_new_with_free_func(zone_free);
    FOR_EACH_IN (Zone, zone, member->zones)
        if (zone->region == region && zone->name == name)
            return zone;
    Zone *zone = g_new(Zone, 1);
    *zone = (Zone){
        region,
        name,
        .interval = USUAL_INTERVAL,
    };
    g_ptr_array_add(member->zones, zone);
    return zone;
}

/* As in GetZoneKey, the older label comes first. */
static Sym label_of(const Node *node, Sym older, Sym newer)
{
    Sym value = labels_get(node->object->labels, older);
    return value ? value : labels_get(node->object->labels, newer);
}

static void count(Engine *engine, Member *member, Node *node, int change)
{
    Zone *zone = zones_ensure(member, label_of(node, SYM_BETA_REGION, SYM_REGION),
                              label_of(node, SYM_BETA_ZONE, SYM_ZONE));
    if (!labels_get(node->object->labels, SYM_EXCLUDE_DISRUPTION)) {
        zone->nodes += change;
        zone->unready += node_is_ready(node) ? 0 : change;
    }
    zone->evicting += node->outage == OUTAGE_EVICTING ? change : 0;
    if (node->outage != OUTAGE_UNREACHABLE)
        return;
    NodeTimers *timers = g_hash_table_lookup(engine->fleet.node_timers, node);
    timers->outage.time = timers->down_since;
    (change > 0 ? heap_put : heap_remove)(&zone->waiting, &timers->outage);
}

void zones_count_all(Engine *engine, Member *member)
{
    engine->fleet.has_had_outage = true;
    Node *const *nodes = cluster_nodes(member->cluster);
    for (size_t i = 0; i < member->cluster->node_count; i++)
        count(engine, member, nodes[i], 1);
}

void zones_count_node(Engine *engine, Node *node, int change)
{
    Member *member = member_of(engine, node->cluster);
    if (!member->zones)
        return;
    count(engine, member, node, change);
    timer_set(engine, TIMERS_OF_ZONES, &member->zone_review, engine->now);
}

bool zones_are_all_down(const Member *member)
{
    bool any = false;
    FOR_EACH_IN (const Zone, zone, member->zones) {
        if (zone->unready < zone->nodes)
            return false;
        any |= zone->nodes > 0;
    }
    return any;
}

/* A zone that is wholly down is emptied at full speed, as the others can take its pods. */
static Time interval_of(const Zone *zone)
{
    bool is_partly_down = zone->unready < zone->nodes && zone->unready > FEW_UNREADY &&
                          (int64_t)zone->unready * 100 >= (int64_t)zone->nodes * UNHEALTHY_PERCENT;
    return !is_partly_down ? USUAL_INTERVAL : zone->nodes > SMALL_ZONE ? SLOW_INTERVAL : NEVER;
}

/* As in SwapLimiter, a zone that had to wait waits a whole interval of the new pace. */
void zone_set_pace(Zone *zone, bool all_are_down, Time now)
{
    Time interval = all_are_down ? NEVER : interval_of(zone);
    if (interval != zone->interval && (interval == NEVER || zone->next_taint > now))
        zone->next_taint = interval == NEVER ? NEVER : now + interval;
    zone->interval = interval;
}

void zones_arm(Engine *engine, Member *member)
{
    Time at = NEVER;
    FOR_EACH_IN (const Zone, zone, member->zones)
        if (zone->waiting.count > 0)
            at = MIN(at, zone->next_taint);
    timer_set(engine, TIMERS_OF_ZONES, &member->zone_review, at);
}
