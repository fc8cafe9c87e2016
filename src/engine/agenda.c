#include "engine/agenda.h"

#include "engine/bindings.h"
#include "engine/lookup.h"
#include "queue/checks.h"

#include <inttypes.h>
#include <string.h>

typedef enum { FATE_NONE, FATE_STOPPED, FATE_ENDED, FATE_DELETED } Fate;

void agenda_init(Agenda *agenda, Engine *engine)
{
    *agenda = (Agenda){.items = g_array_new(FALSE, FALSE, sizeof(Command))};
    draft_init(&agenda->draft, engine);
    draft_init(&agenda->arrivals, engine);
}

void agenda_clear(Agenda *agenda)
{
    draft_clear(&agenda->draft);
    draft_clear(&agenda->arrivals);
    arena_free(agenda->arena);
    g_array_unref(agenda->items);
    g_clear_pointer(&agenda->fates, g_hash_table_unref);
}

Arena *agenda_arena(Agenda *agenda)
{
    if (!agenda->arena)
        agenda->arena = arena_new();
    return agenda->arena;
}

const Catalog *agenda_changes(const Agenda *agenda)
{
    return draft_changes(&agenda->draft);
}

/* A binding that is yet to be born is known by its object. */
static void *key_of(const Binding *binding)
{
    if (binding->link.previous)
        return (void *)binding;
    return (void *)(binding->workload ? binding->workload : binding->record);
}

static Fate fate_of(const Agenda *agenda, const Binding *binding)
{
    return agenda->fates
               ? (Fate)GPOINTER_TO_INT(g_hash_table_lookup(agenda->fates, key_of(binding)))
               : FATE_NONE;
}

static void note_fate(Agenda *agenda, const Binding *binding, Fate fate)
{
    if (!agenda->is_batch)
        return;
    if (!agenda->fates)
        agenda->fates = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(agenda->fates, key_of(binding), GINT_TO_POINTER(fate));
}

static void note_removal(Agenda *agenda, const Object *object, Sym cluster)
{
    Target target = target_of(object, cluster);
    const Entry *entry = catalog_find(&agenda->draft.engine->catalog, &target);
    const Binding *binding = entry && object->kind != KIND_NODE ? entry->binding : NULL;
    if (binding && entry->installed == (binding->workload ? binding->workload : binding->record))
        note_fate(agenda, binding, FATE_DELETED);
    draft_remove(&agenda->draft, object, cluster);
}

/* A Namespace takes its objects with it, and so does a Cluster. */
static void note_contents(Agenda *agenda, const Catalog *catalog, Sym ns, Sym cluster)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        FOR_EACH_ENTRY (entry, catalog, kind)
            if ((!ns || entry->stored.object->ns == ns) && (!cluster || entry->cluster == cluster))
                note_removal(agenda, entry->stored.object, entry->cluster);
}

void agenda_note_deletion(Agenda *agenda, const Target *target, const Entry *entry)
{
    if (!agenda->is_batch)
        return;
    if (entry)
        note_removal(agenda, entry->stored.object, entry->cluster);
    if (target->kind != KIND_NAMESPACE && target->kind != KIND_CLUSTER)
        return;
    Sym ns = target->kind == KIND_NAMESPACE ? target->name : NULL;
    Sym cluster = ns ? target->cluster : target->name;
    note_contents(agenda, &agenda->draft.changes, ns, cluster);
    note_contents(agenda, &agenda->draft.engine->catalog, ns, cluster);
}

/* The workload or record that an earlier part applies, and whose binding will have this name. */
static const Object *find_unborn(const Agenda *agenda, const Command *command)
{
    const Catalog *changes = agenda_changes(agenda);
    Pool *pool = agenda->draft.engine->pool;
    for (Kind kind = 0; changes && kind < KIND_COUNT; kind++) {
        if (!kind_is_workload(kind) && kind != KIND_RESOURCE_BINDING)
            continue;
        FOR_EACH_ENTRY (entry, changes, kind)
            if (!entry->removed &&
                (!command->target.cluster || command->target.cluster == entry->cluster) &&
                strcmp(lookup_binding_name(pool, entry->stored.object), command->binding) == 0)
                return entry->stored.object;
    }
    return NULL;
}

static bool has_clusters(const Binding *binding)
{
    FOR_EACH_SHARE (share, binding)
        if (share->assigned || share->running > 0)
            return true;
    return binding->reservation != NULL;
}

static bool was_stopped(const Agenda *agenda, const Binding *binding)
{
    return fate_of(agenda, binding) >= FATE_STOPPED;
}

static bool has_ended(const Agenda *agenda, const Binding *binding)
{
    return binding->ended || fate_of(agenda, binding) >= FATE_ENDED;
}

bool agenda_has_deleted(const Agenda *agenda, const Binding *binding)
{
    return fate_of(agenda, binding) == FATE_DELETED;
}

