#include "util/arena.h"

#include "util/pages.h"

#include <string.h>

enum { FIRST_BLOCK = 4096, ALIGNMENT = 8 };

typedef struct Block {
    struct Block *older;
    size_t size;
    char bytes[];
} Block;

struct Arena {
    Block *newest;
    size_t used; /* of the newest block */
    size_t total;
};

Arena *arena_new(void)
{
    return g_new0(Arena, 1);
}

static void free_blocks(Block *block)
{
    while (block) {
        Block *older = block->older;
        pages_free(block, sizeof *block + block->size);
        block = older;
    }
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    free_blocks(arena->newest);
    g_free(arena);
}

void arena_reset(Arena *arena)
{
    if (!arena->newest)
        return;
    free_blocks(g_steal_pointer(&arena->newest->older));
    arena->used = 0;
    arena->total = arena->newest->size;
}

/* Blocks double, until a huge page costs less than the faults of the next small ones would. */
static size_t next_block_size(const Arena *arena)
{
    return arena->total < HUGE_PAGE / 4 ? MAX(arena->total, FIRST_BLOCK)
                                        : HUGE_PAGE - sizeof(Block);
}

void *arena_take(Arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!arena->newest || size > arena->newest->size - arena->used) {
        size_t room = MAX(size, next_block_size(arena));
        Block *block = pages_new(sizeof *block + room);
        block->older = arena->newest;
        block->size = room;
        arena->newest = block;
        arena->used = 0;
        arena->total += room;
    }
    void *bytes = arena->newest->bytes + arena->used;
    arena->used += size;
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    return size ? memcpy(arena_take(arena, size), bytes, size) : NULL;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    char *copy = memcpy(arena_take(arena, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_text(arena, text, strlen(text));
}

size_t arena_bytes(const Arena *arena)
{
    return arena->total;
}
