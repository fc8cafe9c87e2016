/* members.c - what has happened to members and nodes, which their objects do not tell. */
#include "member/members.h"
#include "member/node_lifecycle.h"
#include "member/nodes.h"
#include "member/zones.h"
#include "snapshot/saved.h"

typedef struct {
    const Shape *shape;
    int64_t replicas;
} Presumed;

/* clang-format off */
SAVED_FORM(cluster_form, Cluster,
    REQUIRED("name", Cluster, name, TEXT),
    OPTIONAL("down", Cluster, down, FLAG),
    OPTIONAL("gone", Cluster, gone, FLAG),
    OPTIONAL("revision", Cluster, revision, COUNT));
SAVED_FORM(taint_form, Taint,
    REQUIRED("key", Taint, key, TEXT),
    REQUIRED("value", Taint, value, TEXT),
    REQUIRED("effect", Taint, effect, COUNT));
SAVED_FORM(member_form, Member,
    REQUIRED("downSince", Member, health_since, TIME),
    OPTIONAL("seemedDown", Member, seemed_down, FLAG),
    OPTIONAL("addedTaints", Member, added_taints, LIST, .form = &taint_form),
    OPTIONAL("removedTaints", Member, removed_taints, LIST, .form = &taint_form));
SAVED_FORM(presumed_form, Presumed,
    REQUIRED("shape", Presumed, shape, SHAPE),
    REQUIRED("replicas", Presumed, replicas, COUNT));
SAVED_FORM(zone_form, Zone,
    OPTIONAL("region", Zone, region, TEXT),
    OPTIONAL("name", Zone, name, TEXT),
    OPTIONAL("interval", Zone, interval, TIME),
    OPTIONAL("nextTaintAt", Zone, next_taint, TIME));

SAVED_FORM(taint_time_form, TaintTime,
    REQUIRED("key", TaintTime, taint.key, TEXT),
    REQUIRED("value", TaintTime, taint.value, TEXT),
    OPTIONAL("since", TaintTime, since, TIME));
/* clang-format on */

typedef struct {
    bool down;
    Outage outage; /* out of service, unless it is given */
    Time down_since;
    uint64_t drain_mark; /* 0 unless it is being drained */
    Time storage_check;
} NodeState;

static const NodeState usual_node = {.outage = OUTAGE_OUT_OF_SERVICE, .storage_check = NEVER};

/* clang-format off */
SAVED_FORM(node_form, NodeState,
    OPTIONAL("down", NodeState, down, FLAG),
    OPTIONAL("outage", NodeState, outage, WORD,
             .words = "None Unnoticed Unreachable Evicting OutOfService"),
    OPTIONAL("downSince", NodeState, down_since, TIME),
    OPTIONAL("drainsBelow", NodeState, drain_mark, COUNT),
    OPTIONAL("storageCheckAt", NodeState, storage_check, TIME));
/* clang-format on */

static void save_taint_times(Saving *saving, TaintTimes times)
{
    items_save(saving, "noExecute", &taint_time_form, times.at, times.count);
}

static TaintTimes restore_taint_times(Restoring *restoring, const Value *saved)
{
    g_autoptr(GArray) array = items_restore(restoring, saved, "noExecute", &taint_time_form);
    if (!array)
        return (TaintTimes){0};
    TaintTime *times = (TaintTime *)array->data;
    for (guint i = 0; i < array->len; i++) {
        times[i].taint.effect = EFFECT_NO_EXECUTE;
        saved_check(restoring, times[i].since != NEVER, "a taint never began");
    }
    return (TaintTimes)LIST_SHARE(restoring->engine->pool, times, array->len);
}

static void save_zones(Saving *saving, const Member *member)
{
    guint count = member->zones ? member->zones->len : 0;
    Zone *zones = ARENA_NEW(saving->arena, Zone, count);
    for (guint i = 0; i < count; i++)
        zones[i] = *(const Zone *)member->zones->pdata[i];
    items_save(saving, "zones", &zone_form, zones, count);
}

static void restore_zones(Restoring *restoring, Member *member, const Value *saved)
{
    g_autoptr(GArray) zones = items_restore(restoring, saved, "zones", &zone_form);
    for (guint i = 0; zones && i < zones->len; i++) {
        const Zone *zone = &g_array_index(zones, Zone, i);
        saved_check(restoring,
                    zone->interval > 0 && (zone->interval != NEVER || zone->next_taint == NEVER),
                    "a zone contradicts itself");
        *zones_ensure(member, zone->region, zone->name) = *zone;
    }
}

void member_save(Saving *saving, const Member *member)
{
    g_autoptr(GArray) presumed = g_array_new(FALSE, FALSE, sizeof(Presumed));
    GHashTableIter each;
    g_hash_table_iter_init(&each, member->presumed);
    for (void *shape, *count; g_hash_table_iter_next(&each, &shape, &count);)
        g_array_append_vals(presumed, &(Presumed){shape, (int64_t)GPOINTER_TO_SIZE(count)}, 1);

    record_begin(saving);
    fields_save(saving, &cluster_form, member->cluster, NULL);
    fields_save(saving, &member_form, member, NULL);
    save_taint_times(saving, member->taint_times);
    items_save(saving, "presumed", &presumed_form, presumed->data, presumed->len);
    save_zones(saving, member);
    record_end(saving, (Record){.type = RECORD_MEMBER, .id = member->cluster->id});
}

