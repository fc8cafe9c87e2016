#include "manifest/scenario/gathering.h"

#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/scenario/awaiting.h"

void gathering_init(Gathering *gathering, Decoder *decoder, Arena *arena)
{
    *gathering = (Gathering){.decoder = decoder,
                             .arena = arena,
                             .objects = g_ptr_array_new(),
                             .partial = g_array_new(FALSE, FALSE, sizeof(PartialManifest)),
                             .awaiting = g_array_new(FALSE, FALSE, sizeof(PartialManifest))};
}

void gathering_clear(Gathering *gathering)
{
    referents_lend(gathering->decoder, NULL);
    referents_clear(&gathering->referents);
    g_ptr_array_unref(gathering->objects);
    g_array_unref(gathering->partial);
    g_array_unref(gathering->awaiting);
}

/* No object refers to a workload, so an invalid one causes no further errors. A dump's are the
 * exception, since classes are inferred from them. */
static bool is_unreferenced(const Value *document)
{
    const char *kind_name = value_text(value_get(document, "kind"));
    const KindInfo *info = kind_name ? kind_named(kind_name, NULL) : NULL;
    return info && kind_is_workload(info->kind) && !value_at(document, "metadata.uid");
}

static const Object *decode_and_count(Gathering *gathering, Value *document)
{
    size_t faults = problems_fault_count(gathering->decoder->problems);
    const Object *object = decode_object(gathering->decoder, document);
    faults = problems_fault_count(gathering->decoder->problems) - faults;
    if (faults > 0 && !object && is_unreferenced(document))
        gathering->faults_of_workloads += faults;
    return object;
}

typedef struct {
    Value *document;
    const Object *object;
} Attempt;

static void attempt_to_decode(Decoder *decoder, void *context)
{
    Attempt *attempt = context;
    attempt->object = decode_object(decoder, attempt->document);
}

/* False if it is left out. The dumps of several members may each hold the same WorkloadKind. */
static bool take_definition(Gathering *gathering, const Object *definition)
{
    Decoder *decoder = gathering->decoder;
    const char *conflict = definitions_conflict(decoder, definition);
    if (conflict) {
        problems_invalid(decoder->problems, definition->place, OBJECT_FORMAT ": %s",
                         OBJECT_ARGS(definition), conflict);
        return false;
    }
    const Object *earlier =
        definitions_find(decoder, definition_key(decoder->pool, definition), NULL);
    if (earlier && earlier->spec == definition->spec && decoder->cluster && !definition->cluster)
        return false;
    gathering->has_redefinition |= earlier != NULL;
    definitions_learn(decoder, definition);
    return true;
}

static void put_aside(Gathering *gathering, GArray *manifests, const Value *document,
                      guint position)
{
    PartialManifest manifest = {value_copy(gathering->arena, document), gathering->decoder->file,
                                gathering->decoder->cluster, position};
    g_array_append_val(manifests, manifest);
}

/* What a manifest lacks may be in a dump that is yet to be read, so its errors have to wait. */
static void decode_at(Gathering *gathering, Value *document, guint position)
{
    Decoder *decoder = gathering->decoder;
    Attempt attempt = {.document = document};
    const char *errors = fields_try(decoder, attempt_to_decode, &attempt);
    const Object *object = attempt.object;
    if (errors && manifest_may_be_overlay(decoder, document))
        put_aside(gathering, gathering->partial, document, position);
    else if (errors)
        decode_and_count(gathering, document);
    else if (object && (!kind_is_definition(object->kind) || take_definition(gathering, object)))
        gathering->objects->pdata[position] = (void *)object;
}

void gathering_take(Gathering *gathering, Value *document)
{
    guint position = gathering->objects->len;
    g_ptr_array_add(gathering->objects, NULL);
    if (manifest_awaits_definition(gathering->decoder, document))
        put_aside(gathering, gathering->awaiting, document, position);
    else
        decode_at(gathering, document, position);
}

static int by_position(const void *left, const void *right)
{
    const PartialManifest *a = left, *b = right;
    return (a->position > b->position) - (a->position < b->position);
}

static void decode_awaiting(Gathering *gathering)
{
    Decoder *decoder = gathering->decoder;
    for (guint i = 0; gathering->has_redefinition && i < gathering->objects->len; i++) {
        const Object *object = gathering->objects->pdata[i];
        if (object && object->definitions && object_is_outdated(decoder, object))
            gathering->objects->pdata[i] = (void *)decode_object_again(decoder, object);
    }
    for (guint i = 0; i < gathering->awaiting->len; i++) {
        const PartialManifest *manifest = &g_array_index(gathering->awaiting, PartialManifest, i);
        decoder->file = manifest->file;
        decoder->cluster = manifest->cluster;
        decode_at(gathering, manifest->document, manifest->position);
    }
    g_array_sort(gathering->partial, by_position);
    decoder->cluster = decoder->file = NULL;
}

static void report_partial_manifests(Gathering *gathering)
{
    Decoder *decoder = gathering->decoder;
    for (guint i = 0; i < gathering->partial->len; i++) {
        const PartialManifest *partial = &g_array_index(gathering->partial, PartialManifest, i);
        decoder->file = partial->file;
        decoder->cluster = partial->cluster;
        decode_and_count(gathering, partial->document);
    }
    decoder->cluster = decoder->file = NULL;
}

Overlays gathering_finish(Gathering *gathering)
{
    gathering->referents.objects = objects_in(gathering->objects);
    referents_lend(gathering->decoder, &gathering->referents);
    decode_awaiting(gathering);
    Overlays overlays =
        overlays_resolve(gathering->decoder, gathering->objects, gathering->partial);
    report_partial_manifests(gathering);
    return overlays;
}
