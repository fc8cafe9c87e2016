/* lifecycle.h - a binding's life: needing a pass, being placed, being stopped, and its end. */
#ifndef BERTH_ADMISSION_LIFECYCLE_H
#define BERTH_ADMISSION_LIFECYCLE_H
#include "state/options.h"

void binding_mark_loaded(Binding *binding);
/* The one look that Karmada would take at an earlier decision is over, and pods may be made. */
void binding_activate(Engine *engine, Binding *binding);

void binding_make_due(Engine *engine, Binding *binding);
void binding_rebalance(Engine *engine, Binding *binding); /* a pass that starts from nothing */
void binding_place(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                   bool room_is_counted);

/* It loses all that it holds, and needs a pass as if it were new. A bare pod fails instead. */
void binding_stop(Engine *engine, Binding *binding, const char *why);
void binding_preempt(Engine *engine, Binding *victim, const Binding *by); /* likewise */
void binding_end(Engine *engine, Binding *binding, BindingState outcome, const char *why);
void binding_delete(Engine *engine, Binding *binding);

/* Places it as a pass would. False, with nothing done, if it needs a whole pass. */
bool binding_amend_schedule(Engine *engine, Binding *binding);
#endif
