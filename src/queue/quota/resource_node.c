/* resource_node.c - the arithmetic of borrowing and lending, for one flavor and resource.
 * Follows Kueue's pkg/cache/scheduler/resource_node.go. */
#include "queue/quota/cache.h"

void resource_node_free(void *pointer)
{
    ResourceNode *resource_node = pointer;
    g_clear_pointer(&resource_node->levels, g_tree_unref);
    g_clear_pointer(&resource_node->borrowed, g_array_unref);
    g_free(resource_node->reach);
    g_free(resource_node);
}

/* The usage beyond the local quota, which counts against the parent. */
static Sum usage_in_parent(const ResourceNode *resource_node, UsageKind usage)
{
    return MAX(0, resource_node->usage[usage] - resource_node->local_quota);
}

/* Follows LocalAvailable. */
static Sum local_available(const ResourceNode *resource_node, UsageKind usage)
{
    return MAX(0, resource_node->local_quota - resource_node->usage[usage]);
}

/* Follows addUsage and removeUsage. */
void resource_node_add_usage(ResourceNode *resource_node, UsageKind usage, Sum amount)
{
    for (; resource_node && amount != 0; resource_node = resource_node->parent) {
        Sum before = usage_in_parent(resource_node, usage);
        resource_node->usage[usage] += amount;
        amount = usage_in_parent(resource_node, usage) - before;
    }
}

/* Follows accumulateFromChild. What a node keeps may change, and with it its usage in the parent.
 */
void resource_node_add_nominal(ResourceNode *resource_node, Sum amount)
{
    resource_node->nominal += amount;
    for (; resource_node; resource_node = resource_node->parent) {
        ResourceNode before = *resource_node;
        resource_node->subtree_quota += amount;
        if (!resource_node->parent || resource_node->lending_limit == NO_QUOTA_LIMIT)
            continue;
        resource_node->local_quota =
            MAX(0, resource_node->subtree_quota - resource_node->lending_limit);
        amount -= resource_node->local_quota - before.local_quota;
        for (UsageKind usage = 0; usage < USAGE_COUNT; usage++)
            resource_node_add_usage(resource_node->parent, usage,
                                    usage_in_parent(resource_node, usage) -
                                        usage_in_parent(&before, usage));
    }
}

/* Follows available. */
Sum resource_node_available(const ResourceNode *resource_node, UsageKind usage)
{
    Sum below = 0, least = UNLIMITED;
    for (; resource_node->parent; resource_node = resource_node->parent) {
        below += local_available(resource_node, usage);
        if (resource_node->borrowing_limit == NO_QUOTA_LIMIT)
            continue;
        Sum lent = resource_node->subtree_quota - resource_node->local_quota;
        Sum cap = lent + resource_node->borrowing_limit - usage_in_parent(resource_node, usage);
        least = MIN(least, below + cap);
    }
    least = MIN(least, below + resource_node->subtree_quota - resource_node->usage[usage]);
    return MAX(0, least);
}

/* Follows potentialAvailable. */
Sum resource_node_potential_available(const ResourceNode *resource_node)
{
    Sum below = 0, least = UNLIMITED;
    for (; resource_node->parent; resource_node = resource_node->parent) {
        if (resource_node->borrowing_limit != NO_QUOTA_LIMIT)
            least =
                MIN(least, below + resource_node->subtree_quota + resource_node->borrowing_limit);
        below += resource_node->local_quota;
    }
    return MIN(least, below + resource_node->subtree_quota);
}

static bool fits_in_subtree(const ResourceNode *resource_node, Sum amount)
{
    return resource_node->usage[USAGE_CHARGED] + amount <= resource_node->subtree_quota;
}

const ResourceNode *resource_node_lowest_fit(const ResourceNode *resource_node, Sum amount)
{
    for (; resource_node && !fits_in_subtree(resource_node, amount);
         resource_node = resource_node->parent)
        amount -= local_available(resource_node, USAGE_CHARGED);
    return resource_node;
}

int32_t resource_node_borrowing_level(const ResourceNode *resource_node, Sum amount)
{
    const ResourceNode *lowest_fit = resource_node_lowest_fit(resource_node, amount);
    return lowest_fit ? lowest_fit->quota_node->height
                      : resource_node->quota_node->tree->root->height;
}

bool queue_borrows(const QuotaNode *queue, UsageKind usage)
{
    for (guint i = 0; i < queue->resource_nodes->len; i++) {
        const ResourceNode *resource_node = queue->resource_nodes->pdata[i];
        if (resource_node->usage[usage] > resource_node->nominal)
            return true;
    }
    return false;
}

bool requests_fit(FlavorRequests requests, UsageKind usage)
{
    FOR_EACH (request, requests)
        if (request->amount > resource_node_available(request->resource_node, usage))
            return false;
    return true;
}

static bool all_fit_in_subtree(FlavorRequests requests, const QuotaNode *quota_node)
{
    FOR_EACH (request, requests) {
        const ResourceNode *resource_node = request->resource_node;
        Sum amount = request->amount;
        for (; resource_node->quota_node != quota_node; resource_node = resource_node->parent)
            amount -= MIN(amount, local_available(resource_node, USAGE_CHARGED));
        if (!fits_in_subtree(resource_node, amount))
            return false;
    }
    return true;
}

const QuotaNode *requests_lowest_fit(const QuotaNode *queue, FlavorRequests requests)
{
    while (queue && !all_fit_in_subtree(requests, queue))
        queue = queue->parent;
    return queue;
}
