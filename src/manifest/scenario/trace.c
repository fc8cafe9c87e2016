#include "manifest/scenario/trace.h"

#include "document/limits.h"
#include "manifest/fields/definitions.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/scenario/command.h"
#include "manifest/scenario/template.h"
#include "model/scenario.h"

#include <errno.h>
#include <string.h>

struct CsvTrace {
    Decoder *decoder;
    Sym cluster;
    Arena *arena; /* holds the trace too */
    Template template;
    CsvTable table;
    Time earliest_date;
};

char *path_beside(const char *folder, const char *path)
{
    if (!folder || strcmp(folder, ".") == 0 || g_path_is_absolute(path))
        return g_strdup(path);
    return g_build_filename(folder, path, NULL);
}

void trace_free(CsvTrace *trace)
{
    arena_free(trace->arena);
}

static Place place_of(const Object *object, const Value *field)
{
    return field ? (Place){object->place.file, field->line, field->column} : object->place;
}

static const Value *require(Decoder *decoder, const Object *object, Value *spec, const char *key,
                            ValueType type)
{
    const Value *field = field_any(spec, key);
    if (value_is(field, type) && field->length)
        return field;
    problems_invalid(decoder->problems, place_of(object, field ? field : spec),
                     OBJECT_FORMAT ": spec.%s: Required value: %s", OBJECT_ARGS(object), key,
                     type == VALUE_MAP ? "an object" : "the path of a CSV file");
    return NULL;
}

static bool read_table(CsvTrace *trace, const Object *object, const Value *name, const char *folder)
{
    Problems *problems = trace->decoder->problems;
    g_autofree char *path = path_beside(folder, name->text);
    FILE *file = fopen(path, "rbe");
    if (!file) {
        problems_error(problems, place_of(object, name), OBJECT_FORMAT ": spec.file: %s: %s",
                       OBJECT_ARGS(object), path, g_strerror(errno));
        return false;
    }
    trace->table = (CsvTable){.file = pool_sym(trace->decoder->pool, path),
                              .names = trace->template.names,
                              .column_count = trace->template.column_count};
    bool is_read = csv_read(&trace->table, file, trace->arena, problems);
    fclose(file);
    if (is_read && !trace->table.row_count && !problems_error_count(problems))
        problems_warn(problems, path, place_of(object, name),
                      OBJECT_FORMAT ": spec.file: %s has no rows", OBJECT_ARGS(object), path);
    return is_read;
}

/* Its spec is for trace_load(), which knows the folder. */
const void *decode_trace(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    const Value *ns = value_at(document, "metadata.namespace");
    if (value_text(ns) && ns->length > 0 && strcmp(ns->text, SYM_DEFAULT) != 0 &&
        !value_at(document, "spec.template.metadata.namespace"))
        field_warn(decoder, NULL, ns, NULL,
                   "has no effect here; move it to spec.template.metadata");
    metadata_check_template_labels(decoder, document);
    return NULL;
}

CsvTrace *trace_load(Decoder *decoder, Value *document, const char *folder)
{
    const Object *object = decode_object(decoder, document);
    if (!object)
        return NULL;
    Value *spec = field_any(document, "spec");
    const Value *file = require(decoder, object, spec, "file", VALUE_STRING);
    const Value *template = require(decoder, object, spec, "template", VALUE_MAP);
    fields_known(decoder, spec, "file template");
    fields_known(decoder, document, "apiVersion kind metadata spec");
    if (!file || !template)
        return NULL;
    if (definition_key_in(decoder->pool, template)) {
        problems_invalid(decoder->problems, place_of(object, template),
                         OBJECT_FORMAT ": spec.template: a %s must be written out",
                         OBJECT_ARGS(object), value_text(value_get(template, "kind")));
        return NULL;
    }

    g_autoptr(Arena) arena = arena_new();
    CsvTrace *trace = ARENA_NEW(arena, CsvTrace, 1);
    *trace = (CsvTrace){.decoder = decoder, .cluster = object->cluster, .arena = arena};
    trace->template = template_compile(trace->arena, template);
    if (!read_table(trace, object, file, folder))
        return NULL;
    trace->earliest_date =
        cells_normalize(&trace->table, trace->template.uses, trace->arena, decoder->problems);
    trace->arena = g_steal_pointer(&arena);
    return trace;
}

Time trace_earliest_date(const CsvTrace *trace)
{
    return trace->earliest_date;
}

static void count_dates_from(const CsvTrace *trace, Time origin, CsvRow *row, Arena *arena)
{
    for (size_t i = 0; trace->earliest_date != NEVER && i < trace->table.column_count; i++) {
        Time date;
        if (trace->template.uses[i] != CELL_INSTANT || !timestamp_parse(row->cells[i], &date))
            continue;
        TimeText offset = duration_text(date - origin);
        row->cells[i] = arena_text(arena, offset.text, strlen(offset.text));
    }
}

static const Object *make_object(const CsvTrace *trace, const CsvRow *row, Arena *arena)
{
    Value *document = template_fill(&trace->template, &trace->table, row, arena);
    if (document)
        return decode_plain_object(trace->decoder, document);
    problems_error(trace->decoder->problems, (Place){trace->table.file, row->line, 1},
                   OBJECT_SIZE_LIMIT_MESSAGE);
    return NULL;
}

/* Dates that were saved as numbers: Unix times, or a spreadsheet's days of 2009 to 2036. */
static void warn_of_calendar_numbers(Problems *problems, const Object *first, Time last)
{
    Time start = first->annotations->arrive_at;
    bool has_fractions = start % SECOND != 0 || last % SECOND != 0;
    if (start > LONGEST_RUN)
        problems_warn(problems, "late trace", first->place,
                      "the first row arrives after %s: numbers are seconds since the start of the "
                      "run, not since 1970",
                      duration_text(start).text);
    else if (has_fractions && start >= 40000 * SECOND && last < 50000 * SECOND &&
             last - start < 366 * SECOND && last > start)
        problems_warn(problems, "serial dates", first->place,
                      "the times look like a spreadsheet's day numbers, but are read as seconds; "
                      "format the column as 2025-01-31 12:00:00");
}

void trace_make_objects(CsvTrace *trace, Time origin, GPtrArray *objects)
{
    Decoder *decoder = trace->decoder;
    g_autoptr(Arena) arena = arena_new();
    const Object *first = NULL;
    Time last = 0;
    decoder->file = trace->table.file;
    decoder->cluster = trace->cluster;
    for (size_t i = 0; i < trace->table.row_count; i++, arena_reset(arena)) {
        count_dates_from(trace, origin, &trace->table.rows[i], arena);
        const Object *object = make_object(trace, &trace->table.rows[i], arena);
        if (!object)
            continue;
        g_ptr_array_add(objects, (void *)object);
        if (!first || object->annotations->arrive_at < first->annotations->arrive_at)
            first = object;
        last = MAX(last, object->annotations->arrive_at);
    }
    if (first)
        warn_of_calendar_numbers(decoder->problems, first, last);
    decoder->file = decoder->cluster = NULL;
}
