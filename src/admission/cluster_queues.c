#include "admission/cluster_queues.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "admission/reservations.h"

/* Kueue has one object of a name, so of those in several members the latest holds. */
void cluster_queues_follow(Engine *engine, const Object *object)
{
    Target target = object_target(object, NULL);
    const Entry *latest = catalog_namesakes(&engine->catalog, &target);
    if (latest)
        quota_set_object(engine->admission.quota, latest->stored.object);
    else
        quota_drop_object(engine->admission.quota, object);
}

void cluster_queues_obey_stop_policy(Engine *engine, Binding *binding)
{
    Quota *quota = engine->admission.quota;
    const QuotaJob *held = admission_holder(binding), *asked = binding->admission.quota_asked;
    if (held && !held->evicted && quota_stop_policy(quota, held) == STOP_HOLD_AND_DRAIN) {
        binding_stop(engine, binding, "its queue was stopped and drained");
        admission_checks_reset(engine, binding);
    } else if (binding->admission.reservation && asked &&
               quota_stop_policy(quota, asked) != STOP_NONE) {
        reservation_cancel(engine, binding->admission.reservation);
    }
}
