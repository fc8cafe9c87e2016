libberth_a_SOURCES += \
	src/cli/http_client.c src/cli/http_client.h \
	src/cli/libcurl.c src/cli/libcurl.h

berth_SOURCES = \
	src/cli/allocator.c \
	src/cli/capacity.c \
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
	src/cli/bench/bench.c \
	src/cli/bench/cases.c src/cli/bench/cases.h \
	src/cli/bench/change_cases.c \
	src/cli/bench/measure.c src/cli/bench/measure.h \
	src/cli/bench/placement_cases.c \
	src/cli/bench/queue_cases.c \
	src/cli/bench/script.c src/cli/bench/script.h \
	src/cli/bench/timings.c src/cli/bench/timings.h \
	src/cli/bench/trace_cases.c \
	src/cli/compare/compare.c \
	src/cli/compare/figures.c src/cli/compare/figures.h \
	src/cli/compare/findings.c src/cli/compare/findings.h \
	src/cli/compare/runner.c src/cli/compare/runner.h \
	src/cli/compare/shards.c src/cli/compare/shards.h \
	src/cli/compare/study.c src/cli/compare/study.h
