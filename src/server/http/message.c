#include "server/http/message.h"

#include <string.h>

enum { GO_ON = 0, STOP = -1 };

#define BAD_FRAMING "a body needs either one Content-Length, or Transfer-Encoding: chunked"
#define BAD_CHUNKS "the body is not made of chunks, each after its size in hexadecimal"

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *message_header(const Message *message, const char *name)
{
    for (const char *header = message->headers; *header; header = after(after(header)))
        if (g_ascii_strcasecmp(header, name) == 0)
            return after(header);
    return NULL;
}

void message_free(Message *message)
{
    if (!message)
        return;
    evbuffer_free(message->body);
    arena_free(message->arena);
}

static int refuse_message(MessageReader *reader, HttpStatus status, const char *complaint)
{
    reader->progress = READ_REFUSED;
    reader->status = status;
    reader->complaint = complaint;
    return STOP;
}

static int on_begin(http_parser *parser)
{
    ((MessageReader *)parser->data)->progress = READ_SOME_HEADERS;
    return GO_ON;
}

/* Any text may come in pieces. Trailers are left out. */
static int add_to_head(http_parser *parser, bool is_name, const char *piece, size_t length)
{
    MessageReader *reader = parser->data;
    if (reader->message)
        return GO_ON;
    if (reader->is_in_name != is_name)
        evbuffer_add(reader->head, "", 1);
    reader->is_in_name = is_name;
    evbuffer_add(reader->head, piece, length);
    return GO_ON;
}

static int on_name(http_parser *parser, const char *piece, size_t length)
{
    if (memchr(piece, ' ', length))
        return refuse_message(parser->data, STATUS_BAD_REQUEST, "the name of a header has a blank");
    return add_to_head(parser, true, piece, length);
}

static int on_target_or_value(http_parser *parser, const char *piece, size_t length)
{
    return add_to_head(parser, false, piece, length);
}

/* The parser leaves the blanks that follow a value. */
static const char *copy_head(Arena *arena, struct evbuffer *head)
{
    evbuffer_add(head, "", 1);
    size_t length = evbuffer_get_length(head);
    const char *from = (const char *)evbuffer_pullup(head, -1), *end = from + length;
    char *copy = arena_take(arena, length + 2), *to = copy;
    for (; from < end; from = after(from)) {
        g_stpcpy(to, from);
        to += strlen(g_strchomp(to)) + 1;
    }
    to[0] = to[1] = '\0';
    evbuffer_drain(head, length);
    return copy;
}

/* `content_length` is that of the body or of its next chunk, before any of it has come. */
static int check_length(http_parser *parser)
{
    MessageReader *reader = parser->data;
    if (parser->content_length > BODY_LIMIT - evbuffer_get_length(reader->message->body))
        return refuse_message(reader, STATUS_TOO_LARGE, "the body is over the limit of 64 MiB");
    return GO_ON;
}

static int on_headers(http_parser *parser)
{
    MessageReader *reader = parser->data;
    if (parser->http_major != 1)
        return refuse_message(reader, STATUS_BAD_REQUEST, "only HTTP/1.0 and HTTP/1.1 are served");
    Arena *arena = arena_new();
    const char *head = copy_head(arena, reader->head);
    reader->progress = READ_HEADERS;
    reader->message = ARENA_NEW(arena, Message, 1);
    *reader->message = (Message){.arena = arena,
                                 .method = http_method_str(parser->method),
                                 .target = head,
                                 .headers = after(head),
                                 .body = evbuffer_new(),
                                 .keeps_alive = http_should_keep_alive(parser),
                                 .takes_chunks = parser->http_minor > 0};
    const char *encoding = message_header(reader->message, "Transfer-Encoding");
    if (encoding && g_ascii_strcasecmp(encoding, "chunked") != 0)
        return refuse_message(reader, STATUS_BAD_REQUEST, BAD_FRAMING);
    return parser->flags & F_CONTENTLENGTH ? check_length(parser) : GO_ON;
}

