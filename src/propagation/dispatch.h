/* dispatch.h - what each member is sent: Karmada's binding and execution controllers in one. Only
 * this decides what pauses, graceful evictions and a wait for admission mean for a member. To hold
 * a member back is to leave its WorkSpec as it is. */
#ifndef BERTH_PROPAGATION_DISPATCH_H
#define BERTH_PROPAGATION_DISPATCH_H
#include "workloads/usage.h"

/* Brings each work to what it should be, and runs the members' controllers. */
void dispatch(Engine *engine, Binding *binding);

/* Call before the member's copy gets another template. It keeps this one until it is dispatched. */
void work_keep_template(Engine *engine, Work *work);
void work_withdraw(Engine *engine, Work *work);        /* its pods are the caller's to stop */
void work_take_as_given(Engine *engine, Work *work);   /* it was loaded with pods */
bool work_is_behind(Engine *engine, const Work *work); /* it is assigned more than it was sent */

/* What it must be granted in order to have these assignments or, with NULL, those that it has: in
 * each member, the greater of what would be sent and what is there meanwhile. */
void dispatch_usage(Engine *engine, const Binding *binding, const Assignments *assignments,
                    BindingUsage *usage);
#endif
