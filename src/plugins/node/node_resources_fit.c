/* node_resources_fit.c - refuses nodes that lack room for the pod's request, and scores the others
 * by how full they would be. */
#include "plugins/node/plugins.h"
#include "plugins/node/scored_resources.h"
#include "util/vector.h"

#include <math.h>

typedef struct {
    StockKey key;
    int64_t value;
} Want;
typedef LIST(Want) Wants;

typedef struct {
    NodeFacts *facts;
    Wants needs; /* in the order in which they are reported */
    const FitScoring *scoring;
    ScoredResources resources;
} Fit;

static bool is_ignored(const Profile *profile, Sym resource)
{
    const char *slash = strchr(resource, '/');
    if (!slash || strstr(resource, "kubernetes.io/"))
        return false; /* not an extended resource */
    size_t length = (size_t)(slash - resource);
    FOR_EACH (group, profile->ignored_resource_groups)
        if (strlen(*group) == length && strncmp(*group, resource, length) == 0)
            return true;
    return syms_contain(profile->ignored_resources, resource);
}

static Wants needs_of(PodInfo *pod_info)
{
    static const Sym first[] = {SYM_PODS, SYM_CPU, SYM_MEMORY, SYM_STORAGE};
    Amounts request = pod_info->shape->request;
    Want *needs = POD_INFO_NEW(pod_info, Want, request.count);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++) {
        int64_t value = amounts_get(request, first[i]);
        if (value > 0)
            needs[count++] = (Want){stock_key(first[i]), value};
    }
    FOR_EACH (amount, request)
        if (common_stock(amount->resource) == COMMON_STOCKS &&
            !is_ignored(pod_info->profile, amount->resource))
            needs[count++] = (Want){stock_key(amount->resource), amount->value};
    return (Wants){needs, count};
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    const FitScoring *scoring = &pod_info->profile->fit;
    Fit *fit = POD_INFO_NEW(pod_info, Fit, 1);
    *fit = (Fit){pod_info->facts, needs_of(pod_info), scoring,
                 scored_resources(pod_info, scoring->resources, pod_info->shape->scored_incoming)};
    return fit;
}

static const Refusal *filter(const void *state, const Node *node)
{
    static const Refusal full = {"node(s) were full", true};
    static const Refusal small = {"node(s) were too small", false};
    const Refusal *refusal = NULL;
    FOR_EACH (need, ((const Fit *)state)->needs) {
        const Stock *stock = node_stock_at(node, need->key);
        if (need->value <= stock_free(stock))
            continue;
        if (need->value > stock->allocatable && need->key.resource != SYM_PODS)
            return &small;
        refusal = &full;
    }
    return refusal;
}

static void detail(const void *state, const Node *node, RefusalDetails *details)
{
    FOR_EACH (need, ((const Fit *)state)->needs) {
        Sym name = need->key.resource;
        int64_t free = MAX(node_free(node, name), 0);
        if (need->value <= free)
            continue;
        g_autofree char *reason =
            name == SYM_PODS ? g_strdup("Too many pods") : g_strconcat("Insufficient ", name, NULL);
        g_ptr_array_add(details->reasons, arena_text(details->arena, reason, strlen(reason)));
        g_string_append_printf(details->shortfall, "%sneeds %s %s, %s free",
                               details->shortfall->len ? "; " : "",
                               amount_text(name, need->value).text,
                               name == SYM_PODS ? "pod slot" : name, amount_text(name, free).text);
    }
}

static int64_t room(const void *state, const Node *node)
{
    int64_t least = UNLIMITED_ROOM;
    FOR_EACH (need, ((const Fit *)state)->needs) {
        int64_t free = MAX(stock_free(node_stock_at(node, need->key)), 0);
        if (free <= amount_times(need->value, least)) /* spares most divisions */
            least = free / need->value;
    }
    return least;
}

VECTORIZED static void refuse_below(const int64_t *free, int64_t need, uint16_t *restrict penalties,
                                    size_t count)
{
    for (size_t i = 0; i < count; i++)
        penalties[i] |= free[i] < need ? NODE_REFUSED : 0;
}

static void filter_all(const void *state, uint16_t *penalties)
{
    const Fit *fit = state;
    FOR_EACH (need, fit->needs) {
        const Column *column = node_column(fit->facts, need->key);
        if (need->value > column->least_free)
            refuse_below(column->free, need->value, penalties, fit->facts->padded);
    }
}

static int64_t percent(int64_t part, int64_t whole)
{
    return part <= INT64_MAX / 100 ? part * 100 / whole : (int64_t)((Sum)part * 100 / whole);
}

