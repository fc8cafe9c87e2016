#include "member/taint_eviction.h"

#include "member/nodes.h"

Time taint_eviction_kept(const Engine *engine, const Pod *pod)
{
    return pod->keeps_eviction ? *(Time *)g_hash_table_lookup(engine->fleet.kept_evictions, pod)
                               : NO_TIME;
}

void taint_eviction_keep(Engine *engine, Pod *pod, Time at)
{
    if (at != NO_TIME)
        g_hash_table_insert(engine->fleet.kept_evictions, pod, g_memdup2(&at, sizeof at));
    else if (pod->keeps_eviction)
        g_hash_table_remove(engine->fleet.kept_evictions, pod);
    pod->keeps_eviction = at != NO_TIME;
}

static Time time_under(const Pod *pod, TaintTimes times)
{
    bool was_loaded = pod->object && ((const WorkloadSpec *)pod->object->spec)->resident_on;
    return taint_times_deadline(times, pod->shape->rules->tolerations, pod->started, !was_loaded);
}

Time taint_eviction_time(const Engine *engine, const Pod *pod)
{
    if (!pod->node || pod->node->taints.count == 0)
        return NEVER;
    return pod->keeps_eviction ? taint_eviction_kept(engine, pod)
                               : time_under(pod, node_taint_times(engine, pod->node));
}

void taint_eviction_follow_node(Engine *engine, Node *node, TaintTimes before)
{
    TaintTimes times = node_taint_times(engine, node);
    LINKS_FOR_EACH (pod, node->pods, Pod, on_node) {
        if (pod->state == POD_RESERVED)
            continue;
        Time was = pod->keeps_eviction ? taint_eviction_kept(engine, pod) : time_under(pod, before);
        Time next = time_under(pod, times);
        bool stands =
            was != NEVER && next != NEVER && was != next &&
            !taints_untolerated(node->taints, pod->shape->rules->tolerations, EFFECT_NO_EXECUTE);
        taint_eviction_keep(engine, pod, stands ? was : NO_TIME);
    }
}
