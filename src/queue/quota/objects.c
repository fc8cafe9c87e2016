/* objects.c - follows Kueue's objects as they come, change and go, and finds a job's queues.
 *
 * A name has its record as soon as anything refers to it. That record lists those who do, so an
 * object finds the queues and the jobs that it bears on. */
#include "queue/quota/cache.h"

static const QuotaSpec implicit_cohort;

static guint hash_local_queue(const void *pointer)
{
    const LocalQueueNode *local = pointer;
    return g_direct_hash(local->ns) * 31 + g_direct_hash(local->name);
}

static gboolean same_local_queue(const void *left, const void *right)
{
    const LocalQueueNode *a = left, *b = right;
    return a->ns == b->ns && a->name == b->name;
}

static void quota_node_free(void *pointer)
{
    QuotaNode *quota_node = pointer;
    if (quota_node->tree && !quota_node->parent)
        tree_free(quota_node->tree);
    g_ptr_array_unref(quota_node->resource_nodes);
    g_clear_pointer(&quota_node->holders, g_sequence_free);
    lanes_clear(quota_node);
    g_free(quota_node);
}

void objects_init(Quota *quota)
{
    quota->flavors = g_hash_table_new(NULL, NULL);
    quota->checks = g_hash_table_new(NULL, NULL);
    quota->dependents = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    quota->namespaces = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    quota->local_queues = g_hash_table_new_full(hash_local_queue, same_local_queue, g_free, NULL);
    quota->queues = g_hash_table_new_full(NULL, NULL, NULL, quota_node_free);
    quota->cohorts = g_hash_table_new_full(NULL, NULL, NULL, quota_node_free);
}

void objects_clear(Quota *quota)
{
    GHashTable *tables[] = {quota->flavors,    quota->checks,       quota->dependents,
                            quota->namespaces, quota->local_queues, quota->queues,
                            quota->cohorts};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
}

static QuotaNode *ensure_quota_node(GHashTable *table, Sym name)
{
    QuotaNode *quota_node = g_hash_table_lookup(table, name);
    if (!quota_node) {
        quota_node = g_new(QuotaNode, 1);
        *quota_node = (QuotaNode){
            .name = name, .resource_nodes = g_ptr_array_new_with_free_func(resource_node_free)};
        g_hash_table_insert(table, (void *)name, quota_node);
    }
    return quota_node;
}

QuotaNode *ensure_queue(Quota *quota, Sym name)
{
    QuotaNode *queue = ensure_quota_node(quota->queues, name);
    if (!queue->is_queue)
        queue->holders = g_sequence_new(NULL);
    queue->is_queue = true;
    return queue;
}

/* A cohort exists as soon as it is named. */
static QuotaNode *ensure_cohort(Quota *quota, Sym name)
{
    QuotaNode *cohort = ensure_quota_node(quota->cohorts, name);
    if (!cohort->spec) {
        cohort->spec = &implicit_cohort;
        quota_node_attach(quota, cohort);
    }
    return cohort;
}

static NamespaceNode *ensure_namespace(Quota *quota, Sym name)
{
    NamespaceNode *ns = g_hash_table_lookup(quota->namespaces, name);
    if (!ns)
        g_hash_table_insert(quota->namespaces, (void *)name, ns = g_new0(NamespaceNode, 1));
    return ns;
}

LocalQueueNode *ensure_local_queue(Quota *quota, Sym ns, Sym name)
{
    LocalQueueNode wanted = {.ns = ns, .name = name};
    LocalQueueNode *local = g_hash_table_lookup(quota->local_queues, &wanted);
    if (!local) {
        local = g_memdup2(&wanted, sizeof wanted);
        local->in = ensure_namespace(quota, ns);
        links_append(&local->in->local_queues, &local->in_namespace);
        g_hash_table_add(quota->local_queues, local);
    }
    return local;
}

QuotaNode *queue_named(const Quota *quota, Sym name)
{
    QuotaNode *queue = g_hash_table_lookup(quota->queues, name);
    return queue && queue->tree ? queue : NULL;
}

