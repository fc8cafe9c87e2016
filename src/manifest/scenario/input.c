/* input.c - walks files and directories, and gathers their objects, the Scenario and the traces. */
#include "manifest/scenario/input.h"

#include "document/reader.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/generated_names.h"
#include "manifest/scenario/awaiting.h"
#include "manifest/scenario/gathering.h"
#include "manifest/scenario/settings.h"
#include "manifest/scenario/trace.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef enum { FILE_UNSEEN, FILE_OPEN, FILE_READ, FILE_INCLUDED } FileState;

/* Its rows are made last, since dates count from the earliest of all traces. */
typedef struct {
    CsvTrace *trace;
    size_t position; /* among the objects */
} PendingTrace;

typedef struct {
    Decoder *decoder;
    const char *const *settings;
    Arena *arena;
    Gathering *gathering;
    GArray *traces;    /* PendingTrace */
    GHashTable *files; /* identity to FileState */
    size_t documents;

    const char *folder; /* of the file being read; NULL for the working directory */
    Place asked_at;     /* the include that is being followed */
    bool including;
    const Object *scenario;
    Value *scenario_draft; /* as it was written, if it may have to be decoded later */
    Place scenario_place;  /* once one was seen, valid or not */
    bool scenario_awaits;
    bool settings_failed;
} Loader;

static void load_path(Loader *loader, const char *path);

static void refuse_path(const Loader *loader, const char *path, const char *why)
{
    if (loader->including)
        problems_error(loader->decoder->problems, loader->asked_at, "spec.include: %s: %s", path,
                       why);
    else
        problems_error(loader->decoder->problems, (Place){.file = path}, "%s", why);
}

static void follow_includes(Loader *loader, Value *include)
{
    Decoder *decoder = loader->decoder;
    loader->including = true;
    VALUE_FOR_EACH (item, include) {
        const char *text =
            field_require(decoder, item, NULL) ? field_text(decoder, item, NULL) : NULL;
        if (!text)
            continue;
        loader->asked_at = (Place){item->line ? decoder->file : "--set", item->line, item->column};
        g_autofree char *path = path_beside(item->line ? loader->folder : NULL, text);
        load_path(loader, path);
    }
    loader->including = false;
}

static bool generates_names(const Value *value)
{
    VALUE_FOR_EACH (child, value)
        if (generates_names(child))
            return true;
    return value_get(value, "generateName") && !value_get(value, "name");
}

static void load_scenario(Loader *loader, Value *document)
{
    Decoder *decoder = loader->decoder;
    if (!settings_apply(decoder, loader->arena, loader->settings, document)) {
        loader->settings_failed = true;
        return;
    }
    Value *spec = value_get(document, "spec");
    Value *include = field_list(decoder, spec, "include");
    value_remove(value_get(spec, "include"));
    scenario_foresee_definitions(decoder, document);
    loader->scenario_awaits = manifest_awaits_definition(decoder, document);
    if (loader->scenario_awaits || generates_names(spec))
        loader->scenario_draft = value_copy(loader->arena, document);
    Sym cluster = g_steal_pointer(&decoder->cluster);
    loader->scenario = loader->scenario_awaits ? NULL : decode_object(decoder, document);
    decoder->cluster = cluster;
    if (include)
        include->parent = spec; /* for the paths in messages */
    follow_includes(loader, include);
}

static void take_scenario(Loader *loader, Value *document)
{
    Place place = {loader->decoder->file, document->line, document->column};
    if (loader->scenario_place.file) {
        problems_error(loader->decoder->problems, place,
                       "a second Scenario: at most one is allowed, and the first is at %s:%u",
                       loader->scenario_place.file, loader->scenario_place.line);
        return;
    }
    loader->scenario_place = place;
    load_scenario(loader, document);
}

static void take_document(Value *document, void *context)
{
    Loader *loader = context;
    loader->documents++;
    const char *version = value_text(value_get(document, "apiVersion"));
    const char *kind_name = value_text(value_get(document, "kind"));
    const KindInfo *own =
        version && g_str_has_prefix(version, "berth.sim/") ? kind_find(version, kind_name) : NULL;
    if (own && own->kind == KIND_SCENARIO) {
        take_scenario(loader, document);
    } else if (own && own->kind == KIND_TRACE) {
        PendingTrace pending = {trace_load(loader->decoder, document, loader->folder),
                                loader->gathering->objects->len};
        if (pending.trace)
            g_array_append_val(loader->traces, pending);
    } else {
        gathering_take(loader->gathering, document);
    }
}

