/* csv_record.h - one record of delimited text: RFC 4180, with any line end and with padding. */
#ifndef BERTH_MANIFEST_SCENARIO_CSV_RECORD_H
#define BERTH_MANIFEST_SCENARIO_CSV_RECORD_H
#include "util/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *at; /* UTF-8 that ends in NUL */
    uint32_t line;
    char separator;
} CsvCursor;

/* Zero it at first. It is overwritten by each read. */
typedef struct {
    GPtrArray *cells;
    Arena *arena;
    uint32_t line;
    size_t filled;     /* how many cells are not empty */
    size_t extent;     /* how many there are up to the last of those */
    const char *fault; /* in its quotes, or NULL */
} CsvRecord;

bool csv_next_record(CsvCursor *cursor, CsvRecord *record); /* false at the end */
void csv_record_clear(CsvRecord *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CsvRecord, csv_record_clear)
#endif
