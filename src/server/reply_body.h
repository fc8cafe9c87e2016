/* reply_body.h - the body of a large reply while it is written. It is kept in pieces, so that it is
 * never moved, and each piece is freed as soon as it is sent. */
#ifndef BERTH_SERVER_REPLY_BODY_H
#define BERTH_SERVER_REPLY_BODY_H
#include <event2/buffer.h>
#include <glib.h>

typedef struct {
    struct evbuffer *pieces;
    GString *out; /* what follows them: write here */
} ReplyBody;

ReplyBody reply_body_new(void);
void reply_body_clear(ReplyBody *body);

size_t reply_body_length(const ReplyBody *body);
void reply_body_flush(ReplyBody *body); /* moves `out` to the pieces */
void reply_body_flush_if_full(ReplyBody *body);
struct evbuffer *reply_body_take(ReplyBody *body); /* all so far; the caller frees it */
#endif
