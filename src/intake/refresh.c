#include "intake/refresh.h"

#include "admission/cluster_queues.h"
#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/affected.h"
#include "intake/policies.h"
#include "intake/spec.h"
#include "member/member_catalog.h"
#include "member/members.h"
#include "member/pods.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/status.h"
#include "state/workload_ops.h"
#include "templates/classes.h"

#include <stdlib.h>

static unsigned stale_after_change_of(const Object *object)
{
    switch (object->kind) {
    case KIND_SERVICE:
    case KIND_DISRUPTION_BUDGET:
        return STALE_SELECTORS;
    case KIND_CONFIG_MAP:
        return object->spec ? STALE_MEMBER_CATALOGS : 0;
    case KIND_SCHEDULER_CONFIG:
        return STALE_MEMBER_CATALOGS;
    case KIND_PRIORITY_CLASS:
    case KIND_RUNTIME_CLASS:
    case KIND_LIMIT_RANGE:
    case KIND_WORKLOAD_PRIORITY_CLASS:
        return STALE_SHAPES;
    case KIND_PROPAGATION_POLICY:
    case KIND_CLUSTER_PROPAGATION_POLICY:
        return STALE_POLICIES;
    case KIND_OVERRIDE_POLICY:
    case KIND_CLUSTER_OVERRIDE_POLICY:
        return STALE_POLICIES | STALE_SHAPES;
    case KIND_CLUSTER_TAINT_POLICY:
        return STALE_TAINT_POLICIES;
    case KIND_RESOURCE_FLAVOR:
        return STALE_QUOTA | STALE_SHAPES;
    case KIND_NAMESPACE:
    case KIND_COHORT:
    case KIND_CLUSTER_QUEUE:
    case KIND_LOCAL_QUEUE:
    case KIND_ADMISSION_CHECK:
        return STALE_QUOTA;
    default:
        return 0;
    }
}

static void file_cron_job(Engine *engine, Entry *entry, const Object *next)
{
    label_files_remove(engine->intake.cron_jobs, entry);
    g_hash_table_remove(engine->intake.restless_cron_jobs, entry);
    if (!next || entry->cluster)
        return;
    policy_file_workload(engine->intake.cron_jobs, next, entry);
    g_hash_table_add(engine->intake.restless_cron_jobs, entry);
}

void refresh_note_change(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    Kind kind = entry->stored.object->kind;
    if (kind_has_binding(kind) || kind == KIND_NODE)
        return;
    if (kind == KIND_CRON_JOB)
        file_cron_job(engine, entry, next);
    classes_follow(engine, old, next);
    member_catalogs_follow(engine, entry, old, next);
    unsigned stale =
        (old ? stale_after_change_of(old) : 0) | (next ? stale_after_change_of(next) : 0);
    if (stale & (STALE_SHAPES | STALE_POLICIES | STALE_QUOTA))
        g_array_append_vals(engine->intake.changes, &(ObjectChange){old, next}, 1);
    engine->stale |= stale;
}

static ObjectChanges changes_in(const GArray *array)
{
    return (ObjectChanges){(const ObjectChange *)array->data, array->len};
}

static void follow_in_indexes(Engine *engine, const ObjectChange *change)
{
    const Object *object = change->next ? change->next : change->old;
    PolicyIndex *index =
        kind_is_override(object->kind) ? &engine->intake.overrides : &engine->intake.policies;
    if (kind_is_policy(object->kind) && change->old)
        policy_index_remove(index, change->old);
    if (kind_is_policy(object->kind) && change->next)
        policy_index_add(index, change->next);
    if (stale_after_change_of(object) & STALE_QUOTA)
        cluster_queues_follow(engine, object);
}

static void update_indexes(Engine *engine, unsigned stale)
{
    if (stale & STALE_MEMBER_CATALOGS)
        members_configure_schedulers(engine);
    FOR_EACH (change, changes_in(engine->intake.changes))
        follow_in_indexes(engine, change);
    if (stale & (STALE_SHAPES | STALE_ALL_SHAPES))
        shapes_forget_last(engine);
}

