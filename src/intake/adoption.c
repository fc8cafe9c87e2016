#include "intake/adoption.h"

#include "admission/grant.h"
#include "admission/lifecycle.h"
#include "intake/owners.h"
#include "intake/pod_identity.h"
#include "intake/revisions.h"
#include "manifest/kueue/pod_group.h"
#include "member/members.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "propagation/dispatch.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/lookup.h"
#include "state/status.h"
#include "templates/shapes.h"
#include "util/text.h"
#include "workloads/back_off.h"
#include "workloads/progress.h"

/* Among several members, a resident that names none is in the one that has its node. */
static Cluster *cluster_of_pod(Engine *engine, const Entry *entry, const Binding *binding)
{
    if (entry->cluster)
        return members_find(engine, entry->cluster)->cluster;
    if (binding && binding->spec.home)
        return binding->spec.home;
    Cluster *found = members_sole(engine);
    Sym node = ((const WorkloadSpec *)entry->stored.object->spec)->resident_on;
    if (found || !node)
        return found;
    FOR_EACH_IN (Cluster, cluster, engine->fleet.clusters) {
        if (!cluster_find_node(cluster, node))
            continue;
        if (found)
            warn(engine, "resident of several members", entry->stored.object,
                 "it names no member, and both %s and %s have a node %s: it is put in the first",
                 found->name, cluster->name, node);
        else
            found = cluster;
    }
    return found;
}

static bool accepts(Engine *engine, const Object *object, const Cluster *cluster)
{
    Sym node = ((const WorkloadSpec *)object->spec)->resident_on;
    if (!node)
        return !object->deleting;
    if (cluster && cluster_find_node(cluster, node))
        return true;
    warn(engine, "resident of an absent node", object,
         "spec.nodeName: skipped, as node %s is not in the input", node);
    return false;
}

bool adoption_accepts_pod(Engine *engine, const Entry *entry)
{
    return accepts(engine, entry->stored.object, cluster_of_pod(engine, entry, NULL));
}

void adoption_note(Binding *binding, GPtrArray *given)
{
    if (binding->status.announced || binding_is_placed(binding) ||
        binding->life.phase != LIFE_ACTIVE)
        return;
    binding_mark_loaded(binding);
    g_ptr_array_add(given, binding);
}

static Time virtual_time(const Engine *engine, Time timestamp)
{
    return engine->loading && timestamp != NO_TIME ? timestamp - engine->epoch : engine->now;
}

/* A DaemonSet names the node of a waiting pod in its affinity. */
static Node *node_named_by(const Shape *shape, const Cluster *cluster)
{
    FOR_EACH (term, shape->rules->affinity.required)
        FOR_EACH (field, term->fields)
            if (field->op == OPERATOR_IN && field->values.count == 1)
                return cluster_find_node(cluster, field->values.at[0]);
    return NULL;
}

/* A pod that runs and is not ready has a fault of its own, unless its node has fallen silent. */
static Time loaded_ready_at(const Engine *engine, const Pod *pod, const WorkloadSpec *spec)
{
    if (!spec->unready || node_is_down(pod->node))
        return pod_ready_after(pod) == NEVER ? pod->started
                                             : lesser(pod_ready_at(pod, pod->started), engine->now);
    return spec->phase == PHASE_PENDING && !engine->loading ? pod_ready_at(pod, engine->now)
                                                            : NEVER;
}

void adoption_start_pods(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work_counts(work).ready < work_counts(work).bound)
            FOR_EACH_POD (pod, work)
                if (pod_was_loaded_starting(pod))
                    pod_follow_ready_after(engine, pod);
}

/* Where replacements wait for the exit, a Job has yet to count the failure. */
static void take_as_terminating(Engine *engine, Pod *pod, const WorkloadSpec *spec)
{
    static const char why[] = "it was being deleted when it was loaded";
    if (spec->preempted)
        pod_mark_preempted(pod);
    if (spec->uncounted && workload_awaits_exits(pod->work->binding))
        pod_delete(engine, pod, why, spec->disrupted ? FAILURE_DISRUPTS : 0);
    else
        pod_evict(engine, pod, why);
}