void member_restore(Restoring *restoring, int64_t id, const Value *saved)
{
    Engine *engine = restoring->engine;
    Cluster cluster = {0};
    if (!saved_check(restoring, id == engine->fleet.members->len, "the one before it is missing") ||
        !fields_restore(restoring, saved, &cluster_form, &cluster) ||
        !saved_check(restoring, !members_find(engine, cluster.name), "its name is taken"))
        return;
    Member *member = members_ensure(engine, cluster.name);
    member->cluster->down = cluster.down;
    member->cluster->gone = cluster.gone;
    member->cluster->revision = cluster.revision;
    fields_restore(restoring, saved, &member_form, member);
    FOR_EACH (taint, member->added_taints)
        saved_check(restoring,
                    taint->effect == EFFECT_NO_SCHEDULE ||
                        taint->effect == EFFECT_PREFER_NO_SCHEDULE ||
                        taint->effect == EFFECT_NO_EXECUTE,
                    "a taint has no such effect");
    member->taint_times = restore_taint_times(restoring, saved);
    restore_zones(restoring, member, saved);
    g_autoptr(GArray) presumed = items_restore(restoring, saved, "presumed", &presumed_form);
    for (guint i = 0; presumed && i < presumed->len; i++) {
        const Presumed *each = &g_array_index(presumed, Presumed, i);
        member_presume(member, each->shape, each->replicas);
    }
}

static int by_drain_mark(const void *left, const void *right)
{
    uint64_t a = (*(NodeTimers *const *)left)->drain_mark,
             b = (*(NodeTimers *const *)right)->drain_mark;
    return (a > b) - (a < b);
}

void members_finish(Restoring *restoring)
{
    Engine *engine = restoring->engine;
    FOR_EACH_MEMBER (member, engine) {
        Target target = {.kind = KIND_CLUSTER, .name = member->cluster->name};
        const Entry *entry = catalog_namesakes(&engine->catalog, &target);
        member_describe(engine, member, entry ? entry->stored.object : NULL);
        if (member->zones) {
            zones_count_all(engine, member);
            zones_arm(engine, member);
        }
    }
    members_publish(engine);
    g_ptr_array_sort(engine->fleet.draining, by_drain_mark);
}

void node_save(Saving *saving, const Node *node)
{
    const NodeTimers *timers = g_hash_table_lookup(saving->engine->fleet.node_timers, node);
    NodeState state = {
        .down = node_is_down(node),
        .outage = node_is_down(node) ? node->outage : usual_node.outage,
        .down_since = node_is_down(node) ? timers->down_since : 0,
        .drain_mark = node->draining ? timers->drain_mark : 0,
        .storage_check = timers && timers->storage_check.slot ? timers->storage_check.time : NEVER};
    fields_save(saving, &node_form, &state, &usual_node);
    save_taint_times(saving, node_taint_times(saving->engine, node));
}

void node_restore(Restoring *restoring, Entry *entry, const Value *saved)
{
    Engine *engine = restoring->engine;
    const Member *member = members_find(engine, entry->cluster);
    NodeState state = usual_node;
    TaintTimes times = restore_taint_times(restoring, saved);
    saved_check(restoring, member != NULL, "its member is missing");
    if (!member || !fields_restore(restoring, saved, &node_form, &state))
        return;
    Node *node = entry->node = cluster_add_node(member->cluster, entry->stored.object);
    if (state.down &&
        saved_check(restoring, state.down_since != NEVER && state.down_since != NO_TIME,
                    "it never stopped")) {
        node->outage = (uint8_t)state.outage;
        node_timers(engine, node)->down_since = state.down_since;
        node_describe(engine, node, node->object);
    }
    if (node->outage == OUTAGE_UNNOTICED)
        timer_set(engine, TIMERS_OF_OUTAGES, &node_timers(engine, node)->outage,
                  state.down_since + NODE_MONITOR_GRACE);
    if (times.count > 0)
        node_timers(engine, node)->taint_times = times;
    if (state.storage_check != NEVER)
        timer_set(engine, TIMERS_OF_STORAGE, &node_timers(engine, node)->storage_check,
                  state.storage_check);
    if (state.drain_mark) {
        node->draining = true;
        node_timers(engine, node)->drain_mark = state.drain_mark;
        g_ptr_array_add(engine->fleet.draining, node_timers(engine, node));
    }
}

Node *node_named(Restoring *restoring, const Cluster *cluster, Sym name)
{
    Node *node = name ? cluster_find_node(cluster, name) : NULL;
    if (name && !node)
        saved_check(restoring, false, "node %s is missing", name);
    return node;
}
