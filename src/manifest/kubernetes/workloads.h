/* workloads.h - what the decoders of workloads have in common. */
#ifndef BERTH_MANIFEST_KUBERNETES_WORKLOADS_H
#define BERTH_MANIFEST_KUBERNETES_WORKLOADS_H
#include "manifest/fields/kind.h"
#include "manifest/kubernetes/pod_spec.h"

#define JOB_SPEC_FIELDS                                                                            \
    "parallelism completions activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit "   \
    "backoffLimitPerIndex maxFailedIndexes selector manualSelector template "                      \
    "ttlSecondsAfterFinished completionMode suspend podReplacementPolicy managedBy"

/* One replica that never rolls, with nothing else given. */
WorkloadSpec workload_plain(void);

/* Reads spec.template; `rolls` gives it a hash. */
const PodTemplate *workload_read_template(Decoder *decoder, Value *spec, bool rolls);
const PodTemplate *workload_read_template_at(Decoder *decoder, Value *fields, bool rolls);

/* The selector must be given, must not be empty, and must select the template. */
void workload_check_selector(Decoder *decoder, Value *spec, const WorkloadSpec *workload);

/* Reads `replicas`, `selector`, `template` and `minReadySeconds` as a ReplicaSet has them. */
WorkloadSpec workload_read_replicas(Decoder *decoder, Value *spec, bool rolls);

/* Reads `maxUnavailable`. The surge must be known by then, since both may not be 0. */
void workload_read_unavailable(Decoder *decoder, Value *rolling, WorkloadSpec *workload);

void workload_warn_of_claim_templates(Decoder *decoder, Value *spec);

/* There must be at least one, each with a name of its own, and all with the same gates. */
void workload_take_pod_sets(Pool *pool, WorkloadSpec *workload, PodSets sets);
const WorkloadSpec *workload_share(Pool *pool, const WorkloadSpec *workload);

/* A decoder ends with this: it warns of fields outside `spec_fields`, and interns the spec. */
const WorkloadSpec *workload_finish(Decoder *decoder, Value *document, const char *spec_fields,
                                    const WorkloadSpec *workload);
#endif
