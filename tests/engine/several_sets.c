/* several_sets.c - in the tests that link it, a ReplicaSet may list further pod sets in
 * spec.podSets. The linker puts this decoder in the place of the program's. */
#include "manifest/kubernetes/workloads.h"

KindDecoder decode_plainly __asm__("__real_decode_replica_set");
KindDecoder decode_with_sets __asm__("__wrap_decode_replica_set");

const void *decode_with_sets(Decoder *decoder, Value *document, Object *object)
{
    Value *spec = value_get(document, "spec");
    Value *further = value_get(spec, "podSets");
    if (!further)
        return decode_plainly(decoder, document, object);

    g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(PodSet));
    PodSet set = workload_read_pod_set(decoder, spec, "main");
    g_array_append_val(sets, set);
    VALUE_FOR_EACH (item, further) {
        set = workload_read_pod_set(decoder, item, field_required_sym(decoder, item, "name"));
        g_array_append_val(sets, set);
    }
    WorkloadSpec workload = workload_plain();

    workload_take_pod_sets(decoder, spec, "podSets", &workload,
                           (PodSets){(const PodSet *)sets->data, sets->len});
    return workload_finish(decoder, document, "replicas selector template podSets", &workload);
}
