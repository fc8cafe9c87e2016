/* limit_range.h - a namespace's defaults and bounds for the resources of its pods. */
#ifndef BERTH_MANIFEST_KUBERNETES_LIMIT_RANGE_H
#define BERTH_MANIFEST_KUBERNETES_LIMIT_RANGE_H
#include "manifest/kubernetes/pod_spec.h"

/* The containers with the defaults of these LimitRanges, the first of which wins. */
Containers limit_ranges_fill(Arena *arena, ObjectList ranges, Containers containers);

/* Why a pod whose containers have been filled is refused, in the pool; NULL if it is not. */
const char *limit_ranges_refusal(Pool *pool, ObjectList ranges, const PodSpec *pod);
#endif
