#include "server/stand_in.h"

#include "util/last_words.h"
#include "util/memory.h"
#include "util/pages.h"

#include <signal.h>
#include <unistd.h>

/* In microseconds. A quick start is waited for, so that whoever gets an answer finds it done. */
enum {
    POLL_INTERVAL = 10 * 1000,
    QUICK_START = G_USEC_PER_SEC,
    TIME_TO_FINISH = 3 * G_USEC_PER_SEC,
    TIME_TO_COMMIT = 8 * G_USEC_PER_SEC,
};
enum { SECONDS_TO_EXIT = 10 };
enum { RESERVE_BYTES = 8 << 20 };

struct StandIn {
    Listener *listener;
    const Store *store;
    const WorkInHand *work;
    Restart *restart;
    MemoryHandler last_resort;
    void *reserve; /* for the last replies; NULL once memory has run out. Under the lock */
    GThread *thread;
    GMutex mutex; /* for the next two */
    GCond wake;
    bool is_dismissed;
};

static void exit_now(G_GNUC_UNUSED int number)
{
    _exit(EXIT_SUCCESS);
}

void stand_in_limit_stop(void)
{
    signal(SIGALRM, exit_now);
    alarm(SECONDS_TO_EXIT);
}

G_GNUC_NORETURN static void stop_at_once(StandIn *stand_in)
{
    bool is_committing = stand_in->work->is_committing;
    listener_surrender(stand_in->listener,
                       (Surrender){STATUS_UNAVAILABLE, STOPPING, is_committing});
    last_words("berth: stopped, without the work that was under way\n");
    store_abandon(stand_in->store, !is_committing); /* a commit that lasts means a stalled disk */
    _exit(EXIT_SUCCESS);
}

G_GNUC_NORETURN static void restart_or_exit(StandIn *stand_in)
{
    if (stand_in->work->has_started) {
        last_words("berth: " OUT_OF_MEMORY "; going back to what is on disk\n");
        if (listener_stop_time(stand_in->listener))
            _exit(EXIT_SUCCESS);
        restart_now(stand_in->restart, stand_in->listener, stand_in->work->is_only_a_tick);
    }
    store_abandon(stand_in->store, false);
    stand_in->last_resort.handle(stand_in->last_resort.context);
    abort();
}

G_GNUC_NORETURN static void give_up_for_memory(StandIn *stand_in)
{
    listener_surrender(stand_in->listener,
                       (Surrender){STATUS_NO_ROOM, "the server ran " OUT_OF_MEMORY,
                                   stand_in->work->is_committing});
    restart_or_exit(stand_in);
}

/* In the middle of the listener's own work no reply can be sent, so that work is first finished,
 * on the reserve. */
static void on_exhaustion(void *context)
{
    StandIn *stand_in = context;
    bool is_within_listener = listener_is_locked_here();
    listener_lock(stand_in->listener);
    if (!stand_in->reserve && is_within_listener)
        restart_or_exit(stand_in);
    pages_free(g_steal_pointer(&stand_in->reserve), RESERVE_BYTES);
    if (!is_within_listener)
        give_up_for_memory(stand_in);
    listener_cut_poll_short(stand_in->listener);
    listener_unlock(stand_in->listener);
}

void stand_in_check_memory(StandIn *stand_in)
{
    listener_lock(stand_in->listener);
    if (!stand_in->reserve)
        give_up_for_memory(stand_in);
    listener_unlock(stand_in->listener);
}

static void mind_connections(StandIn *stand_in)
{
    const WorkInHand *work = stand_in->work;
    listener_lock(stand_in->listener);
    listener_poll_meanwhile(stand_in->listener);
    stand_in_check_memory(stand_in);
    int64_t asked = listener_stop_time(stand_in->listener);
    int64_t allowed = work->is_committing ? TIME_TO_COMMIT : work->has_started ? TIME_TO_FINISH : 0;
    if (asked && g_get_monotonic_time() >= asked + allowed)
        stop_at_once(stand_in);
    listener_unlock(stand_in->listener);
}

/* False when it is dismissed. */
static bool rest(StandIn *stand_in)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stand_in->mutex);
    if (!stand_in->is_dismissed)
        g_cond_wait_until(&stand_in->wake, &stand_in->mutex,
                          g_get_monotonic_time() + POLL_INTERVAL);
    return !stand_in->is_dismissed;
}

static void *stand_by(void *context)
{
    StandIn *stand_in = context;
    int64_t slow_from = g_get_monotonic_time() + QUICK_START;
    while (rest(stand_in))
        if (stand_in->work->has_started || g_get_monotonic_time() > slow_from)
            mind_connections(stand_in);
    return NULL;
}

StandIn *stand_in_start(Listener *listener, Restart *restart, const Store *store,
                        const WorkInHand *work, GError **error)
{
    StandIn *stand_in = g_new(StandIn, 1);
    *stand_in = (StandIn){.listener = listener,
                          .store = store,
                          .work = work,
                          .restart = restart,
                          .reserve = pages_new(RESERVE_BYTES)};
    g_mutex_init(&stand_in->mutex);
    g_cond_init(&stand_in->wake);
    stand_in->last_resort = memory_set_handler((MemoryHandler){on_exhaustion, stand_in});
    stand_in->thread = g_thread_try_new("stand-in", stand_by, stand_in, error);
    if (stand_in->thread)
        return stand_in;
    stand_in_dismiss(stand_in);
    return NULL;
}

void stand_in_dismiss(StandIn *stand_in)
{
    if (!stand_in)
        return;
    g_mutex_lock(&stand_in->mutex);
    stand_in->is_dismissed = true;
    g_cond_signal(&stand_in->wake);
    g_mutex_unlock(&stand_in->mutex);
    if (stand_in->thread)
        g_thread_join(stand_in->thread);
    memory_set_handler(stand_in->last_resort);
    pages_free(stand_in->reserve, RESERVE_BYTES);
    restart_free(stand_in->restart);
    g_cond_clear(&stand_in->wake);
    g_mutex_clear(&stand_in->mutex);
    g_free(stand_in);
}
