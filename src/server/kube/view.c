#include "server/kube/view.h"

#include "server/kube/concerns.h"
#include "server/kube/render.h"
#include "util/json_writer.h"

#include <string.h>

enum { IDLE_MICROSECONDS = 60 * G_USEC_PER_SEC };

/* A place to look at the next commit. */
typedef struct {
    uint64_t seq;         /* of the last event that concerned it */
    const Pod *pod;       /* that it now stands for, if an event said so */
    bool pod_gone;        /* or the one that it stood for was deleted */
    const char *departed; /* the item as JSON, from when its pod or binding was deleted */
    uint64_t departed_at;
} Hint;

struct View {
    Scope scope;
    Arena *arena;     /* holds what `scope` points to */
    const char *only; /* a view for one list has just this node's pods, or this name's Events */
    bool keeps_facets;
    bool has_namesakes; /* two pods have one key, as when one is made while the other exits */
    GTree *items;       /* key to Item */
    GTree *hints;       /* key to Hint */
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

static Item *put_item(View *view, const char *key, const Subject *subject, const Value *rendered)
{
    size_t size = strlen(key) + 1;
    Item *item = g_malloc(sizeof(Item) + size);
    item->subject = *subject;
    item->facets = view->keeps_facets ? facets_new(view->scope.resource, rendered) : NULL;
    memcpy(item->key, key, size);
    g_tree_replace(view->items, item->key, item);
    return item;
}

/* Of pods with one key, the newest is shown. Either may be NULL. */
static bool gives_way(View *view, const Pod *pod, const Pod *other)
{
    bool clash = pod && other && pod != other;
    view->has_namesakes |= clash;
    return clash && pod->timer.order < other->timer.order;
}

/* Tells it without rendering, and may say yes too often. */
static bool may_be_about(const char *name, const char *key, const Subject *subject)
{
    if (subject->identity.series >= SERIES_POD_EVENT)
        return g_str_has_prefix(strchr(key, '/') + 1, name);
    const Pod *pod = subject->pod;
    if (!pod)
        return true;
    return pod->node ? g_str_equal(pod->node->object->name, name)
                     : pod->object || pod->shape->rules->node_name;
}

static void add_item(const char *key, const Subject *subject, void *context)
{
    View *view = context;
    if (view->only && !may_be_about(view->only, key, subject))
        return;
    const Item *known = subject->pod ? g_tree_lookup(view->items, key) : NULL;
    if (known && gives_way(view, subject->pod, known->subject.pod))
        return;
    put_item(view, key, subject,
             view->keeps_facets ? render(&view->scope, key, subject, view->hint_arena).map : NULL);
    arena_reset(view->hint_arena);
}

/* A pod that add_item() passed over still hides its older namesake. */
static void drop_hidden(const char *key, const Subject *subject, void *context)
{
    View *view = context;
    const Item *known = subject->pod ? g_tree_lookup(view->items, key) : NULL;
    if (known && known->subject.pod != subject->pod &&
        !gives_way(view, subject->pod, known->subject.pod))
        g_tree_remove(view->items, key);
}

static void fill(View *view)
{
    g_tree_remove_all(view->hints);
    g_tree_remove_all(view->items);
    subjects_each(&view->scope, add_item, view);
    if (view->only && view->scope.resource->kind == KIND_POD)
        subjects_each(&view->scope, drop_hidden, view);
    view->committed = engine_last_seq(api_engine(view->scope.api));
}

static View *view_new(const Scope *scope, bool keeps_facets, const char *only)
{
    View *view = g_new0(View, 1);
    view->arena = arena_new();
    view->scope = (Scope){scope->api, resource_copy(view->arena, scope->resource),
                          scope->member ? arena_printf(view->arena, "%s", scope->member) : NULL};
    view->only = only;
    view->keeps_facets = keeps_facets;
    view->items = g_tree_new_full(by_key, NULL, NULL, item_free);
    view->hints = g_tree_new_with_data(by_key, NULL);
    view->hint_arena = arena_new();
    fill(view);
    journal_init(&view->journal, view->committed);
    return view;
}

void view_free(View *view)
{
    g_tree_unref(view->items);
    g_tree_unref(view->hints);
    journal_clear(&view->journal);
    arena_free(view->hint_arena);
    arena_free(view->arena);
    g_free(view);
}

/* A definition may be replaced by another under the same path. */
static bool shows(const View *view, const Scope *scope)
{
    const Resource *a = view->scope.resource, *b = scope->resource;
    return g_str_equal(a->name, b->name) && g_str_equal(a->api_version, b->api_version) &&
           a->namespaced == b->namespaced && g_strcmp0(view->scope.member, scope->member) == 0;
}

/* The oldest that will do, as its journal reaches furthest back. */
static View *find_view(const Scope *scope, const Filter *filter)
{
    for (guint i = 0; i < scope->api->views->len; i++) {
        View *view = scope->api->views->pdata[i];
        if (shows(view, scope) && (view->keeps_facets || !filter_needs_facets(filter)))
            return view;
    }
    return NULL;
}

View *view_hold(const Scope *scope, const Filter *filter)
{
    View *view = find_view(scope, filter);
    if (!view) {
        view = view_new(scope, filter_needs_facets(filter) || api_fleet_is_small(scope->api), NULL);
        g_ptr_array_add(scope->api->views, view);
    }
    view->holders++;
    return view;
}

View *view_hold_for_list(const Scope *scope, const Filter *filter)
{
    const char *only = filter_required(
        filter, scope->resource->kind == KIND_POD ? ".spec.nodeName" : ".involvedObject.name");
    return only && !api_fleet_is_small(scope->api) && !find_view(scope, filter)
               ? view_new(scope, true, only)
               : view_hold(scope, filter);
}

void view_release(View *view)
{
    if (view->only) {
        view_free(view);
        return;
    }
    view->holders--;
    view->released_at = g_get_monotonic_time();
}

void view_expect_watch(const Scope *scope)
{
    if (api_fleet_is_small(scope->api))
        view_release(view_hold(scope, &(Filter){0}));
}

const Item *view_next_item(const View *view, const Filter *filter, const char *after)
{
    g_autofree char *prefix = filter->ns ? key_new(filter->ns, "") : g_strdup("");
    for (GTreeNode *node =
             g_tree_upper_bound(view->items, strcmp(after, prefix) > 0 ? after : prefix);
         node; node = g_tree_node_next(node)) {
        const Item *item = g_tree_node_value(node);
        if (!g_str_has_prefix(item->key, prefix))
            break;
        if (filter_admits(filter, item->key, item->facets))
            return item;
    }
    return NULL;
}

const Journal *view_journal(const View *view)
{
    return &view->journal;
}

bool view_seek(const View *view, uint64_t revision, uint64_t *number)
{
    uint64_t since = view->journal.since;
    if (revision > view->committed ||
        (revision < since && !concerns_none_between(&view->scope, revision, since)))
        return false;
    *number = journal_first_after(&view->journal, revision);
    return true;
}

static Hint *hint_for(View *view, const char *key, uint64_t seq)
{
    Hint *hint = g_tree_lookup(view->hints, key);
    if (!hint) {
        hint = ARENA_NEW(view->hint_arena, Hint, 1);
        g_tree_insert(view->hints, arena_text(view->hint_arena, key, strlen(key)), hint);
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
    View *view;
    const Event *event;
} Following;

static void on_concern(const char *key, const Pod *pod, void *context)
{
    const Following *following = context;
    View *view = following->view;
    const Event *event = following->event;
    Hint *hint = hint_for(view, key, event->seq);
    const Item *item = hint->departed ? NULL : g_tree_lookup(view->items, key);
    if (pod) {
        const Pod *other = hint->pod ? hint->pod : item ? item->subject.pod : NULL;
        view->has_namesakes |= other && other != pod;
        hint->pod_gone = event->type == EVENT_POD_DELETED;
        hint->pod = hint->pod_gone ? NULL : pod;
    }
    if (!item)
        return;
    bool departs = event->type == EVENT_POD_DELETED ? pod && item->subject.pod == pod
                                                    : event->type == EVENT_BINDING_DELETED &&
                                                          item->subject.binding == event->binding;
    if (!departs)
        return;
    g_autoptr(Arena) scratch = arena_new();
    g_autofree char *json =
        versioned_json(render_departing(&view->scope, key, &item->subject, scratch), event->seq);
    hint->departed = arena_text(view->hint_arena, json, strlen(json));
    hint->departed_at = event->seq;
}

void views_follow_event(Api *api, const Event *event)
{
    for (guint i = 0; i < api->views->len; i++) {
        View *view = api->views->pdata[i];
        concerns_each(&view->scope, event, on_concern, &(Following){view, event});
    }
}

static void record_departure(View *view, const Item *item, const Hint *hint, uint64_t revision,
                             Arena *arena)
{
    /* Only what was written is sure to be there still. */
    Subject remains = item->subject;
    remains.binding = NULL;
    remains.pod = NULL;
    g_autofree char *json =
        hint->departed ? NULL
                       : versioned_json(render(&view->scope, item->key, &remains, arena), revision);
    Change *change =
        json ? journal_add(&view->journal, revision, item->key, json)
             : journal_add(&view->journal, hint->departed_at, item->key, hint->departed);
    change->existed = true;
    change->before = facets_keep(item->facets);
    g_tree_remove(view->items, item->key);
}

static bool find_hinted(const View *view, const char *key, const Hint *hint, Subject *subject)
{
    if (!hint->pod)
        return hint->pod_gone ? subject_find_after_pod(&view->scope, key, subject)
                              : subject_find(&view->scope, key, subject);
    *subject = subject_of_pod(&view->scope, hint->pod);
    return true;
}

static void compare(View *view, const char *key, const Hint *hint, Arena *arena)
{
    Subject now;
    bool exists = find_hinted(view, key, hint, &now);
    uint64_t revision =
        exists && now.revision > MAX(view->committed, hint->departed_at) ? now.revision : hint->seq;
    Item *item = g_tree_lookup(view->items, key);
    const Api *api = view->scope.api;
    bool is_kept =
        item && exists &&
        g_str_equal(render_uid(api, &item->subject, arena), render_uid(api, &now, arena));
    if (is_kept && item->subject.revision == now.revision) {
        item->subject = now;
        return;
    }
    /* A successor's revision is its own where there is room, so that a watch can resume between. */
    if (item && !is_kept)
        record_departure(view, item, hint,
                         exists ? MAX(revision - 1, view->committed + 1) : revision, arena);
    if (!exists)
        return;
    Doc object = render(&view->scope, key, &now, arena);
    g_autofree char *json = versioned_json(object, revision);
    Change *change = journal_add(&view->journal, revision, key, json);
    change->existed = is_kept;
    change->exists = true;
    change->before = is_kept ? facets_keep(item->facets) : NULL;
    change->after = facets_keep(put_item(view, key, &now, object.map)->facets);
}

static void hint_subject(const char *key, const Subject *subject, void *context)
{
    View *view = context;
    Hint *hint = g_tree_lookup(view->hints, key);
    if (!hint)
        hint = hint_for(view, key, engine_last_seq(api_engine(view->scope.api)));
    if (!gives_way(view, subject->pod, hint->pod))
        hint->pod = subject->pod;
    hint->pod_gone = false;
}

/* For when events do not say enough: members have come or gone, or pods have namesakes. */
static void hint_everything(View *view)
{
    for (GTreeNode *node = g_tree_node_first(view->items); node; node = g_tree_node_next(node))
        hint_subject(g_tree_node_key(node), &(Subject){0}, view);
    for (GTreeNode *node = g_tree_node_first(view->hints); node; node = g_tree_node_next(node))
        ((Hint *)g_tree_node_value(node))->pod = NULL;
    view->has_namesakes = false;
    subjects_each(&view->scope, hint_subject, view);
}

static void catch_up(View *view, Arena *scratch)
{
    if (view->scope.api->members_changed || (view->has_namesakes && g_tree_nnodes(view->hints)))
        hint_everything(view);
    for (GTreeNode *node = g_tree_node_first(view->hints); node; node = g_tree_node_next(node)) {
        compare(view, g_tree_node_key(node), g_tree_node_value(node), scratch);
        arena_reset(scratch);
    }
    journal_publish(&view->journal);
    g_tree_remove_all(view->hints);
    arena_reset(view->hint_arena);
    view->committed = engine_last_seq(api_engine(view->scope.api));
}

void views_follow_commit(Api *api)
{
    if (api->views->len == 0)
        return;
    g_autoptr(Arena) scratch = arena_new();
    int64_t now = g_get_monotonic_time();
    for (guint i = api->views->len; i-- > 0;) {
        View *view = api->views->pdata[i];
        if (view->holders == 0 && now - view->released_at > IDLE_MICROSECONDS)
            g_ptr_array_remove_index(api->views, i);
        else
            catch_up(view, scratch);
    }
}

void views_follow_reload(Api *api)
{
    for (guint i = 0; i < api->views->len; i++) {
        View *view = api->views->pdata[i];
        fill(view);
        /* It may have begun in a turn that was rolled back. */
        view->journal.since = MIN(view->journal.since, view->committed);
    }
}
