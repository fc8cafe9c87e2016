#include "engine/refresh.h"

#include "engine/admission.h"
#include "engine/bindings.h"
#include "engine/member_copies.h"
#include "engine/members.h"
#include "engine/openings.h"
#include "engine/reservations.h"
#include "engine/shapes.h"

unsigned stale_after_change_of(const Object *object)
{
    switch (object->kind) {
    case KIND_NAMESPACE:
        return STALE_MEMBER_CATALOGS | STALE_QUOTA;
    case KIND_CONFIG_MAP:
        return object->spec ? STALE_MEMBER_CATALOGS : 0;
    case KIND_SERVICE:
    case KIND_DISRUPTION_BUDGET:
    case KIND_SCHEDULER_CONFIG:
        return STALE_MEMBER_CATALOGS;
    case KIND_PRIORITY_CLASS:
    case KIND_RUNTIME_CLASS:
    case KIND_LIMIT_RANGE:
    case KIND_WORKLOAD_PRIORITY_CLASS:
        return STALE_MEMBER_CATALOGS | STALE_SHAPES;
    case KIND_PROPAGATION_POLICY:
    case KIND_CLUSTER_PROPAGATION_POLICY:
        return STALE_POLICIES;
    case KIND_OVERRIDE_POLICY:
    case KIND_CLUSTER_OVERRIDE_POLICY:
        return STALE_POLICIES | STALE_SHAPES;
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

static void recollect(const Engine *engine, PolicyIndex *index, Kind namespaced, Kind global)
{
    g_autoptr(GPtrArray) policies = g_ptr_array_sized_new(index->all->len);
    for (int i = 0; i < 2; i++)
        FOR_EACH_ENTRY (entry, &engine->catalog, i == 0 ? namespaced : global)
            g_ptr_array_add(policies, (void *)entry->stored.object);
    policy_index_follow(index, objects_in(policies));
}

void refresh_indexes(Engine *engine, unsigned stale)
{
    if (stale & STALE_MEMBER_CATALOGS)
        members_refresh_catalogs(engine);
    if (stale & STALE_POLICIES) {
        recollect(engine, &engine->policies, KIND_PROPAGATION_POLICY,
                  KIND_CLUSTER_PROPAGATION_POLICY);
        recollect(engine, &engine->overrides, KIND_OVERRIDE_POLICY, KIND_CLUSTER_OVERRIDE_POLICY);
    }
    if (stale & STALE_QUOTA)
        admission_reconfigure(engine);
    if (stale & STALE_SHAPES)
        engine->last_shape = (LastShape){0};
}

/* Such a binding goes wherever it may, so every change of the members concerns it. */
static bool follows_the_fleet(const Binding *binding)
{
    return binding->placement && !(binding->record && binding_record(binding)->ignored) &&
           (binding_is_duplicated(binding) || binding_is_kind(binding, KIND_DAEMON_SET));
}

static void refresh_binding(Engine *engine, Binding *binding, unsigned stale)
{
    if (stale & STALE_SHAPES) {
        binding_forget_shapes(binding);
        if (!binding->placed)
            binding_rank(engine, binding);
        /* Pods that were forbidden may now be made. */
        if (binding->placed && !binding->due && !binding_is_kind(binding, KIND_POD))
            binding->note = NULL;
        binding_requeue(engine, binding);
    }
    if ((stale & STALE_POLICIES) && binding->workload &&
        (engine->options.reference ||
         policy_index_change_concerns(&engine->policies, binding->workload)))
        binding_review_policy(engine, binding);
    if ((stale & STALE_MEMBERS) && binding->due)
        binding->note = NULL;
    else if ((stale & STALE_MEMBERS) &&
             (follows_the_fleet(binding) || binding_must_leave_a_member(binding)))
        binding_make_due(engine, binding);
}

static void stir_daemon_sets(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_DAEMON_SET)
        if (entry->binding)
            FOR_EACH_SHARE (share, entry->binding)
                if (member_of(engine, share->cluster)->nodes_changed)
                    binding_stir(engine, entry->binding);
    FOR_EACH_MEMBER (member, engine)
        member->nodes_changed = false;
}

void refresh(Engine *engine)
{
    if (engine->decoder->selects_job_names && !engine->labels_jobs) {
        shapes_label_jobs(engine);
        engine->stale |= STALE_SHAPES;
    }
    unsigned stale = engine->stale;
    if (!stale)
        return;
    engine->stale = 0;
    g_autoptr(GPtrArray) overrides =
        stale & STALE_POLICIES ? g_ptr_array_copy(engine->overrides.all, NULL, NULL) : NULL;
    refresh_indexes(engine, stale);
    if (overrides)
        member_copies_follow(engine, objects_in(overrides));
    if (stale & (STALE_SHAPES | STALE_POLICIES | STALE_MEMBERS))
        FOR_EACH_BINDING (binding, engine)
            if (!binding->ended)
                refresh_binding(engine, binding, stale);
    if (stale & STALE_QUOTA)
        admission_obey_stop_policies(engine);
    if (stale & (STALE_SHAPES | STALE_MEMBERS | STALE_QUOTA))
        LINKS_FOR_EACH (reservation, engine->reservations, Reservation, link)
            reservation_review(engine, reservation);
    if (stale & STALE_NODES)
        stir_daemon_sets(engine);
    if (stale != STALE_NODES) /* each of which has told of its own room */
        openings_fleet(engine);
}
