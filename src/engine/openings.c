#include "engine/openings.h"

#include "engine/shapes.h"

void openings_room(Engine *engine, Cluster *cluster, Node *node)
{
    Openings *openings = &engine->openings;
    openings->room = true;
    if (!g_ptr_array_find(openings->clusters, cluster, NULL))
        g_ptr_array_add(openings->clusters, cluster);
    for (size_t i = 0; i < openings->node_count; i++)
        if (openings->nodes[i] == node)
            return;
    if (node && openings->node_count < FREED_NODES_KEPT)
        openings->nodes[openings->node_count++] = node;
    else
        openings->elsewhere = true;
}

void openings_room_everywhere(Engine *engine)
{
    engine->openings.room = engine->openings.elsewhere = true;
    g_ptr_array_set_size(engine->openings.clusters, 0);
    g_ptr_array_extend(engine->openings.clusters, engine->clusters, NULL, NULL);
}

void openings_arrival(Engine *engine, Cluster *cluster)
{
    engine->openings.arrivals = true;
    pod_line_wake(&engine->pod_line, cluster, WAITS_FOR_PODS, NULL, NULL);
}

void openings_fleet(Engine *engine)
{
    openings_room_everywhere(engine);
    wait_line_wake(&engine->wait_line, WAITS_FOR_FLEET, NULL, NULL);
    FOR_EACH_MEMBER (member, engine)
        pod_line_wake(&engine->pod_line, member->cluster, WAITS_FOR_FLEET, NULL, NULL);
}

bool openings_help_binding(const Demand *demand, void *context)
{
    Engine *engine = context;
    const Openings *openings = &engine->openings;
    if (engine->options.reference || openings->elsewhere || demand->alone || !demand->shape ||
        engine->scenario->estimator != ESTIMATOR_EXACT ||
        (demand->may_preempt && tenants_exist_below(engine->tenants, demand->priority)))
        return true;
    for (size_t i = 0; i < openings->node_count; i++) {
        const Node *node = openings->nodes[i];
        Member *member = member_of(engine, node->cluster);
        if (!shapes_are_plain_in(engine, member->cluster) ||
            node_scheduler_may_gain(member->scheduler, demand->shape, node))
            return true;
    }
    return false;
}

bool openings_help_pod(const PodGroup *group, void *context)
{
    Engine *engine = context;
    const Openings *openings = &engine->openings;
    if (openings->elsewhere || group->alone)
        return true;
    NodeScheduler *scheduler = member_of(engine, group->cluster)->scheduler;
    for (size_t i = 0; i < openings->node_count; i++)
        if (openings->nodes[i]->cluster == group->cluster &&
            node_scheduler_may_gain(scheduler, group->shape, openings->nodes[i]))
            return true;
    return false;
}

void openings_wake(Engine *engine)
{
    Openings *openings = &engine->openings;
    if (openings->room) {
        wait_line_wake(&engine->wait_line, WAITS_FOR_ROOM, openings_help_binding, engine);
        FOR_EACH_IN (Cluster, cluster, openings->clusters)
            pod_line_wake(&engine->pod_line, cluster, WAITS_FOR_ROOM, openings_help_pod, engine);
        g_ptr_array_set_size(openings->clusters, 0);
    } else if (openings->arrivals) {
        wait_line_wake(&engine->wait_line, WAITS_FOR_PODS, NULL, NULL);
    }
    if (openings->room || (openings->arrivals && openings->quota_heeds_arrivals))
        quota_wake(engine->quota);
    openings->room = openings->arrivals = false;
}

void openings_forget(Engine *engine)
{
    engine->openings.node_count = 0;
    engine->openings.elsewhere = engine->openings.room = engine->openings.arrivals = false;
}
