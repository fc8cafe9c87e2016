/* node_generator.c - expands a grammar of manifests at random. */
#include "scheduler/node_generator.h"

#include "manifest/kubernetes/admit.h"

#include <string.h>

/* Objects are described by a grammar. `<name>` stands for one of that rule's alternatives, which
 * are parted by `|`, or for nothing if the rule's topic is not in play. `#` is a number below 1000.
 */
static const struct {
    const char *name;
    Topic topic;
    const char *alternatives;
} rules[] = {
    {"zone key", 0, "topology.kubernetes.io/zone"},
    {"host key", 0, "kubernetes.io/hostname"},
    {"key", 0, "<zone key>|<zone key>|<host key>|<host key>|rack|disk|absent"},
    {"app", 0, "web|web|db|cache"},
    {"namespace", 0, "default|default|default|team"},
    {"required", 0, "requiredDuringSchedulingIgnoredDuringExecution"},
    {"preferred", 0, "preferredDuringSchedulingIgnoredDuringExecution"},
    {"weight", 0, "1|2|29|100"},
    {"digit", 0, "0|1|2|3|4|5|6|7|8|9"},

    {"node labels", 0, "<zone><disk><rack>generation: '<digit>'"},
    {"zone", 0, "<zone key>: a, |<zone key>: b, |<zone key>: c, |<zone key>: a, |"},
    {"disk", 0, "disk: ssd, |disk: ssd, |disk: hdd, |"},
    {"rack", 0, "rack: r<digit>, |rack: r#<digit>, "},
    {"node", 0, "spec: {<node spec>}, status: {<node images>allocatable: {<room><more room>}}"},
    {"room", 0, "cpu: <cores>, memory: <bytes>, pods: <slots>, <odd room>"},
    {"cores", 0, "2|4|4|8|3#1m"},
    {"bytes", 0, "4Gi|8Gi|8Gi|16Gi|7#1Mi"},
    {"slots", 0, "3|6|12|12"},
    {"more room", TOPIC_RESOURCES,
     "|ephemeral-storage: 10Gi|ephemeral-storage: 2#Gi, example.com/gpu: <digit>"},
    {"odd room", TOPIC_EXTREMES,
     "|||cpu: 0, |memory: 0, |memory: 8Ei, |memory: 4611686018427387#, |memory: 16777#, "},
    {"node spec", TOPIC_NODE_RULES,
     "|||||taints: [<taint>]|taints: [<taint>]|unschedulable: true|"
     "taints: [<taint>, {key: old, effect: PreferNoSchedule}]|"
     "taints: [<taint>, {key: team, value: t<digit>, effect: NoSchedule}]"},
    {"taint", 0,
     "{key: spot, effect: PreferNoSchedule}|{key: infra, effect: NoSchedule}|"
     "{key: infra, value: x, effect: NoExecute}"},
    {"node images", TOPIC_IMAGES,
     "|images: [{names: ['big:latest'], sizeBytes: 9#000000}], |"
     "images: [{names: ['big:latest', 'db:1'], sizeBytes: 700000000}], "},

    {"pod metadata", 0, "name: pod, namespace: <namespace>, labels: {app: <app><tier>}"},
    {"tier", 0, "|, tier: front|, tier: back"},
    {"pod", 0,
     "spec: {<init><node rules><spread><nested><scheduler>affinity: {<node affinity><pod "
     "affinity>}, "
     "containers: [{name: main, <image><ports>resources: {<resources>}}]}"},
    {"resources", 0, "requests: {<requests><odd request>}, <limits>"},
    {"requests", 0,
     "|cpu: 1, |memory: 1Gi, |cpu: 500m, memory: 1Gi, |cpu: 500m, memory: 1Gi, |"
     "cpu: 2, memory: 3Gi, |cpu: 1#m, memory: 2#Mi, "},
    {"odd request", TOPIC_EXTREMES, "||||memory: 1|memory: 1152921504606846#|memory: 8Ei|cpu: 0"},
    {"limits", TOPIC_RESOURCES, "||limits: {ephemeral-storage: 4Gi}|limits: {example.com/gpu: 2}"},
    {"init", TOPIC_RESOURCES,
     "|||initContainers: [{name: first, image: app, resources: {requests: {cpu: 1500m}}}], |"
     "initContainers: [{name: side, image: app, restartPolicy: Always}], "},
    {"image", 0, "image: app, <other image>"},
    {"other image", TOPIC_IMAGES, "|image: big, |image: 'db:1', "},
    {"ports", TOPIC_PORTS, "||ports: [{containerPort: 1, <port>}], "},
    {"port", 0,
     "hostPort: 80|hostPort: 80|hostPort: 81|hostPort: 80, protocol: UDP|"
     "hostPort: 80, hostIP: 10.0.0.<digit>"},

    {"node rules", TOPIC_NODE_RULES,
     "|||nodeSelector: {disk: ssd}, |tolerations: [<toleration>], |tolerations: [<toleration>], |"
     "<pinned>"},
    {"pinned", 0, "||nodeName: node-<digit>, "},
    {"toleration", 0,
     "{operator: Exists}|{key: infra, operator: Exists}|{key: spot}|"
     "{key: infra, value: x}, {key: team, operator: Exists}|{key: team, value: "
     "t<digit>}|{operator: Exists, effect: NoSchedule}"},
    {"node affinity", TOPIC_NODE_RULES, "||nodeAffinity: {<node terms>}, "},
    {"node terms", 0,
     "<required>: {nodeSelectorTerms: [<node term>, <node term>]}|"
     "<preferred>: [<node preference>]|<preferred>: [<node preference>, <node preference>]"},
    {"node preference", 0, "{weight: <weight>, preference: <node term>}"},
    {"node term", 0,
     "{matchExpressions: [{key: disk, operator: NotIn, values: [hdd]}]}|"
     "{matchExpressions: [{key: generation, operator: Gt, values: ['<digit>']}]}|"
     "{matchExpressions: [{key: <zone key>, operator: In, values: [a, b]}]}|"
     "{matchExpressions: [{key: disk, operator: DoesNotExist}]}|"
     "{matchExpressions: [{key: <host key>, operator: NotIn, values: [node-<digit>]}, {key: disk, "
     "operator: Exists}]}|"
     "{matchFields: [{key: metadata.name, operator: In, values: [node-<digit>]}]}"},

    {"selector", 0,
     "{matchLabels: {app: <app>}}|{matchLabels: {app: web}}|{}|"
     "{matchLabels: {app: <app>, tier: front}}|"
     "{matchExpressions: [{key: app, operator: In, values: [web, db]}]}|"
     "{matchExpressions: [{key: app, operator: NotIn, values: [<app>]}]}|"
     "{matchExpressions: [{key: tier, operator: Exists}]}"},
    {"spread", TOPIC_SPREAD, "|topologySpreadConstraints: [<constraints>], "},
    {"nested", TOPIC_NESTED,
     "topologySpreadConstraints: [{topologyKey: <wide key>, <own>}, {topologyKey: <host key>, "
     "<own>}], "},
    {"wide key", 0, "<zone key>|<zone key>|disk"},
    {"own", 0, "<hard skew>, whenUnsatisfiable: DoNotSchedule, labelSelector: <apps><node policy>"},
    {"hard skew", 0, "maxSkew: 1|maxSkew: 1|maxSkew: 2|maxSkew: 5|maxSkew: 2, minDomains: 3"},
    {"apps", 0, "{matchExpressions: [{key: app, operator: Exists}]}|{matchLabels: {app: web}}"},
    {"constraints", 0,
     "{topologyKey: <key>, <constraint>}|{topologyKey: <key>, <constraint>}|"
     "{topologyKey: <zone key>, <constraint>}, {topologyKey: <host key>, <constraint>}|"
     "{topologyKey: rack, <constraint>}, {topologyKey: disk, <constraint>}"},
    {"constraint", 0, "<skew>, labelSelector: <selector><node policy>"},
    {"skew", 0,
     "maxSkew: 1, whenUnsatisfiable: DoNotSchedule|maxSkew: 2, whenUnsatisfiable: DoNotSchedule|"
     "maxSkew: 2, whenUnsatisfiable: DoNotSchedule, minDomains: 3|"
     "maxSkew: 1, whenUnsatisfiable: ScheduleAnyway|maxSkew: 4, whenUnsatisfiable: ScheduleAnyway"},
    {"node policy", 0, "||, nodeAffinityPolicy: Ignore|, nodeTaintsPolicy: Honor"},

    {"pod affinity", TOPIC_AFFINITY,
     "||podAffinity: {<pod terms>}|podAntiAffinity: {<pod terms>}|"
     "podAffinity: {<pod terms>}, podAntiAffinity: {<pod terms>}"},
    {"pod terms", 0,
     "<required>: [<pod term>]|<required>: [<pod term>]|<required>: [<pod term>, <pod term>]|"
     "<preferred>: [<pod preference>]|<preferred>: [<pod preference>, <pod preference>]"},
    {"pod preference", 0, "{weight: <weight>, podAffinityTerm: <pod term>}"},
    {"pod term", 0, "{topologyKey: <key>, labelSelector: <selector><namespaces>}"},
    {"namespaces", 0,
     "|||, namespaces: [team]|, namespaceSelector: {}|"
     ", namespaceSelector: {matchLabels: {open: 'yes'}}"},

    {"scheduler", TOPIC_PROFILES, "||schedulerName: second, |schedulerName: <rare scheduler>, "},
    {"rare scheduler", 0, "second|second|second|nobody"},
    {"settings", 0,
     "profiles: [{schedulerName: default-scheduler, <profile>}, {schedulerName: second, "
     "<profile>}]"},
    {"profile", TOPIC_PROFILES,
     "plugins: {<plugins>}, pluginConfig: [<fit><balance><added><listed><others' terms>]"},
    {"plugins", 0,
     "|multiPoint: {enabled: [{name: SelectorSpread, weight: <weight>}]}|"
     "multiPoint: {disabled: [{name: <optional>}]}|filter: {enabled: [{name: <optional>}]}|"
     "score: {disabled: [{name: '*'}], enabled: [{name: <scorer>}]}|"
     "score: {enabled: [{name: <scorer>, weight: <weight><heavier>}]}"},
    {"heavier", TOPIC_EXTREMES, "|0|00000"},
    {"optional", 0, "TaintToleration|NodeAffinity|NodePorts|PodTopologySpread|InterPodAffinity"},
    {"scorer", 0,
     "NodeResourcesFit|NodeResourcesBalancedAllocation|ImageLocality|TaintToleration|"
     "PodTopologySpread|InterPodAffinity"},
    {"fit", 0,
     "|{name: NodeResourcesFit, args: {<ignored>scoringStrategy: {<strategy><scored>}}}, "},
    {"ignored", 0, "||ignoredResourceGroups: [example.com], "},
    {"strategy", 0,
     "type: LeastAllocated|type: MostAllocated|type: RequestedToCapacityRatio, "
     "requestedToCapacityRatio: {shape: [{utilization: 10, score: <digit>}, "
     "{utilization: 60, score: 10}, {utilization: 90, score: <digit>}]}"},
    {"scored", 0,
     "|, resources: [{name: memory}]|"
     ", resources: [{name: cpu, weight: <weight>}, {name: memory, weight: <weight>}]|"
     ", resources: [{name: cpu}, {name: ephemeral-storage}, {name: example.com/gpu, weight: 5}]"},
    {"balance", 0,
     "||{name: NodeResourcesBalancedAllocation, args: {resources: [{name: cpu}<balanced>]}}, "},
    {"balanced", 0, "|, {name: ephemeral-storage}|, {name: memory}, {name: example.com/gpu}"},
    {"added", 0, "|||{name: NodeAffinity, args: {addedAffinity: {<node terms>}}}, "},
    {"listed", 0,
     "||{name: PodTopologySpread, args: {defaultingType: List, "
     "defaultConstraints: [{topologyKey: <key>, maxSkew: 1, whenUnsatisfiable: <when>}]}}, "},
    {"when", 0, "DoNotSchedule|ScheduleAnyway"},
    {"others' terms", 0,
     "||{name: InterPodAffinity, args: {hardPodAffinityWeight: <digit>}}|"
     "{name: InterPodAffinity, args: {ignorePreferredTermsOfExistingPods: true}}"},

    {"budget", 0, "spec: {maxUnavailable: 1, selector: <selector>}"},
    {"team", 0, "name: team|name: team, labels: {open: 'yes'}"},
    {"service", 0, "spec: {ports: [{port: 80}], <served>}"},
    {"served", TOPIC_SPREAD, "|selector: {app: <app>}|selector: {tier: front}"},
};