/* The parser skips the two bytes after a chunk unseen, so a wrong size would cut a body short. */
static int check_chunk_end(MessageReader *reader, const char *from)
{
    for (; *reader->chunk_end && from < reader->end; from++, reader->chunk_end++)
        if (*from != *reader->chunk_end)
            return refuse_message(reader, STATUS_BAD_REQUEST, BAD_CHUNKS);
    return GO_ON;
}

static int on_body(http_parser *parser, const char *piece, size_t length)
{
    MessageReader *reader = parser->data;
    evbuffer_add(reader->message->body, piece, length);
    if ((parser->flags & F_CHUNKED) && parser->content_length == 0)
        reader->chunk_end = "\r\n";
    return check_chunk_end(reader, piece + length);
}

static int on_end(http_parser *parser)
{
    ((MessageReader *)parser->data)->progress = READ_ALL;
    http_parser_pause(parser, 1);
    return GO_ON;
}

static const char *complaint_of(enum http_errno fault, bool has_headers)
{
    if (fault == HPE_HEADER_OVERFLOW)
        return "the headers are over the limit of 64 KiB";
    if (has_headers)
        return BAD_CHUNKS;
    if (fault == HPE_INVALID_CONTENT_LENGTH || fault == HPE_UNEXPECTED_CONTENT_LENGTH ||
        fault == HPE_INVALID_TRANSFER_ENCODING)
        return BAD_FRAMING;
    return "not an HTTP request";
}

/* The parser takes no tab after a length or an encoding, so a line of the head has spaces for them.
 * Returns its length. */
static size_t untab_line(char *bytes, size_t length)
{
    const char *end = memchr(bytes, '\n', length);
    length = end ? (size_t)(end - bytes) + 1 : length;
    for (char *tab = bytes; (tab = memchr(tab, '\t', length - (size_t)(tab - bytes)));)
        *tab = ' ';
    return length;
}

void message_reader_feed(MessageReader *reader, struct evbuffer *input)
{
    static const http_parser_settings settings = {.on_message_begin = on_begin,
                                                  .on_url = on_target_or_value,
                                                  .on_header_field = on_name,
                                                  .on_header_value = on_target_or_value,
                                                  .on_headers_complete = on_headers,
                                                  .on_chunk_header = check_length,
                                                  .on_body = on_body,
                                                  .on_message_complete = on_end};
    while (reader->progress < READ_ALL && evbuffer_get_length(input)) {
        size_t length = MAX(evbuffer_get_contiguous_space(input), 1);
        char *bytes = (char *)evbuffer_pullup(input, (ev_ssize_t)length);
        if (!reader->message)
            length = untab_line(bytes, length);
        reader->end = bytes + length;
        if (check_chunk_end(reader, bytes) == STOP)
            return;
        evbuffer_drain(input, http_parser_execute(&reader->parser, &settings, bytes, length));
        enum http_errno fault = HTTP_PARSER_ERRNO(&reader->parser);
        if (fault != HPE_OK && reader->progress < READ_ALL)
            refuse_message(reader, STATUS_BAD_REQUEST, complaint_of(fault, reader->message));
    }
}

static void begin_anew(MessageReader *reader)
{
    *reader = (MessageReader){.head = reader->head, .chunk_end = "", .parser.data = reader};
    http_parser_init(&reader->parser, HTTP_REQUEST);
}

void message_reader_init(MessageReader *reader)
{
    http_parser_set_max_header_size(HEADERS_LIMIT);
    reader->head = evbuffer_new();
    begin_anew(reader);
}

void message_reader_clear(MessageReader *reader)
{
    g_clear_pointer(&reader->message, message_free);
    g_clear_pointer(&reader->head, evbuffer_free);
}

Message *message_reader_take(MessageReader *reader)
{
    Message *message = reader->message;
    begin_anew(reader);
    return message;
}
