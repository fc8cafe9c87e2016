#include "cli/compare/shards.h"

#include "document/reader.h"
#include "report/page.h"

#include <math.h>
#include <string.h>

enum { MISSING_LISTED = 10 };

bool shard_parse(const char *text, Shard *shard, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    guint64 index, count;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_RUNS, &count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, count - 1, &index, NULL))
        return refuse(error, ERROR_MALFORMED,
                      "--shard: \"%s\" is not I/N, with I from 0 to N-1 and N up to %d", text,
                      MOST_RUNS);
    *shard = (Shard){index, count};
    return true;
}

/* What all shards of a study have in common. */
static void write_study(JsonWriter *json, const Study *study)
{
    json_begin_object(json, "study");
    json_string(json, "version", PACKAGE_VERSION);
    json_begin_list(json, "vary");
    for (size_t i = 0; i < study->axes->len; i++) {
        const Axis *axis = study_axis(study, i);
        g_autoptr(GString) varied = g_string_new(axis->name);
        for (guint k = 0; k < axis->values->len; k++)
            g_string_append_printf(varied, "%c%s", k ? ',' : '=', (char *)axis->values->pdata[k]);
        json_string(json, NULL, varied->str);
    }
    json_end_list(json);
    json_integer(json, "seeds", (int64_t)study->seeds);
    json_integer(json, "firstSeed", study->first_seed);
    json_string(json, "input", study->digest);
    json_end_object(json);
}

void json_shard(JsonWriter *json, const Study *study, Shard shard)
{
    json_begin_object(json, NULL);
    write_study(json, study);
    json_integer(json, "shard", (int64_t)shard.index);
    json_integer(json, "shards", (int64_t)shard.count);
    json_begin_list(json, "runs");
    for (size_t run = shard.index; run < study_runs(study); run += shard.count) {
        const Outcome *outcome = &study->outcomes[run];
        json_begin_object(json, NULL);
        if (outcome->settings)
            json_raw(json, "settings", outcome->settings);
        json_begin_object(json, "figures");
        for (guint i = 0; i < outcome->figures->len; i++) {
            const Figure *figure = &g_array_index(outcome->figures, Figure, i);
            json_double(json, figure->name, figure->value);
        }
        json_end_object(json);
        json_end_object(json);
    }
    json_end_list(json);
    json_end_object(json);
}

typedef struct {
    Arena *arena;
    Study *study;
    const char *first_path;
    const Value *first_header;
    size_t count;
    const char **paths; /* by shard; NULL for those not seen yet */
} Merger;

static bool refuse_file(GError **error, const char *path)
{
    return refuse(error, ERROR_INVALID, "%s: not the whole output of `berth compare --shard`",
                  path);
}

static bool read_number(const Value *map, const char *key, int64_t least, int64_t most,
                        size_t *number)
{
    int64_t read;
    if (!value_integer(value_get(map, key), &read) || read < least || read > most)
        return false;
    *number = (size_t)read;
    return true;
}

static Study *read_study(const Value *header)
{
    const Value *vary = value_get(header, "vary");
    size_t seeds;
    int64_t first_seed;
    if (!value_is(vary, VALUE_LIST) || vary->length == 0 ||
        !read_number(header, "seeds", 1, MOST_RUNS, &seeds) ||
        !value_integer(value_get(header, "firstSeed"), &first_seed))
        return NULL;
    g_autoptr(GPtrArray) varied = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    VALUE_FOR_EACH (item, vary) {
        if (!value_is(item, VALUE_STRING))
            return NULL;
        g_ptr_array_add(varied, (void *)item->text);
    }
    Study *study = study_new((char *const *)varied->pdata, seeds, NULL);
    if (study)
        study->first_seed = first_seed;
    return study;
}

