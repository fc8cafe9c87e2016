/* validate.c - `berth validate`: reads the input as a run would, and says what it holds. */
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"

static void describe_objects(Page *page, ObjectList objects)
{
    struct {
        Sym name;
        int64_t count;
    } kinds[KIND_COUNT] = {0};
    FOR_EACH (object, objects) {
        kinds[(*object)->kind].name = (*object)->kind_name;
        kinds[(*object)->kind].count++;
    }
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (kinds[kind].count)
            phrase_add(counts, "%s %s", count_text(kinds[kind].count).text, kinds[kind].name);
    page_fact(page, "Valid", TONE_GOOD, "%s", count_of(objects.count, "object").text);
    if (counts->len)
        page_fact(page, "Kinds", TONE_PLAIN, "%s", counts->str);
}

static Status validate(const Arguments *arguments, GError **error)
{
    g_autoptr(LastSession) session =
        watched_session_new((SessionOptions){.flags = &arguments->input});
    if (!session_load(session, NULL, error))
        return STATUS_BAD_INPUT;
    progress_clear();

    g_autoptr(GString) out = g_string_new(NULL);
    Page page = terminal_page(out);
    describe_objects(&page, session->input.objects);
    size_t steps = engine_scenario(session->engine)->steps.count;
    if (steps)
        page_fact(&page, "Scenario", TONE_PLAIN, "%s, with %s", session->input.scenario->name,
                  count_of(steps, "step").text);
    if (session->decoder.skipped)
        page_fact(&page, "Skipped", TONE_PLAIN, "%s of kinds that berth does not simulate",
                  count_of(session->decoder.skipped, "object").text);
    output_write(NULL, out->str, error);
    return STATUS_DONE;
}

const Subcommand subcommand_validate = {
    .name = "validate",
    .usage = "INPUT...",
    .summary = "check the input, and run nothing",
    .details = "It reports every error and warning that `run` would give before it starts.\n",
    .example = "  berth validate --strict scenarios/tour.yaml\n",
    .input = INPUT_REQUIRED,
    .run = validate,
};
