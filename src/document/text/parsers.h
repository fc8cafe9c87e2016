/* parsers.h - one document from a stream. Each gives NULL on failure. */
#ifndef BERTH_DOCUMENT_TEXT_PARSERS_H
#define BERTH_DOCUMENT_TEXT_PARSERS_H
#include "document/text/builder.h"
#include "document/text/stream.h"

/* Reads one value. Text that is not JSON may still be YAML, so it is left to the caller to report
 * it: `expected` then says what should be at the stream's position. */
Value *parse_json(Builder *builder, TextStream *stream, const char **expected);

/* Reads up to the next line that starts with "---". An empty document gives a null value. */
Value *parse_yaml(Builder *builder, TextStream *stream);
void skip_yaml(TextStream *stream);
#endif
