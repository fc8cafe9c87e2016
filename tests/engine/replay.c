#include "engine/replay.h"

#include "document/reader.h"
#include "engine/invariants.h"
#include "plugins/registry.h"
#include "report/result_json.h"
#include "snapshot/snapshot.h"

#include <string.h>
#include <unistd.h>

typedef enum { WAY_FAST, WAY_REFERENCE, WAY_RESTORED } Way;

typedef struct {
    Way way;
    Findings *findings;
    Watch watch;
    GString *transcript; /* every event, and the result after every step */
    GTree *store;        /* of Record, which own their bodies */
    Registry *registry;
    Decoder decoder;
    Engine *engine;
} Run;

static void give_up(const char *breach, void *context)
{
    static const char *const ways[] = {"fast", "reference", "restored"};
    Run *run = context;
    g_snprintf(run->findings->breach, sizeof run->findings->breach, "%s\n(%s, at %d ms)", breach,
               ways[run->way], run->engine ? (int)engine_now(run->engine) : 0);
    _exit(1);
}

static void on_event(const Event *event, void *context)
{
    Run *run = context;
    json_event(&(JsonWriter){.out = run->transcript}, NULL, event);
    g_string_append_c(run->transcript, '\n');
    watch_event(&run->watch, event);
}

static void on_settled(Engine *engine, void *context)
{
    watch_settled(&((Run *)context)->watch, engine);
}

static void start_engine(Run *run)
{
    run->decoder = (Decoder){.pool = pool_new(),
                             .problems = problems_new(PROBLEMS_NORMAL),
                             .plugins = run->registry->plugin_infos,
                             .keeps_everything = run->way == WAY_RESTORED};
    EngineOptions options = {.registry = run->registry,
                             .reference = run->way == WAY_REFERENCE,
                             .on_event = on_event,
                             .on_settled = on_settled,
                             .context = run};
    run->engine = engine_new(&run->decoder, &options);
}

static void stop_engine(Run *run)
{
    g_clear_pointer(&run->engine, engine_free);
    decoder_clear(&run->decoder);
    problems_free(run->decoder.problems);
    pool_free(run->decoder.pool);
}

static void load(Run *run, const History *history)
{
    g_autofree char *text = history_text(history, NULL);
    InputSource source = {.path = "history.yaml", .text = text, .length = strlen(text)};
    Input input;
    if (!input_load(&run->decoder, &(InputRequest){.sources = {&source, 1}}, &input) ||
        !engine_load(run->engine, &input))
        watch_require(&run->watch, false, "the history loads: %s",
                      problems_take_errors(run->decoder.problems));
    watch_loaded(&run->watch, run->engine);
    run->watch.timing = engine_scenario(run->engine)->preemption_timing;
    run->watch.preemptors = engine_scenario(run->engine)->preemptors;
}

static int by_type_and_id(const void *left, const void *right, void *unused)
{
    (void)unused;
    const Record *a = left, *b = right;
    return a->type != b->type ? (int)a->type - (int)b->type : (a->id > b->id) - (a->id < b->id);
}

static void store_record(const Record *record, void *store)
{
    if (!record->body) {
        g_tree_remove(store, record);
        return;
    }
    char *body = g_strdup(record->body);
    Record kept = {.type = record->type, .id = record->id, .body = body};
    g_tree_replace(store, g_memdup2(&kept, sizeof kept), body);
}

static void restart(Run *run)
{
    engine_save(run->engine, store_record, run->store);
    stop_engine(run);
    start_engine(run);
    g_autoptr(GError) error = NULL;
    for (GTreeNode *node = g_tree_node_first(run->store); node && !error;
         node = g_tree_node_next(node))
        engine_restore(run->engine, g_tree_node_key(node), &error);
    if (error || !engine_restore_finish(run->engine, &error))
        watch_require(&run->watch, false, "a saved state can be restored: %s", error->message);
}

