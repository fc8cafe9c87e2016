#include "admission/admission.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/reservations.h"
#include "explain/trace.h"
#include "member/pods.h"
#include "state/queueing_hints.h"
#include "templates/shapes.h"
#include "workloads/reconcile.h"
#include "workloads/stateful_set.h"

Sym admission_queue_of(const Binding *binding)
{
    return labels_get((binding->workload ? binding->workload : binding->record)->labels,
                      SYM_QUEUE_NAME);
}

bool admission_is_asked_by(const Object *object)
{
    return object->notes->checks.count > 0 || labels_get(object->labels, SYM_QUEUE_NAME);
}

bool admission_applies(const Binding *binding)
{
    return admission_is_asked_by(binding->workload ? binding->workload : binding->record);
}

bool admission_holds_pods(const Binding *binding)
{
    return binding->tentative && (!binding->placed || admission_applies(binding));
}

static int32_t pods_of(const Binding *binding, Assignments assignments)
{
    int64_t pods = 0;
    FOR_EACH (assignment, assignments)
        pods += assignment->replicas;
    return (int32_t)MIN(pods, workload_pods_left(binding));
}

/* A Duplicated binding's depend on how many clusters take it. */
static int32_t pods_asked(Engine *engine, Binding *binding)
{
    if (binding_is_duplicated(binding)) {
        g_auto(Pass) pass;
        pass_begin(&pass, engine, binding);
        ClusterDecision decision = pass_decide(&pass);
        if (decision.outcome == PASS_PLACED)
            return pods_of(binding, decision.assignments);
    }
    return MIN(binding->replicas, workload_pods_left(binding));
}

static Amounts request_of(Engine *engine, Binding *binding, int32_t pods)
{
    return pods > 0 ? amounts_times(engine->pool, binding_shape(engine, binding)->request, pods)
                    : (Amounts){0};
}

/* The part of `wanted` that is over `held` or, for `within`, the part that is not. */
static Amounts part_of(Pool *pool, Amounts wanted, Amounts held, bool within)
{
    Amount *part = g_new(Amount, wanted.count);
    size_t count = 0;
    FOR_EACH (amount, wanted) {
        int64_t covered = MIN(amount->value, amounts_get(held, amount->resource));
        int64_t value = within ? covered : amount->value - covered;
        if (value > 0)
            part[count++] = (Amount){amount->resource, value};
    }
    Amounts shared = LIST_SHARE(pool, part, count);
    g_free(part);
    return shared;
}

static bool had_larger_pods(Engine *engine, Binding *binding)
{
    return binding->admitted > 0 &&
           amounts_exceed(binding->admitted_request, binding_shape(engine, binding)->request);
}

/* By how much its pods exceed the present size, but for those that a rollout will replace. */
static int64_t lasting_excess(Engine *engine, Binding *binding, Sym resource)
{
    int64_t excess = 0;
    FOR_EACH_WORK (work, binding) {
        int64_t present =
            amounts_get(binding_shape_in(engine, binding, work->cluster)->request, resource);
        FOR_EACH_POD (pod, work)
            if (pod_is_active(pod) && !pod->outdated)
                excess = amount_add(
                    excess, greater(0, amounts_get(pod->shape->request, resource) - present));
    }
    return excess;
}

/* A binding that grows by smaller pods cannot pay for them with what its larger ones still use. */
static Amounts quota_wanted(Engine *engine, Binding *binding, int32_t pods)
{
    Amounts wanted = request_of(engine, binding, pods);
    if (pods <= binding->admitted || !had_larger_pods(engine, binding))
        return wanted;
    Amount *all = g_memdup2(wanted.at, wanted.count * sizeof *all);
    for (size_t i = 0; i < wanted.count; i++)
        all[i].value = amount_add(all[i].value, lasting_excess(engine, binding, all[i].resource));
    wanted = (Amounts)LIST_SHARE(engine->pool, all, wanted.count);
    g_free(all);
    return wanted;
}

