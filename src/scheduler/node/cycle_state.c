/* cycle_state.c - looks up a profile's plugins, prepares them for a shape, and runs them. */
#include "scheduler/node/cycle_state.h"

#include <string.h>

static unsigned stages_at(StageSet set, size_t index)
{
    return set >> (2 * index) & STAGES_BOTH;
}

/* Returns false for a plugin that the registry lacks, which is one that berth does not simulate. */
static bool enable_plugin(Framework *framework, Sym name, Stage stage, size_t *index)
{
    PluginInfos infos = framework->registry->plugin_infos;
    FOR_EACH (info, infos) {
        if (strcmp(info->name, name) == 0 &&
            (stage == STAGE_FILTER ? info->filters : info->scores)) {
            *index = (size_t)(info - infos.at);
            framework->enabled |= (StageSet)stage << (2 * *index);
            if (framework->registry->node_plugins[*index]->scope >= SCOPE_PODS)
                framework->counting |= (StageSet)stage << (2 * *index);
            return true;
        }
    }
    return false;
}

Framework framework_of(const Registry *registry, const Profile *profile, Arena *arena)
{
    g_assert(registry->plugin_infos.count <= MAX_NODE_PLUGINS);
    EnabledPlugin *filters = ARENA_NEW(arena, EnabledPlugin, profile->filters.count);
    EnabledPlugin *scorers = ARENA_NEW(arena, EnabledPlugin, profile->scores.count);
    Framework framework = {registry, profile, {filters, 0}, .scorers = {scorers, 0}};
    size_t index;
    FOR_EACH (name, profile->filters)
        if (enable_plugin(&framework, *name, STAGE_FILTER, &index))
            filters[framework.filters.count++] = (EnabledPlugin){index, 0};
    FOR_EACH (name, profile->filters)
        framework.checks_resources |= strcmp(*name, "NodeResourcesFit") == 0;
    FOR_EACH (score, profile->scores)
        if (enable_plugin(&framework, score->name, STAGE_SCORE, &index))
            scorers[framework.scorers.count++] = (EnabledPlugin){index, score->weight};
    return framework;
}

static unsigned plugin_stages(const NodePlugin *plugin, const PodInfo *pod_info)
{
    return plugin->stages ? plugin->stages(pod_info) : STAGES_BOTH;
}

StageSet framework_stages(const Framework *framework, const PodInfo *pod_info)
{
    StageSet set = 0;
    for (size_t index = 0; index < framework->registry->plugin_infos.count; index++)
        if (stages_at(framework->enabled, index))
            set |= (StageSet)plugin_stages(framework->registry->node_plugins[index], pod_info)
                   << (2 * index);
    return set & framework->enabled;
}

bool framework_node_matches(const Framework *framework, const Shape *shape, const Node *node)
{
    PodInfo pod_info = {.shape = shape, .profile = framework->profile};
    FOR_EACH (enabled, framework->filters) {
        const NodePlugin *plugin = framework->registry->node_plugins[enabled->index];
        if (plugin->scope == SCOPE_NODE && plugin_stages(plugin, &pod_info) & STAGE_FILTER &&
            plugin->filter(&pod_info, node))
            return false;
    }
    return true;
}

/* `most` is how many the list will ever hold. */
static void add_slot(CycleState *cycle_state, PluginSlots *slots, size_t most, PluginSlot slot)
{
    if (!slots->at)
        slots->at = POD_INFO_NEW(&cycle_state->pod_info, PluginSlot, most);
    ((PluginSlot *)slots->at)[slots->count++] = slot;
}

static PluginSlots *filter_group(CycleState *cycle_state, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE)
        return &cycle_state->node_filters;
    return plugin->scope == SCOPE_LOAD ? &cycle_state->load_filters : &cycle_state->counter_filters;
}

static PluginSlots *scorer_group(CycleState *cycle_state, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE && !plugin->normalize_score)
        return &cycle_state->node_scorers;
    return plugin->scope == SCOPE_LOAD ? &cycle_state->load_scorers
                                       : &cycle_state->relative_scorers;
}

static const FilterStatus *refuse_if_out_of_service(G_GNUC_UNUSED const void *state,
                                                    const Node *node)
{
    static const FilterStatus down = {"node(s) were not ready", false};
    return node->gone || node_is_out_of_service(node) ? &down : NULL;
}

