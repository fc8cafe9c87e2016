#include "cli/compare/runner.h"

#include "cli/compare/figures.h"
#include "cli/terminal.h"
#include "report/expect.h"
#include "report/result_json.h"
#include "util/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    Study *study;
    const InputFlags *input;
    Shard shard;
    GHashTable *streams; /* path to GBytes: input that can be read only once */

    GMutex lock; /* guards the rest */
    GHashTable *warned;
    size_t next, done, failed_run;
    GError *failure;
} Runner;

/* One row's session, with all that it borrows. */
typedef struct {
    InputFlags flags;
    GPtrArray *settings;
    GString *warnings;
    Meter *meter;
    Session *session;
} Trial;

static void trial_clear(Trial *trial)
{
    session_free(trial->session);
    meter_free(trial->meter);
    g_string_free(trial->warnings, TRUE);
    g_ptr_array_unref(trial->settings);
    g_array_unref(trial->flags.sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static bool keep_if_stream(Runner *runner, const char *path, GError **error)
{
    struct stat status;
    bool is_stdin = strcmp(path, "-") == 0;
    if (g_hash_table_contains(runner->streams, path) ||
        !(is_stdin ||
          (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))))
        return true;
    FILE *file = is_stdin ? stdin : fopen(path, "rbe");
    GString *text = g_string_new(NULL);
    char block[1 << 16];
    while (file && !feof(file) && !ferror(file))
        g_string_append_len(text, block, (gssize)fread(block, 1, sizeof block, file));
    bool read = (file && !ferror(file)) ||
                refuse(error, ERROR_INVALID, "cannot read %s: %s", path, g_strerror(errno));
    if (file && !is_stdin)
        fclose(file);
    g_hash_table_insert(runner->streams, (void *)path, g_string_free_to_bytes(text));
    return read;
}

static bool keep_streams(Runner *runner, GError **error)
{
    const GArray *sources = runner->input->sources;
    for (guint i = 0; i < sources->len; i++)
        if (!keep_if_stream(runner, g_array_index(sources, InputSource, i).path, error))
            return false;
    for (size_t i = 0; i < runner->study->axes->len; i++) {
        const Axis *axis = study_axis(runner->study, i);
        for (guint k = 0; axis->kind != AXIS_SETTING && k < axis->values->len; k++)
            if (!keep_if_stream(runner, axis->values->pdata[k], error))
                return false;
    }
    return true;
}

static void add_source(const Runner *runner, GArray *sources, InputSource source)
{
    GBytes *kept = g_hash_table_lookup(runner->streams, source.path);
    if (kept) {
        source.text = g_bytes_get_data(kept, &source.length);
        source.path = strcmp(source.path, "-") == 0 ? "<stdin>" : source.path;
    }
    g_array_append_val(sources, source);
}

static Trial trial_for(const Runner *runner, size_t row)
{
    Trial trial = {*runner->input, g_ptr_array_new_null_terminated(1, g_free, TRUE),
                   g_string_new(NULL), meter_new(), NULL};
    GArray *sources = trial.flags.sources = g_array_new(FALSE, FALSE, sizeof(InputSource));
    for (guint i = 0; i < runner->input->sources->len; i++)
        add_source(runner, sources, g_array_index(runner->input->sources, InputSource, i));
    for (size_t i = 0; i < runner->study->axes->len; i++) {
        const Axis *axis = study_axis(runner->study, i);
        const char *value = study_value(runner->study, row, i);
        if (axis->kind == AXIS_SETTING)
            g_ptr_array_add(trial.settings, g_strconcat(axis->name, "=", value, NULL));
        else if (*value)
            add_source(runner, sources,
                       (InputSource){.path = value, .cluster = axis_cluster(axis)});
    }
    return trial;
}

static bool trial_load(Trial *trial, GError **error)
{
    trial->session = session_new(&(SessionOptions){.flags = &trial->flags,
                                                   .engine = {.on_settled = meter_read,
                                                              .on_deleted = meter_count,
                                                              .judge = expect_judge,
                                                              .context = trial->meter},
                                                   .warnings = trial->warnings});
    if (trial->flags.sources->len == 0)
        return refuse(error, ERROR_INVALID, "there is no input");
    return session_load(trial->session, (const char *const *)trial->settings->pdata, error);
}

static void print_new_warnings(Runner *runner, const GString *warnings)
{
    g_auto(GStrv) lines = g_strsplit(warnings->str, "\n", -1);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&runner->lock);
    for (char **line = lines; *line; line++)
        if (**line && g_hash_table_add(runner->warned, g_strdup(*line)))
            terminal_say(TONE_WAITING, "", "%s", *line);
}

static void name_row(GError **error, const Study *study, size_t row, const char *seed)
{
    g_autofree char *values = study_describe_row(study, row);
    g_prefix_error(error, "with %s%s%s:\n", values, seed ? ", " : "", seed ? seed : "");
}

