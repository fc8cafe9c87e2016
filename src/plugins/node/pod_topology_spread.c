/* pod_topology_spread.c - PodTopologySpread: spreads matching pods over topology domains.
 *
 * Hard constraints (DoNotSchedule) filter, and soft ones (ScheduleAnyway) score. A pod without
 * constraints gets the profile's defaults, which count its peers. */
#include "plugins/node/pod_topology_spread.h"

#include "plugins/node/plugins.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { INVALID_SCORE = -1 }; /* the raw score of a node that lacks a key */

static const SpreadConstraint system_defaults[] = {
    {.key = SYM_HOSTNAME, .max_skew = 3, .min_domains = 1, .honors_affinity = true},
    {.key = SYM_ZONE, .max_skew = 5, .min_domains = 1, .honors_affinity = true},
};

static SpreadConstraints rules_of(const PodInfo *pod_info)
{
    if (pod_info->shape->spread.count)
        return pod_info->shape->spread;
    if (!shape_has_peers(pod_info->shape, pod_info->snapshot->cluster))
        return (SpreadConstraints){0};
    if (pod_info->profile->listed_spread)
        return pod_info->profile->default_spread;
    return (SpreadConstraints){system_defaults, G_N_ELEMENTS(system_defaults)};
}

static unsigned stages(const PodInfo *pod_info)
{
    SpreadConstraints rules = rules_of(pod_info);
    unsigned all = 0;
    FOR_EACH (rule, rules)
        all |= rule->hard ? STAGE_FILTER : STAGE_SCORE;
    return all;
}

/* Whether the pods on this node count toward the constraint. Follows
 * nodeLabelsMatchSpreadConstraints and matchNodeInclusionPolicies. */
static bool counts_node(const Spread *spread, const Constraint *constraint, const Node *node)
{
    const SpreadConstraint *rule = constraint->rule;
    const NodeRules *rules = spread->pod_info->shape->rules;
    if (!rule->hard && rule->key == SYM_HOSTNAME)
        return true;
    if (spread->require_all_topologies && !has_keys(rule->hard ? spread->hard : spread->soft, node))
        return false;
    if (rule->honors_taints && taints_untolerated(node->taints, rules->tolerations, EFFECTS_HARD))
        return false;
    return !rule->honors_affinity ||
           node_rules_select(rules, node->object->name, node->object->labels);
}

typedef struct {
    const Spread *spread;
    const Constraint *constraint;
} Inclusion;

static bool is_included(const Node *node, const void *context)
{
    const Inclusion *inclusion = context;
    return counts_node(inclusion->spread, inclusion->constraint, node);
}

static void find_counted(const Spread *spread, Constraint *hard, Arena *scratch)
{
    const NodeRules *rules = spread->pod_info->shape->rules;
    NodeGroups groups = pod_info_groups(spread->pod_info, scratch);
    FOR_EACH (each, spread->hard)
        if (!each->domains->domains->complete)
            node_groups_split_by_trait(&groups, (TraitName){TRAIT_LABEL, each->rule->key, NULL});
    if (hard->rule->honors_taints)
        node_groups_split_by_tolerations(&groups, rules->tolerations);
    if (hard->rule->honors_affinity)
        node_groups_split_by_selection(&groups, rules);
    node_set_subtract(hard->counted, hard->counted);
    node_groups_gather(&groups, is_included, &(Inclusion){spread, hard}, hard->counted);
}

static void find_eligible(Constraint *hard)
{
    const TopologyDomains *domains = hard->domains->domains;
    bool are_all = domains->per_node && node_set_count(hard->counted) == domains->count;
    memset(hard->eligible + 1, are_all, domains->count);
    hard->eligible_count = are_all ? domains->count : 0;
    for (size_t slot = 0;
         hard->eligible_count < domains->count && node_set_seek(hard->counted, &slot); slot++) {
        hard->eligible_count += !hard->eligible[domains->of[slot]];
        hard->eligible[domains->of[slot]] = true;
    }
}

static void prepare_hard(const Spread *spread, Constraint *hard)
{
    PodInfo *pod_info = spread->pod_info;
    hard->counted = node_snapshot_no_nodes(pod_info->snapshot, pod_info->arena);
    hard->eligible = POD_INFO_NEW(pod_info, bool, hard->domains->domains->limit + 1);
    find_counted(spread, hard, pod_info->arena);
    find_eligible(hard);
    hard->histogram_size = 64;
    hard->domains_with = POD_INFO_NEW(pod_info, uint32_t, hard->histogram_size);
    hard->domains_with[0] = hard->eligible_count;
}

