/* cluster_queues.h - following changes of Kueue's queues, cohorts, flavors and checks. */
#ifndef BERTH_ADMISSION_CLUSTER_QUEUES_H
#define BERTH_ADMISSION_CLUSTER_QUEUES_H
#include "state/state.h"

void cluster_queues_follow(Engine *engine, const Object *object); /* it has come, changed or gone */
void cluster_queues_obey_stop_policy(Engine *engine, Binding *binding);
#endif
