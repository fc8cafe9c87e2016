#include "admission/victims.h"

#include "admission/victim_index.h"
#include "model/node_table.h"
#include "state/room_index.h"
#include "state/workload_ops.h"

typedef enum { PART_RUNNING, PART_RESERVED, PART_VACATING } Part;

/* One part of another binding that can be made to go. */
typedef struct Candidate {
    Binding *binding;
    Part part;
    GPtrArray *pods;
    struct Candidate *claimer; /* the reservation that counts on it, and must go if it does */
    bool claims;               /* it is some candidate's claimer */
    bool lifted;
    bool kept_lifted; /* it was found to be needed */
    bool best;        /* it is in the best choice so far */
} Candidate;

struct Victims {
    const Asker *asker;
    Engine *engine;
    const Binding *binding;
    QuotaJob *job;
    Labels flavors;
    int64_t top; /* no priority above it may go for room */
    bool (*fits)(void *context);
    void *context;
    VictimIndex *index;           /* or NULL */
    GPtrArray *forced, *optional; /* Candidate */
    GHashTable *gathered;         /* by part_key(): the optional Candidate, or NULL if it is none */
};

static void set_lifted(Candidate *candidate, bool lifted)
{
    if (candidate->lifted == lifted)
        return;
    candidate->lifted = lifted;
    FOR_EACH_IN (Pod, pod, candidate->pods) {
        if (lifted)
            cluster_unbind(pod->work->cluster, pod);
        else
            cluster_bind(pod->work->cluster, pod, pod->node);
    }
}

static void free_candidate(void *candidate)
{
    set_lifted(candidate, false);
    g_ptr_array_unref(((Candidate *)candidate)->pods);
    g_free(candidate);
}

Victims *victims_new(const Asker *asker, QuotaJob *job, bool (*fits)(void *), void *context)
{
    Victims *victims = g_new(Victims, 1);
    *victims = (Victims){.asker = asker,
                         .engine = asker->engine,
                         .binding = asker->binding,
                         .job = job,
                         .fits = fits,
                         .context = context,
                         .forced = g_ptr_array_new_with_free_func(free_candidate),
                         .optional = g_ptr_array_new_with_free_func(free_candidate)};
    return victims;
}

void victims_free(Victims *victims)
{
    g_ptr_array_unref(victims->optional);
    if (victims->index) {
        FOR_EACH_IN (Candidate, candidate, victims->forced)
            set_lifted(candidate, true);
        victim_index_free(victims->index);
    }
    g_ptr_array_unref(victims->forced);
    g_clear_pointer(&victims->gathered, g_hash_table_unref);
    g_free(victims);
}

static Candidate *find(const GPtrArray *candidates, const Binding *binding, Part part)
{
    FOR_EACH_IN (Candidate, candidate, candidates)
        if (candidate->binding == binding && candidate->part == part)
            return candidate;
    return NULL;
}

static Candidate *add(GPtrArray *candidates, Binding *binding, Part part)
{
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){.binding = binding, .part = part, .pods = g_ptr_array_new()};
    g_ptr_array_add(candidates, candidate);
    if (part == PART_RESERVED) {
        g_ptr_array_extend(candidate->pods, binding->admission.reservation->room, NULL, NULL);
        return candidate;
    }
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod->state == (part == PART_RUNNING ? POD_RUNNING : POD_TERMINATING))
                g_ptr_array_add(candidate->pods, pod);
    return candidate;
}

static bool may_take(const Victims *victims, const Binding *other, Part part)
{
    if (other == victims->binding || other->spec.ops->per_node)
        return false;
    const QuotaJob *holder =
        part == PART_RESERVED ? other->admission.quota_asked : other->admission.quota_held;
    QuotaRelation relation =
        victims->job && holder
            ? quota_relation(victims->engine->admission.quota, victims->job, holder)
            : QUOTA_UNRELATED;
    if (relation != QUOTA_UNRELATED)
        return relation == QUOTA_MAY_EVICT;
    return binding_priority(other) < binding_priority(victims->binding);
}

