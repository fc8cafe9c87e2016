#include "explain/messages.h"

#include "admission/admission.h"
#include "admission/lifecycle.h"
#include "explain/pod_messages.h"
#include "member/members.h"
#include "member/nodes.h"
#include "propagation/pass.h"
#include "state/checks.h"
#include "templates/shapes.h"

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

static const char *misfit_message(Engine *engine, Binding *binding, Assignment misfit,
                                  Detail detail, Arena *arena)
{
    Cluster *cluster = misfit.cluster;
    if (!cluster_is_up(cluster))
        return outage_message(engine, binding, cluster, arena);
    int32_t need = placing_need(binding, &misfit);
    int32_t room = placing_exact_room(engine, binding, cluster, need);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "cluster %s has room for %d of %d pod%s", cluster->name, room, need,
                    plural((size_t)need));
    ReasonCounts refusals = {0};
    if (cluster->node_count > 0 && detail == WITH_NODES)
        refusals = node_scheduler_refusals(member_of(engine, cluster)->scheduler,
                                           binding_shape_in(engine, binding, cluster), room, arena);
    FOR_EACH (refusal, refusals)
        g_string_append_printf(text, "%s %zu %s", refusal == refusals.at ? ":" : ",",
                               refusal->nodes, refusal->reason);
    return kept(arena, text);
}

static bool needs_nodes(Engine *engine, Binding *binding)
{
    if (binding_is_held(binding) || !admission_is_due(engine, binding))
        return false;
    QuotaOffer offer;
    g_autoptr(Arena) arena = arena_new();
    return binding_notes(binding)->checks.count > 0 || placing_counts_room(binding) ||
           (binding->quota_asked &&
            !quota_explain(engine->quota, binding->quota_asked, &offer, arena) &&
            quota_checks(engine->quota, offer.cluster_queue, offer.flavors).count > 0);
}

const char *pass_message(Engine *engine, Binding *binding, Detail detail, Arena *arena)
{
    bool with_nodes = needs_nodes(engine, binding);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding);
    ClusterDecision decision = pass_decide(&pass);
    if (decision.outcome != PASS_PLACED && !binding->placement)
        return "no policy selects it, and it has no one member to go to";
    if (decision.outcome != PASS_PLACED)
        return cluster_scheduler_explain(engine->cluster_scheduler, &pass.request, arena).message;
    const Assignment *misfit =
        with_nodes ? placing_first_misfit(engine, binding, decision.assignments) : NULL;
    return misfit ? misfit_message(engine, binding, *misfit, detail, arena) : "";
}

static Labels flavors_under(Pool *pool, const Binding *binding, const QuotaOffer *offer)
{
    Labels flavors = offer->flavors;
    FOR_EACH (held, binding->flavors)
        flavors = labels_with(pool, flavors, held->key, held->value);
    return flavors;
}

const char *quota_message(Engine *engine, Binding *binding, Arena *arena)
{
    if (!binding->quota_asked || binding->reservation)
        return NULL;
    QuotaOffer offer;
    const char *lack = quota_explain(engine->quota, binding->quota_asked, &offer, arena);
    if (!lack)
        admission_set_flavors(binding, flavors_under(engine->pool, binding, &offer));
    return lack;
}

static const char *retry_message(const Binding *binding, Arena *arena)
{
    const Check *check = checks_first_in(binding, CHECK_RETRY);
    TimeText at = duration_text(binding->retry_at);
    if (!check)
        return arena_printf(arena, "waiting to retry at %s", at.text);
    return arena_printf(arena, "waiting to retry at %s, as admission check %s asked%s%s", at.text,
                        check->name, check->message ? ": " : "",
                        check->message ? check->message : "");
}

