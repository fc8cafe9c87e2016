/* snapshot_test.c - records of random histories: they stay whole, and damage to them is survived.
 * That a restart changes no result is tested by property_test.c and store/restart_test.c. */
#include "document/reader.h"
#include "engine/history.h"
#include "plugins/registry.h"
#include "report/result_json.h"
#include "snapshot/snapshot.h"
#include "state/state.h"
#include "testing.h"
#include "util/random.h"

enum { HISTORIES = 50, DAMAGED_HISTORIES = 20, DAMAGES_EACH = 100 };

typedef struct {
    Registry *registry;
    Decoder decoder;
    Engine *engine;
    size_t events;
} Fleet;

typedef GTree Records; /* Record to its body */

static void count_event(const Event *event, void *fleet)
{
    (void)event;
    ((Fleet *)fleet)->events++;
}

static Fleet *fleet_new(void)
{
    Fleet *fleet = g_new0(Fleet, 1);
    fleet->registry = registry_new();
    fleet->decoder = (Decoder){.pool = pool_new(),
                               .problems = problems_new(PROBLEMS_NORMAL),
                               .plugins = fleet->registry->plugin_infos,
                               .keeps_everything = true};
    EngineOptions options = {
        .registry = fleet->registry, .on_event = count_event, .context = fleet};
    fleet->engine = engine_new(&fleet->decoder, &options);
    return fleet;
}

static void fleet_free(Fleet *fleet)
{
    engine_free(fleet->engine);
    decoder_clear(&fleet->decoder);
    problems_free(fleet->decoder.problems);
    pool_free(fleet->decoder.pool);
    registry_free(fleet->registry);
    g_free(fleet);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_free)

static Fleet *fleet_of(const char *text)
{
    Fleet *fleet = fleet_new();
    InputSource source = {.path = "input.yaml", .text = text, .length = strlen(text)};
    Input input;
    if (!input_load(&fleet->decoder, &(InputRequest){.sources = {&source, 1}}, &input) ||
        !engine_load(fleet->engine, &input))
        fail_msg("%s", problems_take_errors(fleet->decoder.problems));
    return fleet;
}

static Fleet *fleet_of_history(uint64_t seed)
{
    g_autoptr(History) history = history_new(seed);
    g_autofree char *text = history_text(history, &(uint64_t){0});
    return fleet_of(text);
}

/* Past the steps that are refused. */
static void run_until(Fleet *fleet, Time until)
{
    while (!engine_run(fleet->engine, until, NULL))
        continue;
}

static int by_type_and_id(const void *left, const void *right, void *unused)
{
    (void)unused;
    const Record *a = left, *b = right;
    return a->type != b->type ? (int)a->type - (int)b->type : (a->id > b->id) - (a->id < b->id);
}

static Records *records_new(void)
{
    return g_tree_new_full(by_type_and_id, NULL, g_free, g_free);
}

static void keep(const Record *record, void *records)
{
    if (!record->body) {
        g_tree_remove(records, record);
        return;
    }
    char *body = g_strdup(record->body);
    Record kept = {.type = record->type, .id = record->id, .body = body};
    g_tree_replace(records, g_memdup2(&kept, sizeof kept), body);
}

#define FOR_EACH_RECORD(record, records)                                                           \
    for (GTreeNode *node = g_tree_node_first(records); node; node = g_tree_node_next(node))        \
        for (const Record *record = g_tree_node_key(node); record; record = NULL)

static bool restore(Fleet *fleet, Records *records, GError **error)
{
    FOR_EACH_RECORD(record, records)
    {
        if (!engine_restore(fleet->engine, record, error))
            return false;
    }
    return engine_restore_finish(fleet->engine, error);
}

