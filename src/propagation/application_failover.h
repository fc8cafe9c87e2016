/* application_failover.h - taking a binding off a member in which its workload stays unhealthy. It
 * follows Karmada's controller of that name, which needs no feature gate. */
#ifndef BERTH_PROPAGATION_APPLICATION_FAILOVER_H
#define BERTH_PROPAGATION_APPLICATION_FAILOVER_H
#include "state/state.h"

/* NULL if it has not asked for it. */
static inline const ApplicationFailover *application_failover_of(const Binding *binding)
{
    if (binding->spec.policy)
        return ((const PropagationPolicy *)binding->spec.policy->spec)->application_failover;
    return binding->spec.resource_binding ? binding_resource(binding)->application_failover : NULL;
}

void application_failover_forget(Binding *binding); /* it no longer asks for it */

/* The rest is for a binding that has. */

/* Once the fleet has settled, so that a pod on its way to a node is no ill health. */
void application_failover_observe(const Engine *engine, Binding *binding);
Time application_failover_next_time(const Engine *engine, const Binding *binding);
bool application_failover_evict(Engine *engine, Binding *binding); /* false if it stays */

/* It could have tried each member, and was healthy in none, so it may move for ever. */
bool application_failover_goes_round(const Engine *engine, const Binding *binding);

bool application_failover_is_concerned(const Work *work); /* it is, or was last seen, unhealthy */
#endif
