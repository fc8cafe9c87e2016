/* versions.h - which rows of `binding_versions` are the present ones.
 *
 * Bindings change in no order, and a row changed in place would cost a page or two of its own. So
 * each change is a new row at the table's end, and the outdated rows are deleted many at a time. */
#ifndef BERTH_STORE_VERSIONS_H
#define BERTH_STORE_VERSIONS_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GHashTable *latest; /* a binding's id to its row */
    GArray *outdated;   /* int64_t: rows */
    int64_t last_row;
    size_t bytes_added; /* since the last sweep */
} Versions;

void versions_init(Versions *versions);
void versions_clear(Versions *versions);

/* Rows must be added in rising order. One without bytes says that the binding has gone. */
void versions_add(Versions *versions, int64_t row, int64_t id, size_t bytes);

/* Both return int64_t rows, in a new array. */
GArray *versions_present(const Versions *versions); /* in the order of their bindings' ids */
GArray *versions_sweep(Versions *versions); /* to delete together; NULL if it is not worth it yet */
#endif
