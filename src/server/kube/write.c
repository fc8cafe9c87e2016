/* write.c - create, update and patch: from a request's body to the object that the client wants. */
#include "document/patch.h"
#include "document/strategic.h"
#include "server/kube/change.h"
#include "server/kube/managers.h"

#define JSON_PATCH "application/json-patch+json"
#define MERGE_PATCH "application/merge-patch+json"
#define STRATEGIC_PATCH "application/strategic-merge-patch+json"
#define APPLY_PATCH "application/apply-patch+yaml"

/* Fills in a field that the URL gives, or checks it. */
static bool agree(Doc object, const char *path, const char *what, const char *wanted,
                  GError **error)
{
    const char *given = text_at(object.map, path);
    if (given && *given && !g_str_equal(given, wanted))
        return refuse(error, ERROR_MALFORMED,
                      "the %s of the object (%s) does not match the %s on the URL (%s)", what,
                      given, what, wanted);
    doc_text(object, path, wanted);
    return true;
}

static bool check_identity(const Call *call, Doc object, GError **error)
{
    const Resource *resource = call->scope.resource;
    const Value *metadata = value_get(object.map, "metadata");
    bool is_scale = call->part == PART_SCALE;
    if (object.map->type != VALUE_MAP || (metadata && metadata->type != VALUE_MAP))
        return refuse(error, ERROR_MALFORMED, "an object and its metadata must be maps");
    if (!call->ns)
        drop_at(object.map, "metadata.namespace");
    if (text_is(object.map, "metadata.name", ""))
        drop_at(object.map, "metadata.name");
    return agree(object, "apiVersion", "API version",
                 is_scale ? "autoscaling/v1" : resource->api_version, error) &&
           agree(object, "kind", "kind", is_scale ? "Scale" : resource->name, error) &&
           (!call->ns || agree(object, "metadata.namespace", "namespace", call->ns, error)) &&
           (!call->name || agree(object, "metadata.name", "name", call->name, error));
}

/* What is not there afterwards arrives later, stands for copies, or was only tried. */
static bool reply_result(const Call *call, HttpStatus status, Doc wanted)
{
    ApiObjectRef ref;
    bool exists = !call->dry_run && call->key && object_ref_find(&call->scope, call->key, &ref);
    call_reply_object(call, status,
                      exists ? render(&call->scope, call->key, &ref, call->arena) : wanted);
    return true;
}

static bool create(Call *call, Doc object, GError **error)
{
    return check_identity(call, object, error) && change_create(call, object, error) &&
           reply_result(call, STATUS_CREATED, object);
}

bool handle_create(Call *call, GError **error)
{
    Doc object = {call->arena, call_read_body(call, error)};
    return object.map && create(call, object, error);
}

static bool has_other_uid(Doc before, Doc after)
{
    const char *given = text_at(after.map, "metadata.uid");
    return given && *given && !text_is(before.map, "metadata.uid", given);
}

/* A watch gives an object that comes into its scope the version of that moment, so any version
 * since the object's own is current. */
static bool is_stale(const Call *call, const ApiObjectRef *ref, Doc after)
{
    const char *given = text_at(after.map, "metadata.resourceVersion");
    uint64_t seen;
    return given && *given &&
           (!version_parse(given, &seen) || seen < ref->revision ||
            seen > engine_last_seq(api_engine(call->scope.api)));
}

/* `after` is the object, or its scale. */
static bool update(const Call *call, const ApiObjectRef *ref, Doc before, Doc after, GError **error)
{
    if (!check_identity(call, after, error))
        return false;
    if (has_other_uid(before, after))
        return refuse_conflict(call, error,
                               "the UID in the object is not that of the one in record");
    if (is_stale(call, ref, after))
        return refuse_conflict(call, error,
                               "the object has been modified; please apply your changes to the "
                               "latest version and try again");
    if (call->part == PART_SCALE) {
        const Value *replicas = value_at(after.map, "spec.replicas");
        after.map = value_copy(call->arena, before.map);
        doc_put(after, call->scope.resource->scale.replicas,
                replicas ? replicas : value_new_integer(call->arena, 0));
    }
    if (!value_at(after.map, "metadata.managedFields"))
        doc_put(after, "metadata.managedFields", value_at(before.map, "metadata.managedFields"));
    return change_update(call, ref, before, after, error) && reply_result(call, STATUS_OK, after);
}