static Constraint constraint_of(PodInfo *pod_info, const SpreadConstraint *rule,
                                const Selector *selector)
{
    Constraint constraint = {
        .rule = rule,
        .selector = selector && selector->requirements.count ? selector : NULL,
        .matches_self = selector_matches(selector, pod_info->shape->labels),
        .domains = pod_info_counter(pod_info, rule->key),
    };
    const TopologyDomains *domains = constraint.domains->domains;
    bool by_node = !rule->hard && rule->key == SYM_HOSTNAME && !domains->per_node;
    constraint.pods = by_node ? pod_info_counter(pod_info, NULL) : constraint.domains;
    if (!rule->hard && !domains->per_node)
        constraint.seen_in = POD_INFO_NEW(pod_info, uint64_t, domains->limit + 1);
    pod_info_watch_selected(pod_info, constraint.selector);
    return constraint;
}

static void *prepare(PodInfo *pod_info, unsigned active)
{
    SpreadConstraints rules = rules_of(pod_info);
    const Selector *peers = pod_info->shape->spread.count ? NULL : pod_info_peers(pod_info);
    Spread *spread = POD_INFO_NEW(pod_info, Spread, 1);
    spread->pod_info = pod_info;
    spread->turnover = pod_info->snapshot->turnover;
    spread->relabels = pod_info->snapshot->relabels;
    spread->require_all_topologies = rules.at != system_defaults;
    spread->hard.at = POD_INFO_NEW(pod_info, Constraint, rules.count);
    spread->soft.at = POD_INFO_NEW(pod_info, Constraint, rules.count);
    FOR_EACH (rule, rules) {
        Constraints *kind = rule->hard ? &spread->hard : &spread->soft;
        if (active & (rule->hard ? STAGE_FILTER : STAGE_SCORE))
            kind->at[kind->count++] = constraint_of(pod_info, rule, peers ? peers : rule->selector);
    }
    FOR_EACH (hard, spread->hard)
        prepare_hard(spread, hard);
    return spread;
}

static void update_min_count(PodInfo *pod_info, Constraint *hard, int64_t before, int64_t after)
{
    if ((size_t)after >= hard->histogram_size) {
        uint32_t *longer = POD_INFO_NEW(pod_info, uint32_t, 2 * after);
        hard->domains_with =
            memcpy(longer, hard->domains_with, hard->histogram_size * sizeof *longer);
        hard->histogram_size = 2 * after;
    }
    hard->domains_with[before]--;
    hard->domains_with[after]++;
    hard->least = MIN(hard->least, after);
    while (hard->domains_with[hard->least] == 0)
        hard->least++;
}

static bool count_pods(const Spread *spread, Constraint *constraint, const PodChange *change)
{
    return selector_matches(constraint->selector, change->shape->labels) &&
           counts_node(spread, constraint, change->node) &&
           counter_add(constraint->pods, change->node, change->count);
}

static void update_with_pod(void *state, const PodChange *change)
{
    Spread *spread = state;
    if (change->terminating || change->shape->ns != spread->pod_info->shape->ns)
        return;
    FOR_EACH (soft, spread->soft)
        count_pods(spread, soft, change);
    FOR_EACH (hard, spread->hard) {
        int64_t before = counter_at(hard->pods, change->node);
        if (count_pods(spread, hard, change) &&
            hard->eligible[counter_domain(hard->pods, change->node)])
            update_min_count(spread->pod_info, hard, before, before + change->count);
    }
}

static void refill_histogram(Constraint *hard)
{
    memset(hard->domains_with, 0, hard->histogram_size * sizeof *hard->domains_with);
    hard->least = hard->eligible_count ? INT64_MAX : 0;
    for (size_t domain = 1; domain <= hard->pods->domains->count; domain++) {
        if (hard->eligible[domain]) {
            hard->domains_with[hard->pods->counts[domain]]++;
            hard->least = MIN(hard->least, hard->pods->counts[domain]);
        }
    }
}

/* Whether a change of a node may have changed whether its pods count. */
static bool may_count_other_nodes(const Spread *spread, Constraints constraints)
{
    const NodeRules *rules = spread->pod_info->shape->rules;
    bool may_select_others = spread->relabels != spread->pod_info->snapshot->relabels &&
                             (rules->node_selector.count || rules->affinity.required.count);
    FOR_EACH (constraint, constraints)
        if (constraint->rule->honors_taints ||
            (constraint->rule->honors_affinity && may_select_others))
            return true;
    return false;
}

