#include "scheduler/node/cycle_state.h"

#include <string.h>

static unsigned stages_at(StageSet set, size_t place)
{
    return set >> (2 * place) & STAGES_BOTH;
}

/* Plugins that the registry lacks are those that berth does not simulate. */
static bool enter(Framework *framework, Sym name, Stage stage, size_t *place)
{
    PluginInfos infos = framework->registry->plugin_infos;
    FOR_EACH (info, infos) {
        if (strcmp(info->name, name) == 0 &&
            (stage == STAGE_FILTER ? info->filters : info->scores)) {
            *place = (size_t)(info - infos.at);
            framework->enabled |= (StageSet)stage << (2 * *place);
            return true;
        }
    }
    return false;
}

Framework framework_of(const Registry *registry, const Profile *profile, Arena *arena)
{
    g_assert(registry->plugin_infos.count <= MOST_NODE_PLUGINS);
    Entrant *filters = ARENA_NEW(arena, Entrant, profile->filters.count);
    Entrant *scorers = ARENA_NEW(arena, Entrant, profile->scores.count);
    Framework framework = {registry, profile, {filters, 0}, {scorers, 0}, 0, false};
    size_t place;
    FOR_EACH (name, profile->filters)
        if (enter(&framework, *name, STAGE_FILTER, &place))
            filters[framework.filters.count++] = (Entrant){place, 0};
    FOR_EACH (name, profile->filters)
        framework.checks_resources |= strcmp(*name, "NodeResourcesFit") == 0;
    FOR_EACH (score, profile->scores)
        if (enter(&framework, score->name, STAGE_SCORE, &place))
            scorers[framework.scorers.count++] = (Entrant){place, score->weight};
    return framework;
}

static unsigned plugin_stages(const NodePlugin *plugin, const PodInfo *pod_info)
{
    return plugin->stages ? plugin->stages(pod_info) : STAGES_BOTH;
}

StageSet framework_stages(const Framework *framework, const PodInfo *pod_info)
{
    StageSet set = 0;
    for (size_t place = 0; place < framework->registry->plugin_infos.count; place++)
        if (stages_at(framework->enabled, place))
            set |= (StageSet)plugin_stages(framework->registry->node_plugins[place], pod_info)
                   << (2 * place);
    return set & framework->enabled;
}

bool framework_uses_tallies(const Framework *framework, StageSet stages)
{
    for (size_t place = 0; place < framework->registry->plugin_infos.count; place++)
        if (stages_at(stages, place) &&
            framework->registry->node_plugins[place]->scope >= SCOPE_PODS)
            return true;
    return false;
}

bool framework_suits(const Framework *framework, const Shape *shape, const Node *node)
{
    PodInfo pod_info = {.shape = shape, .profile = framework->profile};
    FOR_EACH (entrant, framework->filters) {
        const NodePlugin *plugin = framework->registry->node_plugins[entrant->place];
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

static PluginSlots *filters_like(CycleState *cycle_state, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE)
        return &cycle_state->node_filters;
    return plugin->scope == SCOPE_LOAD ? &cycle_state->load_filters : &cycle_state->tally_filters;
}

static PluginSlots *scorers_like(CycleState *cycle_state, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE && !plugin->normalize)
        return &cycle_state->bonus_scorers;
    return plugin->scope == SCOPE_LOAD ? &cycle_state->load_scorers
                                       : &cycle_state->relative_scorers;
}

static const Refusal *refuse_if_down(G_GNUC_UNUSED const void *state, const Node *node)
{
    static const Refusal down = {"node(s) were not ready", false};
    return node->down ? &down : NULL;
}

/* No profile or toleration makes a node that is down run a pod. */
static const NodePlugin readiness = {
    .name = "NodeReady", .scope = SCOPE_NODE, .filter = refuse_if_down};

static void add_filter(CycleState *cycle_state, const Framework *framework, PluginSlot slot)
{
    add_slot(cycle_state, &cycle_state->filters, framework->filters.count + 1, slot);
    add_slot(cycle_state, filters_like(cycle_state, slot.plugin), framework->filters.count + 1,
             slot);
}

static void fill_filter_slots(CycleState *cycle_state, const Framework *framework, StageSet stages,
                              const PluginSlot *prepared)
{
    /* Readiness comes after the filters on the Node object, which tell of its taints. */
    bool readiness_due = cycle_state->pod_info.facts->any_down;
    FOR_EACH (entrant, framework->filters) {
        if (readiness_due &&
            framework->registry->node_plugins[entrant->place]->scope != SCOPE_NODE) {
            add_filter(cycle_state, framework, (PluginSlot){.plugin = &readiness});
            readiness_due = false;
        }
        if (stages_at(stages, entrant->place) & STAGE_FILTER)
            add_filter(cycle_state, framework, prepared[entrant->place]);
    }
    if (readiness_due)
        add_filter(cycle_state, framework, (PluginSlot){.plugin = &readiness});
}

static void fill_scorer_slots(CycleState *cycle_state, const Framework *framework, StageSet stages,
                              const PluginSlot *prepared)
{
    FOR_EACH (entrant, framework->scorers) {
        if (!(stages_at(stages, entrant->place) & STAGE_SCORE))
            continue;
        PluginSlot slot = prepared[entrant->place];
        slot.weight = entrant->weight;
        add_slot(cycle_state, &cycle_state->scorers, framework->scorers.count, slot);
        add_slot(cycle_state, scorers_like(cycle_state, slot.plugin), framework->scorers.count,
                 slot);
    }
}