static Amounts quota_lacking(Engine *engine, Binding *binding, int32_t pods)
{
    Amounts wanted = quota_wanted(engine, binding, pods);
    return binding->quota_held ? part_of(engine->pool, wanted, binding->quota_held->request, false)
                               : wanted;
}

static bool has_larger_pods(Engine *engine, Binding *binding)
{
    return binding->admitted > 0 &&
           amounts_exceed(binding_shape(engine, binding)->request, binding->admitted_request);
}

/* Under quota only the sum counts, so fewer pods may be larger. */
static bool asks_more_for(Engine *engine, Binding *binding, int32_t pods)
{
    return binding->quota_held ? quota_lacking(engine, binding, pods).count > 0
                               : has_larger_pods(engine, binding);
}

bool admission_is_due(Engine *engine, Binding *binding)
{
    if (!admission_applies(binding))
        return false;
    int32_t pods = pods_asked(engine, binding);
    return pods > binding->admitted || asks_more_for(engine, binding, pods);
}

bool admission_is_outgrown(Engine *engine, Binding *binding)
{
    return has_larger_pods(engine, binding) && admission_applies(binding) &&
           asks_more_for(engine, binding, lesser(binding->admitted, pods_asked(engine, binding)));
}

/* Its earlier pods may have asked for more of something, and still run. */
static void note_admitted(Engine *engine, Binding *binding, Assignments assignments)
{
    Amounts request = binding_shape(engine, binding)->request;
    binding->admitted_request =
        binding->admitted > 0 ? amounts_greater(engine->pool, request, binding->admitted_request)
                              : request;
    binding->admitted = pods_of(binding, assignments);
}

static bool asks_enough_for(Engine *engine, Binding *binding, const GArray *assignments)
{
    Amounts lacking = quota_lacking(engine, binding, pods_of(binding, assignments_in(assignments)));
    return !amounts_exceed(lacking, binding->quota_asked->request);
}

bool admission_covers(Engine *engine, const Reservation *reservation)
{
    Binding *binding = reservation->binding;
    if (!reservation->admits || (binding->quota_held && !binding->quota_asked))
        return !admission_is_due(engine, binding);
    if (!binding->quota_asked)
        return true;
    Target queue = {.kind = KIND_CLUSTER_QUEUE, .name = binding->quota_asked->cluster_queue};
    return catalog_namesakes(&engine->catalog, &queue) &&
           asks_enough_for(engine, binding, reservation->assignments);
}

QuotaJob *admission_new_job(Engine *engine, Binding *binding, Amounts request)
{
    Demand demand = placing_demand(engine, binding);
    QuotaJob *job = g_new(QuotaJob, 1);
    *job = (QuotaJob){.owner = binding,
                      .name = binding->name,
                      .ns = binding_namespace(binding),
                      .local_queue = admission_queue_of(binding),
                      .rules = demand.shape->rules,
                      .request = request,
                      .required = binding->flavors,
                      .priority = binding_priority(binding),
                      .created = binding->arrived_at,
                      .order = binding->turn.order,
                      .likeness = demand.alone ? NULL : POOL_SHARE(engine->pool, &demand)};
    if (placing_waits_for(engine, binding) == WAITS_FOR_PODS)
        engine->hints.quota_heeds_arrivals = true;
    return job;
}

void admission_drop_job(Engine *engine, QuotaJob **job)
{
    if (*job)
        quota_remove(engine->quota, *job);
    g_clear_pointer(job, g_free);
}

void admission_enqueue(Engine *engine, Binding *binding)
{
    bool is_held = binding_is_held(binding);
    if (admission_is_due(engine, binding)) {
        if (is_held && binding->admitted >= 0)
            return;
        if (!is_held && admission_queue_of(binding)) {
            /* As in Kueue, one that was evicted is in line again only once its pods have gone. */
            if (binding->quota_held && binding->quota_held->leaving)
                return;
            Amounts request = quota_lacking(engine, binding, pods_asked(engine, binding));
            binding->quota_asked = admission_new_job(engine, binding, request);
            quota_enqueue(engine->quota, binding->quota_asked);
            if (binding_is_duplicated(binding) && placing_chooses_regions(binding))
                g_tree_insert(engine->asking_by_room, &binding->turn, binding);
            return;
        }
    }
    /* Going to its own member, a binding can only fail for want of that member. */
    bool asks_nothing = !binding->placement && !admission_applies(binding);
    Demand demand =
        asks_nothing ? (Demand){.home = binding->home} : placing_demand(engine, binding);
    if (engine->options.reference || trace_wants_binding(engine, binding))
        demand.alone = binding;
    binding->group = binding_queue_add(&engine->binding_queue, &binding->turn, &demand);
}

