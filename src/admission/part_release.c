#include "admission/part_release.h"

#include "admission/evictions.h"
#include "admission/parts.h"
#include "member/pods.h"
#include "state/binding_groups.h"
#include "state/bindings.h"
#include "state/status.h"
#include "templates/shapes.h"
#include "workloads/ordinals.h"

static OrdinalRange ordinals_of_part(const QuotaJob *part)
{
    return ordinals_of_group(binding_grouping(binding_of_job(part))->group, part->part);
}

void part_gather_pods(const QuotaJob *part, PodState state, GPtrArray *pods)
{
    OrdinalRange range = ordinals_of_part(part);
    FOR_EACH_WORK (work, binding_of_job(part))
        for (int64_t ordinal = range.from; work->pods.first && ordinal < range.to; ordinal++)
            for (const GSList *at = ordinals_pods(ordinals_of(work), ordinal); at; at = at->next)
                if (((const Pod *)at->data)->state == state)
                    g_ptr_array_add(pods, at->data);
}

static int by_group(const void *left, const void *right)
{
    return (*(QuotaJob *const *)left)->part - (*(QuotaJob *const *)right)->part;
}

GPtrArray *parts_claimed(const Binding *victim, const Binding *claimer)
{
    GPtrArray *parts = g_ptr_array_new();
    if (!victim->admission.parts || !claimer->admission.quota_asked)
        return parts;
    g_autoptr(GPtrArray) claimed = quota_claimed(claimer->admission.quota_asked);
    FOR_EACH_IN (QuotaJob, job, claimed)
        if (binding_of_job(job) == victim && !job->evicted)
            g_ptr_array_add(parts, job);
    g_ptr_array_sort(parts, by_group);
    return parts;
}

bool parts_are_claimed(const Binding *victim, const Binding *claimer)
{
    if (claimer) {
        g_autoptr(GPtrArray) parts = parts_claimed(victim, claimer);
        return parts->len > 0;
    }
    if (victim->admission.parts)
        FOR_EACH_PART (part, victim)
            if (part->claimed_by && !part->evicted)
                return true;
    return false;
}

/* The reservations that had counted on any of them are told once all are marked. */
static void mark_evicted(Engine *engine, Binding *binding, const GPtrArray *parts)
{
    g_autoptr(GPtrArray) claimers = g_ptr_array_new();
    FOR_EACH_IN (QuotaJob, part, parts) {
        if (part->evicted)
            continue;
        if (part->claimed_by && !g_ptr_array_find(claimers, part->claimed_by, NULL))
            g_ptr_array_add(claimers, part->claimed_by);
        binding->admission.parts->admitted--;
        binding->admission.parts->evicted++;
        quota_mark_evicted(engine->admission.quota, part);
    }
    FOR_EACH_IN (const QuotaJob, claimer, claimers)
        reservation_lose_part(engine, binding_of_job(claimer)->admission.reservation, binding);
}

void parts_preempt(Engine *engine, Binding *victim, const Binding *claimer)
{
    emit(engine, (Event){.type = EVENT_PREEMPTED, .binding = victim, .by = claimer});
    engine->tally.victims++;
    Sym why = pool_sym_printf(engine->pool, "preempted by %s", claimer->name);
    g_autoptr(GPtrArray) parts = parts_claimed(victim, claimer), pods = g_ptr_array_new();
    FOR_EACH_IN (const QuotaJob, part, parts)
        for (PodState state = POD_GATED; state <= POD_RUNNING; state++)
            part_gather_pods(part, state, pods);
    FOR_EACH_IN (Pod, pod, pods) {
        if (pod->state == POD_RUNNING)
            pod_note_preemption(engine, pod, why);
        pod_terminate(engine, pod);
    }
    victim->admission.evictions += (int32_t)parts->len;
    mark_evicted(engine, victim, parts);
    parts_count_grant(engine, victim);
    binding_owe_event(victim);
    binding_enqueue(engine, victim, REASON_NEEDS_ADMISSION);
}

void parts_give_up(Engine *engine, Binding *binding)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH_PART (part, binding)
        g_ptr_array_add(all, part);
    mark_evicted(engine, binding, all);
}

static bool has_exiting_pods(const QuotaJob *part)
{
    g_autoptr(GPtrArray) pods = g_ptr_array_new();
    part_gather_pods(part, POD_TERMINATING, pods);
    FOR_EACH_IN (const Pod, pod, pods)
        if (!pod_is_stranded(pod))
            return true;
    return false;
}

static bool lacks_a_pod(const QuotaJob *part)
{
    FOR_EACH_WORK (work, binding_of_job(part))
        if (work->target.assigned &&
            ordinals_first_without(ordinals_of(work), ORDINAL_TAKEN, ordinals_of_part(part)) >= 0)
            return true;
    return false;
}

/* As in Kueue, a group that is made anew from another template is admitted anew. */
static bool is_over(Engine *engine, const Binding *binding, const QuotaJob *part)
{
    if (part->evicted)
        return !has_exiting_pods(part);
    return part->part >= binding_grouping(binding)->groups ||
           (lacks_a_pod(part) && !part_suits_template(engine, binding, part));
}

/* From this group on, the first whose part may be over. Short of a scaling, that takes the exit of
 * one of its pods, unless a node is down. */
static int64_t next_to_review(const Engine *engine, const Binding *binding, int64_t group)
{
    const Grouping *grouping = binding_grouping(binding);
    if (engine->options.reference || group >= grouping->groups ||
        (engine->fleet.has_had_outage && binding->admission.parts->evicted > 0))
        return group;
    OrdinalRange rest = {ordinals_of_group(grouping->group, group).from,
                         ordinals_of_group(grouping->group, grouping->groups).from};
    FOR_EACH_WORK (work, binding) {
        if (!work->target.assigned)
            continue;
        int64_t gap = ordinals_first_without(ordinals_of(work), ORDINAL_TAKEN, rest);
        return gap < 0 ? grouping->groups : gap / ordinals_of_group(grouping->group, 0).to;
    }
    return group;
}

void parts_release_unused(Engine *engine, Binding *binding)
{
    const Parts *parts = binding->admission.parts;
    int32_t admitted = parts->admitted;
    g_autoptr(GPtrArray) over = g_ptr_array_new();
    for (int64_t group = 0; (group = next_to_review(engine, binding, group)) < parts->jobs->len;
         group++) {
        QuotaJob *part = binding_part(binding, group);
        if (part && is_over(engine, binding, part))
            g_ptr_array_add(over, part);
    }
    mark_evicted(engine, binding, over);
    FOR_EACH_IN (QuotaJob, part, over)
        parts_drop(engine, binding, part);
    if (parts->admitted == admitted)
        return;
    parts_count_grant(engine, binding);
    binding_owe_event(binding);
    binding_enqueue(engine, binding, 0); /* its controller then stops the pods of those groups */
}
