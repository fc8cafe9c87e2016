#include "workloads/deletion_order.h"

#include "member/pods.h"
#include "state/workload_ops.h"
#include "workloads/job_indexes.h"

bool pod_filter_matches(PodFilter filter, const Pod *pod)
{
    if (pod->set != filter.set || !pod_is_active(pod))
        return false;
    switch (filter.choice) {
    case PODS_ALL:
        return true;
    case PODS_UPDATED:
        return !pod->outdated;
    case PODS_OF_OLD_REPLICA_SET:
        return pod->outdated && labels_get(pod->shape->labels, SYM_TEMPLATE_HASH) == filter.hash;
    default:
        return pod->outdated && pod->available == (filter.choice == PODS_OUTDATED_AVAILABLE);
    }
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
static int by_readiness_to_go(const Deletable *left, const Deletable *right)
{
    const Pod *a = left->pod, *b = right->pod;
    bool spreads = !a->work->binding->spec.ops->runs_to_completion;
    if (a->bound != b->bound)
        return a->bound - b->bound;
    if (a->ready != b->ready)
        return a->ready - b->ready;
    if (a->outdated != b->outdated)
        return b->outdated - a->outdated;
    if (spreads && deletion_cost(a) != deletion_cost(b))
        return deletion_cost(a) < deletion_cost(b) ? -1 : 1;
    if (spreads && a->bound && left->crowd != right->crowd)
        return right->crowd - left->crowd;
    if (a->ready && a->ready_at != b->ready_at)
        return a->ready_at < b->ready_at ? 1 : -1;
    if (a->started != b->started)
        return a->started < b->started ? 1 : -1;
    if (!a->work->status.indexes)
        return pods_by_age(&b, &a);
    if (a->created != b->created)
        return a->created < b->created ? 1 : -1;
    /* The Job controller has its pods by index before it sorts them. */
    return job_index_of(a) - job_index_of(b);
}

/* A member's share of a Job that runs all its indexes at once shrinks as an elastic Job does. */
DeletionRule deletion_rule_of(const Work *work)
{
    const WorkloadSpec *spec = binding_workload(work->binding);
    return !work->status.indexes                 ? DELETE_BY_READINESS
           : spec->completions == spec->replicas ? DELETE_BY_INDEX
                                                 : DELETE_BY_READINESS_AND_INDEX;
}

int deletion_order(const void *left, const void *right)
{
    const Deletable *a = left, *b = right;
    int order = deletion_rule_of(a->pod->work) == DELETE_BY_INDEX
                    ? job_index_of(b->pod) - job_index_of(a->pod)
                    : by_readiness_to_go(a, b);
    return order != 0 ? order : pods_by_age(&a->pod, &b->pod);
}
