/* stream.h - a window of valid UTF-8 that slides over a file or over bytes in memory.
 * A byte order mark selects UTF-16, and is dropped. */
#ifndef BERTH_DOCUMENT_TEXT_STREAM_H
#define BERTH_DOCUMENT_TEXT_STREAM_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_UTF16LE, ENCODING_UTF16BE } Encoding;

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
    bool guesses_windows; /* bytes that are not UTF-8 are Windows-1252 rather than U+FFFD */

    const char *at, *end;   /* what is unread; at least 8 NUL bytes follow */
    uint32_t line;          /* of `at`; readers keep it with stream_count_line() */
    uint32_t column_origin; /* the low bits of the address that column 0 would have */
    int error;              /* the errno of a failed read, which ends the stream */

    GString *window;
    uint64_t window_offset;
    StreamMark mark;
    Encoding encoding;
    GIConv from_windows; /* opened at the first byte that needs it */
    char *block;         /* from the file */
} Stream;

void stream_begin(Stream *stream);
void stream_end(Stream *stream); /* the file stays open */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_end)

/* Moves `at` and `end`. What is unread at least doubles, so scanning a token again from its start
 * stays linear. False at the end of the input. */
bool stream_fill(Stream *stream);
bool stream_skip_prefix(Stream *stream, const char *prefix);
bool stream_has_prefix(Stream *stream, const char *prefix);
char stream_skip_space(Stream *stream); /* returns the next byte: NUL at the end */

/* A mark is given up when it lies further back than two objects of the largest size. */
void stream_mark(Stream *stream);
void stream_unmark(Stream *stream);
bool stream_rewind(Stream *stream); /* false if there is no mark; unmarks */

static inline uint32_t stream_column(const Stream *stream)
{
    return (uint32_t)(uintptr_t)stream->at - stream->column_origin;
}

static inline void stream_set_column(Stream *stream, uint32_t column)
{
    stream->column_origin = (uint32_t)(uintptr_t)stream->at - column;
}

/* Call with `at` just past a newline. */
static inline void stream_count_line(Stream *stream)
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

/* Makes a character of a UTF-16 unit, or U+FFFD of half a pair. True if that took `next` too. */
static inline bool join_surrogates(gunichar *unit, gunichar next)
{
    bool pair = *unit >> 10 == 0x36 && next >> 10 == 0x37;
    if (pair)
        *unit = 0x10000 + ((*unit & 0x3ff) << 10 | (next & 0x3ff));
    else if (!g_unichar_validate(*unit))
        *unit = 0xfffd;
    return pair;
}

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#endif
