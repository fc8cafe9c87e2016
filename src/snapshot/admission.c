/* admission.c - the quota and the room that a binding holds, and whom it counts on.
 * A tie between two bindings is saved with the one that reserves, as only that one changes. */
#include "admission/part_release.h"
#include "admission/parts.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "document/doc.h"
#include "document/limits.h"
#include "member/reserved_room.h"
#include "snapshot/saved.h"
#include "state/binding_groups.h"
#include "state/bindings.h"

typedef struct {
    Cluster *cluster;
    Sym node;
    const Shape *shape;
    Time since;
    uint32_t set;
} Room;

typedef struct {
    uint64_t binding, serial;
    Cluster *cluster;
    bool shared; /* its room goes to another reservation */
} Awaited;

typedef struct {
    QuotaJob job;
    SetAmounts requests;
} SavedJob;

static const SetAdmission not_admitted = {.count = -1};

/* clang-format off */
SAVED_FORM(grant_form, SetAdmission,
    OPTIONAL("admitted", SetAdmission, count, INTEGER),
    OPTIONAL("admittedRequest", SetAdmission, largest_request, AMOUNTS));
SAVED_FORM(job_form, SavedJob,
    REQUIRED("clusterQueue", SavedJob, job.cluster_queue, TEXT),
    REQUIRED("reservation", SavedJob, job.reserved_order, COUNT),
    OPTIONAL("localQueue", SavedJob, job.local_queue, TEXT),
    OPTIONAL("request", SavedJob, requests, SET_AMOUNTS),
    OPTIONAL("flavors", SavedJob, job.flavors, FLAVORS),
    OPTIONAL("requiredFlavors", SavedJob, job.required, FLAVORS),
    OPTIONAL("priority", SavedJob, job.priority, INTEGER),
    OPTIONAL("part", SavedJob, job.part, COUNT),
    OPTIONAL("leaving", SavedJob, job.evicted, FLAG));
SAVED_FORM(reservation_form, Reservation,
    REQUIRED("since", Reservation, since, TIME),
    REQUIRED("chargedUntil", Reservation, charged_until, TIME),
    OPTIONAL("affinityName", Reservation, affinity_name, TEXT),
    OPTIONAL("evicted", Reservation, evicted, COUNT),
    OPTIONAL("evicting", Reservation, evicting, FLAG),
    OPTIONAL("admits", Reservation, admits, FLAG),
    OPTIONAL("broken", Reservation, broken, FLAG));
SAVED_FORM(assignment_form, Assignment,
    REQUIRED("cluster", Assignment, cluster, CLUSTER),
    REQUIRED("replicas", Assignment, replicas, COUNT));
SAVED_FORM(room_form, Room,
    REQUIRED("cluster", Room, cluster, CLUSTER),
    OPTIONAL("node", Room, node, TEXT),
    REQUIRED("shape", Room, shape, SHAPE),
    REQUIRED("since", Room, since, TIME),
    OPTIONAL("set", Room, set, COUNT));
SAVED_FORM(awaited_form, Awaited,
    REQUIRED("binding", Awaited, binding, COUNT),
    REQUIRED("cluster", Awaited, cluster, CLUSTER),
    REQUIRED("serial", Awaited, serial, COUNT),
    OPTIONAL("shared", Awaited, shared, FLAG));
/* clang-format on */

static void save_job(Saving *saving, const char *key, const QuotaJob *job)
{
    if (!job || !job->holds)
        return;
    Amounts requests[MOST_POD_SETS];
    for (size_t set = 0; set < job->sets.count; set++)
        requests[set] = job->sets.at[set].request;
    json_begin_object(&saving->json, key);
    fields_save(saving, &job_form, &(SavedJob){*job, {requests, job->sets.count}}, NULL);
    json_end_object(&saving->json);
}

static void save_room(Saving *saving, const GPtrArray *pods)
{
    Room *all = ARENA_NEW(saving->arena, Room, pods->len), *room = all;
    FOR_EACH_IN (const Pod, pod, pods)
        *room++ = (Room){pod->work->cluster, pod->node ? pod->node->object->name : NULL, pod->shape,
                         pod->created, pod->set};
    items_save(saving, "room", &room_form, all, pods->len);
}

