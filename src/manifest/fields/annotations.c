/* annotations.c - annotations: berth's own are read, with or without quotes, as is Karmada's claim;
 * the rest are checked. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "util/numbers.h"

#include <string.h>

#define PREFIX "berth.sim/"
#define MOST_CPU_USED (INT64_C(1) << 48) /* so that its percentages cannot overflow */
#define CLAIM "propagationpolicy.karmada.io/"

typedef enum {
    ANNOTATION_CPU_USED,
    ANNOTATION_ARRIVE_AT,
    ANNOTATION_DELETE_AT,
    ANNOTATION_COPIES,
    ANNOTATION_ARRIVE_EVERY,
    ANNOTATION_RUN_FOR,
    ANNOTATION_READY_AFTER,
    ANNOTATION_SUSPEND,
    ANNOTATION_ADMISSION_CHECKS,
    ANNOTATION_STORAGE_USED,
    ANNOTATION_FEATURE_GATES,
    ANNOTATION_KUBELET,
    ANNOTATION_GANG,
    ANNOTATION_CHECKPOINT_EVERY,
} Annotation;

static const char annotation_names[] =
    "cpu-used arrive-at delete-at copies arrive-every run-for ready-after suspend "
    "admission-checks storage-used feature-gates kubelet gang checkpoint-every";

static const Annotations no_notes = {
    .delete_at = NEVER, .run_for = NEVER, .ready_after = NO_TIME, .copies = -1, .cpu_used = -1};

static bool applies(Annotation annotation, Kind kind)
{
    switch (annotation) {
    case ANNOTATION_ARRIVE_AT:
    case ANNOTATION_DELETE_AT:
        return kind != KIND_COUNT && kind != KIND_SCENARIO && kind != KIND_TRACE;
    case ANNOTATION_COPIES:
    case ANNOTATION_ARRIVE_EVERY:
        return applies(ANNOTATION_ARRIVE_AT, kind) && kind != KIND_KARMADA;
    case ANNOTATION_CPU_USED:
        return kind_is_replicated(kind);
    case ANNOTATION_FEATURE_GATES:
        return kind == KIND_CLUSTER;
    case ANNOTATION_KUBELET:
        return kind == KIND_NODE;
    case ANNOTATION_GANG:
        return kind == KIND_JOB;
    default:
        return (annotation == ANNOTATION_READY_AFTER && kind == KIND_COUNT) ||
               kind_is_workload(kind) || kind == KIND_RESOURCE_BINDING || kind == KIND_KARMADA;
    }
}

static Syms read_checks(Decoder *decoder, Value *entry)
{
    const char *text = field_text(decoder, entry, NULL);
    g_auto(GStrv) names = g_strsplit(text ? text : "", ",", -1);
    Sym *checks = SCRATCH_NEW(decoder, Sym, g_strv_length(names));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    for (char **name = names; *name; name++) {
        Sym check = pool_sym(decoder->pool, g_strstrip(*name));
        if (check == SYM_EMPTY || !g_hash_table_add(seen, (void *)check))
            continue;
        if (name_fault(NAME_SUBDOMAIN, check))
            field_invalid(decoder, entry, NULL, "must be names of checks, separated by commas");
        checks[count++] = check;
    }
    return (Syms)LIST_SHARE(decoder->pool, checks, count);
}

static Time read_ready_after(Decoder *decoder, Value *entry)
{
    bool is_never = value_text(entry) && g_ascii_strcasecmp(value_text(entry), "never") == 0;
    return is_never && field_text(decoder, entry, NULL)
               ? NEVER
               : field_duration(decoder, entry, NULL, NO_TIME);
}

/* This follows GetDeletionCostFromPodAnnotations. */
static int64_t read_deletion_cost(Decoder *decoder, Value *map)
{
    const char *text = value_is(value_get(map, DELETION_COST), VALUE_STRING)
                           ? field_text(decoder, map, DELETION_COST)
                           : NULL;
    gint64 cost = 0;
    if (text && (text[0] == '+' || (text[0] == '0' && text[1]) ||
                 !g_ascii_string_to_signed(text, 10, INT32_MIN, INT32_MAX, &cost, NULL)))
        field_invalid(decoder, map, DELETION_COST, "must be a 32bit integer");
    return cost;
}

