/* targets.h - which object a user means by `job/x` or `render/x`, where kinds share a name or have
 * been taught. */
#ifndef BERTH_INTAKE_TARGETS_H
#define BERTH_INTAKE_TARGETS_H
#include "intake/transaction.h"

/* Gives the target the kind and the group of what it names. False if that is ambiguous. */
bool target_resolve(const Transaction *transaction, Target *target, GError **error);
#endif
