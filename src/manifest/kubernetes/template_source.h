/* template_source.h - the template of a pod set as a document, wherever its kind keeps it. */
#ifndef BERTH_MANIFEST_KUBERNETES_TEMPLATE_SOURCE_H
#define BERTH_MANIFEST_KUBERNETES_TEMPLATE_SOURCE_H
#include "model/object.h"
#include "util/value.h"

/* It has `metadata` and `spec`, with what an operator adds. NULL if the workload has none. */
Value *workload_template_source(Arena *arena, const Object *workload, unsigned set);
#endif
