/* snapshot.c - which records are saved, and the order in which an engine is rebuilt from them. */
#include "snapshot/snapshot.h"

#include "admission/request.h"
#include "controllers/manager.h"
#include "document/reader.h"
#include "engine/engine.h"
#include "engine/reconcile.h"
#include "member/schedule_one.h"
#include "propagation/application_failover.h"
#include "propagation/demand.h"
#include "snapshot/saved.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/unsaved.h"
#include "util/error.h"

#include <inttypes.h>

/* clang-format off */
SAVED_FORM(engine_form, Engine,
    REQUIRED("now", Engine, now, TIME),
    OPTIONAL("epoch", Engine, epoch, TIME),
    OPTIONAL("seed", Engine, seed, INTEGER),
    OPTIONAL("steps", Engine, steps_done, COUNT),
    REQUIRED("events", Engine, seq, COUNT),
    REQUIRED("serials", Engine, serial, COUNT),
    REQUIRED("births", Engine, births, COUNT),
    REQUIRED("entered", Engine, intake.entered, COUNT),
    OPTIONAL("reservations", Engine, admission.reservations_made, COUNT),
    OPTIONAL("labelsJobs", Engine, templates.labels_jobs, FLAG),
    OPTIONAL("membersDeclared", Engine, fleet.is_declared, FLAG),
    OPTIONAL("hasTaintPolicy", Engine, fleet.has_taint_policy, FLAG),
    OPTIONAL("nextEvictionTurn", Engine, propagation.next_eviction_turn, TIME),
    OPTIONAL("victims", Engine, tally.victims, COUNT),
    OPTIONAL("needless", Engine, tally.needless, COUNT),
    OPTIONAL("podVictims", Engine, tally.pod_victims, COUNT),
    OPTIONAL("lost", Engine, tally.lost, INTEGER),
    OPTIONAL("bindingDecisions", Engine, tally.binding_decisions, COUNT),
    OPTIONAL("podDecisions", Engine, tally.pod_decisions, COUNT));
SAVED_FORM(start_form, Engine,
    REQUIRED("startsAt", Engine, starts_at, TIME));
SAVED_FORM(hints_form, QueueingHints,
    OPTIONAL("quotaHeedsArrivals", QueueingHints, quota_heeds_arrivals, FLAG));
SAVED_FORM(decoder_form, Decoder,
    OPTIONAL("generatedNames", Decoder, generated_names, COUNT),
    OPTIONAL("selectsJobNames", Decoder, selects_job_names, FLAG),
    OPTIONAL("skipped", Decoder, skipped, COUNT));
SAVED_FORM(cost_form, ResourceCost,
    REQUIRED("resource", ResourceCost, resource, TEXT),
    OPTIONAL("lost", ResourceCost, lost, REAL),
    OPTIONAL("idle", ResourceCost, idle, REAL));
SAVED_FORM(expectation_form, Expectation,
    REQUIRED("at", Expectation, at, TIME),
    REQUIRED("ok", Expectation, ok, FLAG),
    REQUIRED("place", Expectation, place, TEXT),
    REQUIRED("message", Expectation, message, TEXT));
SAVED_FORM(wait_form, WaitCount,
    REQUIRED("bindings", WaitCount, bindings, COUNT));
/* clang-format on */

const char *record_type_name(RecordType type)
{
    static const char *const names[RECORD_TYPE_COUNT] = {
        "engine", "shape", "manifest", "member", "object", "binding", "expectation", "wait"};
    return names[type];
}

void record_begin(Saving *saving)
{
    saving->json = (JsonWriter){.out = g_string_truncate(saving->json.out, 0)};
    json_begin_object(&saving->json, NULL);
}

void record_end(Saving *saving, Record record)
{
    json_end_object(&saving->json);
    record.body = saving->json.out->str;
    saving->write(&record, saving->context);
    arena_reset(saving->arena);
}

static void list_everything(Engine *engine)
{
    engine->unsaved.tracking = true;
    FOR_EACH_MEMBER (member, engine)
        member->unsaved = true;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        FOR_EACH_ENTRY (entry, &engine->catalog, kind)
            unsaved_entry(engine, entry);
    const Heap *arrivals = &engine->timers[TIMERS_OF_ARRIVALS];
    for (uint32_t slot = 1; slot <= arrivals->count; slot++)
        unsaved_entry(engine, HEAP_ITEM(arrivals->keys[slot], Entry, timer));
    FOR_EACH_BINDING (binding, engine)
        unsaved_binding(engine, binding);
    GHashTableIter waits;
    g_hash_table_iter_init(&waits, engine->past_waits);
    for (void *count; g_hash_table_iter_next(&waits, &count, NULL);)
        g_ptr_array_add(engine->unsaved.waits, count);
}

