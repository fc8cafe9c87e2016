/* cluster_scheduler_test.c - tests each scheduling rule with one pass over a small fleet. */
#include "scheduler/cluster_tests.h"

#define WEIGHTS(list) "replicaScheduling: {weightPreference: {staticWeightList: [" list "]}}"
#define WEIGHT(name, weight) "{targetCluster: {clusterNames: [" name "]}, weight: " #weight "}"
#define SPREAD(field, least, most)                                                                 \
    "{spreadByField: " field ", minGroups: " #least ", maxGroups: " #most "}"
#define TWO_TERMS                                                                                  \
    "clusterAffinities: [{affinityName: first, clusterNames: [a]}, "                               \
    "{affinityName: second, clusterNames: [b, c]}], " DYNAMIC
#define OVERFLOW                                                                                   \
    "clusterAffinities: [{affinityName: own, clusterNames: [a], overflowAffinities: "              \
    "[{affinityName: next, clusterNames: [c]}, {affinityName: last, clusterNames: "                \
    "[b]}]}], " DYNAMIC

static const struct {
    const char *name, *rest;
    int32_t room;
} members[] = {
    {"a", "spec: {region: east, zones: [e1, e2], provider: aws}", 4},
    {"b", "spec: {region: east, zones: [e2]}", 8},
    {"c", "spec: {region: west}", 12},
    {"d", "spec: {region: west, taints: [{key: gpu, value: a100, effect: NoSchedule}]}", 50},
    {"e", "status: {apiEnablements: [{groupVersion: v1, resources: [{kind: Pod}]}]}", 50},
};

