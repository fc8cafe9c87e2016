/* extender.c - the filter and prioritize calls of kube-scheduler's extender protocol.
 * A reply is checked in full before any of it counts. Go reads its keys in any letter case, and so
 * does cJSON_GetObjectItem. */
#include "scheduler/node/extender.h"

#include "manifest/decoder.h"
#include "util/error.h"
#include "util/json_writer.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

#define SCORE_SCALE 10 /* from an extender's 0 to 10 to a plugin's 0 to 100 */
/* kube-scheduler takes more than 10; this only keeps sums in range. */
#define LARGEST_SCORE 1000000
#define LARGEST_TOTAL (INT64_MAX / 4)
#define LONGEST_TEXT 1000
#define NO_REASON "node(s) were filtered out by an extender"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The arguments of one pod's calls to the extenders. */
typedef struct {
    const ExtenderClient *client;
    const Pod *pod;
    ExtenderResult *results;
    size_t count;
    Arena *arena;
} ExtenderCall;

/* HTTPExtender.IsInterested goes by the names of resources, and not by their amounts. */
static bool is_interested(const Extender *extender, const Shape *shape)
{
    FOR_EACH (resource, extender->managed_resources)
        if (amounts_get(shape->request, *resource) ||
            syms_contain(shape->rules->zero_requests, *resource))
            return true;
    return !extender->managed_resources.count;
}

bool extenders_apply(const ExtenderClient *client, const Cluster *cluster, const Shape *shape)
{
    if (!client || !client->post || !cluster->catalog.config)
        return false;
    FOR_EACH (extender, cluster->catalog.config->extenders)
        if ((extender->filter_verb || extender->prioritize_verb) && is_interested(extender, shape))
            return true;
    return false;
}

/* An extender's text ends up in tables and terminals, so it is cut to one line of limited
 * length. */
static const char *copy_as_line(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_TEXT));
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        g_string_append_unichar(line,
                                g_unichar_iscntrl(g_utf8_get_char(at)) ? ' ' : g_utf8_get_char(at));
    return arena_text(arena, line->str, line->len);
}

/* Maps the name of each node that is still feasible to its ExtenderResult. */
static GHashTable *candidates_of(const ExtenderCall *call)
{
    GHashTable *candidates = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < call->count; i++) {
        ExtenderResult *result = &call->results[i];
        if (!result->failure)
            g_hash_table_insert(candidates, (void *)result->node->object->name, result);
    }
    return candidates;
}

static void set_amounts(Arena *arena, Value *map, const char *key, Amounts amounts)
{
    Value *quantities = value_set(map, key, value_new(arena, VALUE_MAP));
    FOR_EACH (amount, amounts)
        value_set(quantities, amount->resource,
                  value_new_string(arena, amount_quantity(amount->resource, amount->value).text));
}

/* Writes the node as the API server would serve it, with its defaults. */
static void write_node(JsonWriter *json, Arena *scratch, const Node *node)
{
    arena_reset(scratch);
    Value *source = object_source(scratch, node->object);
    value_ensure_map(scratch, source, "spec");
    Value *status = value_ensure_map(scratch, source, "status");
    set_amounts(scratch, status, "capacity", node->spec->capacity);
    set_amounts(scratch, status, "allocatable", node->spec->allocatable);
    json_value(json, NULL, source);
}

/* The API server serves a quantity as a string, however it was written. */
static Value *quote_quantities(Value *value)
{
    static const char *const holders[] = {"requests", "limits", "overhead", NULL};
    VALUE_FOR_EACH (child, value)
        if (child->type == VALUE_NUMBER && value->key && g_strv_contains(holders, value->key))
            child->type = VALUE_STRING;
        else
            quote_quantities(child);
    return value;
}

static void set_default(Arena *arena, Value *map, const char *key, const char *text)
{
    if (!value_text(value_get(map, key)))
        value_set(map, key, value_new_string(arena, text));
}

/* The pod's source, with the defaulted fields that extenders commonly read. */
static Value *served_pod(const ExtenderClient *client, const Pod *pod, Arena *arena)
{
    static const char *const classes[] = {"BestEffort", "Burstable", "Guaranteed"};
    Value *source = quote_quantities(client->pod_source(pod, arena, client->context));
    set_default(arena, value_ensure_map(arena, source, "spec"), "schedulerName",
                SYM_DEFAULT_SCHEDULER);
    Value *status = value_ensure_map(arena, source, "status");
    set_default(arena, status, "phase", "Pending");
    set_default(arena, status, "qosClass", classes[pod->shape->qos]);
    return source;
}

