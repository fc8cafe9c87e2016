#include "manifest/kubernetes/membership.h"

#include "manifest/fields/decoder_state.h"
#include "util/random.h"

#include <inttypes.h>

#define KUEUE "kueue.x-k8s.io/"
#define BOTH_ARE_NEEDED                                                                            \
    "Required value: both the '" POD_GROUP_TOTAL "' annotation and the '" POD_GROUP_NAME           \
    "' label should be set"

/* What is hashed counts as read, so that the kept source of a dump's pod gives the same role. */
static uint64_t hash_field(Value *field)
{
    if (!field || field->type == VALUE_NULL)
        return 0;
    field->read = true;
    if (value_text(field))
        return hash_text(1, field->text);
    uint64_t hash = 0;
    VALUE_FOR_EACH (child, field) {
        uint64_t part = hash_field(child);
        if (field->type == VALUE_LIST)
            hash = hash_mix(hash, part);
        else if (part != 0)
            hash += hash_text(part, child->key);
    }
    return hash;
}

static uint64_t hash_requests(uint64_t hash, ResourceList requests)
{
    FOR_EACH (entry, requests)
        hash = hash_mix(hash_text(hash, entry->resource), (uint64_t)entry->quantity);
    return hash_mix(hash, requests.count);
}

/* It covers the fields of Kueue's SpecShape, but has not the value of GenerateRoleHash. */
static Sym role_hash(Pool *pool, Value *spec, const PodSpec *pod)
{
    static const char *const fields[] = {
        "nodeSelector",     "affinity", "tolerations",       "topologySpreadConstraints",
        "runtimeClassName", "overhead", "priorityClassName", "resourceClaims"};
    uint64_t hash = hash_requests(0, pod->resources.requests);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hash = hash_mix(hash, hash_field(value_get(spec, fields[i])));
    FOR_EACH (container, pod->containers)
        hash = hash_requests(hash_mix(hash, container->role == ROLE_MAIN),
                             container->resources.requests);
    VALUE_FOR_EACH (container, value_get(spec, "initContainers"))
        hash = hash_mix(hash, hash_field(value_get(container, "ports")));
    VALUE_FOR_EACH (container, value_get(spec, "containers"))
        hash = hash_mix(hash, hash_field(value_get(container, "ports")));
    return pool_sym_printf(pool, "%08" PRIx32, (uint32_t)hash);
}

/* An annotation that is no string has been reported already. */
static const char *annotation(Value *metadata, const char *key)
{
    Value *entry = value_get(value_get(metadata, "annotations"), key);
    if (!value_text(entry) || !*entry->text)
        return NULL;
    entry->read = true;
    return entry->text;
}

static const char *group_name(Value *metadata)
{
    const char *name = annotation(metadata, POD_GROUP_NAME);
    name = name ? name : value_text(value_get(value_get(metadata, "labels"), POD_GROUP_NAME));
    return name && *name ? name : NULL;
}

bool pod_is_gated_for_others(const Value *document)
{
    Value *metadata = value_get(document, "metadata");
    return g_strcmp0(value_text(value_get(document, "kind")), "Pod") == 0 &&
           (group_name(metadata) || annotation(metadata, KUEUE "pod-suspending-parent"));
}

typedef struct {
    Value *metadata;
    Membership membership;
} Reading;

/* As in the webhook's validatePodGroupMetadata. */
static void read_terms(Decoder *decoder, void *context)
{
    Reading *reading = context;
    Membership *membership = &reading->membership;
    Value *labels = field_section(decoder, reading->metadata, "labels");
    Value *annotations = field_section(decoder, reading->metadata, "annotations");
    const char *total = annotation(reading->metadata, POD_GROUP_TOTAL);
    const char *fault = membership->group ? name_fault(NAME_SUBDOMAIN, membership->group) : NULL;
    gint64 count = 0;
    if (!membership->group)
        field_error(decoder, labels, POD_GROUP_NAME, BOTH_ARE_NEEDED);
    else if (fault)
        field_invalid(decoder, value_get(annotations, POD_GROUP_NAME) ? annotations : labels,
                      POD_GROUP_NAME, fault);
    if (!total)
        field_error(decoder, annotations, POD_GROUP_TOTAL, BOTH_ARE_NEEDED);
    else if (!g_ascii_string_to_signed(total, 10, 1, INT32_MAX, &count, NULL))
        field_invalid(decoder, annotations, POD_GROUP_TOTAL,
                      "group total count should be a whole number greater than zero");
    membership->total = (int32_t)count;
    if (membership->role && (fault = name_fault(NAME_DNS_LABEL, membership->role)))
        field_invalid(decoder, annotations, POD_GROUP_ROLE, fault);
}

/* A pod that has been stored stands alone if its terms are wrong. */
static bool has_sound_terms(Decoder *decoder, Reading *reading)
{
    if (decoder_reads_stored(decoder) || decoder->restores)
        return !fields_try(decoder, read_terms, reading);
    size_t errors = fields_error_count(decoder);
    read_terms(decoder, reading);
    return fields_error_count(decoder) == errors;
}

static bool was_admitted(Value *metadata, const WorkloadSpec *pod)
{
    bool is_gated = false;
    FOR_EACH (gate, pod->template->gates)
        is_gated |= g_str_equal(*gate, ADMISSION_GATE);
    return pod->resident_on || pod->phase == PHASE_SUCCEEDED ||
           (pod->phase == PHASE_PENDING && !is_gated &&
            value_get(value_get(metadata, "labels"), KUEUE "managed"));
}

const Membership *membership_read(Decoder *decoder, Value *document, const Object *object,
                                  const WorkloadSpec *pod)
{
    Value *metadata = value_get(document, "metadata");
    const char *group = group_name(metadata);
    if (!group && !annotation(metadata, POD_GROUP_TOTAL))
        return NULL;
    if (!labels_get(object->labels, SYM_QUEUE_NAME) && object->annotations->checks.count == 0) {
        if (!object->owner)
            field_warn(decoder, NULL, metadata, "labels",
                       "without kueue.x-k8s.io/queue-name the pod is in no group, and runs alone");
        return NULL;
    }
    Pool *pool = decoder->pool;
    Reading reading = {metadata,
                       {.group = pool_sym(pool, group),
                        .role = pool_sym(pool, annotation(metadata, POD_GROUP_ROLE))}};
    if (!has_sound_terms(decoder, &reading))
        return NULL;
    Membership *membership = &reading.membership;
    if (!membership->role)
        membership->role = role_hash(pool, value_get(document, "spec"), pod->template->spec);
    membership->admits_fast =
        (int8_t)(g_strcmp0(annotation(metadata, KUEUE "pod-group-fast-admission"), "true") == 0);
    membership->is_unretriable =
        (int8_t)(g_strcmp0(annotation(metadata, KUEUE "retriable-in-group"), "false") == 0);
    membership->was_admitted = was_admitted(metadata, pod);
    return POOL_SHARE(pool, membership);
}
