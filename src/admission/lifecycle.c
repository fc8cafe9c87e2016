#include "admission/lifecycle.h"

#include "admission/admission.h"
#include "admission/reservations.h"
#include "admission/victim_index.h"
#include "member/members.h"
#include "member/pods.h"
#include "state/lookup.h"
#include "state/queueing_hints.h"
#include "state/rounds.h"
#include "state/unsaved.h"
#include "state/waits.h"
#include "templates/shapes.h"
#include "workloads/reconcile.h"

#include <string.h>

void binding_register(Engine *engine, Binding *binding)
{
    links_append(&engine->bindings, &binding->link);
    void *workload_name = (void *)binding_workload_name(binding);
    binding->same_pod_names = g_hash_table_lookup(engine->bindings_by_workload_name, workload_name);
    if (binding->same_pod_names)
        binding->shares_pod_names = binding->same_pod_names->shares_pod_names = true;
    g_hash_table_insert(engine->bindings_by_workload_name, workload_name, binding);
    if (binding->deleted)
        return;
    binding->namesake = g_hash_table_lookup(engine->bindings_by_name, binding->name);
    g_hash_table_insert(engine->bindings_by_name, (void *)binding->name, binding);
}

/* Takes the binding out of a chain of the table; `next` is the offset of the link to follow. */
static void unchain(GHashTable *table, Sym key, Binding *binding, size_t next)
{
    Binding *first = g_hash_table_lookup(table, key), **from = &first;
    while (*from != binding)
        from = &G_STRUCT_MEMBER(Binding *, *from, next);
    *from = G_STRUCT_MEMBER(Binding *, binding, next);
    if (first)
        g_hash_table_insert(table, (void *)key, first);
    else
        g_hash_table_remove(table, key);
}

Binding *binding_new(Engine *engine, const Object *object, Cluster *home, uint64_t order)
{
    bool is_from_dump = engine->loading && object->created != NO_TIME;
    Time arrival = is_from_dump ? object->created - engine->epoch : engine->now;
    Binding *binding = slab_take(&engine->binding_slab, sizeof *binding);
    *binding = (Binding){.name = lookup_binding_name(engine->pool, object),
                         .home = home,
                         .workload = kind_is_workload(object->kind) ? object : NULL,
                         .record = kind_is_workload(object->kind) ? NULL : object,
                         .state = BINDING_PENDING,
                         .arrived_at = arrival,
                         .first_started_at = NO_TIME,
                         .started_at = NO_TIME,
                         .finished_at = NO_TIME,
                         .turn = {.time = arrival, .order = order},
                         .due = true,
                         .admitted = -1,
                         .placed_at = NO_TIME,
                         .retry_at = NO_TIME,
                         .replace_at = NO_TIME,
                         .ran_since = NO_TIME,
                         .timer = {.time = NEVER, .order = ++engine->births}};
    binding_register(engine, binding);
    binding_enqueue(engine, binding);
    return binding;
}

Work *binding_ensure_work(Engine *engine, Binding *binding, Cluster *cluster)
{
    Work **work = binding_open_work(binding, cluster);
    if (!*work) {
        *work = slab_take(&engine->work_slab, sizeof **work);
        **work = (Work){.binding = binding, .cluster = cluster};
    }
    return *work;
}

void binding_free(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work)
            slab_give(&engine->pod_slab, pod);
        slab_give(&engine->work_slab, work);
    }
    reservation_free(binding->reservation);
    g_clear_pointer(&binding->leaving, g_array_unref);
    g_clear_pointer(&binding->earlier_templates, g_array_unref);
    g_clear_pointer(&binding->rollouts, g_hash_table_unref);
    g_clear_pointer(&binding->adopted, g_ptr_array_unref);
    g_free(binding->quota_held);
    g_free(binding->quota_asked);
    g_free(binding->works);
    g_free(binding->checks);
    slab_give(&engine->binding_slab, binding);
}

void binding_remove(Engine *engine, Binding *binding)
{
    unchain(engine->bindings_by_workload_name, binding_workload_name(binding), binding,
            offsetof(Binding, same_pod_names));
    links_remove(&engine->bindings, &binding->link);
    unsaved_binding_freed(engine, binding);
    binding_free(engine, binding);
}

void binding_enqueue(Engine *engine, Binding *binding)
{
    if (binding->as_enqueued.previous)
        return;
    links_append(&engine->enqueued, &binding->as_enqueued);
    binding_mark_changed(engine, binding);
}

void binding_dequeue(Engine *engine, Binding *binding)
{
    if (binding->group)
        binding_queue_remove(&engine->binding_queue, g_steal_pointer(&binding->group),
                             &binding->turn);
}

void binding_requeue(Engine *engine, Binding *binding)
{
    binding_dequeue(engine, binding);
    if (!binding->reservation)
        admission_drop_job(engine, &binding->quota_asked);
    binding_enqueue(engine, binding);
}

