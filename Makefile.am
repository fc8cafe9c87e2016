AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests $(DEPS_CFLAGS) $(CMOCKA_CFLAGS) \
	-DSOURCE_DIR='"$(abs_srcdir)"'
# Fused multiply-add would change truncated scores.
AM_CFLAGS = -std=c11 -ffp-contract=off -ftree-vectorize -Wall -Wextra -Wpedantic -Wshadow $(WERROR) \
	$(HARDENING_CFLAGS) $(LTO_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS) $(NO_LTO)
ARFLAGS = cr

# The program. Each folder's files stand together, in the order of docs/architecture.md.

bin_PROGRAMS = berth
berth_LDFLAGS = $(HARDENING_LDFLAGS)
berth_LDADD = libberth.a $(DEPS_LIBS)
noinst_LIBRARIES = libberth.a

libberth_a_SOURCES = \
	src/util/arena.c src/util/arena.h \
	src/util/duration.c src/util/duration.h \
	src/util/error.c src/util/error.h \
	src/util/heap.c src/util/heap.h \
	src/util/json_writer.c src/util/json_writer.h \
	src/util/last_words.h \
	src/util/links.h \
	src/util/memory.c src/util/memory.h \
	src/util/numbers.h \
	src/util/pages.c src/util/pages.h \
	src/util/pool.c src/util/pool.h \
	src/util/problems.c src/util/problems.h \
	src/util/random.c src/util/random.h \
	src/util/sanitizer.h \
	src/util/slab.h \
	src/util/statistics.c src/util/statistics.h \
	src/util/text.c src/util/text.h \
	src/util/value.c src/util/value.h \
	src/util/vector.c src/util/vector.h

libberth_a_SOURCES += \
	src/model/amounts.c src/model/amounts.h \
	src/model/binding.c src/model/binding.h \
	src/model/cluster.c src/model/cluster.h \
	src/model/command.c src/model/command.h \
	src/model/event.c src/model/event.h \
	src/model/karmada.c src/model/karmada.h \
	src/model/kubernetes.h \
	src/model/kueue.h \
	src/model/label_files.c src/model/label_files.h \
	src/model/labels.c src/model/labels.h \
	src/model/node_table.c src/model/node_table.h \
	src/model/object.h \
	src/model/override_policy.h \
	src/model/placement_rules.c src/model/placement_rules.h \
	src/model/pod.c src/model/pod.h \
	src/model/policy_index.c src/model/policy_index.h \
	src/model/scenario.c src/model/scenario.h \
	src/model/scheduler_config.c src/model/scheduler_config.h \
	src/model/selector_index.c src/model/selector_index.h \
	src/model/shape.c src/model/shape.h \
	src/model/taints.c src/model/taints.h \
	src/model/uid.c src/model/uid.h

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

libberth_a_SOURCES += \
	src/plugins/registry.c src/plugins/registry.h \
	src/plugins/cluster/api_enablement.c \
	src/plugins/cluster/cluster_affinity.c \
	src/plugins/cluster/cluster_eviction.c \
	src/plugins/cluster/cluster_locality.c \
	src/plugins/cluster/cluster_plugins.c src/plugins/cluster/cluster_plugins.h \
	src/plugins/cluster/cluster_taints.c \
	src/plugins/cluster/spread_constraint.c \
	src/plugins/node/balanced_allocation.c \
	src/plugins/node/image_locality.c \
	src/plugins/node/inter_pod_affinity.c \
	src/plugins/node/node_affinity.c \
	src/plugins/node/node_name.c \
	src/plugins/node/node_ports.c \
	src/plugins/node/node_resources_fit.c \
	src/plugins/node/node_unschedulable.c \
	src/plugins/node/plugins.h \
	src/plugins/node/pod_topology_spread.c \
	src/plugins/node/scored_resources.h \
	src/plugins/node/selector_spread.c \
	src/plugins/node/taint_toleration.c

libberth_a_SOURCES += \
	src/queue/checks.c src/queue/checks.h \
	src/queue/pod_line.c src/queue/pod_line.h \
	src/queue/quota.c src/queue/quota.h \
	src/queue/quota_account.c \
	src/queue/quota_books.h \
	src/queue/quota_cycle.c \
	src/queue/quota_explain.c \
	src/queue/quota_flavors.c \
	src/queue/quota_ledger.c \
	src/queue/quota_lines.c \
	src/queue/quota_tree.c \
	src/queue/quota_victims.c \
	src/queue/tenants.c src/queue/tenants.h \
	src/queue/wait_line.c src/queue/wait_line.h