bool admission_review_requests(Engine *engine)
{
    if (!engine->hints.room && !engine->hints.arrivals)
        return false;
    bool any = false;
    for (GTreeNode *node = g_tree_node_first(engine->asking_by_room); node;
         node = g_tree_node_next(node)) {
        Binding *binding = g_tree_node_value(node);
        if (!binding->quota_asked || binding->reservation ||
            binding->quota_asked->request.at ==
                quota_lacking(engine, binding, pods_asked(engine, binding)).at)
            continue;
        binding_requeue(engine, binding);
        any = true;
    }
    return any;
}

static PassOutcome plan_and_reserve(Pass *pass, const PlanTerms *terms)
{
    g_auto(Plan) plan;
    PassOutcome outcome = plan_make(&plan, pass, terms);
    /* A flavor can steer a Duplicated binding to more members than it has asked for. */
    if (outcome == PASS_PLACED && terms->job &&
        !asks_enough_for(pass->engine, pass->binding, plan.assignments))
        return PASS_FAILED;
    if (outcome == PASS_PLACED)
        reservation_make(pass->engine, pass->binding, &plan, terms->offer);
    return outcome;
}

/* Gates that its members drop must not let it past its checks and quota: it queues without them. */
static bool loses_its_gates(Engine *engine, Binding *binding, Assignments assignments)
{
    if (binding->gates.count == 0 || assignments.count == 0 || !admission_applies(binding))
        return false;
    FOR_EACH (assignment, assignments)
        if (!(assignment->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
            return false;
    FOR_EACH (assignment, assignments)
        shapes_warn_of_dropped(engine, binding->workload, assignment->cluster,
                               FEATURE_SCHEDULING_GATES);
    binding_set_gates(engine, binding, (Syms){0});
    return true;
}

static PassOutcome attempt(Engine *engine, Binding *binding, Pass *pass)
{
    if (admission_applies(binding) && !binding_is_held(binding) &&
        admission_is_due(engine, binding))
        return plan_and_reserve(pass, &(PlanTerms){.needs_nodes = true});
    ClusterDecision decision = pass_decide(pass);
    if (decision.outcome == PASS_PLACED && !loses_its_gates(engine, binding, decision.assignments))
        placing_deliver(engine, binding, decision.assignments, decision.affinity_name,
                        placing_promises_room(engine, binding));
    else if (decision.lacks_room && placing_may_preempt(engine, binding) &&
             by_priority_has_below(engine->by_priority, binding_priority(binding)))
        return plan_and_reserve(pass, &(PlanTerms){0});
    return decision.outcome;
}

void admission_try_first(Engine *engine, Binding *binding)
{
    BindingGroup *group = binding->group;
    if (group->queued.woken_for_room && !hints_help_binding(&group->queued, engine)) {
        queue_park(&engine->binding_queue.queue, &group->queued, group->queued.waits_for);
        return;
    }
    if (admission_queue_of(binding) && !binding_is_held(binding) &&
        admission_is_due(engine, binding)) {
        binding_requeue(engine, binding); /* it needed no more quota when it joined this line */
        return;
    }
    trace_binding_attempt(engine, binding);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding);
    /* Sending a workload to its own member is no decision; choosing each pod's node is. */
    if (binding->placement)
        decision_begins(engine);
    PassOutcome outcome = attempt(engine, binding, &pass);
    if (binding->placement)
        decision_ends(engine);
    if (outcome == PASS_PLACED)
        return;
    placing_fail(engine, binding, &pass, outcome);
    queue_park(&engine->binding_queue.queue, &group->queued, placing_waits_for(engine, binding));
}

void admission_set_flavors(Binding *binding, Labels flavors)
{
    if (binding->flavors.at != flavors.at)
        binding_forget_shapes(binding);
    binding->flavors = flavors;
}

static Labels flavors_held(const Binding *binding)
{
    const QuotaJob *held = binding->quota_held;
    return held && !held->leaving ? held->flavors : (Labels){0};
}

static Labels flavors_joined(Pool *pool, Labels flavors, Labels more)
{
    FOR_EACH (flavor, more)
        flavors = labels_with(pool, flavors, flavor->key, flavor->value);
    return flavors;
}

static bool take_offer(QuotaJob *job, const QuotaOffer *offer, void *context)
{
    Engine *engine = context;
    Binding *binding = binding_of_job(job);
    admission_set_flavors(binding,
                          flavors_joined(engine->pool, offer->flavors, flavors_held(binding)));
    trace_binding_attempt(engine, binding);
    size_t checks = binding_notes(binding)->checks.count +
                    quota_checks(engine->quota, offer->cluster_queue, offer->flavors).count;
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding);
    PlanTerms terms = {.job = job, .offer = offer, .needs_nodes = checks > 0};
    decision_begins(engine);
    bool is_taken = plan_and_reserve(&pass, &terms) == PASS_PLACED;
    decision_ends(engine);
    if (!is_taken)
        admission_set_flavors(binding, flavors_held(binding));
    return is_taken;
}

