#include "intake/refresh.h"

#include "admission/cluster_queues.h"
#include "admission/lifecycle.h"
#include "admission/request.h"
#include "admission/reservations.h"
#include "intake/policies.h"
#include "intake/spec.h"
#include "member/member_catalog.h"
#include "member/members.h"
#include "member/pods.h"
#include "propagation/schedule.h"
#include "state/bindings.h"
#include "state/queueing_hints.h"
#include "state/status.h"
#include "state/workload_ops.h"

unsigned stale_after_change_of(const Object *object)
{
    switch (object->kind) {
    case KIND_NAMESPACE:
        return STALE_QUOTA;
    case KIND_CONFIG_MAP:
        return object->spec ? STALE_MEMBER_CATALOGS : 0;
    case KIND_SCHEDULER_CONFIG:
        return STALE_MEMBER_CATALOGS;
    case KIND_PRIORITY_CLASS:
    case KIND_RUNTIME_CLASS:
    case KIND_LIMIT_RANGE:
    case KIND_WORKLOAD_PRIORITY_CLASS:
        return STALE_SHAPES;
    case KIND_PROPAGATION_POLICY:
    case KIND_CLUSTER_PROPAGATION_POLICY:
        return STALE_POLICIES;
    case KIND_OVERRIDE_POLICY:
    case KIND_CLUSTER_OVERRIDE_POLICY:
        return STALE_POLICIES | STALE_SHAPES;
    case KIND_CLUSTER_TAINT_POLICY:
        return STALE_TAINT_POLICIES;
    case KIND_RESOURCE_FLAVOR:
        return STALE_QUOTA | STALE_SHAPES;
    case KIND_COHORT:
    case KIND_CLUSTER_QUEUE:
    case KIND_LOCAL_QUEUE:
    case KIND_ADMISSION_CHECK:
        return STALE_QUOTA;
    default:
        return 0;
    }
}

static void recollect(const Engine *engine, PolicyIndex *index, Kind namespaced, Kind cluster_wide)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_sized_new(index->all->len);
    FOR_EACH_ENTRY (entry, &engine->catalog, namespaced)
        g_ptr_array_add(policies, (void *)entry->stored.object);
    FOR_EACH_ENTRY (entry, &engine->catalog, cluster_wide)
        g_ptr_array_add(policies, (void *)entry->stored.object);
    policy_index_follow(index, objects_in(policies));
}

void refresh_indexes(Engine *engine, unsigned stale)
{
    if (stale & STALE_MEMBER_CATALOGS)
        members_configure_schedulers(engine);
    if (stale & STALE_POLICIES) {
        recollect(engine, &engine->intake.policies, KIND_PROPAGATION_POLICY,
                  KIND_CLUSTER_PROPAGATION_POLICY);
        recollect(engine, &engine->intake.overrides, KIND_OVERRIDE_POLICY,
                  KIND_CLUSTER_OVERRIDE_POLICY);
    }
    if (stale & STALE_QUOTA)
        cluster_queues_configure(engine);
    if (stale & STALE_SHAPES)
        shapes_forget_last(engine);
}

/* Such a binding goes wherever it may, so every change of the members bears on it. */
static bool follows_the_fleet(const Binding *binding)
{
    return binding->spec.placement && !binding->spec.unclaimed &&
           !(binding->spec.resource_binding && binding_resource(binding)->ignored) &&
           (binding_is_duplicated(binding) || binding->spec.ops->per_node);
}

static void refresh_binding(Engine *engine, Binding *binding, unsigned stale)
{
    if (stale & STALE_SHAPES) {
        binding_forget_shapes(binding);
        if (!binding_is_placed(binding))
            binding_rank(engine, binding);
        /* Pods that were forbidden may now be made. */
        if (binding_is_placed(binding) && !binding_is_due(binding) &&
            !binding->spec.ops->is_bare_pod)
            binding_set_note(binding, NULL);
        binding_requeue(engine, binding);
    }
    if ((stale & STALE_POLICIES) && binding->spec.workload &&
        (engine->options.reference ||
         policy_index_change_affects(&engine->intake.policies, binding->spec.workload)))
        binding_review_policy(engine, binding);
    if ((stale & STALE_MEMBERS) && binding_is_due(binding))
        binding_set_note(binding, NULL);
    else if ((stale & STALE_MEMBERS) &&
             (follows_the_fleet(binding) || binding_must_leave_a_member(binding)))
        binding_make_due(engine, binding);
}

static void enqueue_daemon_sets(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DAEMON_SET)
        if (entry->binding)
            FOR_EACH_WORK (work, entry->binding)
                if (member_of(engine, work->cluster)->nodes_changed)
                    binding_enqueue(engine, entry->binding, 0);
    FOR_EACH_MEMBER (member, engine)
        member->nodes_changed = false;
}

/* Puts each Job's name on its pods, once some selector has come to want it. */
static void label_pods_of_jobs(Engine *engine)
{
    shapes_label_jobs(engine);
    FOR_EACH_BINDING (binding, engine) {
        const Object *job = binding->spec.workload;
        if (!job || job->kind != KIND_JOB)
            continue;
        binding_forget_shapes(binding);
        FOR_EACH_WORK (work, binding) {
            FOR_EACH_POD (pod, work) {
                Shape shape = *pod->shape;
                shape.labels = labels_with_job_name(engine->pool, shape.labels, job->name);
                if (shape.labels.at != pod->shape->labels.at)
                    pod_reshape(engine, pod, shape_share(engine->pool, &shape));
            }
        }
    }
}

static void follow_overrides(Engine *engine)
{
    const PolicyIndex *overrides = &engine->intake.overrides;
    if (overrides->gone->len == 0 && overrides->come->len == 0)
        return;
    bool are_awaited = policies_depend_on_overrides(engine);
    FOR_EACH_BINDING (binding, engine) {
        if (!binding->spec.workload)
            continue;
        if (engine->options.reference ||
            policy_index_change_affects(overrides, binding->spec.workload))
            binding_match_overrides(engine, binding);
        if (are_awaited && !binding_has_ended(binding))
            binding_review_policy(engine, binding);
    }
}

void refresh(Engine *engine)
{
    if (engine->decoder->selects_job_names && !engine->templates.labels_jobs) {
        label_pods_of_jobs(engine);
        engine->stale |= STALE_SHAPES;
    }
    if (engine->stale & STALE_TAINT_POLICIES)
        members_follow_taint_policies(engine);
    unsigned stale = engine->stale;
    if (!stale)
        return;
    engine->stale = 0;
    refresh_indexes(engine, stale);
    if (stale & STALE_POLICIES)
        follow_overrides(engine);
    if (stale & (STALE_SHAPES | STALE_POLICIES | STALE_MEMBERS))
        FOR_EACH_BINDING (binding, engine)
            if (!binding_has_ended(binding))
                refresh_binding(engine, binding, stale);
    if (stale & STALE_QUOTA)
        cluster_queues_obey_stop_policies(engine);
    if (stale & (STALE_SHAPES | STALE_MEMBERS | STALE_QUOTA))
        LINKS_FOR_EACH (reservation, engine->admission.reservations, Reservation, link)
            reservation_review(engine, reservation);
    if (stale & (STALE_POLICIES | STALE_MEMBERS))
        engine->handlers->fleet_changed(engine);
    if (stale & STALE_NODES)
        enqueue_daemon_sets(engine);
    if (stale != STALE_NODES) /* each of which has told of its own room */
        hints_fleet(engine);
}
