#include "admission/attempt.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/parts.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "propagation/bottleneck.h"
#include "propagation/demand.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/status.h"
#include "state/tracing.h"

/* Gates that its members drop must not let it past its checks and quota: it queues without them. */
static bool loses_its_gates(Engine *engine, Binding *binding, Assignments assignments)
{
    if (binding->spec.gates.count == 0 || assignments.count == 0 || !admission_applies(binding))
        return false;
    FOR_EACH (assignment, assignments)
        if (!(assignment->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
            return false;
    FOR_EACH (assignment, assignments)
        shapes_warn_of_dropped(engine, binding->spec.workload, assignment->cluster,
                               FEATURE_SCHEDULING_GATES);
    binding_enqueue(engine, binding, REASON_GATES_DROPPED);
    return true;
}

/* Returns PASS_PLACED also for a binding that is to be requeued, as it needs no parking. */
static PassOutcome plan_and_reserve(Binding *binding, Pass *pass, const PlanTerms *terms)
{
    Engine *engine = pass->asker.engine;
    g_auto(Plan) plan;
    PassOutcome outcome = plan_make(&plan, binding, pass, terms);
    if (outcome != PASS_PLACED)
        return outcome;
    bool is_under_quota =
        terms->job || (binding->admission.quota_held && admission_limits(binding));
    if (!is_under_quota || request_covers(engine, binding, assignments_in(plan.assignments)))
        reservation_make(engine, binding, &plan, terms->offer);
    return PASS_PLACED;
}

/* It has lost all its members and pods, and its flavors may keep it out of the others. */
static bool is_adrift_in_flavors(const Binding *binding)
{
    return admission_limits(binding) && binding->admission.flavors.count > 0 &&
           !binding_has_targets(binding) && binding_is_placed(binding) &&
           binding->counts.bound == 0;
}

static bool fits_without_flavors(Engine *engine, const Binding *binding)
{
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, (SetFlavors){0});
    return pass_decide(&pass).outcome == PASS_PLACED;
}

static bool stays(const Binding *binding, Assignments assignments)
{
    FOR_EACH (assignment, assignments) {
        const Work *work = binding_work(binding, assignment->cluster);
        if (!work || !work->target.assigned)
            return false;
    }
    return true;
}

/* A binding moves with its quota, but groups of several flavors are not planned together. */
static bool has_mixed_groups(const Binding *binding)
{
    return binding->admission.parts && parts_differ_in_flavors(binding);
}

static PassOutcome admit_anew(Engine *engine, Binding *binding)
{
    binding_stop(engine, binding, NULL);
    admission_checks_reset(engine, binding);
    return PASS_PLACED;
}

static PassOutcome attempt(Engine *engine, Binding *binding, Pass *pass)
{
    if (admission_applies(binding) && !binding_is_held(binding) &&
        admission_is_needed(engine, binding))
        return plan_and_reserve(binding, pass, &(PlanTerms){.needs_nodes = true});
    ScheduleResult decision = pass_decide(pass);
    if (has_mixed_groups(binding) && decision.outcome == PASS_PLACED &&
        !stays(binding, decision.assignments))
        return admit_anew(engine, binding);
    if (decision.outcome != PASS_PLACED) {
        bool may_preempt = decision.lacks_room && !has_mixed_groups(binding) &&
                           binding_may_preempt(engine, binding) &&
                           by_priority_has_below(engine->by_priority, binding_priority(binding)) &&
                           !admission_checks_lack_an_object(engine, binding);
        return may_preempt ? plan_and_reserve(binding, pass, &(PlanTerms){0}) : decision.outcome;
    }
    if (!loses_its_gates(engine, binding, decision.assignments) &&
        (!admission_limits(binding) || request_covers(engine, binding, decision.assignments)))
        binding_place(engine, binding, decision.assignments, decision.affinity_name,
                      binding_is_promised_room(engine, binding));
    return PASS_PLACED;
}

/* Karmada now empties spec.clusters, after which the same pass would give other reasons. */
static void lose_all_clusters(Engine *engine, Binding *binding, Pass *pass)
{
    g_autoptr(Arena) arena = arena_new();
    const char *message =
        cluster_scheduler_explain(engine->propagation.scheduler, &pass->request, arena).message;
    binding_set_note(binding, pool_sym(engine->pool, message));
    schedule_clear_targets(engine, binding);
}

static void park(Engine *engine, const Binding *binding, const ProspectKey *key,
                 const FitPoint *need)
{
    Queue *queue = &engine->admission.binding_queue.queue;
    QueueGroup *group = &binding->admission.group->queued;
    queue_name_family(queue, group, key, need);
    queue_park(queue, group, binding_waits_for(engine, binding));
}

/* The indexes are asked only while a backlog keeps them in use anyway. A pass that fails may still
 * take a placed binding's clusters, or warn of a member's resource models, so those are not spared.
 */
static bool park_if_hopeless(Engine *engine, const Binding *binding)
{
    if (!queue_is_long(&engine->admission.binding_queue.queue) ||
        binding->admission.group->queued.woken_for_room || binding_is_placed(binding) ||
        engine->scenario->estimator != ESTIMATOR_EXACT)
        return false;
    FitPoint need;
    const ProspectKey *key = bottleneck_of(engine, binding, &need);
    g_auto(Prospect) prospect = prospect_of(engine, key, binding_priority(binding));
    if (prospect_allows(&prospect, &need, binding_priority(binding)))
        return false;
    park(engine, binding, key, &need);
    return true;
}

void attempt_first_in_queue(Engine *engine, Binding *binding)
{
    if (admission_queue_of(binding) && !binding_is_held(binding) &&
        admission_is_needed(engine, binding)) {
        binding_requeue(engine, binding); /* it needed no more quota when it joined this queue */
        return;
    }
    if (park_if_hopeless(engine, binding))
        return;
    if (trace_wants_binding(engine, binding))
        engine->handlers->binding_attempt(engine, binding, binding->admission.flavors);
    if (binding_amend_schedule(engine, binding))
        return;
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, binding->admission.flavors);
    /* Sending a workload to its own member is no decision; choosing each pod's node is. */
    if (binding->spec.placement)
        decision_begins(engine);
    PassOutcome outcome = attempt(engine, binding, &pass);
    if (binding->spec.placement)
        decision_ends(engine);
    if (outcome == PASS_PLACED)
        return;
    if (outcome == PASS_NO_CLUSTER_FITS && pass.request.previous.count > 0)
        lose_all_clusters(engine, binding, &pass);
    FitPoint need = {0};
    if (!is_adrift_in_flavors(binding))
        park(engine, binding, bottleneck_of(engine, binding, &need), &need);
    else if (fits_without_flavors(engine, binding))
        admit_anew(engine, binding);
    else
        park(engine, binding, NULL, &need);
}

