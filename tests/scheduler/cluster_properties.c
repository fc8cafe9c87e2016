/* cluster_properties.c - compares each fast path of the cluster scheduler with the plain algorithm,
 * on seeded input. */
#include "scheduler/cluster/webster.h"
#include "scheduler/cluster_tests.h"
#include "util/random.h"

enum { MEMBERS = 12, REGIONS = 7 };

static int pick(Random *random, int most)
{
    return (int)random_between(random, 0, most);
}

static void share_by_definition(const Webster *given, size_t count, int32_t left, int32_t *seats)
{
    for (; left > 0; left--) {
        size_t best = 0;
        for (size_t party = 1; party < count; party++) {
            double own = given->weights[party] / (2 * seats[party] + 1);
            double other = given->weights[best] / (2 * seats[best] + 1);
            bool wins_tie = seats[party] != seats[best]
                                ? seats[party] < seats[best]
                                : given->orders[party] < given->orders[best];
            if (own > other || (own == other && wins_tie))
                best = party;
        }
        seats[best]++;
    }
}

static void webster_follows_its_definition(void **state G_GNUC_UNUSED)
{
    enum { MOST_PARTIES = 100 };
    static const int64_t greatest_weights[] = {1, 3, 15, 1000, INT32_MAX, INT64_MAX - 1};
    Random random = {1};
    Webster webster = webster_new(MOST_PARTIES);
    for (int round = 0; round < 3000; round++) {
        uint32_t flip = round % 2 ? UINT32_MAX : 0;
        size_t count = 1 + (size_t)pick(&random, (round % 3 ? MEMBERS : MOST_PARTIES) - 1);
        int64_t greatest = greatest_weights[pick(&random, G_N_ELEMENTS(greatest_weights) - 1)];
        for (uint32_t i = 0; i < count; i++) {
            webster.weights[i] = (double)random_between(&random, i == 0, greatest);
            webster.orders[i] = i ^ flip;
        }
        int32_t seats = pick(&random, round % 10 ? 40 : 2000), wanted[MOST_PARTIES] = {0};
        webster_allocate(&webster, count, seats, round % 7 == 0);
        share_by_definition(&webster, count, seats, wanted);
        assert_memory_equal(webster.seats, wanted, count * sizeof *wanted);
    }
    webster_clear(&webster);
}

static void webster_shares_the_most_replicas_there_can_be(void **state G_GNUC_UNUSED)
{
    Webster webster = webster_new(3);
    memcpy(webster.orders, (uint32_t[]){0, 1, 2}, 3 * sizeof(uint32_t));
    memcpy(webster.weights, (double[]){3, 0, 1}, 3 * sizeof(double));
    webster_allocate(&webster, 3, INT32_MAX, false);
    assert_int_equal(webster.seats[0], 1610612735);
    assert_int_equal(webster.seats[1], 0);
    assert_int_equal(webster.seats[2], 536870912);
    webster_allocate(&webster, 2, INT32_MAX, false);
    assert_int_equal(webster.seats[0], INT32_MAX);
    assert_int_equal(webster.seats[1], 0);
    webster_clear(&webster);
}

static void add_members(TestFleet *fleet, Random *random, bool tainted, int *regions)
{
    for (int i = 0; i < MEMBERS; i++) {
        regions[i] = pick(random, REGIONS - 1);
        const char *taints = tainted && !pick(random, 5) ? "{key: a, effect: NoSchedule}" : "";
        g_autofree char *rest =
            g_strdup_printf("spec: {region: r%d, taints: [%s]}", regions[i], taints);
        test_fleet_add(fleet, (char[]){'m', (char)('a' + i), '\0'}, rest);
    }
}

static void append_names(GString *text, Random *random)
{
    g_string_append(text, "clusterNames: [");
    for (int left = pick(random, 1) ? 0 : pick(random, 8); left >= 0; left--)
        g_string_append_printf(text, "m%c, ", 'a' + pick(random, MEMBERS - 1));
    g_string_append(text, "]");
}

static const ResourceBinding *random_binding(TestFleet *fleet, Random *random)
{
    static const char *const divisions[] = {"replicaScheduling: null", "replicaScheduling: {}",
                                            DYNAMIC, AGGREGATED};
    g_autoptr(GString) text = g_string_new("placement: {clusterAffinities: [");
    for (int term = pick(random, 3); term > 0; term--) {
        g_string_append_printf(text, "{affinityName: t%d, overflowAffinities: [", term);
        for (int tier = pick(random, 3) - 1; tier > 0; tier--) {
            g_string_append_printf(text, "{affinityName: o%d, ", tier);
            append_names(text, random);
            g_string_append(text, "}, ");
        }
        g_string_append(text, "], ");
        append_names(text, random);
        g_string_append(text, "}, ");
    }
    g_string_append(text, "], spreadConstraints: [");
    for (int field = pick(random, 3) - 2; field >= 0; field--) {
        int least = pick(random, 2);
        g_string_append_printf(text, "{spreadByField: %s, minGroups: %d, maxGroups: %d}, ",
                               field ? "region" : "cluster", least, least + pick(random, 3));
    }
    g_string_append_printf(text, "], %s}", divisions[pick(random, 3)]);
    return test_fleet_binding(fleet, text->str);
}

