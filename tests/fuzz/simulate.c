#include "fuzz/simulate.h"

#include "manifest/desk.h"
#include "plugins/registry.h"
#include "report/expect.h"
#include "report/result_json.h"

enum { LARGEST_COUNT = 40, MOST_INSTANTS = 100 };

bool is_modest(const Value *value)
{
    static const char *const files[] = {"include", "file", NULL};
    static const char *const counts[] = {"count",       "replicas",         "parallelism", "value",
                                         "completions", "berth.sim/copies", "maxSurge",    NULL};
    const char *key = value->key ? value->key : "";
    bool is_priority = strcmp(key, "value") == 0 && !value_get(value->parent, "path");
    if (g_strv_contains(files, key) || strcmp(key, "advance") == 0)
        return false;
    if (g_strv_contains(counts, key) && !is_priority && value_text(value) &&
        g_ascii_strtod(value->text, NULL) > LARGEST_COUNT)
        return false;
    VALUE_FOR_EACH (child, value)
        if (!is_modest(child))
            return false;
    return true;
}

static void write_event(const Event *event, void *out)
{
    json_event(&(JsonWriter){.out = g_string_truncate(out, 0)}, NULL, event);
}

static void run_instants(Engine *engine)
{
    for (int i = 0; i < MOST_INSTANTS && engine_next_time(engine) != NEVER; i++)
        engine_run(engine, engine_next_time(engine), NULL);
}

void simulate(const char *manifests, size_t size, Value *command)
{
    g_auto(Desk) desk = desk_new(PROBLEMS_KEEP_GOING);
    g_autoptr(Registry) registry = registry_new();
    g_autoptr(GString) out = g_string_new(NULL);
    desk.decoder.plugins = registry->plugin_infos;
    EngineOptions options = {
        .registry = registry, .on_event = write_event, .judge = expect_judge, .context = out};
    g_autoptr(Engine) engine = engine_new(&desk.decoder, &options);
    InputSource source = {.path = "in", .text = manifests, .length = size};
    Input input;
    if (!input_load(&desk.decoder, &(InputRequest){.sources = {&source, 1}}, &input) ||
        !engine_load(engine, &input))
        return;
    engine_run(engine, 0, NULL);
    Command decoded;
    if (command && command_decode(&desk.decoder, desk.arena, command, &decoded, NULL))
        engine_execute(engine, &decoded, NULL);
    run_instants(engine);
    json_result(&(JsonWriter){.out = out}, NULL, engine, &(ResultOptions){0});
}