/* A LeaderWorkerSet's first group decides where all will be, so it looks for room for them all. */
static bool find_member_for_all_groups(Engine *engine, Binding *binding, SetFlavors flavors,
                                       Assignment *found)
{
    Parts *parts = binding->admission.parts;
    if (!parts || parts->admitted > 0 || !binding->spec.placement)
        return false;
    parts->asked = parts_to_ask_for(binding);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, flavors);
    ScheduleResult decision = pass_decide(&pass);
    parts->asked = 1;
    bool is_found = decision.outcome == PASS_PLACED && decision.assignments.count == 1;
    if (is_found)
        *found = decision.assignments.at[0];
    return is_found;
}

static OfferAnswer take_offer(QuotaJob *job, const QuotaOffer *offer, void *context)
{
    Engine *engine = context;
    Binding *binding = binding_of_job(job);
    SetFlavors flavors = flavors_with_offer(engine->pool, binding, offer);
    if (trace_wants_binding(engine, binding))
        engine->handlers->binding_attempt(engine, binding, flavors);
    Syms checks = quota_checks(engine->admission.quota, offer->cluster_queue, offer->flavors);
    PlanTerms terms = {.job = job,
                       .offer = offer,
                       .needs_nodes = plan_checks_need_nodes(engine, binding, checks.count > 0)};
    Assignment for_all;
    if (find_member_for_all_groups(engine, binding, flavors, &for_all))
        terms.reserved = (Assignments){&for_all, 1};
    if (offer->count > 0)
        request_limit_count(binding, offer->count);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, flavors);
    decision_begins(engine);
    PassOutcome outcome = plan_and_reserve(binding, &pass, &terms);
    decision_ends(engine);
    if (binding->admission.request == REQUEST_RESERVED)
        return OFFER_TAKEN;
    if (offer->count > 0)
        request_limit_count(binding, 0);
    return outcome == PASS_PLACED || outcome == PASS_NO_CLUSTER_FITS ? OFFER_DECLINED
                                                                     : OFFER_LACKS_ROOM;
}

void attempt_quota_cycle(Engine *engine, QuotaGiveWayFn *give_way, const HeapKey *next_outside)
{
    quota_cycle(engine->admission.quota, (QuotaHandlers){.offer = take_offer,
                                                         .give_way = give_way,
                                                         .context = engine,
                                                         .lacks_room = prospect_lacks_room,
                                                         .next_outside = next_outside});
}
