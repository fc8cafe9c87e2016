/* The node agent, on a node with 10 each of cpu, memory and storage. */
#include "member/kubelet.h"
#include "testing.h"

#define MOST 5
#define CRITICAL PRIORITY_CRITICAL

typedef struct {
    int cpu, memory;
    Qos qos;
    int32_t priority;
    int storage, used, limit;
    int port;
    PodState state; /* 0 stands for running */
} Sketch;

typedef struct {
    Pool *pool;
    NodeRules rules;
    Object object, objects[MOST];
    Annotations annotations[MOST];
    NodeSpec spec;
    ClusterSpec cluster_spec;
    Cluster cluster;
    Node node;
    Pod pods[MOST];
} Bench;

static const Shape *shape_of(Bench *bench, const Sketch *sketch)
{
    Amount all[] = {{SYM_PODS, 1},
                    {SYM_CPU, sketch->cpu},
                    {SYM_MEMORY, sketch->memory},
                    {SYM_STORAGE, sketch->storage}};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].value)
            all[count++] = all[i];
    HostPort port = {SYM_ANY_ADDRESS, sketch->port, PROTOCOL_TCP};
    Shape shape = {.rules = &bench->rules,
                   .request = amounts_share(bench->pool, all, count),
                   .storage_limit = sketch->limit ? sketch->limit : INT64_MAX,
                   .ports = LIST_SHARE(bench->pool, &port, (size_t)(sketch->port != 0)),
                   .priority = sketch->priority,
                   .qos = (int16_t)sketch->qos};
    return shape_share(bench->pool, &shape);
}

/* Pods are called a, b, c by age, and listed youngest first: the list's order must not matter. */
static void bench_init(Bench *bench, Pool *pool, const Sketch *sketches, size_t count)
{
    Amount room[] = {{SYM_PODS, MOST}, {SYM_CPU, 10}, {SYM_MEMORY, 10}, {SYM_STORAGE, 10}};
    *bench = (Bench){.pool = pool, .object.name = "node", .cluster.spec = &bench->cluster_spec};
    bench->spec.allocatable = amounts_share(pool, room, G_N_ELEMENTS(room));
    bench->node =
        (Node){.object = &bench->object, .spec = &bench->spec, .cluster = &bench->cluster};
    for (size_t i = 0; i < count; i++) {
        bench->annotations[i].storage_used = sketches[i].used;
        bench->objects[i].annotations = &bench->annotations[i];
        bench->pods[i] = (Pod){.shape = shape_of(bench, &sketches[i]),
                               .object = &bench->objects[i],
                               .timer.order = i,
                               .state = sketches[i].state ? sketches[i].state : POD_RUNNING};
        links_insert_after(&bench->node.pods, NULL, &bench->pods[i].on_node);
    }
}

/* The refusal's reason, or the victims' letters. */
static char *admit(Bench *bench, const Sketch *sketch)
{
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    Sym refusal = kubelet_admit(bench->pool, &bench->node, shape_of(bench, sketch), victims);
    GString *text = g_string_new_len(refusal, refusal ? (gssize)strcspn(refusal, ":") : 0);
    for (size_t i = 0; i < victims->len; i++)
        g_string_append_c(text, (char)('a' + ((Pod *)victims->pdata[i] - bench->pods)));
    return g_string_free(text, FALSE);
}

#define BURSTABLE(c, m)                                                                            \
    {                                                                                              \
        .cpu = (c), .memory = (m), .qos = QOS_BURSTABLE                                            \
    }
#define GUARANTEED(c, m)                                                                           \
    {                                                                                              \
        .cpu = (c), .memory = (m), .qos = QOS_GUARANTEED                                           \
    }
#define VITAL(c, m)                                                                                \
    {                                                                                              \
        .cpu = (c), .memory = (m), .priority = CRITICAL                                            \
    }

