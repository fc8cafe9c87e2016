/* node_scheduler_test.c - compares a member scheduler's fast path with its reference path on seeded
 * histories, then plants faults that the comparison must find. $HISTORIES=100 runs a hundred times
 * as many. */
#include "plugins/node/plugins.h"
#include "plugins/registry.h"
#include "scheduler/node/columns.h"
#include "scheduler/node/internal.h"
#include "scheduler/node/victim_table.h"
#include "scheduler/node_history.h"
#include "testing.h"

#include <stdlib.h>

enum { RELATIONS = TOPIC_PORTS | TOPIC_SPREAD | TOPIC_AFFINITY };

static void stats_clear(HistoryStats *stats)
{
    g_hash_table_unref(stats->filtered);
    g_hash_table_unref(stats->scored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HistoryStats, stats_clear)

static HistoryStats stats_new(void)
{
    return (HistoryStats){.filtered = g_hash_table_new(g_str_hash, g_str_equal),
                          .scored = g_hash_table_new(g_str_hash, g_str_equal)};
}

static char *first_disagreement(const HistoryPlan *plan, uint64_t histories, HistoryStats *stats)
{
    char *found = NULL;
    for (uint64_t seed = 1; seed <= histories && !found; seed++)
        found = history_run(plan, seed, stats);
    return found;
}

static void expect_agreement(HistoryPlan plan, uint64_t histories, HistoryStats *stats)
{
    const char *factor = getenv("HISTORIES");
    g_autofree char *found =
        first_disagreement(&plan, histories * (factor ? strtoull(factor, NULL, 10) : 1), stats);
    if (found)
        fail_msg("%s", found);
}

static const struct Theme {
    const char *name;
    unsigned topics;
    int nodes, shapes, steps, histories;
} themes[] = {
    {"resources", TOPIC_RESOURCES | TOPIC_PROFILES, 20, 8, 300, 15},
    {"extreme amounts", TOPIC_RESOURCES | TOPIC_EXTREMES | TOPIC_PROFILES, 20, 8, 300, 15},
    {"node rules", TOPIC_NODE_RULES | TOPIC_IMAGES, 20, 8, 300, 15},
    {"ports", TOPIC_PORTS | TOPIC_PRIORITIES, 12, 8, 300, 15},
    {"spread", TOPIC_SPREAD | TOPIC_NODE_RULES | TOPIC_PROFILES, 20, 6, 300, 25},
    {"pod affinity", TOPIC_AFFINITY | TOPIC_PROFILES, 20, 6, 300, 25},
    {"preemption", TOPIC_RESOURCES | TOPIC_PRIORITIES, 10, 8, 400, 15},
    {"preemption by many priorities", TOPIC_MANY_PRIORITIES | TOPIC_EXTREMES, 10, 40, 500, 10},
    {"preemption in several blocks", TOPIC_PRIORITIES, 90, 12, 1500, 2},
    {"preemption among relations", RELATIONS | TOPIC_PRIORITIES, 10, 6, 300, 25},
    {"spread by zone and host", TOPIC_NESTED, 14, 8, 60, 100},
    {"the same among node rules", TOPIC_NESTED | TOPIC_NODE_RULES | TOPIC_PROFILES, 14, 8, 100, 40},
    {"crowded domains", TOPIC_SPREAD, 100, 3, 400, 4},
    {"several blocks of nodes", TOPICS_ALL, 260, 5, 200, 3},
    {"nodes that come and go", TOPIC_TURNOVER | TOPICS_ALL, 24, 6, 400, 40},
    {"turnover among relations", TOPIC_TURNOVER | RELATIONS | TOPIC_PRIORITIES, 24, 4, 400, 25},
    {"turnover among images", TOPIC_TURNOVER | TOPIC_IMAGES | TOPIC_NODE_RULES, 24, 6, 300, 15},
    {"turnover in several blocks", TOPIC_TURNOVER | TOPIC_NODE_RULES | TOPIC_PRIORITIES, 200, 5,
     600, 3},
    {"room in several blocks", TOPIC_RESOURCES | TOPIC_EXTREMES | RELATIONS, 150, 6, 400, 5},
    {"more shapes than the cache holds", TOPICS_ALL, 12, 400, 1000, 2},
    {"more domains than there are classes", TOPIC_SPREAD | TOPIC_AFFINITY, 3400, 12, 12, 1},
};

static void paths_agree(void **state)
{
    const struct Theme *theme = *state;
    g_autoptr(Registry) registry = registry_new();
    g_auto(HistoryStats) stats = stats_new();
    HistoryPlan plan = {theme->topics, theme->nodes, theme->shapes, theme->steps, registry, NULL};
    expect_agreement(plan, theme->histories, &stats);
    assert_true(stats.placed > 0);
}

/* A new plugin fails this until node_generator.c gives it something to decide. */
static void paths_agree_with_every_plugin_at_work(G_GNUC_UNUSED void **state)
{
    g_autoptr(Registry) registry = registry_new();
    g_auto(HistoryStats) stats = stats_new();
    expect_agreement((HistoryPlan){TOPICS_ALL, 16, 8, 300, registry, NULL}, 100, &stats);
    FOR_EACH (plugin, registry->plugin_infos) {
        if (plugin->filters && !g_hash_table_contains(stats.filtered, plugin->name))
            fail_msg("%s never refused one node and let another through", plugin->name);
        if (plugin->scores && !g_hash_table_contains(stats.scored, plugin->name))
            fail_msg("%s never preferred one node to another", plugin->name);
    }
    const size_t counts[] = {stats.placed, stats.refused, stats.preempted,
                             stats.waited, stats.rooms,   stats.hopeless};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_in_range(counts[i], 100, SIZE_MAX);
}

/* Each of these makes one cache believe that it has seen the latest changes. */

static void blind_rankings(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->ranking.seen = history->cluster->table->changes;
}

static void blind_counters(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->cycle_state.seen = history->cluster->table->changes;
}

static void blind_rooms(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->rooms.seen = history->cluster->table->changes;
}

static void blind_victim_tables(History *history)
{
    const GPtrArray *tables = history->fast->cache.victim_tables;
    for (guint i = 0; tables && i < tables->len; i++)
        ((VictimTable *)tables->pdata[i])->seen = history->cluster->table->changes;
}

static void blind_columns(History *history)
{
    const NodeSnapshot *snapshot = history->fast->cache.snapshot;
    for (guint i = 0; snapshot && i < snapshot->columns->len; i++)
        ((ResourceColumn *)snapshot->columns->pdata[i])->seen = history->cluster->table->changes;
}

/* Only to changes of a node: after one has come or gone, the cache would read freed memory. */
static void blind_to_nodes(History *history)
{
    NodeCache *cache = &history->fast->cache;
    const NodeTable *table = history->cluster->table;
    if (cache->epoch + 1 == table->epoch && cache->snapshot &&
        node_table_remembers(table, cache->snapshot->seen) &&
        node_set_count(cache->snapshot->live) == history->cluster->node_count &&
        cache->config == history->cluster->catalog.config)
        cache->epoch = table->epoch;
}

static void blind_to_late_nodes(History *history)
{
    if (history->fast->cache.snapshot)
        g_array_set_size(history->fast->cache.snapshot->late, 0);
}

static void hide_existing_pods(History *history)
{
    const NodeTable *table = history->cluster->table;
    for (guint i = 0; i < table->residents->len; i++)
        ((Resident *)table->residents->pdata[i])->found_by = table->searches + 1;
}

static const struct Fault {
    const char *name;
    void (*sabotage)(History *history);
    unsigned topics;
    int nodes;
} faults[] = {
    {"a stale ranking is found", blind_rankings, 0, 12},
    {"a stale counter is found", blind_counters, TOPIC_PORTS, 12},
    {"a stale count of room is found", blind_rooms, 0, 100},
    {"a stale table of victims is found", blind_victim_tables, TOPIC_PRIORITIES, 12},
    {"a stale column is found", blind_columns, 0, 12},
    {"a stale partition is found", blind_to_nodes, TOPIC_NODE_RULES, 12},
    {"a tie that a late node should win is found", blind_to_late_nodes, TOPIC_TURNOVER, 40},
    {"an existing pod missing from the index is found", hide_existing_pods, TOPIC_PORTS, 12},
};

static void expect_disagreement(const HistoryPlan *plan)
{
    g_auto(HistoryStats) stats = stats_new();
    g_autofree char *found = first_disagreement(plan, 15, &stats);
    assert_non_null(found);
}

static void fault_is_found(void **state)
{
    const struct Fault *fault = *state;
    g_autoptr(Registry) registry = registry_new();
    expect_disagreement(
        &(HistoryPlan){fault->topics, fault->nodes, 8, 300, registry, fault->sabotage});
}

extern const NodePlugin plugin_few_pods;

/* The manual's example, which has none of the hooks that only serve speed. */
static void plugin_agrees_only_within_its_scope(G_GNUC_UNUSED void **state)
{
    NodePlugin few_pods = plugin_few_pods;
    const NodePlugin *plugins[] = {&plugin_node_resources_fit, &few_pods};
    g_autoptr(Registry) registry = registry_of(plugins, G_N_ELEMENTS(plugins));
    g_auto(HistoryStats) stats = stats_new();
    HistoryPlan plan = {TOPIC_PRIORITIES, 12, 8, 300, registry, NULL};
    expect_agreement(plan, 5, &stats);
    assert_true(g_hash_table_contains(stats.filtered, "FewPods"));
    assert_true(g_hash_table_contains(stats.scored, "FewPods"));
    few_pods.scope = SCOPE_NODE;
    expect_disagreement(&plan);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, themes, paths_agree);
    ADD_TEST(tests, paths_agree_with_every_plugin_at_work);
    ADD_ROWS(tests, faults, fault_is_found);
    ADD_TEST(tests, plugin_agrees_only_within_its_scope);
    return tests_run(tests);
}
