#include "manifest/scenario/awaiting.h"

#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/referents.h"

typedef bool ManifestTest(const Value *manifest, void *context);

static bool any_manifest(const Value *manifest, ManifestTest *test, void *context);

static bool any_applied(const Value *applied, ManifestTest *test, void *context)
{
    if (text_is(applied, "kind", "List"))
        applied = value_get(applied, "items");
    if (!value_is(applied, VALUE_LIST))
        return applied && any_manifest(applied, test, context);
    VALUE_FOR_EACH (item, applied)
        if (any_manifest(item, test, context))
            return true;
    return false;
}

static bool any_in_commands(const Value *commands, ManifestTest *test, void *context)
{
    VALUE_FOR_EACH (command, commands)
        if (any_applied(value_get(command, "apply"), test, context) ||
            any_in_commands(value_get(command, "batch"), test, context))
            return true;
    return false;
}

/* Tests the manifest, and those that it holds or names. */
static bool any_manifest(const Value *manifest, ManifestTest *test, void *context)
{
    const char *kind_name = value_text(value_get(manifest, "kind"));
    if (!kind_name)
        return false;
    if (g_str_equal(kind_name, "Scenario") &&
        any_in_commands(value_at(manifest, "spec.steps"), test, context))
        return true;
    if (g_str_equal(kind_name, "HorizontalPodAutoscaler") || g_str_equal(kind_name, "FederatedHPA"))
        return test(value_at(manifest, "spec.scaleTargetRef"), context);
    if (g_str_equal(kind_name, "AppWrapper"))
        VALUE_FOR_EACH (component, value_at(manifest, "spec.components"))
            if (any_manifest(value_get(component, "template"), test, context))
                return true;
    return test(manifest, context);
}

static Sym missing_key(Decoder *decoder, const Value *manifest)
{
    Sym key = definition_key_for(decoder->pool, manifest);
    return key && !definitions_find(decoder, key, NULL) ? key : NULL;
}

static bool lacks_definition(const Value *manifest, void *decoder)
{
    return missing_key(decoder, manifest) || referent_is_out_of_reach(decoder, manifest);
}

static bool has_containers(const Value *value)
{
    VALUE_FOR_EACH (child, value)
        if (child->first && (g_strcmp0(child->key, "containers") == 0 || has_containers(child)))
            return true;
    return false;
}

/* A dump may have a great many custom objects, and those that hold no pod need not be kept. */
bool manifest_awaits_definition(Decoder *decoder, const Value *manifest)
{
    return any_manifest(manifest, lacks_definition, decoder) &&
           (!value_at(manifest, "metadata.uid") || has_containers(manifest) ||
            kind_find(text_at(manifest, "apiVersion"), text_at(manifest, "kind")));
}

static bool lacks_foreseen(const Value *manifest, void *decoder)
{
    return referent_is_out_of_reach(decoder, manifest) ||
           (g_hash_table_size(decoder_state(decoder)->foreseen) > 0 &&
            definitions_are_foreseen(decoder, missing_key(decoder, manifest)));
}

bool manifest_awaits_step(Decoder *decoder, const Value *manifest)
{
    return any_manifest(manifest, lacks_foreseen, decoder);
}

typedef struct {
    Pool *pool;
    GHashTable *keys;
} Needs;

static bool needs_one(const Value *manifest, void *context)
{
    const Needs *needs = context;
    return g_hash_table_contains(needs->keys, definition_key_for(needs->pool, manifest));
}

bool manifest_needs_any(Pool *pool, const Value *manifest, GHashTable *keys)
{
    return any_manifest(manifest, needs_one, &(Needs){pool, keys});
}

static bool foresee(const Value *manifest, void *context)
{
    Decoder *decoder = context;
    Sym key = definition_key_in(decoder->pool, manifest);
    if (key)
        definitions_foresee(decoder, key);
    return false;
}

void scenario_foresee_definitions(Decoder *decoder, const Value *scenario)
{
    any_manifest(scenario, foresee, decoder);
}

void manifests_init(Manifests *manifests, Decoder *decoder, ManifestReader *read)
{
    *manifests = (Manifests){decoder, read, g_ptr_array_new(), g_ptr_array_new()};
}

void manifests_clear(Manifests *manifests)
{
    g_ptr_array_unref(manifests->objects);
    g_ptr_array_unref(manifests->awaiting);
}

void manifests_add(Manifests *manifests, Value *manifest, Arena *arena)
{
    bool waits = manifest_awaits_definition(manifests->decoder, manifest);
    const Object *object = waits ? NULL : manifests->read(manifests->decoder, manifest);
    if (waits)
        g_ptr_array_add(manifests->awaiting, arena ? value_copy(arena, manifest) : manifest);
    if (waits || object)
        g_ptr_array_add(manifests->objects, (void *)object);
}

GPtrArray *manifests_finish(Manifests *manifests)
{
    GPtrArray *objects = manifests->objects;
    guint kept = 0, next = 0;
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (!object)
            object = manifests->read(manifests->decoder, manifests->awaiting->pdata[next++]);
        if (object)
            objects->pdata[kept++] = (void *)object;
    }
    g_ptr_array_set_size(objects, (gint)kept);
    return objects;
}
