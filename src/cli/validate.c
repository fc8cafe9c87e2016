/* validate.c - `berth validate`: reads the input as a run would, and says what it holds. */
#include "cli/output.h"
#include "cli/subcommand.h"
#include "cli/terminal.h"
#include "cli/watched_run.h"
#include "manifest/fields/kind.h"

typedef struct {
    const Object *first;
    size_t rank; /* in the table of kinds, which those that were taught follow */
    int64_t count;
} KindTotal;

static void count_object(GArray *totals, const Object *object)
{
    for (guint i = 0; i < totals->len; i++) {
        KindTotal *total = &g_array_index(totals, KindTotal, i);
        if (total->first->kind_name == object->kind_name && total->first->kind == object->kind) {
            total->count++;
            return;
        }
    }
    const KindInfo *info = kind_info(object->kind, object->kind_name);
    KindInfos kinds = kinds_all();
    KindTotal total = {object, info ? (size_t)(info - kinds.at) : kinds.count + totals->len, 1};
    g_array_append_val(totals, total);
}

static int by_rank(const void *left, const void *right)
{
    const KindTotal *a = left, *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void describe_objects(Page *page, ObjectList objects)
{
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(KindTotal));
    FOR_EACH (object, objects)
        count_object(totals, *object);
    g_array_sort(totals, by_rank);
    g_autoptr(GString) counts = g_string_new(NULL);
    for (guint i = 0; i < totals->len; i++) {
        const KindTotal *total = &g_array_index(totals, KindTotal, i);
        phrase_add(counts, "%s %s", count_text(total->count).text, total->first->kind_name);
    }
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