void binding_make_due(Engine *engine, Binding *binding)
{
    if (binding->ended)
        return;
    if (binding->reservation)
        reservation_cancel(engine, binding->reservation);
    workload_ask_for_rest(binding);
    binding->due = true;
    binding->note = NULL;
    binding_requeue(engine, binding);
}

void binding_rebalance(Engine *engine, Binding *binding)
{
    binding->fresh = binding->placed;
    binding_make_due(engine, binding);
}

static bool is_propagated(const Object *workload)
{
    return !g_str_has_prefix(workload->ns, "kube-") &&
           !g_str_has_prefix(workload->ns, "karmada-es-") &&
           strcmp(workload->ns, "karmada-system") != 0 &&
           strcmp(workload->ns, "karmada-cluster") != 0;
}

static bool has_claimed(const Object *policy, const Binding *binding)
{
    if (binding->policy)
        return policy->kind == binding->policy->kind && policy->name == binding->policy->name;
    const Object *marked = binding_policy_name(binding) ? binding->record : binding->workload;
    return policy->name == (policy->kind == KIND_PROPAGATION_POLICY
                                ? marked->notes->policy
                                : marked->notes->cluster_policy);
}

/* A workload stays with the policy that claimed it, for as long as that selects it. */
static const Object *policy_for(const Engine *engine, const Binding *binding)
{
    if (binding->home || !binding->workload || engine->policies.all->len == 0 ||
        !is_propagated(binding->workload))
        return NULL;
    ObjectList policies = policies_for(engine, &engine->policies, binding->workload);
    const Object *kept = NULL;
    FOR_EACH (policy, policies) {
        if (!has_claimed(*policy, binding) ||
            !policy_choose((ObjectList){policy, 1}, binding->workload))
            continue;
        kept = kept
                   ? policy_choose((ObjectList){(ObjectRef[]){kept, *policy}, 2}, binding->workload)
                   : *policy;
    }
    return kept ? kept : policy_choose(policies, binding->workload);
}

void binding_set_policy(Binding *binding, const Object *policy)
{
    /* A ResourceBinding that only labels or ranks its workload's binding does not send it anywhere.
     */
    const ResourceBinding *record = binding_resource(binding);
    bool is_recorded = record && (record->has_placement || !binding->workload);
    binding->policy = policy;
    binding->placement = policy        ? ((const PropagationPolicy *)policy->spec)->placement
                         : is_recorded ? record->placement
                                       : NULL;
}

void binding_match_policy(Engine *engine, Binding *binding)
{
    const Object *policy = policy_for(engine, binding);
    const Placement *before = binding->placement;
    if (policy != binding->policy) {
        binding->moved = true;
        binding_requeue(engine, binding);
    }
    binding_set_policy(binding, policy);
    if (before && !binding->placement && binding->placed && binding->workload &&
        engine->clusters->len > 1)
        warn(engine, "policy is gone", binding->workload,
             "no policy selects it now, so it stays in its members; Karmada would still fail it "
             "over "
             "by its last placement");
    shapes_warn_of_policy_class(engine, policy);
    binding_rank(engine, binding);
    if (binding->placement == before)
        return;
    binding_forget_shapes(binding);
    if (!binding->placed || binding->due ||
        (binding->placement &&
         placement_changed(binding->placement, binding->applied, binding->affinity_name)))
        binding_make_due(engine, binding);
}

void binding_review_policy(Engine *engine, Binding *binding)
{
    if (policy_for(engine, binding) != binding->policy)
        binding_match_policy(engine, binding);
}

void binding_rank(Engine *engine, Binding *binding)
{
    PriorityClass rank = shapes_rank(engine, binding);
    if (rank.value == binding_priority(binding) && rank.never_preempts == binding->never_preempts)
        return;
    if (binding->reservation)
        reservation_cancel(engine, binding->reservation);
    if (binding->claimed_by)
        reservation_break(engine, binding->claimed_by->reservation);
    binding_requeue(engine, binding);
    by_priority_set(engine->by_priority, binding, false);
    binding->turn.priority = rank.value;
    victim_index_note_rank(engine, binding);
    binding->never_preempts = rank.never_preempts;
    by_priority_follow(engine->by_priority, binding);
    if (binding->quota_held && !binding->quota_held->leaving)
        admission_recharge(engine, binding, binding->quota_held->request);
    binding->moved = true;
    if (binding->running > 0)
        hints_room_everywhere(engine); /* others may now preempt it */
}

void binding_set_replicas(Engine *engine, Binding *binding, int32_t replicas)
{
    workload_resume_everywhere(binding);
    if (replicas == binding->replicas || binding->ended)
        return;
    binding->replicas = replicas;
    binding->moved = true;
    FOR_EACH_WORK (work, binding)
        work->spare = 0;
    binding_make_due(engine, binding);
}

