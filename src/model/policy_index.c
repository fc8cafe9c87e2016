#include "model/policy_index.h"

#include "model/override_policy.h"

void policy_index_init(PolicyIndex *index)
{
    *index = (PolicyIndex){
        .all = g_ptr_array_new(),
        .places = g_hash_table_new(NULL, NULL),
        .files = label_files_new(),
        .found = g_ptr_array_new(),
    };
}

void policy_index_clear(PolicyIndex *index)
{
    g_ptr_array_unref(index->all);
    g_hash_table_unref(index->places);
    label_files_free(index->files);
    g_ptr_array_unref(index->found);
}

/* An override policy that has none selects every workload. */
static ResourceSelectors selectors_of(const Object *policy)
{
    return kind_is_override(policy->kind) ? ((const OverridePolicy *)policy->spec)->selectors
                                          : ((const PropagationPolicy *)policy->spec)->selectors;
}

bool policy_selects(const Object *policy, const Object *workload)
{
    ResourceSelectors selectors = selectors_of(policy);
    return (!policy->ns || policy->ns == workload->ns) &&
           (selectors.count == 0 || resource_selectors_rank(selectors, workload) > 0);
}

/* In a heading, no namespace stands for any. */
static Sym namespace_of(const Object *policy, const ResourceSelector *selector)
{
    return policy->ns ? policy->ns : selector->ns;
}

/* A name is filed as a label without a key. */
static Heading heading_of_name(Sym ns, Sym name)
{
    return (Heading){ns, {NULL, name}};
}

static void file_selector(PolicyIndex *index, const Object *policy,
                          const ResourceSelector *selector)
{
    Sym ns = namespace_of(policy, selector);
    if (selector->name)
        label_files_add(index->files, heading_of_name(ns, selector->name), policy);
    else
        label_files_add_selecting(index->files, ns, selector->labels, policy);
}

void policy_index_add(PolicyIndex *index, const Object *policy)
{
    g_hash_table_insert(index->places, (void *)policy, GUINT_TO_POINTER(index->all->len));
    g_ptr_array_add(index->all, (void *)policy);
    if (selectors_of(policy).count == 0)
        label_files_add(index->files, (Heading){.ns = policy->ns}, policy);
    FOR_EACH (selector, selectors_of(policy))
        file_selector(index, policy, selector);
    if (!kind_is_override(policy->kind))
        FOR_EACH (name, ((const PropagationPolicy *)policy->spec)->dependent_overrides)
            label_files_add(index->files,
                            heading_of_object(policy_awaited_kind(policy), policy->ns, *name),
                            policy);
}

void policy_index_remove(PolicyIndex *index, const Object *policy)
{
    void *place = g_hash_table_lookup(index->places, policy);
    g_hash_table_insert(index->places, index->all->pdata[index->all->len - 1], place);
    g_hash_table_remove(index->places, policy);
    g_ptr_array_remove_index_fast(index->all, GPOINTER_TO_UINT(place));
    label_files_remove(index->files, policy);
}

static void gather(const PolicyIndex *index, Sym ns, const Object *workload)
{
    label_files_gather(index->files, heading_of_name(ns, workload->name), index->found);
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

void policy_index_gather_awaiting(const PolicyIndex *index, const Object *override,
                                  GPtrArray *found)
{
    label_files_gather(index->files,
                       heading_of_object(override->kind, override->ns, override->name), found);
}

static void file_workload(LabelFiles *files, Sym ns, const Object *workload, const void *item)
{
    label_files_add(files, heading_of_name(ns, workload->name), item);
    label_files_add_for(files, ns, workload->labels, item);
}

void policy_file_workload(LabelFiles *files, const Object *workload, const void *item)
{
    file_workload(files, workload->ns, workload, item);
    file_workload(files, NULL, workload, item);
}

void policy_gather_workloads(const LabelFiles *files, const Object *policy, GPtrArray *found)
{
    if (selectors_of(policy).count == 0)
        label_files_gather(files, (Heading){.ns = policy->ns}, found);
    FOR_EACH (selector, selectors_of(policy)) {
        Sym ns = namespace_of(policy, selector);
        if (selector->name)
            label_files_gather(files, heading_of_name(ns, selector->name), found);
        else
            label_files_gather_selected(files, ns, selector->labels, found);
    }
}
