/* inter_pod_affinity.c - draws a pod to the domains of some pods and keeps it from those of others,
 * by its own terms and by theirs. */
#include "plugins/node/plugins.h"

/* Tallies by key. Other pods bring keys of their own, so they are added as needed. */
typedef struct Keyed {
    Tally *tally;
    struct Keyed *next;
} Keyed;

typedef struct {
    PodInfo *pod_info;
    unsigned active;
    const PodAffinity *own;

    Keyed *companions; /* pods that match all its required terms */
    int64_t companion_count;
    bool own_companion;
    Keyed *avoided;   /* pods that its anti-affinity selects */
    Keyed *avoiders;  /* pods whose anti-affinity selects it */
    Keyed *exclusive; /* the keys by which it avoids pods like itself; tallies of `avoided` */

    Keyed *preference;
    int64_t preference_count;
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
    FOR_EACH (object, cluster->catalog.namespaces)
        if ((*object)->name == name)
            return selector_matches(selector, (*object)->labels);
    return selector_matches(selector, (Labels){&(Label){SYM_NAMESPACE_NAME, name}, 1});
}

static bool selects(const Affinity *affinity, const PodTerm *term, const Shape *shape)
{
    if (!selector_matches(term->selector, shape->labels))
        return false;
    return syms_contain(term->namespaces, shape->ns) ||
           (term->namespace_selector && namespace_matches(affinity->pod_info->facts->cluster,
                                                          term->namespace_selector, shape->ns));
}

static bool is_companion(const Affinity *affinity, const Shape *shape)
{
    FOR_EACH (term, affinity->own->required)
        if (!selects(affinity, term, shape))
            return false;
    return affinity->own->required.count > 0;
}

static Tally *find_tally(const Keyed *list, Sym key)
{
    while (list && list->tally->domains->key != key)
        list = list->next;
    return list ? list->tally : NULL;
}

static Tally *enlist(Affinity *affinity, Keyed **list, Tally *tally)
{
    Keyed *keyed = POD_INFO_NEW(affinity->pod_info, Keyed, 1);
    *keyed = (Keyed){tally, *list};
    *list = keyed;
    return tally;
}

static Tally *tally_of(Affinity *affinity, Keyed **list, Sym key)
{
    Tally *tally = find_tally(*list, key);
    return tally ? tally : enlist(affinity, list, pod_info_tally(affinity->pod_info, key));
}

static void prepare_filter(Affinity *affinity)
{
    PodInfo *pod_info = affinity->pod_info;
    affinity->own_companion = is_companion(affinity, pod_info->shape);
    FOR_EACH (term, affinity->own->required) {
        tally_of(affinity, &affinity->companions, term->key);
        pod_info_watch_selected(pod_info, term->selector);
    }
    FOR_EACH (term, affinity->own->forbidden) {
        Tally *tally = tally_of(affinity, &affinity->avoided, term->key);
        pod_info_watch_selected(pod_info, term->selector);
        if (selects(affinity, term, pod_info->shape) && !find_tally(affinity->exclusive, term->key))
            enlist(affinity, &affinity->exclusive, tally);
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
            tally_of(affinity, &affinity->preference, term->key);
            pod_info_watch_selected(pod_info, term->selector);
        }
    }
    return affinity;
}

static void observe_for_filter(Affinity *affinity, const PodChange *change)
{
    if (is_companion(affinity, change->shape))
        for (Keyed *keyed = affinity->companions; keyed; keyed = keyed->next)
            if (tally_add(keyed->tally, change->node, change->count))
                affinity->companion_count += change->count;
    FOR_EACH (term, affinity->own->forbidden)
        if (selects(affinity, term, change->shape))
            tally_add(find_tally(affinity->avoided, term->key), change->node, change->count);
    /* Its like are in `avoided` already, by the same terms, and that is asked first. */
    if (change->shape == affinity->pod_info->shape)
        return;
    FOR_EACH (term, terms_of(change->shape)->forbidden)
        if (selects(affinity, term, affinity->pod_info->shape))
            tally_add(tally_of(affinity, &affinity->avoiders, term->key), change->node,
                      change->count);
}

static void prefer(Affinity *affinity, const PodChange *change, const PodTerm *term,
                   const Shape *other, int64_t weight)
{
    if (weight == 0 || !selects(affinity, term, other))
        return;
    Tally *tally = tally_of(affinity, &affinity->preference, term->key);
    if (tally_add(tally, change->node, weight * change->count))
        affinity->preference_count += change->count;
}

