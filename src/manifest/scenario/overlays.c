#include "manifest/scenario/overlays.h"

#include "document/doc.h"
#include "document/three_way.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/fields/versions.h"
#include "manifest/kubernetes/source.h"
#include "manifest/kubernetes/update.h"
#include "util/json_writer.h"
#include "util/random.h"

typedef struct {
    Decoder *decoder;
    Arena *arena;       /* of one overlay */
    GHashTable *stored; /* Object: the latest version of each of the dumps' */
    Sym sole_member;
    GArray *overlays;
} Resolver;

static const KindInfo *kind_of(Decoder *decoder, const Value *document)
{
    return definitions_find_kind(decoder, text_at(document, "apiVersion"),
                                 text_at(document, "kind"));
}

bool manifest_may_be_overlay(Decoder *decoder, const Value *document)
{
    return text_at(document, "metadata.name") && !value_at(document, "metadata.uid") &&
           kind_of(decoder, document);
}

static bool is_there_from_the_start(const Object *object)
{
    return object->annotations->arrive_at == 0 && object->annotations->copies < 0;
}

static guint hash_object(const void *key)
{
    const Object *object = key;
    return (guint)hash_mix(hash_mix((uintptr_t)object->cluster, (uintptr_t)object->ns),
                           (uintptr_t)object->name);
}

static gboolean are_namesakes(const void *left, const void *right)
{
    const Object *a = left, *b = right;
    Target target = object_target(a, a->cluster);
    return a->cluster == b->cluster && a->kind_name == b->kind_name && target_names(&target, b);
}

/* The one member that the input knows of; NULL if it has none, or several. */
static Sym sole_member(const GPtrArray *objects)
{
    Sym sole = NULL;
    FOR_EACH (each, objects_in(objects)) {
        const Object *object = *each;
        Sym member = !object ? NULL : object->kind == KIND_CLUSTER ? object->name : object->cluster;
        if (member && sole && member != sole)
            return NULL;
        sole = member ? member : sole;
    }
    return sole;
}

/* With one member, to belong to it and to belong to none are the same. */
static const Object *find_stored(const Resolver *resolver, Object wanted)
{
    const Object *stored = g_hash_table_lookup(resolver->stored, &wanted);
    if (stored || !resolver->sole_member)
        return stored;
    wanted.cluster = wanted.cluster ? NULL : resolver->sole_member;
    return g_hash_table_lookup(resolver->stored, &wanted);
}

/* The API server spells quantities in one way, so that 0.5 for 500m starts no rollout. */
static void keep_spellings(Value *next, const Value *old)
{
    const Value *partner = old->type == VALUE_LIST ? old->first : NULL;
    bool holds_amounts = next->key && word_position(next->key, "requests limits") >= 0;
    VALUE_FOR_EACH (part, next) {
        const Value *was = part->key ? value_get(old, part->key) : partner;
        partner = partner ? partner->next : NULL;
        Quantity a, b;
        if (holds_amounts && value_text(part) && value_text(was) &&
            quantity_parse(part->text, &a) && quantity_parse(was->text, &b) && a == b) {
            part->type = was->type;
            part->text = was->text;
            part->length = was->length;
        } else if (was) {
            keep_spellings(part, was);
        }
    }
}

/* The preferred version can say all that the others do. */
static void agree_on_version(Pool *pool, const Object *stored, Doc live, Doc change)
{
    const KindInfo *info = kind_info(stored->kind, stored->kind_name);
    const char *version = text_at(change.map, "apiVersion");
    if (!info || stored->kind == KIND_WORKLOAD || !version ||
        g_str_equal(version, stored->api_version) || !kind_has_version(info, version))
        return;
    version_convert(live, stored->kind, kind_api_version(pool, info));
    version_convert(change, stored->kind, kind_api_version(pool, info));
}

/* A Node's or a Cluster's status is input to berth, so a manifest may give it. */
static Doc without_servers_fields(Arena *arena, const Value *manifest, const Object *stored)
{
    Doc change = {arena, value_copy(arena, manifest)};
    drop_at(change.map, "metadata.creationTimestamp");
    doc_text(change, "metadata.namespace", stored->ns);
    if (stored->kind != KIND_NODE && stored->kind != KIND_CLUSTER)
        drop_at(change.map, "status");
    return change;
}

static bool is_custom(const Object *object)
{
    const KindInfo *info = kind_info(object->kind, object->kind_name);
    return !info || object->kind == KIND_WORKLOAD || kind_is_definition(object->kind) ||
           g_str_has_suffix(info->group, "karmada.io") || g_str_has_suffix(info->group, "x-k8s.io");
}

