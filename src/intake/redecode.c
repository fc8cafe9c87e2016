#include "intake/redecode.h"

#include "manifest/fields/fields.h"
#include "state/state.h"
#include "util/error.h"

typedef struct {
    Value *source;
    const Object *object;
} Decoding;

static void run_decoder(Decoder *decoder, void *context)
{
    Decoding *decoding = context;
    decoding->object = decode_object(decoder, decoding->source);
}

const Object *redecode(Engine *engine, Value *source, Sym cluster, GError **error)
{
    Decoder *decoder = engine->decoder, outer = *decoder;
    decoder->file = NULL;
    decoder->cluster = cluster;
    decoder->keeps_everything = true;
    Decoding decoding = {.source = source};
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

const Object *redecode_edited(Engine *engine, const Object *object, Value *source, Sym cluster)
{
    const Object *decoded = redecode(engine, source, cluster, NULL);
    return decoded ? object_at_place(engine->pool, decoded, object->place) : NULL;
}
