/* client.c - manifests and commands from a client: all or nothing, with the errors in one GError.
 */
#include "document/reader.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/generated_names.h"
#include "manifest/scenario/awaiting.h"
#include "manifest/scenario/command.h"
#include "manifest/scenario/input.h"
#include "util/error.h"

enum { MOST_ERRORS = 50 }; /* after so many, no further object is read */

/* NULL, or the errors that `read` reported, which the caller frees. */
static char *gather_errors(Decoder *decoder, void (*read)(Decoder *, void *), void *context)
{
    Lessons *outer = definitions_begin_reading(decoder);
    const char *of_fields = fields_try(decoder, read, context);
    definitions_end_reading(decoder, outer);
    g_autofree char *others = problems_take_errors(decoder->problems);
    if (!of_fields && !others)
        return NULL;
    return g_strchomp(g_strconcat(others ? others : "", of_fields, NULL));
}

typedef struct {
    const char *text;
    size_t length;
    Arena *arena;
    Manifests *manifests;
    size_t documents;
    bool well_formed;
} Body;

static const Object *read_manifest(Decoder *decoder, Value *manifest)
{
    return fields_error_count(decoder) < MOST_ERRORS ? decode_plain_object(decoder, manifest)
                                                     : NULL;
}

static void take_document(Value *document, void *context)
{
    Body *body = context;
    body->documents++;
    manifests_add(body->manifests, document, body->arena);
}

static void read_body(Decoder *decoder, void *context)
{
    Body *body = context;
    body->well_formed = read_documents(decoder->file, body->text, body->length, decoder->problems,
                                       take_document, body);
    names_resolve_conflicts(decoder, manifests_finish(body->manifests));
}

bool input_read_objects(Decoder *decoder, const char *text, size_t length, ObjectList *objects,
                        GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(Manifests) manifests;
    manifests_init(&manifests, decoder, read_manifest);
    Body body = {.text = text, .length = length, .arena = arena, .manifests = &manifests};
    Sym outer_file = decoder->file;
    decoder->file = outer_file ? outer_file : pool_sym(decoder->pool, "request");
    g_autofree char *errors = gather_errors(decoder, read_body, &body);
    decoder->file = outer_file;
    if (!body.well_formed)
        return refuse(error, ERROR_MALFORMED, "%s", errors ? errors : "a document is no object");
    if (errors)
        return refuse(error, ERROR_INVALID, "%s", errors);
    if (!body.documents)
        return refuse(error, ERROR_MALFORMED, "the input holds no object");
    const GPtrArray *found = manifests.objects;
    objects->at =
        arena_copy(pool_arena(decoder->pool), found->pdata, found->len * sizeof(ObjectRef));
    objects->count = found->len;
    return true;
}

typedef struct {
    Arena *arena;
    Value *value;
    Command *command;
} Request;

static void read_request(Decoder *decoder, void *context)
{
    const Request *request = context;
    Value *field = command_find(decoder, request->value, "");
    if (field)
        command_read(decoder, request->arena, field, request->command);
}

bool command_decode(Decoder *decoder, Arena *arena, Value *value, Command *command, GError **error)
{
    if (!value)
        return refuse(error, ERROR_MALFORMED, "there is no command");
    Request request = {arena, value, command};
    if (value->type == VALUE_LIST) {
        request.value = value_new(arena, VALUE_MAP);
        value_add(request.value, "batch", value_copy(arena, value));
    }
    g_autofree char *errors = gather_errors(decoder, read_request, &request);
    return !errors || refuse(error, ERROR_INVALID, "%s", errors);
}
