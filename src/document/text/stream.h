/* stream.h - a window of valid UTF-8 that slides over a file or over bytes in memory.
 * A byte order mark selects UTF-16, and is dropped. */
#ifndef BERTH_DOCUMENT_TEXT_STREAM_H
#define BERTH_DOCUMENT_TEXT_STREAM_H
#include "util/problems.h"

#include <stdio.h>

/* A place to come back to. */
typedef struct {
    bool set;
    uint32_t line;
    uint32_t column;
    uint64_t offset;
} StreamMark;

/* Fill in `file`, or `bytes` and `byte_count`, zero the rest, and call stream_begin(). */
typedef struct {
    FILE *file;
    const char *bytes;
    size_t byte_count;

    const char *at, *end;   /* what is unread; at least 8 NUL bytes follow */
    uint32_t line;          /* of `at`; readers keep it with stream_count_line() */
    uint32_t column_origin; /* the low bits of the address that column 0 would have */
    const char *error;      /* a failed read or invalid UTF-16, which ends the stream early */

    GString *window;
    uint64_t window_offset;
    StreamMark mark;
    const char *utf16; /* iconv's name for the byte order; NULL for UTF-8 */
    char *block;       /* from the file */
} TextStream;

void stream_begin(TextStream *stream);
void stream_end(TextStream *stream); /* the file stays open */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextStream, stream_end)

/* Reports `error` at the line and column where the text ends. */
void stream_report_error(TextStream *stream, const char *name, Problems *problems);

/* Moves `at` and `end`. What is unread at least doubles, so scanning a token again from its start
 * stays linear. False at the end of the input. */
bool stream_fill(TextStream *stream);
bool stream_skip_prefix(TextStream *stream, const char *prefix);
bool stream_has_prefix(TextStream *stream, const char *prefix);
char stream_skip_space(TextStream *stream); /* returns the next byte: NUL at the end */

/* A mark is given up when it lies further back than two objects of the largest size. */
void stream_mark(TextStream *stream);
void stream_unmark(TextStream *stream);
bool stream_rewind(TextStream *stream); /* false if there is no mark; unmarks */

static inline uint32_t stream_column(const TextStream *stream)
{
    return (uint32_t)(uintptr_t)stream->at - stream->column_origin;
}

static inline void stream_set_column(TextStream *stream, uint32_t column)
{
    stream->column_origin = (uint32_t)(uintptr_t)stream->at - column;
}

/* Call with `at` just past a newline. */
static inline void stream_count_line(TextStream *stream)
{
    stream->line++;
    stream_set_column(stream, 1);
}

static inline uint64_t load_word(const char *bytes)
{
    uint64_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#endif
