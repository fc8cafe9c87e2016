/* selector_index.h - which of many Services, budgets or workloads select a pod. */
#ifndef BERTH_MODEL_SELECTOR_INDEX_H
#define BERTH_MODEL_SELECTOR_INDEX_H
#include "model/object.h"

typedef struct SelectorIndex SelectorIndex;

/* It keeps the list, and does no work until it has been asked a few times. */
SelectorIndex *selector_index_new(ObjectList objects);
void selector_index_free(SelectorIndex *index); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SelectorIndex, selector_index_free)

/* Replaces what `found` holds with the objects, in their order. */
void selector_index_find(SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found);

const Selector *selector_of(const Object *object); /* or NULL */
#endif
