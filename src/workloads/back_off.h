/* back_off.h - how long an owner waits before it replaces a pod that has failed. Each member's
 * controller keeps count by itself. */
#ifndef BERTH_WORKLOADS_BACK_OFF_H
#define BERTH_WORKLOADS_BACK_OFF_H
#include "state/options.h"

enum { MOST_REFUSALS = 8 }; /* that are counted: the delay is at its longest by then */

BackOff *back_off_of(Work *work);                    /* made if need be */
Time back_off_delay(int32_t failures, Time longest); /* after so many in a row */

/* A loaded status does not say where its failures were, so they are spread over its works. */
void back_off_share_loaded_failures(Binding *binding);
void back_off_pod_refused(Engine *engine, const Pod *pod, const char *why);
void back_off_pod_succeeded(Work *work);
void back_off_cancel(Binding *binding); /* in all members */

Time back_off_next_time(const Engine *engine, const Binding *binding); /* or NEVER */
#endif