static const struct row {
    const char *name, *placement;
    int64_t replicas;
    const char *want; /* the assignments, or part of the message */
    PassOutcome outcome;
    int32_t previous[G_N_ELEMENTS(members)];
    const char *evicting, *only; /* a letter for each cluster */
    const char *uid, *term, *want_term;
    bool fresh, lacks_room;
} rows[] = {
    {"Duplicated ignores room", "", 20, .want = "a=20 b=20 c=20"},
    {"what has no replicas goes to every cluster", DYNAMIC, 0, .want = "a=0 b=0 c=0"},
    {"a toleration lets a cluster in", "clusterTolerations: [{key: gpu, operator: Exists}]", 1,
     .want = "a=1 b=1 c=1 d=1"},
    {"previous clusters are spared the taint and API filters", "", 1, "a=1 b=1 c=1 d=1 e=1",
     .previous = {0, 0, 0, 1, 1}},
    {"a cluster under eviction is left out", "", 1, "a=1 c=1", .evicting = "b"},
    {"`only` confines the pass", DYNAMIC, 6, "a=2 b=4", .only = "ab"},
    {"zone In needs any zone",
     "clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: In, values: "
     "[e2]}]}}",
     1, .want = "a=1 b=1"},
    {"zone NotIn needs none",
     "clusterAffinity: {fieldSelector: {matchExpressions: [{key: zone, operator: NotIn, values: "
     "[e2]}]}}",
     1, .want = "c=1"},
    {"refusals are counted and sorted",
     "clusterAffinity: {exclude: [a, b], labelSelector: {matchLabels: {name: a}}}", 1,
     "0/5 clusters are available: 1 cluster(s) did not have the API resource, 1 cluster(s) had "
     "untolerated taint {gpu=a100:NoSchedule}, 3 cluster(s) did not match the placement cluster "
     "affinity constraint.",
     .outcome = PASS_NO_CLUSTER_FITS},

    {"static weights ignore room", WEIGHTS(WEIGHT("a", 3) "," WEIGHT("b", 1)), 40,
     .want = "a=30 b=10"},
    {"the greatest matching weight counts", WEIGHTS(WEIGHT("a, b", 1) "," WEIGHT("b", 2)), 3,
     .want = "a=1 b=2"},
    {"weights that match nothing are equal", WEIGHTS(WEIGHT("z", 5)), 4, .want = "a=2 b=1 c=1"},
    {"a uid with an odd hash reverses ties", WEIGHTS(""), 4, "a=1 b=1 c=2", .uid = "b"},
    {"a uid with an even hash does not", WEIGHTS(""), 4, "a=2 b=1 c=1", .uid = "a"},

    {"dynamic weights follow room", DYNAMIC, 12, .want = "a=2 b=4 c=6"},
    {"growing keeps what there is", DYNAMIC, 11, "a=6 b=2 c=3", .previous = {5}},
    {"shrinking keeps the ratio", DYNAMIC, 4, "a=3 b=1", .previous = {6, 2}},
    {"a fresh pass starts over", DYNAMIC, 8, "a=3 b=2 c=3", .previous = {8}, .fresh = true},
    {"nothing is placed in part", DYNAMIC, 25,
     "failed to assign replicas: failed to scale up: Clusters available replicas 24 are not enough "
     "to schedule.",
     PASS_NO_ROOM, .lacks_room = true},
    {"a fresh pass says so", DYNAMIC, 27,
     "failed to do fresh scale: Clusters available replicas 26", PASS_NO_ROOM, .previous = {2},
     .fresh = true, .lacks_room = true},
    {"Aggregated takes the roomiest", AGGREGATED, 12, .want = "c=12"},
    {"Aggregated shares among those that it needs", AGGREGATED, 15, .want = "b=6 c=9"},
    {"Aggregated grows where it is", AGGREGATED, 5, "a=5", .previous = {1}},
    {"Aggregated shrinks into the largest", AGGREGATED, 3, "b=3", .previous = {2, 5}},

    {"the first term that fits wins", TWO_TERMS, 4, "a=4", .want_term = "first"},
    {"a full term gives way", TWO_TERMS, 5, "b=2 c=3", .want_term = "second"},
    {"a pass starts at its last term", TWO_TERMS, 1, "c=1", .term = "second",
     .want_term = "second"},
    {"a fresh pass starts at the first", TWO_TERMS, 1, "a=1", .term = "second",
     .want_term = "first", .fresh = true},
    {"the first term's failure is told", TWO_TERMS, 30, "0/5 clusters", PASS_NO_CLUSTER_FITS,
     .evicting = "a", .lacks_room = true},
    {"overflow fills tier by tier", OVERFLOW, 18, "a=4 b=2 c=12", .want_term = "own"},
    {"overflow leaves the last tier first", OVERFLOW, 6, "a=6", .previous = {4, 2, 12},
     .want_term = "own"},
    {"overflow can run out", OVERFLOW, 25, "replicas: Clusters available replicas are not enough",
     PASS_NO_ROOM, .lacks_room = true},

    {"maxGroups takes the roomiest", "spreadConstraints: [" SPREAD("cluster", 1, 2) "]", 1,
     .want = "b=1 c=1"},
    {"previous clusters come first", "spreadConstraints: [" SPREAD("cluster", 1, 1) "]", 1, "a=1",
     .previous = {1}},
    {"one that is too small is traded",
     "spreadConstraints: [" SPREAD("cluster", 1, 1) "], " DYNAMIC, 10, "c=10", .previous = {1}},
    {"no trade may be enough", "spreadConstraints: [" SPREAD("cluster", 1, 2) "], " DYNAMIC, 21,
     "failed to select clusters: no enough resource when selecting 2 clusters", PASS_NO_ROOM,
     .lacks_room = true},
    {"no maxGroups selects nothing", "spreadConstraints: [{spreadByField: cluster}]", 1,
     "no clusters available to schedule", .outcome = PASS_FAILED},
    {"minGroups needs that many", "spreadConstraints: [" SPREAD("cluster", 4, 4) "]", 1,
     "the number of feasible clusters is less", .outcome = PASS_FAILED},
    {"static weights skip selection",
     "spreadConstraints: [" SPREAD("cluster", 1, 1) "], " WEIGHTS(""), 3, .want = "a=1 b=1 c=1"},
    {"zones alone cannot be spread by", "spreadConstraints: [" SPREAD("zone", 1, 1) "]", 1,
     "just support cluster and region", .outcome = PASS_FAILED},
    {"each region gives its best",
     "spreadConstraints: [" SPREAD("region", 2, 2) "," SPREAD("cluster", 2, 2) "]", 1,
     .want = "b=1 c=1"},
    {"minGroups needs that many regions", "spreadConstraints: [" SPREAD("region", 3, 3) "]", 1,
     "the number of feasible region is less", .outcome = PASS_FAILED},
    {"one region may have too few clusters",
     "spreadConstraints: [" SPREAD("region", 1, 1) "," SPREAD("cluster", 3, 3) "]", 1,
     "less than the cluster spreadConstraint.MinGroups", .outcome = PASS_FAILED},
};

int32_t room_from_table(Cluster *cluster, int32_t enough, void *context)
{
    RoomTable *table = context;
    assert_int_equal(table->asked[cluster->id]++, 0);
    return MIN(table->room[cluster->id], enough);
}

char *assignments_text(Assignments assignments)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (assignment, assignments)
        g_string_append_printf(text, "%s%s=%d", text->len ? " " : "", assignment->cluster->name,
                               assignment->replicas);
    return g_string_free(text, FALSE);
}

static ClusterList clusters_lettered(TestFleet *fleet, const char *letters)
{
    size_t count = letters ? strlen(letters) : 0;
    Cluster **clusters = ARENA_NEW(fleet->arena, Cluster *, count);
    for (size_t i = 0; i < count; i++)
        clusters[i] = fleet->clusters->pdata[letters[i] - 'a'];
    return (ClusterList){clusters, count};
}

