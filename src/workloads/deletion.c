#include "workloads/deletion.h"

#include "member/pods.h"
#include "state/state.h"
#include "workloads/deletion_queue.h"

enum { FEW_PODS = 16 }; /* it costs less to visit so many than to keep them in a queue */

static void list_all(const Work *work, PodFilter filter, GArray *listed)
{
    g_autoptr(GHashTable) crowds = g_hash_table_new(NULL, NULL);
    FOR_EACH_POD (pod, work)
        if (pod->state == POD_RUNNING)
            g_hash_table_insert(
                crowds, pod->node,
                GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(crowds, pod->node)) + 1));
    FOR_EACH_POD (pod, work)
        if (pod_filter_matches(filter, pod))
            g_array_append_vals(
                listed, &(Deletable){pod, GPOINTER_TO_INT(g_hash_table_lookup(crowds, pod->node))},
                1);
}

GPtrArray *pods_to_delete(const Engine *engine, const Work *work, PodFilter filter, int64_t count)
{
    GPtrArray *pods = g_ptr_array_new();
    if (count <= 0)
        return pods;
    g_autoptr(GArray) listed = g_array_new(FALSE, FALSE, sizeof(Deletable));
    int32_t active = work->sets[filter.set].counts.active;
    if (active <= MAX(count, FEW_PODS) || engine->options.reference)
        list_all(work, filter, listed);
    else
        deletion_queue_shortlist(work, filter, count, listed);
    g_array_sort(listed, deletion_order);
    for (guint i = 0; i < MIN(listed->len, count); i++)
        g_ptr_array_add(pods, g_array_index(listed, Deletable, i).pod);
    return pods;
}

static void terminate_all(Engine *engine, const GPtrArray *pods)
{
    FOR_EACH_IN (Pod, pod, pods)
        pod_terminate(engine, pod);
}

void delete_outdated_pods(Engine *engine, Work *work, unsigned set, int32_t must_be_available)
{
    const PodCounts *counts = &work->sets[set].counts;
    if (work->sets[set].active_outdated == 0)
        return;
    g_autoptr(GPtrArray) unavailable =
        pods_to_delete(engine, work, (PodFilter){set, .choice = PODS_OUTDATED_UNAVAILABLE},
                       counts->active - counts->available);
    g_ptr_array_sort(unavailable, pods_by_age);
    terminate_all(engine, unavailable);
    g_autoptr(GPtrArray) available =
        pods_to_delete(engine, work, (PodFilter){set, .choice = PODS_OUTDATED_AVAILABLE},
                       (int64_t)counts->available - must_be_available);
    terminate_all(engine, available);
}
