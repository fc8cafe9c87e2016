/* delete.c - deleting an object or a collection, and evicting a pod. */
#include "server/kube/change.h"

static const char *option(const Call *call, const Value *options, const char *name)
{
    const char *given = text_at(options, name);
    return given ? given : request_query(call->request, name);
}

static bool follow_options(Call *call, const Value *options, GError **error)
{
    const Value *dry_run = value_get(options, "dryRun");
    call->dry_run |= dry_run && (dry_run->first || value_text(dry_run));
    Kind kind = call->scope.resource->kind;
    bool orphans = g_strcmp0(option(call, options, "propagationPolicy"), "Orphan") == 0 ||
                   g_strcmp0(option(call, options, "orphanDependents"), "true") == 0;
    if (orphans && ((kind_is_workload(kind) && kind != KIND_POD) || kind == KIND_CRON_JOB))
        return refuse(error, ERROR_INVALID,
                      "propagationPolicy: Unsupported value: berth deletes %s with their owner",
                      kind == KIND_CRON_JOB ? "Jobs" : "pods");
    if (kind == KIND_POD && option(call, options, "gracePeriodSeconds"))
        call_warn(call, "gracePeriodSeconds is ignored: a pod exits after its own "
                        "terminationGracePeriodSeconds");
    return true;
}

static bool read_options(Call *call, const Value **options, GError **error)
{
    *options = NULL;
    return (call->request->body_length == 0 || (*options = call_read_body(call, error))) &&
           follow_options(call, *options, error);
}

static bool check_preconditions(const Call *call, const Value *options, Doc object, GError **error)
{
    VALUE_FOR_EACH (wanted, value_at(options, "preconditions")) {
        const char *present =
            wanted->key ? value_text(value_get(value_get(object.map, "metadata"), wanted->key))
                        : NULL;
        if (present && value_text(wanted) && !g_str_equal(present, wanted->text))
            return refuse_conflict(
                call, error,
                arena_printf(call->arena,
                             "the %s in the precondition (%s) does not match the %s in record (%s)",
                             wanted->key, wanted->text, wanted->key, present));
    }
    return true;
}

static bool is_held(const Call *call, Doc object)
{
    return call->scope.resource->custom && has_finalizers(object.map);
}

/* Those of built-in kinds belong to controllers that do not run here, and would never go. */
static void warn_of_finalizers(const Call *call)
{
    if (!call->scope.resource->custom)
        call_warn(call, "finalizers hold back only the deletion of custom kinds");
}

static bool delete_one(const Call *call, const ApiObjectRef *ref, Doc object, const Value *options,
                       bool is_eviction, GError **error)
{
    if (has_finalizers(object.map))
        warn_of_finalizers(call);
    Value *commands = value_new(call->arena, VALUE_LIST);
    if (!check_preconditions(call, options, object, error) ||
        !change_add_deletion(call, call->key, ref, commands, error))
        return false;
    if (is_eviction)
        doc_bool((Doc){call->arena, commands->last}, "eviction", true);
    return change_execute(call, commands, error);
}

/* The object is not there, but it may be yet to arrive. It takes `missing`. */
static bool delete_arriving(const Call *call, const Value *options, GError *missing, GError **error)
{
    /* Preconditions are about an object that has been seen, and never about its successor. */
    const Value *preconditions = value_get(options, "preconditions");
    const Object *object = preconditions && preconditions->first
                               ? NULL
                               : object_ref_find_arriving(&call->scope, call->key);
    if (!object) {
        g_propagate_error(error, missing);
        return false;
    }
    g_error_free(missing);
    if (!change_delete_arriving(call, object, error))
        return false;
    call_reply_success(call, STATUS_OK, NULL);
    return true;
}

bool handle_delete(Call *call, GError **error)
{
    const Value *options;
    ApiObjectRef ref;
    GError *missing = NULL;
    if (!read_options(call, &options, error))
        return false;
    if (!call_find(call, &ref, &missing))
        return delete_arriving(call, options, missing, error);
    Doc object = render(&call->scope, call->key, &ref, call->arena);
    if (!delete_one(call, &ref, object, options, false, error))
        return false;
    const Resource *resource = call->scope.resource;
    bool lingers = object_ref_find(&call->scope, call->key, &ref) &&
                   (is_held(call, object) || (ref.pod && ref.pod->state == POD_TERMINATING));
    if (lingers)
        object = render(&call->scope, call->key, &ref, call->arena);
    if (is_held(call, object)) /* a dry run has not marked it */
        change_mark_deleted(call->scope.api, object);
    if (lingers || resource->kind == KIND_POD)
        call_reply_object(call, STATUS_OK, object);
    else
        call_reply_success(call, STATUS_OK, text_at(object.map, "metadata.uid"));
    return true;
}

bool handle_eviction(Call *call, GError **error)
{
    const Value *eviction = call_read_body(call, error);
    const Value *options = value_get(eviction, "deleteOptions");
    ApiObjectRef ref;
    if (!eviction || !follow_options(call, options, error) || !call_find(call, &ref, error))
        return false;
    if (ref.pod && !engine_may_evict(api_engine(call->scope.api), ref.pod))
        return refuse_as(error, STATUS_TOO_MANY_REQUESTS, "TooManyRequests",
                         "Cannot evict pod as it would violate the pod's disruption budget.");
    if (!delete_one(call, &ref, render(&call->scope, call->key, &ref, call->arena), options,
                    ref.pod, error))
        return false;
    call_reply_success(call, STATUS_CREATED, NULL);
    return true;
}

typedef struct {
    const Call *call;
    Filter filter;
    Value *commands, *deleted;
    bool met_finalizers;
    GError *error;
} Sweep;

static void sweep_one(const char *key, const ApiObjectRef *ref, void *context)
{
    Sweep *sweep = context;
    const Call *call = sweep->call;
    if (sweep->error || !filter_admits(&(Filter){.ns = sweep->filter.ns}, key, NULL) ||
        ref->identity.series >= SERIES_IMPLIED)
        return;
    g_autoptr(Arena) scratch = arena_new();
    Doc object = render(&call->scope, key, ref, scratch);
    g_autoptr(GRefString) facets = facets_new(call->scope.resource, object.map);
    if (!filter_admits(&sweep->filter, key, facets) ||
        !change_add_deletion(call, key, ref, sweep->commands, &sweep->error))
        return;
    sweep->met_finalizers |= has_finalizers(object.map);
    if (is_held(call, object))
        change_mark_deleted(call->scope.api, object);
    value_append(sweep->deleted, value_copy(call->arena, object.map));
}

bool handle_delete_all(Call *call, GError **error)
{
    const Resource *resource = call->scope.resource;
    Doc list = doc_typed(call->arena, resource->api_version,
                         arena_printf(call->arena, "%sList", resource->name));
    Sweep sweep = {.call = call,
                   .commands = value_new(call->arena, VALUE_LIST),
                   .deleted = doc_list(list, "items")};
    const Value *options;
    if (!read_options(call, &options, error) || !call_read_filter(call, &sweep.filter, error))
        return false;
    object_refs_each(&call->scope, "", sweep_one, &sweep);
    if (sweep.error) {
        g_propagate_error(error, sweep.error);
        return false;
    }
    if (sweep.met_finalizers)
        warn_of_finalizers(call);
    if (!change_execute(call, sweep.commands, error))
        return false;
    doc_text(list, "metadata.resourceVersion",
             version_text(call->arena, engine_last_seq(api_engine(call->scope.api))));
    reply_doc(call->request, STATUS_OK, list);
    return true;
}
