#include "intake/redecode.h"

#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "state/state.h"
#include "util/error.h"

typedef struct {
    Value *source; /* if NULL, that of `old` */
    const Object *old, *object;
} Decoding;

static void run_decoder(Decoder *decoder, void *context)
{
    Decoding *decoding = context;
    decoding->object = decoding->source ? decode_object(decoder, decoding->source)
                                        : decode_object_again(decoder, decoding->old);
}

static const Object *decode(Engine *engine, Decoding decoding, Sym cluster, GError **error)
{
    Decoder *decoder = engine->decoder, outer = *decoder;
    decoder->file = NULL;
    decoder->cluster = cluster;
    decoder->keeps_everything = true;
    const char *errors = fields_try(decoder, run_decoder, &decoding);
    decoder->file = outer.file;
    decoder->cluster = outer.cluster;
    decoder->keeps_everything = outer.keeps_everything;
    if (decoding.object)
        return decoding.object;
    g_autofree char *text = g_strchomp(g_strdup(errors ? errors : "the result is no object"));
    refuse(error, ERROR_INVALID, "%s", text);
    return NULL;
}

const Object *redecode(Engine *engine, Value *source, Sym cluster, GError **error)
{
    return decode(engine, (Decoding){.source = source}, cluster, error);
}

const Object *redecode_unchanged(Engine *engine, const Object *object, GError **error)
{
    return decode(engine, (Decoding){.old = object}, object->cluster, error);
}

const Object *redecode_edited(Engine *engine, const Object *object, Value *source, Sym cluster)
{
    engine->decoder->pinned = object->definitions;
    const Object *decoded = redecode(engine, source, cluster, NULL);
    engine->decoder->pinned = NULL;
    return decoded ? object_at_place(engine->pool, decoded, object->place) : NULL;
}
