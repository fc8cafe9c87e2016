#include "workloads/shape_counts.h"

#include "member/pod_index.h"

typedef struct {
    PodIndex index;
    GHashTable *table; /* of ShapeCount */
    Links all;
} ShapeCounts;

static guint hash_kind(const void *alike)
{
    return g_direct_hash(((const ShapeCount *)alike)->shape);
}

static gboolean is_same_kind(const void *left, const void *right)
{
    const ShapeCount *a = left, *b = right;
    return a->shape == b->shape && a->set == b->set && a->outdated == b->outdated &&
           a->has_object == b->has_object;
}

static void count(PodIndex *index, Pod *pod, int change)
{
    ShapeCounts *counts = (ShapeCounts *)index;
    if (pod->state > POD_TERMINATING)
        return;
    ShapeCount none = {pod->shape, pod->set, pod->outdated, .has_object = pod->object != NULL};
    ShapeCount *alike = g_hash_table_lookup(counts->table, &none);
    if (!alike) {
        alike = g_memdup2(&none, sizeof none);
        g_hash_table_add(counts->table, alike);
        links_append(&counts->all, &alike->link);
    }
    *(pod_is_active(pod) ? &alike->active : &alike->terminating) += change;
    alike->available += pod->available * change;
    if (alike->active + alike->terminating == 0) {
        links_remove(&counts->all, &alike->link);
        g_hash_table_remove(counts->table, alike);
    }
}

static void free_counts(PodIndex *index)
{
    g_hash_table_unref(((ShapeCounts *)index)->table);
    g_free(index);
}

static const PodIndexOps ops = {count, free_counts};

Links shape_counts_of(const Work *work)
{
    ShapeCounts *counts = pod_index_find(work, &ops);
    if (!counts) {
        counts = g_new0(ShapeCounts, 1);
        counts->table = g_hash_table_new_full(hash_kind, is_same_kind, g_free, NULL);
        pod_index_add(work, &counts->index, &ops);
    }
    return counts->all;
}

void shape_counts_forget(const Work *work)
{
    pod_index_drop(work, &ops);
}
