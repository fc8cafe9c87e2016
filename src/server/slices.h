/* slices.h - replies of JSON that may be long to write. They are written a slice at a time, between
 * turns, and sent when they are whole. No slice sees a change that is not on disk. */
#ifndef BERTH_SERVER_SLICES_H
#define BERTH_SERVER_SLICES_H
#include "server/reply_body.h"
#include "server/request.h"

enum { SLICE_MICROSECONDS = 2000 };

typedef struct {
    /* Writes about one item. False once the reply is whole, or with an error. */
    bool (*write_more)(void *context, ReplyBody *body, GError **error);
    GDestroyNotify release; /* of the context, however the request ends */
    void *context;

    /* Writes, the clock and reloads wait until it is whole. Only one reply at a time has that
     * right: another is released, and its request is handled again later. */
    bool holds_state;
    size_t least_bytes; /* by which it may be refused before it is begun; or 0 */
    size_t most_items;  /* the shortest goes first */
} Composer;

/* Takes over a GET. A short reply is sent before this returns. */
void reply_in_slices(Request *request, Composer composer);

/* What follows is for the turns. */
typedef struct {
    Links replies; /* under way, the oldest first */
    bool is_state_held;
    bool serves_oldest; /* and not the shortest, with the next slice */
} Slices;

void slices_write_next(Slices *slices);
void slices_refuse_all(Slices *slices, const char *why);
#endif
