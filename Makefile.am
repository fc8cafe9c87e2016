AM_CPPFLAGS = -include config.h -I$(srcdir)/src -I$(srcdir)/tests $(DEPS_CFLAGS) $(CURL_CFLAGS) \
	$(CMOCKA_CFLAGS) -DSOURCE_DIR='"$(abs_srcdir)"'
# Fused multiply-add would change truncated scores.
AM_CFLAGS = -std=c11 -ffp-contract=off -ftree-vectorize -Wall -Wextra -Wpedantic -Wshadow $(WERROR) \
	$(HARDENING_CFLAGS) $(LTO_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS) $(NO_LTO)
ARFLAGS = cr

# The program. Each folder lists its own files; their order is that of docs/architecture.md.

bin_PROGRAMS = berth
berth_LDFLAGS = $(HARDENING_LDFLAGS)
berth_LDADD = libberth.a $(DEPS_LIBS)
noinst_LIBRARIES = libberth.a

libberth_a_SOURCES =

include src/util/local.mk
include src/document/local.mk
include src/model/local.mk
include src/manifest/local.mk
include src/scheduler/local.mk
include src/plugins/local.mk
include src/queue/local.mk
include src/state/local.mk
include src/templates/local.mk
include src/member/local.mk
include src/workloads/local.mk
include src/propagation/local.mk
include src/admission/local.mk
include src/intake/local.mk
include src/controllers/local.mk
include src/explain/local.mk
include src/engine/local.mk
include src/snapshot/local.mk
include src/store/local.mk
include src/report/local.mk
include src/server/local.mk
include src/cli/local.mk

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
	tests/document/three_way.test \
	tests/engine/kubelet.test \
	tests/engine/overrides.test \
	tests/engine/pod_sets.test \
	tests/engine/property.test \
	tests/engine/snapshot.test \
	tests/fuzz/seeds.test \
	tests/manifest/decoder.test \
	tests/manifest/karmada_kinds.test \
	tests/manifest/load.test \
	tests/manifest/member_settings.test \
	tests/manifest/reader.test \
	tests/model/cron_schedule.test \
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
	tests/util/fit_tree.test \
	tests/util/heap.test \
	tests/util/memory.test \
	tests/util/pool.test \
	tests/util/statistics.test \
	tests/util/text_forms.test

FLEET_FIXTURE = tests/scheduler/fleet_fixture.c tests/scheduler/fleet_fixture.h
WITH_SEVERAL_SETS = $(AM_LDFLAGS) -Wl,--wrap=decode_replica_set
HISTORIES = \
	tests/engine/several_sets.c \
	tests/engine/grammar.c tests/engine/grammar.h \
	tests/engine/history.c tests/engine/history.h \
	tests/engine/history_dump.c tests/engine/history_dump.h \
	tests/engine/history_gangs.c tests/engine/history_gangs.h \
	tests/engine/history_rules.c tests/engine/history_rules.h \
	tests/engine/history_themes.c tests/engine/history_themes.h
tests_cli_http_client_test_SOURCES = tests/cli/http_client_test.c
tests_document_three_way_test_SOURCES = tests/document/three_way_test.c
tests_engine_kubelet_test_SOURCES = tests/engine/kubelet_test.c
tests_engine_overrides_test_SOURCES = $(FLEET_FIXTURE) tests/engine/overrides_test.c
tests_engine_pod_sets_test_SOURCES = \
	examples/workload-kind/pair.c examples/workload-kind/pair_ops.c \
	tests/engine/pod_sets_test.c tests/engine/several_sets.c
tests_engine_pod_sets_test_LDFLAGS = $(WITH_SEVERAL_SETS)
tests_engine_property_test_LDFLAGS = $(WITH_SEVERAL_SETS)
tests_engine_snapshot_test_LDFLAGS = $(WITH_SEVERAL_SETS)
tests_engine_property_test_SOURCES = \
	$(HISTORIES) \
	tests/engine/gang_invariants.c tests/engine/gang_invariants.h \
	tests/engine/invariants.c tests/engine/invariants.h \
	tests/engine/property_test.c \
	tests/engine/quota_invariants.c tests/engine/quota_invariants.h \
	tests/engine/replay.c tests/engine/replay.h
tests_engine_snapshot_test_SOURCES = \
	$(HISTORIES) \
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
tests_model_cron_schedule_test_SOURCES = tests/model/cron_schedule_test.c
tests_model_policy_index_test_SOURCES = $(FLEET_FIXTURE) tests/model/policy_index_test.c
tests_model_selector_index_test_SOURCES = $(FLEET_FIXTURE) \
	tests/model/selector_index_test.c tests/scheduler/node_generator.c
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
	tests/scheduler/node_generator.c
tests_scheduler_node_scheduler_test_SOURCES = \
	$(FLEET_FIXTURE) \
	examples/plugin/few_pods.c \
	tests/scheduler/node_history.c tests/scheduler/node_history.h \
	tests/scheduler/node_generator.c tests/scheduler/node_generator.h \
	tests/scheduler/node_questions.c \
	tests/scheduler/node_scheduler_test.c
tests_server_http_message_test_SOURCES = tests/server/http/message_test.c
tests_server_kube_documents_test_SOURCES = tests/server/kube/documents_test.c
tests_server_server_test_SOURCES = tests/server/server_test.c
tests_store_format_test_SOURCES = tests/store/format_test.c
tests_store_restart_test_SOURCES = tests/store/restart_test.c
tests_util_fit_tree_test_SOURCES = tests/util/fit_tree_test.c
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
	tests/store/format-1-back-off.db tests/store/format-1-back-off.yaml \
	tests/store/format-1-operators.db tests/store/format-1-operators.yaml \
	tests/store/format-1-unchecked.db tests/store/format-1-unchecked.yaml \
	tests/testing.h tests/util/cgroup tests/web

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
