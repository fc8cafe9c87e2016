/* explain.c - `berth explain`: runs the input with tracing on for one pod or binding. */
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"
#include "report/result_json.h"
#include "report/tables.h"

static struct {
    char *format, *at, *cluster;
    gboolean first, all;
} given;

static const GOptionEntry flags[] = {
    OUTPUT_FLAG(TABLE_OR_JSON, &given.format),
    VALUE_FLAG("at", "TIME", &given.at, "run only to this time, not to the end"),
    SWITCH_FLAG("first", &given.first, "show the first attempt, not the last"),
    VALUE_FLAG("in", "CLUSTER", &given.cluster, "the member, if several have that name"),
    SWITCH_FLAG("all", &given.all, "fold no list of the table"),
    END_OF_FLAGS,
};

/* One of the two explanations is NULL. */
static bool print(const PodExplanation *pod, const BindingExplanation *binding,
                  const Scenario *scenario, int format, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    if (format == FORMAT_JSON) {
        JsonWriter json = {.out = out};
        if (pod)
            json_pod_explanation(&json, NULL, pod, scenario);
        else
            json_binding_explanation(&json, NULL, binding, scenario);
        g_string_append_c(out, '\n');
    } else {
        Page page = terminal_page(out);
        page.unfolded = given.all;
        if (pod)
            page_pod_explanation(&page, pod);
        else
            page_binding_explanation(&page, binding);
    }
    return output_write(NULL, out->str, error);
}

static bool explain_subject(Engine *engine, const Subject *subject, int format, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const PodExplanation *pod = NULL;
    const BindingExplanation *binding = NULL;
    if (subject->is_pod)
        pod = engine_explain_pod(engine, subject->name, given.cluster, arena, error);
    else
        binding = engine_explain_binding(engine, subject->name, given.cluster, arena, error);
    progress_clear();
    if (pod || binding)
        return print(pod, binding, engine_scenario(engine), format, error);
    subject_advise(subject, engine, *error);
    return false;
}

static Status explain(const Arguments *arguments, GError **error)
{
    int format = FORMAT_TABLE;
    Time at = NO_TIME;
    g_auto(Subject) subject = {0};
    if (!flag_choice("--output", given.format, TABLE_OR_JSON, &format, error) ||
        !flag_duration("--at", given.at, &at, error) ||
        !subject_parse(arguments->operands[0], &subject, error))
        return STATUS_BAD_INPUT;

    g_autoptr(LastSession) session =
        watched_session_new((SessionOptions){.flags = &arguments->input});
    engine_trace(session->engine, subject.is_pod, subject.name, given.cluster, given.first);
    return session_load(session, NULL, error) && session_run(session, at, error) &&
                   explain_subject(session->engine, &subject, format, error)
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

const Subcommand subcommand_explain = {
    .name = "explain",
    .usage = "binding/NS/NAME|pod/NS/NAME INPUT...",
    .summary = "show why a binding or a pod went where it did, or why it waits",
    .details = "For a binding: its policy, quota, plan and victims, and each member's room.\n"
               "For a pod: each node's scores, or the plugin that refused it.\n",
    .example = "  berth explain binding/default/web-deployment scenarios/tour.yaml\n"
               "  berth explain pod/default/web-0 --in east --first scenarios/tour.yaml\n",
    .flags = flags,
    .least_operands = 1,
    .most_operands = 1,
    .input = INPUT_REQUIRED,
    .run = explain,
};
