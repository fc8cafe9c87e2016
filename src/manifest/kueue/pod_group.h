/* pod_group.h - the workload that stands for a pod group. No manifest gives it, and it is in no
 * catalog. */
#ifndef BERTH_MANIFEST_KUEUE_POD_GROUP_H
#define BERTH_MANIFEST_KUEUE_POD_GROUP_H
#include "model/pod_group.h"

const Object *pod_group_compose(Pool *pool, const Composition *composition);

int pod_group_set_of(const Object *group, const Object *pod); /* -1 if it lacks that role */
bool gate_is_kueues(Sym gate); /* Kueue removes it when it admits the pod */
#endif
