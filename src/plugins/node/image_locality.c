/* image_locality.c - prefers nodes that have the pod's images. A rare image counts for less, so
 * that the few nodes that have it are not swamped. */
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
    const int64_t least = 23 * MEBIBYTE, most = 1000 * MEBIBYTE * (int64_t)images.count;
    int64_t sum = 0;
    FOR_EACH (name, images) {
        if (!has_image(node, *name))
            continue;
        const ImageSpread *image = node_facts_image(pod_info->facts, *name);
        double size = (double)image->size * ((double)image->nodes / (double)pod_info->facts->count);
        sum += (int64_t)CLAMP(size, 0, (double)most);
        sum = MIN(sum, most);
    }
    return sum > least ? MAX_NODE_SCORE * (sum - least) / (most - least) : 0;
}

const NodePlugin plugin_image_locality = {
    .name = "ImageLocality",
    .scope = SCOPE_NODE,
    .default_weight = 1,
    .score = score,
};
