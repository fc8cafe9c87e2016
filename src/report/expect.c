#include "report/expect.h"

#include "document/reader.h"
#include "manifest/fields/quantity.h"
#include "report/result_json.h"
#include "util/error.h"
#include "util/text.h"

#include <string.h>

typedef struct {
    Engine *engine;
    const Command *expect;
    Arena *arena;
    GString *failures;
} Judge;

G_GNUC_PRINTF(2, 3) static void fail(Judge *judge, const char *format, ...)
{
    if (judge->failures->len)
        g_string_append(judge->failures, "; ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(judge->failures, format, arguments);
    va_end(arguments);
}

static bool is_named(const Value *field, const char *key)
{
    return g_strcmp0(field->key, key) == 0;
}

static bool is_empty(const Value *value)
{
    return value->type == VALUE_NULL || (value->type >= VALUE_STRING && value->length == 0);
}

static bool is_time(const Value *field)
{
    return field->key && (g_str_has_suffix(field->key, "At") || is_named(field, "lostSeconds") ||
                          (field->parent && (is_named(field->parent, "wait") ||
                                             is_named(field->parent, "progress"))));
}

static size_t occurrences(const Value *list, const Value *item)
{
    size_t count = 0;
    VALUE_FOR_EACH (other, list)
        count += value_equal(other, item);
    return count;
}

static bool lists_match(const Value *wanted, const Value *got)
{
    if (wanted->length != got->length)
        return false;
    VALUE_FOR_EACH (item, wanted)
        if (occurrences(wanted, item) != occurrences(got, item))
            return false;
    return true;
}

static bool read_amount(const Value *field, int64_t *amount)
{
    Quantity quantity;
    if (!value_text(field) || !quantity_parse(field->text, &quantity))
        return false;
    *amount = quantity_amount(is_named(field, SYM_CPU) ? SYM_CPU : NULL, quantity);
    return true;
}

/* Those that are wanted may be quantities, as in a manifest. */
static bool requests_match(const Value *wanted, const Value *got)
{
    int64_t wanted_amount, got_amount;
    VALUE_FOR_EACH (request, wanted)
        if (!read_amount(request, &wanted_amount) ||
            !read_amount(value_get(got, request->key), &got_amount) || wanted_amount != got_amount)
            return false;
    return wanted->length == got->length;
}

static bool matches(const Value *wanted, const Value *got)
{
    const char *text = value_text(wanted);
    if (text && got->type == VALUE_STRING)
        return is_named(got, "message") ? strstr(got->text, text) != NULL
                                        : !strcmp(got->text, text);
    if (is_empty(wanted))
        return is_empty(got);
    if (wanted->type == VALUE_LIST && got->type == VALUE_LIST)
        return lists_match(wanted, got);
    if (wanted->type == VALUE_MAP && is_named(got, "requests"))
        return requests_match(wanted, got);
    Time wanted_time, got_time;
    if (wanted->type == VALUE_STRING && got->type == VALUE_NUMBER && is_time(got))
        return duration_parse(text, &wanted_time) && duration_parse(got->text, &got_time) &&
               wanted_time == got_time;
    return value_equal(wanted, got);
}

static void fail_unknown(Judge *judge, const char *path, const Value *wanted, const Value *result)
{
    Guess guess = {.word = wanted->key};
    VALUE_FOR_EACH (field, result)
        guess_offer(&guess, field->key);
    fail(judge, "%s%s: the result has no such field", path, wanted->key);
    if (guess.best)
        g_string_append_printf(judge->failures, " (did you mean %s?)", guess.best);
}

/* With `in_part`, maps inside are compared only where they are given. */
static void compare_field(Judge *judge, const char *path, const Value *wanted, const Value *result,
                          bool in_part)
{
    const Value *got = value_get(result, wanted->key);
    if (!got && result->key && g_str_has_suffix(result->key, "ByResource"))
        got = value_new_integer(judge->arena, 0);
    if (!got) {
        fail_unknown(judge, path, wanted, result);
    } else if (in_part && wanted->type == VALUE_MAP && got->type == VALUE_MAP) {
        g_autofree char *inner = g_strconcat(path, wanted->key, ".", NULL);
        VALUE_FOR_EACH (field, wanted)
            compare_field(judge, inner, field, got, true);
    } else if (!matches(wanted, got)) {
        g_autofree char *wanted_text = value_to_json(wanted), *got_text = value_to_json(got);
        fail(judge, "%s%s: wanted %s%s, got %s", path, wanted->key,
             is_named(got, "message") ? "it to contain " : "", wanted_text, got_text);
    }
}

static const Value *find_pod_set(const Value *sets, const Value *name)
{
    VALUE_FOR_EACH (set, sets)
        if (!g_strcmp0(value_text(value_get(set, "name")), value_text(name)))
            return set;
    return NULL;
}

/* Each is found by its name or else by its place, and is compared in the fields that are given. */
static void compare_pod_sets(Judge *judge, const char *path, const Value *wanted, const Value *got)
{
    const Value *at_place = got->first;
    VALUE_FOR_EACH (set, wanted) {
        const Value *namesake = find_pod_set(got, value_get(set, "name"));
        const Value *result = namesake ? namesake : at_place;
        g_autofree char *inner =
            g_strconcat(path, "pod set ", value_get(result, "name")->text, ": ", NULL);
        VALUE_FOR_EACH (field, set)
            compare_field(judge, inner, field, result, false);
        at_place = at_place->next;
    }
}

static Value *read_back(Judge *judge, JsonWriter *json)
{
    Value *value = read_json(judge->arena, json->out->str);
    g_string_free(json->out, TRUE);
    return value;
}

static void default_to_zero(Arena *arena, Value *map, const char *key)
{
    if (!value_get(map, key))
        value_set(map, key, value_new_integer(arena, 0));
}

static void judge_summary(Judge *judge, const Value *wanted)
{
    JsonWriter json = {.out = g_string_new(NULL)};
    json_begin_object(&json, NULL);
    json_summary(&json, "summary", judge->engine);
    json_end_object(&json);
    Value *result = read_back(judge, &json), *summary = value_get(result, "summary");
    for (BindingState state = 0; state < BINDING_STATE_COUNT; state++)
        default_to_zero(judge->arena, value_get(summary, "bindings"), binding_state_name(state));
    for (PodState state = 0; state < POD_STATE_COUNT; state++)
        default_to_zero(judge->arena, value_get(summary, "pods"), pod_state_name(state));
    default_to_zero(judge->arena, summary, "stranded");
    compare_field(judge, "", wanted, result, true);
}

static Value *find_result(Judge *judge, const Value *subject, const char *cluster, GError **error)
{
    Engine *engine = judge->engine;
    bool of_pod = is_named(subject, "pod");
    const char *name = of_pod ? subject->text : judge->expect->binding;
    const Pod *pod = of_pod ? engine_find_pod(engine, name, cluster, error) : NULL;
    const Binding *binding = of_pod ? NULL : engine_find_binding(engine, name, cluster, error);
    if (!pod && !binding)
        return NULL;
    JsonWriter json = {.out = g_string_new(NULL)};
    if (pod)
        json_pod(&json, NULL, engine, pod, judge->arena);
    else
        json_binding(&json, NULL, engine, binding, judge->arena);
    return read_back(judge, &json);
}

/* The field `cluster` is compared like any other, and also tells namesakes apart. */
static void judge_subject(Judge *judge, const Value *subject)
{
    const Value *fields = judge->expect->fields;
    const char *cluster = value_text(value_get(fields, "cluster"));
    g_autoptr(GError) error = NULL;
    Value *result = find_result(judge, subject, judge->expect->target.cluster, &error);
    if (cluster && g_error_matches(error, BERTH_ERROR, ERROR_CONFLICT)) {
        g_clear_error(&error);
        result = find_result(judge, subject, cluster, &error);
    }
    if (!result) {
        fail(judge, "%s", error->message);
        return;
    }
    g_autofree char *path = g_strdup_printf("%s %s: ", subject->key, subject->text);
    const Value *sets = value_get(result, "podSets");
    VALUE_FOR_EACH (field, fields) {
        if (sets && is_named(field, "podSets") && field->length == sets->length)
            compare_pod_sets(judge, path, field, sets);
        else if (field != subject && !is_named(field, "summary"))
            compare_field(judge, path, field, result, is_named(field, "progress"));
    }
}

char *expect_judge(Engine *engine, const Command *expect, G_GNUC_UNUSED void *context)
{
    g_autoptr(Arena) arena = arena_new();
    Judge judge = {engine, expect, arena, g_string_new(NULL)};
    const Value *summary = value_get(expect->fields, "summary");
    const Value *subject = value_get(expect->fields, "pod");
    if (!subject)
        subject = value_get(expect->fields, "binding");

    if (summary)
        judge_summary(&judge, summary);
    if (value_text(subject))
        judge_subject(&judge, subject);
    else if (!summary || expect->fields->length > 1)
        fail(&judge, "an expectation needs the name of a binding or a pod, or else only a summary");
    return g_string_free(judge.failures, judge.failures->len == 0);
}
