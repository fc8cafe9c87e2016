#include "admission/request.h"

#include "admission/parts.h"
#include "admission/plan.h"
#include "admission/room_watch.h"
#include "model/placement_rules.h"
#include "propagation/bottleneck.h"
#include "propagation/demand.h"
#include "propagation/dispatch.h"
#include "propagation/pass.h"
#include "propagation/prospect.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/phase.h"
#include "state/tracing.h"
#include "workloads/progress.h"

#include <string.h>

void request_set_phase(Binding *binding, RequestPhase next)
{
    static const unsigned moves[] = {
        [REQUEST_NONE] = TO(REQUEST_QUEUED) | TO(REQUEST_BACKOFF),
        [REQUEST_QUEUED] = TO(REQUEST_NONE) | TO(REQUEST_RESERVED),
        [REQUEST_RESERVED] = TO(REQUEST_NONE),
        [REQUEST_BACKOFF] = TO(REQUEST_NONE),
    };
    PHASE_MOVE(moves, binding->admission.request, next);
}

void request_back_off(Binding *binding, Time until)
{
    binding->admission.retries++;
    binding->admission.retry_at = until;
    if (!binding_has_ended(binding))
        request_set_phase(binding, REQUEST_BACKOFF);
}

void request_limit_count(Binding *binding, int32_t count)
{
    if (binding->admission.partial_count == count)
        return;
    binding->admission.partial_count = count;
    schedule_set_replicas(binding, workload_replicas(binding));
}

/* Whether anything but its replicas and its templates bears on what it would use. */
static bool usage_depends_on_members(Engine *engine, const Binding *binding)
{
    if (binding_size_varies(engine, binding))
        return true;
    if (binding->work_count == 0)
        return false;
    FOR_EACH_WORK (work, binding)
        if (work_is_applied(work) && (work->spec.keeps_template || binding_has_pause(binding) ||
                                      work_surplus(work, work->sets[0].spec.count) > 0))
            return true;
    BindingUsage usage;
    usage_of_works(engine, binding, &usage);
    return usage_has_larger_pods(&usage, binding);
}

/* Before any member or override has a say. */
static int32_t plain_count(const Binding *binding, unsigned set)
{
    return !binding->is_indivisible ? binding_replicas_asked(binding)
                                    : binding_parallelism(binding, set);
}

/* Where that depends on its members, it asks for those that a pass would give it now. */
static void usage_asked(Engine *engine, const Binding *binding, BindingUsage *usage)
{
    if (binding_is_duplicated(binding) || usage_depends_on_members(engine, binding)) {
        g_auto(Pass) pass;
        pass_begin(&pass, engine, binding, binding->admission.flavors);
        ScheduleResult decision = pass_decide(&pass);
        if (decision.outcome == PASS_PLACED) {
            dispatch_usage(engine, binding, &decision.assignments, usage);
            return;
        }
    }
    FOR_EACH_SET (set, binding)
        usage->sets[set] = (SetUsage){.pods = plain_count(binding, set),
                                      .largest = binding_request(engine, binding, set, NULL)};
    usage_end(engine, usage, binding);
}

/* Wherever it goes, for one that has no pods yet. */
static void usage_at_most(Engine *engine, const Binding *binding, BindingUsage *usage)
{
    FOR_EACH_SET (set, binding) {
        int32_t plain = plain_count(binding, set);
        SetUsage most = {.pods = binding_is_duplicated(binding) ? 0 : plain};
        FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
            int32_t count = binding_count(engine, binding, set,
                                          &(Assignment){cluster, binding->schedule.replicas});
            most.pods += binding_is_duplicated(binding) || count != plain ? count : 0;
            most.largest = amounts_greater(engine->pool, most.largest,
                                           binding_request(engine, binding, set, cluster));
        }
        usage->sets[set] = most;
    }
    usage_end(engine, usage, binding);
}

