#include "report/listing.h"

#include "report/name_order.h"

#include <string.h>

static int by_name_and_home(const void *a, const void *b)
{
    const Binding *first = *(Binding *const *)a, *second = *(Binding *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order
                 : g_strcmp0(first->spec.home ? first->spec.home->name : NULL,
                             second->spec.home ? second->spec.home->name : NULL);
}

static GPtrArray *list_all(NameOrder *taken)
{
    GPtrArray *items = g_ptr_array_new();
    for (const void *item; (item = name_order_next(taken));)
        g_ptr_array_add(items, (void *)item);
    name_order_free(taken);
    return items;
}

GPtrArray *list_bindings(const Engine *engine)
{
    return list_all(name_order_of_bindings(engine));
}

GPtrArray *list_pods(const Engine *engine)
{
    return list_all(name_order_of_pods(engine));
}

Texts list_victims(const Binding *binding, Arena *arena)
{
    if (!binding->admission.reservation)
        return (Texts){0};
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    g_ptr_array_extend(victims, binding->admission.reservation->victims, NULL, NULL);
    g_ptr_array_sort(victims, by_name_and_home);
    Sym *names = ARENA_NEW(arena, Sym, victims->len);
    for (size_t i = 0; i < victims->len; i++)
        names[i] = ((const Binding *)victims->pdata[i])->name;
    return (Texts){names, victims->len};
}

const Node *pod_shown_node(const Pod *pod)
{
    return pod->bound || pod->state == POD_SUCCEEDED || pod->state == POD_FAILED ? pod->node : NULL;
}

size_t count_bindings_and_pods(const Engine *engine)
{
    int64_t count = 0;
    for (int state = 0; state < BINDING_STATE_COUNT; state++)
        count += engine_tally(engine)->bindings[state];
    for (int state = 0; state < POD_STATE_COUNT; state++)
        count += engine_tally(engine)->pods[state];
    return (size_t)count;
}

size_t count_failed_expectations(const Engine *engine)
{
    size_t failed = 0;
    Expectations expectations = engine_expectations(engine);
    FOR_EACH (expectation, expectations)
        failed += !expectation->ok;
    return failed;
}
