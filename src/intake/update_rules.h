/* update_rules.h - what an update may not change, given what has become of the object since it was
 * stored. */
#ifndef BERTH_INTAKE_UPDATE_RULES_H
#define BERTH_INTAKE_UPDATE_RULES_H
#include "intake/transaction.h"

/* The pod as a client sees it, with its node and its present gates. */
const Object *pod_present_version(Transaction *transaction, const Pod *pod);
/* Why `next` may not replace what is known; or NULL. */
const char *transaction_update_refusal(Transaction *transaction, const Entry *known,
                                       const Object *next);
#endif
