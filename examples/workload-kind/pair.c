/* pair.c - a Pair: a leader and its workers. */
#include "manifest/kubernetes/workloads.h"

const void *decode_pair(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    Value *spec = field_section(decoder, document, "spec");
    PodSet sets[] = {
        workload_read_pod_set(decoder, field_section(decoder, spec, "leader"), "leader"),
        workload_read_pod_set(decoder, field_section(decoder, spec, "workers"), "workers"),
    };
    WorkloadSpec pair = workload_plain();
    workload_take_pod_sets(decoder, spec, NULL, &pair, (PodSets){sets, G_N_ELEMENTS(sets)});
    return workload_finish(decoder, document, "leader workers", &pair);
}
