#include "admission/cluster_queues.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/reservations.h"

void cluster_queues_configure(Engine *engine)
{
    static const Kind kinds[] = {KIND_NAMESPACE,     KIND_RESOURCE_FLAVOR, KIND_COHORT,
                                 KIND_CLUSTER_QUEUE, KIND_LOCAL_QUEUE,     KIND_ADMISSION_CHECK};
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        FOR_EACH_ENTRY (entry, &engine->catalog, kinds[i])
            g_ptr_array_add(objects, (void *)entry->stored.object);
    quota_configure(engine->admission.quota, objects_in(objects));
}

void cluster_queues_obey_stop_policies(Engine *engine)
{
    FOR_EACH_BINDING (binding, engine) {
        const QuotaJob *held = binding->admission.quota_held;
        if (held && !held->evicted &&
            quota_stop_policy(engine->admission.quota, held) == STOP_HOLD_AND_DRAIN) {
            binding_stop(engine, binding, "its queue was stopped and drained");
            admission_checks_reset(engine, binding);
        } else if (binding->admission.reservation && binding->admission.quota_asked &&
                   quota_stop_policy(engine->admission.quota, binding->admission.quota_asked) !=
                       STOP_NONE) {
            reservation_cancel(engine, binding->admission.reservation);
        }
    }
}
