/* node.c - Node: its resources, taints and images, and how its allocatable follows its capacity. */
#include "manifest/kubernetes/node.h"

#include "document/reader.h"
#include "manifest/fields/decoder_state.h"
#include "manifest/fields/metadata.h"
#include "manifest/fields/resources.h"
#include "manifest/kubernetes/pod_os.h"

#include <string.h>

static void check_capacity(Decoder *decoder, Value *entries)
{
    VALUE_FOR_EACH (entry, entries) {
        Sym resource = pool_sym(decoder->pool, entry->key);
        Quantity quantity;
        bool is_counted = resource == SYM_PODS || resource_is_extended(resource);
        if (is_counted && value_text(entry) && quantity_parse(entry->text, &quantity) &&
            quantity % QUANTITY_UNIT != 0)
            field_invalid(decoder, entry, NULL, "must be an integer");
        const char *standard = "cpu memory pods ephemeral-storage";
        if (strchr(resource, '/') || word_position(resource, standard) >= 0 ||
            resource_is_huge_pages(resource) || decoder_reads_stored(decoder) ||
            g_str_has_prefix(resource, "attachable-volumes-"))
            continue;
        field_warn(decoder, resource, entry, NULL,
                   "no pod can ask for this resource; did you mean \"%s\"?",
                   resource_guess(decoder->pool, resource, standard));
    }
}

static Amounts read_capacity(Decoder *decoder, Value *status, const char *key)
{
    Amounts amounts = field_amounts(decoder, status, key);
    if (amounts.count > 0)
        check_capacity(decoder, value_get(status, key));
    return amounts;
}

static void read_images(Decoder *decoder, Value *status, NodeSpec *node)
{
    Value *list = field_list(decoder, status, "images");
    if (!list)
        return;
    g_autoptr(GArray) images = g_array_new(FALSE, FALSE, sizeof(Image));
    VALUE_FOR_EACH (item, list) {
        if (!field_item(decoder, item))
            continue;
        Image image = {.size = field_integer(decoder, item, "sizeBytes", 0, INT64_MAX, 0)};
        Value *names = field_list(decoder, item, "names");
        VALUE_FOR_EACH (name, names) {
            image.name = field_sym(decoder, name, NULL);
            if (image.name)
                g_array_append_val(images, image);
        }
        fields_known(decoder, item, "names sizeBytes");
    }
    node->images.at = pool_share(decoder->pool, images->data, images->len * sizeof(Image));
    node->images.count = images->len;
}

/* The key of the taint that a live cluster makes of the condition, or NULL. */
static const char *taint_for(const Value *condition)
{
    static const char *const keys[] = {
        "node.kubernetes.io/memory-pressure", "node.kubernetes.io/disk-pressure",
        "node.kubernetes.io/pid-pressure", "node.kubernetes.io/network-unavailable"};
    const char *type = value_text(value_get(condition, "type"));
    const char *state = value_text(value_get(condition, "status"));
    if (!type || !state)
        return NULL;
    bool holds = g_ascii_strcasecmp(state, "True") == 0;
    if (strcmp(type, "Ready") == 0)
        return holds ? NULL : SYM_NODE_NOT_READY;
    int trouble = word_position(type, "MemoryPressure DiskPressure PIDPressure NetworkUnavailable");
    return holds && trouble >= 0 ? keys[trouble] : NULL;
}

/* The scheduler sees no conditions, but the node controller makes taints of them. */
static Taints with_conditions(Pool *pool, Taints taints, Value *status)
{
    bool is_told = taints_have_key(taints, SYM_NODE_NOT_READY) ||
                   taints_have_key(taints, SYM_NODE_UNREACHABLE);
    Value *conditions = value_get(status, "conditions");
    VALUE_FOR_EACH (condition, conditions) {
        Sym key = pool_sym(pool, taint_for(condition));
        if (!key)
            continue;
        /* A dump's node keeps only the fields that were read. */
        field_any(conditions, NULL);
        field_any(condition, "type");
        field_any(condition, "status");
        if (!is_told && !taints_have_key(taints, key))
            taints = taints_with(pool, taints, (Taint){key, SYM_EMPTY, EFFECT_NO_SCHEDULE});
    }
    return taints;
}

/* The node controller leaves both marks on a node whose kubelet has fallen silent. */
static void read_outage(Decoder *decoder, Value *status, NodeSpec *node)
{
    node->unreachable_since = NO_TIME;
    if (!taints_have_key(node->taints, SYM_NODE_UNREACHABLE))
        return;
    VALUE_FOR_EACH (condition, value_get(status, "conditions")) {
        if (g_strcmp0(value_text(value_get(condition, "type")), "Ready") != 0 ||
            g_strcmp0(value_text(value_get(condition, "status")), "Unknown") != 0)
            continue;
        node->unreachable = true;
        node->unreachable_since = field_timestamp(decoder, condition, "lastTransitionTime");
    }
}