libberth_a_SOURCES += \
	src/engine/admission.c src/engine/admission.h \
	src/engine/adoption.c src/engine/adoption.h \
	src/engine/agenda.c src/engine/agenda.h \
	src/engine/agenda_objects.c \
	src/engine/arrivals.c src/engine/arrivals.h \
	src/engine/bindings.c src/engine/bindings.h \
	src/engine/budgets.c src/engine/budgets.h \
	src/engine/capacity.c src/engine/capacity.h \
	src/engine/catalog.c src/engine/catalog.h \
	src/engine/clock.c \
	src/engine/commands.c src/engine/commands.h \
	src/engine/costs.c src/engine/costs.h \
	src/engine/engine.c src/engine/engine.h \
	src/engine/explain.h \
	src/engine/explain_binding.c src/engine/explain_binding.h \
	src/engine/explain_pod.c src/engine/explain_pod.h \
	src/engine/failover.c src/engine/failover.h \
	src/engine/inference.c src/engine/inference.h \
	src/engine/intake.c src/engine/intake.h \
	src/engine/launch.c src/engine/launch.h \
	src/engine/load.c \
	src/engine/lookup.c src/engine/lookup.h \
	src/engine/maker.c src/engine/maker.h \
	src/engine/member_copies.c src/engine/member_copies.h \
	src/engine/members.c src/engine/members.h \
	src/engine/messages.c src/engine/messages.h \
	src/engine/node_agent.c src/engine/node_agent.h \
	src/engine/nodes.c src/engine/nodes.h \
	src/engine/objects.c src/engine/objects.h \
	src/engine/openings.c src/engine/openings.h \
	src/engine/overrides.c src/engine/overrides.h \
	src/engine/owners.c src/engine/owners.h \
	src/engine/placing.c src/engine/placing.h \
	src/engine/plan.c src/engine/plan.h \
	src/engine/pod_messages.c src/engine/pod_messages.h \
	src/engine/pod_source.c src/engine/pod_source.h \
	src/engine/pods.c src/engine/pods.h \
	src/engine/refresh.c src/engine/refresh.h \
	src/engine/removals.c src/engine/removals.h \
	src/engine/reservations.c src/engine/reservations.h \
	src/engine/rollout.c src/engine/rollout.h \
	src/engine/rounds.c src/engine/rounds.h \
	src/engine/saved.h \
	src/engine/saved_bindings.c \
	src/engine/saved_fields.c \
	src/engine/saved_members.c \
	src/engine/saved_objects.c \
	src/engine/saved_pods.c \
	src/engine/saved_reservations.c \
	src/engine/saved_shared.c \
	src/engine/settle.c src/engine/settle.h \
	src/engine/shapes.c src/engine/shapes.h \
	src/engine/shortlist.c src/engine/shortlist.h \
	src/engine/snapshot.c src/engine/snapshot.h \
	src/engine/slips.c src/engine/slips.h \
	src/engine/state.h \
	src/engine/stateful_set.c src/engine/stateful_set.h \
	src/engine/stranded.c \
	src/engine/taint_times.c src/engine/taint_times.h \
	src/engine/templates.c src/engine/templates.h \
	src/engine/tending.c src/engine/tending.h \
	src/engine/trace.c src/engine/trace.h \
	src/engine/unsaved.c src/engine/unsaved.h \
	src/engine/verdicts.c src/engine/verdicts.h \
	src/engine/vetting.c src/engine/vetting.h \
	src/engine/victims.c src/engine/victims.h \
	src/engine/waits.c src/engine/waits.h \
	src/engine/workloads.c src/engine/workloads.h

libberth_a_SOURCES += \
	src/store/database.c src/store/database.h \
	src/store/logs.c \
	src/store/records.c \
	src/store/store.c src/store/store.h src/store/tables.h \
	src/store/versions.c src/store/versions.h \
	src/store/wal.c src/store/wal.h

libberth_a_SOURCES += \
	src/report/binding_explanation.c \
	src/report/binding_table.c \
	src/report/cluster_table.c \
	src/report/curve.c src/report/curve.h \
	src/report/event_json.c \
	src/report/expect.c src/report/expect.h \
	src/report/explain_json.c \
	src/report/html_report.c src/report/html_report.h \
	src/report/junit.c src/report/junit.h \
	src/report/listing.c src/report/listing.h \
	src/report/page.c src/report/page.h \
	src/report/pod_explanation.c \
	src/report/result_json.c src/report/result_json.h \
	src/report/result_table.c \
	src/report/tables.c src/report/tables.h \
	src/report/usage.c src/report/usage.h \
	src/report/web_page.c src/report/web_page.h

