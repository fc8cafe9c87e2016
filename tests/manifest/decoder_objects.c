/* Defaults, children, sources and changes. */
#include "document/patch.h"
#include "manifest/decoder_tests.h"
#include "model/kubernetes.h"

#define GATED(spec) POD("schedulingGates: [{name: a}], " spec)
#define IN_A "{key: a, operator: In, values: [b]}"
#define RESERVING_POOL                                                                             \
    NODE_POOL("count: 3, cluster: east, zones: [a, b], template: {status: {capacity: {cpu: 8, "    \
              "ephemeral-storage: 1000, a.b/c: 1}}}, kubelet: {systemReserved: {cpu: 500m}, "      \
              "evictionHard: {nodefs.available: 10%}}")
#define DAEMON_POD(node)                                                                           \
    OBJECT("v1", "Pod",                                                                            \
           "uid: u-" node ", creationTimestamp: '2025-01-02T03:04:00Z', "                          \
           "ownerReferences: [{kind: DaemonSet, name: d, controller: true}]",                      \
           SPEC("env: [{name: A}]",                                                                \
                "nodeName: " node ", volumes: [{name: token-" node "}], " NODE_TERM(               \
                    "matchFields: [{key: metadata.name, operator: In, values: [" node              \
                    "]}]")) ", status: {phase: Running, startTime: '2025-01-02T03:04:05Z'}")

static const struct change {
    const char *name, *old, *merge, *refusal;
} changes[] = {
    {"a pod's labels and image change", POD(""),
     .merge = "{metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: b}]}}"},
    {"its requests do not", POD(""),
     "{spec: {containers: [" CONTAINER("resources: {limits: {cpu: 1}}") "]}}", "may not change"},
    {"nor its node", POD(""), "{spec: {nodeName: b}}", "spec.nodeName"},
    {"a pinned pod may report a phase", POD("nodeName: b"), .merge = "{status: {phase: Running}}"},
    {"a gate goes", GATED(""), .merge = "{spec: {schedulingGates: null}}"},
    {"none comes", GATED(""), "{spec: {schedulingGates: [{name: b}]}}", "only deletion"},
    {"a gated pod is narrowed", GATED(NODE_TERM("matchExpressions: [" IN_A "]")),
     .merge =
         "{spec: {nodeSelector: {a: b}, " NODE_TERM("matchExpressions: [" IN_A ", " IN_A "]") "}}"},
    {"but not widened", GATED("nodeSelector: {a: b}"), "{spec: {nodeSelector: null}}",
     "only additions"},
    {"another pod is neither", POD(""), "{spec: {nodeSelector: {a: b}}}", "may not change"},
    {"seconds of a toleration change",
     POD("tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 1}]"),
     .merge = "{spec: {tolerations: [{key: b}, {key: a, effect: NoExecute}]}}"},
    {"a toleration stays", POD("tolerations: [{key: a}]"), "{spec: {tolerations: [{key: b}]}}",
     "existing toleration"},
    {"an implicit one need not be repeated",
     POD("tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, "
         "tolerationSeconds: 300}]"),
     .merge = "{spec: {tolerations: [{key: b}]}}"},
    {"a selector is fixed", OWNER("Deployment", "", ""),
     "{spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}}}", "spec.selector"},
    {"a Job is scaled", JOB("", ""), .merge = "{spec: {parallelism: 3, completions: 1}}"},
    {"and keeps the goal that it had by default", JOB("", ""), .merge = "{spec: {parallelism: 3}}"},
    {"its goal is fixed", JOB("", ""), "{spec: {completions: 3}}", "spec.completions"},
    {"unless it is elastic", JOB("completionMode: Indexed", ""),
     .merge = "{spec: {parallelism: 3, completions: 3}}"},
    {"its template is fixed", JOB("", ""), "{spec: {template: {spec: {nodeSelector: {a: b}}}}}",
     "spec.template"},
    {"but for its place, while suspended", JOB("suspend: true", ""),
     .merge = "{spec: {suspend: false, template: {spec: {nodeSelector: {a: b}}}}}"},
    {"a priority is fixed", OBJECT("scheduling.k8s.io/v1", "PriorityClass", "", "value: 1"),
     "{value: 2}", "may not be changed"},
};

static const Object *patched(Bench *bench, const Object *old, const char *merge)
{
    Value *source =
        patch_merge(bench->arena, object_source(bench->arena, old), bench_read(bench, merge));
    object_follow_change(bench->arena, old, source);
    return bench_decode(bench, source);
}

