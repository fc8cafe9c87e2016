/* gang_invariants.h - what is indivisible stays in one piece, and a gang works only while whole. */
#ifndef BERTH_TESTS_GANG_INVARIANTS_H
#define BERTH_TESTS_GANG_INVARIANTS_H
#include "engine/invariants.h"

void check_gang(Watch *watch, const Binding *binding, Time now);
#endif
