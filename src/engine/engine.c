/* engine.c - making and ending an engine, and reading it. */
#include "engine/engine.h"

#include "admission/evictions.h"
#include "admission/reservations.h"
#include "admission/room_watch.h"
#include "controllers/manager.h"
#include "explain/trace.h"
#include "intake/objects.h"
#include "manifest/fields/definitions.h"
#include "member/budgets.h"
#include "member/drain.h"
#include "member/members.h"
#include "state/bindings.h"
#include "state/unsaved.h"
#include "workloads/back_off.h"
#include "workloads/daemon_set.h"
#include "workloads/progress.h"

static int by_input_order(const void *left, const void *right)
{
    const HeapKey *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

static void on_node_changed(Engine *engine, Node *node)
{
    daemon_sets_review_node(engine, node);
    reservations_review_node(engine, node);
}

static const Handlers handlers = {
    .pod_succeeded = workload_pod_succeeded,
    .pod_refused = back_off_pod_refused,
    .pod_stopped = workload_pod_stopped,
    .awaited_pod_exits = reservations_pod_exits,
    .pod_gone = objects_forget,
    .node_changed = on_node_changed,
    .node_charged = reservations_review_node,
    .node_gone = reservations_lose_node,
    .object_changed = controllers_object_changed,
    .fleet_changed = controllers_fleet_changed,
    .pod_attempt = trace_pod_attempt,
    .pod_admission = trace_pod_admission,
    .binding_attempt = trace_binding_attempt,
    .binding_reserved = trace_binding_outcome,
};

Engine *engine_new(Decoder *decoder, const EngineOptions *options)
{
    Engine *engine = g_new0(Engine, 1);
    engine->decoder = decoder;
    engine->pool = decoder->pool;
    engine->options = *options;
    engine->handlers = &handlers;
    engine->slab_arena = arena_new();
    engine->binding_slab = engine->work_slab = engine->fleet.pod_slab =
        (Slab){.arena = engine->slab_arena};
    state_init_catalogs(engine);
    engine->fleet.members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free);
    engine->fleet.clusters = g_ptr_array_new();
    engine->fleet.node_timers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    engine->fleet.kept_evictions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    engine->fleet.draining = g_ptr_array_new();
    engine->propagation.scheduler = cluster_scheduler_new(options->registry, options->reference);
    engine->bindings_by_name = g_hash_table_new(NULL, NULL);
    engine->bindings_by_workload_name = g_hash_table_new(NULL, NULL);
    engine->by_priority = by_priority_new();
    engine->admission.reservation_order = g_tree_new(by_input_order);
    room_watch_init(engine);
    binding_queue_init(&engine->admission.binding_queue);
    pod_queue_init(&engine->fleet.pod_queue);
    engine->admission.quota = quota_new(engine->pool, options->reference);
    engine->changed = g_ptr_array_new();
    engine->reconsidered = g_ptr_array_new();
    engine->hints.clusters = g_ptr_array_new();
    engine->past_waits = past_waits_new();
    engine->costs = g_array_new(FALSE, FALSE, sizeof(ResourceCost));
    engine->expectations = g_array_new(FALSE, FALSE, sizeof(Expectation));
    controllers_init(&engine->controllers);
    unsaved_init(&engine->unsaved);
    return engine;
}

void engine_free(Engine *engine)
{
    if (!engine)
        return;
    quota_free(engine->admission.quota);
    binding_queue_clear(&engine->admission.binding_queue);
    pod_queue_clear(&engine->fleet.pod_queue);
    cluster_scheduler_free(engine->propagation.scheduler);
    FOR_EACH_BINDING (binding, engine)
        binding_free(engine, binding);
    g_ptr_array_unref(engine->fleet.members); /* after the works that watch their nodes */
    arena_free(engine->slab_arena);
    Heap *arrivals = &engine->timers[TIMERS_OF_ARRIVALS];
    for (uint32_t slot = 1; slot <= arrivals->count; slot++)
        catalog_free_entry(&engine->catalog, HEAP_ITEM(arrivals->keys[slot], Entry, timer));
    for (TimerKind kind = 0; kind < TIMER_KINDS; kind++)
        heap_clear(&engine->timers[kind]);
    controllers_clear(&engine->controllers);
    state_clear_catalogs(engine);
    unsaved_clear(&engine->unsaved);
    g_ptr_array_unref(engine->fleet.clusters);
    g_hash_table_unref(engine->fleet.node_timers);
    g_hash_table_unref(engine->fleet.kept_evictions);
    g_ptr_array_unref(engine->fleet.draining);
    drains_forget(engine);
    g_clear_pointer(&engine->fleet.roomless_pods, g_tree_unref);
    g_hash_table_unref(engine->bindings_by_name);
    g_clear_pointer(&engine->set_stems, g_hash_table_unref);
    g_hash_table_unref(engine->bindings_by_workload_name);
    g_tree_unref(engine->admission.reservation_order);
    room_watch_clear(engine);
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

Time engine_now(const Engine *engine)
{
    return engine->now;
}

Time engine_starts_at(const Engine *engine)
{
    return engine->starts_at;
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

GArray *engine_taught_kinds(const Engine *engine)
{
    return definitions_taught_kinds(engine->decoder);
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

bool engine_may_evict(Engine *engine, const Pod *pod)
{
    return pod->state != POD_RUNNING || !budget_against_eviction(engine, pod);
}