static bool selects_namespace(const QuotaNode *queue, const LocalQueueNode *local)
{
    const Object *given = local->in->object;
    Label implicit = {SYM_NAMESPACE_NAME, local->ns};
    return selector_matches(queue->spec->namespaces,
                            given ? given->labels : (Labels){&implicit, 1});
}

QuotaNode *queue_of(const LocalQueueNode *local, GString *why)
{
    if (!local->spec || local->spec->stop_policy != STOP_NONE) {
        note_reason(why, "LocalQueue %s/%s %s", local->ns, local->name,
                    local->spec ? "is stopped" : "doesn't exist");
        return NULL;
    }
    QuotaNode *queue = local->queue;
    if (!queue) {
        note_reason(why, "LocalQueue %s/%s names no ClusterQueue", local->ns, local->name);
        return NULL;
    }
    if (!queue->tree || queue->inactive) {
        note_reason(why, "ClusterQueue %s %s", queue->name,
                    queue->tree ? queue->inactive : "doesn't exist");
        return NULL;
    }
    if (!selects_namespace(queue, local)) {
        note_reason(why, "namespace %s doesn't match the namespaceSelector of ClusterQueue %s",
                    local->ns, queue->name);
        return NULL;
    }
    return queue;
}

static void move_pending(Quota *quota, const LocalQueueNode *local, QuotaNode *queue)
{
    LINKS_FOR_EACH (state, local->pending, JobState, as_listed) {
        if (state->queue == queue)
            return; /* as are all the others */
        cluster_queue_delete(quota, state->job);
        cluster_queue_push(quota, state->job, queue);
    }
}

static void review_local_queue(Quota *quota, const LocalQueueNode *local)
{
    move_pending(quota, local, queue_of(local, NULL));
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

static void empty_line(Quota *quota, QuotaNode *queue)
{
    LINKS_FOR_EACH (local, queue->local_queues, LocalQueueNode, in_queue)
        move_pending(quota, local, NULL);
    lanes_clear(queue);
}

static void review_queue(Quota *quota, QuotaNode *queue)
{
    empty_line(quota, queue);
    queue->inactive = inactive_reason(quota, queue);
    LINKS_FOR_EACH (local, queue->local_queues, LocalQueueNode, in_queue)
        review_local_queue(quota, local);
    tree_quota_released(quota, queue->tree);
}

static void set_dependent(Quota *quota, Sym name, QuotaNode *queue, bool depends)
{
    GHashTable *queues = g_hash_table_lookup(quota->dependents, name);
    if (!queues)
        g_hash_table_insert(quota->dependents, (void *)name, queues = g_hash_table_new(NULL, NULL));
    if (depends)
        g_hash_table_add(queues, queue);
    else
        g_hash_table_remove(queues, queue);
}

static void set_dependencies(Quota *quota, QuotaNode *queue, bool depends)
{
    FOR_EACH (group, queue->spec->groups)
        FOR_EACH (flavor, group->flavors)
            set_dependent(quota, flavor->flavor, queue, depends);
    FOR_EACH (rule, queue->spec->checks)
        set_dependent(quota, rule->check, queue, depends);
}

static void attach_with_jobs(Quota *quota, QuotaNode *quota_node)
{
    quota_node_attach(quota, quota_node);
    if (!quota_node->is_queue)
        return;
    set_dependencies(quota, quota_node, true);
    LINKS_FOR_EACH (state, quota_node->reserved, JobState, as_listed)
        usage_add_job(state->job, quota_node);
    review_queue(quota, quota_node);
}

static void detach_with_jobs(Quota *quota, QuotaNode *quota_node)
{
    if (quota_node->is_queue)
        set_dependencies(quota, quota_node, false);
    empty_line(quota, quota_node);
    LINKS_FOR_EACH (state, quota_node->reserved, JobState, as_listed)
        usage_remove_job(state->job);
    quota_node_detach(quota, quota_node);
}

/* The node and all that name it, however indirectly, each after its cohort. */
static GPtrArray *with_descendants(QuotaNode *top)
{
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_add(all, top);
    for (guint i = 0; i < all->len; i++)
        LINKS_FOR_EACH (child, ((QuotaNode *)all->pdata[i])->children, QuotaNode, as_child)
            if (child != top)
                g_ptr_array_add(all, child);
    return all;
}

static void set_spec(Quota *quota, QuotaNode *quota_node, const QuotaSpec *spec)
{
    if (spec == quota_node->spec)
        return;
    g_autoptr(GPtrArray) subtree = with_descendants(quota_node);
    for (guint i = subtree->len; quota_node->tree && i-- > 0;)
        detach_with_jobs(quota, subtree->pdata[i]);
    if (quota_node->cohort)
        links_remove(&quota_node->cohort->children, &quota_node->as_child);
    quota_node->spec = spec;
    quota_node->cohort = spec && spec->cohort ? ensure_cohort(quota, spec->cohort) : NULL;
    if (quota_node->cohort)
        links_append(&quota_node->cohort->children, &quota_node->as_child);
    for (guint i = 0; spec && i < subtree->len; i++)
        attach_with_jobs(quota, subtree->pdata[i]);
}

static void set_local_queue(Quota *quota, LocalQueueNode *local, const LocalQueue *spec)
{
    if (local->queue)
        links_remove(&local->queue->local_queues, &local->in_queue);
    local->spec = spec;
    local->queue = spec && spec->cluster_queue ? ensure_queue(quota, spec->cluster_queue) : NULL;
    if (local->queue)
        links_append(&local->queue->local_queues, &local->in_queue);
    review_local_queue(quota, local);
}

static void set_namespace(Quota *quota, NamespaceNode *ns, const Object *object)
{
    ns->object = object;
    LINKS_FOR_EACH (local, ns->local_queues, LocalQueueNode, in_namespace)
        review_local_queue(quota, local);
}

/* For a ResourceFlavor or an AdmissionCheck. */
static void set_dependency(Quota *quota, GHashTable *table, Sym name, const Object *object)
{
    if (object)
        g_hash_table_insert(table, (void *)name, (void *)object);
    else
        g_hash_table_remove(table, name);
    GHashTable *queues = g_hash_table_lookup(quota->dependents, name);
    if (!queues)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, queues);
    for (void *queue; g_hash_table_iter_next(&each, &queue, NULL);)
        review_queue(quota, queue);
}

