/* flavor_assigner.c - picks a flavor from each resource group for one job.
 *
 * Follows Kueue's pkg/scheduler/flavorassigner. */
#include "queue/quota/cache.h"

#include <string.h>

/* Kueue's granularMode. */
typedef struct {
    PreemptionMode mode;
    int32_t borrowing_level;
} GranularMode;

/* The last search for one resource's victims. */
typedef struct {
    const ResourceNode *resource_node;
    Targets targets;
} OracleAnswer;

typedef struct {
    const Quota *quota;
    QuotaNode *queue;
    const QuotaJob *job;
    Arena *arena;
    GString *why;
    Syms passed;             /* flavors that are left out */
    FlavorRequest *requests; /* of the groups that have their flavor */
    size_t request_count;
    FlavorRequest *attempt; /* of the flavor that is being tried */
    OracleAnswer *oracle;
} FlavorAssigner;

/* The result of trying one flavor for the requested resources of its group. */
typedef struct {
    GranularMode worst;
    int32_t borrowing_level; /* the highest */
    size_t request_count;
} FlavorAttempt;

static const ResourceFlavor *flavor_named(const Quota *quota, Sym name)
{
    const Object *object = g_hash_table_lookup(quota->flavors, name);
    return object ? object->spec : NULL;
}

/* A requirement on a label that the flavor does not set is left to the nodes. */
static bool term_accepts(const NodeTerm *term, Labels labels)
{
    FOR_EACH (requirement, term->labels) {
        Sym value = labels_get(labels, requirement->key);
        if (value && !requirement_holds(requirement, value))
            return false;
    }
    return true;
}

static bool labels_agree(Labels a, Labels b)
{
    FOR_EACH (label, a) {
        Sym value = labels_get(b, label->key);
        if (value && value != label->value)
            return false;
    }
    return true;
}

static bool rules_accept(const NodeRules *rules, Labels labels)
{
    bool accepted = rules->affinity.required.count == 0;
    FOR_EACH (term, rules->affinity.required)
        accepted |= term_accepts(term, labels);
    return accepted && labels_agree(rules->node_selector, labels);
}

bool flavors_conflict(const Quota *quota, Sym a, Sym b)
{
    return !labels_agree(flavor_named(quota, a)->node_labels, flavor_named(quota, b)->node_labels);
}

/* Follows checkFlavorForPodSets. */
static bool flavor_suits_set(const FlavorAssigner *assigner, Sym name, const NodeRules *rules)
{
    const ResourceFlavor *flavor = flavor_named(assigner->quota, name);
    FOR_EACH (taint, flavor->node_taints) {
        if ((taint->effect & EFFECTS_HARD) && !tolerations_find(rules->tolerations, taint) &&
            !tolerations_find(flavor->tolerations, taint)) {
            note_reason(assigner->why, "untolerated taint %s%s%s:%s in flavor %s", taint->key,
                        *taint->value ? "=" : "", taint->value, effect_name(taint->effect), name);
            return false;
        }
    }
    if (!rules_accept(rules, flavor->node_labels)) {
        note_reason(assigner->why, "flavor %s doesn't match node affinity", name);
        return false;
    }
    for (size_t i = 0; i < assigner->request_count; i++) {
        Sym chosen = assigner->requests[i].resource_node->flavor;
        if (flavors_conflict(assigner->quota, name, chosen)) {
            note_reason(assigner->why, "the nodeLabels of flavors %s and %s conflict", chosen,
                        name);
            return false;
        }
    }
    return true;
}

/* All the pod sets of a job get the same flavors. */
static bool flavor_matches(const FlavorAssigner *assigner, Sym name)
{
    bool suits = flavor_suits_set(assigner, name, assigner->job->rules);
    FOR_EACH (rules, assigner->job->further_rules)
        suits = suits && flavor_suits_set(assigner, name, *rules);
    return suits;
}

