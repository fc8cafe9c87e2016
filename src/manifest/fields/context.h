/* context.h - the Decoder, which every kind's decoder is handed. */
#ifndef BERTH_MANIFEST_FIELDS_CONTEXT_H
#define BERTH_MANIFEST_FIELDS_CONTEXT_H
#include "model/command.h"
#include "model/scheduler_config.h"

/* Fill in the first group and zero the rest; decoder_clear() frees what it gathered. */
typedef struct {
    Pool *pool;
    Problems *problems;
    PluginInfos plugins;
    bool keeps_everything; /* for a database: whole sources, and objects of KIND_OTHER */
    bool allows_extenders;
    bool refuses_extenders; /* they are an error, not left out: for what a client sends */
    bool restores; /* it reads a database, which may hold what only an earlier berth took */
    Sym file;      /* being read */
    Place origin;  /* of a document that was put together, and has no lines; or zeroed */
    Sym cluster;   /* what is read belongs to this member, or NULL */
    const ObjectList *pinned; /* definitions that go before those that it has learnt; or NULL */
    bool stores_workloads;    /* those of KIND_WORKLOAD are left for the engine to read */

    uint64_t generated_names; /* the counter behind generateName */
    bool selects_job_names;   /* some pod selector that was read uses a Job's name label */
    bool selects_namespaces;  /* some pod may have an affinity term with a namespaceSelector */
    size_t skipped;           /* objects of kinds that never affect placement */
    bool left_out_extenders;
    struct DecoderState *state;
} Decoder;

void decoder_clear(Decoder *decoder);

/* NULL if the object is invalid, which has been reported, or of a kind that is skipped. The object
 * keeps nothing of `document`. Scenarios and Karmadas hold objects, so their decoders call back
 * into this. */
const Object *decode_object(Decoder *decoder, Value *document);
#endif
