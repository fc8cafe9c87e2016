#include "manifest/kubernetes/pod_requests.h"

#include <string.h>

/* What scoring takes a container to ask for when it does not say. */
#define DEFAULT_CPU_REQUEST ((Quantity)100)
#define DEFAULT_MEMORY_REQUEST (QUANTITY_UNIT * (200 << 20))

typedef struct {
    Sym at[MOST_RESOURCES]; /* sorted bytewise */
    size_t count;
    bool overflowed;
} Names;

typedef struct {
    Amount at[MOST_RESOURCES];
    size_t count;
} Sums;

static void add_names(Names *names, ResourceList needs)
{
    FOR_EACH (need, needs) {
        if (syms_contain((Syms){names->at, names->count}, need->resource))
            continue;
        if (names->count == MOST_RESOURCES) {
            names->overflowed = true;
            return;
        }
        size_t at = names->count++;
        for (; at > 0 && strcmp(names->at[at - 1], need->resource) > 0; at--)
            names->at[at] = names->at[at - 1];
        names->at[at] = need->resource;
    }
}

static void gather_names(Names *names, const PodSpec *pod)
{
    static const Sym always[] = {SYM_CPU, SYM_MEMORY, SYM_PODS};
    memcpy(names->at, always, sizeof always);
    names->count = G_N_ELEMENTS(always);
    names->overflowed = false;
    FOR_EACH (container, pod->containers)
        add_names(names, container->resources.requests);
    add_names(names, pod->resources.requests);
    add_names(names, pod->overhead);
}

static void put(Sums *sums, Sym resource, int64_t value)
{
    if (value > 0)
        sums->at[sums->count++] = (Amount){resource, value};
}

static int64_t rounded(Sym resource, Quantity a, Quantity b)
{
    return quantity_amount(resource, MAX(a, 0) + MAX(b, 0));
}

/* Karmada rounds each container's figure, and takes a sidecar for a plain init container. */
static int64_t karmada_total(const PodSpec *pod, Sym resource)
{
    int64_t sum = 0, peak = 0;
    FOR_EACH (container, pod->containers) {
        int64_t own =
            rounded(resource, resource_list_get(container->resources.requests, resource), 0);
        if (container->role == ROLE_MAIN)
            sum = amount_add(sum, own);
        else
            peak = MAX(peak, own);
    }
    return amount_add(MAX(sum, peak),
                      rounded(resource, resource_list_get(pod->overhead, resource), 0));
}

enum { REQUEST, SUMMARY, INCOMING, BOUND, SUM_COUNT };

static void add_resource(Sums sums[SUM_COUNT], const PodSpec *pod, Sym resource)
{
    Quantity non_missing = resource == SYM_CPU      ? DEFAULT_CPU_REQUEST
                           : resource == SYM_MEMORY ? DEFAULT_MEMORY_REQUEST
                                                    : NOT_NAMED;
    Quantity overhead = resource_list_get(pod->overhead, resource);
    Quantity padded = containers_total(pod->containers, SIDE_REQUESTS, resource, non_missing);
    Quantity asked = resource_list_get(pod->resources.requests, resource);
    if (asked == NOT_NAMED)
        asked = containers_total(pod->containers, SIDE_REQUESTS, resource, NOT_NAMED);
    /* With pod-level requests, a bound pod has default requests only for what it names nowhere. */
    bool is_padded =
        pod->resources.requests.count == 0 || (asked == NOT_NAMED && overhead == NOT_NAMED);
    put(&sums[REQUEST], resource, rounded(resource, asked, overhead));
    put(&sums[SUMMARY], resource, karmada_total(pod, resource));
    put(&sums[INCOMING], resource, rounded(resource, padded, overhead));
    put(&sums[BOUND], resource, rounded(resource, is_padded ? padded : asked, overhead));
}

static Qos resources_qos(const ResourceRequirements *resources)
{
    static const Sym judged[] = {SYM_CPU, SYM_MEMORY};
    bool has_any = false, is_exact = true;
    for (size_t i = 0; i < G_N_ELEMENTS(judged); i++) {
        Quantity request = resource_list_get(resources->requests, judged[i]);
        Quantity limit = resource_list_get(resources->limits, judged[i]);
        has_any |= request > 0 || limit > 0;
        is_exact &= limit > 0 && request == limit;
    }
    return is_exact ? QOS_GUARANTEED : has_any ? QOS_BURSTABLE : QOS_BEST_EFFORT;
}

/* This follows ComputePodQOS. */
static Qos pod_qos(const PodSpec *pod)
{
    if (pod->resources.requests.count > 0)
        return resources_qos(&pod->resources);
    Qos qos = resources_qos(&pod->containers.at[0].resources);
    for (size_t i = 1; i < pod->containers.count; i++)
        if (resources_qos(&pod->containers.at[i].resources) != qos)
            return QOS_BURSTABLE;
    return qos;
}

static int64_t storage_limit(const PodSpec *pod)
{
    Quantity limit = containers_total(pod->containers, SIDE_LIMITS, SYM_STORAGE, NOT_NAMED);
    if (limit == NOT_NAMED)
        return INT64_MAX;
    return rounded(SYM_STORAGE, limit,
                   limit > 0 ? resource_list_get(pod->overhead, SYM_STORAGE) : 0);
}

/* The lists are mostly equal, and comparing is cheaper than looking up. */
static Amounts share_like(Pool *pool, const Sums *sums, Amounts likely)
{
    if (likely.count == sums->count && likely.count > 0 &&
        memcmp(likely.at, sums->at, likely.count * sizeof *likely.at) == 0)
        return likely;
    return (Amounts)LIST_SHARE(pool, sums->at, sums->count);
}

bool pod_requests_add_up(Pool *pool, const PodSpec *pod, bool counts_storage, Shape *shape)
{
    Names names;
    gather_names(&names, pod);
    Sums sums[SUM_COUNT];
    for (size_t i = 0; i < SUM_COUNT; i++)
        sums[i].count = 0;
    for (size_t i = 0; i < names.count; i++)
        if (names.at[i] == SYM_PODS)
            put(&sums[REQUEST], SYM_PODS, 1);
        else if (names.at[i] != SYM_STORAGE || counts_storage)
            add_resource(sums, pod, names.at[i]);
    shape->request = (Amounts)LIST_SHARE(pool, sums[REQUEST].at, sums[REQUEST].count);
    shape->summary_request = (Amounts)LIST_SHARE(pool, sums[SUMMARY].at, sums[SUMMARY].count);
    shape->scored_incoming = share_like(pool, &sums[INCOMING], shape->summary_request);
    shape->scored_bound = share_like(pool, &sums[BOUND], shape->scored_incoming);
    shape->storage_limit = counts_storage ? storage_limit(pod) : INT64_MAX;
    shape->qos = (int16_t)pod_qos(pod);
    return !names.overflowed;
}
