/* pod_info.c - a plugin's counters, the existing pods that it watches, and the pod's peers. */
#include "scheduler/node/pod_info.h"

#include "util/vector.h"

#include <string.h>

enum { FEW_DOMAINS = 8 }; /* up to here, a vector pass for each beats one plain pass for all */

TopologyCounter *pod_info_counter(PodInfo *pod_info, Sym key)
{
    TopologyCounter *counter = POD_INFO_NEW(pod_info, TopologyCounter, 1);
    counter->domains = node_snapshot_domains(pod_info->snapshot, key);
    counter->counts = POD_INFO_NEW(pod_info, int64_t, counter->domains->limit + 1);
    if (!pod_info->counters)
        pod_info->counted_on = node_snapshot_no_nodes(pod_info->snapshot, pod_info->arena);
    counter->counted_on = pod_info->counted_on;
    counter->older = pod_info->counters;
    return pod_info->counters = counter;
}

VECTORIZED static int64_t room_in_domain(const uint32_t *of, uint32_t domain, const int32_t *rooms,
                                         size_t count)
{
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += rooms[i] & -(int32_t)(of[i] == domain);
    return sum;
}

int64_t *pod_info_rooms_by_domain(const PodInfo *pod_info, const TopologyDomains *domains,
                                  const int32_t *rooms)
{
    size_t count = pod_info->snapshot->padded;
    const uint32_t *of = domains->of;
    int64_t *sums = g_new0(int64_t, domains->count + 1);
    if (domains->count <= FEW_DOMAINS)
        for (uint32_t domain = domains->complete; domain <= domains->count; domain++)
            sums[domain] = room_in_domain(of, domain, rooms, count);
    else
        for (size_t i = 0; i < count; i++)
            sums[of[i]] += rooms[i];
    return sums;
}

NodeGroups pod_info_groups(const PodInfo *pod_info, Arena *arena)
{
    NodeGroups groups = node_groups_new(pod_info->snapshot, arena);
    groups.failed = !pod_info->existing_pods;
    return groups;
}

const char *need_reason(const Need *need, Arena *arena)
{
    Sym resource = need->key.resource;
    return resource == SYM_PODS ? "Too many pods"
                                : arena_printf(arena, "Insufficient %s", resource);
}

void pod_info_watch_selected(PodInfo *pod_info, const Selector *selector)
{
    if (pod_info->existing_pods)
        existing_pods_gather_selected(pod_info->existing_pods, selector);
}

void pod_info_watch_selecting(PodInfo *pod_info)
{
    if (pod_info->existing_pods)
        existing_pods_gather_selecting(pod_info->existing_pods, pod_info->shape->labels);
}

void pod_info_watch_ports(PodInfo *pod_info)
{
    if (pod_info->existing_pods)
        existing_pods_gather_using(pod_info->existing_pods, pod_info->shape->ports);
}

bool pod_info_may_be_selected(const PodInfo *pod_info)
{
    return !pod_info->existing_pods ||
           existing_pods_may_select(pod_info->existing_pods, pod_info->shape->labels);
}

bool profile_ignores_resource(const Profile *profile, Sym resource)
{
    const char *slash = strchr(resource, '/');
    if (!slash || strstr(resource, "kubernetes.io/"))
        return false; /* not an extended resource */
    size_t length = (size_t)(slash - resource);
    FOR_EACH (group, profile->ignored_resource_groups)
        if (strlen(*group) == length && strncmp(*group, resource, length) == 0)
            return true;
    return syms_contain(profile->ignored_resources, resource);
}

static GPtrArray *services_of(const Shape *shape, const Cluster *cluster)
{
    GPtrArray *services = g_ptr_array_new();
    selector_index_find(cluster->catalog.services, shape->ns, shape->labels, services);
    return services;
}

bool shape_has_peers(const Shape *shape, const Cluster *cluster)
{
    if (shape->owner_selector && shape->owner_selector->requirements.count > 0)
        return true;
    if (selector_index_is_empty(cluster->catalog.services))
        return false;
    g_autoptr(GPtrArray) services = services_of(shape, cluster);
    FOR_EACH (service, objects_in(services))
        if (selector_of(*service)->requirements.count > 0)
            return true;
    return false;
}

const Selector *pod_info_peers(PodInfo *pod_info)
{
    const Shape *shape = pod_info->shape;
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Requirement));
    if (shape->owner_selector)
        g_array_append_vals(all, shape->owner_selector->requirements.at,
                            shape->owner_selector->requirements.count);
    g_autoptr(GPtrArray) services = services_of(shape, pod_info->snapshot->cluster);
    FOR_EACH (service, objects_in(services)) {
        Requirements requirements = selector_of(*service)->requirements;
        g_array_append_vals(all, requirements.at, requirements.count);
    }
    Selector *peers = POD_INFO_NEW(pod_info, Selector, 1);
    peers->requirements.at = arena_copy(pod_info->arena, all->data, all->len * sizeof(Requirement));
    peers->requirements.count = all->len;
    return peers;
}
