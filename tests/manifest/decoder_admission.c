/* Shapes, judged by their stored form without its quotes, which must also read back. */
#include "document/reader.h"
#include "manifest/decoder_tests.h"
#include "manifest/kubernetes/admit.h"
#include "snapshot/shapes.h"

#define INIT(name, more) "{name: " name ", image: i, " more "}"
#define ASKS(amounts) "resources: {requests: {" amounts "}}"
#define SIDECAR(amounts) INIT("side", "restartPolicy: Always, " ASKS(amounts))
#define WITH_SIDECAR                                                                               \
    POD_WITH("", ASKS("cpu: 1"),                                                                   \
             "initContainers: [" INIT("a", ASKS("cpu: 3")) ", " SIDECAR("cpu: 2") ", " INIT(       \
                 "b", ASKS("cpu: 2")) "]")
#define RUNTIME(fields) OBJECT("node.k8s.io/v1", "RuntimeClass", "", "handler: a, " fields)
/* With a uid the decoder leaves the judging to the test. */
#define KEYED_SPREAD(selector)                                                                     \
    POD_WITH("uid: u, labels: {app: a}", "",                                                       \
             "topologySpreadConstraints: [{topologyKey: z, maxSkew: 1, nodeTaintsPolicy: Honor, "  \
             "whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app, absent], "                   \
             "labelSelector: {" selector "}}]")
#define NOT_READY "{key:node.kubernetes.io/not-ready,effect:NoExecute,milliseconds:"

