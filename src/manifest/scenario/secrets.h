/* secrets.h - a Secret is never stored, not even inside a command or a Scenario's step. */
#ifndef BERTH_MANIFEST_SCENARIO_SECRETS_H
#define BERTH_MANIFEST_SCENARIO_SECRETS_H
#include "util/value.h"

bool names_secrets(const char *kind); /* as an object or a target may: "Secret", "secrets.v1" */

/* Takes out of a command, valid or not, all but the identity of the Secrets in it. */
void secrets_erase(Value *command);
#endif
