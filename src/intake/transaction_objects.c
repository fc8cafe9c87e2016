/* transaction_objects.c - checking the commands that are aimed at objects. */
#include "document/doc.h"
#include "document/patch.h"
#include "document/reader.h"
#include "intake/definitions.h"
#include "intake/redecode.h"
#include "intake/targets.h"
#include "intake/update_rules.h"
#include "manifest/decoder.h"
#include "member/pod_source.h"
#include "state/lookup.h"
#include "state/roster.h"
#include "state/state.h"
#include "util/error.h"

#include <string.h>

static bool refuse_object(GError **error, const Object *object, const char *fault)
{
    return refuse(error, ERROR_INVALID, OBJECT_FORMAT ": %s", OBJECT_ARGS(object), fault);
}

static Entry *find(const Transaction *transaction, const Target *target, GError **error)
{
    Entry *entry =
        lookup_entry(transaction->draft.engine, transaction_changes(transaction), target, error);
    if (!entry && error && target->kind == KIND_OTHER && g_ascii_islower(*target->kind_name)) {
        g_autofree char *message = (*error)->message;
        (*error)->message = g_strconcat(
            message, "; a kind that is not simulated is spelt as in its manifest", NULL);
    }
    return entry;
}

static Pod *find_pod(const Transaction *transaction, const Target *target, GError **error)
{
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    return engine_find_pod(transaction->draft.engine, name, target->cluster, error);
}

static bool check_suspension(Transaction *transaction, const Entry *known, const Object *record,
                             GError **error)
{
    const ResourceBinding *was = known ? known->stored.object->spec : NULL;
    if (!((const ResourceBinding *)record->spec)->suspended || (was && was->suspended))
        return true;
    Engine *engine = transaction->draft.engine;
    Command suspend = {.type = COMMAND_SUSPEND, .binding = lookup_own_binding_name(engine, record)};
    return !lookup_binding(engine, suspend.binding, NULL) ||
           transaction_add_on_binding(transaction, &suspend, error);
}

