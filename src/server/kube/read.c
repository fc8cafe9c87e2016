/* read.c - get and list.
 *
 * Each page of a list shows the present, and carries the first page's resourceVersion, so that a
 * watch from there tells of whatever changed between pages. */
#include "server/kube/list_items.h"
#include "server/kube/table.h"
#include "server/slices.h"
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

/* No object's metadata are shorter than the first, and no row than the second. */
enum { LEAST_OBJECT_BYTES = 128, LEAST_ROW_BYTES = 16 };

typedef struct {
    Call call;
    ListQuery query;
    bool is_continued;
    uint64_t first_revision; /* of the first page, if it is */
    WatchCache *cache;
    ListItems *items;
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
    if (!space || !version_parse(plain, &page->first_revision))
        return refuse(error, ERROR_MALFORMED, "continue key is not valid");
    page->query.after = space + 1;
    page->is_continued = true;
    return true;
}

static bool wants_exact_version(const Call *call)
{
    return g_strcmp0(request_query(call->request, "resourceVersionMatch"), "Exact") == 0;
}

static bool check_version(const Call *call, GError **error)
{
    uint64_t present = engine_last_seq(api_engine(call->scope.api));
    const char *text = request_query(call->request, "resourceVersion");
    uint64_t wanted;
    if (!text || !*text || g_str_equal(text, "0"))
        return true;
    if (!version_parse(text, &wanted))
        return refuse(error, ERROR_MALFORMED, "invalid resource version: %s", text);
    return wanted == present || (wanted < present && !wants_exact_version(call)) ||
           refuse_as(error, STATUS_GONE, "Expired", "resource version %s cannot be listed (%s)",
                     text, version_text(call->arena, present));
}

static bool read_page(const Call *call, Page *page, GError **error)
{
    *page = (Page){.call = *call, .query.after = ""};
    const char *token = request_query(call->request, "continue");
    int64_t limit = 0;
    if (!call_read_filter(call, &page->query.filter, error) ||
        !request_query_integer(call->request, "limit", 0, INT64_MAX, &limit, error))
        return false;
    page->query.limit = limit > 0 ? (size_t)limit : SIZE_MAX;
    return check_version(call, error) &&
           (!token || !*token || read_token(call, token, page, error));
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

static void write_around_items(const Page *page, ReplyBody *body)
{
    const Call *call = &page->call;
    JsonWriter json = {.out = body->out};
    json_begin_object(&json, NULL);
    Doc head = list_head(call);
    VALUE_FOR_EACH (field, head.map)
        json_value(&json, field->key, field);
    json_begin_list(&json, call->form == FORM_TABLE ? "rows" : "items");
    evbuffer_prepend(body->pieces, json.out->str, json.out->len);
    g_string_truncate(json.out, 0);
    json_end_list(&json);

    uint64_t revision =
        page->is_continued ? page->first_revision : engine_last_seq(api_engine(call->scope.api));
    const char *last = list_items_last_key(page->items);
    json_begin_object(&json, "metadata");
    json_string(&json, "resourceVersion", version_text(call->arena, revision));
    if (last)
        json_string(&json, "continue", token_text(call->arena, revision, last));
    json_end_object(&json);
    json_end_object(&json);
}

static bool write_page(void *context, ReplyBody *body, G_GNUC_UNUSED GError **error)
{
    Page *page = context;
    if (list_items_write_more(page->items, body))
        return true;
    write_around_items(page, body);
    return false;
}

static void release_page(void *context)
{
    Page *page = context;
    list_items_free(page->items);
    watch_cache_release(page->cache);
}

static size_t least_bytes(const Page *page, size_t most_items)
{
    const Filter *filter = &page->query.filter;
    if (filter->ns || filter->tests.count > 0 || page->is_continued)
        return 0;
    return most_items * (page->call.form == FORM_TABLE ? LEAST_ROW_BYTES : LEAST_OBJECT_BYTES);
}

bool handle_list(Call *call, GError **error)
{
    Page *page = ARENA_NEW(call->arena, Page, 1);
    if (!read_page(call, page, error))
        return false;
    point_to_members(call);
    page->cache = watch_cache_hold_for_list(&call->scope, &page->query.filter);
    page->items = list_items_new(&page->call, &page->query, page->cache);
    size_t size = watch_cache_size(page->cache), most_items = MIN(size, page->query.limit);
    bool holds_state = wants_exact_version(call) || !watch_cache_follows_engine(page->cache);
    reply_in_slices(call->request, (Composer){write_page, release_page, page, holds_state,
                                              least_bytes(page, most_items), most_items});
    return true;
}
