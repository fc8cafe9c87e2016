#include "manifest/fields/definitions.h"

#include "document/doc.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "model/workload_kind.h"

#include <string.h>

#define CLUSTER_RUNTIME "ClusterTrainingRuntime"
#define NAMESPACED_RUNTIME "TrainingRuntime"

/* What a reading has changed. One of the two may be NULL. */
typedef struct {
    const Object *before, *after;
} Lesson;

static Sym key_of_kind(Pool *pool, const char *api_version, const char *name)
{
    return pool_sym_printf(pool, "%s.%.*s", name, (int)strcspn(api_version, "/"), api_version);
}

static Sym key_of_runtime(Pool *pool, const char *kind_name, const char *ns, const char *name)
{
    if (g_str_equal(kind_name, CLUSTER_RUNTIME))
        return pool_sym_printf(pool, "%s %s", kind_name, name);
    return pool_sym_printf(pool, "%s %s/%s", kind_name, ns && *ns ? ns : SYM_DEFAULT, name);
}

Sym definition_key(Pool *pool, const Object *definition)
{
    if (definition->kind != KIND_WORKLOAD_KIND)
        return key_of_runtime(pool, definition->kind_name, definition->ns, definition->name);
    const WorkloadKind *kind = definition->spec;
    return key_of_kind(pool, kind->group, kind->kind);
}

static Sym key_of_reference(Pool *pool, const Value *train_job, const char *ns)
{
    const char *kind_name = text_at(train_job, "spec.runtimeRef.kind");
    const char *name = text_at(train_job, "spec.runtimeRef.name");
    kind_name = kind_name && *kind_name ? kind_name : CLUSTER_RUNTIME;
    bool is_known = word_position(kind_name, CLUSTER_RUNTIME " " NAMESPACED_RUNTIME) >= 0;
    return is_known && name && *name ? key_of_runtime(pool, kind_name, ns, name) : NULL;
}

Sym definition_key_in(Pool *pool, const Value *manifest)
{
    const KindInfo *info = kind_find(text_at(manifest, "apiVersion"), text_at(manifest, "kind"));
    const char *name = text_at(manifest, "metadata.name");
    const char *group = text_at(manifest, "spec.group"), *taught = text_at(manifest, "spec.kind");
    if (info && info->kind == KIND_TRAINING_RUNTIME && name)
        return key_of_runtime(pool, info->name, text_at(manifest, "metadata.namespace"), name);
    return info && info->kind == KIND_WORKLOAD_KIND && group && taught
               ? key_of_kind(pool, group, taught)
               : NULL;
}

Sym definition_key_for(Pool *pool, const Value *manifest)
{
    const char *api_version = value_text(value_get(manifest, "apiVersion"));
    const char *name = value_text(value_get(manifest, "kind"));
    if (!name || !api_version || !api_version_is_custom(api_version))
        return NULL;
    if (g_str_equal(name, "TrainJob") && kind_find(api_version, name))
        return key_of_reference(pool, manifest, text_at(manifest, "metadata.namespace"));
    return kind_can_be_taught(api_version, name) ? key_of_kind(pool, api_version, name) : NULL;
}

/* Returns the one of this member that was there. */
static const Object *replace(Decoder *decoder, const Object *model, const Object *definition)
{
    GHashTable *known = decoder_state(decoder)->definitions;
    Sym key = definition_key(decoder->pool, model);
    GPtrArray *all = g_hash_table_lookup(known, key);
    if (!all)
        g_hash_table_insert(known, (void *)key, all = g_ptr_array_new());
    const Object *before = NULL;
    for (guint i = 0; i < all->len && !before; i++)
        if (((const Object *)all->pdata[i])->cluster == model->cluster)
            before = g_ptr_array_remove_index(all, i);
    if (definition)
        g_ptr_array_add(all, (void *)definition);
    if (all->len == 0)
        g_hash_table_remove(known, key);
    return before;
}

static void change(Decoder *decoder, const Object *model, const Object *definition)
{
    Lesson lesson = {replace(decoder, model, definition), definition};
    if (decoder->state->lessons && lesson.before != lesson.after)
        g_array_append_val(decoder->state->lessons, lesson);
}

/* Of Object, in no order. */
static GPtrArray *all_of_kind(Decoder *decoder, Kind kind)
{
    GPtrArray *found = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, decoder_state(decoder)->definitions);
    for (void *of_key; g_hash_table_iter_next(&each, NULL, &of_key);)
        FOR_EACH (definition, objects_in(of_key))
            if ((*definition)->kind == kind)
                g_ptr_array_add(found, (void *)*definition);
    return found;
}

void definitions_learn(Decoder *decoder, const Object *definition)
{
    if (definition->kind == KIND_WORKLOAD_KIND) { /* it may have taught another kind before */
        g_autoptr(GPtrArray) all = all_of_kind(decoder, KIND_WORKLOAD_KIND);
        FOR_EACH (other, objects_in(all))
            if ((*other)->name == definition->name)
                change(decoder, *other, NULL);
    }
    change(decoder, definition, definition);
}

void definitions_forget(Decoder *decoder, const Object *definition)
{
    change(decoder, definition, NULL);
}

Lessons *definitions_begin_reading(Decoder *decoder)
{
    Lessons *outer = decoder_state(decoder)->lessons;
    decoder->state->lessons = g_array_new(FALSE, FALSE, sizeof(Lesson));
    return outer;
}

void definitions_end_reading(Decoder *decoder, Lessons *outer)
{
    g_autoptr(GArray) lessons = decoder->state->lessons;
    decoder->state->lessons = outer;
    for (guint i = lessons->len; i-- > 0;) {
        Lesson lesson = g_array_index(lessons, Lesson, i);
        replace(decoder, lesson.before ? lesson.before : lesson.after, lesson.before);
    }
    if (!outer)
        g_hash_table_remove_all(decoder->state->foreseen);
}

