/* image_locality.c - ImageLocality: prefers nodes that have the pod's images.
 *
 * Follows sumImageScores. A rare image counts for less, so that pods do not pile up on the few
 * nodes that have it. */
#include "plugins/node/plugins.h"

#define MEBIBYTE (INT64_C(1) << 20)

static bool has_image(const Node *node, Sym name)
{
    FOR_EACH (image, node->spec->images)
        if (image->name == name)
            return true;
    return false;
}

static int64_t score(const void *state, const Node *node)
{
    const PodInfo *pod_info = state;
    Syms images = pod_info->shape->rules->images;
    const int64_t min_threshold = 23 * MEBIBYTE,
                  max_threshold = 1000 * MEBIBYTE * (int64_t)images.count;
    int64_t sum = 0;
    FOR_EACH (name, images) {
        if (!has_image(node, *name))
            continue;
        const Trait *image = trait_of_image(pod_info->snapshot->traits, *name);
        double size =
            (double)image->size * ((double)image->count / (double)node->cluster->node_count);
        sum += (int64_t)CLAMP(size, 0, (double)max_threshold);
        sum = MIN(sum, max_threshold);
    }
    return sum > min_threshold
               ? MAX_NODE_SCORE * (sum - min_threshold) / (max_threshold - min_threshold)
               : 0;
}

static void group_nodes(const PodInfo *pod_info, NodeGroups *groups)
{
    FOR_EACH (name, pod_info->shape->rules->images)
        node_groups_split_by_trait(groups, (TraitName){TRAIT_IMAGE, *name, NULL});
}

const NodePlugin plugin_image_locality = {
    .name = "ImageLocality",
    .scope = SCOPE_NODE,
    .default_weight = 1,
    .score = score,
    .group_nodes = group_nodes,
};
