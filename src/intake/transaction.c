#include "intake/transaction.h"

#include "state/checks.h"
#include "state/lookup.h"
#include "state/state.h"
#include "util/error.h"

#include <inttypes.h>
#include <string.h>

typedef enum { FATE_NONE, FATE_STOPPED, FATE_ENDED, FATE_DELETED } Fate;

void transaction_init(Transaction *transaction, Engine *engine)
{
    *transaction = (Transaction){.items = g_array_new(FALSE, FALSE, sizeof(Command))};
    draft_init(&transaction->draft, engine);
    draft_init(&transaction->arrivals, engine);
}

void transaction_clear(Transaction *transaction)
{
    draft_clear(&transaction->draft);
    draft_clear(&transaction->arrivals);
    arena_free(transaction->arena);
    g_array_unref(transaction->items);
    g_clear_pointer(&transaction->fates, g_hash_table_unref);
}

Arena *transaction_arena(Transaction *transaction)
{
    if (!transaction->arena)
        transaction->arena = arena_new();
    return transaction->arena;
}

void transaction_add_item(Transaction *transaction, CommandType type, Target target,
                          const Object *object)
{
    Command item = {.type = type, .target = target};
    if (object)
        item.objects =
            (ObjectList){arena_copy(transaction_arena(transaction), &object, sizeof(ObjectRef)), 1};
    g_array_append_val(transaction->items, item);
}

const Catalog *transaction_changes(const Transaction *transaction)
{
    return draft_changes(&transaction->draft);
}

/* A binding that is yet to be born is known by its object. */
static void *key_of(const Binding *binding)
{
    if (binding->link.previous)
        return (void *)binding;
    return (void *)binding_object(binding);
}

static Fate fate_of(const Transaction *transaction, const Binding *binding)
{
    return transaction->fates
               ? (Fate)GPOINTER_TO_INT(g_hash_table_lookup(transaction->fates, key_of(binding)))
               : FATE_NONE;
}

static void note_fate(Transaction *transaction, const Binding *binding, Fate fate)
{
    if (!transaction->is_batch)
        return;
    if (!transaction->fates)
        transaction->fates = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(transaction->fates, key_of(binding), GINT_TO_POINTER(fate));
}

static void note_removal(Transaction *transaction, const Object *object, Sym cluster)
{
    Target target = object_target(object, cluster);
    const Entry *entry = catalog_find(&transaction->draft.engine->catalog, &target);
    const Binding *binding = entry && kind_has_binding(object->kind) ? entry->binding : NULL;
    if (binding && entry->installed == binding_object(binding))
        note_fate(transaction, binding, FATE_DELETED);
    draft_remove(&transaction->draft, object, cluster);
}

/* A Namespace takes its objects with it, and so does a Cluster. */
static void note_contents(Transaction *transaction, Catalog *catalog, Sym ns, Sym cluster)
{
    g_autoptr(GPtrArray) entries = catalog_contents(catalog, ns, cluster);
    FOR_EACH_IN (const Entry, entry, entries)
        note_removal(transaction, entry->stored.object, entry->cluster);
}

void transaction_note_deletion(Transaction *transaction, const Target *target, const Entry *entry)
{
    if (!transaction->is_batch)
        return;
    if (entry)
        note_removal(transaction, entry->stored.object, entry->cluster);
    if (target->kind != KIND_NAMESPACE && target->kind != KIND_CLUSTER)
        return;
    Sym ns = target->kind == KIND_NAMESPACE ? target->name : NULL;
    Sym cluster = ns ? target->cluster : target->name;
    if (transaction_changes(transaction))
        note_contents(transaction, &transaction->draft.changes, ns, cluster);
    note_contents(transaction, &transaction->draft.engine->catalog, ns, cluster);
}

/* The workload or record that an earlier part applies, and whose binding will have this name. */
static const Object *find_unborn(const Transaction *transaction, const Command *command)
{
    const Catalog *changes = transaction_changes(transaction);
    const Engine *engine = transaction->draft.engine;
    for (Kind kind = 0; changes && kind < KIND_COUNT; kind++) {
        if (!kind_is_workload(kind) && kind != KIND_RESOURCE_BINDING)
            continue;
        FOR_EACH_ENTRY (entry, changes, kind)
            if (!entry->removed &&
                (!command->target.cluster || command->target.cluster == entry->cluster) &&
                strcmp(lookup_own_binding_name(engine, entry->stored.object), command->binding) ==
                    0)
                return entry->stored.object;
    }
    return NULL;
}

static bool has_clusters(const Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        if (work->target.assigned || work_is_applied(work))
            return true;
    return binding->admission.reservation != NULL;
}

static bool was_stopped(const Transaction *transaction, const Binding *binding)
{
    return fate_of(transaction, binding) >= FATE_STOPPED;
}

static bool has_ended(const Transaction *transaction, const Binding *binding)
{
    return binding_has_ended(binding) || fate_of(transaction, binding) >= FATE_ENDED;
}

bool transaction_has_deleted(const Transaction *transaction, const Binding *binding)
{
    return fate_of(transaction, binding) == FATE_DELETED;
}

