#include "manifest/lint/under_way.h"

#include "manifest/kubernetes/workloads.h"

#include <string.h>

static bool says(const Value *map, const char *key, const char *words)
{
    const char *text = value_text(value_get(map, key));
    return text && word_position(text, words) >= 0;
}

static bool amounts_differ(Pool *pool, const Value *held, Needs asked)
{
    VALUE_FOR_EACH (entry, value_is(held, VALUE_MAP) ? held : NULL) {
        Quantity quantity;
        if (value_text(entry) && quantity_parse(entry->text, &quantity) &&
            quantity != MAX(needs_get(asked, pool_sym(pool, entry->key)), 0))
            return true;
    }
    return false;
}

static bool holds_other_requests(Pool *pool, const Value *statuses, const PodSpec *pod)
{
    VALUE_FOR_EACH (status, statuses) {
        Sym name = pool_sym(pool, value_text(value_get(status, "name")));
        FOR_EACH (container, pod->containers) {
            Needs asked = container->resources.requests;
            if (container->name == name &&
                (amounts_differ(pool, value_get(status, "allocatedResources"), asked) ||
                 amounts_differ(pool, value_at(status, "resources.requests"), asked)))
                return true;
        }
    }
    return false;
}

void under_way_check_resize(Decoder *decoder, const Value *status, const PodSpec *pod)
{
    Pool *pool = decoder->pool;
    const Value *conditions = value_get(status, "conditions");
    VALUE_FOR_EACH (condition, conditions) {
        const char *type = value_text(value_get(condition, "type"));
        if (!type || !g_str_has_prefix(type, "PodResize") || !says(condition, "status", "True"))
            continue;
        if (strcmp(type, "PodResizePending") == 0)
            field_warn(decoder, NULL, condition, NULL,
                       "a pending resize is not simulated: the pod holds what its spec asks for");
        else if (holds_other_requests(pool, value_get(status, "containerStatuses"), pod) ||
                 holds_other_requests(pool, value_get(status, "initContainerStatuses"), pod))
            field_warn(decoder, NULL, condition, NULL,
                       "a resize in progress is not simulated: the pod holds what its spec asks "
                       "for, not what its status says");
    }
}

void under_way_check_deletion(Decoder *decoder, const Value *document, const PodSpec *pod)
{
    const Value *given = value_at(document, "metadata.deletionGracePeriodSeconds");
    int64_t seconds;
    if (value_integer(given, &seconds) && seconds != pod->grace / SECOND)
        field_warn(decoder, NULL, given, NULL,
                   "not simulated: the pod goes after its terminationGracePeriodSeconds");
}

void under_way_check_creation(Decoder *decoder, const Value *document)
{
    const Value *failure = status_condition(value_get(document, "status"), "ReplicaFailure");
    if (failure)
        field_warn(decoder, NULL, failure, NULL,
                   "ReplicaFailure is not simulated: the pods that the cluster refused are made");
}

/* By the document, as warnings of labels come before the owner has been read. */
static bool is_old_revision(const Value *document)
{
    const Value *owners = value_at(document, "metadata.ownerReferences");
    VALUE_FOR_EACH (owner, owners)
        if (says(owner, "kind", "Deployment") && says(owner, "controller", "true"))
            return says(value_get(document, "spec"), "replicas", "0");
    return false;
}

bool under_way_is_over(const Value *document, const Object *object)
{
    if (!object->uid)
        return false;
    const Value *status = value_get(document, "status");
    switch (object->kind) {
    case KIND_POD:
        return says(status, "phase", "Succeeded Failed");
    case KIND_JOB:
        return status_condition(status, "Complete") || status_condition(status, "Failed");
    case KIND_REPLICA_SET:
        return is_old_revision(document);
    default:
        return false;
    }
}
