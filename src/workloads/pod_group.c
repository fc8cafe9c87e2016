/* pod_group.c - a pod group's Pod objects become pods where it is sent. Nothing replaces them. */
#include "member/pod_lookup.h"
#include "member/pods.h"
#include "member/schedule_one.h"
#include "state/bindings.h"
#include "state/roster.h"
#include "templates/overrides.h"
#include "templates/shapes.h"
#include "workloads/pod_control.h"

/* Moving to another member does not use up the Pod objects, which are made anew there. */
static void scale_down(Engine *engine, Work *work, unsigned set)
{
    if (work->sets[set].spec.count > 0 || work->sets[set].counts.active == 0)
        return;
    FOR_EACH_POD (pod, work) {
        if (pod->set != set || !pod_is_active(pod))
            continue;
        pod_part_from_entry(engine, pod);
        pod_evict(engine, pod, "moved off its member");
    }
}

/* One that is terminating anywhere has been deleted. */
static bool awaits_pod(const Entry *entry, const Work *work)
{
    g_autoptr(GPtrArray) pods = lookup_pods_of(entry);
    FOR_EACH_IN (const Pod, pod, pods)
        if (pod->work == work || !pod_is_active(pod))
            return false;
    return true;
}

static const Shape *shape_of(const PodControl *control, const Object *object)
{
    Engine *engine = control->engine;
    const Work *work = control->work;
    const Object *copy =
        overrides_apply(engine->decoder, work->binding->spec.overrides, object, work->cluster)
            .object;
    const Shape *shape = shapes_of_pod_object(engine, work, control->set, copy);
    return shape_with_gates(engine->pool, shape,
                            gates_in_both(engine->pool, shape->gates, control->shape->gates));
}

/* Its ordinal lets the pod keep the uid that its object has had. */
static void start(const PodControl *control, const Entry *entry)
{
    PodOrigin origin = {.work = control->work,
                        .shape = shape_of(control, entry->installed),
                        .object = entry->installed,
                        .created = entry->stored.created,
                        .started = NO_TIME,
                        .ordinal = (uint32_t)entry->stored.serial,
                        .set = (uint8_t)control->set};
    pod_launch(control->engine, pod_new(control->engine, &origin));
}

/* A set's next ordinal is the position in the catalog from which objects are yet to be started. */
static void scale_up(PodControl *control, int32_t desired)
{
    Work *work = control->work;
    WorkSet *set = &work->sets[control->set];
    const Roster *roster = work->binding->spec.roster;
    Sym role = binding_pod_set(work->binding, control->set).name;
    if (set->counts.active == 0 && set->status.succeeded == 0)
        set->status.next_ordinal = 0;
    while (set->counts.active < desired) {
        const Entry *entry = roster_next(roster, role, set->status.next_ordinal);
        if (!entry || !pod_control_may_create(control))
            return;
        set->status.next_ordinal = (uint32_t)entry->position + 1;
        if (awaits_pod(entry, work))
            start(control, entry);
    }
}

static WorkloadOutcome outcome(G_GNUC_UNUSED Engine *engine, const Binding *binding)
{
    return (WorkloadOutcome){binding_grouping(binding)->composition->is_unretriable &&
                                 roster_size(binding->spec.roster) == 0,
                             BINDING_FAILED, "its pods have ended, and it is not retriable"};
}

const WorkloadOps pod_group_ops = {
    .kind = KIND_WORKLOAD,
    .scale_down = scale_down,
    .scale_up = scale_up,
    .outcome = outcome,
};
