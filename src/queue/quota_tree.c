/* quota_tree.c - Kueue's objects to trees of branches with empty accounts. */
#include "queue/quota_books.h"

#include <string.h>

enum { DEPTH_UNKNOWN = -1, DEPTH_SOUGHT = -2 };

static const QuotaSpec implicit_cohort;

Account *branch_account(const Branch *branch, Sym flavor, Sym resource)
{
    for (guint i = 0; i < branch->accounts->len; i++) {
        Account *account = branch->accounts->pdata[i];
        if (account->flavor == flavor && account->resource == resource)
            return account;
    }
    return NULL;
}

Account *branch_open_account(Branch *branch, Sym flavor, Sym resource)
{
    Account *lowest = NULL;
    for (Account **link = &lowest; branch; branch = branch->parent) {
        *link = branch_account(branch, flavor, resource);
        if (*link)
            break;
        *link = g_new(Account, 1);
        **link = (Account){.flavor = flavor,
                           .resource = resource,
                           .branch = branch,
                           .borrowing_limit = NO_QUOTA_LIMIT,
                           .lending_limit = NO_QUOTA_LIMIT};
        g_ptr_array_add(branch->accounts, *link);
        link = &(*link)->parent;
    }
    return lowest;
}

Branch *branch_common_ancestor(Branch *a, Branch *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a;
}

Tree *common_tree(const QuotaJob *a, const QuotaJob *b)
{
    const Branch *one = a->state->queue, *other = b->state->queue;
    return one && other && one->tree == other->tree ? one->tree : NULL;
}

static Branch *add_branch(Quota *quota, Sym name, const QuotaSpec *spec, bool is_queue)
{
    Branch *branch = g_new(Branch, 1);
    *branch = (Branch){.name = name,
                       .spec = spec,
                       .accounts = g_ptr_array_new_with_free_func(g_free),
                       .depth = DEPTH_UNKNOWN,
                       .is_queue = is_queue,
                       .holders = is_queue ? g_sequence_new(NULL) : NULL};
    g_ptr_array_add(quota->branches, branch);
    g_hash_table_insert(is_queue ? quota->queues : quota->cohorts, (void *)name, branch);
    return branch;
}

static void file_object(Quota *quota, const Object *object)
{
    if (object->kind == KIND_CLUSTER_QUEUE || object->kind == KIND_COHORT)
        add_branch(quota, object->name, object->spec, object->kind == KIND_CLUSTER_QUEUE);
    else if (object->kind == KIND_LOCAL_QUEUE)
        g_hash_table_add(quota->local_queues, (void *)object);
    else if (object->kind == KIND_RESOURCE_FLAVOR)
        g_hash_table_insert(quota->flavors, (void *)object->name, (void *)object);
    else if (object->kind == KIND_ADMISSION_CHECK)
        g_hash_table_insert(quota->checks, (void *)object->name, (void *)object);
    else if (object->kind == KIND_NAMESPACE)
        g_hash_table_insert(quota->namespaces, (void *)object->name, (void *)object);
}

static void find_parent(Quota *quota, Branch *branch)
{
    Sym name = branch->spec->cohort;
    if (!name)
        return;
    branch->parent = g_hash_table_lookup(quota->cohorts, name);
    if (!branch->parent)
        branch->parent = add_branch(quota, name, &implicit_cohort, false);
}

/* Also of those above it. A branch that leads into a cycle becomes a root. */
static void find_depth(Branch *branch)
{
    int32_t steps = 0;
    Branch *known = branch;
    for (; known && known->depth == DEPTH_UNKNOWN; known = known->parent, steps++)
        known->depth = DEPTH_SOUGHT;
    bool in_cycle = known && (known->depth == DEPTH_SOUGHT || known->in_cycle);
    int32_t top = known ? known->depth : -1;
    for (Branch *above; branch && steps > 0; branch = above, steps--) {
        above = branch->parent;
        branch->in_cycle = in_cycle;
        branch->depth = in_cycle ? 0 : top + steps;
        branch->parent = in_cycle ? NULL : above;
    }
}

static int by_depth_and_name(const void *left, const void *right)
{
    const Branch *a = *(Branch *const *)left, *b = *(Branch *const *)right;
    return a->depth != b->depth ? a->depth - b->depth : strcmp(a->name, b->name);
}

