#include "document/text/stream.h"

#include "document/limits.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10, PADDING = 8, LONGEST_CHARACTER = 4, ASCII_RUN = 64 };

/* Tops up `bytes`, which may still hold the start of a character. */
static void read_block(Stream *stream)
{
    memmove(stream->block, stream->bytes, stream->byte_count);
    stream->bytes = stream->block;
    stream->byte_count +=
        fread(stream->block + stream->byte_count, 1, BLOCK_SIZE - stream->byte_count, stream->file);
    if (ferror(stream->file))
        stream->error = errno;
    if (stream->byte_count < BLOCK_SIZE)
        stream->file = NULL;
}

static void consume(Stream *stream, size_t count)
{
    stream->bytes += count;
    stream->byte_count -= count;
}

static bool consume_prefix(Stream *stream, const char *prefix)
{
    size_t length = strlen(prefix);
    if (stream->byte_count < length || memcmp(stream->bytes, prefix, length) != 0)
        return false;
    consume(stream, length);
    return true;
}

static Encoding detect_encoding(Stream *stream)
{
    if (consume_prefix(stream, "\xff\xfe"))
        return ENCODING_UTF16LE;
    if (consume_prefix(stream, "\xfe\xff"))
        return ENCODING_UTF16BE;
    consume_prefix(stream, BYTE_ORDER_MARK);
    return ENCODING_UTF8;
}

static bool has_converter(const Stream *stream)
{
    return stream->from_windows && (intptr_t)stream->from_windows != -1;
}

static void append_stray_byte(Stream *stream)
{
    char guess[LONGEST_CHARACTER + 1] = "", *out = guess, stray = *stream->bytes, *in = &stray;
    gsize room = LONGEST_CHARACTER, left = 1;
    if (stream->guesses_windows && !stream->from_windows)
        stream->from_windows = g_iconv_open("UTF-8", "CP1252");
    if (has_converter(stream))
        g_iconv(stream->from_windows, &in, &left, &out, &room);
    g_string_append(stream->window, *guess ? guess : REPLACEMENT_CHARACTER);
    consume(stream, 1);
}

static bool is_ascii_run(const char *bytes)
{
    uint64_t all = 0;
    for (size_t i = 0; i < ASCII_RUN; i += sizeof all)
        all |= load_word(bytes + i);
    return !(all & EACH_BYTE(0x80));
}

/* The length of the valid text at the start, counting characters that begin before `most`. */
static size_t valid_length(const char *bytes, size_t most, size_t available)
{
    size_t length = 0;
    while (length < most) {
        const char *at = bytes + length;
        if (length + ASCII_RUN <= most && is_ascii_run(at))
            length += ASCII_RUN;
        else if (!(*at & 0x80))
            length++;
        else if (g_unichar_validate(g_utf8_get_char_validated(at, (gssize)(available - length))))
            length += (size_t)(g_utf8_next_char(at) - at);
        else
            break;
    }
    return length;
}

/* These decode until no more than `spare` bytes are left. */
static void decode_utf8(Stream *stream, size_t spare)
{
    while (stream->byte_count > spare) {
        size_t length = valid_length(stream->bytes, stream->byte_count - spare, stream->byte_count);
        g_string_append_len(stream->window, stream->bytes, (gssize)length);
        consume(stream, length);
        if (stream->byte_count > spare)
            append_stray_byte(stream);
    }
}

static gunichar peek_unit(const Stream *stream)
{
    const unsigned char *bytes = (const unsigned char *)stream->bytes;
    size_t high = stream->encoding == ENCODING_UTF16LE;
    return stream->byte_count < 2 ? 0xfffd : (gunichar)bytes[high] << 8 | bytes[1 - high];
}

static void decode_utf16(Stream *stream, size_t spare)
{
    while (stream->byte_count > spare) {
        gunichar character = peek_unit(stream);
        consume(stream, MIN(2, stream->byte_count));
        if (join_surrogates(&character, peek_unit(stream)))
            consume(stream, 2);
        g_string_append_unichar(stream->window, character);
    }
}