static void show_pods(PluginSlot slot, Links pods, size_t link_offset)
{
    for (const Link *link = pods.first; link; link = link->next) {
        PodChange change = pod_change(link_item(link, link_offset), 1);
        slot.plugin->observe(slot.state, &change);
    }
}

static void show_bound_pods(const PodInfo *pod_info, PluginSlot slot)
{
    if (pod_info->residents) {
        const GPtrArray *watched = residents_gathered(pod_info->residents);
        for (size_t i = 0; i < watched->len; i++)
            show_pods(slot, ((Resident *)watched->pdata[i])->pods, offsetof(Pod, with_shape));
        return;
    }
    for (size_t i = 0; i < pod_info->facts->count; i++)
        show_pods(slot, pod_info->facts->nodes[i]->pods, offsetof(Pod, on_node));
}

static void fill_slots(CycleState *cycle_state, const Framework *framework, StageSet stages)
{
    PluginSlot prepared[MOST_NODE_PLUGINS]; /* set where `stages` has a bit */
    size_t count = framework->registry->plugin_infos.count;
    for (size_t place = 0; place < count; place++) {
        const NodePlugin *plugin = framework->registry->node_plugins[place];
        unsigned active = stages_at(stages, place);
        if (!active)
            continue;
        if (plugin->observe && cycle_state->pod_info.residents)
            residents_start_search(cycle_state->pod_info.residents);
        void *state = plugin->prepare ? plugin->prepare(&cycle_state->pod_info, active)
                                      : &cycle_state->pod_info;
        prepared[place] = (PluginSlot){plugin, state, 0};
        if (plugin->observe) {
            add_slot(cycle_state, &cycle_state->observers, count, prepared[place]);
            show_bound_pods(&cycle_state->pod_info, prepared[place]);
        }
    }
    fill_filter_slots(cycle_state, framework, stages, prepared);
    fill_scorer_slots(cycle_state, framework, stages, prepared);
}

static void observe(const CycleState *cycle_state, PodChange change)
{
    FOR_EACH (slot, cycle_state->observers)
        slot->plugin->observe(slot->state, &change);
}

void cycle_state_open(CycleState *cycle_state, const Framework *framework, const PodInfo *pod_info,
                      StageSet stages)
{
    *cycle_state =
        (CycleState){.pod_info = *pod_info, .seen = pod_info->facts->cluster->table->changes};
    fill_slots(cycle_state, framework, stages);
}

void cycle_state_catch_up(CycleState *cycle_state)
{
    const NodeTable *table = cycle_state->pod_info.facts->cluster->table;
    for (; cycle_state->observers.count && cycle_state->seen < table->changes;
         cycle_state->seen++) {
        const PodChange *change = node_table_change(table, cycle_state->seen);
        if (change->count)
            observe(cycle_state, *change);
    }
    cycle_state->seen = table->changes;
}

void cycle_state_suppose(CycleState *cycle_state, PodChange change)
{
    node_suppose(&change);
    observe(cycle_state, change);
}

bool cycle_state_suppose_nominees(CycleState *cycle_state, const Pod *pod, const Node *node,
                                  int32_t count)
{
    bool any = false;
    for (const GSList *each = node->nominees; each; each = each->next) {
        const Pod *nominee = each->data;
        if (nominee != pod && nominee->shape->priority >= pod->shape->priority) {
            cycle_state_suppose(cycle_state, pod_change(nominee, count));
            any = true;
        }
    }
    return any;
}

static Verdict judge_once(const CycleState *cycle_state, const Node *node, RefusalDetails *details)
{
    Verdict verdict = slots_filter(cycle_state->filters, node);
    if (!verdict.refusal || !details)
        return verdict;
    if (verdict.by->plugin->detail)
        verdict.by->plugin->detail(verdict.by->state, node, details);
    if (details->reasons->len == 0)
        g_ptr_array_add(details->reasons, (void *)verdict.refusal->reason);
    return verdict;
}

/* A nominee may never come, so a pod that needs its company is judged without it too. */
Verdict cycle_state_judge(CycleState *cycle_state, const Pod *pod, const Node *node,
                          RefusalDetails *details)
{
    if (cycle_state_suppose_nominees(cycle_state, pod, node, 1)) {
        Verdict verdict = judge_once(cycle_state, node, details);
        cycle_state_suppose_nominees(cycle_state, pod, node, -1);
        if (verdict.refusal)
            return verdict;
    }
    return judge_once(cycle_state, node, details);
}

bool slot_rate(const PluginSlot *slot, NodeCandidate *candidates, size_t count, int64_t *scores)
{
    const NodePlugin *plugin = slot->plugin;
    if (plugin->pre_score && !plugin->pre_score(slot->state, candidates, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scores[i] = plugin->score(slot->state, candidates[i].node);
    if (plugin->normalize)
        plugin->normalize(scores, count);
    for (size_t i = 0; i < count; i++) {
        scores[i] *= slot->weight;
        candidates[i].total += scores[i];
    }
    return true;
}

void slots_rate(PluginSlots scorers, NodeCandidate *candidates, size_t count, int64_t *scores)
{
    if (count > 1)
        FOR_EACH (slot, scorers)
            slot_rate(slot, candidates, count, scores);
}

NodeCandidate *best_candidate(NodeCandidate *candidates, size_t count)
{
    NodeCandidate *best = candidates;
    for (NodeCandidate *each = best + 1; each < candidates + count; each++)
        if (each->total > best->total ||
            (each->total == best->total && each->node->index < best->node->index))
            best = each;
    return best;
}