static void expand(Generator *generator, GString *text, const char *pattern);

static void expand_rule(Generator *generator, GString *text, const char *name, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (strncmp(rules[i].name, name, length) != 0 || rules[i].name[length])
            continue;
        if (rules[i].topic & ~generator->topics)
            return;
        g_auto(GStrv) alternatives = g_strsplit(rules[i].alternatives, "|", -1);
        expand(generator, text,
               alternatives[generate_below(generator, g_strv_length(alternatives))]);
        return;
    }
    g_error("there is no rule <%.*s>", (int)length, name);
}

static void expand(Generator *generator, GString *text, const char *pattern)
{
    for (const char *at = pattern; *at; at++) {
        if (*at == '#') {
            g_string_append_printf(text, "%03d", generate_below(generator, 1000));
        } else if (*at == '<') {
            size_t length = strcspn(at + 1, ">");
            expand_rule(generator, text, at + 1, length);
            at += length + 1;
        } else {
            g_string_append_c(text, *at);
        }
    }
}

/* Of two equal keys the last wins, which the rules use to replace a usual value. */
static const Object *generate(Generator *generator, const char *kind, const char *metadata,
                              const char *rest)
{
    g_autoptr(GString) head = g_string_new(NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    expand(generator, head, metadata);
    expand(generator, body, rest);
    const Object *object = test_fleet_object(generator->fleet, kind, head->str, body->str);
    arena_reset(generator->fleet->arena);
    return object;
}

const Object *generate_node(Generator *generator, const char *name)
{
    /* Now and then a node has no hostname, or shares one. */
    const char *host = generate_chance(generator, 98) ? name : "shared";
    const char *key = generate_chance(generator, 98) ? "<host key>" : "alias";
    g_autofree char *metadata =
        g_strdup_printf("name: %s, labels: {%s: %s, <node labels>}", name, key, host);
    return generate(generator, "Node", metadata, "<node>");
}

const Shape *generate_shape(Generator *generator)
{
    static const int32_t priorities[] = {-10, 0, 0, 100, 150, 1000};
    Pool *pool = generator->fleet->decoder.pool;
    const Object *pod = generate(generator, "Pod", "<pod metadata>", "<pod>");
    PodAdmission admission = {.ns = pod->ns, .labels = pod->labels};
    if (generator->topics & TOPIC_PRIORITIES) {
        admission.priority = priorities[generate_below(generator, G_N_ELEMENTS(priorities))];
        admission.never_preempts = generate_chance(generator, 10);
    }
    if (generator->topics & TOPIC_MANY_PRIORITIES)
        admission.priority = generate_below(generator, 30);
    if (generator->topics & TOPIC_SPREAD && generate_chance(generator, 30)) {
        Sym app = pool_sym(pool, "app");
        admission.owner_selector =
            selector_with(pool, NULL, app, OPERATOR_IN, labels_get(pod->labels, app));
    }
    return admit_pod(pool, ((const WorkloadSpec *)pod->spec)->template, &admission).shape;
}

const Object *generate_budget(Generator *generator)
{
    return generate(generator, "PodDisruptionBudget", "name: b#, namespace: <namespace>",
                    "<budget>");
}

const SchedulerConfig *generate_settings(Generator *generator)
{
    return generate(generator, "KubeSchedulerConfiguration", "", "<settings>")->spec;
}

const Object *generate_team(Generator *generator)
{
    return generate(generator, "Namespace", "<team>", "");
}

const Object *generate_service(Generator *generator)
{
    return generate(generator, "Service", "name: s#, namespace: <namespace>", "<service>");
}
