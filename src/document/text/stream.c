#include "document/text/stream.h"

#include "document/text/limits.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10, PADDING = 8, LONGEST_CHARACTER = 4, ASCII_RUN = 64 };

/* Tops up `bytes`, which may still hold the start of a character. */
static void read_block(TextStream *stream)
{
    memmove(stream->block, stream->bytes, stream->byte_count);
    stream->bytes = stream->block;
    stream->byte_count +=
        fread(stream->block + stream->byte_count, 1, BLOCK_SIZE - stream->byte_count, stream->file);
    if (ferror(stream->file))
        stream->error = g_strerror(errno);
    if (stream->byte_count < BLOCK_SIZE)
        stream->file = NULL;
}

static bool is_ascii_run(const char *bytes)
{
    uint64_t all = 0;
    for (size_t i = 0; i < ASCII_RUN; i += sizeof all)
        all |= load_word(bytes + i);
    return !(all & EACH_BYTE(0x80));
}

/* These two return how many bytes they took. They stop before a character that may be cut. */
static size_t append_utf8(GString *window, const char *bytes, size_t count, bool is_last)
{
    const char *at = bytes, *end = bytes + count, *copied = bytes;
    while (at < end) {
        const char *from = at;
        while (end - at >= ASCII_RUN && is_ascii_run(at))
            at += ASCII_RUN;
        g_utf8_validate_len(at, MIN(end - at, ASCII_RUN), &at);
        /* GLib stops at NUL, for which the parsers have a better message. */
        at += at < end && *at == '\0';
        if (at > from)
            continue;
        if (!is_last && end - at < LONGEST_CHARACTER)
            break;
        /* kubectl reads an invalid byte as U+FFFD. */
        g_string_append(g_string_append_len(window, copied, at - copied), REPLACEMENT_CHARACTER);
        copied = ++at;
    }
    g_string_append_len(window, copied, at - copied);
    return (size_t)(at - bytes);
}

static size_t append_utf16(GString *window, const char *bytes, size_t count, const char *encoding)
{
    gsize taken = 0, length = 0;
    g_autofree char *text =
        g_convert(bytes, (gssize)count, "UTF-8", encoding, &taken, &length, NULL);
    if (!text) /* a failed call gives only the offset, so the valid part needs another */
        return taken > 0 && taken < count ? append_utf16(window, bytes, taken, encoding) : 0;
    g_string_append_len(window, text, (gssize)length);
    return taken;
}

static bool decode_block(TextStream *stream)
{
    if (stream->file)
        read_block(stream);
    size_t count = MIN(stream->byte_count, BLOCK_SIZE);
    size_t taken = stream->utf16 ? append_utf16(stream->window, stream->bytes, count, stream->utf16)
                                 : append_utf8(stream->window, stream->bytes, count,
                                               !stream->file && count == stream->byte_count);
    if (taken == 0 && count > 0) {
        stream->error = "the text is not valid UTF-16; save it as UTF-8";
        stream->file = NULL;
        stream->byte_count = 0;
    } else if (taken > 0) {
        stream->bytes += taken;
        stream->byte_count -= taken;
    }
    return taken > 0;
}

static uint64_t stream_offset(const TextStream *stream)
{
    return stream->window_offset + (uint64_t)(stream->at - stream->window->str);
}

bool stream_fill(TextStream *stream)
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

void stream_begin(TextStream *stream)
{
    if (stream->file) {
        stream->bytes = stream->block = g_malloc(BLOCK_SIZE);
        read_block(stream);
    }
    if (stream->byte_count >= 2)
        stream->utf16 = memcmp(stream->bytes, "\xff\xfe", 2) == 0   ? "UTF-16LE"
                        : memcmp(stream->bytes, "\xfe\xff", 2) == 0 ? "UTF-16BE"
                                                                    : NULL;
    stream->window = g_string_sized_new(MIN(stream->byte_count, BLOCK_SIZE) + PADDING);
    g_string_append_len(stream->window, (char[PADDING]){0}, PADDING);
    stream->at = stream->end = stream->window->str;
    stream_skip_prefix(stream, BYTE_ORDER_MARK);
    stream_count_line(stream);
}

void stream_end(TextStream *stream)
{
    if (stream->window)
        g_string_free(stream->window, TRUE);
    g_free(stream->block);
}

void stream_report_error(TextStream *stream, const char *name, Problems *problems)
{
    while (stream->at < stream->end)
        if (*stream->at++ == '\n')
            stream_count_line(stream);
    Place place = {name, stream->line, stream_column(stream)};
    problems_error(problems, place, "cannot read: %s", stream->error);
}

bool stream_has_prefix(TextStream *stream, const char *prefix)
{
    size_t length = strlen(prefix);
    while ((size_t)(stream->end - stream->at) < length)
        if (!stream_fill(stream))
            return false;
    return memcmp(stream->at, prefix, length) == 0;
}

bool stream_skip_prefix(TextStream *stream, const char *prefix)
{
    if (!stream_has_prefix(stream, prefix))
        return false;
    stream->at += strlen(prefix);
    return true;
}

char stream_skip_space(TextStream *stream)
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

void stream_mark(TextStream *stream)
{
    stream->mark = (StreamMark){true, stream->line, stream_column(stream), stream_offset(stream)};
}

void stream_unmark(TextStream *stream)
{
    stream->mark.set = false;
}

bool stream_rewind(TextStream *stream)
{
    if (!stream->mark.set)
        return false;
    stream->at = stream->window->str + (stream->mark.offset - stream->window_offset);
    stream->line = stream->mark.line;
    stream_set_column(stream, stream->mark.column);
    stream_unmark(stream);
    return true;
}
