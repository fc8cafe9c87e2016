#include "report/name_order.h"

#include <string.h>

enum { RUN_LENGTH = 4096 };

typedef struct {
    const char *name, *cluster;
    const void *item;
} Named;

typedef struct {
    const Named *next, *end;
    int number; /* namesakes stay in the order of their runs */
} Run;

struct NameOrder {
    const Engine *engine;
    bool (*find_next)(NameOrder *order, Named *named);
    Arena *arena;
    GSequence *runs; /* by their next */

    const Binding *binding; /* the next to be found, or the owner of the next pod */
    uint32_t works_begun;   /* of that owner */
    const Link *pod;
};

static bool find_binding(NameOrder *order, Named *named)
{
    const Binding *binding = order->binding;
    if (!binding)
        return false;
    *named = (Named){binding->name, binding->spec.home ? binding->spec.home->name : NULL, binding};
    order->binding = engine_next_binding(order->engine, binding);
    return true;
}

static const Pod *next_pod(NameOrder *order)
{
    while (!order->pod && order->binding) {
        if (order->works_begun < order->binding->work_count) {
            order->pod = order->binding->works[order->works_begun++]->pods.first;
        } else {
            order->binding = engine_next_pod_owner(order->engine, order->binding);
            order->works_begun = 0;
        }
    }
    const Pod *pod = LINK_ITEM(order->pod, Pod, in_work);
    order->pod = pod ? order->pod->next : NULL;
    return pod;
}

static bool find_pod(NameOrder *order, Named *named)
{
    const Pod *pod = next_pod(order);
    while (pod && pod->state == POD_RESERVED)
        pod = next_pod(order);
    if (!pod)
        return false;
    PodName name = pod_name(pod);
    *named = (Named){arena_text(order->arena, name.text, strlen(name.text)),
                     pod->work->cluster->name, pod};
    return true;
}

NameOrder *name_order_of_bindings(const Engine *engine)
{
    NameOrder *order = g_new(NameOrder, 1);
    *order = (NameOrder){engine, find_binding, arena_new(), g_sequence_new(NULL),
                         .binding = engine_next_binding(engine, NULL)};
    return order;
}

NameOrder *name_order_of_pods(const Engine *engine)
{
    NameOrder *order = g_new(NameOrder, 1);
    *order = (NameOrder){engine, find_pod, arena_new(), g_sequence_new(NULL),
                         .binding = engine_next_pod_owner(engine, NULL)};
    return order;
}

void name_order_free(NameOrder *order)
{
    if (!order)
        return;
    g_sequence_free(order->runs);
    arena_free(order->arena);
    g_free(order);
}

static int by_name_and_cluster(const void *left, const void *right)
{
    const Named *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : g_strcmp0(a->cluster, b->cluster);
}

static int by_next(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    const Run *a = left, *b = right;
    int order = by_name_and_cluster(a->next, b->next);
    return order ? order : a->number - b->number;
}

bool name_order_sort_more(NameOrder *order)
{
    if (!order->binding)
        return false;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Named));
    for (Named named; found->len < RUN_LENGTH && order->find_next(order, &named);)
        g_array_append_val(found, named);
    if (found->len == 0)
        return false;
    g_array_sort(found, by_name_and_cluster);
    const Named *sorted = arena_copy(order->arena, found->data, found->len * sizeof *sorted);
    Run run = {sorted, sorted + found->len, g_sequence_get_length(order->runs)};
    g_sequence_insert_sorted(order->runs, arena_copy(order->arena, &run, sizeof run), by_next,
                             NULL);
    return true;
}

const void *name_order_next(NameOrder *order)
{
    while (name_order_sort_more(order))
        continue;
    if (g_sequence_is_empty(order->runs))
        return NULL;
    GSequenceIter *first = g_sequence_get_begin_iter(order->runs);
    GSequenceIter *second = g_sequence_iter_next(first);
    Run *run = g_sequence_get(first);
    const void *item = run->next++->item;
    if (run->next == run->end)
        g_sequence_remove(first);
    else if (!g_sequence_iter_is_end(second) && by_next(run, g_sequence_get(second), NULL) > 0)
        g_sequence_sort_changed(first, by_next, NULL);
    return item;
}