bool transaction_has_started(const Transaction *transaction, const Binding *binding)
{
    return binding_is_placed(binding) && !binding_is_tentative(binding) &&
           !was_stopped(transaction, binding);
}

static bool refuse_in_state(GError **error, const Binding *binding, const char *why)
{
    return refuse(error, ERROR_CONFLICT, "binding %s is %s: %s", binding->name,
                  binding_state_name(binding->status.state), why);
}

static bool check_answer_is_valid(Transaction *transaction, const Binding *binding,
                                  const Command *command, GError **error)
{
    if (was_stopped(transaction, binding))
        return refuse(
            error, ERROR_CONFLICT,
            "binding %s is stopped by an earlier command of the batch, which ends its checks",
            binding->name);
    if (!binding->admission.reservation && !transaction_has_started(transaction, binding))
        return refuse_in_state(error, binding, "checks run only once it is reserved or started");
    if (command->attempt && command->attempt != binding->admission.attempt)
        return refuse(error, ERROR_CONFLICT, "binding %s is at attempt %d, not %" PRId64,
                      binding->name, binding->admission.attempt, command->attempt);
    if (!checks_find(binding, command->name))
        return refuse(error, ERROR_NOT_FOUND, "binding %s has no check named %s", binding->name,
                      command->name);
    if (command->state == CHECK_RETRY || command->state == CHECK_REJECTED)
        note_fate(transaction, binding, command->state == CHECK_RETRY ? FATE_STOPPED : FATE_ENDED);
    return true;
}

/* Removing a gate twice does no harm; naming one that it never had is a mistake. */
static bool check_gate(const Transaction *transaction, const Binding *binding, const char *name,
                       GError **error)
{
    Sym gate = name ? pool_find_sym(transaction->draft.engine->pool, name) : NULL;
    if (!name || syms_contain(binding->spec.gates, gate) ||
        (binding->spec.workload && syms_contain(binding_workload(binding)->template->gates, gate)))
        return true;
    return refuse(error, ERROR_NOT_FOUND, "binding %s has no gate named %s", binding->name, name);
}

static bool check(Transaction *transaction, const Binding *binding, const Command *command,
                  GError **error)
{
    bool is_over = has_ended(transaction, binding);
    switch (command->type) {
    case COMMAND_SUSPEND:
        if (is_over)
            return refuse_in_state(error, binding, "it has ended");
        return binding->spec.suspended || !has_clusters(binding) ||
               was_stopped(transaction, binding) ||
               refuse_in_state(error, binding, "it cannot be suspended once it has clusters");
    case COMMAND_UNGATE:
        return check_gate(transaction, binding, command->name, error);
    case COMMAND_CHECK:
        return check_answer_is_valid(transaction, binding, command, error);
    case COMMAND_FINISH:
        if (binding_has_ended(binding) && binding->life.outcome != BINDING_FINISHED)
            return refuse_in_state(error, binding, "it has ended");
        note_fate(transaction, binding, FATE_ENDED);
        return true;
    case COMMAND_REBALANCE:
        return !is_over || refuse_in_state(error, binding, "it has ended");
    default:
        return true;
    }
}

bool transaction_add_on_binding(Transaction *transaction, const Command *command, GError **error)
{
    Engine *engine = transaction->draft.engine;
    g_autoptr(GError) absence = NULL;
    const Binding *binding =
        engine_find_binding(engine, command->binding, command->target.cluster, &absence);
    Binding unborn = {.status.state = BINDING_PENDING};
    if (!binding || transaction_has_deleted(transaction, binding)) {
        const Object *object = find_unborn(transaction, command);
        if (absence && (!object || absence->code != ERROR_NOT_FOUND)) {
            g_propagate_error(error, g_steal_pointer(&absence));
            return false;
        }
        if (!object)
            return refuse(error, ERROR_NOT_FOUND, "binding %s not found", command->binding);
        unborn.name = lookup_own_binding_name(engine, object);
        unborn.spec.workload = kind_is_workload(object->kind) ? object : NULL;
        unborn.spec.resource_binding = unborn.spec.workload ? NULL : object;
        binding = &unborn;
    }
    if (!check(transaction, binding, command, error))
        return false;
    g_array_append_val(transaction->items, *command);
    if (command->type == COMMAND_RELEASE && binding->spec.workload &&
        !has_ended(transaction, binding))
        transaction_follow_release(transaction, binding->spec.workload);
    return true;
}

bool transaction_add(Transaction *transaction, const Command *command, GError **error)
{
    if (command->type == COMMAND_ADVANCE || command->type == COMMAND_EXPECT)
        return refuse(error, ERROR_INVALID, "advance and expect are not allowed inside a batch");
    if (command->type != COMMAND_BATCH)
        return (command->binding ? transaction_add_on_binding
                                 : transaction_add_on_objects)(transaction, command, error);
    transaction->is_batch = true;
    FOR_EACH (part, command->batch)
        if (!transaction_add(transaction, part, error))
            return false;
    return true;
}
