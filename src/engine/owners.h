/* owners.h - how each kind of owner makes, removes and replaces its pods in one member. */
#ifndef BERTH_ENGINE_OWNERS_H
#define BERTH_ENGINE_OWNERS_H
#include "engine/maker.h"

void owner_shrink(Engine *engine, Share *share);              /* to what the share wants */
void owner_grow(Maker *maker, Share *share, int32_t desired); /* and rolls out a new template */
#endif
