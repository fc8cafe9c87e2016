/* shape_counts.h - a work's pods counted by shape, for sums that do not depend on their order. */
#ifndef BERTH_WORKLOADS_SHAPE_COUNTS_H
#define BERTH_WORKLOADS_SHAPE_COUNTS_H
#include "state/work.h"

typedef struct {
    const Shape *shape;
    uint8_t set;
    bool outdated, has_object;
    int32_t active, available, terminating;
    Link link;
} ShapeCount;

/* ShapeCount, in no fixed order. It is valid until a pod of the work changes. */
Links shape_counts_of(const Work *work);
void shape_counts_forget(const Work *work);
#endif
