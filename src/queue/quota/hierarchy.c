/* hierarchy.c - builds the cohort trees from Kueue's objects, and finds a job's queues. */
#include "queue/quota/cache.h"

#include <string.h>

enum { DEPTH_UNKNOWN = -1, DEPTH_VISITING = -2 };

static const QuotaSpec implicit_cohort;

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

static QuotaNode *add_quota_node(Quota *quota, Sym name, const QuotaSpec *spec, bool is_queue)
{
    QuotaNode *quota_node = g_new(QuotaNode, 1);
    *quota_node = (QuotaNode){.name = name,
                              .spec = spec,
                              .resource_nodes = g_ptr_array_new_with_free_func(g_free),
                              .depth = DEPTH_UNKNOWN,
                              .is_queue = is_queue,
                              .holders = is_queue ? g_sequence_new(NULL) : NULL};
    g_ptr_array_add(quota->quota_nodes, quota_node);
    g_hash_table_insert(is_queue ? quota->queues : quota->cohorts, (void *)name, quota_node);
    return quota_node;
}

static void add_object(Quota *quota, const Object *object)
{
    if (object->kind == KIND_CLUSTER_QUEUE || object->kind == KIND_COHORT)
        add_quota_node(quota, object->name, object->spec, object->kind == KIND_CLUSTER_QUEUE);
    else if (object->kind == KIND_LOCAL_QUEUE)
        g_hash_table_add(quota->local_queues, (void *)object);
    else if (object->kind == KIND_RESOURCE_FLAVOR)
        g_hash_table_insert(quota->flavors, (void *)object->name, (void *)object);
    else if (object->kind == KIND_ADMISSION_CHECK)
        g_hash_table_insert(quota->checks, (void *)object->name, (void *)object);
    else if (object->kind == KIND_NAMESPACE)
        g_hash_table_insert(quota->namespaces, (void *)object->name, (void *)object);
}

static void find_parent(Quota *quota, QuotaNode *quota_node)
{
    Sym name = quota_node->spec->cohort;
    if (!name)
        return;
    quota_node->parent = g_hash_table_lookup(quota->cohorts, name);
    if (!quota_node->parent)
        quota_node->parent = add_quota_node(quota, name, &implicit_cohort, false);
}

/* Sets the depth of the node and of its ancestors. A node that leads into a cycle becomes a
 * root. */
static void find_depth(QuotaNode *quota_node)
{
    int32_t steps = 0;
    QuotaNode *known = quota_node;
    for (; known && known->depth == DEPTH_UNKNOWN; known = known->parent, steps++)
        known->depth = DEPTH_VISITING;
    bool in_cycle = known && (known->depth == DEPTH_VISITING || known->in_cycle);
    int32_t top = known ? known->depth : -1;
    for (QuotaNode *above; quota_node && steps > 0; quota_node = above, steps--) {
        above = quota_node->parent;
        quota_node->in_cycle = in_cycle;
        quota_node->depth = in_cycle ? 0 : top + steps;
        quota_node->parent = in_cycle ? NULL : above;
    }
}

static int by_depth_and_name(const void *left, const void *right)
{
    const QuotaNode *a = *(QuotaNode *const *)left, *b = *(QuotaNode *const *)right;
    return a->depth != b->depth ? a->depth - b->depth : strcmp(a->name, b->name);
}

static CohortTree *add_tree(Quota *quota, QuotaNode *root)
{
    CohortTree *tree = g_new(CohortTree, 1);
    *tree = (CohortTree){.root = root,
                         .reference = quota->reference,
                         .queues = g_ptr_array_new(),
                         .stale = g_ptr_array_new(),
                         .cross_queue = g_hash_table_new(NULL, NULL),
                         .reserved_capacity = g_array_new(FALSE, FALSE, sizeof(UsageDelta))};
    g_ptr_array_add(quota->trees, tree);
    return tree;
}

static void set_flavor_quotas(QuotaNode *quota_node, const FlavorQuota *flavor)
{
    FOR_EACH (given, flavor->resources) {
        ResourceNode *resource_node =
            quota_node_ensure_resource(quota_node, flavor->flavor, given->resource);
        resource_node->nominal = resource_node->subtree_quota = given->nominal;
        resource_node->borrowing_limit = given->borrowing_limit;
        resource_node->lending_limit = given->lending_limit;
        quota_node->tree->has_lending_limit |= given->lending_limit != NO_QUOTA_LIMIT;
    }
}

static const char *inactive_reason(const Quota *quota, const QuotaNode *queue)
{
    if (queue->spec->stop_policy != STOP_NONE)
        return "is stopped";
    if (queue->in_cycle)
        return "is inactive: its cohorts form a cycle";
    FOR_EACH (group, queue->spec->groups)
        FOR_EACH (flavor, group->flavors)
            if (!g_hash_table_contains(quota->flavors, flavor->flavor))
                return pool_sym_printf(quota->pool, "is inactive: ResourceFlavor %s doesn't exist",
                                       flavor->flavor);
    FOR_EACH (rule, queue->spec->checks)
        if (!g_hash_table_contains(quota->checks, rule->check))
            return pool_sym_printf(quota->pool, "is inactive: AdmissionCheck %s doesn't exist",
                                   rule->check);
    return NULL;
}

