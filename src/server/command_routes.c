/* command_routes.c - the routes that change or show the fleet as a whole. */
#include "report/listing.h"
#include "report/result_json.h"
#include "server/replay.h"
#include "server/service.h"
#include "server/slices.h"

#include <inttypes.h>

/* A client learns here what generateName gave. */
static void write_applied(JsonWriter *json, const Command *command)
{
    FOR_EACH (object, command->objects) {
        json_begin_object(json, NULL);
        json_string(json, "kind", (*object)->kind_name);
        json_string(json, "namespace", (*object)->ns);
        json_string(json, "name", (*object)->name);
        json_end_object(json);
    }
    FOR_EACH (part, command->batch)
        write_applied(json, part);
}

static void reply_done(Request *request, const Command *command)
{
    const Engine *engine = request_engine(request);
    JsonWriter json = {.out = g_string_new(NULL)};
    json_begin_object(&json, NULL);
    json_seconds(&json, "time", engine_now(engine));
    json_integer(&json, "seq", (int64_t)engine_last_seq(engine));
    json_seconds(&json, "nextTime", engine_next_time(engine));
    json_begin_list(&json, "applied");
    write_applied(&json, command);
    json_end_list(&json);
    json_end_object(&json);
    reply_json(request, json.out);
}

static void post_objects(Request *request)
{
    g_autoptr(GError) error = NULL;
    Command command = {.type = COMMAND_APPLY};
    if (request_query_only(request, "", &error) &&
        input_read_objects(engine_decoder(request_engine(request)), request->body,
                           request->body_length, &command.objects, &error) &&
        request_execute(request, &command, &error))
        reply_done(request, &command);
    else
        reply_error(request, error);
}

static void post_commands(Request *request)
{
    g_autoptr(GError) error = NULL;
    Decoder *decoder = engine_decoder(request_engine(request));
    Value *source = request_query_only(request, "", &error) ? request_value(request, &error) : NULL;
    Command command;
    if (source && command_decode(decoder, request->arena, source, &command, &error) &&
        request_execute(request, &command, &error))
        reply_done(request, &command);
    else
        reply_error(request, error);
}

static bool write_state(void *writer, ReplyBody *body, G_GNUC_UNUSED GError **error)
{
    return result_writer_write_more(writer, body->out);
}

static void get_state(Request *request)
{
    g_autoptr(GError) error = NULL;
    bool summary_only = false;
    if (!request_query_only(request, "summary", &error) ||
        !request_query_bool(request, "summary", &summary_only, &error)) {
        reply_error(request, error);
        return;
    }
    Engine *engine = request_engine(request);
    if (summary_only) {
        JsonWriter json = {.out = g_string_new(NULL)};
        json_result(&json, NULL, engine, &(ResultOptions){.summary_only = true});
        reply_json(request, json.out);
        return;
    }
    size_t items = count_bindings_and_pods(engine);
    reply_in_slices(request,
                    (Composer){write_state, (GDestroyNotify)result_writer_free,
                               result_writer_new(engine), .holds_state = true,
                               .least_bytes = items * LEAST_ITEM_JSON, .most_items = items});
}

static bool write_replay(void *replay, ReplyBody *body, GError **error)
{
    return replay_write_more(replay, body->out, error);
}

static void get_scenario(Request *request)
{
    Store *store = simulation_store(server_simulation(request->server));
    LogRange commands = store_command_range(store);
    if (commands.first > 1) {
        reply_status(request, STATUS_GONE, NULL,
                     "there is no replay: the first %" PRId64 " of %" PRId64
                     " commands are no longer kept",
                     commands.first - 1, commands.last);
        return;
    }
    size_t items = (size_t)commands.last + count_bindings_and_pods(request_engine(request));
    reply_in_slices(request, (Composer){write_replay, (GDestroyNotify)replay_free,
                                        replay_new(store, request_engine(request)),
                                        .holds_state = true, .most_items = items});
}

static const Route routes[] = {
    {.method = "POST", .pattern = "/v1/objects", .handle = post_objects},
    {.method = "POST", .pattern = "/v1/commands", .handle = post_commands},
    {.method = "GET", .pattern = "/v1/state", .handle = get_state},
    {.method = "GET", .pattern = "/v1/scenario", .handle = get_scenario},
    {0},
};

const Service command_service = {.routes = routes};
