#include "admission/grant.h"

#include "admission/lifecycle.h"
#include "admission/part_release.h"
#include "admission/parts.h"
#include "admission/request.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "state/bindings.h"
#include "state/phase.h"
#include "workloads/shape_counts.h"

static void set_phase(Binding *binding, GrantPhase next)
{
    static const unsigned moves[] = {
        [GRANT_NONE] = TO(GRANT_ADMITTED),
        [GRANT_ADMITTED] = TO(GRANT_NONE) | TO(GRANT_EVICTED),
        [GRANT_EVICTED] = TO(GRANT_NONE),
    };
    PHASE_MOVE(moves, binding->admission.grant, next);
}

void grant_follow_priority(Engine *engine, Binding *binding)
{
    QuotaJob *held = binding->admission.quota_held;
    if (held && binding->admission.grant == GRANT_ADMITTED)
        quota_job_recharge(engine, held, NULL, held->flavors);
    if (binding->admission.parts)
        parts_follow_priority(engine, binding);
}

static void admit_for(Binding *binding, const BindingUsage *usage)
{
    set_phase(binding, GRANT_ADMITTED);
    FOR_EACH_SET (set, binding)
        binding->sets[set].admission = (SetAdmission){
            (int32_t)MIN(usage->sets[set].pods, INT32_MAX), usage->sets[set].largest};
}

void grant_admit(Engine *engine, Binding *binding, Assignments assignments)
{
    Admission *admission = &binding->admission;
    if ((admission->quota_held || admission->parts) && !admission->quota_asked)
        return; /* it has only moved */
    if (admission->parts) {
        set_phase(binding, GRANT_ADMITTED);
        parts_admit(engine, binding);
        return;
    }
    BindingUsage usage;
    dispatch_usage(engine, binding, &assignments, &usage);
    admit_for(binding, &usage);
    if (!admission->quota_held) {
        admission->quota_held = g_steal_pointer(&admission->quota_asked);
        return;
    }
    quota_job_drop(engine, &admission->quota_asked);
    QuotaJob *held = admission->quota_held;
    FOR_EACH_SET (set, binding)
        usage.charges[set] =
            amounts_greater(engine->pool, held->sets.at[set].request, usage.charges[set]);
    quota_job_recharge(engine, held, usage.charges, admission->flavors);
}

static const char *charge_loaded_pods(Engine *engine, Binding *binding, Arena *arena)
{
    if (parts_suit(engine, binding))
        return parts_take_as_given(engine, binding, arena);
    /* A loaded pod counts up to the largest request that was admitted, which is known only now. */
    BindingUsage usage;
    dispatch_usage(engine, binding, NULL, &usage);
    QuotaJob *job = quota_job_new(engine, binding, usage.charges, (SetFlavors){0});
    const char *lack = quota_job_take_as_given(engine, &job, arena);
    binding->admission.quota_held = job;
    binding->admission.flavors = flavors_held(binding);
    return lack;
}

void grant_take_as_given(Engine *engine, Binding *binding)
{
    BindingUsage usage;
    dispatch_usage(engine, binding, NULL, &usage);
    admit_for(binding, &usage);
    g_autoptr(Arena) arena = arena_new();
    const char *lack =
        admission_queue_of(binding) ? charge_loaded_pods(engine, binding, arena) : NULL;
    if (lack)
        warn(engine, "loaded without quota", binding_object(binding),
             "its pods are taken as given, and charged to no quota: %s", lack);
}

void grant_give_up(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    request_forget_minimum(binding);
    if (admission->grant == GRANT_ADMITTED) {
        set_phase(binding, admission_holder(binding) ? GRANT_EVICTED : GRANT_NONE);
        if (admission->quota_held)
            quota_mark_evicted(engine->admission.quota, admission->quota_held);
        if (admission->parts)
            parts_give_up(engine, binding);
        FOR_EACH_SET (set, binding)
            binding->sets[set].admission = (SetAdmission){0};
        if (!binding_has_ended(binding))
            request_limit_count(binding, 0);
    }
    admission->flavors = (SetFlavors){0};
}

