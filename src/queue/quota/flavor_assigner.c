/* flavor_assigner.c - picks a flavor from each resource group for each pod set of one job.
 *
 * Follows Kueue's pkg/scheduler/flavorassigner. The sets choose in their order, and each is graded
 * on its own request plus what the earlier ones have taken. */
#include "queue/quota/assignment.h"

/* Kueue's granularMode. */
typedef struct {
    PreemptionMode mode;
    int32_t borrowing_level;
} GranularMode;

/* The last search for one resource's victims. */
typedef struct {
    FlavorRequest request;
    Targets targets;
} OracleAnswer;

/* The result of trying one flavor for the requested resources of its group. */
typedef struct {
    GranularMode worst;
    int32_t borrowing_level; /* the highest */
    FlavorMask flavor;
} FlavorAttempt;

typedef struct {
    AssignmentTerms terms;
    QuotaNode *queue;
    FlavorMask *chosen, *walked; /* by slot */
    FlavorRequest *requests;     /* of the slots that have their flavor */
    size_t request_count;
    int32_t borrowing_level;
    OracleAnswer oracle;
} FlavorAssigner;

/* Follows PreemptionOracle.SimulatePreemption. */
static GranularMode simulate_preemption(FlavorAssigner *assigner, FlavorRequest request)
{
    QuotaNode *queue = assigner->queue;
    Targets targets = preemption_targets(queue, assigner->terms.job, (FlavorRequests){&request, 1},
                                         assigner->terms.arena);
    assigner->oracle = (OracleAnswer){request, targets};
    GranularMode result = {.mode = targets.count ? MODE_RECLAIM : MODE_NO_CANDIDATES};
    for (size_t i = 0; i < targets.count; i++)
        if (targets.at[i]->state->queue == queue)
            result.mode = MODE_PREEMPT;
    usage_simulate_removals(targets, true);
    usage_update_overlaps(queue->tree);
    result.borrowing_level = resource_node_borrowing_level(request.resource_node, request.amount);
    usage_simulate_removals(targets, false);
    usage_update_overlaps(queue->tree);
    return result;
}

static void note_excess(GString *why, const ResourceNode *resource_node, int64_t earlier,
                        int64_t own, int64_t most)
{
    Sym resource = resource_node->resource;
    note_reason(why, "insufficient quota for %s in flavor %s, ", resource, resource_node->flavor);
    if (earlier > 0)
        g_string_append_printf(why, "previously considered podsets requests (%s) + current podset ",
                               amount_quantity(resource, earlier).text);
    g_string_append_printf(why, "request (%s) > maximum capacity (%s)",
                           amount_quantity(resource, own).text,
                           amount_quantity(resource, most).text);
}

/* Follows fitsResourceQuota. */
static GranularMode fits_resource_quota(FlavorAssigner *assigner, ResourceNode *resource_node,
                                        int64_t own)
{
    GString *why = assigner->terms.why;
    Sym resource = resource_node->resource;
    int64_t earlier = requests_amount((FlavorRequests){assigner->requests, assigner->request_count},
                                      resource_node);
    int64_t amount = amount_add(earlier, own);
    Sum most = resource_node_potential_available(resource_node),
        unused = resource_node_available(resource_node, USAGE_CHARGED);
    if (amount > most) {
        if (why)
            note_excess(why, resource_node, earlier, own, (int64_t)most);
        return (GranularMode){MODE_NO_FIT, 0};
    }
    if (amount <= unused)
        return (GranularMode){MODE_FIT, resource_node_borrowing_level(resource_node, amount)};
    if (why)
        note_reason(why, "insufficient unused quota for %s in flavor %s, %s more needed", resource,
                    resource_node->flavor,
                    amount_quantity(resource, amount - (int64_t)unused).text);
    return reach_may_preempt_for(resource_node, amount)
               ? simulate_preemption(assigner, (FlavorRequest){resource_node, amount, true})
               : (GranularMode){MODE_NO_FIT, 0};
}

/* Follows isPreferred. */
static bool is_preferred(const QuotaSpec *spec, GranularMode a, GranularMode b)
{
    bool both_viable = a.mode > MODE_NO_CANDIDATES && b.mode > MODE_NO_CANDIDATES;
    bool by_level = a.mode == b.mode || (spec->prefers_preempting && both_viable);
    if (by_level && a.borrowing_level != b.borrowing_level)
        return a.borrowing_level < b.borrowing_level;
    return a.mode > b.mode;
}

