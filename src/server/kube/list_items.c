#include "server/kube/list_items.h"

#include "server/kube/table.h"
#include "util/json_writer.h"
#include "util/text.h"

#include <string.h>

enum { ITEMS_AT_A_TIME = 32, BYTES_AT_A_TIME = 64 << 10 };

typedef struct {
    const char *key;
    size_t length; /* of its text, with the comma before it */
} Written;

struct ListItems {
    const Call *call;
    const ListQuery *query;
    WatchCache *cache;
    Arena *keys, *scratch;
    GArray *written;       /* in the order of the body */
    const char *visited;   /* the last key that was written or passed over; NULL before the start */
    uint64_t first_change; /* in the journal, since the start */
    bool has_more;         /* than the limit */

    const Pod *last_pod; /* that was written, as long as nothing can have changed; or NULL */
    Doc last_object;     /* in `scratch` */
};

ListItems *list_items_new(const Call *call, const ListQuery *query, WatchCache *cache)
{
    ListItems *items = g_new(ListItems, 1);
    *items = (ListItems){.call = call,
                         .query = query,
                         .cache = cache,
                         .keys = arena_new(),
                         .scratch = arena_new(),
                         .written = g_array_new(FALSE, FALSE, sizeof(Written))};
    return items;
}

void list_items_free(ListItems *items)
{
    arena_free(items->keys);
    arena_free(items->scratch);
    g_array_unref(items->written);
    g_free(items);
}

static const char *kept_key(const ListItems *items, const char *key)
{
    return arena_text(items->keys, key, strlen(key));
}

static Doc render_item(ListItems *items, const Item *item)
{
    const Scope *scope = &items->call->scope;
    if (!render_pod_from_sibling(scope, item->key, &item->ref, items->last_pod,
                                 items->last_object)) {
        arena_reset(items->scratch);
        items->last_object = render(scope, item->key, &item->ref, items->scratch);
    }
    items->last_pod = item->ref.pod;
    return items->last_object;
}

static void write_item(ListItems *items, const Item *item, ReplyBody *body)
{
    const Call *call = items->call;
    size_t before = body->out->len;
    Doc object = render_item(items, item);
    json_value(&(JsonWriter){.out = body->out, .needs_comma = true}, NULL,
               call->form == FORM_TABLE ? table_row(call, object).map
                                        : call_present(call, object, false).map);
    Written written = {kept_key(items, item->key), body->out->len - before};
    g_array_append_val(items->written, written);
    reply_body_flush_if_full(body);
}

static bool is_full(const ListItems *items)
{
    return items->written->len == items->query->limit;
}

static const char *last_written(const ListItems *items)
{
    return g_array_index(items->written, Written, items->written->len - 1).key;
}

/* False at the end, or at the limit. */
static bool visit_next(ListItems *items, ReplyBody *body)
{
    bool is_admitted;
    const Item *item =
        watch_cache_next_item(items->cache, &items->query->filter, items->visited, &is_admitted);
    items->has_more = item != NULL;
    if (!item || (is_admitted && is_full(items)))
        return false;
    if (is_admitted)
        write_item(items, item, body);
    items->visited = is_admitted ? last_written(items) : kept_key(items, item->key);
    return true;
}

static bool visit_some(ListItems *items, ReplyBody *body)
{
    size_t enough = reply_body_length(body) + BYTES_AT_A_TIME;
    bool goes_on = true;
    for (int i = 0; goes_on && i < ITEMS_AT_A_TIME && reply_body_length(body) < enough; i++)
        goes_on = visit_next(items, body);
    items->last_pod = NULL;
    return goes_on;
}

/* Among those that were visited; sorted, and each once. */
static GPtrArray *changed_keys(const ListItems *items)
{
    const Journal *journal = watch_cache_journal(items->cache);
    GPtrArray *keys = g_ptr_array_new();
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint64_t number = items->first_change; number < journal->end; number++) {
        char *key = journal_at(journal, number)->key;
        if (strcmp(key, items->query->after) > 0 && strcmp(key, items->visited) <= 0 &&
            g_hash_table_add(known, key))
            g_ptr_array_add(keys, key);
    }
    g_ptr_array_sort(keys, texts_in_order);
    return keys;
}

/* The items as they were first written, and how many of them have been dealt with. */
typedef struct {
    GArray *written;
    struct evbuffer *text;
    guint next;
} Outdated;

static int compare_next(const Outdated *old, const char *key)
{
    if (old->next == old->written->len)
        return 1;
    return key ? strcmp(g_array_index(old->written, Written, old->next).key, key) : -1;
}

/* Takes over those before the key, or with none the rest, as far as the limit allows. */
static void keep_until(ListItems *items, Outdated *old, const char *key, ReplyBody *body)
{
    size_t length = 0;
    while (!is_full(items) && compare_next(old, key) < 0) {
        const Written *kept = &g_array_index(old->written, Written, old->next++);
        g_array_append_vals(items->written, kept, 1);
        length += kept->length;
    }
    if (length == 0)
        return;
    reply_body_flush(body);
    evbuffer_remove_buffer(old->text, body->pieces, length);
}

static void rewrite(ListItems *items, const GPtrArray *keys, ReplyBody *body)
{
    Outdated old = {items->written, reply_body_take(body), 0};
    items->written = g_array_sized_new(FALSE, FALSE, sizeof(Written), old.written->len);
    for (guint i = 0; i < keys->len; i++) {
        const char *key = keys->pdata[i];
        keep_until(items, &old, key, body);
        if (compare_next(&old, key) == 0)
            evbuffer_drain(old.text, g_array_index(old.written, Written, old.next++).length);
        const Item *item = watch_cache_find_item(items->cache, &items->query->filter, key);
        if (item && !is_full(items))
            write_item(items, item, body);
    }
    keep_until(items, &old, NULL, body);
    if (is_full(items))
        items->visited = last_written(items);
    g_array_unref(old.written);
    evbuffer_free(old.text);
}

static void begin(ListItems *items, ReplyBody *body)
{
    evbuffer_free(reply_body_take(body));
    g_array_set_size(items->written, 0);
    items->visited = items->query->after;
    items->first_change = watch_cache_journal(items->cache)->end;
}

/* It takes no break, as more could change in one. */
static void catch_up(ListItems *items, ReplyBody *body)
{
    if (items->first_change < watch_cache_journal(items->cache)->first) {
        begin(items, body);
    } else {
        g_autoptr(GPtrArray) keys = changed_keys(items);
        if (keys->len == 0)
            return;
        rewrite(items, keys, body);
    }
    while (visit_some(items, body))
        continue;
}

bool list_items_write_more(ListItems *items, ReplyBody *body)
{
    if (watch_cache_prepare_more(items->cache, &items->query->filter))
        return true;
    if (!items->visited)
        begin(items, body);
    if (visit_some(items, body))
        return true;
    catch_up(items, body);
    reply_body_flush(body);
    evbuffer_drain(body->pieces, strlen(","));
    return false;
}

const char *list_items_last_key(const ListItems *items)
{
    return items->has_more ? last_written(items) : NULL;
}
