libberth_a_SOURCES += \
	src/scheduler/cluster/assignment.c \
	src/scheduler/cluster/candidates.c \
	src/scheduler/cluster/component_estimate.c src/scheduler/cluster/component_estimate.h \
	src/scheduler/cluster/estimate.c src/scheduler/cluster/estimate.h \
	src/scheduler/cluster/explain.c \
	src/scheduler/cluster/pass.h \
	src/scheduler/cluster/plugin.h \
	src/scheduler/cluster/regions.c \
	src/scheduler/cluster/scheduler.c src/scheduler/cluster/scheduler.h \
	src/scheduler/cluster/selection.c \
	src/scheduler/cluster/webster.c src/scheduler/cluster/webster.h \
	src/scheduler/component.h \
	src/scheduler/node/cache.c src/scheduler/node/cache.h \
	src/scheduler/node/census.c src/scheduler/node/census.h \
	src/scheduler/node/columns.c src/scheduler/node/columns.h \
	src/scheduler/node/cycle_state.c src/scheduler/node/cycle_state.h \
	src/scheduler/node/estimate.c src/scheduler/node/estimate.h \
	src/scheduler/node/existing_pods.c src/scheduler/node/existing_pods.h \
	src/scheduler/node/explain.c \
	src/scheduler/node/extender.c src/scheduler/node/extender.h \
	src/scheduler/node/fit.c src/scheduler/node/fit.h \
	src/scheduler/node/fit_error.c src/scheduler/node/fit_error.h \
	src/scheduler/node/internal.h \
	src/scheduler/node/node_groups.c src/scheduler/node/node_groups.h \
	src/scheduler/node/node_rooms.c src/scheduler/node/node_rooms.h \
	src/scheduler/node/node_set.c src/scheduler/node/node_set.h \
	src/scheduler/node/packing.c src/scheduler/node/packing.h \
	src/scheduler/node/packing_search.c src/scheduler/node/packing_search.h \
	src/scheduler/node/partition.c src/scheduler/node/partition.h \
	src/scheduler/node/plugin.h \
	src/scheduler/node/pod_info.c src/scheduler/node/pod_info.h \
	src/scheduler/node/preemption.c \
	src/scheduler/node/quantiles.c src/scheduler/node/quantiles.h \
	src/scheduler/node/ranking.c src/scheduler/node/ranking.h \
	src/scheduler/node/room.c \
	src/scheduler/node/scheduler.c src/scheduler/node/scheduler.h \
	src/scheduler/node/score_index.c src/scheduler/node/score_index.h \
	src/scheduler/node/sieve.c src/scheduler/node/sieve.h \
	src/scheduler/node/snapshot.c src/scheduler/node/snapshot.h \
	src/scheduler/node/traits.c src/scheduler/node/traits.h \
	src/scheduler/node/victim_cost.c src/scheduler/node/victim_cost.h \
	src/scheduler/node/victim_search.c src/scheduler/node/victim_search.h \
	src/scheduler/node/victim_table.c src/scheduler/node/victim_table.h \
	src/scheduler/registry.h
