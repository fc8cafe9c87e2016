#include "intake/revisions.h"

#include "member/pods.h"
#include "templates/shapes.h"
#include "workloads/update.h"

static Sym hash_label_of(const Object *replica_set)
{
    return labels_get(((const WorkloadSpec *)replica_set->spec)->template->labels,
                      SYM_TEMPLATE_HASH);
}

static void set_template_hash(Binding *binding, Sym hash)
{
    binding->spec.template_hash = hash;
    binding_forget_shapes(binding);
}

void revisions_take_replica_set(Binding *binding, const Object *replica_set)
{
    const WorkloadSpec *spec = replica_set->spec, *owner = binding_workload(binding);
    bool is_current = owner && spec->template->spec == owner->template->spec;
    if (spec->replicas > 0 && (is_current || !binding->spec.template_hash))
        set_template_hash(binding, hash_label_of(replica_set));
}

#define FOR_EACH_ADOPTED(entry, work, wanted)                                                      \
    FOR_EACH_IN (const Entry, entry, (work)->binding->spec.adopted)                                \
        if (entry->stored.object->kind == (wanted) &&                                              \
            (!entry->cluster || entry->cluster == (work)->cluster->name))

/* The workload as the member has it. Without a dump of that, overrides may have made it differ. */
static const WorkloadSpec *spec_in_member(const Work *work, bool *is_exact)
{
    const Binding *binding = work->binding;
    *is_exact = true;
    if (binding->spec.adopted)
        FOR_EACH_ADOPTED (entry, work, binding->spec.workload->kind)
            return entry->stored.object->spec;
    *is_exact = !binding->spec.placement;
    return binding_workload(binding);
}

static bool has_rollouts_hash(const WorkloadSpec *replica_set, Sym hash)
{
    FOR_EACH (label, replica_set->template->labels)
        if (label->value == hash && g_str_equal(label->key, "rollouts-pod-template-hash"))
            return true;
    return false;
}

/* The same template is best, then one that differs only in what berth does not read. A Rollout's
 * lacks the defaults that its ReplicaSet's has, but its status may name the present one. */
static int likeness(const Work *work, const WorkloadSpec *replica_set, const WorkloadSpec *owner)
{
    bool is_rollout = work->binding->spec.workload->kind == KIND_WORKLOAD;
    if (is_rollout && owner->revision)
        return has_rollouts_hash(replica_set, owner->revision);
    if (replica_set->revision == owner->template->hash)
        return 2;
    return (is_rollout || !owner->paused) && replica_set->template->spec == owner->template->spec;
}

/* This follows FindNewReplicaSet. If it has yet to be made, every pod is outdated. */
static void mark_by_replica_sets(Work *work, const WorkloadSpec *owner, bool is_exact)
{
    const Object *newest = NULL;
    FOR_EACH_ADOPTED (entry, work, KIND_REPLICA_SET) {
        const WorkloadSpec *next = entry->stored.object->spec, *best = newest ? newest->spec : NULL;
        int gain = best ? likeness(work, next, owner) - likeness(work, best, owner) : 1;
        if (gain > 0 || (gain == 0 && (next->revision_number != best->revision_number
                                           ? next->revision_number > best->revision_number
                                           : next->replicas > best->replicas)))
            newest = entry->stored.object;
    }
    if (!newest)
        return;
    if (is_exact && likeness(work, newest->spec, owner) == 0)
        newest = NULL;
    bool any = false;
    FOR_EACH_POD (pod, work) {
        const Owner *set = pod->object ? pod->object->owner : NULL;
        bool is_outdated = set && g_str_equal(set->kind_name, "ReplicaSet") &&
                           (!newest || set->name != newest->name);
        pod_set_outdated(pod, is_outdated);
        any |= is_outdated;
    }
    if (any)
        set_template_hash(work->binding, newest ? hash_label_of(newest) : NULL);
}

/* Each StatefulSet of a LeaderWorkerSet has revisions of its own. */
static Sym revision_of(const Pod *pod)
{
    if (binding_grouping(pod->work->binding)->group.count > 0) {
        FOR_EACH (label, pod->shape->labels)
            if (g_str_equal(label->key, "leaderworkerset.sigs.k8s.io/template-revision-hash"))
                return label->value;
        return NULL;
    }
    return labels_get(pod->shape->labels, SYM_REVISION_HASH);
}

static bool is_like(const Shape *shape, const Shape *template)
{
    return shape->request.at == template->request.at &&
           shape->rules->images.at == template->rules->images.at;
}

/* With no status to name it: that of the newest pod, among those that look like the template. */
static Sym likeliest_revision(Engine *engine, const Work *work)
{
    const Shape *template = work_shape(engine, work, 0);
    const Pod *best = NULL;
    FOR_EACH_POD (pod, work) {
        int gain = best ? is_like(pod->shape, template) - is_like(best->shape, template) : 1;
        if (revision_of(pod) && (gain > 0 || (gain == 0 && pod->created >= best->created)))
            best = pod;
    }
    return best ? revision_of(best) : NULL;
}

static void mark_by_revisions(Engine *engine, Work *work, const WorkloadSpec *owner, bool is_exact)
{
    Sym present = is_exact && owner->revision ? owner->revision : likeliest_revision(engine, work);
    FOR_EACH_POD (pod, work)
        pod_set_outdated(pod, revision_of(pod) && revision_of(pod) != present);
}

static bool has_replica_sets(const Work *work)
{
    if (work->binding->spec.adopted)
        FOR_EACH_ADOPTED (entry, work, KIND_REPLICA_SET)
            return true;
    return false;
}

void revisions_resume_rollouts(Engine *engine, Binding *binding)
{
    if (!binding->spec.workload || !binding_workload(binding)->template->hash)
        return;
    FOR_EACH_WORK (work, binding) {
        bool is_exact;
        const WorkloadSpec *owner = spec_in_member(work, &is_exact);
        if (binding->spec.workload->kind != KIND_DEPLOYMENT && !has_replica_sets(work))
            mark_by_revisions(engine, work, owner, is_exact);
        else if (binding->spec.adopted)
            mark_by_replica_sets(work, owner, is_exact);
        if (work_counts(work).outdated > 0 && owner->strategy != UPDATE_ON_DELETE)
            work_resume_update(work);
    }
}
