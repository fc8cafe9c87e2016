#include "util/pool.h"

#include "util/pages.h"
#include "util/random.h"

#include <string.h>

#define DEFINE_SYM(name, text) const char name[] = text;
KNOWN_SYMS(DEFINE_SYM)

typedef struct {
    const void *bytes;
    uint32_t size, hash;
} Slot;

/* Open addressing; at most half full. */
typedef struct {
    Slot *slots;
    size_t mask, count;
} Table;

struct Pool {
    Arena *arena;
    Table syms, shared;
    uint64_t seed; /* random, so that a client cannot choose names that collide */
};

enum { FIRST_SLOTS = 256 };

static uint32_t hash_of(const Pool *pool, const void *bytes, size_t size)
{
    return (uint32_t)hash_bytes(pool->seed, bytes, size);
}

static Slot *find_slot(const Table *table, const void *bytes, size_t size, uint32_t hash)
{
    for (size_t i = hash & table->mask;; i = (i + 1) & table->mask) {
        Slot *slot = &table->slots[i];
        if (!slot->bytes ||
            (slot->hash == hash && slot->size == size && memcmp(slot->bytes, bytes, size) == 0))
            return slot;
    }
}

static void grow(Table *table)
{
    size_t mask = table->mask * 4 + 3;
    size_t bytes = (mask + 1) * sizeof(Slot);
    Slot *slots = memset(pages_new(bytes), 0, bytes);
    for (size_t i = 0; i <= table->mask; i++) {
        if (!table->slots[i].bytes)
            continue;
        size_t to = table->slots[i].hash & mask;
        while (slots[to].bytes)
            to = (to + 1) & mask;
        slots[to] = table->slots[i];
    }
    g_free(table->slots);
    table->slots = slots;
    table->mask = mask;
}

static const void *fill_slot(Table *table, Slot *slot, const void *kept, size_t size, uint32_t hash)
{
    *slot = (Slot){kept, (uint32_t)size, hash};
    if (++table->count * 2 > table->mask)
        grow(table);
    return kept;
}

static void add_known(Pool *pool, Sym sym)
{
    size_t length = strlen(sym);
    uint32_t hash = hash_of(pool, sym, length);
    fill_slot(&pool->syms, find_slot(&pool->syms, sym, length, hash), sym, length, hash);
}

Pool *pool_new(void)
{
    Pool *pool = g_new0(Pool, 1);
    pool->arena = arena_new();
    pool->syms = (Table){g_new0(Slot, FIRST_SLOTS), FIRST_SLOTS - 1, 0};
    pool->shared = (Table){g_new0(Slot, FIRST_SLOTS), FIRST_SLOTS - 1, 0};
    pool->seed = (uint64_t)g_random_int() << 32 | g_random_int();
#define ADD_SYM(name, text) add_known(pool, name);
    KNOWN_SYMS(ADD_SYM)
    return pool;
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    arena_free(pool->arena);
    g_free(pool->syms.slots);
    g_free(pool->shared.slots);
    g_free(pool);
}

Arena *pool_arena(Pool *pool)
{
    return pool->arena;
}

size_t pool_bytes(const Pool *pool)
{
    return arena_bytes(pool->arena) + (pool->syms.mask + pool->shared.mask + 2) * sizeof(Slot);
}

Sym pool_sym_sized(Pool *pool, const char *text, size_t length)
{
    uint32_t hash = hash_of(pool, text, length);
    Slot *slot = find_slot(&pool->syms, text, length, hash);
    if (slot->bytes)
        return slot->bytes;
    return fill_slot(&pool->syms, slot, arena_text(pool->arena, text, length), length, hash);
}

Sym pool_sym(Pool *pool, const char *text)
{
    return text ? pool_sym_sized(pool, text, strlen(text)) : NULL;
}

Sym pool_sym_printf(Pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return pool_sym(pool, text);
}

Sym pool_find_sym(const Pool *pool, const char *text)
{
    size_t length = strlen(text);
    return find_slot(&pool->syms, text, length, hash_of(pool, text, length))->bytes;
}

const void *pool_share(Pool *pool, const void *bytes, size_t size)
{
    if (size == 0)
        return NULL;
    uint32_t hash = hash_of(pool, bytes, size);
    Slot *slot = find_slot(&pool->shared, bytes, size, hash);
    if (slot->bytes)
        return slot->bytes;
    return fill_slot(&pool->shared, slot, arena_copy(pool->arena, bytes, size), size, hash);
}

bool syms_contain(Syms syms, Sym sym)
{
    FOR_EACH (each, syms)
        if (*each == sym)
            return true;
    return false;
}
