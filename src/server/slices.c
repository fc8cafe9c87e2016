#include "server/slices.h"

#include "server/exchange.h"
#include "util/memory.h"

/* A large reply leaves this much, so that it ends in a refusal and not in a restart. */
enum { SPARED_BYTES = 16 << 20 };

typedef struct {
    Request *request;
    Composer composer;
    ReplyBody body;
    bool is_admitted; /* as a large reply, whatever slow readers leave unread from now on */
    Link link;
} SlicedReply;

typedef struct {
    HttpStatus status;
    const char *why; /* NULL: there is no refusal */
} Refusal;

static size_t least_length(const SlicedReply *reply)
{
    return MAX(reply_body_length(&reply->body), reply->composer.least_bytes);
}

static bool is_large(const SlicedReply *reply)
{
    return reply_is_large(least_length(reply));
}

static bool is_held_back(const SlicedReply *reply)
{
    return !reply->is_admitted && reply_would_be_refused(reply->request, least_length(reply));
}

static Refusal refusal_for(const SlicedReply *reply)
{
    if (is_held_back(reply))
        return (Refusal){STATUS_UNAVAILABLE, CLOGGED};
    size_t unwritten = least_length(reply) - reply_body_length(&reply->body);
    if (is_large(reply) && memory_room().left < (int64_t)(unwritten + SPARED_BYTES))
        return (Refusal){STATUS_NO_ROOM, "the server would run " OUT_OF_MEMORY ": ask for less"};
    return (Refusal){0};
}

/* False once it is whole. */
static bool write_slice(SlicedReply *reply, GError **error)
{
    int64_t deadline = g_get_monotonic_time() + SLICE_MICROSECONDS;
    bool was_large = is_large(reply);
    while (reply->composer.write_more(reply->composer.context, &reply->body, error)) {
        reply_body_flush_if_full(&reply->body);
        if (g_get_monotonic_time() >= deadline || is_large(reply) != was_large)
            return true;
    }
    return false;
}

/* The context may be in the request's arena, so it goes first. */
static Request *discard(SlicedReply *reply)
{
    Request *request = reply->request;
    reply->composer.release(reply->composer.context);
    reply_body_clear(&reply->body);
    g_free(reply);
    return request;
}

static void refuse_reply(SlicedReply *reply, Refusal refusal)
{
    reply_status(discard(reply), refusal.status, NULL, "%s", refusal.why);
}

static void finish(SlicedReply *reply, const GError *error)
{
    if (error) {
        reply_error(discard(reply), error);
    } else if (is_held_back(reply)) {
        refuse_reply(reply, (Refusal){STATUS_UNAVAILABLE, CLOGGED});
    } else {
        g_string_append_c(reply->body.out, '\n');
        struct evbuffer *text = reply_body_take(&reply->body);
        exchange_send_json(exchange_of(discard(reply)), text);
        evbuffer_free(text);
    }
}

static void enlist(Slices *slices, SlicedReply *reply)
{
    slices->is_state_held |= reply->composer.holds_state;
    links_append(&slices->replies, &reply->link);
}

static SlicedReply *strike_off(Slices *slices, SlicedReply *reply)
{
    slices->is_state_held &= !reply->composer.holds_state;
    links_remove(&slices->replies, &reply->link);
    return reply;
}

void reply_in_slices(Request *request, Composer composer)
{
    SlicedReply *reply = g_new(SlicedReply, 1);
    *reply = (SlicedReply){.request = request, .composer = composer, .body = reply_body_new()};
    g_autoptr(GError) error = NULL;
    if (!is_large(reply) && !write_slice(reply, &error)) {
        finish(reply, error);
        return;
    }
    Slices *slices = server_slices(request->server);
    Refusal refusal = refusal_for(reply);
    if (refusal.why)
        refuse_reply(reply, refusal);
    else if (composer.holds_state && slices->is_state_held)
        server_postpone(request->server, exchange_of(discard(reply)));
    else
        enlist(slices, reply);
}

/* Every other slice goes to the one that others wait for, or else the oldest, so none starves. */
static SlicedReply *choose(Slices *slices)
{
    SlicedReply *chosen = LINK_ITEM(slices->replies.first, SlicedReply, link);
    slices->serves_oldest = !slices->serves_oldest;
    LINKS_FOR_EACH (reply, slices->replies, SlicedReply, link)
        if (slices->serves_oldest ? reply->composer.holds_state
                                  : reply->composer.most_items < chosen->composer.most_items)
            chosen = reply;
    return chosen;
}

void slices_write_next(Slices *slices)
{
    SlicedReply *reply = choose(slices);
    if (!reply)
        return;
    Refusal refusal = connection_is_abandoned(exchange_of(reply->request)->connection)
                          ? (Refusal){STATUS_UNAVAILABLE, CLIENT_GONE}
                          : refusal_for(reply);
    if (refusal.why) {
        refuse_reply(strike_off(slices, reply), refusal);
        return;
    }
    reply->is_admitted = is_large(reply);
    g_autoptr(GError) error = NULL;
    if (!write_slice(reply, &error))
        finish(strike_off(slices, reply), error);
}

void slices_refuse_all(Slices *slices, const char *why)
{
    LINKS_FOR_EACH (reply, slices->replies, SlicedReply, link)
        refuse_reply(strike_off(slices, reply), (Refusal){STATUS_UNAVAILABLE, why});
}
