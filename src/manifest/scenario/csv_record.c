#include "manifest/scenario/csv_record.h"

#include <string.h>

static bool is_padding(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || character == 0x200b || character == 0xfeff;
}

static bool ends_cell(const CsvCursor *cursor)
{
    char next = *cursor->at;
    return !next || next == cursor->separator || next == '\n' || next == '\r';
}

static void skip_padding(CsvCursor *cursor)
{
    while (!ends_cell(cursor) && is_padding(cursor->at))
        cursor->at = g_utf8_next_char(cursor->at);
}

static char *trimmed(Arena *arena, const char *start, const char *end)
{
    while (start < end && is_padding(start))
        start = g_utf8_next_char(start);
    while (start < end && is_padding(g_utf8_prev_char(end)))
        end = g_utf8_prev_char(end);
    return arena_text(arena, start, (size_t)(end - start));
}

static char *read_bare(CsvCursor *cursor, Arena *arena)
{
    const char *start = cursor->at;
    while (!ends_cell(cursor))
        cursor->at++;
    return trimmed(arena, start, cursor->at);
}

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static char *read_quoted(CsvCursor *cursor, CsvRecord *record)
{
    const char *start = ++cursor->at;
    for (; *cursor->at && (cursor->at[0] != '"' || cursor->at[1] == '"'); cursor->at++) {
        cursor->line += ends_line(cursor->at);
        cursor->at += *cursor->at == '"';
    }
    char *cell = trimmed(record->arena, start, cursor->at), *out = cell;
    for (const char *in = cell; *in; in += *in == '"' ? 2 : 1)
        *out++ = *in;
    *out = '\0';
    if (!*cursor->at) {
        record->fault = "a quote is never closed";
        return cell;
    }
    cursor->at++;
    if (*read_bare(cursor, record->arena))
        record->fault = "text follows a closing quote; inside quotes, write a quote twice";
    return cell;
}

bool csv_next_record(CsvCursor *cursor, CsvRecord *record)
{
    if (!*cursor->at)
        return false;
    *record = (CsvRecord){.cells = record->cells ? record->cells : g_ptr_array_new(),
                          .arena = record->arena ? record->arena : arena_new(),
                          .line = cursor->line};
    g_ptr_array_set_size(record->cells, 0);
    arena_reset(record->arena);
    for (bool more = true; more; cursor->at += more) {
        skip_padding(cursor);
        char *cell =
            *cursor->at == '"' ? read_quoted(cursor, record) : read_bare(cursor, record->arena);
        g_ptr_array_add(record->cells, cell);
        record->filled += *cell != '\0';
        record->extent = *cell ? record->cells->len : record->extent;
        more = *cursor->at == cursor->separator;
    }
    cursor->at += *cursor->at == '\r';
    cursor->at += *cursor->at == '\n';
    cursor->line++;
    return true;
}

void csv_record_clear(CsvRecord *record)
{
    g_clear_pointer(&record->cells, g_ptr_array_unref);
    g_clear_pointer(&record->arena, arena_free);
}
