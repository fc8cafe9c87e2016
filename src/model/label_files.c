#include "model/label_files.h"

#include "util/random.h"

LabelFiles *label_files_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

static void *key_of(Heading heading)
{
    uint64_t hash = hash_mix((uintptr_t)heading.ns, (uintptr_t)heading.label.key);
    return GSIZE_TO_POINTER(hash_mix(hash, (uintptr_t)heading.label.value));
}

void label_files_add(LabelFiles *files, Heading heading, const void *item)
{
    GPtrArray *filed = g_hash_table_lookup(files, key_of(heading));
    if (!filed)
        g_hash_table_insert(files, key_of(heading), filed = g_ptr_array_new());
    g_ptr_array_add(filed, (void *)item);
}

void label_files_remove(LabelFiles *files, Heading heading, const void *item)
{
    GPtrArray *filed = g_hash_table_lookup(files, key_of(heading));
    if (filed && g_ptr_array_remove(filed, (void *)item) && filed->len == 0)
        g_hash_table_remove(files, key_of(heading));
}

size_t label_files_count(LabelFiles *files, Heading heading)
{
    const GPtrArray *filed = g_hash_table_lookup(files, key_of(heading));
    return filed ? filed->len : 0;
}

void label_files_gather(LabelFiles *files, Heading heading, GPtrArray *found)
{
    GPtrArray *filed = g_hash_table_lookup(files, key_of(heading));
    if (filed)
        g_ptr_array_extend(found, filed, NULL, NULL);
}

void label_files_gather_for(LabelFiles *files, Sym ns, Labels labels, GPtrArray *found)
{
    label_files_gather(files, (Heading){.ns = ns}, found);
    FOR_EACH (label, labels)
        label_files_gather(files, (Heading){ns, *label}, found);
}

static int by_address(const void *left, const void *right)
{
    const void *a = *(void *const *)left, *b = *(void *const *)right;
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void label_files_drop_repeats(GPtrArray *found)
{
    g_ptr_array_sort(found, by_address);
    guint kept = 0;
    for (guint i = 0; i < found->len; i++)
        if (i == 0 || found->pdata[i] != found->pdata[i - 1])
            found->pdata[kept++] = found->pdata[i];
    g_ptr_array_set_size(found, (int)kept);
}