Cluster *binding_own_cluster(Engine *engine, const Binding *binding)
{
    if (binding->home)
        return binding->home;
    Cluster *only = NULL;
    FOR_EACH_WORK (work, binding) {
        if (work->assigned && only)
            return NULL;
        only = work->assigned ? work->cluster : only;
    }
    return only ? only : members_sole(engine);
}

static DispatchPause pause_of(const Binding *binding)
{
    if (binding->policy)
        return ((const PropagationPolicy *)binding->policy->spec)->pause;
    return binding->record ? binding_resource(binding)->pause : (DispatchPause){0};
}

bool binding_has_pause(const Binding *binding)
{
    DispatchPause pause = pause_of(binding);
    return pause.all || pause.clusters.count > 0;
}

bool binding_is_paused_in(const Binding *binding, const Cluster *cluster)
{
    DispatchPause pause = pause_of(binding);
    return pause.all || syms_contain(pause.clusters, cluster->name);
}

bool binding_must_leave_a_member(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->assigned && work->cluster->object && work->cluster->object->deleting)
            return binding->placement != NULL;
    return false;
}

bool binding_is_gated(const Binding *binding)
{
    if (binding->gates.count == 0)
        return false;
    bool has_member = false;
    FOR_EACH_WORK (work, binding) {
        if (work->assigned && !(work->cluster->spec->features_off & FEATURE_SCHEDULING_GATES))
            return true;
        has_member |= work->assigned;
    }
    return !has_member;
}

bool binding_is_held(const Binding *binding)
{
    return pause_of(binding).all || binding_is_gated(binding);
}

void binding_set_suspended(Engine *engine, Binding *binding, bool suspended)
{
    if (binding->suspended == suspended)
        return;
    binding->suspended = suspended;
    binding_requeue(engine, binding);
}

Syms gates_in_both(Pool *pool, Syms a, Syms b)
{
    Syms both = a;
    FOR_EACH (gate, a)
        if (!syms_contain(b, *gate))
            both = syms_without(pool, both, *gate);
    return both;
}

void binding_set_gates(Engine *engine, Binding *binding, Syms gates)
{
    binding->moved |= binding->gates.count != gates.count;
    binding->gates = gates;
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work) {
            if (pod->state != POD_GATED)
                continue;
            Syms left = gates_in_both(engine->pool, pod->shape->gates, gates);
            if (left.count != pod->shape->gates.count)
                pod_reshape(engine, pod, shape_with_gates(engine->pool, pod->shape, left));
        }
    }
    binding_requeue(engine, binding);
}

static void release_all(Engine *engine, Binding *binding, bool keeps_clusters)
{
    if (binding->reservation)
        reservation_cancel(engine, binding->reservation);
    FOR_EACH_WORK (work, binding) {
        FOR_EACH_POD (pod, work)
            pod_terminate(engine, pod);
        work->wanted = work->spare = 0;
        work->delivered = false;
        if (!keeps_clusters) {
            work->replicas = 0;
            work->assigned = false;
        }
    }
    reservation_lose_victim(engine, binding);
    admission_give_up(engine, binding);
    g_clear_pointer(&binding->leaving, g_array_unref);
    g_clear_pointer(&binding->earlier_templates, g_array_unref);
    g_clear_pointer(&binding->rollouts, g_hash_table_unref);
    binding->placed = binding->tentative = binding->fresh = binding->rolling = false;
    binding->applied = NULL;
    binding->affinity_name = NULL;
    binding->replace_at = NO_TIME;
    binding->moved = binding->interrupted = true;
    binding_requeue(engine, binding);
}

void binding_stop(Engine *engine, Binding *binding, const char *why)
{
    const char *fault = rounds_count_stop(engine, binding);
    if (fault || (binding_is_kind(binding, KIND_POD) && binding->running > 0)) {
        binding_end(engine, binding, BINDING_FAILED, fault ? fault : why);
        return;
    }
    release_all(engine, binding, false);
    binding->replicas = workload_replicas(binding);
    binding_make_due(engine, binding);
}

void binding_end(Engine *engine, Binding *binding, BindingState outcome, const char *why)
{
    if (binding->ended)
        return;
    binding->ended = true;
    release_all(engine, binding, outcome != BINDING_REJECTED);
    binding->due = binding->suspended = false;
    binding->outcome = outcome;
    binding->finished_at = engine->now;
    binding->note = why;
}

void binding_delete(Engine *engine, Binding *binding)
{
    if (binding->announced) {
        emit(engine, (Event){.type = EVENT_BINDING_DELETED, .binding = binding});
        engine->tally.bindings[binding->state]--;
    }
    unchain(engine->bindings_by_name, binding->name, binding, offsetof(Binding, namesake));
    past_waits_add(engine, binding);
    if (engine->options.on_deleted)
        engine->options.on_deleted(binding, engine->options.context);
    binding->deleted = true;
    binding_end(engine, binding, BINDING_FAILED, NULL);
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (!pod->bound)
                pod_discard(engine, pod);
    binding_enqueue(engine, binding);
}