bool flavor_is_open_to(const Quota *quota, const ResourceGroup *group, Sym flavor,
                       const QuotaJob *job)
{
    FOR_EACH (asked, job->request) {
        Sym required = labels_get(job->required, asked->resource);
        if (required && required != flavor && syms_contain(group->resources, asked->resource))
            return false;
    }
    return flavor_matches(&(FlavorAssigner){.quota = quota, .job = job}, flavor);
}

/* Follows PreemptionOracle.SimulatePreemption. */
static GranularMode simulate_preemption(const FlavorAssigner *assigner,
                                        const FlavorRequest *request)
{
    QuotaNode *queue = assigner->queue;
    Targets targets =
        preemption_targets(queue, assigner->job, (FlavorRequests){request, 1}, assigner->arena);
    *assigner->oracle = (OracleAnswer){request->resource_node, targets};
    GranularMode result = {.mode = targets.count ? MODE_RECLAIM : MODE_NO_CANDIDATES};
    for (size_t i = 0; i < targets.count; i++)
        if (targets.at[i]->state->queue == queue)
            result.mode = MODE_PREEMPT;
    usage_simulate_removals(targets, true);
    usage_update_overlaps(queue->tree);
    result.borrowing_level = resource_node_borrowing_level(request->resource_node, request->amount);
    usage_simulate_removals(targets, false);
    usage_update_overlaps(queue->tree);
    return result;
}

