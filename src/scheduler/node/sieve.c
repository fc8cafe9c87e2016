#include "scheduler/node/sieve.h"

#include "scheduler/node/internal.h"

/* With more domains than this, going through their sets costs more than asking the nodes. */
enum { MOST_DOMAINS = 32 };

static const NodeSnapshot *snapshot_of(const Sieve *sieve)
{
    return sieve->cycle_state->pod_info.snapshot;
}

static NodeSet no_nodes(const Sieve *sieve)
{
    return node_snapshot_no_nodes(snapshot_of(sieve), sieve->details.arena);
}

static NodeSet common_nodes(const Sieve *sieve, NodeSet a, NodeSet b)
{
    NodeSet common = node_set_copy(a, sieve->details.arena);
    node_set_intersect(common, b);
    return common;
}

bool sieve_applies(const CycleState *cycle_state)
{
    FOR_EACH (slot, cycle_state->filters) {
        const NodePlugin *plugin = slot->plugin;
        if ((plugin->scope == SCOPE_LOAD && !plugin->needs) ||
            (plugin->scope != SCOPE_NODE && plugin->pre_filter_allows))
            return false;
    }
    return true;
}

/* The nodes must be among those that are left. */
static void refuse_nodes(Sieve *sieve, NodeSet nodes, FilterStatus status)
{
    reason_tally_add(sieve->tally, status.reason, node_set_count(nodes));
    if (status.resolvable)
        node_set_unite(sieve->resolvable, nodes);
    node_set_subtract(sieve->left, nodes);
}

static void leave_out(Sieve *sieve, NodeSet nodes, const char *plugin)
{
    const char *reason = left_out_reason(sieve->cycle_state, plugin, sieve->details.arena);
    refuse_nodes(sieve, common_nodes(sieve, nodes, sieve->left), (FilterStatus){reason, false});
}

static const RefusedNodes *refused_by(const Sieve *sieve, const PluginSlot *slot)
{
    return census_refused_by(sieve->census, slot, &sieve->cycle_state->pod_info);
}

static void run_pre_filters(Sieve *sieve)
{
    if (sieve->pod->tied) {
        leave_out(sieve, sieve->left, TYING_PLUGIN);
        return;
    }
    FOR_EACH (slot, sieve->cycle_state->filters)
        if (slot->plugin->pre_filter_allows)
            for (const RefusedNodes *each = refused_by(sieve, slot); each; each = each->next)
                if (!each->status)
                    leave_out(sieve, each->nodes, slot->plugin->name);
}

static void sift_by_node(Sieve *sieve, const PluginSlot *slot)
{
    for (const RefusedNodes *each = refused_by(sieve, slot); each; each = each->next)
        if (each->status)
            refuse_nodes(sieve, common_nodes(sieve, each->nodes, sieve->left), *each->status);
}

static NodeSet nodes_short_of(const Sieve *sieve, NodeSet nodes, Measure measure, const Need *need)
{
    Gauge gauge = {measure, need->key.resource, sieve->pod->shape->priority};
    return census_below(sieve->census, gauge, nodes, need->amount, sieve->details.arena);
}

/* A node counts once for each resource that it lacks. */
static void sift_by_load(Sieve *sieve, const PluginSlot *slot, Measure room)
{
    NodeSet full = no_nodes(sieve), small = no_nodes(sieve);
    Needs needs = slot->plugin->needs(slot->state);
    FOR_EACH (need, needs) {
        NodeSet lacking = nodes_short_of(sieve, sieve->left, room, need);
        size_t count = node_set_count(lacking);
        if (count > 0)
            reason_tally_add(sieve->tally, need_reason(need, sieve->details.arena), count);
        node_set_unite(full, lacking);
        if (count > 0 && !need->always_resolvable)
            node_set_unite(small, nodes_short_of(sieve, lacking, MEASURE_ALLOCATABLE, need));
    }
    node_set_subtract(sieve->left, full);
    node_set_subtract(full, small);
    node_set_unite(sieve->resolvable, full);
}

static bool has_few_domains(const PodInfo *pod_info)
{
    for (const TopologyCounter *each = pod_info->counters; each; each = each->older)
        if (!each->domains->per_node && each->domains->count > MOST_DOMAINS)
            return false;
    return true;
}

/* No node that is left has a pod that the plugin counts, so only domains tell them apart. */
static void sift_by_domain(Sieve *sieve, const PluginSlot *slot)
{
    NodeSet unasked = node_set_copy(sieve->left, sieve->details.arena);
    for (size_t index = 0; node_set_seek(unasked, &index); index++) {
        const Node *node = snapshot_of(sieve)->nodes[index];
        NodeSet alike = node_set_copy(unasked, sieve->details.arena);
        for (const TopologyCounter *each = sieve->cycle_state->pod_info.counters; each;
             each = each->older)
            node_set_intersect(alike, census_domain_of(sieve->census, each->domains, node));
        node_set_subtract(unasked, alike);
        const FilterStatus *status = slot->plugin->filter(slot->state, node);
        if (status)
            refuse_nodes(sieve, alike, *status);
    }
}

static void sift_one_by_one(Sieve *sieve, const PluginSlot *slot)
{
    RefusedNodes *list = NULL;
    for (size_t index = 0; node_set_seek(sieve->left, &index); index++) {
        const FilterStatus *status =
            slot->plugin->filter(slot->state, snapshot_of(sieve)->nodes[index]);
        if (status)
            node_set_add(
                refused_nodes_with(&list, status, snapshot_of(sieve), sieve->details.arena), index);
    }
    for (; list; list = list->next)
        refuse_nodes(sieve, list->nodes, *list->status);
}

