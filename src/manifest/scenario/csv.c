#include "manifest/scenario/csv.h"

#include "document/text/stream.h"
#include "manifest/scenario/csv_record.h"
#include "util/text.h"

#include <string.h>

enum { LAST_ROW_FOR_HEADER = 50, MOST_COLUMNS_SHOWN = 30, AMBIGUOUS = -1 };

/* "CPU Milli" and "cpuMilli" are "cpu_milli". */
static const char *loose_form(Arena *arena, const char *name)
{
    g_autofree char *plain =
        g_str_is_ascii(name) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    g_autofree char *folded = plain ? g_utf8_casefold(plain, -1) : NULL;
    name = folded ? folded : name;
    char *loose = arena_alloc(arena, strlen(name) + 1), *out = loose;
    for (; *name; name++)
        if (!strchr(" _-\t\r\n#", *name))
            *out++ = g_ascii_tolower(*name);
    return loose;
}

/* The names of a record's cells, as they are and loosely: to 1 + the position, or AMBIGUOUS. */
typedef struct {
    GHashTable *exact, *loose;
} Header;

static void add_name(GHashTable *names, const char *name, guint index)
{
    int position = g_hash_table_contains(names, name) ? AMBIGUOUS : (int)index + 1;
    g_hash_table_insert(names, (void *)name, GINT_TO_POINTER(position));
}

static Header header_of(const CsvRecord *record)
{
    Header header = {g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < record->extent; i++) {
        char *cell = record->cells->pdata[i];
        if (*cell) {
            add_name(header.exact, cell, i);
            add_name(header.loose, loose_form(record->arena, cell), i);
        }
    }
    return header;
}

static void header_clear(Header *header)
{
    g_hash_table_unref(header->exact);
    g_hash_table_unref(header->loose);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Header, header_clear)

/* From 1; 0 for none. */
static int find_column(const Header *header, Arena *arena, const char *name)
{
    void *exact = g_hash_table_lookup(header->exact, name);
    return GPOINTER_TO_INT(exact ? exact
                                 : g_hash_table_lookup(header->loose, loose_form(arena, name)));
}

/* A row that may be the header. */
typedef struct {
    CsvCursor cursor;
    size_t matches, cells;
} Candidate;

typedef struct {
    GHashTable *wanted; /* the loose name of each column, to the last row tried that had it */
    size_t rows_tried;
    Candidate best;
} Search;

static size_t count_matches(Search *search, const CsvRecord *record)
{
    size_t matches = 0, row = ++search->rows_tried;
    for (guint i = 0; i < record->extent; i++) {
        const char *cell = record->cells->pdata[i];
        size_t *last =
            *cell ? g_hash_table_lookup(search->wanted, loose_form(record->arena, cell)) : NULL;
        if (last && *last != row) {
            *last = row;
            matches++;
        }
    }
    return matches;
}

static void consider_rows(Search *search, CsvCursor cursor)
{
    g_auto(CsvRecord) record = {0};
    for (size_t left = LAST_ROW_FOR_HEADER; left; left -= record.filled != 0) {
        CsvCursor start = cursor;
        if (!csv_next_record(&cursor, &record))
            return;
        if (!record.filled || record.fault)
            continue;
        Candidate row = {start, count_matches(search, &record), record.filled},
                  *best = &search->best;
        if (row.matches > best->matches ||
            (row.matches == best->matches && row.cells > best->cells))
            *best = row;
    }
}

/* With one column every separator fits, and the first does not cut at a decimal comma. */
static CsvCursor find_header(const CsvTable *table, const char *text, Arena *arena)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < table->column_count; i++)
        g_hash_table_insert(wanted, (void *)loose_form(arena, table->names[i]),
                            ARENA_NEW(arena, size_t, 1));
    Search search = {.wanted = wanted};
    if (g_str_has_prefix(text, "sep=") && text[4] > 0 && text[4] != '"' && !strchr("\r\n", text[4]))
        consider_rows(&search, (CsvCursor){text + strlen("sep=,"), 1, text[4]});
    else
        for (const char *separator = "\t,;|"; *separator; separator++)
            consider_rows(&search, (CsvCursor){text, 1, *separator});
    return search.best.cursor;
}

static void report_missing(const CsvTable *table, const CsvRecord *header, const char *name,
                           Problems *problems)
{
    Guess guess = {.word = name};
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(header->extent, MOST_COLUMNS_SHOWN); i++) {
        const char *cell = header->cells->pdata[i];
        guess_offer(&guess, cell);
        g_string_append_printf(names, "%s%.60s", i ? ", " : "", cell);
    }
    if (guess.best)
        g_string_append_printf(names, "; did you mean \"%s\"?", guess.best);
    problems_error(problems, (Place){table->file, header->line, 1},
                   "no column \"%.100s\", which the template uses; the header has %s", name,
                   names->str);
}