static void save_awaited(Saving *saving, const Reservation *reservation)
{
    Awaited *all = ARENA_NEW(saving->arena, Awaited, reservation->awaited->len), *awaited = all;
    FOR_EACH_IN (const Pod, pod, reservation->awaited)
        *awaited++ = (Awaited){pod->work->binding->timer.order, pod->timer.order,
                               pod->work->cluster, pod->reservation != reservation};
    items_save(saving, "awaited", &awaited_form, all, reservation->awaited->len);
}

static void save_victims(Saving *saving, const Binding *binding)
{
    JsonWriter *json = &saving->json;
    json_begin_list(json, "victims");
    FOR_EACH_IN (const Binding, victim, binding->admission.reservation->victims)
        json_integer(json, NULL, (int64_t)victim->timer.order);
    json_end_list(json);
    if (!binding->admission.quota_asked)
        return;
    json_begin_list(json, "shrunk");
    FOR_EACH_IN (const Binding, victim, binding->admission.reservation->victims)
        if (victim->admission.claimed_by != binding)
            json_integer(json, NULL, (int64_t)victim->timer.order);
    json_end_list(json);
    g_autoptr(GPtrArray) claimed = quota_claimed(binding->admission.quota_asked);
    json_begin_list(json, "quotaClaims");
    FOR_EACH_IN (const QuotaJob, job, claimed)
        json_integer(json, NULL, (int64_t)job->reserved_order);
    json_end_list(json);
}

static void save_grant(Saving *saving, const Binding *binding)
{
    if (binding->admission.grant != GRANT_ADMITTED)
        return;
    fields_save(saving, &grant_form, &binding->sets[0].admission, &not_admitted);
    SetAdmission further[MOST_POD_SETS];
    for (unsigned set = 1; set < binding->set_count; set++)
        further[set - 1] = binding->sets[set].admission;
    items_save(saving, "furtherSets", &grant_form, further, binding->set_count - 1);
}

/* One that holds nothing decides anew whether it goes in parts. */
static void save_parts(Saving *saving, const Binding *binding)
{
    const Admission *admission = &binding->admission;
    if (!admission->parts || (admission->grant == GRANT_NONE && !admission->reservation))
        return;
    json_begin_list(&saving->json, "parts");
    FOR_EACH_PART (part, binding)
        save_job(saving, NULL, part);
    json_end_list(&saving->json);
    if (admission->reservation && admission->quota_asked)
        json_integer(&saving->json, "partsAsked", admission->parts->asked);
}

void admission_save(Saving *saving, const Binding *binding)
{
    const Reservation *reservation = binding->admission.reservation;
    save_grant(saving, binding);
    save_job(saving, "quota", binding->admission.quota_held);
    save_parts(saving, binding);
    if (!reservation)
        return;
    json_begin_object(&saving->json, "reservation");
    fields_save(saving, &reservation_form, reservation, NULL);
    items_save(saving, "clusters", &assignment_form, reservation->assignments->data,
               reservation->assignments->len);
    save_job(saving, "quota", binding->admission.quota_asked);
    save_room(saving, reservation->room);
    save_awaited(saving, reservation);
    save_victims(saving, binding);
    json_end_object(&saving->json);
}

static QuotaJob *restore_job(Restoring *restoring, Binding *binding, const Value *saved)
{
    Engine *engine = restoring->engine;
    SavedJob read = {0};
    const QuotaJob *was = &read.job;
    if (!saved || !fields_restore(restoring, saved, &job_form, &read) ||
        !saved_check(restoring,
                     !g_hash_table_contains(restoring->holders, saved_key(was->reserved_order)),
                     "its quota is another's"))
        return NULL;
    Amounts requests[MOST_POD_SETS];
    FOR_EACH_SET (set, binding)
        requests[set] = amounts_of_set(read.requests, set);
    /* A job's rules are those of the pods before its own flavors were added. */
    QuotaJob *job = quota_job_new(engine, binding, requests, was->required);
    job->local_queue = was->local_queue;
    job->priority = was->priority;
    job->part = was->part;
    quota_reserve(engine->admission.quota, job, was->cluster_queue, was->flavors,
                  was->reserved_order);
    if (was->evicted)
        quota_mark_evicted(engine->admission.quota, job);
    g_hash_table_insert(restoring->holders, saved_key(was->reserved_order), job);
    return job;
}