static void read_file(Loader *loader, const char *path)
{
    Decoder *decoder = loader->decoder;
    FILE *file = fopen(path, "rbe");
    if (!file) {
        refuse_path(loader, path, g_strerror(errno));
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    const char *outer_folder = loader->folder;
    Sym outer_file = decoder->file;
    loader->folder = folder;
    decoder->file = pool_sym(decoder->pool, path);
    read_file_documents(decoder->file, file, decoder->problems, take_document, loader);
    fclose(file);
    loader->folder = outer_folder;
    decoder->file = outer_file;
}

/* The same file for another member counts as another. */
static char *identity_of(const Loader *loader, const struct stat *status)
{
    Sym cluster = loader->decoder->cluster;
    return g_strdup_printf("%ju %ju %s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           cluster ? cluster : "");
}

static FileState state_of(const Loader *loader, const struct stat *status)
{
    g_autofree char *identity = identity_of(loader, status);
    return (FileState)GPOINTER_TO_INT(g_hash_table_lookup(loader->files, identity));
}

/* A file that is included and also given, as in the Scenario's own directory, is read once. */
static void load_file(Loader *loader, const char *path, const struct stat *status)
{
    FileState state = state_of(loader, status);
    if (state == FILE_INCLUDED || (state != FILE_UNSEEN && loader->including))
        return;
    g_hash_table_insert(loader->files, identity_of(loader, status), GINT_TO_POINTER(FILE_OPEN));
    state = loader->including ? FILE_INCLUDED : FILE_READ;
    read_file(loader, path);
    g_hash_table_insert(loader->files, identity_of(loader, status), GINT_TO_POINTER(state));
}

static bool names_a_manifest(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (g_ascii_strcasecmp(dot, ".yaml") == 0 || g_ascii_strcasecmp(dot, ".yml") == 0 ||
                   g_ascii_strcasecmp(dot, ".json") == 0);
}

/* Sorted; NULL with errno set on failure. */
static GPtrArray *list_directory(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return NULL;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            g_ptr_array_add(paths, g_build_filename(path, entry->d_name, NULL));
    closedir(directory);
    g_ptr_array_sort(paths, texts_in_order);
    return paths;
}

/* `walked` has the directories seen, so that a link to one of them leads nowhere. */
static void load_directory(Loader *loader, const char *path, const struct stat *own,
                           GHashTable *walked)
{
    if (!g_hash_table_add(walked, identity_of(loader, own)))
        return;
    g_autoptr(GPtrArray) paths = list_directory(path);
    if (!paths)
        refuse_path(loader, path, g_strerror(errno));
    for (guint i = 0; paths && i < paths->len; i++) {
        const char *entry = paths->pdata[i];
        struct stat status;
        bool exists = stat(entry, &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            load_directory(loader, entry, &status, walked);
        else if (exists && S_ISREG(status.st_mode) && names_a_manifest(entry))
            load_file(loader, entry, &status);
        else if (names_a_manifest(entry))
            refuse_path(loader, entry, exists ? "not a regular file" : g_strerror(errno));
    }
}

static void load_path(Loader *loader, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        refuse_path(loader, path, g_strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        g_autoptr(GHashTable) walked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        load_directory(loader, path, &status, walked);
    } else if (state_of(loader, &status) == FILE_OPEN) {
        refuse_path(loader, path, "a loop: the file includes itself");
    } else {
        load_file(loader, path, &status);
    }
}

static void load_source(Loader *loader, const InputSource *source)
{
    Decoder *decoder = loader->decoder;
    bool is_stdin = !source->text && strcmp(source->path, "-") == 0;
    decoder->cluster = pool_sym(decoder->pool, source->cluster);
    decoder->file = pool_sym(decoder->pool, is_stdin ? "<stdin>" : source->path);
    size_t documents = loader->documents, errors = problems_error_count(decoder->problems);
    if (source->text)
        read_documents(decoder->file, source->text, source->length, decoder->problems,
                       take_document, loader);
    else if (is_stdin)
        read_file_documents(decoder->file, stdin, decoder->problems, take_document, loader);
    else
        load_path(loader, source->path);
    if (source->cluster && loader->documents == documents &&
        problems_error_count(decoder->problems) == errors)
        problems_warn(decoder->problems, source->path, (Place){.file = decoder->file},
                      "holds no object, so nothing is loaded for the member %s", source->cluster);
    decoder->cluster = decoder->file = NULL;
}

static ObjectList gather_objects(const Loader *loader)
{
    const PendingTrace *traces = (const void *)loader->traces->data;
    Time earliest = NEVER;
    for (guint i = 0; i < loader->traces->len; i++)
        earliest = MIN(earliest, trace_earliest_date(traces[i].trace));

    g_autoptr(GPtrArray) all = g_ptr_array_sized_new(loader->gathering->objects->len);
    for (guint i = 0, next = 0; i <= loader->gathering->objects->len; i++) {
        for (; next < loader->traces->len && traces[next].position == i; next++) {
            trace_make_objects(traces[next].trace, earliest, all);
            trace_free(traces[next].trace);
        }
        if (i < loader->gathering->objects->len && loader->gathering->objects->pdata[i])
            g_ptr_array_add(all, loader->gathering->objects->pdata[i]);
    }
    names_resolve_conflicts(loader->decoder, all);
    Arena *arena = pool_arena(loader->decoder->pool);
    return (ObjectList){arena_copy(arena, all->pdata, all->len * sizeof(ObjectRef)), all->len};
}

static void decode_scenario_draft(Loader *loader)
{
    loader->decoder->file = loader->scenario_place.file;
    loader->scenario =
        decode_object(loader->decoder, value_copy(loader->arena, loader->scenario_draft));
    loader->decoder->file = NULL;
}

/* One that was skipped as invalid gives way to the default, which still takes the settings. */
static void finish_scenario(Loader *loader)
{
    if (loader->scenario_awaits)
        decode_scenario_draft(loader);
    if (loader->scenario || !loader->scenario_place.file || loader->settings_failed ||
        problems_error_count(loader->decoder->problems))
        return;
    load_scenario(loader, default_scenario_document(loader->arena));
    if (loader->scenario_awaits)
        decode_scenario_draft(loader);
}

static void rename_in_steps(Loader *loader)
{
    Decoder *decoder = loader->decoder;
    if (!loader->scenario || !generates_names(loader->scenario_draft) ||
        !names_have_conflict(decoder))
        return;
    size_t skipped = decoder->skipped;
    decode_scenario_draft(loader);
    decoder->skipped = skipped;
}

/* The Scenario is new, so nothing else has seen it. */
static void choose_estimator(const Input *input)
{
    Scenario *scenario = (Scenario *)input->scenario->spec;
    if (!scenario->states_estimator)
        scenario->estimator = estimator_for(input->objects);
}

bool input_load(Decoder *decoder, const InputRequest *request, Input *input)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(Gathering) gathering;
    gathering_init(&gathering, decoder, arena);
    g_autoptr(GArray) traces = g_array_new(FALSE, FALSE, sizeof(PendingTrace));
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Loader loader = {.decoder = decoder,
                     .settings = request->settings,
                     .arena = arena,
                     .gathering = &gathering,
                     .traces = traces,
                     .files = files};
    Lessons *outer = definitions_begin_reading(decoder);
    FOR_EACH (source, request->sources)
        load_source(&loader, source);
    if (!loader.scenario_place.file)
        load_scenario(&loader, default_scenario_document(arena));
    input->overlays = gathering_finish(&gathering);
    finish_scenario(&loader);
    if (request->sources.count && !loader.documents && !problems_error_count(decoder->problems))
        problems_error(decoder->problems, (Place){.file = request->sources.at[0].path},
                       "the input holds no object");

    input->objects = gather_objects(&loader);
    rename_in_steps(&loader);
    input->scenario = loader.scenario ? loader.scenario
                                      : decode_object(decoder, default_scenario_document(arena));
    definitions_end_reading(decoder, outer);
    choose_estimator(input);
    input->can_be_vetted = problems_fault_count(decoder->problems) == gathering.faults_of_workloads;
    return problems_error_count(decoder->problems) == 0;
}
