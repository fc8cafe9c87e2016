/* Karmada's kinds: what is refused, what is warned of, and what they come to mean. */
#include "manifest/karmada/placement.h"
#include "scheduler/fleet_fixture.h"
#include "testing.h"

#define SELECTOR(more) "resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, " more "}]"
#define POLICY(more) "PropagationPolicy", "spec: {" SELECTOR("") ", " more "}"
#define PLACEMENT(fields) POLICY("placement: {" fields "}")
#define BINDING(more)                                                                              \
    "ResourceBinding", "spec: {resource: {apiVersion: v1, kind: Pod, name: a}, " more "}"
#define DYNAMIC "replicaScheduling: {weightPreference: {dynamicWeight: AvailableReplicas}}"
#define TERMS(first, second)                                                                       \
    "clusterAffinities: [{affinityName: a, clusterNames: [" first "]}, "                           \
    "{affinityName: b, clusterNames: [" second "]}]"

static const struct reading {
    const char *name, *kind, *rest, *error, *warning;
} readings[] = {
    {"a policy needs selectors", "PropagationPolicy", "spec: {}",
     .error = "spec.resourceSelectors: Required"},
    {"a selector stays in its namespace", "PropagationPolicy",
     "spec: {" SELECTOR("namespace: b") "}",
     .error =
         "spec.resourceSelectors[0].namespace: namespace of resource selector must be the same"},
    {"a cluster policy's need not", "ClusterPropagationPolicy",
     .rest = "spec: {" SELECTOR("namespace: b") "}"},
    {"one affinity or several", PLACEMENT("clusterAffinity: {}, " TERMS("x", "z")),
     .error = "cannot co-exist"},
    {"term names are unique",
     PLACEMENT("clusterAffinities: [{affinityName: a}, {affinityName: a}]"),
     .error = "clusterAffinities[1].affinityName: each affinity term"},
    {"fields are few",
     PLACEMENT("clusterAffinity: {fieldSelector: {matchExpressions: [{key: rack, operator: In}]}}"),
     .error = "Unsupported value: \"rack\""},
    {"so are their operators",
     PLACEMENT(
         "clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: Exists}]}}"),
     .error = "Unsupported value: \"Exists\""},
    {"overflow needs room to be counted",
     PLACEMENT("clusterAffinities: [{affinityName: a, clusterNames: [x], overflowAffinities: "
               "[{affinityName: b}]}]"),
     .error = "together with dynamic weight or aggregated"},
    {"overflow needs a first tier",
     PLACEMENT("clusterAffinities: [{affinityName: a, overflowAffinities: [{affinityName: "
               "b}]}], " DYNAMIC),
     .error = "together with the inline ClusterAffinity"},
    {"overflow names are unique",
     PLACEMENT("clusterAffinities: [{affinityName: a, exclude: [x], overflowAffinities: "
               "[{affinityName: a}]}], " DYNAMIC),
     .error = "overflow affinity name must be unique"},
    {"maxGroups is at least minGroups",
     PLACEMENT("spreadConstraints: [{minGroups: 3, maxGroups: 2}]"),
     .error = "maxGroups lower than minGroups"},
    {"one constraint a field", PLACEMENT("spreadConstraints: [{maxGroups: 1}, {maxGroups: 2}]"),
     .error = "multiple cluster spread constraints"},
    {"regions need a cluster constraint",
     PLACEMENT("spreadConstraints: [{spreadByField: region, maxGroups: 1}]"),
     .error = "the cluster spread constraint must be enabled"},
    {"but not in a binding",
     BINDING("placement: {spreadConstraints: [{spreadByField: region, maxGroups: 1}]}"),
     .error = NULL},
    {"tolerations do not compare",
     PLACEMENT("clusterTolerations: [{key: a, operator: Lt, value: '1'}]"),
     .error = "Unsupported value: \"Lt\""},
    {"weights start at 1",
     PLACEMENT("replicaScheduling: {weightPreference: {staticWeightList: [{targetCluster: {}, "
               "weight: 0}]}}"),
     .error = "weight: Invalid value: 0"},
    {"dispatch pauses for all or for some",
     POLICY("suspension: {dispatching: true, dispatchingOnClusters: {clusterNames: [a]}}"),
     .error = "suspension dispatching cannot co-exist with dispatchingOnClusters.clusterNames"},
    {"policy preemption needs names", POLICY("preemption: Always"),
     .error = "name cannot be empty"},
    {"application failover needs its dependencies", POLICY("failover: {application: {}}"),
     .error = "propagateDeps must be true"},
    {"lists of the wrong things",
     PLACEMENT("spreadConstraints: [1, null], clusterTolerations: [[]], clusterAffinities: [a]"),
     .error = "must be a map"},
    {"a binding lists a cluster once", BINDING("clusters: [{name: a}, {name: a}]"),
     .error = "clusters[1].name: Duplicate"},
    {"zone or zones", "Cluster", "spec: {zone: a, zones: [b]}", .error = "cannot co-exist"},
    {"grades are distinct", "Cluster", "spec: {resourceModels: [{grade: 1}, {grade: 1}]}",
     .error = "should not be the same"},
    {"override rules or the older form", "OverridePolicy",
     "spec: {targetCluster: {}, overrideRules: []}", .error = "can't co-exist"},
    {"a path is a pointer", "OverridePolicy",
     "spec: {overriders: {plaintext: [{path: spec, operator: remove}]}}",
     .error = "must start with a \"/\""},

    {"no maxGroups", PLACEMENT("spreadConstraints: [{minGroups: 2}]"),
     .warning = "selects no cluster at all"},
    {"no maxGroups within regions",
     PLACEMENT("spreadConstraints: [{spreadByField: region, maxGroups: 2}, {}]"),
     .warning = "only one cluster in each region"},
    {"spreading by zone", PLACEMENT("spreadConstraints: [{spreadByField: zone}, {maxGroups: 1}]"),
     .warning = "does not spread by zone"},
    {"spreading by label", PLACEMENT("spreadConstraints: [{spreadByLabel: a}]"),
     .warning = "does not spread by label"},
    {"spreading static weights",
     PLACEMENT("spreadConstraints: [{maxGroups: 1}], replicaScheduling: {}"),
     .warning = "ignores minGroups"},
    {"tolerationSeconds on NoSchedule",
     PLACEMENT("clusterTolerations: [{key: a, effect: NoSchedule, tolerationSeconds: 5}]"),
     .warning =
         "clusterTolerations[0].tolerationSeconds: tolerationSeconds counts only for NoExecute"},
    {"workload affinity", PLACEMENT("workloadAffinity: {}"), .warning = "not simulated"},
    {"a grace period is for a graceful purge",
     POLICY(
         "propagateDeps: true, failover: {application: {purgeMode: Never, gracePeriodSeconds: 9}}"),
     .error = "only takes effect when purgeMode is gracefully"},
    {"a rebalancer needs workloads", "WorkloadRebalancer", "spec: {workloads: []}",
     .error = "at least 1 items"},
    {"and their namespaces", "WorkloadRebalancer",
     "spec: {workloads: [{apiVersion: v1, kind: Pod, name: a}]}", .warning = "cluster-scoped"},
    {"another scheduler", POLICY("schedulerName: mine"), .warning = "default scheduler"},
    {"a policy cannot hold scheduling", POLICY("suspension: {scheduling: true}"),
     .warning = "berth.sim/suspend"},
    {"a slip", PLACEMENT("clusterAfinity: {}"), .warning = "did you mean \"clusterAffinity\""},
    {"a summary without pods", "Cluster", "status: {resourceSummary: {allocatable: {cpu: 1}}}",
     .warning = "no replica fits"},
    {"what a control plane stores",
     POLICY(
         "conflictResolution: Abort, preemption: Never, priority: 0, propagateDeps: true, "
         "schedulerName: default-scheduler, placement: {clusterTolerations: [{effect: NoExecute, "
         "key: cluster.karmada.io/not-ready, operator: Exists, tolerationSeconds: 300}]}"),
     .error = NULL},
};