static char *write_request(const ExtenderCall *call, const Extender *extender)
{
    const ExtenderClient *client = call->client;
    bool by_name = extender->node_cache_capable;
    g_autoptr(Arena) scratch = arena_new();
    JsonWriter json = {.out = g_string_new(NULL)};
    json_begin_object(&json, NULL);
    json_value(&json, "Pod", served_pod(client, call->pod, scratch));
    json_null(&json, by_name ? "Nodes" : "NodeNames");
    if (!by_name) {
        json_begin_object(&json, "Nodes");
        json_raw(&json, "metadata", "{}");
    }
    json_begin_list(&json, by_name ? "NodeNames" : "items");
    for (size_t i = 0; i < call->count; i++) {
        const ExtenderResult *result = &call->results[i];
        if (result->failure)
            continue;
        if (by_name)
            json_string(&json, NULL, result->node->object->name);
        else
            write_node(&json, scratch, result->node);
    }
    json_end_list(&json);
    if (!by_name)
        json_end_object(&json);
    json_end_object(&json);
    return g_string_free(json.out, FALSE);
}

static bool malformed(GError **error, const Extender *extender, const char *what)
{
    return refuse(error, ERROR_MALFORMED, "extender %s sent a malformed reply: %s",
                  extender->url_prefix, what);
}

static cJSON *send_request(const ExtenderCall *call, const Extender *extender, Sym verb,
                           GError **error)
{
    int length = (int)strlen(extender->url_prefix);
    while (length && extender->url_prefix[length - 1] == '/')
        length--;
    g_autofree char *url = g_strdup_printf("%.*s/%s", length, extender->url_prefix, verb);
    g_autofree char *request = write_request(call, extender);
    g_autofree char *text = call->client->post(url, request, extender->timeout, error);
    cJSON *reply = text ? cJSON_Parse(text) : NULL;
    if (text && !reply)
        malformed(error, extender, "it is not JSON");
    return reply;
}

/* NULL if the member is absent or null. */
static const cJSON *member(const cJSON *object, const char *key)
{
    const cJSON *found = cJSON_GetObjectItem(object, key);
    return cJSON_IsNull(found) ? NULL : found;
}

static bool is_map_of_strings(const cJSON *map)
{
    for (const cJSON *entry = map ? map->child : NULL; entry; entry = entry->next)
        if (!cJSON_IsString(entry))
            return false;
    return !map || cJSON_IsObject(map);
}

static bool check_filter_reply(const Extender *extender, const cJSON *reply, GError **error)
{
    if (!cJSON_IsObject(reply))
        return malformed(error, extender, "it is not an object");
    const cJSON *failure = member(reply, "Error"), *names = member(reply, "NodeNames");
    const cJSON *nodes = member(reply, "Nodes"), *items = member(nodes, "items");
    if (failure && !cJSON_IsString(failure))
        return malformed(error, extender, "Error is not a string");
    if (failure && *failure->valuestring)
        return refuse(error, ERROR_ENVIRONMENT, "%s", failure->valuestring);
    if (names && !cJSON_IsArray(names))
        return malformed(error, extender, "NodeNames is not a list");
    if ((nodes && !cJSON_IsObject(nodes)) || (items && !cJSON_IsArray(items)))
        return malformed(error, extender, "Nodes is not a NodeList");
    if (!is_map_of_strings(member(reply, "FailedNodes")) ||
        !is_map_of_strings(member(reply, "FailedAndUnresolvableNodes")))
        return malformed(error, extender, "failed nodes are not a map of names to reasons");
    return true;
}

/* Takes the nodes that the reply keeps out of `dropped`. */
static bool remove_kept_nodes(const Extender *extender, const cJSON *reply, GHashTable *candidates,
                              GHashTable *dropped, GError **error)
{
    const cJSON *names = extender->node_cache_capable ? member(reply, "NodeNames") : NULL;
    const cJSON *kept = names ? names : member(member(reply, "Nodes"), "items");
    for (const cJSON *entry = kept ? kept->child : NULL; entry; entry = entry->next) {
        const char *name =
            cJSON_GetStringValue(names ? entry : member(member(entry, "metadata"), "name"));
        if (!name)
            return malformed(error, extender, "a node has no name");
        if (!g_hash_table_contains(candidates, name))
            return refuse(error, ERROR_MALFORMED,
                          "extender \"%s\" claims a filtered node \"%s\" which is not found in the "
                          "input node list",
                          extender->url_prefix, name);
        g_hash_table_remove(dropped, name);
    }
    return true;
}