static void check_change(void **state)
{
    const struct change *row = *state;
    g_autoptr(Bench) bench = bench_new();
    const Object *old = bench_object(bench, row->old);
    const char *refusal =
        object_update_refusal(bench->decoder.pool, old, patched(bench, old, row->merge));
    assert_contains(refusal ? refusal : "none", row->refusal ? row->refusal : "none");
}

static void assert_source_decodes_alike(Bench *bench, const Object *object)
{
    const Object *again = bench_decode(bench, object_source(bench->arena, object));
    assert_ptr_equal(again->name, object->name);
    assert_ptr_equal(again->uid, object->uid);
    assert_int_equal(again->created, object->created);
    assert_ptr_equal(again->kind_name, object->kind_name);
    assert_ptr_equal(again->labels.at, object->labels.at);
    assert_ptr_equal(again->annotations, object->annotations);
    assert_ptr_equal(again->owner, object->owner);
    assert_ptr_equal(again->spec, object->spec);
}

static int64_t offered(Bench *bench, const Object *node, const char *resource)
{
    const NodeSpec *spec = node->spec;
    return amounts_get(spec->allocatable, pool_sym(bench->decoder.pool, resource));
}

static void copies_share_all_but_name_and_arrival(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *pod = bench_object(
        bench, NOTED("berth.sim/copies: 12, berth.sim/arrive-at: 5, berth.sim/arrive-every: 1m, "
                     "berth.sim/admission-checks: 'a, b', berth.sim/storage-used: 1Ki"));
    assert_int_equal(object_child_count(pod), 12);
    const Object *copy = object_child(bench->decoder.pool, pod, 11);
    assert_string_equal(copy->name, "a-11");
    assert_int_equal(copy->annotations->arrive_at, 11 * MINUTE + 5 * SECOND);
    assert_int_equal(copy->annotations->checks.count, 2);
    assert_false(object_has_children(copy));
    assert_ptr_equal(copy->source, pod->source);
    assert_source_decodes_alike(bench, copy);
}

static void a_pool_deals_zones_and_reserves(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *node = object_child(bench->decoder.pool, bench_object(bench, RESERVING_POOL), 2);
    assert_string_equal(node->cluster, "east");
    assert_string_equal(labels_get(node->labels, SYM_HOSTNAME), "a-2");
    assert_string_equal(labels_get(node->labels, SYM_ZONE), "a");
    assert_int_equal(offered(bench, node, "cpu"), 7500);
    assert_int_equal(offered(bench, node, "ephemeral-storage"), 900);
    assert_int_equal(offered(bench, node, "pods"), 110);
    assert_source_decodes_alike(bench, node);
}

static void reservations_survive_changes_of_capacity(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *node = object_child(bench->decoder.pool, bench_object(bench, RESERVING_POOL), 0);
    node = patched(bench, node, "{status: {capacity: {cpu: 16, a.b/c: null, d.e/f: 2}}}");
    node = patched(bench, node, "{status: {capacity: {ephemeral-storage: 2000}}}");
    assert_int_equal(offered(bench, node, "cpu"), 15500);
    assert_int_equal(offered(bench, node, "ephemeral-storage"), 1800);
    assert_int_equal(offered(bench, node, "a.b/c"), 0);
    assert_int_equal(offered(bench, node, "d.e/f"), 2);
}

static void a_plain_node_keeps_its_margin(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *node = bench_object(
        bench, NODE("status: {capacity: {cpu: 8, pods: 9}, allocatable: {cpu: 7, pods: 9}}"));
    node = patched(bench, node, "{status: {capacity: {cpu: 4, pods: 20}, allocatable: {pods: 5}}}");
    assert_int_equal(offered(bench, node, "cpu"), 3000);
    assert_int_equal(offered(bench, node, "pods"), 5);
}

static void residents_share_a_template_and_keep_little(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *first = bench_object(bench, DAEMON_POD("n1"));
    const Object *second = bench_object(bench, DAEMON_POD("n2"));
    const WorkloadSpec *one = first->spec, *other = second->spec;
    assert_ptr_equal(first->source, second->source);
    assert_string_equal(one->resident_on, "n1");
    assert_ptr_equal(one->template, other->template);
    assert_null(strstr(first->source, "token"));
    assert_source_decodes_alike(bench, first);
    bench->decoder.keeps_everything = true;
    assert_contains(bench_object(bench, DAEMON_POD("n1"))->source, "token");
}

static Sym hash_of(const Object *deployment)
{
    return ((const WorkloadSpec *)deployment->spec)->template->hash;
}

