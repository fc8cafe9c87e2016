/* cluster_taints.c - TaintToleration: refuses clusters whose taints the placement does not
 * tolerate. */
#include "plugins/cluster/cluster_plugins.h"

#include <string.h>

static const Taint *untolerated(const ClusterQuery *query, const Cluster *cluster)
{
    return taints_untolerated(cluster->taints, query->request->placement->tolerations,
                              EFFECTS_HARD);
}

static bool filter(const ClusterQuery *query, const Cluster *cluster)
{
    return !untolerated(query, cluster);
}

static const char *describe(const ClusterQuery *query, const Cluster *cluster, Arena *arena)
{
    const Taint *taint = untolerated(query, cluster);
    g_autofree char *text =
        g_strdup_printf("cluster(s) had untolerated taint {%s%s%s:%s}", taint->key,
                        *taint->value ? "=" : "", taint->value, effect_name((Effect)taint->effect));
    return arena_text(arena, text, strlen(text));
}

const ClusterPlugin cluster_taints_plugin = {
    .name = "TaintToleration",
    .filter = filter,
    .describe = describe,
    .skips_previous = true, /* moving off a tainted cluster is eviction's job */
};
