#include "manifest/kubernetes/limit_range.h"

#include "manifest/fields/decoder_state.h"
#include "manifest/fields/kind.h"

BEGIN_SHARED
typedef struct {
    ResourceList least, most, ratio;
} Bounds;

struct LimitRange {
    Bounds container, pod;
    ResourceRequirements defaults;
};
END_SHARED

/* What is held to some bounds: one container, or else the whole pod. */
typedef struct {
    const PodSpec *pod;
    const Container *container;
} Subject;

static void check_order(Decoder *decoder, Value *item, const char *lower_key, ResourceList lower,
                        const char *upper_key, ResourceList upper)
{
    FOR_EACH (need, lower) {
        Quantity bound = resource_list_get(upper, need->resource);
        if (bound != NOT_NAMED && need->quantity > bound)
            field_error(decoder, field_section(decoder, item, lower_key), need->resource,
                        "Invalid value: %s value %s is greater than %s value %s", lower_key,
                        quantity_text(need->resource, need->quantity).text, upper_key,
                        quantity_text(need->resource, bound).text);
    }
}

static Bounds read_bounds(Decoder *decoder, Value *item)
{
    Bounds bounds;
    bounds.least = field_resource_list(decoder, item, "min");
    bounds.most = field_resource_list(decoder, item, "max");
    bounds.ratio = field_resource_list(decoder, item, "maxLimitRequestRatio");
    check_order(decoder, item, "min", bounds.least, "max", bounds.most);
    FOR_EACH (ratio, bounds.ratio)
        if (ratio->quantity < QUANTITY_UNIT)
            field_invalid(decoder, value_get(item, "maxLimitRequestRatio"), ratio->resource,
                          "a ratio must be at least 1");
    return bounds;
}

/* This follows SetDefaults_LimitRangeItem. */
static ResourceRequirements read_defaults(Decoder *decoder, Value *item, Bounds bounds)
{
    Arena *scratch = decoder_state(decoder)->scratch;
    ResourceList limits = field_resource_list(decoder, item, "default");
    ResourceList requests = field_resource_list(decoder, item, "defaultRequest");
    check_order(decoder, item, "min", bounds.least, "default", limits);
    check_order(decoder, item, "min", bounds.least, "defaultRequest", requests);
    check_order(decoder, item, "default", limits, "max", bounds.most);
    limits = resource_list_merge(scratch, limits, bounds.most);
    check_order(decoder, item, "defaultRequest", requests, "default", limits);
    FOR_EACH (request, requests) {
        Sym resource = request->resource;
        if (!resource_may_overcommit(resource) &&
            resource_list_get(limits, resource) > request->quantity)
            field_invalid(decoder, value_get(item, "defaultRequest"), resource,
                          "must equal the default limit, as this resource cannot be overcommitted");
    }
    requests =
        resource_list_merge(scratch, resource_list_merge(scratch, requests, limits), bounds.least);
    return (ResourceRequirements){resource_list_share(decoder->pool, requests),
                                  resource_list_share(decoder->pool, limits)};
}

static void read_item(Decoder *decoder, Value *item, LimitRange *range, unsigned *types_seen)
{
    enum { TYPE_CONTAINER, TYPE_POD };
    if (!field_item(decoder, item) || !field_require(decoder, item, "type"))
        return;
    const char *name = field_text(decoder, item, "type");
    if (!name || strchr(name, '/')) /* some other admission plugin's */
        return;
    int type = field_choice(decoder, item, "type", "Container Pod PersistentVolumeClaim", -1);
    if (type >= 0 && (*types_seen & 1U << type))
        field_error(decoder, item, "type", "Duplicate value: an earlier item has this type");
    if (type >= 0)
        *types_seen |= 1U << type;
    if (type == TYPE_CONTAINER) {
        range->container = read_bounds(decoder, item);
        range->defaults = read_defaults(decoder, item, range->container);
    } else if (type == TYPE_POD) {
        range->pod = read_bounds(decoder, item);
        if (field_any(item, "default") || field_any(item, "defaultRequest"))
            field_error(decoder, item, field_any(item, "default") ? "default" : "defaultRequest",
                        "Forbidden: may not be specified when `type` is 'Pod'");
    }
    fields_known(decoder, item, "type min max default defaultRequest maxLimitRequestRatio");
}