static void run_filters(Sieve *sieve, Measure room)
{
    FOR_EACH (slot, sieve->cycle_state->filters) {
        if (node_set_is_empty(sieve->left))
            return;
        if (slot->plugin->scope == SCOPE_NODE)
            sift_by_node(sieve, slot);
        else if (slot->plugin->scope == SCOPE_LOAD)
            sift_by_load(sieve, slot, room);
        else if (has_few_domains(&sieve->cycle_state->pod_info))
            sift_by_domain(sieve, slot);
        else
            sift_one_by_one(sieve, slot);
    }
}

/* Only `prepare` names the pods that a plugin counts, so it is run again for that. */
static void add_watched_nodes(const Sieve *sieve, const NodePlugin *plugin, NodeSet nodes)
{
    PodInfo pod_info = sieve->cycle_state->pod_info;
    pod_info.arena = sieve->details.arena;
    existing_pods_start_search(pod_info.existing_pods);
    plugin->prepare(&pod_info, STAGE_FILTER);
    const GPtrArray *watched = existing_pods_gathered(pod_info.existing_pods);
    for (guint i = 0; i < watched->len; i++)
        LINKS_FOR_EACH (pod, ((const Resident *)watched->pdata[i])->pods, Pod, with_shape)
            node_set_add(nodes, pod->node->slot);
}

/* The pod's own node, and those whose pods or nominees a filter may count. */
static NodeSet singular_nodes(const Sieve *sieve)
{
    const Pod *pod = sieve->pod;
    NodeSet nodes = no_nodes(sieve);
    if ((pod->tied || pod->nominated) && pod->node)
        node_set_add(nodes, pod->node->slot);
    if (pod->tied || sieve->cycle_state->counter_filters.count == 0)
        return nodes;
    FOR_EACH (slot, sieve->cycle_state->counter_filters)
        if (slot->plugin->prepare)
            add_watched_nodes(sieve, slot->plugin, nodes);
    LINKS_FOR_EACH (nominee, snapshot_of(sieve)->cluster->nominees, Pod, on_node)
        if (nominee->shape->priority >= pod->shape->priority)
            node_set_add(nodes, nominee->node->slot);
    return nodes;
}

static void ask_nodes(Sieve *sieve, NodeSet nodes)
{
    for (size_t index = 0; node_set_seek(nodes, &index); index++) {
        NodeStatus status = diagnose_node(sieve->cycle_state, sieve->pod,
                                          snapshot_of(sieve)->nodes[index], &sieve->details);
        reason_tally_take(sieve->tally, &sieve->details);
        (status.plugin ? node_set_remove : node_set_add)(sieve->left, index);
        if (status.resolvable)
            node_set_add(sieve->resolvable, index);
    }
}

Sieve sieve_open(Census *census, CycleState *cycle_state, const Pod *pod, Arena *arena)
{
    Sieve sieve = {.census = census,
                   .cycle_state = cycle_state,
                   .pod = pod,
                   .details = {arena, g_ptr_array_new(), g_string_new(NULL)},
                   .tally = reason_tally_new(),
                   .left = node_set_copy(cycle_state->pod_info.snapshot->live, arena)};
    sieve.singular = singular_nodes(&sieve);
    sieve.resolvable = no_nodes(&sieve);
    node_set_subtract(sieve.left, sieve.singular);
    run_pre_filters(&sieve);
    run_filters(&sieve, MEASURE_FREE);
    ask_nodes(&sieve, sieve.singular);
    return sieve;
}

void sieve_close(Sieve *sieve)
{
    g_ptr_array_unref(sieve->details.reasons);
    g_string_free(sieve->details.shortfall, TRUE);
    g_hash_table_unref(sieve->tally);
}

void sieve_ask_again(Sieve *sieve, CycleState *cycle_state)
{
    sieve->cycle_state = cycle_state;
    ask_nodes(sieve, sieve->left);
}

static NodeSet nodes_with_victims(const Sieve *sieve)
{
    int32_t priority = sieve->pod->shape->priority;
    if (!cluster_has_pods_below(snapshot_of(sieve)->cluster, priority))
        return no_nodes(sieve);
    return census_below(sieve->census, (Gauge){.measure = MEASURE_LOWEST_PRIORITY},
                        sieve->resolvable, priority, sieve->details.arena);
}

void sieve_preempt(Sieve *sieve)
{
    const NodeSnapshot *snapshot = snapshot_of(sieve);
    sieve->left = nodes_with_victims(sieve);
    size_t resolvable = node_set_count(sieve->resolvable), occupied = node_set_count(sieve->left);
    g_hash_table_remove_all(sieve->tally);
    reason_tally_add(sieve->tally, PREEMPTION_NOT_HELPFUL,
                     snapshot->cluster->node_count - resolvable);
    reason_tally_add(sieve->tally, PREEMPTION_NO_VICTIMS, resolvable - occupied);

    NodeSet asked = common_nodes(sieve, sieve->left, sieve->singular);
    node_set_subtract(sieve->left, asked);
    run_filters(sieve, MEASURE_FREED);
    for (size_t index = 0; node_set_seek(asked, &index); index++) {
        if (!explain_preemption_failure(sieve->cycle_state, sieve->pod, snapshot->nodes[index],
                                        &sieve->details))
            node_set_add(sieve->left, index);
        reason_tally_take(sieve->tally, &sieve->details);
    }
}
