/* slab.h - memory for items of one type that come and go by the million. They lie side by side,
 * with no header, and one that is given back is the next to be taken. */
#ifndef BERTH_UTIL_SLAB_H
#define BERTH_UTIL_SLAB_H
#include "util/arena.h"
#include "util/sanitizer.h"

#include <string.h>

/* Start with `{.arena = arena}`. The items end when the arena does. */
typedef struct {
    Arena *arena;
    void *spare;       /* each begins with a pointer to the next */
    char *fresh, *end; /* never used yet */
} Slab;

enum {
    SLAB_ITEMS_AT_ONCE = 64,
    SLAB_MARK = 16, /* lets a sanitizer catch an item that did not come from a slab */
};

/* Not cleared. The size is the same in every call. */
static inline void *slab_take(Slab *slab, size_t size)
{
    if (CHECKS_MEMORY)
        return (char *)g_malloc(SLAB_MARK + size) + SLAB_MARK;
    void **item = slab->spare;
    if (item) {
        slab->spare = *item;
        return item;
    }
    if (G_UNLIKELY(slab->fresh == slab->end)) {
        slab->fresh = arena_take(slab->arena, SLAB_ITEMS_AT_ONCE * size);
        slab->end = slab->fresh + SLAB_ITEMS_AT_ONCE * size;
    }
    slab->fresh += size;
    return slab->fresh - size;
}

static inline void slab_give(Slab *slab, void *item)
{
    if (CHECKS_MEMORY) {
        g_free((char *)item - SLAB_MARK);
        return;
    }
    memcpy(item, &slab->spare, sizeof slab->spare);
    slab->spare = item;
}
#endif
