/* draft.h - the workload of an operator's kind, while its pod sets are gathered. */
#ifndef BERTH_MANIFEST_OPERATORS_DRAFT_H
#define BERTH_MANIFEST_OPERATORS_DRAFT_H
#include "manifest/kubernetes/workloads.h"
#include "model/workload_kind.h"

typedef struct {
    Decoder *decoder;
    Value *document, *spec;
    Object *object;
    const WorkloadKind *kind;
    size_t errors; /* the decoder's, before this object */

    WorkloadSpec workload; /* without its pod sets and its grouping */
    Grouping grouping;     /* without its gang */
    GangPolicy gang;
    PodSet sets[MOST_POD_SETS];
    unsigned set_count;
} WorkloadDraft;

/* This reads all that `kind` declares, except for the pod sets. */
void draft_begin(WorkloadDraft *draft, Decoder *decoder, Value *document, Object *object,
                 const WorkloadKind *kind);
bool draft_is_sound(const WorkloadDraft *draft); /* no error has been found so far */

/* The pods get the kind's labels and `labels`, which may be NULL. A fault of the set is reported at
 * `origin`. A NULL name stands for one that was wrong, and adds nothing. */
void draft_add_set(WorkloadDraft *draft, const Value *origin, PodSet set, const char *labels);

const WorkloadSpec *draft_finish(WorkloadDraft *draft);
#endif
