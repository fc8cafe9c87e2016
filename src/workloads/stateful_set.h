/* stateful_set.h - a StatefulSet's pods in one member: one for each ordinal, mostly in turn. */
#ifndef BERTH_ENGINE_STATEFUL_SET_H
#define BERTH_ENGINE_STATEFUL_SET_H
#include "workloads/pod_control.h"

void stateful_set_shrink(Engine *engine, Work *work);
void stateful_set_grow(PodControl *control, int32_t desired); /* and replaces outdated pods */
int32_t stateful_set_surplus(const Work *work); /* active pods that it no longer wants */
#endif
