libberth_a_SOURCES += \
	src/state/admission.h \
	src/state/arrivals.c src/state/arrivals.h \
	src/state/binding.c src/state/binding.h \
	src/state/binding_groups.h \
	src/state/bindings.c src/state/bindings.h \
	src/state/by_priority.c src/state/by_priority.h \
	src/state/catalog.c src/state/catalog.h \
	src/state/checks.c src/state/checks.h \
	src/state/costs.c src/state/costs.h \
	src/state/event.c src/state/event.h \
	src/state/handlers.h \
	src/state/lookup.c src/state/lookup.h \
	src/state/member.h \
	src/state/options.h \
	src/state/phase.h \
	src/state/query.h \
	src/state/queueing_hints.c src/state/queueing_hints.h \
	src/state/record.h \
	src/state/room_index.c src/state/room_index.h \
	src/state/room_key.c src/state/room_key.h \
	src/state/roster.c src/state/roster.h \
	src/state/rounds.c src/state/rounds.h \
	src/state/staircase.c src/state/staircase.h \
	src/state/state.c src/state/state.h \
	src/state/status.c src/state/status.h \
	src/state/taint_times.c src/state/taint_times.h \
	src/state/tally.h \
	src/state/tracing.h \
	src/state/uid.c src/state/uid.h \
	src/state/unsaved.c src/state/unsaved.h \
	src/state/victim_rank.c src/state/victim_rank.h \
	src/state/waits.c src/state/waits.h \
	src/state/work.h \
	src/state/workload_ops.h
