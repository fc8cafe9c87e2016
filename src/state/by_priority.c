#include "state/by_priority.h"

ByPriority *by_priority_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(PriorityLevel));
}

guint by_priority_count_below(const ByPriority *by_priority, int64_t priority)
{
    guint low = 0;
    for (guint high = by_priority->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(by_priority, PriorityLevel, middle).priority < priority)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void by_priority_set(ByPriority *by_priority, Binding *binding, bool has_room)
{
    if (has_room == (binding->at_priority.previous != NULL))
        return;
    PriorityLevel wanted = {.priority = binding_priority(binding)};
    guint at = by_priority_count_below(by_priority, wanted.priority);
    if (at == by_priority->len ||
        g_array_index(by_priority, PriorityLevel, at).priority != wanted.priority)
        g_array_insert_val(by_priority, at, wanted);

    Links *level = &g_array_index(by_priority, PriorityLevel, at).bindings;
    if (has_room)
        links_append(level, &binding->at_priority);
    else
        links_remove(level, &binding->at_priority);
    if (!level->first)
        g_array_remove_index(by_priority, at);
}

bool by_priority_has_below(const ByPriority *by_priority, int64_t priority)
{
    return by_priority->len > 0 && g_array_index(by_priority, PriorityLevel, 0).priority < priority;
}
