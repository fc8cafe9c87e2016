/* settle.h - doing all that can be done at the present instant. */
#ifndef BERTH_ENGINE_SETTLE_H
#define BERTH_ENGINE_SETTLE_H
#include "state/options.h"

void settle(Engine *engine);
#endif
