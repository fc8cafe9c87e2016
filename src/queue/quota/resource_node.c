/* resource_node.c - the arithmetic of borrowing and lending, for one flavor and resource.
 * Follows Kueue's pkg/cache/scheduler/resource_node.go. */
#include "queue/quota/cache.h"

/* More than all quotas together. */
#define ENDLESS ((Sum)1 << 120)

static Sum passed_up(const ResourceNode *resource_node, Usage usage)
{
    return MAX(0, resource_node->usage[usage] - resource_node->kept);
}

static Sum spare(const ResourceNode *resource_node)
{
    return MAX(0, resource_node->kept - resource_node->usage[USAGE_CHARGED]);
}

void resource_node_add(ResourceNode *resource_node, Usage usage, Sum amount)
{
    for (; resource_node && amount != 0; resource_node = resource_node->parent) {
        Sum before = passed_up(resource_node, usage);
        resource_node->usage[usage] += amount;
        amount = passed_up(resource_node, usage) - before;
    }
}

Sum resource_node_free(const ResourceNode *resource_node)
{
    Sum below = 0, least = ENDLESS;
    for (; resource_node->parent; resource_node = resource_node->parent) {
        below += spare(resource_node);
        if (resource_node->borrowing_limit == NO_QUOTA_LIMIT)
            continue;
        Sum lent = resource_node->quota - resource_node->kept;
        Sum cap = lent + resource_node->borrowing_limit - passed_up(resource_node, USAGE_CHARGED);
        least = MIN(least, below + cap);
    }
    least = MIN(least, below + resource_node->quota - resource_node->usage[USAGE_CHARGED]);
    return MAX(0, least);
}

Sum resource_node_most(const ResourceNode *resource_node)
{
    Sum below = 0, least = ENDLESS;
    for (; resource_node->parent; resource_node = resource_node->parent) {
        if (resource_node->borrowing_limit != NO_QUOTA_LIMIT)
            least = MIN(least, below + resource_node->quota + resource_node->borrowing_limit);
        below += resource_node->kept;
    }
    return MIN(least, below + resource_node->quota);
}

static bool resource_node_holds(const ResourceNode *resource_node, Sum amount)
{
    return resource_node->usage[USAGE_CHARGED] + amount <= resource_node->quota;
}

const ResourceNode *resource_node_holding(const ResourceNode *resource_node, Sum amount)
{
    for (; resource_node && !resource_node_holds(resource_node, amount);
         resource_node = resource_node->parent)
        amount -= spare(resource_node);
    return resource_node;
}

int32_t resource_node_borrow_level(const ResourceNode *resource_node, Sum amount)
{
    const ResourceNode *holding = resource_node_holding(resource_node, amount);
    return holding ? holding->quota_node->height : resource_node->quota_node->tree->root->height;
}

bool demands_fit(Demands demands)
{
    FOR_EACH (demand, demands)
        if (demand->amount > resource_node_free(demand->resource_node))
            return false;
    return true;
}

static bool holds_all_at(Demands demands, const QuotaNode *quota_node)
{
    FOR_EACH (demand, demands) {
        const ResourceNode *resource_node = demand->resource_node;
        Sum amount = demand->amount;
        for (; resource_node->quota_node != quota_node; resource_node = resource_node->parent)
            amount -= MIN(amount, spare(resource_node));
        if (!resource_node_holds(resource_node, amount))
            return false;
    }
    return true;
}

const QuotaNode *demands_holding(const QuotaNode *queue, Demands demands)
{
    while (queue && !holds_all_at(demands, queue))
        queue = queue->parent;
    return queue;
}
