/* stored_fields.h - Karmada patches a workload as its API server has stored it, so a patch may lean
 * on a field that the manifest leaves out. */
#ifndef BERTH_TEMPLATES_STORED_FIELDS_H
#define BERTH_TEMPLATES_STORED_FIELDS_H
#include "util/value.h"

/* What the JSON pointer names, or NULL. Those fields on the way that a stored workload always has
 * are added, the last as null; others are not, as they would change the template's hash. */
Value *stored_field(Arena *arena, Value *workload, const char *pointer);
#endif
