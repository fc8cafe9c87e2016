libberth_a_SOURCES += \
	src/scheduler/cluster_candidates.c \
	src/scheduler/cluster_division.c \
	src/scheduler/cluster_explain.c \
	src/scheduler/cluster_pass.h \
	src/scheduler/cluster_plugin.h \
	src/scheduler/cluster_regions.c \
	src/scheduler/cluster_scheduler.c src/scheduler/cluster_scheduler.h \
	src/scheduler/cluster_selection.c \
	src/scheduler/cluster_webster.c src/scheduler/cluster_webster.h \
	src/scheduler/estimate.c src/scheduler/estimate.h \
	src/scheduler/extender.c src/scheduler/extender.h \
	src/scheduler/node_cache.c src/scheduler/node_cache.h \
	src/scheduler/node_columns.c src/scheduler/node_columns.h \
	src/scheduler/node_estimate.c src/scheduler/node_estimate.h \
	src/scheduler/node_explain.c \
	src/scheduler/node_facts.c src/scheduler/node_facts.h \
	src/scheduler/node_internal.h \
	src/scheduler/node_panel.c src/scheduler/node_panel.h \
	src/scheduler/node_partition.c src/scheduler/node_partition.h \
	src/scheduler/node_plugin.h \
	src/scheduler/node_preemption.c \
	src/scheduler/node_ranking.c src/scheduler/node_ranking.h \
	src/scheduler/node_residents.c src/scheduler/node_residents.h \
	src/scheduler/node_room.c \
	src/scheduler/node_scheduler.c src/scheduler/node_scheduler.h \
	src/scheduler/node_standings.c src/scheduler/node_standings.h \
	src/scheduler/node_subject.c src/scheduler/node_subject.h \
	src/scheduler/registry.h
