/* several_sets.c - in the tests that link it, a ReplicaSet may list further pod sets in
 * spec.podSets. The linker puts this decoder in the place of the program's. */
#include "manifest/operators/declared.h"

KindDecoder decode_plainly __asm__("__real_decode_replica_set");
KindDecoder decode_with_sets __asm__("__wrap_decode_replica_set");

static const WorkloadKind with_sets = {
    .pod_sets = RULES(
        {.name = "main", .template = "spec.template", .count = "spec.replicas"},
        {.each = "spec.podSets", .name_from = "name", .template = "template", .count = "replicas"}),
};

const void *decode_with_sets(Decoder *decoder, Value *document, Object *object)
{
    if (!value_at(document, "spec.podSets"))
        return decode_plainly(decoder, document, object);
    return decode_declared(decoder, document, object, &with_sets);
}
