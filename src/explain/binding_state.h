/* binding_state.h - the state that users see, worked out from a binding's records. */
#ifndef BERTH_EXPLAIN_BINDING_STATE_H
#define BERTH_EXPLAIN_BINDING_STATE_H
#include "state/options.h"

BindingState binding_present_state(Engine *engine, const Binding *binding);
#endif
