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

Share *binding_share(const Binding *binding, const Cluster *cluster)
{
    for (uint32_t i = 0; i < binding->share_count; i++)
        if (binding->shares[i]->cluster == cluster)
            return binding->shares[i];
    return NULL;
}

static const ResourceBinding *record_of(const Binding *binding)
{
    return binding->record->spec;
}

Sym binding_policy_name(const Binding *binding)
{
    if (binding->policy)
        return binding->policy->name;
    return binding->record ? record_of(binding)->policy_name : NULL;
}

Sym binding_namespace(const Binding *binding)
{
    return (binding->workload ? binding->workload : binding->record)->ns;
}

Sym binding_workload_name(const Binding *binding)
{
    return binding->workload ? binding->workload->name : record_of(binding)->name;
}

ApiKind binding_workload_api(const Binding *binding)
{
    if (binding->workload)
        return (ApiKind){binding->workload->api_version, binding->workload->kind_name};
    return record_of(binding)->api;
}
