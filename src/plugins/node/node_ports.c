/* node_ports.c - NodePorts: refuses nodes where one of the pod's host ports is taken. Follows
 * fitsPorts. */
#include "plugins/node/plugins.h"

typedef struct {
    HostPorts wanted;
    TopologyCounter *conflicts; /* pods, by node */
} Ports;

static unsigned stages(const PodInfo *pod_info)
{
    return pod_info->shape->ports.count ? STAGE_FILTER : 0;
}

static void *prepare(PodInfo *pod_info, G_GNUC_UNUSED unsigned active)
{
    Ports *ports = POD_INFO_NEW(pod_info, Ports, 1);
    *ports = (Ports){pod_info->shape->ports, pod_info_counter(pod_info, NULL)};
    pod_info_watch_ports(pod_info);
    return ports;
}

static void update_with_pod(void *state, const PodChange *change)
{
    Ports *ports = state;
    if (host_ports_conflict(ports->wanted, change->shape->ports))
        counter_add(ports->conflicts, change->node, change->count);
}

static int64_t room(const void *state, const Node *node)
{
    return counter_at(((const Ports *)state)->conflicts, node) == 0;
}

static const FilterStatus *filter(const void *state, const Node *node)
{
    static const FilterStatus taken = {"node(s) didn't have free ports for the requested pod ports",
                                       true};
    return room(state, node) ? NULL : &taken;
}

static void detail(const void *state, const Node *node, FilterDetails *details)
{
    FOR_EACH (port, ((const Ports *)state)->wanted)
        LINKS_FOR_EACH (pod, node->pods, Pod, on_node)
            if (host_ports_conflict((HostPorts){port, 1}, pod->shape->ports)) {
                g_string_printf(details->shortfall, "port %d is taken", port->port);
                return;
            }
}

const NodePlugin plugin_node_ports = {
    .name = "NodePorts",
    .scope = SCOPE_PODS,
    .stages = stages,
    .prepare = prepare,
    .update_with_pod = update_with_pod,
    .filter = filter,
    .room = room,
    .detail = detail,
};
