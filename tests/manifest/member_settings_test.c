/* Scheduler settings in both forms, feature gates, and the operator's object. */
#include "document/reader.h"
#include "manifest/decoder.h"
#include "manifest/kubernetes/feature_gates.h"
#include "testing.h"
#include "util/json_writer.h"

/* Few are on by default, to keep the rows short. */
static const PluginInfo plugins[] = {
    {"NodeUnschedulable", true, false, true, 0},
    {"TaintToleration", true, true, true, 3},
    {"NodePorts", true, false, true, 0},
    {"NodeResourcesFit", true, true, true, 1},
    {"ImageLocality", false, true, true, 1},
    {"SelectorSpread", false, true, false, 1},
    {"PodTopologySpread", true, true, false, 2},
    {"InterPodAffinity", true, true, false, 2},
    {"NodeResourcesBalancedAllocation", false, true, false, 1},
};

/* A row's `want` is a part of the outcome: the problems, or else what was decoded. */
typedef struct {
    const char *name, *text, *want;
} Row;

typedef void Describe(GString *out, Decoder *decoder, Value *document);

static void describe_profile(GString *out, const Profile *profile)
{
    g_string_append_printf(out, "%s: filters", profile->name);
    FOR_EACH (filter, profile->filters)
        g_string_append_printf(out, " %s", *filter);
    g_string_append(out, "; scores");
    FOR_EACH (score, profile->scores)
        g_string_append_printf(out, " %s=%d", score->name, (int)score->weight);
    g_string_append_printf(out, "; preempts %d claims %d; fit %d", profile->preempts,
                           profile->reports_claims, profile->fit.strategy);
    FOR_EACH (resource, profile->fit.resources)
        g_string_append_printf(out, " %s=%d", resource->name, (int)resource->weight);
    FOR_EACH (point, profile->fit.ratio)
        g_string_append_printf(out, " %d:%d", (int)point->utilization, (int)point->score);
    FOR_EACH (resource, profile->ignored_resources)
        g_string_append_printf(out, " -%s", *resource);
    g_string_append(out, "; ");
}

static void describe_settings(GString *out, Decoder *decoder, Value *document)
{
    const Object *object = decode_object(decoder, document);
    const SchedulerConfig *config = object ? object->spec : NULL;
    if (!config) {
        g_string_append(out, "no settings");
        return;
    }
    FOR_EACH (profile, config->profiles)
        describe_profile(out, profile);
    FOR_EACH (extender, config->extenders)
        g_string_append_printf(out, "%s in %d ms; ", extender->url_prefix, (int)extender->timeout);
}

static void describe_features(GString *out, Decoder *decoder, Value *document)
{
    uint32_t off = field_features_off(decoder, document);
    g_string_append(out, "off:");
    for (uint32_t feature = 1; feature <= off; feature <<= 1)
        if (off & feature)
            g_string_append_printf(out, " %s", feature_gate_name(feature));
    g_string_append(out, ".");
}

static void describe_components(GString *out, Decoder *decoder, Value *document)
{
    g_autoptr(Arena) arena = arena_new();
    const Object *karmada = decode_object(decoder, document);
    size_t count = karmada ? object_child_count(karmada) : 0;
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(out, OBJECT_FORMAT "; ",
                               OBJECT_ARGS(object_child(decoder->pool, karmada, i)));
    for (size_t i = 0; i < count; i++) {
        Value *source = object_source(arena, object_child(decoder->pool, karmada, i));
        g_autofree char *json = value_to_json(source);
        g_string_append(out, g_strdelimit(json, "\"", '\''));
    }
}

static void check(const Row *row, Describe *describe, bool allows_extenders)
{
    g_autoptr(Pool) pool = pool_new();
    g_autoptr(Problems) problems = problems_new(PROBLEMS_NORMAL);
    g_autoptr(GString) out = g_string_new(NULL);
    Decoder decoder = {.pool = pool,
                       .problems = problems,
                       .plugins = {plugins, G_N_ELEMENTS(plugins)},
                       .allows_extenders = allows_extenders,
                       .file = "f"};
    Value *document = read_value(pool_arena(pool), "f", row->text, strlen(row->text), problems);
    assert_non_null(document);
    describe(out, &decoder, document);
    decoder_clear(&decoder);
    g_autofree char *errors = problems_take_errors(problems);
    g_autofree char *warnings = problems_take_warnings(problems);
    if (errors || warnings)
        g_string_printf(out, "%s %s", errors ? errors : warnings, errors ? "error" : "warning");
    assert_contains(g_strdelimit(out->str, "\n", ' '), row->want);
}

