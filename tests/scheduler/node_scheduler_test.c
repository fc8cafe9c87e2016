/* The fast path of a member's scheduler against its reference path, on seeded histories; then the
 * same with a fault planted, which must be found. $HISTORIES=100 runs a hundred times as many. */
#include "plugins/node/plugins.h"
#include "plugins/registry.h"
#include "scheduler/node/columns.h"
#include "scheduler/node/internal.h"
#include "scheduler/node_history.h"
#include "testing.h"

#include <stdlib.h>

enum { RELATIONS = TOPIC_PORTS | TOPIC_SPREAD | TOPIC_AFFINITY };

static void tally_clear(HistoryTally *tally)
{
    g_hash_table_unref(tally->filtered);
    g_hash_table_unref(tally->scored);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HistoryTally, tally_clear)

static HistoryTally tally_new(void)
{
    return (HistoryTally){.filtered = g_hash_table_new(g_str_hash, g_str_equal),
                          .scored = g_hash_table_new(g_str_hash, g_str_equal)};
}

static char *first_disagreement(const HistoryPlan *plan, uint64_t histories, HistoryTally *tally)
{
    char *found = NULL;
    for (uint64_t seed = 1; seed <= histories && !found; seed++)
        found = history_run(plan, seed, tally);
    return found;
}

static void expect_agreement(HistoryPlan plan, uint64_t histories, HistoryTally *tally)
{
    const char *factor = getenv("HISTORIES");
    g_autofree char *found =
        first_disagreement(&plan, histories * (factor ? strtoull(factor, NULL, 10) : 1), tally);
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
    {"preemption among relations", RELATIONS | TOPIC_PRIORITIES, 10, 6, 300, 25},
    {"crowded domains", TOPIC_SPREAD, 100, 3, 400, 4},
    {"several blocks of nodes", TOPICS_ALL, 260, 5, 200, 3},
    {"more shapes than the cache holds", TOPICS_ALL, 12, 400, 1000, 2},
    {"more domains than there are classes", TOPIC_SPREAD | TOPIC_AFFINITY, 3400, 12, 12, 1},
};

static void paths_agree(void **state)
{
    const struct Theme *theme = *state;
    g_autoptr(Registry) registry = registry_new();
    g_auto(HistoryTally) tally = tally_new();
    HistoryPlan plan = {theme->topics, theme->nodes, theme->shapes, theme->steps, registry, NULL};
    expect_agreement(plan, theme->histories, &tally);
    assert_true(tally.placed > 0);
}

/* A new plugin fails this until node_inventor.c gives it something to decide. */
static void paths_agree_with_every_plugin_at_work(G_GNUC_UNUSED void **state)
{
    g_autoptr(Registry) registry = registry_new();
    g_auto(HistoryTally) tally = tally_new();
    expect_agreement((HistoryPlan){TOPICS_ALL, 16, 8, 300, registry, NULL}, 100, &tally);
    FOR_EACH (plugin, registry->plugin_infos) {
        if (plugin->filters && !g_hash_table_contains(tally.filtered, plugin->name))
            fail_msg("%s never refused one node and let another through", plugin->name);
        if (plugin->scores && !g_hash_table_contains(tally.scored, plugin->name))
            fail_msg("%s never preferred one node to another", plugin->name);
    }
    const size_t counts[] = {tally.placed, tally.refused, tally.preempted,
                             tally.waited, tally.rooms,   tally.hopeless};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        assert_in_range(counts[i], 100, SIZE_MAX);
}

/* Each of these makes one cache believe that it has seen the latest changes. */

static void blind_rankings(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->ranking.seen = history->cluster->table->changes;
}

static void blind_tallies(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->cycle_state.seen = history->cluster->table->changes;
}

static void blind_rooms(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->rooms.seen = history->cluster->table->changes;
}

static void blind_offers(History *history)
{
    LINKS_FOR_EACH (shape_cache, history->fast->cache.by_use, ShapeCache, by_use)
        shape_cache->offers.seen = history->cluster->table->changes;
}

static void blind_columns(History *history)
{
    const NodeFacts *facts = history->fast->cache.facts;
    for (guint i = 0; facts && i < facts->columns->len; i++)
        ((Column *)facts->columns->pdata[i])->seen = history->cluster->table->changes;
}

/* Only to changes of a node: after one has come or gone, the cache would read freed memory. */
static void blind_to_nodes(History *history)
{
    NodeCache *cache = &history->fast->cache;
    const NodeTable *table = history->cluster->table;
    if (!table->disordered && cache->epoch + 1 == table->epoch && cache->facts &&
        cache->facts->count == history->cluster->node_count &&
        cache->config == history->cluster->catalog.config)
        cache->epoch = table->epoch;
}

static void hide_residents(History *history)
{
    const NodeTable *table = history->cluster->table;
    for (guint i = 0; i < table->residents->len; i++)
        ((Resident *)table->residents->pdata[i])->found_by = table->searches + 1;
}

static const struct Fault {
    const char *name;
    void (*sabotage)(History *history);
    unsigned topics;
} faults[] = {
    {"a stale ranking is found", blind_rankings, 0},
    {"a stale tally is found", blind_tallies, TOPIC_PORTS},
    {"a stale count of room is found", blind_rooms, 0},
    {"a stale offer of victims is found", blind_offers, TOPIC_PRIORITIES},
    {"a stale column is found", blind_columns, 0},
    {"a stale partition is found", blind_to_nodes, TOPIC_NODE_RULES},
    {"a resident missing from the index is found", hide_residents, TOPIC_PORTS},
};

static void expect_disagreement(const HistoryPlan *plan)
{
    g_auto(HistoryTally) tally = tally_new();
    g_autofree char *found = first_disagreement(plan, 15, &tally);
    assert_non_null(found);
}

static void fault_is_found(void **state)
{
    const struct Fault *fault = *state;
    g_autoptr(Registry) registry = registry_new();
    expect_disagreement(&(HistoryPlan){fault->topics, 12, 8, 300, registry, fault->sabotage});
}

extern const NodePlugin plugin_few_pods;

/* The manual's example, which has none of the hooks that only serve speed. */
static void plugin_agrees_only_within_its_scope(G_GNUC_UNUSED void **state)
{
    NodePlugin few_pods = plugin_few_pods;
    const NodePlugin *plugins[] = {&plugin_node_resources_fit, &few_pods};
    g_autoptr(Registry) registry = registry_of(plugins, G_N_ELEMENTS(plugins));
    g_auto(HistoryTally) tally = tally_new();
    HistoryPlan plan = {TOPIC_PRIORITIES, 12, 8, 300, registry, NULL};
    expect_agreement(plan, 5, &tally);
    assert_true(g_hash_table_contains(tally.filtered, "FewPods"));
    assert_true(g_hash_table_contains(tally.scored, "FewPods"));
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
