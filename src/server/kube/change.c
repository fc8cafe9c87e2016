#include "server/kube/change.h"

#include "document/patch.h"
#include "document/words.h"
#include "manifest/fields/metadata.h"
#include "manifest/fields/versions.h"
#include "manifest/kubernetes/source.h"
#include "manifest/kubernetes/update.h"
#include "manifest/scenario/command.h"
#include "server/kube/difference.h"

#include <string.h>

static Doc add_command(const Call *call, Value *commands, const char *member)
{
    Doc command = {call->arena, value_append(commands, value_new(call->arena, VALUE_MAP))};
    doc_text(command, "cluster", member);
    return command;
}

static bool decode(const Call *call, Value *commands, Command *command, GError **error)
{
    return command_decode(engine_decoder(api_engine(call->scope.api)), call->arena,
                          commands->length == 1 ? commands->first : commands, command, error);
}

bool change_execute(const Call *call, Value *commands, GError **error)
{
    Command command;
    return !commands->first || (decode(call, commands, &command, error) &&
                                (call->dry_run || request_execute(call->request, &command, error)));
}

static bool check_document(const Call *call, Doc object, GError **error)
{
    const Resource *resource = call->scope.resource;
    const char *fault =
        resource_is(resource, DEFINITION_KIND) ? definition_fault(object.map) : NULL;
    if (fault)
        return refuse(error, ERROR_INVALID, DEFINITION_KIND ": %s", fault);
    const char *member =
        value_text(value_get(value_at(object.map, "metadata.labels"), CLUSTER_LABEL));
    if (member && call->scope.member && !g_str_equal(member, call->scope.member))
        return refuse(error, ERROR_MALFORMED,
                      "the label " CLUSTER_LABEL " (%s) does not match the member on the URL (%s)",
                      member, call->scope.member);
    return true;
}

/* What was implied stays the same object when it is first written. */
static void keep_identity(const Call *call, const ApiObjectRef *implied, Doc object)
{
    doc_text(object, "metadata.uid", render_uid(call->scope.api, implied, call->arena));
}

static bool decode_apply(const Call *call, Doc object, const char *member, Command *command,
                         GError **error)
{
    Value *commands = value_new(call->arena, VALUE_LIST);
    doc_put(add_command(call, commands, member), "apply", object.map);
    return decode(call, commands, command, error);
}

static bool is_taken(Call *call, const Object *object)
{
    ApiObjectRef ref;
    call_set_name(call, object->name);
    if (object->cluster && call->scope.resource->in_members && !api_sole_member(call->scope.api))
        call->scope.member = object->cluster;
    return object_ref_find(&call->scope, call->key, &ref) && !object_ref_is_implied(&ref);
}

bool change_create(Call *call, Doc object, GError **error)
{
    const Resource *resource = call->scope.resource;
    bool is_named = text_at(object.map, "metadata.name") != NULL;
    if (!is_named && !text_at(object.map, "metadata.generateName"))
        return refuse(error, ERROR_INVALID,
                      "metadata.name: Required value: name or generateName is required");
    if (resource->kind == KIND_RESOURCE_BINDING && call->scope.member)
        return refuse_as(error, STATUS_FORBIDDEN, "Forbidden",
                         "a ResourceBinding can only be made in the control plane");
    drop_servers_fields(resource, object.map);
    if (!check_document(call, object, error))
        return false;
    ApiObjectRef implied;
    if (is_named)
        call_set_name(call, text_at(object.map, "metadata.name"));
    if (is_named && object_ref_find(&call->scope, call->key, &implied) &&
        object_ref_is_implied(&implied))
        keep_identity(call, &implied, object);
    Command command;
    bool taken;
    do {
        if (!decode_apply(call, object, call->scope.member, &command, error))
            return false;
        if (command.objects.count == 0) {
            call_warn(call, "berth never stores a Secret: this one is dropped");
            return true;
        }
        taken = is_taken(call, command.objects.at[0]);
    } while (taken && !is_named);
    if (taken)
        return refuse_as(error, STATUS_CONFLICT, "AlreadyExists", "%s \"%s\" already exists",
                         resource_title(call->arena, resource), call->name);
    doc_text(object, "metadata.name", call->name);
    return call->dry_run || request_execute(call->request, &command, error);
}