static void only_the_template_makes_the_hash(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *web = bench_object(bench, OWNER("Deployment", "", "hostname: a, subdomain: b"));
    const char *reordered =
        OWNER("Deployment", "replicas: 3", "subdomain: b, securityContext: {}, hostname: a");
    assert_ptr_equal(hash_of(web), hash_of(bench_object(bench, reordered)));
    assert_ptr_not_equal(hash_of(web),
                         hash_of(patched(bench, web, "{spec: {template: {spec: {hostname: c}}}}")));
}

static void a_job_has_defaults_and_a_past(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    const Object *object = bench_object(bench, JOB("", ""));
    const WorkloadSpec *job = object->spec;
    assert_int_equal(job->completions, 1);
    assert_int_equal(job->backoff_limit, 6);
    assert_true(job->replaces_terminating);
    assert_ptr_equal(object->labels.at, job->template->labels.at);
    job = patched(bench, object,
                  "{spec: {parallelism: 2}, status: {succeeded: 4, conditions: [{type: Failed, "
                  "status: 'False'}, {type: Complete, status: 'True'}]}}")
              ->spec;
    assert_int_equal(job->completions, 1);
    assert_int_equal(job->succeeded, 4);
    assert_true(job->complete && !job->has_failed);
    job = bench_object(bench, JOB("parallelism: 2", ""))->spec;
    assert_int_equal(job->completions, -1);
}

static void cells_take_the_type_of_their_field(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    Value *document = bench_read(bench, JOB("parallelism: '03.0', suspend: 'TRUE'", ""));
    VALUE_FOR_EACH (field, value_get(document, "spec"))
        field->flexible = field->type == VALUE_STRING;
    const Object *object = bench_decode(bench, document);
    const WorkloadSpec *job = object->spec;
    assert_int_equal(job->replicas, 3);
    assert_true(job->suspend);
    assert_source_decodes_alike(bench, object);
}

static void names_and_members_are_supplied(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    bench->decoder.cluster = pool_sym(bench->decoder.pool, "west");
    const char *unnamed = "{apiVersion: v1, kind: Service, metadata: {generateName: run-}}";
    assert_string_equal(bench_object(bench, unnamed)->name, "run-0");
    const Object *second = bench_object(bench, unnamed);
    assert_string_equal(second->name, "run-1");
    assert_string_equal(second->cluster, "west");
    assert_source_decodes_alike(bench, second);
    const Object *labelled =
        bench_object(bench, POD_WITH("labels: {berth.sim/cluster: east}", "", ""));
    assert_string_equal(labelled->cluster, "east");
}

static void a_selector_of_jobs_is_noticed(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    bench_object(bench, OBJECT("v1", "Service", "", "spec: {selector: {app: a}}"));
    assert_false(bench->decoder.selects_job_names);
    bench_object(bench, OBJECT("v1", "Service", "", "spec: {selector: {job-name: a}}"));
    assert_true(bench->decoder.selects_job_names);
}

static void a_database_keeps_all_but_secrets(G_GNUC_UNUSED void **state)
{
    g_autoptr(Bench) bench = bench_new();
    bench->decoder.keeps_everything = true;
    const Object *role =
        bench_object(bench, OBJECT("rbac.authorization.k8s.io/v1", "Role", "", ""));
    assert_int_equal(role->kind, KIND_OTHER);
    assert_null(role->ns);
    assert_null(decode_object(&bench->decoder, bench_read(bench, OBJECT("v1", "Secret", "", ""))));
    assert_int_equal(bench->decoder.skipped, 1);
}

void add_object_tests(GArray *tests)
{
    ADD_ROWS(tests, changes, check_change);
    ADD_TEST(tests, copies_share_all_but_name_and_arrival);
    ADD_TEST(tests, a_pool_deals_zones_and_reserves);
    ADD_TEST(tests, reservations_survive_changes_of_capacity);
    ADD_TEST(tests, a_plain_node_keeps_its_margin);
    ADD_TEST(tests, residents_share_a_template_and_keep_little);
    ADD_TEST(tests, only_the_template_makes_the_hash);
    ADD_TEST(tests, a_job_has_defaults_and_a_past);
    ADD_TEST(tests, cells_take_the_type_of_their_field);
    ADD_TEST(tests, names_and_members_are_supplied);
    ADD_TEST(tests, a_selector_of_jobs_is_noticed);
    ADD_TEST(tests, a_database_keeps_all_but_secrets);
}
