/* stateful_set.h - a StatefulSet's pods in one member: one for each ordinal, mostly in turn. */
#ifndef BERTH_ENGINE_STATEFUL_SET_H
#define BERTH_ENGINE_STATEFUL_SET_H
#include "engine/maker.h"

void stateful_set_shrink(Engine *engine, Share *share);
void stateful_set_grow(Maker *maker, int32_t desired); /* and replaces outdated pods */
int32_t stateful_set_surplus(const Share *share);      /* active pods that it no longer wants */
#endif
