/* requests.c - adds up what a job's pod sets ask of each flavor and resource. */
#include "queue/quota/assignment.h"

FlavorRequest *requests_new(const QuotaJob *job, Arena *arena)
{
    size_t most = 0;
    FOR_EACH (set, job->sets)
        most += set->request.count;
    return arena_take(arena, most * sizeof(FlavorRequest));
}

void requests_add(FlavorRequest *requests, size_t *count, ResourceNode *resource_node,
                  int64_t amount)
{
    FlavorRequest *request = requests;
    while (request < requests + *count && request->resource_node != resource_node)
        request++;
    if (request == requests + *count)
        ++*count;
    else
        amount = amount_add(amount, request->amount);
    *request = (FlavorRequest){resource_node, amount,
                               amount > resource_node_available(resource_node, USAGE_CHARGED)};
}

FlavorRequests requests_of(const QuotaJob *job, SetFlavors flavors, Arena *arena)
{
    FlavorRequest *requests = requests_new(job, arena);
    size_t count = 0;
    int32_t pods = job->holds ? 0 : job->state->offered_count;
    for (size_t i = 0; i < job->sets.count; i++) {
        const QuotaSet *set = &job->sets.at[i];
        FOR_EACH (asked, set->request) {
            Sym flavor = labels_get(flavors_of_set(flavors, i), asked->resource);
            if (flavor)
                requests_add(requests, &count,
                             quota_node_ensure_resource(job->state->queue, flavor, asked->resource),
                             amount_for_count(set, asked->value, pods));
        }
    }
    return (FlavorRequests){requests, count};
}

int64_t requests_amount(FlavorRequests requests, const ResourceNode *resource_node)
{
    FOR_EACH (request, requests)
        if (request->resource_node == resource_node)
            return request->amount;
    return 0;
}

bool requests_need_preemption(FlavorRequests requests)
{
    FOR_EACH (request, requests)
        if (request->needs_preemption)
            return true;
    return false;
}
