#include "state/costs.h"

#include "state/state.h"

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

void costs_add_lost(Engine *engine, Amounts request, int32_t pods, Time each)
{
    Time ran = amount_times(each, pods);
    engine->tally.lost = amount_add(engine->tally.lost, ran);
    FOR_EACH (amount, request)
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
    LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link)
        add_idle(costs, reservation, engine->now);
    return costs;
}
