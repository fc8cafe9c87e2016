#include "server/kube/watch_cache.h"

#include "server/kube/affected.h"
#include "server/kube/render.h"
#include "util/json_writer.h"

#include <string.h>

enum { IDLE_MICROSECONDS = 60 * G_USEC_PER_SEC };
enum { MOST_PASSED_OVER = 512 };

/* A place to look at the next commit. */
typedef struct {
    uint64_t seq;         /* of the last event that concerned it */
    const Pod *pod;       /* that it now stands for, if an event said so */
    bool pod_gone;        /* or the one that it stood for was deleted */
    const char *departed; /* the item as JSON, from when its pod or binding was deleted */
    uint64_t departed_at;
} Hint;

struct WatchCache {
    Scope scope;
    Arena *arena; /* holds what `scope` points to */
    const char
        *only; /* a watch cache for one list has just this node's pods, or this name's Events */
    bool keeps_facets;
    char *faceted;          /* while items still lack their facets: the key up to which none does */
    uint64_t faceted_since; /* the changes after this revision have all their facets */
    bool has_namesakes;     /* two pods have one key, as when one is made while the other exits */
    GTree *items;           /* key to Item */
    GTree *hints;           /* key to Hint */
    Arena *hint_arena;

    Journal journal;
    uint64_t committed; /* the last revision that it has looked at */

    size_t holders;
    int64_t released_at;
};

static int by_key(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
}

static char *facets_keep(char *facets)
{
    return facets ? g_ref_string_acquire(facets) : NULL;
}

static void item_free(void *data)
{
    Item *item = data;
    g_clear_pointer(&item->facets, g_ref_string_release);
    g_free(item);
}

static Item *put_item(WatchCache *cache, const char *key, const ApiObjectRef *ref,
                      const Value *rendered)
{
    size_t size = strlen(key) + 1;
    Item *item = g_malloc(sizeof(Item) + size);
    item->ref = *ref;
    item->facets =
        cache->keeps_facets && rendered ? facets_new(cache->scope.resource, rendered) : NULL;
    memcpy(item->key, key, size);
    g_tree_replace(cache->items, item->key, item);
    return item;
}

/* Of pods with one key, the newest is shown. Either may be NULL. */
static bool gives_way(WatchCache *cache, const Pod *pod, const Pod *other)
{
    bool clash = pod && other && pod != other;
    cache->has_namesakes |= clash;
    return clash && pod->timer.order < other->timer.order;
}

/* Tells it without rendering, and may say yes too often. */
static bool may_be_about(const char *name, const char *key, const ApiObjectRef *ref)
{
    if (ref->identity.series == SERIES_WORKLOAD_EVENT)
        return g_str_equal(binding_workload_name(ref->binding), name);
    const char *own = strchr(key, '/') + 1;
    if (ref->identity.series >= SERIES_POD_EVENT)
        return g_str_has_prefix(own, name) && own[strlen(name)] == '.';
    const Pod *pod = ref->pod;
    if (!pod)
        return true;
    return pod->node ? g_str_equal(pod->node->object->name, name)
                     : pod->object || pod->shape->rules->node_name;
}

static void add_item(const char *key, const ApiObjectRef *ref, void *context)
{
    WatchCache *cache = context;
    if (cache->only && !may_be_about(cache->only, key, ref))
        return;
    const Item *known = ref->pod ? g_tree_lookup(cache->items, key) : NULL;
    if (known && gives_way(cache, ref->pod, known->ref.pod))
        return;
    put_item(cache, key, ref, NULL);
}

/* A pod that add_item() passed over still hides its older namesake. */
static void drop_hidden(const char *key, const ApiObjectRef *ref, void *context)
{
    WatchCache *cache = context;
    const Item *known = ref->pod ? g_tree_lookup(cache->items, key) : NULL;
    if (known && known->ref.pod != ref->pod && !gives_way(cache, ref->pod, known->ref.pod))
        g_tree_remove(cache->items, key);
}

static void fill(WatchCache *cache)
{
    g_tree_remove_all(cache->hints);
    g_tree_remove_all(cache->items);
    bool is_of_pods = cache->scope.resource->kind == KIND_POD;
    object_refs_each(&cache->scope, cache->only && !is_of_pods ? cache->only : "", add_item, cache);
    if (cache->only && is_of_pods)
        object_refs_each(&cache->scope, "", drop_hidden, cache);
    cache->committed = engine_last_seq(api_engine(cache->scope.api));
    g_free(cache->faceted);
    cache->faceted = cache->keeps_facets ? g_strdup("") : NULL;
}

