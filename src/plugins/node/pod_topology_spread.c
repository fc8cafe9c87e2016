/* pod_topology_spread.c - keeps matching pods even over the domains of a label: hard constraints
 * filter, and soft ones score. A pod with none of its own gets the profile's, among its peers. */
#include "plugins/node/plugins.h"

#include <inttypes.h>
#include <math.h>

enum { TAKES_NO_PART = -1 }; /* the raw score of a node that lacks a key */

static const SpreadConstraint system_defaults[] = {
    {.key = SYM_HOSTNAME, .max_skew = 3, .min_domains = 1, .honors_affinity = true},
    {.key = SYM_ZONE, .max_skew = 5, .min_domains = 1, .honors_affinity = true},
};

typedef struct {
    const SpreadConstraint *rule;
    const Selector *selector; /* of the pods that count; NULL if none does */
    bool matches_self;
    Tally *domains; /* by the key */
    Tally *pods;    /* the same, but by node for a soft constraint on hostnames */

    /* Hard: the emptiest of the domains that have a node whose pods count. */
    bool *eligible; /* by domain */
    uint32_t eligible_count;
    uint32_t *domains_with; /* by count of pods */
    size_t histogram_size;
    int64_t least;

    /* Soft */
    uint64_t *met_in; /* by domain: the last round of scoring that had a node in it */
    double weight;
} Constraint;

typedef struct {
    Constraint *at;
    size_t count;
} Constraints;

typedef struct {
    PodInfo *pod_info;
    Constraints hard, soft;
    bool needs_all_keys; /* false only under the system defaults */
    uint64_t round;
} Spread;

static SpreadConstraints rules_of(const PodInfo *pod_info)
{
    if (pod_info->shape->spread.count)
        return pod_info->shape->spread;
    if (!shape_has_peers(pod_info->shape, pod_info->facts->cluster))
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

static bool has_keys(Constraints constraints, const Node *node)
{
    FOR_EACH (constraint, constraints)
        if (!tally_domain(constraint->domains, node))
            return false;
    return true;
}

/* Whether the pods on this node count toward the constraint. */
static bool includes(const Spread *spread, const Constraint *constraint, const Node *node)
{
    const SpreadConstraint *rule = constraint->rule;
    const NodeRules *rules = spread->pod_info->shape->rules;
    if (!rule->hard && rule->key == SYM_HOSTNAME)
        return true;
    if (spread->needs_all_keys && !has_keys(rule->hard ? spread->hard : spread->soft, node))
        return false;
    if (rule->honors_taints && taints_untolerated(node->taints, rules->tolerations, EFFECTS_HARD))
        return false;
    return !rule->honors_affinity ||
           node_rules_select(rules, node->object->name, node->object->labels);
}

static void find_eligible(const Spread *spread, Constraint *hard)
{
    const NodeFacts *facts = spread->pod_info->facts;
    const Domains *domains = hard->domains->domains;
    hard->eligible = POD_INFO_NEW(spread->pod_info, bool, domains->count + 1);
    for (size_t i = 0; i < facts->count && hard->eligible_count < domains->count; i++) {
        if (!hard->eligible[domains->of[i]] && includes(spread, hard, facts->nodes[i])) {
            hard->eligible[domains->of[i]] = true;
            hard->eligible_count++;
        }
    }
    hard->histogram_size = 64;
    hard->domains_with = POD_INFO_NEW(spread->pod_info, uint32_t, hard->histogram_size);
    hard->domains_with[0] = hard->eligible_count;
}

static Constraint constraint_of(PodInfo *pod_info, const SpreadConstraint *rule,
                                const Selector *selector)
{
    Constraint constraint = {
        .rule = rule,
        .selector = selector && selector->requirements.count ? selector : NULL,
        .matches_self = selector_matches(selector, pod_info->shape->labels),
        .domains = pod_info_tally(pod_info, rule->key),
    };
    const Domains *domains = constraint.domains->domains;
    bool by_node = !rule->hard && rule->key == SYM_HOSTNAME && !domains->per_node;
    constraint.pods = by_node ? pod_info_tally(pod_info, NULL) : constraint.domains;
    if (!rule->hard && !domains->per_node)
        constraint.met_in = POD_INFO_NEW(pod_info, uint64_t, domains->count + 1);
    pod_info_watch_selected(pod_info, constraint.selector);
    return constraint;
}

static void *prepare(PodInfo *pod_info, unsigned active)
{
    SpreadConstraints rules = rules_of(pod_info);
    const Selector *peers = pod_info->shape->spread.count ? NULL : pod_info_peers(pod_info);
    Spread *spread = POD_INFO_NEW(pod_info, Spread, 1);
    spread->pod_info = pod_info;
    spread->needs_all_keys = rules.at != system_defaults;
    spread->hard.at = POD_INFO_NEW(pod_info, Constraint, rules.count);
    spread->soft.at = POD_INFO_NEW(pod_info, Constraint, rules.count);
    FOR_EACH (rule, rules) {
        Constraints *kind = rule->hard ? &spread->hard : &spread->soft;
        if (active & (rule->hard ? STAGE_FILTER : STAGE_SCORE))
            kind->at[kind->count++] = constraint_of(pod_info, rule, peers ? peers : rule->selector);
    }
    FOR_EACH (hard, spread->hard)
        find_eligible(spread, hard);
    return spread;
}

static void track_least(PodInfo *pod_info, Constraint *hard, int64_t before, int64_t after)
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
           includes(spread, constraint, change->node) &&
           tally_add(constraint->pods, change->node, change->count);
}

