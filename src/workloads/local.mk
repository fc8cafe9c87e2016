libberth_a_SOURCES += \
	src/workloads/back_off.c src/workloads/back_off.h \
	src/workloads/bare_pod.c \
	src/workloads/child_jobs.c src/workloads/child_jobs.h \
	src/workloads/daemon_nodes.c src/workloads/daemon_nodes.h \
	src/workloads/daemon_set.c src/workloads/daemon_set.h \
	src/workloads/deletion.c src/workloads/deletion.h \
	src/workloads/deletion_order.c src/workloads/deletion_order.h \
	src/workloads/deletion_queue.c src/workloads/deletion_queue.h \
	src/workloads/deployment.c src/workloads/deployment.h \
	src/workloads/elastic_job.c src/workloads/elastic_job.h \
	src/workloads/gang.c src/workloads/gang.h \
	src/workloads/gang_failures.c src/workloads/gang_failures.h \
	src/workloads/job.c src/workloads/job.h \
	src/workloads/job_failures.c src/workloads/job_failures.h \
	src/workloads/job_indexes.c src/workloads/job_indexes.h \
	src/workloads/leader_worker_set.c src/workloads/leader_worker_set.h \
	src/workloads/ordinals.c src/workloads/ordinals.h \
	src/workloads/pod_control.c src/workloads/pod_control.h \
	src/workloads/pod_group.c \
	src/workloads/progress.c src/workloads/progress.h \
	src/workloads/registry.c src/workloads/registry.h \
	src/workloads/replica_set.c src/workloads/replica_set.h \
	src/workloads/scaling.c src/workloads/scaling.h \
	src/workloads/shape_counts.c src/workloads/shape_counts.h \
	src/workloads/stateful_set.c \
	src/workloads/update.c src/workloads/update.h \
	src/workloads/usage.c src/workloads/usage.h