static const char *member_of(const Scope *scope, const ApiObjectRef *ref)
{
    if (ref->pod)
        return ref->pod->work->cluster->name;
    if (scope->resource->kind == KIND_NODE)
        return ref->cluster->name;
    if (scope->resource->kind == KIND_RESOURCE_BINDING)
        return ref->binding->spec.home ? ref->binding->spec.home->name : NULL;
    return ref->object ? ref->object->cluster : api_sole_member(scope->api) ? NULL : scope->member;
}

static const char *target_of(const Call *call, const char *key, const ApiObjectRef *ref)
{
    const Resource *resource = call->scope.resource;
    size_t length = strcspn(key, "/");
    Target target = {.kind = resource->kind,
                     .kind_name = resource->name,
                     .ns = length ? arena_text(call->arena, key, length) : NULL,
                     .name = key + length + 1,
                     .api_version = resource->api_version};
    if (ref->object)
        target.ns = ref->object->ns;
    return target_text(call->arena, &target);
}

static bool forbid(const Call *call, const char *key, const char *why, GError **error)
{
    return refuse_as(error, STATUS_FORBIDDEN, "Forbidden", "%s \"%s\" is forbidden: %s",
                     resource_title(call->arena, call->scope.resource), strchr(key, '/') + 1, why);
}

static bool check_writable(const Call *call, const char *key, const ApiObjectRef *ref,
                           GError **error)
{
    const Scope *scope = &call->scope;
    if (scope->resource->kind == KIND_SCENARIO)
        return forbid(call, key, "a running simulation keeps its Scenario", error);
    if (ref->identity.series >= SERIES_POD_EVENT)
        return forbid(call, key, "berth's own Events follow the state, and cannot be written",
                      error);
    if (scope->member && ref->object && !member_of(scope, ref) && !api_sole_member(scope->api))
        return forbid(call, key, "it belongs to the control plane; change it there", error);
    return true;
}