static void restore_room(Restoring *restoring, Reservation *reservation, const Value *saved)
{
    g_autoptr(GArray) all = items_restore(restoring, saved, "room", &room_form);
    for (guint i = 0; all && i < all->len; i++) {
        const Room *room = &g_array_index(all, Room, i);
        Node *node = node_named(restoring, room->cluster, room->node);
        if (!saved_check(restoring, room->set < reservation->binding->set_count,
                         "it has room for a pod set that it lacks"))
            return;
        Pod *pod = room_new(room->cluster, node, room->shape, room->set, room->since);
        cluster_unbind(room->cluster, pod);
        room_set_work(pod,
                      binding_ensure_work(restoring->engine, reservation->binding, room->cluster));
        room_bind(pod, reservation);
        g_ptr_array_add(reservation->room, pod);
    }
}

static void restore_grant(Restoring *restoring, Binding *binding, const Value *saved)
{
    SetAdmission first = not_admitted;
    fields_restore(restoring, saved, &grant_form, &first);
    const QuotaJob *held = admission_holder(binding);
    bool is_evicted = held && held->evicted && !(binding->admission.parts && first.count >= 0);
    if (!saved_check(restoring, !held || is_evicted == (first.count < 0),
                     "its quota and its grant disagree") ||
        first.count < 0) {
        binding->admission.grant = is_evicted ? GRANT_EVICTED : GRANT_NONE;
        return;
    }
    binding->admission.grant = GRANT_ADMITTED;
    binding->sets[0].admission = first;
    g_autoptr(GArray) further = items_restore(restoring, saved, "furtherSets", &grant_form);
    for (unsigned set = 1; further && set <= further->len && set < binding->set_count; set++)
        binding->sets[set].admission = g_array_index(further, SetAdmission, set - 1);
}

static void restore_parts(Restoring *restoring, Binding *binding, const Value *saved)
{
    const Value *list = saved_list(restoring, saved, "parts");
    if (!list ||
        !saved_check(restoring, binding_grouping(binding)->group.count == binding->set_count,
                     "it has parts, and no groups"))
        return;
    parts_ensure(binding);
    binding->admission.parts->asked = (int32_t)CLAMP(integer_at(saved, "partsAsked"), 1, MOST_PODS);
    VALUE_FOR_EACH (item, list) {
        QuotaJob *job = restore_job(restoring, binding, item);
        if (job &&
            saved_check(restoring, job->part < MOST_PODS && !binding_part(binding, job->part),
                        "it has a part that it cannot have"))
            parts_put(binding, job);
        else
            quota_job_drop(restoring->engine, &job);
    }
}

void admission_restore(Restoring *restoring, Binding *binding, const Value *saved)
{
    binding->admission.quota_held = restore_job(restoring, binding, value_get(saved, "quota"));
    restore_parts(restoring, binding, saved);
    restore_grant(restoring, binding, saved);
    saved = value_get(saved, "reservation");
    bool fits_state =
        saved ? !binding_has_ended(binding) && binding->admission.request == REQUEST_NONE
              : binding_is_deleted(binding) || binding->status.state != BINDING_ADMITTING;
    if (!saved_check(restoring, fits_state, "its reservation and its state disagree") || !saved)
        return;
    request_set_phase(binding, REQUEST_QUEUED);
    Reservation *reservation = reservation_new(restoring->engine, binding);
    fields_restore(restoring, saved, &reservation_form, reservation);
    g_autoptr(GArray) assignments = items_restore(restoring, saved, "clusters", &assignment_form);
    if (assignments)
        g_array_append_vals(reservation->assignments, assignments->data, assignments->len);
    binding->admission.quota_asked = restore_job(restoring, binding, value_get(saved, "quota"));
    restore_room(restoring, reservation, saved);
    Promise promise = {binding, value_copy(restoring->kept, saved)};
    g_array_append_val(restoring->promises, promise);
}

