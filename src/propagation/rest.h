/* rest.h - which works of a binding may rest: see member/busy_works.h. */
#ifndef BERTH_PROPAGATION_REST_H
#define BERTH_PROPAGATION_REST_H
#include "state/state.h"

/* A work rests once a dispatch has left it as it was, so these come before and after one. */
void rest_begin_trial(Engine *engine, Binding *binding);
void rest_end_trial(Engine *engine, Binding *binding);

/* It costs less to visit a few works, or to visit many a few times, than to keep them apart. */
static inline bool rest_may_pay(Binding *binding)
{
    enum { FEW_WORKS = 8, FEW_DISPATCHES = 4 };
    if (binding->work_count <= FEW_WORKS)
        return false;
    binding->dispatches += binding->dispatches <= FEW_DISPATCHES;
    return binding->dispatches > FEW_DISPATCHES;
}
#endif
