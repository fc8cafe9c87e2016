/* plugins.h - the node plugins. They follow kube-scheduler 1.34, and have its names. */
#ifndef BERTH_PLUGINS_NODE_PLUGINS_H
#define BERTH_PLUGINS_NODE_PLUGINS_H
#include "scheduler/node/plugin.h"

extern const NodePlugin plugin_balanced_allocation;
extern const NodePlugin plugin_image_locality;
extern const NodePlugin plugin_inter_pod_affinity;
extern const NodePlugin plugin_node_affinity;
extern const NodePlugin plugin_node_name;
extern const NodePlugin plugin_node_ports;
extern const NodePlugin plugin_node_resources_fit;
extern const NodePlugin plugin_node_unschedulable;
extern const NodePlugin plugin_pod_topology_spread;
extern const NodePlugin plugin_selector_spread;
extern const NodePlugin plugin_taint_toleration;
#endif