static void *numbered_in(GHashTable *table, const Value *saved)
{
    int64_t number;
    return value_integer(saved, &number) ? g_hash_table_lookup(table, saved_key(number)) : NULL;
}

static void restore_victims(Restoring *restoring, Binding *binding, const Value *saved)
{
    const Value *shrunk = saved_list(restoring, saved, "shrunk");
    const Value *next_shrunk = shrunk ? shrunk->first : NULL;
    VALUE_FOR_EACH (id, saved_list(restoring, saved, "victims")) {
        Binding *victim = numbered_in(restoring->bindings, id);
        bool is_whole = !next_shrunk || !value_equal(next_shrunk, id);
        next_shrunk = is_whole ? next_shrunk : next_shrunk->next;
        if (!victim || victim == binding ||
            (is_whole ? victim->admission.claimed_by != NULL
                      : !parts_are_claimed(victim, binding)) ||
            binding_has_ended(victim)) {
            saved_check(restoring, false, "%s has a victim that it cannot have", binding->name);
            return;
        }
        if (is_whole)
            victim->admission.claimed_by = binding;
        g_ptr_array_add(binding->admission.reservation->victims, victim);
    }
}

/* A job that has given its quota back has ended the claims on it, without a word to their makers.
 */
static void restore_claims(Restoring *restoring, QuotaJob *holder, const Value *list)
{
    VALUE_FOR_EACH (number, list) {
        QuotaJob *victim = numbered_in(restoring->holders, number);
        if (holder && victim && victim != holder)
            quota_claim(restoring->engine->admission.quota, victim, holder);
    }
}

/* Pods are listed oldest first, so the search goes on from the one that was found before. */
static Pod *find_pod(const Restoring *restoring, const Awaited *awaited, const Pod *previous)
{
    const Binding *binding = g_hash_table_lookup(restoring->bindings, saved_key(awaited->binding));
    const Work *work = binding ? binding_work(binding, awaited->cluster) : NULL;
    if (!work)
        return NULL;
    Pod *next = previous ? LINK_ITEM(previous->in_work.next, Pod, in_work) : NULL;
    if (next && next->work == work && next->timer.order == awaited->serial)
        return next;
    FOR_EACH_POD (pod, work)
        if (pod->timer.order == awaited->serial)
            return pod;
    return NULL;
}

static void restore_awaited(Restoring *restoring, Reservation *reservation, const Value *saved)
{
    g_autoptr(GArray) all = items_restore(restoring, saved, "awaited", &awaited_form);
    Pod *pod = NULL;
    for (guint i = 0; all && i < all->len; i++) {
        const Awaited *awaited = &g_array_index(all, Awaited, i);
        pod = find_pod(restoring, awaited, pod);
        if (!pod || !pod->bound || (pod->reservation && !awaited->shared)) {
            saved_check(restoring, false, "%s waits for a pod that it cannot wait for",
                        reservation->binding->name);
            return;
        }
        if (!awaited->shared)
            pod_set_reservation(pod, reservation);
        pod_mark_awaited(pod, reservation);
        g_ptr_array_add(reservation->awaited, pod);
    }
}

void promises_finish(Restoring *restoring)
{
    for (guint i = 0; i < restoring->promises->len; i++) {
        const Promise *promise = &g_array_index(restoring->promises, Promise, i);
        Binding *binding = promise->binding;
        restore_claims(restoring, binding->admission.quota_asked,
                       saved_list(restoring, promise->saved, "quotaClaims"));
        restore_victims(restoring, binding, promise->saved);
        restore_awaited(restoring, binding->admission.reservation, promise->saved);
    }
}