void admission_run_cycle(Engine *engine, QuotaGiveWayFn *give_way)
{
    quota_cycle(engine->quota, (QuotaTaker){take_offer, give_way, engine});
}

void admission_recharge(Engine *engine, Binding *binding, Amounts request)
{
    QuotaJob *job = binding->quota_held, before = *job;
    quota_remove(engine->quota, job);
    job->request = request;
    job->priority = binding_priority(binding);
    quota_hold(engine->quota, job, before.cluster_queue, binding->flavors, before.reserved_order);
    if (before.claimed_by)
        quota_claim(engine->quota, job, before.claimed_by);
    binding_mark_changed(engine, binding);
}

static void charge_admitted(Engine *engine, Binding *binding, Amounts most)
{
    Amounts all = binding->admitted > 0
                      ? amounts_times(engine->pool, binding->admitted_request, binding->admitted)
                      : (Amounts){0};
    admission_recharge(engine, binding, part_of(engine->pool, all, most, true));
}

void admission_grant(Engine *engine, Binding *binding, Assignments assignments)
{
    if (binding->quota_held && !binding->quota_asked)
        return; /* it has only moved */
    if (!binding->quota_held) {
        note_admitted(engine, binding, assignments);
        binding->quota_held = g_steal_pointer(&binding->quota_asked);
        return;
    }
    /* Asked first, as it depends on how many pods were admitted before. */
    Amounts wanted = quota_wanted(engine, binding, pods_of(binding, assignments));
    note_admitted(engine, binding, assignments);
    admission_drop_job(engine, &binding->quota_asked);
    charge_admitted(engine, binding,
                    amounts_greater(engine->pool, binding->quota_held->request, wanted));
}

void admission_withdraw(Engine *engine, Binding *binding)
{
    admission_drop_job(engine, &binding->quota_asked);
    admission_set_flavors(binding, flavors_held(binding));
}

void admission_give_up(Engine *engine, Binding *binding)
{
    binding->admitted = -1;
    g_tree_remove(engine->asking_by_room, &binding->turn);
    if (binding->quota_held && !binding->quota_held->leaving)
        quota_leave(engine->quota, binding->quota_held);
    admission_withdraw(engine, binding);
}