libberth_a_SOURCES += \
	src/server/alarm.c src/server/alarm.h \
	src/server/binding_routes.c \
	src/server/command_routes.c \
	src/server/dashboard_routes.c \
	src/server/event_routes.c \
	src/server/exchange.h \
	src/server/guard.c src/server/guard.h \
	src/server/headroom.c src/server/headroom.h \
	src/server/queue_index.c src/server/queue_index.h \
	src/server/replay.c src/server/replay.h \
	src/server/reply.c \
	src/server/request.c src/server/request.h \
	src/server/restart.c src/server/restart.h \
	src/server/router.c src/server/router.h \
	src/server/server.c src/server/server.h \
	src/server/service.h \
	src/server/simulation.c src/server/simulation.h \
	src/server/stand_in.c src/server/stand_in.h \
	src/server/status_routes.c \
	src/server/stream.c src/server/stream.h \
	src/server/turn.c src/server/turn.h \
	src/server/http/connection.c src/server/http/connection.h \
	src/server/http/listener.c src/server/http/listener.h \
	src/server/http/message.c src/server/http/message.h \
	src/server/http/socket.c src/server/http/socket.h \
	src/server/http/state.h \
	src/server/http/status.c src/server/http/status.h \
	src/server/http/tls.c src/server/http/tls.h \
	src/server/kube/api.c src/server/kube/api.h \
	src/server/kube/call.c src/server/kube/call.h \
	src/server/kube/change.c src/server/kube/change.h \
	src/server/kube/columns.c src/server/kube/columns.h \
	src/server/kube/concerns.c src/server/kube/concerns.h \
	src/server/kube/delete.c \
	src/server/kube/difference.c src/server/kube/difference.h \
	src/server/kube/discovery.c src/server/kube/discovery.h \
	src/server/kube/doc.c src/server/kube/doc.h \
	src/server/kube/filter.c src/server/kube/filter.h \
	src/server/kube/journal.c src/server/kube/journal.h \
	src/server/kube/kubeconfig.c src/server/kube/kubeconfig.h \
	src/server/kube/managers.c src/server/kube/managers.h \
	src/server/kube/read.c \
	src/server/kube/render.c src/server/kube/render.h \
	src/server/kube/render_binding.c \
	src/server/kube/render_event.c \
	src/server/kube/render_member.c \
	src/server/kube/render_pod.c \
	src/server/kube/render_workload.c \
	src/server/kube/resources.c src/server/kube/resources.h \
	src/server/kube/service.c \
	src/server/kube/strategic.c src/server/kube/strategic.h \
	src/server/kube/subjects.c src/server/kube/subjects.h \
	src/server/kube/table.c src/server/kube/table.h \
	src/server/kube/view.c src/server/kube/view.h \
	src/server/kube/watch.c \
	src/server/kube/write.c

libberth_a_SOURCES += src/cli/http_client.c src/cli/http_client.h

berth_SOURCES = \
	src/cli/allocator.c \
	src/cli/bench.c \
	src/cli/capacity.c \
	src/cli/compare.c \
	src/cli/events.c \
	src/cli/explain.c \
	src/cli/main.c \
	src/cli/output.c src/cli/output.h \
	src/cli/queue.c \
	src/cli/remote.c src/cli/remote.h \
	src/cli/run.c \
	src/cli/run_database.c src/cli/run_database.h \
	src/cli/serve.c \
	src/cli/session.c src/cli/session.h \
	src/cli/staged_file.c src/cli/staged_file.h \
	src/cli/subcommand.c src/cli/subcommand.h \
	src/cli/subject.c src/cli/subject.h \
	src/cli/terminal.c src/cli/terminal.h \
	src/cli/token.c src/cli/token.h \
	src/cli/validate.c \
	src/cli/watched_run.c src/cli/watched_run.h \
	src/cli/bench/cases.c src/cli/bench/cases.h \
	src/cli/bench/measure.c src/cli/bench/measure.h \
	src/cli/bench/timings.c src/cli/bench/timings.h \
	src/cli/compare/figures.c src/cli/compare/figures.h \
	src/cli/compare/findings.c src/cli/compare/findings.h \
	src/cli/compare/runner.c src/cli/compare/runner.h \
	src/cli/compare/shards.c src/cli/compare/shards.h \
	src/cli/compare/study.c src/cli/compare/study.h

# What is embedded. `$(EMBED) NAME FILE` prints C that defines `const char NAME[]` as the file.