bool victims_take_offer(Victims *victims, const QuotaOffer *offer)
{
    victims->flavors = offer->flavors;
    for (size_t i = 0; i < offer->victim_count; i++) {
        QuotaJob *job = offer->victims[i];
        Part part = job->evicted                                        ? PART_VACATING
                    : job == binding_of_job(job)->admission.quota_asked ? PART_RESERVED
                                                                        : PART_RUNNING;
        if (part != PART_VACATING && binding_of_job(job) == victims->binding)
            return false;
        add(victims->forced, binding_of_job(job), part);
    }
    /* Quota does not know of the plans that count on a victim for its room alone. */
    for (size_t i = 0; i < offer->victim_count; i++) {
        const Candidate *victim = g_ptr_array_index(victims->forced, i);
        Binding *claimer =
            victim->part == PART_RUNNING ? victim->binding->admission.claimed_by : NULL;
        if (!claimer || find(victims->forced, claimer, PART_RESERVED))
            continue;
        if (!may_take(victims, claimer, PART_RESERVED))
            return false;
        add(victims->forced, claimer, PART_RESERVED);
    }
    FOR_EACH_IN (Candidate, candidate, victims->forced)
        set_lifted(candidate, true);
    return true;
}

static void *part_key(Binding *binding, Part part)
{
    return (char *)binding + part;
}

static Part part_of(const Pod *pod)
{
    return pod->state == POD_RUNNING    ? PART_RUNNING
           : pod->state == POD_RESERVED ? PART_RESERVED
                                        : PART_VACATING;
}

static Candidate *gather(Victims *victims, Binding *other, Part part);

static Candidate *add_optional(Victims *victims, Binding *other, Part part)
{
    if (find(victims->forced, other, part) ||
        (part != PART_VACATING &&
         (binding_priority(other) > victims->top || !may_take(victims, other, part))))
        return NULL;
    Binding *claimer = part == PART_RUNNING ? other->admission.claimed_by : NULL;
    Candidate *claim = claimer ? gather(victims, claimer, PART_RESERVED) : NULL;
    if (claimer && !claim && !find(victims->forced, claimer, PART_RESERVED))
        return NULL;
    Candidate *candidate = add(victims->optional, other, part);
    candidate->claimer = claim;
    if (claim)
        claim->claims = true;
    return candidate;
}

/* Makes it an optional candidate, if it may be one and is none yet. */
static Candidate *gather(Victims *victims, Binding *other, Part part)
{
    void *key = part_key(other, part), *candidate;
    if (!g_hash_table_lookup_extended(victims->gathered, key, NULL, &candidate))
        g_hash_table_insert(victims->gathered, key, candidate = add_optional(victims, other, part));
    return candidate;
}

/* Quota's rules may let a job evict any priority. */
static int64_t top_priority_to_take(const Victims *victims)
{
    if (!binding_may_preempt(victims->engine, victims->binding))
        return RANK_VACATING;
    const Engine *engine = victims->engine;
    bool takes_peers =
        victims->job &&
        (engine->options.reference || quota_may_take_peers(engine->admission.quota, victims->job));
    return takes_peers ? INT32_MAX : (int64_t)binding_priority(victims->binding) - 1;
}

typedef bool BindingVisit(Victims *victims, Binding *other);

/* Visits those that have room and may be taken by their priority, until one visit returns true. */
static bool visit_up_to_top(Victims *victims, BindingVisit *visit)
{
    const ByPriority *levels = victims->engine->by_priority;
    for (guint i = 0, end = by_priority_count_below(levels, victims->top + 1); i < end; i++)
        LINKS_FOR_EACH (other, g_array_index(levels, PriorityLevel, i).bindings, Binding,
                        at_priority)
            if (visit(victims, other))
                return true;
    return false;
}

