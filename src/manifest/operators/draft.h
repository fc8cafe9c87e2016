/* draft.h - the workload of an operator's kind, while its pod sets are gathered. */
#ifndef BERTH_MANIFEST_OPERATORS_DRAFT_H
#define BERTH_MANIFEST_OPERATORS_DRAFT_H
#include "manifest/kubernetes/workloads.h"
#include "model/workload_kind.h"

/* A pod set that has not been added yet. */
typedef struct {
    Sym name;
    const PodTemplate *template; /* NULL after an error */
    const Value *source;         /* what that was read from */
    int64_t count;
} DraftSet;

typedef struct {
    Decoder *decoder;
    Value *document, *spec;
    Object *object;
    const WorkloadKind *kind;
    size_t errors; /* the decoder's, before this object */

    WorkloadSpec workload; /* without its pod sets and its grouping */
    Grouping grouping;     /* without its gang */
    bool is_gang;
    GangPolicy gang;
    PodSet sets[MOST_POD_SETS];
    Sym sources[MOST_POD_SETS];
    unsigned set_count;
} WorkloadDraft;

/* This reads all that `kind` declares, except for the pod sets. False after an error. */
bool draft_begin(WorkloadDraft *draft, Decoder *decoder, Value *document, Object *object,
                 const WorkloadKind *kind);
bool draft_is_sound(const WorkloadDraft *draft); /* no error has been found so far */
bool draft_is_queued(const WorkloadDraft *draft);
/* Kueue's webhook sees it: it is queued, and comes from no dump. */
bool draft_meets_webhook(const WorkloadDraft *draft);
bool draft_forbids_resizing(const WorkloadDraft *draft); /* it does, and is no elastic job */

/* These give a set of one pod. The template is at `path` below `root`, or is `fields`. */
DraftSet draft_set_at(const WorkloadDraft *draft, const char *name, Value *root, const char *path);
DraftSet draft_set_of(const WorkloadDraft *draft, const char *name, Value *fields);

/* The pods get the kind's labels and `labels`, which may be NULL. A fault of the set is reported at
 * `origin`. A NULL name stands for one that was wrong, and adds nothing. */
void draft_add_set(WorkloadDraft *draft, const Value *origin, DraftSet set, const char *labels);

const WorkloadSpec *draft_finish(WorkloadDraft *draft);
#endif
