/* heap.h - a priority queue of keys that live inside their owners, so any can be taken out.
 * Keys mostly come in their order. While they do, the heap is a sorted array, whose first key is
 * taken out without moving the others. */
#ifndef BERTH_UTIL_HEAP_H
#define BERTH_UTIL_HEAP_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ordered by highest priority, then earliest time, then lowest order. */
typedef struct {
    int64_t time;
    uint64_t order;
    int32_t priority;
    uint32_t slot; /* 0 while in no heap */
} HeapKey;

typedef struct {
    HeapKey **keys; /* from 1 */
    uint32_t count, room;
    uint32_t skipped; /* places before `keys` that were left so; a key's slot counts them too */
    bool shuffled;    /* the keys may not be sorted */
} Heap;               /* zeroed is empty */

static inline bool heap_key_precedes(const HeapKey *a, const HeapKey *b)
{
    if (a->priority != b->priority)
        return a->priority > b->priority;
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

/* For sorting: negative if `a` precedes. */
static inline int heap_key_compare(const HeapKey *a, const HeapKey *b)
{
    return heap_key_precedes(a, b) ? -1 : heap_key_precedes(b, a);
}

static inline HeapKey *heap_first(const Heap *heap)
{
    return heap->count ? heap->keys[1] : NULL;
}

#define HEAP_ITEM(key, Type, member) ((Type *)((char *)(key)-offsetof(Type, member)))

void heap_put(Heap *heap, HeapKey *key); /* adds it, or moves it after a change */
/* Likewise, after giving it the priority, time and order of another key. */
void heap_put_like(Heap *heap, HeapKey *key, const HeapKey *model);
void heap_remove(Heap *heap, HeapKey *key); /* no effect if it is in no heap */
void heap_clear(Heap *heap);                /* frees the heap's memory; touches no key */
#endif