static void take_pod(Engine *engine, Work *work, const Object *object)
{
    Binding *binding = work->binding;
    const WorkloadSpec *spec = object->spec;
    Node *node = spec->resident_on ? cluster_find_node(work->cluster, spec->resident_on) : NULL;
    uint8_t set = set_of_adopted_pod(work, object);
    const Shape *shape = shapes_of_pod_object(engine, work, set, object);
    PodOrigin origin = {.work = work,
                        .shape = node ? shape_with_gates(engine->pool, shape, (Syms){0}) : shape,
                        .object = object,
                        .node = node,
                        .created = virtual_time(engine, object->created),
                        .started = node ? virtual_time(engine, spec->started) : NO_TIME,
                        .ordinal = ordinal_of_adopted_pod(binding, set, object),
                        .set = set};
    if (binding->spec.ops->per_node) {
        origin.node = node ? node : node_named_by(shape, work->cluster);
        origin.tied = origin.node != NULL;
    }
    Pod *pod = pod_new(engine, &origin);

    if (spec->phase == PHASE_SUCCEEDED) {
        pod_succeed(engine, pod);
    } else if (spec->phase == PHASE_FAILED) {
        pod_fail(engine, pod, "it had failed when it was loaded");
    } else if (node) {
        binding_note_run(binding, pod->started);
        pod_take_as_started(engine, pod, node, loaded_ready_at(engine, pod, spec));
        if (object->deleting)
            take_as_terminating(engine, pod, spec);
    } else {
        pod_leave_idle(pod);
        Node *promised = spec->nominated_to && !pod->tied && pod->state == POD_PENDING
                             ? cluster_find_node(work->cluster, spec->nominated_to)
                             : NULL;
        if (promised)
            pod_take_as_nominated(engine, pod, promised);
        pod_announce(engine, pod);
    }
    binding_enqueue(engine, binding, 0);
}

/* An owner's pods that have ended are not listed; a Job's status has counted them. Those that Kueue
 * has yet to admit are made when berth admits their owner. */
static bool is_left_out(const Binding *owner, const Object *pod)
{
    const WorkloadSpec *spec = pod->spec;
    FOR_EACH (gate, spec->template->gates)
        if (gate_is_kueues(*gate) && !spec->resident_on && admission_applies(owner))
            return true;
    return spec->phase >= PHASE_SUCCEEDED || binding_has_ended(owner);
}

bool adoption_take(Engine *engine, Binding *binding, Entry *entry, GPtrArray *given)
{
    const Object *object = entry->stored.object;
    if (object->kind != KIND_POD) {
        if (!binding->spec.adopted)
            binding->spec.adopted = g_ptr_array_new();
        g_ptr_array_add(binding->spec.adopted, entry);
        entry->binding = binding;
        if (object->kind == KIND_REPLICA_SET && object->owner && !binding->status.announced)
            revisions_take_replica_set(binding, object);
        binding_mark_changed(engine, binding);
        return true;
    }
    entry->binding = binding;
    if (object != binding->spec.workload && !binding->spec.roster && is_left_out(binding, object))
        return false;
    Cluster *cluster = cluster_of_pod(engine, entry, binding);
    if (!accepts(engine, object, cluster))
        return false;
    if (!cluster) {
        warn(engine, "pod of no member", object,
             "skipped: it names no member, and there are several");
        return false;
    }
    adoption_note(binding, given);
    take_pod(engine, binding_ensure_work(engine, binding, cluster), object);
    return true;
}

/* The entry is a pod or a Job beneath an operator's gang, and stands for so many pods. */
static void take_successes(Engine *engine, const Entry *entry, int32_t count)
{
    const Binding *binding = entry->binding;
    if (!binding || !binding_is_loaded(binding) || !binding_grouping(binding)->gang ||
        binding->spec.workload->kind != KIND_WORKLOAD)
        return;
    const Cluster *cluster = cluster_of_pod(engine, entry, binding);
    Work *work = cluster ? binding_work(binding, cluster) : NULL;
    if (!work)
        return;
    unsigned set = set_of_adopted_pod(work, entry->stored.object);
    for (int32_t i = 0; i < count; i++)
        work_take_success(work, set);
}

