libberth_a_SOURCES += \
	src/queue/binding_queue.c src/queue/binding_queue.h \
	src/queue/pod_queue.c src/queue/pod_queue.h \
	src/queue/queue.c src/queue/queue.h \
	src/queue/quota/assignment.h \
	src/queue/quota/cache.h \
	src/queue/quota/ceiling.c \
	src/queue/quota/cluster_queue.c \
	src/queue/quota/explain.c \
	src/queue/quota/flavor_assigner.c \
	src/queue/quota/flavor_rules.c \
	src/queue/quota/flavor_walk.c \
	src/queue/quota/hierarchy.c \
	src/queue/quota/lane_filters.c \
	src/queue/quota/lane_layout.c \
	src/queue/quota/lanes.c src/queue/quota/lanes.h \
	src/queue/quota/line.c src/queue/quota/line.h \
	src/queue/quota/objects.c \
	src/queue/quota/preemption.c \
	src/queue/quota/quota.c src/queue/quota/quota.h \
	src/queue/quota/reach.c \
	src/queue/quota/requests.c \
	src/queue/quota/resource_node.c \
	src/queue/quota/room_points.c \
	src/queue/quota/scheduler.c \
	src/queue/quota/skip.c \
	src/queue/quota/usage.c
