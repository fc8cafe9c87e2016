#include "util/heap.h"

#include <glib.h>

static void seat(Heap *heap, HeapKey *key, uint32_t slot)
{
    heap->keys[slot] = key;
    key->slot = slot;
}

static void sift(Heap *heap, HeapKey *key, uint32_t slot)
{
    for (; slot > 1 && heap_key_precedes(key, heap->keys[slot / 2]); slot /= 2)
        seat(heap, heap->keys[slot / 2], slot);
    for (uint32_t child = slot * 2; child <= heap->count; slot = child, child *= 2) {
        if (child < heap->count && heap_key_precedes(heap->keys[child + 1], heap->keys[child]))
            child++;
        if (!heap_key_precedes(heap->keys[child], key))
            break;
        seat(heap, heap->keys[child], slot);
    }
    seat(heap, key, slot);
}

void heap_put(Heap *heap, HeapKey *key)
{
    if (!key->slot && heap->count + 1 >= heap->room) {
        heap->room = MAX(4, heap->room * 2);
        heap->keys = g_renew(HeapKey *, heap->keys, heap->room);
    }
    sift(heap, key, key->slot ? key->slot : ++heap->count);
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
    HeapKey *last = heap->keys[heap->count--];
    if (last != key)
        sift(heap, last, key->slot);
    key->slot = 0;
}

void heap_clear(Heap *heap)
{
    g_free(heap->keys);
    *heap = (Heap){0};
}
