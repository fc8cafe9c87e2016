/* fleet_fixture.c - decodes the YAML of test objects, and builds members from them. */
#include "scheduler/fleet_fixture.h"

#include "document/reader.h"
#include "manifest/fields/kind.h"
#include "plugins/cluster/cluster_plugins.h"
#include "scheduler/registry.h"
#include "testing.h"

TestFleet *test_fleet_new(void)
{
    TestFleet *fleet = g_new0(TestFleet, 1);
    fleet->decoder = (Decoder){
        .pool = pool_new(), .problems = problems_new(PROBLEMS_NORMAL), .file = "test.yaml"};
    fleet->arena = arena_new();
    fleet->clusters = g_ptr_array_new();
    return fleet;
}

void test_fleet_free(TestFleet *fleet)
{
    for (guint i = 0; i < fleet->clusters->len; i++)
        cluster_free(fleet->clusters->pdata[i]);
    g_ptr_array_unref(fleet->clusters);
    arena_free(fleet->arena);
    decoder_clear(&fleet->decoder);
    problems_free(fleet->decoder.problems);
    pool_free(fleet->decoder.pool);
    g_free(fleet);
}

const Object *test_fleet_try(TestFleet *fleet, const char *kind, const char *metadata,
                             const char *rest)
{
    const KindInfo *info = kind_named(kind, NULL);
    g_autofree char *text =
        g_strdup_printf("apiVersion: %s%s%.*s\nkind: %s\nmetadata: {%s}\n<<: {%s}", info->group,
                        *info->group ? "/" : "", (int)strcspn(info->versions, " "), info->versions,
                        kind, metadata, rest);
    Value *document =
        read_value(fleet->arena, fleet->decoder.file, text, strlen(text), fleet->decoder.problems);
    return document ? decode_object(&fleet->decoder, document) : NULL;
}

const Object *test_fleet_object(TestFleet *fleet, const char *kind, const char *metadata,
                                const char *rest)
{
    const Object *object = test_fleet_try(fleet, kind, metadata, rest);
    if (!object) {
        fail_msg("%s", problems_take_errors(fleet->decoder.problems));
        g_assert_not_reached();
    }
    return object;
}

Cluster *test_fleet_add(TestFleet *fleet, const char *name, const char *rest)
{
    g_autofree char *metadata = g_strdup_printf("name: %s, labels: {name: %s}", name, name);
    const Object *object = test_fleet_object(fleet, "Cluster", metadata, rest);
    Cluster *cluster = cluster_new(object->name, fleet->clusters->len, 0);
    cluster->object = object;
    cluster->spec = object->spec;
    cluster->labels = object->labels;
    cluster->taints = cluster->spec->taints;
    g_ptr_array_add(fleet->clusters, cluster);
    return cluster;
}

const ResourceBinding *test_fleet_binding(TestFleet *fleet, const char *fields)
{
    g_autofree char *rest = g_strdup_printf(
        "spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web}, %s}", fields);
    return test_fleet_object(fleet, "ResourceBinding", "name: web-deployment", rest)->spec;
}

ClusterScheduler *test_fleet_scheduler(TestFleet *fleet, bool reference)
{
    static const Registry registry = {.cluster_plugins = cluster_plugins};
    ClusterScheduler *scheduler = cluster_scheduler_new(&registry, reference);
    cluster_scheduler_set_clusters(
        scheduler, (ClusterList){(Cluster *const *)fleet->clusters->pdata, fleet->clusters->len});
    return scheduler;
}
