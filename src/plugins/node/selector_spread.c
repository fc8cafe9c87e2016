/* selector_spread.c - SelectorSpread: the older way to spread the pods of a Service or an owner
 * over nodes and zones. A scheduler Policy asks for it. */
#include "plugins/node/plugins.h"

#define ZONE_WEIGHT (2.0 / 3.0)
#define NODE_WEIGHT (1.0 - ZONE_WEIGHT) /* with 1.0 / 3.0, two full scores would make 99 */

typedef struct {
    Sym ns;
    const Selector *peers; /* NULL without a Service or an owner */
    TopologyCounter *on_node;
    TopologyCounter *zones; /* tells the zones apart, and counts nothing */
    int64_t *in_zone;       /* by domain: on the feasible nodes only */
    int64_t most_on_node, most_in_zone;
} SelectorSpread;

static unsigned stages(const PodInfo *pod_info)
{
    return pod_info->shape->spread.count ? 0 : STAGE_SCORE;
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    SelectorSpread *spread = POD_INFO_NEW(pod_info, SelectorSpread, 1);
    spread->ns = pod_info->shape->ns;
    if (shape_has_peers(pod_info->shape, pod_info->snapshot->cluster))
        spread->peers = pod_info_peers(pod_info);
    spread->on_node = pod_info_counter(pod_info, NULL);
    spread->zones = pod_info_counter(pod_info, SYM_ZONE);
    spread->in_zone = POD_INFO_NEW(pod_info, int64_t, spread->zones->domains->limit + 1);
    pod_info_watch_selected(pod_info, spread->peers);
    return spread;
}

static void update_with_pod(void *state, const PodChange *change)
{
    SelectorSpread *spread = state;
    if (!change->terminating && change->shape->ns == spread->ns &&
        selector_matches(spread->peers, change->shape->labels))
        counter_add(spread->on_node, change->node, change->count);
}

static bool pre_score(void *state, const NodeCandidate *candidates, size_t count)
{
    SelectorSpread *spread = state;
    const TopologyCounter *zones = spread->zones;
    spread->most_on_node = spread->most_in_zone = 0;
    for (size_t i = 0; i < count; i++)
        spread->in_zone[counter_domain(zones, candidates[i].node)] = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t peers = counter_at(spread->on_node, candidates[i].node);
        uint32_t zone = counter_domain(zones, candidates[i].node);
        size_t nodes = zones->domains->per_node ? 1 : candidates[i].multiplicity;
        spread->most_on_node = MAX(spread->most_on_node, peers);
        if (zone) {
            spread->in_zone[zone] += peers * (int64_t)nodes;
            spread->most_in_zone = MAX(spread->most_in_zone, spread->in_zone[zone]);
        }
    }
    return true;
}

static double spread_score(int64_t count, int64_t most)
{
    return most ? MAX_NODE_SCORE * ((double)(most - count) / (double)most) : MAX_NODE_SCORE;
}

static int64_t score(const void *state, const Node *node)
{
    const SelectorSpread *spread = state;
    double of_node = spread_score(counter_at(spread->on_node, node), spread->most_on_node);
    uint32_t zone = counter_domain(spread->zones, node);
    if (!zone)
        return (int64_t)of_node;
    double of_zone = spread_score(spread->in_zone[zone], spread->most_in_zone);
    return (int64_t)(of_node * NODE_WEIGHT + ZONE_WEIGHT * of_zone);
}

const NodePlugin plugin_selector_spread = {
    .name = "SelectorSpread",
    .scope = SCOPE_DOMAINS,
    .default_weight = 1,
    .off_by_default = true,
    .stages = stages,
    .prepare = prepare,
    .update_with_pod = update_with_pod,
    .pre_score = pre_score,
    .score = score,
};
