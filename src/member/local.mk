libberth_a_SOURCES += \
	src/member/budgets.c src/member/budgets.h \
	src/member/cluster_taints.c src/member/cluster_taints.h \
	src/member/kubelet.c src/member/kubelet.h \
	src/member/members.c src/member/members.h \
	src/member/nodes.c src/member/nodes.h \
	src/member/pod_source.c src/member/pod_source.h \
	src/member/pods.c src/member/pods.h \
	src/member/reserved_room.c src/member/reserved_room.h \
	src/member/schedule_one.c src/member/schedule_one.h
