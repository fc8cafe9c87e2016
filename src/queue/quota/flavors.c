/* flavors.c - picks a flavor from each resource group for one job.
 * Follows Kueue's pkg/scheduler/flavorassigner. */
#include "queue/quota/cache.h"

#include <string.h>

typedef struct {
    FlavorGrade grade;
    int32_t borrow_level;
} Verdict;

typedef struct {
    Quota *quota;
    QuotaNode *queue;
    const QuotaJob *job;
    Arena *arena;
    GString *why;
    Demand *demands; /* of the groups that have their flavor */
    size_t demand_count;
    Demand *trial; /* of the flavor that is being graded */
} Assignor;

/* A flavor, graded for the requested resources of its group. */
typedef struct {
    Verdict worst;
    int32_t borrow_level; /* the highest */
    size_t demand_count;
} Trial;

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

static bool suits(const Assignor *assignor, Sym name)
{
    const ResourceFlavor *flavor = flavor_named(assignor->quota, name);
    const NodeRules *rules = assignor->job->rules;
    FOR_EACH (taint, flavor->node_taints) {
        if ((taint->effect & EFFECTS_HARD) && !tolerations_find(rules->tolerations, taint) &&
            !tolerations_find(flavor->tolerations, taint)) {
            note_reason(assignor->why, "untolerated taint %s%s%s:%s in flavor %s", taint->key,
                        *taint->value ? "=" : "", taint->value, effect_name(taint->effect), name);
            return false;
        }
    }
    if (!rules_accept(rules, flavor->node_labels)) {
        note_reason(assignor->why, "flavor %s doesn't match node affinity", name);
        return false;
    }
    for (size_t i = 0; i < assignor->demand_count; i++) {
        Sym chosen = assignor->demands[i].resource_node->flavor;
        if (!labels_agree(flavor->node_labels,
                          flavor_named(assignor->quota, chosen)->node_labels)) {
            note_reason(assignor->why, "the nodeLabels of flavors %s and %s conflict", chosen,
                        name);
            return false;
        }
    }
    return true;
}

static bool may_preempt_for(const Assignor *assignor, const Demand *demand)
{
    const ResourceNode *holding = resource_node_holding(demand->resource_node, demand->amount);
    return demand->amount <= demand->resource_node->nominal || (holding && holding->parent) ||
           assignor->queue->spec->while_borrowing != PREEMPT_NEVER;
}

static Verdict grade_with_victims(const Assignor *assignor, const Demand *demand)
{
    QuotaNode *queue = assignor->queue;
    Victims victims = victims_find(queue, assignor->job, (Demands){demand, 1}, assignor->arena);
    Verdict verdict = {.grade = victims.count ? GRADE_RECLAIM : GRADE_BLOCKED};
    for (size_t i = 0; i < victims.count; i++)
        if (victims.at[i]->state->queue == queue)
            verdict.grade = GRADE_PREEMPT;
    ledger_suppose_all_absent(victims, true);
    ledger_balance(queue->tree);
    verdict.borrow_level = resource_node_borrow_level(demand->resource_node, demand->amount);
    ledger_suppose_all_absent(victims, false);
    ledger_balance(queue->tree);
    return verdict;
}

static Verdict grade_demand(const Assignor *assignor, Demand *demand)
{
    const ResourceNode *resource_node = demand->resource_node;
    Sym resource = resource_node->resource;
    Sum most = resource_node_most(resource_node), unused = resource_node_free(resource_node);
    if (demand->amount > most) {
        if (assignor->why)
            note_reason(
                assignor->why,
                "insufficient quota for %s in flavor %s, request (%s) > maximum capacity (%s)",
                resource, resource_node->flavor, amount_quantity(resource, demand->amount).text,
                amount_quantity(resource, (int64_t)most).text);
        return (Verdict){GRADE_NO_FIT, 0};
    }
    if (demand->amount <= unused)
        return (Verdict){GRADE_FIT, resource_node_borrow_level(resource_node, demand->amount)};
    demand->lacking = true;
    if (assignor->why)
        note_reason(assignor->why, "insufficient unused quota for %s in flavor %s, %s more needed",
                    resource, resource_node->flavor,
                    amount_quantity(resource, demand->amount - (int64_t)unused).text);
    return may_preempt_for(assignor, demand) ? grade_with_victims(assignor, demand)
                                             : (Verdict){GRADE_NO_FIT, 0};
}

static bool is_better(const QuotaSpec *spec, Verdict a, Verdict b)
{
    bool both_move = a.grade > GRADE_BLOCKED && b.grade > GRADE_BLOCKED;
    bool by_level = a.grade == b.grade || (spec->prefers_preempting && both_move);
    if (by_level && a.borrow_level != b.borrow_level)
        return a.borrow_level < b.borrow_level;
    return a.grade > b.grade;
}

