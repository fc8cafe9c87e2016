/* columns.h - each kind's columns. */
#ifndef BERTH_SERVER_KUBE_COLUMNS_H
#define BERTH_SERVER_KUBE_COLUMNS_H
#include "server/kube/resources.h"

typedef struct {
    const char *name;
    const char *path; /* a JSONPath; NULL for the whole object */
    const char *type; /* NULL for "string"; a "date" is shown as an age */
    /* Makes the cell from what the path finds, which may be NULL; without it, that is the cell. */
    const char *(*text)(const Value *found, Arena *arena);
    bool wide;
} Column;
typedef LIST(Column) Columns;

/* clang-format off */
#define NAME_COLUMN {"Name", .path = ".metadata.name"}
#define AGE_COLUMN {"Age", ".metadata.creationTimestamp", .type = "date"}
#define COUNT_COLUMN(name, path) {name, path, .type = "integer"}
/* clang-format on */

Columns columns_of(const Resource *resource, Arena *arena);
#endif
