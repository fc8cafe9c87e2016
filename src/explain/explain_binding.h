/* explain_binding.h - a binding's attempt, member by member, and the plan that came of it. */
#ifndef BERTH_EXPLAIN_EXPLAIN_BINDING_H
#define BERTH_EXPLAIN_EXPLAIN_BINDING_H
#include "explain/explain.h"
#include "propagation/room.h"

/* What a pass would do now. */
const BindingExplanation *explain_binding_attempt(const Asker *asker, Arena *arena);

/* The attempt, with the reservation that the binding has. */
const BindingExplanation *explain_binding_plan(const Binding *binding,
                                               const BindingExplanation *attempt, Arena *arena);
#endif
