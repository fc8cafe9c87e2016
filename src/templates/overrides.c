/* overrides.c - apply override policies to a workload's manifest, and decode the result. */
#include "templates/overrides.h"

#include "document/doc.h"
#include "document/patch.h"
#include "document/reader.h"
#include "manifest/fields/fields.h"
#include "manifest/kubernetes/source.h"
#include "model/override_policy.h"
#include "templates/stored_fields.h"
#include "util/error.h"

#include <string.h>

typedef struct {
    const Object *policy;
    int rank;
} Match;

typedef struct {
    Arena *arena;
    Value *source;
    bool trimmed; /* the source may lack fields that berth does not read */
    const Object *result;
} Copy;

/* Later ones win: cluster-wide policies come first, then the less specific, then by name. */
static int by_application(const void *left, const void *right)
{
    const Match *a = left, *b = right;
    if (a->policy->kind != b->policy->kind)
        return a->policy->kind == KIND_CLUSTER_OVERRIDE_POLICY ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : policies_compare(a->policy, b->policy);
}

int override_policy_rank(const Object *policy, const Object *workload)
{
    const OverridePolicy *spec = policy->spec;
    if (policy->ns && policy->ns != workload->ns)
        return 0;
    return spec->selectors.count ? resource_selectors_rank(spec->selectors, workload) : 1;
}

/* 0 if the policy changes nothing of this workload in this member. */
static int rank_of(const Object *policy, const Object *workload, const Cluster *cluster)
{
    const OverridePolicy *spec = policy->spec;
    int rank = override_policy_rank(policy, workload);
    for (size_t i = 0; rank > 0 && i < spec->rules.count; i++)
        if (cluster_affinity_matches(spec->rules.at[i].clusters, cluster))
            return rank;
    return 0;
}

static void set_text(Arena *arena, Value *scalar, const char *text)
{
    scalar->length = (uint32_t)strlen(text);
    scalar->text = arena_text(arena, text, scalar->length);
}

static void split_image(const char *image, char *parts[3])
{
    size_t host = strcspn(image, "/");
    bool has_host =
        image[host] && (strcspn(image, ".:") < host || g_str_has_prefix(image, "localhost/"));
    const char *repository = has_host ? image + host + 1 : image;
    size_t length = strcspn(repository, ":@");
    parts[IMAGE_REGISTRY] = g_strndup(image, has_host ? host : 0);
    parts[IMAGE_REPOSITORY] = g_strndup(repository, length);
    parts[IMAGE_TAG] = g_strdup(repository + length + (repository[length] != '\0'));
}

static void override_image(Arena *arena, Value *image, const Overrider *overrider)
{
    if (!value_is(image, VALUE_STRING))
        return;
    char *parts[3];
    split_image(image->text, parts);
    g_autofree char *old = parts[overrider->component];
    parts[overrider->component] =
        g_strconcat(overrider->op == OVERRIDE_ADD ? old : "",
                    overrider->op == OVERRIDE_REMOVE ? "" : overrider->value, NULL);

    const char *tag = parts[IMAGE_TAG];
    bool is_digest = strchr(tag, ':') && !strchr(tag, '@');
    g_autofree char *text = g_strconcat(parts[IMAGE_REGISTRY], *parts[IMAGE_REGISTRY] ? "/" : "",
                                        parts[IMAGE_REPOSITORY],
                                        is_digest ? "@"
                                        : *tag    ? ":"
                                                  : "",
                                        tag, NULL);
    set_text(arena, image, text);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
}

/* Karmada knows where the containers are only in Kubernetes' own kinds. */
static Value *containers_of(Value *source)
{
    const char *api_version = text_at(source, "apiVersion");
    if (api_version && api_version_is_custom(api_version))
        return NULL;
    Value *containers = value_at(source, "spec.template.spec.containers");
    return containers ? containers : value_at(source, "spec.containers");
}