const void *decode_limit_range(Decoder *decoder, Value *document, G_GNUC_UNUSED Object *object)
{
    LimitRange range = {0};
    unsigned types_seen = 0;
    Value *spec = field_map(decoder, document, "spec");
    Value *items = field_list(decoder, spec, "limits");
    VALUE_FOR_EACH (item, items)
        read_item(decoder, item, &range, &types_seen);
    fields_known(decoder, spec, "limits");
    fields_known(decoder, document, OBJECT_FIELDS);
    return POOL_SHARE(decoder->pool, &range);
}

Containers limit_ranges_fill(Arena *arena, ObjectList ranges, Containers containers)
{
    Container *filled = arena_copy(arena, containers.at, containers.count * sizeof *filled);
    FOR_EACH (object, ranges) {
        const LimitRange *range = (*object)->spec;
        for (size_t i = 0; i < containers.count; i++) {
            ResourceRequirements *own = &filled[i].resources;
            own->requests = resource_list_merge(arena, own->requests, range->defaults.requests);
            own->limits = resource_list_merge(arena, own->limits, range->defaults.limits);
        }
    }
    return (Containers){filled, containers.count};
}

static Quantity usage(Subject subject, Side side, Sym resource)
{
    const ResourceRequirements *own =
        subject.container ? &subject.container->resources : &subject.pod->resources;
    Quantity quantity =
        resource_list_get(side == SIDE_LIMITS ? own->limits : own->requests, resource);
    if (subject.container || quantity != NOT_NAMED)
        return quantity;
    return containers_total(subject.pod->containers, side, resource, NOT_NAMED);
}

static const char *type_name(Subject subject)
{
    return subject.container ? "Container" : "Pod";
}

/* As in minConstraint and maxConstraint, a minimum needs a request and a maximum a limit. */
static char *bound_fault(Subject subject, const ResourceEntry *bound, bool is_maximum)
{
    static const char *const side_names[] = {"request", "limit"};
    Sym resource = bound->resource;
    Side needed = is_maximum ? SIDE_LIMITS : SIDE_REQUESTS;
    Side sides[] = {needed, is_maximum ? SIDE_REQUESTS : SIDE_LIMITS};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        Quantity used = usage(subject, sides[i], resource);
        bool is_within = is_maximum ? used <= bound->quantity : used >= bound->quantity;
        if (used == NOT_NAMED ? sides[i] != needed : is_within)
            continue;
        g_autofree char *rule = g_strdup_printf(
            "%s %s usage per %s is %s", is_maximum ? "maximum" : "minimum", resource,
            type_name(subject), quantity_text(resource, bound->quantity).text);
        if (used == NOT_NAMED)
            return g_strdup_printf("%s.  No %s is specified", rule, side_names[sides[i]]);
        return g_strdup_printf("%s, but %s is %s", rule, side_names[sides[i]],
                               quantity_text(resource, used).text);
    }
    return NULL;
}

/* This follows limitRequestRatioConstraint. */
static char *ratio_fault(Subject subject, const ResourceEntry *bound)
{
    Quantity request = usage(subject, SIDE_REQUESTS, bound->resource);
    Quantity limit = usage(subject, SIDE_LIMITS, bound->resource);
    bool has_both = request > 0 && limit > 0;
    double ratio = has_both ? (double)limit / (double)request : 0;
    if (has_both && ratio * 1000 <= (double)bound->quantity)
        return NULL;
    g_autofree char *rule =
        g_strdup_printf("%s max limit to request ratio per %s is %s", bound->resource,
                        type_name(subject), quantity_text(SYM_CPU, bound->quantity).text);
    if (has_both)
        return g_strdup_printf("%s, but provided ratio is %f", rule, ratio);
    const char *side = request > 0 ? "limit" : "request";
    return g_strdup_printf("%s, but no %s is specified or %s is 0", rule, side, side);
}

