/* owners.h - how each kind of owner makes, removes and replaces its pods in one member. */
#ifndef BERTH_ENGINE_OWNERS_H
#define BERTH_ENGINE_OWNERS_H
#include "workloads/pod_control.h"

void owner_shrink(Engine *engine, Work *work); /* to what the work wants */
void owner_grow(PodControl *control, Work *work,
                int32_t desired); /* and rolls out a new template */
#endif
