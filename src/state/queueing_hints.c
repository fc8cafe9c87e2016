#include "state/queueing_hints.h"

#include "state/state.h"

static void note_member(Engine *engine, Cluster *cluster)
{
    Member *member = member_of(engine, cluster);
    if (!member->has_freed_room)
        g_ptr_array_add(engine->hints.clusters, cluster);
    member->has_freed_room = true;
}

void hints_room(Engine *engine, Cluster *cluster, Node *node)
{
    QueueingHints *hints = &engine->hints;
    hints->room = true;
    hints->on_any_node |= !node;
    if (node)
        pod_queue_wake_watchers(&engine->fleet.pod_queue, node);
    note_member(engine, cluster);
    for (size_t i = 0; i < hints->node_count; i++)
        if (hints->nodes[i] == node)
            return;
    if (node && hints->node_count < FREED_NODES_KEPT)
        hints->nodes[hints->node_count++] = node;
    else
        hints->elsewhere = true;
}

void hints_room_everywhere(Engine *engine)
{
    engine->hints.room = engine->hints.elsewhere = engine->hints.on_any_node = true;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        note_member(engine, cluster);
}

void hints_arrival(Engine *engine, Cluster *cluster)
{
    engine->hints.arrivals = true;
    queue_wake(&engine->fleet.pod_queue.queue, cluster->id, WAITS_FOR_PODS, NULL, NULL);
}

void hints_list_victim(Engine *engine, Binding *binding)
{
    /* Only a binding with someone to evict may reserve the room that is being vacated. */
    if (engine->fleet.vacating.first &&
        !by_priority_has_below(engine->by_priority, (int64_t)binding_priority(binding) + 1))
        hints_room_everywhere(engine);
    by_priority_set(engine->by_priority, binding, true);
}

void hints_fleet(Engine *engine)
{
    hints_room_everywhere(engine);
    queue_wake(&engine->admission.binding_queue.queue, 0, WAITS_FOR_FLEET, NULL, NULL);
    FOR_EACH_MEMBER (member, engine)
        queue_wake(&engine->fleet.pod_queue.queue, member->cluster->id, WAITS_FOR_FLEET, NULL,
                   NULL);
}

void hints_forget(Engine *engine)
{
    QueueingHints *hints = &engine->hints;
    hints->node_count = 0;
    hints->elsewhere = hints->room = hints->on_any_node = hints->arrivals = false;
}
