libberth_a_SOURCES += \
	src/workloads/deletion_order.c src/workloads/deletion_order.h \
	src/workloads/deployment.c src/workloads/deployment.h \
	src/workloads/pod_control.c src/workloads/pod_control.h \
	src/workloads/reconcile.c src/workloads/reconcile.h \
	src/workloads/replica_set.c src/workloads/replica_set.h \
	src/workloads/stateful_set.c src/workloads/stateful_set.h