static bool update_with_nodes(void *state)
{
    Spread *spread = state;
    if (may_count_other_nodes(spread, spread->hard) || may_count_other_nodes(spread, spread->soft))
        return false;
    if (spread->turnover == spread->pod_info->snapshot->turnover)
        return true;
    spread->turnover = spread->pod_info->snapshot->turnover;
    FOR_EACH (hard, spread->hard) {
        g_autoptr(Arena) scratch = arena_new();
        find_counted(spread, hard, scratch);
        find_eligible(hard);
        refill_histogram(hard);
    }
    return true;
}

static const Constraint *first_violated(const Spread *spread, const Node *node)
{
    FOR_EACH (hard, spread->hard)
        if (!allows(hard, node))
            return hard;
    return NULL;
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus unlabelled = {
        "node(s) didn't match pod topology spread constraints (missing required label)", false};
    static const FilterStatus skewed = {"node(s) didn't match pod topology spread constraints",
                                        true};
    const Constraint *violated = first_violated(state, node);
    if (!violated)
        return NULL;
    return counter_domain(violated->domains, node) ? &skewed : &unlabelled;
}

static void detail(const void *state, const Node *node, FilterDetails *details)
{
    const Constraint *violated = first_violated(state, node);
    if (counter_domain(violated->domains, node))
        g_string_printf(details->shortfall, "skew by %s would be %" PRId64 ", at most %d",
                        violated->rule->key, skew_with_pod(violated, node),
                        violated->rule->max_skew);
    else
        g_string_printf(details->shortfall, "has no label %s", violated->rule->key);
}

static bool is_scored(const Spread *spread, const Node *node)
{
    return !spread->require_all_topologies || has_keys(spread->soft, node);
}

/* The size for topologyNormalizingWeight: how many domains the candidates are in. All those without
 * the label make one more. */
static size_t topology_size(const Spread *spread, Constraint *soft, const NodeCandidate *candidates,
                            size_t count)
{
    size_t size = 0;
    bool unlabelled = false;
    for (const NodeCandidate *each = candidates; each < candidates + count; each++) {
        if (!is_scored(spread, each->node))
            continue;
        uint32_t domain = counter_domain(soft->domains, each->node);
        if (soft->rule->key == SYM_HOSTNAME || (domain && !soft->seen_in)) {
            size += each->multiplicity;
        } else if (!domain) {
            unlabelled = true;
        } else if (soft->seen_in[domain] != spread->round) {
            soft->seen_in[domain] = spread->round;
            size++;
        }
    }
    return size + unlabelled;
}

static bool pre_score(void *state, const NodeCandidate *candidates, size_t count)
{
    Spread *spread = state;
    spread->round++;
    FOR_EACH (soft, spread->soft)
        soft->weight = log((double)(topology_size(spread, soft, candidates, count) + 2));
    return true;
}

/* Follows scoreForCount. */
static int64_t score(const void *state, const Node *node)
{
    const Spread *spread = state;
    if (!is_scored(spread, node))
        return INVALID_SCORE;
    double sum = 0;
    FOR_EACH (soft, spread->soft)
        if (counter_domain(soft->domains, node))
            sum += (double)counter_at(soft->pods, node) * soft->weight + (soft->rule->max_skew - 1);
    return llround(sum);
}

static void normalize_score(int64_t *scores, size_t count)
{
    int64_t most = max_score(scores, count), least = most;
    for (size_t i = 0; i < count; i++)
        if (scores[i] != INVALID_SCORE)
            least = MIN(least, scores[i]);
    for (size_t i = 0; i < count; i++) {
        if (scores[i] == INVALID_SCORE)
            scores[i] = 0;
        else
            scores[i] = most ? MAX_NODE_SCORE * (most + least - scores[i]) / most : MAX_NODE_SCORE;
    }
}

const NodePlugin plugin_pod_topology_spread = {
    .name = "PodTopologySpread",
    .scope = SCOPE_DOMAINS,
    .default_weight = 2,
    .stages = stages,
    .prepare = prepare,
    .update_with_pod = update_with_pod,
    .update_with_nodes = update_with_nodes,
    .filter = filter,
    .pre_score = pre_score,
    .score = score,
    .normalize_score = normalize_score,
    .room = spread_room,
    .coupling = spread_coupling,
    .total_room = spread_total_room,
    .detail = detail,
};