static void read_annotation(Decoder *decoder, Value *entry, Annotation annotation,
                            Annotations *annotations)
{
    switch (annotation) {
    case ANNOTATION_CPU_USED:
        annotations->cpu_used =
            lesser(field_amount(decoder, entry, NULL, SYM_CPU, -1), MOST_CPU_USED);
        break;
    case ANNOTATION_ARRIVE_AT:
        annotations->arrive_at = field_duration(decoder, entry, NULL, 0);
        break;
    case ANNOTATION_DELETE_AT:
        annotations->delete_at = field_duration(decoder, entry, NULL, NEVER);
        break;
    case ANNOTATION_COPIES:
        annotations->copies =
            (int32_t)CLAMP(field_integer(decoder, entry, NULL, 0, INT64_MAX, -1), -1, INT32_MAX);
        break;
    case ANNOTATION_ARRIVE_EVERY:
        annotations->arrive_every = field_duration(decoder, entry, NULL, 0);
        break;
    case ANNOTATION_RUN_FOR:
        annotations->run_for = field_duration(decoder, entry, NULL, NEVER);
        break;
    case ANNOTATION_CHECKPOINT_EVERY:
        annotations->checkpoint_every = field_duration(decoder, entry, NULL, 0);
        break;
    case ANNOTATION_GANG: /* this leaves "true" or "false" for the Job's decoder */
        field_bool(decoder, entry, NULL, false);
        break;
    case ANNOTATION_READY_AFTER:
        annotations->ready_after = read_ready_after(decoder, entry);
        break;
    case ANNOTATION_SUSPEND:
        annotations->suspend = field_bool(decoder, entry, NULL, false);
        break;
    case ANNOTATION_ADMISSION_CHECKS:
        annotations->checks = read_checks(decoder, entry);
        break;
    case ANNOTATION_STORAGE_USED:
        annotations->storage_used = field_amount(decoder, entry, NULL, SYM_STORAGE, 0);
        break;
    case ANNOTATION_FEATURE_GATES:
    case ANNOTATION_KUBELET:
        field_text(decoder, entry, NULL);
        break;
    }
}

static void warn_unknown(Decoder *decoder, const Value *entry)
{
    const char *name = entry->key + strlen(PREFIX);
    Sym guess = nearest_word(decoder->pool, name, annotation_names);
    if (strcmp(entry->key, CLUSTER_LABEL) == 0)
        field_warn(decoder, entry->key, entry, NULL, "ignored: this is a label, not an annotation");
    else if (guess)
        field_warn(decoder, entry->key, entry, NULL,
                   "unknown annotation, ignored; did you mean \"" PREFIX "%s\"?", guess);
    else
        field_warn(decoder, entry->key, entry, NULL, "unknown annotation, ignored");
}

static void read_own(Decoder *decoder, Value *entry, Kind kind, Annotations *annotations)
{
    int annotation = word_position(entry->key + strlen(PREFIX), annotation_names);
    bool is_scalar = value_text(entry) != NULL, was_flexible = entry->flexible;
    entry->flexible = is_scalar;
    if (annotation < 0)
        warn_unknown(decoder, entry);
    else if (applies((Annotation)annotation, kind))
        read_annotation(decoder, entry, (Annotation)annotation, annotations);
    else if (kind == KIND_COUNT)
        field_warn(decoder, NULL, entry, NULL,
                   "has no effect in a template; move it to the object's own metadata");
    else if (kind == KIND_CRON_JOB && applies((Annotation)annotation, KIND_JOB))
        field_warn(decoder, NULL, entry, NULL,
                   "has no effect here; move it to spec.jobTemplate.metadata");
    else if (kind != KIND_OTHER)
        field_warn(decoder, entry->key, entry, NULL, "has no effect on this kind");
    /* Clients of the Kubernetes API take nothing but strings here. */
    entry->flexible = was_flexible;
    if (is_scalar)
        entry->type = VALUE_STRING;
}

static bool is_annotation_key(const char *key)
{
    if (!name_fault(NAME_QUALIFIED, key))
        return true;
    g_autofree char *lower = g_ascii_strdown(key, -1);
    return !name_fault(NAME_QUALIFIED, lower);
}

/* Users write berth.io/anything, berth/run-for or a bare run-for by mistake. */
static bool is_meant_for_berth(const char *key)
{
    const char *slash = strchr(key, '/');
    if (slash && !strstr(key, "berth"))
        return false;
    return g_str_has_prefix(key, "berth.") ||
           word_position(slash ? slash + 1 : key, annotation_names) >= 0;
}

/* The entry stays unread, so that a dump's annotations are not kept. */
static void check_foreign(Decoder *decoder, Value *entry)
{
    if (!is_annotation_key(entry->key))
        field_error(decoder, entry, NULL, "Invalid key: %s",
                    name_fault(NAME_QUALIFIED, entry->key));
    if (entry->type != VALUE_STRING)
        field_text(decoder, entry, NULL);
    const char *value = value_text(entry), *warning = NULL;
    if (value && *value)
        warning = key_warning(decoder, IN_ANNOTATIONS, pool_sym(decoder->pool, entry->key), value);
    if (is_meant_for_berth(entry->key))
        field_warn(decoder, NULL, entry, NULL, "ignored: berth's annotations begin with " PREFIX);
    else if (warning)
        field_warn(decoder, entry->key, entry, NULL, "%s", warning);
}

