#include "intake/refresh.h"

#include "intake/affected.h"
#include "intake/changes.h"
#include "intake/refresh_bindings.h"
#include "member/member_catalog.h"
#include "member/members.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "templates/shapes.h"

#include <stdlib.h>

void refresh_indexes(Engine *engine)
{
    members_configure_schedulers(engine);
    changes_apply(engine);
    changes_forget(engine);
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
    if (stale & STALE_SCHEDULERS)
        members_configure_schedulers(engine);
    if (stale & (STALE_SHAPES | STALE_ALL_SHAPES))
        shapes_forget_last(engine);
    ObjectChanges changes = changes_apply(engine);
    if (changes.count > 0 || (stale & (STALE_MEMBERS | STALE_ALL_SHAPES)))
        refresh_bindings(engine, changes, stale);
    if ((stale & STALE_MEMBERS) || ((stale & STALE_POLICIES) && engine->options.reference))
        engine->handlers->fleet_changed(engine);
    else if (stale & STALE_POLICIES)
        resync_cron_jobs(engine, changes);
    changes_forget(engine);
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
 * wakes all others too. Those that quota's offers found no room for are always woken: even in vain
 * each takes its ClusterQueue's turn in a cycle, and so bears on the order of the rest. */
static void wake(Engine *engine, unsigned stale)
{
    if (stale != STALE_NODES)
        quota_wake(engine->admission.quota);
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

void refresh_order_changed(Engine *engine)
{
    guint first = engine->intake.first_ordered;
    if (engine->intake.orders_changed && first < engine->changed->len)
        qsort(engine->changed->pdata + first, engine->changed->len - first, sizeof(Binding *),
              bindings_by_birth);
    engine->intake.orders_changed = false;
}
