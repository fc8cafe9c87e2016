#include "model/selector_index.h"

#include "model/kubernetes.h"
#include "util/random.h"

typedef struct {
    Sym ns, name;
    const Object *object;
    uint64_t position;
} Filed;

static guint hash_name(const void *key)
{
    const Filed *filed = key;
    return (guint)hash_mix(hash_mix(0, (uintptr_t)filed->ns), (uintptr_t)filed->name);
}

static gboolean names_equal(const void *left, const void *right)
{
    const Filed *a = left, *b = right;
    return a->ns == b->ns && a->name == b->name;
}

SelectorIndex *selector_index_new(void)
{
    static const SelectorIndex none;
    return g_memdup2(&(SelectorIndex){.general = &none}, sizeof(SelectorIndex));
}

void selector_index_free(SelectorIndex *index)
{
    if (index && index->files) {
        g_hash_table_unref(index->by_name);
        g_hash_table_unref(index->by_object);
        label_files_free(index->files);
    }
    g_free(index);
}

void selector_index_inherit(SelectorIndex *index, const SelectorIndex *general)
{
    index->general = general;
}

const Selector *selector_of(const Object *object)
{
    if (kind_is_workload(object->kind))
        return ((const WorkloadSpec *)object->spec)->selector;
    if (object->kind == KIND_DISRUPTION_BUDGET)
        return ((const DisruptionBudget *)object->spec)->selector;
    return object->kind == KIND_SERVICE ? object->spec : NULL;
}

static const Filed *own_named(const SelectorIndex *index, Sym ns, Sym name)
{
    return index->count ? g_hash_table_lookup(index->by_name, &(Filed){.ns = ns, .name = name})
                        : NULL;
}

static void count_change(SelectorIndex *index, const Object *object, int change)
{
    index->count += change;
    index->changes++;
    index->hidings += own_named(index->general, object->ns, object->name) != NULL;
}

void selector_index_add(SelectorIndex *index, const Object *object, uint64_t position)
{
    if (!index->files) {
        index->by_object = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        index->by_name = g_hash_table_new(hash_name, names_equal);
        index->files = label_files_new();
    }
    Filed *filed = g_new(Filed, 1);
    *filed = (Filed){object->ns, object->name, object, position};
    g_hash_table_insert(index->by_object, (void *)object, filed);
    g_hash_table_add(index->by_name, filed);
    const Selector *selector = selector_of(object);
    if (selector)
        label_files_add_selecting(index->files, object->ns, selector, filed);
    count_change(index, object, 1);
}

void selector_index_remove(SelectorIndex *index, const Object *object)
{
    Filed *filed = g_hash_table_lookup(index->by_object, object);
    label_files_remove(index->files, filed);
    g_hash_table_remove(index->by_name, filed);
    g_hash_table_remove(index->by_object, object);
    count_change(index, object, -1);
}

bool selector_index_is_empty(const SelectorIndex *index)
{
    return index->count + index->general->count == 0;
}

const Object *selector_index_named(const SelectorIndex *index, Sym ns, Sym name)
{
    const Filed *filed = own_named(index, ns, name);
    filed = filed ? filed : own_named(index->general, ns, name);
    return filed ? filed->object : NULL;
}

static int by_position(const void *left, const void *right)
{
    const Filed *a = *(const Filed *const *)left, *b = *(const Filed *const *)right;
    return (a->position > b->position) - (a->position < b->position);
}

void selector_index_find(const SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found)
{
    g_ptr_array_set_size(found, 0);
    if (index->general->count > 0)
        label_files_gather_for(index->general->files, ns, labels, found);
    guint inherited = found->len, kept = 0;
    if (index->count > 0)
        label_files_gather_for(index->files, ns, labels, found);
    for (guint i = 0; i < found->len; i++) {
        Filed *filed = found->pdata[i];
        if (selector_matches(selector_of(filed->object), labels) &&
            (i >= inherited || !own_named(index, ns, filed->name)))
            found->pdata[kept++] = filed;
    }
    g_ptr_array_set_size(found, (int)kept);
    if (kept > 1)
        g_ptr_array_sort(found, by_position);
    for (guint i = 0; i < kept; i++)
        found->pdata[i] = (void *)((Filed *)found->pdata[i])->object;
}

static uint64_t own_version_for(const SelectorIndex *index, Sym ns, Labels labels)
{
    return index->files ? index->hidings + label_files_changes_for(index->files, ns, labels) : 0;
}

uint64_t selector_index_version_for(const SelectorIndex *index, Sym ns, Labels labels)
{
    return own_version_for(index, ns, labels) + own_version_for(index->general, ns, labels);
}
