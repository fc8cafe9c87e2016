#include "manifest/fields/resources.h"

#include "manifest/fields/decoder_state.h"

#include <string.h>

#define HUGE_PAGES "hugepages-"

ResourceList resource_list_merge(Arena *arena, ResourceList own, ResourceList defaults)
{
    if (own.count == 0 || defaults.count == 0)
        return own.count > 0 ? own : defaults;
    ResourceEntry *all = ARENA_NEW(arena, ResourceEntry, own.count + defaults.count);
    size_t count = 0, i = 0, j = 0;
    while (i < own.count || j < defaults.count) {
        int order = i == own.count        ? 1
                    : j == defaults.count ? -1
                                          : strcmp(own.at[i].resource, defaults.at[j].resource);
        all[count++] = order <= 0 ? own.at[i] : defaults.at[j];
        i += order <= 0;
        j += order >= 0;
    }
    return (ResourceList){all, count};
}

ResourceList resource_list_share(Pool *pool, ResourceList list)
{
    return (ResourceList)LIST_SHARE(pool, list.at, list.count);
}

Quantity containers_total(Containers containers, Side side, Sym resource, Quantity non_missing)
{
    Quantity lasting = 0, peak = NOT_NAMED;
    FOR_EACH (container, containers) {
        const ResourceRequirements *resources = &container->resources;
        Quantity own = resource_list_get(
            side == SIDE_LIMITS ? resources->limits : resources->requests, resource);
        own = own == NOT_NAMED ? non_missing : own;
        if (own == NOT_NAMED)
            continue;
        peak = MAX(peak, lasting + own);
        if (container->role != ROLE_INIT)
            lasting += own;
    }
    return peak;
}

const Container *container_over_limit(Containers containers, ResourceEntry limit)
{
    FOR_EACH (container, containers)
        if (container->role == ROLE_MAIN &&
            resource_list_get(container->resources.limits, limit.resource) > limit.quantity)
            return container;
    return NULL;
}

static bool is_standard(Sym resource)
{
    return resource == SYM_CPU || resource == SYM_MEMORY || resource == SYM_STORAGE;
}

bool resource_is_extended(Sym resource)
{
    return !is_standard(resource) && strchr(resource, '/') && !strstr(resource, "kubernetes.io/");
}

bool resource_is_huge_pages(Sym resource)
{
    return strncmp(resource, HUGE_PAGES, strlen(HUGE_PAGES)) == 0;
}

bool resource_may_overcommit(Sym resource)
{
    return !resource_is_extended(resource) && !resource_is_huge_pages(resource);
}

static bool is_whole_pages(ResourceEntry item)
{
    Quantity page;
    return quantity_parse(item.resource + strlen(HUGE_PAGES), &page) && page > 0 &&
           item.quantity % page == 0;
}

Sym resource_guess(Pool *pool, const char *name, const char *standard)
{
    if (g_ascii_strcasecmp(name, "gpu") == 0) /* "gpu" is one letter from "cpu", but is no typo */
        return pool_sym(pool, "nvidia.com/gpu");
    Sym guess = nearest_word(pool, name, standard);
    return guess ? guess : pool_sym_printf(pool, "example.com/%.63s", name);
}

static void check_resource(Decoder *decoder, const Value *entry, ResourceEntry item)
{
    const char *fault = name_fault(NAME_QUALIFIED, item.resource);
    if (fault)
        field_error(decoder, entry, NULL, "Invalid key: %s", fault);
    else if (resource_is_huge_pages(item.resource)) {
        if (!is_whole_pages(item) && !decoder_reads_stored(decoder))
            field_invalid(decoder, entry, NULL, "must be a whole number of pages");
    } else if (!strchr(item.resource, '/'))
        field_error(decoder, entry, NULL,
                    "Invalid key: must be a standard resource for containers; did you mean \"%s\"?",
                    resource_guess(decoder->pool, item.resource, "cpu memory ephemeral-storage"));
    else if (resource_is_extended(item.resource) && g_str_has_prefix(item.resource, "requests."))
        field_error(decoder, entry, NULL,
                    "Invalid key: doesn't follow extended resource name standard");
    else if (resource_is_extended(item.resource) && item.quantity % QUANTITY_UNIT != 0)
        field_invalid(decoder, entry, NULL, "must be an integer");
}

static Sym resource_named(Pool *pool, const char *name)
{
    if (strcmp(name, SYM_CPU) == 0)
        return SYM_CPU;
    return strcmp(name, SYM_MEMORY) == 0 ? SYM_MEMORY : pool_sym(pool, name);
}

/* In the scratch arena. */
static ResourceList read_resource_list(Decoder *decoder, Value *map, const char *key)
{
    Value *entries = field_map(decoder, map, key);
    if (!entries)
        return (ResourceList){0};
    if (entries->length > MOST_RESOURCES) {
        field_error(decoder, entries, NULL, "over the limit of %d resources", MOST_RESOURCES);
        return (ResourceList){0};
    }
    ResourceEntry *list = SCRATCH_NEW(decoder, ResourceEntry, entries->length);
    size_t count = 0;
    VALUE_FOR_EACH (entry, entries) {
        ResourceEntry item = {resource_named(decoder->pool, entry->key),
                              field_quantity(decoder, entry, NULL, 0)};
        if (!is_standard(item.resource))
            check_resource(decoder, entry, item);
        size_t at = count++;
        for (; at > 0 && strcmp(list[at - 1].resource, item.resource) > 0; at--)
            list[at] = list[at - 1];
        list[at] = item;
    }
    return (ResourceList){list, count};
}

