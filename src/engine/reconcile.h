/* tending.h - bringing a stirred binding up to date, and telling of the result. */
#ifndef BERTH_ENGINE_TENDING_H
#define BERTH_ENGINE_TENDING_H
#include "state/state.h"

/* Does all that needs no decision: timers that are due, pods to make or remove, a reservation's
 * next step, and the binding's place in a line. Tending a settled binding changes nothing. */
void binding_reconcile(Engine *engine, Binding *binding);

/* Only these two of its steps, for a binding that was restored. */
void binding_queue_and_arm(Engine *engine, Binding *binding);

/* Those whose hold was lifted, and that found no place, give up the one they had. True if any did.
 */
bool reconcile_reconsidered(Engine *engine);

BindingState binding_present_state(Engine *engine, const Binding *binding);
void announce_changed(Engine *engine);
#endif
