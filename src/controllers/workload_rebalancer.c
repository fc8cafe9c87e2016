/* workload_rebalancer.c - asks for a fresh pass for each workload that a WorkloadRebalancer names,
 * once. It follows Karmada's controller of that name. The entry's status is the bindings that are
 * still to be asked for; as that is done within the instant, it is never saved. */
#include "controllers/controller.h"
#include "state/lookup.h"

static const WorkloadRebalancer *spec_of(const Entry *entry)
{
    return entry->stored.object->spec;
}

static Time expiry(const Engine *engine, const Entry *entry)
{
    Time time_to_live = spec_of(entry)->time_to_live;
    return time_to_live == NEVER ? NEVER : MAX(engine->now, entry->stored.created + time_to_live);
}

static void object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    if (!next || next->kind != KIND_WORKLOAD_REBALANCER)
        return;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    if (old)
        FOR_EACH (workload, ((const WorkloadRebalancer *)old->spec)->workloads)
            g_hash_table_add(done, (void *)*workload);
    const RebalancedWorkloads *waiting = entry->status;
    if (waiting)
        FOR_EACH (workload, *waiting)
            g_hash_table_remove(done, *workload);
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    FOR_EACH (workload, spec_of(entry)->workloads)
        if (!g_hash_table_contains(done, *workload))
            g_ptr_array_add(left, (void *)*workload);
    RebalancedWorkloads due =
        LIST_SHARE(engine->pool, (const RebalancedRef *)left->pdata, left->len);
    entry->status = POOL_SHARE(engine->pool, &due);
    controller_wake(engine, &workload_rebalancer, entry, engine->now);
}

static void restored(Engine *engine)
{
    FOR_EACH_ENTRY (entry, &engine->catalog, KIND_WORKLOAD_REBALANCER)
        controller_wake(engine, &workload_rebalancer, entry, expiry(engine, entry));
}

static void reconcile(Engine *engine, Entry *entry, Commands *commands)
{
    const RebalancedWorkloads *due = g_steal_pointer(&entry->status);
    if (!due) {
        commands_delete(commands, entry);
        return;
    }
    FOR_EACH (workload, *due) {
        Sym name = lookup_name_in_group(engine, (*workload)->binding, (*workload)->api_version);
        const Binding *binding = lookup_binding(engine, name, NULL);
        if (!binding)
            warn(engine, name, entry->stored.object, "there is no binding %s to rebalance", name);
        else if (!binding_has_ended(binding))
            commands_rebalance(commands, entry, binding);
    }
    controller_wake(engine, &workload_rebalancer, entry, expiry(engine, entry));
}

const Controller workload_rebalancer = {
    .kinds = KIND_BIT(KIND_WORKLOAD_REBALANCER),
    .timers = TIMERS_OF_CONTROLLERS,
    .reconcile = reconcile,
    .object_changed = object_changed,
    .restored = restored,
};