EMBED = $(SHELL) $(srcdir)/src/server/embed.sh
nodist_libberth_a_SOURCES = openapi.c web_files.c
CLEANFILES = $(nodist_libberth_a_SOURCES)

openapi.c: src/server/openapi.yaml src/server/embed.sh
	$(AM_V_GEN)$(EMBED) openapi_yaml $(srcdir)/src/server/openapi.yaml >$@.tmp && mv $@.tmp $@

# Each module follows those that it imports.
WEB_MODULES = \
	web/format.js \
	web/dom.js \
	web/states.js \
	web/chronicle.js \
	web/view.js \
	web/recording.js \
	web/api.js \
	web/live.js \
	web/canvas.js \
	web/time_axis.js \
	web/summary.js \
	web/load_chart.js \
	web/timeline.js \
	web/binding_list.js \
	web/heat_map.js \
	web/explanation.js \
	web/details.js \
	web/controls.js \
	web/main.js

web_files.c: $(WEB_MODULES) web/index.html web/style.css web/join.sed src/server/embed.sh
	$(AM_V_GEN)(cd $(srcdir) && sed -f web/join.sed $(WEB_MODULES)) >$@.js && \
	{ $(EMBED) web_markup $(srcdir)/web/index.html && $(EMBED) web_style $(srcdir)/web/style.css && \
	  $(EMBED) web_script $@.js; } >$@.tmp && rm $@.js && mv $@.tmp $@

# The tests.

