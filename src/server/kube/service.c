/* service.c - the Kubernetes API's paths, and its life in the server. */
#include "server/service.h"

#include "server/kube/call.h"
#include "server/kube/discovery.h"
#include "server/kube/kubeconfig.h"
#include "server/kube/watch_cache.h"

#include <string.h>

static bool is(Texts path, size_t index, const char *word)
{
    return index < path.count && g_str_equal(path.at[index], word);
}

static Texts after(Texts path, size_t count)
{
    return (Texts){path.at + count, path.count - count};
}

static bool refuse_path(GError **error)
{
    return refuse_as(error, STATUS_NOT_FOUND, "NotFound",
                     "the server could not find the requested resource");
}

static bool read_part(Call *call, const char *word, GError **error)
{
    const Resource *resource = call->scope.resource;
    if (g_str_equal(word, "status") && (resource->has_status || !resource->custom))
        call->part = PART_STATUS;
    else if (g_str_equal(word, "scale") && resource->scale.replicas)
        call->part = PART_SCALE;
    else if (g_str_equal(word, "eviction") && resource->kind == KIND_POD)
        call->part = PART_EVICTION;
    else
        return refuse(error, ERROR_NOT_FOUND, "berth does not serve %s/%s", resource->plural, word);
    return true;
}

/* "[namespaces/NS/]PLURAL[/NAME[/PART]]" */
static bool read_path(Call *call, const char *api_version, Texts path, GError **error)
{
    if (is(path, 0, "namespaces") && path.count > 2 && !is(path, 2, "status")) {
        call->ns = path.at[1];
        path = after(path, 2);
    }
    const Resource *resource =
        resources_find(api_resources(call->scope.api), api_version, path.at[0]);
    if (!resource || (call->scope.member && !resource->in_members) || path.count > 3 ||
        (call->ns && (!resource->namespaced || strchr(call->ns, '/'))) ||
        (!call->ns && resource->namespaced && path.count > 1))
        return refuse_path(error);
    /* The call itself may change a definition, and a watch outlives it. */
    call->scope.resource = resource_copy(call->arena, resource);
    if (path.count > 1)
        call_set_name(call, path.at[1]);
    return path.count < 3 || read_part(call, path.at[2], error);
}

static Handler *choose_handler(const Call *call, bool watches)
{
    const char *method = call->request->method;
    if (call->part == PART_EVICTION)
        return g_str_equal(method, "POST") ? handle_eviction : NULL;
    if (g_str_equal(method, "GET") && call->part == PART_WHOLE && watches)
        return handle_watch;
    if (g_str_equal(method, "GET"))
        return call->name ? handle_get : handle_list;
    if (!call->name && call->scope.resource->namespaced && !call->ns)
        return NULL;
    if (g_str_equal(method, "POST"))
        return call->name ? NULL : handle_create;
    if (g_str_equal(method, "DELETE") && call->part == PART_WHOLE)
        return call->name ? handle_delete : handle_delete_all;
    if (!call->name || (call->part == PART_STATUS && !call->scope.resource->has_status))
        return NULL;
    return g_str_equal(method, "PUT")     ? handle_update
           : g_str_equal(method, "PATCH") ? handle_patch
                                          : NULL;
}

static bool refuse_method(GError **error)
{
    return refuse_as(error, STATUS_METHOD_NOT_ALLOWED, "MethodNotAllowed",
                     "the server does not allow this method on the requested resource");
}

static bool serve_resource(Call *call, const char *api_version, Texts path, GError **error)
{
    if (!read_path(call, api_version, path, error) || !call_read_form(call, error))
        return false;
    const char *dry_run = request_query(call->request, "dryRun");
    if (dry_run && !g_str_equal(dry_run, "All"))
        return refuse(error, ERROR_INVALID, "dryRun: Unsupported value: only \"All\" is supported");
    call->dry_run = dry_run != NULL;
    bool watches = false;
    if (!request_query_bool(call->request, "watch", &watches, error))
        return false;
    Handler *handler = choose_handler(call, watches);
    if (!handler)
        return refuse_method(error);
    watch_cache_expect_watch(&call->scope);
    return handler(call, error);
}

static bool enter_member(Call *call, Texts *path, GError **error)
{
    if (!is(*path, 0, "apis") || !is(*path, 1, "cluster.karmada.io") || !is(*path, 2, "v1alpha1") ||
        !is(*path, 3, "clusters") || !is(*path, 5, "proxy"))
        return true;
    call->scope.member = path->at[4];
    *path = after(*path, 6);
    return scope_cluster(&call->scope) ||
           refuse(error, ERROR_NOT_FOUND, "clusters.cluster.karmada.io \"%s\" not found",
                  call->scope.member);
}

static bool serve(Call *call, GError **error)
{
    Texts path = call->request->path;
    if (!enter_member(call, &path, error))
        return false;
    if (is(path, 0, "api") && path.count > 2 && !strchr(path.at[1], '/'))
        return serve_resource(call, path.at[1], after(path, 2), error);
    if (is(path, 0, "apis") && path.count > 3)
        return serve_resource(call, arena_printf(call->arena, "%s/%s", path.at[1], path.at[2]),
                              after(path, 3), error);
    if (!g_str_equal(call->request->method, "GET"))
        return refuse_method(error);
    return discovery_reply(call->request, &call->scope, path) || refuse_path(error);
}

static void handle(Request *request)
{
    g_autoptr(GError) error = NULL;
    Call call = {.request = request, .arena = request->arena, .scope.api = request->state};
    if (!serve(&call, &error))
        call_reply_error(&call, error);
}

static void stop(void *state)
{
    Api *api = state;
    g_ptr_array_unref(api->watch_caches);
    g_array_unref(api->cluster_revisions);
    arena_free(api->resource_arena);
    g_free(api);
}

static bool start(Server *server, void **state, GError **error)
{
    if (!kubeconfig_write(server, error))
        return false;
    Api *api = g_new(Api, 1);
    *api = (Api){.server = server,
                 .database_date = store_created_at(simulation_store(server_simulation(server))),
                 .cluster_revisions = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
                 .watch_caches = g_ptr_array_new_with_free_func((GDestroyNotify)watch_cache_free)};
    api->started = engine_last_seq(api_engine(api));
    api_count_objects(api);
    *state = api;
    return true;
}

static void on_event(void *state, const Event *event)
{
    api_follow_event(state, event);
    watch_caches_follow_event(state, event);
}

static void on_commit(void *state, G_GNUC_UNUSED int64_t microseconds)
{
    Api *api = state;
    g_autoptr(GError) error = NULL;
    watch_caches_follow_commit(api);
    if (api->members_changed && !kubeconfig_write(api->server, &error))
        server_options(api->server)->simulation.log(error->message);
    api->members_changed = false;
}

static void on_reload(void *state, G_GNUC_UNUSED bool rolled_back)
{
    api_follow_reload(state);
    watch_caches_follow_reload(state);
}

static const Route routes[] = {
    {.pattern = "/api/...", .handle = handle},
    {.pattern = "/apis/...", .handle = handle},
    {.pattern = "/openapi/...", .handle = handle},
    {.pattern = "/version", .handle = handle},
    {0},
};

const Service kube_service = {.routes = routes,
                              .start = start,
                              .stop = stop,
                              .on_event = on_event,
                              .on_commit = on_commit,
                              .on_reload = on_reload};
