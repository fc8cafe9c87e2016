/* waking.h - waking those who wait, as far as the queueing hints say that they can gain. */
#ifndef BERTH_ADMISSION_WAKING_H
#define BERTH_ADMISSION_WAKING_H
#include "state/options.h"

/* After this, the first pod and the first binding in their queues are the next to try. */
void wake_waiting_work(Engine *engine);
#endif