static bool check_derived_fields(const Call *call, const Binding *binding, Value *patch,
                                 GError **error)
{
    const struct {
        const char *path;
        bool applies;
        const char *why;
    } derived[] = {
        {"spec.clusters", true, "the scheduler chooses them"},
        {"spec.resource", true, "it is immutable"},
        {"spec.replicas", binding->spec.workload, "it follows the workload"},
        {"spec.replicaRequirements", binding->spec.workload, "they follow the workload"},
        {"spec.components", binding->spec.workload, "they follow the workload"},
        {"metadata.ownerReferences", binding->spec.workload, "they follow the workload"},
        {"spec.placement", binding->spec.workload, "it follows the policy"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(derived); i++) {
        const Value *field = value_at(patch, derived[i].path);
        if (!derived[i].applies || !field)
            continue;
        const char *message =
            arena_printf(call->arena, "%s: Forbidden: %s", derived[i].path, derived[i].why);
        /* A typed client may spell these otherwise when it sends the whole object back. */
        if (!g_str_equal(call->request->method, "PUT"))
            return refuse(error, ERROR_INVALID, "%s", message);
        if (field->type != VALUE_NULL)
            call_warn(call, arena_printf(call->arena, "%s; the change is ignored", message));
        drop_at(patch, derived[i].path);
    }
    return true;
}

static bool add_binding_commands(const Call *call, const ApiObjectRef *ref, Doc before, Doc after,
                                 Value *patch, Value *commands, GError **error)
{
    const Binding *binding = ref->binding;
    const char *member = member_of(&call->scope, ref);
    const Value *wanted = value_at(after.map, "spec.suspension.scheduling");
    if (wanted && wanted->type != VALUE_BOOL && wanted->type != VALUE_NULL)
        return refuse(error, ERROR_INVALID,
                      "spec.suspension.scheduling: Invalid value: must be true or false");
    if (!check_derived_fields(call, binding, patch, error))
        return false;
    bool suspends = g_strcmp0(value_text(wanted), "true") == 0;
    drop_at(patch, "spec.suspension.scheduling");
    drop_if_empty(patch, "spec.suspension");
    if (value_is(value_at(patch, "spec.suspension"), VALUE_NULL) &&
        value_at(before.map, "spec.suspension")->length == 1)
        drop_at(patch, "spec.suspension");
    if (binding->spec.policy && value_at(patch, "spec.suspension")) {
        call_warn(call, "the suspension of dispatching follows the policy; the change is ignored");
        drop_at(patch, "spec.suspension");
    }
    drop_if_empty(patch, "spec");
    drop_if_empty(patch, "metadata");

    if (patch->first && binding->spec.home)
        return forbid(call, call->key,
                      "of a binding that belongs to a member, only the suspension can be changed",
                      error);

    /* A release comes last, so that the pass which follows sees the rest of the change. */
    if (suspends && !binding_is_suspended(binding))
        doc_text(add_command(call, commands, member), "suspend", binding->name);
    if (patch->first) {
        Doc record = render_source(&call->scope, call->key, ref, call->arena);
        doc_put(record, "spec.resource", value_at(before.map, "spec.resource"));
        if (!binding->spec.resource_binding)
            drop_at(record.map, "spec.resource.uid");
        patch_merge(call->arena, record.map, patch);

        doc_bool(record, "spec.suspension.scheduling", suspends);
        doc_put(add_command(call, commands, member), "apply", record.map);
    }
    if (!suspends && binding_is_suspended(binding))
        doc_text(add_command(call, commands, member), "release", binding->name);
    return true;
}

static bool rehearse(const Call *call, const ApiObjectRef *ref, Doc next, GError **error)
{
    Command command;
    if (!decode_apply(call, next, member_of(&call->scope, ref), &command, error))
        return false;
    Pool *pool = engine_decoder(api_engine(call->scope.api))->pool;
    const char *refusal = ref->object && command.objects.count > 0
                              ? object_update_refusal(pool, ref->object, command.objects.at[0])
                              : NULL;
    return !refusal || refuse(error, ERROR_INVALID, "%s", refusal);
}

static void add_patch(const Call *call, const char *key, const ApiObjectRef *ref,
                      const Value *merge, Value *commands)
{
    /* A bare pod is changed where it was written, which may be the control plane. */
    Doc command =
        add_command(call, commands,
                    ref->pod && ref->object ? ref->object->cluster : member_of(&call->scope, ref));
    doc_text(command, "patch.target", target_of(call, key, ref));
    doc_put(command, "patch.merge", merge);
}

static bool check_no_new_finalizer(Doc before, Doc after, GError **error)
{
    VALUE_FOR_EACH (finalizer, value_at(after.map, "metadata.finalizers")) {
        if (!value_contains(value_at(before.map, "metadata.finalizers"), finalizer))
            return refuse(error, ERROR_INVALID,
                          "metadata.finalizers: Forbidden: no new finalizers can be added if the "
                          "object is being deleted");
    }
    return true;
}

static bool can_be_patched(const Call *call, const Object *object, Value *patch)
{
    const char *version = call->scope.resource->api_version;
    return g_str_equal(object->api_version, version) ||
           version_fit_patch((Doc){call->arena, patch}, object->kind, version,
                             object_source(call->arena, object));
}

bool change_update(const Call *call, const ApiObjectRef *ref, Doc before, Doc after, GError **error)
{
    const Resource *resource = call->scope.resource;
    Doc source = render_source(&call->scope, call->key, ref, call->arena);
    Value *patch = difference(call, source.map, before, after);
    if (!patch->first)
        return true;
    if (!check_writable(call, call->key, ref, error) || !check_document(call, after, error))
        return false;
    bool is_going = resource->custom && ref->object->deleting;
    if (is_going && !check_no_new_finalizer(before, after, error))
        return false;
    Value *commands = value_new(call->arena, VALUE_LIST);
    if (resource->kind == KIND_RESOURCE_BINDING)
        return add_binding_commands(call, ref, before, after, patch, commands, error) &&
               change_execute(call, commands, error);

    patch_merge(call->arena, source.map, patch);
    if (object_ref_is_implied(ref))
        keep_identity(call, ref, source);
    if (call->dry_run)
        return rehearse(call, ref, source, error);
    const char *member = member_of(&call->scope, ref);
    if (is_going && !has_finalizers(source.map))
        doc_text(add_command(call, commands, member), "delete", target_of(call, call->key, ref));
    else if (ref->pod || (ref->object && can_be_patched(call, ref->object, patch)))
        add_patch(call, call->key, ref, patch, commands);
    else
        doc_put(add_command(call, commands, member), "apply", source.map);
    return change_execute(call, commands, error);
}

static void add_instances_among(const Call *call, const Resource *declared, Kind kind,
                                Value *commands)
{
    g_autoptr(GPtrArray) objects = engine_objects(api_engine(call->scope.api), kind);
    for (guint i = 0; i < objects->len; i++) {
        const StoredObject *stored = objects->pdata[i];
        Target target = object_target(stored->object, NULL);
        if (resource_holds(declared, stored->object))
            doc_text(add_command(call, commands, stored->object->cluster), "delete",
                     target_text(call->arena, &target));
    }
}

static void add_instances(const Call *call, const char *definition, Value *commands)
{
    const Resource *declared = NULL;
    FOR_EACH (resource, api_resources(call->scope.api))
        if (g_str_equal(resource_title(call->arena, resource), definition))
            declared = resource;
    if (declared && declared->kind == KIND_WORKLOAD)
        add_instances_among(call, declared, KIND_WORKLOAD, commands);
    if (declared && (declared->kind == KIND_WORKLOAD || declared->custom))
        add_instances_among(call, declared, KIND_OTHER, commands);
}

void change_mark_deleted(const Api *api, Doc object)
{
    if (text_at(object.map, "metadata.deletionTimestamp"))
        return;
    doc_time(object, "metadata.deletionTimestamp", api_date(api, engine_now(api_engine(api))));
    doc_integer(object, "metadata.deletionGracePeriodSeconds", 0);
}

bool change_add_deletion(const Call *call, const char *key, const ApiObjectRef *ref,
                         Value *commands, GError **error)
{
    const Resource *resource = call->scope.resource;
    const char *name = strchr(key, '/') + 1;
    if (!check_writable(call, key, ref, error))
        return false;
    if (resource->kind == KIND_PRIORITY_CLASS && !ref->object)
        return forbid(call, key, "this is a system priority class and cannot be deleted", error);
    if (resource->kind == KIND_NAMESPACE && word_position(name, IMPLIED_NAMESPACES) >= 0)
        return forbid(call, key, "this namespace may not be deleted", error);
    /* Only what was written over it would go, and kubectl would wait for the rest. */
    if (resource->kind == KIND_RESOURCE_BINDING && ref->binding->spec.workload &&
        !ref->binding->spec.roster)
        return refuse(error, ERROR_CONFLICT, "binding %s goes with its workload: delete %s %s", key,
                      ref->binding->spec.workload->kind_name, ref->binding->spec.workload->name);
    if (resource->custom && has_finalizers(object_source(call->arena, ref->object))) {
        Doc mark = doc_new(call->arena);
        change_mark_deleted(call->scope.api, mark);
        if (!ref->object->deleting)
            add_patch(call, key, ref, mark.map, commands);
        return true;
    }
    if (resource_is(resource, DEFINITION_KIND))
        add_instances(call, name, commands);
    const char *member = member_of(&call->scope, ref);
    /* An implied namespace is made real, so that it takes its contents with it. */
    if (resource->kind == KIND_NAMESPACE && !ref->object)
        doc_put(add_command(call, commands, member), "apply",
                render_source(&call->scope, key, ref, call->arena).map);
    doc_text(add_command(call, commands, member), "delete", target_of(call, key, ref));
    return true;
}

bool change_delete_arriving(const Call *call, const Object *object, GError **error)
{
    Value *commands = value_new(call->arena, VALUE_LIST);
    doc_text(add_command(call, commands, call->scope.member), "delete",
             target_of(call, call->key, &(ApiObjectRef){.object = object}));
    return change_execute(call, commands, error);
}
