#include "util/heap.h"

#include <glib.h>

enum { LARGE = 4096 };

static void seat(Heap *heap, HeapKey *key, uint32_t place)
{
    heap->keys[place] = key;
    key->slot = place + heap->skipped;
}

static void sift(Heap *heap, HeapKey *key, uint32_t place)
{
    heap->shuffled = true;
    for (; place > 1 && heap_key_precedes(key, heap->keys[place / 2]); place /= 2)
        seat(heap, heap->keys[place / 2], place);
    for (uint32_t child = place * 2; child <= heap->count; place = child, child *= 2) {
        /* The keys of a large heap lie far apart, so the next level is fetched meanwhile. */
        for (uint32_t below = 2 * child;
             heap->count > LARGE && below <= MIN(2 * child + 3, heap->count); below++)
            __builtin_prefetch(heap->keys[below]);
        if (child < heap->count && heap_key_precedes(heap->keys[child + 1], heap->keys[child]))
            child++;
        if (!heap_key_precedes(heap->keys[child], key))
            break;
        seat(heap, heap->keys[child], place);
    }
    seat(heap, key, place);
}

static void make_room(Heap *heap)
{
    HeapKey **start = heap->keys ? heap->keys - heap->skipped : NULL;
    if (start && heap->skipped > heap->count) {
        HeapKey **old = heap->keys;
        heap->keys = start;
        heap->skipped = 0;
        for (uint32_t place = 1; place <= heap->count; place++)
            seat(heap, old[place], place);
    } else {
        heap->room = MAX(4, heap->room * 2);
        heap->keys = g_renew(HeapKey *, start, heap->room) + heap->skipped;
    }
}

static bool stays_sorted(const Heap *heap, const HeapKey *key, uint32_t place)
{
    return !heap->shuffled && (place == 1 || heap_key_precedes(heap->keys[place - 1], key)) &&
           (place == heap->count || heap_key_precedes(key, heap->keys[place + 1]));
}

void heap_put(Heap *heap, HeapKey *key)
{
    if (!key->slot && heap->skipped + heap->count + 1 >= heap->room)
        make_room(heap);
    uint32_t place = key->slot ? key->slot - heap->skipped : ++heap->count;
    if (stays_sorted(heap, key, place))
        seat(heap, key, place);
    else
        sift(heap, key, place);
}

void heap_put_like(Heap *heap, HeapKey *key, const HeapKey *model)
{
    *key = (HeapKey){model->time, model->order, model->priority, key->slot};
    heap_put(heap, key);
}

void heap_remove(Heap *heap, HeapKey *key)
{
    if (!key->slot)
        return;
    uint32_t place = key->slot - heap->skipped;
    HeapKey *last = heap->keys[heap->count--];
    if (last != key && place == 1 && !heap->shuffled) {
        heap->keys++;
        heap->skipped++;
    } else if (last != key) {
        sift(heap, last, place);
    }
    heap->shuffled &= heap->count > 1;
    key->slot = 0;
}

void heap_clear(Heap *heap)
{
    if (heap->keys)
        g_free(heap->keys - heap->skipped);
    *heap = (Heap){0};
}
