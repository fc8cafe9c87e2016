/* bindings.c - a binding's records, but for its works and what it holds or has reserved. */
#include "state/bindings.h"
#include "intake/policies.h"
#include "snapshot/saved.h"
#include "state/lookup.h"

/* The phases, as the flags that the format has for them. */
typedef struct {
    bool suspended, deleted, ended, due, fresh, placed, tentative;
} Flags;

static const Binding usual_binding = {.set_count = 1,
                                      .life.finished_at = NO_TIME,
                                      .admission.retry_at = NO_TIME,
                                      .schedule = {.replicas = 1, .placed_at = NO_TIME},
                                      .status = {.first_started_at = NO_TIME,
                                                 .started_at = NO_TIME,
                                                 .ran_since = NO_TIME,
                                                 .announced = true},
                                      .timer.time = NEVER};

#define BINDING_STATES                                                                             \
    "Unmatched Suspended Gated Pending Admitting Paused Scheduled Running Finished Rejected "      \
    "Failed"

/* clang-format off */
SAVED_FORM(binding_form, Binding,
    REQUIRED("name", Binding, name, TEXT),
    REQUIRED("state", Binding, status.state, WORD, .words = BINDING_STATES),
    REQUIRED("order", Binding, spec.turn.order, COUNT),
    REQUIRED("arrivedAt", Binding, spec.arrived_at, TIME),
    OPTIONAL("home", Binding, spec.home, CLUSTER),
    OPTIONAL("resourceBinding", Binding, spec.resource_binding, OBJECT),
    OPTIONAL("priority", Binding, spec.turn.priority, INTEGER),
    OPTIONAL("neverPreempts", Binding, spec.never_preempts, FLAG),
    OPTIONAL("unclaimed", Binding, spec.unclaimed, FLAG),
    OPTIONAL("awaitsOverride", Binding, spec.awaits_override, FLAG),
    OPTIONAL("changeIsHeld", Binding, spec.change_is_held, FLAG),
    OPTIONAL("namesSoleSet", Binding, spec.names_sole_set, FLAG),
    OPTIONAL("gates", Binding, spec.gates, TEXTS),
    OPTIONAL("templateHash", Binding, spec.template_hash, TEXT),
    OPTIONAL("outcome", Binding, life.outcome, WORD, .words = BINDING_STATES),
    OPTIONAL("finishedAt", Binding, life.finished_at, TIME),
    OPTIONAL("flavors", Binding, admission.flavors, FLAVORS),
    OPTIONAL("minimumRequest", Binding, admission.minimum, SET_AMOUNTS),
    OPTIONAL("partialCount", Binding, admission.partial_count, COUNT),
    OPTIONAL("attempt", Binding, admission.attempt, COUNT),
    OPTIONAL("evictions", Binding, admission.evictions, COUNT),
    OPTIONAL("retries", Binding, admission.retries, COUNT),
    OPTIONAL("retryAt", Binding, admission.retry_at, TIME),
    OPTIONAL("replicas", Binding, schedule.replicas, COUNT),
    OPTIONAL("movingReplicas", Binding, schedule.moving_replicas, COUNT),
    OPTIONAL("evictionTurn", Binding, schedule.eviction_turn, TIME),
    OPTIONAL("applicationFailovers", Binding, schedule.application_failovers, COUNT),
    OPTIONAL("applied", Binding, schedule.applied, PLACEMENT),
    OPTIONAL("affinityName", Binding, schedule.affinity_name, TEXT),
    OPTIONAL("placedAt", Binding, schedule.placed_at, TIME),
    OPTIONAL("activeSince", Binding, schedule.active_since, TIME),
    OPTIONAL("succeeded", Binding, progress.succeeded, COUNT),
    OPTIONAL("failures", Binding, progress.failures, COUNT),
    OPTIONAL("failedIndexes", Binding, progress.failed_indexes, COUNT),
    OPTIONAL("leastCompletions", Binding, progress.least_completions, COUNT),
    OPTIONAL("hasIdlePods", Binding, counts.has_idle, FLAG),
    OPTIONAL("revision", Binding, status.revision, COUNT),
    OPTIONAL("podsRevision", Binding, status.pods_revision, COUNT),
    OPTIONAL("announced", Binding, status.announced, FLAG),
    OPTIONAL("interrupted", Binding, status.interrupted, FLAG),
    OPTIONAL("note", Binding, status.note, TEXT),
    OPTIONAL("firstStartedAt", Binding, status.first_started_at, TIME),
    OPTIONAL("startedAt", Binding, status.started_at, TIME),
    OPTIONAL("ranSince", Binding, status.ran_since, TIME));