static void group_by_service(G_GNUC_UNUSED const PodInfo *pod_info, NodeGroups *groups)
{
    node_groups_split_by_trait(groups, (TraitName){.kind = TRAIT_OUT_OF_SERVICE});
}

/* No profile or toleration makes a node that is gone, or out of service, take a pod. */
static const NodePlugin node_ready = {.name = "NodeReady",
                                      .scope = SCOPE_NODE,
                                      .filter = refuse_if_out_of_service,
                                      .group_nodes = group_by_service};

static void add_filter(CycleState *cycle_state, const Framework *framework, PluginSlot slot)
{
    add_slot(cycle_state, &cycle_state->filters, framework->filters.count + 1, slot);
    add_slot(cycle_state, filter_group(cycle_state, slot.plugin), framework->filters.count + 1,
             slot);
    if (slot.plugin->needs)
        cycle_state->needs = slot.plugin->needs(slot.state);
}

static void fill_filter_slots(CycleState *cycle_state, const Framework *framework, StageSet stages,
                              const PluginSlot *prepared)
{
    /* NodeReady runs after the filters on the Node object, so that a taint is reported first. */
    bool readiness_due = cycle_state->pod_info.snapshot->any_out_of_service;
    FOR_EACH (enabled, framework->filters) {
        if (readiness_due &&
            framework->registry->node_plugins[enabled->index]->scope != SCOPE_NODE) {
            add_filter(cycle_state, framework, (PluginSlot){.plugin = &node_ready});
            readiness_due = false;
        }
        if (stages_at(stages, enabled->index) & STAGE_FILTER)
            add_filter(cycle_state, framework, prepared[enabled->index]);
    }
    if (readiness_due)
        add_filter(cycle_state, framework, (PluginSlot){.plugin = &node_ready});
}

static void fill_scorer_slots(CycleState *cycle_state, const Framework *framework, StageSet stages,
                              const PluginSlot *prepared)
{
    FOR_EACH (enabled, framework->scorers) {
        if (!(stages_at(stages, enabled->index) & STAGE_SCORE))
            continue;
        PluginSlot slot = prepared[enabled->index];
        slot.weight = enabled->weight;
        add_slot(cycle_state, &cycle_state->scorers, framework->scorers.count, slot);
        add_slot(cycle_state, scorer_group(cycle_state, slot.plugin), framework->scorers.count,
                 slot);
    }
}

static void add_pods(PluginSlot slot, Links pods, size_t link_offset)
{
    for (const Link *link = pods.first; link; link = link->next) {
        PodChange change = pod_change(link_item(link, link_offset), 1);
        slot.plugin->update_with_pod(slot.state, &change);
    }
}

static void add_existing_pods(const PodInfo *pod_info, PluginSlot slot)
{
    if (pod_info->existing_pods) {
        const GPtrArray *watched = existing_pods_gathered(pod_info->existing_pods);
        for (size_t i = 0; i < watched->len; i++)
            add_pods(slot, ((Resident *)watched->pdata[i])->pods, offsetof(Pod, with_shape));
        return;
    }
    for (size_t i = 0; i < pod_info->snapshot->count; i++)
        add_pods(slot, pod_info->snapshot->nodes[i]->pods, offsetof(Pod, on_node));
}

static void fill_slots(CycleState *cycle_state, const Framework *framework, StageSet stages)
{
    PluginSlot prepared[MAX_NODE_PLUGINS]; /* set where `stages` has a bit */
    size_t count = framework->registry->plugin_infos.count;
    for (size_t index = 0; index < count; index++) {
        const NodePlugin *plugin = framework->registry->node_plugins[index];
        unsigned active = stages_at(stages, index);
        if (!active)
            continue;
        if (plugin->update_with_pod && cycle_state->pod_info.existing_pods)
            existing_pods_start_search(cycle_state->pod_info.existing_pods);
        void *state = plugin->prepare ? plugin->prepare(&cycle_state->pod_info, active)
                                      : &cycle_state->pod_info;
        prepared[index] = (PluginSlot){plugin, state, 0};
        if (plugin->update_with_pod) {
            add_slot(cycle_state, &cycle_state->pod_watchers, count, prepared[index]);
            add_existing_pods(&cycle_state->pod_info, prepared[index]);
        }
    }
    fill_filter_slots(cycle_state, framework, stages, prepared);
    fill_scorer_slots(cycle_state, framework, stages, prepared);
}