/* Follows fitsResourceQuota. */
static GranularMode fits_resource_quota(const FlavorAssigner *assigner, FlavorRequest *request)
{
    const ResourceNode *resource_node = request->resource_node;
    Sym resource = resource_node->resource;
    Sum most = resource_node_potential_available(resource_node),
        unused = resource_node_available(resource_node, USAGE_CHARGED);
    if (request->amount > most) {
        if (assigner->why)
            note_reason(
                assigner->why,
                "insufficient quota for %s in flavor %s, request (%s) > maximum capacity (%s)",
                resource, resource_node->flavor, amount_quantity(resource, request->amount).text,
                amount_quantity(resource, (int64_t)most).text);
        return (GranularMode){MODE_NO_FIT, 0};
    }
    if (request->amount <= unused)
        return (GranularMode){MODE_FIT,
                              resource_node_borrowing_level(resource_node, request->amount)};
    request->needs_preemption = true;
    if (assigner->why)
        note_reason(assigner->why, "insufficient unused quota for %s in flavor %s, %s more needed",
                    resource, resource_node->flavor,
                    amount_quantity(resource, request->amount - (int64_t)unused).text);
    return reach_may_preempt_for(resource_node, request->amount)
               ? simulate_preemption(assigner, request)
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

static FlavorAttempt try_flavor(const FlavorAssigner *assigner, const ResourceGroup *group,
                                Sym flavor)
{
    const QuotaJob *job = assigner->job;
    FlavorAttempt attempt = {.worst = {MODE_FIT, 0}};
    FOR_EACH (asked, job->request) {
        if (!syms_contain(group->resources, asked->resource))
            continue;
        Sym required = labels_get(job->required, asked->resource);
        if (required && required != flavor)
            return (FlavorAttempt){0};
        FlavorRequest *request = &assigner->attempt[attempt.request_count++];
        *request = (FlavorRequest){quota_node_resource(assigner->queue, flavor, asked->resource),
                                   asked->value, false};
        GranularMode result = fits_resource_quota(assigner, request);
        attempt.borrowing_level = MAX(attempt.borrowing_level, result.borrowing_level);
        if (is_preferred(assigner->queue->spec, attempt.worst, result))
            attempt.worst = result;
    }
    return attempt;
}

/* The opposite of shouldTryNextFlavor. */
static bool stops_search(const QuotaSpec *spec, GranularMode result)
{
    if (result.mode <= MODE_NO_CANDIDATES || (result.borrowing_level > 0 && spec->passes_borrowing))
        return false;
    return result.mode == MODE_FIT || !spec->passes_preempting;
}

/* Follows findFlavorForPodSets. */
static FlavorAttempt find_flavor_for_group(FlavorAssigner *assigner, const ResourceGroup *group)
{
    const QuotaSpec *spec = assigner->queue->spec;
    FlavorAttempt best = {0};
    FOR_EACH (flavor, group->flavors) {
        if (syms_contain(assigner->passed, flavor->flavor) ||
            !flavor_matches(assigner, flavor->flavor))
            continue;
        FlavorAttempt attempt = try_flavor(assigner, group, flavor->flavor);
        bool ends = stops_search(spec, attempt.worst);
        if (ends || is_preferred(spec, attempt.worst, best.worst)) {
            best = attempt;
            memcpy(assigner->requests + assigner->request_count, assigner->attempt,
                   attempt.request_count * sizeof(FlavorRequest));
        }
        if (ends)
            break;
    }
    assigner->request_count += best.request_count;
    return best;
}

bool group_is_requested(const ResourceGroup *group, Amounts request)
{
    FOR_EACH (asked, request)
        if (syms_contain(group->resources, asked->resource))
            return true;
    return false;
}

bool queue_covers(const QuotaNode *queue, Amounts request, GString *why)
{
    FOR_EACH (asked, request) {
        bool covered = asked->resource == SYM_PODS || asked->value == 0;
        FOR_EACH (group, queue->spec->groups)
            covered |= syms_contain(group->resources, asked->resource);
        if (!covered) {
            note_reason(why, "resource %s unavailable", asked->resource);
            return false;
        }
    }
    return true;
}

/* Under one cohort, a request that is available within the queue's own quota bears on no search. */
static bool oracle_has_answered(const FlavorAssigner *assigner, FlavorRequests requests)
{
    if (assigner->quota->reference || assigner->queue->depth > 1)
        return false;
    FOR_EACH (request, requests)
        if (request->resource_node != assigner->oracle->resource_node &&
            (request->needs_preemption ||
             resource_node_lowest_fit(request->resource_node, request->amount) !=
                 request->resource_node))
            return false;
    return true;
}

static FlavorAssignment assign_except(Quota *quota, const QuotaJob *job, Syms passed, Arena *arena,
                                      GString *why)
{
    QuotaNode *queue = job->state->queue;
    FlavorAssigner assigner = {quota,
                               queue,
                               job,
                               arena,
                               why,
                               passed,
                               .requests = ARENA_NEW(arena, FlavorRequest, job->request.count),
                               .attempt = ARENA_NEW(arena, FlavorRequest, job->request.count),
                               .oracle = &(OracleAnswer){0}};
    if (!queue_covers(queue, job->request, why))
        return (FlavorAssignment){0};
    usage_update_overlaps(queue->tree);
    FlavorAssignment assignment = {.mode = MODE_FIT};
    FOR_EACH (group, queue->spec->groups) {
        if (!group_is_requested(group, job->request))
            continue;
        size_t known = why ? why->len : 0;
        FlavorAttempt attempt = find_flavor_for_group(&assigner, group);
        if (attempt.worst.mode == MODE_NO_FIT)
            return (FlavorAssignment){0};
        if (why && attempt.worst.mode == MODE_FIT)
            g_string_truncate(why, known);
        assignment.borrowing_level = MAX(assignment.borrowing_level, attempt.borrowing_level);
    }
    assignment.requests = (FlavorRequests){assigner.requests, assigner.request_count};
    if (!requests_fit(assignment.requests, USAGE_CHARGED)) {
        assignment.targets = oracle_has_answered(&assigner, assignment.requests)
                                 ? assigner.oracle->targets
                                 : preemption_targets(queue, job, assignment.requests, arena);
        assignment.mode = assignment.targets.count ? MODE_PREEMPT : MODE_NO_CANDIDATES;
    }
    return assignment;
}

FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why)
{
    return assign_except(quota, job, (Syms){0}, arena, why);
}