void refresh_indexes(Engine *engine, unsigned stale)
{
    update_indexes(engine, stale);
    g_array_set_size(engine->intake.changes, 0);
}

static void refresh_binding(Engine *engine, Binding *binding, unsigned affects)
{
    /* What its last plan needed is forgotten when waiting work is woken. */
    if (binding->admission.minimum.count > 0 && (affects & (AFFECTS_SHAPES | AFFECTS_ADMISSION)))
        engine->stale |= STALE_WAITING;
    if (affects & AFFECTS_SHAPES) {
        if (!binding_is_placed(binding))
            binding_rank(engine, binding);
        /* Pods that were forbidden may now be made. */
        if (binding_is_placed(binding) && !binding_is_due(binding) &&
            !binding->spec.ops->is_bare_pod)
            binding_set_note(binding, NULL);
        binding_requeue(engine, binding);
    }
    if (affects & AFFECTS_POLICY)
        binding_review_policy(engine, binding);
    if ((affects & AFFECTS_SCHEDULE) && binding_is_due(binding))
        binding_set_note(binding, NULL);
    else if ((affects & AFFECTS_SCHEDULE) &&
             (binding_follows_the_fleet(binding) || binding_must_leave_a_member(binding)))
        binding_make_due(engine, binding);
}

static int by_input_order(const void *left, const void *right)
{
    uint64_t a = (*(Binding *const *)left)->spec.turn.order;
    uint64_t b = (*(Binding *const *)right)->spec.turn.order;
    return (a > b) - (a < b);
}

static void review_reservations(Engine *engine, AffectedList affected)
{
    g_autoptr(GPtrArray) reserved = g_ptr_array_new();
    FOR_EACH (each, affected)
        if (each->binding->admission.reservation &&
            (each->affects & (AFFECTS_SHAPES | AFFECTS_ADMISSION)))
            g_ptr_array_add(reserved, each->binding);
    g_ptr_array_sort(reserved, by_input_order);
    FOR_EACH_IN (Binding, binding, reserved)
        if (binding->admission.reservation)
            reservation_review(engine, binding->admission.reservation);
}

static void follow_queues(Engine *engine, Binding *binding)
{
    cluster_queues_obey_stop_policy(engine, binding);
    /* It waits to move, and may preempt only while its queue's checks exist. */
    if (binding->admission.group)
        engine->stale |= STALE_WAITING;
}

static void begin_ordering(Engine *engine)
{
    if (engine->intake.orders_changed || !engine->bindings.first)
        return;
    engine->intake.orders_changed = true;
    engine->intake.first_ordered = engine->changed->len;
}

void refresh_order_changed(Engine *engine)
{
    guint first = engine->intake.first_ordered;
    if (engine->intake.orders_changed && first < engine->changed->len)
        qsort(engine->changed->pdata + first, engine->changed->len - first, sizeof(Binding *),
              bindings_by_birth);
    engine->intake.orders_changed = false;
}

static void refresh_bindings(Engine *engine, ObjectChanges changes, unsigned stale)
{
    g_autoptr(GArray) found = affected_bindings(engine, changes, stale);
    AffectedList affected = {(const Affected *)found->data, found->len};
    FOR_EACH (each, affected) {
        if (each->affects & AFFECTS_OVERRIDES)
            binding_match_overrides(engine, each->binding);
        if ((each->affects & AFFECTS_AWAITING) && !binding_has_ended(each->binding))
            binding_review_policy(engine, each->binding);
    }
    if (stale & (STALE_SHAPES | STALE_ALL_SHAPES | STALE_MEMBERS))
        begin_ordering(engine);
    FOR_EACH (each, affected)
        if (!binding_has_ended(each->binding))
            refresh_binding(engine, each->binding, each->affects);
    FOR_EACH (each, affected)
        if (each->affects & AFFECTS_ADMISSION)
            follow_queues(engine, each->binding);
    review_reservations(engine, affected);
}

/* Each is told of as if it had changed, as by an informer's resync. */
static void resync_cron_jobs(Engine *engine, ObjectChanges changes)
{
    g_autoptr(GPtrArray) cron_jobs = affected_cron_jobs(engine, changes);
    FOR_EACH_IN (Entry, entry, cron_jobs)
        engine->handlers->object_changed(engine, entry, entry->installed, entry->installed);
}

