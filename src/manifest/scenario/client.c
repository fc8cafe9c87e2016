/* client.c - manifests and commands from a client: all or nothing, with the errors in one GError.
 */
#include "document/reader.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/generated_names.h"
#include "manifest/scenario/command.h"
#include "manifest/scenario/input.h"
#include "util/error.h"

enum { MOST_INVALID_OBJECTS = 50 };

/* NULL, or the errors that `read` reported, which the caller frees. */
static char *gather_errors(Decoder *decoder, void (*read)(Decoder *, void *), void *context)
{
    const char *of_fields = fields_try(decoder, read, context);
    g_autofree char *others = problems_take_errors(decoder->problems);
    if (!of_fields && !others)
        return NULL;
    return g_strchomp(g_strconcat(others ? others : "", of_fields, NULL));
}

typedef struct {
    Decoder *decoder;
    const char *text;
    size_t length;
    GPtrArray *objects;
    size_t documents, invalid;
    bool well_formed;
} Manifests;

static void take_document(Value *document, void *context)
{
    Manifests *manifests = context;
    manifests->documents++;
    if (manifests->invalid == MOST_INVALID_OBJECTS)
        return;
    size_t errors = fields_error_count(manifests->decoder);
    const Object *object = decode_plain_object(manifests->decoder, document);
    if (object)
        g_ptr_array_add(manifests->objects, (void *)object);
    manifests->invalid += fields_error_count(manifests->decoder) > errors;
}

static void read_manifests(Decoder *decoder, void *context)
{
    Manifests *manifests = context;
    manifests->well_formed = read_documents(decoder->file, manifests->text, manifests->length,
                                            decoder->problems, take_document, manifests);
    names_resolve_conflicts(decoder, manifests->objects);
}

bool input_read_objects(Decoder *decoder, const char *text, size_t length, ObjectList *objects,
                        GError **error)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Manifests manifests = {.decoder = decoder, .text = text, .length = length, .objects = found};
    Sym outer_file = decoder->file;
    decoder->file = outer_file ? outer_file : pool_sym(decoder->pool, "request");
    g_autofree char *errors = gather_errors(decoder, read_manifests, &manifests);
    decoder->file = outer_file;
    if (!manifests.well_formed)
        return refuse(error, ERROR_MALFORMED, "%s", errors ? errors : "a document is no object");
    if (errors)
        return refuse(error, ERROR_INVALID, "%s", errors);
    if (!manifests.documents)
        return refuse(error, ERROR_MALFORMED, "the input holds no object");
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