static void set_reasons(Arena *arena, const cJSON *reasons, bool unresolvable, GHashTable *dropped)
{
    for (const cJSON *entry = reasons ? reasons->child : NULL; entry; entry = entry->next) {
        ExtenderResult *result = g_hash_table_lookup(dropped, entry->string);
        if (!result)
            continue;
        result->failure = *entry->valuestring ? copy_as_line(arena, entry->valuestring) : NO_REASON;
        result->unresolvable = unresolvable;
    }
}

static bool filter_with(const ExtenderCall *call, const Extender *extender, GError **error)
{
    g_autoptr(GHashTable) candidates = candidates_of(call);
    if (!g_hash_table_size(candidates))
        return true;
    g_autoptr(GHashTable) dropped = candidates_of(call);
    g_autoptr(cJSON) reply = send_request(call, extender, extender->filter_verb, error);
    if (!reply || !check_filter_reply(extender, reply, error) ||
        !remove_kept_nodes(extender, reply, candidates, dropped, error))
        return false;
    for (size_t i = 0; i < call->count; i++)
        if (g_hash_table_contains(dropped, call->results[i].node->object->name))
            call->results[i].failure = NO_REASON;
    set_reasons(call->arena, member(reply, "FailedNodes"), false, dropped);
    set_reasons(call->arena, member(reply, "FailedAndUnresolvableNodes"), true, dropped);
    return true;
}

const char *extenders_filter(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                             ExtenderResult *results, size_t count, Arena *arena)
{
    if (!extenders_apply(client, cluster, pod->shape))
        return NULL;
    ExtenderCall call = {client, pod, results, count, arena};
    FOR_EACH (extender, cluster->catalog.config->extenders) {
        g_autoptr(GError) error = NULL;
        if (extender->filter_verb && is_interested(extender, pod->shape) &&
            !filter_with(&call, extender, &error) && !extender->ignorable)
            return copy_as_line(arena, error->message);
    }
    return NULL;
}

static bool is_host_priority(const cJSON *entry)
{
    const cJSON *host = member(entry, "Host"), *score = member(entry, "Score");
    if (!cJSON_IsObject(entry) || (host && !cJSON_IsString(host)))
        return false;
    return !score || (cJSON_IsNumber(score) && fabs(score->valuedouble) <= LARGEST_SCORE &&
                      score->valuedouble == floor(score->valuedouble));
}

static void prioritize_with(const ExtenderCall *call, const Extender *extender,
                            GHashTable *candidates)
{
    g_autoptr(cJSON) reply = send_request(call, extender, extender->prioritize_verb, NULL);
    if (!reply || !cJSON_IsArray(reply))
        return;
    for (const cJSON *entry = reply->child; entry; entry = entry->next)
        if (!is_host_priority(entry))
            return;
    for (const cJSON *entry = reply->child; entry; entry = entry->next) {
        const cJSON *host = member(entry, "Host"), *score = member(entry, "Score");
        ExtenderResult *result = host ? g_hash_table_lookup(candidates, host->valuestring) : NULL;
        if (!result || !score)
            continue;
        int64_t total = result->score + score->valueint * extender->weight * SCORE_SCALE;
        result->score = CLAMP(total, -LARGEST_TOTAL, LARGEST_TOTAL);
    }
}

void extenders_prioritize(const ExtenderClient *client, const Cluster *cluster, const Pod *pod,
                          ExtenderResult *results, size_t count, Arena *arena)
{
    if (!extenders_apply(client, cluster, pod->shape))
        return;
    ExtenderCall call = {client, pod, results, count, arena};
    g_autoptr(GHashTable) candidates = candidates_of(&call);
    if (g_hash_table_size(candidates) < 2)
        return;
    FOR_EACH (extender, cluster->catalog.config->extenders)
        if (extender->prioritize_verb && is_interested(extender, pod->shape))
            prioritize_with(&call, extender, candidates);
}