static void save_waits(Saving *saving)
{
    FOR_EACH_IN (const WaitCount, count, saving->engine->unsaved.waits) {
        record_begin(saving);
        fields_save(saving, &wait_form, count, NULL);
        record_end(saving, (Record){.type = RECORD_WAIT, .id = count->length});
    }
    g_ptr_array_set_size(saving->engine->unsaved.waits, 0);
}

static void save_expectations(Saving *saving)
{
    Expectations all = engine_expectations(saving->engine);
    for (size_t *saved = &saving->engine->unsaved.expectations; *saved < all.count; ++*saved) {
        record_begin(saving);
        fields_save(saving, &expectation_form, &all.at[*saved], NULL);
        record_end(saving, (Record){.type = RECORD_EXPECTATION, .id = (int64_t)*saved});
    }
}

static void save_counters(Saving *saving)
{
    const Engine *engine = saving->engine;
    record_begin(saving);
    fields_save(saving, &engine_form, engine, NULL);
    fields_save(saving, &start_form, engine, NULL);
    fields_save(saving, &hints_form, &engine->hints, NULL);
    fields_save(saving, &decoder_form, engine->decoder, NULL);
    items_save(saving, "costs", &cost_form, engine->costs->data, engine->costs->len);
    record_end(saving, (Record){.type = RECORD_ENGINE});
}

void engine_save(Engine *engine, void (*write)(const Record *record, void *context), void *context)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Arena) arena = arena_new();
    Saving saving = {engine, {.out = text}, arena, write, context};
    Unsaved *unsaved = &engine->unsaved;
    if (!unsaved->tracking) {
        list_everything(engine);
        scenario_save(&saving);
    }
    for (guint i = 0; i < unsaved->deleted->len; i++)
        write(&g_array_index(unsaved->deleted, Record, i), context);
    g_array_set_size(unsaved->deleted, 0);
    FOR_EACH_MEMBER (member, engine) {
        if (member->unsaved)
            member_save(&saving, member);
        member->unsaved = false;
    }
    LINKS_FOR_EACH (entry, unsaved->entries, Entry, as_unsaved) {
        links_remove(&unsaved->entries, &entry->as_unsaved);
        entry_save(&saving, entry);
    }
    LINKS_FOR_EACH (binding, unsaved->bindings, Binding, as_unsaved) {
        links_remove(&unsaved->bindings, &binding->as_unsaved);
        binding_save(&saving, binding);
    }
    save_expectations(&saving);
    save_waits(&saving);
    save_counters(&saving);
}

static void restoring_free(Restoring *restoring)
{
    g_free(restoring->damage);
    arena_free(restoring->arena);
    arena_free(restoring->kept);
    g_hash_table_unref(restoring->entries);
    g_hash_table_unref(restoring->bindings);
    g_hash_table_unref(restoring->holders);
    g_hash_table_unref(restoring->shared);
    g_array_unref(restoring->promises);
    g_ptr_array_unref(restoring->nominees);
    g_hash_table_unref(restoring->placements);
    g_free(restoring);
}

