#include "propagation/amendment.h"

#include "member/busy_works.h"
#include "model/placement_rules.h"
#include "propagation/failover.h"
#include "state/workload_ops.h"

static bool takes_members_one_by_one(const Placement *placement)
{
    FOR_EACH (term, placement->rules->terms)
        if (term->overflow.count > 0)
            return false;
    return placement->rules->spread.count == 0;
}

static bool asks_as_before(const Binding *binding)
{
    return binding->last_pass.object == binding_object(binding) && binding_is_placed(binding) &&
           !binding_is_fresh(binding) && !binding_is_loaded(binding) &&
           binding->schedule.applied == binding->spec.placement &&
           (binding_replicas_asked(binding) > 0 || binding->spec.ops->per_node);
}

/* The last pass gave all its members the same, so any one tells whether that has changed. */
static bool has_members_as_asked(const Binding *binding, size_t count)
{
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned &&
            (work->target.replicas != binding_replicas_asked(binding) || --count == 0))
            break;
    return count == 0;
}

static void reconsider(const Engine *engine, const Binding *binding, const ClusterRequest *request,
                       Cluster *cluster, Amendment *amendment)
{
    const Work *work = binding_work(binding, cluster);
    bool is_assigned = work && work->target.assigned;
    if (cluster_scheduler_fits(engine->propagation.scheduler, request, cluster, is_assigned) ==
        is_assigned)
        return;
    if (!is_assigned)
        g_array_append_vals(amendment->gained, &(Assignment){cluster, request->replicas}, 1);
    else if (!g_ptr_array_find(amendment->lost, cluster, NULL))
        g_ptr_array_add(amendment->lost, cluster);
}

bool amendment_find(Engine *engine, const Binding *binding, Amendment *amendment)
{
    if (engine->options.reference || !asks_as_before(binding) ||
        !takes_members_one_by_one(binding->spec.placement))
        return false;
    *amendment = (Amendment){g_array_new(FALSE, FALSE, sizeof(Assignment)), g_ptr_array_new()};
    g_autoptr(GPtrArray) barred = failover_barred(engine, binding);
    ClusterRequest request = {.placement = binding->spec.placement,
                              .api = binding_workload_api(binding),
                              .replicas = binding_replicas_asked(binding),
                              .is_workload = binding_replicas_asked(binding) > 0,
                              .affinity_name = binding->schedule.affinity_name,
                              .evicting = barred ? clusters_in(barred) : (ClusterList){0}};
    for (const Member *member = NULL;
         (member = member_changed_before(engine, member, binding->last_pass.members_seen));)
        reconsider(engine, binding, &request, member->cluster, amendment);
    FOR_EACH (cluster, request.evicting)
        reconsider(engine, binding, &request, *cluster, amendment);
    g_array_sort(amendment->gained, assignments_by_name);
    /* If none were left, a later affinity term would have its turn. */
    return has_members_as_asked(binding, amendment->lost->len + 1);
}

void amendment_clear(Amendment *amendment)
{
    g_clear_pointer(&amendment->gained, g_array_unref);
    g_clear_pointer(&amendment->lost, g_ptr_array_unref);
}