static bool decode_block(Stream *stream)
{
    if (stream->file)
        read_block(stream);
    if (!stream->encoding)
        stream->encoding = detect_encoding(stream);
    if (!stream->byte_count)
        return false;
    size_t spare = stream->byte_count - MIN(stream->byte_count, BLOCK_SIZE);
    if (stream->file)
        spare = LONGEST_CHARACTER;
    (stream->encoding == ENCODING_UTF8 ? decode_utf8 : decode_utf16)(stream, spare);
    return true;
}

static uint64_t stream_offset(const Stream *stream)
{
    return stream->window_offset + (uint64_t)(stream->at - stream->window->str);
}

bool stream_fill(Stream *stream)
{
    GString *window = stream->window;
    if (!stream->file && !stream->byte_count)
        return false;
    uint64_t offset = stream_offset(stream);
    uint32_t column = stream_column(stream);
    if (offset - stream->mark.offset > 2 * OBJECT_SIZE_LIMIT)
        stream_unmark(stream);
    uint64_t kept_from = stream->mark.set ? stream->mark.offset : offset;
    size_t unread = (size_t)(stream->end - stream->at);
    g_string_truncate(window, (size_t)(stream->end - window->str));
    if (kept_from > stream->window_offset)
        g_string_erase(window, 0, (gssize)(kept_from - stream->window_offset));
    stream->window_offset = kept_from;

    size_t before = window->len;
    while (window->len - before <= unread && decode_block(stream))
        continue;
    size_t after = window->len;
    g_string_append_len(window, (char[PADDING]){0}, PADDING);
    stream->at = window->str + (offset - kept_from);
    stream->end = window->str + after;
    stream_set_column(stream, column);
    return after > before;
}

void stream_begin(Stream *stream)
{
    if (stream->file)
        stream->bytes = stream->block = g_malloc(BLOCK_SIZE);
    stream->window = g_string_sized_new(MIN(stream->byte_count, BLOCK_SIZE) + PADDING);
    g_string_append_len(stream->window, (char[PADDING]){0}, PADDING);
    stream->at = stream->end = stream->window->str;
    stream_count_line(stream);
    stream_fill(stream);
}

void stream_end(Stream *stream)
{
    if (stream->window)
        g_string_free(stream->window, TRUE);
    if (has_converter(stream))
        g_iconv_close(stream->from_windows);
    g_free(stream->block);
}

bool stream_has_prefix(Stream *stream, const char *prefix)
{
    size_t length = strlen(prefix);
    while ((size_t)(stream->end - stream->at) < length)
        if (!stream_fill(stream))
            return false;
    return memcmp(stream->at, prefix, length) == 0;
}

bool stream_skip_prefix(Stream *stream, const char *prefix)
{
    if (!stream_has_prefix(stream, prefix))
        return false;
    stream->at += strlen(prefix);
    return true;
}

char stream_skip_space(Stream *stream)
{
    for (;;) {
        uint64_t others = load_word(stream->at) ^ EACH_BYTE(' ');
        stream->at += others ? __builtin_ctzll(others) / 8 : 8;
        char next = *stream->at;
        if (next == '\n') {
            stream->at++;
            stream_count_line(stream);
        } else if (next == '\r' || next == '\t') {
            stream->at++;
        } else if (next != ' ' && (stream->at < stream->end || !stream_fill(stream))) {
            return next;
        }
    }
}

void stream_mark(Stream *stream)
{
    stream->mark = (StreamMark){true, stream->line, stream_column(stream), stream_offset(stream)};
}

void stream_unmark(Stream *stream)
{
    stream->mark.set = false;
}

bool stream_rewind(Stream *stream)
{
    if (!stream->mark.set)
        return false;
    stream->at = stream->window->str + (stream->mark.offset - stream->window_offset);
    stream->line = stream->mark.line;
    stream_set_column(stream, stream->mark.column);
    stream_unmark(stream);
    return true;
}