static bool read_outcome(Outcome *outcome, const Value *item, bool has_settings)
{
    const Value *figures = value_get(item, "figures"), *settings = value_get(item, "settings");
    if (!value_is(figures, VALUE_MAP) || (has_settings && !value_is(settings, VALUE_MAP)))
        return false;
    if (has_settings)
        outcome->settings = value_to_json(settings);
    VALUE_FOR_EACH (figure, figures) {
        double value = value_is(figure, VALUE_NUMBER) ? g_ascii_strtod(figure->text, NULL) : NAN;
        if (!isfinite(value))
            return false;
        outcome_add(outcome, figure->key, value);
    }
    return outcome->figures;
}

static bool read_runs(Study *study, Shard shard, const Value *runs)
{
    if (!value_is(runs, VALUE_LIST))
        return false;
    size_t run = shard.index;
    VALUE_FOR_EACH (item, runs) {
        if (run >= study_runs(study) ||
            !read_outcome(&study->outcomes[run], item, run % study->seeds == 0))
            return false;
        run += shard.count;
    }
    return run >= study_runs(study);
}

static bool check_same_study(const Merger *merger, const char *path, const Value *header,
                             size_t count, GError **error)
{
    static const struct {
        const char *key, *what;
    } parts[] = {{"version", "the version of berth"},
                 {"vary", "--vary"},
                 {"seeds", "--seeds"},
                 {"firstSeed", "the first seed"},
                 {"input", "the input or its settings"}};
    const char *difference = count == merger->count ? NULL : "the number of shards";
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && !difference; i++)
        if (!value_equal(value_get(header, parts[i].key),
                         value_get(merger->first_header, parts[i].key)))
            difference = parts[i].what;
    return !difference || refuse(error, ERROR_INVALID, "%s is of another study than %s: %s differs",
                                 path, merger->first_path, difference);
}

static bool merge_file(Merger *merger, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) failure = NULL;
    if (!g_file_get_contents(strcmp(path, "-") ? path : "/dev/stdin", &text, NULL, &failure))
        return refuse(error, ERROR_INVALID, "%s", failure->message);
    g_autoptr(Arena) arena = arena_new();
    const Value *root = read_json(arena, text), *header = value_get(root, "study");
    Shard shard;
    if (!read_number(root, "shards", 1, MOST_RUNS, &shard.count) ||
        !read_number(root, "shard", 0, (int64_t)shard.count - 1, &shard.index) ||
        (!merger->study && !(merger->study = read_study(header))))
        return refuse_file(error, path);
    if (!merger->paths) {
        merger->first_path = path;
        merger->first_header = value_copy(merger->arena, header);
        merger->count = shard.count;
        merger->paths = ARENA_NEW(merger->arena, const char *, shard.count);
    }
    if (!check_same_study(merger, path, header, shard.count, error))
        return false;
    if (merger->paths[shard.index])
        return refuse(error, ERROR_INVALID, "shard %zu/%zu is given twice: %s and %s", shard.index,
                      shard.count, merger->paths[shard.index], path);
    merger->paths[shard.index] = path;
    return read_runs(merger->study, shard, value_get(root, "runs")) || refuse_file(error, path);
}

static bool check_complete(const Merger *merger, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    int64_t missing = 0;
    for (size_t i = 0; i < merger->count; i++)
        if (!merger->paths[i] && ++missing <= MISSING_LISTED)
            phrase_add(list, "%zu/%zu", i, merger->count);
    return !missing ||
           refuse(error, ERROR_INVALID, "%s missing: %s%s", count_of(missing, "shard").text,
                  list->str, missing > MISSING_LISTED ? " and more" : "");
}

Study *shards_merge(const GArray *files, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    Merger merger = {.arena = arena};
    bool merged = true;
    for (guint i = 0; i < files->len && merged; i++)
        merged = merge_file(&merger, g_array_index(files, InputSource, i).path, error);
    if (merged && check_complete(&merger, error))
        return merger.study;
    study_free(merger.study);
    return NULL;
}