static void clear_suspend(Doc workload)
{
    static const char *const paths[] = {"spec.suspend", "spec.runPolicy.suspend",
                                        "spec.rayClusterConfig.suspend"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (value_at(workload.map, paths[i]))
            doc_bool(workload, paths[i], false);
}

/* Whoever lets a Job go clears its `suspend`, unless that is its Kueue queue's to clear. The Job is
 * not validated again: a class that has gone since must not keep it held. */
void transaction_follow_release(Transaction *transaction, const Object *workload)
{
    Target target = object_target(workload, workload->cluster);
    const Entry *known = find(transaction, &target, NULL);
    const Object *job = known ? known->stored.object : NULL;
    if (!job || !((const WorkloadSpec *)job->spec)->suspend ||
        labels_get(job->labels, SYM_QUEUE_NAME))
        return;
    Engine *engine = transaction->draft.engine;
    Arena *arena = transaction_arena(transaction);
    Value *source = object_source(arena, job);
    clear_suspend((Doc){arena, source});
    const Object *resumed = redecode_edited(engine, job, source, known->cluster);
    if (!resumed)
        return;
    draft_put(&transaction->draft, resumed);
    transaction_add_item(transaction, COMMAND_APPLY, (Target){0}, resumed);
}

/* A ResourceBinding releases its binding when it comes without a suspension, or loses it. */
static void follow_record(Transaction *transaction, const Object *record)
{
    Engine *engine = transaction->draft.engine;
    const Binding *binding = lookup_binding(engine, lookup_own_binding_name(engine, record), NULL);
    if (binding && binding_is_suspended(binding) && binding->spec.workload &&
        !transaction_has_deleted(transaction, binding) &&
        record->annotations->arrive_at <= engine->now &&
        !((const ResourceBinding *)record->spec)->suspended &&
        (!binding->spec.resource_binding || binding_resource(binding)->suspended))
        transaction_follow_release(transaction, binding->spec.workload);
}

/* With one member, to belong to it and to belong to none are the same. */
static const Entry *find_earlier_version(const Transaction *transaction, const Object *object)
{
    const Engine *engine = transaction->draft.engine;
    Target target = object_target(object, lookup_member_name(engine, object));
    const Entry *known = find(transaction, &target, NULL);
    return known && (known->cluster == target.cluster || engine->fleet.clusters->len == 1) ? known
                                                                                           : NULL;
}

static const Pod *find_generated_pod(const Transaction *transaction, const Object *object)
{
    const Engine *engine = transaction->draft.engine;
    Target target = object_target(object, object->cluster);
    size_t owner_length;
    uint32_t ordinal;
    if (object->kind != KIND_POD || !split_pod_name(object->name, &owner_length, &ordinal) ||
        (!object->cluster && engine->fleet.clusters->len != 1))
        return NULL;
    const Pod *pod = find_pod(transaction, &target, NULL);
    return pod && !pod->object ? pod : NULL;
}

static bool update_generated_pod(Transaction *transaction, const Pod *pod, const Object *object,
                                 GError **error)
{
    Engine *engine = transaction->draft.engine;
    const Object *present = pod_present_version(transaction, pod);
    const char *refusal = present ? object_update_refusal(engine->pool, present, object)
                                  : "its owner's pod of that name cannot be changed";
    if (refusal)
        return refuse_object(error, object, refusal);
    object = object_in_cluster(engine->pool, object, pod->work->cluster->name);
    draft_put(&transaction->draft, object);
    transaction_add_item(transaction, COMMAND_PATCH, object_target(object, object->cluster),
                         object);
    return true;
}

static void put_with_children(Transaction *transaction, const Object *object)
{
    if (object->annotations->arrive_at > transaction->draft.engine->now) {
        if (transaction->is_batch)
            draft_put(&transaction->arrivals, object);
        return;
    }
    draft_put(&transaction->draft, object);
    for (size_t i = 0; transaction->is_batch && i < object_child_count(object); i++)
        draft_put(&transaction->draft, object_child(transaction->draft.engine->pool, object, i));
}

static bool accept_one(Transaction *transaction, const Object *object, GPtrArray *accepted,
                       GError **error)
{
    Pool *pool = transaction->draft.engine->pool;
    transaction_drop_stored(transaction, object);
    const Entry *known = find_earlier_version(transaction, object);
    const Pod *pod = known ? NULL : find_generated_pod(transaction, object);
    if (pod)
        return update_generated_pod(transaction, pod, object, error);
    const char *refusal = known ? transaction_update_refusal(transaction, known, object) : NULL;
    if (refusal)
        return refuse_object(error, object, refusal);
    if (object->kind == KIND_RESOURCE_BINDING &&
        !check_suspension(transaction, known, object, error))
        return false;
    if (known && known->cluster != object->cluster && object->kind != KIND_CLUSTER)
        object = object_in_cluster(pool, object, known->cluster);
    put_with_children(transaction, object);
    if (!known || object->kind != KIND_POD)
        g_ptr_array_add(accepted, (void *)object);
    else
        transaction_add_item(transaction, COMMAND_APPLY, (Target){0}, object);
    return true;
}

/* When the first of these copies came, going by any that is there; or else now. */
static Time start_of_copies(Transaction *transaction, const Object *copied)
{
    Engine *engine = transaction->draft.engine;
    for (int32_t i = 0; i < copied->annotations->copies; i++) {
        const Entry *known =
            find_earlier_version(transaction, object_child(engine->pool, copied, (size_t)i));
        if (known)
            return known->stored.object->annotations->arrive_at -
                   i * copied->annotations->arrive_every;
    }
    return engine->now;
}

/* Copies keep their gaps, however late they are applied. */
static const Object *with_late_start(Transaction *transaction, const Object *copied)
{
    Engine *engine = transaction->draft.engine;
    const Annotations *annotations = copied->annotations;
    Time start = annotations->arrive_every > 0 ? start_of_copies(transaction, copied) : 0;
    if (start <= annotations->arrive_at)
        return copied;
    Arena *arena = transaction_arena(transaction);
    Value *source = object_source(arena, copied);
    value_set(value_at(source, "metadata.annotations"), "berth.sim/arrive-at",
              value_new_string(arena, duration_text(start).text));
    const Object *later = redecode_edited(engine, copied, source, copied->cluster);
    return later ? later : copied;
}

static bool accept_all(Transaction *transaction, ObjectList objects, GError **error)
{
    Draft *draft = &transaction->draft;
    const char *fault;
    FOR_EACH (object, objects)
        if ((fault = validate_size(draft, *object)))
            return refuse_object(error, *object, fault);
    draft_name_members(draft, objects);

    /* Those that are admitted anew; a pod is admitted only once. */
    g_autoptr(GPtrArray) accepted = g_ptr_array_new();
    FOR_EACH (object, objects) {
        int32_t copies = (*object)->annotations->copies;
        if (copies < 0 && !accept_one(transaction, *object, accepted, error))
            return false;
        const Object *copied = copies > 0 ? with_late_start(transaction, *object) : NULL;
        for (int32_t i = 0; i < copies; i++)
            if (!accept_one(transaction, object_child(draft->engine->pool, copied, (size_t)i),
                            accepted, error))
                return false;
    }
    FOR_EACH_IN (const Object, object, accepted)
        if ((fault = validate_object(draft, object)))
            return refuse_object(error, object, fault);
    Command item = {.type = COMMAND_APPLY,
                    .objects = {arena_copy(transaction_arena(transaction), accepted->pdata,
                                           accepted->len * sizeof(ObjectRef)),
                                accepted->len}};
    g_array_append_val(transaction->items, item);
    FOR_EACH_IN (const Object, object, accepted)
        if (object->kind == KIND_RESOURCE_BINDING)
            follow_record(transaction, object);
    return true;
}

static bool add_apply(Transaction *transaction, ObjectList objects, GError **error)
{
    ObjectList awakened;
    return transaction_define(transaction, &objects, error) &&
           accept_all(transaction, objects, error) &&
           transaction_awaken(transaction, objects, &awakened, error) &&
           (awakened.count == 0 || accept_all(transaction, awakened, error));
}

static bool has_member(const Transaction *transaction, const Target *target)
{
    return target->kind == KIND_CLUSTER &&
           engine_find_cluster(transaction->draft.engine, target->name);
}

static Value *blank_cluster(Arena *arena, Sym name)
{
    Value *source = read_json(arena, "{\"apiVersion\": \"cluster.karmada.io/v1alpha1\", "
                                     "\"kind\": \"Cluster\", \"spec\": {}}");
    value_add(value_ensure_map(arena, source, "metadata"), "name", value_new_string(arena, name));
    return source;
}

static Value *blank_config_map(Arena *arena, const Target *target)
{
    Value *source = read_json(arena, "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\"}");
    Value *metadata = value_ensure_map(arena, source, "metadata");
    value_add(metadata, "name", value_new_string(arena, target->name));
    value_add(metadata, "namespace", value_new_string(arena, target->ns));
    return source;
}

/* What was only stored may now be read as what it is, and so get a namespace. */
static bool keeps_identity(const Target *patched, const Object *result)
{
    Target target = *patched;
    if (target.kind == KIND_OTHER && kind_may_be_stored(result->kind)) {
        target.kind = result->kind;
        target.ns = target.ns || result->ns != SYM_DEFAULT ? target.ns : SYM_DEFAULT;
    }
    return target_names(&target, result);
}

static bool apply_patched(Transaction *transaction, const Command *patch, Value *source,
                          const Object *old, Sym cluster, GError **error)
{
    Engine *engine = transaction->draft.engine;
    Arena *arena = transaction_arena(transaction);
    source = patch_merge(arena, source, patch->fields);
    if (old)
        object_follow_change(arena, old, source);
    engine->decoder->origin = patch->place;
    const Object *decoded = transaction_read_patched(transaction, old, source, cluster, error);
    engine->decoder->origin = (Place){0};
    if (!decoded)
        return false;
    if (!keeps_identity(&patch->target, decoded) || decoded->annotations->copies >= 0 ||
        (decoded->cluster != cluster && patch->target.kind != KIND_CLUSTER))
        return refuse_object(error, decoded,
                             "a patch cannot change an object's kind, name, member or copies");
    ObjectRef only = object_at_place(engine->pool, decoded, patch->place);
    return add_apply(transaction, (ObjectList){&only, 1}, error);
}

/* The suspension of any binding can be patched, with or without a ResourceBinding to hold it. */
static bool patch_suspension(Transaction *transaction, const Command *patch, bool *is_all,
                             GError **error)
{
    const Value *suspension = value_at(patch->fields, "spec.suspension");
    const Value *scheduling =
        value_is(suspension, VALUE_NULL) ? suspension : value_get(suspension, "scheduling");
    if (!value_is(scheduling, VALUE_BOOL) && !value_is(scheduling, VALUE_NULL))
        return true;
    *is_all = patch->fields->length == 1 && suspension->parent->length == 1 &&
              (scheduling == suspension || suspension->length == 1);
    bool suspends = g_strcmp0(value_text(scheduling), "true") == 0;
    Command command = {.type = suspends ? COMMAND_SUSPEND : COMMAND_RELEASE,
                       .target.cluster = patch->target.cluster,
                       .binding = pool_sym_printf(transaction->draft.engine->pool, "%s/%s",
                                                  patch->target.ns, patch->target.name)};
    return transaction_add_on_binding(transaction, &command, error);
}

static bool refuse_for_workload(const Transaction *transaction, const Target *target,
                                GError **error)
{
    g_autofree char *name = g_strconcat(target->ns, "/", target->name, NULL);
    return engine_find_binding(transaction->draft.engine, name, target->cluster, error) &&
           refuse(error, ERROR_CONFLICT,
                  "binding %s follows its workload and policy: change or delete those", name);
}

static bool add_patch(Transaction *transaction, const Command *patch, GError **error)
{
    const Target *target = &patch->target;
    Arena *arena = transaction_arena(transaction);
    bool is_done = false;
    if (target->kind == KIND_RESOURCE_BINDING &&
        !patch_suspension(transaction, patch, &is_done, error))
        return false;
    const Entry *known = find(transaction, target, NULL);
    if (known)
        return apply_patched(transaction, patch, object_source(arena, known->stored.object),
                             known->stored.object, known->cluster, error);
    if (target->kind == KIND_RESOURCE_BINDING)
        return is_done || refuse_for_workload(transaction, target, error);
    /* What was skipped bears on nothing, but a patch may give a ConfigMap scheduler settings. */
    if (decoder_has_skipped(transaction->draft.engine->decoder, target))
        return target->kind != KIND_CONFIG_MAP ||
               apply_patched(transaction, patch, blank_config_map(arena, target), NULL,
                             target->cluster, error);
    if (has_member(transaction, target))
        return apply_patched(transaction, patch, blank_cluster(arena, target->name), NULL, NULL,
                             error);
    const Pod *pod = target->kind == KIND_POD ? find_pod(transaction, target, NULL) : NULL;
    if (!pod || pod->object)
        return target->kind == KIND_POD && !pod ? find_pod(transaction, target, error) != NULL
                                                : find(transaction, target, error) != NULL;
    return apply_patched(transaction, patch,
                         engine_pod_source(transaction->draft.engine, pod, arena), NULL,
                         pod->work->cluster->name, error);
}

static bool add_drain(Transaction *transaction, const Command *drain, GError **error)
{
    Command cordon = *drain;
    cordon.fields =
        read_json(transaction_arena(transaction), "{\"spec\": {\"unschedulable\": true}}");
    return add_patch(transaction, &cordon, error);
}

/* One that was not ready when it was loaded says so in its own taints and conditions. */
static bool add_recovery(Transaction *transaction, const Command *recover, GError **error)
{
    const Entry *known = find(transaction, &recover->target, NULL);
    Arena *arena = transaction_arena(transaction);
    Value *source = known ? object_source(arena, known->stored.object) : NULL;
    if (!source || !source_end_outage(arena, source))
        return true;
    Command patch = *recover;
    patch.fields = value_new(arena, VALUE_MAP);
    return apply_patched(transaction, &patch, source, known->stored.object, known->cluster, error);
}

/* For delete, fail, recover and drain. */
static bool add_aimed(Transaction *transaction, const Command *command, GError **error)
{
    Target target = command->target;
    const Entry *known = find(transaction, &target, NULL);
    if (known) {
        target.cluster = known->cluster;
    } else if (target.kind == KIND_POD) {
        const Pod *pod = find_pod(transaction, &target, error);
        if (!pod)
            return false;
        target.cluster = pod->work->cluster->name;
    } else if (target.kind == KIND_RESOURCE_BINDING) {
        if (command->type != COMMAND_DELETE ||
            !roster_binding_of(transaction->draft.engine, &target))
            return refuse_for_workload(transaction, &target, error);
    } else if (!has_member(transaction, &target)) {
        return decoder_has_skipped(transaction->draft.engine->decoder, &target) ||
               find(transaction, &target, error);
    }
    if (command->type == COMMAND_DELETE && known && kind_is_definition(target.kind) &&
        !transaction_undefine(transaction, known->stored.object, error))
        return false;
    if (command->type == COMMAND_DELETE)
        transaction_note_deletion(transaction, &target, known);
    transaction_add_item(transaction, command->type, target, NULL);
    Command *item = &g_array_index(transaction->items, Command, transaction->items->len - 1);
    item->out_of_service = command->out_of_service;
    item->is_eviction = command->is_eviction;
    return true;
}

/* What is there goes first: a later version of it still arrives, unless it is deleted too. */
static bool add_deletion(Transaction *transaction, const Command *command, GError **error)
{
    g_autoptr(GError) absence = NULL;
    if (add_aimed(transaction, command, &absence))
        return true;
    Engine *engine = transaction->draft.engine;
    Target target = command->target;
    g_autoptr(GError) doubt = NULL;
    const Entry *entry =
        absence->code == ERROR_NOT_FOUND
            ? lookup_arrival(engine, draft_changes(&transaction->arrivals), &target, &doubt)
            : NULL;
    if (!entry) {
        bool is_ambiguous = doubt && doubt->code == ERROR_CONFLICT;
        g_propagate_error(error,
                          is_ambiguous ? g_steal_pointer(&doubt) : g_steal_pointer(&absence));
        return false;
    }
    const Object *object = entry->stored.object;
    target.cluster = lookup_member_name(engine, object);
    draft_remove(&transaction->arrivals, object, target.cluster);
    transaction_add_item(transaction, COMMAND_DELETE, target, object);
    return true;
}

bool transaction_add_on_objects(Transaction *transaction, const Command *command, GError **error)
{
    if (command->type == COMMAND_APPLY)
        return add_apply(transaction, command->objects, error);
    Command aimed = *command;
    if (!target_resolve(transaction, &aimed.target, error))
        return false;
    command = &aimed;
    if (command->type == COMMAND_PATCH)
        return add_patch(transaction, command, error);
    if (command->type == COMMAND_DELETE)
        return add_deletion(transaction, command, error);
    return (command->type != COMMAND_DRAIN || add_drain(transaction, command, error)) &&
           (command->type != COMMAND_RECOVER || add_recovery(transaction, command, error)) &&
           add_aimed(transaction, command, error);
}