/* Shapes and shared manifests never change, and are written once. */
static void assert_state_is(Fleet *fleet, Records *records, uint64_t seed)
{
    g_autoptr(GTree) whole = records_new();
    fleet->engine->unsaved.tracking = false;
    fleet->engine->unsaved.expectations = 0;
    engine_save(fleet->engine, keep, whole);
    FOR_EACH_RECORD(record, records)
    {
        const char *body = g_tree_lookup(whole, record);
        if (record->type != RECORD_SHAPE && record->type != RECORD_MANIFEST &&
            g_strcmp0(body, record->body) != 0)
            fail_msg("history %d\nsaved %s\nstate %s", (int)seed, record->body, body);
        g_tree_remove(whole, record);
    }
    assert_int_equal(g_tree_nnodes(whole), 0);
}

static void assert_same_catalogs(const Engine *a, const Engine *b)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const Link *link = b->catalog.by_kind[kind].first;
        FOR_EACH_ENTRY (entry, &a->catalog, kind) {
            const Entry *twin = LINK_ITEM(link, Entry, of_kind);
            assert_int_equal(entry->stored.serial, twin->stored.serial);
            assert_int_equal(entry->binding != NULL, twin->binding != NULL);
            link = link->next;
        }
    }
}

static void saved_changes_add_up_to_the_state_and_give_it_back(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= HISTORIES; seed++) {
        g_autoptr(Fleet) fleet = fleet_of_history(seed);
        g_autoptr(GTree) records = records_new();
        for (Time next = 0; next <= HISTORY_SECONDS * SECOND;
             next = engine_next_time(fleet->engine)) {
            run_until(fleet, next);
            engine_save(fleet->engine, keep, records);
            assert_state_is(fleet, records, seed);

            g_autoptr(Fleet) restored = fleet_new();
            g_autoptr(GError) error = NULL;
            if (!restore(restored, records, &error))
                fail_msg("history %d: %s", (int)seed, error->message);
            assert_int_equal(restored->events, 0);
            assert_int_equal(engine_next_time(restored->engine), engine_next_time(fleet->engine));
            assert_state_is(restored, records, seed);
            assert_same_catalogs(fleet->engine, restored->engine);
        }
    }
}

static void list_parts(Value *value, GPtrArray *parts)
{
    VALUE_FOR_EACH (child, value) {
        g_ptr_array_add(parts, child);
        if (g_strcmp0(child->key, "manifest") != 0)
            list_parts(child, parts);
    }
}

static void *any_of(Random *random, const GPtrArray *items)
{
    return items->pdata[random_between(random, 0, items->len - 1)];
}

/* Takes one value out, or puts another in its place. */
static char *damaged(Random *random, const char *body)
{
    static const char *const strangers[] = {
        "null", "true", "false", "0",  "1",         "-1",        "2",           "4294967296",
        "1e99", "[]",   "[1]",   "{}", "\"never\"", "\"other\"", "\"Running\"", "\"Pending\""};
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Value *root = read_json(arena, body);
    list_parts(root, parts);
    Value *part = any_of(random, parts), *parent = part->parent;
    Value *other = read_json(arena, strangers[random_next(random) % G_N_ELEMENTS(strangers)]);
    value_remove(part);
    if (random_next(random) % 3)
        value_add(parent, part->key, other);
    return value_to_json(root);
}

/* Returns whether the damage was noticed. */
static bool restore_with_damage(Records *records, const Record *victim, const char *body)
{
    g_autoptr(GTree) copy = records_new();
    FOR_EACH_RECORD(record, records)
    {
        keep(record, copy);
    }
    keep(&(Record){.type = victim->type, .id = victim->id, .body = body}, copy);
    g_autoptr(Fleet) fleet = fleet_new();
    g_autoptr(GError) error = NULL;
    if (!restore(fleet, copy, &error)) {
        assert_true(error && *error->message);
        return true;
    }
    g_autoptr(GString) result = g_string_new(NULL);
    json_result(&(JsonWriter){.out = result}, NULL, fleet->engine, &(ResultOptions){0});
    run_until(fleet, engine_now(fleet->engine) + 10 * MINUTE);
    engine_save(fleet->engine, keep, copy);
    return false;
}

