#include "cli/watched_run.h"

#include "cli/terminal.h"

#include <string.h>
#include <unistd.h>

static const Session *watched;

static void show_progress(bool begins, G_GNUC_UNUSED void *context)
{
    if (begins || !progress_due())
        return;
    const Tally *tally = engine_tally(watched->engine);
    progress_show("at %s, %s and %s placed", duration_text(engine_now(watched->engine)).text,
                  count_of(tally->binding_decisions, "binding").text,
                  count_of(tally->pod_decisions, "pod").text);
}

static bool reads_keyboard(const InputFlags *flags)
{
    for (size_t i = 0; i < flags->sources->len; i++)
        if (strcmp(g_array_index(flags->sources, InputSource, i).path, "-") == 0)
            return isatty(STDIN_FILENO);
    return false;
}

Session *watched_session_new(SessionOptions options)
{
    if (!reads_keyboard(options.flags) && progress_start()) {
        options.engine.on_decision = show_progress;
        progress_show("reading the input");
    }
    Session *session = session_new(&options);
    watched = session;
    return session;
}
