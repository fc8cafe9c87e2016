/* page.h - text for people: lines and aligned tables, with colour if it is wanted.
 * Whatever is printed, control characters in it are shown as escapes and never passed on. */
#ifndef BERTH_REPORT_PAGE_H
#define BERTH_REPORT_PAGE_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_FAINT, TONE_GOOD, TONE_WAITING, TONE_BAD } Tone;

typedef struct {
    GString *out;
    size_t width; /* notes and facts are wrapped to this */
    bool colour;
    bool unfolded; /* long lists are shown whole */
} Page;

void page_print(Page *page, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void page_end_line(Page *page);
/* Whole lines: the label, and the text wrapped beside it. */
void page_fact(Page *page, const char *label, Tone tone, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

typedef struct Table Table;

/* Add the columns, then cells row by row; table_finish() prints the table and frees it. */
Table *table_new(Page *page);
void table_column(Table *table, const char *heading);
void table_number_column(Table *table, const char *heading); /* aligned to the right */
void table_cell(Table *table, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An indented paragraph under the last whole row. */
void table_note(Table *table, Tone tone, const char *format, ...) G_GNUC_PRINTF(3, 4);
void table_finish(Table *table);

typedef struct {
    char text[64];
} CountText;

CountText count_text(int64_t count);                 /* "12,345" */
CountText count_of(int64_t count, const char *noun); /* "1 pod", "2,000 pods" */

/* Appends to a list whose items are set apart by commas. */
void phrase_add(GString *phrase, const char *format, ...) G_GNUC_PRINTF(2, 3);
#endif
