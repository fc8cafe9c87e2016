/* format_test.c - a database of each format so far must open, lose nothing, and go on. */
#include "document/reader.h"
#include "plugins/registry.h"
#include "server/simulation.h"
#include "state/state.h"
#include "testing.h"

#include <glib/gstdio.h>
#include <sqlite3.h>

static const struct row {
    const char *name;
    Time saved_at, ends_at;
    size_t expectations;
    Time failover_after;
} rows[] = {
    {"format-1.db", 10 * MINUTE, 21 * MINUTE, 10, MINUTE},
    {"format-1-back-off.db", 2 * MINUTE, 5 * MINUTE, 5, 5 * MINUTE},
    {"format-1-unchecked.db", MINUTE, 2 * MINUTE, 3, 5 * MINUTE},
    {"format-1-operators.db", MINUTE, 2 * MINUTE, 3, 5 * MINUTE},
};

static void fail_on_notice(const char *lines)
{
    fail_msg("%s", lines);
}

/* A later release may add to a record. */
static bool includes(const Value *whole, const Value *part)
{
    if (!whole || whole->type != part->type)
        return false;
    if (part->type != VALUE_MAP && part->type != VALUE_LIST)
        return value_equal(whole, part);
    const Value *item = whole->first;
    VALUE_FOR_EACH (child, part) {
        if (!includes(part->type == VALUE_MAP ? value_get(whole, child->key) : item, child))
            return false;
        item = item ? item->next : NULL;
    }
    return true;
}

/* An optional key that was renamed would otherwise be passed over in silence. */
static void assert_as_stored(const Record *record, void *database)
{
    static const char *const tables[RECORD_TYPE_COUNT] = {[RECORD_ENGINE] = "engine",
                                                          [RECORD_MEMBER] = "members",
                                                          [RECORD_OBJECT] = "objects",
                                                          [RECORD_BINDING] = "binding_versions",
                                                          [RECORD_EXPECTATION] = "expectations",
                                                          [RECORD_WAIT] = "waits"};
    if (!tables[record->type])
        fail_msg("a shape or manifest has changed, or is not used: %s", record->body);
    g_autofree char *query =
        g_strdup_printf("SELECT body FROM %s WHERE id = %d ORDER BY rowid DESC",
                        tables[record->type], (int)record->id);
    sqlite3_stmt *row;
    assert_int_equal(sqlite3_prepare_v2(database, query, -1, &row, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(row), SQLITE_ROW);
    const char *stored = (const char *)sqlite3_column_text(row, 0);
    g_autoptr(Arena) arena = arena_new();
    if (!includes(read_json(arena, record->body), read_json(arena, stored)))
        fail_msg("stored   %s\nrestored %s", stored, record->body);
    sqlite3_finalize(row);
}

/* It compares with the file as it has been migrated, which the steps of its Scenario judge. */
static void assert_nothing_lost(Engine *engine, const char *path)
{
    sqlite3 *database;
    assert_int_equal(sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    engine->unsaved.tracking = false;
    engine->unsaved.expectations = 0;
    engine_save(engine, assert_as_stored, database);
    sqlite3_close(database);
}

/* Format 1 had defaults for them. The seed must have them too, for a replay to come out alike. */
static void assert_keeps_settings(const Scenario *scenario, const char *path, const struct row *row)
{
    assert_true(scenario->states_estimator);
    assert_int_equal(scenario->estimator, ESTIMATOR_EXACT);
    assert_int_equal(scenario->preemptors, PREEMPTORS_ALL);
    assert_int_equal(scenario->failover_after, row->failover_after);

    sqlite3 *database;
    sqlite3_stmt *count;
    assert_int_equal(sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
    assert_int_equal(
        sqlite3_prepare_v2(database,
                           "SELECT count(*) FROM seed JOIN objects ON objects.id = 0 AND "
                           "seed.body -> 'spec' = objects.body -> '$.manifest.spec'",
                           -1, &count, NULL),
        SQLITE_OK);
    assert_int_equal(sqlite3_step(count), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(count, 0), 1);
    sqlite3_finalize(count);
    sqlite3_close(database);
}

static void assert_goes_on(Simulation *simulation, const struct row *row)
{
    Command advance = {.type = COMMAND_ADVANCE, .duration = row->ends_at - row->saved_at};
    assert_true(simulation_execute(simulation, &advance, NULL));
    assert_true(simulation_commit(simulation, NULL));
    Expectations expectations = engine_expectations(simulation_engine(simulation));
    assert_int_equal(expectations.count, row->expectations);
    FOR_EACH (expectation, expectations)
        if (!expectation->ok)
            fail_msg("%s: %s", expectation->place, expectation->message);
}

static void opens_and_goes_on(void **state)
{
    const struct row *row = *state;
    g_autofree char *fixture = g_build_filename(SOURCE_DIR, "tests/store", row->name, NULL);
    g_autofree char *directory = g_dir_make_tmp("berth-XXXXXX", NULL);
    g_autofree char *copy = g_build_filename(directory, row->name, NULL);
    g_autofree char *bytes = NULL;
    gsize size;
    assert_true(g_file_get_contents(fixture, &bytes, &size, NULL));
    assert_true(g_file_set_contents(copy, bytes, (gssize)size, NULL));

    g_autoptr(Registry) registry = registry_new();
    g_autoptr(GError) error = NULL;
    SimulationOptions options = {.database = copy,
                                 .plugins = registry->plugin_infos,
                                 .engine.registry = registry,
                                 .log = fail_on_notice};
    Simulation *simulation = simulation_new(&options, &error);
    if (!simulation || !simulation_load(simulation, &error))
        fail_msg("%s", error->message);
    assert_int_equal(engine_now(simulation_engine(simulation)), row->saved_at);
    assert_nothing_lost(simulation_engine(simulation), copy);
    assert_keeps_settings(engine_scenario(simulation_engine(simulation)), copy, row);
    assert_goes_on(simulation, row);
    simulation_free(simulation);
    g_unlink(copy);
    g_rmdir(directory);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, opens_and_goes_on);
    return tests_run(tests);
}
