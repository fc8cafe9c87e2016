/* back_off.h - what an owner does when a node refuses or evicts its pod: it counts a failure, and
 * waits before it makes the next. Each member's controller does so by itself. */
#ifndef BERTH_WORKLOADS_BACK_OFF_H
#define BERTH_WORKLOADS_BACK_OFF_H
#include "state/options.h"

enum { MOST_REFUSALS = 8 }; /* that are counted: the delay is at its longest by then */

/* A loaded status does not say where its failures were, so they are spread over its works. */
void back_off_share_loaded_failures(Binding *binding);
void back_off_pod_refused(Engine *engine, const Pod *pod, const char *why, bool is_failure);
void back_off_pod_succeeded(Work *work);
void back_off_cancel(Binding *binding); /* in all members */

Time back_off_next_time(const Engine *engine, const Binding *binding); /* or NEVER */
#endif
