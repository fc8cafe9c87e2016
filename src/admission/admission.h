/* admission.h - the queue at work: which line a binding joins, its turn, and the quota it holds. */
#ifndef BERTH_ENGINE_ADMISSION_H
#define BERTH_ENGINE_ADMISSION_H
#include "state/state.h"

bool admission_is_asked_by(const Object *object);        /* it names a queue or checks */
Sym admission_queue_of(const Binding *binding);          /* its LocalQueue, or NULL */
bool admission_applies(const Binding *binding);          /* it is under quota or checks */
bool admission_is_due(Engine *engine, Binding *binding); /* and asks for more than it was let */
/* Whether even the pods that it was let would, if made now, ask for more than that. */
bool admission_is_outgrown(Engine *engine, Binding *binding);
bool admission_holds_pods(const Binding *binding); /* they may not go to the scheduler yet */
/* Whether the reservation was admitted for all that its binding now asks, by a queue that exists.
 */
bool admission_covers(Engine *engine, const Reservation *reservation);

void admission_enqueue(Engine *engine, Binding *binding);
/* Requeues those whose requests for quota have changed with the room. False if there are none. */
bool admission_review_requests(Engine *engine);
void admission_try_first(Engine *engine, Binding *binding);         /* of the wait line */
void admission_run_cycle(Engine *engine, QuotaGiveWayFn *give_way); /* of quota */

QuotaJob *admission_new_job(Engine *engine, Binding *binding, Amounts request);
void admission_drop_job(Engine *engine, QuotaJob **job);
void admission_set_flavors(Binding *binding, Labels flavors);

void admission_grant(Engine *engine, Binding *binding, Assignments assignments); /* it starts */
void admission_withdraw(Engine *engine, Binding *binding);      /* it has lost its reservation */
void admission_give_up(Engine *engine, Binding *binding);       /* it has stopped */
void admission_take_as_given(Engine *engine, Binding *binding); /* it was loaded with its pods */

void admission_recharge(Engine *engine, Binding *binding, Amounts request);
void admission_return_quota(Engine *engine, Binding *binding); /* what it no longer needs */
void admission_reconfigure(Engine *engine);                    /* Kueue's objects have changed */
void admission_obey_stop_policies(Engine *engine);
#endif