static bool request_depends_on_room(Engine *engine, const Binding *binding)
{
    if (binding_is_duplicated(binding) && binding_chooses_regions(binding))
        return true;
    const Placement *placement = binding->spec.placement;
    return placement && (placement_counts_room(placement) || placement->rules->spread.count > 0) &&
           usage_depends_on_members(engine, binding);
}

static void subtract_held(Pool *pool, const Binding *binding, Amounts *charges)
{
    const QuotaJob *held = binding->admission.quota_held;
    for (size_t set = 0; held && set < held->sets.count; set++) {
        /* Its queue may have begun to count pods since it was admitted. */
        bool counted_pods = labels_get(flavors_of_set(held->flavors, set), SYM_PODS);
        Amount pods = {SYM_PODS, counted_pods ? 0 : INT64_MAX};
        charges[set] =
            amounts_minus(pool, charges[set],
                          amounts_minus(pool, held->sets.at[set].request, (Amounts){&pods, 1}));
    }
}

static void raise_to_minimum(Pool *pool, const Binding *binding, Amounts *charges)
{
    FOR_EACH (minimum, binding->admission.minimum) {
        *charges = amounts_greater(pool, *charges, *minimum);
        charges++;
    }
}

/* The usage's `charges` become what it needs beyond the quota that it holds. */
static void quota_lacking(Engine *engine, const Binding *binding, BindingUsage *usage)
{
    (room_watch_is_behind(binding) ? usage_at_most : usage_asked)(engine, binding, usage);
    raise_to_minimum(engine->pool, binding, usage->charges);
    subtract_held(engine->pool, binding, usage->charges);
}

bool admission_is_needed(Engine *engine, const Binding *binding)
{
    if (!admission_applies(binding))
        return false;
    if (binding->admission.grant != GRANT_ADMITTED || binding->admission.minimum.count > 0)
        return true;
    if (binding->admission.parts)
        return parts_are_lacking(binding);
    BindingUsage usage;
    usage_asked(engine, binding, &usage);
    return usage_exceeds_grant(&usage, binding);
}

static bool is_enough(Engine *engine, const Binding *binding, const BindingUsage *usage)
{
    const QuotaJob *asked = binding->admission.quota_asked;
    if (!asked)
        return !usage_exceeds_grant(usage, binding);
    Amounts lacking[MOST_POD_SETS];
    memcpy(lacking, usage->charges, binding->set_count * sizeof *lacking);
    subtract_held(engine->pool, binding, lacking);
    return !charges_exceed(binding, lacking, asked);
}

/* Victims or a flavor can steer a binding to other members than it has asked for. */
bool request_covers(Engine *engine, Binding *binding, Assignments assignments)
{
    if (binding->admission.parts)
        return true;
    BindingUsage usage;
    dispatch_usage(engine, binding, &assignments, &usage);
    if (is_enough(engine, binding, &usage))
        return true;
    raise_to_minimum(engine->pool, binding, usage.charges);
    binding->admission.minimum =
        (SetAmounts)LIST_SHARE(engine->pool, usage.charges, binding->set_count);
    binding_enqueue(engine, binding, REASON_ASK_AGAIN);
    return false;
}

bool request_covers_reservation(Engine *engine, const Reservation *reservation)
{
    const Binding *binding = reservation->binding;
    const QuotaJob *asked = binding->admission.quota_asked;
    if (!reservation->admits || (admission_holder(binding) && !asked))
        return !admission_is_needed(engine, binding);
    if (!asked)
        return true;
    Target queue = {.kind = KIND_CLUSTER_QUEUE, .name = asked->cluster_queue};
    if (!catalog_namesakes(&engine->catalog, &queue))
        return false;
    if (binding->admission.parts)
        return !parts_request_is_stale(engine, binding);
    Assignments assignments = assignments_in(reservation->assignments);
    BindingUsage usage;
    dispatch_usage(engine, binding, &assignments, &usage);
    return is_enough(engine, binding, &usage);
}

