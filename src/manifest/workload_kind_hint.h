/* workload_kind_hint.h - the WorkloadKind to write for an object, guessed from where it has pod
 * templates and counts. */
#ifndef BERTH_MANIFEST_WORKLOAD_KIND_HINT_H
#define BERTH_MANIFEST_WORKLOAD_KIND_HINT_H
#include "util/pool.h"
#include "util/value.h"

/* One line of YAML, which the caller frees. If no path leads to a template, it is not complete,
 * and names the usual place. */
char *workload_kind_hint(Pool *pool, const Value *document, const char *group,
                         const char *kind_name, bool *is_complete);
#endif
