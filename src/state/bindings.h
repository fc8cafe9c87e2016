/* bindings.h - the engine's bindings: making and finding room for their records, and the work queue
 * of those that are to be reconciled. */
#ifndef BERTH_STATE_BINDINGS_H
#define BERTH_STATE_BINDINGS_H
#include "state/state.h"

/* Before 0 for what is being loaded from a dump. */
static inline Time arrival_of(const Engine *engine, const Object *object)
{
    bool is_from_dump = engine->loading && object->created != NO_TIME;
    return is_from_dump ? object->created - engine->epoch : engine->now;
}

/* For a workload or a ResourceBinding. `order` is its place in the input. */
Binding *binding_new(Engine *engine, const Object *object, Cluster *home, uint64_t order);
void binding_register(Engine *engine, Binding *binding);     /* in the engine's list and indexes */
void binding_release_name(Engine *engine, Binding *binding); /* it is being deleted */
void binding_remove(Engine *engine, Binding *binding); /* a deleted one whose pods have gone */
void binding_free(Engine *engine, Binding *binding);
void reservation_free(Reservation *reservation); /* accepts NULL */

/* Gives it and its works as many pod sets as its workload has. They never become fewer. */
void binding_fit_sets(Engine *engine, Binding *binding);
Sym binding_pod_stem(Pool *pool, const Binding *binding, unsigned set); /* "web" for pod web-7 */
Work *binding_ensure_work(Engine *engine, Binding *binding, Cluster *cluster);

/* It will be announced and saved. */
static inline void binding_mark_changed(Engine *engine, Binding *binding)
{
    if (binding->changed)
        return;
    binding->changed = true;
    g_ptr_array_add(engine->changed, binding);
}

/* What a folder asks of those that come after it, and so cannot call. Bits. */
typedef enum {
    REASON_REQUEUE = 1 << 0,         /* it may belong in another group of the queue */
    REASON_PROGRESS = 1 << 1,        /* pods have succeeded, so it may ask for less */
    REASON_NEEDS_ADMISSION = 1 << 2, /* its works have outgrown its grant */
    REASON_ASK_AGAIN = 1 << 3,       /* a plan needs more quota than it asked for */
    REASON_GATES_DROPPED = 1 << 4,   /* none of its members knows scheduling gates */
    REASON_MEMBER_BARRED = 1 << 5,   /* it has tolerated a member's taint for as long as it may */
} Reason;

/* Has it reconciled before the next decision, and then announced. The reasons may be 0. */
static inline void binding_enqueue(Engine *engine, Binding *binding, unsigned reasons)
{
    binding->reasons |= reasons;
    if (binding->as_enqueued.previous)
        return;
    links_append(&engine->enqueued, &binding->as_enqueued);
    binding_mark_changed(engine, binding);
}

Syms gates_in_both(Pool *pool, Syms a, Syms b);
void bindings_sort_by_turn(GPtrArray *bindings);
#endif
