#include "member/node_lifecycle.h"

#include "member/nodes.h"
#include "member/pod_timers.h"
#include "member/zones.h"

static void begin_outage(Engine *engine, Node *node, Time since)
{
    Member *member = member_of(engine, node->cluster);
    if (!member->zones)
        zones_count_all(engine, member);
    node_timers(engine, node)->down_since = since;
}

void node_fail(Engine *engine, Node *node, bool is_out_of_service)
{
    if (is_out_of_service ? node_is_out_of_service(node) : node_is_down(node))
        return;
    if (!node_is_down(node))
        begin_outage(engine, node, engine->now);
    node_set_outage(engine, node, is_out_of_service ? OUTAGE_OUT_OF_SERVICE : OUTAGE_UNNOTICED);
}

void node_recover(Engine *engine, Node *node)
{
    if (node_is_down(node))
        node_set_outage(engine, node, OUTAGE_NONE);
}

void node_take_as_unreachable(Engine *engine, Node *node)
{
    Time noticed = node->spec->unreachable_since;
    noticed = engine->loading && noticed != NO_TIME ? MIN(noticed - engine->epoch, 0) : engine->now;
    begin_outage(engine, node, noticed - NODE_MONITOR_GRACE);
    Taint evicts = {SYM_NODE_UNREACHABLE, SYM_EMPTY, EFFECT_NO_EXECUTE};
    node_set_outage(engine, node,
                    taints_contain(node->spec->taints, &evicts) ? OUTAGE_EVICTING
                                                                : OUTAGE_UNREACHABLE);
}

void node_notice_outage(Engine *engine, Node *node)
{
    node_set_outage(engine, node, OUTAGE_UNREACHABLE);
}

/* When no node answers, the fault is likelier to be the control plane's own. */
static void call_off_evictions(Engine *engine, const Member *member)
{
    int32_t evicting = 0;
    FOR_EACH_IN (const Zone, zone, member->zones)
        evicting += zone->evicting;
    for (size_t i = 0; evicting > 0 && i < member->cluster->node_count; i++) {
        Node *node = cluster_nodes(member->cluster)[i];
        if (node->outage == OUTAGE_EVICTING)
            node_set_outage(engine, node, OUTAGE_UNREACHABLE);
    }
}

void node_lifecycle_review_zones(Engine *engine, Member *member)
{
    bool all_are_down = zones_are_all_down(member);
    if (all_are_down)
        call_off_evictions(engine, member);
    FOR_EACH_IN (Zone, zone, member->zones) {
        zone_set_pace(zone, all_are_down, engine->now);
        HeapKey *first = heap_first(&zone->waiting);
        if (!first || zone->next_taint > engine->now)
            continue;
        zone->next_taint = engine->now + zone->interval;
        node_set_outage(engine, HEAP_ITEM(first, NodeTimers, outage)->node, OUTAGE_EVICTING);
    }
    member->unsaved = true;
    zones_arm(engine, member);
}

Time node_down_since(const Engine *engine, const Node *node)
{
    return ((const NodeTimers *)g_hash_table_lookup(engine->fleet.node_timers, node))->down_since;
}

bool node_gives_up_pods(const Node *node)
{
    return taints_have_key(node->taints, SYM_NODE_OUT_OF_SERVICE) && node_is_known_down(node);
}
