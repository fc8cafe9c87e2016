#include "controllers/manager.h"

#include "controllers/cron_job_jobs.h"

static const Controller *const registry[] = {
    &ttl_after_finished,  &cron_job_controller,     &autoscaler_controller,
    &workload_rebalancer, &workload_ref_controller,
};

#define TELL_ALL(news, ...)                                                                        \
    for (size_t i = 0; i < G_N_ELEMENTS(registry); i++)                                            \
        if (registry[i]->news)                                                                     \
    registry[i]->news(__VA_ARGS__)

void controllers_init(ControllersPart *part)
{
    *part = (ControllersPart){
        .timers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .jobs = cron_job_jobs_new(),
        .rollouts = label_files_new(),
        .autoscalers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
}

void controllers_clear(ControllersPart *part)
{
    g_hash_table_unref(part->timers);
    g_hash_table_unref(part->jobs);
    label_files_free(part->rollouts);
    g_hash_table_unref(part->autoscalers);
}

/* A later controller takes the objects of its kind's name from an earlier one. */
static const Controller *controller_for(const Entry *entry)
{
    const Object *object = entry->stored.object;
    for (size_t i = G_N_ELEMENTS(registry); i-- > 0;)
        if ((registry[i]->kinds & KIND_BIT(object->kind)) &&
            (!registry[i]->kind_name || g_str_equal(registry[i]->kind_name, object->kind_name)))
            return registry[i];
    return NULL;
}

void controllers_object_changed(Engine *engine, Entry *entry, const Object *old, const Object *next)
{
    TELL_ALL(object_changed, engine, entry, old, next);
    const Controller *controller = next ? NULL : controller_for(entry);
    if (controller)
        controller_wake(engine, controller, entry, NEVER);
}

void controllers_binding_ended(Engine *engine, const Binding *binding)
{
    TELL_ALL(binding_ended, engine, binding);
}

void controllers_binding_settled(Engine *engine, const Binding *binding)
{
    TELL_ALL(binding_settled, engine, binding);
}

void controllers_fleet_changed(Engine *engine)
{
    TELL_ALL(fleet_changed, engine);
}

void controllers_review_all(Engine *engine)
{
    TELL_ALL(restored, engine);
}

void controllers_fire(Engine *engine, HeapKey *timer, Commands *commands)
{
    Entry *entry = controller_entry_of(timer);
    const Controller *controller = controller_for(entry);
    controller_wake(engine, controller, entry, NEVER);
    controller->reconcile(engine, entry, commands);
}