static bool place_columns(CsvTable *table, const CsvRecord *record, Problems *problems)
{
    g_auto(Header) header = header_of(record);
    bool complete = true;
    for (size_t i = 0; i < table->column_count; i++) {
        int position = find_column(&header, record->arena, table->names[i]);
        if (position == AMBIGUOUS)
            problems_error(problems, (Place){table->file, record->line, 1},
                           "two columns are called \"%.100s\"; rename one", table->names[i]);
        else if (!position)
            report_missing(table, record, table->names[i], problems);
        table->positions[i] = (uint32_t)position;
        complete &= position > 0;
    }
    return complete;
}

static const char *cell_at(const CsvRecord *record, size_t index)
{
    return index < record->cells->len ? record->cells->pdata[index] : "";
}

/* Blank rows, comments, and the header again where files were joined. */
static bool holds_no_data(const CsvRecord *record, const CsvRecord *header)
{
    if (!record->filled || (record->extent == 1 && cell_at(record, 0)[0] == '#'))
        return true;
    for (size_t i = 0; i < MAX(record->extent, header->extent); i++)
        if (strcmp(cell_at(record, i), cell_at(header, i)) != 0)
            return false;
    return true;
}

static bool is_totals_row(const CsvRecord *record)
{
    static const char *const words[] = {"Total", "TOTAL", "Totals", "Total:", "Grand Total", NULL};
    return g_strv_contains(words, cell_at(record, 0));
}

/* The first wanted column whose cell had a byte that is not UTF-8; or NULL. */
static const char *garbled_column(const CsvTable *table, const CsvRecord *record)
{
    for (size_t i = 0; i < table->column_count; i++)
        if (strstr(cell_at(record, table->positions[i] - 1), REPLACEMENT_CHARACTER))
            return table->names[i];
    return NULL;
}

static bool check_row(const CsvTable *table, const CsvRecord *record, const CsvRecord *header,
                      Problems *problems)
{
    Place place = {table->file, record->line, 1};
    bool commas = table->separator == ',';
    size_t width = commas ? header->extent : header->cells->len;
    if (record->fault)
        problems_error(problems, place, "row %u: %s", record->line, record->fault);
    else if (record->extent > width)
        problems_invalid(problems, place, "row %u has %zu cells, but the header has %zu%s",
                         record->line, record->extent, width,
                         commas ? "; put quotes around a cell that holds a comma" : "");
    else if (garbled_column(table, record))
        problems_invalid(problems, place,
                         "row %u: its \"%.100s\" is not UTF-8; save the file as CSV in UTF-8",
                         record->line, garbled_column(table, record));
    else if (is_totals_row(record))
        problems_invalid(problems, place, "row %u looks like a row of totals; remove it",
                         record->line);
    else
        return true;
    return false;
}

static CsvRow keep_row(const CsvTable *table, const CsvRecord *record, Arena *arena,
                       Problems *problems)
{
    CsvRow row = {record->line, ARENA_NEW(arena, const char *, table->column_count)};
    for (size_t i = 0; i < table->column_count; i++) {
        const char *cell = cell_at(record, table->positions[i] - 1);
        row.cells[i] = *cell ? arena_text(arena, cell, strlen(cell)) : "";
        if (table->positions[i] > record->cells->len)
            problems_warn(problems, table->file, (Place){table->file, record->line, 1},
                          "row %u ends before the column \"%.100s\", which is taken as empty",
                          record->line, table->names[i]);
    }
    return row;
}

static bool read_rows(CsvTable *table, const char *text, Arena *arena, Problems *problems)
{
    CsvCursor cursor = find_header(table, text, arena);
    if (!cursor.at) {
        problems_error(problems, (Place){.file = table->file}, "the file has no header row");
        return false;
    }
    table->separator = cursor.separator;
    table->positions = ARENA_NEW(arena, uint32_t, table->column_count);
    g_auto(CsvRecord) header = {0}, record = {0};
    if (!csv_next_record(&cursor, &header) || !place_columns(table, &header, problems))
        return false;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(CsvRow));
    while (csv_next_record(&cursor, &record)) {
        if ((!record.fault && holds_no_data(&record, &header)) ||
            !check_row(table, &record, &header, problems))
            continue;
        CsvRow row = keep_row(table, &record, arena, problems);
        g_array_append_val(rows, row);
    }
    table->rows = arena_copy(arena, rows->data, rows->len * sizeof(CsvRow));
    table->row_count = rows->len;
    return true;
}

bool csv_read(CsvTable *table, FILE *file, Arena *arena, Problems *problems)
{
    g_auto(TextStream) stream = {.file = file};
    stream_begin(&stream);
    bool is_text;
    do
        is_text = stream.at + strlen(stream.at) == stream.end;
    while (is_text && stream_fill(&stream));
    if (!is_text)
        problems_error(problems, (Place){.file = table->file},
                       "is not text; save it as CSV in UTF-8");
    else if (stream.error)
        stream_report_error(&stream, table->file, problems);
    else
        return read_rows(table, stream.at, arena, problems);
    return false;
}