static void check_reading(void **state)
{
    const struct reading *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    const Object *object = test_fleet_try(fleet, row->kind, "name: a-pod", row->rest);
    g_autofree char *errors = problems_take_errors(fleet->decoder.problems);
    g_autofree char *warnings = problems_take_warnings(fleet->decoder.problems);
    assert_int_equal(object == NULL, row->error != NULL);
    if (row->error)
        assert_contains(errors, row->error);
    else if (row->warning)
        assert_contains(warnings, row->warning);
    else
        assert_null(warnings);
}

static const Placement *placement_of(TestFleet *fleet, const char *fields)
{
    g_autofree char *rest = g_strdup_printf("spec: {" SELECTOR("") ", placement: {%s}}", fields);
    const PropagationPolicy *policy =
        test_fleet_object(fleet, "PropagationPolicy", "name: a", rest)->spec;
    return policy->placement;
}

static const struct change {
    const char *name, *applied, *now, *term;
    bool changed;
} changes[] = {
    {"defaults are no change", "replicaScheduling: {}, spreadConstraints: [{maxGroups: 2}]",
     "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 2}], "
     "replicaScheduling: {replicaDivisionPreference: Weighted, replicaSchedulingType: Divided}",
     .changed = false},
    {"another term may change", TERMS("x", "w"), TERMS("x", "z"), "a", false},
    {"the observed term may not", TERMS("x", "w"), TERMS("x", "z"), "b", true},
    {"with no term observed any change counts", TERMS("x", "w"), TERMS("x", "z"), NULL, true},
    {"so does one beside the terms", TERMS("x", "w"), TERMS("x", "w") ", " DYNAMIC, "a", true},
    {"every field survives its text", "",
     "clusterAffinities: [{affinityName: a, exclude: [x], labelSelector: {matchLabels: {b: c, a: "
     "''}, "
     "matchExpressions: [{key: d, operator: Exists}]}, overflowAffinities: [{affinityName: b, "
     "labelSelector: {}, fieldSelector: {matchExpressions: [{key: zone, operator: NotIn, values: "
     "[z]}]}}]}], "
     "clusterTolerations: [{operator: Exists}, {key: a}, {key: b, value: c, effect: NoExecute, "
     "tolerationSeconds: 9}], "
     "spreadConstraints: [{maxGroups: 3}, {spreadByLabel: l}], replicaScheduling: "
     "{weightPreference: "
     "{dynamicWeight: AvailableReplicas, staticWeightList: [{targetCluster: {}, weight: "
     "9007199254740993}]}}",
     NULL, true},
};