static Restoring *restoring_of(Engine *engine)
{
    Unsaved *unsaved = &engine->unsaved;
    if (unsaved->restoring)
        return unsaved->restoring;
    unsaved->free_restoring = restoring_free;
    unsaved->restoring = g_new(Restoring, 1);
    *unsaved->restoring =
        (Restoring){.engine = engine,
                    .pool = engine->pool,
                    .arena = arena_new(),
                    .kept = arena_new(),
                    .entries = g_hash_table_new(NULL, NULL),
                    .bindings = g_hash_table_new(NULL, NULL),
                    .holders = g_hash_table_new(NULL, NULL),
                    .shared = g_hash_table_new(NULL, NULL),
                    .promises = g_array_new(FALSE, FALSE, sizeof(Promise)),
                    .nominees = g_ptr_array_new(),
                    .placements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return unsaved->restoring;
}

static void restore_counters(Restoring *restoring, const Value *saved)
{
    Engine *engine = restoring->engine;
    restoring->has_engine = fields_restore(restoring, saved, &engine_form, engine) &&
                            fields_restore(restoring, saved, &hints_form, &restoring->hints) &&
                            fields_restore(restoring, saved, &decoder_form, engine->decoder);
    engine->starts_at = engine->options.database_date; /* format 1 has no other */
    if (value_get(saved, "startsAt") && fields_restore(restoring, saved, &start_form, engine))
        saved_check(restoring, engine->starts_at >= 0 && engine->starts_at < LATEST_DATE,
                    "startsAt: not a date");
    g_autoptr(GArray) costs = items_restore(restoring, saved, "costs", &cost_form);
    if (costs)
        g_array_append_vals(engine->costs, costs->data, costs->len);
}

static void restore_expectation(Restoring *restoring, int64_t id, const Value *saved)
{
    Engine *engine = restoring->engine;
    Expectation expectation = {0};
    if (saved_check(restoring, id == engine->expectations->len, "the one before it is missing") &&
        fields_restore(restoring, saved, &expectation_form, &expectation))
        g_array_append_val(engine->expectations, expectation);
    engine->unsaved.expectations = engine->expectations->len;
}

/* Rounds off the types of record that come before this one. */
static bool reach(Restoring *restoring, RecordType type)
{
    for (; restoring->reached < type && !restoring->damage; restoring->reached++) {
        if (restoring->reached == RECORD_ENGINE)
            saved_check(restoring, restoring->has_engine, "the record of the clock is missing");
        else if (restoring->reached == RECORD_OBJECT)
            entries_finish(restoring);
        else if (restoring->reached == RECORD_BINDING)
            entries_check_bindings(restoring);
    }
    return !restoring->damage;
}

static void restore_record(Restoring *restoring, const Record *record)
{
    if (record->type == RECORD_SHAPE || record->type == RECORD_MANIFEST) {
        shared_keep(restoring, record);
        return;
    }
    const Value *saved = read_json(restoring->arena, record->body);
    if (!saved_check(restoring, value_is(saved, VALUE_MAP), "not a JSON object"))
        return;
    if (record->type == RECORD_ENGINE)
        restore_counters(restoring, saved);
    else if (record->type == RECORD_MEMBER)
        member_restore(restoring, record->id, saved);
    else if (record->type == RECORD_OBJECT)
        entry_restore(restoring, record->id, saved);
    else if (record->type == RECORD_BINDING)
        binding_restore(restoring, record->id, saved);
    else if (record->type == RECORD_EXPECTATION)
        restore_expectation(restoring, record->id, saved);
    else if (saved_check(restoring, record->id >= 0, "it is negative"))
        fields_restore(restoring, saved, &wait_form, past_waits_of(restoring->engine, record->id));
}

bool engine_restore(Engine *engine, const Record *record, GError **error)
{
    Restoring *restoring = restoring_of(engine);
    if (!reach(restoring, record->type))
        return refuse(error, ERROR_INVALID, "%s", restoring->damage);
    restore_record(restoring, record);
    arena_reset(restoring->arena);
    return !restoring->damage ||
           refuse(error, ERROR_INVALID, "%s %" PRId64 ": %s", record_type_name(record->type),
                  record->id, restoring->damage);
}

/* Whoever waits was tried before the save, and waits on until something changes. */
static void requeue_all(Engine *engine)
{
    /* In the queue's order, so that none displaces another from those whose requests are exact. */
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    FOR_EACH_BINDING (binding, engine)
        if (binding_is_due(binding))
            g_ptr_array_add(due, binding);
    bindings_sort_by_turn(due);
    FOR_EACH_IN (Binding, binding, due)
        request_enqueue(engine, binding);
    FOR_EACH_BINDING (binding, engine) {
        /* Format 1 has no record of health. */
        if (application_failover_of(binding) && binding->life.phase == LIFE_ACTIVE)
            application_failover_observe(engine, binding);
        binding_queue_and_arm(engine, binding);
    }
    controllers_review_all(engine);
    for (Binding *first;
         (first = binding_of_turn(binding_queue_first(&engine->admission.binding_queue)));)
        queue_park(&engine->admission.binding_queue.queue, &first->admission.group->queued,
                   binding_waits_for(engine, first));
    for (PodGroup *group; (group = pod_queue_first(&engine->fleet.pod_queue));)
        queue_park(&engine->fleet.pod_queue.queue, &group->queued,
                   pod_waits_for(pod_group_head(group)));
    quota_rest(engine->admission.quota);
    hints_forget(engine);
}

bool engine_restore_finish(Engine *engine, GError **error)
{
    Restoring *restoring = restoring_of(engine);
    if (reach(restoring, RECORD_TYPE_COUNT))
        promises_finish(restoring);
    if (restoring->damage)
        return refuse(error, ERROR_INVALID, "%s", restoring->damage);
    pods_finish(restoring);
    requeue_all(engine);
    engine->hints.quota_heeds_arrivals = restoring->hints.quota_heeds_arrivals;
    shared_finish(restoring);
    g_clear_pointer(&engine->unsaved.restoring, restoring_free);
    FOR_EACH_MEMBER (member, engine)
        member->unsaved = false;
    engine->stale = 0;
    engine->unsaved.tracking = true;
    return true;
}
