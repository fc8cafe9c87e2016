#include "propagation/room.h"

#include "member/reserved_room.h"
#include "scheduler/cluster/estimate.h"
#include "workloads/progress.h"

int32_t pods_without_node(const Binding *binding, const Cluster *cluster, unsigned set)
{
    const Work *work = binding->work_count ? binding_work(binding, cluster) : NULL;
    if (!work || binding->spec.gates.count > 0)
        return 0;
    return work->sets[set].counts.active - work->sets[set].counts.bound;
}

static int32_t room_for_pods(const Asker *asker, Cluster *cluster, unsigned set, int32_t enough)
{
    if (!cluster_is_up(cluster))
        return 0;
    const Shape *shape = asker_shape(asker, set, cluster);
    if (!cluster_is_summary_only(cluster))
        return node_scheduler_room(member_of(asker->engine, cluster)->scheduler, shape, enough);
    /* A summary has counted the binding's own waiting pods already. */
    return (int32_t)lesser((int64_t)estimate_summary(cluster, shape) +
                               pods_without_node(asker->binding, cluster, set),
                           INT32_MAX);
}

/* Where that is not the assignment's replicas, nothing has yet lowered it to the work that is left.
 */
static int32_t pods_wanted(const Asker *asker, const Assignment *assignment, const Work *work,
                           unsigned set)
{
    const Binding *binding = asker->binding;
    int32_t count = binding_count(asker->engine, binding, set, assignment);
    if (count == assignment->replicas)
        return count;
    return (int32_t)lesser(count, binding_is_duplicated(binding)
                                      ? copy_pods_left(binding, work, set)
                                      : workload_pods_left(binding, set));
}

ScarcestSet room_scarcest_set(const Asker *asker, Cluster *cluster)
{
    ScarcestSet scarcest = {.copies = INT32_MAX};
    FOR_EACH_SET (set, asker->binding) {
        int32_t count = pods_wanted(asker, &(Assignment){cluster, 1}, NULL, set);
        int32_t pods = count > 0 ? room_for_pods(asker, cluster, set, INT32_MAX) : 0;
        if (count > 0 && pods / count < scarcest.copies)
            scarcest = (ScarcestSet){set, pods, pods / count};
    }
    return scarcest;
}

static bool reserve_pods(const Asker *asker, Cluster *cluster, unsigned set, int32_t count,
                         GPtrArray *room)
{
    /* Each set must fit beside those before it. */
    if (count > 0 && asker->binding->set_count > 1 &&
        room_for_pods(asker, cluster, set, count) < count)
        return false;
    for (; count > 0; count--) {
        Pod *pod = room_find(asker->engine, cluster, asker_shape(asker, set, cluster), set);
        if (!pod)
            return false;
        g_ptr_array_add(room, pod);
    }
    return true;
}

static void end_trial(Cluster *cluster, GPtrArray *room)
{
    FOR_EACH_IN (Pod, pod, room)
        cluster_unbind(cluster, pod);
    g_ptr_array_unref(room);
}

G_GNUC_NO_INLINE static int32_t room_for_copies(const Asker *asker, Cluster *cluster,
                                                int32_t enough)
{
    GPtrArray *room = g_ptr_array_new_with_free_func(g_free);
    int32_t copies = 0;
    for (bool fits = true; fits && copies < enough; copies += fits) {
        FOR_EACH_SET (set, asker->binding)
            fits = fits &&
                   reserve_pods(asker, cluster, set,
                                pods_wanted(asker, &(Assignment){cluster, 1}, NULL, set), room);
        if (fits && room->len == 0)
            copies = enough - 1; /* it has no pods, so any number would fit */
    }
    end_trial(cluster, room);
    return copies;
}

int32_t room_for_replicas(const Asker *asker, Cluster *cluster, int32_t enough)
{
    return !asker->binding->is_indivisible ? room_for_pods(asker, cluster, 0, enough)
                                           : room_for_copies(asker, cluster, enough);
}

int32_t room_needed(const Asker *asker, const Assignment *assignment, unsigned set)
{
    const Binding *binding = asker->binding;
    if (binding_is_paused_in(binding, assignment->cluster) ||
        binding_override_failure(asker->engine, binding, assignment->cluster))
        return 0;
    const Work *work = binding_work(binding, assignment->cluster);
    int64_t count = pods_wanted(asker, assignment, work, set);
    return (int32_t)greater(0, count - (work ? work->sets[set].counts.bound : 0));
}

bool room_reserve(const Asker *asker, const Assignment *assignment, GPtrArray *room)
{
    FOR_EACH_SET (set, asker->binding)
        if (!reserve_pods(asker, assignment->cluster, set, room_needed(asker, assignment, set),
                          room))
            return false;
    return true;
}

static bool fits(const Asker *asker, const Assignment *assignment)
{
    if (!asker->binding->is_indivisible) {
        int32_t need = room_needed(asker, assignment, 0);
        return need == 0 || room_for_pods(asker, assignment->cluster, 0, need) >= need;
    }
    GPtrArray *room = g_ptr_array_new_with_free_func(g_free);
    bool all_fit = room_reserve(asker, assignment, room);
    end_trial(assignment->cluster, room);
    return all_fit;
}

const Assignment *room_first_misfit(const Asker *asker, Assignments assignments)
{
    FOR_EACH (assignment, assignments)
        if (!fits(asker, assignment))
            return assignment;
    return NULL;
}