static void add_next_facets(WatchCache *cache)
{
    GTreeNode *node = g_tree_upper_bound(cache->items, cache->faceted);
    Item *item = node ? g_tree_node_value(node) : NULL;
    g_free(cache->faceted);
    cache->faceted = item ? g_strdup(item->key) : NULL;
    if (!item || item->facets)
        return;
    g_autoptr(Arena) scratch = arena_new();
    Doc object = render(&cache->scope, item->key, &item->ref, scratch);
    item->facets = facets_new(cache->scope.resource, object.map);
}

static void add_all_facets(WatchCache *cache)
{
    while (cache->faceted)
        add_next_facets(cache);
}

bool watch_cache_prepare_more(WatchCache *cache, const Filter *filter)
{
    if (!cache->faceted || !filter_needs_facets(filter))
        return false;
    add_next_facets(cache);
    cache->faceted_since = cache->committed;
    return true;
}

static WatchCache *watch_cache_new(const Scope *scope, bool keeps_facets, const char *only)
{
    WatchCache *cache = g_new0(WatchCache, 1);
    cache->arena = arena_new();
    cache->scope = (Scope){scope->api, resource_copy(cache->arena, scope->resource),
                           scope->member ? arena_printf(cache->arena, "%s", scope->member) : NULL};
    cache->only = only;
    cache->keeps_facets = keeps_facets;
    cache->items = g_tree_new_full(by_key, NULL, NULL, item_free);
    cache->hints = g_tree_new_with_data(by_key, NULL);
    cache->hint_arena = arena_new();
    fill(cache);
    journal_init(&cache->journal, cache->committed);
    return cache;
}

void watch_cache_free(WatchCache *cache)
{
    g_free(cache->faceted);
    g_tree_unref(cache->items);
    g_tree_unref(cache->hints);
    journal_clear(&cache->journal);
    arena_free(cache->hint_arena);
    arena_free(cache->arena);
    g_free(cache);
}

/* A definition may be replaced by another under the same path. */
static bool shows(const WatchCache *cache, const Scope *scope)
{
    const Resource *a = cache->scope.resource, *b = scope->resource;
    return g_str_equal(a->name, b->name) && g_str_equal(a->api_version, b->api_version) &&
           a->kind == b->kind && a->namespaced == b->namespaced &&
           g_strcmp0(cache->scope.member, scope->member) == 0;
}

/* The oldest that will do, as its journal reaches furthest back. */
static WatchCache *find_watch_cache(const Scope *scope, const Filter *filter)
{
    for (guint i = 0; i < scope->api->watch_caches->len; i++) {
        WatchCache *cache = scope->api->watch_caches->pdata[i];
        if (shows(cache, scope) && (cache->keeps_facets || !filter_needs_facets(filter)))
            return cache;
    }
    return NULL;
}

WatchCache *watch_cache_hold(const Scope *scope, const Filter *filter)
{
    WatchCache *cache = find_watch_cache(scope, filter);
    if (!cache) {
        bool is_small = api_fleet_is_small(scope->api);
        cache = watch_cache_new(scope, is_small || filter_needs_facets(filter), NULL);
        if (is_small)
            add_all_facets(cache);
        g_ptr_array_add(scope->api->watch_caches, cache);
    }
    cache->holders++;
    return cache;
}

WatchCache *watch_cache_hold_for_list(const Scope *scope, const Filter *filter)
{
    const char *only = filter_required(
        filter, scope->resource->kind == KIND_POD ? ".spec.nodeName" : ".involvedObject.name");
    return only && !api_fleet_is_small(scope->api) && !find_watch_cache(scope, filter)
               ? watch_cache_new(scope, true, only)
               : watch_cache_hold(scope, filter);
}

bool watch_cache_follows_engine(const WatchCache *cache)
{
    return !cache->only;
}

void watch_cache_release(WatchCache *cache)
{
    if (cache->only) {
        watch_cache_free(cache);
        return;
    }
    cache->holders--;
    cache->released_at = g_get_monotonic_time();
}

void watch_cache_expect_watch(const Scope *scope)
{
    if (api_fleet_is_small(scope->api))
        watch_cache_release(watch_cache_hold(scope, &(Filter){0}));
}

size_t watch_cache_size(const WatchCache *cache)
{
    return (size_t)g_tree_nnodes(cache->items);
}

