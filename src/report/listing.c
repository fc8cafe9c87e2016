#include "report/listing.h"

#include <string.h>

typedef struct {
    const char *name;
    const Pod *pod;
} NamedPod;

static int by_name_and_home(const void *a, const void *b)
{
    const Binding *first = *(Binding *const *)a, *second = *(Binding *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order
                 : g_strcmp0(first->spec.home ? first->spec.home->name : NULL,
                             second->spec.home ? second->spec.home->name : NULL);
}

GPtrArray *list_bindings(const Engine *engine)
{
    GPtrArray *bindings = g_ptr_array_new();
    for (Binding *binding = NULL; (binding = engine_next_binding(engine, binding));)
        g_ptr_array_add(bindings, binding);
    g_ptr_array_sort(bindings, by_name_and_home);
    return bindings;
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

static int by_name_and_cluster(const void *a, const void *b)
{
    const NamedPod *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order
                 : strcmp(first->pod->work->cluster->name, second->pod->work->cluster->name);
}

static void name_pods(const Work *work, Arena *names, GArray *named)
{
    LINKS_FOR_EACH (pod, work->pods, Pod, in_work) {
        if (pod->state == POD_RESERVED)
            continue;
        PodName name = pod_name(pod);
        NamedPod entry = {arena_text(names, name.text, strlen(name.text)), pod};
        g_array_append_val(named, entry);
    }
}

GPtrArray *list_pods(const Engine *engine)
{
    g_autoptr(Arena) names = arena_new();
    g_autoptr(GArray) named = g_array_new(FALSE, FALSE, sizeof(NamedPod));
    for (Binding *binding = NULL; (binding = engine_next_pod_owner(engine, binding));)
        for (uint32_t i = 0; i < binding->work_count; i++)
            name_pods(binding->works[i], names, named);
    g_array_sort(named, by_name_and_cluster);

    GPtrArray *pods = g_ptr_array_sized_new(named->len);
    for (size_t i = 0; i < named->len; i++)
        g_ptr_array_add(pods, (void *)g_array_index(named, NamedPod, i).pod);
    return pods;
}

const Node *pod_shown_node(const Pod *pod)
{
    return pod->bound || pod->state == POD_SUCCEEDED || pod->state == POD_FAILED ? pod->node : NULL;
}

size_t count_failed_expectations(const Engine *engine)
{
    size_t failed = 0;
    Expectations expectations = engine_expectations(engine);
    FOR_EACH (expectation, expectations)
        failed += !expectation->ok;
    return failed;
}

int64_t count_capacity(Capacities capacities)
{
    int64_t replicas = 0;
    FOR_EACH (capacity, capacities)
        replicas += capacity->excluded ? 0 : capacity->replicas;
    return replicas;
}
