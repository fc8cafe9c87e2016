/* render_member.c - the status of a Cluster, and of a Node. */
#include "server/kube/render.h"

#define DEFAULT_VERSION "v1.34.0"

static void render_taints(Doc doc, Taints taints, Taints written)
{
    FOR_EACH (taint, taints) {
        if (taints_contain(written, taint))
            continue;
        Doc item = doc_append(doc, "spec.taints");
        doc_text(item, "key", taint->key);
        doc_text(item, "value", *taint->value ? taint->value : NULL);
        doc_text(item, "effect", effect_name((Effect)taint->effect));
    }
}

static bool lacks_readiness(Doc doc)
{
    return !item_with(value_at(doc.map, "status.conditions"), "type", "Ready");
}

static void render_total(Doc summary, Sym resource, int64_t allocatable, int64_t allocated,
                         int64_t used)
{
    if (allocatable > 0)
        render_amount(doc_in(summary, "allocatable"), resource, allocatable);
    if (allocated > 0)
        render_amount(doc_in(summary, "allocated"), resource, allocated);
    if (used > allocated)
        render_amount(doc_in(summary, "allocating"), resource, used - allocated);
}

static Total total_of(const Cluster *cluster, Sym resource)
{
    for (size_t i = 0; i < cluster->total_count; i++)
        if (cluster->totals[i].resource == resource)
            return cluster->totals[i];
    return (Total){0};
}

static void render_summary(Doc summary, const Cluster *cluster)
{
    drop_at(summary.map, "allocatable");
    drop_at(summary.map, "allocated");
    drop_at(summary.map, "allocating");
    doc_in(summary, "allocatable");
    doc_in(summary, "allocated");
    if (cluster_is_summary_only(cluster)) {
        FOR_EACH (entry, cluster->spec->summary->entries) {
            int64_t sent = MAX(total_of(cluster, entry->resource).summarized, 0);
            render_total(summary, entry->resource, entry->allocatable,
                         amount_add(entry->allocated, sent), amount_add(entry->used, sent));
        }
        return;
    }
    for (const Total *total = cluster->totals; total < cluster->totals + cluster->total_count;
         total++)
        render_total(summary, total->resource, total->allocatable,
                     MIN(total->requested, total->summarized), total->summarized);
}

static void render_node_summary(Doc summary, const Cluster *cluster)
{
    Node *const *nodes = cluster_nodes((Cluster *)cluster); /* at most puts them in order */
    int64_t ready = 0;
    for (size_t i = 0; i < cluster->node_count; i++)
        ready += node_is_ready(nodes[i]);
    doc_integer(summary, "totalNum", (int64_t)cluster->node_count);
    doc_integer(summary, "readyNum", ready);
}

void render_cluster(const Rendering *rendering)
{
    const Cluster *cluster = rendering->ref->cluster;
    Doc doc = rendering->doc;
    doc_default(doc, "{\"spec\":{\"syncMode\":\"Push\"},"
                     "\"status\":{\"kubernetesVersion\":\"" DEFAULT_VERSION "\"}}");
    render_taints(doc, cluster->taints, cluster->spec->taints);
    bool ready = cluster_is_ready(cluster);
    if (cluster->down || lacks_readiness(doc))
        render_condition(rendering,
                         (Condition){"Ready", ready, ready ? "ClusterReady" : "ClusterNotReady",
                                     ready ? "cluster is healthy and ready to accept workloads"
                                           : "cluster is down",
                                     rendering->ref->created});
    render_summary(doc_in(doc, "status.resourceSummary"), cluster);
    if (!cluster_is_summary_only(cluster))
        render_node_summary(doc_in(doc, "status.nodeSummary"), cluster);
}

void render_node(const Rendering *rendering)
{
    const ApiObjectRef *ref = rendering->ref;
    const Node *node = ref->cluster ? cluster_find_node(ref->cluster, ref->object->name) : NULL;
    if (!node)
        return;
    Doc doc = rendering->doc;
    doc_in(doc, "spec");
    render_taints(doc, node->taints, node->spec->taints);
    if (!value_at(doc.map, "status.allocatable"))
        doc_put(doc, "status.allocatable", value_at(doc.map, "status.capacity"));
    bool is_ready = !node_is_known_down(node);
    if (!is_ready || lacks_readiness(doc))
        render_condition(rendering, (Condition){"Ready", is_ready,
                                                is_ready ? "KubeletReady" : "NodeStatusUnknown",
                                                is_ready ? "kubelet is posting ready status"
                                                         : "Kubelet stopped posting node status.",
                                                ref->created});
    if (!is_ready)
        doc_text(
            (Doc){doc.arena, item_with(value_at(doc.map, "status.conditions"), "type", "Ready")},
            "status", "Unknown");
    Sym version = ref->cluster->spec->version;
    if (!text_at(doc.map, "status.nodeInfo.kubeletVersion"))
        doc_text(doc, "status.nodeInfo.kubeletVersion", version ? version : DEFAULT_VERSION);
}
