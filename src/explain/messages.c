#include "explain/messages.h"

#include "admission/plan.h"
#include "admission/request.h"
#include "explain/misfit.h"
#include "explain/pod_groups.h"
#include "explain/pod_messages.h"
#include "intake/policies.h"
#include "member/drain.h"
#include "propagation/pass.h"
#include "state/binding_groups.h"
#include "state/checks.h"
#include "state/workload_ops.h"
#include "templates/shapes.h"

#include <inttypes.h>

enum { MOST_NAMED = 3 };

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Appends the name at `index` of a list that reads "a, b, c and 4 more". */
static void list_name(GString *text, const char *name, size_t index, size_t count)
{
    if (index < MOST_NAMED)
        g_string_append_printf(text, "%s%s", index ? ", " : "", name);
    else if (index == MOST_NAMED)
        g_string_append_printf(text, " and %zu more", count - MOST_NAMED);
}

static const char *kept(Arena *arena, const GString *text)
{
    return arena_text(arena, text->str, text->len);
}

static bool needs_nodes(Engine *engine, const Binding *binding)
{
    if (binding_is_held(binding) || !admission_is_needed(engine, binding))
        return false;
    QuotaOffer offer;
    g_autoptr(Arena) arena = arena_new();
    bool queue_has_checks =
        binding->admission.quota_asked &&
        !quota_explain(engine->admission.quota, binding->admission.quota_asked, &offer, arena) &&
        quota_checks(engine->admission.quota, offer.cluster_queue, offer.flavors).count > 0;
    return binding_counts_room(binding) ||
           plan_checks_need_nodes(engine, binding, queue_has_checks);
}

const char *pass_message(const Asker *asker, Detail detail, Arena *arena)
{
    Engine *engine = asker->engine;
    const Binding *binding = asker->binding;
    bool with_nodes = needs_nodes(engine, binding);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding, asker->flavors);
    ScheduleResult decision = pass_decide(&pass);
    if (decision.outcome != PASS_PLACED && !binding->spec.placement)
        return "no policy selects it, and it has no one member to go to";
    if (decision.outcome == PASS_NO_ROOM && pass.must_stay)
        return arena_printf(arena, "it grows only in its own member, and %s",
                            misfit_message(asker, (Assignment){pass.outgrown, 1}, detail, arena));
    if (decision.outcome != PASS_PLACED) {
        ClusterExplanation failure =
            cluster_scheduler_explain(engine->propagation.scheduler, &pass.request, arena);
        return binding->is_indivisible && detail == WITH_NODES
                   ? misfits_message(asker, failure, arena)
                   : failure.message;
    }
    const Assignment *misfit = with_nodes ? room_first_misfit(asker, decision.assignments) : NULL;
    return misfit ? misfit_message(asker, *misfit, detail, arena) : "";
}

const char *quota_message(Asker *asker, Arena *arena)
{
    const Admission *admission = &asker->binding->admission;
    if (!admission->quota_asked || admission->reservation)
        return NULL;
    QuotaOffer offer;
    const char *lack =
        quota_explain(asker->engine->admission.quota, admission->quota_asked, &offer, arena);
    if (!lack)
        asker->flavors = flavors_with_offer(asker->engine->pool, asker->binding, &offer);
    return lack;
}

static const char *retry_message(const Binding *binding, Arena *arena)
{
    const Check *check = checks_first_in(binding, CHECK_RETRY);
    TimeText at = duration_text(binding->admission.retry_at);
    if (!check)
        return arena_printf(arena, "waiting to retry at %s", at.text);
    return arena_printf(arena, "waiting to retry at %s, as admission check %s asked%s%s", at.text,
                        check->name, check->message ? ": " : "",
                        check->message ? check->message : "");
}

static const char *lack_of_policy(const Engine *engine, const Binding *binding, Arena *arena)
{
    Sym awaited = binding->spec.awaits_override ? binding_awaited_override(engine, binding) : NULL;
    if (awaited)
        return arena_printf(arena, "its propagation policy waits for the override policy %s",
                            awaited);
    return binding->spec.unclaimed ? "no propagation policy selects it now"
                                   : "no propagation policy selects it";
}