SAVED_FORM(workload_form, Binding,
    OPTIONAL("workload", Binding, spec.workload, OBJECT));
SAVED_FORM(flags_form, Flags,
    OPTIONAL("suspended", Flags, suspended, FLAG),
    OPTIONAL("deleted", Flags, deleted, FLAG),
    OPTIONAL("ended", Flags, ended, FLAG),
    OPTIONAL("due", Flags, due, FLAG),
    OPTIONAL("fresh", Flags, fresh, FLAG),
    OPTIONAL("placed", Flags, placed, FLAG),
    OPTIONAL("tentative", Flags, tentative, FLAG));
SAVED_FORM(policy_form, Binding,
    OPTIONAL("policy", Binding, spec.policy, OBJECT));
/* One that has ended, or is unclaimed, keeps its policy, whatever becomes of that. */
SAVED_FORM(last_policy_form, Binding,
    OPTIONAL("lastPolicy", Binding, spec.policy, MANIFEST));
SAVED_FORM(check_form, Check,
    REQUIRED("name", Check, name, TEXT),
    REQUIRED("state", Check, state, WORD,
             .words = "Pending Ready Retry Rejected PreemptionRequired"),
    OPTIONAL("defers", Check, defers, FLAG),
    OPTIONAL("backsGrant", Check, backs_grant, FLAG),
    OPTIONAL("message", Check, message, TEXT),
    OPTIONAL("answerAt", Check, answer_at, TIME));
SAVED_FORM(eviction_form, GracefulEvictionTask,
    REQUIRED("cluster", GracefulEvictionTask, cluster, CLUSTER),
    OPTIONAL("until", GracefulEvictionTask, until, TIME),
    OPTIONAL("lingers", GracefulEvictionTask, lingers, FLAG));
/* clang-format on */

static const SavedForm *policy_form_of(const Binding *binding, Flags flags)
{
    return flags.ended || binding->spec.unclaimed ? &last_policy_form : &policy_form;
}

static void save_adopted(Saving *saving, const GPtrArray *adopted)
{
    json_begin_list(&saving->json, "adopted");
    FOR_EACH_IN (const Entry, entry, adopted)
        json_integer(&saving->json, NULL, (int64_t)entry->stored.serial);
    json_end_list(&saving->json);
}

static Flags flags_of(const Binding *binding)
{
    return (Flags){.suspended = binding_is_suspended(binding),
                   .deleted = binding_is_deleted(binding),
                   .ended = binding_has_ended(binding),
                   .due = binding_is_due(binding),
                   .fresh = binding_is_fresh(binding),
                   .placed = binding_is_placed(binding),
                   .tentative = binding_is_tentative(binding)};
}

/* A settled binding is neither loaded nor reconsidered. */
static void take_flags(Binding *binding, Flags flags, Time now)
{
    binding->spec.suspended = flags.suspended;
    binding->life.phase = flags.deleted ? LIFE_DELETED : flags.ended ? LIFE_ENDED : LIFE_ACTIVE;
    binding->schedule.due = !flags.due ? DUE_NO : flags.fresh ? DUE_FRESH : DUE_CHANGED;
    binding->schedule.phase = !flags.placed     ? SCHEDULE_NONE
                              : flags.tentative ? SCHEDULE_TENTATIVE
                                                : SCHEDULE_ASSIGNED;
    binding->admission.request =
        !flags.ended && binding->admission.retry_at > now ? REQUEST_BACKOFF : REQUEST_NONE;
}

void binding_save(Saving *saving, const Binding *binding)
{
    Flags flags = flags_of(binding);
    const GArray *tasks = binding->schedule.eviction_tasks;
    record_begin(saving);
    fields_save(saving, &binding_form, binding, &usual_binding);
    if (binding->spec.roster)
        pod_group_save(saving, binding->spec.workload);
    else
        fields_save(saving, &workload_form, binding, NULL);
    fields_save(saving, &flags_form, &flags, NULL);
    fields_save(saving, policy_form_of(binding, flags), binding, NULL);
    items_save(saving, "checks", &check_form, binding->admission.checks,
               binding->admission.check_count);
    if (tasks)
        items_save(saving, "leaving", &eviction_form, tasks->data, tasks->len);
    if (binding->spec.adopted && binding->spec.adopted->len > 0)
        save_adopted(saving, binding->spec.adopted);
    works_save(saving, binding);
    admission_save(saving, binding);
    record_end(saving, (Record){.type = RECORD_BINDING,
                                .id = (int64_t)binding->timer.order,
                                .binding = flags.deleted ? NULL : binding});
}

