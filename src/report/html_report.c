/* html_report.c - most of what happens to one binding happens to thousands, so each distinct piece
 * of JSON is written once, and events and bindings are rows of the pieces' numbers. The reader is
 * web/recording.js. */
#include "report/html_report.h"

#include "report/result_json.h"
#include "report/web_page.h"

/* To explain a binding is to look at every node. These bound the time, and the size of the file. */
enum { NODE_VISITS = 500 * 1000, VISITS_PER_MEMBER = 50, FEWEST_EXPLAINED = 100 };

struct HtmlReport {
    Usage *usage;
    GStringChunk *texts;
    GHashTable *numbers; /* of the pieces, by their text */
    JsonWriter pieces, events;
    JsonWriter draft; /* of one piece */
};

HtmlReport *html_report_new(void)
{
    HtmlReport *report = g_new(HtmlReport, 1);
    *report = (HtmlReport){.usage = usage_new(),
                           .texts = g_string_chunk_new(1 << 16),
                           .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                           .pieces.out = g_string_new(NULL),
                           .events.out = g_string_new(NULL),
                           .draft.out = g_string_new(NULL)};
    return report;
}

void html_report_free(HtmlReport *report)
{
    if (!report)
        return;
    usage_free(report->usage);
    g_hash_table_unref(report->numbers);
    g_string_chunk_free(report->texts);
    g_string_free(report->pieces.out, TRUE);
    g_string_free(report->events.out, TRUE);
    g_string_free(report->draft.out, TRUE);
    g_free(report);
}

/* Moves the draft among the pieces, and writes its number into a row. */
static void put_piece(HtmlReport *report, JsonWriter *row)
{
    const char *text = report->draft.out->str;
    void *number;
    if (!g_hash_table_lookup_extended(report->numbers, text, NULL, &number)) {
        number = GUINT_TO_POINTER(g_hash_table_size(report->numbers));
        g_hash_table_insert(report->numbers, g_string_chunk_insert(report->texts, text), number);
        json_raw(&report->pieces, NULL, text);
    }
    json_integer(row, NULL, GPOINTER_TO_UINT(number));
    report->draft = (JsonWriter){.out = g_string_truncate(report->draft.out, 0)};
}

static void put_subject(HtmlReport *report, JsonWriter *row, const Binding *binding)
{
    json_binding_name(&report->draft, NULL, binding);
    put_piece(report, row);
}

static const Binding *subject_of(const Event *event)
{
    if (event->type == EVENT_PREEMPTED && event->pod)
        return event->pod->work->binding;
    return event->pod ? NULL : event->binding;
}

void html_report_on_event(HtmlReport *report, const Event *event)
{
    usage_note(report->usage, event);
    const Binding *subject = subject_of(event);
    if (!subject)
        return;
    json_seconds(&report->events, NULL, event->at);
    put_subject(report, &report->events, subject);
    json_event_news(&report->draft, NULL, event);
    put_piece(report, &report->events);
}

void html_report_on_settled(HtmlReport *report, Engine *engine)
{
    usage_read(report->usage, engine);
}

static void put_facts(HtmlReport *report, JsonWriter *row, Engine *engine, const Binding *binding,
                      Arena *arena)
{
    json_begin_object(&report->draft, NULL);
    json_binding_standing(&report->draft, engine, binding, arena);
    json_end_object(&report->draft);
    put_piece(report, row);
}

static void put_explanation(HtmlReport *report, JsonWriter *row, Engine *engine,
                            const Binding *binding, Arena *arena)
{
    const char *home = binding->spec.home ? binding->spec.home->name : NULL;
    const BindingExplanation *found =
        engine_explain_binding(engine, binding->name, home, arena, NULL);
    if (!found) {
        json_null(row, NULL);
        return;
    }
    BindingExplanation nameless = *found;
    nameless.binding = NULL;
    json_binding_explanation(&report->draft, NULL, &nameless, NULL);
    put_piece(report, row);
}

static size_t affordable_explanations(const Engine *engine)
{
    size_t visits = 1;
    ClusterList clusters = engine_clusters(engine);
    FOR_EACH (cluster, clusters)
        visits += (*cluster)->node_count + VISITS_PER_MEMBER;
    return MAX(NODE_VISITS / visits, FEWEST_EXPLAINED);
}

typedef enum { STAGE_WAITING, STAGE_RUNNING, STAGE_ENDED, STAGE_COUNT } Stage;

static Stage stage_of(const Binding *binding)
{
    return binding_has_ended(binding)
               ? STAGE_ENDED
               : (binding->status.state == BINDING_RUNNING ? STAGE_RUNNING : STAGE_WAITING);
}

/* Those that wait come first: they have the best claim to an explanation. */
static void write_bindings(HtmlReport *report, JsonWriter *rows, Engine *engine)
{
    g_autoptr(Arena) arena = arena_new();
    size_t affordable = affordable_explanations(engine), written = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));) {
            if (stage_of(binding) != stage)
                continue;
            put_subject(report, rows, binding);
            put_facts(report, rows, engine, binding, arena);
            if (stage != STAGE_ENDED && written++ < affordable)
                put_explanation(report, rows, engine, binding, arena);
            else
                json_null(rows, NULL);
            arena_reset(arena);
        }
    }
}

static void write_list(JsonWriter *json, const char *key, const JsonWriter *items)
{
    json_begin_list(json, key);
    json_raw(json, NULL, items->out->str);
    json_end_list(json);
}

void html_report_write(HtmlReport *report, Engine *engine, GString *out)
{
    g_autoptr(GString) data = g_string_new(NULL);
    JsonWriter json = {.out = data};
    json_begin_object(&json, NULL);
    json_begin_object(&json, "recording");
    json_overview_fields(&json, report->usage, engine);
    json_begin_list(&json, "bindings");
    write_bindings(report, &json, engine);
    json_end_list(&json);
    write_list(&json, "events", &report->events);
    write_list(&json, "pieces", &report->pieces);
    json_end_object(&json);
    json_end_object(&json);
    web_page_write(out, false, data->str);
}
