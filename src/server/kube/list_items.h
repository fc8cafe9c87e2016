/* list_items.h - the items of a list, as text. The state may change while they are written, so at
 * the end those that did are written again, and the list is of one revision. */
#ifndef BERTH_SERVER_KUBE_LIST_ITEMS_H
#define BERTH_SERVER_KUBE_LIST_ITEMS_H
#include "server/kube/call.h"
#include "server/kube/watch_cache.h"
#include "server/reply_body.h"

typedef struct {
    Filter filter;
    size_t limit;      /* SIZE_MAX for none */
    const char *after; /* a key, or "" */
} ListQuery;

typedef struct ListItems ListItems;

/* All three must outlive it. */
ListItems *list_items_new(const Call *call, const ListQuery *query, WatchCache *cache);
void list_items_free(ListItems *items);

/* Writes to a body that has nothing else. False once it has all the items of the present, with
 * commas between them. */
bool list_items_write_more(ListItems *items, ReplyBody *body);

/* Then the key to go on after, or NULL if that was all. */
const char *list_items_last_key(const ListItems *items);
#endif
