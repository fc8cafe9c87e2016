/* saved_bindings.c - a binding, with its checks and its shares. */
#include "admission/lifecycle.h"
#include "member/pods.h"
#include "snapshot/saved.h"
#include "state/lookup.h"
#include "workloads/deployment.h"

#include <string.h>

static const Binding usual_binding = {.replicas = 1,
                                      .first_started_at = NO_TIME,
                                      .started_at = NO_TIME,
                                      .finished_at = NO_TIME,
                                      .admitted = -1,
                                      .placed_at = NO_TIME,
                                      .retry_at = NO_TIME,
                                      .replace_at = NO_TIME,
                                      .ran_since = NO_TIME,
                                      .timer.time = NEVER,
                                      .announced = true};

static const Work usual_work = {.assigned = true, .delivered = true};

/* clang-format off */
SAVED_FORM(binding_form, Binding,
    REQUIRED("name", Binding, name, TEXT),
    REQUIRED("state", Binding, state, BINDING_STATE),
    REQUIRED("order", Binding, turn.order, COUNT),
    REQUIRED("arrivedAt", Binding, arrived_at, TIME),
    OPTIONAL("home", Binding, home, CLUSTER),
    OPTIONAL("workload", Binding, workload, OBJECT),
    OPTIONAL("resourceBinding", Binding, record, OBJECT),
    OPTIONAL("priority", Binding, turn.priority, INTEGER),
    OPTIONAL("neverPreempts", Binding, never_preempts, FLAG),
    OPTIONAL("replicas", Binding, replicas, COUNT),
    OPTIONAL("gates", Binding, gates, TEXTS),
    OPTIONAL("flavors", Binding, flavors, LABELS),
    OPTIONAL("templateHash", Binding, template_hash, TEXT),
    OPTIONAL("revision", Binding, revision, COUNT),
    OPTIONAL("podsRevision", Binding, pods_revision, COUNT),
    OPTIONAL("suspended", Binding, suspended, FLAG),
    OPTIONAL("deleted", Binding, deleted, FLAG),
    OPTIONAL("due", Binding, due, FLAG),
    OPTIONAL("fresh", Binding, fresh, FLAG),
    OPTIONAL("placed", Binding, placed, FLAG),
    OPTIONAL("tentative", Binding, tentative, FLAG),
    OPTIONAL("rolling", Binding, rolling, FLAG),
    OPTIONAL("ended", Binding, ended, FLAG),
    OPTIONAL("announced", Binding, announced, FLAG),
    OPTIONAL("interrupted", Binding, interrupted, FLAG),
    OPTIONAL("hasIdlePods", Binding, has_idle_pods, FLAG),
    OPTIONAL("outcome", Binding, outcome, BINDING_STATE),
    OPTIONAL("applied", Binding, applied, PLACEMENT),
    OPTIONAL("affinityName", Binding, affinity_name, TEXT),
    OPTIONAL("note", Binding, note, TEXT),
    OPTIONAL("admitted", Binding, admitted, INTEGER),
    OPTIONAL("admittedRequest", Binding, admitted_request, AMOUNTS),
    OPTIONAL("attempt", Binding, attempt, COUNT),
    OPTIONAL("evictions", Binding, evictions, COUNT),
    OPTIONAL("succeeded", Binding, succeeded, COUNT),
    OPTIONAL("failures", Binding, failures, COUNT),
    OPTIONAL("lastRefusal", Binding, last_refusal, TEXT),
    OPTIONAL("refusals", Binding, refusals, COUNT),
    OPTIONAL("retries", Binding, retries, COUNT),
    OPTIONAL("firstStartedAt", Binding, first_started_at, TIME),
    OPTIONAL("startedAt", Binding, started_at, TIME),
    OPTIONAL("finishedAt", Binding, finished_at, TIME),
    OPTIONAL("placedAt", Binding, placed_at, TIME),
    OPTIONAL("activeSince", Binding, active_since, TIME),
    OPTIONAL("backsOffIn", Binding, backs_off_in, CLUSTER),
    OPTIONAL("retryAt", Binding, retry_at, TIME),
    OPTIONAL("replaceAt", Binding, replace_at, TIME),
    OPTIONAL("ranSince", Binding, ran_since, TIME));