static const char *pending_message(Engine *engine, const Binding *binding, Detail detail,
                                   Arena *arena)
{
    if (binding->spec.unclaimed)
        return arena_printf(arena, "%s, so it is not scheduled again",
                            lack_of_policy(engine, binding, arena));
    if (binding->admission.request == REQUEST_BACKOFF)
        return retry_message(binding, arena);
    if (binding->spec.resource_binding && binding_resource(binding)->ignored)
        return "it belongs to another scheduler, or is being deleted";
    if (binding->admission.grant == GRANT_EVICTED && admission_applies(binding))
        return quota_stop_policy(engine->admission.quota, admission_holder(binding)) == STOP_NONE
                   ? "waiting for its pods to exit, and then for quota"
                   : "its queue is stopped, and its pods are exiting";
    if (binding->admission.grant == GRANT_ADMITTED && binding_is_held(binding) &&
        admission_is_needed(engine, binding))
        return "it needs to be admitted again, and is not while dispatch is paused";
    Asker asker = {engine, binding, binding->admission.flavors};
    const char *message = quota_message(&asker, arena);
    if (!message)
        message = pass_message(&asker, detail, arena);
    if (!*message && binding->admission.quota_asked)
        return "the quota that it needs is held by bindings that it cannot evict yet";
    return message;
}

static void append_unready_checks(GString *text, const Binding *binding)
{
    size_t count = 0, index = 0;
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        count += binding->admission.checks[i].state != CHECK_READY;
    if (count > 0)
        g_string_append_printf(text, "admission check%s ", plural(count));
    for (uint32_t i = 0; i < binding->admission.check_count; i++)
        if (binding->admission.checks[i].state != CHECK_READY)
            list_name(text, binding->admission.checks[i].name, index++, count);
}

const char *reservation_message(const Reservation *reservation, Arena *arena)
{
    g_autoptr(GString) text = g_string_new("waiting for ");
    bool has_checks = reservation->admits && checks_first_unready(reservation->binding);
    if (has_checks)
        append_unready_checks(text, reservation->binding);
    size_t victims = reservation->victims->len, pods = reservation->awaited->len;
    if (victims > 0 && !reservation->evicting)
        g_string_append_printf(text, "; %zu victim%s still run%s", victims, plural(victims),
                               victims == 1 ? "s" : "");
    else if (pods > 0)
        g_string_append_printf(text, "%s%zu pod%s to exit", has_checks ? ", and for " : "", pods,
                               plural(pods));
    else if (!has_checks)
        return "";
    return kept(arena, text);
}

static const char *outage_of_nodes_message(Engine *engine, const Binding *binding, PodState state,
                                           Arena *arena)
{
    FOR_EACH_WORK (work, binding) {
        size_t count =
            (size_t)(state == POD_RUNNING ? work_counts(work).lost : work_counts(work).terminating);
        for (const Link *link = count > 0 ? work->pods.first : NULL; link; link = link->next) {
            const Pod *pod = LINK_ITEM(link, Pod, in_work);
            if (!pod->lost || pod->state != state)
                continue;
            const char *why = engine_pod_message(engine, pod, arena);
            return state == POD_RUNNING && count > 1
                       ? arena_printf(arena, "%zu pods are lost in %s, such as %s: %s", count,
                                      work->cluster->name, pod_name(pod).text, why)
                       : arena_printf(arena, "pod %s is %s: %s", pod_name(pod).text,
                                      state == POD_RUNNING ? "lost" : "terminating", why);
        }
    }
    return NULL;
}

static const char *turn_message(const Binding *binding, Arena *arena)
{
    if (binding_workload(binding)->ordered)
        FOR_EACH_WORK (work, binding)
            FOR_EACH_POD (pod, work)
                if (!pod->available)
                    return arena_printf(arena, "its next pod waits for %s to be %s",
                                        pod_name(pod).text, pod->ready ? "available" : "ready");
    return "the name of its next pod is taken by a pod that is not its own";
}

static const char *pending_pods_message(Engine *engine, const Work *work, Detail detail,
                                        Arena *arena)
{
    /* The newest are the likeliest to wait. */
    const Link *link = links_last(&work->pods);
    while (LINK_ITEM(link, Pod, in_work)->state > POD_PENDING)
        link = links_before(&work->pods, link);
    const Pod *pod = LINK_ITEM(link, Pod, in_work);
    const PodCounts all = work_counts(work), *own = &work->sets[pod->set].counts;
    size_t waiting = (size_t)(all.active - all.bound);
    g_autoptr(GString) text = g_string_new(NULL);
    Sym set = binding_infix_of_set(work->binding, pod->set);
    bool are_alike = own->active - own->bound == all.active - all.bound;
    g_string_printf(text, "%zu pod%s", waiting, plural(waiting));
    if (set && are_alike)
        g_string_append_printf(text, " of set %s", set);
    g_string_append_printf(text, " pending in %s", work->cluster->name);
    if (!are_alike)
        g_string_append_printf(text, ", %d of them in set %s", own->active - own->bound, set);
    const char *why = detail == WITH_NODES ? engine_pod_message(engine, pod, arena)
                                           : pod_hold_message(engine, pod, arena);
    if (why)
        g_string_append_printf(text, ": %s", why);
    return kept(arena, text);
}

