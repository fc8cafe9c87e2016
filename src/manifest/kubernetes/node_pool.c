/* node_pool.c - NodePool: many nodes that differ in name and zone alone, and share one spec. */
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/fields.h"
#include "manifest/fields/metadata.h"
#include "manifest/kubernetes/node.h"
#include "manifest/kubernetes/pod_os.h"
#include "util/json_writer.h"

#include <string.h>

enum { DEFAULT_PODS = 110, FEW_LABELS = 32 };

struct NodePool {
    const NodeSpec *spec;
    Labels labels; /* with a hostname and, if there are zones, a zone, for each node to replace */
    Syms zones;
    Sym node_kind, node_version;
    size_t count;
};

static Amounts with_pods(Decoder *decoder, Amounts amounts, int64_t pods)
{
    if (amounts_find(amounts, SYM_PODS))
        return amounts;
    Amount *all = SCRATCH_NEW(decoder, Amount, amounts.count + 1);
    for (size_t i = 0; i < amounts.count; i++)
        all[i] = amounts.at[i];
    all[amounts.count] = (Amount){SYM_PODS, pods};
    return amounts_share(decoder->pool, all, amounts.count + 1);
}

static Amounts left_by_kubelet(Decoder *decoder, const Value *kubelet, Amounts capacity)
{
    Amount *left = SCRATCH_NEW(decoder, Amount, capacity.count);
    for (size_t i = 0; i < capacity.count; i++) {
        left[i] = capacity.at[i];
        left[i].value = kubelet_allocatable(kubelet, left[i].resource, left[i].value);
        if (left[i].value == 0 && capacity.at[i].value > 0)
            field_warn(decoder, NULL, kubelet, NULL,
                       "keeps back all the nodes' %s, so none is left for pods", left[i].resource);
    }
    return (Amounts)LIST_SHARE(decoder->pool, left, capacity.count);
}

static const NodeSpec *read_node_spec(Decoder *decoder, Value *spec, Value *template)
{
    NodeSpec node = node_read(decoder, template);
    Value *kubelet = field_map(decoder, spec, "kubelet");
    kubelet_check(decoder, kubelet);
    if (kubelet && node.allocatable.count > 0)
        field_error(decoder, spec, "kubelet",
                    "Forbidden: may not be given when the template has status.allocatable");
    if (node.capacity.count + node.allocatable.count == 0)
        field_warn(decoder, NULL, field_section(decoder, template, "status"), "capacity",
                   "is not given, so the nodes take only pods that ask for nothing");
    node.capacity = with_pods(decoder, node.capacity.count > 0 ? node.capacity : node.allocatable,
                              DEFAULT_PODS);
    node.allocatable =
        node.allocatable.count > 0
            ? with_pods(decoder, node.allocatable, amounts_get(node.capacity, SYM_PODS))
            : left_by_kubelet(decoder, kubelet, node.capacity);
    return POOL_SHARE(decoder->pool, &node);
}

static void read_zone(Decoder *decoder, Value *item, void *out)
{
    *(Sym *)out = field_required_name(decoder, item, NULL, NAME_LABEL_VALUE);
}

static Labels with_default(Pool *pool, Labels labels, const char *key, const char *value)
{
    Sym name = pool_sym(pool, key);
    return labels_get(labels, name) ? labels
                                    : labels_with(pool, labels, name, pool_sym(pool, value));
}

/* A kubelet still sets these beside the stable labels, and old manifests select by them. */
static Labels with_beta_twin(Pool *pool, Labels labels, const char *key)
{
    return with_default(pool, labels, pool_sym_printf(pool, "beta.%s", key),
                        labels_get(labels, pool_sym(pool, key)));
}

static Labels read_labels(Decoder *decoder, Value *template, bool has_zones)
{
    Pool *pool = decoder->pool;
    Labels labels = metadata_read_template(decoder, template, NULL);
    if (labels_get(labels, SYM_HOSTNAME))
        field_warn(decoder, NULL, value_at(template, "metadata.labels"), SYM_HOSTNAME,
                   "ignored: each node is labelled with its own name");
    if (has_zones && labels_get(labels, SYM_ZONE))
        field_warn(decoder, NULL, value_at(template, "metadata.labels"), SYM_ZONE,
                   "ignored: spec.zones gives each node its zone");
    labels = with_default(pool, labels, OS_LABEL, "linux");
    labels = with_default(pool, labels, "kubernetes.io/arch", "amd64");
    labels = with_beta_twin(pool, labels, OS_LABEL);
    labels = with_beta_twin(pool, labels, "kubernetes.io/arch");
    labels = labels_with(pool, labels, SYM_HOSTNAME, SYM_EMPTY);
    return has_zones ? labels_with(pool, labels, SYM_ZONE, SYM_EMPTY) : labels;
}