static void observe_for_score(Affinity *affinity, const PodChange *change)
{
    const PodInfo *pod_info = affinity->pod_info;
    FOR_EACH (term, affinity->own->preferred)
        prefer(affinity, change, term, change->shape, term->weight);
    FOR_EACH (term, terms_of(change->shape)->preferred)
        prefer(affinity, change, term, pod_info->shape, term->weight);
    FOR_EACH (term, terms_of(change->shape)->required)
        prefer(affinity, change, term, pod_info->shape, pod_info->profile->hard_affinity_weight);
}

static void observe(void *state, const PodChange *change)
{
    Affinity *affinity = state;
    if (affinity->active & STAGE_FILTER)
        observe_for_filter(affinity, change);
    if (affinity->active & STAGE_SCORE)
        observe_for_score(affinity, change);
}

/* The first of pods that want each other has nobody to join. */
static bool is_pioneer(const Affinity *affinity)
{
    return affinity->own_companion && affinity->companion_count == 0;
}

static bool has_company(const Affinity *affinity, const Node *node)
{
    for (const Keyed *keyed = affinity->companions; keyed; keyed = keyed->next)
        if (is_pioneer(affinity) ? !tally_domain(keyed->tally, node)
                                 : !tally_at(keyed->tally, node))
            return false;
    return true;
}

static bool meets_any(const Keyed *list, const Node *node)
{
    for (; list; list = list->next)
        if (tally_at(list->tally, node))
            return true;
    return false;
}

static const Refusal *filter(const void *state, const Node *node)
{
    static const Refusal alone = {"node(s) didn't match pod affinity rules", false};
    static const Refusal avoids = {"node(s) didn't match pod anti-affinity rules", true};
    static const Refusal avoided = {"node(s) didn't satisfy existing pods anti-affinity rules",
                                    true};
    const Affinity *affinity = state;
    if (!has_company(affinity, node))
        return &alone;
    if (meets_any(affinity->avoided, node))
        return &avoids;
    return meets_any(affinity->avoiders, node) ? &avoided : NULL;
}

static bool pre_score(void *state, G_GNUC_UNUSED const NodeCandidate *candidates,
                      G_GNUC_UNUSED size_t count)
{
    return ((const Affinity *)state)->preference_count > 0;
}

static int64_t score(const void *state, const Node *node)
{
    int64_t sum = 0;
    for (const Keyed *keyed = ((const Affinity *)state)->preference; keyed; keyed = keyed->next)
        sum += tally_at(keyed->tally, node);
    return sum;
}

static void normalize(int64_t *scores, size_t count)
{
    int64_t most = greatest_score(scores, count), least = most;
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
    for (const Keyed *keyed = affinity->exclusive; keyed; keyed = keyed->next)
        if (tally_domain(keyed->tally, node))
            return 1;
    return UNLIMITED_ROOM;
}

/* The first tally whose domains have several nodes, and those after it. */
static const Keyed *first_wide(const Keyed *list)
{
    while (list && list->tally->domains->per_node)
        list = list->next;
    return list;
}

static Coupling coupling(const void *state)
{
    const Affinity *affinity = state;
    const Keyed *wide = first_wide(affinity->exclusive);
    if (is_pioneer(affinity) || (wide && first_wide(wide->next)))
        return COUPLING_TRIAL;
    if (wide)
        return COUPLING_COUNTED;
    bool looks_afar =
        affinity->companions || first_wide(affinity->avoided) || first_wide(affinity->avoiders);
    return looks_afar ? COUPLING_FIXED : COUPLING_NONE;
}

/* One pod for each domain that has room. */
static int64_t total_room(const void *state, const int32_t *rooms)
{
    const Affinity *affinity = state;
    const Domains *domains = first_wide(affinity->exclusive)->tally->domains;
    bool *taken = g_new0(bool, domains->count + 1);
    int64_t total = 0;
    for (size_t i = 0; i < affinity->pod_info->facts->count; i++) {
        if (rooms[i] > 0 && !taken[domains->of[i]]) {
            taken[domains->of[i]] = domains->of[i] != 0;
            total += rooms[i];
        }
    }
    g_free(taken);
    return total;
}

const NodePlugin plugin_inter_pod_affinity = {
    .name = "InterPodAffinity",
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
};
