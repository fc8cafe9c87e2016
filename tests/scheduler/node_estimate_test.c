/* node_estimate_test.c - checks the vector estimates against the exact scores.
 *
 * An estimate that is too low would hide the best node, and one far too high would be slow. Nodes
 * here differ a billionfold, and many requests leave a whole percentage, or just miss one. */
#include "plugins/node/plugins.h"
#include "scheduler/node_generator.h"
#include "testing.h"
#include "util/vector.h"

enum { NODES = 150, REQUESTS = 40, ROUNDS = 150, UNLOADED = 1000 };

static const struct Row {
    const char *name;
    ScoringStrategy strategy;
    int64_t memory_weight;
    int lacking; /* percent of the nodes have none of a resource */
    int padded;  /* percent have pods that are scored by default requests */
} rows[] = {
    {"the default scores", SCORING_LEAST, 1, 0, 0},
    {"with stand-ins for requests", SCORING_LEAST, 1, 0, 30},
    {"with nodes that lack a resource", SCORING_LEAST, 1, 10, 30},
    {"with unequal weights", SCORING_LEAST, 7, 0, 0},
    {"with MostAllocated", SCORING_MOST, 1, 10, 30},
};

static int64_t any_size(Generator *generator, int least_bits, int bits)
{
    int64_t most = INT64_C(1) << (least_bits + generate_below(generator, (size_t)bits));
    return random_between(&generator->random, most / 2, most);
}

static int64_t near_a_percentage(Generator *generator, int64_t whole)
{
    int64_t amount = (int64_t)((Sum)whole * generate_below(generator, 105) / 100);
    int64_t nudge = random_between(&generator->random, -1 - whole / 9000, 1 + whole / 9000);
    return MAX(0, amount + nudge);
}

static void load_nodes(Generator *generator, const struct Row *row, Cluster *cluster)
{
    int least_bits = 4 + generate_below(generator, 28),
        bits = generate_chance(generator, 50) ? 1 : 30;
    for (size_t i = 0; i < NODES; i++) {
        for (size_t place = STOCK_CPU; place <= STOCK_MEMORY; place++) {
            Node *node = cluster_nodes(cluster)[i];
            Stock *stock = &node->common[place];
            stock->allocatable = generate_chance(generator, row->lacking)
                                     ? 0
                                     : any_size(generator, least_bits, bits);
            stock->charged = near_a_percentage(generator, stock->allocatable);
            node->scored[place] =
                stock->charged + (generate_chance(generator, row->padded) ? 100 : 0);
        }
    }
}

static void check_bounds(PodInfo *pod_info, bool may_be_coarse)
{
    const NodePlugin *plugins[] = {&plugin_node_resources_fit, &plugin_balanced_allocation};
    const NodeSnapshot *snapshot = pod_info->snapshot;
    uint16_t *unloaded = VECTOR_NEW(pod_info->arena, uint16_t, snapshot->padded);
    for (size_t i = 0; i < snapshot->padded; i++)
        unloaded[i] = UNLOADED;
    LoadEstimate load = {unloaded, VECTOR_NEW(pod_info->arena, uint16_t, snapshot->padded),
                         snapshot->padded, .may_be_coarse = may_be_coarse};
    int64_t exact[NODES] = {0};
    for (uint16_t weight = 1; weight <= 2; weight++) {
        const NodePlugin *plugin = plugins[weight - 1];
        const void *state = plugin->prepare(pod_info, STAGES_BOTH);
        assert_true(plugin->estimate(state, weight, &load));
        for (size_t i = 0; i < NODES; i++)
            exact[i] += weight * plugin->score(state, snapshot->nodes[i]);
    }
    estimate_finish(&load);
    for (size_t i = 0; i < NODES; i++)
        assert_in_range(UNLOADED - load.result[i], exact[i], exact[i] + 1 + 2);
}

static void try_requests(Generator *generator, const Profile *profile, Cluster *cluster)
{
    NodeSnapshot *snapshot = node_snapshot_new(cluster);
    for (int left = REQUESTS; left > 0; left--) {
        const Node *model = snapshot->nodes[generate_below(generator, NODES)];
        Amount asked[] = {
            {SYM_CPU, near_a_percentage(generator, model->common[STOCK_CPU].allocatable)},
            {SYM_MEMORY, near_a_percentage(generator, model->common[STOCK_MEMORY].allocatable)}};
        Shape shape = {.request = {asked, 2}, .scored_incoming = {asked, 2}};
        g_autoptr(Arena) arena = arena_new();
        check_bounds(&(PodInfo){&shape, profile, snapshot, .arena = arena}, left % 2);
    }
    node_snapshot_free(snapshot);
}

static void estimate_is_the_score_or_one_more(void **state)
{
    const struct Row *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    Generator generator = {.fleet = fleet};
    Cluster *cluster = test_fleet_add(fleet, "member", "");
    for (int i = 0; i < NODES; i++)
        cluster_add_node(cluster,
                         generate_node(&generator, pool_sym_printf(fleet->decoder.pool, "n%d", i)));
    const Weighted resources[] = {{SYM_CPU, 1}, {SYM_MEMORY, row->memory_weight}};
    Profile profile = {.fit = {.strategy = row->strategy, .resources = {resources, 2}},
                       .balanced_resources = {resources, 2}};
    for (int round = 0; round < ROUNDS; round++) {
        load_nodes(&generator, row, cluster);
        try_requests(&generator, &profile, cluster);
    }
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, estimate_is_the_score_or_one_more);
    return tests_run(tests);
}
