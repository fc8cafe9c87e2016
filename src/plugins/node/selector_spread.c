/* selector_spread.c - the older way to spread the pods of a Service or an owner over nodes and
 * zones. A scheduler Policy asks for it. */
#include "plugins/node/plugins.h"

#define ZONE_WEIGHT (2.0 / 3.0)
#define NODE_WEIGHT (1.0 - ZONE_WEIGHT) /* with 1.0 / 3.0, two full scores would make 99 */

typedef struct {
    Sym ns;
    const Selector *peers; /* NULL without a Service or an owner */
    Tally *on_node;
    Tally *zones;     /* tells the zones apart, and counts nothing */
    int64_t *in_zone; /* by domain: on the feasible nodes only */
    int64_t most_on_node, most_in_zone;
} Spreading;

static unsigned stages(const PodInfo *pod_info)
{
    return pod_info->shape->spread.count ? 0 : STAGE_SCORE;
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    Spreading *spreading = POD_INFO_NEW(pod_info, Spreading, 1);
    spreading->ns = pod_info->shape->ns;
    if (shape_has_peers(pod_info->shape, pod_info->facts->cluster))
        spreading->peers = pod_info_peers(pod_info);
    spreading->on_node = pod_info_tally(pod_info, NULL);
    spreading->zones = pod_info_tally(pod_info, SYM_ZONE);
    spreading->in_zone = POD_INFO_NEW(pod_info, int64_t, spreading->zones->domains->count + 1);
    pod_info_watch_selected(pod_info, spreading->peers);
    return spreading;
}

static void observe(void *state, const PodChange *change)
{
    Spreading *spreading = state;
    if (!change->terminating && change->shape->ns == spreading->ns &&
        selector_matches(spreading->peers, change->shape->labels))
        tally_add(spreading->on_node, change->node, change->count);
}

static bool pre_score(void *state, const NodeCandidate *candidates, size_t count)
{
    Spreading *spreading = state;
    const Tally *zones = spreading->zones;
    spreading->most_on_node = spreading->most_in_zone = 0;
    for (size_t i = 0; i < count; i++)
        spreading->in_zone[tally_domain(zones, candidates[i].node)] = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t peers = tally_at(spreading->on_node, candidates[i].node);
        uint32_t zone = tally_domain(zones, candidates[i].node);
        size_t nodes = zones->domains->per_node ? 1 : candidates[i].multiplicity;
        spreading->most_on_node = MAX(spreading->most_on_node, peers);
        if (zone) {
            spreading->in_zone[zone] += peers * (int64_t)nodes;
            spreading->most_in_zone = MAX(spreading->most_in_zone, spreading->in_zone[zone]);
        }
    }
    return true;
}

static double emptiness(int64_t count, int64_t most)
{
    return most ? MAX_NODE_SCORE * ((double)(most - count) / (double)most) : MAX_NODE_SCORE;
}

static int64_t score(const void *state, const Node *node)
{
    const Spreading *spreading = state;
    double of_node = emptiness(tally_at(spreading->on_node, node), spreading->most_on_node);
    uint32_t zone = tally_domain(spreading->zones, node);
    if (!zone)
        return (int64_t)of_node;
    double of_zone = emptiness(spreading->in_zone[zone], spreading->most_in_zone);
    return (int64_t)(of_node * NODE_WEIGHT + ZONE_WEIGHT * of_zone);
}

const NodePlugin plugin_selector_spread = {
    .name = "SelectorSpread",
    .scope = SCOPE_DOMAINS,
    .default_weight = 1,
    .off_by_default = true,
    .stages = stages,
    .prepare = prepare,
    .observe = observe,
    .pre_score = pre_score,
    .score = score,
};
