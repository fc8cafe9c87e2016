#include "cli/session.h"

#include "cli/http_client.h"
#include "cli/terminal.h"
#include "plugins/registry.h"
#include "util/sanitizer.h"

/* What a default Karmada does. Kueue's preemption depends on none of them. */
static const char *const stock_settings[] = {"estimator=General", "bindingPreemption=false",
                                             "failoverAfter=never", NULL};

ProblemsMode input_problems_mode(const InputFlags *flags)
{
    if (flags->strict)
        return PROBLEMS_STRICT;
    return flags->keep_going ? PROBLEMS_KEEP_GOING : PROBLEMS_NORMAL;
}

Session *session_new(const SessionOptions *options)
{
    Session *session = g_new0(Session, 1);
    session->options = *options;
    session->pool = pool_new();
    session->problems = problems_new(input_problems_mode(options->flags));
    session->registry = registry_new();
    session->decoder = (Decoder){.pool = session->pool,
                                 .problems = session->problems,
                                 .plugins = session->registry->plugin_infos,
                                 .keeps_everything = options->keeps_everything,
                                 .allows_extenders = options->flags->allow_extenders};
    session->options.engine.registry = session->registry;
    session->options.engine.post = options->flags->allow_extenders ? http_post_json : NULL;
    session->engine = engine_new(&session->decoder, &session->options.engine);
    return session;
}

void session_free(Session *session)
{
    if (!session)
        return;
    engine_free(session->engine);
    decoder_clear(&session->decoder);
    registry_free(session->registry);
    problems_free(session->problems);
    pool_free(session->pool);
    g_free(session);
}

void session_abandon(Session *session)
{
    if (CHECKS_MEMORY)
        session_free(session);
}

static void print_warnings(Session *session)
{
    g_autofree char *warnings = problems_take_warnings(session->problems);
    if (warnings && session->options.warnings)
        g_string_append(session->options.warnings, warnings);
    else if (warnings)
        terminal_say(TONE_WAITING, "", "%s", warnings);
}

static bool report_problems(Session *session, GError **error)
{
    print_warnings(session);
    g_autofree char *errors = problems_take_errors(session->problems);
    if (errors)
        g_set_error_literal(error, INPUT_ERROR, ERROR_INVALID, g_strchomp(errors));
    return !errors;
}

static void add_settings(GPtrArray *all, const char *const *settings)
{
    for (; settings && *settings; settings++)
        g_ptr_array_add(all, (void *)*settings);
}

GPtrArray *input_settings(const InputFlags *flags, const char *const *more)
{
    GPtrArray *all = g_ptr_array_new();
    add_settings(all, flags->stock ? stock_settings : NULL);
    add_settings(all, (const char *const *)flags->settings);
    add_settings(all, more);
    g_ptr_array_add(all, NULL);
    return all;
}

bool session_load(Session *session, const char *const *settings, GError **error)
{
    const InputFlags *flags = session->options.flags;
    g_autoptr(GPtrArray) all = input_settings(flags, settings);
    InputRequest request = {.sources = {(const void *)flags->sources->data, flags->sources->len},
                            .settings = (const char *const *)all->pdata};
    if (input_load(&session->decoder, &request, &session->input) || session->input.can_be_vetted)
        engine_load(session->engine, &session->input);
    return report_problems(session, error);
}

static void note_what_is_left(const Session *session)
{
    Time now = engine_now(session->engine);
    int64_t left = (int64_t)(engine_scenario(session->engine)->steps.count -
                             engine_steps_done(session->engine));
    if (left && !session->options.warnings)
        terminal_notice("the run ended at %s, with %s of the scenario left",
                        duration_text(now).text, count_of(left, "step").text);
    int64_t late = (int64_t)engine_arrivals_left(session->engine);
    if (late && !session->options.warnings)
        terminal_notice("the run ended at %s, with %s yet to arrive", duration_text(now).text,
                        count_of(late, "object").text);
    if (!session->options.warnings && engine_scenario(session->engine)->until == NEVER &&
        engine_has_only_background(session->engine))
        terminal_notice("the run ended at %s, as no CronJob, autoscaler or endless failover keeps "
                        "it going: give --until to see what they do next",
                        duration_text(now).text);
}

bool session_run(Session *session, Time until, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    Time end = until == NO_TIME ? engine_scenario(session->engine)->until : until;
    if (!engine_run_and_stop(session->engine, end, &refusal)) {
        print_warnings(session);
        g_set_error_literal(error, INPUT_ERROR, refusal->code, refusal->message);
        return false;
    }
    if (until == NO_TIME)
        note_what_is_left(session);
    return report_problems(session, error);
}
