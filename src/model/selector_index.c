#include "model/selector_index.h"

#include "model/kubernetes.h"
#include "util/random.h"

enum { SCANS_BEFORE_FILING = 8 };

/* An object is filed under one label that all its pods must have, or else under its namespace.
 * Headings are hashes: a collision only adds an object that is then found not to match. */
struct SelectorIndex {
    ObjectList objects;
    int scans;
    GHashTable *files; /* to a GPtrArray of places in `objects`; NULL until they are filed */
};

SelectorIndex *selector_index_new(ObjectList objects)
{
    return g_memdup2(&(SelectorIndex){.objects = objects}, sizeof(SelectorIndex));
}

void selector_index_free(SelectorIndex *index)
{
    if (index && index->files)
        g_hash_table_unref(index->files);
    g_free(index);
}

const Selector *selector_of(const Object *object)
{
    return object->kind == KIND_SERVICE ? object->spec
                                        : ((const DisruptionBudget *)object->spec)->selector;
}

static void *heading(Sym ns, Label label)
{
    return GSIZE_TO_POINTER(
        hash_mix(hash_mix((uintptr_t)ns, (uintptr_t)label.key), (uintptr_t)label.value));
}

static void *emptiest_heading(const SelectorIndex *index, Sym ns, const Selector *selector)
{
    void *best = heading(ns, (Label){0});
    size_t fewest = SIZE_MAX;
    FOR_EACH (wanted, selector->requirements) {
        if (wanted->op != OPERATOR_IN || wanted->values.count != 1)
            continue;
        void *under = heading(ns, (Label){wanted->key, wanted->values.at[0]});
        const GPtrArray *filed = g_hash_table_lookup(index->files, under);
        size_t count = filed ? filed->len : 0;
        if (count < fewest) {
            fewest = count;
            best = under;
        }
    }
    return best;
}

static void file_all(SelectorIndex *index)
{
    index->files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (place, index->objects) {
        if (!selector_of(*place))
            continue;
        void *under = emptiest_heading(index, (*place)->ns, selector_of(*place));
        GPtrArray *filed = g_hash_table_lookup(index->files, under);
        if (!filed)
            g_hash_table_insert(index->files, under, filed = g_ptr_array_new());
        g_ptr_array_add(filed, (void *)place);
    }
}

static bool selects(const Object *object, Sym ns, Labels labels)
{
    return object->ns == ns && selector_matches(selector_of(object), labels);
}

static void gather(const SelectorIndex *index, Sym ns, Label label, GPtrArray *places)
{
    GPtrArray *filed = g_hash_table_lookup(index->files, heading(ns, label));
    if (filed)
        g_ptr_array_extend(places, filed, NULL, NULL);
}

static int by_place(const void *left, const void *right)
{
    const ObjectRef *a = *(const ObjectRef *const *)left, *b = *(const ObjectRef *const *)right;
    return (a > b) - (a < b);
}

static void look_up(const SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found)
{
    gather(index, ns, (Label){0}, found);
    FOR_EACH (label, labels)
        gather(index, ns, *label, found);
    g_ptr_array_sort(found, by_place);
    guint kept = 0;
    const ObjectRef *previous = NULL;
    for (guint i = 0; i < found->len; i++) {
        const ObjectRef *place = found->pdata[i];
        if (place != previous && selects(*place, ns, labels))
            found->pdata[kept++] = (void *)*place;
        previous = place;
    }
    g_ptr_array_set_size(found, (int)kept);
}

void selector_index_find(SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found)
{
    g_ptr_array_set_size(found, 0);
    if (index->objects.count == 0)
        return;
    if (!index->files && index->scans++ == SCANS_BEFORE_FILING)
        file_all(index);
    if (index->files) {
        look_up(index, ns, labels, found);
        return;
    }
    FOR_EACH (object, index->objects)
        if (selects(*object, ns, labels))
            g_ptr_array_add(found, (void *)*object);
}