SAVED_FORM(policy_form, Binding,
    OPTIONAL("policy", Binding, policy, OBJECT));
/* One that has ended keeps its policy, whatever becomes of that. */
SAVED_FORM(last_policy_form, Binding,
    OPTIONAL("lastPolicy", Binding, policy, MANIFEST));
SAVED_FORM(work_form, Work,
    REQUIRED("cluster", Work, cluster, CLUSTER),
    OPTIONAL("assigned", Work, assigned, FLAG),
    OPTIONAL("delivered", Work, delivered, FLAG),
    OPTIONAL("windsDown", Work, winds_down, FLAG),
    OPTIONAL("replicas", Work, replicas, COUNT),
    OPTIONAL("wanted", Work, wanted, COUNT),
    OPTIONAL("succeeded", Work, succeeded, COUNT),
    OPTIONAL("spare", Work, spare, COUNT),
    OPTIONAL("nextOrdinal", Work, next_ordinal, COUNT),
    OPTIONAL("listed", Work, listed, INTEGER));
SAVED_FORM(check_form, Check,
    REQUIRED("name", Check, name, TEXT),
    REQUIRED("state", Check, state, CHECK_STATE),
    OPTIONAL("defers", Check, defers, FLAG),
    OPTIONAL("message", Check, message, TEXT),
    OPTIONAL("answerAt", Check, answer_at, TIME));
SAVED_FORM(eviction_form, GracefulEvictionTask,
    REQUIRED("cluster", GracefulEvictionTask, cluster, CLUSTER),
    OPTIONAL("until", GracefulEvictionTask, until, TIME),
    OPTIONAL("lingers", GracefulEvictionTask, lingers, FLAG));
SAVED_FORM(earlier_template_form, EarlierTemplate,
    REQUIRED("cluster", EarlierTemplate, cluster, CLUSTER),
    REQUIRED("shape", EarlierTemplate, shape, SHAPE));
SAVED_FORM(replica_set_form, ReplicaSetState,
    OPTIONAL("shape", ReplicaSetState, shape, SHAPE),
    OPTIONAL("replicas", ReplicaSetState, replicas, COUNT),
    OPTIONAL("sizedFor", ReplicaSetState, sized_for, COUNT),
    OPTIONAL("old", ReplicaSetState, is_old, FLAG));
/* clang-format on */

/* A pass leaves such a share in each member that it only looked at. */
static bool is_blank(const Work *work)
{
    return !work->assigned && !work->delivered && !work->pods.first && work->wanted == 0 &&
           work->succeeded == 0 && work->next_ordinal == 0;
}

static void save_works(Saving *saving, const Binding *binding)
{
    json_begin_list(&saving->json, "shares");
    FOR_EACH_WORK (work, binding) {
        if (is_blank(work))
            continue;
        json_begin_object(&saving->json, NULL);
        fields_save(saving, &work_form, work, &usual_work);
        const GArray *sets = rollout_sets(work);
        if (sets)
            items_save(saving, "replicaSets", &replica_set_form, sets->data, sets->len);
        pods_save(saving, work);
        json_end_object(&saving->json);
    }
    json_end_list(&saving->json);
}

static void save_adopted(Saving *saving, const GPtrArray *adopted)
{
    json_begin_list(&saving->json, "adopted");
    FOR_EACH_IN (const Entry, entry, adopted)
        json_integer(&saving->json, NULL, (int64_t)entry->stored.serial);
    json_end_list(&saving->json);
}

void binding_save(Saving *saving, const Binding *binding)
{
    record_begin(saving);
    fields_save(saving, &binding_form, binding, &usual_binding);
    fields_save(saving, binding->ended ? &last_policy_form : &policy_form, binding, NULL);
    items_save(saving, "checks", &check_form, binding->checks, binding->check_count);
    if (binding->leaving)
        items_save(saving, "leaving", &eviction_form, binding->leaving->data,
                   binding->leaving->len);
    if (binding->earlier_templates)
        items_save(saving, "earlierTemplates", &earlier_template_form,
                   binding->earlier_templates->data, binding->earlier_templates->len);
    if (binding->adopted && binding->adopted->len > 0)
        save_adopted(saving, binding->adopted);
    save_works(saving, binding);
    admission_save(saving, binding);
    record_end(saving, (Record){.type = RECORD_BINDING,
                                .id = (int64_t)binding->timer.order,
                                .binding = binding->deleted ? NULL : binding});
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
        if (!binding->adopted)
            binding->adopted = g_ptr_array_new();
        g_ptr_array_add(binding->adopted, entry);
        binding_restore_entry(restoring, binding, object);
    }
}

