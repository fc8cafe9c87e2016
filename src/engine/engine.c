/* engine.c - making and ending an engine, and reading it. */
#include "admission/lifecycle.h"
#include "member/members.h"
#include "state/unsaved.h"
#include "state/waits.h"

static int by_input_order(const void *left, const void *right)
{
    const HeapKey *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

Engine *engine_new(Decoder *decoder, const EngineOptions *options)
{
    Engine *engine = g_new0(Engine, 1);
    engine->decoder = decoder;
    engine->pool = decoder->pool;
    engine->options = *options;
    engine->slab_arena = arena_new();
    engine->binding_slab = engine->work_slab = engine->pod_slab =
        (Slab){.arena = engine->slab_arena};
    catalog_init(&engine->catalog);
    policy_index_init(&engine->policies);
    policy_index_init(&engine->overrides);
    engine->numbered_pods = g_hash_table_new(NULL, NULL);
    engine->members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free);
    engine->clusters = g_ptr_array_new();
    engine->node_timers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    engine->draining = g_ptr_array_new();
    engine->cluster_scheduler = cluster_scheduler_new(options->registry, options->reference);
    engine->bindings_by_name = g_hash_table_new(NULL, NULL);
    engine->bindings_by_workload_name = g_hash_table_new(NULL, NULL);
    engine->by_priority = by_priority_new();
    engine->reservation_order = g_tree_new(by_input_order);
    engine->asking_by_room = g_tree_new(by_input_order);
    binding_queue_init(&engine->binding_queue);
    pod_queue_init(&engine->pod_queue);
    engine->quota = quota_new(engine->pool, options->reference);
    engine->changed = g_ptr_array_new();
    engine->reconsidered = g_ptr_array_new();
    engine->hints.clusters = g_ptr_array_new();
    engine->past_waits = past_waits_new();
    engine->costs = g_array_new(FALSE, FALSE, sizeof(ResourceCost));
    engine->expectations = g_array_new(FALSE, FALSE, sizeof(Expectation));
    unsaved_init(&engine->unsaved);
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    quota_free(engine->quota);
    binding_queue_clear(&engine->binding_queue);
    pod_queue_clear(&engine->pod_queue);
    cluster_scheduler_free(engine->cluster_scheduler);
    g_ptr_array_unref(engine->members);
    FOR_EACH_BINDING (binding, engine)
        binding_free(engine, binding);
    arena_free(engine->slab_arena);
    Heap *arrivals = &engine->timers[TIMERS_OF_ARRIVALS];
    for (uint32_t slot = 1; slot <= arrivals->count; slot++)
        catalog_free_entry(&engine->catalog, HEAP_ITEM(arrivals->keys[slot], Entry, timer));
    for (TimerKind kind = 0; kind < TIMER_KINDS; kind++)
        heap_clear(&engine->timers[kind]);
    catalog_clear(&engine->catalog);
    g_clear_pointer(&engine->arrivals_by_name, g_hash_table_unref);
    unsaved_clear(&engine->unsaved);
    policy_index_clear(&engine->policies);
    policy_index_clear(&engine->overrides);
    g_hash_table_unref(engine->numbered_pods);
    g_ptr_array_unref(engine->clusters);
    g_hash_table_unref(engine->node_timers);
    g_ptr_array_unref(engine->draining);
    g_hash_table_unref(engine->bindings_by_name);
    g_hash_table_unref(engine->bindings_by_workload_name);
    g_tree_unref(engine->reservation_order);
    g_tree_unref(engine->asking_by_room);
    g_array_unref(engine->by_priority);
    g_ptr_array_unref(engine->changed);
    g_ptr_array_unref(engine->reconsidered);
    g_ptr_array_unref(engine->hints.clusters);
    g_hash_table_unref(engine->past_waits);
    g_array_unref(engine->costs);
    g_array_unref(engine->expectations);
    arena_free(engine->trace.arena);
    g_free(engine);
}

uint64_t emit(Engine *engine, Event event)
{
    engine->seq++;
    if (event.pod)
        event.pod->work->binding->pods_revision = engine->seq;
    if (engine->options.on_event) {
        event.seq = engine->seq;
        event.at = engine->now;
        engine->options.on_event(&event, engine->options.context);
    }
    return engine->seq;
}

void timer_set(Engine *engine, TimerKind kind, HeapKey *timer, Time at)
{
    timer->time = at == NEVER ? NEVER : MAX(at, engine->now);
    if (at != NEVER)
        heap_put(&engine->timers[kind], timer);
    else if (timer->slot)
        heap_remove(&engine->timers[kind], timer);
}

void warn(Engine *engine, const char *cause, const Object *object, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    problems_warn(engine->decoder->problems, cause, object->place, OBJECT_FORMAT ": %s",
                  OBJECT_ARGS(object), text);
}

Time engine_now(const Engine *engine)
{
    return engine->now;
}

uint64_t engine_last_seq(const Engine *engine)
{
    return engine->seq;
}

size_t engine_arrivals_left(const Engine *engine)
{
    return engine->timers[TIMERS_OF_ARRIVALS].count;
}

size_t engine_steps_done(const Engine *engine)
{
    return engine->steps_done;
}

const Scenario *engine_scenario(const Engine *engine)
{
    return engine->scenario;
}

const Object *engine_scenario_object(const Engine *engine)
{
    return engine->scenario_object;
}

Decoder *engine_decoder(Engine *engine)
{
    return engine->decoder;
}

const Tally *engine_tally(const Engine *engine)
{
    return &engine->tally;
}

Expectations engine_expectations(const Engine *engine)
{
    return (Expectations){(const Expectation *)engine->expectations->data,
                          engine->expectations->len};
}

ClusterList engine_clusters(const Engine *engine)
{
    return clusters_in(engine->clusters);
}

Binding *engine_next_pod_owner(const Engine *engine, const Binding *previous)
{
    return LINK_ITEM(previous ? previous->link.next : engine->bindings.first, Binding, link);
}

Binding *engine_next_binding(const Engine *engine, const Binding *previous)
{
    Binding *binding = engine_next_pod_owner(engine, previous);
    while (binding && binding->deleted)
        binding = engine_next_pod_owner(engine, binding);
    return binding;
}

static int by_serial(const void *left, const void *right)
{
    const StoredObject *a = *(const StoredObject *const *)left;
    const StoredObject *b = *(const StoredObject *const *)right;
    return (a->serial > b->serial) - (a->serial < b->serial);
}

GPtrArray *engine_objects(const Engine *engine, Kind kind)
{
    GPtrArray *objects = g_ptr_array_new();
    FOR_EACH_ENTRY (entry, &engine->catalog, kind)
        g_ptr_array_add(objects, &entry->stored);
    g_ptr_array_sort(objects, by_serial);
    return objects;
}
