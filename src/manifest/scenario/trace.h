/* trace.h - a Trace: one object for each row of a CSV file. */
#ifndef BERTH_MANIFEST_SCENARIO_TRACE_H
#define BERTH_MANIFEST_SCENARIO_TRACE_H
#include "manifest/fields/context.h"

typedef struct CsvTrace CsvTrace;

/* Reads the document and its file. NULL after an error, which has been reported. */
CsvTrace *trace_load(Decoder *decoder, Value *document, const char *folder);
void trace_free(CsvTrace *trace);

Time trace_earliest_date(const CsvTrace *trace); /* since 1970; NEVER if it has no dates */

/* Adds the rows' objects, with dates counted from `origin`. Call it once. */
void trace_make_objects(CsvTrace *trace, Time origin, GPtrArray *objects);

/* A path as a file in `folder` names it; `folder` may be NULL. The caller frees it. */
char *path_beside(const char *folder, const char *path);
#endif
