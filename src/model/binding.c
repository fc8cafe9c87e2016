#include "model/binding.h"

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
    for (uint32_t i = 0; i < binding->share_count && !binding->reservation; i++) {
        const Share *share = binding->shares[i];
        Assignment assignment = {share->cluster, share->replicas};
        if (share->assigned)
            g_array_append_val(clusters, assignment);
    }
    g_array_sort(clusters, by_cluster_name);
    return clusters;
}

/* Where the cluster's share is, or would go. */
static uint32_t share_position(const Binding *binding, const Cluster *cluster)
{
    uint32_t low = 0, high = binding->share_count;
    if (high > 0 && binding->shares[high - 1]->cluster->id < cluster->id)
        return high;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (binding->shares[middle]->cluster->id < cluster->id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Share *binding_share(const Binding *binding, const Cluster *cluster)
{
    uint32_t at = share_position(binding, cluster);
    bool found = at < binding->share_count && binding->shares[at]->cluster == cluster;
    return found ? binding->shares[at] : NULL;
}

Share **binding_open_share(Binding *binding, const Cluster *cluster)
{
    uint32_t at = share_position(binding, cluster), count = binding->share_count;
    if (at < count && binding->shares[at]->cluster == cluster)
        return &binding->shares[at];
    binding->share_count++;
    if ((count & (count - 1)) == 0)
        binding->shares = g_renew(Share *, binding->shares, MAX(1, count * 2));
    if (at < count)
        memmove(&binding->shares[at + 1], &binding->shares[at], (count - at) * sizeof(Share *));
    binding->shares[at] = NULL;
    return &binding->shares[at];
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
    return binding->workload ? binding->workload->name : binding_record(binding)->name;
}

ApiKind binding_workload_api(const Binding *binding)
{
    if (binding->workload)
        return (ApiKind){binding->workload->api_version, binding->workload->kind_name};
    return binding_record(binding)->api;
}
