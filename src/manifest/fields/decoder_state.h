/* decoder_state.h - what a decoder keeps between calls, private to src/manifest. */
#ifndef BERTH_MANIFEST_FIELDS_DECODER_STATE_H
#define BERTH_MANIFEST_FIELDS_DECODER_STATE_H
#include "manifest/fields/context.h"

/* The object that is being decoded. */
typedef struct Frame {
    const Value *document;
    const Object *object;          /* as far as it is known */
    const ObjectList *definitions; /* that it has used */
    size_t errors;
    GPtrArray *causes; /* of its warnings; NULL before the first */
    GArray *held;      /* warnings that wait for its status to be read; or NULL */
    struct Frame *outer;
} Frame;

typedef struct DecoderState {
    Frame *frame;              /* NULL between objects */
    Arena *scratch;            /* emptied when the outermost object is done */
    GHashTable *skipped;       /* Sym: "Kind/namespace/name" */
    GHashTable *plain_keys;    /* Sym: keys that no warning names */
    GHashTable *foreign_kinds; /* a kind to an apiVersion in which it is no slip */
    GString *text;             /* a buffer for sources */
    GString *gathered;         /* errors go here, if not NULL, and are not reported */
    size_t errors;

    GHashTable *written;      /* Sym: the names that end in a digit */
    GPtrArray *newly_written; /* more of those, not yet in the table */
    GHashTable *series;       /* Sym: those of objects whose children or pods are numbered */
    GHashTable *generated;    /* Sym to Object */

    GHashTable *definitions; /* key to a GPtrArray of Object, one for each member */
    GHashTable *taught;      /* WorkloadKind to KindInfo */
    GHashTable *foreseen;    /* keys */
    GArray *lessons;         /* to be undone; NULL outside a reading */

    struct Referents *referents; /* or NULL */

    GHashTable *time_zones; /* Sym to GTimeZone */

    bool has_windows_node, has_straying_linux_pod; /* see pod_os.h */
} DecoderState;

DecoderState *decoder_state_new(void);

/* Gives the warnings that were held back, unless the workload has turned out to have ended. */
void frame_release_warnings(Decoder *decoder, Frame *frame);

static inline DecoderState *decoder_state(Decoder *decoder)
{
    if (!decoder->state)
        decoder->state = decoder_state_new();
    return decoder->state;
}

#define SCRATCH_NEW(decoder, Type, count) ARENA_NEW(decoder_state(decoder)->scratch, Type, count)

/* Whether the object was taken from a cluster, whose API server may have had milder rules. */
static inline bool decoder_reads_stored(const Decoder *decoder)
{
    return decoder->state && decoder->state->frame && decoder->state->frame->object->uid;
}

/* Whether the object is a pod that was on its node before the run. */
static inline bool decoder_reads_resident(const Decoder *decoder)
{
    const Value *document = decoder->state->frame ? decoder->state->frame->document : NULL;
    return value_text(value_at(document, "status.phase")) &&
           value_text(value_at(document, "spec.nodeName"));
}

/* Whether the object may replace one that is running: it comes later, or from no file. */
static inline bool decoder_reads_change(const Decoder *decoder)
{
    const Frame *frame = decoder->state->frame;
    return frame->outer || !frame->object->place.file || frame->object->annotations->arrive_at > 0;
}
#endif
