/* session.h - one simulation, from the INPUT of a command line to an engine that has run it.
 * Sessions share nothing, so each thread may have its own, all made from the same flags. */
#ifndef BERTH_CLI_SESSION_H
#define BERTH_CLI_SESSION_H
#include "engine/engine.h"
#include "util/error.h"

typedef struct {
    GArray *sources; /* InputSource: each INPUT and --cluster, in the order given */
    char **settings; /* of --set; ends in NULL; or NULL */
    gboolean strict, keep_going, allow_extenders, stock;
} InputFlags;

ProblemsMode input_problems_mode(const InputFlags *flags);
/* For an InputRequest: --stock, then --set, then `more`, and NULL. The strings are borrowed. */
GPtrArray *input_settings(const InputFlags *flags, const char *const *more);

typedef struct {
    const InputFlags *flags; /* must outlive the session */
    EngineOptions engine;    /* the session supplies `registry` and `post` */
    bool keeps_everything;   /* as the decoder's: for a database */
    GString *warnings;       /* if not NULL they go here, and notices are dropped */
} SessionOptions;

typedef struct {
    SessionOptions options;
    Pool *pool;
    Problems *problems;
    Registry *registry;
    Decoder decoder;
    Input input;
    Engine *engine;
} Session;

/* Errors that begin with their place in a file, a line each, and are printed as they are. */
#define INPUT_ERROR g_quark_from_static_string("berth-input")

/* Its engine is new, and ready for session_load() or engine_restore(). */
Session *session_new(const SessionOptions *options);
void session_free(Session *session); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* For a process about to exit, which need not wait for millions of pods to be freed. */
void session_abandon(Session *session);

/* Reads the input into the engine, and prints its warnings. `settings` are "FIELD=VALUE" that
 * override --set and --stock; the list ends in NULL, or is NULL. */
bool session_load(Session *session, const char *const *settings, GError **error);

/* Runs to `until` or, with NO_TIME, to the scenario's end, and prints the warnings that arose. */
bool session_run(Session *session, Time until, GError **error);

#endif