void admission_take_as_given(Engine *engine, Binding *binding)
{
    g_autoptr(GArray) assignments = binding_clusters(binding);
    note_admitted(engine, binding, assignments_in(assignments));
    if (!admission_queue_of(binding))
        return;
    QuotaJob *job =
        admission_new_job(engine, binding, request_of(engine, binding, binding->admitted));
    quota_enqueue(engine->quota, job);
    QuotaOffer offer;
    g_autoptr(Arena) arena = arena_new();
    const char *lack = quota_explain(engine->quota, job, &offer, arena);
    if (lack || offer.victim_count > 0) {
        warn(engine, "loaded without quota",
             binding->workload ? binding->workload : binding->record,
             "its pods are taken as given, and charged to no quota: %s",
             lack ? lack : "none is free");
        admission_drop_job(engine, &job);
        return;
    }
    quota_hold(engine->quota, job, offer.cluster_queue, offer.flavors, ++engine->reservations_made);
    binding->quota_held = job;
    admission_set_flavors(binding, job->flavors);
}

/* Whether its pods now ask for something else that needs no admission, and none is left that asks
 * for more. */
static bool has_changed_size(Engine *engine, Binding *binding)
{
    if (binding_shape(engine, binding)->request.at == binding->admitted_request.at ||
        binding->earlier_templates || binding->rollouts || admission_is_outgrown(engine, binding))
        return false;
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (amounts_exceed(pod->shape->request,
                               binding_shape_in(engine, binding, work->cluster)->request))
                return false;
    return true;
}

/* A StatefulSet that shrinks lets its pods go one by one, and none while it is stuck. */
static int32_t pods_awaiting_turn(const Binding *binding)
{
    int32_t pods = 0;
    if (binding_is_kind(binding, KIND_STATEFUL_SET))
        FOR_EACH_WORK (work, binding)
            pods += work->assigned ? stateful_set_surplus(work) : 0;
    return pods;
}

/* The larger pods that it asked to keep beside the new ones may have gone. */
static bool asks_too_much(Engine *engine, Binding *binding)
{
    return binding->quota_asked && !binding->reservation && had_larger_pods(engine, binding) &&
           amounts_exceed(binding->quota_asked->request,
                          quota_lacking(engine, binding, pods_asked(engine, binding)));
}

void admission_return_quota(Engine *engine, Binding *binding)
{
    if (binding->quota_held && binding->quota_held->leaving) {
        if (binding->terminating == 0)
            admission_drop_job(engine, &binding->quota_held);
        return;
    }
    if (asks_too_much(engine, binding))
        binding_requeue(engine, binding);
    if (binding->admitted <= 0 || binding->due)
        return;
    bool is_resized = has_changed_size(engine, binding);
    if (is_resized)
        binding->admitted_request = binding_shape(engine, binding)->request;
    g_autoptr(GArray) assignments = binding_clusters(binding);
    int64_t kept =
        (int64_t)pods_of(binding, assignments_in(assignments)) + pods_awaiting_turn(binding);
    int32_t pods = (int32_t)lesser(binding->admitted, kept);
    if (pods == binding->admitted && !is_resized)
        return;
    binding->admitted = pods;
    if (binding->quota_held)
        charge_admitted(engine, binding, binding->quota_held->request);
}

void admission_reconfigure(Engine *engine)
{
    static const Kind kinds[] = {KIND_NAMESPACE,     KIND_RESOURCE_FLAVOR, KIND_COHORT,
                                 KIND_CLUSTER_QUEUE, KIND_LOCAL_QUEUE,     KIND_ADMISSION_CHECK};
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        FOR_EACH_ENTRY (entry, &engine->catalog, kinds[i])
            g_ptr_array_add(objects, (void *)entry->stored.object);
    quota_configure(engine->quota, objects_in(objects));
}

void admission_obey_stop_policies(Engine *engine)
{
    FOR_EACH_BINDING (binding, engine) {
        const QuotaJob *held = binding->quota_held;
        if (held && !held->leaving &&
            quota_stop_policy(engine->quota, held) == STOP_HOLD_AND_DRAIN) {
            binding_stop(engine, binding, "its queue was stopped and drained");
            admission_checks_reset(engine, binding);
        } else if (binding->reservation && binding->quota_asked &&
                   quota_stop_policy(engine->quota, binding->quota_asked) != STOP_NONE) {
            reservation_cancel(engine, binding->reservation);
        }
    }
}