#define CONFIG(fields)                                                                             \
    "{apiVersion: kubescheduler.config.k8s.io/v1, kind: KubeSchedulerConfiguration, " fields "}"
#define PLUGINS(sets) CONFIG("profiles: [{plugins: {" sets "}}]")
#define ARGS(plugin, args)                                                                         \
    CONFIG("profiles: [{pluginConfig: [{name: " plugin ", args: {" args "}}]}]")
#define STRATEGY(fields) ARGS("NodeResourcesFit", "scoringStrategy: {" fields "}")
#define RATIO(points)                                                                              \
    STRATEGY("type: RequestedToCapacityRatio, requestedToCapacityRatio: {shape: [" points "]}")
#define POLICY(fields) "{apiVersion: v1, kind: Policy, " fields "}"
#define CONFIG_MAP(data) "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata:\n  " data
#define DEFAULT_FILTERS "filters NodeUnschedulable TaintToleration NodePorts NodeResourcesFit;"
#define DEFAULT_SCORES "scores TaintToleration=3 NodeResourcesFit=1 ImageLocality=1;"

/* clang-format off */
static const Row settings_rows[] = {
    {"the defaults", CONFIG("leaderElection: {leaderElect: false}"),
     "default-scheduler: " DEFAULT_FILTERS " " DEFAULT_SCORES " preempts 1 claims 1; fit 0 cpu=1"},
    {"multiPoint keeps the place, and loses the weight",
     PLUGINS("multiPoint: {enabled: [{name: SelectorSpread, weight: 4}, {name: TaintToleration}]}"),
     "scores TaintToleration=1 NodeResourcesFit=1 ImageLocality=1 SelectorSpread=4;"},
    {"disabled and enabled again goes last",
     PLUGINS("multiPoint: {enabled: [{name: NodePorts}], disabled: [{name: NodePorts}]}"),
     "TaintToleration NodeResourcesFit NodePorts;"},
    {"multiPoint disables filter and score",
     PLUGINS("multiPoint: {disabled: [{name: TaintToleration}]}"),
     "NodeUnschedulable NodePorts NodeResourcesFit; scores NodeResourcesFit=1 "},
    {"a listed filter goes first", PLUGINS("filter: {enabled: [{name: NodeResourcesFit}]}"),
     "filters NodeResourcesFit NodeUnschedulable TaintToleration NodePorts;"},
    {"only the listed scores",
     PLUGINS("score: {disabled: [{name: '*'}], enabled: [{name: ImageLocality, weight: 7}]}"),
     DEFAULT_FILTERS " scores ImageLocality=7;"},
    {"no preemption", PLUGINS("postFilter: {disabled: [{name: DefaultPreemption}]}"),
     "preempts 0 claims 1"},
    {"no postFilter", PLUGINS("postFilter: {disabled: [{name: '*'}]}"), "preempts 0 claims 0"},
    {"volume plugins come and go quietly",
     PLUGINS("filter: {enabled: [{name: VolumeZone}], disabled: [{name: EBSLimits}]}"),
     DEFAULT_FILTERS},
    {"an unknown plugin", PLUGINS("score: {enabled: [{name: ImageLocalty}]}"),
     "score.enabled[0].name: unknown plugin \"ImageLocalty\"; did you mean \"ImageLocality\"?  error"},
    {"an unknown plugin disabled", PLUGINS("score: {disabled: [{name: ImageLocalty}]}"),
     "did you mean \"ImageLocality\"?  warning"},
    {"the wrong point", PLUGINS("score: {enabled: [{name: NodePorts}]}"), "does not extend"},
    {"enabled twice", PLUGINS("filter: {enabled: [{name: NodePorts}, {name: NodePorts}]}"), "twice"},
    {"nothing to sort by", PLUGINS("multiPoint: {disabled: [{name: '*'}]}"), "no queue sort"},
    {"gates off", PLUGINS("multiPoint: {disabled: [{name: SchedulingGates}]}"), "wait  warning"},
    {"a filter without its preparation", PLUGINS("preFilter: {disabled: [{name: NodePorts}]}"),
     "preFilter: NodePorts runs without"},
    {"two profiles", CONFIG("profiles: [{schedulerName: a}, {schedulerName: b}]"), "; b: filters"},
    {"two profiles need names", CONFIG("profiles: [{schedulerName: a}, {}]"),
     "profiles[1].schedulerName: Required"},
    {"one name twice", CONFIG("profiles: [{schedulerName: a}, {schedulerName: a}]"), "Duplicate"},
    {"resource weights",
     STRATEGY("type: MostAllocated, resources: [{name: cpu, weight: 5}, {name: a.io/b}]"),
     "fit 1 cpu=5 a.io/b=1;"},
    {"a weight over 100", STRATEGY("type: MostAllocated, resources: [{name: cpu, weight: 101}]"),
     "resources[0].weight: Invalid"},
    {"a strategy needs a type", STRATEGY("resources: [{name: cpu}]"), "type: Required"},
    {"a ratio", RATIO("{utilization: 0, score: 1}, {utilization: 80, score: 10}"),
     "fit 2 cpu=1 memory=1 0:10 80:100;"},
    {"a ratio out of order", RATIO("{utilization: 5}, {utilization: 5}"), "increasing order"},
    {"a ratio without points", RATIO(""), "at least one point"},
    {"a group with a slash", ARGS("NodeResourcesFit", "ignoredResourceGroups: [a/b]"), "'/'"},
    {"arguments of another kind", ARGS("NodeResourcesFit", "kind: NodeAffinityArgs"),
     "must be NodeResourcesFitArgs"},
    {"a slip in the arguments", ARGS("NodeResourcesFit", "scoringStrategie: {}"),
     "did you mean \"scoringStrategy\""},
    {"a balanced resource twice",
     ARGS("NodeResourcesBalancedAllocation", "resources: [{name: cpu}, {name: cpu}]"), "Duplicate"},
    {"default constraints need List", ARGS("PodTopologySpread", "defaultConstraints: "
     "[{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]"), "must be List"},
    {"a hard weight over 100", ARGS("InterPodAffinity", "hardPodAffinityWeight: 101"), "Invalid"},

    {"ignorable extenders are asked last",
     CONFIG("extenders: [{urlPrefix: a, ignorable: true}, {urlPrefix: b, httpTimeout: 2s}]"),
     "b in 2000 ms; a in 5000 ms;"},
    {"a resource left to an extender", CONFIG("extenders: [{urlPrefix: a, managedResources: "
     "[{name: a.io/b, ignoredByScheduler: true}, {name: a.io/c}]}]"), "memory=1 -a.io/b;"},
    {"cpu cannot be managed", CONFIG("extenders: [{urlPrefix: a, managedResources: [{name: cpu}]}]"),
     "not an extended resource"},
    {"prioritizing needs a weight", CONFIG("extenders: [{urlPrefix: a, prioritizeVerb: p}]"),
     "extenders[0].weight: must be positive"},
    {"no say in preemption", CONFIG("extenders: [{urlPrefix: a, preemptVerb: p}]"),
     "victims  warning"},
    {"a Policy's timeout is in nanoseconds",
     POLICY("extenders: [{urlPrefix: a, httpTimeout: 30000000000, enableHttps: false}]"),
     "a in 30000 ms"},

    {"a Policy without lists", POLICY("alwaysCheckAllPredicates: true"),
     DEFAULT_FILTERS " " DEFAULT_SCORES},
    {"taints and cordons always count", POLICY("predicates: [], priorities: []"),
     "filters NodeUnschedulable TaintToleration; scores;"},
    {"general predicates", POLICY("predicates: [{name: GeneralPredicates}]"), DEFAULT_FILTERS},
    {"priorities", POLICY("priorities: [{name: ServiceSpreadingPriority, weight: 2}, "
     "{name: EqualPriority, weight: 1}, {name: MostRequestedPriority, weight: 3}]"),
     "scores NodeResourcesFit=3 SelectorSpread=2; preempts 1 claims 1; fit 1"},
    {"a ratio by default", POLICY("priorities: [{name: RequestedToCapacityRatioPriority, weight: 1}]"),
     "fit 2 cpu=1 memory=1 0:100 100:0;"},
    {"a ratio under any name", POLICY("priorities: [{name: Mine, weight: 1, argument: "
     "{requestedToCapacityRatioArguments: {shape: [{utilization: 9, score: 2}], "
     "resources: [{name: a.io/b, weight: 4}]}}}]"), "fit 2 a.io/b=4 9:20;"},
    {"two strategies", POLICY("priorities: [{name: LeastRequestedPriority, weight: 1}, "
     "{name: MostRequestedPriority, weight: 2}]"), "heaviest is simulated  warning"},
    {"a priority needs a weight", POLICY("priorities: [{name: EqualPriority}]"), "weight: Required"},
    {"a volume predicate", POLICY("predicates: [{name: NoDiskConflict}]"), "simulated  warning"},
    {"label affinity", POLICY("predicates: [{name: Rack, argument: {labelsPresence: {}}}]"),
     "Rack is not simulated  warning"},
    {"an unknown predicate", POLICY("predicates: [{name: PodFitsResource}]"),
     "did you mean \"PodFitsResources\"?  error"},

    {"a configuration in a ConfigMap",
     CONFIG_MAP("a: b\n  any: \"" CONFIG("profiles: [{schedulerName: mine}]") "\""), "mine: filters"},
    {"an error has the entry's place and key",
     CONFIG_MAP("policy.cfg: |\n    kind: Policy\n    predicates: [{name: Nope}]"),
     "f:5:15: ConfigMap default/c: data[policy.cfg].predicates[0].name: unknown predicate"},
    {"a Policy that is cut short", CONFIG_MAP("policy.cfg: '{\"kind\": \"Policy\", '"),
     "data[policy.cfg]: policy.cfg:"},
    {"a retired version", CONFIG_MAP("a: '{apiVersion: kubescheduler.config.k8s.io/v1alpha1, "
     "kind: KubeSchedulerConfiguration}'"), "data.a.apiVersion: Unsupported"},
    {"two settings", CONFIG_MAP("a: 'kind: Policy'\n  b: 'kind: Policy'"), "is used  warning"},
    {"an audit Policy", CONFIG_MAP("a: '{apiVersion: audit.k8s.io/v1, kind: Policy}'"),
     "no settings"},
    {"broken YAML of another kind", CONFIG_MAP("a: 'kind: Policy\n\n   rules: [{'"), "no settings"},
    {"a script that writes settings",
     CONFIG_MAP("a: |\n    cat <<END\n    kind: KubeSchedulerConfiguration\n    END"), "no settings"},
};