static int64_t along_ratio(const FitScoring *scoring, int64_t utilization)
{
    const RatioPoint *before = NULL;
    FOR_EACH (point, scoring->ratio) {
        if (utilization <= point->utilization && !before)
            return point->score;
        if (utilization <= point->utilization)
            return before->score + (point->score - before->score) *
                                       (utilization - before->utilization) /
                                       (point->utilization - before->utilization);
        before = point;
    }
    return before ? before->score : 0;
}

static int64_t score(const void *state, const Node *node)
{
    const Fit *fit = state;
    ScoringStrategy strategy = fit->scoring->strategy;
    int64_t sum = 0, weights = 0;
    FOR_EACH (resource, fit->resources) {
        int64_t whole = node_stock_at(node, resource->key)->allocatable;
        if (whole == 0)
            continue;
        int64_t used = MIN(amount_add(node_scored(node, resource->key), resource->request), whole);
        int64_t points = percent(strategy == SCORING_LEAST ? whole - used : used, whole);
        if (strategy == SCORING_RATIO)
            points = along_ratio(fit->scoring, points);
        sum += points * resource->weight;
        weights += strategy != SCORING_RATIO || points > 0 ? resource->weight : 0;
    }
    if (weights == 0)
        return 0;
    return strategy == SCORING_RATIO ? llround((double)sum / (double)weights) : sum / weights;
}

/* One resource's part in an estimate: it scores `base + slope * percent used`. */
typedef struct {
    FineAsk ask;
    float base, slope, weight;
} Term;

static Ask ask_for(const Fit *fit, const ScoredResource *resource)
{
    return node_ask(fit->facts, resource->key, USE_SCORED, resource->request);
}

static Term term_of(const Fit *fit, const ScoredResource *resource)
{
    bool least = fit->scoring->strategy == SCORING_LEAST;
    return (Term){ask_finely(ask_for(fit, resource)), (least ? 100.0F : 0) + PERCENT_SLACK,
                  least ? -1 : 1, (float)resource->weight};
}

VECTORIZED static void reward_terms(const Term *terms, size_t term_count, uint16_t weight,
                                    uint16_t *restrict penalties, size_t count)
{
    for (size_t block = 0; block < count; block += NODE_BLOCK) {
        float sums[NODE_BLOCK] = {0}, weights[NODE_BLOCK] = {0};
        for (size_t t = 0; t < term_count; t++) {
            Term term = terms[t];
            for (size_t i = 0; i < NODE_BLOCK; i++) {
                float points = term.base + term.slope * percent_used(&term.ask, block + i);
                float own = term.ask.scale[block + i] > 0 ? term.weight : 0;
                sums[i] += own * (float)(int32_t)points;
                weights[i] += own;
            }
        }
        for (size_t i = 0; i < NODE_BLOCK; i++) {
            float mean = sums[i] / (weights[i] > 1 ? weights[i] : 1);
            penalties[block + i] -= weight * (int32_t)(mean + PERCENT_SLACK);
        }
    }
}

/* The usual case: LeastAllocated, by two resources of one weight that every node offers. */
static bool estimate_as_pair(const Fit *fit, uint16_t weight, LoadEstimate *load)
{
    const ScoredResource *pair = fit->resources.at;
    if (fit->scoring->strategy != SCORING_LEAST || fit->resources.count != 2 ||
        pair[0].weight != pair[1].weight)
        return false;
    Ask a = ask_for(fit, &pair[0]), b = ask_for(fit, &pair[1]);
    if (!every_node_offers(a) || !every_node_offers(b))
        return false;
    estimate_by_pair(load, (PairScore){a, b, .mean_weight = weight});
    return true;
}

static bool estimate(const void *state, uint16_t weight, LoadEstimate *load)
{
    const Fit *fit = state;
    Term terms[8]; /* with more, rounding errors could outgrow the slack */
    size_t count = fit->resources.count;
    if (fit->scoring->strategy == SCORING_RATIO || count > G_N_ELEMENTS(terms))
        return false;
    if (estimate_as_pair(fit, weight, load))
        return true;
    for (size_t i = 0; i < count; i++)
        terms[i] = term_of(fit, &fit->resources.at[i]);
    reward_terms(terms, count, weight, estimate_penalties(load), load->count);
    return true;
}

const NodePlugin plugin_node_resources_fit = {
    .name = "NodeResourcesFit",
    .scope = SCOPE_LOAD,
    .default_weight = 1,
    .prepare = prepare,
    .filter = filter,
    .score = score,
    .filter_all = filter_all,
    .estimate = estimate,
    .room = room,
    .detail = detail,
};
