#include "model/selector_index.h"

#include "model/kubernetes.h"
#include "model/label_files.h"

enum { SCANS_BEFORE_FILING = 8 };

/* An object is filed under one label that all its pods must have, or else under its namespace. */
struct SelectorIndex {
    ObjectList objects;
    int scans;
    LabelFiles *files; /* of places in `objects`; NULL until they are filed */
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
    if (kind_is_workload(object->kind))
        return ((const WorkloadSpec *)object->spec)->selector;
    return object->kind == KIND_SERVICE ? object->spec
                                        : ((const DisruptionBudget *)object->spec)->selector;
}

static Heading emptiest_heading(const SelectorIndex *index, Sym ns, const Selector *selector)
{
    Heading best = {.ns = ns};
    size_t fewest = SIZE_MAX;
    FOR_EACH (wanted, selector->requirements) {
        if (wanted->op != OPERATOR_IN || wanted->values.count != 1)
            continue;
        Heading heading = {ns, {wanted->key, wanted->values.at[0]}};
        size_t count = label_files_count(index->files, heading);
        if (count < fewest) {
            fewest = count;
            best = heading;
        }
    }
    return best;
}

static void file_all(SelectorIndex *index)
{
    index->files = label_files_new();
    FOR_EACH (place, index->objects)
        if (selector_of(*place))
            label_files_add(index->files,
                            emptiest_heading(index, (*place)->ns, selector_of(*place)), place);
}

static bool selects(const Object *object, Sym ns, Labels labels)
{
    return object->ns == ns && selector_matches(selector_of(object), labels);
}

static void look_up(const SelectorIndex *index, Sym ns, Labels labels, GPtrArray *found)
{
    label_files_gather_for(index->files, ns, labels, found);
    label_files_drop_repeats(found);
    guint kept = 0;
    for (guint i = 0; i < found->len; i++) {
        const ObjectRef *place = found->pdata[i];
        if (selects(*place, ns, labels))
            found->pdata[kept++] = (void *)*place;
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
