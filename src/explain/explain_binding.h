/* explain_binding.h - a binding's attempt, member by member, and the plan that came of it. */
#ifndef BERTH_ENGINE_EXPLAIN_BINDING_H
#define BERTH_ENGINE_EXPLAIN_BINDING_H
#include "state/state.h"

/* What a pass would do now. */
const BindingExplanation *explain_binding_attempt(Engine *engine, Binding *binding, Arena *arena);

/* The attempt, with the reservation that the binding has. */
const BindingExplanation *explain_binding_plan(const Binding *binding,
                                               const BindingExplanation *attempt, Arena *arena);
#endif
