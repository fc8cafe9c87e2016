#include "report/junit.h"

#include "report/listing.h"
#include "util/text.h"

static void put_escaped(GString *out, const char *text)
{
    g_autoptr(GString) visible = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append(visible, line == lines ? "" : "\n");
        text_append_visible(visible, *line);
    }
    g_string_replace(visible, "\xef\xbf\xbe", "\\ufffe", 0); /* XML has no way to hold these two */
    g_string_replace(visible, "\xef\xbf\xbf", "\\uffff", 0);
    g_autofree char *escaped = g_markup_escape_text(visible->str, -1);
    g_string_append(out, escaped);
}

static void put_attribute(GString *out, const char *name, const char *value)
{
    g_string_append_printf(out, " %s=\"", name);
    put_escaped(out, value);
    g_string_append_c(out, '"');
}

/* `outcome` is the element that tells what went wrong, or NULL. */
static void put_case(GString *out, const char *suite, const char *name, const char *outcome,
                     const char *message)
{
    g_string_append(out, "    <testcase");
    put_attribute(out, "classname", suite);
    put_attribute(out, "name", name);
    if (!outcome) {
        g_string_append(out, "/>\n");
        return;
    }
    g_string_append_printf(out, ">\n      <%s", outcome);
    put_attribute(out, "message", message);
    g_string_append_c(out, '>');
    put_escaped(out, message);
    g_string_append_printf(out, "</%s>\n    </testcase>\n", outcome);
}

/* Returns how many there were. */
static size_t put_skipped(GString *out, const char *suite, const Engine *engine)
{
    size_t judged = engine_expectations(engine).count, seen = 0;
    FOR_EACH (step, engine_scenario(engine)->steps) {
        if ((step->command.type != COMMAND_EXPECT && !step->refused) || seen++ < judged)
            continue;
        Place place = step->command.place;
        g_autofree char *name =
            g_strdup_printf("%s:%u:%u at %s", place.file ? place.file : "", place.line,
                            place.column, duration_text(step->at).text);
        put_case(out, suite, name, "skipped", "the run ended before it");
    }
    return MAX(seen, judged) - judged;
}

static void put_expectations(GString *out, const char *suite, Expectations expectations)
{
    FOR_EACH (expectation, expectations) {
        g_autofree char *name =
            g_strdup_printf("%s at %s", expectation->place, duration_text(expectation->at).text);
        put_case(out, suite, name, expectation->ok ? NULL : "failure", expectation->message);
    }
}

void junit_write(GString *out, const Engine *engine, const char *error)
{
    const char *suite = engine ? engine_scenario_object(engine)->name : "berth";
    g_autoptr(GString) cases = g_string_new(NULL);
    size_t judged = 0, failed = 0, skipped = 0;
    if (engine) {
        put_expectations(cases, suite, engine_expectations(engine));
        judged = engine_expectations(engine).count;
        failed = count_failed_expectations(engine);
        skipped = put_skipped(cases, suite, engine);
    }
    put_case(cases, suite, "the scenario runs", error ? "error" : NULL, error);

    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    put_attribute(out, "name", suite);
    g_string_append_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%d\" skipped=\"%zu\">\n",
                           judged + skipped + 1, failed, error != NULL, skipped);
    g_string_append_printf(out, "%s  </testsuite>\n</testsuites>\n", cases->str);
}
