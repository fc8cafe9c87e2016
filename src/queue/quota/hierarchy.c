/* hierarchy.c - attaches cohorts and ClusterQueues to their trees and detaches them, a leaf at a
 * time. Only the sums on the leaf's path to the root change. */
#include "queue/quota/cache.h"

ResourceNode *quota_node_resource(const QuotaNode *quota_node, Sym flavor, Sym resource)
{
    for (guint i = 0; i < quota_node->resource_nodes->len; i++) {
        ResourceNode *resource_node = quota_node->resource_nodes->pdata[i];
        if (resource_node->flavor == flavor && resource_node->resource == resource)
            return resource_node;
    }
    return NULL;
}

ResourceNode *quota_node_ensure_resource(QuotaNode *quota_node, Sym flavor, Sym resource)
{
    ResourceNode *lowest = NULL;
    for (ResourceNode **link = &lowest; quota_node; quota_node = quota_node->parent) {
        *link = quota_node_resource(quota_node, flavor, resource);
        if (*link)
            break;
        *link = g_new(ResourceNode, 1);
        **link = (ResourceNode){.flavor = flavor,
                                .resource = resource,
                                .quota_node = quota_node,
                                .borrowing_limit = NO_QUOTA_LIMIT,
                                .lending_limit = NO_QUOTA_LIMIT};
        g_ptr_array_add(quota_node->resource_nodes, *link);
        link = &(*link)->parent;
    }
    return lowest;
}

QuotaNode *quota_node_common_ancestor(QuotaNode *a, QuotaNode *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

CohortTree *common_tree(const QuotaJob *a, const QuotaJob *b)
{
    const QuotaNode *one = a->state->queue, *other = b->state->queue;
    return one && other && one->tree == other->tree ? one->tree : NULL;
}

static CohortTree *tree_new(const Quota *quota, QuotaNode *root)
{
    CohortTree *tree = g_new(CohortTree, 1);
    *tree = (CohortTree){.root = root,
                         .reference = quota->reference,
                         .stale = g_ptr_array_new(),
                         .claims = g_array_new(FALSE, FALSE, sizeof(Claim)),
                         .cross_queue = g_hash_table_new(NULL, NULL),
                         .passing_reserve = g_array_new(FALSE, FALSE, sizeof(UsageDelta)),
                         .lasting_reserve = g_array_new(FALSE, FALSE, sizeof(UsageDelta))};
    return tree;
}

void tree_free(CohortTree *tree)
{
    g_ptr_array_unref(tree->stale);
    g_array_unref(tree->claims);
    g_hash_table_unref(tree->cross_queue);
    g_array_unref(tree->passing_reserve);
    g_array_unref(tree->lasting_reserve);
    g_free(tree);
}

/* Adds (1) the node's own quota in this flavor to its tree, or takes it out (-1). */
static void count_flavor(QuotaNode *quota_node, const FlavorQuota *flavor, int sign)
{
    FOR_EACH (given, flavor->resources) {
        ResourceNode *resource_node =
            quota_node_ensure_resource(quota_node, flavor->flavor, given->resource);
        resource_node->borrowing_limit = given->borrowing_limit;
        resource_node->lending_limit = given->lending_limit;
        resource_node_add_nominal(resource_node, (Sum)sign * given->nominal);
        if (given->lending_limit != NO_QUOTA_LIMIT)
            quota_node->tree->lending_limits += sign;
    }
}

static void count_quota(QuotaNode *quota_node, int sign)
{
    FOR_EACH (group, quota_node->spec->groups)
        FOR_EACH (flavor, group->flavors)
            count_flavor(quota_node, flavor, sign);
    usage_outdate_overlaps(quota_node->tree);
}

void quota_node_attach(Quota *quota, QuotaNode *quota_node)
{
    /* Cohorts are attached from the top, so one that is still detached is also a descendant. */
    QuotaNode *cohort = quota_node->cohort;
    quota_node->in_cycle = cohort && (!cohort->tree || cohort->in_cycle);
    QuotaNode *parent = quota_node->parent = quota_node->in_cycle ? NULL : cohort;
    quota_node->tree = parent ? parent->tree : tree_new(quota, quota_node);
    quota_node->depth = parent ? parent->depth + 1 : 0;
    quota_node->height = 0;
    for (QuotaNode *each = quota_node; each->parent; each = each->parent)
        each->parent->height = MAX(each->parent->height, each->height + 1);
    if (quota_node->is_queue)
        links_append(&quota_node->tree->queues, &quota_node->in_tree);
    count_quota(quota_node, 1);
    tree_quota_released(quota, quota_node->tree);
}

/* After the cohort has lost a child of this height, or that child has become lower. */
static void lower_heights(QuotaNode *cohort, int32_t lost)
{
    for (; cohort && cohort->height == lost + 1; cohort = cohort->parent, lost++) {
        int32_t height = 0;
        LINKS_FOR_EACH (child, cohort->children, QuotaNode, as_child) {
            if (child->parent)
                height = MAX(height, child->height + 1);
            if (height == cohort->height)
                return;
        }
        cohort->height = height;
    }
}

void quota_node_detach(Quota *quota, QuotaNode *quota_node)
{
    CohortTree *tree = quota_node->tree;
    if (quota_node->is_queue)
        links_remove(&tree->queues, &quota_node->in_tree);
    count_quota(quota_node, -1);
    g_ptr_array_set_size(quota_node->resource_nodes, 0);
    quota_node->tree = NULL;
    lower_heights(g_steal_pointer(&quota_node->parent), quota_node->height);
    tree_quota_released(quota, tree);
    if (tree->root == quota_node) {
        links_remove(&quota->busy_trees, &tree->busy_link);
        tree_free(tree);
    }
}