/* `now` is the object, or NULL if it has gone. */
static void follow(Quota *quota, const Object *object, const Object *now)
{
    Sym name = object->name;
    const void *spec = now ? now->spec : NULL;
    if (object->kind == KIND_CLUSTER_QUEUE)
        set_spec(quota, ensure_queue(quota, name), spec);
    else if (object->kind == KIND_COHORT)
        set_spec(quota, ensure_cohort(quota, name), spec ? spec : &implicit_cohort);
    else if (object->kind == KIND_LOCAL_QUEUE)
        set_local_queue(quota, ensure_local_queue(quota, object->ns, name), spec);
    else if (object->kind == KIND_NAMESPACE)
        set_namespace(quota, ensure_namespace(quota, name), now);
    else if (object->kind == KIND_RESOURCE_FLAVOR)
        set_dependency(quota, quota->flavors, name, now);
    else if (object->kind == KIND_ADMISSION_CHECK)
        set_dependency(quota, quota->checks, name, now);
    else
        return;
    quota->objects_changed = true;
}

void quota_set_object(Quota *quota, const Object *object)
{
    follow(quota, object, object);
}

void quota_drop_object(Quota *quota, const Object *object)
{
    follow(quota, object, NULL);
}

static void gather_holders(void *key, G_GNUC_UNUSED void *value, void *jobs)
{
    const QuotaNode *queue = key;
    LINKS_FOR_EACH (state, queue->reserved, JobState, as_listed)
        g_ptr_array_add(jobs, state->job);
}

void quota_gather_holders(Quota *quota, const Object *object, GPtrArray *jobs)
{
    GHashTable *queues = g_hash_table_lookup(quota->dependents, object->name);
    if (object->kind == KIND_CLUSTER_QUEUE)
        gather_holders(ensure_queue(quota, object->name), NULL, jobs);
    else if (queues)
        g_hash_table_foreach(queues, gather_holders, jobs);
}