static char *result_of(Engine *engine)
{
    GString *text = g_string_new(NULL);
    json_result(&(JsonWriter){.out = text}, NULL, engine, &(ResultOptions){0});
    g_string_replace(text, "},{", "},\n{", 0);
    g_string_append_printf(text, "\nevent %d\n", (int)engine_last_seq(engine));
    return g_string_free(text, FALSE);
}

static void require_same(Run *run, const char *rule, const char *wanted, const char *got)
{
    size_t line = 0, i = 0;
    for (; wanted[i] && wanted[i] == got[i]; i++)
        line = wanted[i] == '\n' ? i + 1 : line;
    watch_require(&run->watch, wanted[i] == got[i], "%s: wanted\n%.*s\nbut got\n%.*s", rule,
                  (int)strcspn(wanted + line, "\n"), wanted + line, (int)strcspn(got + line, "\n"),
                  got + line);
}

static bool execute(Run *run, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *document = g_strdup_printf("---\n{%s}\n", text);
    Value *value = read_value(arena, "step", document, strlen(document), run->decoder.problems);
    Command command;
    g_autoptr(GError) error = NULL;
    if (!value || !command_decode(&run->decoder, arena, value, &command, &error))
        watch_require(&run->watch, false, "a step is well formed: %s: %s", text,
                      error ? error->message : "");
    run->watch.is_commanded = true;
    bool is_done = engine_execute(run->engine, &command, &error);
    run->watch.is_commanded = false;
    return is_done;
}

/* Returns the result there. */
static char *advance(Run *run, int64_t seconds)
{
    g_autoptr(GError) error = NULL;
    if (!engine_run(run->engine, seconds * SECOND, &error))
        watch_require(&run->watch, false, "time passes: %s", error->message);
    if (run->way == WAY_RESTORED)
        restart(run);
    char *result = result_of(run->engine);
    g_string_append(run->transcript, result);
    return result;
}

static void take_step(Run *run, const History *history, guint index)
{
    const char *command;
    g_autofree char *before = advance(run, history_step(history, index, &command));
    if (execute(run, command)) {
        if (run->way == WAY_RESTORED)
            restart(run);
        return;
    }
    g_autofree char *after = result_of(run->engine);
    require_same(run, "a refused command changes nothing", before, after);
    run->findings->refused |= (uint64_t)(run->way == WAY_FAST) << index;
}

static void add_up(Findings *findings, const Engine *engine)
{
    findings->events += (int64_t)engine_last_seq(engine);
    findings->refusals += __builtin_popcountll(findings->refused);
    findings->victims += engine_tally(engine)->victims;
    findings->needless += engine_tally(engine)->needless;
    findings->pod_victims += engine_tally(engine)->pod_victims;
}

static char *run_one_way(const History *history, Way way, const char *wanted, Findings *findings)
{
    g_autoptr(Registry) registry = registry_new();
    g_autoptr(GTree) store = g_tree_new_full(by_type_and_id, NULL, g_free, g_free);
    Run run = {way, findings, .transcript = g_string_new(NULL), .store = store,
               .registry = registry};
    watch_init(&run.watch, give_up, &run);
    start_engine(&run);
    load(&run, history);
    for (guint i = 0; i < history->steps->len; i++)
        take_step(&run, history, i);
    g_free(advance(&run, HISTORY_SECONDS));
    if (way == WAY_FAST)
        add_up(findings, run.engine);
    else
        require_same(&run,
                     way == WAY_REFERENCE ? "fast equals reference" : "a restart changes nothing",
                     wanted, run.transcript->str);
    stop_engine(&run);
    watch_clear(&run.watch);
    return g_string_free(run.transcript, FALSE);
}

void replay(const History *history, Findings *findings)
{
    findings->refused = 0;
    g_autofree char *fast = run_one_way(history, WAY_FAST, NULL, findings);
    g_free(run_one_way(history, WAY_REFERENCE, fast, findings));
    g_free(run_one_way(history, WAY_RESTORED, fast, findings));
}
