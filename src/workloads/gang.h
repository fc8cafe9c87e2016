/* gang.h - what all gangs have in common, whichever controller makes their pods. */
#ifndef BERTH_WORKLOADS_GANG_H
#define BERTH_WORKLOADS_GANG_H
#include "state/options.h"

/* Starts or stops its clock in each member, once its controllers have run. */
void gang_follow_pods(Engine *engine, const Binding *binding);
#endif
