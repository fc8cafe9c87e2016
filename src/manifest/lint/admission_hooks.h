/* admission_hooks.h - webhooks and policy engines, which may change or refuse a pod. */
#ifndef BERTH_MANIFEST_LINT_ADMISSION_HOOKS_H
#define BERTH_MANIFEST_LINT_ADMISSION_HOOKS_H
#include "util/value.h"

/* What to tell a user of such an object. NULL for any other, and for one that leaves pods alone. */
const char *admission_hook_warning(const char *group, const char *kind_name, const Value *document);
#endif
