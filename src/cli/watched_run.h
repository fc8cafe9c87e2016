/* watched_run.h - a session that someone waits for: a long one shows its progress. */
#ifndef BERTH_CLI_WATCHED_RUN_H
#define BERTH_CLI_WATCHED_RUN_H
#include "cli/session.h"

/* As session_new(), for the one session of a process. It takes `on_decision` for itself, and the
 * progress stays until progress_clear(). */
Session *watched_session_new(SessionOptions options);

/* A session that is abandoned, not freed, when it goes out of scope. */
typedef Session LastSession;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LastSession, session_abandon)
#endif
