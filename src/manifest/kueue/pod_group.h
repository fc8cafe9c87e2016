/* pod_group.h - the workload that stands for a pod group. No manifest gives it, and it is in no
 * catalog. */
#ifndef BERTH_MANIFEST_KUEUE_POD_GROUP_H
#define BERTH_MANIFEST_KUEUE_POD_GROUP_H
#include "model/pod_group.h"

const Object *pod_group_compose(Pool *pool, const Composition *composition);
#endif