static Sym flavor_of_group(const FlavorAssignment *assignment, const ResourceGroup *group)
{
    FOR_EACH (request, assignment->requests)
        if (syms_contain(group->resources, request->resource_node->resource))
            return request->resource_node->flavor;
    return NULL;
}

bool assign_next_flavors(Quota *quota, const QuotaJob *job, FlavorAssignment *assignment,
                         GPtrArray *passed)
{
    ResourceGroups groups = job->state->queue->spec->groups;
    for (size_t i = groups.count; i-- > 0;) {
        const ResourceGroup *group = &groups.at[i];
        Sym tried = group->flavors.count > 1 ? flavor_of_group(assignment, group) : NULL;
        if (!tried)
            continue;
        g_ptr_array_add(passed, (void *)tried);
        FlavorAssignment next = assign_except(
            quota, job, (Syms){(const Sym *)passed->pdata, passed->len}, quota->cycle_arena, NULL);
        if (assignment_is_viable(&next)) {
            *assignment = next;
            return true;
        }
        /* This group starts over, beside the next flavor of an earlier one. */
        FOR_EACH (flavor, group->flavors)
            g_ptr_array_remove_fast(passed, (void *)flavor->flavor);
    }
    return false;
}

QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment)
{
    size_t count = assignment->requests.count;
    g_autofree Label *flavors = g_new(Label, count);
    for (size_t i = 0; i < count; i++) {
        const ResourceNode *resource_node = assignment->requests.at[i].resource_node;
        flavors[i] = (Label){resource_node->resource, resource_node->flavor};
    }
    job->state->offered = labels_share(quota->pool, flavors, count);
    return (QuotaOffer){job->state->queue->name, job->state->offered, assignment->targets.at,
                        assignment->targets.count};
}

static bool names_flavor(Labels flavors, size_t count, Sym name)
{
    for (size_t i = 0; i < count; i++)
        if (flavors.at[i].value == name)
            return true;
    return false;
}

ResourceFlavor quota_flavors_combined(Quota *quota, Labels flavors)
{
    ResourceFlavor all = {0};
    g_autoptr(GArray) tolerations = g_array_new(FALSE, FALSE, sizeof(Toleration));
    for (size_t i = 0; i < flavors.count; i++) {
        const ResourceFlavor *flavor = flavor_named(quota, flavors.at[i].value);
        if (!flavor || names_flavor(flavors, i, flavors.at[i].value))
            continue;
        FOR_EACH (label, flavor->node_labels)
            all.node_labels = labels_with(quota->pool, all.node_labels, label->key, label->value);
        FOR_EACH (taint, flavor->node_taints)
            all.node_taints = taints_with(quota->pool, all.node_taints, *taint);
        g_array_append_vals(tolerations, flavor->tolerations.at, flavor->tolerations.count);
    }
    all.tolerations =
        (Tolerations)LIST_SHARE(quota->pool, (Toleration *)tolerations->data, tolerations->len);
    return all;
}

Syms quota_checks(Quota *quota, Sym cluster_queue, Labels flavors)
{
    const QuotaNode *queue = queue_named(quota, cluster_queue);
    if (!queue)
        return (Syms){0};
    arena_reset(quota->scratch);
    Sym *checks = ARENA_NEW(quota->scratch, Sym, queue->spec->checks.count);
    size_t count = 0;
    FOR_EACH (rule, queue->spec->checks) {
        bool applies = rule->flavors.count == 0;
        FOR_EACH (name, rule->flavors)
            applies |= names_flavor(flavors, flavors.count, *name);
        if (applies && !syms_contain((Syms){checks, count}, rule->check))
            checks[count++] = rule->check;
    }
    return (Syms)LIST_SHARE(quota->pool, checks, count);
}
