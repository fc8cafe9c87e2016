/* arena.h - memory that is handed out piece by piece and given back all at once. */
#ifndef BERTH_UTIL_ARENA_H
#define BERTH_UTIL_ARENA_H
#include <glib.h>
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Ends the life of everything handed out, and keeps a block for reuse. */
void arena_reset(Arena *arena);

void *arena_alloc(Arena *arena, size_t size); /* zeroed, aligned to 8 */
void *arena_take(Arena *arena, size_t size);  /* likewise, but not zeroed */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_text(Arena *arena, const char *text, size_t length); /* adds the NUL */
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
size_t arena_bytes(const Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))
#endif
