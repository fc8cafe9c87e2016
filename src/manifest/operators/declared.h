/* declared.h - reads an object by the WorkloadKind that declares its kind. */
#ifndef BERTH_MANIFEST_OPERATORS_DECLARED_H
#define BERTH_MANIFEST_OPERATORS_DECLARED_H
#include "manifest/operators/draft.h"

#define RULES(...)                                                                                 \
    {                                                                                              \
        (const PodSetRule[]){__VA_ARGS__},                                                         \
            sizeof((const PodSetRule[]){__VA_ARGS__}) / sizeof(PodSetRule)                         \
    }

/* As a KindDecoder; the object is of KIND_WORKLOAD. */
const WorkloadSpec *decode_declared(Decoder *decoder, Value *document, Object *object,
                                    const WorkloadKind *kind);

/* For a kind with logic of its own: adds the pod sets that the rules find below `root`. */
void draft_follow_rules(WorkloadDraft *draft, Value *root, PodSetRules rules);

/* Reads a WorkloadKind itself. */
KindDecoder decode_workload_kind;
#endif