#define MEMBER(version, gates)                                                                     \
    "{metadata: {annotations: {berth.sim/feature-gates: '" gates "'}}, "                           \
    "status: {kubernetesVersion: '" version "'}}"

static const Row feature_rows[] = {
    {"1.34 by default", "{}", "off:."},
    {"a vendor's suffix", MEMBER("v1.30.2-eks-1552ad0", ""),
     "off: PodLevelResources MatchLabelKeysInPodAffinity."},
    {"an alpha gate turned on", MEMBER("1.30+", " MatchLabelKeysInPodAffinity = true, "),
     "off: PodLevelResources."},
    {"AllAlpha gives only what the version has", MEMBER("v1.28.0", "AllAlpha=true"),
     "off: PodLevelResources MatchLabelKeysInPodAffinity."},
    {"AllBeta leaves locked and named gates", MEMBER("v1.34.1", "PodLevelResources=1,AllBeta=false"),
     "off: MatchLabelKeysInPodTopologySpread."},
    {"storage isolation before it was locked", MEMBER("v1.24.0", "LocalStorageCapacityIsolation=F"),
     " LocalStorageCapacityIsolation."},
    {"a locked gate may be set to its value", MEMBER("v1.34.0", "SidecarContainers=true"), "off:."},
    {"a locked gate", MEMBER("v1.33.0", "SidecarContainers=false"),
     "locked to true in versions >= 1.33"},
    {"too early", MEMBER("v1.25.0", "PodSchedulingReadiness=true"), "in versions >= 1.26 "},
    {"too late", MEMBER("v1.31.0", "APIPriorityAndFairness=true"), "in versions >= 1.17, < 1.31"},
    {"an unknown gate", MEMBER("v1.34.0", "SidecarContainer=true"),
     "up to 1.36 has it; did you mean \"SidecarContainers\"?"},
    {"no value", MEMBER("v1.34.0", "SidecarContainers"), "must be NAME=true"},
    {"no version", MEMBER("v1.", ""), "is not a Kubernetes version"},
};

