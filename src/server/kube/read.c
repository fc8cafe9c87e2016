/* read.c - get and list.
 *
 * Each page of a list shows the present, and carries the first page's resourceVersion, so that a
 * watch from there tells of whatever changed between pages. */
#include "server/kube/table.h"
#include "server/kube/watch_cache.h"
#include "util/json_writer.h"

#include <string.h>

bool handle_get(Call *call, GError **error)
{
    ApiObjectRef ref;
    if (!call_find(call, &ref, error))
        return false;
    call_reply_object(call, STATUS_OK, render(&call->scope, call->key, &ref, call->arena));
    return true;
}

typedef struct {
    Filter filter;
    int64_t limit;
    uint64_t revision;
    const char *after; /* a key */
} Page;

/* A token is "VERSION KEY" in base64. */
static const char *token_text(Arena *arena, uint64_t revision, const char *key)
{
    const char *plain = arena_printf(arena, "%s %s", version_text(arena, revision), key);
    g_autofree char *token = g_base64_encode((const guchar *)plain, strlen(plain));
    return arena_printf(arena, "%s", g_strdelimit(g_strdelimit(token, "+", '-'), "/", '_'));
}

static bool read_token(const Call *call, const char *token, Page *page, GError **error)
{
    g_autofree char *standard = g_strdelimit(g_strdelimit(g_strdup(token), "-", '+'), "_", '/');
    gsize length;
    g_autofree guchar *bytes = g_base64_decode(standard, &length);
    char *plain = arena_text(call->arena, (const char *)bytes, length);
    char *space = strchr(plain, ' ');
    if (space)
        *space = '\0';
    if (!space || !version_parse(plain, &page->revision))
        return refuse(error, ERROR_MALFORMED, "continue key is not valid");
    page->after = space + 1;
    return true;
}

static bool check_version(const Call *call, uint64_t present, GError **error)
{
    const char *text = request_query(call->request, "resourceVersion");
    bool exact = g_strcmp0(request_query(call->request, "resourceVersionMatch"), "Exact") == 0;
    uint64_t wanted;
    if (!text || !*text || g_str_equal(text, "0"))
        return true;
    if (!version_parse(text, &wanted))
        return refuse(error, ERROR_MALFORMED, "invalid resource version: %s", text);
    return wanted == present || (wanted < present && !exact) ||
           refuse_as(error, STATUS_GONE, "Expired", "resource version %s cannot be listed (%s)",
                     text, version_text(call->arena, present));
}

static bool read_page(const Call *call, Page *page, GError **error)
{
    *page = (Page){.revision = engine_last_seq(api_engine(call->scope.api)), .after = ""};
    const char *token = request_query(call->request, "continue");
    return call_read_filter(call, &page->filter, error) &&
           request_query_integer(call->request, "limit", 0, INT64_MAX, &page->limit, error) &&
           check_version(call, page->revision, error) &&
           (!token || !*token || read_token(call, token, page, error));
}

/* Returns the key to go on after, or NULL at the end. */
static const char *write_items(JsonWriter *json, const Call *call, const WatchCache *cache,
                               Page page)
{
    g_autoptr(Arena) scratch = arena_new();
    const Item *item;
    for (int64_t count = 0; (item = watch_cache_next_item(cache, &page.filter, page.after));
         count++) {
        if (page.limit > 0 && count == page.limit)
            return page.after;
        Doc object = render(&call->scope, item->key, &item->ref, scratch);
        json_value(json, NULL,
                   call->form == FORM_TABLE ? table_row(call, object).map
                                            : call_present(call, object, false).map);
        arena_reset(scratch);
        page.after = item->key;
    }
    return NULL;
}

static Doc list_head(const Call *call)
{
    const Resource *resource = call->scope.resource;
    if (call->form == FORM_OBJECT)
        return doc_typed(call->arena, resource->api_version,
                         arena_printf(call->arena, "%sList", resource->name));
    if (call->form == FORM_METADATA)
        return doc_typed(call->arena, "meta.k8s.io/v1", "PartialObjectMetadataList");
    Doc table = doc_typed(call->arena, "meta.k8s.io/v1", "Table");
    table_add_columns(call, table);
    return table;
}

/* A table is for a person, who would take "No resources found" for an empty fleet. */
static void point_to_members(const Call *call)
{
    const Scope *scope = &call->scope;
    Kind kind = scope->resource->kind;
    if (call->form == FORM_TABLE && (kind == KIND_NODE || kind == KIND_POD) && !scope->member &&
        engine_clusters(api_engine(scope->api)).count > 1)
        call_warn(call, "each member has its own nodes and pods: add --context with a name from "
                        "`kubectl get clusters`");
}

bool handle_list(Call *call, GError **error)
{
    Page page;
    if (!read_page(call, &page, error))
        return false;
    point_to_members(call);
    WatchCache *cache = watch_cache_hold_for_list(&call->scope, &page.filter);
    JsonWriter json = {.out = g_string_new(NULL)};
    json_begin_object(&json, NULL);
    Doc head = list_head(call);
    VALUE_FOR_EACH (field, head.map)
        json_value(&json, field->key, field);
    json_begin_list(&json, call->form == FORM_TABLE ? "rows" : "items");
    const char *last = write_items(&json, call, cache, page);
    json_end_list(&json);
    json_begin_object(&json, "metadata");
    json_string(&json, "resourceVersion", version_text(call->arena, page.revision));
    if (last)
        json_string(&json, "continue", token_text(call->arena, page.revision, last));
    json_end_object(&json);
    json_end_object(&json);
    watch_cache_release(cache);
    reply_json(call->request, json.out);
    return true;
}
