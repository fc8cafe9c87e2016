/* unsaved.h - keeping track of what a store has yet to be given. */
#ifndef BERTH_STATE_UNSAVED_H
#define BERTH_STATE_UNSAVED_H
#include "state/state.h"

void unsaved_init(Unsaved *unsaved);
void unsaved_clear(Unsaved *unsaved);

/* None of these has an effect until the engine is first saved or restored. */
void unsaved_entry(Engine *engine, Entry *entry);
void unsaved_binding(Engine *engine, Binding *binding);
void unsaved_entry_freed(Engine *engine, Entry *entry);
void unsaved_binding_freed(Engine *engine, Binding *binding);
#endif