/* It may be evicted or displaced, or could have been evicted and is on its way out already. */
static bool is_outranked(Victims *victims, Binding *other)
{
    bool runs = other->counts.bound > 0 && !other->admission.claimed_by;
    return ((runs || other->counts.terminating > 0) && may_take(victims, other, PART_RUNNING)) ||
           (other->admission.reservation && may_take(victims, other, PART_RESERVED));
}

static bool gather_parts(Victims *victims, Binding *other)
{
    if (other->admission.reservation)
        gather(victims, other, PART_RESERVED);
    if (other->counts.bound > 0)
        gather(victims, other, PART_RUNNING);
    return false;
}

static void gather_all(Victims *victims)
{
    visit_up_to_top(victims, gather_parts);
    LINKS_FOR_EACH (other, victims->engine->fleet.vacating, Binding, as_vacating)
        gather(victims, other, PART_VACATING);
}

static VictimRank rank_of_candidate(const Candidate *candidate)
{
    return candidate->part == PART_RESERVED ? victim_rank_of_reserved(candidate->binding)
                                            : victim_rank_of_running(candidate->binding);
}

/* Those that are spared first come first. Room that is being vacated is taken before any other. */
static int by_claim_to_stay(const void *left, const void *right)
{
    const Candidate *a = *(Candidate *const *)left, *b = *(Candidate *const *)right;
    if ((a->part == PART_VACATING) != (b->part == PART_VACATING))
        return a->part == PART_VACATING ? 1 : -1;
    VictimRank first = rank_of_candidate(a), second = rank_of_candidate(b);
    return fit_turn_compare(&second, &first);
}

/* A reservation stays only along with the victims that it counts on. */
static void try_to_spare(Victims *victims, Candidate *candidate)
{
    g_autoptr(GPtrArray) together = g_ptr_array_new();
    g_ptr_array_add(together, candidate);
    bool may_stay = true;
    if (candidate->claims) {
        FOR_EACH_IN (Candidate, other, victims->optional) {
            if (other->claimer != candidate || !other->lifted)
                continue;
            may_stay &= !other->kept_lifted;
            g_ptr_array_add(together, other);
        }
    }
    if (may_stay) {
        FOR_EACH_IN (Candidate, each, together)
            set_lifted(each, false);
        if (victims->fits(victims->context))
            return;
        FOR_EACH_IN (Candidate, each, together)
            set_lifted(each, true);
    }
    candidate->kept_lifted = true;
}

typedef struct {
    int64_t top_priority;
    size_t count;
} Cost;

/* With the candidates to choose from lifted: spares all that can stay. False if it never fits. */
static bool spare_all(Victims *victims, Cost *cost)
{
    if (!victims->fits(victims->context))
        return false;
    *cost = (Cost){INT64_MIN, 0};
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        candidate->kept_lifted = false;
    FOR_EACH_IN (Candidate, candidate, victims->optional) {
        if (candidate->lifted)
            try_to_spare(victims, candidate);
        if (candidate->lifted && candidate->part != PART_VACATING)
            *cost = (Cost){MAX(cost->top_priority, binding_priority(candidate->binding)),
                           cost->count + 1};
    }
    return true;
}

static bool has_pods_in(const Candidate *candidate, const Cluster *cluster)
{
    FOR_EACH_IN (const Pod, pod, candidate->pods)
        if (pod->work->cluster == cluster)
            return true;
    return false;
}

static bool has_pods_among(const Candidate *candidate, ClusterList clusters)
{
    FOR_EACH (cluster, clusters)
        if (has_pods_in(candidate, *cluster))
            return true;
    return false;
}

static void lift_in(Victims *victims, ClusterList clusters, int64_t top_priority)
{
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        set_lifted(candidate, candidate->part == PART_VACATING ||
                                  (binding_priority(candidate->binding) <= top_priority &&
                                   has_pods_among(candidate, clusters)));
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        if (candidate->lifted && candidate->claimer)
            set_lifted(candidate->claimer, true);
}

