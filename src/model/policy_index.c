#include "model/policy_index.h"

#include "model/override_policy.h"

enum { FEW_CHANGES = 8 };

void policy_index_init(PolicyIndex *index)
{
    *index = (PolicyIndex){
        .all = g_ptr_array_new(),
        .gone = g_ptr_array_new(),
        .come = g_ptr_array_new(),
        .files = label_files_new(),
        .found = g_ptr_array_new(),
    };
}

void policy_index_clear(PolicyIndex *index)
{
    g_ptr_array_unref(index->all);
    g_ptr_array_unref(index->gone);
    g_ptr_array_unref(index->come);
    label_files_free(index->files);
    g_ptr_array_unref(index->found);
}

/* An override policy that has none selects every workload. */
static ResourceSelectors selectors_of(const Object *policy)
{
    if (policy->kind == KIND_OVERRIDE_POLICY || policy->kind == KIND_CLUSTER_OVERRIDE_POLICY)
        return ((const OverridePolicy *)policy->spec)->selectors;
    return ((const PropagationPolicy *)policy->spec)->selectors;
}

/* No namespace stands for any. A name is filed as a label without a key. */
static Heading heading_of(const Object *policy, const ResourceSelector *selector)
{
    Label label = {NULL, selector->name};
    if (!selector->name && selector->labels)
        FOR_EACH (wanted, selector->labels->requirements)
            if (wanted->op == OPERATOR_IN && wanted->values.count == 1)
                label = (Label){wanted->key, wanted->values.at[0]};
    return (Heading){policy->ns ? policy->ns : selector->ns, label};
}

static void file(PolicyIndex *index, const Object *policy, bool is_present)
{
    if (!is_present)
        label_files_remove(index->files, policy);
    else if (selectors_of(policy).count == 0)
        label_files_add(index->files, (Heading){.ns = policy->ns}, policy);
    else
        FOR_EACH (selector, selectors_of(policy))
            label_files_add(index->files, heading_of(policy, selector), policy);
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

static void gather(const PolicyIndex *index, Sym ns, const Object *workload)
{
    label_files_gather(index->files, (Heading){ns, {NULL, workload->name}}, index->found);
    label_files_gather_for(index->files, ns, workload->labels, index->found);
}

ObjectList policy_index_find(const PolicyIndex *index, const Object *workload)
{
    if (index->all->len <= 1)
        return objects_in(index->all);
    g_ptr_array_set_size(index->found, 0);
    gather(index, workload->ns, workload);
    gather(index, NULL, workload);
    label_files_drop_repeats(index->found);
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

bool policy_index_change_affects(const PolicyIndex *index, const Object *workload)
{
    return index->gone->len + index->come->len > FEW_CHANGES ||
           any_may_select(index->gone, workload) || any_may_select(index->come, workload);
}
