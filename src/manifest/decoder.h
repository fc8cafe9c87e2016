/* decoder.h - documents to objects, as the API server would take them. */
#ifndef BERTH_MANIFEST_DECODER_H
#define BERTH_MANIFEST_DECODER_H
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
    Sym file;               /* being read */
    Place origin;           /* of a document that was put together, and has no lines; or zeroed */
    Sym cluster;            /* what is read belongs to this member, or NULL */

    uint64_t generated_names; /* the counter behind generateName */
    bool selects_job_names;   /* some pod selector that was read uses a Job's name label */
    size_t skipped;           /* objects of kinds that never affect placement */
    bool left_out_extenders;
    struct DecoderState *state;
} Decoder;

void decoder_clear(Decoder *decoder);

/* NULL if the object is invalid, which has been reported, or of a kind that is skipped. The object
 * keeps nothing of `document`. Calls may nest. */
const Object *decode_object(Decoder *decoder, Value *document);

/* Whether it was read and left out, though a database would have kept it. Any Secret counts,
 * as not even a database can tell which there are. */
bool decoder_has_skipped(Decoder *decoder, const Target *target);

/* The manifest of an object, with its name and namespace filled in. Decoding it, with the decoder's
 * `cluster` set to the object's, gives an equal object; that of a copy has no `copies` and its own
 * `arrive-at`. Without keeps_everything, an object from a dump keeps only the fields berth reads.
 */
Value *object_source(Arena *arena, const Object *object);

/* Carries into `source`, the next version of `old`, what a real cluster would recompute or keep: a
 * Node's allocatable follows a change of its capacity, and a Job keeps the completions that it got
 * by default. */
void object_follow_change(Arena *arena, const Object *old, Value *source);

/* Makes the source of a Node or Cluster say that it is ready. False if it did already. */
bool source_end_outage(Arena *arena, Value *source);

/* Why `next` may not replace `old`, as "field.path: what is wrong"; NULL if it may. */
const char *object_update_refusal(Pool *pool, const Object *old, const Object *next);

/* The objects that one stands for: its copies, a NodePool's nodes, a Karmada's workloads. A child
 * may have children in turn. */
bool object_has_children(const Object *object);
size_t object_child_count(const Object *object);
const Object *object_child(Pool *pool, const Object *object, size_t index);

/* A copy that belongs to the member. */
const Object *object_in_cluster(Pool *pool, const Object *object, Sym cluster);
const Object *object_at_place(Pool *pool, const Object *object, Place place); /* a copy */
#endif
