/* reconcile.h - bringing an enqueued binding up to date, and telling of the result. */
#ifndef BERTH_ENGINE_RECONCILE_H
#define BERTH_ENGINE_RECONCILE_H
#include "state/options.h"

/* Does all that needs no decision: timers that are due, a reservation's next step, the dispatch to
 * its members, and its place in a queue. Reconciling a settled binding changes nothing. */
void binding_reconcile(Engine *engine, Binding *binding);
/* Only its place in a queue and its timer, for a binding that was restored. */
void binding_queue_and_arm(Engine *engine, Binding *binding);

/* Those that were loaded, or whose hold was lifted, and that no pass has placed. True if there were
 * any. */
bool reconcile_reconsidered(Engine *engine);

void announce_changed(Engine *engine);
#endif