static char *bounds_fault(Subject subject, const Bounds *bounds)
{
    char *fault = NULL;
    FOR_EACH (bound, bounds->least)
        fault = fault ? fault : bound_fault(subject, bound, false);
    FOR_EACH (bound, bounds->most)
        fault = fault ? fault : bound_fault(subject, bound, true);
    FOR_EACH (bound, bounds->ratio)
        fault = fault ? fault : ratio_fault(subject, bound);
    return fault;
}

/* A default limit may be below what the container itself requests, or be missing. */
static char *container_fault(Subject subject, const LimitRange *range)
{
    FOR_EACH (fallback, range->defaults.limits) {
        Sym resource = fallback->resource;
        Quantity request = usage(subject, SIDE_REQUESTS, resource);
        Quantity limit = usage(subject, SIDE_LIMITS, resource);
        if (request > limit)
            return g_strdup_printf("a request of %s must be less than or equal to %s limit of %s",
                                   quantity_text(resource, request).text, resource,
                                   quantity_text(resource, limit).text);
    }
    FOR_EACH (fallback, range->defaults.requests) {
        Sym resource = fallback->resource;
        if (!resource_may_overcommit(resource) &&
            usage(subject, SIDE_REQUESTS, resource) != usage(subject, SIDE_LIMITS, resource))
            return g_strdup_printf("a request of %s needs an equal limit", resource);
    }
    return bounds_fault(subject, &range->container);
}

/* This follows PodValidateLimitFunc. */
static const char *range_refusal(Pool *pool, const Object *object, const PodSpec *pod)
{
    const LimitRange *range = object->spec;
    size_t init_count = 0;
    FOR_EACH (container, pod->containers) {
        bool is_main = container->role == ROLE_MAIN;
        size_t index = (size_t)(container - pod->containers.at) - (is_main ? init_count : 0);
        init_count += !is_main;
        g_autofree char *fault = container_fault((Subject){pod, container}, range);
        if (fault)
            return pool_sym_printf(pool, "spec.%s[%zu].resources: Forbidden: %s (LimitRange %s)",
                                   is_main ? "containers" : "initContainers", index, fault,
                                   object->name);
    }
    g_autofree char *fault = bounds_fault((Subject){pod, NULL}, &range->pod);
    if (!fault)
        return NULL;
    return pool_sym_printf(pool, "spec.containers: Forbidden: %s (LimitRange %s)", fault,
                           object->name);
}

/* With their defaults, the containers may have outgrown the pod's own resources. */
static const char *overflow_refusal(Pool *pool, const PodSpec *pod)
{
    FOR_EACH (request, pod->resources.requests) {
        Sym resource = request->resource;
        Quantity total = containers_total(pod->containers, SIDE_REQUESTS, resource, NOT_NAMED);
        if (total > request->quantity)
            return pool_sym_printf(
                pool,
                "spec.resources.requests.%s: Invalid value: must be greater than or equal to "
                "aggregate container requests of %s (with a LimitRange's defaults)",
                resource, quantity_text(resource, total).text);
    }
    FOR_EACH (limit, pod->resources.limits) {
        const Container *over = container_over_limit(pod->containers, *limit);
        if (over)
            return pool_sym_printf(pool,
                                   "spec.resources.limits.%s: Invalid value: must be at least the "
                                   "limit of container %s (with a LimitRange's defaults)",
                                   limit->resource, over->name);
    }
    return NULL;
}

const char *limit_ranges_refusal(Pool *pool, ObjectList ranges, const PodSpec *pod)
{
    const char *refusal = overflow_refusal(pool, pod);
    FOR_EACH (object, ranges)
        refusal = refusal ? refusal : range_refusal(pool, *object, pod);
    return refusal;
}
