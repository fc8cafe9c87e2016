libberth_a_SOURCES += \
	src/model/amounts.c src/model/amounts.h \
	src/model/autoscaler.h \
	src/model/claims.c src/model/claims.h \
	src/model/cluster.c src/model/cluster.h \
	src/model/cluster_taint_policy.h \
	src/model/command.c src/model/command.h \
	src/model/cron_job.c src/model/cron_job.h \
	src/model/cron_schedule.c src/model/cron_schedule.h \
	src/model/flavors.c src/model/flavors.h \
	src/model/gang.h \
	src/model/karmada.c src/model/karmada.h \
	src/model/kubernetes.c src/model/kubernetes.h \
	src/model/kueue.h \
	src/model/label_files.c src/model/label_files.h \
	src/model/labels.c src/model/labels.h \
	src/model/node_table.c src/model/node_table.h \
	src/model/object.h \
	src/model/override_policy.h \
	src/model/placement_rules.c src/model/placement_rules.h \
	src/model/pod.c src/model/pod.h \
	src/model/pod_group.h \
	src/model/policy_index.c src/model/policy_index.h \
	src/model/scenario.c src/model/scenario.h \
	src/model/scheduler_config.c src/model/scheduler_config.h \
	src/model/selector_index.c src/model/selector_index.h \
	src/model/shape.c src/model/shape.h \
	src/model/taints.c src/model/taints.h \
	src/model/workload_kind.h
