#include "workloads/deletion_order.h"

#include "member/pods.h"
#include "state/state.h"
#include "state/workload_ops.h"
#include "util/numbers.h"
#include "workloads/job_indexes.h"

static size_t place_of(const Pod *pod)
{
    return pod->node ? pod->node->index + 1 : 0;
}

/* The owner's running pods on each node. */
static int32_t *count_crowds(const Work *work)
{
    int32_t *crowds = g_new0(int32_t, work->cluster->node_count + 1);
    FOR_EACH_POD (pod, work)
        if (pod->state == POD_RUNNING)
            crowds[place_of(pod)]++;
    return crowds;
}

static int64_t deletion_cost(const Pod *pod)
{
    return pod->object        ? pod->object->annotations->deletion_cost
           : pod->shape->life ? pod->shape->life->deletion_cost
                              : 0;
}

/* As the ReplicaSet controller's getPodsToDelete chooses: those with no node, then those that are
 * not ready, then the cheapest, then from crowded nodes, then the newest. A Job heeds neither cost
 * nor crowds. */
static int by_readiness_to_go(const void *left, const void *right, void *context)
{
    const Pod *a = *(Pod *const *)left, *b = *(Pod *const *)right;
    const int32_t *crowds = context;
    if (a->bound != b->bound)
        return a->bound - b->bound;
    if (a->ready != b->ready)
        return a->ready - b->ready;
    if (a->outdated != b->outdated)
        return b->outdated - a->outdated;
    if (crowds && deletion_cost(a) != deletion_cost(b))
        return deletion_cost(a) < deletion_cost(b) ? -1 : 1;
    if (crowds && a->bound && crowds[place_of(a)] != crowds[place_of(b)])
        return crowds[place_of(b)] - crowds[place_of(a)];
    if (a->ready && a->ready_at != b->ready_at)
        return a->ready_at < b->ready_at ? 1 : -1;
    if (a->started != b->started)
        return a->started < b->started ? 1 : -1;
    if (!a->work->status.indexes)
        return pods_by_age(right, left);
    if (a->created != b->created)
        return a->created < b->created ? 1 : -1;
    /* The Job controller has its pods by index before it sorts them. */
    return job_index_of(a) - job_index_of(b);
}

static int by_falling_index(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    return job_index_of(*(Pod *const *)right) - job_index_of(*(Pod *const *)left);
}

static int by_falling_ordinal(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    uint32_t a = (*(Pod *const *)left)->ordinal, b = (*(Pod *const *)right)->ordinal;
    return (a < b) - (a > b);
}

/* A member's share of a Job that runs all its indexes at once shrinks as an elastic Job does. */
static GCompareDataFunc deletion_order(const Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    if (work->binding->spec.ops->has_stable_names)
        return by_falling_ordinal;
    return work->status.indexes && spec->completions == spec->replicas ? by_falling_index
                                                                       : by_readiness_to_go;
}

void pods_to_delete(const Work *work, GPtrArray *pods, int64_t count)
{
    count = CLAMP(count, 0, (int64_t)pods->len);
    if (count > 0) {
        GCompareDataFunc compare = deletion_order(work);
        bool spreads =
            compare == by_readiness_to_go && !work->binding->spec.ops->runs_to_completion;
        int32_t *crowds = spreads ? count_crowds(work) : NULL;
        /* A rollout asks again after each pod that starts, and mostly for one. */
        for (guint i = 1; count == 1 && i < pods->len; i++)
            if (compare(&pods->pdata[i], &pods->pdata[0], crowds) < 0)
                pods->pdata[0] = pods->pdata[i];
        if (count > 1)
            g_ptr_array_sort_with_data(pods, compare, crowds);
        g_free(crowds);
    }
    g_ptr_array_set_size(pods, (int)count);
}

void delete_outdated_pods(Engine *engine, Work *work, unsigned set, int32_t must_be_available)
{
    const PodCounts *counts = &work->sets[set].counts;
    g_autoptr(GPtrArray) pods = g_ptr_array_sized_new((guint)counts->active);
    FOR_EACH_POD (pod, work) {
        if (!pod->outdated || pod->set != set || !pod_is_active(pod))
            continue;
        if (pod->available)
            g_ptr_array_add(pods, pod);
        else
            pod_terminate(engine, pod);
    }
    pods_to_delete(work, pods, (int64_t)counts->available - must_be_available);
    FOR_EACH_IN (Pod, pod, pods)
        pod_terminate(engine, pod);
}