ResourceList field_resource_list(Decoder *decoder, Value *map, const char *key)
{
    return resource_list_share(decoder->pool, read_resource_list(decoder, map, key));
}

static void refuse_request(Decoder *decoder, Value *fields, Sym resource, const char *relation,
                           Quantity bound)
{
    g_autofree char *why = g_strdup_printf("must be %s %s limit of %s", relation, resource,
                                           quantity_text(resource, bound).text);
    field_invalid(decoder, field_section(decoder, fields, "requests"), resource, why);
}

static void check_requests(Decoder *decoder, Value *fields, ResourceRequirements resources)
{
    FOR_EACH (request, resources.requests) {
        Sym resource = request->resource;
        if (resource_is_huge_pages(resource) &&
            resource_list_get(resources.requests, SYM_CPU) == NOT_NAMED &&
            resource_list_get(resources.requests, SYM_MEMORY) == NOT_NAMED)
            field_error(decoder, fields, NULL, "Forbidden: HugePages require cpu or memory");
        Quantity limit = resource_list_get(resources.limits, resource);
        bool is_exact = !resource_may_overcommit(resource);
        if (is_exact && limit == NOT_NAMED)
            field_error(decoder, field_section(decoder, fields, "limits"), resource,
                        "Required value: Limit must be set for non overcommitable resources");
        else if (is_exact && request->quantity != limit)
            refuse_request(decoder, fields, resource, "equal to", limit);
        else if (limit != NOT_NAMED && request->quantity > limit)
            refuse_request(decoder, fields, resource, "less than or equal to", limit);
    }
}

static ResourceRequirements read_resources(Decoder *decoder, Value *fields)
{
    ResourceRequirements resources;
    resources.requests = read_resource_list(decoder, fields, "requests");
    resources.limits = read_resource_list(decoder, fields, "limits");
    fields_known(decoder, fields, "limits requests claims");
    return resources;
}

static ResourceRequirements share_checked(Decoder *decoder, Value *fields,
                                          ResourceRequirements resources, size_t errors)
{
    resources.requests =
        resource_list_merge(decoder->state->scratch, resources.requests, resources.limits);
    if (fields_error_count(decoder) == errors)
        check_requests(decoder, fields, resources);
    return (ResourceRequirements){resource_list_share(decoder->pool, resources.requests),
                                  resource_list_share(decoder->pool, resources.limits)};
}

ResourceRequirements field_container_resources(Decoder *decoder, Value *container)
{
    Value *fields = field_map(decoder, container, "resources");
    if (!fields)
        return (ResourceRequirements){0};
    size_t errors = fields_error_count(decoder);
    return share_checked(decoder, fields, read_resources(decoder, fields), errors);
}

static ResourceList overcommittable_totals(Decoder *decoder, Containers containers)
{
    static const Sym names[] = {SYM_CPU, SYM_MEMORY};
    ResourceEntry *totals = SCRATCH_NEW(decoder, ResourceEntry, G_N_ELEMENTS(names));
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        totals[count] = (ResourceEntry){
            names[i], containers_total(containers, SIDE_REQUESTS, names[i], NOT_NAMED)};
        count += totals[count].quantity != NOT_NAMED;
    }
    return (ResourceList){totals, count};
}

static void check_covers(Decoder *decoder, Value *fields, ResourceRequirements pod,
                         Containers containers)
{
    FOR_EACH (request, pod.requests) {
        Sym resource = request->resource;
        Quantity total = containers_total(containers, SIDE_REQUESTS, resource, NOT_NAMED);
        if (resource != SYM_CPU && resource != SYM_MEMORY && !resource_is_huge_pages(resource))
            field_error(decoder, fields, NULL,
                        "Unsupported value: \"%s\": supported values: \"cpu\", \"hugepages-\", "
                        "\"memory\"",
                        resource);
        else if (request->quantity < total)
            field_error(decoder, field_section(decoder, fields, "requests"), resource,
                        "Invalid value: must be greater than or equal to aggregate container "
                        "requests of %s",
                        quantity_text(resource, total).text);
    }
    FOR_EACH (limit, pod.limits) {
        const Container *over = container_over_limit(containers, *limit);
        if (over)
            field_error(decoder, field_section(decoder, fields, "limits"), limit->resource,
                        "Invalid value: must be at least the limit of container %s", over->name);
    }
}

ResourceRequirements field_pod_resources(Decoder *decoder, Value *spec, Containers containers)
{
    Value *fields = field_map(decoder, spec, "resources");
    if (!fields)
        return (ResourceRequirements){0};
    size_t errors = fields_error_count(decoder);
    ResourceRequirements resources = read_resources(decoder, fields);
    if (resources.limits.count > 0)
        resources.requests = resource_list_merge(decoder->state->scratch, resources.requests,
                                                 overcommittable_totals(decoder, containers));
    resources = share_checked(decoder, fields, resources, errors);
    if (fields_error_count(decoder) == errors)
        check_covers(decoder, fields, resources, containers);
    return resources;
}
