#include "scheduler/node_panel.h"

#include <string.h>

static unsigned stages_at(StageSet set, size_t place)
{
    return set >> (2 * place) & STAGES_BOTH;
}

/* Plugins that the registry lacks are those that berth does not simulate. */
static bool enter(Lineup *lineup, Sym name, Stage stage, size_t *place)
{
    PluginInfos infos = lineup->registry->plugin_infos;
    FOR_EACH (info, infos) {
        if (strcmp(info->name, name) == 0 &&
            (stage == STAGE_FILTER ? info->filters : info->scores)) {
            *place = (size_t)(info - infos.at);
            lineup->enabled |= (StageSet)stage << (2 * *place);
            return true;
        }
    }
    return false;
}

Lineup lineup_of(const Registry *registry, const Profile *profile, Arena *arena)
{
    g_assert(registry->plugin_infos.count <= MOST_NODE_PLUGINS);
    Entrant *filters = ARENA_NEW(arena, Entrant, profile->filters.count);
    Entrant *scorers = ARENA_NEW(arena, Entrant, profile->scores.count);
    Lineup lineup = {registry, profile, {filters, 0}, {scorers, 0}, 0, false};
    size_t place;
    FOR_EACH (name, profile->filters)
        if (enter(&lineup, *name, STAGE_FILTER, &place))
            filters[lineup.filters.count++] = (Entrant){place, 0};
    FOR_EACH (name, profile->filters)
        lineup.checks_resources |= strcmp(*name, "NodeResourcesFit") == 0;
    FOR_EACH (score, profile->scores)
        if (enter(&lineup, score->name, STAGE_SCORE, &place))
            scorers[lineup.scorers.count++] = (Entrant){place, score->weight};
    return lineup;
}

static unsigned plugin_stages(const NodePlugin *plugin, const Subject *subject)
{
    return plugin->stages ? plugin->stages(subject) : STAGES_BOTH;
}

StageSet lineup_stages(const Lineup *lineup, const Subject *subject)
{
    StageSet set = 0;
    for (size_t place = 0; place < lineup->registry->plugin_infos.count; place++)
        if (stages_at(lineup->enabled, place))
            set |= (StageSet)plugin_stages(lineup->registry->node_plugins[place], subject)
                   << (2 * place);
    return set & lineup->enabled;
}

bool lineup_uses_tallies(const Lineup *lineup, StageSet stages)
{
    for (size_t place = 0; place < lineup->registry->plugin_infos.count; place++)
        if (stages_at(stages, place) && lineup->registry->node_plugins[place]->scope >= SCOPE_PODS)
            return true;
    return false;
}

bool lineup_suits(const Lineup *lineup, const Shape *shape, const Node *node)
{
    Subject subject = {.shape = shape, .profile = lineup->profile};
    FOR_EACH (entrant, lineup->filters) {
        const NodePlugin *plugin = lineup->registry->node_plugins[entrant->place];
        if (plugin->scope == SCOPE_NODE && plugin_stages(plugin, &subject) & STAGE_FILTER &&
            plugin->filter(&subject, node))
            return false;
    }
    return true;
}

/* `most` is how many the list will ever hold. */
static void add_seat(Panel *panel, Seats *seats, size_t most, Seat seat)
{
    if (!seats->at)
        seats->at = SUBJECT_NEW(&panel->subject, Seat, most);
    ((Seat *)seats->at)[seats->count++] = seat;
}

static Seats *filters_like(Panel *panel, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE)
        return &panel->node_filters;
    return plugin->scope == SCOPE_LOAD ? &panel->load_filters : &panel->tally_filters;
}

static Seats *scorers_like(Panel *panel, const NodePlugin *plugin)
{
    if (plugin->scope == SCOPE_NODE && !plugin->normalize)
        return &panel->bonus_scorers;
    return plugin->scope == SCOPE_LOAD ? &panel->load_scorers : &panel->relative_scorers;
}

static const Refusal *refuse_if_down(G_GNUC_UNUSED const void *state, const Node *node)
{
    static const Refusal down = {"node(s) were not ready", false};
    return node->down ? &down : NULL;
}

/* No profile or toleration makes a node that is down run a pod. */
static const NodePlugin readiness = {
    .name = "NodeReady", .scope = SCOPE_NODE, .filter = refuse_if_down};

static void add_filter(Panel *panel, const Lineup *lineup, Seat seat)
{
    add_seat(panel, &panel->filters, lineup->filters.count + 1, seat);
    add_seat(panel, filters_like(panel, seat.plugin), lineup->filters.count + 1, seat);
}

static void seat_filters(Panel *panel, const Lineup *lineup, StageSet stages, const Seat *prepared)
{
    /* Readiness comes after the filters on the Node object, which tell of its taints. */
    bool readiness_due = panel->subject.facts->any_down;
    FOR_EACH (entrant, lineup->filters) {
        if (readiness_due && lineup->registry->node_plugins[entrant->place]->scope != SCOPE_NODE) {
            add_filter(panel, lineup, (Seat){.plugin = &readiness});
            readiness_due = false;
        }
        if (stages_at(stages, entrant->place) & STAGE_FILTER)
            add_filter(panel, lineup, prepared[entrant->place]);
    }
    if (readiness_due)
        add_filter(panel, lineup, (Seat){.plugin = &readiness});
}