static const struct row {
    const char *name, *pod, *has, *lacks, *refusal;
    const char *range, *runtime;
    bool stored, daemon;
    uint32_t off, dropped;
} rows[] = {
    {"a limit stands in for a request", NEEDS("requests: {cpu: 0}, limits: {cpu: 1, memory: 5}"),
     .has = ",request:{memory:5,pods:1}"},
    {"half bytes add before rounding",
     POD_WITH("", ASKS("memory: 500m"), "initContainers: [" SIDECAR("memory: 500m") "]"),
     .has = ",request:{memory:1,pods:1}"},
    {"an init container runs beside earlier sidecars", WITH_SIDECAR,
     .has = ",request:{cpu:4000,pods:1},summaryRequest:{cpu:3000}"},
    {"without the feature a sidecar ends", WITH_SIDECAR, .has = ",request:{cpu:3000,pods:1}",
     .off = FEATURE_SIDECARS | FEATURE_SCHEDULING_GATES, .dropped = FEATURE_SIDECARS},
    {"scoring has stand-ins", POD(""), .has = "scoredIncoming:{cpu:100,memory:209715200}"},
    {"but not for a zero", NEEDS("requests: {cpu: 0}"), .has = "scoredBound:{memory:209715200}"},
    {"a pod's own request is scored once it is bound", POD(ASKS("cpu: 2")),
     .has = "scoredIncoming:{cpu:100,memory:209715200},scoredBound:{cpu:2000,memory:209715200}"},
    {"a pod's limit is its request unless containers ask",
     POD_WITH("", ASKS("cpu: 1"), "resources: {limits: {cpu: 2, memory: 7}}"),
     .has = ",request:{cpu:1000,memory:7,pods:1}"},
    {"exact limits are guaranteed", NEEDS("limits: {cpu: 1, memory: 1}"), .has = "qos:Guaranteed"},
    {"if every container has them",
     POD_WITH("", "resources: {limits: {cpu: 1, memory: 1}}",
              "initContainers: [" INIT("a", "") "]"),
     .has = "qos:Burstable"},
    {"storage is no service", NEEDS("limits: {ephemeral-storage: 9}"), .has = "qos:BestEffort"},
    {"storage has a limit", NEEDS("limits: {ephemeral-storage: 9}"), .has = "storageLimit:9,"},
    {"unless it is not isolated", NEEDS("limits: {ephemeral-storage: 9}"), .lacks = "ephemeral",
     .off = FEATURE_STORAGE_ISOLATION, .dropped = FEATURE_STORAGE_ISOLATION},
    {"images get a tag",
     POD("initContainers: [{name: a, image: 'host:5/b'}, {name: b, image: 'b:1'}]"),
     .has = "images:[host:5/b:latest,b:1,app:latest]"},
    {"the host's network takes every port",
     POD_WITH("", "ports: [{containerPort: 53, protocol: UDP}]",
              "hostNetwork: true, initContainers: [" INIT("a", "ports: [{containerPort: 1}]") "]"),
     .has = "hostPorts:[{address:0.0.0.0,port:53,protocol:UDP}]"},
    {"gates are sorted", POD("schedulingGates: [{name: b}, {name: a}]"), .has = "gates:[a,b]"},
    {"or dropped", POD("schedulingGates: [{name: a}]"), .lacks = "gates",
     .off = FEATURE_SCHEDULING_GATES, .dropped = FEATURE_SCHEDULING_GATES},
    {"a negative grace is a second", POD("terminationGracePeriodSeconds: -5"),
     .has = "graceMilliseconds:1000,"},

    {"default tolerations", POD(""), .has = NOT_READY "300000}"},
    {"any value displaces one", POD("tolerations: [{key: node.kubernetes.io/not-ready, value: a}]"),
     .has = "unreachable", .lacks = NOT_READY},
    {"a daemon's last", POD(""), .has = NOT_READY "9223372036854775807}",
     .lacks = "network-unavailable", .daemon = true},
    {"node affinity",
     POD("affinity: {nodeAffinity: {" PREFERRED ": [{weight: 3, preference: {matchExpressions: "
         "[{key: a, operator: Gt, values: ['1']}]}}]}}"),
     .has = "preferred:[{matchExpressions:[{key:a,operator:Gt,values:[1]}],weight:3}]"},
    {"label keys join the selector", KEYED_SPREAD(""),
     .has = "selector:{matchExpressions:[{key:app,operator:In,values:[a]}]}"},
    {"unless their feature is off", KEYED_SPREAD(""), .has = "selector:{},", .lacks = "Honor}",
     .off = FEATURE_SPREAD_LABEL_KEYS | FEATURE_SPREAD_NODE_POLICIES,
     .dropped = FEATURE_SPREAD_LABEL_KEYS | FEATURE_SPREAD_NODE_POLICIES},
    {"they may not be there already", KEYED_SPREAD("matchLabels: {app: a}"),
     .refusal = "exists in both"},
    {"but in a stored pod", KEYED_SPREAD("matchLabels: {app: a}"),
     .has = "[{key:app,operator:In,values:[a]}]", .stored = true},
    {"a term is for the pod's namespace",
     POD_WITH("labels: {app: a}", "",
              "affinity: {podAntiAffinity: {" PREFERRED ": [{weight: 7, podAffinityTerm: "
              "{topologyKey: z, labelSelector: {}, mismatchLabelKeys: [app]}}]}}"),
     .has = "operator:NotIn,values:[a]}]},namespaces:[default],weight:-7}"},
    {"priority is the class's to give", POD("priority: 5"), .refusal = "spec.priority: Forbidden"},
    {"a stored pod keeps its own", POD("priority: 5"), .has = "priority:5,", .stored = true},

    {"a runtime class adds overhead", NEEDS("requests: {cpu: 1}"), .has = ",request:{cpu:1250,",
     .runtime = RUNTIME("overhead: {podFixed: {cpu: 250m}}")},
    {"which no pod may make up", POD_WITH("uid: u", "", "overhead: {cpu: 1}"),
     .refusal = "spec.overhead"},
    {"its selector is added", POD("nodeSelector: {b: c}"), .has = "nodeSelector:{a:b,b:c}",
     .runtime = RUNTIME("scheduling: {nodeSelector: {a: b}}")},
    {"its selector must agree", POD("nodeSelector: {a: b}"), .refusal = "conflict",
     .runtime = RUNTIME("scheduling: {nodeSelector: {a: c}}")},
    {"its tolerations replace those they cover", POD(""), .lacks = "300000",
     .runtime = RUNTIME("scheduling: {tolerations: [{operator: Exists}]}")},
    {"a range's maximum is a default", POD(""), .has = ",request:{cpu:2000,memory:3,pods:1}",
     .range = LIMITS("{type: Container, max: {cpu: 2}, min: {memory: 3}}")},
    {"but not for a stored pod", POD(""), .has = ",request:{pods:1}", .stored = true,
     .range = LIMITS("{type: Container, max: {cpu: 2}}")},
    {"a default limit may be too low", NEEDS("requests: {cpu: 3}"), .refusal = "cpu limit of 2",
     .range = LIMITS("{type: Container, default: {cpu: 2}}")},
    {"default requests may outgrow the pod's", POD("resources: {requests: {cpu: 1}}"),
     .refusal = "aggregate container requests of 2",
     .range = LIMITS("{type: Container, defaultRequest: {cpu: 2}}")},
    {"and default limits too", POD("resources: {limits: {cpu: 1}}"),
     .refusal = "at least the limit of container main",
     .range = LIMITS("{type: Container, default: {cpu: 2}, defaultRequest: {cpu: 1}}")},
    {"a device by default needs a limit", POD(""), .refusal = "a.b/c needs an equal limit",
     .range = LIMITS("{type: Container, defaultRequest: {a.b/c: 1}}")},
    {"a minimum", NEEDS("requests: {cpu: 50m}"),
     .refusal = "spec.containers[0].resources: Forbidden: minimum cpu usage per Container is "
                "100m, but request is 50m",
     .range = LIMITS("{type: Container, min: {cpu: 100m}}")},
    {"a pod's maximum", POD(""), .refusal = "per Pod is 1.  No limit is specified",
     .range = LIMITS("{type: Pod, max: {cpu: 1}}")},
    {"a ratio", NEEDS("requests: {cpu: 1}, limits: {cpu: 3}"), .refusal = "ratio is 3.000000",
     .range = LIMITS("{type: Container, maxLimitRequestRatio: {cpu: 2}}")},
};

