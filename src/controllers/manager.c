#include "controllers/manager.h"

#include "controllers/controller.h"
#include "state/state.h"
#include "util/numbers.h"

extern const Controller ttl_after_finished;

static const Controller *const registry[] = {
    &ttl_after_finished,
};

typedef struct {
    const Object *object;
    HeapKey key;
} ControllerTimer;

static void disarm(Engine *engine, const Object *object)
{
    GHashTable *timers = engine->controllers.timers;
    ControllerTimer *timer =
        engine->timers[TIMERS_OF_CONTROLLERS].count ? g_hash_table_lookup(timers, object) : NULL;
    if (!timer)
        return;
    timer_set(engine, TIMERS_OF_CONTROLLERS, &timer->key, NEVER);
    g_hash_table_remove(timers, object);
}

static void arm(Engine *engine, const Object *object, const Binding *binding)
{
    Time at = NEVER;
    for (size_t i = 0; i < G_N_ELEMENTS(registry); i++)
        if (registry[i]->watches == object->kind)
            at = lesser(at, registry[i]->next_time(engine, object, binding));
    if (at == NEVER)
        return;
    disarm(engine, object);
    ControllerTimer *timer = g_new(ControllerTimer, 1);
    *timer = (ControllerTimer){
        object, {.order = catalog_entry_of(&engine->catalog, object)->stored.serial}};
    g_hash_table_insert(engine->controllers.timers, (void *)object, timer);
    timer_set(engine, TIMERS_OF_CONTROLLERS, &timer->key, at);
}

/* A member's copy of a workload has the binding of its original, which is not its own. */
static const Binding *own_binding(const Entry *entry)
{
    const Object *object = entry->stored.object;
    bool has_one =
        kind_is_workload(object->kind) && entry->binding && entry->binding->spec.workload == object;
    return has_one ? entry->binding : NULL;
}

void controllers_object_changed(Engine *engine, const Object *old, const Entry *next)
{
    if (old)
        disarm(engine, old);
    if (next)
        arm(engine, next->stored.object, own_binding(next));
}

void controllers_binding_ended(Engine *engine, const Binding *binding)
{
    if (binding->spec.workload)
        arm(engine, binding->spec.workload, binding);
}

void controllers_review_all(Engine *engine)
{
    for (size_t i = 0; i < G_N_ELEMENTS(registry); i++)
        FOR_EACH_ENTRY (entry, &engine->catalog, registry[i]->watches)
            arm(engine, entry->stored.object, own_binding(entry));
}

GArray *controllers_fire(Engine *engine, HeapKey *timer)
{
    const Object *object = HEAP_ITEM(timer, ControllerTimer, key)->object;
    const Entry *entry = catalog_entry_of(&engine->catalog, object);
    disarm(engine, object);
    GArray *commands = g_array_new(FALSE, FALSE, sizeof(Command));
    for (size_t i = 0; i < G_N_ELEMENTS(registry); i++)
        if (registry[i]->watches == object->kind &&
            registry[i]->next_time(engine, object, own_binding(entry)) <= engine->now)
            registry[i]->reconcile(engine, entry, commands);
    return commands;
}
