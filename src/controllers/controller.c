#include "controllers/controller.h"

#include "controllers/statuses.h"
#include "intake/objects.h"
#include "state/unsaved.h"

typedef struct {
    Entry *entry;
    HeapKey key;
} ControllerTimer;

void controller_wake(Engine *engine, const Controller *controller, Entry *entry, Time at)
{
    if (at == NEVER && engine->timers[controller->timers].count == 0)
        return;
    GHashTable *timers = engine->controllers.timers;
    ControllerTimer *timer = g_hash_table_lookup(timers, entry);
    if (!timer && at != NEVER) {
        timer = g_new(ControllerTimer, 1);
        *timer = (ControllerTimer){entry, {.order = entry->stored.serial}};
        g_hash_table_insert(timers, entry, timer);
    }
    if (timer)
        timer_set(engine, controller->timers, &timer->key, at);
    if (at == NEVER)
        g_hash_table_remove(timers, entry);
}

Entry *controller_entry_of(const HeapKey *timer)
{
    return HEAP_ITEM(timer, ControllerTimer, key)->entry;
}

void controller_set_status(Engine *engine, Entry *entry, const void *status, bool is_visible)
{
    if (status == entry->status)
        return;
    entry->status = status;
    if (is_visible)
        objects_announce_status(engine, entry);
    unsaved_entry(engine, entry);
}

void commands_apply(Commands *commands, const Object *object)
{
    Command apply = {.type = COMMAND_APPLY,
                     .place = object->place,
                     .objects = {arena_copy(commands->arena, &object, sizeof(ObjectRef)), 1}};
    g_array_append_val(commands->list, apply);
}

static void aim(Commands *commands, CommandType type, const Entry *entry, const Value *fields)
{
    const Object *object = entry->stored.object;
    Command command = {.type = type,
                       .place = object->place,
                       .target = object_target(object, entry->cluster),
                       .fields = fields};
    g_array_append_val(commands->list, command);
}

void commands_delete(Commands *commands, const Entry *entry)
{
    aim(commands, COMMAND_DELETE, entry, NULL);
}

void commands_patch(Commands *commands, const Entry *entry, const Value *merge)
{
    aim(commands, COMMAND_PATCH, entry, merge);
}

void commands_rebalance(Commands *commands, const Entry *asker, const Binding *binding)
{
    Command rebalance = {
        .type = COMMAND_REBALANCE, .place = asker->stored.object->place, .binding = binding->name};
    g_array_append_val(commands->list, rebalance);
}

void controller_collect(Engine *engine, Entry *dependent)
{
    timer_set(engine, TIMERS_OF_DEPARTURES, &dependent->timer, engine->now);
}

const Binding *entry_own_binding(const Entry *entry)
{
    const Binding *binding = entry->binding;
    return binding && binding->spec.workload == entry->stored.object ? binding : NULL;
}

const void *engine_object_status(const Engine *engine, const Object *object)
{
    const Entry *entry = catalog_entry_of(&engine->catalog, object);
    return entry ? entry->status : NULL;
}
