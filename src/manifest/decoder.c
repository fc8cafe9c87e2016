/* decoder.c - decodes one document: its kind, then its metadata, then its spec. */
#include "manifest/decoder.h"

#include "manifest/children.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/fields/referents.h"
#include "manifest/kubernetes/source.h"
#include "manifest/scenario/awaiting.h"
#include "manifest/scenario/secrets.h"
#include "manifest/taught_kinds.h"
#include "manifest/unchecked.h"
#include "manifest/unknown_kinds.h"

#include <string.h>

/* Messages need the name even where the metadata is not decoded. */
static void peek_name(Decoder *decoder, const Value *document, Object *object)
{
    object->name = pool_sym(decoder->pool, value_text(value_at(document, "metadata.name")));
    object->ns = pool_sym(decoder->pool, value_text(value_at(document, "metadata.namespace")));
}

/* Kustomize knows its file by name. */
static bool is_bare_kustomization(const Decoder *decoder, const Value *document)
{
    if (value_get(document, "kind") || !decoder->file || decoder->state->frame->outer)
        return false;
    g_autofree char *name = g_path_get_basename(decoder->file);
    return word_position(name, "kustomization.yaml kustomization.yml") >= 0;
}

/* False if the document does not say what it is. */
static bool read_type(Decoder *decoder, Value *document, Object *object)
{
    if (!value_is(document, VALUE_MAP)) {
        field_error(decoder, document, NULL, "an object must be a map with apiVersion and kind");
        return false;
    }
    if (is_bare_kustomization(decoder, document)) {
        object->kind_name = pool_sym(decoder->pool, "Kustomization");
        object->api_version = pool_sym(decoder->pool, "kustomize.config.k8s.io/v1beta1");
        return true;
    }
    object->kind_name = field_required_sym(decoder, document, "kind");
    object->api_version = field_sym(decoder, document, "apiVersion");
    if (object->api_version)
        return object->kind_name != NULL;
    if (kind_find(NULL, object->kind_name)) {
        object->api_version = pool_sym(decoder->pool, "v1");
        return true;
    }
    peek_name(decoder, document, object);
    field_require(decoder, document, "apiVersion");
    return false;
}

/* These return whether the object, if valid, is to be kept. */
static bool store(Decoder *decoder, Value *document, Object *object)
{
    peek_name(decoder, document, object);
    if (!object->name && !value_at(document, "metadata.generateName"))
        return false;
    metadata_read(decoder, document, NULL, object);
    return true;
}

static bool read_other(Decoder *decoder, Value *document, Object *object)
{
    peek_name(decoder, document, object);
    unknown_kind_report(decoder, document, object);
    return decoder->keeps_everything && !names_secrets(object->kind_name) &&
           store(decoder, document, object);
}

static bool read_known(Decoder *decoder, Value *document, const KindInfo *info, Object *object)
{
    size_t errors = fields_error_count(decoder);
    object->kind = info->kind;
    metadata_read(decoder, document, info, object);
    if (!kind_has_version(info, object->api_version)) {
        unknown_version_report(decoder, document, info);
        return false;
    }
    object->spec = info->decode(decoder, document, object);
    if (object->kind == KIND_OTHER) /* its decoder has found no pods in it */
        return decoder->keeps_everything;
    if (fields_error_count(decoder) == errors && kind_is_definition(object->kind))
        definition_check(decoder, document, object);
    if (fields_error_count(decoder) == errors)
        children_check(decoder, document, info, object);
    return object->spec || object->kind != KIND_CONFIG_MAP || decoder->keeps_everything;
}

typedef struct {
    Value *document;
    const KindInfo *info;
    Object *object;
    bool is_kept;
} Trial;

static void try_known(Decoder *decoder, void *context)
{
    Trial *trial = context;
    trial->is_kept = read_known(decoder, trial->document, trial->info, trial->object);
}

/* What was stored unchecked, and is invalid, stays only stored. */
static bool read_stored(Decoder *decoder, Value *document, const KindInfo *info, Object *object)
{
    Object blank = *object;
    Trial trial = {document, info, object, false};
    if (!fields_try(decoder, try_known, &trial))
        return trial.is_kept;
    *object = blank;
    if (kind_was_unchecked(info->kind))
        return read_other(decoder, document, object);
    Value *rest = without_unchecked_fields(decoder_state(decoder)->scratch, document);
    return read_known(decoder, rest ? rest : document, info, object);
}

