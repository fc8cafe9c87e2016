libberth_a_SOURCES += \
	src/manifest/admission_hooks.c src/manifest/admission_hooks.h \
	src/manifest/admit.c src/manifest/admit.h \
	src/manifest/catalog.c \
	src/manifest/children.c src/manifest/children.h \
	src/manifest/config_map.c \
	src/manifest/containers.c \
	src/manifest/decoder.c src/manifest/decoder.h \
	src/manifest/decoder_state.h \
	src/manifest/feature_gates.c src/manifest/feature_gates.h src/manifest/feature_gates.inc \
	src/manifest/field_problems.c \
	src/manifest/field_selectors.c \
	src/manifest/field_taints.c \
	src/manifest/fields.c src/manifest/fields.h \
	src/manifest/foreign_keys.c src/manifest/foreign_keys.h \
	src/manifest/generated_names.c src/manifest/generated_names.h \
	src/manifest/input.h \
	src/manifest/job.c \
	src/manifest/karmada_fields.c src/manifest/karmada_fields.h \
	src/manifest/karmada_operator.c \
	src/manifest/kinds.c src/manifest/kinds.h \
	src/manifest/kubelet.c \
	src/manifest/kueue.c src/manifest/kueue.h \
	src/manifest/kueue_quota.c \
	src/manifest/limit_range.c src/manifest/limit_range.h \
	src/manifest/limits.h \
	src/manifest/member_cluster.c \
	src/manifest/metadata.c src/manifest/metadata.h \
	src/manifest/names.c src/manifest/names.h \
	src/manifest/node.c src/manifest/node.h \
	src/manifest/node_pool.c \
	src/manifest/notes.c \
	src/manifest/other_kinds.c src/manifest/other_kinds.h \
	src/manifest/override_policy.c \
	src/manifest/patch.c src/manifest/patch.h \
	src/manifest/placement.c src/manifest/placement.h \
	src/manifest/placement_text.c \
	src/manifest/pod_os.c src/manifest/pod_os.h \
	src/manifest/pod_relations.c \
	src/manifest/pod_requests.c src/manifest/pod_requests.h \
	src/manifest/pod_spec.c src/manifest/pod_spec.h \
	src/manifest/pod_tolerations.c src/manifest/pod_tolerations.h \
	src/manifest/propagation_policy.c \
	src/manifest/quantity.c src/manifest/quantity.h \
	src/manifest/reader.c src/manifest/reader.h \
	src/manifest/resource_binding.c \
	src/manifest/resources.c src/manifest/resources.h \
	src/manifest/scheduler_arguments.c \
	src/manifest/scheduler_config.c \
	src/manifest/scheduler_extenders.c \
	src/manifest/scheduler_plugins.c \
	src/manifest/scheduler_policy.c \
	src/manifest/scheduler_settings.h \
	src/manifest/secrets.c src/manifest/secrets.h \
	src/manifest/shape_json.c \
	src/manifest/source.c src/manifest/source.h \
	src/manifest/under_way.c src/manifest/under_way.h \
	src/manifest/update.c \
	src/manifest/words.c src/manifest/words.h \
	src/manifest/workloads.c src/manifest/workloads.h \
	src/manifest/load/cells.c src/manifest/load/cells.h \
	src/manifest/load/client.c \
	src/manifest/load/command.c src/manifest/load/command.h \
	src/manifest/load/command_source.c \
	src/manifest/load/csv.c src/manifest/load/csv.h \
	src/manifest/load/csv_record.c src/manifest/load/csv_record.h \
	src/manifest/load/input.c \
	src/manifest/load/scenario.c \
	src/manifest/load/settings.c src/manifest/load/settings.h \
	src/manifest/load/target.c \
	src/manifest/load/template.c src/manifest/load/template.h \
	src/manifest/load/trace.c src/manifest/load/trace.h \
	src/manifest/text/builder.c src/manifest/text/builder.h \
	src/manifest/text/json.c \
	src/manifest/text/parsers.h \
	src/manifest/text/splitter.c src/manifest/text/splitter.h \
	src/manifest/text/spool.c src/manifest/text/spool.h \
	src/manifest/text/stream.c src/manifest/text/stream.h \
	src/manifest/text/yaml.c \
	src/manifest/text/yaml_events.c src/manifest/text/yaml_events.h \
	src/manifest/text/yaml_scalar.c src/manifest/text/yaml_scalar.h
