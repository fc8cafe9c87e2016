#include "state/waits.h"

#include "state/state.h"

GHashTable *past_waits_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

WaitCount *past_waits_of(Engine *engine, Time length)
{
    WaitCount none = {.length = length};
    WaitCount *count = g_hash_table_lookup(engine->past_waits, &none);
    if (!count)
        g_hash_table_add(engine->past_waits, count = g_memdup2(&none, sizeof none));
    return count;
}

void past_waits_add(Engine *engine, const Binding *deleted)
{
    if (binding_wait(deleted) == NO_TIME)
        return;
    WaitCount *count = past_waits_of(engine, binding_wait(deleted));
    count->bindings++;
    if (engine->unsaved.tracking)
        g_ptr_array_add(engine->unsaved.waits, count);
}

static int by_length(const void *left, const void *right)
{
    Time a = ((const WaitCount *)left)->length, b = ((const WaitCount *)right)->length;
    return (a > b) - (a < b);
}

/* WaitCount, the shortest first. */
static GArray *all_waits(const Engine *engine)
{
    GArray *waits = g_array_new(FALSE, FALSE, sizeof(WaitCount));
    WaitCount at_once = {0}; /* as most start, which then need no sorting */
    FOR_EACH_BINDING (binding, engine) {
        if (binding_is_deleted(binding) || binding_wait(binding) == NO_TIME)
            continue;
        if (binding_wait(binding) == 0)
            at_once.bindings++;
        else
            g_array_append_vals(waits, &(WaitCount){binding_wait(binding), 1}, 1);
    }
    g_array_append_val(waits, at_once);
    GHashTableIter past;
    g_hash_table_iter_init(&past, engine->past_waits);
    for (void *count; g_hash_table_iter_next(&past, &count, NULL);)
        g_array_append_vals(waits, count, 1);
    g_array_sort(waits, by_length);
    return waits;
}

static Time at_percent(const WaitCount *waits, int64_t bindings, int percent)
{
    for (int64_t rank = (bindings * percent + 99) / 100; rank > waits->bindings; waits++)
        rank -= waits->bindings;
    return waits->length;
}

Waits engine_waits(const Engine *engine)
{
    g_autoptr(GArray) all = all_waits(engine);
    const WaitCount *waits = (const WaitCount *)all->data;
    int64_t bindings = 0;
    Sum sum = 0;
    for (guint i = 0; i < all->len; i++) {
        bindings += waits[i].bindings;
        sum += (Sum)waits[i].length * waits[i].bindings;
    }
    if (bindings == 0)
        return (Waits){0};
    return (Waits){at_percent(waits, bindings, 50), at_percent(waits, bindings, 95),
                   at_percent(waits, bindings, 100), (double)sum / (double)bindings};
}
