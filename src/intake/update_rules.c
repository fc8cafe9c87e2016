#include "intake/update_rules.h"

#include "intake/redecode.h"
#include "manifest/kubernetes/update.h"
#include "member/pod_lookup.h"
#include "member/pod_source.h"
#include "state/lookup.h"
#include "state/state.h"

const Object *pod_present_version(Transaction *transaction, const Pod *pod)
{
    Engine *engine = transaction->draft.engine;
    return redecode(engine, engine_pod_source(engine, pod, transaction_arena(transaction)),
                    pod->work->cluster->name, NULL);
}

static const char *gates_refusal(Pool *pool, const Object *old, const Object *next)
{
    if (!kind_is_workload(old->kind))
        return NULL;
    FOR_EACH (gate, ((const WorkloadSpec *)next->spec)->template->gates)
        if (!syms_contain(((const WorkloadSpec *)old->spec)->template->gates, *gate))
            return pool_sym_printf(pool,
                                   "spec.template.spec.schedulingGates: Forbidden: only deletion "
                                   "is allowed, but found new scheduling gate '%s'",
                                   *gate);
    return NULL;
}

/* What has started cannot be moved out of the quota that it is charged to, as by Kueue's webhook.
 * A Job's own source does not tell that it has started, which fixes its template. */
static const char *started_refusal(const Transaction *transaction, const Entry *known,
                                   const Object *next)
{
    Target target = object_target(next, known->cluster);
    const Entry *entry = catalog_find(&transaction->draft.engine->catalog, &target);
    const Binding *binding = entry && kind_is_workload(next->kind) ? entry->binding : NULL;
    if (!binding || binding->spec.workload != entry->installed ||
        transaction_has_deleted(transaction, binding))
        return NULL;
    bool has_started = transaction_has_started(transaction, binding);
    if (has_started && admission_queue_of(binding) != labels_get(next->labels, SYM_QUEUE_NAME))
        return "metadata.labels.kueue.x-k8s.io/queue-name: field is immutable once the workload "
               "has started";
    if (next->kind == KIND_JOB && (has_started || binding->status.first_started_at != NO_TIME) &&
        ((const WorkloadSpec *)next->spec)->template != binding_workload(binding)->template)
        return "spec.template: Invalid value: field is immutable";
    return NULL;
}

const char *transaction_update_refusal(Transaction *transaction, const Entry *known,
                                       const Object *next)
{
    Pool *pool = transaction->draft.engine->pool;
    const char *refusal = started_refusal(transaction, known, next);
    if (refusal)
        return refusal;
    refusal = object_update_refusal(pool, known->stored.object, next);
    const Pod *pod = refusal && next->kind == KIND_POD ? lookup_pod_of(known) : NULL;
    const Object *present = pod ? pod_present_version(transaction, pod) : NULL;
    if (present)
        return object_update_refusal(pool, present, next) ? refusal : NULL;
    return refusal ? refusal : gates_refusal(pool, known->stored.object, next);
}