/* The status of a Job counts its pods, even those that have since been collected. */
static bool has_counted_successes(const Entry *owner)
{
    const Object *job = owner ? owner->stored.object : NULL;
    return job && job->kind == KIND_JOB && ((const WorkloadSpec *)job->spec)->succeeded > 0;
}

void adoption_count_skipped(Engine *engine, const Entry *entry)
{
    if (((const WorkloadSpec *)entry->stored.object->spec)->phase == PHASE_SUCCEEDED &&
        !has_counted_successes(owners_find(engine, entry)))
        take_successes(engine, entry, 1);
}

/* Of the pods that a Job runs at once, those that it no longer needs. */
static int32_t places_done(const WorkloadSpec *job)
{
    int32_t completions = job->completions < 0 ? job->replicas : job->completions;
    int32_t left = job->complete ? 0 : MAX(0, completions - job->succeeded);
    return MIN(job->replicas, completions) - MIN(job->replicas, left);
}

static void take_successes_of_jobs(Engine *engine, const Binding *binding)
{
    if (binding->spec.adopted)
        FOR_EACH_IN (const Entry, entry, binding->spec.adopted)
            if (has_counted_successes(entry))
                take_successes(engine, entry, places_done(entry->stored.object->spec));
}

/* Whatever its template says, it has the gates that its pods still have. */
static Syms gates_of_pods(Pool *pool, const Binding *binding)
{
    g_autoptr(GPtrArray) gates = g_ptr_array_new();
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            FOR_EACH (gate, pod->shape->gates)
                if (!g_ptr_array_find(gates, *gate, NULL))
                    g_ptr_array_add(gates, (void *)*gate);
    g_ptr_array_sort(gates, texts_in_order);
    return (Syms)LIST_SHARE(pool, (const Sym *)gates->pdata, gates->len);
}

static void keep_pods(Engine *engine, Binding *binding)
{
    int32_t active = 0;
    FOR_EACH_WORK (work, binding) {
        if (work->pods.first)
            work_take_as_given(engine, work);
        workload_keep_loaded_pods(work);
        active += work_counts(work).active;
    }
    if (active > 0)
        binding->spec.gates = gates_of_pods(engine->pool, binding);
}

void adoption_conclude(Engine *engine, Binding *binding)
{
    const WorkloadSpec *spec = binding_workload(binding);
    take_successes_of_jobs(engine, binding);
    schedule_take_targets(engine, binding);
    keep_pods(engine, binding);
    /* A LeaderWorkerSet's leader NAME-2 is of group 2, and need not be pod 2 of its set. */
    binding->spec.names_sole_set = binding_grouping(binding)->group.count == 1;
    revisions_resume_rollouts(engine, binding);
    back_off_share_loaded_failures(binding);
    schedule_take_as_given(
        engine, binding,
        binding->spec.ops->runs_to_completion ? virtual_time(engine, spec->started) : engine->now);
    if (binding_is_placed(binding) || binding->schedule.eviction_tasks)
        binding->spec.suspended =
            binding->spec.resource_binding && binding_resource(binding)->suspended;

    if (spec && spec->complete)
        binding_end(engine, binding, BINDING_FINISHED, NULL);
    else if (spec && spec->has_failed)
        binding_end(engine, binding, BINDING_FAILED, "it had failed when it was loaded");
    else if (binding->schedule.phase == SCHEDULE_ASSIGNED && binding_has_targets(binding) &&
             admission_applies(binding))
        grant_take_as_given(engine, binding);

    if (binding_is_due(binding))
        g_ptr_array_add(engine->reconsidered, binding);
    else if (binding_is_loaded(binding))
        binding_activate(engine, binding);
}