static const char *scheduled_message(Engine *engine, const Binding *binding, Detail detail,
                                     Arena *arena)
{
    const Work *unsent = binding_work_without_copy(engine, binding);
    if (unsent)
        return arena_printf(arena, "nothing is sent to %s: %s", unsent->cluster->name,
                            binding_override_failure(engine, binding, unsent->cluster));
    FOR_EACH_WORK (work, binding)
        if (work_counts(work).active > work_counts(work).bound)
            return pending_pods_message(engine, work, detail, arena);
    const char *outage = outage_of_nodes_message(engine, binding, POD_RUNNING, arena);
    if (outage)
        return outage;
    FOR_EACH_WORK (work, binding)
        if (work_backs_off(work, engine->now) && work->status.back_off->last_refusal &&
            !binding->spec.ops->is_bare_pod)
            return arena_printf(arena, "a pod is replaced at %s, as the last one failed: %s",
                                duration_text(work->status.back_off->replace_at).text,
                                work->status.back_off->last_refusal);
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned && !cluster_is_up(work->cluster))
            return outage_message(engine, binding, work->cluster, arena);
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned && work->status.lacks_replica_set)
            return "it is paused, and makes no pod until it is resumed";
    outage = outage_of_nodes_message(engine, binding, POD_TERMINATING, arena);
    if (binding->counts.terminating > 0)
        return outage ? outage : "waiting for old pods to exit";
    bool lacks_groups = binding->admission.parts &&
                        binding_groups_admitted(binding) < binding_grouping(binding)->groups;
    if (binding->spec.ops->has_stable_names && !lacks_groups && !binding_grouping(binding)->gang)
        return turn_message(binding, arena);
    return binding->spec.ops->is_bare_pod
               ? "its pod has failed in some member, and has no owner to replace it"
               : "";
}

static const char *running_message(Engine *engine, const Binding *binding, Arena *arena)
{
    int64_t active = 0, ready = 0, updated = 0;
    FOR_EACH_WORK (work, binding) {
        active += work_counts(work).active;
        ready += work_counts(work).ready;
        updated += work_updated_pods(work);
        if (engine->fleet.draining->len > 0)
            FOR_EACH_POD (pod, work)
                if (node_drain_awaits(engine, pod))
                    return engine_pod_message(engine, pod, arena);
    }
    if (ready == active && updated == active)
        return "";
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" PRId64 " of %" PRId64 " pod%s %s", ready < active ? ready : updated,
                    active, plural((size_t)active), ready < active ? "ready" : "updated");
    if (ready < active && updated < active)
        g_string_append_printf(text, ", %" PRId64 " updated", updated);
    return kept(arena, text);
}

static const char *state_message(Engine *engine, const Binding *binding, Detail detail,
                                 Arena *arena)
{
    if (binding->status.state == BINDING_RUNNING && binding_is_frozen(binding))
        return arena_printf(arena, "%s, so changes do not reach its members",
                            lack_of_policy(engine, binding, arena));
    if (binding->status.state == BINDING_RUNNING)
        return running_message(engine, binding, arena);
    const char *lack = pod_group_message(binding, arena);
    if (lack || binding->status.note)
        return lack ? lack : binding->status.note;
    switch (binding->status.state) {
    case BINDING_UNMATCHED:
        return lack_of_policy(engine, binding, arena);
    case BINDING_PENDING:
        return pending_message(engine, binding, detail, arena);
    case BINDING_ADMITTING:
        return reservation_message(binding->admission.reservation, arena);
    case BINDING_SCHEDULED:
        return scheduled_message(engine, binding, detail, arena);
    default:
        return "";
    }
}

const char *binding_message(Engine *engine, const Binding *binding, Detail detail, Arena *arena)
{
    const char *lack = binding_wholeness_message(binding, arena);
    const char *message = state_message(engine, binding, detail, arena);
    return !*lack ? message : *message ? arena_printf(arena, "%s; %s", lack, message) : lack;
}

const char *engine_binding_message(Engine *engine, const Binding *binding, Arena *arena)
{
    return binding_message(engine, binding, WITH_NODES, arena);
}