const Item *watch_cache_find_item(const WatchCache *cache, const Filter *filter, const char *key)
{
    const Item *item = g_tree_lookup(cache->items, key);
    return item && filter_admits(filter, key, item->facets) ? item : NULL;
}

const Item *watch_cache_next_item(const WatchCache *cache, const Filter *filter, const char *after,
                                  bool *is_admitted)
{
    g_autofree char *prefix = filter->ns ? key_new(filter->ns, "") : g_strdup("");
    GTreeNode *node = g_tree_upper_bound(cache->items, strcmp(after, prefix) > 0 ? after : prefix);
    *is_admitted = false;
    for (int passed = 0; node; node = g_tree_node_next(node), passed++) {
        const Item *item = g_tree_node_value(node);
        if (!g_str_has_prefix(item->key, prefix))
            break;
        *is_admitted = filter_admits(filter, item->key, item->facets);
        if (*is_admitted || passed == MOST_PASSED_OVER)
            return item;
    }
    return NULL;
}

const Journal *watch_cache_journal(const WatchCache *cache)
{
    return &cache->journal;
}

bool watch_cache_seek(const WatchCache *cache, const Filter *filter, uint64_t revision,
                      uint64_t *number)
{
    uint64_t since =
        MAX(cache->journal.since, filter_needs_facets(filter) ? cache->faceted_since : 0);
    if (revision > cache->committed ||
        (revision < since && !affected_none_between(&cache->scope, revision, since)))
        return false;
    *number = journal_first_after(&cache->journal, revision);
    return true;
}

static Hint *hint_for(WatchCache *cache, const char *key, uint64_t seq)
{
    Hint *hint = g_tree_lookup(cache->hints, key);
    if (!hint) {
        hint = ARENA_NEW(cache->hint_arena, Hint, 1);
        g_tree_insert(cache->hints, arena_text(cache->hint_arena, key, strlen(key)), hint);
    }
    hint->seq = seq;
    return hint;
}

static char *versioned_json(Doc object, uint64_t revision)
{
    doc_text(object, "metadata.resourceVersion", version_text(object.arena, revision));
    return value_to_json(object.map);
}

typedef struct {
    WatchCache *cache;
    const Event *event;
} Following;

static void on_affected(const char *key, const Pod *pod, void *context)
{
    const Following *following = context;
    WatchCache *cache = following->cache;
    const Event *event = following->event;
    Hint *hint = hint_for(cache, key, event->seq);
    const Item *item = hint->departed ? NULL : g_tree_lookup(cache->items, key);
    if (pod) {
        const Pod *other = hint->pod ? hint->pod : item ? item->ref.pod : NULL;
        cache->has_namesakes |= other && other != pod;
        hint->pod_gone = event->type == EVENT_POD_DELETED;
        hint->pod = hint->pod_gone ? NULL : pod;
    }
    if (!item)
        return;
    bool departs = event->type == EVENT_POD_DELETED ? pod && item->ref.pod == pod
                                                    : event->type == EVENT_BINDING_DELETED &&
                                                          item->ref.binding == event->binding;
    if (!departs)
        return;
    g_autoptr(Arena) scratch = arena_new();
    g_autofree char *json =
        versioned_json(render_departing(&cache->scope, key, &item->ref, scratch), event->seq);
    hint->departed = arena_text(cache->hint_arena, json, strlen(json));
    hint->departed_at = event->seq;
}

void watch_caches_follow_event(Api *api, const Event *event)
{
    for (guint i = 0; i < api->watch_caches->len; i++) {
        WatchCache *cache = api->watch_caches->pdata[i];
        affected_each(&cache->scope, event, on_affected, &(Following){cache, event});
    }
}

static void record_departure(WatchCache *cache, const Item *item, const Hint *hint,
                             uint64_t revision, Arena *arena)
{
    /* Only what was written is sure to be there still. */
    ApiObjectRef remains = item->ref;
    remains.binding = NULL;
    remains.pod = NULL;
    g_autofree char *json =
        hint->departed
            ? NULL
            : versioned_json(render(&cache->scope, item->key, &remains, arena), revision);
    Change *change =
        json ? journal_add(&cache->journal, revision, item->key, json)
             : journal_add(&cache->journal, hint->departed_at, item->key, hint->departed);
    change->existed = true;
    change->before = facets_keep(item->facets);
    g_tree_remove(cache->items, item->key);
}

