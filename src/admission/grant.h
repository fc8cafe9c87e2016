/* grant.h - what a binding was admitted for, and the quota that it holds for that. */
#ifndef BERTH_ADMISSION_GRANT_H
#define BERTH_ADMISSION_GRANT_H
#include "state/options.h"

void grant_admit(Engine *engine, Binding *binding, Assignments assignments); /* it starts */
void grant_take_as_given(Engine *engine, Binding *binding); /* it was loaded with its pods */
void grant_give_up(Engine *engine, Binding *binding);       /* it has stopped */
void grant_return_unused(Engine *engine, Binding *binding); /* what its works have let go */
void grant_follow_priority(Engine *engine, Binding *binding);
#endif