static Tree *add_tree(Quota *quota, Branch *root)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){.root = root,
                   .reference = quota->reference,
                   .queues = g_ptr_array_new(),
                   .stale = g_ptr_array_new(),
                   .crossing = g_hash_table_new(NULL, NULL),
                   .withheld = g_array_new(FALSE, FALSE, sizeof(Entry))};
    g_ptr_array_add(quota->trees, tree);
    return tree;
}

static void open_accounts(Branch *branch, const FlavorQuota *flavor)
{
    FOR_EACH (given, flavor->resources) {
        Account *account = branch_open_account(branch, flavor->flavor, given->resource);
        account->nominal = account->quota = given->nominal;
        account->borrowing_limit = given->borrowing_limit;
        account->lending_limit = given->lending_limit;
        branch->tree->keeps |= given->lending_limit != NO_QUOTA_LIMIT;
    }
}

static const char *inactivity(const Quota *quota, const Branch *queue)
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

static void attach(Quota *quota, Branch *branch)
{
    branch->tree = branch->parent ? branch->parent->tree : add_tree(quota, branch);
    FOR_EACH (group, branch->spec->groups)
        FOR_EACH (flavor, group->flavors)
            open_accounts(branch, flavor);
    if (branch->is_queue) {
        g_ptr_array_add(branch->tree->queues, branch);
        branch->inactive = inactivity(quota, branch);
    }
}

static void lend_to_parent(Branch *branch)
{
    branch->parent->height = MAX(branch->parent->height, branch->height + 1);
    for (guint i = 0; i < branch->accounts->len; i++) {
        Account *account = branch->accounts->pdata[i];
        if (account->lending_limit != NO_QUOTA_LIMIT)
            account->kept = MAX(0, account->quota - account->lending_limit);
        account->parent->quota += account->quota - account->kept;
    }
}

void trees_build(Quota *quota, ObjectList objects)
{
    GPtrArray *branches = quota->branches;
    FOR_EACH (object, objects)
        file_object(quota, *object);
    for (guint i = 0; i < branches->len; i++)
        find_parent(quota, branches->pdata[i]);
    for (guint i = 0; i < branches->len; i++)
        find_depth(branches->pdata[i]);
    g_ptr_array_sort(branches, by_depth_and_name);
    for (guint i = 0; i < branches->len; i++)
        attach(quota, branches->pdata[i]);
    for (guint i = branches->len; i-- > 0;)
        if (((Branch *)branches->pdata[i])->parent)
            lend_to_parent(branches->pdata[i]);
}

static void branch_free(Branch *branch)
{
    g_ptr_array_unref(branch->accounts);
    if (branch->holders)
        g_sequence_free(branch->holders);
    for (int state = 0; state < PARTY_STATE_COUNT; state++)
        heap_clear(&branch->parties[state]);
    g_free(branch);
}

static void tree_free(Tree *tree)
{
    g_ptr_array_unref(tree->queues);
    g_ptr_array_unref(tree->stale);
    g_hash_table_unref(tree->crossing);
    g_array_unref(tree->withheld);
    g_free(tree);
}

void trees_clear(Quota *quota)
{
    GHashTable *tables[] = {quota->flavors, quota->checks,  quota->namespaces, quota->local_queues,
                            quota->queues,  quota->cohorts, quota->parties};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_remove_all(tables[i]);
    for (guint i = 0; i < quota->branches->len; i++)
        branch_free(quota->branches->pdata[i]);
    for (guint i = 0; i < quota->trees->len; i++)
        tree_free(quota->trees->pdata[i]);
    g_ptr_array_set_size(quota->branches, 0);
    g_ptr_array_set_size(quota->trees, 0);
    quota->awake = (Links){0};
}

const LocalQueue *local_queue_of(const Quota *quota, const QuotaJob *job)
{
    Object wanted = {.ns = job->ns, .name = job->local_queue};
    const Object *found = g_hash_table_lookup(quota->local_queues, &wanted);
    return found ? found->spec : NULL;
}

static bool selects_namespace(const Quota *quota, const Branch *queue, Sym name)
{
    const Object *given = g_hash_table_lookup(quota->namespaces, name);
    Label implicit = {SYM_NAMESPACE_NAME, name};
    return selector_matches(queue->spec->namespaces,
                            given ? given->labels : (Labels){&implicit, 1});
}

Branch *queue_of(const Quota *quota, const QuotaJob *job, GString *why)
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
    Branch *queue = g_hash_table_lookup(quota->queues, local->cluster_queue);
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
