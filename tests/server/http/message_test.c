/* message_test.c - reading a request, which must not depend on how its bytes are cut up. */
#include "server/http/message.h"
#include "testing.h"

#define POST "POST /a HTTP/1.1\r\n"
#define CHUNKED POST "Transfer-Encoding: chunked\r\n\r\n"

static const struct row {
    const char *name, *bytes;
    const char *want; /* "METHOD TARGET [header X] [body] [what is left]", or a status */
} rows[] = {
    {"no header", "GET /a?b HTTP/1.1\r\n\r\nnext", "GET /a?b [none] [] [next]"},
    {"blanks around a value", POST "x:\t a b \t\r\n\r\n", "POST /a [a b] [] []"},
    {"empty values", POST "A:\r\nX: 1\r\nB: \r\n\r\n", "POST /a [1] [] []"},
    {"an empty value last", POST "A: 1\r\nX:\r\n\r\n", "POST /a [] [] []"},
    {"bare line feeds", "GET / HTTP/1.1\nX: 1\n\n", "GET / [1] [] []"},
    {"a length", POST "Content-Length: 2\r\n\r\nabc", "POST /a [none] [ab] [c]"},
    {"a tab after a length", POST "Content-Length: 2\t\r\n\r\n\ta", "POST /a [none] [\ta] []"},
    {"a tab after an encoding", POST "Transfer-Encoding: chunked\t\r\n\r\n0\r\n\r\n",
     "POST /a [none] [] []"},
    {"a blank after a name", POST "Content-Length : 2\r\n\r\nab", "400"},
    {"an encoding under the chunks", POST "Transfer-Encoding: gzip, chunked\r\n\r\n", "400"},
    {"an offer to upgrade",
     POST "Connection: Upgrade\r\nUpgrade: h2c\r\nContent-Length: 2\r\n\r\nab",
     "POST /a [none] [ab] []"},
    {"a HEAD with a body", "HEAD / HTTP/1.1\r\nContent-Length: 2\r\n\r\nab",
     "HEAD / [none] [ab] []"},
    {"chunks", CHUNKED "1;a=\"b\"\r\nx\r\n2\r\nyz\r\n0\r\nX: trailer\r\n\r\nnext",
     "POST /a [none] [xyz] [next]"},
    {"a size that is no number", CHUNKED "zz\r\n", "400"},
    {"a negative size", CHUNKED "-1\r\n", "400"},
    {"a chunk longer than it says", CHUNKED "2\r\nabcde\r\n0\r\n\r\n", "400"},
    {"a chunk over the limit", CHUNKED "1\r\nx\r\n4000000\r\n", "413"},
    {"a length over the limit", POST "Content-Length: 67108865\r\n\r\n", "413"},
    {"two lengths", POST "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "400"},
    {"a length and chunks", POST "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", "400"},
    {"another encoding", POST "Transfer-Encoding: gzip\r\n\r\n", "400"},
    {"another version", "GET / HTTP/2.0\r\n\r\n", "400"},
};

static char *read_in_pieces(const char *bytes, size_t piece)
{
    MessageReader reader;
    message_reader_init(&reader);
    struct evbuffer *input = evbuffer_new();
    for (size_t at = 0, length = strlen(bytes); at < length; at += piece) {
        evbuffer_add(input, bytes + at, MIN(piece, length - at));
        message_reader_feed(&reader, input);
    }
    const Message *message = reader.message;
    char *outcome;
    if (reader.progress == READ_ALL) {
        const char *header = message_header(message, "X");
        evbuffer_add(message->body, "", 1);
        evbuffer_add(input, "", 1);
        outcome = g_strdup_printf("%s %s [%s] [%s] [%s]", message->method, message->target,
                                  header ? header : "none", evbuffer_pullup(message->body, -1),
                                  evbuffer_pullup(input, -1));
    } else {
        outcome = g_strdup_printf("%d", reader.status);
    }
    evbuffer_free(input);
    message_reader_clear(&reader);
    return outcome;
}

static void check_row(void **state)
{
    const struct row *row = *state;
    for (size_t piece = 1; piece <= strlen(row->bytes); piece++) {
        g_autofree char *outcome = read_in_pieces(row->bytes, piece);
        assert_string_equal(outcome, row->want);
    }
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    return tests_run(tests);
}