bool handle_update(Call *call, GError **error)
{
    ApiObjectRef ref;
    Doc after = {call->arena, call_read_body(call, error)};
    return after.map && call_find(call, &ref, error) &&
           update(call, &ref, render(&call->scope, call->key, &ref, call->arena), after, error);
}

/* Merging by key takes time by the square of the width. */
static bool check_width(const Value *value, GError **error)
{
    enum { WIDEST = 5000 };
    if (!value->text && value->length > WIDEST)
        return refuse(error, ERROR_INVALID,
                      "%s: over the limit of %d entries for this type of patch; use a merge patch",
                      value->key ? value->key : "the object", WIDEST);
    VALUE_FOR_EACH (child, value)
        if (!check_width(child, error))
            return false;
    return true;
}

static bool apply(const Call *call, Doc object, Value *config, GError **error)
{
    Application application = {.manager = request_query(call->request, "fieldManager"),
                               .config = config,
                               .merges_lists = !call->scope.resource->custom};
    if (!application.manager || !*application.manager)
        return refuse(error, ERROR_INVALID,
                      "fieldManager: Required value: is required for apply patch");
    if (value_text(value_at(config, "metadata.managedFields")) ||
        value_is(value_at(config, "metadata.managedFields"), VALUE_LIST))
        return refuse(error, ERROR_MALFORMED, "metadata.managedFields must be nil");
    /* Of a subresource no owners are kept. */
    if (call->part != PART_WHOLE)
        return patch_merge(call->arena, object.map, config);
    return request_query_bool(call->request, "force", &application.force, error) &&
           check_identity(call, (Doc){call->arena, config}, error) &&
           check_width(object.map, error) && check_width(config, error) &&
           managers_apply(object, &application, error);
}

static bool check_patch_type(const Call *call, const char *type, GError **error)
{
    bool custom = call->scope.resource->custom;
    return g_str_equal(type, JSON_PATCH) || g_str_equal(type, MERGE_PATCH) ||
           g_str_equal(type, APPLY_PATCH) || (g_str_equal(type, STRATEGIC_PATCH) && !custom) ||
           refuse_as(error, STATUS_UNSUPPORTED_TYPE, "UnsupportedMediaType",
                     "the body of the request was in an unknown format - accepted media types "
                     "include: " JSON_PATCH ", " MERGE_PATCH ", " APPLY_PATCH "%s",
                     custom ? "" : ", " STRATEGIC_PATCH);
}

static Value *patched(const Call *call, const char *type, Value *target, Value *patch,
                      GError **error)
{
    if (g_str_equal(type, JSON_PATCH))
        return patch_json(call->arena, target, patch, error);
    if (g_str_equal(type, MERGE_PATCH))
        return patch_merge(call->arena, target, patch);
    if (g_str_equal(type, STRATEGIC_PATCH))
        return check_width(target, error) && check_width(patch, error)
                   ? patch_strategic(call->arena, target, patch, error)
                   : NULL;
    return apply(call, (Doc){call->arena, target}, patch, error) ? target : NULL;
}

bool handle_patch(Call *call, GError **error)
{
    const char *type = call_body_type(call);
    if (!check_patch_type(call, type, error))
        return false;
    Value *patch = g_str_equal(type, JSON_PATCH) ? request_value(call->request, error)
                                                 : call_read_body(call, error);
    if (!patch)
        return false;
    ApiObjectRef ref;
    if (g_str_equal(type, APPLY_PATCH) && call->part == PART_WHOLE &&
        !object_ref_find(&call->scope, call->key, &ref)) {
        Doc object = doc_new(call->arena);
        return apply(call, object, patch, error) && create(call, object, error);
    }
    if (!call_find(call, &ref, error))
        return false;
    Doc before = render(&call->scope, call->key, &ref, call->arena);
    Value *target = call->part == PART_SCALE ? render_scale(call->scope.resource, before).map
                                             : value_copy(call->arena, before.map);
    Doc after = {call->arena, patched(call, type, target, patch, error)};
    return after.map && update(call, &ref, before, after, error);
}