void binding_restore_entry(Restoring *restoring, Binding *binding, const Object *object)
{
    Entry *entry = object ? catalog_entry_of(&restoring->engine->catalog, object) : NULL;
    if (entry && saved_check(restoring, !entry->binding || entry->binding == binding,
                             OBJECT_FORMAT " has another binding", OBJECT_ARGS(object)))
        entry->binding = binding;
}

static void restore_adopted(Restoring *restoring, Binding *binding, const Value *list)
{
    VALUE_FOR_EACH (serial, list) {
        const Object *object = reference_restore(restoring, serial);
        Entry *entry = object ? catalog_entry_of(&restoring->engine->catalog, object) : NULL;
        if (!entry || !kind_is_workload(object->kind)) {
            saved_check(restoring, false, "a workload that it adopted is missing");
            return;
        }
        if (!binding->spec.adopted)
            binding->spec.adopted = g_ptr_array_new();
        g_ptr_array_add(binding->spec.adopted, entry);
        binding_restore_entry(restoring, binding, object);
    }
}

static void restore_checks(Restoring *restoring, Binding *binding, const Value *saved)
{
    GArray *checks = items_restore(restoring, saved, "checks", &check_form);
    if (!checks)
        return;
    binding->admission.check_count = checks->len;
    binding->admission.checks = (Check *)g_array_free(checks, FALSE);
}

static bool has_fit_objects(const Binding *binding)
{
    const Object *workload = binding->spec.workload, *record = binding->spec.resource_binding;
    Kind policy = binding->spec.policy ? binding->spec.policy->kind : KIND_PROPAGATION_POLICY;
    return (workload || record) && (!workload || kind_is_workload(workload->kind)) &&
           (!record || record->kind == KIND_RESOURCE_BINDING) &&
           (policy == KIND_PROPAGATION_POLICY || policy == KIND_CLUSTER_PROPAGATION_POLICY);
}

static bool is_possible(const Engine *engine, const Binding *binding)
{
    Time last = binding_has_ended(binding)   ? binding->life.finished_at
                : binding_is_placed(binding) ? binding->schedule.placed_at
                                             : 0;
    return has_fit_objects(binding) && strchr(binding->name, '/') && last != NEVER &&
           last != NO_TIME && binding->schedule.active_since != NEVER &&
           binding->schedule.active_since != NO_TIME && binding->timer.order <= engine->births &&
           binding->spec.turn.order <= engine->serial &&
           !(binding_has_ended(binding) &&
             (binding_is_due(binding) || binding_is_placed(binding))) &&
           (binding_is_deleted(binding) ||
            !lookup_binding(engine, binding->name, binding->spec.home));
}

void binding_restore(Restoring *restoring, int64_t id, const Value *saved)
{
    Engine *engine = restoring->engine;
    Binding read = usual_binding;
    read.timer.order = (uint64_t)id;
    Flags flags = {0};
    if (value_get(saved, "podGroup"))
        read.spec.workload = pod_group_restore(restoring, value_get(saved, "podGroup"));
    if (!fields_restore(restoring, saved, &binding_form, &read) ||
        !fields_restore(restoring, saved, &workload_form, &read) ||
        !fields_restore(restoring, saved, &flags_form, &flags) ||
        !fields_restore(restoring, saved, policy_form_of(&read, flags), &read))
        return;
    take_flags(&read, flags, engine->now);
    if (!saved_check(restoring, (flags.ended || !flags.deleted) && is_possible(engine, &read),
                     "it contradicts itself or the rest"))
        return;

    Binding *binding = slab_take(&engine->binding_slab, sizeof *binding);
    *binding = read;
    binding->sets = &binding->first_set;
    binding->spec.turn.time = binding->spec.arrived_at;
    binding_derive_spec(engine, binding);
    binding_register(engine, binding);
    g_hash_table_insert(restoring->bindings, saved_key(id), binding);
    engine->tally.bindings[binding->status.state] +=
        binding->status.announced && !binding_is_deleted(binding);

    binding_restore_entry(restoring, binding, binding->spec.workload);
    binding_restore_entry(restoring, binding, binding->spec.resource_binding);
    restore_adopted(restoring, binding, saved_list(restoring, saved, "adopted"));
    restore_checks(restoring, binding, saved);
    binding->schedule.eviction_tasks = items_restore(restoring, saved, "leaving", &eviction_form);
    works_restore(restoring, binding, saved);
    admission_restore(restoring, binding, saved);
}
