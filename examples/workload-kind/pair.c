/* pair.c - a Pair: a leader and its workers. */
#include "manifest/operators/declared.h"

static const WorkloadKind pair = {
    .pod_sets = RULES(
        {.name = "leader", .template = "spec.leader.template"},
        {.name = "workers", .template = "spec.workers.template", .count = "spec.workers.replicas"}),
    .spec_fields = "leader workers",
};

const void *decode_pair(Decoder *decoder, Value *document, Object *object)
{
    return decode_declared(decoder, document, object, &pair);
}