#define KARMADA(metadata, components)                                                              \
    "{apiVersion: operator.karmada.io/v1alpha1, kind: Karmada, metadata: {" metadata "},\n"        \
    "spec: {components: {" components "}}}"

static const Row operator_rows[] = {
    {"the components by default", KARMADA("name: karmada, namespace: n1", ""),
     "StatefulSet n1/karmada-etcd; Deployment n1/karmada-apiserver; "
     "Deployment n1/karmada-aggregated-apiserver; Deployment n1/karmada-kube-controller-manager; "
     "Deployment n1/karmada-controller-manager; Deployment n1/karmada-scheduler; "
     "Deployment n1/karmada-webhook; Deployment n1/karmada-metrics-adapter; {"},
    {"optional ones need only an entry", KARMADA("name: a", "karmadaSearch: {}"),
     "Deployment default/a-karmada-search; {"},
    {"a budget", KARMADA("name: a", "etcd: {local: {podDisruptionBudgetConfig: {minAvailable: 2}}}"),
     "StatefulSet default/a-karmada-etcd; PodDisruptionBudget default/a-karmada-etcd;"},
    {"labels reach the pods", KARMADA("name: a", "karmadaWebhook: {labels: {x: z}}"),
     "'app.kubernetes.io/instance':'a','x':'z'}},'spec':{'containers'"},
    {"resources replace the default",
     KARMADA("name: a", "karmadaSearch: {resources: {limits: {memory: 1Gi}}}"),
     "'karmada-search:latest','resources':{'limits':{'memory':'1Gi'}}}"},
    {"sidecars", KARMADA("name: a", "karmadaAPIServer: {sidecarContainers: [{name: kms, image: i}]}"),
     "{'name':'kms','image':'i'}]"},
    {"an error has the component's place and path",
     KARMADA("name: a", "karmadaWebhook: {resources: {requests: {cpu: lots}}}"),
     "f:2:66: Deployment default/a-karmada-webhook: "
     "spec.components.karmadaWebhook.resources.requests.cpu: "},
    {"negative replicas", KARMADA("name: a", "etcd: {local: {replicas: -1}}"),
     "spec.components.etcd.local.replicas: Invalid"},
    {"two kinds of etcd", KARMADA("name: a", "etcd: {local: {}, external: {}}"), "together"},
    {"a slip", KARMADA("name: a", "karmadaApiServer: {}"), "did you mean \"karmadaAPIServer\""},
    {"berth's annotations are handed down",
     KARMADA("name: a, annotations: {berth.sim/run-for: 1m}",
             "karmadaSearch: {annotations: {berth.sim/storage-used: 1Gi}}"),
     "'berth.sim/storage-used':"},
};
/* clang-format on */

