#include "util/pool.h"

#include "util/pages.h"
#include "util/random.h"

#include <string.h>

#define DEFINE_SYM(name, text) const char name[] = text;
KNOWN_SYMS(DEFINE_SYM)

typedef struct {
    const void *bytes;
    uint32_t size, hash;
} Item;

/* Open addressing, at most half full. Every new value costs a miss of the cache, so a slot is
 * small: under the mask, an item's number from 1, and over it, the rest of the item's hash. */
typedef struct {
    uint32_t *slots;
    Item *items;
    Arena *arena; /* of their bytes; kept apart, so that the pool's objects lie close together */
    uint32_t mask, count;
} Table;

/* Stands before the bytes of a shared value. */
typedef struct Header {
    const struct Header *first_whole; /* that was shared through this value, and is in no table */
    size_t size;
    char bytes[];
} Header;

struct Pool {
    Arena *arena;
    Table syms, shared;
    uint64_t seed; /* random, so that a client cannot choose names that collide */
};

enum { FIRST_SLOTS = 256 };

static Item item_of(const Pool *pool, const void *bytes, size_t size)
{
    return (Item){bytes, (uint32_t)size, (uint32_t)hash_quickly(pool->seed, bytes, size)};
}

static size_t slot_bytes(const Table *table)
{
    return ((size_t)table->mask + 1) * sizeof *table->slots;
}

static size_t item_bytes(const Table *table)
{
    return ((size_t)table->mask / 2 + 2) * sizeof *table->items;
}

static void resize(Table *table, uint32_t mask)
{
    pages_free(table->slots, slot_bytes(table));
    Item *old = table->items;
    size_t old_bytes = item_bytes(table);
    table->mask = mask;
    table->slots = memset(pages_new(slot_bytes(table)), 0, slot_bytes(table));
    table->items = pages_new(item_bytes(table));
    for (uint32_t number = 1; number <= table->count; number++) {
        table->items[number] = old[number];
        uint32_t hash = old[number].hash, i = hash & mask;
        while (table->slots[i])
            i = (i + 1) & mask;
        table->slots[i] = (hash & ~mask) | number;
    }
    pages_free(old, old_bytes);
}

/* The table's copy of the item's bytes; or NULL, and the slot where they belong. */
static inline const void *find(const Table *table, Item wanted, uint32_t **vacant)
{
    uint32_t mask = table->mask, i = wanted.hash & mask;
    for (; table->slots[i]; i = (i + 1) & mask) {
        const Item *item = &table->items[table->slots[i] & mask];
        if ((table->slots[i] ^ wanted.hash) <= mask && item->size == wanted.size &&
            memcmp(item->bytes, wanted.bytes, wanted.size) == 0)
            return item->bytes;
    }
    *vacant = &table->slots[i];
    return NULL;
}

static const void *add(Table *table, uint32_t *vacant, Item item)
{
    table->items[++table->count] = item;
    *vacant = (item.hash & ~table->mask) | table->count;
    if (table->count > table->mask / 2)
        resize(table, table->mask * 4 + 3);
    return item.bytes;
}

static void add_known(Pool *pool, Sym sym)
{
    Item item = item_of(pool, sym, strlen(sym));
    uint32_t *vacant;
    if (!find(&pool->syms, item, &vacant))
        add(&pool->syms, vacant, item);
}

Pool *pool_new(void)
{
    Pool *pool = g_new0(Pool, 1);
    pool->arena = arena_new();
    pool->syms.arena = arena_new();
    pool->shared.arena = arena_new();
    resize(&pool->syms, FIRST_SLOTS - 1);
    resize(&pool->shared, FIRST_SLOTS - 1);
    pool->seed = (uint64_t)g_random_int() << 32 | g_random_int();
#define ADD_SYM(name, text) add_known(pool, name);
    KNOWN_SYMS(ADD_SYM)
    return pool;
}

static void table_clear(Table *table)
{
    pages_free(table->slots, slot_bytes(table));
    pages_free(table->items, item_bytes(table));
    arena_free(table->arena);
}

void pool_free(Pool *pool)
{
    if (!pool)
        return;
    arena_free(pool->arena);
    table_clear(&pool->syms);
    table_clear(&pool->shared);
    g_free(pool);
}

Arena *pool_arena(Pool *pool)
{
    return pool->arena;
}

const char *pool_text(Pool *pool, const char *text, size_t length)
{
    return arena_text(pool->syms.arena, text, length);
}

static size_t table_bytes(const Table *table)
{
    return arena_bytes(table->arena) + table->mask * sizeof *table->slots +
           table->count * sizeof *table->items;
}

size_t pool_bytes(const Pool *pool)
{
    return arena_bytes(pool->arena) + table_bytes(&pool->syms) + table_bytes(&pool->shared);
}

Sym pool_sym_sized(Pool *pool, const char *text, size_t length)
{
    Item item = item_of(pool, text, length);
    uint32_t *vacant;
    Sym known = find(&pool->syms, item, &vacant);
    if (known)
        return known;
    item.bytes = arena_text(pool->syms.arena, text, length);
    return add(&pool->syms, vacant, item);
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
    uint32_t *vacant;
    return find(&pool->syms, item_of(pool, text, strlen(text)), &vacant);
}

static const Header *keep(Pool *pool, const void *bytes, size_t size)
{
    Header *header = arena_take(pool->shared.arena, sizeof *header + size);
    *header = (Header){.size = size};
    memcpy(header->bytes, bytes, size);
    return header;
}

const void *pool_share(Pool *pool, const void *bytes, size_t size)
{
    if (size == 0)
        return NULL;
    Item item = item_of(pool, bytes, size);
    uint32_t *vacant;
    const void *known = find(&pool->shared, item, &vacant);
    if (known)
        return known;
    item.bytes = keep(pool, bytes, size)->bytes;
    return add(&pool->shared, vacant, item);
}

const void *pool_share_through(Pool *pool, const void *part, const void *bytes, size_t size)
{
    if (!part)
        return pool_share(pool, bytes, size);
    Header *header = (Header *)((const char *)part - offsetof(Header, bytes));
    if (!header->first_whole)
        header->first_whole = keep(pool, bytes, size);
    const Header *first = header->first_whole;
    return first->size == size && memcmp(first->bytes, bytes, size) == 0
               ? first->bytes
               : pool_share(pool, bytes, size);
}

bool syms_contain(Syms syms, Sym sym)
{
    FOR_EACH (each, syms)
        if (*each == sym)
            return true;
    return false;
}

Syms syms_without(Pool *pool, Syms syms, Sym unwanted)
{
    Sym *left = g_new(Sym, syms.count);
    size_t count = 0;
    FOR_EACH (sym, syms)
        if (*sym != unwanted)
            left[count++] = *sym;
    Syms shared = LIST_SHARE(pool, left, count);
    g_free(left);
    return shared;
}
