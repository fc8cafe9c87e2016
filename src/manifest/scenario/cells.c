#include "manifest/scenario/cells.h"

#include <string.h>

typedef enum { STYLE_NONE, STYLE_OFFSET, STYLE_LOCAL_DATE, STYLE_ZONED_DATE } TimeStyle;

typedef struct {
    Arena *arena;
    GRegex *date, *foreign_date, *clock;
    bool has_decimal_comma, has_decimal_point; /* beyond doubt, somewhere in the table */
    bool semicolons;
    TimeStyle style;
    Time earliest;
} Reading;

/* The digits at the start of a cell, with the marks between them; a unit may follow. */
typedef struct {
    char groups[8]; /* the marks: ',', '.', or ' ' for a space or an apostrophe */
    size_t count;
    bool starts_like_thousands; /* one to three digits, the first not 0 */
    size_t last_group;          /* its digits; those between first and last have three */
} Marks;

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

static char mark_at(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    if (character == ',' || character == '.')
        return (char)character;
    return character == '\'' || character == 0x2019 || g_unichar_isspace(character) ? ' ' : '\0';
}

/* No marks if the cell is not such a number. */
static Marks find_marks(const char *text)
{
    size_t digits = count_digits(text);
    Marks marks = {.starts_like_thousands = digits <= 3 && *text != '0', .last_group = 3};
    for (text += digits; digits && mark_at(text); text += digits) {
        if (marks.last_group != 3 || marks.count == sizeof marks.groups - 1)
            return (Marks){0};
        marks.groups[marks.count++] = mark_at(text);
        text = g_utf8_next_char(text);
        marks.last_group = digits = count_digits(text);
    }
    while (g_ascii_isalnum(*text) || *text == '%' || *text == '+' || *text == '-')
        text++;
    return digits && !*text ? marks : (Marks){0};
}

/* Whether the first `count` marks could all stand between thousands. */
static bool group_thousands(const Marks *marks, size_t count)
{
    char first[] = {marks->groups[0], '\0'};
    return !count || (marks->starts_like_thousands && strspn(marks->groups, first) >= count &&
                      (count < marks->count || marks->last_group == 3));
}

/* The last mark, if it can be nothing but the decimal one. */
static char sure_decimal_mark(const Marks *marks)
{
    if (!marks->count || group_thousands(marks, marks->count))
        return '\0';
    char last = marks->groups[marks->count - 1];
    bool alone = marks->count == 1 || last != marks->groups[0];
    return last != ' ' && alone && group_thousands(marks, marks->count - 1) ? last : '\0';
}

static const char *without_marks(Arena *arena, const char *text, char decimal)
{
    char *plain = arena_alloc(arena, strlen(text) + 1), *out = plain;
    for (; *text; text = g_utf8_next_char(text))
        if (!mark_at(text) || *text == decimal)
            *out++ = *text == decimal ? '.' : *text;
    return plain;
}

/* These return why the cell is ambiguous or wrong, or NULL. */
static const char *read_amount(const Reading *reading, const char **cell)
{
    Marks marks = find_marks(*cell);
    char decimal = sure_decimal_mark(&marks), mark = marks.groups[0];
    if (!decimal && (!marks.count || !group_thousands(&marks, marks.count)))
        return NULL;
    bool only_commas = reading->has_decimal_comma && !reading->has_decimal_point;
    if (!decimal && mark == '.') {
        bool points =
            !reading->has_decimal_comma && (reading->has_decimal_point || !reading->semicolons);
        if (points || marks.count > 1) /* or it is a version, or an address */
            return NULL;
        return "the point may be a decimal mark or stand between thousands; write 1234 or 1,2340";
    }
    if (!decimal && mark == ',' && marks.count == 1) {
        if (!only_commas)
            return "the comma may be a decimal mark or stand between thousands; write 1234 or "
                   "1.234";
        decimal = ',';
    }
    *cell = without_marks(reading->arena, *cell, decimal);
    return NULL;
}

static int number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

static char *text_in(const GMatchInfo *match, int group)
{
    char *text = g_match_info_fetch(match, group);
    return text ? text : g_strdup("");
}

static const char *read_clock(const Reading *reading, const GMatchInfo *match, const char **cell)
{
    g_autofree char *seconds = text_in(match, 3);
    if (!*seconds)
        return "it may be hours and minutes or minutes and seconds; write 1:30:00 or 1h30m";
    g_autofree char *text = g_strdup_printf("%dh%dm%ss", number_in(match, 1), number_in(match, 2),
                                            g_strdelimit(seconds, ",", '.'));
    *cell = arena_text(reading->arena, text, strlen(text));
    return NULL;
}