static void damage_is_an_error_or_another_state_and_never_a_crash(void **state)
{
    (void)state;
    int noticed = 0;
    for (uint64_t seed = 1; seed <= DAMAGED_HISTORIES; seed++) {
        Random random = {seed};
        g_autoptr(Fleet) fleet = fleet_of_history(seed);
        g_autoptr(GTree) records = records_new();
        Scenario scenario = *engine_scenario(fleet->engine);
        run_until(fleet, scenario.steps.count ? scenario.steps.at[scenario.steps.count / 2].at : 0);
        engine_save(fleet->engine, keep, records);
        g_autoptr(GPtrArray) all = g_ptr_array_new();
        FOR_EACH_RECORD(record, records)
        {
            for (int weight = record->type == RECORD_BINDING ? 8 : 1; weight > 0; weight--)
                g_ptr_array_add(all, (void *)record);
        }
        for (int i = 0; i < DAMAGES_EACH; i++) {
            const Record *victim = any_of(&random, all);
            g_autofree char *body = i % 20 == 0   ? NULL
                                    : i % 20 == 1 ? g_strndup(victim->body, 9)
                                                  : damaged(&random, victim->body);
            noticed += restore_with_damage(records, victim, body);
        }
    }
    assert_true(noticed > DAMAGED_HISTORIES * DAMAGES_EACH / 2);
}

static int count_of(Records *records, RecordType type)
{
    int count = 0;
    FOR_EACH_RECORD(record, records)
    {
        count += record->type == type;
    }
    return count;
}

static void copies_share_a_manifest_which_goes_after_the_last_of_them(void **state)
{
    (void)state;
    g_autoptr(Fleet) fleet =
        fleet_of("{apiVersion: batch/v1, kind: Job, metadata: {name: a, annotations: "
                 "{berth.sim/copies: 50, berth.sim/delete-at: 1m}}, spec: {template: {spec: "
                 "{restartPolicy: Never, containers: [{name: main, image: app}]}}}}");
    g_autoptr(GTree) records = records_new();
    run_until(fleet, 0);
    engine_save(fleet->engine, keep, records);
    assert_int_equal(count_of(records, RECORD_BINDING), 50);
    assert_int_equal(count_of(records, RECORD_MANIFEST), 1);
    assert_int_equal(count_of(records, RECORD_SHAPE), 1);

    run_until(fleet, HOUR);
    engine_save(fleet->engine, keep, records);
    g_autoptr(Fleet) restored = fleet_new();
    assert_true(restore(restored, records, NULL));
    engine_save(restored->engine, keep, records);
    assert_int_equal(count_of(records, RECORD_BINDING), 0);
    assert_int_equal(count_of(records, RECORD_MANIFEST), 0);
    assert_int_equal(count_of(records, RECORD_SHAPE), 0);
}

static void a_step_keeps_the_name_that_it_was_given(void **state)
{
    (void)state;
    g_autoptr(Fleet) fleet = fleet_of(
        "{apiVersion: berth.sim/v1, kind: Scenario, metadata: {name: s}, spec: {steps: [{at: 1m, "
        "apply: {apiVersion: v1, kind: Pod, metadata: {generateName: p-}, "
        "spec: {containers: [{name: main, image: app}]}}}]}}");
    g_autoptr(GTree) records = records_new();
    run_until(fleet, 0);
    engine_save(fleet->engine, keep, records);
    g_autoptr(Fleet) restored = fleet_new();
    assert_true(restore(restored, records, NULL));
    run_until(restored, HOUR);
    assert_non_null(engine_find_binding(restored->engine, "default/p-0-pod", NULL, NULL));
    assert_int_equal(restored->decoder.generated_names, 1);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, saved_changes_add_up_to_the_state_and_give_it_back);
    ADD_TEST(tests, damage_is_an_error_or_another_state_and_never_a_crash);
    ADD_TEST(tests, copies_share_a_manifest_which_goes_after_the_last_of_them);
    ADD_TEST(tests, a_step_keeps_the_name_that_it_was_given);
    return tests_run(tests);
}