static void check_change(void **state)
{
    const struct change *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    const Placement *applied = placement_of(fleet, row->applied),
                    *now = placement_of(fleet, row->now);
    assert_ptr_equal(placement_read(&fleet->decoder, now->json), now);
    assert_int_equal(placement_changed(now, applied, pool_sym(fleet->decoder.pool, row->term)),
                     row->changed);
    assert_true(placement_changed(now, NULL, NULL));
}

static void a_damaged_placement_is_not_reported(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    assert_null(placement_read(&fleet->decoder, "{"));
    assert_null(placement_read(&fleet->decoder, "{\"spreadConstraints\":7}"));
    assert_int_equal(problems_error_count(fleet->decoder.problems), 0);
}

static const struct choice {
    const char *name;
    struct {
        const char *kind, *metadata, *spec;
    } loser, winner;
} choices[] = {
    {"a namespaced policy beats any other",
     {"ClusterPropagationPolicy", "name: a", SELECTOR("name: web") ", priority: 9"},
     {"PropagationPolicy", "name: b", SELECTOR("") ", priority: -1"}},
    {"but only in its namespace",
     {"PropagationPolicy", "name: a, namespace: other", SELECTOR("")},
     {"ClusterPropagationPolicy", "name: b", SELECTOR("")}},
    {"priority beats rank",
     {"PropagationPolicy", "name: a", SELECTOR("name: web")},
     {"PropagationPolicy", "name: b", SELECTOR("") ", priority: 1"}},
    {"a name beats labels, which it makes idle",
     {"PropagationPolicy", "name: a", SELECTOR("labelSelector: {}")},
     {"PropagationPolicy", "name: b", SELECTOR("name: web, labelSelector: {matchLabels: {a: b}}")}},
    {"labels beat the kind alone",
     {"PropagationPolicy", "name: a", SELECTOR("")},
     {"PropagationPolicy", "name: b", SELECTOR("labelSelector: {}")}},
    {"then the first name wins",
     {"PropagationPolicy", "name: p2", SELECTOR("")},
     {"PropagationPolicy", "name: p10", SELECTOR("")}},
};

