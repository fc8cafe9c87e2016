/* quota_invariants.h - nothing runs before it is admitted, or beyond what it was admitted for. */
#ifndef BERTH_TESTS_QUOTA_INVARIANTS_H
#define BERTH_TESTS_QUOTA_INVARIANTS_H
#include "engine/invariants.h"

bool is_lingering(const Work *work);

/* `running` counts its pods, but for those of a copy that lingers. */
void check_admission(Watch *watch, const Binding *binding, int32_t running);
void check_overdrafts(Watch *watch, Engine *engine);
#endif