/* Whether it fits without the gathered bindings that have pods in this member, or with NULL in any,
 * even if every reservation stays. */
static bool gathered_are_enough(Victims *victims, const Cluster *cluster)
{
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        set_lifted(candidate, candidate->part == PART_VACATING ||
                                  (candidate->part == PART_RUNNING &&
                                   !candidate->binding->admission.claimed_by &&
                                   (!cluster || has_pods_in(candidate, cluster))));
    return victims->fits(victims->context);
}

/* Gathers as few as give the same victims as all would, within this member or with NULL in all. */
static void gather_indexed(Victims *victims, const Cluster *cluster)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    while (victims->optional->len == 0 || !gathered_are_enough(victims, cluster)) {
        FOR_EACH_IN (Candidate, candidate, victims->optional)
            set_lifted(candidate, false);
        g_ptr_array_set_size(pods, 0);
        if (!victim_index_extend(victims->index, cluster, pods))
            break;
        FOR_EACH_IN (Pod, pod, pods)
            gather(victims, pod->work->binding, part_of(pod));
    }
}

static void keep_as_best(Victims *victims)
{
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        candidate->best = candidate->lifted;
}

/* Whether victims in just these members cost less than the best so far, which they then become. */
static bool is_cheaper_in(Victims *victims, ClusterList clusters, Cost *best)
{
    lift_in(victims, clusters, best->top_priority);
    Cost cost;
    if (!spare_all(victims, &cost) || cost.top_priority > best->top_priority ||
        (cost.top_priority == best->top_priority && cost.count >= best->count))
        return false;
    *best = cost;
    keep_as_best(victims);
    return true;
}

/* Drops the member that has the most victims of the best choice; false if none has several. */
static bool drop_dearest(const Victims *victims, GPtrArray *clusters)
{
    size_t most = 1;
    Cluster *dearest = NULL;
    FOR_EACH_IN (Cluster, cluster, clusters) {
        size_t count = 0;
        FOR_EACH_IN (const Candidate, candidate, victims->optional)
            count += candidate->best && candidate->part != PART_VACATING &&
                     has_pods_in(candidate, cluster);
        dearest = count > most ? cluster : dearest;
        most = MAX(most, count);
    }
    return dearest && g_ptr_array_remove(clusters, dearest);
}

/* Sparing over all members finds the lowest top priority. One member alone may need fewer victims,
 * and so may the others without the dearest. */
static void prefer_cheaper_members(Victims *victims, Cost best)
{
    keep_as_best(victims);
    if (victims->index) {
        victim_index_lower_top(victims->index, best.top_priority);
        FOR_EACH_IN (Cluster, cluster, victims->engine->fleet.clusters)
            if (cluster->table->bound > 0)
                gather_indexed(victims, cluster);
        g_ptr_array_sort(victims->optional, by_claim_to_stay);
    }
    FOR_EACH_IN (Cluster, cluster, victims->engine->fleet.clusters)
        if (best.count > 1)
            is_cheaper_in(victims, (ClusterList){&cluster, 1}, &best);
    g_autoptr(GPtrArray) others = g_ptr_array_copy(victims->engine->fleet.clusters, NULL, NULL);
    while (best.count > 2 && others->len > 2 && drop_dearest(victims, others) &&
           is_cheaper_in(victims, clusters_in(others), &best))
        continue;
    FOR_EACH_IN (Candidate, candidate, victims->optional)
        set_lifted(candidate, candidate->best);
}

static QuotaJob *job_of(const Candidate *candidate)
{
    QuotaJob *held = candidate->binding->admission.quota_held;
    if (candidate->part == PART_RESERVED)
        return candidate->binding->admission.quota_asked;
    return held && held->evicted == (candidate->part == PART_VACATING) ? held : NULL;
}

static void add_lifted_jobs(const GPtrArray *candidates, GPtrArray *jobs)
{
    FOR_EACH_IN (Candidate, candidate, candidates)
        if (candidate->lifted && job_of(candidate))
            g_ptr_array_add(jobs, job_of(candidate));
}

