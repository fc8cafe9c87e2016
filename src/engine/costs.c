#include "engine/costs.h"

#include <string.h>

static ResourceCost *cost_of(GArray *costs, Sym resource)
{
    guint at = 0;
    while (at < costs->len && strcmp(g_array_index(costs, ResourceCost, at).resource, resource) < 0)
        at++;
    if (at == costs->len || g_array_index(costs, ResourceCost, at).resource != resource)
        g_array_insert_vals(costs, at, &(ResourceCost){.resource = resource}, 1);
    return &g_array_index(costs, ResourceCost, at);
}

static double unit_seconds(Sym resource, double amount, Time duration)
{
    return amount / (resource == SYM_CPU ? 1000 : 1) * ((double)duration / SECOND);
}

void costs_add_lost(Engine *engine, const Pod *pod)
{
    Time ran = engine->now - pod->started;
    engine->tally.lost = amount_add(engine->tally.lost, ran);
    FOR_EACH (amount, pod->shape->request)
        if (amount->resource != SYM_PODS)
            cost_of(engine->costs, amount->resource)->lost +=
                unit_seconds(amount->resource, (double)amount->value, ran);
}

static void add_requests(GArray *sums, const GPtrArray *pods, const Reservation *of, int sign)
{
    FOR_EACH_IN (const Pod, pod, pods)
        if (pod->reservation == of)
            FOR_EACH (amount, pod->shape->request)
                cost_of(sums, amount->resource)->idle += sign * (double)amount->value;
}

/* Reserved room is idle as far as the victims do not still use it. */
static void add_idle(GArray *costs, const Reservation *reservation, Time now)
{
    if (now == reservation->charged_until)
        return;
    g_autoptr(GArray) sums = g_array_new(FALSE, FALSE, sizeof(ResourceCost));
    add_requests(sums, reservation->room, reservation, 1);
    add_requests(sums, reservation->awaited, reservation, -1);
    for (guint i = 0; i < sums->len; i++) {
        const ResourceCost *sum = &g_array_index(sums, ResourceCost, i);
        if (sum->idle > 0 && sum->resource != SYM_PODS)
            cost_of(costs, sum->resource)->idle +=
                unit_seconds(sum->resource, sum->idle, now - reservation->charged_until);
    }
}

void costs_add_idle(Engine *engine, Reservation *reservation)
{
    add_idle(engine->costs, reservation, engine->now);
    reservation->charged_until = engine->now;
}

GArray *engine_costs(const Engine *engine)
{
    GArray *costs = g_array_copy(engine->costs);
    LINKS_FOR_EACH (reservation, engine->reservations, Reservation, link)
        add_idle(costs, reservation, engine->now);
    return costs;
}

static int by_length(const void *left, const void *right)
{
    Time a = *(const Time *)left, b = *(const Time *)right;
    return (a > b) - (a < b);
}

Waits engine_waits(const Engine *engine)
{
    /* Most start at once, and need no sorting. */
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(Time));
    size_t count = 0;
    double sum = 0;
    FOR_EACH_BINDING (binding, engine) {
        if (binding->deleted || binding->first_started_at == NO_TIME)
            continue;
        Time wait = binding->first_started_at - binding->arrived_at;
        count++;
        if (wait > 0) {
            sum += (double)wait;
            g_array_append_val(waits, wait);
        }
    }
    if (waits->len == 0)
        return (Waits){0};
    g_array_sort(waits, by_length);
    size_t zeros = count - waits->len;
    static const size_t percents[] = {50, 95, 100};
    Time at[G_N_ELEMENTS(percents)];
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
        size_t rank = (count * percents[i] + 99) / 100;
        at[i] = rank > zeros ? g_array_index(waits, Time, rank - zeros - 1) : 0;
    }
    return (Waits){at[0], at[1], at[2], sum / (double)count};
}
