#include "engine/adoption.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/failover.h"
#include "engine/lookup.h"
#include "engine/members.h"
#include "engine/pods.h"
#include "engine/shapes.h"
#include "manifest/fields/kind.h"
#include "util/text.h"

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
    Target target = {kind, object->owner->kind_name, object->ns, object->owner->name,
                     entry->cluster};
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
    return binding && binding->placement ? binding : NULL;
}

/* Among several members, a resident that names none is in the one that has its node. */
static Cluster *cluster_of_pod(Engine *engine, const Entry *entry, const Binding *binding)
{
    if (entry->cluster)
        return members_find(engine, entry->cluster)->cluster;
    if (binding && binding->home)
        return binding->home;
    Cluster *found = members_sole(engine);
    Sym node = ((const Workload *)entry->stored.object->spec)->resident_on;
    if (found || !node)
        return found;
    FOR_EACH_IN (Cluster, cluster, engine->clusters) {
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
    Sym node = ((const Workload *)object->spec)->resident_on;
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
    if (binding->announced || binding->placed || binding->unreviewed)
        return;
    binding->unreviewed = true;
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

static void take_pod(Engine *engine, Share *share, const Object *object)
{
    Binding *binding = share->binding;
    const Workload *spec = object->spec;
    Node *node = spec->resident_on ? cluster_find_node(share->cluster, spec->resident_on) : NULL;
    const Shape *shape = shapes_of_pod_object(engine, share, object);
    Pod *pod =
        pod_new(engine, share, node ? shape_with_gates(engine->pool, shape, (Syms){0}) : shape);
    pod->object = object;
    pod->created = virtual_time(engine, object->created);
    pod->node = node;
    size_t owner_length;
    if (binding_is_kind(binding, KIND_STATEFUL_SET))
        split_pod_name(object->name, &owner_length, &pod->ordinal);
    if (binding_is_kind(binding, KIND_DAEMON_SET)) {
        pod->node = node ? node : node_named_by(shape, share->cluster);
        pod->tied = pod->node != NULL;
    }
    if (node)
        pod->started = virtual_time(engine, spec->started);

    if (spec->phase == PHASE_SUCCEEDED) {
        pod_succeed(engine, pod);
    } else if (spec->phase == PHASE_FAILED) {
        pod_fail(engine, pod, "it had failed when it was loaded");
    } else if (node) {
        binding->ran_since = MAX(binding->ran_since, pod->started);
        pod_start(engine, pod, node);
        pod->preempted = object->deleting && spec->preempted;
        if (object->deleting)
            pod_evict(engine, pod, "it was being deleted when it was loaded");
    } else {
        binding->has_idle_pods = true;
        Node *promised = spec->nominated_to && !pod->tied && pod->state == POD_PENDING
                             ? cluster_find_node(share->cluster, spec->nominated_to)
                             : NULL;
        if (promised)
            cluster_nominate(share->cluster, pod, promised);
        pod_announce(engine, pod);
    }
    binding_stir(engine, binding);
}

/* New pods join the ReplicaSet of the present template or, failing that, the largest. */
static void take_template_hash(Binding *binding, const Object *replica_set)
{
    const Workload *spec = replica_set->spec, *owner = binding_workload(binding);
    bool is_current = owner && spec->template->spec == owner->template->spec;
    if (spec->replicas > 0 && (is_current || !binding->template_hash)) {
        binding->template_hash = labels_get(spec->template->labels, SYM_TEMPLATE_HASH);
        binding_forget_shapes(binding);
    }
}

bool adoption_take(Engine *engine, Binding *binding, Entry *entry, GPtrArray *given)
{
    const Object *object = entry->stored.object;
    if (object->kind != KIND_POD) {
        if (!binding->adopted)
            binding->adopted = g_ptr_array_new();
        g_ptr_array_add(binding->adopted, entry);
        entry->binding = binding;
        if (object->kind == KIND_REPLICA_SET && object->owner && !binding->announced)
            take_template_hash(binding, object);
        binding_touch(engine, binding);
        return true;
    }
    /* An owner's pods that have ended are not listed; a Job's status has counted them. */
    bool has_ended = ((const Workload *)object->spec)->phase >= PHASE_SUCCEEDED;
    if (object != binding->workload && (has_ended || binding->ended))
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
    take_pod(engine, binding_ensure_share(engine, binding, cluster), object);
    return true;
}

static void assign(Share *share, int32_t replicas, uint32_t position)
{
    share->assigned = true;
    share->replicas = replicas;
    share->listed = position;
}

static void take_recorded_clusters(Engine *engine, Binding *binding)
{
    const ResourceBinding *record = binding_record(binding);
    FOR_EACH (named, record->clusters) {
        Cluster *cluster = members_ensure(engine, named->cluster)->cluster;
        if (cluster->gone)
            warn(engine, "decision for an absent member", binding->record,
                 "spec.clusters: member %s is not in the input, so nothing runs there",
                 cluster->name);
        assign(binding_ensure_share(engine, binding, cluster), (int32_t)named->replicas,
               (uint32_t)(named - record->clusters.at));
    }
    FOR_EACH (task, record->evictions) {
        Time until = task->grace == NEVER ? NEVER : engine->now + task->grace;
        failover_add_task(binding, (Eviction){members_ensure(engine, task->cluster)->cluster, until,
                                              task->grace > 0});
    }
    binding->applied = record->applied;
    binding->affinity_name = record->affinity_name;
    binding->fresh = record->fresh;
}

/* Without a record, the pods and the members' copies of the workload tell what was decided. */
static void take_clusters_of_pods(Engine *engine, Binding *binding)
{
    FOR_EACH_SHARE (share, binding) {
        bool has_all = binding->share_count == 1 && !binding->placement;
        assign(share,
               has_all || binding_is_kind(binding, KIND_POD)
                   ? binding->replicas
                   : MIN(share->active, binding->replicas),
               share->cluster->id);
    }
    for (guint i = 0; binding->adopted && i < binding->adopted->len; i++) {
        const Entry *copy = binding->adopted->pdata[i];
        const Object *object = copy->stored.object;
        if (copy->cluster && !binding->home && binding_is_kind(binding, object->kind)) {
            Cluster *cluster = members_find(engine, copy->cluster)->cluster;
            assign(binding_ensure_share(engine, binding, cluster),
                   ((const Workload *)object->spec)->replicas, cluster->id);
        }
    }
    binding->applied = binding->placement;
}

/* When Karmada would look at a binding again. */
static bool is_due(const Binding *binding)
{
    if (!binding->placement)
        return binding->share_count == 0;
    int64_t replicas = 0;
    FOR_EACH_SHARE (share, binding)
        replicas += share->replicas;
    const ResourceBinding *record = binding_record(binding);
    if (record && record->ignored)
        return record->clusters.count == 0;
    bool is_workload = binding->replicas > 0 || (record && record->has_requirements);
    return binding->fresh || binding_must_leave_a_member(binding) || !is_workload ||
           replicas != binding->replicas || binding_is_duplicated(binding) ||
           placement_changed(binding->placement, binding->applied, binding->affinity_name);
}

/* Whatever its template says, it has the gates that its pods still have. */
static Syms gates_of_pods(Pool *pool, const Binding *binding)
{
    g_autoptr(GPtrArray) gates = g_ptr_array_new();
    FOR_EACH_SHARE (share, binding)
        FOR_EACH_POD (pod, share)
            FOR_EACH (gate, pod->shape->gates)
                if (!g_ptr_array_find(gates, *gate, NULL))
                    g_ptr_array_add(gates, (void *)*gate);
    g_ptr_array_sort(gates, texts_in_order);
    return (Syms)LIST_SHARE(pool, (const Sym *)gates->pdata, gates->len);
}

static void keep_pods(Engine *engine, Binding *binding)
{
    int32_t active = 0;
    FOR_EACH_SHARE (share, binding) {
        if (binding->succeeded > 0 && binding_is_kind(binding, KIND_JOB))
            share->succeeded = binding->succeeded / (int32_t)binding->share_count;
        if (!share->pods.first)
            continue;
        active += share->active;
        share->delivered = true;
        share->wanted = share->assigned ? share->replicas : share->active;
        share->spare = MAX(0, share->active - share->wanted);
    }
    if (active > 0)
        binding->gates = gates_of_pods(engine->pool, binding);
}

static bool summary_includes(const ResourceSummary *summary, const Shape *shape, int32_t replicas)
{
    FOR_EACH (entry, summary->entries) {
        int64_t each =
            entry->resource == SYM_PODS ? 1 : amounts_get(shape->summary_request, entry->resource);
        if (entry->used < amount_times(each, replicas))
            return false;
    }
    return true;
}

void adoption_end_review(Engine *engine, Binding *binding)
{
    binding->unreviewed = false;
    binding_stir(engine, binding);
    if (!binding->record || binding->gates.count > 0)
        return;
    /* The replicas that it has had are about to become pods, which must not count twice. */
    FOR_EACH (named, binding_record(binding)->clusters) {
        Member *member = members_find(engine, named->cluster);
        Cluster *cluster = member->cluster;
        if (!cluster_is_summary_only(cluster) || binding_is_paused_in(binding, cluster))
            continue;
        const Shape *shape = binding_shape_in(engine, binding, cluster);
        if (summary_includes(cluster->spec->summary, shape, (int32_t)named->replicas))
            member_presume(member, shape, named->replicas);
    }
}

void adoption_conclude(Engine *engine, Binding *binding)
{
    const Workload *spec = binding_workload(binding);
    if (binding->record)
        take_recorded_clusters(engine, binding);
    else
        take_clusters_of_pods(engine, binding);
    keep_pods(engine, binding);
    binding->due = is_due(binding);
    bool has_clusters = false;
    FOR_EACH_SHARE (share, binding)
        has_clusters |= share->assigned;
    binding->placed = has_clusters || !binding->due;
    if (binding->placed) {
        binding->placed_at = engine->now;
        binding->active_since =
            binding_is_kind(binding, KIND_JOB) ? virtual_time(engine, spec->started) : engine->now;
        binding->tentative = binding->running == 0 && binding_is_held(binding);
        binding->suspended = binding->record && binding_record(binding)->suspended;
    }

    if (spec && spec->complete)
        binding_end(engine, binding, BINDING_FINISHED, NULL);
    else if (spec && spec->has_failed)
        binding_end(engine, binding, BINDING_FAILED, "it had failed when it was loaded");
    else if (has_clusters && !binding->tentative && admission_applies(binding))
        admission_take_as_given(engine, binding);

    if (binding->due)
        g_ptr_array_add(engine->reconsidered, binding);
    else
        adoption_end_review(engine, binding);
}
