/* template.h - a document with ${column} in its strings and keys; $${ stands for a plain ${. */
#ifndef BERTH_MANIFEST_SCENARIO_TEMPLATE_H
#define BERTH_MANIFEST_SCENARIO_TEMPLATE_H
#include "manifest/scenario/cells.h"
#include "util/value.h"

typedef struct {
    const Value *document;
    const char **names; /* the columns; one that has two uses is listed twice */
    CellUse *uses;
    size_t column_count;
    const size_t *placeholders; /* the column of each, in the order of the document */
} Template;

Template template_compile(Arena *arena, const Value *document); /* copies it */

/* An entry with an empty cell is left out. All of the result is placed at the row, and each filled
 * string at its cell. NULL if it would be larger than an object may be. */
Value *template_fill(const Template *template, const CsvTable *table, const CsvRow *row,
                     Arena *arena);
#endif