static ClusterRequest request_for(TestFleet *fleet, const struct row *row, RoomTable *table)
{
    Assignment *previous = ARENA_NEW(fleet->arena, Assignment, G_N_ELEMENTS(members));
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        Cluster *cluster = test_fleet_add(fleet, members[i].name, members[i].rest);
        table->room[i] = members[i].room;
        if (row->previous[i])
            previous[count++] = (Assignment){cluster, row->previous[i]};
    }
    g_autofree char *fields = g_strdup_printf("placement: {%s}", row->placement);
    const ResourceBinding *binding = test_fleet_binding(fleet, fields);
    return (ClusterRequest){.placement = binding->placement,
                            .api = binding->api,
                            .uid = row->uid,
                            .replicas = (int32_t)row->replicas,
                            .is_workload = row->replicas > 0,
                            .fresh = row->fresh,
                            .affinity_name = pool_sym(fleet->decoder.pool, row->term),
                            .previous = {previous, count},
                            .evicting = clusters_lettered(fleet, row->evicting),
                            .only = clusters_lettered(fleet, row->only),
                            .estimate = room_from_table,
                            .context = table};
}

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(TestFleet) fleet = test_fleet_new();
    RoomTable table = {0};
    ClusterRequest request = request_for(fleet, row, &table);
    ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
    ScheduleResult decision = cluster_scheduler_pass(scheduler, &request);
    assert_int_equal(decision.outcome, row->outcome);
    assert_int_equal(decision.lacks_room, row->lacks_room);
    if (row->outcome == PASS_PLACED) {
        g_autofree char *got = assignments_text(decision.assignments);
        assert_string_equal(got, row->want);
        assert_ptr_equal(decision.affinity_name, pool_sym(fleet->decoder.pool, row->want_term));
    } else {
        memset(table.asked, 0, sizeof table.asked);
        assert_contains(cluster_scheduler_explain(scheduler, &request, fleet->arena).message,
                        row->want);
    }
    cluster_scheduler_free(scheduler);
}

static void room_is_not_asked_for_when_it_cannot_matter(void **state G_GNUC_UNUSED)
{
    static const struct row idle[] = {
        {.placement = "", .replicas = 3},
        {.placement = WEIGHTS(""), .replicas = 3},
        {.placement = DYNAMIC, .replicas = 3, .previous = {2, 2}},
        {.placement = "spreadConstraints: [" SPREAD("cluster", 1, 3) "]", .replicas = 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++) {
        g_autoptr(TestFleet) fleet = test_fleet_new();
        RoomTable table = {0};
        ClusterRequest request = request_for(fleet, &idle[i], &table);
        ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
        assert_int_equal(cluster_scheduler_pass(scheduler, &request).outcome, PASS_PLACED);
        assert_int_equal(table.asked[0] + table.asked[1] + table.asked[2], 0);
        cluster_scheduler_free(scheduler);
    }
}

static void every_cluster_gets_a_verdict(void **state G_GNUC_UNUSED)
{
    static const struct row row = {
        .placement = "spreadConstraints: [" SPREAD("cluster", 1, 2) "], " DYNAMIC, .replicas = 5};
    g_autoptr(TestFleet) fleet = test_fleet_new();
    RoomTable table = {0};
    ClusterRequest request = request_for(fleet, &row, &table);
    ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
    ClusterExplanation explanation = cluster_scheduler_explain(scheduler, &request, fleet->arena);
    g_autoptr(GString) got = g_string_new(explanation.message);
    FOR_EACH (verdict, explanation.clusters)
        g_string_append_printf(got, "%s:%s:%d:%d:%d ", verdict->cluster->name,
                               verdict->plugin ? verdict->plugin : "", verdict->available,
                               verdict->selected, verdict->assigned);
    assert_string_equal(
        got->str, "a::4:0:0 b::8:1:2 c::12:1:3 d:TaintToleration:-1:0:0 e:APIEnablement:-1:0:0 ");
    cluster_scheduler_free(scheduler);
}

static void an_empty_fleet_says_so(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    ClusterRequest request = {.placement = test_fleet_binding(fleet, "")->placement};
    ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
    assert_string_equal(cluster_scheduler_explain(scheduler, &request, fleet->arena).message,
                        "0/0 clusters are available: no cluster exists.");
    cluster_scheduler_free(scheduler);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    ADD_TEST(tests, room_is_not_asked_for_when_it_cannot_matter);
    ADD_TEST(tests, every_cluster_gets_a_verdict);
    ADD_TEST(tests, an_empty_fleet_says_so);
    add_property_tests(tests);
    add_estimate_tests(tests);
    return tests_run(tests);
}
