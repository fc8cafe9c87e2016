#include "explain/capacity.h"

#include "admission/lifecycle.h"
#include "member/members.h"
#include "propagation/pass.h"
#include "templates/shapes.h"

static ClusterExplanation verdicts_without_policy(Engine *engine, Binding *binding, Arena *arena)
{
    Cluster *own = engine->clusters->len > 0 ? binding_own_cluster(engine, binding) : NULL;
    const char *reason = binding->home ? "the workload belongs to another member"
                                       : "no propagation policy selects the workload";
    ClusterVerdict *verdicts = ARENA_NEW(arena, ClusterVerdict, engine->clusters->len);
    size_t count = 0;
    FOR_EACH_IN (Cluster, cluster, engine->clusters)
        verdicts[count++] = cluster == own
                                ? (ClusterVerdict){cluster, NULL, NULL, 0, binding->replicas, true}
                                : (ClusterVerdict){cluster, "Propagation", reason, -1, 0, false};
    return (ClusterExplanation){"", {verdicts, count}, NULL};
}

ClusterExplanation capacity_verdicts(Engine *engine, Binding *binding, Arena *arena)
{
    if (!binding->placement)
        return verdicts_without_policy(engine, binding, arena);
    g_auto(Pass) pass;
    pass_begin(&pass, engine, binding);
    return cluster_scheduler_explain(engine->cluster_scheduler, &pass.request, arena);
}

ReasonCounts capacity_ends(Engine *engine, Binding *binding, Cluster *cluster, int32_t placed,
                           Arena *arena)
{
    if (cluster->node_count == 0)
        return (ReasonCounts){0};
    if (cluster_is_up(cluster))
        return node_scheduler_refusals(member_of(engine, cluster)->scheduler,
                                       binding_shape_in(engine, binding, cluster), placed, arena);
    ReasonCount all = {"node(s) were in a cluster that is down", cluster->node_count};
    return (ReasonCounts){arena_copy(arena, &all, sizeof all), 1};
}

Capacities engine_capacity(Engine *engine, const Binding *binding, Arena *arena)
{
    Binding *asker = (Binding *)binding; /* only its caches change */
    ClusterExplanation pass = capacity_verdicts(engine, asker, arena);
    Capacity *capacities = ARENA_NEW(arena, Capacity, pass.clusters.count);
    Capacity *next = capacities;
    FOR_EACH (verdict, pass.clusters) {
        *next = (Capacity){.cluster = verdict->cluster, .excluded = verdict->reason};
        if (!next->excluded) {
            next->replicas = placing_exact_room(engine, asker, next->cluster, INT32_MAX);
            next->ends = capacity_ends(engine, asker, next->cluster, next->replicas, arena);
        }
        next++;
    }
    return (Capacities){capacities, pass.clusters.count};
}
