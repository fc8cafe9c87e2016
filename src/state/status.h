/* status.h - what is told of a binding: its state, its starts, and the events about it. */
#ifndef BERTH_STATE_STATUS_H
#define BERTH_STATE_STATUS_H
#include "state/options.h"

/* The note must last, or be NULL. */
static inline void binding_set_note(Binding *binding, const char *note)
{
    binding->status.note = note;
}

/* It gets an event even if its state stays the same. */
static inline void binding_owe_event(Binding *binding)
{
    binding->status.moved = true;
}

void binding_note_stop(Binding *binding);
void binding_note_run(Binding *binding, Time since); /* of a pod whose start nobody has seen */

/* The fleet has settled, and this is its state. Returns whether an event is owed, which
 * binding_announce() must then give. */
bool binding_set_state(Engine *engine, Binding *binding, BindingState state);
void binding_announce(Engine *engine, Binding *binding, const char *message);
void binding_announce_deletion(Engine *engine, const Binding *binding);
#endif
