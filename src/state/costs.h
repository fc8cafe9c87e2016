/* costs.h - what preemption and reserving have cost: work lost, and room that stood idle. */
#ifndef BERTH_STATE_COSTS_H
#define BERTH_STATE_COSTS_H
#include "state/options.h"

/* So many pods with that request are being told to stop, and each loses so much work. */
void costs_add_lost(Engine *engine, Amounts request, int32_t pods, Time each);

/* Brings the account of a reservation up to now. Call before its room or its claims change. */
void costs_add_idle(Engine *engine, Reservation *reservation);

typedef struct {
    Sym resource;
    double lost, idle; /* in seconds times cores, bytes or units */
} ResourceCost;

GArray *engine_costs(const Engine *engine); /* ResourceCost, by resource */
#endif