/* NULL after an error, which has been reported. */
static const Object *merge(const Resolver *resolver, const Object *stored, const Value *manifest,
                           Place place)
{
    Decoder *decoder = resolver->decoder;
    Arena *arena = resolver->arena;
    const Value *before = object_source(arena, stored);
    Value *source = value_copy(arena, before);
    Doc change = without_servers_fields(arena, manifest, stored);
    agree_on_version(decoder->pool, stored, (Doc){arena, source}, change);
    g_autoptr(GError) error = NULL;
    const char *refusal = NULL;
    const Object *result = NULL;
    if (three_way_apply(arena, source, change.map, !is_custom(stored), &error)) {
        keep_spellings(source, before);
        object_follow_change(arena, stored, source);
        decoder->cluster = stored->cluster;
        decoder->file = place.file;
        decoder->origin = place;
        result = decode_object(decoder, source);
        decoder->cluster = decoder->file = NULL;
        decoder->origin = (Place){0};
    } else {
        refusal = error->message;
    }
    if (result)
        refusal = object_update_refusal(decoder->pool, stored, result);
    if (refusal)
        problems_invalid(decoder->problems, place,
                         OBJECT_FORMAT ": cannot be applied over the dump's: %s",
                         OBJECT_ARGS(stored), refusal);
    return result && !refusal ? object_at_place(decoder->pool, result, place) : NULL;
}

/* The object that stands for the manifest in the input, or NULL. */
static const Object *add_overlay(Resolver *resolver, const Object *stored, const Value *document,
                                 Place place)
{
    Pool *pool = resolver->decoder->pool;
    const Object *result = merge(resolver, stored, document, place);
    if (!result)
        return NULL;
    g_autofree char *json = value_to_json(document);
    Object *manifest = arena_copy(pool_arena(pool), result, sizeof *result);
    manifest->uid = NULL;
    manifest->created = NO_TIME;
    manifest->source = pool_sym(pool, json);
    g_array_append_vals(resolver->overlays, &(Overlay){manifest, stored, result}, 1);
    g_hash_table_add(resolver->stored, (void *)result);
    return manifest;
}

static Object identity_of(Decoder *decoder, const PartialManifest *partial)
{
    Pool *pool = decoder->pool;
    const Value *document = partial->document, *metadata = value_get(document, "metadata");
    const KindInfo *info = kind_of(decoder, document);
    const char *ns = text_at(metadata, "namespace");
    const char *member = value_text(value_get(value_get(metadata, "labels"), CLUSTER_LABEL));
    return (Object){
        .kind = info->kind,
        .api_version = kind_api_version(pool, info),
        .kind_name = pool_sym(pool, info->name),
        .name = pool_sym(pool, text_at(metadata, "name")),
        .ns = info->traits & TRAIT_NAMESPACED ? pool_sym(pool, ns && *ns ? ns : "default") : NULL,
        .cluster = member ? pool_sym(pool, member) : partial->cluster,
        .place = {partial->file, document->line, document->column}};
}

/* False if it names nothing. */
static bool resolve_partial(Resolver *resolver, const PartialManifest *partial, void **slot)
{
    Object named = identity_of(resolver->decoder, partial);
    const Object *stored = find_stored(resolver, named);
    if (stored)
        *slot = (void *)add_overlay(resolver, stored, partial->document, named.place);
    return stored != NULL;
}

static void resolve_whole(Resolver *resolver, void **slot)
{
    const Object *object = *slot;
    const Object *stored =
        !object->uid && is_there_from_the_start(object) ? find_stored(resolver, *object) : NULL;
    if (stored)
        *slot = (void *)add_overlay(resolver, stored, object_source(resolver->arena, object),
                                    object->place);
}

static bool has_both_sorts(const GPtrArray *objects, const GArray *partial)
{
    bool has[2] = {partial->len > 0, false};
    FOR_EACH (object, objects_in(objects))
        if (*object)
            has[(*object)->uid != NULL] = true;
    return has[false] && has[true];
}

Overlays overlays_resolve(Decoder *decoder, GPtrArray *objects, GArray *partial)
{
    if (!has_both_sorts(objects, partial))
        return (Overlays){0};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) stored = g_hash_table_new(hash_object, are_namesakes);
    g_autoptr(GArray) overlays = g_array_new(FALSE, FALSE, sizeof(Overlay));
    FOR_EACH (object, objects_in(objects))
        if (*object && (*object)->uid && is_there_from_the_start(*object))
            g_hash_table_add(stored, (void *)*object);
    Resolver resolver = {decoder, arena, stored, sole_member(objects), overlays};
    PartialManifest *all = (PartialManifest *)partial->data;
    guint next = 0, left = 0;
    for (guint i = 0; i < objects->len; i++, arena_reset(arena)) {
        if (objects->pdata[i])
            resolve_whole(&resolver, &objects->pdata[i]);
        else if (next < partial->len && all[next].position == i &&
                 !resolve_partial(&resolver, &all[next++], &objects->pdata[i]))
            all[left++] = all[next - 1];
    }
    g_array_set_size(partial, left);
    return (Overlays){
        arena_copy(pool_arena(decoder->pool), overlays->data, overlays->len * sizeof(Overlay)),
        overlays->len};
}
