#include "intake/adoption.h"

#include "admission/grant.h"
#include "admission/lifecycle.h"
#include "intake/revisions.h"
#include "manifest/fields/kind.h"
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

#include <string.h>

/* KIND_OTHER unless it is a kind that can adopt the object. */
static Kind kind_of_owner(const Object *object)
{
    const KindInfo *info = object->owner ? kind_named(object->owner->kind_name, NULL) : NULL;
    Kind kind = info ? info->kind : KIND_OTHER;
    bool can_own = object->kind == KIND_POD
                       ? kind != KIND_POD && kind_is_workload(kind)
                       : object->kind == KIND_REPLICA_SET && kind == KIND_DEPLOYMENT;
    return can_own ? kind : KIND_OTHER;
}

bool is_part_of_workload(const Object *object)
{
    return kind_of_owner(object) != KIND_OTHER;
}

/* A dump of Deployments and pods, without ReplicaSets, would count twice in silence. */
static void warn_of_missing_link(Engine *engine, const Object *pod, Sym cluster)
{
    const char *set = pod->owner->name, *dash = strrchr(set, '-');
    Sym name = dash ? pool_sym_sized(engine->pool, set, (size_t)(dash - set)) : NULL;
    if (name && catalog_lookup(&engine->catalog, KIND_DEPLOYMENT, pod->ns, name, cluster))
        warn(engine, "pod without its ReplicaSet", pod,
             "its ReplicaSet %s is not in the input, so it stands alone and Deployment %s makes "
             "another; dump replicasets too",
             set, name);
}

static Binding *binding_of_owner(Engine *engine, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Kind kind = kind_of_owner(object);
    if (kind == KIND_OTHER)
        return NULL;
    Target target = owner_target(object, kind, entry->cluster);
    const Entry *owner = catalog_find(&engine->catalog, &target);
    target.cluster = NULL;
    owner = owner ? owner : lookup_entry(engine, NULL, &target, NULL);
    bool is_elsewhere =
        owner && owner->cluster && entry->cluster && owner->cluster != entry->cluster;
    if (owner && !is_elsewhere)
        return owner->binding;
    if (kind == KIND_REPLICA_SET)
        warn_of_missing_link(engine, object, entry->cluster);
    return NULL;
}

Binding *adoption_owner_of(Engine *engine, const Entry *entry)
{
    const Object *object = entry->stored.object;
    Binding *binding = binding_of_owner(engine, entry);
    if (binding || !entry->cluster || !engine->loading || !object->uid)
        return binding;
    binding = lookup_binding(engine, lookup_binding_name(engine->pool, object), NULL);
    return binding && binding->spec.placement ? binding : NULL;
}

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

/* The set whose template has the most labels, of those whose labels the pod has; else the first. */
static uint8_t set_of_pod(const Binding *binding, const Object *pod)
{
    uint8_t best = 0;
    size_t most = 0;
    for (uint8_t set = 0; binding->set_count > 1 && set < binding->set_count; set++) {
        Labels labels = workload_pod_set(binding->spec.workload->spec, set).template->labels;
        bool has_all = true;
        FOR_EACH (label, labels)
            has_all &= labels_get(pod->labels, label->key) == label->value;
        if (has_all && labels.count > most) {
            best = set;
            most = labels.count;
        }
    }
    return best;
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
    uint8_t set = set_of_pod(binding, object);
    const Shape *shape = shapes_of_pod_object(engine, work, set, object);
    PodOrigin origin = {.work = work,
                        .shape = node ? shape_with_gates(engine->pool, shape, (Syms){0}) : shape,
                        .object = object,
                        .node = node,
                        .created = virtual_time(engine, object->created),
                        .started = node ? virtual_time(engine, spec->started) : NO_TIME,
                        .set = set};
    size_t owner_length;
    if (binding->spec.ops->has_stable_names)
        split_pod_name(object->name, &owner_length, &origin.ordinal);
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
    /* An owner's pods that have ended are not listed; a Job's status has counted them. */
    bool has_ended = ((const WorkloadSpec *)object->spec)->phase >= PHASE_SUCCEEDED;
    if (object != binding->spec.workload && (has_ended || binding_has_ended(binding)))
        return false;
    Cluster *cluster = cluster_of_pod(engine, entry, binding);
    if (!accepts(engine, object, cluster))
        return false;
    if (!cluster) {
        warn(engine, "pod of no member", object,
             "skipped: it names no member, and there are several");
        return false;
    }
    entry->binding = binding;
    adoption_note(binding, given);
    take_pod(engine, binding_ensure_work(engine, binding, cluster), object);
    return true;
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
    schedule_take_targets(engine, binding);
    keep_pods(engine, binding);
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
