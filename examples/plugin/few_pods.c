/* few_pods.c - refuses a node that has five pods, and prefers the one with the fewest. */
#include "plugins/node/plugins.h"

enum { MOST_PODS = 5 };

static int64_t places_left(const Node *node)
{
    return MAX(0, MOST_PODS - sum_clamp(node_stock(node, SYM_PODS)->charged));
}

static const FilterStatus *filter(G_GNUC_UNUSED const void *state, const Node *node)
{
    static const FilterStatus crowded = {"node(s) were crowded", .resolvable = true};
    return places_left(node) ? NULL : &crowded;
}

static int64_t score(G_GNUC_UNUSED const void *state, const Node *node)
{
    return MAX_NODE_SCORE * places_left(node) / MOST_PODS;
}

const NodePlugin plugin_few_pods = {
    .name = "FewPods",
    .scope = SCOPE_LOAD,
    .default_weight = 1,
    .filter = filter,
    .score = score,
};