static void observe(void *state, const PodChange *change)
{
    Spread *spread = state;
    if (change->terminating || change->shape->ns != spread->pod_info->shape->ns)
        return;
    FOR_EACH (soft, spread->soft)
        count_pods(spread, soft, change);
    FOR_EACH (hard, spread->hard) {
        int64_t before = tally_at(hard->pods, change->node);
        if (count_pods(spread, hard, change))
            track_least(spread->pod_info, hard, before, before + change->count);
    }
}

static bool has_enough_domains(const Constraint *hard)
{
    return hard->eligible_count >= (uint32_t)MAX(hard->rule->min_domains, 1);
}

static int64_t skew_with_pod(const Constraint *hard, const Node *node)
{
    int64_t least = has_enough_domains(hard) ? hard->least : 0;
    return tally_at(hard->pods, node) + hard->matches_self - least;
}

static bool allows(const Constraint *hard, const Node *node)
{
    return tally_domain(hard->domains, node) && skew_with_pod(hard, node) <= hard->rule->max_skew;
}

static const Constraint *first_broken(const Spread *spread, const Node *node)
{
    FOR_EACH (hard, spread->hard)
        if (!allows(hard, node))
            return hard;
    return NULL;
}

static const Refusal *filter(const void *state, const Node *node)
{
    static const Refusal unlabelled = {
        "node(s) didn't match pod topology spread constraints (missing required label)", false};
    static const Refusal skewed = {"node(s) didn't match pod topology spread constraints", true};
    const Constraint *broken = first_broken(state, node);
    if (!broken)
        return NULL;
    return tally_domain(broken->domains, node) ? &skewed : &unlabelled;
}

static void detail(const void *state, const Node *node, RefusalDetails *details)
{
    const Constraint *broken = first_broken(state, node);
    if (tally_domain(broken->domains, node))
        g_string_printf(details->shortfall, "skew by %s would be %" PRId64 ", at most %d",
                        broken->rule->key, skew_with_pod(broken, node), broken->rule->max_skew);
    else
        g_string_printf(details->shortfall, "has no label %s", broken->rule->key);
}

static bool takes_part(const Spread *spread, const Node *node)
{
    return !spread->needs_all_keys || has_keys(spread->soft, node);
}

