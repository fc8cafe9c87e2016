/* pod_sets_test.c - a workload of several pod sets. Each row is a Scenario that must hold. */
#include "engine/engine.h"
#include "plugins/registry.h"
#include "report/expect.h"
#include "testing.h"

#define TEMPLATE(cpu)                                                                              \
    "template: {spec: {terminationGracePeriodSeconds: 0, containers: [{name: c, image: i, "        \
    "resources: {requests: {cpu: " #cpu "}}}]}}"

/* One pod of 3 cpu, and two of 2. */
#define GANG(metadata)                                                                             \
    "---\n{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: gang, " metadata                \
    "}, spec: {" TEMPLATE(3) ", podSets: [{name: far-side, replicas: 2, " TEMPLATE(2) "}]}}\n"
#define MEMBER(name, nodes, cpu)                                                                   \
    "---\n{apiVersion: berth.sim/v1, kind: NodePool, metadata: {name: " #name                      \
    "}, spec: {cluster: " #name ", count: " #nodes ", template: {status: {capacity: {cpu: " #cpu   \
    ", memory: 8Gi}}}}}\n"
#define POLICY(scheduling)                                                                         \
    "---\n{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: p}, " \
    "spec: {resourceSelectors: [{apiVersion: apps/v1, kind: ReplicaSet}], placement: "             \
    "{replicaScheduling: {replicaSchedulingType: " scheduling "}}}}\n"
#define BY_ROOM POLICY("Divided, replicaDivisionPreference: Aggregated")
#define QUEUE(cpu)                                                                                 \
    "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: f}}\n"       \
    "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: q}, spec: "      \
    "{clusterQueue: q}}\n"                                                                         \
    "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: q}, spec: "    \
    "{namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: [{name: f, "      \
    "resources: [{name: cpu, nominalQuota: " #cpu "}]}]}]}}\n"
#define QUEUED "labels: {kueue.x-k8s.io/queue-name: q}"

#define EXPECT(fields) "{expect: {binding: default/gang-replicaset, " fields "}}, "
#define PODS(count) "{expect: {summary: {pods: {Running: " #count "}}}}, "
#define PATCH(spec) "{patch: {target: replicaset/gang, merge: {spec: {" spec "}}}}, "

