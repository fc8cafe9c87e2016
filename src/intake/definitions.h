/* definitions.h - what follows when a WorkloadKind or a runtime is applied or deleted. */
#ifndef BERTH_INTAKE_DEFINITIONS_H
#define BERTH_INTAKE_DEFINITIONS_H
#include "intake/transaction.h"

/* Learns the definitions among the objects, and then reads the others by all that are in effect. */
bool transaction_define(Transaction *transaction, ObjectList *objects, GError **error);
bool transaction_undefine(Transaction *transaction, const Object *definition, GError **error);

/* As redecode(), by the definitions that `old`, which may be NULL, was read by. */
const Object *transaction_read_patched(Transaction *transaction, const Object *old, Value *source,
                                       Sym cluster, GError **error);

/* Deletes what was only stored under the name of this workload, which replaces it. */
void transaction_drop_stored(Transaction *transaction, const Object *object);

/* Deletes the stored objects that have awaited one of these, and gives them as workloads. */
bool transaction_awaken(Transaction *transaction, ObjectList applied, ObjectList *workloads,
                        GError **error);
#endif