static void enqueue_daemon_sets(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DAEMON_SET)
        if (entry->binding)
            LINKS_FOR_EACH (member, engine->fleet.nodes_changed, Member, as_nodes_changed)
                if (binding_work(entry->binding, member->cluster))
                    binding_enqueue(engine, entry->binding, 0);
    LINKS_FOR_EACH (member, engine->fleet.nodes_changed, Member, as_nodes_changed)
        links_remove(&engine->fleet.nodes_changed, &member->as_nodes_changed);
}

/* Puts each Job's name on its pods, once some selector has come to want it. */
static void label_pods_of_jobs(Engine *engine)
{
    shapes_label_jobs(engine);
    FOR_EACH_BINDING (binding, engine) {
        const Object *job = binding->spec.workload;
        if (!job || job->kind != KIND_JOB)
            continue;
        binding_forget_shapes(binding);
        FOR_EACH_WORK (work, binding) {
            FOR_EACH_POD (pod, work) {
                Shape shape = *pod->shape;
                shape.labels = labels_with_job_name(engine->pool, shape.labels, job->name);
                if (shape.labels.at != pod->shape->labels.at)
                    pod_reshape(engine, pod, shape_share(engine->pool, &shape));
            }
        }
    }
}

static void follow(Engine *engine, unsigned stale)
{
    ObjectChanges changes = changes_in(engine->intake.changes);
    update_indexes(engine, stale);
    if (changes.count > 0 || (stale & (STALE_MEMBERS | STALE_ALL_SHAPES)))
        refresh_bindings(engine, changes, stale);
    if ((stale & STALE_MEMBERS) || ((stale & STALE_POLICIES) && engine->options.reference))
        engine->handlers->fleet_changed(engine);
    else if (stale & STALE_POLICIES)
        resync_cron_jobs(engine, changes);
    g_array_set_size(engine->intake.changes, 0);
    if (stale & STALE_NODES)
        enqueue_daemon_sets(engine);
}

static void wake_bindings(Engine *engine)
{
    queue_wake(&engine->admission.binding_queue.queue, 0, WAITS_FOR_FLEET, NULL, NULL);
}

static void wake_pods(Engine *engine, const Member *member)
{
    queue_wake(&engine->fleet.pod_queue.queue, member->cluster->id, WAITS_FOR_FLEET, NULL, NULL);
}

/* A member's change may help any binding, and only its own pods. */
static void wake_for_members(Engine *engine)
{
    wake_bindings(engine);
    FOR_EACH_MEMBER (member, engine) {
        if (!member->has_changed)
            continue;
        member->has_changed = false;
        hints_room(engine, member->cluster, NULL);
        wake_pods(engine, member);
    }
}

/* An affected binding has been queued anew, and a node has told of its own room. The reference
 * wakes all others too, but for those in quota's queues: one that is woken there in vain takes its
 * ClusterQueue's turn in a cycle, which changes the order of the rest. */
static void wake(Engine *engine, unsigned stale)
{
    if (stale & STALE_MEMBERS)
        wake_for_members(engine);
    if (stale & (STALE_ALL_SHAPES | STALE_WAITING)) {
        hints_fleet(engine);
    } else if (engine->options.reference && stale != STALE_NODES) {
        wake_bindings(engine);
        FOR_EACH_MEMBER (member, engine)
            wake_pods(engine, member);
    }
}

void refresh(Engine *engine)
{
    if (engine->decoder->selects_job_names && !engine->templates.labels_jobs) {
        label_pods_of_jobs(engine);
        engine->stale |= STALE_ALL_SHAPES;
    }
    if (engine->stale & STALE_TAINT_POLICIES)
        members_follow_taint_policies(engine);
    unsigned stale = engine->stale;
    if (!stale)
        return;
    engine->stale = 0;
    follow(engine, stale);
    wake(engine, stale | (engine->stale & STALE_WAITING));
    engine->stale &= ~STALE_WAITING;
}
