/* checks.h - what a binding's admission checks allow, and what simulated controllers answer. */
#ifndef BERTH_STATE_CHECKS_H
#define BERTH_STATE_CHECKS_H
#include "model/scenario.h"
#include "state/binding.h"

Check *checks_find(const Binding *binding, const char *name);           /* or NULL */
const Check *checks_first_in(const Binding *binding, CheckState state); /* or NULL */
const Check *checks_first_unready(const Binding *binding);              /* or NULL */
bool checks_allow_eviction(const Binding *binding);

typedef struct {
    Time delay; /* NEVER if no controller is simulated */
    CheckState state;
} Answer;

/* It depends on the seed, the binding's name, the check and the attempt alone. A controller that
 * has asked for preemption passes the check after the same delay again. */
Answer check_answer(const Scenario *scenario, const Binding *binding, const Check *check);
#endif
