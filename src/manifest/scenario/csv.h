/* csv.h - tables as people and spreadsheets save them.
 * The separator and the header's row are found by looking for the columns that are wanted. */
#ifndef BERTH_MANIFEST_SCENARIO_CSV_H
#define BERTH_MANIFEST_SCENARIO_CSV_H
#include "util/arena.h"
#include "util/problems.h"

#include <stdio.h>

typedef struct {
    uint32_t line;
    const char **cells; /* one for each wanted column: trimmed, never NULL */
} CsvRow;

typedef struct {
    const char *file;
    char separator;
    const char *const *names; /* of the wanted columns */
    size_t column_count;
    uint32_t *positions; /* of each in the file, from 1 */
    CsvRow *rows;
    size_t row_count;
} CsvTable;

/* Fill in `file`, `names` and `column_count`; the rest is made in the arena. A faulty row is
 * reported and left out. False after an error that concerns the whole file. */
bool csv_read(CsvTable *table, FILE *file, Arena *arena, Problems *problems);
#endif
