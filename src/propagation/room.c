#include "propagation/room.h"

#include "propagation/trial.h"
#include "scheduler/cluster/component_estimate.h"
#include "scheduler/cluster/estimate.h"
#include "workloads/progress.h"

int32_t pods_without_node(const Binding *binding, const Cluster *cluster, unsigned set)
{
    const Work *work = binding->work_count ? binding_work(binding, cluster) : NULL;
    if (!work || binding->spec.gates.count > 0)
        return 0;
    return work->sets[set].counts.active - work->sets[set].counts.bound;
}

int32_t room_for_pods(const Asker *asker, Cluster *cluster, unsigned set, int32_t enough)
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
    if (count == assignment->replicas && !binding->is_indivisible)
        return count;
    return (int32_t)lesser(count, binding_is_duplicated(binding)
                                      ? copy_pods_left(binding, work, set)
                                      : workload_pods_left(binding, set));
}

int32_t room_wanted_by_copy(const Asker *asker, Cluster *cluster, unsigned set)
{
    return pods_wanted(asker, &(Assignment){cluster, 1}, NULL, set);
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

Components components_of_copy(const Asker *asker, Cluster *cluster, Component *storage)
{
    FOR_EACH_SET (set, asker->binding)
        storage[set] =
            (Component){asker_shape(asker, set, cluster), room_wanted_by_copy(asker, cluster, set)};
    return (Components){storage, asker->binding->set_count};
}

Components components_needed(const Asker *asker, const Assignment *assignment, Component *storage)
{
    FOR_EACH_SET (set, asker->binding)
        storage[set] = (Component){asker_shape(asker, set, assignment->cluster),
                                   room_needed(asker, assignment, set)};
    return (Components){storage, asker->binding->set_count};
}

void room_count_waiting(const Binding *binding, Cluster *cluster, int change)
{
    const Work *work = binding->work_count ? binding_work(binding, cluster) : NULL;
    if (work && work_counts(work).bound < work_counts(work).active)
        FOR_EACH_POD (pod, work)
            if (pod->state == POD_PENDING)
                cluster_count_waiting(cluster, pod->shape, change);
}

static bool fit_together(const Asker *asker, Cluster *cluster, Components components)
{
    if (components_with_pods(components) == 0)
        return true;
    if (!cluster_is_up(cluster))
        return false;
    if (!cluster_is_summary_only(cluster))
        return trial_fits(asker->engine, cluster, components);
    room_count_waiting(asker->binding, cluster, -1);
    bool fits = components_by_summary(cluster, components) > 0;
    room_count_waiting(asker->binding, cluster, 1);
    return fits;
}

ScarcestSet room_scarcest_set(const Asker *asker, Cluster *cluster)
{
    ScarcestSet scarcest = {.copies = INT32_MAX};
    FOR_EACH_SET (set, asker->binding) {
        int32_t count = room_wanted_by_copy(asker, cluster, set);
        int32_t pods = count > 0 ? room_for_pods(asker, cluster, set, INT32_MAX) : 0;
        if (count > 0 && pods / count < scarcest.copies)
            scarcest = (ScarcestSet){set, pods, pods / count};
    }
    return scarcest;
}

int32_t room_estimate_copies(const Asker *asker, Cluster *cluster, int32_t enough)
{
    Component storage[MOST_POD_SETS];
    Components copy = components_of_copy(asker, cluster, storage);
    if (!cluster_is_up(cluster) || !fit_together(asker, cluster, copy))
        return 0;
    if (enough <= 1)
        return 1;
    if (cluster_is_summary_only(cluster))
        return (int32_t)greater(components_by_summary(cluster, copy), 1);
    int64_t copies = room_scarcest_set(asker, cluster).copies;
    if (components_with_pods(copy) > 1)
        copies = lesser(copies, trial_copies_at_most(cluster, copy));
    return (int32_t)greater(copies, 1);
}

G_GNUC_NO_INLINE static int32_t room_for_copies(const Asker *asker, Cluster *cluster,
                                                int32_t enough)
{
    Component storage[MOST_POD_SETS];
    Components copy = components_of_copy(asker, cluster, storage);
    if (components_with_pods(copy) <= 1 || cluster->node_count == 0 || !cluster_is_up(cluster))
        return (int32_t)lesser(room_estimate_copies(asker, cluster, enough), enough);
    return trial_count_copies(asker->engine, cluster, copy, enough);
}

int32_t room_for_replicas(const Asker *asker, Cluster *cluster, int32_t enough)
{
    return !asker->binding->is_indivisible ? room_for_pods(asker, cluster, 0, enough)
                                           : room_for_copies(asker, cluster, enough);
}

static bool fits(const Asker *asker, const Assignment *assignment)
{
    if (!asker->binding->is_indivisible) {
        int32_t need = room_needed(asker, assignment, 0);
        return need == 0 || room_for_pods(asker, assignment->cluster, 0, need) >= need;
    }
    Component storage[MOST_POD_SETS];
    return fit_together(asker, assignment->cluster, components_needed(asker, assignment, storage));
}

const Assignment *room_first_misfit(const Asker *asker, Assignments assignments)
{
    FOR_EACH (assignment, assignments)
        if (!fits(asker, assignment))
            return assignment;
    return NULL;
}

bool room_reserve(const Asker *asker, const Assignment *assignment, GPtrArray *room)
{
    Component storage[MOST_POD_SETS];
    return trial_reserve(asker->engine, assignment->cluster,
                         components_needed(asker, assignment, storage), room);
}

void room_plan_nodes(const Asker *asker, const Assignment *assignment)
{
    Component storage[MOST_POD_SETS];
    if (assignment->cluster->node_count > 0 && cluster_is_up(assignment->cluster))
        trial_plan_nodes(asker->engine, assignment->cluster,
                         components_needed(asker, assignment, storage));
}
