#include "engine/commands.h"

#include "admission/admission_checks.h"
#include "admission/lifecycle.h"
#include "intake/clusters.h"
#include "intake/objects.h"
#include "intake/pod_changes.h"
#include "intake/pod_groups.h"
#include "intake/spec.h"
#include "intake/transaction.h"
#include "manifest/fields/definitions.h"
#include "member/drain.h"
#include "member/members.h"
#include "member/node_lifecycle.h"
#include "member/pods.h"
#include "state/checks.h"
#include "state/roster.h"

static void ungate(Engine *engine, Binding *binding, const char *name)
{
    Syms left =
        name ? syms_without(engine->pool, binding->spec.gates, pool_find_sym(engine->pool, name))
             : (Syms){0};
    if (left.count < binding->spec.gates.count)
        binding_set_gates(engine, binding, left);
}

static void finish(Engine *engine, Binding *binding)
{
    FOR_EACH_WORK (work, binding)
        FOR_EACH_POD (pod, work)
            if (pod_is_active(pod))
                pod_succeed(engine, pod);
    binding_end(engine, binding, BINDING_FINISHED, NULL);
}

/* An earlier part of a batch may have done away with the check. */
static void answer(Engine *engine, Binding *binding, const Command *command)
{
    Check *check = checks_find(binding, command->name);
    if (check)
        admission_checks_answer(engine, binding, check, command->state, command->message);
}

static void act_on_binding(Engine *engine, Binding *binding, const Command *command)
{
    switch (command->type) {
    case COMMAND_UNGATE:
        ungate(engine, binding, command->name);
        break;
    case COMMAND_CHECK:
        answer(engine, binding, command);
        break;
    case COMMAND_FINISH:
        finish(engine, binding);
        break;
    case COMMAND_REBALANCE:
        binding_rebalance(engine, binding);
        break;
    default:
        binding_set_suspended(engine, binding, command->type == COMMAND_SUSPEND);
    }
}

static void act_on_member(Engine *engine, Member *member, CommandType type)
{
    if (type == COMMAND_FAIL)
        member_fail(engine, member);
    else if (type == COMMAND_RECOVER)
        member_recover(engine, member);
    else
        member_leave(engine, member);
}

static void act_on_pod(Engine *engine, const Command *command)
{
    const Target *target = &command->target;
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    Pod *pod = engine_find_pod(engine, name, target->cluster, NULL);
    if (pod && command->type == COMMAND_PATCH)
        intake_pod_object(engine, pod, command->objects.at[0]);
    else if (pod && command->is_eviction)
        pod_delete(engine, pod, "evicted", FAILURE_DISRUPTS);
    else if (pod)
        pod_delete(engine, pod, "deleted", 0);
}

static void act_on_object(Engine *engine, const Command *command)
{
    const Target *target = &command->target;
    /* An eviction ends the pod first. An object that it still has then goes as in a deletion. */
    if (command->is_eviction)
        act_on_pod(engine, command);
    Entry *entry = catalog_find(&engine->catalog, target);
    if (entry && command->type == COMMAND_DELETE)
        objects_delete(engine, entry);
    else if (command->type == COMMAND_DELETE && roster_binding_of(engine, target))
        pod_group_delete(engine, roster_binding_of(engine, target));
    else if (target->kind == KIND_POD && !command->is_eviction)
        act_on_pod(engine, command);
    else if (target->kind == KIND_CLUSTER && engine_find_cluster(engine, target->name))
        act_on_member(engine, members_find(engine, target->name), command->type);
    else if (entry && command->type == COMMAND_DRAIN)
        node_drain(engine, entry);
    else if (entry && target->kind == KIND_NODE && command->type == COMMAND_FAIL)
        node_fail(engine, entry->node, command->out_of_service);
    else if (entry && target->kind == KIND_NODE)
        node_recover(engine, entry->node);
}

/* What an earlier item has taken with it, as a Namespace does its workloads, needs nothing more. */
static void act(Engine *engine, const Command *command)
{
    if (command->binding) {
        Binding *binding =
            engine_find_binding(engine, command->binding, command->target.cluster, NULL);
        if (binding && !(binding_has_ended(binding) && command->type != COMMAND_UNGATE))
            act_on_binding(engine, binding, command);
    } else if (command->type == COMMAND_APPLY) {
        FOR_EACH (object, command->objects)
            objects_stage(engine, *object);
        objects_install(engine);
    } else if (command->type == COMMAND_DELETE && command->objects.count) {
        objects_unstage(engine, &command->target);
    } else {
        act_on_object(engine, command);
    }
}

bool commands_carry_out(Engine *engine, const Command *command, GError **error)
{
    g_auto(Transaction) transaction;
    transaction_init(&transaction, engine);
    Lessons *outer = definitions_begin_reading(engine->decoder);
    bool is_accepted = transaction_add(&transaction, command, error);
    definitions_end_reading(engine->decoder, outer);
    if (!is_accepted)
        return false;
    for (guint i = 0; i < transaction.items->len; i++)
        act(engine, &g_array_index(transaction.items, Command, i));
    return true;
}
