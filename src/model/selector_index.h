/* selector_index.h - which of many Services, budgets or workloads select a pod, while they come and
 * go. An index may inherit the objects of another, as a member does those of the whole fleet. */
#ifndef BERTH_MODEL_SELECTOR_INDEX_H
#define BERTH_MODEL_SELECTOR_INDEX_H
#include "model/label_files.h"
#include "model/object.h"

/* An object is filed under one label that all its pods must have, or else under its namespace. Most
 * members have none of their own, so the tables are made with the first. */
typedef struct SelectorIndex {
    const struct SelectorIndex *general;
    GHashTable *by_object, *by_name; /* of records that selector_index.c defines */
    LabelFiles *files;               /* likewise */
    size_t count;
    uint64_t changes;
    uint64_t hidings; /* changes that hid an inherited object, or brought it back */
} SelectorIndex;

SelectorIndex *selector_index_new(void);
void selector_index_free(SelectorIndex *index); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SelectorIndex, selector_index_free)

/* Its own objects hide their namesakes in `general`, which inherits nothing and must outlast its
 * use. Call this before it is first asked. */
void selector_index_inherit(SelectorIndex *index, const SelectorIndex *general);

/* An object without a selector can only be found by its name. */
void selector_index_add(SelectorIndex *index, const Object *object, uint64_t position);
void selector_index_remove(SelectorIndex *index, const Object *object);

bool selector_index_is_empty(const SelectorIndex *index);
const Object *selector_index_named(const SelectorIndex *index, Sym ns, Sym name); /* or NULL */

/* Replaces what `found` holds with the objects, by position. */
void selector_index_find(const SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found);

/* It grows with every change. The scheduler asks for each pod. */
static inline uint64_t selector_index_version(const SelectorIndex *index)
{
    return index->changes + index->general->changes;
}

/* It grows with each change that bears on such a pod, and with few others. */
uint64_t selector_index_version_for(const SelectorIndex *index, Sym ns, Labels labels);

const Selector *selector_of(const Object *object); /* or NULL */
#endif
