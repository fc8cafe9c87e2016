/* stand_in.h - a second thread, which minds the connections while the first is at work for long.
 *
 * It answers probes, and it gives the work up when the server must stop or has no memory left.
 * While the first thread waits for requests it holds the listener's lock, and this one sleeps. */
#ifndef BERTH_SERVER_STAND_IN_H
#define BERTH_SERVER_STAND_IN_H
#include "server/restart.h"
#include "store/store.h"

#include <stdatomic.h>

#define STOPPING "the server is stopping"

/* What the work has come to, which decides what giving it up means. */
typedef struct {
    atomic_bool has_started;    /* the state is loaded, so that a restart could load it again */
    atomic_bool is_only_a_tick; /* no client has asked for any of it */
    bool is_committing;         /* under the listener's lock */
} WorkInHand;

typedef struct StandIn StandIn;

/* It takes over the handling of exhausted memory. It takes the restart; all else that it is given
 * must outlive it. */
StandIn *stand_in_start(Listener *listener, Restart *restart, const Store *store,
                        const WorkInHand *work, GError **error);
void stand_in_dismiss(StandIn *stand_in); /* accepts NULL */

/* For the first thread, after it has polled. It does not return if memory ran out meanwhile. */
void stand_in_check_memory(StandIn *stand_in);

/* Call it on a signal. The process then ends in time, even if both threads are stuck. */
void stand_in_limit_stop(void);
#endif