/* Victims that go for their room give their quota back too, which may be all that is needed. */
static void spare_for_quota(Victims *victims)
{
    FOR_EACH_IN (Candidate, candidate, victims->forced) {
        if (candidate->part != PART_RUNNING || candidate->binding->admission.claimed_by)
            continue;
        set_lifted(candidate, false);
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        add_lifted_jobs(victims->forced, jobs);
        add_lifted_jobs(victims->optional, jobs);
        if (!quota_fits_without(victims->engine->admission.quota, victims->job, victims->flavors,
                                (QuotaJob *const *)jobs->pdata, jobs->len) ||
            !victims->fits(victims->context))
            set_lifted(candidate, true);
    }
}

static int by_order_of_taking(const void *left, const void *right)
{
    const QuotaJob *a = *(QuotaJob *const *)left, *b = *(QuotaJob *const *)right;
    bool is_reserved = a == binding_of_job(a)->admission.quota_asked;
    if (is_reserved != (b == binding_of_job(b)->admission.quota_asked))
        return is_reserved ? -1 : 1;
    return quota_victim_precedes(a, b) ? -1 : quota_victim_precedes(b, a);
}

/* Each was judged alone, but a queue yields only for as long as it borrows. */
static bool quota_allows_them_all(const Victims *victims)
{
    g_autoptr(GPtrArray) granted = g_ptr_array_new(), wanted = g_ptr_array_new();
    add_lifted_jobs(victims->forced, granted);
    add_lifted_jobs(victims->optional, wanted);
    g_ptr_array_sort(wanted, by_order_of_taking);
    return quota_yields_room(victims->engine->admission.quota, victims->job, granted, wanted);
}

/* The index does not know that the victims of such a reservation have become free to take. */
static bool displaces_by_force(const Victims *victims)
{
    FOR_EACH_IN (const Candidate, candidate, victims->forced)
        if (candidate->part == PART_RESERVED)
            return true;
    return false;
}

bool victims_make_room(Victims *victims, bool was_promised)
{
    Engine *engine = victims->engine;
    victims->top = top_priority_to_take(victims);
    if (victims->forced->len == 0 && !was_promised && !visit_up_to_top(victims, is_outranked))
        return false;
    victims->gathered = g_hash_table_new(NULL, NULL);
    if (!displaces_by_force(victims))
        victims->index = victim_index_new(victims->asker, victims->top);
    if (victims->index)
        gather_indexed(victims, NULL);
    else
        gather_all(victims);
    g_ptr_array_sort(victims->optional, by_claim_to_stay);

    FOR_EACH_IN (Candidate, candidate, victims->optional)
        set_lifted(candidate, true);
    Cost cost;
    if (!spare_all(victims, &cost))
        return false;
    if (cost.count > 1 && engine->fleet.clusters->len > 1)
        prefer_cheaper_members(victims, cost);
    spare_for_quota(victims);
    return !victims->job || quota_allows_them_all(victims);
}

static void list_lifted(const Victims *victims, const GPtrArray *candidates, Plan *plan)
{
    FOR_EACH_IN (Candidate, candidate, candidates) {
        if (!candidate->lifted)
            continue;
        if (candidate->part == PART_VACATING)
            g_ptr_array_extend(plan->vacating, candidate->pods, NULL, NULL);
        else
            g_ptr_array_add(candidate->part == PART_RUNNING ? plan->victims : plan->displaced,
                            candidate->binding);
        QuotaJob *job = candidate->part == PART_RESERVED ? NULL : job_of(candidate);
        if (job && victims->job && quota_is_shared(victims->job, job))
            g_ptr_array_add(plan->quota_claims, job);
    }
}

void victims_list(const Victims *victims, Plan *plan)
{
    list_lifted(victims, victims->forced, plan);
    list_lifted(victims, victims->optional, plan);
}