/* Quota for smaller pods comes back when the larger have gone, and not when they are told to. */
static void add_terminating_pods(Pool *pool, const Binding *binding, BindingUsage *usage)
{
    FOR_EACH_WORK (work, binding) {
        LINKS_FOR_EACH (alike, shape_counts_of(work), ShapeCount, link) {
            SetUsage *charge = &usage->sets[alike->set];
            if (alike->terminating == 0 || !amounts_exceed(alike->shape->request, charge->largest))
                continue;
            Amounts size = amounts_lesser(pool, alike->shape->request,
                                          binding->sets[alike->set].admission.largest_request);
            charge->has_larger_pods |= amounts_exceed(size, charge->largest);
            charge->largest = amounts_greater(pool, charge->largest, size);
        }
    }
}

static bool has_become_smaller(const Binding *binding, const BindingUsage *usage)
{
    FOR_EACH_SET (set, binding)
        if (usage->sets[set].pods > 0 &&
            amounts_exceed(binding->sets[set].admission.largest_request, usage->sets[set].largest))
            return true;
    return false;
}

/* While larger pods are left it keeps enough for all to be so large, so that it can roll back. */
static void lower_quota(Engine *engine, Binding *binding, BindingUsage *usage)
{
    QuotaJob *held = binding->admission.quota_held;
    FOR_EACH_SET (set, binding) {
        const SetUsage *used = &usage->sets[set];
        Amounts needed = used->has_larger_pods
                             ? amounts_times(engine->pool, used->largest, used->pods)
                             : usage->charges[set];
        usage->charges[set] = amounts_lesser(engine->pool, held->sets.at[set].request, needed);
    }
    if (!quota_job_is_for(held, usage->charges))
        quota_job_recharge(engine, held, usage->charges, binding->admission.flavors);
}

/* Nothing comes back before such a rollout ends, so its pods need not be counted meanwhile. */
static bool rolls_out_in_full(const Binding *binding)
{
    bool rolls = false;
    int64_t pods = 0;
    FOR_EACH_WORK (work, binding) {
        rolls |= work->status.replica_sets && work->spec.phase == WORK_APPLIED;
        pods += work->spec.phase == WORK_APPLIED ? work->sets[0].spec.count : 0;
    }
    return rolls && pods == binding->sets[0].admission.count;
}

static void review_parts(Engine *engine, Binding *binding)
{
    if (binding->admission.grant == GRANT_ADMITTED && !parts_suit(engine, binding))
        binding_stop(engine, binding, NULL);
    parts_release_unused(engine, binding);
    if (binding->admission.grant == GRANT_EVICTED && binding->admission.parts->evicted == 0)
        set_phase(binding, GRANT_NONE);
    if (binding->admission.grant == GRANT_NONE)
        parts_end(engine, binding);
    else if (binding->admission.grant == GRANT_ADMITTED && parts_are_lacking(binding) &&
             !binding_is_due(binding))
        binding_enqueue(engine, binding, REASON_NEEDS_ADMISSION);
}

void grant_return_unused(Engine *engine, Binding *binding)
{
    Admission *admission = &binding->admission;
    if (admission->parts) {
        review_parts(engine, binding);
        return;
    }
    if (admission->grant == GRANT_EVICTED && !binding_has_exiting_pods(binding)) {
        quota_job_drop(engine, &admission->quota_held);
        set_phase(binding, GRANT_NONE);
    }
    if (admission->grant != GRANT_ADMITTED || binding_is_due(binding) || rolls_out_in_full(binding))
        return;
    BindingUsage usage;
    dispatch_usage(engine, binding, NULL, &usage);
    bool is_within = !usage_exceeds_grant(&usage, binding);
    if (binding->counts.terminating > 0 && has_become_smaller(binding, &usage))
        add_terminating_pods(engine->pool, binding, &usage);
    FOR_EACH_SET (set, binding) {
        const SetUsage *charge = &usage.sets[set];
        SetAdmission *granted = &binding->sets[set].admission;
        granted->count = (int32_t)MIN(granted->count, charge->pods);
        if (is_within && charge->pods > 0)
            granted->largest_request = charge->largest;
    }
    if (admission->quota_held)
        lower_quota(engine, binding, &usage);
}