static const char *keep_to_style(Reading *reading, TimeStyle style)
{
    reading->style = reading->style ? reading->style : style;
    if (reading->style == style)
        return NULL;
    return style == STYLE_OFFSET || reading->style == STYLE_OFFSET
               ? "the file mixes dates with times since the start; use one or the other"
               : "some dates of the file have a time zone and some have none";
}

#define DATE_PATTERN                                                                               \
    "^([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})"                                                  \
    "(?:[T ]+([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]+))?)?"                             \
    " ?(Z|UTC|GMT|([+-])([0-9]{2}):?([0-9]{2})?(?: UTC)?)?)?$"

static const char *read_date(Reading *reading, const GMatchInfo *match, const char **cell)
{
    g_autofree char *fraction = text_in(match, 7), *zone = text_in(match, 8);
    g_autofree char *sign = text_in(match, 9);
    g_autofree char *text = g_strdup_printf(
        "%04d-%02d-%02dT%02d:%02d:%02d.%s0%s%02d:%02d", number_in(match, 1), number_in(match, 2),
        number_in(match, 3), number_in(match, 4), number_in(match, 5), number_in(match, 6),
        fraction, *sign ? sign : "+", number_in(match, 10), number_in(match, 11));
    Time time;
    if (!timestamp_parse(text, &time))
        return "there is no such date or time";
    const char *fault = keep_to_style(reading, *zone ? STYLE_ZONED_DATE : STYLE_LOCAL_DATE);
    if (fault)
        return fault;
    reading->earliest = MIN(reading->earliest, time);
    *cell = arena_text(reading->arena, text, strlen(text));
    return NULL;
}

static const char *read_cell(Reading *reading, CellUse use, const char **cell)
{
    if (use == CELL_TEXT || !**cell)
        return NULL;
    g_autoptr(GMatchInfo) date = NULL, clock = NULL;
    bool is_bare = !(*cell)[count_digits(*cell)];
    if (use == CELL_INSTANT && !is_bare && g_regex_match(reading->date, *cell, 0, &date))
        return read_date(reading, date, cell);
    if (use == CELL_INSTANT && !is_bare && g_regex_match(reading->foreign_date, *cell, 0, NULL))
        return "the order of day and month is not certain; write dates as 2025-01-31 12:00:00";
    bool is_clock =
        use >= CELL_DURATION && !is_bare && g_regex_match(reading->clock, *cell, 0, &clock);
    const char *fault = is_clock ? read_clock(reading, clock, cell) : read_amount(reading, cell);
    Time offset;
    if (!fault && use == CELL_INSTANT && duration_parse(*cell, &offset))
        return keep_to_style(reading, STYLE_OFFSET);
    return fault;
}

static void find_decimal_marks(Reading *reading, const CsvTable *table, const CellUse *uses)
{
    for (size_t row = 0; row < table->row_count; row++)
        for (size_t column = 0; column < table->column_count; column++) {
            Marks marks =
                find_marks(uses[column] == CELL_TEXT ? "" : table->rows[row].cells[column]);
            reading->has_decimal_comma |= sure_decimal_mark(&marks) == ',';
            reading->has_decimal_point |= sure_decimal_mark(&marks) == '.';
        }
}

static bool read_row(Reading *reading, const CsvTable *table, const CellUse *uses, CsvRow *row,
                     Problems *problems)
{
    for (size_t column = 0; column < table->column_count; column++) {
        const char *written = row->cells[column];
        const char *fault = read_cell(reading, uses[column], &row->cells[column]);
        if (fault) {
            problems_invalid(problems, (Place){table->file, row->line, table->positions[column]},
                             "row %u, column %.100s: \"%.100s\": %s", row->line,
                             table->names[column], written, fault);
            return false;
        }
    }
    return true;
}

Time cells_normalize(CsvTable *table, const CellUse *uses, Arena *arena, Problems *problems)
{
    g_autoptr(GRegex) date = g_regex_new(DATE_PATTERN, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GRegex) foreign_date =
        g_regex_new("^[0-9]{1,2}([-/.])[0-9]{1,2}\\1[0-9]{2,4}($|[ T,])", 0, 0, NULL);
    g_autoptr(GRegex) clock =
        g_regex_new("^([0-9]{1,6}):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]+)?))?$", 0, 0, NULL);
    Reading reading = {.arena = arena,
                       .date = date,
                       .foreign_date = foreign_date,
                       .clock = clock,
                       .semicolons = table->separator == ';',
                       .earliest = NEVER};
    find_decimal_marks(&reading, table, uses);
    size_t kept = 0;
    for (size_t i = 0; i < table->row_count; i++)
        if (read_row(&reading, table, uses, &table->rows[i], problems))
            table->rows[kept++] = table->rows[i];
    table->row_count = kept;
    return reading.earliest;
}
