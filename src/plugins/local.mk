libberth_a_SOURCES += \
	src/plugins/registry.c src/plugins/registry.h \
	src/plugins/cluster/api_enablement.c \
	src/plugins/cluster/cluster_affinity.c \
	src/plugins/cluster/cluster_eviction.c \
	src/plugins/cluster/cluster_locality.c \
	src/plugins/cluster/cluster_plugins.c src/plugins/cluster/cluster_plugins.h \
	src/plugins/cluster/cluster_taints.c \
	src/plugins/cluster/spread_constraint.c \
	src/plugins/node/balanced_allocation.c \
	src/plugins/node/image_locality.c \
	src/plugins/node/inter_pod_affinity.c \
	src/plugins/node/node_affinity.c \
	src/plugins/node/node_name.c \
	src/plugins/node/node_ports.c \
	src/plugins/node/node_resources_fit.c \
	src/plugins/node/node_unschedulable.c \
	src/plugins/node/plugins.h \
	src/plugins/node/pod_topology_spread.c src/plugins/node/pod_topology_spread.h \
	src/plugins/node/scored_resources.h \
	src/plugins/node/selector_spread.c \
	src/plugins/node/spread_room.c \
	src/plugins/node/taint_toleration.c