/* Karmada heeds a workload's claim only beside the policy's id. */
static void read_claim(Decoder *decoder, Value *metadata, Kind kind, Annotations *annotations)
{
    Value *map = value_get(metadata, "annotations");
    const Value *labels = value_get(metadata, "labels");
    bool is_record = kind == KIND_RESOURCE_BINDING;
    if (is_record || value_get(labels, CLAIM "permanent-id"))
        annotations->policy = field_sym(decoder, map, CLAIM "name");
    if (!annotations->policy && (is_record || value_get(labels, "cluster" CLAIM "permanent-id")))
        annotations->cluster_policy = field_sym(decoder, map, "cluster" CLAIM "name");
}

const Annotations *annotations_read(Decoder *decoder, Value *metadata, Kind kind)
{
    Value *map = field_map(decoder, metadata, "annotations");
    if (!map)
        return &no_notes;
    Annotations annotations = no_notes;
    VALUE_FOR_EACH (entry, map)
        if (strncmp(entry->key, PREFIX, strlen(PREFIX)) == 0)
            read_own(decoder, entry, kind, &annotations);
        else
            check_foreign(decoder, entry);
    if (kind == KIND_POD || kind == KIND_COUNT)
        annotations.deletion_cost = read_deletion_cost(decoder, map);
    if (kind_is_workload(kind) || kind == KIND_RESOURCE_BINDING)
        read_claim(decoder, metadata, kind, &annotations);
    if (annotations.arrive_every > 0 && annotations.copies < 0) {
        field_warn(decoder, NULL, map, PREFIX "arrive-every",
                   "has no effect without " PREFIX "copies");
        annotations.arrive_every = 0;
    }
    if (annotations.copies > 1 && annotations.copies <= MOST_PODS &&
        annotations.arrive_every >
            (LONGEST_TIME - annotations.arrive_at) / (annotations.copies - 1))
        field_invalid(decoder, map, PREFIX "arrive-every",
                      "the last copy would arrive after the limit of 1000 years");
    return annotations_share(decoder->pool, &annotations);
}

const Annotations *annotations_share(Pool *pool, const Annotations *annotations)
{
    return memcmp(annotations, &no_notes, sizeof *annotations) == 0 ? &no_notes
                                                                    : POOL_SHARE(pool, annotations);
}

static void write_annotation(Arena *arena, Value *metadata, const char *key, bool is_set,
                             const char *text)
{
    Value *old = value_get(value_get(metadata, "annotations"), key);
    if (is_set)
        value_set(value_ensure_map(arena, metadata, "annotations"), key,
                  value_new_string(arena, text));
    else if (old)
        value_remove(old);
}

static void write_time(Arena *arena, Value *metadata, const char *key, Time time, Time unset)
{
    write_annotation(arena, metadata, key, time != unset,
                     duration_text(time == unset ? 0 : time).text);
}

void annotations_write(Arena *arena, Value *metadata, const Annotations *annotations)
{
    g_autoptr(GString) checks = g_string_new(NULL);
    FOR_EACH (check, annotations->checks)
        g_string_append_printf(checks, "%s%s", checks->len > 0 ? "," : "", *check);
    write_time(arena, metadata, PREFIX "arrive-at", annotations->arrive_at, 0);
    write_time(arena, metadata, PREFIX "delete-at", annotations->delete_at, NEVER);
    write_time(arena, metadata, PREFIX "run-for", annotations->run_for, NEVER);
    write_time(arena, metadata, PREFIX "checkpoint-every", annotations->checkpoint_every, 0);
    if (annotations->ready_after == NEVER)
        write_annotation(arena, metadata, PREFIX "ready-after", true, "never");
    else
        write_time(arena, metadata, PREFIX "ready-after", annotations->ready_after, NO_TIME);
    write_annotation(arena, metadata, PREFIX "copies", false, NULL);
    write_annotation(arena, metadata, PREFIX "arrive-every", false, NULL);
    write_annotation(arena, metadata, PREFIX "suspend", annotations->suspend, "true");
    write_annotation(arena, metadata, PREFIX "admission-checks", checks->len > 0, checks->str);
    write_annotation(arena, metadata, PREFIX "storage-used", annotations->storage_used > 0,
                     amount_quantity(SYM_STORAGE, annotations->storage_used).text);
}
