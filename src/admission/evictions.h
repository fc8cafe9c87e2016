/* evictions.h - a reservation's victims, and the pods whose exits it waits for. */
#ifndef BERTH_ADMISSION_EVICTIONS_H
#define BERTH_ADMISSION_EVICTIONS_H
#include "admission/plan.h"

void evictions_plan(Engine *engine, Reservation *reservation, const Plan *plan); /* claims them */
void evictions_call_off(Engine *engine, Reservation *reservation);
void evictions_carry_out(Engine *engine, Reservation *reservation); /* if its checks allow */

/* It need not wait for a pod that cannot exit, unless it counts on that pod's room. */
void evictions_skip_stranded_pods(Engine *engine, Reservation *reservation);
bool reservation_has_room_on(const Reservation *reservation, const Node *node);

/* The victim, or some of its groups, have stopped. */
void reservation_lose_victim(Engine *engine, Binding *victim);
void reservation_lose_part(Engine *engine, Reservation *reservation, Binding *victim);
void reservations_pod_exits(Engine *engine, Pod *pod);
#endif
