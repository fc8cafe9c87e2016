/* busy_works.h - of a binding's works in many members, those that reconciling must visit. The
 * others rest: their controllers found nothing to do, and nothing that they go by has changed
 * since. propagation/rest.c puts a work to rest. None of this is saved. */
#ifndef BERTH_MEMBER_BUSY_WORKS_H
#define BERTH_MEMBER_BUSY_WORKS_H
#include "state/state.h"

typedef struct {
    Work **at; /* by cluster id */
    size_t count;
} Works;

static inline Works works_in(const GPtrArray *array)
{
    return (Works){(Work **)array->pdata, array->len};
}

Works busy_works_update(const Engine *engine, const Binding *binding); /* only for the next */

/* Valid until the next call, or a new work. One that wakes meanwhile is not among them. */
static inline Works busy_works(const Engine *engine, const Binding *binding)
{
    return G_UNLIKELY(binding->busy) ? busy_works_update(engine, binding)
                                     : (Works){binding->works, binding->work_count};
}

#define FOR_EACH_WORK_IN(work, works)                                                              \
    for (Work **work##_at = (works).at, *work;                                                     \
         work##_at && work##_at < (works).at + (works).count && (work = *work##_at, 1);            \
         work##_at++)

void busy_works_begin(Engine *engine, Binding *binding); /* to keep them apart; all are busy */
void busy_works_end(Binding *binding);
void busy_works_wake_all(const Binding *binding);
void busy_works_sweep(Binding *binding); /* after some have been put to rest */

void work_put_to_rest(Work *work, WorkRest rest);
void work_end_rest(Work *work); /* only for the next */

/* Call it whenever the work, or one of its pods, changes. */
static inline void work_wake(Work *work)
{
    if (G_UNLIKELY(work->rest.phase != REST_NONE))
        work_end_rest(work);
}

/* Every binding takes the member as changed. */
void member_note_change(Engine *engine, Member *member);
/* The members that have changed since `fleet.member_changes` was `seen`, latest first. Start with
 * NULL; NULL ends them. */
Member *member_changed_before(const Engine *engine, const Member *later, uint64_t seen);
#endif
