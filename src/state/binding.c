#include "state/binding.h"

#include <string.h>

const char *binding_state_name(BindingState state)
{
    static const char *const names[BINDING_STATE_COUNT] = {
        "Unmatched", "Suspended", "Gated",    "Pending",  "Admitting", "Paused",
        "Scheduled", "Running",   "Finished", "Rejected", "Failed"};
    return names[state];
}

static int by_cluster_name(const void *a, const void *b)
{
    return strcmp(((const Assignment *)a)->cluster->name, ((const Assignment *)b)->cluster->name);
}

GArray *binding_clusters(const Binding *binding)
{
    GArray *clusters = g_array_new(FALSE, FALSE, sizeof(Assignment));
    if (binding->reservation) {
        const GArray *reserved = binding->reservation->assignments;
        g_array_append_vals(clusters, reserved->data, reserved->len);
    }
    for (uint32_t i = 0; i < binding->work_count && !binding->reservation; i++) {
        const Work *work = binding->works[i];
        Assignment assignment = {work->cluster, work->replicas};
        if (work->assigned)
            g_array_append_val(clusters, assignment);
    }
    g_array_sort(clusters, by_cluster_name);
    return clusters;
}

/* Where the cluster's share is, or would go. */
static uint32_t work_position(const Binding *binding, const Cluster *cluster)
{
    uint32_t low = 0, high = binding->work_count;
    if (high > 0 && binding->works[high - 1]->cluster->id < cluster->id)
        return high;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (binding->works[middle]->cluster->id < cluster->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Work *binding_work(const Binding *binding, const Cluster *cluster)
{
    uint32_t at = work_position(binding, cluster);
    bool found = at < binding->work_count && binding->works[at]->cluster == cluster;
    return found ? binding->works[at] : NULL;
}

Work **binding_open_work(Binding *binding, const Cluster *cluster)
{
    uint32_t at = work_position(binding, cluster), count = binding->work_count;
    if (at < count && binding->works[at]->cluster == cluster)
        return &binding->works[at];
    binding->work_count++;
    if ((count & (count - 1)) == 0)
        binding->works = g_renew(Work *, binding->works, MAX(1, count * 2));
    if (at < count)
        memmove(&binding->works[at + 1], &binding->works[at], (count - at) * sizeof(Work *));
    binding->works[at] = NULL;
    return &binding->works[at];
}

Time binding_wait(const Binding *binding)
{
    bool ran_before =
        binding->arrived_at < 0 && binding->ran_since != NO_TIME && binding->ran_since <= 0;
    if (binding->first_started_at == NO_TIME || ran_before)
        return NO_TIME;
    return MAX(0, binding->first_started_at - binding->arrived_at);
}

Sym binding_policy_name(const Binding *binding)
{
    if (binding->policy)
        return binding->policy->name;
    const Notes *notes = binding->record ? binding->record->notes : NULL;
    return !notes ? NULL : notes->policy ? notes->policy : notes->cluster_policy;
}

Sym binding_namespace(const Binding *binding)
{
    return (binding->workload ? binding->workload : binding->record)->ns;
}

Sym binding_workload_name(const Binding *binding)
{
    return binding->workload ? binding->workload->name : binding_resource(binding)->name;
}

ApiKind binding_workload_api(const Binding *binding)
{
    if (binding->workload)
        return (ApiKind){binding->workload->api_version, binding->workload->kind_name};
    return binding_resource(binding)->api;
}

PodName pod_name(const Pod *pod)
{
    PodName name;
    if (pod->object)
        g_snprintf(name.text, sizeof name.text, "%s/%s", pod->shape->ns, pod->object->name);
    else
        g_snprintf(name.text, sizeof name.text, "%s/%s-%u", pod->shape->ns,
                   binding_workload_name(pod->work->binding), pod->ordinal);
    return name;
}