static char *without_quotes(const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "\"", -1);
    return g_strjoinv("", parts);
}

static void check_row(void **state)
{
    const struct row *row = *state;
    g_autoptr(Bench) bench = bench_new();
    const Object *pod = bench_object(bench, row->pod);
    const Object *range = row->range ? bench_object(bench, row->range) : NULL;
    PodAdmission admission = {
        .ns = pod->ns,
        .labels = pod->labels,
        .stored = row->stored,
        .daemon = row->daemon,
        .limit_ranges = {&range, range != NULL},
        .runtime_class = row->runtime ? bench_object(bench, row->runtime)->spec : NULL,
        .features_off = row->off,
    };
    const WorkloadSpec *workload = pod->spec;
    Admitted admitted = admit_pod(bench->decoder.pool, workload->template, &admission);
    assert_contains(admitted.refusal ? admitted.refusal : "none",
                    row->refusal ? row->refusal : "none");
    assert_int_equal(admitted.dropped, row->dropped);

    g_autoptr(GString) text = g_string_new(NULL);
    shape_write(&(JsonWriter){.out = text}, admitted.shape);
    assert_ptr_equal(shape_read(bench->decoder.pool, read_json(bench->arena, text->str)),
                     admitted.shape);
    g_autofree char *plain = without_quotes(text->str);
    if (row->has)
        assert_contains(plain, row->has);
    if (row->lacks)
        assert_null(strstr(plain, row->lacks));
}

static void a_damaged_shape_is_not_read(G_GNUC_UNUSED void **state)
{
    static const char *const damaged[] = {
        "[]",
        "{}",
        "{nodeRules: {images: [1]}}",
        "{nodeRules: {}, qos: Gold}",
        "{nodeRules: {}, priority: 3000000000}",
        "{nodeRules: {}, spread: [{maxSkew: 1}]}",
    };
    g_autoptr(Bench) bench = bench_new();
    assert_non_null(shape_read(bench->decoder.pool, bench_read(bench, "{nodeRules: {}}")));
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++)
        assert_null(shape_read(bench->decoder.pool, bench_read(bench, damaged[i])));
}

void add_admission_tests(GArray *tests)
{
    ADD_ROWS(tests, rows, check_row);
    ADD_TEST(tests, a_damaged_shape_is_not_read);
}
