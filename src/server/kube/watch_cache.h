/* watch_cache.h - the objects of one scope in order, and a journal of their changes.
 *
 * A watch cache is made by the first list or watch, follows the engine from then on, and is dropped
 * a minute after its last use: what nobody watches costs nothing. Events only say where to look. At
 * each commit the watch cache compares those places with what it had, so the journal has one entry
 * for each object that a commit changed, and none for a state that was never on disk. */
#ifndef BERTH_SERVER_KUBE_WATCH_CACHE_H
#define BERTH_SERVER_KUBE_WATCH_CACHE_H
#include "server/kube/filter.h"
#include "server/kube/journal.h"
#include "server/kube/object_refs.h"

typedef struct WatchCache WatchCache;

typedef struct {
    ApiObjectRef ref;
    char *facets; /* NULL in a watch cache that keeps none, or is not prepared */
    char key[];
} Item;

/* A watch cache that is held is not dropped. */
WatchCache *watch_cache_hold(const Scope *scope, const Filter *filter);
/* It may have no more than the filter admits, and then does not follow the engine. */
WatchCache *watch_cache_hold_for_list(const Scope *scope, const Filter *filter);
bool watch_cache_follows_engine(const WatchCache *cache);
void watch_cache_release(WatchCache *cache);

/* A filter may need every object rendered once. This does one, and must be called until it gives
 * false before the filter is used below. */
bool watch_cache_prepare_more(WatchCache *cache, const Filter *filter);

/* Where that is cheap, begins the journal, so that a watch can start from any reply's version. */
void watch_cache_expect_watch(const Scope *scope);

size_t watch_cache_size(const WatchCache *cache);
const Item *watch_cache_find_item(const WatchCache *cache, const Filter *filter, const char *key);
/* The first item that the filter admits after this key, which may be "". NULL at the end. If many
 * in a row are not admitted, it gives up at one of them. */
const Item *watch_cache_next_item(const WatchCache *cache, const Filter *filter, const char *after,
                                  bool *is_admitted);

const Journal *watch_cache_journal(const WatchCache *cache);
/* The number of the first change after a revision. False if those are not all known. */
bool watch_cache_seek(const WatchCache *cache, const Filter *filter, uint64_t revision,
                      uint64_t *number);

void watch_caches_follow_event(Api *api, const Event *event);
void watch_caches_follow_commit(Api *api);
void watch_caches_follow_reload(Api *api);
void watch_cache_free(WatchCache *cache);
#endif
