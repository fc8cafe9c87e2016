/* attempt.h - a binding's turn: a pass, or a plan and its reservation. */
#ifndef BERTH_ADMISSION_ATTEMPT_H
#define BERTH_ADMISSION_ATTEMPT_H
#include "state/options.h"

void attempt_first_in_queue(Engine *engine, Binding *binding);
void attempt_quota_cycle(Engine *engine, QuotaGiveWayFn *give_way, const HeapKey *next_outside);
#endif