/* The engine reads it when it is applied, or when its definition is. */
static bool is_left_to_engine(Decoder *decoder, const Value *document, const KindInfo *info,
                              const Object *object)
{
    if (info && info->kind != KIND_WORKLOAD)
        return false;
    /* A component is of use only as a part of its AppWrapper. */
    const Frame *outer = decoder->state->frame->outer;
    if (outer && outer->object->kind == KIND_WORKLOAD)
        return false;
    return (decoder->stores_workloads &&
            (info || kind_can_be_taught(object->api_version, object->kind_name))) ||
           manifest_awaits_step(decoder, document);
}

static bool read_object(Decoder *decoder, Value *document, Object *object)
{
    if (!read_type(decoder, document, object))
        return false;
    const KindInfo *info = definitions_find_kind(decoder, object->api_version, object->kind_name);
    if (is_left_to_engine(decoder, document, info, object))
        return !names_secrets(object->kind_name) && store(decoder, document, object);
    if (!info)
        return read_other(decoder, document, object);
    return decoder->restores ? read_stored(decoder, document, info, object)
                             : read_known(decoder, document, info, object);
}

static Sym identity(Pool *pool, Sym kind_name, Sym ns, Sym name)
{
    return pool_sym_printf(pool, "%s/%s/%s", kind_name, ns ? ns : "", name ? name : "");
}

bool decoder_has_skipped(Decoder *decoder, const Target *target)
{
    if (names_secrets(target->kind_name))
        return true;
    return !decoder->keeps_everything &&
           g_hash_table_contains(
               decoder_state(decoder)->skipped,
               identity(decoder->pool, target->kind_name, target->ns, target->name));
}

const Object *decode_object(Decoder *decoder, Value *document)
{
    DecoderState *state = decoder_state(decoder);
    Object *object = ARENA_NEW(pool_arena(decoder->pool), Object, 1);
    object->kind = KIND_OTHER;
    if (document && document->line > 0)
        object->place = (Place){decoder->file, document->line, document->column};
    Frame frame = {.document = document, .object = object, .outer = state->frame};
    size_t errors = state->errors;

    state->frame = &frame;
    bool is_kept = read_object(decoder, document, object);
    state->frame = frame.outer;
    object->definitions = object->kind == KIND_WORKLOAD ? frame.definitions : NULL;
    if (frame.held)
        frame_release_warnings(decoder, &frame);
    if (frame.causes)
        g_ptr_array_unref(frame.causes);
    if (!frame.outer)
        arena_reset(state->scratch);

    if (state->errors > errors)
        return NULL;
    if (!is_kept) {
        decoder->skipped++;
        if (!decoder->keeps_everything)
            g_hash_table_add(state->skipped, (void *)identity(decoder->pool, object->kind_name,
                                                              object->ns, object->name));
        return NULL;
    }
    object->source = source_keep(decoder, document, object);
    return object;
}

static bool has_been_replaced(Decoder *decoder, const Object *object, const Object *used)
{
    if (used->kind == KIND_DEPLOYMENT) {
        const Object *present = referent_find(decoder, object, used->name);
        return present && referents_differ(present, used);
    }
    const Object *present =
        definitions_find(decoder, definition_key(decoder->pool, used), object->cluster);
    return !present || present->spec != used->spec;
}

bool object_is_outdated(Decoder *decoder, const Object *object)
{
    if (object->kind == KIND_OTHER) {
        const KindInfo *info =
            definitions_find_kind(decoder, object->api_version, object->kind_name);
        return info && info->kind == KIND_WORKLOAD;
    }
    if (!object->definitions)
        return false;
    FOR_EACH (used, *object->definitions)
        if (has_been_replaced(decoder, object, *used))
            return true;
    return false;
}

const Object *decode_object_again(Decoder *decoder, const Object *object)
{
    g_autoptr(Arena) arena = arena_new();
    Decoder outer = *decoder;
    decoder->cluster = object->cluster;
    decoder->file = NULL;
    decoder->origin = object->place;
    const Object *decoded = decode_object(decoder, object_source(arena, object));
    decoder->cluster = outer.cluster;
    decoder->file = outer.file;
    decoder->origin = outer.origin;
    return decoded ? object_at_place(decoder->pool, decoded, object->place) : NULL;
}