static char *pass_text(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    RoomTable *table = request->context;
    memset(table->asked, 0, sizeof table->asked);
    ScheduleResult decision = cluster_scheduler_pass(scheduler, request);
    return decision.outcome == PASS_PLACED ? assignments_text(decision.assignments) : g_strdup("-");
}

/* An explanation asks every estimate in full and ranks all the candidates. */
static char *explanation_text(ClusterScheduler *scheduler, const ClusterRequest *request)
{
    g_autoptr(Arena) arena = arena_new();
    RoomTable *table = request->context;
    memset(table->asked, 0, sizeof table->asked);
    ClusterExplanation explanation = cluster_scheduler_explain(scheduler, request, arena);
    Assignment all[MEMBERS];
    size_t count = 0;
    FOR_EACH (verdict, explanation.clusters)
        if (request->is_workload ? verdict->assigned > 0 : verdict->selected)
            all[count++] = (Assignment){verdict->cluster, verdict->assigned};
    return *explanation.message ? g_strdup("-") : assignments_text((Assignments){all, count});
}

static void the_fast_path_decides_as_the_reference(void **state G_GNUC_UNUSED)
{
    Random random = {2};
    g_autoptr(TestFleet) fleet = test_fleet_new();
    int regions[MEMBERS], placed = 0;
    add_members(fleet, &random, true, regions);
    Cluster **clusters = (Cluster **)fleet->clusters->pdata;
    const ResourceBinding *bindings[200];
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        bindings[i] = random_binding(fleet, &random);
    ClusterScheduler *fast = test_fleet_scheduler(fleet, false);
    ClusterScheduler *reference = test_fleet_scheduler(fleet, true);

    for (int round = 0; round < 10000; round++) {
        RoomTable table;
        Assignment previous[MEMBERS];
        const ResourceBinding *binding = bindings[pick(&random, G_N_ELEMENTS(bindings) - 1)];
        ClusterRequest request = {.placement = binding->placement,
                                  .api = binding->api,
                                  .previous.at = previous,
                                  .estimate = room_from_table,
                                  .context = &table};
        request.replicas = pick(&random, 20);
        request.is_workload = request.replicas > 0 || pick(&random, 1);
        request.fresh = !pick(&random, 3);
        request.evicting = (ClusterList){clusters + pick(&random, MEMBERS - 1), round % 5 == 0};
        for (int i = 0; i < MEMBERS; i++) {
            table.room[i] = pick(&random, 12);
            if (round % 2 && !pick(&random, 3))
                previous[request.previous.count++] = (Assignment){clusters[i], pick(&random, 9)};
        }
        g_autofree char *got = pass_text(fast, &request), *want = pass_text(reference, &request);
        g_autofree char *explained = explanation_text(reference, &request);
        assert_string_equal(got, want);
        assert_string_equal(got, explained);
        placed += *got != '-';
    }
    assert_in_range(placed, 5000, 9500);
    cluster_scheduler_free(fast);
    cluster_scheduler_free(reference);
}

/* Karmada's own search by region, over sets that are bit masks. */
typedef struct {
    int clusters[REGIONS], scores[REGIONS];
    int by_size[REGIONS], by_score[REGIONS];
    int least_regions, most_regions, least_clusters;
    unsigned kept[1 << REGIONS];
    size_t kept_count;
} Listing;

static int sum_over(const int *values, unsigned set)
{
    int sum = 0;
    for (int region = 0; region < REGIONS; region++)
        sum += set >> region & 1 ? values[region] : 0;
    return sum;
}

static void list_sets(Listing *listing, unsigned set, int size, int from)
{
    if (size >= listing->least_regions &&
        sum_over(listing->clusters, set) >= listing->least_clusters) {
        listing->kept[listing->kept_count++] = set;
        return;
    }
    for (int i = from; i < REGIONS && size < listing->most_regions; i++)
        if (listing->clusters[listing->by_size[i]])
            list_sets(listing, set | 1U << listing->by_size[i], size + 1, i + 1);
}

static int compare_scores(const void *a, const void *b, void *context)
{
    const Listing *listing = context;
    return listing->scores[*(const int *)b] - listing->scores[*(const int *)a];
}

