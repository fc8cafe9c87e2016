#include "intake/refresh_bindings.h"

#include "admission/cluster_queues.h"
#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/affected.h"
#include "intake/policies.h"
#include "intake/spec.h"
#include "propagation/schedule.h"
#include "state/status.h"
#include "state/workload_ops.h"

static void refresh_binding(Engine *engine, Binding *binding, unsigned affects)
{
    /* What its last plan needed is forgotten when waiting work is woken. */
    if (binding->admission.minimum.count > 0 && (affects & (AFFECTS_SHAPES | AFFECTS_ADMISSION)))
        engine->stale |= STALE_WAITING;
    if (affects & AFFECTS_SHAPES) {
        if (!binding_is_placed(binding))
            binding_rank(engine, binding);
        /* Pods that were forbidden may now be made. */
        if (binding_is_placed(binding) && !binding_is_due(binding) &&
            !binding->spec.ops->is_bare_pod)
            binding_set_note(binding, NULL);
        binding_requeue(engine, binding);
    }
    if (affects & AFFECTS_POLICY)
        binding_review_policy(engine, binding);
    if ((affects & AFFECTS_SCHEDULE) && binding_is_due(binding))
        binding_set_note(binding, NULL);
    else if ((affects & AFFECTS_SCHEDULE) &&
             (binding_follows_the_fleet(binding) || binding_must_leave_a_member(binding)))
        binding_make_due(engine, binding);
}

static int by_input_order(const void *left, const void *right)
{
    uint64_t a = (*(Binding *const *)left)->spec.turn.order;
    uint64_t b = (*(Binding *const *)right)->spec.turn.order;
    return (a > b) - (a < b);
}

static void review_reservations(Engine *engine, AffectedList affected)
{
    g_autoptr(GPtrArray) reserved = g_ptr_array_new();
    FOR_EACH (each, affected)
        if (each->binding->admission.reservation &&
            (each->affects & (AFFECTS_SHAPES | AFFECTS_ADMISSION)))
            g_ptr_array_add(reserved, each->binding);
    g_ptr_array_sort(reserved, by_input_order);
    FOR_EACH_IN (Binding, binding, reserved)
        if (binding->admission.reservation)
            reservation_review(engine, binding->admission.reservation);
}

static void follow_queues(Engine *engine, Binding *binding)
{
    cluster_queues_obey_stop_policy(engine, binding);
    /* It waits to move, and may preempt only while its queue's checks exist. */
    if (binding->admission.group)
        engine->stale |= STALE_WAITING;
}

/* See refresh_order_changed(). */
static void begin_ordering(Engine *engine)
{
    if (engine->intake.orders_changed || !engine->bindings.first)
        return;
    engine->intake.orders_changed = true;
    engine->intake.first_ordered = engine->changed->len;
}

void refresh_bindings(Engine *engine, ObjectChanges changes, unsigned stale)
{
    g_autoptr(GArray) found = affected_bindings(engine, changes, stale);
    AffectedList affected = {(const Affected *)found->data, found->len};
    FOR_EACH (each, affected) {
        if (each->affects & AFFECTS_OVERRIDES)
            binding_match_overrides(engine, each->binding);
        if ((each->affects & AFFECTS_AWAITING) && !binding_has_ended(each->binding))
            binding_review_policy(engine, each->binding);
    }
    if (stale & (STALE_SHAPES | STALE_ALL_SHAPES | STALE_MEMBERS))
        begin_ordering(engine);
    FOR_EACH (each, affected)
        if (!binding_has_ended(each->binding))
            refresh_binding(engine, each->binding, each->affects);
    FOR_EACH (each, affected)
        if (each->affects & AFFECTS_ADMISSION)
            follow_queues(engine, each->binding);
    review_reservations(engine, affected);
}
