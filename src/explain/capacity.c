#include "explain/capacity.h"

#include "explain/misfit.h"
#include "propagation/pass.h"
#include "propagation/schedule.h"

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

static void measure(const Asker *asker, Capacity *capacity, Arena *arena)
{
    Cluster *cluster = capacity->cluster;
    capacity->copies = room_for_replicas(asker, cluster, INT32_MAX);
    if (!asker->binding->is_indivisible || !cluster_is_up(cluster)) {
        capacity->ends = capacity_ends(asker, cluster, 0, capacity->copies, arena);
    } else if (capacity->copies < INT32_MAX) {
        capacity->misfit = misfit_of_next_copy(asker, cluster, capacity->copies, WITH_NODES, arena);
        capacity->ends = capacity->misfit.ends;
    }
}

Capacities engine_capacity(Engine *engine, const Binding *binding, Arena *arena)
{
    const Asker *asker = &(Asker){engine, binding, binding->admission.flavors};
    ClusterExplanation pass = capacity_verdicts(asker, arena);
    Capacity *capacities = ARENA_NEW(arena, Capacity, pass.clusters.count);
    Capacity *next = capacities;
    FOR_EACH (verdict, pass.clusters) {
        *next = (Capacity){.cluster = verdict->cluster, .excluded = verdict->reason};
        if (!next->excluded)
            measure(asker, next, arena);
        next++;
    }
    return (Capacities){capacities, pass.clusters.count};
}