static void try_resource(FlavorAssigner *assigner, const ResourceGroup *group, Amount asked,
                         FlavorAttempt *attempt)
{
    if (!syms_contain(group->resources, asked.resource))
        return;
    ResourceNode *resource_node =
        quota_node_resource(assigner->queue, first_flavor(group, attempt->flavor), asked.resource);
    GranularMode result = fits_resource_quota(assigner, resource_node, asked.value);
    attempt->borrowing_level = MAX(attempt->borrowing_level, result.borrowing_level);
    if (is_preferred(assigner->queue->spec, attempt->worst, result))
        attempt->worst = result;
}

static FlavorAttempt try_flavor(FlavorAssigner *assigner, const GroupRequest *request, size_t index)
{
    const QuotaSet *set = &request->job->sets.at[request->set];
    FlavorAttempt attempt = {.worst = {MODE_FIT, 0}, .flavor = flavor_bit(index)};
    FOR_EACH (asked, set->request) {
        int64_t amount = amount_for_count(set, asked->value, assigner->terms.count);
        try_resource(assigner, request->group, (Amount){asked->resource, amount}, &attempt);
    }
    FOR_EACH (resource, set->zero_requests)
        try_resource(assigner, request->group, (Amount){*resource, 0}, &attempt);
    return attempt;
}

/* No node could bear the labels of this flavor and of one that the set has already. */
static bool conflicts_with_chosen(const FlavorAssigner *assigner, const GroupRequest *request,
                                  size_t index)
{
    Sym flavor = request->group->flavors.at[index].flavor;
    GroupRequest earlier = {request->job, request->set, assigner->queue->spec->groups.at};
    for (; earlier.group != request->group; earlier.group++) {
        FlavorMask chosen = assigner->chosen[slot_of(&earlier)];
        Sym other = chosen ? first_flavor(earlier.group, chosen) : NULL;
        if (other && flavors_conflict(assigner->terms.quota, flavor, other)) {
            note_reason(assigner->terms.why, "the nodeLabels of flavors %s and %s conflict", other,
                        flavor);
            return true;
        }
    }
    return false;
}

/* The opposite of shouldTryNextFlavor. */
static bool stops_search(const QuotaSpec *spec, GranularMode result)
{
    if (result.mode <= MODE_NO_CANDIDATES || (result.borrowing_level > 0 && spec->passes_borrowing))
        return false;
    return result.mode == MODE_FIT || !spec->passes_preempting;
}

/* Follows findFlavorForPodSets. */
static FlavorAttempt find_flavor(FlavorAssigner *assigner, const GroupRequest *request)
{
    const AssignmentTerms *terms = &assigner->terms;
    const QuotaSpec *spec = assigner->queue->spec;
    size_t slot = slot_of(request);
    FlavorMask left = UINT64_MAX >> (64 - request->group->flavors.count);
    left &= ~(terms->closed ? terms->closed[slot] : 0) & ~(terms->walked ? terms->walked[slot] : 0);
    FlavorAttempt best = {0};
    while (left) {
        size_t index = (size_t)__builtin_ctzll(left);
        left &= ~flavor_bit(index);
        if (!flavor_is_open(terms->quota, request, index, terms->why) ||
            conflicts_with_chosen(assigner, request, index))
            continue;
        FlavorAttempt attempt = try_flavor(assigner, request, index);
        if (stops_search(spec, attempt.worst)) {
            assigner->walked[slot] = left ? flavor_bit(index + 1) - 1 : 0;
            return attempt;
        }
        if (is_preferred(spec, attempt.worst, best.worst))
            best = attempt;
    }
    return best;
}

static void take_flavor(FlavorAssigner *assigner, const GroupRequest *request,
                        const FlavorAttempt *attempt)
{
    const QuotaSet *set = &request->job->sets.at[request->set];
    Sym flavor = first_flavor(request->group, attempt->flavor);
    assigner->chosen[slot_of(request)] = attempt->flavor;
    assigner->borrowing_level = MAX(assigner->borrowing_level, attempt->borrowing_level);
    FOR_EACH (asked, set->request)
        if (syms_contain(request->group->resources, asked->resource))
            requests_add(assigner->requests, &assigner->request_count,
                         quota_node_resource(assigner->queue, flavor, asked->resource),
                         amount_for_count(set, asked->value, assigner->terms.count));
}

static size_t length_of(const GString *why)
{
    return why ? why->len : 0;
}