static bool override_images(Copy *copy, const Overrider *overrider, GError **error)
{
    Value *containers = overrider->target ? NULL : containers_of(copy->source);
    VALUE_FOR_EACH (container, containers)
        override_image(copy->arena, value_get(container, "image"), overrider);
    if (!overrider->target)
        return true;
    Value *image = stored_field(copy->arena, copy->source, overrider->target);
    override_image(copy->arena, image, overrider);
    return value_is(image, VALUE_STRING) || copy->trimmed ||
           refuse(error, ERROR_INVALID, "path %s has no image", overrider->target);
}

static void override_words(Copy *copy, const char *field, const Overrider *overrider)
{
    const Value *words = read_json(copy->arena, overrider->value);
    Value *containers = containers_of(copy->source);
    VALUE_FOR_EACH (container, containers) {
        if (!text_is(container, "name", overrider->target))
            continue;
        Value *result = value_new(copy->arena, VALUE_LIST);
        VALUE_FOR_EACH (word, value_get(container, field))
            if (overrider->op != OVERRIDE_REMOVE || !value_contains(words, word))
                value_append(result, value_copy(copy->arena, word));
        VALUE_FOR_EACH (word, overrider->op == OVERRIDE_ADD ? words : NULL)
            value_append(result, value_copy(copy->arena, word));
        value_set(container, field, result);
    }
}

static void override_entry(Copy *copy, const char *field, const Overrider *overrider)
{
    Value *metadata = value_ensure_map(copy->arena, copy->source, "metadata");
    Value *old = value_get(value_get(metadata, field), overrider->target);
    if (overrider->op == OVERRIDE_REMOVE && old)
        value_remove(old);
    else if (overrider->op == OVERRIDE_ADD || old)
        value_set(value_ensure_map(copy->arena, metadata, field), overrider->target,
                  value_new_string(copy->arena, overrider->value));
}

static bool override_plaintext(Copy *copy, const Overrider *overrider, GError **error)
{
    static const char *const operators[] = {"add", "remove", "replace"};
    Arena *arena = copy->arena;
    stored_field(arena, copy->source, overrider->target);
    Value *operations = value_new(arena, VALUE_LIST);
    Value *operation = value_append(operations, value_new(arena, VALUE_MAP));
    Value *value = read_json(arena, overrider->value);
    value_set(operation, "op", value_new_string(arena, operators[overrider->op]));
    value_set(operation, "path", value_new_string(arena, overrider->target));
    value_set(operation, "value", value ? value : value_new(arena, VALUE_NULL));
    Value *patched = patch_json(arena, copy->source, operations, copy->trimmed ? NULL : error);
    if (patched)
        copy->source = patched;
    /* What a trimmed source lacks cannot bear on placement, so neither can a change to it. */
    return patched || copy->trimmed;
}

static bool apply_overrider(Copy *copy, const Overrider *overrider, GError **error)
{
    switch (overrider->kind) {
    case OVERRIDER_IMAGE:
        return override_images(copy, overrider, error);
    case OVERRIDER_PLAINTEXT:
        return override_plaintext(copy, overrider, error);
    case OVERRIDER_COMMAND:
    case OVERRIDER_ARGS:
        override_words(copy, overrider->kind == OVERRIDER_ARGS ? "args" : "command", overrider);
        return true;
    default:
        override_entry(copy, overrider->kind == OVERRIDER_LABEL ? "labels" : "annotations",
                       overrider);
        return true;
    }
}

static bool apply_rule(Copy *copy, const OverrideRule *rule, GError **error)
{
    FOR_EACH (overrider, rule->overriders)
        if (!apply_overrider(copy, overrider, error))
            return false;
    return true;
}

static void decode_copy(Decoder *decoder, void *context)
{
    Copy *copy = context;
    copy->result = decode_object(decoder, copy->source);
}

/* NULL, or why the copy is not a valid version of the workload. */
static const char *decode_in_place_of(Decoder *decoder, Copy *copy, const Object *workload)
{
    Sym cluster = decoder->cluster, file = decoder->file;
    decoder->cluster = workload->cluster;
    decoder->file = workload->place.file;
    decoder->origin = workload->place;
    decoder->pinned = workload->definitions;
    const char *refusal = fields_try(decoder, decode_copy, copy);
    decoder->cluster = cluster;
    decoder->file = file;
    decoder->origin = (Place){0};
    decoder->pinned = NULL;
    if (!refusal && (!copy->result || copy->result->kind != workload->kind ||
                     copy->result->kind_name != workload->kind_name))
        return "it is no longer of the same kind";
    return refusal;
}