static const struct row {
    const char *name, *objects, *steps;
} rows[] = {
    {"each set has its own pods and names", MEMBER(a, 1, 8) GANG(""),
     PODS(3) "{delete: pod/gang-far-side-1}, {expect: {pod: default/gang-far-side-2, state: "
             "Running}}, "
             "{expect: {pod: default/gang-main-0, state: Running}}"},
    {"the sets go whole to a member where they fit together",
     MEMBER(a, 2, 3) MEMBER(b, 2, 4) BY_ROOM GANG(""),
     EXPECT("state: Running, clusters: {b: 3}") PODS(3)},
    {"room for each set by itself is not enough", MEMBER(a, 1, 6) MEMBER(b, 1, 6) BY_ROOM GANG(""),
     EXPECT("state: Pending") PODS(0)},
    {"each member of a Duplicated binding has all the sets",
     MEMBER(a, 1, 8) MEMBER(b, 1, 8) POLICY("Duplicated") GANG(""),
     EXPECT("state: Running") PODS(6)},
    {"quota is for the sum of the sets", MEMBER(a, 1, 16) QUEUE(6) GANG(QUEUED),
     EXPECT("state: Pending") PATCH("replicas: 0") EXPECT("state: Running") PODS(2)},
    {"a set that grows is admitted again", MEMBER(a, 1, 16) QUEUE(9) GANG(QUEUED),
     PATCH("replicas: 2") EXPECT("state: Pending") PODS(3)},
    {"a reservation has nodes for all the sets",
     MEMBER(a, 2, 4) GANG("annotations: {berth.sim/admission-checks: c}"),
     EXPECT("state: Admitting") "{check: {binding: default/gang-replicaset, name: c, state: "
                                "Ready}}, " EXPECT("state: Running") PODS(3)},
    {"it ends when every set has run", MEMBER(a, 1, 4) GANG("annotations: {berth.sim/run-for: 1m}"),
     "{advance: 1m}, " EXPECT("state: Running")
         PODS(2) "{advance: 1m}, " EXPECT("state: Finished")},
    {"sets that outgrow their member move when they are rebalanced",
     MEMBER(a, 1, 7) MEMBER(b, 1, 1) BY_ROOM GANG(""),
     PATCH("replicas: 2") EXPECT("state: Pending") PODS(
         3) "{patch: {target: node/b-0, merge: {status: {capacity: {cpu: "
            "10}}}}}, " EXPECT("state: Pending, clusters: {a: 4}, message: grows only in its own "
                               "member") "{rebalance: "
                                         "default/gang-replicaset}, " EXPECT("state: "
                                                                             "Running, "
                                                                             "clusters:"
                                                                             " {b: "
                                                                             "4}")},
    {"the member with room for the most copies is preferred",
     MEMBER(a, 1, 8) MEMBER(b, 4, 8) BY_ROOM GANG(""), EXPECT("clusters: {b: 3}")},
    {"every set needs a flavor that suits it", MEMBER(a, 1, 16) QUEUE(9) GANG(QUEUED),
     "{patch: {target: resourceflavor/f, merge: {spec: {nodeLabels: {disk: slow}}}}}, "
     "{apply: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: picky, " QUEUED
     "}, spec: {" TEMPLATE(
         1) ", podSets: [{name: s, template: {spec: {nodeSelector: {disk: fast}, "
            "containers: [{name: c, image: i, resources: {limits: {cpu: 1}}}]}}}]}}}, "
            "{expect: {binding: default/picky-replicaset, state: Pending}}"},
    {"its pods keep clear of the names of another owner's", MEMBER(a, 1, 16) GANG(""),
     "{apply: {apiVersion: batch/v1, kind: Job, metadata: {name: gang-main}, spec: {template: "
     "{spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}, "
     "{expect: {pod: default/gang-main-1, state: Running}}"},
    {"its sets cannot be renamed", MEMBER(a, 1, 8) GANG(""),
     "{patch: {target: replicaset/gang, merge: {spec: {podSets: [{name: other, " TEMPLATE(
         1) "}]}}}, refused: true}"},
    {"two sets cannot have one name", MEMBER(a, 1, 8) GANG(""),
     "{patch: {target: replicaset/gang, merge: {spec: {podSets: [{name: main, " TEMPLATE(
         1) "}]}}}, refused: true}"},
};

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autofree char *text = g_strconcat(
        "{apiVersion: berth.sim/v1, kind: Scenario, metadata: {name: s}, spec: {steps: [",
        row->steps, "]}}\n", row->objects, NULL);
    g_autoptr(Registry) registry = registry_new();
    Decoder decoder = {.pool = pool_new(),
                       .problems = problems_new(PROBLEMS_NORMAL),
                       .plugins = registry->plugin_infos};
    Engine *engine =
        engine_new(&decoder, &(EngineOptions){.registry = registry, .judge = expect_judge});
    InputSource source = {.path = "row.yaml", .text = text, .length = strlen(text)};
    Input input;
    g_autoptr(GError) error = NULL;
    if (!input_load(&decoder, &(InputRequest){.sources = {&source, 1}}, &input) ||
        !engine_load(engine, &input))
        fail_msg("%s", problems_take_errors(decoder.problems));
    if (!engine_run(engine, NEVER, &error))
        fail_msg("%s", error->message);

    Expectations expectations = engine_expectations(engine);
    assert_true(expectations.count > 0);
    FOR_EACH (expectation, expectations)
        assert_string_equal(expectation->message, "");
    engine_free(engine);
    decoder_clear(&decoder);
    problems_free(decoder.problems);
    pool_free(decoder.pool);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, rows, check_row);
    return tests_run(tests);
}
