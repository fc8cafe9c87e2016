/* replay.c - merges the logged commands into the seed's steps. At one instant the steps come first,
 * as the clock had passed them before any client could speak. */
#include "server/replay.h"

#include "document/reader.h"
#include "util/json_writer.h"

enum { ROWS_AT_A_TIME = 256 };

struct Replay {
    Store *store;
    const Engine *engine;
    enum { REPLAY_HEAD, REPLAY_SEED, REPLAY_COMMANDS } part;
    int64_t last_row; /* of that part's log */
    int rows_left;    /* to read this time */
    JsonWriter json;
    Arena *arena;
    GString *held;         /* the seed's latest manifest, which is its Scenario if it is the last */
    const Scenario *taken; /* the seed's steps, decoded */
    GPtrArray *steps;      /* Value: the same, as they were written */
    size_t next_step, steps_done;
};

Replay *replay_new(Store *store, const Engine *engine)
{
    Replay *replay = g_new(Replay, 1);
    *replay = (Replay){.store = store,
                       .engine = engine,
                       .arena = arena_new(),
                       .held = g_string_new(NULL),
                       .taken = engine_scenario(engine),
                       .steps = g_ptr_array_new(),
                       .steps_done = engine_steps_done(engine)};
    return replay;
}

void replay_free(Replay *replay)
{
    arena_free(replay->arena);
    g_string_free(replay->held, TRUE);
    g_ptr_array_unref(replay->steps);
    g_free(replay);
}

static bool reads_on_after(Replay *replay, const LogEntry *entry)
{
    replay->last_row = entry->seq;
    return --replay->rows_left > 0;
}

static void write_item(Replay *replay, const char *json)
{
    json_raw(&replay->json, NULL, json);
    g_string_append_c(replay->json.out, '\n');
}

static bool copy_manifest(const LogEntry *entry, void *context)
{
    Replay *replay = context;
    if (replay->held->len)
        write_item(replay, replay->held->str);
    g_string_assign(replay->held, entry->json);
    return reads_on_after(replay, entry);
}

static bool mark_refused(const LogEntry *entry, void *context)
{
    Replay *replay = context;
    if ((size_t)entry->seq < replay->steps->len)
        value_set(replay->steps->pdata[entry->seq], "refused", value_new_bool(replay->arena, true));
    return true;
}

static void write_steps_until(Replay *replay, Time until)
{
    for (; replay->next_step < replay->steps_done; replay->next_step++) {
        Time at = replay->taken->steps.at[replay->next_step].at;
        if (at > until)
            return;
        Value *step = replay->steps->pdata[replay->next_step];
        value_set(step, "at", value_new_string(replay->arena, duration_text(at).text));
        json_value(&replay->json, NULL, step);
        g_string_append_c(replay->json.out, '\n');
    }
}

/* A logged command is an object, so `at` goes in after its brace. */
static bool write_command(const LogEntry *entry, void *context)
{
    Replay *replay = context;
    write_steps_until(replay, entry->at);
    g_string_printf(replay->held, "{\"at\":\"%s\",%s", duration_text(entry->at).text,
                    entry->length ? entry->json + 1 : "");
    write_item(replay, replay->held->str);
    return reads_on_after(replay, entry);
}

static void write_fields_but(JsonWriter *json, const Value *map, const char *const *left_out)
{
    VALUE_FOR_EACH (field, map)
        if (!g_strv_contains(left_out, field->key))
            json_value(json, field->key, field);
}

static bool begin_scenario(Replay *replay, GError **error)
{
    const Engine *engine = replay->engine;
    const Value *scenario = read_json(replay->arena, replay->held->str);
    VALUE_FOR_EACH (step, value_at(scenario, "spec.steps"))
        g_ptr_array_add(replay->steps, step);
    if (!scenario || replay->steps->len != replay->taken->steps.count)
        return refuse(error, ERROR_ENVIRONMENT, "the seed in the database is damaged");
    JsonWriter *json = &replay->json;
    json_begin_object(json, NULL);
    write_fields_but(json, scenario, (const char *[]){"spec", NULL});
    json_begin_object(json, "spec");
    write_fields_but(json, value_get(scenario, "spec"),
                     (const char *[]){"startsAt", "until", "steps", NULL});
    json_string(json, "startsAt", timestamp_text(engine_starts_at(engine)).text);
    json_string(json, "until", duration_text(engine_now(engine)).text);
    json_begin_list(json, "steps");
    replay->part = REPLAY_COMMANDS;
    replay->last_row = 0;
    return store_read_refused_steps(replay->store, mark_refused, replay, error);
}

static void begin_list(Replay *replay)
{
    json_begin_object(&replay->json, NULL);
    json_string(&replay->json, "apiVersion", "v1");
    json_string(&replay->json, "kind", "List");
    json_begin_list(&replay->json, "items");
    replay->part = REPLAY_SEED;
}

static void end_scenario_and_list(Replay *replay)
{
    write_steps_until(replay, engine_now(replay->engine));
    json_end_list(&replay->json);
    json_end_object(&replay->json);
    json_end_object(&replay->json);
    json_end_list(&replay->json);
    json_end_object(&replay->json);
}

bool replay_write_more(Replay *replay, GString *out, GError **error)
{
    replay->json.out = out;
    replay->rows_left = ROWS_AT_A_TIME;
    if (replay->part == REPLAY_HEAD)
        begin_list(replay);
    if (replay->part == REPLAY_SEED)
        return store_read_seed(replay->store, replay->last_row, copy_manifest, replay, error) &&
               (replay->rows_left == 0 || begin_scenario(replay, error));
    if (!store_read_commands(replay->store, replay->last_row, write_command, replay, error))
        return false;
    if (replay->rows_left > 0)
        end_scenario_and_list(replay);
    return replay->rows_left == 0;
}