static bool awaits_pass(Engine *engine, const Binding *binding)
{
    return binding_is_due(binding) && !binding->spec.suspended && !binding->spec.unclaimed &&
           !workload_is_being_assembled(binding->spec.workload) &&
           !(binding->spec.resource_binding && binding_resource(binding)->ignored) &&
           (binding->spec.placement || binding_own_cluster(engine, binding));
}

/* One that has started, or that chooses among regions, has no useful bound on what it could need.
 */
static void watch_room(Engine *engine, Binding *binding)
{
    if (!binding->admission.watch_list && request_depends_on_room(engine, binding))
        room_watch_add(engine, binding,
                       binding->admission.grant != GRANT_NONE || binding_is_placed(binding) ||
                           (binding_is_duplicated(binding) && binding_chooses_regions(binding)));
}

/* NULL unless the job's set is so many equal pods, all of which must have room. */
static const ProspectKey *room_key_of_job(Engine *engine, const Binding *binding,
                                          const QuotaJob *job, unsigned set)
{
    if (binding_is_placed(binding) || binding->spec.overrides.count > 0 ||
        job->required.count > 0 || binding->admission.parts ||
        !(binding_counts_room(binding) || plan_checks_need_nodes(engine, binding, false)) ||
        binding_size_varies(engine, binding) || trace_wants_binding(engine, binding))
        return NULL;
    Amounts each = binding_request(engine, binding, set, NULL);
    if (job->sets.at[set].request.at !=
        amounts_times(engine->pool, each, plain_count(binding, set)).at)
        return NULL;
    return prospect_key_of_set(&(Asker){engine, binding, job->required}, set, true, &(FitPoint){0});
}

static void describe_room(Engine *engine, const Binding *binding, QuotaJob *job)
{
    unsigned likeliest = binding->set_count > 1
                             ? bottleneck_likely_set(&(Asker){engine, binding, job->required})
                             : 0;
    job->room_set = (int32_t)likeliest;
    job->room_key = room_key_of_job(engine, binding, job, likeliest);
    for (unsigned set = 0; job->room_key && set < job->sets.count; set++)
        if (set != likeliest && room_key_of_job(engine, binding, job, set) == job->room_key)
            job->room_peers |= (uint64_t)1 << set;
}

/* Only equal pods can be left out, and only of a first admission. */
static int32_t min_count_of(Engine *engine, const Binding *binding)
{
    int32_t least = binding_grouping(binding)->min_count;
    bool may_shrink = least > 0 && least < plain_count(binding, 0) &&
                      binding->admission.grant != GRANT_ADMITTED &&
                      !binding_is_duplicated(binding) && binding->admission.minimum.count == 0 &&
                      !usage_depends_on_members(engine, binding);
    return may_shrink ? least : 0;
}

static QuotaJob *job_for_whole(Engine *engine, Binding *binding)
{
    BindingUsage lacking;
    quota_lacking(engine, binding, &lacking);
    QuotaJob *job = quota_job_new(engine, binding, lacking.charges, binding->admission.flavors);
    job->min_count = min_count_of(engine, binding);
    return job;
}

static void ask_for_quota(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    admission->quota_asked = parts_begin(engine, binding) ? parts_job_new(engine, binding)
                                                          : job_for_whole(engine, binding);
    describe_room(engine, binding, admission->quota_asked);
    quota_enqueue(engine->admission.quota, admission->quota_asked);
}

static void ask_for_pass(Engine *engine, Binding *binding)
{
    /* Going to its own member, a binding can only fail for want of that member. */
    bool asks_nothing = !binding->spec.placement && !admission_applies(binding);
    Demand demand = asks_nothing ? (Demand){.home = binding->spec.home}
                                 : binding_demand(engine, binding, binding->admission.flavors);
    if (engine->options.reference || trace_wants_binding(engine, binding))
        demand.alone = binding;
    binding->admission.group =
        binding_queue_add(&engine->admission.binding_queue, &binding->spec.turn, &demand);
}

