/* cluster_queues.h - following changes of Kueue's queues, cohorts, flavors and checks. */
#ifndef BERTH_ADMISSION_CLUSTER_QUEUES_H
#define BERTH_ADMISSION_CLUSTER_QUEUES_H
#include "state/options.h"

void cluster_queues_configure(Engine *engine);
void cluster_queues_obey_stop_policies(Engine *engine);
#endif
