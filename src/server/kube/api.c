#include "server/kube/api.h"

#include "report/listing.h"

#include <inttypes.h>

enum { SMALL_FLEET = 10000 }; /* nodes, bindings, pods and other objects together */

Resources api_resources(Api *api)
{
    if (!api->resource_arena) {
        api->resource_arena = arena_new();
        api->resources = resources_collect(api_engine(api), api->resource_arena);
    }
    return api->resources;
}

/* The rest are counted as bindings, pods and nodes, or have no events as objects. */
static bool is_other_object(Kind kind)
{
    return !kind_is_workload(kind) && kind != KIND_RESOURCE_BINDING && kind != KIND_NODE &&
           kind != KIND_CLUSTER;
}

void api_count_objects(Api *api)
{
    api->other_objects = 0;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        g_autoptr(GPtrArray) objects =
            is_other_object(kind) ? engine_objects(api_engine(api), kind) : NULL;
        api->other_objects += objects ? objects->len : 0;
    }
}

bool api_fleet_is_small(const Api *api)
{
    const Engine *engine = api_engine(api);
    int64_t size = api->other_objects + (int64_t)count_bindings_and_pods(engine);
    FOR_EACH (cluster, engine_clusters(engine))
        size += (int64_t)(*cluster)->node_count;
    return size <= SMALL_FLEET;
}

uint64_t api_cluster_revision(const Api *api, const Cluster *cluster)
{
    const GArray *noted = api->cluster_revisions;
    uint64_t revision = cluster->id < noted->len ? g_array_index(noted, uint64_t, cluster->id) : 0;
    return MAX(revision, api->started);
}

static void touch(Api *api, const Cluster *cluster, uint64_t seq)
{
    if (cluster->id >= api->cluster_revisions->len)
        g_array_set_size(api->cluster_revisions, cluster->id + 1);
    g_array_index(api->cluster_revisions, uint64_t, cluster->id) = seq;
}

void api_follow_event(Api *api, const Event *event)
{
    if (event->pod) {
        touch(api, event->pod->work->cluster, event->seq);
    } else if (event->cluster) {
        touch(api, event->cluster, event->seq);
        api->members_changed |= !event->node && (event->created || event->deleted);
    } else if (event->binding && event->binding->admission.attempt > 0) {
        /* Reserved room comes and goes with no event about a pod. */
        FOR_EACH_WORK (work, event->binding)
            touch(api, work->cluster, event->seq);
    } else if (event->object && is_other_object(event->object->kind)) {
        api->other_objects += event->created - event->deleted;
        if (event->object->kind == KIND_WORKLOAD_KIND ||
            g_str_equal(event->object->kind_name, DEFINITION_KIND))
            g_clear_pointer(&api->resource_arena, arena_free);
    }
}

void api_follow_reload(Api *api)
{
    uint64_t last = engine_last_seq(api_engine(api));
    for (guint id = 0; id < api->cluster_revisions->len; id++) {
        uint64_t *revision = &g_array_index(api->cluster_revisions, uint64_t, id);
        *revision = MIN(*revision, last);
    }
    g_clear_pointer(&api->resource_arena, arena_free);
    api->members_changed = false;
    api_count_objects(api);
}

const char *version_text(Arena *arena, uint64_t revision)
{
    return arena_printf(arena, "%" PRIu64, revision + 1);
}

bool version_parse(const char *text, uint64_t *revision)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 1, INT64_MAX, &number, NULL))
        return false;
    *revision = number - 1;
    return true;
}