static Trial try_flavor(const Assignor *assignor, const ResourceGroup *group, Sym flavor)
{
    const QuotaJob *job = assignor->job;
    Trial trial = {.worst = {GRADE_FIT, 0}};
    FOR_EACH (asked, job->request) {
        if (!syms_contain(group->resources, asked->resource))
            continue;
        Sym required = labels_get(job->required, asked->resource);
        if (required && required != flavor)
            return (Trial){0};
        Demand *demand = &assignor->trial[trial.demand_count++];
        *demand = (Demand){quota_node_resource(assignor->queue, flavor, asked->resource),
                           asked->value, false};
        Verdict verdict = grade_demand(assignor, demand);
        trial.borrow_level = MAX(trial.borrow_level, verdict.borrow_level);
        if (is_better(assignor->queue->spec, trial.worst, verdict))
            trial.worst = verdict;
    }
    return trial;
}

static bool ends_search(const QuotaSpec *spec, Verdict verdict)
{
    if (verdict.grade <= GRADE_BLOCKED || (verdict.borrow_level > 0 && spec->passes_borrowing))
        return false;
    return verdict.grade == GRADE_FIT || !spec->passes_preempting;
}

static Trial assign_group(Assignor *assignor, const ResourceGroup *group)
{
    const QuotaSpec *spec = assignor->queue->spec;
    Trial best = {0};
    FOR_EACH (flavor, group->flavors) {
        if (!suits(assignor, flavor->flavor))
            continue;
        Trial trial = try_flavor(assignor, group, flavor->flavor);
        bool ends = ends_search(spec, trial.worst);
        if (ends || is_better(spec, trial.worst, best.worst)) {
            best = trial;
            memcpy(assignor->demands + assignor->demand_count, assignor->trial,
                   trial.demand_count * sizeof(Demand));
        }
        if (ends)
            break;
    }
    assignor->demand_count += best.demand_count;
    return best;
}

static bool is_asked(const ResourceGroup *group, Amounts request)
{
    FOR_EACH (asked, request)
        if (syms_contain(group->resources, asked->resource))
            return true;
    return false;
}

static bool covers_request(const Assignor *assignor)
{
    FOR_EACH (asked, assignor->job->request) {
        bool covered = asked->resource == SYM_PODS || asked->value == 0;
        FOR_EACH (group, assignor->queue->spec->groups)
            covered |= syms_contain(group->resources, asked->resource);
        if (!covered) {
            note_reason(assignor->why, "resource %s unavailable", asked->resource);
            return false;
        }
    }
    return true;
}

FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why)
{
    QuotaNode *queue = job->state->queue;
    Assignor assignor = {quota,
                         queue,
                         job,
                         arena,
                         why,
                         .demands = ARENA_NEW(arena, Demand, job->request.count),
                         .trial = ARENA_NEW(arena, Demand, job->request.count)};
    if (!covers_request(&assignor))
        return (FlavorAssignment){0};
    ledger_balance(queue->tree);
    FlavorAssignment assignment = {.grade = GRADE_FIT};
    FOR_EACH (group, queue->spec->groups) {
        if (!is_asked(group, job->request))
            continue;
        size_t known = why ? why->len : 0;
        Trial trial = assign_group(&assignor, group);
        if (trial.worst.grade == GRADE_NO_FIT)
            return (FlavorAssignment){0};
        if (why && trial.worst.grade == GRADE_FIT)
            g_string_truncate(why, known);
        assignment.borrow_level = MAX(assignment.borrow_level, trial.borrow_level);
    }
    assignment.demands = (Demands){assignor.demands, assignor.demand_count};
    if (!demands_fit(assignment.demands)) {
        assignment.victims = victims_find(queue, job, assignment.demands, arena);
        assignment.grade = assignment.victims.count ? GRADE_PREEMPT : GRADE_BLOCKED;
    }
    return assignment;
}

QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment)
{
    size_t count = assignment->demands.count;
    g_autofree Label *flavors = g_new(Label, count);
    for (size_t i = 0; i < count; i++) {
        const ResourceNode *resource_node = assignment->demands.at[i].resource_node;
        flavors[i] = (Label){resource_node->resource, resource_node->flavor};
    }
    job->state->offered = labels_share(quota->pool, flavors, count);
    return (QuotaOffer){job->state->queue->name, job->state->offered, assignment->victims.at,
                        assignment->victims.count};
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
    const QuotaNode *queue = g_hash_table_lookup(quota->queues, cluster_queue);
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
