/* operator.c - the operator's Karmada object: the workloads that the operator would make.
 * Each is written out as a manifest and decoded like any other. */
#include "document/reader.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/kind.h"

#include <string.h>

#define COMMON_FIELDS                                                                              \
    "replicas labels annotations resources priorityClassName tolerations affinity "                \
    "schedulingGates podDisruptionBudgetConfig imageRepository imageTag imagePullPolicy "
#define API_SERVER_FIELDS                                                                          \
    "serviceSubnet serviceType loadBalancerClass serviceAnnotations extraArgs extraVolumes "       \
    "extraVolumeMounts certSANs featureGates sidecarContainers"

typedef enum {
    IS_ETCD = 1 << 0,
    OPTIONAL = 1 << 1, /* made only if it has an entry */
    ONE_PER_HOST = 1 << 2,
    TOLERATES_MASTER = 1 << 3,
    REQUESTS_CPU = 1 << 4,
    TAKES_SIDECARS = 1 << 5,
} Trait;

typedef struct {
    const char *key, *suffix, *program;
    const char *fields; /* besides the common ones */
    int replicas;
    unsigned traits;
} Component;

static const Component components[] = {
    {"etcd", "etcd", "etcd", "volumeData serverCertSANs peerCertSANs", 1, IS_ETCD},
    {"karmadaAPIServer", "apiserver", "karmada-apiserver", API_SERVER_FIELDS, 1,
     ONE_PER_HOST | TAKES_SIDECARS},
    {"karmadaAggregatedAPIServer", "aggregated-apiserver", "karmada-aggregated-apiserver",
     "extraArgs certSANs featureGates", 1, 0},
    {"kubeControllerManager", "kube-controller-manager", "kube-controller-manager",
     "controllers extraArgs featureGates", 1, ONE_PER_HOST},
    {"karmadaControllerManager", "controller-manager", "karmada-controller-manager",
     "controllers extraArgs featureGates", 1, TOLERATES_MASTER},
    {"karmadaScheduler", "scheduler", "karmada-scheduler", "extraArgs featureGates", 1,
     TOLERATES_MASTER},
    {"karmadaWebhook", "webhook", "karmada-webhook", "extraArgs", 1, TOLERATES_MASTER},
    {"karmadaMetricsAdapter", "metrics-adapter", "karmada-metrics-adapter", "extraArgs", 2,
     TOLERATES_MASTER | REQUESTS_CPU},
    {"karmadaDescheduler", "descheduler", "karmada-descheduler", "extraArgs", 1,
     OPTIONAL | TOLERATES_MASTER},
    {"karmadaSearch", "search", "karmada-search", "extraArgs", 1, OPTIONAL | REQUESTS_CPU},
};

/* The Karmada's annotations that its workloads take over. */
static const char *const inherited[] = {"berth.sim/arrive-at",        "berth.sim/delete-at",
                                        "berth.sim/run-for",          "berth.sim/suspend",
                                        "berth.sim/admission-checks", "berth.sim/storage-used"};

/* One component of one Karmada, while its manifests are written. */
typedef struct {
    Decoder *decoder;
    Arena *arena;
    Value *karmada;
    const Object *object;
    const Component *component;
    Value *settings; /* its entry, or NULL */
} Builder;

static void set_text(const Builder *builder, Value *map, const char *key, const char *text)
{
    value_set(map, key, value_new_string(builder->arena, text));
}

static Value *map_in(const Builder *builder, Value *map, const char *key)
{
    return value_ensure_map(builder->arena, map, key);
}

static Value *list_in(const Builder *builder, Value *map, const char *key)
{
    return value_set(map, key, value_new(builder->arena, VALUE_LIST));
}

/* Puts a copy of what the user wrote into a manifest. The copy keeps the original's parent, so that
 * a problem in it is reported with the component's path. */
static void graft(const Builder *builder, Value *container, Value *written)
{
    if (!written)
        return;
    Value *copy = value_copy(builder->arena, written);
    if (container->type == VALUE_MAP)
        value_set(container, written->key, copy);
    else
        value_append(container, copy);
    copy->parent = written->parent;
}

static void graft_children(const Builder *builder, Value *container, Value *written)
{
    VALUE_FOR_EACH (child, written)
        graft(builder, container, child);
}

/* An empty list or map leaves the operator's default in force. */
static Value *unless_empty(Value *value)
{
    return value && value->length ? value : NULL;
}