static int compare_sizes(const void *a, const void *b, void *context)
{
    const Listing *listing = context;
    int lead = listing->clusters[*(const int *)a] - listing->clusters[*(const int *)b];
    return lead ? lead : compare_scores(a, b, context);
}

static int compare_sets(const void *left, const void *right, void *context)
{
    const Listing *listing = context;
    unsigned a = *(const unsigned *)left, b = *(const unsigned *)right;
    int lead = sum_over(listing->scores, b) - sum_over(listing->scores, a);
    return lead ? lead : sum_over(listing->clusters, b) - sum_over(listing->clusters, a);
}

static bool is_prefix(const Listing *listing, unsigned part, unsigned whole)
{
    unsigned prefix = 0;
    for (int i = 0; i < REGIONS && prefix != part; i++)
        prefix |= whole & 1U << listing->by_score[i];
    return prefix == part;
}

static unsigned regions_by_listing(Listing *listing)
{
    for (int region = 0; region < REGIONS; region++)
        listing->by_size[region] = listing->by_score[region] = region;
    /* This sort is stable, so ties stay in the order of names, or in the order found. */
    g_qsort_with_data(listing->by_size, REGIONS, sizeof(int), compare_sizes, listing);
    g_qsort_with_data(listing->by_score, REGIONS, sizeof(int), compare_scores, listing);
    list_sets(listing, 0, 0, 0);
    g_qsort_with_data(listing->kept, (int)listing->kept_count, sizeof(unsigned), compare_sets,
                      listing);
    unsigned chosen = listing->kept[0];
    for (size_t i = 1; i < listing->kept_count; i++)
        if (is_prefix(listing, listing->kept[i], chosen))
            chosen = listing->kept[i];
    return chosen;
}

static void regions_are_those_that_listing_all_sets_finds(void **state G_GNUC_UNUSED)
{
    Random random = {3};
    for (int round = 0; round < 1000; round++) {
        g_autoptr(TestFleet) fleet = test_fleet_new();
        int regions[MEMBERS];
        add_members(fleet, &random, false, regions);
        RoomTable table = {0};
        Listing listing = {.least_regions = pick(&random, 4)};
        listing.most_regions = listing.least_regions + pick(&random, 4);
        listing.least_clusters = pick(&random, 9);
        for (int i = 0; i < MEMBERS; i++) {
            table.room[i] = pick(&random, 1);
            listing.clusters[regions[i]]++;
            listing.scores[regions[i]] += table.room[i];
        }
        g_autofree char *fields =
            g_strdup_printf("placement: {spreadConstraints: [{spreadByField: region, minGroups: "
                            "%d, maxGroups: %d}, "
                            "{spreadByField: cluster, minGroups: %d}]}",
                            listing.least_regions, listing.most_regions, listing.least_clusters);
        ClusterRequest request = {.placement = test_fleet_binding(fleet, fields)->placement,
                                  .replicas = 1,
                                  .is_workload = true,
                                  .estimate = room_from_table,
                                  .context = &table};
        ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
        ScheduleResult decision = cluster_scheduler_pass(scheduler, &request);
        unsigned chosen = 0;
        FOR_EACH (assignment, decision.assignments)
            chosen |= 1U << regions[assignment->cluster->id];
        assert_int_equal(chosen, regions_by_listing(&listing));
        cluster_scheduler_free(scheduler);
    }
}

static void half_of_many_regions_can_be_chosen(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    for (int i = 100; i < 300; i++) {
        g_autofree char *name = g_strdup_printf("m%d", i);
        g_autofree char *rest = g_strdup_printf("spec: {region: r%d}", i / 2);
        test_fleet_add(fleet, name, rest);
    }
    const char *fields =
        "placement: {spreadConstraints: [{spreadByField: region, minGroups: 1, "
        "maxGroups: 100}, {spreadByField: cluster, minGroups: 100, maxGroups: 200}]}";
    ClusterRequest request = {.placement = test_fleet_binding(fleet, fields)->placement};
    ClusterScheduler *scheduler = test_fleet_scheduler(fleet, false);
    assert_int_equal(cluster_scheduler_pass(scheduler, &request).assignments.count, 100);
    cluster_scheduler_free(scheduler);
}

void add_property_tests(GArray *tests)
{
    ADD_TEST(tests, webster_follows_its_definition);
    ADD_TEST(tests, webster_shares_the_most_replicas_there_can_be);
    ADD_TEST(tests, the_fast_path_decides_as_the_reference);
    ADD_TEST(tests, regions_are_those_that_listing_all_sets_finds);
    ADD_TEST(tests, half_of_many_regions_can_be_chosen);
}