static Time last_report(const Value *status)
{
    Time last = NO_TIME, time;
    VALUE_FOR_EACH (condition, value_get(status, "conditions"))
        VALUE_FOR_EACH (field, condition)
            if (field->key && g_str_has_suffix(field->key, "Time") && value_text(field) &&
                timestamp_parse(field->text, &time))
                last = MAX(last, time);
    return last;
}

NodeSpec node_read(Decoder *decoder, Value *node)
{
    NodeSpec read = {0};
    Value *spec = field_map(decoder, node, "spec");
    read.taints = field_taints(decoder, spec, "taints");
    read.taint_dates = field_taint_dates(decoder, spec, "taints", read.taints);
    read.unschedulable = field_bool(decoder, spec, "unschedulable", false);
    fields_known(decoder, spec,
                 "podCIDR podCIDRs providerID unschedulable taints configSource externalID");
    Value *status = field_map(decoder, node, "status");
    read.capacity = read_capacity(decoder, status, "capacity");
    read.allocatable = read_capacity(decoder, status, "allocatable");
    read_images(decoder, status, &read);
    read.taints = with_conditions(decoder->pool, read.taints, status);
    read_outage(decoder, status, &read);
    read.last_report = last_report(status);
    pod_os_note_node(decoder, node);
    fields_known(decoder, status,
                 "capacity allocatable phase conditions addresses daemonEndpoints nodeInfo images "
                 "volumesInUse volumesAttached config runtimeHandlers features declaredFeatures");
    fields_known(decoder, node, OBJECT_FIELDS);
    return read;
}

const Amount *amounts_find(Amounts amounts, const char *resource)
{
    FOR_EACH (amount, amounts)
        if (strcmp(amount->resource, resource) == 0)
            return amount;
    return NULL;
}

const void *decode_node(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    NodeSpec node = node_read(decoder, document);
    const char *key = node.allocatable.count > 0 ? "allocatable" : "capacity";
    if (node.allocatable.count == 0)
        node.allocatable = node.capacity;
    if (!amounts_find(node.allocatable, SYM_PODS))
        field_warn(decoder, NULL, field_section(decoder, document, "status"), key,
                   "has no \"pods\", so the node takes none; a kubelet's default is 110");
    return POOL_SHARE(decoder->pool, &node);
}

/* -1 if the entry is absent or no quantity. */
static int64_t written_amount(const Value *entry, Sym resource)
{
    Quantity quantity;
    if (!value_text(entry) || !quantity_parse(entry->text, &quantity) || quantity < 0)
        return -1;
    return quantity_amount(resource, quantity);
}

static bool is_as_before(const Value *entries, const char *resource, Amounts before)
{
    const Amount *old = amounts_find(before, resource);
    const Value *entry = value_get(entries, resource);
    return old ? written_amount(entry, old->resource) == old->value : !entry;
}

static void follow_resource(Arena *arena, const NodeSpec *old, const Value *kubelet,
                            const Value *entry, Value *allocatable)
{
    const Amount *had = amounts_find(old->capacity, entry->key);
    const Amount *offered = amounts_find(old->allocatable, entry->key);
    Sym resource = had ? had->resource : strcmp(entry->key, SYM_CPU) == 0 ? SYM_CPU : entry->key;
    int64_t capacity = written_amount(entry, resource);
    if (capacity < 0 || (had && (had->value == capacity || !offered)) || (!had && offered) ||
        !is_as_before(allocatable, entry->key, old->allocatable))
        return;
    int64_t reserved = had ? MAX(had->value - offered->value, 0) : 0;
    int64_t left =
        kubelet ? kubelet_allocatable(kubelet, resource, capacity) : MAX(capacity - reserved, 0);
    value_set(allocatable, entry->key,
              value_new_string(arena, amount_quantity(resource, left).text));
}

/* What the same change says of allocatable stands. */
void node_follow_change(Arena *arena, const Object *old, Value *source)
{
    const Value *capacity = value_at(source, "status.capacity");
    Value *allocatable = value_at(source, "status.allocatable");
    if (!value_is(capacity, VALUE_MAP) || !value_is(allocatable, VALUE_MAP) ||
        allocatable->length == 0)
        return;
    const NodeSpec *spec = old->spec;
    const char *note =
        value_text(value_get(value_at(source, "metadata.annotations"), KUBELET_ANNOTATION));
    const Value *kubelet = note ? read_json(arena, note) : NULL;
    VALUE_FOR_EACH (entry, capacity)
        follow_resource(arena, spec, kubelet, entry, allocatable);
    FOR_EACH (had, spec->capacity)
        if (!value_get(capacity, had->resource) &&
            is_as_before(allocatable, had->resource, spec->allocatable))
            value_remove(value_get(allocatable, had->resource));
}