static void update_with_pod(const CycleState *cycle_state, PodChange change)
{
    FOR_EACH (slot, cycle_state->pod_watchers)
        slot->plugin->update_with_pod(slot->state, &change);
}

void cycle_state_open(CycleState *cycle_state, const Framework *framework, const PodInfo *pod_info,
                      StageSet stages)
{
    *cycle_state =
        (CycleState){.pod_info = *pod_info, .seen = pod_info->snapshot->cluster->table->changes};
    fill_slots(cycle_state, framework, stages);
}

bool cycle_state_follow_nodes(CycleState *cycle_state)
{
    FOR_EACH (slot, cycle_state->pod_watchers)
        if (slot->plugin->update_with_nodes && !slot->plugin->update_with_nodes(slot->state))
            return false;
    return true;
}

void cycle_state_catch_up(CycleState *cycle_state)
{
    const NodeTable *table = cycle_state->pod_info.snapshot->cluster->table;
    for (; cycle_state->pod_watchers.count && cycle_state->seen < table->changes;
         cycle_state->seen++) {
        const PodChange *change = node_table_change(table, cycle_state->seen);
        if (change->count)
            update_with_pod(cycle_state, *change);
    }
    cycle_state->seen = table->changes;
}

void cycle_state_simulate(CycleState *cycle_state, PodChange change)
{
    node_suppose(&change);
    update_with_pod(cycle_state, change);
}

bool cycle_state_simulate_nominated(CycleState *cycle_state, const Pod *pod, const Node *node,
                                    int32_t count)
{
    bool any = false;
    for (const GSList *each = node->nominees; each; each = each->next) {
        const Pod *nominee = each->data;
        if (nominee != pod && nominee->shape->priority >= pod->shape->priority) {
            cycle_state_simulate(cycle_state, pod_change(nominee, count));
            any = true;
        }
    }
    return any;
}

static FilterResult run_filters_with_details(const CycleState *cycle_state, const Node *node,
                                             FilterDetails *details)
{
    FilterResult result = run_filter_plugins(cycle_state->filters, node);
    if (!result.status || !details)
        return result;
    if (result.slot->plugin->detail)
        result.slot->plugin->detail(result.slot->state, node, details);
    if (details->reasons->len == 0)
        g_ptr_array_add(details->reasons, (void *)result.status->reason);
    return result;
}

/* A nominated pod may never arrive, so pod affinity must also hold without it. */
FilterResult run_filters_with_nominated_pods(CycleState *cycle_state, const Pod *pod,
                                             const Node *node, FilterDetails *details)
{
    if (cycle_state_simulate_nominated(cycle_state, pod, node, 1)) {
        FilterResult result = run_filters_with_details(cycle_state, node, details);
        cycle_state_simulate_nominated(cycle_state, pod, node, -1);
        if (result.status)
            return result;
    }
    return run_filters_with_details(cycle_state, node, details);
}

bool run_score_plugin(const PluginSlot *slot, NodeCandidate *candidates, size_t count,
                      int64_t *scores)
{
    const NodePlugin *plugin = slot->plugin;
    if (plugin->pre_score && !plugin->pre_score(slot->state, candidates, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scores[i] = plugin->score(slot->state, candidates[i].node);
    if (plugin->normalize_score)
        plugin->normalize_score(scores, count);
    for (size_t i = 0; i < count; i++) {
        scores[i] *= slot->weight;
        candidates[i].total += scores[i];
    }
    return true;
}

void run_score_plugins(PluginSlots scorers, NodeCandidate *candidates, size_t count,
                       int64_t *scores)
{
    if (count > 1)
        FOR_EACH (slot, scorers)
            run_score_plugin(slot, candidates, count, scores);
}

NodeCandidate *select_best_node(NodeCandidate *candidates, size_t count)
{
    NodeCandidate *best = candidates;
    for (NodeCandidate *each = best + 1; each < candidates + count; each++)
        if (each->total > best->total ||
            (each->total == best->total && node_wins_tie(each->node, best->node)))
            best = each;
    return best;
}
