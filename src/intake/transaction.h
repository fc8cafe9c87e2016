/* transaction.h - checking a command in full, against the state that its earlier parts will leave.
 */
#ifndef BERTH_INTAKE_TRANSACTION_H
#define BERTH_INTAKE_TRANSACTION_H
#include "intake/validation.h"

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
} Transaction;

void transaction_init(Transaction *transaction, Engine *engine);
void transaction_clear(Transaction *transaction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transaction, transaction_clear)

bool transaction_add(Transaction *transaction, const Command *command, GError **error);

/* Its two halves, and what they share. */
bool transaction_add_on_objects(Transaction *transaction, const Command *command, GError **error);
bool transaction_add_on_binding(Transaction *transaction, const Command *command, GError **error);
/* What is stored of a workload follows the release of its binding. */
void transaction_follow_release(Transaction *transaction, const Object *workload);
void transaction_note_deletion(Transaction *transaction, const Target *target,
                               const Entry *entry /* or NULL */);
bool transaction_has_started(const Transaction *transaction,
                             const Binding *binding); /* and not been stopped */
bool transaction_has_deleted(const Transaction *transaction, const Binding *binding);
void transaction_add_item(Transaction *transaction, CommandType type, Target target,
                          const Object *object /* or NULL */);
Arena *transaction_arena(Transaction *transaction);
const Catalog *transaction_changes(const Transaction *transaction); /* or NULL */
#endif