void definitions_foresee(Decoder *decoder, Sym key)
{
    g_hash_table_add(decoder_state(decoder)->foreseen, (void *)key);
}

bool definitions_are_foreseen(Decoder *decoder, Sym key)
{
    return g_hash_table_contains(decoder_state(decoder)->foreseen, key);
}

void definitions_doubt(Decoder *decoder, const Target *patched)
{
    g_autoptr(GPtrArray) all = all_of_kind(decoder, patched->kind);
    FOR_EACH (definition, objects_in(all)) {
        if (!target_names(patched, *definition))
            continue;
        definitions_forget(decoder, *definition);
        definitions_foresee(decoder, definition_key(decoder->pool, *definition));
    }
}

const char *definitions_conflict(Decoder *decoder, const Object *definition)
{
    if (definition->kind != KIND_WORKLOAD_KIND)
        return NULL;
    Sym key = definition_key(decoder->pool, definition);
    const Object *other = definitions_find(decoder, key, NULL);
    return other && other->name != definition->name
               ? pool_sym_printf(decoder->pool,
                                 "spec.kind: Duplicate value: WorkloadKind %s teaches %s already",
                                 other->name, key)
               : NULL;
}

const Object *definitions_find(Decoder *decoder, Sym key, Sym cluster)
{
    if (decoder->pinned)
        FOR_EACH (pinned, *decoder->pinned)
            if (definition_key(decoder->pool, *pinned) == key)
                return *pinned;
    const GPtrArray *all = g_hash_table_lookup(decoder_state(decoder)->definitions, key);
    const Object *found = NULL;
    for (guint i = 0; all && i < all->len; i++) {
        const Object *definition = all->pdata[i];
        if (definition->cluster == cluster)
            return definition;
        if (!found || g_strcmp0(definition->cluster, found->cluster) < 0)
            found = definition;
    }
    return found;
}

static void remember(Pool *pool, Frame *frame, const Object *definition)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    if (frame->definitions)
        FOR_EACH (other, *frame->definitions)
            if (*other != definition)
                g_ptr_array_add(all, (void *)*other);
    g_ptr_array_add(all, (void *)definition);
    ObjectList list = LIST_SHARE(pool, (const ObjectRef *)all->pdata, all->len);
    frame->definitions = POOL_SHARE(pool, &list);
}

/* An AppWrapper depends on all that its components do. */
void definitions_remember(Decoder *decoder, const Object *definition)
{
    for (Frame *frame = decoder->state->frame; frame; frame = frame->outer)
        if (frame->object->kind == KIND_WORKLOAD)
            remember(decoder->pool, frame, definition);
}

const Object *definitions_use(Decoder *decoder, Sym key, Sym cluster)
{
    const Object *definition = definitions_find(decoder, key, cluster);
    if (definition)
        definitions_remember(decoder, definition);
    return definition;
}

const Object *definitions_use_runtime(Decoder *decoder, const Value *train_job,
                                      const Object *object)
{
    Sym key = key_of_reference(decoder->pool, train_job, object->ns);
    const Object *runtime = key ? definitions_use(decoder, key, object->cluster) : NULL;
    if (key && !runtime)
        field_error(decoder, value_at(train_job, "spec.runtimeRef"), "name",
                    "%.400s was not found: it must be there before the TrainJob, or come with it",
                    key);
    return runtime;
}

static bool is_scalable(const WorkloadKind *kind)
{
    const PodSetRule *rule = kind->pod_sets.at;
    return kind->pod_sets.count == 1 && !rule->each && g_strcmp0(rule->count, "spec.replicas") == 0;
}

static const KindInfo *info_of(Decoder *decoder, const WorkloadKind *kind)
{
    KindInfo *info = g_hash_table_lookup(decoder->state->taught, kind);
    if (info)
        return info;
    info = ARENA_NEW(pool_arena(decoder->pool), KindInfo, 1);
    *info = (KindInfo){.kind = KIND_WORKLOAD,
                       .name = kind->kind,
                       .group = kind->group,
                       .versions = "v1",
                       .plural = kind_guess_plural(decoder->pool, kind->kind),
                       .short_names = "",
                       .traits = TRAIT_TAUGHT | TRAIT_NAMESPACED | TRAIT_IN_MEMBERS |
                                 (is_scalable(kind) ? TRAIT_SCALABLE : 0),
                       .decode = decode_taught};
    g_hash_table_insert(decoder->state->taught, (void *)kind, info);
    return info;
}

const KindInfo *definitions_find_kind(Decoder *decoder, const char *api_version, const char *name)
{
    const KindInfo *built_in = kind_find(api_version, name);
    if (built_in || !api_version || !name || !api_version_is_custom(api_version))
        return built_in;
    const Object *definition =
        definitions_find(decoder, key_of_kind(decoder->pool, api_version, name), NULL);
    return definition ? info_of(decoder, definition->spec) : NULL;
}

static int by_name_and_group(const void *left, const void *right)
{
    const KindInfo *a = left, *b = right;
    return a->name != b->name ? strcmp(a->name, b->name) : strcmp(a->group, b->group);
}

GArray *definitions_taught_kinds(Decoder *decoder)
{
    g_autoptr(GPtrArray) all = all_of_kind(decoder, KIND_WORKLOAD_KIND);
    GArray *kinds = g_array_new(FALSE, FALSE, sizeof(KindInfo));
    FOR_EACH (definition, objects_in(all))
        g_array_append_vals(kinds, info_of(decoder, (*definition)->spec), 1);
    g_array_sort(kinds, by_name_and_group);
    return kinds;
}
