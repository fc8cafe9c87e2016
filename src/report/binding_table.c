/* binding_table.c - each binding's state and place and, for whatever waits, why. */
#include "report/tables.h"

#include "report/listing.h"
#include "util/numbers.h"

#include <string.h>

enum { MOST_BINDINGS = 20, MOST_WAITING = 8, MOST_SETTLED = 3, MOST_PLACES = 4, MOST_REASONS = 3 };

/* What needs a reader's attention comes first. */
static const BindingState state_order[BINDING_STATE_COUNT] = {
    BINDING_PENDING, BINDING_SCHEDULED, BINDING_UNMATCHED, BINDING_ADMITTING,
    BINDING_GATED,   BINDING_SUSPENDED, BINDING_PAUSED,    BINDING_REJECTED,
    BINDING_FAILED,  BINDING_RUNNING,   BINDING_FINISHED};

typedef struct {
    Page *page;
    Table *table;
    Engine *engine;
    Arena *arena;
    const char *last_message;
} Rows;

static void add_place_cell(const Rows *rows, const Binding *binding)
{
    g_autoptr(GArray) clusters = binding_clusters(binding);
    g_autoptr(GString) place = g_string_new(NULL);
    size_t shown = page_fold(rows->page, clusters->len, MOST_PLACES);
    for (size_t i = 0; i < shown; i++) {
        const Assignment *assignment = &g_array_index(clusters, Assignment, i);
        phrase_add(place, "%s", assignment->cluster->name);
        if (binding->schedule.replicas)
            g_string_append_printf(place, " %s",
                                   count_text(binding_pods_of(binding, assignment->replicas)).text);
    }
    if (shown < clusters->len)
        g_string_append_printf(place, " and %zu more", clusters->len - shown);
    if (binding->admission.reservation)
        g_string_append(place, " (reserved)");
    if (place->len)
        table_cell(rows->table, TONE_PLAIN, "%s", place->str);
    else if (binding->spec.home) /* which tells namesakes apart */
        table_cell(rows->table, TONE_FAINT, "(of %s)", binding->spec.home->name);
    else
        table_cell(rows->table, TONE_FAINT, "-");
}

static void add_pods_cell(const Rows *rows, const Binding *binding)
{
    int64_t running = 0, active = 0;
    for (uint32_t i = 0; i < binding->work_count; i++) {
        running += work_counts(binding->works[i]).bound;
        active += work_counts(binding->works[i]).active;
    }
    if (binding->life.finished_at != NO_TIME)
        table_cell(rows->table, TONE_FAINT, "-");
    else
        table_cell(rows->table, TONE_PLAIN, "%s/%s", count_text(running).text,
                   count_text(greater(active, binding_shown_replicas(binding))).text);
}

static void add_time_cell(const Rows *rows, Time time)
{
    table_cell(rows->table, time == NO_TIME ? TONE_FAINT : TONE_PLAIN, "%s",
               time == NO_TIME ? "-" : duration_text(time).text);
}

static void note_reason(Rows *rows, const char *label, const char *message)
{
    bool repeats = rows->last_message && strcmp(rows->last_message, message) == 0;
    table_note(rows->table, TONE_FAINT, "%s%s", label,
               repeats && strlen(message) > rows->page->width / 2 ? "as above" : message);
    rows->last_message = message;
}

/* The pods of a set wait alike, so the oldest stands for all. */
static void note_pending_set(Rows *rows, const Work *work, unsigned set)
{
    const Pod *oldest = NULL;
    int64_t count = 0;
    FOR_EACH_POD (pod, work)
        if (pod->set == set && pod->state == POD_PENDING && count++ == 0)
            oldest = pod;
    if (!oldest)
        return;
    Sym name = binding_infix_of_set(work->binding, set);
    g_autofree char *label =
        g_strdup_printf("%s%s%s pending in %s: ", count_of(count, "pod").text,
                        name ? " of set " : "", name ? name : "", work->cluster->name);
    note_reason(rows, label, engine_pod_message(rows->engine, oldest, rows->arena));
}

/* Returns whether any pod of the share is pending. */
static bool note_pending_pods(Rows *rows, const Work *work, bool shown)
{
    FOR_EACH_SET (set, work)
        if (shown)
            note_pending_set(rows, work, set);
    FOR_EACH_POD (pod, work)
        if (pod->state == POD_PENDING)
            return true;
    return false;
}

static bool has_pending_pods(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work_counts(work).active > work_counts(work).bound)
            return true;
    return false;
}

static void note_reasons(Rows *rows, const Binding *binding)
{
    /* The message of one that is Scheduled would tell of the first of its pending pods. */
    const char *message = binding->status.state == BINDING_SCHEDULED && has_pending_pods(binding)
                              ? binding_wholeness_message(binding, rows->arena)
                              : engine_binding_message(rows->engine, binding, rows->arena);
    if (*message)
        note_reason(rows, "", message);
    size_t members = 0, most = rows->page->unfolded ? SIZE_MAX : MOST_REASONS;
    for (uint32_t i = 0; i < binding->work_count; i++)
        members += note_pending_pods(rows, binding->works[i], members < most);
    if (members > most)
        table_note(rows->table, TONE_FAINT, "and pods pending in %s",
                   count_of(members - most, "more cluster").text);

    g_autofree char *victims = join_texts(rows->page, list_victims(binding, rows->arena));
    if (*victims)
        table_note(rows->table, TONE_FAINT, "plans to evict %s", victims);
}

static void add_row(Rows *rows, const Binding *binding)
{
    table_cell(rows->table, TONE_PLAIN, "%s", binding->name);
    table_cell(rows->table, binding_state_tone(binding->status.state), "%s",
               binding_state_name(binding->status.state));
    add_pods_cell(rows, binding);
    add_time_cell(rows, binding->spec.arrived_at);
    add_time_cell(rows, binding->status.started_at);
    add_place_cell(rows, binding);
    note_reasons(rows, binding);
}

static void add_rows_of_state(Rows *rows, const GPtrArray *bindings, BindingState state)
{
    size_t count = (size_t)engine_tally(rows->engine)->bindings[state], shown = count;
    bool settled = state == BINDING_RUNNING || state == BINDING_FINISHED;
    if (page_fold(rows->page, bindings->len, MOST_BINDINGS) < bindings->len)
        shown = page_fold(rows->page, count, settled ? MOST_SETTLED : MOST_WAITING);
    for (size_t i = 0, added = 0; i < bindings->len && added < shown; i++) {
        const Binding *binding = bindings->pdata[i];
        if (binding->status.state == state) {
            add_row(rows, binding);
            added++;
        }
    }
    if (shown < count)
        table_note(rows->table, TONE_FAINT, "and %s more %s " UNFOLD_HINT,
                   count_text(count - shown).text, binding_state_name(state));
}

void page_bindings(Page *page, Engine *engine)
{
    g_autoptr(GPtrArray) bindings = list_bindings(engine);
    g_autoptr(Arena) arena = arena_new();
    Rows rows = {.page = page, .table = table_new(page), .engine = engine, .arena = arena};
    table_column(rows.table, "BINDING");
    table_column(rows.table, "STATE");
    table_number_column(rows.table, "PODS");
    table_number_column(rows.table, "ARRIVED");
    table_number_column(rows.table, "STARTED");
    table_column(rows.table, "CLUSTERS");
    for (size_t i = 0; i < G_N_ELEMENTS(state_order); i++)
        add_rows_of_state(&rows, bindings, state_order[i]);
    table_finish(rows.table);
}
