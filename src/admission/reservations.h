/* reservations.h - reserve, defer, plan again, evict, start. */
#ifndef BERTH_ADMISSION_RESERVATIONS_H
#define BERTH_ADMISSION_RESERVATIONS_H
#include "admission/plan.h"

Reservation *reservation_new(Engine *engine, Binding *binding); /* empty */

/* Reserves what the plan found, starts the checks, and evicts if they allow. */
void reservation_make(Engine *engine, Binding *binding, Plan *plan, const QuotaOffer *offer);
void reservation_advance(Engine *engine, Reservation *reservation);
void reservation_cancel(Engine *engine, Reservation *reservation); /* its binding waits again */
void reservation_break(Engine *engine, Reservation *reservation);  /* the plan will be redone */
/* After a change of members, of settings or of its workload, which may have spoilt or ended it. */
void reservation_review(Engine *engine, Reservation *reservation);

void reservation_lose_cluster(Engine *engine, Reservation *reservation, const Cluster *cluster);
void reservations_lose_node(Engine *engine, Node *node);
void reservations_review_node(Engine *engine, Node *node); /* breaks the plans that it has spoilt */
#endif