static bool assign_groups(FlavorAssigner *assigner, size_t set)
{
    const QuotaJob *job = assigner->terms.job;
    GString *why = assigner->terms.why;
    FOR_EACH (group, assigner->queue->spec->groups) {
        if (!group_is_requested(group, &job->sets.at[set]))
            continue;
        GroupRequest request = {job, set, group};
        size_t known = length_of(why);
        FlavorAttempt attempt = find_flavor(assigner, &request);
        if (attempt.worst.mode == MODE_NO_FIT)
            return false;
        if (why && attempt.worst.mode == MODE_FIT)
            g_string_truncate(why, known);
        take_flavor(assigner, &request, &attempt);
    }
    return true;
}

/* A set that fails keeps no flavors, so its walk begins anew. */
static bool assign_set(FlavorAssigner *assigner, size_t set)
{
    const QuotaJob *job = assigner->terms.job;
    GString *why = assigner->terms.why;
    size_t known = length_of(why);
    bool has_flavors =
        queue_covers(assigner->queue, &job->sets.at[set], why) && assign_groups(assigner, set);
    if (job->sets.count > 1 && length_of(why) > known)
        name_set_in_reasons(why, known, job->sets.at[set].name);
    for (size_t slot = set; !has_flavors && slot < slot_count(job); slot += job->sets.count)
        assigner->walked[slot] = 0;
    return has_flavors;
}

/* Under one cohort, a request that is available within the queue's own quota bears on no search. */
static bool oracle_has_answered(const FlavorAssigner *assigner, FlavorRequests requests)
{
    const FlavorRequest *answered = &assigner->oracle.request;
    if (assigner->terms.quota->reference || assigner->queue->depth > 1)
        return false;
    FOR_EACH (request, requests)
        if ((request->resource_node != answered->resource_node ||
             request->amount != answered->amount) &&
            (request->needs_preemption ||
             resource_node_lowest_fit(request->resource_node, request->amount) !=
                 request->resource_node))
            return false;
    return true;
}

static void find_targets(const FlavorAssigner *assigner, FlavorAssignment *assignment)
{
    assignment->mode = MODE_FIT;
    if (!requests_need_preemption(assignment->requests))
        return;
    assignment->targets = oracle_has_answered(assigner, assignment->requests)
                              ? assigner->oracle.targets
                              : preemption_targets(assigner->queue, assigner->terms.job,
                                                   assignment->requests, assigner->terms.arena);
    assignment->mode = assignment->targets.count ? MODE_PREEMPT : MODE_NO_CANDIDATES;
}

FlavorAssignment assign_once(const AssignmentTerms *terms)
{
    const QuotaJob *job = terms->job;
    size_t slots = slot_count(job), set = 0;
    FlavorMask *masks = ARENA_NEW(terms->arena, FlavorMask, 2 * slots);
    FlavorAssigner assigner = {*terms, job->state->queue, masks, masks + slots,
                               .requests = requests_new(job, terms->arena)};
    usage_update_overlaps(assigner.queue->tree);
    while (set < job->sets.count && assign_set(&assigner, set))
        set++;
    FlavorAssignment assignment = {
        .count = terms->count, .chosen = assigner.chosen, .walked = assigner.walked};
    if (set < job->sets.count)
        return assignment;
    assignment.borrowing_level = assigner.borrowing_level;
    assignment.requests = (FlavorRequests){assigner.requests, assigner.request_count};
    find_targets(&assigner, &assignment);
    return assignment;
}

static Labels flavors_of_chosen(Quota *quota, const QuotaJob *job, size_t index,
                                const FlavorMask *chosen)
{
    const QuotaSet *set = &job->sets.at[index];
    Label *flavors =
        ARENA_NEW(quota->scratch, Label, set->request.count + set->zero_requests.count);
    size_t count = 0;
    for (size_t slot = index; slot < slot_count(job); slot += job->sets.count) {
        const ResourceGroup *group = slot_request(job, slot).group;
        FOR_EACH (resource, group->resources)
            if (amounts_get(set->request, *resource) > 0 ||
                syms_contain(set->zero_requests, *resource))
                flavors[count++] = (Label){*resource, first_flavor(group, chosen[slot])};
    }
    return labels_share(quota->pool, flavors, count);
}

QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment)
{
    arena_reset(quota->scratch);
    Labels *by_set = ARENA_NEW(quota->scratch, Labels, job->sets.count);
    for (size_t set = 0; set < job->sets.count; set++)
        by_set[set] = flavors_of_chosen(quota, job, set, assignment->chosen);
    JobState *state = job->state;
    state->offered = flavors_share(quota->pool, by_set, job->sets.count);
    state->offered_count = assignment->count;
    return (QuotaOffer){state->queue->name, state->offered, assignment->count,
                        assignment->targets.at, assignment->targets.count};
}
