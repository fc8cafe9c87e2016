/* inter_pod_affinity.c - InterPodAffinity: filters and scores by the pod affinity and anti-affinity
 * of the incoming pod, and of the existing pods.
 *
 * Follows kube-scheduler's plugins/interpodaffinity. */
#include "plugins/node/plugins.h"

/* One counter for each topology key. Existing pods bring their own keys, so the list grows. */
typedef struct CounterList {
    TopologyCounter *counter;
    struct CounterList *next;
} CounterList;

typedef struct {
    PodInfo *pod_info;
    unsigned active;
    const PodAffinity *own;

    CounterList *affinity_counts; /* existing pods that match all its affinity terms */
    int64_t affinity_total;
    bool matches_self;
    CounterList *anti_affinity_counts;          /* existing pods that its terms match */
    CounterList *existing_anti_affinity_counts; /* existing pods whose terms match it */
    CounterList *self_anti_affinity; /* the counters of terms that match the pod itself */

    CounterList *topology_scores;
    int64_t scored_pods;
} Affinity;

static const PodAffinity *terms_of(const Shape *shape)
{
    static const PodAffinity none;
    return shape->affinity ? shape->affinity : &none;
}

static unsigned stages(const PodInfo *pod_info)
{
    if (!pod_info->shape->affinity && !pod_info_may_be_selected(pod_info))
        return 0;
    bool ignores_others = pod_info->profile->ignores_preferred_terms_of_existing_pods;
    return ignores_others && !terms_of(pod_info->shape)->preferred.count ? STAGE_FILTER
                                                                         : STAGES_BOTH;
}

static bool namespace_matches(const Cluster *cluster, const Selector *selector, Sym name)
{
    if (selector->requirements.count == 0)
        return true;
    const Object *given = selector_index_named(cluster->catalog.namespaces, NULL, name);
    if (given)
        return selector_matches(selector, given->labels);
    return selector_matches(selector, (Labels){&(Label){SYM_NAMESPACE_NAME, name}, 1});
}

static bool term_matches(const Affinity *affinity, const PodTerm *term, const Shape *shape)
{
    if (!selector_matches(term->selector, shape->labels))
        return false;
    return syms_contain(term->namespaces, shape->ns) ||
           (term->namespace_selector && namespace_matches(affinity->pod_info->snapshot->cluster,
                                                          term->namespace_selector, shape->ns));
}

/* Follows podMatchesAllAffinityTerms. */
static bool matches_all_affinity_terms(const Affinity *affinity, const Shape *shape)
{
    FOR_EACH (term, affinity->own->required)
        if (!term_matches(affinity, term, shape))
            return false;
    return affinity->own->required.count > 0;
}

static TopologyCounter *find_counter(const CounterList *list, Sym key)
{
    while (list && list->counter->domains->key != key)
        list = list->next;
    return list ? list->counter : NULL;
}

static TopologyCounter *prepend_counter(Affinity *affinity, CounterList **list,
                                        TopologyCounter *counter)
{
    CounterList *entry = POD_INFO_NEW(affinity->pod_info, CounterList, 1);
    *entry = (CounterList){counter, *list};
    *list = entry;
    return counter;
}

static TopologyCounter *counter_for(Affinity *affinity, CounterList **list, Sym key)
{
    TopologyCounter *counter = find_counter(*list, key);
    return counter ? counter
                   : prepend_counter(affinity, list, pod_info_counter(affinity->pod_info, key));
}

static void prepare_filter(Affinity *affinity)
{
    PodInfo *pod_info = affinity->pod_info;
    affinity->matches_self = matches_all_affinity_terms(affinity, pod_info->shape);
    FOR_EACH (term, affinity->own->required) {
        counter_for(affinity, &affinity->affinity_counts, term->key);
        pod_info_watch_selected(pod_info, term->selector);
    }
    FOR_EACH (term, affinity->own->forbidden) {
        TopologyCounter *counter =
            counter_for(affinity, &affinity->anti_affinity_counts, term->key);
        pod_info_watch_selected(pod_info, term->selector);
        if (term_matches(affinity, term, pod_info->shape) &&
            !find_counter(affinity->self_anti_affinity, term->key))
            prepend_counter(affinity, &affinity->self_anti_affinity, counter);
    }
}

static void *prepare(PodInfo *pod_info, unsigned active)
{
    Affinity *affinity = POD_INFO_NEW(pod_info, Affinity, 1);
    *affinity =
        (Affinity){.pod_info = pod_info, .active = active, .own = terms_of(pod_info->shape)};
    pod_info_watch_selecting(pod_info);
    if (active & STAGE_FILTER)
        prepare_filter(affinity);
    if (active & STAGE_SCORE) {
        FOR_EACH (term, affinity->own->preferred) {
            counter_for(affinity, &affinity->topology_scores, term->key);
            pod_info_watch_selected(pod_info, term->selector);
        }
    }
    return affinity;
}

static void update_filter_state(Affinity *affinity, const PodChange *change)
{
    if (matches_all_affinity_terms(affinity, change->shape))
        for (CounterList *entry = affinity->affinity_counts; entry; entry = entry->next)
            if (counter_add(entry->counter, change->node, change->count))
                affinity->affinity_total += change->count;
    FOR_EACH (term, affinity->own->forbidden)
        if (term_matches(affinity, term, change->shape))
            counter_add(find_counter(affinity->anti_affinity_counts, term->key), change->node,
                        change->count);
    /* Pods of the same shape are in `anti_affinity_counts` already, which is checked first. */
    if (change->shape == affinity->pod_info->shape)
        return;
    FOR_EACH (term, terms_of(change->shape)->forbidden)
        if (term_matches(affinity, term, affinity->pod_info->shape))
            counter_add(counter_for(affinity, &affinity->existing_anti_affinity_counts, term->key),
                        change->node, change->count);
}