static void seat_scorers(Panel *panel, const Lineup *lineup, StageSet stages, const Seat *prepared)
{
    FOR_EACH (entrant, lineup->scorers) {
        if (!(stages_at(stages, entrant->place) & STAGE_SCORE))
            continue;
        Seat seat = prepared[entrant->place];
        seat.weight = entrant->weight;
        add_seat(panel, &panel->scorers, lineup->scorers.count, seat);
        add_seat(panel, scorers_like(panel, seat.plugin), lineup->scorers.count, seat);
    }
}

static void show_pods(Seat seat, Links pods, size_t link_offset)
{
    for (const Link *link = pods.first; link; link = link->next) {
        PodChange change = pod_change(link_item(link, link_offset), 1);
        seat.plugin->observe(seat.state, &change);
    }
}

static void show_bound_pods(const Subject *subject, Seat seat)
{
    if (subject->residents) {
        const GPtrArray *watched = residents_gathered(subject->residents);
        for (size_t i = 0; i < watched->len; i++)
            show_pods(seat, ((Resident *)watched->pdata[i])->pods, offsetof(Pod, with_shape));
        return;
    }
    for (size_t i = 0; i < subject->facts->count; i++)
        show_pods(seat, subject->facts->nodes[i]->pods, offsetof(Pod, on_node));
}

static void seat_plugins(Panel *panel, const Lineup *lineup, StageSet stages)
{
    Seat prepared[MOST_NODE_PLUGINS]; /* set where `stages` has a bit */
    size_t count = lineup->registry->plugin_infos.count;
    for (size_t place = 0; place < count; place++) {
        const NodePlugin *plugin = lineup->registry->node_plugins[place];
        unsigned active = stages_at(stages, place);
        if (!active)
            continue;
        if (plugin->observe && panel->subject.residents)
            residents_start_search(panel->subject.residents);
        void *state = plugin->prepare ? plugin->prepare(&panel->subject, active) : &panel->subject;
        prepared[place] = (Seat){plugin, state, 0};
        if (plugin->observe) {
            add_seat(panel, &panel->observers, count, prepared[place]);
            show_bound_pods(&panel->subject, prepared[place]);
        }
    }
    seat_filters(panel, lineup, stages, prepared);
    seat_scorers(panel, lineup, stages, prepared);
}

static void observe(const Panel *panel, PodChange change)
{
    FOR_EACH (seat, panel->observers)
        seat->plugin->observe(seat->state, &change);
}

void panel_open(Panel *panel, const Lineup *lineup, const Subject *subject, StageSet stages)
{
    *panel = (Panel){.subject = *subject, .seen = subject->facts->cluster->table->changes};
    seat_plugins(panel, lineup, stages);
}

void panel_catch_up(Panel *panel)
{
    const NodeTable *table = panel->subject.facts->cluster->table;
    for (; panel->observers.count && panel->seen < table->changes; panel->seen++) {
        const PodChange *change = node_table_change(table, panel->seen);
        if (change->count)
            observe(panel, *change);
    }
    panel->seen = table->changes;
}

void panel_suppose(Panel *panel, PodChange change)
{
    node_suppose(&change);
    observe(panel, change);
}

bool panel_suppose_nominees(Panel *panel, const Pod *pod, const Node *node, int32_t count)
{
    bool any = false;
    for (const GSList *each = node->nominees; each; each = each->next) {
        const Pod *nominee = each->data;
        if (nominee != pod && nominee->shape->priority >= pod->shape->priority) {
            panel_suppose(panel, pod_change(nominee, count));
            any = true;
        }
    }
    return any;
}

static Verdict judge_once(const Panel *panel, const Node *node, RefusalDetails *details)
{
    Verdict verdict = seats_filter(panel->filters, node);
    if (!verdict.refusal || !details)
        return verdict;
    if (verdict.by->plugin->detail)
        verdict.by->plugin->detail(verdict.by->state, node, details);
    if (details->reasons->len == 0)
        g_ptr_array_add(details->reasons, (void *)verdict.refusal->reason);
    return verdict;
}

/* A nominee may never come, so a pod that needs its company is judged without it too. */
Verdict panel_judge(Panel *panel, const Pod *pod, const Node *node, RefusalDetails *details)
{
    if (panel_suppose_nominees(panel, pod, node, 1)) {
        Verdict verdict = judge_once(panel, node, details);
        panel_suppose_nominees(panel, pod, node, -1);
        if (verdict.refusal)
            return verdict;
    }
    return judge_once(panel, node, details);
}

bool seat_rate(const Seat *seat, NodeCandidate *candidates, size_t count, int64_t *scores)
{
    const NodePlugin *plugin = seat->plugin;
    if (plugin->pre_score && !plugin->pre_score(seat->state, candidates, count))
        return false;
    for (size_t i = 0; i < count; i++)
        scores[i] = plugin->score(seat->state, candidates[i].node);
    if (plugin->normalize)
        plugin->normalize(scores, count);
    for (size_t i = 0; i < count; i++) {
        scores[i] *= seat->weight;
        candidates[i].total += scores[i];
    }
    return true;
}

void seats_rate(Seats scorers, NodeCandidate *candidates, size_t count, int64_t *scores)
{
    if (count > 1)
        FOR_EACH (seat, scorers)
            seat_rate(seat, candidates, count, scores);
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
