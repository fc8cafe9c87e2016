libberth_a_SOURCES += \
	src/manifest/children.c src/manifest/children.h \
	src/manifest/decoder.c src/manifest/decoder.h \
	src/manifest/fields/annotations.c \
	src/manifest/fields/context.c src/manifest/fields/context.h \
	src/manifest/fields/decoder_state.h \
	src/manifest/fields/definitions.c src/manifest/fields/definitions.h \
	src/manifest/fields/fields.c src/manifest/fields/fields.h \
	src/manifest/fields/generated_names.c src/manifest/fields/generated_names.h \
	src/manifest/fields/kind.h \
	src/manifest/fields/metadata.c src/manifest/fields/metadata.h \
	src/manifest/fields/names.c src/manifest/fields/names.h \
	src/manifest/fields/problems.c \
	src/manifest/fields/quantity.c src/manifest/fields/quantity.h \
	src/manifest/fields/referents.c src/manifest/fields/referents.h \
	src/manifest/fields/resources.c src/manifest/fields/resources.h \
	src/manifest/fields/selectors.c \
	src/manifest/fields/taints.c \
	src/manifest/fields/versions.c src/manifest/fields/versions.h \
	src/manifest/karmada/cluster.c \
	src/manifest/karmada/cluster_taint_policy.c \
	src/manifest/karmada/common.c src/manifest/karmada/common.h \
	src/manifest/karmada/operator.c \
	src/manifest/karmada/override_policy.c \
	src/manifest/karmada/placement.c src/manifest/karmada/placement.h \
	src/manifest/karmada/placement_text.c \
	src/manifest/karmada/propagation_policy.c \
	src/manifest/karmada/resource_binding.c \
	src/manifest/karmada/workload_rebalancer.c \
	src/manifest/kind_lookup.c \
	src/manifest/kinds.c \
	src/manifest/kubernetes/admit.c src/manifest/kubernetes/admit.h \
	src/manifest/kubernetes/autoscaler.c \
	src/manifest/kubernetes/catalog.c \
	src/manifest/kubernetes/containers.c \
	src/manifest/kubernetes/cron_job.c \
	src/manifest/kubernetes/feature_gates.c src/manifest/kubernetes/feature_gates.h src/manifest/kubernetes/feature_gates.inc \
	src/manifest/kubernetes/job.c \
	src/manifest/kubernetes/job_policy.c src/manifest/kubernetes/job_policy.h \
	src/manifest/kubernetes/kubelet.c \
	src/manifest/kubernetes/limit_range.c src/manifest/kubernetes/limit_range.h \
	src/manifest/kubernetes/membership.c src/manifest/kubernetes/membership.h \
	src/manifest/kubernetes/node.c src/manifest/kubernetes/node.h \
	src/manifest/kubernetes/node_pool.c \
	src/manifest/kubernetes/pod_os.c src/manifest/kubernetes/pod_os.h \
	src/manifest/kubernetes/pod_relations.c \
	src/manifest/kubernetes/pod_requests.c src/manifest/kubernetes/pod_requests.h \
	src/manifest/kubernetes/pod_spec.c src/manifest/kubernetes/pod_spec.h \
	src/manifest/kubernetes/pod_tolerations.c src/manifest/kubernetes/pod_tolerations.h \
	src/manifest/kubernetes/source.c src/manifest/kubernetes/source.h \
	src/manifest/kubernetes/template_source.c src/manifest/kubernetes/template_source.h \
	src/manifest/kubernetes/time_zones.c src/manifest/kubernetes/time_zones.h \
	src/manifest/kubernetes/update.c src/manifest/kubernetes/update.h \
	src/manifest/kubernetes/workloads.c src/manifest/kubernetes/workloads.h \
	src/manifest/kueue/kueue.c src/manifest/kueue/kueue.h \
	src/manifest/kueue/pod_group.c src/manifest/kueue/pod_group.h \
	src/manifest/kueue/quota.c \
	src/manifest/lint/warnings.c src/manifest/lint/warnings.h \
	src/manifest/operators/app_wrapper.c src/manifest/operators/app_wrapper.h \
	src/manifest/operators/declared.c src/manifest/operators/declared.h \
	src/manifest/operators/draft.c src/manifest/operators/draft.h \
	src/manifest/operators/gang_policies.c src/manifest/operators/gang_policies.h \
	src/manifest/operators/job_set.c src/manifest/operators/job_set.h \
	src/manifest/operators/kubeflow.c \
	src/manifest/operators/leader_worker_set.c \
	src/manifest/operators/paths.c src/manifest/operators/paths.h \
	src/manifest/operators/ray.c \
	src/manifest/operators/rollouts.c \
	src/manifest/operators/spark.c \
	src/manifest/operators/spark_settings.c src/manifest/operators/spark_settings.h \
	src/manifest/operators/train_job.c \
	src/manifest/operators/volcano.c \
	src/manifest/operators/workload_kind.c \
	src/manifest/scenario/awaiting.c src/manifest/scenario/awaiting.h \
	src/manifest/scenario/cells.c src/manifest/scenario/cells.h \
	src/manifest/scenario/client.c \
	src/manifest/scenario/command.c src/manifest/scenario/command.h \
	src/manifest/scenario/command_source.c \
	src/manifest/scenario/csv.c src/manifest/scenario/csv.h \
	src/manifest/scenario/csv_record.c src/manifest/scenario/csv_record.h \
	src/manifest/scenario/expectation.c src/manifest/scenario/expectation.h \
	src/manifest/scenario/gathering.c src/manifest/scenario/gathering.h \
	src/manifest/scenario/input.c src/manifest/scenario/input.h \
	src/manifest/scenario/overlays.c src/manifest/scenario/overlays.h \
	src/manifest/scenario/scenario.c \
	src/manifest/scenario/secrets.c src/manifest/scenario/secrets.h \
	src/manifest/scenario/settings.c src/manifest/scenario/settings.h \
	src/manifest/scenario/target.c \
	src/manifest/scenario/template.c src/manifest/scenario/template.h \
	src/manifest/scenario/trace.c src/manifest/scenario/trace.h \
	src/manifest/scheduler/arguments.c \
	src/manifest/scheduler/config.c \
	src/manifest/scheduler/config_map.c \
	src/manifest/scheduler/extenders.c \
	src/manifest/scheduler/plugins.c \
	src/manifest/scheduler/policy.c \
	src/manifest/scheduler/settings.h \
	src/manifest/taught_kinds.c src/manifest/taught_kinds.h \
	src/manifest/unchecked.c src/manifest/unchecked.h \
	src/manifest/unknown_kinds.c src/manifest/unknown_kinds.h \
	src/manifest/workload_kind_hint.c src/manifest/workload_kind_hint.h
