/* slips.h - warnings of what looks like a slip only when an input is seen as a whole. */
#ifndef BERTH_ENGINE_SLIPS_H
#define BERTH_ENGINE_SLIPS_H
#include "state/state.h"

void lint_input(Engine *engine, ObjectList objects); /* once its members are known */
#endif
