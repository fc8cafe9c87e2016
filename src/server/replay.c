/* replay.c - merges the logged commands into the seed's steps. At one instant the steps come first,
 * as the clock had passed them before any client could speak. */
#include "server/replay.h"

#include "document/reader.h"
#include "util/json_writer.h"

typedef struct {
    JsonWriter json;
    Arena *arena;
    GString *held;         /* the seed's latest manifest, which is its Scenario if it is the last */
    const Scenario *taken; /* the seed's steps, decoded */
    GPtrArray *steps;      /* Value: the same, as they were written */
    size_t next_step, steps_done;
} Replay;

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
    return true;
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
    return true;
}

static void write_fields_but(JsonWriter *json, const Value *map, const char *const *left_out)
{
    VALUE_FOR_EACH (field, map)
        if (!g_strv_contains(left_out, field->key))
            json_value(json, field->key, field);
}

static bool write_scenario(Replay *replay, Store *store, const Engine *engine, GError **error)
{
    Time now = engine_now(engine);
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
    json_string(json, "until", duration_text(now).text);
    json_begin_list(json, "steps");
    if (!store_read_refused_steps(store, mark_refused, replay, error) ||
        !store_read_commands(store, write_command, replay, error))
        return false;
    write_steps_until(replay, now);
    json_end_list(json);
    json_end_object(json);
    json_end_object(json);
    return true;
}

GString *replay_text(Store *store, const Engine *engine, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) held = g_string_new(NULL);
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    Replay replay = {.json.out = text,
                     .arena = arena,
                     .held = held,
                     .taken = engine_scenario(engine),
                     .steps = steps,
                     .steps_done = engine_steps_done(engine)};
    json_begin_object(&replay.json, NULL);
    json_string(&replay.json, "apiVersion", "v1");
    json_string(&replay.json, "kind", "List");
    json_begin_list(&replay.json, "items");
    if (!store_read_seed(store, copy_manifest, &replay, error) ||
        !write_scenario(&replay, store, engine, error))
        return NULL;
    json_end_list(&replay.json);
    json_end_object(&replay.json);
    return g_steal_pointer(&text);
}