static const char *pending_message(Engine *engine, Binding *binding, Detail detail, Arena *arena)
{
    if (binding->retry_at > engine->now)
        return retry_message(binding, arena);
    if (binding->record && binding_resource(binding)->ignored)
        return "it belongs to another scheduler, or is being deleted";
    if (binding->quota_held && binding->quota_held->leaving)
        return quota_stop_policy(engine->quota, binding->quota_held) == STOP_NONE
                   ? "waiting for its pods to exit, and then for quota"
                   : "its queue is stopped, and its pods are exiting";
    if (binding->admitted >= 0 && binding_is_held(binding) && admission_is_due(engine, binding))
        return "it needs to be admitted again, and is not while dispatch is paused";
    Labels flavors = binding->flavors;
    const char *message = quota_message(engine, binding, arena);
    if (!message)
        message = pass_message(engine, binding, detail, arena);
    admission_set_flavors(binding, flavors);
    if (!*message && binding->quota_asked)
        return "the quota that it needs is held by bindings that it cannot evict yet";
    return message;
}

static void append_unready_checks(GString *text, const Binding *binding)
{
    size_t count = 0, index = 0;
    for (uint32_t i = 0; i < binding->check_count; i++)
        count += binding->checks[i].state != CHECK_READY;
    if (count > 0)
        g_string_append_printf(text, "admission check%s ", plural(count));
    for (uint32_t i = 0; i < binding->check_count; i++)
        if (binding->checks[i].state != CHECK_READY)
            list_name(text, binding->checks[i].name, index++, count);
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

static const char *scheduled_message(Engine *engine, const Binding *binding, Detail detail,
                                     Arena *arena)
{
    FOR_EACH_WORK (work, binding) {
        size_t waiting = (size_t)(work->active - work->running);
        if (waiting == 0)
            continue;
        /* The newest are the likeliest to wait. */
        const Link *link = links_last(&work->pods);
        while (LINK_ITEM(link, Pod, in_work)->state > POD_PENDING)
            link = links_before(&work->pods, link);
        const Pod *pod = LINK_ITEM(link, Pod, in_work);
        const char *why = detail == WITH_NODES ? engine_pod_message(engine, pod, arena)
                                               : pod_hold_message(engine, pod, arena);
        return arena_printf(arena, "%zu pod%s pending in %s%s%s", waiting, plural(waiting),
                            work->cluster->name, why ? ": " : "", why ? why : "");
    }
    if (binding->replace_at > engine->now && binding->last_refusal &&
        !binding_is_kind(binding, KIND_POD))
        return arena_printf(arena, "a pod is replaced at %s, as the last one failed: %s",
                            duration_text(binding->replace_at).text, binding->last_refusal);
    FOR_EACH_WORK (work, binding)
        if (work->assigned && !cluster_is_up(work->cluster))
            return outage_message(engine, binding, work->cluster, arena);
    if (binding->terminating > 0)
        return "waiting for old pods to exit";
    if (binding_is_kind(binding, KIND_STATEFUL_SET))
        return "the name of its next pod is taken by a pod that is not its own";
    return binding_is_kind(binding, KIND_POD)
               ? "its pod has failed in some member, and has no owner to replace it"
               : "";
}

static const char *running_message(Engine *engine, const Binding *binding, Arena *arena)
{
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (node_drain_awaits(engine, pod))
                return engine_pod_message(engine, pod, arena);
    return "";
}

const char *binding_message(Engine *engine, const Binding *binding, Detail detail, Arena *arena)
{
    if (binding->state == BINDING_RUNNING)
        return engine->draining->len > 0 ? running_message(engine, binding, arena) : "";
    if (binding->note)
        return binding->note;
    switch (binding->state) {
    case BINDING_UNMATCHED:
        return "no propagation policy selects it";
    case BINDING_PENDING:
        /* Asking fills the binding's caches, and changes nothing else. */
        return pending_message(engine, (Binding *)binding, detail, arena);
    case BINDING_ADMITTING:
        return reservation_message(binding->reservation, arena);
    case BINDING_SCHEDULED:
        return scheduled_message(engine, binding, detail, arena);
    default:
        return "";
    }
}

const char *engine_binding_message(Engine *engine, const Binding *binding, Arena *arena)
{
    return binding_message(engine, binding, WITH_NODES, arena);
}
