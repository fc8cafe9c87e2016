/* reader.h - YAML and JSON text to documents, as kubectl reads it. */
#ifndef BERTH_DOCUMENT_READER_H
#define BERTH_DOCUMENT_READER_H
#include "util/problems.h"
#include "util/value.h"

#include <stdio.h>

/* The document is freed when the call returns. */
typedef void DocumentFn(Value *document, void *context);

/* Calls `each` for every document of the stream, and for a List, for every item instead. A document
 * is always a map. False if some of the text was malformed, which has been reported. */
bool read_documents(const char *name, const char *text, size_t length, Problems *problems,
                    DocumentFn *each, void *context);
/* Likewise, in memory that does not grow with the file. */
bool read_file_documents(const char *name, FILE *file, Problems *problems, DocumentFn *each,
                         void *context);

/* One YAML or JSON value of any type; NULL after an error, which has been reported. */
Value *read_value(Arena *arena, const char *name, const char *text, size_t length,
                  Problems *problems);

/* JSON that berth wrote itself; NULL if it is damaged. */
Value *read_json(Arena *arena, const char *text);
#endif
