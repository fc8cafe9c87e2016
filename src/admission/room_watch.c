#include "admission/room_watch.h"

#include "state/bindings.h"

enum { EXACT_IN_A_QUEUE = 8 };

typedef struct WatchList {
    Sym ns, local_queue; /* NULL for those that are always exact */
    GSequence *bindings; /* by their turns */
} WatchList;

static void free_list(void *list)
{
    g_sequence_free(((WatchList *)list)->bindings);
    g_free(list);
}

void room_watch_init(Engine *engine)
{
    engine->admission.watch_lists = g_ptr_array_new_with_free_func(free_list);
}

void room_watch_clear(Engine *engine)
{
    g_ptr_array_unref(engine->admission.watch_lists);
}

static WatchList *list_of(Engine *engine, Sym ns, Sym local_queue)
{
    FOR_EACH_IN (WatchList, list, engine->admission.watch_lists)
        if (list->ns == ns && list->local_queue == local_queue)
            return list;
    WatchList *list = g_new(WatchList, 1);
    *list = (WatchList){ns, local_queue, g_sequence_new(NULL)};
    g_ptr_array_add(engine->admission.watch_lists, list);
    return list;
}

static int by_turn(const void *left, const void *right, G_GNUC_UNUSED void *context)
{
    return bindings_by_turn(left, right);
}

bool room_watch_is_behind(const Binding *binding)
{
    const Admission *admission = &binding->admission;
    return admission->watch_list && admission->watch_list->ns &&
           g_sequence_iter_get_position(admission->watch_place) >= EXACT_IN_A_QUEUE;
}

/* Has the first that is behind look at its request, if this one is coming in or leaving ahead. */
static void tell_the_next(Engine *engine, const Binding *binding)
{
    const WatchList *list = binding->admission.watch_list;
    GSequenceIter *next = g_sequence_get_iter_at_pos(list->bindings, EXACT_IN_A_QUEUE);
    if (list->ns && !g_sequence_iter_is_end(next) && !room_watch_is_behind(binding))
        binding_enqueue(engine, g_sequence_get(next), 0);
}

void room_watch_add(Engine *engine, Binding *binding, bool always_exact)
{
    WatchList *list =
        always_exact ? list_of(engine, NULL, NULL)
                     : list_of(engine, binding_namespace(binding), admission_queue_of(binding));
    binding->admission.watch_list = list;
    binding->admission.watch_place =
        g_sequence_insert_sorted(list->bindings, binding, by_turn, NULL);
    tell_the_next(engine, binding);
}

void room_watch_remove(Engine *engine, Binding *binding)
{
    tell_the_next(engine, binding);
    g_sequence_remove(g_steal_pointer(&binding->admission.watch_place));
    WatchList *list = g_steal_pointer(&binding->admission.watch_list);
    if (g_sequence_is_empty(list->bindings))
        g_ptr_array_remove(engine->admission.watch_lists, list);
}

GPtrArray *room_watch_exact(const Engine *engine)
{
    if (engine->admission.watch_lists->len == 0)
        return NULL;
    GPtrArray *exact = g_ptr_array_new();
    FOR_EACH_IN (const WatchList, list, engine->admission.watch_lists) {
        GSequenceIter *place = g_sequence_get_begin_iter(list->bindings);
        for (int i = 0; !g_sequence_iter_is_end(place) && (i < EXACT_IN_A_QUEUE || !list->ns);
             i++, place = g_sequence_iter_next(place))
            g_ptr_array_add(exact, g_sequence_get(place));
    }
    /* The order of the lists is not saved, so it must not reach the order of events. */
    bindings_sort_by_turn(exact);
    return exact;
}
