/* generated_names.c - kinds, namespaces and members are not told apart: to skip a number that was
 * free does no harm. */
#include "manifest/fields/generated_names.h"

#include "document/reader.h"
#include "manifest/fields/decoder_state.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_PREFIX = 58 };

/* Whether the name is "X-7", and X stands for objects or makes pods that are numbered so. */
static bool is_of_a_series(Decoder *decoder, const char *name)
{
    const char *dash = strrchr(name, '-');
    if (!dash || dash[1 + strspn(dash + 1, "0123456789")] || (dash[1] == '0' && dash[2]))
        return false;
    g_autofree char *stem = g_strndup(name, (size_t)(dash - name));
    return g_hash_table_contains(decoder->state->series, pool_find_sym(decoder->pool, stem));
}

/* Most inputs generate no name, and are spared the table. */
static bool is_written(DecoderState *state, Sym name)
{
    for (guint i = 0; i < state->newly_written->len; i++)
        g_hash_table_add(state->written, state->newly_written->pdata[i]);
    g_ptr_array_set_size(state->newly_written, 0);
    return g_hash_table_contains(state->written, name);
}

static bool is_taken(Decoder *decoder, Sym name)
{
    return is_written(decoder->state, name) || is_of_a_series(decoder, name);
}

Sym names_generate(Decoder *decoder, const char *prefix, const Object *object)
{
    DecoderState *state = decoder->state;
    g_autofree char *start =
        g_utf8_substring(prefix, 0, MIN(g_utf8_strlen(prefix, -1), LONGEST_PREFIX));
    Sym name;
    do {
        uint64_t number = decoder->generated_names++;
        name = pool_sym_printf(decoder->pool, "%s%" PRIu64, start, number);
        if (is_of_a_series(decoder, name)) /* which has no end, but no leading zero either */
            name = pool_sym_printf(decoder->pool, "%s0%" PRIu64, start, number);
    } while (is_written(state, name) || g_hash_table_contains(state->generated, name));
    g_hash_table_insert(state->generated, (void *)name, (void *)object);
    return name;
}

void names_register(Decoder *decoder, const Object *object)
{
    DecoderState *state = decoder->state;
    Sym name = object->name;
    if (g_ascii_isdigit(name[strlen(name) - 1]) &&
        g_hash_table_lookup(state->generated, name) != object)
        g_ptr_array_add(state->newly_written, (void *)name);
    if (object_has_children(object) || (kind_is_workload(object->kind) && object->kind != KIND_POD))
        g_hash_table_add(state->series, (void *)name);
}

/* Its source has no name, so it gets the next. NULL if that is too long, which was reported. */
static const Object *decode_again(Decoder *decoder, const Object *object)
{
    g_autoptr(Arena) arena = arena_new();
    Sym cluster = decoder->cluster;
    decoder->cluster = object->cluster;
    const Object *decoded = decode_object(decoder, read_json(arena, object->source));
    decoder->cluster = cluster;
    return decoded ? object_at_place(decoder->pool, decoded, object->place) : NULL;
}

void names_resolve_conflicts(Decoder *decoder, GPtrArray *objects)
{
    GHashTable *generated = decoder_state(decoder)->generated;
    if (g_hash_table_size(generated) == 0)
        return;
    guint kept = 0;
    for (guint i = 0; i < objects->len; i++) {
        const Object *object = objects->pdata[i];
        if (g_hash_table_lookup(generated, object->name) == object &&
            is_taken(decoder, object->name)) {
            g_hash_table_remove(generated, object->name);
            object = decode_again(decoder, object);
        }
        if (object)
            objects->pdata[kept++] = (void *)object;
    }
    g_ptr_array_set_size(objects, (gint)kept);
}

static gboolean clashes(void *name, G_GNUC_UNUSED void *object, void *decoder)
{
    return is_taken(decoder, name);
}

bool names_have_conflict(Decoder *decoder)
{
    return g_hash_table_find(decoder_state(decoder)->generated, clashes, decoder) != NULL;
}