void request_enqueue(Engine *engine, Binding *binding)
{
    const Admission *admission = &binding->admission;
    if (admission->request == REQUEST_BACKOFF && admission->retry_at <= engine->now)
        request_set_phase(binding, REQUEST_NONE);
    if (admission->request != REQUEST_NONE || !awaits_pass(engine, binding))
        return;
    bool is_needed = admission_is_needed(engine, binding);
    bool is_held = is_needed && binding_is_held(binding);
    if (is_needed && (is_held ? admission->grant == GRANT_ADMITTED
                              : admission->grant != GRANT_EVICTED && admission_queue_of(binding)))
        watch_room(engine, binding);
    /* Nothing is admitted again while it is held. And as in Kueue, one that was evicted is queued
     * again only once its pods have gone. */
    if (is_needed && admission->grant == (is_held ? GRANT_ADMITTED : GRANT_EVICTED))
        return;
    if (is_needed && admission->parts && admission->grant == GRANT_ADMITTED &&
        parts_to_ask_for(binding) == 0)
        return;
    request_set_phase(binding, REQUEST_QUEUED);
    if (is_needed && !is_held && admission_queue_of(binding))
        ask_for_quota(engine, binding);
    else
        ask_for_pass(engine, binding);
}

static void drop_asked(Engine *engine, Binding *binding)
{
    quota_job_drop(engine, &binding->admission.quota_asked);
    if (binding->admission.parts && binding->admission.grant == GRANT_NONE)
        parts_end(engine, binding);
}

void request_dequeue(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    if (admission->watch_list)
        room_watch_remove(engine, binding);
    if (admission->group)
        binding_queue_remove(&engine->admission.binding_queue, g_steal_pointer(&admission->group),
                             &binding->spec.turn);
    if (admission->request != REQUEST_QUEUED)
        return;
    drop_asked(engine, binding);
    request_set_phase(binding, REQUEST_NONE);
}

void binding_requeue(Engine *engine, Binding *binding)
{
    if (binding->admission.request == REQUEST_QUEUED || binding->admission.watch_list)
        request_dequeue(engine, binding);
    binding_enqueue(engine, binding, 0);
}

void request_withdraw(Engine *engine, Binding *binding)
{
    drop_asked(engine, binding);
    binding->admission.flavors = flavors_held(binding);
    if (binding->admission.grant != GRANT_ADMITTED && !binding_has_ended(binding))
        request_limit_count(binding, 0);
}

static bool request_is_stale(Engine *engine, const Binding *binding)
{
    const QuotaJob *asked = binding->admission.quota_asked;
    if (!asked || binding->admission.request != REQUEST_QUEUED)
        return false;
    if (binding->admission.parts)
        return parts_request_is_stale(engine, binding);
    BindingUsage lacking;
    quota_lacking(engine, binding, &lacking);
    return !quota_job_is_for(asked, lacking.charges);
}

void request_review(Engine *engine, Binding *binding)
{
    if ((binding->work_count > 0 || binding->admission.watch_list) &&
        request_is_stale(engine, binding))
        binding_requeue(engine, binding);
}

bool requests_review_by_room(Engine *engine)
{
    if (!engine->hints.room && !engine->hints.arrivals)
        return false;
    g_autoptr(GPtrArray) exact = room_watch_exact(engine);
    if (!exact)
        return false;
    bool any = false;
    FOR_EACH_IN (Binding, binding, exact) {
        bool is_idle = binding->admission.request == REQUEST_NONE;
        if (binding->admission.minimum.count > 0)
            binding_mark_changed(engine, binding);
        request_forget_minimum(binding); /* the next plan may be another */
        if (is_idle ? awaits_pass(engine, binding) && !admission_is_needed(engine, binding)
                    : request_is_stale(engine, binding)) {
            binding_requeue(engine, binding);
            any = true;
        }
    }
    return any;
}

void request_forget_minimum(Binding *binding)
{
    binding->admission.minimum = (SetAmounts){0};
}