static void read_membership(Decoder *decoder, Value *spec, Labels labels, Object *object)
{
    Sym cluster = field_name(decoder, spec, "cluster", NAME_LABEL_VALUE);
    Sym labelled = labels_get(labels, pool_sym(decoder->pool, CLUSTER_LABEL));
    if (!cluster)
        cluster = labelled;
    if (!cluster || cluster == SYM_EMPTY)
        return;
    if (labelled && labelled != cluster)
        field_invalid(decoder, spec, "cluster", "differs from the template's " CLUSTER_LABEL);
    else if (object->cluster && object->cluster != cluster)
        field_warn(decoder, NULL, spec, "cluster", "overrides the member %s", object->cluster);
    object->cluster = cluster;
}

const void *decode_node_pool(Decoder *decoder, Value *document, Object *object)
{
    NodePool *nodes = ARENA_NEW(pool_arena(decoder->pool), NodePool, 1);
    Value *spec = field_section(decoder, document, "spec");
    int64_t count = field_integer(decoder, spec, "count", 0, INT64_MAX, 1);
    if (count > MOST_NODES)
        field_invalid(decoder, spec, "count", "is over the limit of 5 million nodes");
    nodes->count = (size_t)count;
    Value *zones = field_list(decoder, spec, "zones");
    nodes->zones = (Syms)READ_LIST(decoder, zones, Sym, read_zone);
    Value *template = field_section(decoder, spec, "template");
    nodes->labels = read_labels(decoder, template, nodes->zones.count > 0);
    nodes->spec = read_node_spec(decoder, spec, template);
    nodes->node_kind = pool_sym(decoder->pool, "Node");
    nodes->node_version = pool_sym(decoder->pool, "v1");
    read_membership(decoder, spec, nodes->labels, object);
    metadata_check_template_labels(decoder, document);
    fields_known(decoder, spec, "cluster count zones template kubelet");
    fields_known(decoder, document, OBJECT_FIELDS);
    return nodes;
}

size_t node_pool_count(const NodePool *nodes)
{
    return nodes->count;
}

void node_pool_make_node(Pool *pool, Object *node, size_t index)
{
    const NodePool *nodes = node->spec;
    Label few[FEW_LABELS];
    g_autofree Label *many =
        nodes->labels.count > FEW_LABELS ? g_new(Label, nodes->labels.count) : NULL;
    Label *labels = many ? many : few;
    for (size_t i = 0; i < nodes->labels.count; i++) {
        labels[i] = nodes->labels.at[i];
        if (labels[i].key == SYM_HOSTNAME)
            labels[i].value = node->name;
        else if (labels[i].key == SYM_ZONE && nodes->zones.count > 0)
            labels[i].value = nodes->zones.at[index % nodes->zones.count];
    }
    node->labels = (Labels)LIST_SHARE(pool, labels, nodes->labels.count);
    node->kind = KIND_NODE;
    node->kind_name = nodes->node_kind;
    node->api_version = nodes->node_version;
    node->spec = nodes->spec;
    node->uid = NULL;
    node->owner = NULL;
    node->created = NO_TIME;
}

static void write_capacity(Arena *arena, Value *status, const char *key, Amounts amounts)
{
    Value *entries = value_set(status, key, value_new(arena, VALUE_MAP));
    FOR_EACH (amount, amounts)
        value_add(entries, arena_text(arena, amount->resource, strlen(amount->resource)),
                  value_new_string(arena, amount_quantity(amount->resource, amount->value).text));
}

Value *node_pool_node_source(Arena *arena, Value *pool_source, const NodeSpec *spec)
{
    Value *node = value_new(arena, VALUE_MAP);
    value_set(node, "apiVersion", value_new_string(arena, "v1"));
    value_set(node, "kind", value_new_string(arena, "Node"));
    const Value *template = value_at(pool_source, "spec.template");
    static const char *const parts[] = {"metadata", "spec", "status"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const Value *part = value_get(template, parts[i]);
        value_set(node, parts[i],
                  value_is(part, VALUE_MAP) ? value_copy(arena, part)
                                            : value_new(arena, VALUE_MAP));
    }
    write_capacity(arena, value_get(node, "status"), "capacity", spec->capacity);
    write_capacity(arena, value_get(node, "status"), "allocatable", spec->allocatable);
    const Value *kubelet = value_at(pool_source, "spec.kubelet");
    if (value_is(kubelet, VALUE_MAP)) {
        g_autofree char *note = value_to_json(kubelet);
        value_set(value_ensure_map(arena, value_get(node, "metadata"), "annotations"),
                  KUBELET_ANNOTATION, value_new_string(arena, note));
    }
    return node;
}
