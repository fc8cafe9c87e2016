/* request.h - a binding's request: which queue it joins, and how much quota it asks for. */
#ifndef BERTH_ADMISSION_REQUEST_H
#define BERTH_ADMISSION_REQUEST_H
#include "admission/quota_job.h"

void request_set_phase(Binding *binding, RequestPhase next);
void request_back_off(Binding *binding, Time until);

/* Partial admission: it is to have at most so many pods or, with 0, all again. */
void request_limit_count(Binding *binding, int32_t count);

/* Whether it is under quota or checks, and asks for more than it was granted. */
bool admission_is_needed(Engine *engine, const Binding *binding);

/* Whether what it has asked for, or else was granted, is enough for these assignments. If not, it
 * asks again for what they need. */
bool request_covers(Engine *engine, Binding *binding, Assignments assignments);
/* Whether the reservation was admitted for all that its binding now asks, by a queue that exists.
 */
bool request_covers_reservation(Engine *engine, const Reservation *reservation);

/* Puts it in a queue if it needs a pass, may have one, and is in none. */
void request_enqueue(Engine *engine, Binding *binding);
void request_dequeue(Engine *engine, Binding *binding);  /* a reservation keeps its quota */
void request_withdraw(Engine *engine, Binding *binding); /* it has lost its reservation */

/* Takes it out of its queue. If it still needs a pass, reconciling puts it back. */
void binding_requeue(Engine *engine, Binding *binding);

void request_review(Engine *engine, Binding *binding); /* its pods may have changed what it lacks */
/* Requeues those whose requests have changed with the room. False if there are none. */
bool requests_review_by_room(Engine *engine);
void request_forget_minimum(Binding *binding);
#endif
