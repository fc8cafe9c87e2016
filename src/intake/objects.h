/* objects.h - objects come, change and go, and whatever depends on them follows. */
#ifndef BERTH_INTAKE_OBJECTS_H
#define BERTH_INTAKE_OBJECTS_H
#include "state/catalog.h"

/* Has the object, or each of its copies, arrive at its time. */
void objects_stage(Engine *engine, const Object *object);
/* Keeps every version that is yet to arrive from doing so. The target's member is exact. */
void objects_unstage(Engine *engine, const Target *target);
/* Gives effect to all that have arrived, together, so that their order does not matter. */
void objects_install(Engine *engine);

Entry *objects_new_entry(Engine *engine, const Object *object); /* in no catalog yet */
void objects_enter(Engine *engine, Entry *entry);  /* into the catalog, with no other effect */
void objects_remove(Engine *engine, Entry *entry); /* out of it, likewise; frees the entry */

void objects_announce_status(Engine *engine, Entry *entry); /* its controller has changed that */

void objects_delete(Engine *engine, Entry *entry); /* with all that depends on it */
void objects_delete_in(Engine *engine, Sym cluster);
void objects_drop(Engine *engine, Entry *entry); /* as objects_remove(), but it may be listed */
void objects_forget(Engine *engine, const Object *pod); /* an adopted pod has gone */

static inline bool kind_is_of_nodes(Kind kind)
{
    return kind == KIND_NODE || kind == KIND_NODE_POOL;
}
#endif