LDADD = libberth.a $(DEPS_LIBS) $(CMOCKA_LIBS)
TESTS = tests/e2e/run.py $(check_PROGRAMS)
TEST_EXTENSIONS = .test .py
TEST_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
PY_LOG_DRIVER = $(TEST_LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP BERTH='$(abs_builddir)/berth';

check_PROGRAMS = \
	tests/cli/http_client.test \
	tests/engine/node_agent.test \
	tests/engine/overrides.test \
	tests/engine/property.test \
	tests/engine/snapshot.test \
	tests/fuzz/seeds.test \
	tests/manifest/decoder.test \
	tests/manifest/karmada_kinds.test \
	tests/manifest/load.test \
	tests/manifest/member_settings.test \
	tests/manifest/reader.test \
	tests/model/policy_index.test \
	tests/model/selector_index.test \
	tests/queue/quota.test \
	tests/report/curve.test \
	tests/report/page.test \
	tests/scheduler/cluster_scheduler.test \
	tests/scheduler/extender.test \
	tests/scheduler/node_estimate.test \
	tests/scheduler/node_scheduler.test \
	tests/server/http/message.test \
	tests/server/kube/documents.test \
	tests/server/server.test \
	tests/store/format.test \
	tests/store/restart.test \
	tests/util/heap.test \
	tests/util/memory.test \
	tests/util/pool.test \
	tests/util/statistics.test \
	tests/util/text_forms.test

FLEET_FIXTURE = tests/scheduler/fleet_fixture.c tests/scheduler/fleet_fixture.h
tests_cli_http_client_test_SOURCES = tests/cli/http_client_test.c
tests_engine_node_agent_test_SOURCES = tests/engine/node_agent_test.c
tests_engine_overrides_test_SOURCES = $(FLEET_FIXTURE) tests/engine/overrides_test.c
tests_engine_property_test_SOURCES = \
	tests/engine/history.c tests/engine/history.h \
	tests/engine/invariants.c tests/engine/invariants.h \
	tests/engine/property_test.c \
	tests/engine/replay.c tests/engine/replay.h
tests_engine_snapshot_test_SOURCES = \
	tests/engine/history.c tests/engine/history.h \
	tests/engine/snapshot_test.c
tests_fuzz_seeds_test_SOURCES = \
	tests/fuzz/seeds_test.c \
	tests/fuzz/simulate.c tests/fuzz/simulate.h \
	tests/fuzz/targets.c tests/fuzz/targets.h
tests_manifest_decoder_test_SOURCES = \
	tests/manifest/decoder_admission.c \
	tests/manifest/decoder_objects.c \
	tests/manifest/decoder_quantities.c \
	tests/manifest/decoder_test.c \
	tests/manifest/decoder_tests.h \
	tests/manifest/decoder_validation.c
tests_manifest_karmada_kinds_test_SOURCES = $(FLEET_FIXTURE) tests/manifest/karmada_kinds_test.c
tests_manifest_load_test_SOURCES = tests/manifest/desk.h tests/manifest/load_test.c
tests_manifest_member_settings_test_SOURCES = tests/manifest/member_settings_test.c
tests_manifest_reader_test_SOURCES = tests/manifest/reader_test.c
tests_model_policy_index_test_SOURCES = $(FLEET_FIXTURE) tests/model/policy_index_test.c
tests_model_selector_index_test_SOURCES = $(FLEET_FIXTURE) \
	tests/model/selector_index_test.c tests/scheduler/node_inventor.c
tests_queue_quota_test_SOURCES = \
	tests/queue/quota_desk.c tests/queue/quota_desk.h \
	tests/queue/quota_test.c
tests_report_curve_test_SOURCES = tests/report/curve_test.c
tests_report_page_test_SOURCES = tests/report/page_test.c
tests_scheduler_cluster_scheduler_test_SOURCES = \
	$(FLEET_FIXTURE) \
	tests/scheduler/cluster_estimates.c \
	tests/scheduler/cluster_properties.c \
	tests/scheduler/cluster_scheduler_test.c \
	tests/scheduler/cluster_tests.h
tests_scheduler_extender_test_SOURCES = tests/scheduler/extender_test.c
tests_scheduler_node_estimate_test_SOURCES = \
	$(FLEET_FIXTURE) \
	tests/scheduler/node_estimate_test.c \
	tests/scheduler/node_inventor.c
tests_scheduler_node_scheduler_test_SOURCES = \
	$(FLEET_FIXTURE) \
	examples/plugin/few_pods.c \
	tests/scheduler/node_history.c tests/scheduler/node_history.h \
	tests/scheduler/node_inventor.c tests/scheduler/node_inventor.h \
	tests/scheduler/node_questions.c \
	tests/scheduler/node_scheduler_test.c
tests_server_http_message_test_SOURCES = tests/server/http/message_test.c
tests_server_kube_documents_test_SOURCES = tests/server/kube/documents_test.c
tests_server_server_test_SOURCES = tests/server/server_test.c
tests_store_format_test_SOURCES = tests/store/format_test.c
tests_store_restart_test_SOURCES = tests/store/restart_test.c
tests_util_heap_test_SOURCES = tests/util/heap_test.c
tests_util_memory_test_SOURCES = tests/util/memory_test.c
tests_util_pool_test_SOURCES = tests/util/pool_test.c
tests_util_statistics_test_SOURCES = tests/util/statistics_test.c
tests_util_text_forms_test_SOURCES = tests/util/text_forms_test.c

# Installation and the release tarball.

dist_man1_MANS = docs/berth.1
dist_pkgdata_DATA = schema/berth.schema.json
dist_zshcompletion_DATA = completions/_berth
bashcompletiondir = $(datadir)/bash-completion/completions
scenariodir = $(pkgdatadir)/scenarios

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(bashcompletiondir)'
	$(INSTALL_DATA) $(srcdir)/completions/berth.bash '$(DESTDIR)$(bashcompletiondir)/berth'
	(cd $(srcdir)/scenarios && find . -type f) | while read -r file; do \
		$(MKDIR_P) '$(DESTDIR)$(scenariodir)'/"$${file%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/scenarios/$$file" '$(DESTDIR)$(scenariodir)'/"$$file" || exit 1; \
	done

uninstall-local:
	rm -f '$(DESTDIR)$(bashcompletiondir)/berth'
	(cd $(srcdir)/scenarios && find . -type f) | while read -r file; do \
		rm -f '$(DESTDIR)$(scenariodir)'/"$$file"; \
	done

EXTRA_DIST = \
	CHANGELOG.md CONTRIBUTING.md LICENSE README.md bootstrap eslint.config.js package-lock.json \
	package.json setup.cfg src/server/embed.sh src/server/openapi.yaml tsconfig.json bench \
	completions debian docs scenarios tools web examples/budget-controller/controller.py \
	examples/budget-controller/fleet.yaml examples/extender/extender.py \
	examples/extender/fleet.yaml examples/indexed-job/job.yaml \
	examples/queue-controller/.npmrc examples/queue-controller/controller.js \
	examples/queue-controller/fleet.yaml examples/queue-controller/package-lock.json \
	examples/queue-controller/package.json examples/queue-controller/tsconfig.json \
	examples/slurm/study.sh tests/acceptance tests/e2e tests/fuzz/fleet.yaml \
	tests/fuzz/fuzzer.mk tests/fuzz/libfuzzer.c tests/fuzz/run tests/fuzz/seeds tests/recorder \
	tests/recordings tests/scenarios tests/store/format-1.db tests/store/format-1.yaml \
	tests/testing.h tests/util/cgroup tests/web

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
