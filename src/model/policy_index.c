#include "model/policy_index.h"

#include "model/override_policy.h"
#include "util/random.h"

enum { FEW_CHANGES = 8 };

void policy_index_init(PolicyIndex *index)
{
    *index = (PolicyIndex){
        .all = g_ptr_array_new(),
        .gone = g_ptr_array_new(),
        .come = g_ptr_array_new(),
        .files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .found = g_ptr_array_new(),
    };
}

void policy_index_clear(PolicyIndex *index)
{
    g_ptr_array_unref(index->all);
    g_ptr_array_unref(index->gone);
    g_ptr_array_unref(index->come);
    g_hash_table_unref(index->files);
    g_ptr_array_unref(index->found);
}

/* An override policy that has none selects every workload. */
static ResourceSelectors selectors_of(const Object *policy)
{
    if (policy->kind == KIND_OVERRIDE_POLICY || policy->kind == KIND_CLUSTER_OVERRIDE_POLICY)
        return ((const OverridePolicy *)policy->spec)->selectors;
    return ((const PropagationPolicy *)policy->spec)->selectors;
}

/* NULL stands for any. A name has no key, and a label has one. A collision only finds more. */
static void *heading(Sym ns, Label label)
{
    return GSIZE_TO_POINTER(
        hash_mix(hash_mix((uintptr_t)ns, (uintptr_t)label.key), (uintptr_t)label.value));
}

static void *heading_of(const Object *policy, const ResourceSelector *selector)
{
    Label label = {NULL, selector->name};
    if (!selector->name && selector->labels)
        FOR_EACH (wanted, selector->labels->requirements)
            if (wanted->op == OPERATOR_IN && wanted->values.count == 1)
                label = (Label){wanted->key, wanted->values.at[0]};
    return heading(policy->ns ? policy->ns : selector->ns, label);
}

static void file_under(PolicyIndex *index, void *under, const Object *policy, bool is_present)
{
    GPtrArray *filed = g_hash_table_lookup(index->files, under);
    if (!filed)
        g_hash_table_insert(index->files, under, filed = g_ptr_array_new());
    if (is_present)
        g_ptr_array_add(filed, (void *)policy);
    else
        g_ptr_array_remove(filed, (void *)policy);
    if (filed->len == 0)
        g_hash_table_remove(index->files, under);
}

static void file(PolicyIndex *index, const Object *policy, bool is_present)
{
    if (selectors_of(policy).count == 0)
        file_under(index, heading(policy->ns, (Label){0}), policy, is_present);
    FOR_EACH (selector, selectors_of(policy))
        file_under(index, heading_of(policy, selector), policy, is_present);
    g_ptr_array_add(is_present ? index->come : index->gone, (void *)policy);
}

void policy_index_follow(PolicyIndex *index, ObjectList policies)
{
    ObjectList old = objects_in(index->all);
    size_t first = 0, old_end = old.count, end = policies.count;
    while (first < MIN(old_end, end) && old.at[first] == policies.at[first])
        first++;
    for (; first < MIN(old_end, end) && old.at[old_end - 1] == policies.at[end - 1]; end--)
        old_end--;

    g_ptr_array_set_size(index->gone, 0);
    g_ptr_array_set_size(index->come, 0);
    for (size_t i = first; i < old_end; i++)
        file(index, old.at[i], false);
    for (size_t i = first; i < end; i++)
        file(index, policies.at[i], true);
    g_ptr_array_set_size(index->all, (int)first);
    for (size_t i = first; i < policies.count; i++)
        g_ptr_array_add(index->all, (void *)policies.at[i]);
}

static void gather(const PolicyIndex *index, Sym ns, Label label)
{
    const Sym namespaces[] = {ns, NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(namespaces); i++) {
        GPtrArray *filed = g_hash_table_lookup(index->files, heading(namespaces[i], label));
        if (filed)
            g_ptr_array_extend(index->found, filed, NULL, NULL);
    }
}

static int by_address(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t) * (void *const *)left, b = (uintptr_t) * (void *const *)right;
    return (a > b) - (a < b);
}

static void drop_repeats(GPtrArray *policies)
{
    g_ptr_array_sort(policies, by_address);
    guint kept = 0;
    for (guint i = 0; i < policies->len; i++)
        if (i == 0 || policies->pdata[i] != policies->pdata[i - 1])
            policies->pdata[kept++] = policies->pdata[i];
    g_ptr_array_set_size(policies, (int)kept);
}

ObjectList policy_index_find(const PolicyIndex *index, const Object *workload)
{
    if (index->all->len <= 1)
        return objects_in(index->all);
    g_ptr_array_set_size(index->found, 0);
    gather(index, workload->ns, (Label){0});
    gather(index, workload->ns, (Label){NULL, workload->name});
    FOR_EACH (label, workload->labels)
        gather(index, workload->ns, *label);
    drop_repeats(index->found);
    return objects_in(index->found);
}

static bool may_select(const Object *policy, const Object *workload)
{
    ResourceSelectors selectors = selectors_of(policy);
    return selectors.count == 0 || resource_selectors_rank(selectors, workload) > 0;
}

static bool any_may_select(const GPtrArray *policies, const Object *workload)
{
    FOR_EACH (policy, objects_in(policies))
        if (may_select(*policy, workload))
            return true;
    return false;
}

bool policy_index_change_concerns(const PolicyIndex *index, const Object *workload)
{
    return index->gone->len + index->come->len > FEW_CHANGES ||
           any_may_select(index->gone, workload) || any_may_select(index->come, workload);
}
