/* validate.c - `berth validate`: reads the input as a run would, and says what it holds. */
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"
#include "manifest/fields/kind.h"

static void describe_objects(Page *page, ObjectList objects)
{
    KindInfos kinds = kinds_all();
    int64_t *totals = g_newa0(int64_t, kinds.count);
    FOR_EACH (object, objects)
        totals[kind_info((*object)->kind, (*object)->kind_name) - kinds.at]++;
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < kinds.count; i++)
        if (totals[i])
            phrase_add(counts, "%s %s", count_text(totals[i]).text, kinds.at[i].name);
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