static void restore_replica_sets(Restoring *restoring, const Work *work, const Value *saved)
{
    g_autoptr(GArray) sets = items_restore(restoring, saved, "replicaSets", &replica_set_form);
    if (sets && saved_check(restoring, rollout_sets_are_possible(work, sets),
                            "its ReplicaSets contradict themselves"))
        rollout_put_sets(work, g_steal_pointer(&sets));
}

static void restore_works(Restoring *restoring, Binding *binding, const Value *list)
{
    VALUE_FOR_EACH (item, list) {
        Work saved = usual_work;
        saved.binding = binding;
        if (!fields_restore(restoring, item, &work_form, &saved) ||
            !saved_check(restoring, !binding_work(binding, saved.cluster),
                         "it has two shares in one member"))
            return;
        Work *work = binding_ensure_work(restoring->engine, binding, saved.cluster);
        *work = saved;
        restore_replica_sets(restoring, work, item);
        pods_restore(restoring, work, item);
    }
}

static void restore_checks(Restoring *restoring, Binding *binding, const Value *saved)
{
    GArray *checks = items_restore(restoring, saved, "checks", &check_form);
    if (!checks)
        return;
    binding->check_count = checks->len;
    binding->checks = (Check *)g_array_free(checks, FALSE);
}

static bool has_fit_objects(const Binding *binding)
{
    const Object *workload = binding->workload, *record = binding->record;
    Kind policy = binding->policy ? binding->policy->kind : KIND_PROPAGATION_POLICY;
    return (workload || (record && !binding->rolling)) &&
           (!workload || kind_is_workload(workload->kind)) &&
           (!record || record->kind == KIND_RESOURCE_BINDING) &&
           (policy == KIND_PROPAGATION_POLICY || policy == KIND_CLUSTER_PROPAGATION_POLICY);
}

static bool is_possible(const Engine *engine, const Binding *binding)
{
    Time last = binding->ended ? binding->finished_at : binding->placed ? binding->placed_at : 0;
    return has_fit_objects(binding) && strchr(binding->name, '/') && last != NEVER &&
           last != NO_TIME && binding->active_since != NEVER && binding->active_since != NO_TIME &&
           binding->refusals <= MOST_REFUSALS && binding->timer.order <= engine->births &&
           binding->turn.order <= engine->serial &&
           (binding->deleted ? binding->ended
                             : !lookup_binding(engine, binding->name, binding->home));
}

void binding_restore(Restoring *restoring, int64_t id, const Value *saved)
{
    Engine *engine = restoring->engine;
    Binding read = usual_binding;
    read.timer.order = (uint64_t)id;
    if (!fields_restore(restoring, saved, &binding_form, &read) ||
        !fields_restore(restoring, saved, read.ended ? &last_policy_form : &policy_form, &read) ||
        !saved_check(restoring, is_possible(engine, &read), "it contradicts itself or the rest"))
        return;
    Binding *binding = slab_take(&engine->binding_slab, sizeof *binding);
    *binding = read;
    binding->turn.time = binding->arrived_at;
    binding_set_policy(binding, binding->policy);
    binding_register(engine, binding);
    g_hash_table_insert(restoring->bindings, saved_key(id), binding);
    engine->tally.bindings[binding->state] += binding->announced && !binding->deleted;

    binding_restore_entry(restoring, binding, binding->workload);
    binding_restore_entry(restoring, binding, binding->record);
    restore_adopted(restoring, binding, saved_list(restoring, saved, "adopted"));
    restore_checks(restoring, binding, saved);
    binding->leaving = items_restore(restoring, saved, "leaving", &eviction_form);
    if (binding->workload)
        binding->earlier_templates =
            items_restore(restoring, saved, "earlierTemplates", &earlier_template_form);
    restore_works(restoring, binding, saved_list(restoring, saved, "shares"));
    admission_restore(restoring, binding, saved);
}
