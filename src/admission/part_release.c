#include "admission/part_release.h"

#include "admission/parts.h"
#include "admission/reservations.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "state/status.h"
#include "templates/shapes.h"

static bool is_claimed(const QuotaJob *part, const Binding *claimer)
{
    return part && !part->evicted && part->claimed_by &&
           (!claimer || binding_of_job(part->claimed_by) == claimer);
}

bool pod_is_in_claimed_part(const Pod *pod, const Binding *claimer)
{
    return is_claimed(binding_part(pod->work->binding, pod_group_index(pod)), claimer);
}

int32_t parts_claimed(const Binding *victim, const Binding *claimer)
{
    int32_t count = 0;
    if (victim->admission.parts)
        FOR_EACH_PART (part, victim)
            count += is_claimed(part, claimer);
    return count;
}

/* Returns the binding that had counted on it, which must be told; or NULL. */
static Binding *mark_evicted(Engine *engine, Binding *binding, QuotaJob *part)
{
    Binding *claimer = is_claimed(part, NULL) ? binding_of_job(part->claimed_by) : NULL;
    binding->admission.parts->admitted--;
    binding->admission.parts->evicted++;
    quota_mark_evicted(engine->admission.quota, part);
    return claimer;
}

static void give_up(Engine *engine, Binding *binding, QuotaJob *part)
{
    Binding *claimer = part->evicted ? NULL : mark_evicted(engine, binding, part);
    if (claimer)
        reservation_lose_part(engine, claimer->admission.reservation, binding);
}

void parts_preempt(Engine *engine, Binding *victim, const Binding *claimer)
{
    emit(engine, (Event){.type = EVENT_PREEMPTED, .binding = victim, .by = claimer});
    engine->tally.victims++;
    Sym why = pool_sym_printf(engine->pool, "preempted by %s", claimer->name);
    FOR_EACH_WORK (work, victim) {
        FOR_EACH_POD (pod, work) {
            if (!pod_is_in_claimed_part(pod, claimer))
                continue;
            if (pod->state == POD_RUNNING)
                pod_note_preemption(engine, pod, why);
            pod_terminate(engine, pod);
        }
    }
    FOR_EACH_PART (part, victim) {
        if (is_claimed(part, claimer)) {
            victim->admission.evictions++;
            mark_evicted(engine, victim, part);
        }
    }
    reservation_lose_part(engine, claimer->admission.reservation, victim);
    parts_count_grant(engine, victim);
    binding_owe_event(victim);
    binding_enqueue(engine, victim, REASON_NEEDS_ADMISSION);
}

void parts_give_up(Engine *engine, Binding *binding)
{
    FOR_EACH_PART (part, binding)
        give_up(engine, binding, part);
}

static int64_t pods_of_group(const Binding *binding)
{
    int64_t pods = 0;
    FOR_EACH_SET (set, binding)
        pods += binding_pods_of_groups(binding, set, 1);
    return pods;
}

/* As in Kueue, a group that is made anew from another template is admitted anew. */
static bool is_over(Engine *engine, const Binding *binding, const QuotaJob *part, GroupPods pods)
{
    if (part->evicted)
        return pods.exiting == 0;
    if (part->part >= binding_grouping(binding)->groups)
        return true;
    return !part_suits_template(engine, binding, part) && pods.active < pods_of_group(binding);
}

/* Spares a walk over the pods while every part is as it should be. */
static bool may_be_over(Engine *engine, const Binding *binding)
{
    Parts *parts = binding->admission.parts;
    if (parts->evicted > 0 || (int32_t)parts->jobs->len > binding_grouping(binding)->groups)
        return true;
    Amounts requests[MOST_POD_SETS];
    parts_request_of(engine, binding, 1, requests);
    const void *wanted = pool_share(engine->pool, requests, binding->set_count * sizeof *requests);
    if (wanted == parts->all_for && !engine->options.reference)
        return false;
    parts->all_for = NULL;
    FOR_EACH_PART (part, binding)
        if (!part_suits_template(engine, binding, part))
            return true;
    parts->all_for = wanted;
    return false;
}

void parts_release_unused(Engine *engine, Binding *binding)
{
    if (!may_be_over(engine, binding))
        return;
    Parts *parts = binding->admission.parts;
    int32_t admitted = parts->admitted;
    g_autofree GroupPods *pods = parts_count_pods(binding, parts->jobs->len);
    FOR_EACH_PART (part, binding) {
        if (is_over(engine, binding, part, pods[part->part])) {
            give_up(engine, binding, part);
            parts_drop(engine, binding, part);
        }
    }
    if (parts->admitted == admitted)
        return;
    parts_count_grant(engine, binding);
    binding_owe_event(binding);
    binding_enqueue(engine, binding, 0); /* its controller then stops the pods of those groups */
}
