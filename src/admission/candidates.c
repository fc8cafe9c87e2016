#include "admission/candidates.h"

#include "admission/part_release.h"
#include "model/node_table.h"
#include "state/victim_rank.h"
#include "state/workload_ops.h"

void candidate_set_lifted(VictimCandidate *candidate, bool lifted)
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
    candidate_set_lifted(candidate, false);
    g_ptr_array_unref(((VictimCandidate *)candidate)->pods);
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
        FOR_EACH_IN (VictimCandidate, candidate, victims->forced)
            candidate_set_lifted(candidate, true);
        victim_index_free(victims->index);
    }
    g_ptr_array_unref(victims->forced);
    g_clear_pointer(&victims->gathered, g_hash_table_unref);
    g_free(victims);
}

static VictimCandidate *find(const GPtrArray *candidates, const Binding *binding, Holding holding)
{
    FOR_EACH_IN (VictimCandidate, candidate, candidates)
        if (candidate->binding == binding && candidate->holding == holding && !candidate->group)
            return candidate;
    return NULL;
}

static VictimCandidate *add(GPtrArray *candidates, Binding *binding, Holding holding,
                            QuotaJob *group)
{
    VictimCandidate *candidate = g_new(VictimCandidate, 1);
    *candidate = (VictimCandidate){binding, holding, group, .pods = g_ptr_array_new()};
    g_ptr_array_add(candidates, candidate);
    PodState state = holding == HOLDING_RUNNING ? POD_RUNNING : POD_TERMINATING;
    if (holding == HOLDING_RESERVED)
        g_ptr_array_extend(candidate->pods, binding->admission.reservation->room, NULL, NULL);
    else if (group)
        part_gather_pods(group, state, candidate->pods);
    else
        FOR_EACH_WORK (work, binding)
            FOR_EACH_POD (pod, work)
                if (pod->state == state && pod->bound) /* not of a group that is lifted already */
                    g_ptr_array_add(candidate->pods, pod);
    return candidate;
}

static bool may_take(const Victims *victims, const Binding *other, Holding holding)
{
    if (other == victims->binding || other->spec.ops->per_node)
        return false;
    const QuotaJob *holder =
        holding == HOLDING_RESERVED ? other->admission.quota_asked : admission_holder(other);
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
        Holding holding = job->evicted                                        ? HOLDING_VACATING
                          : job == binding_of_job(job)->admission.quota_asked ? HOLDING_RESERVED
                                                                              : HOLDING_RUNNING;
        if (holding != HOLDING_VACATING && binding_of_job(job) == victims->binding)
            return false;
        bool is_group = holding != HOLDING_RESERVED && binding_of_job(job)->admission.parts;
        add(victims->forced, binding_of_job(job), holding, is_group ? job : NULL);
    }
    /* Quota does not know of the plans that count on a victim for its room alone. */
    for (size_t i = 0; i < offer->victim_count; i++) {
        const VictimCandidate *victim = g_ptr_array_index(victims->forced, i);
        Binding *claimer =
            victim->holding == HOLDING_RUNNING ? victim->binding->admission.claimed_by : NULL;
        if (!claimer || find(victims->forced, claimer, HOLDING_RESERVED))
            continue;
        if (!may_take(victims, claimer, HOLDING_RESERVED))
            return false;
        add(victims->forced, claimer, HOLDING_RESERVED, NULL);
    }
    FOR_EACH_IN (VictimCandidate, candidate, victims->forced)
        candidate_set_lifted(candidate, true);
    return true;
}

static void *holding_key(Binding *binding, Holding holding)
{
    return (char *)binding + holding;
}

static Holding holding_of(const Pod *pod)
{
    return pod->state == POD_RUNNING    ? HOLDING_RUNNING
           : pod->state == POD_RESERVED ? HOLDING_RESERVED
                                        : HOLDING_VACATING;
}

static VictimCandidate *gather(Victims *victims, Binding *other, Holding holding);