static void check_choice(void **state)
{
    const struct choice *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    Pool *pool = fleet->decoder.pool;
    Object workload = {.api_version = pool_sym(pool, "apps/v1"),
                       .kind_name = pool_sym(pool, "Deployment"),
                       .name = pool_sym(pool, "web"),
                       .ns = SYM_DEFAULT};
    g_autofree char *loser = g_strdup_printf("spec: {%s}", row->loser.spec);
    g_autofree char *winner = g_strdup_printf("spec: {%s}", row->winner.spec);
    ObjectRef policies[3] = {
        test_fleet_object(fleet, row->loser.kind, row->loser.metadata, loser),
        test_fleet_object(fleet, row->winner.kind, row->winner.metadata, winner)};
    policies[2] = policies[0];
    assert_ptr_equal(policy_choose((ObjectList){policies, 2}, &workload), policies[1]);
    assert_ptr_equal(policy_choose((ObjectList){policies + 1, 2}, &workload), policies[1]);
    workload.api_version = pool_sym(pool, "apps/v1beta2");
    assert_null(policy_choose((ObjectList){policies, 2}, &workload));
}

static void a_cluster_that_is_not_ready_is_tainted_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    assert_true(cluster_is_ready(test_fleet_add(fleet, "a", "")));
    Taints lost =
        test_fleet_add(fleet, "b", "status: {conditions: [{type: Ready, status: Unknown}]}")
            ->taints;
    assert_int_equal(lost.count, 1);
    assert_ptr_equal(lost.at[0].key, SYM_CLUSTER_UNREACHABLE);
    Cluster *sick =
        test_fleet_add(fleet, "c",
                       "spec: {taints: [{key: cluster.karmada.io/not-ready, effect: NoSchedule}]}, "
                       "status: {conditions: [{type: Ready, status: 'False'}]}");
    assert_false(cluster_is_ready(sick));
    assert_int_equal(sick->taints.count, 1);
}

static void eviction_tasks_keep_their_grace(void **state G_GNUC_UNUSED)
{
    static const Time wanted[] = {10 * MINUTE, 45 * SECOND, 0, NEVER};
    g_autoptr(TestFleet) fleet = test_fleet_new();
    const ResourceBinding *binding = test_fleet_binding(
        fleet,
        "gracefulEvictionTasks: [{fromCluster: a}, {fromCluster: b, gracePeriodSeconds: 45}, "
        "{fromCluster: c, purgeMode: Directly}, {fromCluster: d, suppressDeletion: true}]");
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        assert_int_equal(binding->evictions.at[i].grace, wanted[i]);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, readings, check_reading);
    ADD_ROWS(tests, changes, check_change);
    ADD_ROWS(tests, choices, check_choice);
    ADD_TEST(tests, a_damaged_placement_is_not_reported);
    ADD_TEST(tests, a_cluster_that_is_not_ready_is_tainted_once);
    ADD_TEST(tests, eviction_tasks_keep_their_grace);
    return tests_run(tests);
}
