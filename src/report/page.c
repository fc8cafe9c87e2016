#include "report/page.h"

#include "util/text.h"

#include <inttypes.h>
#include <string.h>

enum { COLUMN_GAP = 2, NOTE_INDENT = 4, FACT_INDENT = 14, NARROWEST_TEXT = 30 };

typedef struct {
    char *text; /* already visible */
    Tone tone;
    size_t width;
    size_t cells_before; /* of a note: where it stands */
} Piece;

typedef struct {
    size_t width;
    bool to_right;
} Column;

struct Table {
    Page *page;
    GArray *columns;             /* Column */
    GArray *cells, *annotations; /* Piece; the headings are the first row */
};

static size_t text_width(const char *text, size_t length)
{
    size_t width = 0;
    for (const char *at = text; at < text + length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

G_GNUC_PRINTF(2, 0) static Piece piece_new(Tone tone, const char *format, va_list arguments)
{
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    GString *text = g_string_new(NULL);
    text_append_visible(text, raw);
    size_t width = text_width(text->str, text->len);
    return (Piece){.text = g_string_free(text, FALSE), .tone = tone, .width = width};
}

#define PIECE_FROM_ARGUMENTS(piece, tone, format)                                                  \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    Piece piece = piece_new(tone, format, arguments);                                              \
    va_end(arguments)

static void piece_clear(void *piece)
{
    g_free(((Piece *)piece)->text);
}

static void put(Page *page, Tone tone, const char *text, size_t length)
{
    static const char *const codes[] = {[TONE_STRONG] = "1",
                                        [TONE_FAINT] = "2",
                                        [TONE_GOOD] = "32",
                                        [TONE_WAITING] = "33",
                                        [TONE_BAD] = "31"};
    bool coloured = page->colour && tone != TONE_PLAIN && length > 0;
    if (coloured)
        g_string_append_printf(page->out, "\033[%sm", codes[tone]);
    g_string_append_len(page->out, text, (gssize)length);
    if (coloured)
        g_string_append(page->out, "\033[0m");
}

static void put_spaces(Page *page, size_t count)
{
    g_string_append_printf(page->out, "%*s", (int)count, "");
}

/* The bytes of as many whole words as fit, and at least one. */
static size_t line_length(const char *text, size_t room)
{
    size_t length = strcspn(text, " "), width = text_width(text, length);
    while (text[length]) {
        size_t word = 1 + strcspn(text + length + 1, " ");
        width += text_width(text + length, word);
        if (width > room)
            break;
        length += word;
    }
    return length;
}

/* The first line is indented already. */
static void put_wrapped(Page *page, const Piece *piece, size_t indent)
{
    size_t room = MAX(page->width, indent + NARROWEST_TEXT) - indent;
    for (const char *text = piece->text;; put_spaces(page, indent)) {
        size_t length = line_length(text, room);
        put(page, piece->tone, text, length);
        page_end_line(page);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
    }
}

void page_print(Page *page, Tone tone, const char *format, ...)
{
    PIECE_FROM_ARGUMENTS(piece, tone, format);
    put(page, tone, piece.text, strlen(piece.text));
    piece_clear(&piece);
}

void page_end_line(Page *page)
{
    GString *out = page->out;
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

void page_fact(Page *page, const char *label, Tone tone, const char *format, ...)
{
    PIECE_FROM_ARGUMENTS(piece, tone, format);
    size_t length = strlen(label), indent = MAX(FACT_INDENT, length + COLUMN_GAP);
    put(page, TONE_STRONG, label, length);
    put_spaces(page, indent - length);
    put_wrapped(page, &piece, indent);
    piece_clear(&piece);
}

static GArray *pieces_new(void)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(pieces, piece_clear);
    return pieces;
}

Table *table_new(Page *page)
{
    Table *table = g_new(Table, 1);
    *table = (Table){page, g_array_new(FALSE, FALSE, sizeof(Column)), pieces_new(), pieces_new()};
    return table;
}

static void add_column(Table *table, const char *heading, bool to_right)
{
    Column column = {.to_right = to_right};
    g_array_append_val(table->columns, column);
    table_cell(table, TONE_STRONG, "%s", heading);
}

void table_column(Table *table, const char *heading)
{
    add_column(table, heading, false);
}

void table_number_column(Table *table, const char *heading)
{
    add_column(table, heading, true);
}

static Column *column_of(const Table *table, size_t cell)
{
    return &g_array_index(table->columns, Column, cell % table->columns->len);
}

void table_cell(Table *table, Tone tone, const char *format, ...)
{
    PIECE_FROM_ARGUMENTS(cell, tone, format);
    Column *column = column_of(table, table->cells->len);
    column->width = MAX(column->width, cell.width);
    g_array_append_val(table->cells, cell);
}

void table_note(Table *table, Tone tone, const char *format, ...)
{
    PIECE_FROM_ARGUMENTS(note, tone, format);
    note.cells_before = table->cells->len;
    g_array_append_val(table->annotations, note);
}

static void put_cell(const Table *table, size_t index)
{
    const Piece *cell = &g_array_index(table->cells, Piece, index);
    const Column *column = column_of(table, index);
    size_t padding = column->width - cell->width;
    put_spaces(table->page, column->to_right ? padding : 0);
    put(table->page, cell->tone, cell->text, strlen(cell->text));
    put_spaces(table->page, (column->to_right ? 0 : padding) + COLUMN_GAP);
    if ((index + 1) % table->columns->len == 0)
        page_end_line(table->page);
}

void table_finish(Table *table)
{
    size_t printed = 0;
    for (size_t i = 0; i < table->annotations->len; i++) {
        const Piece *note = &g_array_index(table->annotations, Piece, i);
        while (printed < note->cells_before)
            put_cell(table, printed++);
        put_spaces(table->page, NOTE_INDENT);
        put_wrapped(table->page, note, NOTE_INDENT);
    }
    while (printed < table->cells->len)
        put_cell(table, printed++);
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_array_unref(table->annotations);
    g_free(table);
}

CountText count_text(int64_t count)
{
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" PRId64, count);
    CountText out = {0};
    char *end = out.text;
    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return out;
}

CountText count_of(int64_t count, const char *noun)
{
    CountText out = count_text(count);
    size_t length = strlen(out.text);
    g_snprintf(out.text + length, sizeof out.text - length, " %s%s", noun, count == 1 ? "" : "s");
    return out;
}

void phrase_add(GString *phrase, const char *format, ...)
{
    if (phrase->len)
        g_string_append(phrase, ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(phrase, format, arguments);
    va_end(arguments);
}
