/* capacity.c - `berth capacity`: how many more replicas of a binding the fleet would take. */
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/subject.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"
#include "report/result_json.h"
#include "report/tables.h"

static struct {
    char *format, *at, *cluster;
} given;

static const GOptionEntry flags[] = {
    OUTPUT_FLAG(TABLE_OR_JSON, &given.format),
    VALUE_FLAG("at", "TIME", &given.at, "run only to this time, not to the end"),
    VALUE_FLAG("in", "CLUSTER", &given.cluster, "the member, if several have that name"),
    END_OF_FLAGS,
};

static bool print_capacity(Engine *engine, const Subject *subject, int format, GError **error)
{
    const Binding *binding = engine_find_binding(engine, subject->name, given.cluster, error);
    if (!binding) {
        subject_advise(subject, engine, *error);
        return false;
    }
    g_autoptr(Arena) arena = arena_new();
    Capacities capacities = engine_capacity(engine, binding, arena);
    progress_clear();

    g_autoptr(GString) out = g_string_new(NULL);
    if (format == FORMAT_JSON) {
        json_capacity(&(JsonWriter){.out = out}, NULL, engine, binding, capacities);
        g_string_append_c(out, '\n');
    } else {
        Page page = terminal_page(out);
        page_capacity(&page, engine, binding, capacities);
    }
    return output_write(NULL, out->str, error);
}

static bool parse_binding(const char *text, Subject *subject, GError **error)
{
    return (subject_parse(text, subject, NULL) && !subject->is_pod) ||
           refuse(error, ERROR_MALFORMED, "\"%s\" is not binding/NAMESPACE/NAME", text);
}

static Status capacity(const Arguments *arguments, GError **error)
{
    int format = FORMAT_TABLE;
    Time at = NO_TIME;
    g_auto(Subject) subject = {0};
    if (!flag_choice("--output", given.format, TABLE_OR_JSON, &format, error) ||
        !flag_duration("--at", given.at, &at, error) ||
        !parse_binding(arguments->operands[0], &subject, error))
        return STATUS_BAD_INPUT;

    g_autoptr(LastSession) session =
        watched_session_new((SessionOptions){.flags = &arguments->input});
    return session_load(session, NULL, error) && session_run(session, at, error) &&
                   print_capacity(session->engine, &subject, format, error)
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

const Subcommand subcommand_capacity = {
    .name = "capacity",
    .usage = "binding/NS/NAME INPUT...",
    .summary = "count how many more replicas fit in each member, and what ends it",
    .details = "Replicas are tried on the nodes one after another, through every filter.\n"
               "A gang, or a workload of several pod sets, is counted in whole copies,\n"
               "and a LeaderWorkerSet in groups.\n",
    .example = "  berth capacity binding/default/web-deployment scenarios/tour.yaml\n",
    .flags = flags,
    .least_operands = 1,
    .most_operands = 1,
    .input = INPUT_REQUIRED,
    .run = capacity,
};
