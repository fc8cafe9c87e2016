/* pod_groups.h - what a pod group lacks, in words. */
#ifndef BERTH_EXPLAIN_POD_GROUPS_H
#define BERTH_EXPLAIN_POD_GROUPS_H
#include "state/binding.h"

/* NULL if the binding is no pod group's, or has all its pods. */
const char *pod_group_message(const Binding *binding, Arena *arena);
#endif