static VictimCandidate *add_optional(Victims *victims, Binding *other, Holding holding)
{
    if (find(victims->forced, other, holding) ||
        (holding == HOLDING_RUNNING && parts_are_claimed(other, NULL)) ||
        (holding != HOLDING_VACATING &&
         (binding_priority(other) > victims->top || !may_take(victims, other, holding))))
        return NULL;
    Binding *claimer = holding == HOLDING_RUNNING ? other->admission.claimed_by : NULL;
    VictimCandidate *claim = claimer ? gather(victims, claimer, HOLDING_RESERVED) : NULL;
    if (claimer && !claim && !find(victims->forced, claimer, HOLDING_RESERVED))
        return NULL;
    VictimCandidate *candidate = add(victims->optional, other, holding, NULL);
    candidate->claimer = claim;
    if (claim)
        claim->claims = true;
    return candidate;
}

/* Makes it an optional candidate, if it may be one and is none yet. */
static VictimCandidate *gather(Victims *victims, Binding *other, Holding holding)
{
    void *key = holding_key(other, holding), *candidate;
    if (!g_hash_table_lookup_extended(victims->gathered, key, NULL, &candidate))
        g_hash_table_insert(victims->gathered, key,
                            candidate = add_optional(victims, other, holding));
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
    return ((runs || other->counts.terminating > 0) && may_take(victims, other, HOLDING_RUNNING)) ||
           (other->admission.reservation && may_take(victims, other, HOLDING_RESERVED));
}

static bool gather_holdings(Victims *victims, Binding *other)
{
    if (other->admission.reservation)
        gather(victims, other, HOLDING_RESERVED);
    if (other->counts.bound > 0)
        gather(victims, other, HOLDING_RUNNING);
    return false;
}

static void gather_all(Victims *victims)
{
    visit_up_to_top(victims, gather_holdings);
    LINKS_FOR_EACH (other, victims->engine->fleet.vacating, Binding, as_vacating)
        gather(victims, other, HOLDING_VACATING);
}

bool candidate_has_pods_in(const VictimCandidate *candidate, const Cluster *cluster)
{
    FOR_EACH_IN (const Pod, pod, candidate->pods)
        if (pod->work->cluster == cluster)
            return true;
    return false;
}

/* A reservation above the cut is spared before the rest, and with it the victims that it counts on.
 */
static bool goes_below_cut(const Victims *victims, const VictimCandidate *candidate)
{
    const VictimCandidate *claim =
        candidate->holding == HOLDING_RESERVED ? candidate : candidate->claimer;
    return !claim ||
           victim_index_has_reached(victims->index, victim_rank_of_reserved(claim->binding));
}

/* Whether it fits without the gathered that have pods in this member, or with NULL in any. */
static bool gathered_are_enough(Victims *victims, const Cluster *cluster)
{
    FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
        candidate_set_lifted(candidate,
                             candidate->holding == HOLDING_VACATING ||
                                 (goes_below_cut(victims, candidate) &&
                                  (!cluster || candidate_has_pods_in(candidate, cluster))));
    return victims->fits(victims->context);
}

/* Gathers as few as give the same victims as all would, within this member or with NULL in all. */
static void gather_indexed(Victims *victims, const Cluster *cluster)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    while (victims->optional->len == 0 || !gathered_are_enough(victims, cluster)) {
        FOR_EACH_IN (VictimCandidate, candidate, victims->optional)
            candidate_set_lifted(candidate, false);
        g_ptr_array_set_size(pods, 0);
        if (!victim_index_extend(victims->index, cluster, pods))
            break;
        FOR_EACH_IN (Pod, pod, pods)
            gather(victims, pod->work->binding, holding_of(pod));
    }
}

/* The index does not know that the victims of such a reservation have become free to take. */
static bool displaces_by_force(const Victims *victims)
{
    FOR_EACH_IN (const VictimCandidate, candidate, victims->forced)
        if (candidate->holding == HOLDING_RESERVED)
            return true;
    return false;
}

bool candidates_gather(Victims *victims, bool was_promised)
{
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
    return true;
}

void candidates_gather_by_member(Victims *victims, int64_t top_priority)
{
    if (!victims->index)
        return;
    victim_index_lower_top(victims->index, top_priority);
    FOR_EACH_IN (Cluster, cluster, victims->engine->fleet.clusters)
        if (cluster->table->bound > 0)
            gather_indexed(victims, cluster);
}
