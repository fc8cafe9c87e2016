/* agenda.h - checking a command in full, against the state that its earlier parts will leave. */
#ifndef BERTH_ENGINE_AGENDA_H
#define BERTH_ENGINE_AGENDA_H
#include "engine/vetting.h"

typedef struct {
    Draft draft;
    Draft arrivals; /* likewise, over what is yet to arrive */
    Arena *arena;   /* made when it is needed */
    /* Command: what is to be done. There is no batch among them, and every target is exact. A
     * `patch` is left only for a pod that its owner made, and has the new version in `objects`. A
     * `delete` has its object there if that is yet to arrive. */
    GArray *items;
    GHashTable *fates; /* what earlier parts do to bindings; or NULL */
    bool is_batch;
} Agenda;

void agenda_init(Agenda *agenda, Engine *engine);
void agenda_clear(Agenda *agenda);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Agenda, agenda_clear)

bool agenda_add(Agenda *agenda, const Command *command, GError **error);

/* Its two halves, and what they share. */
bool agenda_add_on_objects(Agenda *agenda, const Command *command, GError **error);
bool agenda_add_on_binding(Agenda *agenda, const Command *command, GError **error);
/* What is stored of a workload follows the release of its binding. */
void agenda_follow_release(Agenda *agenda, const Object *workload);
void agenda_note_deletion(Agenda *agenda, const Target *target, const Entry *entry /* or NULL */);
bool agenda_has_started(const Agenda *agenda, const Binding *binding); /* and not been stopped */
bool agenda_has_deleted(const Agenda *agenda, const Binding *binding);
Arena *agenda_arena(Agenda *agenda);
const Catalog *agenda_changes(const Agenda *agenda); /* or NULL */
#endif
