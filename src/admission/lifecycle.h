/* bindings.h - a binding's life: birth, what it asks for, being stopped, and its end. */
#ifndef BERTH_ENGINE_BINDINGS_H
#define BERTH_ENGINE_BINDINGS_H
#include "state/state.h"

/* For a workload or a ResourceBinding. `order` is its place in the input. */
Binding *binding_new(Engine *engine, const Object *object, Cluster *home, uint64_t order);
void binding_register(Engine *engine, Binding *binding); /* in the engine's list and indexes */
Work *binding_ensure_work(Engine *engine, Binding *binding, Cluster *cluster);
void binding_free(Engine *engine, Binding *binding);
void binding_remove(Engine *engine, Binding *binding); /* a deleted one whose pods have gone */

/* It will be announced and saved. */
static inline void binding_mark_changed(Engine *engine, Binding *binding)
{
    if (binding->changed)
        return;
    binding->changed = true;
    g_ptr_array_add(engine->changed, binding);
}

void binding_enqueue(Engine *engine, Binding *binding); /* and, before that, tended */

/* Takes it out of whichever line it is in. If it still needs a pass, tending puts it back. */
void binding_requeue(Engine *engine, Binding *binding);
void binding_dequeue(Engine *engine, Binding *binding);
void binding_make_due(Engine *engine, Binding *binding);
void binding_rebalance(Engine *engine, Binding *binding); /* a pass that starts from nothing */

void binding_match_policy(Engine *engine, Binding *binding);
void binding_review_policy(Engine *engine, Binding *binding); /* only policies have changed */
void binding_set_policy(Binding *binding, const Object *policy);
void binding_rank(Engine *engine, Binding *binding);
void binding_set_replicas(Engine *engine, Binding *binding, int32_t replicas);

/* Where it goes when no policy says; NULL if nowhere. */
Cluster *binding_own_cluster(Engine *engine, const Binding *binding);
bool binding_has_pause(const Binding *binding); /* anywhere */
bool binding_is_paused_in(const Binding *binding, const Cluster *cluster);
bool binding_must_leave_a_member(const Binding *binding); /* whose Cluster is being deleted */
bool binding_is_gated(const Binding *binding);
bool binding_is_held(const Binding *binding); /* gated, or paused everywhere */

void binding_set_suspended(Engine *engine, Binding *binding, bool suspended);
void binding_set_gates(Engine *engine, Binding *binding, Syms gates); /* fewer than it has */
Syms gates_in_both(Pool *pool, Syms a, Syms b);

/* It loses all that it holds, and needs a pass as if it were new. A bare pod fails instead. */
void binding_stop(Engine *engine, Binding *binding, const char *why);
void binding_end(Engine *engine, Binding *binding, BindingState outcome, const char *why);
void binding_delete(Engine *engine, Binding *binding);
#endif
