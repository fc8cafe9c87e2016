/* cells.h - numbers and times in a table's cells, rewritten as manifests spell them. */
#ifndef BERTH_MANIFEST_SCENARIO_CELLS_H
#define BERTH_MANIFEST_SCENARIO_CELLS_H
#include "manifest/scenario/csv.h"
#include "util/duration.h"

/* What a column is used for. Each is read in more ways than the one before. */
typedef enum {
    CELL_TEXT,     /* left as it is */
    CELL_AMOUNT,   /* may have a decimal comma, or marks between thousands */
    CELL_DURATION, /* may be h:mm:ss */
    CELL_INSTANT,  /* may be a date */
    CELL_USE_COUNT
} CellUse;

/* Rewrites the cells; dates become RFC 3339. A row with an ambiguous cell is reported and taken
 * out. Returns the earliest date, or NEVER. */
Time cells_normalize(CsvTable *table, const CellUse *uses, Arena *arena, Problems *problems);
#endif