bool agenda_has_started(const Agenda *agenda, const Binding *binding)
{
    return binding->placed && !binding->tentative && !was_stopped(agenda, binding);
}

static bool refuse_in_state(GError **error, const Binding *binding, const char *why)
{
    return refuse(error, ERROR_CONFLICT, "binding %s is %s: %s", binding->name,
                  binding_state_name(binding->state), why);
}

static bool check_verdict(Agenda *agenda, const Binding *binding, const Command *command,
                          GError **error)
{
    if (was_stopped(agenda, binding))
        return refuse(
            error, ERROR_CONFLICT,
            "binding %s is stopped by an earlier command of the batch, which ends its checks",
            binding->name);
    if (!binding->reservation && !agenda_has_started(agenda, binding))
        return refuse_in_state(error, binding, "checks run only once it is reserved or started");
    if (command->attempt && command->attempt != binding->attempt)
        return refuse(error, ERROR_CONFLICT, "binding %s is at attempt %d, not %" PRId64,
                      binding->name, binding->attempt, command->attempt);
    if (!checks_find(binding, command->name))
        return refuse(error, ERROR_NOT_FOUND, "binding %s has no check named %s", binding->name,
                      command->name);
    if (command->state == CHECK_RETRY || command->state == CHECK_REJECTED)
        note_fate(agenda, binding, command->state == CHECK_RETRY ? FATE_STOPPED : FATE_ENDED);
    return true;
}

/* Removing a gate twice does no harm; naming one that it never had is a slip. */
static bool check_gate(const Agenda *agenda, const Binding *binding, const char *name,
                       GError **error)
{
    Sym gate = name ? pool_find_sym(agenda->draft.engine->pool, name) : NULL;
    if (!name || syms_contain(binding->gates, gate) ||
        (binding->workload && syms_contain(binding_workload(binding)->template->gates, gate)))
        return true;
    return refuse(error, ERROR_NOT_FOUND, "binding %s has no gate named %s", binding->name, name);
}

static bool check(Agenda *agenda, const Binding *binding, const Command *command, GError **error)
{
    bool is_over = has_ended(agenda, binding);
    switch (command->type) {
    case COMMAND_SUSPEND:
        if (is_over)
            return refuse_in_state(error, binding, "it has ended");
        return binding->suspended || !has_clusters(binding) || was_stopped(agenda, binding) ||
               refuse_in_state(error, binding, "it cannot be suspended once it has clusters");
    case COMMAND_UNGATE:
        return check_gate(agenda, binding, command->name, error);
    case COMMAND_CHECK:
        return check_verdict(agenda, binding, command, error);
    case COMMAND_FINISH:
        if (binding->ended && binding->outcome != BINDING_FINISHED)
            return refuse_in_state(error, binding, "it has ended");
        note_fate(agenda, binding, FATE_ENDED);
        return true;
    case COMMAND_REBALANCE:
        return !is_over || refuse_in_state(error, binding, "it has ended");
    default:
        return true;
    }
}

bool agenda_add_on_binding(Agenda *agenda, const Command *command, GError **error)
{
    Engine *engine = agenda->draft.engine;
    g_autoptr(GError) absence = NULL;
    const Binding *binding =
        engine_find_binding(engine, command->binding, command->target.cluster, &absence);
    Binding unborn = {.state = BINDING_PENDING};
    if (!binding || agenda_has_deleted(agenda, binding)) {
        const Object *object = find_unborn(agenda, command);
        if (absence && (!object || absence->code != ERROR_NOT_FOUND)) {
            g_propagate_error(error, g_steal_pointer(&absence));
            return false;
        }
        if (!object)
            return refuse(error, ERROR_NOT_FOUND, "binding %s not found", command->binding);
        unborn.name = lookup_binding_name(engine->pool, object);
        unborn.workload = kind_is_workload(object->kind) ? object : NULL;
        unborn.record = unborn.workload ? NULL : object;
        binding = &unborn;
    }
    if (!check(agenda, binding, command, error))
        return false;
    g_array_append_val(agenda->items, *command);
    if (command->type == COMMAND_RELEASE && binding->workload && !has_ended(agenda, binding))
        agenda_follow_release(agenda, binding->workload);
    return true;
}

bool agenda_add(Agenda *agenda, const Command *command, GError **error)
{
    if (command->type == COMMAND_ADVANCE || command->type == COMMAND_EXPECT)
        return refuse(error, ERROR_INVALID, "advance and expect are not allowed inside a batch");
    if (command->type != COMMAND_BATCH)
        return (command->binding ? agenda_add_on_binding : agenda_add_on_objects)(agenda, command,
                                                                                  error);
    agenda->is_batch = true;
    FOR_EACH (part, command->batch)
        if (!agenda_add(agenda, part, error))
            return false;
    return true;
}
