#include "explain/capacity.h"

#include "explain/misfit.h"
#include "propagation/pass.h"
#include "propagation/schedule.h"
#include "propagation/trial.h"
#include "scheduler/cluster/component_estimate.h"
#include "state/binding_groups.h"

static ClusterExplanation verdicts_without_policy(Engine *engine, const Binding *binding,
                                                  Arena *arena)
{
    Cluster *own = engine->fleet.clusters->len > 0 ? binding_own_cluster(engine, binding) : NULL;
    const char *reason = binding->spec.home ? "the workload belongs to another member"
                                            : "no propagation policy selects the workload";
    ClusterVerdict *verdicts = ARENA_NEW(arena, ClusterVerdict, engine->fleet.clusters->len);
    size_t count = 0;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters)
        verdicts[count++] =
            cluster == own
                ? (ClusterVerdict){cluster, NULL, NULL, 0, binding->schedule.replicas, true}
                : (ClusterVerdict){cluster, "Propagation", reason, -1, 0, false};
    return (ClusterExplanation){"", {verdicts, count}, NULL};
}

ClusterExplanation capacity_verdicts(const Asker *asker, Arena *arena)
{
    Engine *engine = asker->engine;
    if (!asker->binding->spec.placement)
        return verdicts_without_policy(engine, asker->binding, arena);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, asker->binding, asker->flavors);
    return cluster_scheduler_explain(engine->propagation.scheduler, &pass.request, arena);
}

ReasonCounts capacity_ends(const Asker *asker, Cluster *cluster, unsigned set, int32_t placed,
                           Arena *arena)
{
    if (cluster->node_count == 0)
        return (ReasonCounts){0};
    if (cluster_is_up(cluster))
        return node_scheduler_refusals(member_of(asker->engine, cluster)->scheduler,
                                       asker_shape(asker, set, cluster), placed, arena);
    ReasonCount all = {"node(s) were in a cluster that is down", cluster->node_count};
    return (ReasonCounts){arena_copy(arena, &all, sizeof all), 1};
}

static Components components_of_group(const Asker *asker, Cluster *cluster, Component *storage)
{
    FOR_EACH_SET (set, asker->binding)
        storage[set] = (Component){asker_shape(asker, set, cluster),
                                   binding_pods_of_groups(asker->binding, set, 1)};
    return (Components){storage, asker->binding->set_count};
}

static int32_t room_for_groups(const Asker *asker, Cluster *cluster, Components group)
{
    if (!cluster_is_up(cluster))
        return 0;
    if (cluster_is_summary_only(cluster))
        return components_by_summary(cluster, group);
    return trial_count_copies(asker->engine, cluster, group, INT32_MAX);
}

static void measure(const Asker *asker, Capacity *capacity, Arena *arena)
{
    Cluster *cluster = capacity->cluster;
    bool in_groups = capacity_is_in_groups(asker->binding);
    Component storage[MOST_POD_SETS];
    Components lot =
        (in_groups ? components_of_group : components_of_copy)(asker, cluster, storage);
    capacity->copies = in_groups ? room_for_groups(asker, cluster, lot)
                                 : room_for_replicas(asker, cluster, INT32_MAX);
    if (!asker->binding->is_indivisible || !cluster_is_up(cluster)) {
        capacity->ends = capacity_ends(asker, cluster, 0, capacity->copies, arena);
    } else if (capacity->copies < INT32_MAX) {
        capacity->misfit = misfit_of_next(asker, cluster, lot, capacity->copies, arena);
        capacity->ends = capacity->misfit.ends;
    }
}

static const char *exclusion(const Binding *binding, const ClusterVerdict *verdict)
{
    const Work *work = binding_work(binding, verdict->cluster);
    if (verdict->reason || !capacity_is_in_groups(binding) || (work && work->target.assigned))
        return verdict->reason;
    return binding_has_targets(binding) ? "its groups are in another member" : NULL;
}

Capacities engine_capacity(Engine *engine, const Binding *binding, Arena *arena)
{
    const Asker *asker = &(Asker){engine, binding, binding->admission.flavors};
    ClusterExplanation pass = capacity_verdicts(asker, arena);
    Capacity *capacities = ARENA_NEW(arena, Capacity, pass.clusters.count);
    Capacity *next = capacities;
    FOR_EACH (verdict, pass.clusters) {
        *next = (Capacity){.cluster = verdict->cluster, .excluded = exclusion(binding, verdict)};
        if (!next->excluded)
            measure(asker, next, arena);
        next++;
    }
    return (Capacities){capacities, pass.clusters.count};
}

int64_t capacity_total(const Binding *binding, Capacities capacities)
{
    int64_t sum = 0, most = 0;
    FOR_EACH (capacity, capacities) {
        sum += capacity->copies;
        most = MAX(most, capacity->copies);
    }
    return capacity_is_in_groups(binding) && !binding_is_duplicated(binding) ? most : sum;
}

int32_t capacity_pods_of_one(const Binding *binding)
{
    if (!capacity_is_in_groups(binding))
        return binding_pods_of(binding, 1);
    int32_t pods = 0;
    FOR_EACH_SET (set, binding)
        pods += binding_pods_of_groups(binding, set, 1);
    return pods;
}
