#include "intake/clusters.h"

#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/objects.h"
#include "member/members.h"
#include "member/pods.h"
#include "propagation/failover.h"

static void fail_pods(Engine *engine, Cluster *cluster, const char *message)
{
    FOR_EACH_BINDING (binding, engine) {
        Work *work = binding_work(binding, cluster);
        if (binding->admission.reservation)
            reservation_lose_cluster(engine, binding->admission.reservation, cluster);
        if (!work)
            continue;
        FOR_EACH_POD (pod, work)
            if (pod->bound)
                pod_fail(engine, pod, message);
            else if (pod->nominated)
                pod_nominate(engine, pod, NULL);
    }
}

void member_fail(Engine *engine, Member *member)
{
    Cluster *cluster = member->cluster;
    if (cluster->down)
        return;
    member_set_down(engine, member, true);
    fail_pods(engine, cluster, pool_sym_printf(engine->pool, "cluster %s failed", cluster->name));
}

void member_recover(Engine *engine, Member *member)
{
    Cluster *cluster = member->cluster;
    if (!cluster->down)
        return;
    member_set_down(engine, member, false);
    FOR_EACH_BINDING (binding, engine)
        if (failover_end_with_outage(binding, cluster))
            binding_requeue(engine, binding);
}

void member_leave(Engine *engine, Member *member)
{
    Cluster *cluster = member->cluster;
    fail_pods(engine, cluster,
              pool_sym_printf(engine->pool, "cluster %s was deleted", cluster->name));
    FOR_EACH_BINDING (binding, engine) {
        if (binding->spec.home != cluster && failover_evict(engine, binding, cluster, 0))
            binding_make_due(engine, binding);
        /* A new member of that name is not barred. */
        if (failover_forget(binding, cluster))
            binding_requeue(engine, binding);
    }
    objects_delete_in(engine, cluster->name);
    member_set_gone(engine, member);
}