static void add_own_labels(const Builder *builder, Value *labels)
{
    set_text(builder, labels, "app.kubernetes.io/name", builder->component->program);
    set_text(builder, labels, "app.kubernetes.io/instance", builder->object->name);
}

static void add_selector(const Builder *builder, Value *map, const char *key)
{
    add_own_labels(builder, map_in(builder, map_in(builder, map, key), "matchLabels"));
}

static void add_labels(const Builder *builder, Value *metadata, Labels given)
{
    Value *labels = map_in(builder, metadata, "labels");
    add_own_labels(builder, labels);
    FOR_EACH (label, given)
        set_text(builder, labels, label->key, label->value);
}

static Value *manifest_new(const Builder *builder, const char *api_version, const char *kind)
{
    const Object *karmada = builder->object;
    g_autofree char *name =
        g_strconcat(karmada->name, strstr(karmada->name, "karmada") ? "-" : "-karmada-",
                    builder->component->suffix, NULL);
    Value *manifest = value_new(builder->arena, VALUE_MAP);
    const Value *origin = builder->settings ? builder->settings : builder->karmada;
    manifest->line = origin->line;
    manifest->column = origin->column;
    set_text(builder, manifest, "apiVersion", api_version);
    set_text(builder, manifest, "kind", kind);
    Value *metadata = map_in(builder, manifest, "metadata");
    set_text(builder, metadata, "name", name);
    set_text(builder, metadata, "namespace", karmada->ns);
    return manifest;
}

static void add_annotations(const Builder *builder, Value *metadata)
{
    Value *annotations = map_in(builder, metadata, "annotations");
    Value *outer = value_at(builder->karmada, "metadata.annotations");
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++)
        graft(builder, annotations, field_any(outer, inherited[i]));
    graft_children(builder, annotations,
                   field_map(builder->decoder, builder->settings, "annotations"));
}

static void add_containers(const Builder *builder, Value *pod)
{
    Decoder *decoder = builder->decoder;
    const Component *component = builder->component;
    Sym repository = field_sym(decoder, builder->settings, "imageRepository");
    Sym tag = field_sym(decoder, builder->settings, "imageTag");
    g_autofree char *image =
        g_strconcat(repository ? repository : component->program, ":", tag ? tag : "latest", NULL);
    Value *containers = list_in(builder, pod, "containers");
    Value *container = value_append(containers, value_new(builder->arena, VALUE_MAP));
    set_text(builder, container, "name", component->program);
    set_text(builder, container, "image", image);
    if (component->traits & REQUESTS_CPU)
        value_set(container, "resources",
                  read_json(builder->arena, "{\"requests\": {\"cpu\": \"100m\"}}"));
    graft(builder, container, unless_empty(field_map(decoder, builder->settings, "resources")));
    if (component->traits & TAKES_SIDECARS)
        graft_children(builder, containers,
                       field_list(decoder, builder->settings, "sidecarContainers"));
}

static void add_one_per_host(const Builder *builder, Value *pod)
{
    Value *anti_affinity = map_in(builder, map_in(builder, pod, "affinity"), "podAntiAffinity");
    Value *terms =
        list_in(builder, anti_affinity, "requiredDuringSchedulingIgnoredDuringExecution");
    Value *term = value_append(terms, value_new(builder->arena, VALUE_MAP));
    add_selector(builder, term, "labelSelector");
    set_text(builder, term, "topologyKey", SYM_HOSTNAME);
}

static void fill_pod(const Builder *builder, Value *pod)
{
    Decoder *decoder = builder->decoder;
    Value *settings = builder->settings;
    add_containers(builder, pod);
    if (builder->component->traits & ONE_PER_HOST)
        add_one_per_host(builder, pod);
    if (builder->component->traits & TOLERATES_MASTER)
        value_set(pod, "tolerations",
                  read_json(builder->arena, "[{\"key\": \"node-role.kubernetes.io/master\", "
                                            "\"operator\": \"Exists\"}]"));
    if (settings) /* the default of the resource's schema, which reaches only entries that exist */
        set_text(builder, pod, "priorityClassName", "system-node-critical");
    graft(builder, pod, field_any(settings, "priorityClassName"));
    graft(builder, pod, field_map(decoder, settings, "affinity"));
    graft(builder, pod, unless_empty(field_list(decoder, settings, "tolerations")));
    graft(builder, pod, field_list(decoder, settings, "schedulingGates"));
}

