#include "store/versions.h"

/* A sweep may rewrite the whole table, so it waits until about as much has been added. */
enum { BYTES_A_BINDING = 256, LEAST_BYTES = 64 << 10 };

void versions_init(Versions *versions)
{
    *versions = (Versions){.latest = g_hash_table_new(NULL, NULL),
                           .outdated = g_array_new(FALSE, FALSE, sizeof(int64_t))};
}

void versions_clear(Versions *versions)
{
    g_clear_pointer(&versions->latest, g_hash_table_unref);
    g_clear_pointer(&versions->outdated, g_array_unref);
}

static int64_t row_of(const Versions *versions, int64_t id)
{
    return (int64_t)GPOINTER_TO_SIZE(g_hash_table_lookup(versions->latest, GSIZE_TO_POINTER(id)));
}

void versions_add(Versions *versions, int64_t row, int64_t id, size_t bytes)
{
    int64_t before = row_of(versions, id);
    if (before)
        g_array_append_val(versions->outdated, before);
    if (bytes > 0) {
        g_hash_table_insert(versions->latest, GSIZE_TO_POINTER(id), GSIZE_TO_POINTER(row));
    } else {
        g_hash_table_remove(versions->latest, GSIZE_TO_POINTER(id));
        g_array_append_val(versions->outdated, row);
    }
    versions->last_row = row;
    versions->bytes_added += MAX(bytes, BYTES_A_BINDING);
}

static int by_number(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

GArray *versions_present(const Versions *versions)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int64_t));
    GHashTableIter each;
    g_hash_table_iter_init(&each, versions->latest);
    for (void *id; g_hash_table_iter_next(&each, &id, NULL);)
        g_array_append_vals(numbers, &(int64_t){(int64_t)GPOINTER_TO_SIZE(id)}, 1);
    g_array_sort(numbers, by_number);
    for (guint i = 0; i < numbers->len; i++)
        g_array_index(numbers, int64_t, i) = row_of(versions, g_array_index(numbers, int64_t, i));
    return numbers;
}

GArray *versions_sweep(Versions *versions)
{
    size_t enough = (size_t)g_hash_table_size(versions->latest) * BYTES_A_BINDING + LEAST_BYTES;
    if (versions->bytes_added < enough)
        return NULL;
    GArray *rows = versions->outdated;
    versions->outdated = g_array_new(FALSE, FALSE, sizeof(int64_t));
    versions->bytes_added = 0;
    g_array_sort(rows, by_number);
    return rows;
}
