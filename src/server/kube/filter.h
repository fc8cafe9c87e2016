/* filter.h - a request's labelSelector and fieldSelector. */
#ifndef BERTH_SERVER_KUBE_FILTER_H
#define BERTH_SERVER_KUBE_FILTER_H
#include "server/kube/resources.h"

typedef struct {
    const char *ns;     /* NULL: any */
    const char *name;   /* likewise */
    Requirements tests; /* of plain strings; the key of a field starts with a dot */
} Filter;

/* Adds to a filter. Either text may be NULL. ERROR_MALFORMED. */
bool filter_parse(Filter *filter, const Resource *resource, const char *labels, const char *fields,
                  Arena *arena, GError **error);

/* All that `tests` can see of a rendered object, as a GRefString that equal ones share. */
char *facets_new(const Resource *resource, const Value *object);

/* The one value that the filter admits for a field such as ".spec.nodeName"; or NULL. */
const char *filter_required(const Filter *filter, const char *field);

/* `facets` may be NULL unless the filter needs them. */
bool filter_needs_facets(const Filter *filter);
bool filter_admits(const Filter *filter, const char *key, const char *facets);
#endif
