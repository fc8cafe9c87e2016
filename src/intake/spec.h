/* spec.h - changing what a binding asks for, with all that must follow from that. */
#ifndef BERTH_INTAKE_SPEC_H
#define BERTH_INTAKE_SPEC_H
#include "state/options.h"

/* Its kind's controller and its pod sets, from the workload that it has now, if any. */
void binding_take_kind(Engine *engine, Binding *binding);

void binding_rank(Engine *engine, Binding *binding);
void binding_follow_replicas(Engine *engine, Binding *binding); /* of its workload */
void binding_set_suspended(Engine *engine, Binding *binding, bool suspended);
void binding_set_gates(Engine *engine, Binding *binding, Syms gates); /* fewer than it has */
#endif
