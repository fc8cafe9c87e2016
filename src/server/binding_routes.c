/* binding_routes.c - /v1/bindings: the queue, one binding, and what may be asked of it. */
#include "report/result_json.h"
#include "server/queue_index.h"
#include "server/service.h"
#include "server/slices.h"

#include <inttypes.h>

enum { NAMESPACE_SEGMENT = 2, NAME_SEGMENT, VERB_SEGMENT, CHECK_SEGMENT };
enum { BINDINGS_AT_A_TIME = 32 };

typedef struct {
    QueueIndex *index; /* NULL until somebody lists the queue */
} QueueRoute;

static const QueueIndex *current_index(const Request *request)
{
    QueueRoute *queue = request->state;
    if (!queue->index) {
        const Engine *engine = request_engine(request);
        queue->index = queue_index_new();
        for (const Binding *binding = NULL; (binding = engine_next_binding(engine, binding));)
            queue_index_put(queue->index, binding);
    }
    return queue->index;
}

/* A place in the queue, which stays one when its binding has gone. */
static char *token_text(const HeapKey *turn)
{
    return g_strdup_printf("%" PRId32 "_%" PRId64 "_%" PRIu64, turn->priority, turn->time,
                           turn->order);
}

static bool token_parse(const char *text, HeapKey *turn, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "_", 3);
    gint64 priority, time;
    guint64 order;
    if (g_strv_length(parts) != 3 ||
        !g_ascii_string_to_signed(parts[0], 10, INT32_MIN, INT32_MAX, &priority, NULL) ||
        !g_ascii_string_to_signed(parts[1], 10, INT64_MIN, INT64_MAX, &time, NULL) ||
        !g_ascii_string_to_unsigned(parts[2], 10, 0, UINT64_MAX, &order, NULL))
        return refuse(error, ERROR_MALFORMED, "continue: not a token from an earlier page");
    *turn = (HeapKey){.time = time, .order = order, .priority = (int32_t)priority};
    return true;
}

static bool read_query(const Request *request, QueueQuery *query, GError **error)
{
    const char *states[BINDING_STATE_COUNT];
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        states[state] = binding_state_name(state);
    int64_t limit = 0;
    if (!request_query_only(request, "state namespace limit continue", error) ||
        !request_query_choices(request, "state", (Texts){states, BINDING_STATE_COUNT},
                               &query->states, error) ||
        !request_query_integer(request, "limit", 0, INT32_MAX, &limit, error))
        return false;
    query->limit = limit ? (size_t)limit : INT32_MAX;
    const char *ns = request_query(request, "namespace");
    if (ns && *ns) {
        query->ns = pool_find_sym(engine_decoder(request_engine(request))->pool, ns);
        query->states = query->ns ? query->states : 0;
    }
    const char *token = request_query(request, "continue");
    if (!token || !*token)
        return true;
    HeapKey *after = ARENA_NEW(request->arena, HeapKey, 1);
    query->after = after;
    return token_parse(token, after, error);
}

typedef struct {
    Request *request;
    QueueQuery query; /* for what is yet to be written */
    JsonWriter json;
    Arena *scratch;
} QueuePage;

static void end_page(QueuePage *page, bool has_more)
{
    const Engine *engine = request_engine(page->request);
    g_autofree char *token = has_more ? token_text(page->query.after) : g_strdup("");
    json_end_list(&page->json);
    json_integer(&page->json, "seq", (int64_t)engine_last_seq(engine));
    json_string(&page->json, "continue", token);
    json_seconds(&page->json, "time", engine_now(engine));
    json_end_object(&page->json);
}

