/* workloads.h - the controllers: each kind of owner keeps the pods that its works want. */
#ifndef BERTH_ENGINE_WORKLOADS_H
#define BERTH_ENGINE_WORKLOADS_H
#include "state/state.h"

int32_t workload_replicas(const Binding *binding); /* what a pass would ask for now */
/* Lowers `replicas` to that, unless fixed weights would then move pods that run. */
void workload_ask_for_rest(Binding *binding);
/* That must yet succeed; INT32_MAX for one that never ends. */
int32_t workload_pods_left(const Binding *binding);
void workload_resume_everywhere(Binding *binding); /* no member winds down any longer */

void workload_reconcile(Engine *engine, Binding *binding);
bool workload_awaits_exits(const Binding *binding); /* a pod is replaced only once it has gone */
bool workload_all_run(Engine *engine, const Binding *binding);

/* Ends it, or deletes it, if it is time. */
void workload_check_end(Engine *engine, Binding *binding);
Time workload_deadline(const Binding *binding); /* for that; or NEVER */

void workload_free_names(Engine *engine, const Binding *deleted); /* its last pod has gone */
#endif
