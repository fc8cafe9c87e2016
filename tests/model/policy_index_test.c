/* The index of policies against asking each in turn, while seeded policies come, change and go. */
#include "model/override_policy.h"
#include "model/policy_index.h"
#include "scheduler/fleet_fixture.h"
#include "testing.h"
#include "util/random.h"

enum { ROUNDS = 300, WORKLOADS = 24 };

#define PICK(random, choices) (choices)[below(random, G_N_ELEMENTS(choices))]

static guint below(Random *random, size_t count)
{
    return (guint)random_between(random, 0, (int64_t)count - 1);
}

static const char *const namespaces[] = {"a", "b", "c"};

static const Object *invent_workload(TestFleet *fleet, Random *random)
{
    static const char *const labels[] = {"", "app: web", "app: db", "app: web, tier: low"};
    const char *ns = PICK(random, namespaces), *own_labels = PICK(random, labels);
    g_autofree char *metadata =
        g_strdup_printf("name: w%u, namespace: %s, labels: {%s}", below(random, 4), ns, own_labels);
    return test_fleet_object(fleet, "Pod", metadata, "spec: {containers: [{name: c, image: i}]}");
}

static const Object *invent_policy(TestFleet *fleet, Random *random, int number)
{
    static const char *const kinds[] = {"PropagationPolicy", "ClusterPropagationPolicy",
                                        "OverridePolicy", "ClusterOverridePolicy"};
    static const char *const narrowings[] = {
        "",
        ", name: w0",
        ", name: w1, labelSelector: {matchLabels: {app: other}}",
        ", labelSelector: {matchLabels: {app: web}}",
        ", labelSelector: {matchLabels: {app: web, tier: low}}",
        ", labelSelector: {matchExpressions: [{key: app, operator: In, values: [web, db]}]}",
        ", labelSelector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}",
    };
    const char *kind = PICK(random, kinds), *ns = PICK(random, namespaces);
    bool is_cluster_wide = g_str_has_prefix(kind, "Cluster");
    bool overrides = g_str_has_suffix(kind, "OverridePolicy");

    g_autoptr(GString) spec = g_string_new("spec: {resourceSelectors: [");
    for (guint count = below(random, 3) + !overrides; count > 0; count--) {
        g_string_append_printf(spec, "{apiVersion: v1, kind: Pod%s", PICK(random, narrowings));
        if (is_cluster_wide && below(random, 2))
            g_string_append_printf(spec, ", namespace: %s", PICK(random, namespaces));
        g_string_append(spec, "}, ");
    }
    g_string_append(spec, overrides ? "]}" : "], placement: {}}");
    g_autofree char *metadata = is_cluster_wide
                                    ? g_strdup_printf("name: p%d", number)
                                    : g_strdup_printf("name: p%d, namespace: %s", number, ns);
    return test_fleet_object(fleet, kind, metadata, spec->str);
}

static bool selects(const Object *policy, const Object *workload)
{
    if (policy->kind == KIND_PROPAGATION_POLICY || policy->kind == KIND_CLUSTER_PROPAGATION_POLICY)
        return policy_choose((ObjectList){&policy, 1}, workload) != NULL;
    ResourceSelectors selectors = ((const OverridePolicy *)policy->spec)->selectors;
    return (!policy->ns || policy->ns == workload->ns) &&
           (selectors.count == 0 || resource_selectors_rank(selectors, workload) > 0);
}

static size_t times_in(ObjectList policies, const Object *policy)
{
    size_t times = 0;
    FOR_EACH (each, policies)
        times += *each == policy;
    return times;
}

static void finds_what_a_scan_finds(void **state G_GNUC_UNUSED)
{
    g_autoptr(TestFleet) fleet = test_fleet_new();
    Random random = {1};
    ObjectRef workloads[WORKLOADS];
    for (size_t i = 0; i < WORKLOADS; i++)
        workloads[i] = invent_workload(fleet, &random);
    g_autoptr(GPtrArray) policies = g_ptr_array_new();
    PolicyIndex index;
    policy_index_init(&index);

    LabelFiles *filed = label_files_new();
    for (size_t i = 0; i < WORKLOADS; i++)
        policy_file_workload(filed, workloads[i], workloads[i]);

    size_t asked = 0, found_in_all = 0, unconcerned = 0;
    for (int round = 0; round < ROUNDS; round++) {
        guint at = below(&random, policies->len + 1);
        const Object *gone =
            at < policies->len && below(&random, 3) ? g_ptr_array_remove_index(policies, at) : NULL;
        const Object *come = below(&random, 4) ? invent_policy(fleet, &random, round) : NULL;
        if (come)
            g_ptr_array_insert(policies, (int)at, (void *)come);
        ObjectList all = objects_in(policies);
        g_autoptr(GPtrArray) concerned = g_ptr_array_new();
        if (gone) {
            policy_index_remove(&index, gone);
            policy_gather_workloads(filed, gone, concerned);
        }
        if (come) {
            policy_index_add(&index, come);
            policy_gather_workloads(filed, come, concerned);
        }
        assert_int_equal(index.all->len, all.count);

        for (size_t i = 0; i < WORKLOADS; i++) {
            ObjectList found = policy_index_find(&index, workloads[i]);
            FOR_EACH (policy, found)
                assert_int_equal(times_in(all, *policy), 1);
            FOR_EACH (policy, all)
                if (selects(*policy, workloads[i]))
                    assert_int_equal(times_in(found, *policy), 1);
            asked += all.count;
            found_in_all += found.count;

            if (g_ptr_array_find(concerned, workloads[i], NULL))
                continue;
            assert_false(gone && selects(gone, workloads[i]));
            assert_false(come && selects(come, workloads[i]));
            unconcerned++;
        }
    }
    /* An index that always answered "all" and "perhaps" would be right too, and of no use. */
    assert_in_range(found_in_all, ROUNDS, asked / 2);
    assert_true(unconcerned > ROUNDS);
    label_files_free(filed);
    policy_index_clear(&index);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_TEST(tests, finds_what_a_scan_finds);
    return tests_run(tests);
}