static void process_term(Affinity *affinity, const PodChange *change, const PodTerm *term,
                         const Shape *other, int64_t weight)
{
    if (weight == 0 || !term_matches(affinity, term, other))
        return;
    TopologyCounter *counter = counter_for(affinity, &affinity->topology_scores, term->key);
    if (counter_add(counter, change->node, weight * change->count))
        affinity->scored_pods += change->count;
}

static void update_score_state(Affinity *affinity, const PodChange *change)
{
    const PodInfo *pod_info = affinity->pod_info;
    FOR_EACH (term, affinity->own->preferred)
        process_term(affinity, change, term, change->shape, term->weight);
    FOR_EACH (term, terms_of(change->shape)->preferred)
        process_term(affinity, change, term, pod_info->shape, term->weight);
    FOR_EACH (term, terms_of(change->shape)->required)
        process_term(affinity, change, term, pod_info->shape,
                     pod_info->profile->hard_affinity_weight);
}

static void update_with_pod(void *state, const PodChange *change)
{
    Affinity *affinity = state;
    if (affinity->active & STAGE_FILTER)
        update_filter_state(affinity, change);
    if (affinity->active & STAGE_SCORE)
        update_score_state(affinity, change);
}

/* The first pod of a group with affinity to itself may go to any node that has the keys. */
static bool is_first_of_group(const Affinity *affinity)
{
    return affinity->matches_self && affinity->affinity_total == 0;
}

static bool satisfies_pod_affinity(const Affinity *affinity, const Node *node)
{
    for (const CounterList *entry = affinity->affinity_counts; entry; entry = entry->next)
        if (is_first_of_group(affinity) ? !counter_domain(entry->counter, node)
                                        : !counter_at(entry->counter, node))
            return false;
    return true;
}

static bool any_count_at(const CounterList *list, const Node *node)
{
    for (; list; list = list->next)
        if (counter_at(list->counter, node))
            return true;
    return false;
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus affinity_mismatch = {"node(s) didn't match pod affinity rules",
                                                   false};
    static const FilterStatus anti_affinity_mismatch = {
        "node(s) didn't match pod anti-affinity rules", true};
    static const FilterStatus existing_anti_affinity_mismatch = {
        "node(s) didn't satisfy existing pods anti-affinity rules", true};
    const Affinity *affinity = state;
    if (!satisfies_pod_affinity(affinity, node))
        return &affinity_mismatch;
    if (any_count_at(affinity->anti_affinity_counts, node))
        return &anti_affinity_mismatch;
    return any_count_at(affinity->existing_anti_affinity_counts, node)
               ? &existing_anti_affinity_mismatch
               : NULL;
}

static bool pre_score(void *state, G_GNUC_UNUSED const NodeCandidate *candidates,
                      G_GNUC_UNUSED size_t count)
{
    return ((const Affinity *)state)->scored_pods > 0;
}

static int64_t score(const void *state, const Node *node)
{
    int64_t sum = 0;
    for (const CounterList *entry = ((const Affinity *)state)->topology_scores; entry;
         entry = entry->next)
        sum += counter_at(entry->counter, node);
    return sum;
}

static void normalize_score(int64_t *scores, size_t count)
{
    int64_t most = max_score(scores, count), least = most;
    for (size_t i = 0; i < count; i++)
        least = MIN(least, scores[i]);
    double range = most > least ? (double)(most - least) : 1;
    for (size_t i = 0; i < count; i++)
        scores[i] = (int64_t)(MAX_NODE_SCORE * ((double)(scores[i] - least) / range));
}

static int64_t room(const void *state, const Node *node)
{
    const Affinity *affinity = state;
    if (filter(affinity, node))
        return 0;
    for (const CounterList *entry = affinity->self_anti_affinity; entry; entry = entry->next)
        if (counter_domain(entry->counter, node))
            return 1;
    return UNLIMITED_ROOM;
}

/* Skips the counters in which each node is its own domain. */
static const CounterList *first_multi_node(const CounterList *list)
{
    while (list && list->counter->domains->per_node)
        list = list->next;
    return list;
}

static Coupling coupling(const void *state)
{
    const Affinity *affinity = state;
    const CounterList *multi_node = first_multi_node(affinity->self_anti_affinity);
    if (is_first_of_group(affinity) || (multi_node && first_multi_node(multi_node->next)))
        return COUPLING_DRY_RUN;
    if (multi_node)
        return COUPLING_COUNTED;
    bool reads_other_nodes = affinity->affinity_counts ||
                             first_multi_node(affinity->anti_affinity_counts) ||
                             first_multi_node(affinity->existing_anti_affinity_counts);
    return reads_other_nodes ? COUPLING_FIXED : COUPLING_NONE;
}

/* Anti-affinity to itself allows one pod in each domain that has room. */
static int64_t total_room(const void *state, const int32_t *rooms)
{
    const Affinity *affinity = state;
    const TopologyDomains *domains =
        first_multi_node(affinity->self_anti_affinity)->counter->domains;
    g_autofree int64_t *free = pod_info_rooms_by_domain(affinity->pod_info, domains, rooms);
    int64_t total = free[0];
    for (size_t domain = 1; domain <= domains->count; domain++)
        total += free[domain] > 0;
    return total;
}

const NodePlugin plugin_inter_pod_affinity = {
    .name = "InterPodAffinity",
    .scope = SCOPE_DOMAINS,
    .default_weight = 2,
    .stages = stages,
    .prepare = prepare,
    .update_with_pod = update_with_pod,
    .filter = filter,
    .pre_score = pre_score,
    .score = score,
    .normalize_score = normalize_score,
    .room = room,
    .coupling = coupling,
    .total_room = total_room,
};