/* How many domains the candidates are in; all those without the label make one more. */
static size_t domains_among(const Spread *spread, Constraint *soft, const NodeCandidate *candidates,
                            size_t count)
{
    size_t size = 0;
    bool unlabelled = false;
    for (const NodeCandidate *each = candidates; each < candidates + count; each++) {
        if (!takes_part(spread, each->node))
            continue;
        uint32_t domain = tally_domain(soft->domains, each->node);
        if (soft->rule->key == SYM_HOSTNAME || (domain && !soft->met_in)) {
            size += each->multiplicity;
        } else if (!domain) {
            unlabelled = true;
        } else if (soft->met_in[domain] != spread->round) {
            soft->met_in[domain] = spread->round;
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
        soft->weight = log((double)(domains_among(spread, soft, candidates, count) + 2));
    return true;
}

static int64_t score(const void *state, const Node *node)
{
    const Spread *spread = state;
    if (!takes_part(spread, node))
        return TAKES_NO_PART;
    double sum = 0;
    FOR_EACH (soft, spread->soft)
        if (tally_domain(soft->domains, node))
            sum += (double)tally_at(soft->pods, node) * soft->weight + (soft->rule->max_skew - 1);
    return llround(sum);
}

static void normalize(int64_t *scores, size_t count)
{
    int64_t most = greatest_score(scores, count), least = most;
    for (size_t i = 0; i < count; i++)
        if (scores[i] != TAKES_NO_PART)
            least = MIN(least, scores[i]);
    for (size_t i = 0; i < count; i++) {
        if (scores[i] == TAKES_NO_PART)
            scores[i] = 0;
        else
            scores[i] = most ? MAX_NODE_SCORE * (most + least - scores[i]) / most : MAX_NODE_SCORE;
    }
}

static bool counts_self(const Constraint *constraint)
{
    return constraint->selector && constraint->matches_self;
}

static int64_t room(const void *state, const Node *node)
{
    FOR_EACH (hard, ((const Spread *)state)->hard)
        if (counts_self(hard) ? !tally_domain(hard->domains, node) : !allows(hard, node))
            return 0;
    return UNLIMITED_ROOM;
}

static Coupling coupling(const void *state)
{
    size_t growing = 0;
    FOR_EACH (hard, ((const Spread *)state)->hard)
        growing += counts_self(hard);
    if (growing == 0)
        return COUPLING_FIXED;
    return growing == 1 ? COUPLING_COUNTED : COUPLING_TRIAL;
}

/* The emptiest domain can always take another pod until it is full. So in whatever order the pods
 * come, they end when each domain is full or maxSkew above the least that a full one holds. */
static int64_t total_room(const void *state, const int32_t *rooms)
{
    const Spread *spread = state;
    const NodeFacts *facts = spread->pod_info->facts;
    const Constraint *hard = spread->hard.at;
    while (!counts_self(hard))
        hard++;
    const Domains *domains = hard->domains->domains;
    const int64_t *counts = hard->pods->counts;

    for (size_t i = 0; i < facts->count; i++)
        if (rooms[i] > 0 && !includes(spread, hard, facts->nodes[i]))
            return -1; /* pods placed there would not count */

    int64_t *free = g_new0(int64_t, domains->count + 1);
    for (size_t i = 0; i < facts->count; i++)
        free[domains->of[i]] += rooms[i];
    int64_t least = has_enough_domains(hard) ? INT64_MAX : 0, total = 0;
    for (size_t domain = 1; domain <= domains->count; domain++)
        if (hard->eligible[domain])
            least = MIN(least, counts[domain] + free[domain]);
    for (size_t domain = 1; domain <= domains->count; domain++)
        total += CLAMP(least + hard->rule->max_skew - counts[domain], 0, free[domain]);
    g_free(free);
    return total;
}

const NodePlugin plugin_pod_topology_spread = {
    .name = "PodTopologySpread",
    .scope = SCOPE_DOMAINS,
    .default_weight = 2,
    .stages = stages,
    .prepare = prepare,
    .observe = observe,
    .filter = filter,
    .pre_score = pre_score,
    .score = score,
    .normalize = normalize,
    .room = room,
    .coupling = coupling,
    .total_room = total_room,
    .detail = detail,
};
