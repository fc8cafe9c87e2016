#include "explain/pod_messages.h"

#include "explain/explain.h"
#include "member/budgets.h"
#include "member/cluster_taints.h"
#include "member/drain.h"
#include "member/gang_placement.h"
#include "model/node_table.h"
#include "state/workload_ops.h"

#include <string.h>

const char *outage_message(const Engine *engine, const Binding *binding, const Cluster *cluster,
                           Arena *arena)
{
    const HeapKey *failover = &member_of(engine, cluster)->failover;
    if (!failover->slot || !binding->spec.placement)
        return arena_printf(arena, "cluster %s is %s", cluster->name,
                            cluster->gone ? "gone" : "down");
    return arena_printf(arena, "cluster %s is down, and %s at %s", cluster->name,
                        fleet_follows_taint_policies(engine) ? "Karmada will notice"
                                                             : "failover begins",
                        duration_text(failover->time).text);
}

static const char *pinned_message(const Pod *pod, Arena *arena)
{
    Sym name = pod->shape->rules->node_name;
    const Node *node = cluster_find_node(pod->work->cluster, name);
    if (node && !node_is_down(node))
        return arena_printf(arena, "waiting for the pods that node %s evicted for it", name);
    return arena_printf(arena, "its node %s %s", name, node ? "is down" : "does not exist");
}

const char *pod_hold_message(const Engine *engine, const Pod *pod, Arena *arena)
{
    const Cluster *cluster = pod->work->cluster;
    if (!cluster_is_up(cluster))
        return outage_message(engine, pod->work->binding, cluster, arena);
    if (admission_holds_pods(pod->work->binding))
        return "waiting for its binding to be admitted";
    Sym lacking =
        cluster_is_summary_only(cluster) ? cluster_summary_lacks(cluster, pod->shape) : NULL;
    if (lacking)
        return arena_printf(arena, "Insufficient %s in the resourceSummary", lacking);
    return pod->shape->rules->node_name ? pinned_message(pod, arena) : NULL;
}

/* Grows with every change that a member's scheduler can see. */
static uint64_t version_of(const Cluster *cluster)
{
    return cluster->table->epoch + cluster->table->changes;
}

static const char *scheduler_message(Engine *engine, const Pod *pod, Arena *arena)
{
    Member *member = member_of(engine, pod->work->cluster);
    if (member->pod_messages_version != version_of(member->cluster) || engine->options.reference)
        g_hash_table_remove_all(member->pod_messages);
    bool is_common = !pod->tied && !pod->nominated;
    const char *message = is_common ? g_hash_table_lookup(member->pod_messages, pod->shape) : NULL;
    g_autoptr(Arena) scratch = message ? NULL : arena_new();
    if (!message) {
        message = node_scheduler_message(member->scheduler, pod, scratch);
        if (is_common)
            g_hash_table_insert(member->pod_messages, (void *)pod->shape, g_strdup(message));
    }
    /* Trying out victims counts as change, though it is undone. */
    member->pod_messages_version = version_of(member->cluster);
    return arena_text(arena, message, strlen(message));
}

static const char *pending_message(Engine *engine, const Pod *pod, Arena *arena)
{
    const char *message = pod_hold_message(engine, pod, arena);
    if (!message)
        message = scheduler_message(engine, pod, arena);
    return !*message && pod_needs_its_gang(pod)
               ? "the pod fits, but its gang is placed all or none, and does not"
               : message;
}

static const char *drain_message(Engine *engine, const Pod *pod, Arena *arena)
{
    const Object *budget =
        node_drain_awaits(engine, pod) ? budget_against_eviction(engine, pod) : NULL;
    return budget ? arena_printf(arena, "the drain of node %s waits for " OBJECT_FORMAT,
                                 pod->node->object->name, OBJECT_ARGS(budget))
                  : "";
}

static const char *lost_message(const Pod *pod, Arena *arena)
{
    Sym node = pod->node->object->name;
    if (pod->state == POD_TERMINATING)
        return arena_printf(arena,
                            "node %s is down, and the pod stays until that recovers, is deleted or "
                            "is out of service",
                            node);
    if (pod->node->outage == OUTAGE_UNNOTICED)
        return arena_printf(arena, "node %s is down, which Kubernetes has yet to notice", node);
    if (pod->timer.slot)
        return arena_printf(arena, "node %s is down, and the pod is evicted at %s", node,
                            duration_text(pod->timer.time).text);
    return arena_printf(arena, "node %s is down, and %s", node,
                        pod->node->outage == OUTAGE_EVICTING
                            ? "the pod tolerates that"
                            : "evictions are held back while so many nodes are");
}

static const char *running_message(Engine *engine, const Pod *pod, Arena *arena)
{
    const char *drain = drain_message(engine, pod, arena);
    if (*drain || pod->ready)
        return drain;
    return pod->ready_at == NEVER
               ? "it does not get ready"
               : arena_printf(arena, "it gets ready at %s", duration_text(pod->ready_at).text);
}

const char *engine_pod_message(Engine *engine, const Pod *pod, Arena *arena)
{
    const Binding *binding = pod->work->binding;
    if (pod->state == POD_GATED)
        return "Scheduling is blocked due to non-empty scheduling gates";
    if (pod->state == POD_PENDING)
        return pending_message(engine, pod, arena);
    if (pod->lost)
        return lost_message(pod, arena);
    if (pod->state == POD_RUNNING || pod->state == POD_SUCCEEDED)
        return pod->state == POD_RUNNING ? running_message(engine, pod, arena) : "";
    if (binding->spec.ops->is_bare_pod && binding->status.note)
        return binding->status.note;
    return pod->preempted ? "preempted" : "";
}
