/* cluster_estimates.c - tests the estimators on summaries, resource models and nodes. */
#include "scheduler/cluster/estimate.h"
#include "scheduler/cluster_tests.h"

#define SUMMARY(more)                                                                              \
    "status: {resourceSummary: {allocatable: {cpu: 40, memory: 160Gi, pods: 100, "                 \
    "nvidia.com/gpu: 8}, " more "}}"
#define MODELS                                                                                     \
    "spec: {resourceModels: [{grade: 0, ranges: [{name: cpu, min: 0}]}, "                          \
    "{grade: 2, ranges: [{name: cpu, min: 4}]}, {grade: 1, ranges: [{name: cpu, min: 2}]}]}, "
#define GRADED MODELS SUMMARY("allocatableModelings: [{grade: 1, count: 3}, {grade: 2, count: 5}]")
#define NODE(cpu, spec) "spec: {" spec "}, status: {capacity: {cpu: " #cpu ", pods: 10}}"
#define CPU(amount) "resourceRequest: {cpu: " #amount "}"

static const struct row {
    const char *name, *cluster;
    const char *requirements; /* NULL: none */
    int32_t general, accurate;
    int32_t summary; /* what estimate_summary() gives, if it differs from General */
    int32_t sent;    /* replicas of the same shape */
    const char *nodes[2];
} rows[] = {
    {"no summary, no room", "", CPU(1), .general = 0},
    {"the scarcest resource counts", SUMMARY(""), "resourceRequest: {cpu: 1, memory: 16Gi}",
     .general = 10, 10},
    {"allocated and allocating are not free",
     SUMMARY("allocated: {cpu: 30}, allocating: {cpu: 500m}"), CPU(1), .general = 9, 9},
    {"an overcommitted member has none", SUMMARY("allocated: {cpu: 50}"), CPU(1), .general = 0},
    {"a resource that it lacks gives none", SUMMARY(""), "resourceRequest: {a.io/b: 1}",
     .general = 0},
    {"without requirements only pods count", GRADED, NULL, .general = 100, 100},
    {"replicas sent are counted against it", SUMMARY(""), CPU(2), 17, 17, .sent = 3},
    {"huge figures stick", "status: {resourceSummary: {allocatable: {pods: 8E, memory: 8E}}}",
     "resourceRequest: {memory: 1}", .general = INT32_MAX, INT32_MAX},
    {"a grade holds what its minima do", GRADED, CPU(3), .general = 5, 5},
    {"replicas sent are counted against the grades", GRADED, CPU(3), 1, 1, .sent = 4},
    {"models without counts are not used", MODELS SUMMARY(""), CPU(3), .general = 13, 13},
    {"models know no GPU", GRADED, "resourceRequest: {nvidia.com/gpu: 2}", 0, 0, .summary = 4},
    {"General adds up fragments", SUMMARY(""), CPU(2), 3, 2, .nodes = {NODE(3, ""), NODE(3, "")}},
    {"Accurate skips a tainted node", "", CPU(1), 6, 2,
     .nodes = {NODE(2, ""), NODE(4, "taints: [{key: a, effect: NoSchedule}]")}},
    {"Accurate skips a cordoned node", "", NULL, 20, 10,
     .nodes = {NODE(2, ""), NODE(4, "unschedulable: true")}},
    {"a claim may tolerate both", "", CPU(1) ", nodeClaim: {tolerations: [{operator: Exists}]}", 6,
     6,
     .nodes = {NODE(2, "unschedulable: true"), NODE(4, "taints: [{key: a, effect: NoExecute}]")}},
    {"a claim selects nodes", "", CPU(1) ", nodeClaim: {nodeSelector: {index: '1'}}", 6, 4,
     .nodes = {NODE(2, ""), NODE(4, "")}},
    {"nodes are graded by what they have free", MODELS, CPU(1), 6, 6,
     .nodes = {NODE(3, ""), NODE(7, "")}},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    Cluster *cluster = test_fleet_add(fleet, "a", row->cluster);
    for (size_t i = 0; i < G_N_ELEMENTS(row->nodes) && row->nodes[i]; i++) {
        g_autofree char *metadata = g_strdup_printf("name: n%zu, labels: {index: '%zu'}", i, i);
        cluster_add_node(cluster, test_fleet_object(fleet, "Node", metadata, row->nodes[i]));
    }
    const Shape *shape = NULL;
    if (row->requirements) {
        g_autofree char *fields = g_strdup_printf("replicaRequirements: {%s}", row->requirements);
        shape = test_fleet_binding(fleet, fields)->shape;
        cluster_count_waiting(cluster, shape, row->sent);
    }
    Sym resource;
    assert_int_equal(estimate_general(cluster, shape), row->general);
    assert_int_equal(estimate_accurate(cluster, shape), row->accurate);
    assert_int_equal(estimate_summary(cluster, shape), row->summary ? row->summary : row->general);
    assert_int_equal(estimate_models_lack(cluster, shape, &resource), row->summary > 0);
}

static void usage_includes_the_summary(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    Cluster *cluster = test_fleet_add(fleet, "a", SUMMARY("allocated: {cpu: 3}"));
    Pod pod = {.shape = test_fleet_binding(fleet, "replicaRequirements: {" CPU(2) "}")->shape};
    cluster_bind(cluster, &pod, NULL);
    g_autoptr(GArray) usage = cluster_usage(cluster);
    assert_int_equal(usage->len, 4);
    const Total *cpu = &g_array_index(usage, Total, 0);
    assert_ptr_equal(cpu->resource, SYM_CPU);
    assert_int_equal(cpu->allocatable, 40000);
    assert_int_equal(cpu->requested, 5000);
}

void add_estimate_tests(GArray *tests)
{
    ADD_ROWS(tests, rows, check_row);
    ADD_TEST(tests, usage_includes_the_summary);
}