static Overridden failed(Decoder *decoder, const Object *policy, const Object *workload,
                         const Cluster *cluster, const char *why)
{
    g_autofree char *cause = g_strdup_printf("override by " OBJECT_FORMAT, OBJECT_ARGS(policy));
    problems_warn(decoder->problems, cause, policy->place,
                  OBJECT_FORMAT ": cannot be applied to " OBJECT_FORMAT
                                ", so that is not sent to %s: %s",
                  OBJECT_ARGS(policy), OBJECT_ARGS(workload), cluster->name, why);
    return (Overridden){workload,
                        pool_sym_printf(decoder->pool, OBJECT_FORMAT " cannot be applied: %s",
                                        OBJECT_ARGS(policy), why)};
}

static Overridden apply_matches(Decoder *decoder, const GArray *matches, const Object *workload,
                                const Cluster *cluster)
{
    g_autoptr(Arena) arena = arena_new();
    Copy copy = {.arena = arena,
                 .source = object_source(arena, workload),
                 .trimmed = workload->uid && !decoder->keeps_everything &&
                            (workload->kind == KIND_POD || workload->kind == KIND_REPLICA_SET)};
    const Object *policy = g_array_index(matches, Match, 0).policy;
    for (guint i = 0; i < matches->len; i++) {
        policy = g_array_index(matches, Match, i).policy;
        const OverridePolicy *spec = policy->spec;
        g_autoptr(GError) error = NULL;
        FOR_EACH (rule, spec->rules)
            if (cluster_affinity_matches(rule->clusters, cluster) &&
                !apply_rule(&copy, rule, &error))
                return failed(decoder, policy, workload, cluster, error->message);
    }
    const char *refusal = decode_in_place_of(decoder, &copy, workload);
    return refusal ? failed(decoder, policy, workload, cluster, refusal)
                   : (Overridden){copy.result, NULL};
}

Overridden overrides_apply(Decoder *decoder, ObjectList policies, const Object *workload,
                           const Cluster *cluster)
{
    g_autoptr(GArray) matches = NULL;
    FOR_EACH (policy, policies) {
        Match match = {*policy, rank_of(*policy, workload, cluster)};
        if (match.rank == 0)
            continue;
        if (!matches)
            matches = g_array_new(FALSE, FALSE, sizeof match);
        g_array_append_val(matches, match);
    }
    if (!matches)
        return (Overridden){workload, NULL};
    g_array_sort(matches, by_application);
    return apply_matches(decoder, matches, workload, cluster);
}

bool overrides_rules_in(ObjectList policies, const Cluster *cluster, uint64_t *rules)
{
    unsigned count = 0;
    *rules = 0;
    FOR_EACH (policy, policies) {
        FOR_EACH (rule, ((const OverridePolicy *)(*policy)->spec)->rules) {
            if (count == 64)
                return false;
            *rules |= (uint64_t)cluster_affinity_matches(rule->clusters, cluster) << count++;
        }
    }
    return true;
}

static bool sets_replicas(const OverrideRule *rule, const Object *workload)
{
    const char *path = workload->kind == KIND_JOB ? "/spec/parallelism" : "/spec/replicas";
    FOR_EACH (overrider, rule->overriders)
        if (overrider->kind == OVERRIDER_PLAINTEXT && strcmp(overrider->target, path) == 0)
            return true;
    return false;
}

bool overrides_set_replicas(ObjectList policies, const Object *workload, const Cluster *cluster)
{
    FOR_EACH (policy, policies)
        FOR_EACH (rule, ((const OverridePolicy *)(*policy)->spec)->rules)
            if (sets_replicas(rule, workload) &&
                cluster_affinity_matches(rule->clusters, cluster) &&
                rank_of(*policy, workload, cluster) > 0)
                return true;
    return false;
}