static void attach(Quota *quota, QuotaNode *quota_node)
{
    quota_node->tree = quota_node->parent ? quota_node->parent->tree : add_tree(quota, quota_node);
    FOR_EACH (group, quota_node->spec->groups)
        FOR_EACH (flavor, group->flavors)
            set_flavor_quotas(quota_node, flavor);
    if (quota_node->is_queue) {
        g_ptr_array_add(quota_node->tree->queues, quota_node);
        quota_node->inactive = inactive_reason(quota, quota_node);
    }
}

/* Follows accumulateFromChild. */
static void accumulate_in_parent(QuotaNode *quota_node)
{
    quota_node->parent->height = MAX(quota_node->parent->height, quota_node->height + 1);
    for (guint i = 0; i < quota_node->resource_nodes->len; i++) {
        ResourceNode *resource_node = quota_node->resource_nodes->pdata[i];
        if (resource_node->lending_limit != NO_QUOTA_LIMIT)
            resource_node->local_quota =
                MAX(0, resource_node->subtree_quota - resource_node->lending_limit);
        resource_node->parent->subtree_quota +=
            resource_node->subtree_quota - resource_node->local_quota;
    }
}

void trees_build(Quota *quota, ObjectList objects)
{
    GPtrArray *quota_nodes = quota->quota_nodes;
    FOR_EACH (object, objects)
        add_object(quota, *object);
    for (guint i = 0; i < quota_nodes->len; i++)
        find_parent(quota, quota_nodes->pdata[i]);
    for (guint i = 0; i < quota_nodes->len; i++)
        find_depth(quota_nodes->pdata[i]);
    g_ptr_array_sort(quota_nodes, by_depth_and_name);
    for (guint i = 0; i < quota_nodes->len; i++)
        attach(quota, quota_nodes->pdata[i]);
    for (guint i = quota_nodes->len; i-- > 0;)
        if (((QuotaNode *)quota_nodes->pdata[i])->parent)
            accumulate_in_parent(quota_nodes->pdata[i]);
}

static void quota_node_free(QuotaNode *quota_node)
{
    g_ptr_array_unref(quota_node->resource_nodes);
    if (quota_node->holders)
        g_sequence_free(quota_node->holders);
    for (int state = 0; state < CLASS_STATE_COUNT; state++)
        heap_clear(&quota_node->classes[state]);
    g_free(quota_node);
}

static void tree_free(CohortTree *tree)
{
    g_ptr_array_unref(tree->queues);
    g_ptr_array_unref(tree->stale);
    g_hash_table_unref(tree->cross_queue);
    g_array_unref(tree->reserved_capacity);
    g_free(tree);
}

void trees_clear(Quota *quota)
{
    GHashTable *tables[] = {quota->flavors, quota->checks,  quota->namespaces, quota->local_queues,
                            quota->queues,  quota->cohorts, quota->classes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_remove_all(tables[i]);
    for (guint i = 0; i < quota->quota_nodes->len; i++)
        quota_node_free(quota->quota_nodes->pdata[i]);
    for (guint i = 0; i < quota->trees->len; i++)
        tree_free(quota->trees->pdata[i]);
    g_ptr_array_set_size(quota->quota_nodes, 0);
    g_ptr_array_set_size(quota->trees, 0);
    quota->busy_trees = (Links){0};
}

const LocalQueue *local_queue_of(const Quota *quota, const QuotaJob *job)
{
    Object wanted = {.ns = job->ns, .name = job->local_queue};
    const Object *found = g_hash_table_lookup(quota->local_queues, &wanted);
    return found ? found->spec : NULL;
}

static bool selects_namespace(const Quota *quota, const QuotaNode *queue, Sym name)
{
    const Object *given = g_hash_table_lookup(quota->namespaces, name);
    Label implicit = {SYM_NAMESPACE_NAME, name};
    return selector_matches(queue->spec->namespaces,
                            given ? given->labels : (Labels){&implicit, 1});
}

QuotaNode *queue_of(const Quota *quota, const QuotaJob *job, GString *why)
{
    const LocalQueue *local = local_queue_of(quota, job);
    if (!local || local->stop_policy != STOP_NONE) {
        note_reason(why, "LocalQueue %s/%s %s", job->ns, job->local_queue,
                    local ? "is stopped" : "doesn't exist");
        return NULL;
    }
    if (!local->cluster_queue) {
        note_reason(why, "LocalQueue %s/%s names no ClusterQueue", job->ns, job->local_queue);
        return NULL;
    }
    QuotaNode *queue = g_hash_table_lookup(quota->queues, local->cluster_queue);
    if (!queue || queue->inactive) {
        note_reason(why, "ClusterQueue %s %s", local->cluster_queue,
                    queue ? queue->inactive : "doesn't exist");
        return NULL;
    }
    if (!selects_namespace(quota, queue, job->ns)) {
        note_reason(why, "namespace %s doesn't match the namespaceSelector of ClusterQueue %s",
                    job->ns, queue->name);
        return NULL;
    }
    return queue;
}