static bool write_page(void *context, ReplyBody *body, G_GNUC_UNUSED GError **error)
{
    QueuePage *page = context;
    if (!page->json.out) {
        page->json.out = body->out;
        json_begin_object(&page->json, NULL);
        json_begin_list(&page->json, "items");
    }
    QueueQuery some = page->query;
    some.limit = MIN(some.limit, BINDINGS_AT_A_TIME) + 1; /* one more tells whether any follow */
    g_autoptr(GPtrArray) found = queue_index_find(current_index(page->request), &some);
    for (size_t i = 0; i < MIN(found->len, some.limit - 1); i++) {
        const Binding *binding = found->pdata[i];
        json_binding(&page->json, NULL, request_engine(page->request), binding, page->scratch);
        arena_reset(page->scratch);
        page->query.after = &binding->spec.turn;
        page->query.limit--;
    }
    bool has_more = found->len == some.limit;
    if (has_more && page->query.limit > 0)
        return true;
    end_page(page, has_more);
    return false;
}

static void release_page(void *page)
{
    arena_free(((QueuePage *)page)->scratch);
}

static size_t count_in_states(const Engine *engine, uint32_t states)
{
    size_t count = 0;
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        count += states & 1U << state ? (size_t)engine_tally(engine)->bindings[state] : 0;
    return count;
}

static void list_queue(Request *request)
{
    g_autoptr(GError) error = NULL;
    QueueQuery query = {0};
    if (!read_query(request, &query, &error)) {
        reply_error(request, error);
        return;
    }
    QueuePage *page = ARENA_NEW(request->arena, QueuePage, 1);
    *page = (QueuePage){.request = request, .query = query, .scratch = arena_new()};
    size_t count = count_in_states(request_engine(request), query.states);
    size_t most = MIN(count, query.limit), least = query.ns || query.after ? 0 : most;
    reply_in_slices(request,
                    (Composer){write_page, release_page, page, .holds_state = true,
                               .least_bytes = least * LEAST_ITEM_JSON, .most_items = most});
}

static const char *named_cluster(const Request *request)
{
    const char *cluster = request_query(request, "cluster");
    return cluster && *cluster ? cluster : NULL;
}

static const Binding *named_binding(const Request *request, GError **error)
{
    if (!request_query_only(request, "cluster", error))
        return NULL;
    g_autofree char *name =
        g_strconcat(request->path.at[NAMESPACE_SEGMENT], "/", request->path.at[NAME_SEGMENT], NULL);
    return engine_find_binding(request_engine(request), name, named_cluster(request), error);
}

static void get_binding(Request *request)
{
    g_autoptr(GError) error = NULL;
    const Binding *binding = named_binding(request, &error);
    if (!binding) {
        reply_error(request, error);
        return;
    }
    JsonWriter json = {.out = g_string_sized_new(512)};
    json_binding(&json, NULL, request_engine(request), binding, request->arena);
    reply_json(request, json.out);
}

static void explain_binding(Request *request)
{
    g_autoptr(GError) error = NULL;
    const Binding *binding = named_binding(request, &error);
    const BindingExplanation *explanation =
        binding ? engine_explain_binding(request_engine(request), binding->name,
                                         named_cluster(request), request->arena, &error)
                : NULL;
    if (!explanation) {
        reply_error(request, error);
        return;
    }
    JsonWriter json = {.out = g_string_new(NULL)};
    json_binding_explanation(&json, NULL, explanation, engine_scenario(request_engine(request)));
    reply_json(request, json.out);
}

/* Each gives what follows the command's name, for the binding of this name; or NULL. */
typedef Value *OperandFn(Request *request, Value *binding, GError **error);

static Value *name_alone(Request *request, Value *binding, GError **error)
{
    (void)request, (void)error;
    return binding;
}

/* A misspelt field must not pass: `ungate` would take it to mean every gate. */
static Value *body_fields(Request *request, const char *const *keys, GError **error)
{
    Value *body = request->body_length ? request_value(request, error)
                                       : value_new(request->arena, VALUE_NULL);
    if (value_is(body, VALUE_NULL))
        return value_new(request->arena, VALUE_MAP);
    if (body && !value_is(body, VALUE_MAP)) {
        refuse(error, ERROR_MALFORMED, "the body must be an object");
        return NULL;
    }
    VALUE_FOR_EACH (field, body) {
        if (!g_strv_contains(keys, field->key)) {
            g_autofree char *known = g_strjoinv(", ", (char **)keys);
            refuse(error, ERROR_INVALID, "unknown field \"%s\"; known: %s", field->key, known);
            return NULL;
        }
    }
    return body;
}

