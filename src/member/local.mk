libberth_a_SOURCES += \
	src/member/budgets.c src/member/budgets.h \
	src/member/cluster_taints.c src/member/cluster_taints.h \
	src/member/drain.c src/member/drain.h \
	src/member/drain_queue.c src/member/drain_queue.h \
	src/member/kubelet.c src/member/kubelet.h \
	src/member/member_catalog.c src/member/member_catalog.h \
	src/member/members.c src/member/members.h \
	src/member/node_lifecycle.c src/member/node_lifecycle.h \
	src/member/nodes.c src/member/nodes.h \
	src/member/pod_index.c src/member/pod_index.h \
	src/member/pod_source.c src/member/pod_source.h \
	src/member/pod_timers.c src/member/pod_timers.h \
	src/member/pods.c src/member/pods.h \
	src/member/reserved_room.c src/member/reserved_room.h \
	src/member/schedule_one.c src/member/schedule_one.h \
	src/member/taint_eviction.c src/member/taint_eviction.h \
	src/member/zones.c src/member/zones.h
