/* service.h - a group of routes, with what they keep between requests. A new one is a file that
 * defines a Service, its name below, and a line in router.c. See server.h for the turns. */
#ifndef BERTH_SERVER_SERVICE_H
#define BERTH_SERVER_SERVICE_H
#include "server/request.h"

typedef struct {
    const char *method; /* NULL: any. GET also takes HEAD */
    /* "{name}" matches any one segment, and a last segment "..." matches the rest, even if that is
     * nothing: "/apis/..." mounts a handler on a prefix. The first route that matches is taken. */
    const char *pattern;
    /* It must end the request, now or later, by one reply_…() or by stream_open(). */
    void (*handle)(Request *request);
    /* In place of `handle`: NULL if all is well, or else why not. It is answered at once, on any
     * thread, whatever the server is working on. */
    const char *(*probe)(const Server *server);
    bool needs_no_token; /* only for what tells nothing of the state */
} Route;

/* All but `routes` may be NULL. */
typedef struct {
    const Route *routes; /* ends with a NULL pattern */

    /* Called when the state is loaded and the server listens, before it says so. What it puts in
     * `state` is given to the functions below, and to handlers as request->state. */
    bool (*start)(Server *server, void **state, GError **error);
    /* Streams have been closed by now. It must reply to the requests that it still keeps. */
    void (*stop)(void *state);

    /* Each event as it happens, under the rules of EngineOptions.on_event. It is not on disk yet:
     * put aside what is made of it, until on_commit or on_reload. */
    void (*on_event)(void *state, const Event *event);
    /* The fleet has settled, also within an `advance`. It may read the engine. */
    void (*on_settled)(void *state, Engine *engine);
    /* Each record that is about to be committed. */
    void (*on_record)(void *state, const Record *record);
    /* All events so far are on disk. Streams are fed after this. */
    void (*on_commit)(void *state, int64_t microseconds);
    /* The engine is a new one. With `rolled_back`, the events since the last on_commit never
     * happened, and their numbers will be used again. */
    void (*on_reload)(void *state, bool rolled_back);
} Service;

extern const Service binding_service, command_service, event_service, status_service;
extern const Service dashboard_service, kube_service;
#endif