static Value *gate_fields(Request *request, Value *binding, GError **error)
{
    Value *fields = body_fields(request, (const char *[]){"gate", NULL}, error);
    if (fields)
        value_set(fields, "binding", binding);
    return fields;
}

static Value *check_fields(Request *request, Value *binding, GError **error)
{
    Value *fields =
        body_fields(request, (const char *[]){"state", "message", "attempt", NULL}, error);
    if (fields) {
        value_set(fields, "binding", binding);
        value_set(fields, "name",
                  value_new_string(request->arena, request->path.at[CHECK_SEGMENT]));
    }
    return fields;
}

static bool execute(Request *request, const char *verb, OperandFn *operand_of, GError **error)
{
    Arena *arena = request->arena;
    const Binding *binding = named_binding(request, error);
    Value *operand =
        binding ? operand_of(request, value_new_string(arena, binding->name), error) : NULL;
    if (!operand)
        return false;
    Value *source = value_new(arena, VALUE_MAP);
    value_set(source, verb, operand);
    if (named_cluster(request))
        value_set(source, "cluster", value_new_string(arena, named_cluster(request)));
    Command command;
    return command_decode(engine_decoder(request_engine(request)), arena, source, &command,
                          error) &&
           request_execute(request, &command, error);
}

static void act(Request *request, const char *verb, OperandFn *operand_of)
{
    g_autoptr(GError) error = NULL;
    if (execute(request, verb, operand_of, &error))
        get_binding(request);
    else
        reply_error(request, error);
}

static void act_as_path_says(Request *request)
{
    act(request, request->path.at[VERB_SEGMENT], name_alone);
}

static void ungate(Request *request)
{
    act(request, "ungate", gate_fields);
}

static void answer_check(Request *request)
{
    act(request, "check", check_fields);
}

static bool start(Server *server, void **state, GError **error)
{
    (void)server, (void)error;
    *state = g_new0(QueueRoute, 1);
    return true;
}

static void on_reload(void *state, bool rolled_back)
{
    (void)rolled_back;
    QueueRoute *queue = state;
    g_clear_pointer(&queue->index, queue_index_free);
}

static void stop(void *state)
{
    on_reload(state, false);
    g_free(state);
}

static void on_event(void *state, const Event *event)
{
    QueueRoute *queue = state;
    if (queue->index && event->type == EVENT_BINDING_DELETED)
        queue_index_remove(queue->index, event->binding);
}

/* Not every change of priority is an event, but every one is saved. */
static void on_record(void *state, const Record *record)
{
    QueueRoute *queue = state;
    if (queue->index && record->type == RECORD_BINDING && record->body && record->binding)
        queue_index_put(queue->index, record->binding);
}

#define ONE_BINDING "/v1/bindings/{namespace}/{name}"

static const Route routes[] = {
    {.method = "GET", .pattern = "/v1/bindings", .handle = list_queue},
    {.method = "GET", .pattern = ONE_BINDING, .handle = get_binding},
    {.method = "GET", .pattern = ONE_BINDING "/explain", .handle = explain_binding},
    {.method = "POST", .pattern = ONE_BINDING "/release", .handle = act_as_path_says},
    {.method = "POST", .pattern = ONE_BINDING "/suspend", .handle = act_as_path_says},
    {.method = "POST", .pattern = ONE_BINDING "/finish", .handle = act_as_path_says},
    {.method = "POST", .pattern = ONE_BINDING "/ungate", .handle = ungate},
    {.method = "PUT", .pattern = ONE_BINDING "/checks/{check}", .handle = answer_check},
    {0},
};

const Service binding_service = {.routes = routes,
                                 .start = start,
                                 .stop = stop,
                                 .on_event = on_event,
                                 .on_record = on_record,
                                 .on_reload = on_reload};