/* clang-format off */
static const struct AdmissionRow {
    const char *name;
    size_t count;
    Sketch pods[MOST], incoming;
    const char *want;
} admission_rows[] = {
    {"an exact fit", 1, {{.cpu = 6}}, {.cpu = 4}, ""},
    {"too little cpu", 1, {{.cpu = 6}}, {.cpu = 5}, "OutOfcpu"},
    {"memory is named before storage", 0, {{0}}, {.memory = 11, .storage = 11},
     "OutOfmemory"},
    {"too many pods", MOST, {{0}}, {.cpu = 11}, "OutOfpods"},
    {"an overcommitted resource that is not asked for", 1, {{.cpu = 12}}, {.memory = 1}, ""},
    {"a terminating pod holds its room", 1, {{.cpu = 6, .state = POD_TERMINATING}}, {.cpu = 5},
     "OutOfcpu"},
    {"reserved room is not seen", 1, {{.cpu = 6, .port = 80, .state = POD_RESERVED}},
     {.cpu = 5, .port = 80}, ""},
    {"a port in use", 1, {{.port = 80}}, {.port = 80}, "NodePorts"},
    {"a high priority is not critical", 1, {{.cpu = 6}}, {.cpu = 5, .priority = CRITICAL - 1},
     "OutOfcpu"},
    {"a critical pod evicts nobody for a port", 1, {{.cpu = 6, .port = 80}},
     {.cpu = 5, .port = 80, .priority = CRITICAL}, "NodePorts"},
    {"burstable before guaranteed", 3, {GUARANTEED(4, 1), BURSTABLE(3, 1), BURSTABLE(3, 1)},
     VITAL(4, 0), "bc"},
    {"guaranteed gives only what the others cannot", 3,
     {GUARANTEED(5, 2), GUARANTEED(2, 1), BURSTABLE(3, 1)}, VITAL(5, 0), "bc"},
    {"a guaranteed victim may spare the others", 2, {GUARANTEED(8, 1), BURSTABLE(2, 1)},
     VITAL(5, 0), "a"},
    {"best effort goes for a pod's place", MOST, {BURSTABLE(1, 1), BURSTABLE(1, 1)},
     VITAL(1, 0), "c"},
    {"the nearest over all resources", 3, {BURSTABLE(6, 1), BURSTABLE(3, 3), BURSTABLE(1, 6)},
     VITAL(3, 3), "b"},
    {"a tie goes to less memory", 2, {BURSTABLE(4, 5), BURSTABLE(6, 2)}, VITAL(3, 0), "b"},
    {"then to less cpu", 2, {BURSTABLE(6, 2), BURSTABLE(4, 2)}, VITAL(3, 0), "b"},
    {"then to the older", 2, {BURSTABLE(5, 2), BURSTABLE(5, 2)}, VITAL(3, 0), "a"},
    {"an equally critical pod stays, and so all do", 2, {VITAL(6, 0), BURSTABLE(4, 0)},
     VITAL(5, 0), "OutOfcpu"},
    {"a less critical pod goes", 1, {VITAL(6, 0)}, {.cpu = 5, .priority = CRITICAL + 1000}, "a"},
};

static const struct StorageRow {
    const char *name;
    size_t count;
    Sketch pods[MOST];
    const char *want; /* in the order of eviction */
} storage_rows[] = {
    {"a full node, and a pod at its limit", 2, {{.used = 6, .limit = 6}, {.used = 4}}, ""},
    {"each pod over its limit", 3, {{.used = 2, .limit = 1}, {.used = 5}, {.used = 3, .limit = 1}},
     "ac"},
    {"over its request before low priority", 2,
     {{.storage = 8, .used = 8}, {.storage = 2, .used = 3, .priority = 9}}, "b"},
    {"low priority before furthest over", 2, {{.used = 9, .priority = 9}, {.used = 2}}, "b"},
    {"furthest over, until the rest fit", 3,
     {{.storage = 8, .used = 9}, {.used = 3}, {.used = 4}}, "cb"},
    {"a tie goes to the older", 2, {{.used = 6}, {.used = 6}}, "a"},
    {"a critical pod stays", 2,
     {{.used = 9, .limit = 1, .priority = CRITICAL}, {.storage = 2, .used = 2}}, "b"},
    {"one that is leaving is not counted", 2, {{.used = 9, .state = POD_TERMINATING}, {.used = 9}},
     ""},
};
/* clang-format on */

static void check_admission(void **state)
{
    const struct AdmissionRow *row = *state;
    g_autoptr(Pool) pool = pool_new();
    Bench bench;
    bench_init(&bench, pool, row->pods, row->count);
    g_autofree char *got = admit(&bench, &row->incoming);
    assert_string_equal(got, row->want);
}

static void check_storage(void **state)
{
    const struct StorageRow *row = *state;
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(GString) got = g_string_new(NULL);
    Bench bench;
    bench_init(&bench, pool, row->pods, row->count);
    Sym reason = NULL;
    bench.cluster_spec.features_off = FEATURE_STORAGE_ISOLATION;
    assert_null(kubelet_storage_victim(pool, &bench.node, &reason));
    bench.cluster_spec.features_off = 0;
    for (Pod *pod; (pod = kubelet_storage_victim(pool, &bench.node, &reason));) {
        assert_contains(reason, "Evicted: ");
        g_string_append_c(got, (char)('a' + (pod - bench.pods)));
        pod->state = POD_FAILED;
    }
    assert_string_equal(got->str, row->want);
}

static void only_no_execute_taints_refuse(void **state G_GNUC_UNUSED)
{
    g_autoptr(Pool) pool = pool_new();
    Bench bench;
    bench_init(&bench, pool, NULL, 0);
    Taint taint = {"repair", SYM_EMPTY, EFFECT_NO_SCHEDULE};
    bench.node.taints = (Taints){&taint, 1};
    g_autofree char *admitted = admit(&bench, &(Sketch){0});
    assert_string_equal(admitted, "");
    taint.effect = EFFECT_NO_EXECUTE;
    g_autofree char *refused = admit(&bench, &(Sketch){0});
    assert_string_equal(refused, "TaintToleration");
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, admission_rows, check_admission);
    ADD_ROWS(tests, storage_rows, check_storage);
    ADD_TEST(tests, only_no_execute_taints_refuse);
    return tests_run(tests);
}