static void digest_text(GChecksum *digest, const char *text)
{
    text = text ? text : "";
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_input(GChecksum *digest, const Input *input)
{
    digest_text(digest, input->scenario->source);
    FOR_EACH (each, input->objects) {
        digest_text(digest, (*each)->name);
        digest_text(digest, (*each)->cluster);
        digest_text(digest, (*each)->source);
    }
}

static bool try_row(Runner *runner, size_t row, GChecksum *digest, GError **error)
{
    g_auto(Trial) trial = trial_for(runner, row);
    bool loaded = trial_load(&trial, error);
    print_new_warnings(runner, trial.warnings);
    if (!loaded) {
        name_row(error, runner->study, row, NULL);
        return false;
    }
    if (row == 0)
        runner->study->first_seed = (int64_t)engine_scenario(trial.session->engine)->seed;
    digest_input(digest, &trial.session->input);
    return true;
}

static bool try_every_value(Runner *runner, GError **error)
{
    Study *study = runner->study;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    digest_text(digest, runner->input->allow_extenders ? "extenders" : NULL);
    if (!try_row(runner, 0, digest, error))
        return false;
    for (size_t axis = 0, stride = 1; axis < study->axes->len; axis++) {
        size_t count = study_axis(study, axis)->values->len;
        for (size_t value = 1; value < count; value++)
            if (!try_row(runner, value * stride, digest, error))
                return false;
        stride *= count;
    }
    study->digest = g_strdup(g_checksum_get_string(digest));
    return true;
}

static bool carry_out(Runner *runner, size_t run, GError **error)
{
    const Study *study = runner->study;
    size_t row = run / study->seeds, turn = run % study->seeds;
    g_auto(Trial) trial = trial_for(runner, row);
    char *seed = NULL;
    if (study->seeds > 1) {
        seed = g_strdup_printf("seed=%" PRIu64, (uint64_t)study->first_seed + turn);
        g_ptr_array_add(trial.settings, seed);
    }
    bool ran = trial_load(&trial, error) && session_run(trial.session, NO_TIME, error);
    print_new_warnings(runner, trial.warnings);
    if (!ran) {
        name_row(error, study, row, seed);
        return false;
    }
    Outcome *outcome = &study->outcomes[run];
    figures_take(outcome, trial.session->engine, trial.meter);
    if (turn == 0) {
        JsonWriter json = {.out = g_string_new(NULL)};
        json_settings(&json, NULL, engine_scenario(trial.session->engine));
        outcome->settings = g_string_free(json.out, FALSE);
    }
    return true;
}

static void show_progress(const Runner *runner)
{
    Shard shard = runner->shard;
    size_t runs = (study_runs(runner->study) + shard.count - 1 - shard.index) / shard.count;
    progress_show("%s of %s done", count_text((int64_t)runner->done).text,
                  count_of((int64_t)runs, "run").text);
}

/* Runs are taken in order, so the first that fails is among those begun when any fails. */
static void *work(void *context)
{
    Runner *runner = context;
    g_mutex_lock(&runner->lock);
    while (runner->next < study_runs(runner->study) && !runner->failure) {
        size_t run = runner->next;
        runner->next += runner->shard.count;
        show_progress(runner);
        g_mutex_unlock(&runner->lock);
        g_autoptr(GError) failure = NULL;
        carry_out(runner, run, &failure);
        g_mutex_lock(&runner->lock);
        runner->done++;
        if (failure && (!runner->failure || run < runner->failed_run)) {
            g_clear_error(&runner->failure);
            runner->failure = g_steal_pointer(&failure);
            runner->failed_run = run;
        }
    }
    g_mutex_unlock(&runner->lock);
    return NULL;
}

/* If the system gives fewer threads, the work only takes longer. */
static void work_on_threads(Runner *runner, size_t count)
{
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    memory_heed_limits(count);
    for (GThread *thread;
         threads->len + 1 < count && (thread = g_thread_try_new("compare", work, runner, NULL));)
        g_ptr_array_add(threads, thread);
    work(runner);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}

bool study_run(Study *study, const InputFlags *input, Shard shard, size_t threads, GError **error)
{
    g_autoptr(GHashTable) streams =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Runner runner = {study, input, shard, streams, .warned = warned, .next = shard.index};
    if (!keep_streams(&runner, error))
        return false;
    g_mutex_init(&runner.lock);
    progress_start();
    progress_show("reading the input");
    if (try_every_value(&runner, &runner.failure))
        work_on_threads(&runner, MIN(threads, study_runs(study)));
    progress_clear();
    g_mutex_clear(&runner.lock);
    if (!runner.failure)
        return true;
    g_propagate_error(error, runner.failure);
    return false;
}
