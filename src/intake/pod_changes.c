#include "intake/pod_changes.h"

#include "admission/lifecycle.h"
#include "admission/reservations.h"
#include "intake/adoption.h"
#include "intake/intake.h"
#include "intake/objects.h"
#include "intake/redecode.h"
#include "intake/spec.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/source.h"
#include "member/kubelet.h"
#include "member/pod_timers.h"
#include "member/pods.h"
#include "state/bindings.h"
#include "state/roster.h"
#include "state/unsaved.h"
#include "templates/shapes.h"

static bool some_pod_has(const Binding *binding, Sym gate)
{
    if (binding->spec.roster)
        return g_hash_table_contains(binding->spec.roster->gates, gate);
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (syms_contain(pod->shape->gates, gate))
                return true;
    return false;
}

static void drop_gates_of_no_pod(Engine *engine, Binding *binding)
{
    Syms left = binding->spec.gates;
    FOR_EACH (gate, binding->spec.gates)
        if (!some_pod_has(binding, *gate))
            left = syms_without(engine->pool, left, *gate);
    if (left.count < binding->spec.gates.count)
        binding_set_gates(engine, binding, left);
}

static bool leaves_selector(const Pod *pod, Labels labels)
{
    const Binding *binding = pod->work->binding;
    const Selector *selector = pod->shape->owner_selector;
    if (!selector && binding->spec.workload)
        selector = binding_workload(binding)->selector;
    return selector && pod_is_active(pod) && selector_matches(selector, pod->shape->labels) &&
           !selector_matches(selector, labels);
}

/* The pod without its owner, but with what that said of how it runs. */
static const Object *as_orphan(Engine *engine, const Pod *pod)
{
    const Annotations *owners = binding_annotations(pod->work->binding);
    Annotations annotations = *pod->object->annotations;
    annotations.run_for = annotations.run_for != NEVER ? annotations.run_for : owners->run_for;
    if (annotations.ready_after == NO_TIME)
        annotations.ready_after = pod_ready_after(pod) > 0 ? pod_ready_after(pod) : NO_TIME;
    annotations.storage_used = pod_storage_used(pod);
    g_autoptr(Arena) arena = arena_new();
    Value *source = object_source(arena, pod->object), *metadata = value_get(source, "metadata");
    if (value_get(metadata, "ownerReferences"))
        value_remove(value_get(metadata, "ownerReferences"));
    annotations_write(arena, metadata, &annotations);
    const Object *orphan = redecode_edited(engine, pod->object, source, pod->work->cluster->name);
    return orphan ? orphan : pod->object;
}

/* As in ReleasePod: it runs on by itself, and its owner makes another. */
static void release_pod(Engine *engine, Entry *entry, Pod *pod, Shape shape)
{
    Cluster *cluster = pod->work->cluster;
    const Binding *claimer = pod->work->binding->admission.claimed_by;
    if (claimer)
        reservation_break(engine, claimer->admission.reservation);
    entry->installed = entry->stored.object = as_orphan(engine, pod);
    pod_set_object(pod, entry->stored.object);
    Binding *binding = intake_orphan(engine, entry, cluster);
    binding_mark_loaded(binding);
    shape.owner_selector = NULL;
    pod_move(engine, pod, binding_ensure_work(engine, binding, cluster),
             shape_share(engine->pool, &shape));
    adoption_conclude(engine, binding);
}

/* Of its own spec, only the deadline may have changed. */
static const PodLife *life_with_deadline(Pool *pool, const PodLife *life, const PodLife *written)
{
    PodLife merged = life ? *life : (PodLife){.ready_after = NO_TIME};
    merged.deadline = written ? written->deadline : NEVER;
    return written ? POOL_SHARE(pool, &merged) : life;
}

void pod_take_change(Engine *engine, Entry *entry, Pod *pod, const Object *object)
{
    Time ready_after = pod_ready_after(pod);
    bool was_unready = pod->object && ((const WorkloadSpec *)pod->object->spec)->unready;
    bool is_unready = ((const WorkloadSpec *)object->spec)->unready;
    Object unstored = *object;
    if (!pod->object || !pod->object->uid)
        unstored.uid = NULL;
    pod_set_object(pod, object);
    if (pod->state >= POD_SUCCEEDED) {
        pod_announce(engine, pod);
        return;
    }
    const Shape *admitted = shapes_of_pod_object(engine, pod->work, pod->set, &unstored);
    NodeRules rules = *admitted->rules;
    rules.node_name = pod->shape->rules->node_name;
    Shape shape = *pod->shape;
    shape.rules = POOL_SHARE(engine->pool, &rules);
    shape.labels = admitted->labels;
    shape.gates = gates_in_both(engine->pool, shape.gates, admitted->gates);
    shape.life = life_with_deadline(engine->pool, shape.life, admitted->life);
    bool was_ungated = shape.gates.count < pod->shape->gates.count;
    if (entry && leaves_selector(pod, object->labels)) {
        release_pod(engine, entry, pod, shape);
        return;
    }
    pod_reshape(engine, pod, shape_share(engine->pool, &shape));
    if (pod_ready_after(pod) != ready_after)
        pod_follow_ready_after(engine, pod);
    if (is_unready != was_unready && is_unready == pod->ready)
        pod_set_fault(engine, pod, is_unready);
    if (was_ungated)
        drop_gates_of_no_pod(engine, pod->work->binding);
}

void intake_pod_object(Engine *engine, Pod *pod, const Object *object)
{
    Entry *entry = objects_new_entry(engine, object);
    entry->cluster = pod->work->cluster->name;
    entry->binding = pod->work->binding;
    entry->installed = object;
    entry->stored.created = pod->created;
    objects_enter(engine, entry);
    unsaved_entry(engine, entry);
    pod_take_change(engine, entry, pod, object);
}
