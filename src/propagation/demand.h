/* demand.h - what a waiting binding asks for, and what could help it once it has failed. */
#ifndef BERTH_PROPAGATION_DEMAND_H
#define BERTH_PROPAGATION_DEMAND_H
#include "state/options.h"

Demand binding_demand(Engine *engine, const Binding *binding, SetFlavors flavors);
WaitsFor binding_waits_for(Engine *engine, const Binding *binding);
#endif