static void check_settings(void **state)
{
    check(*state, describe_settings, true);
}

static void check_features(void **state)
{
    check(*state, describe_features, true);
}

static void check_operator(void **state)
{
    check(*state, describe_components, true);
}

static void describe_clients_settings(GString *out, Decoder *decoder, Value *document)
{
    decoder->refuses_extenders = true;
    describe_settings(out, decoder, document);
}

static void extenders_need_permission(void **state G_GNUC_UNUSED)
{
    Row row = {.text = POLICY("extenders: [{urlPrefix: a}]"), .want = "--allow-extenders  warning"};
    check(&row, describe_settings, false);
    row.want = "only its seed may name them  error";
    check(&row, describe_clients_settings, true);
}

static void the_table_of_gates_is_sorted(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *name;
        int added, removed, locked;
        bool value;
    } gates[] = {
#include "manifest/kubernetes/feature_gates.inc"
    };
    for (size_t i = 1; i < G_N_ELEMENTS(gates); i++)
        assert_true(strcmp(gates[i - 1].name, gates[i].name) < 0);
}

int main(void)
{
    GArray *tests = tests_new();
    ADD_ROWS(tests, settings_rows, check_settings);
    ADD_ROWS(tests, feature_rows, check_features);
    ADD_ROWS(tests, operator_rows, check_operator);
    ADD_TEST(tests, extenders_need_permission);
    ADD_TEST(tests, the_table_of_gates_is_sorted);
    return tests_run(tests);
}