static void add_etcd_settings(const Builder *builder, Value *spec)
{
    set_text(builder, spec, "podManagementPolicy", "Parallel");
    Value *volume = field_map(builder->decoder, builder->settings, "volumeData");
    if (field_map(builder->decoder, volume, "volumeClaim"))
        field_warn(builder->decoder, NULL, volume, "volumeClaim",
                   "volume claims are not simulated");
    fields_known(builder->decoder, volume, "volumeClaim hostPath emptyDir");
}

static Value *workload_manifest(const Builder *builder)
{
    Decoder *decoder = builder->decoder;
    bool is_etcd = builder->component->traits & IS_ETCD;
    Labels labels = field_labels(decoder, builder->settings, "labels");
    int64_t replicas = field_integer(decoder, builder->settings, "replicas", 0, INT32_MAX,
                                     builder->component->replicas);
    Value *manifest = manifest_new(builder, "apps/v1", is_etcd ? "StatefulSet" : "Deployment");
    Value *metadata = map_in(builder, manifest, "metadata");
    add_labels(builder, metadata, labels);
    set_text(builder, map_in(builder, metadata, "labels"), "app.kubernetes.io/managed-by",
             "karmada-operator");
    add_annotations(builder, metadata);

    Value *spec = map_in(builder, manifest, "spec");
    value_set(spec, "replicas", value_new_integer(builder->arena, replicas));
    add_selector(builder, spec, "selector");
    if (is_etcd)
        add_etcd_settings(builder, spec);
    Value *template = map_in(builder, spec, "template");
    add_labels(builder, map_in(builder, template, "metadata"), labels);
    fill_pod(builder, map_in(builder, template, "spec"));
    return manifest;
}

static Value *budget_manifest(const Builder *builder, Value *config)
{
    Value *manifest = manifest_new(builder, "policy/v1", "PodDisruptionBudget");
    Value *spec = map_in(builder, manifest, "spec");
    add_selector(builder, spec, "selector");
    graft(builder, spec, field_any(config, "minAvailable"));
    graft(builder, spec, field_any(config, "maxUnavailable"));
    fields_known(builder->decoder, config, "minAvailable maxUnavailable");
    return manifest;
}

static void add_child(const Builder *builder, Value *manifest, GPtrArray *children)
{
    const Object *child = decode_object(builder->decoder, manifest);
    if (child)
        g_ptr_array_add(children, (void *)child);
}

static void add_component(Builder *builder, Value *entries, GPtrArray *children)
{
    Decoder *decoder = builder->decoder;
    const Component *component = builder->component;
    Value *entry = builder->settings = field_map(decoder, entries, component->key);
    if (component->traits & IS_ETCD) {
        builder->settings = field_map(decoder, entry, "local");
        bool external = field_map(decoder, entry, "external");
        fields_known(decoder, entry, "local external");
        if (external && builder->settings)
            field_error(decoder, entry, "external", "may not be given together with local");
        if (external)
            return;
    }
    if (!entry && (component->traits & OPTIONAL))
        return;
    add_child(builder, workload_manifest(builder), children);
    Value *budget = field_map(decoder, builder->settings, "podDisruptionBudgetConfig");
    if (budget)
        add_child(builder, budget_manifest(builder, budget), children);
    g_autofree char *fields = g_strconcat(COMMON_FIELDS, component->fields, NULL);
    fields_known(decoder, builder->settings, fields);
}

const void *decode_karmada(Decoder *decoder, Value *document, Object *object)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    g_autoptr(GString) keys = g_string_new(NULL);
    Value *spec = field_map(decoder, document, "spec");
    Value *entries = field_map(decoder, spec, "components");
    for (size_t i = 0; i < G_N_ELEMENTS(components); i++) {
        Builder builder = {decoder, arena, document, object, &components[i], NULL};
        add_component(&builder, entries, children);
        g_string_append_printf(keys, "%s%s", i ? " " : "", components[i].key);
    }
    if (field_bool(decoder, spec, "suspend", false))
        field_warn(decoder, NULL, spec, "suspend",
                   "not simulated: the components are made, and follow changes");
    fields_known(decoder, entries, keys->str);
    fields_known(decoder, spec,
                 "components hostCluster privateRegistry featureGates crdTarball "
                 "customCertificate suspend");
    ObjectList list = LIST_SHARE(decoder->pool, children->pdata, children->len);
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &list);
}
