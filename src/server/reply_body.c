#include "server/reply_body.h"

enum { PIECE_BYTES = 64 << 10 };

ReplyBody reply_body_new(void)
{
    return (ReplyBody){evbuffer_new(), g_string_new(NULL)};
}

void reply_body_clear(ReplyBody *body)
{
    evbuffer_free(body->pieces);
    g_string_free(body->out, TRUE);
}

size_t reply_body_length(const ReplyBody *body)
{
    return evbuffer_get_length(body->pieces) + body->out->len;
}

static void free_piece(const void *piece, G_GNUC_UNUSED size_t length, G_GNUC_UNUSED void *unused)
{
    g_free((void *)piece);
}

/* evbuffer_add() would round each piece up to a power of two. */
void reply_body_flush(ReplyBody *body)
{
    GString *out = body->out;
    if (out->len > 0)
        evbuffer_add_reference(body->pieces, g_memdup2(out->str, out->len), out->len, free_piece,
                               NULL);
    g_string_truncate(out, 0);
}

void reply_body_flush_if_full(ReplyBody *body)
{
    if (body->out->len >= PIECE_BYTES)
        reply_body_flush(body);
}

struct evbuffer *reply_body_take(ReplyBody *body)
{
    reply_body_flush(body);
    struct evbuffer *taken = body->pieces;
    body->pieces = evbuffer_new();
    return taken;
}