static bool find_hinted(const WatchCache *cache, const char *key, const Hint *hint,
                        ApiObjectRef *ref)
{
    if (!hint->pod)
        return hint->pod_gone ? object_ref_find_after_pod(&cache->scope, key, ref)
                              : object_ref_find(&cache->scope, key, ref);
    *ref = object_ref_of_pod(&cache->scope, hint->pod);
    return true;
}

static void compare(WatchCache *cache, const char *key, const Hint *hint, Arena *arena)
{
    ApiObjectRef now;
    bool exists = find_hinted(cache, key, hint, &now);
    uint64_t revision = exists && now.revision > MAX(cache->committed, hint->departed_at)
                            ? now.revision
                            : hint->seq;
    Item *item = g_tree_lookup(cache->items, key);
    const Api *api = cache->scope.api;
    bool is_kept = item && exists &&
                   g_str_equal(render_uid(api, &item->ref, arena), render_uid(api, &now, arena));
    if (is_kept && item->ref.revision == now.revision) {
        item->ref = now;
        return;
    }
    /* A successor's revision is its own where there is room, so that a watch can resume between. */
    if (item && !is_kept)
        record_departure(cache, item, hint,
                         exists ? MAX(revision - 1, cache->committed + 1) : revision, arena);
    if (!exists)
        return;
    Doc object = render(&cache->scope, key, &now, arena);
    g_autofree char *json = versioned_json(object, revision);
    Change *change = journal_add(&cache->journal, revision, key, json);
    change->existed = is_kept;
    change->exists = true;
    change->before = is_kept ? facets_keep(item->facets) : NULL;
    change->after = facets_keep(put_item(cache, key, &now, object.map)->facets);
}

static void hint_object_ref(const char *key, const ApiObjectRef *ref, void *context)
{
    WatchCache *cache = context;
    Hint *hint = g_tree_lookup(cache->hints, key);
    if (!hint)
        hint = hint_for(cache, key, engine_last_seq(api_engine(cache->scope.api)));
    if (!gives_way(cache, ref->pod, hint->pod))
        hint->pod = ref->pod;
    hint->pod_gone = false;
}

/* For when events do not say enough: members have come or gone, or pods have namesakes. */
static void hint_everything(WatchCache *cache)
{
    for (GTreeNode *node = g_tree_node_first(cache->items); node; node = g_tree_node_next(node))
        hint_object_ref(g_tree_node_key(node), &(ApiObjectRef){0}, cache);
    for (GTreeNode *node = g_tree_node_first(cache->hints); node; node = g_tree_node_next(node))
        ((Hint *)g_tree_node_value(node))->pod = NULL;
    cache->has_namesakes = false;
    object_refs_each(&cache->scope, "", hint_object_ref, cache);
}

static void catch_up(WatchCache *cache, Arena *scratch)
{
    if (cache->scope.api->members_changed || (cache->has_namesakes && g_tree_nnodes(cache->hints)))
        hint_everything(cache);
    for (GTreeNode *node = g_tree_node_first(cache->hints); node; node = g_tree_node_next(node)) {
        compare(cache, g_tree_node_key(node), g_tree_node_value(node), scratch);
        arena_reset(scratch);
    }
    journal_publish(&cache->journal);
    g_tree_remove_all(cache->hints);
    arena_reset(cache->hint_arena);
    cache->committed = engine_last_seq(api_engine(cache->scope.api));
}

void watch_caches_follow_commit(Api *api)
{
    if (api->watch_caches->len == 0)
        return;
    g_autoptr(Arena) scratch = arena_new();
    int64_t now = g_get_monotonic_time();
    for (guint i = api->watch_caches->len; i-- > 0;) {
        WatchCache *cache = api->watch_caches->pdata[i];
        if (cache->holders == 0 && now - cache->released_at > IDLE_MICROSECONDS)
            g_ptr_array_remove_index(api->watch_caches, i);
        else
            catch_up(cache, scratch);
    }
}

void watch_caches_follow_reload(Api *api)
{
    for (guint i = 0; i < api->watch_caches->len; i++) {
        WatchCache *cache = api->watch_caches->pdata[i];
        bool was_prepared = !cache->faceted;
        fill(cache);
        if (was_prepared)
            add_all_facets(cache);
        cache->faceted_since = MIN(cache->faceted_since, cache->committed);
        /* It may have begun in a turn that was rolled back. */
        cache->journal.since = MIN(cache->journal.since, cache->committed);
    }
}
