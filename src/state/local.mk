libberth_a_SOURCES += \
	src/state/arrivals.c src/state/arrivals.h \
	src/state/binding.c src/state/binding.h \
	src/state/by_priority.c src/state/by_priority.h \
	src/state/catalog.c src/state/catalog.h \
	src/state/checks.c src/state/checks.h \
	src/state/costs.c src/state/costs.h \
	src/state/event.c src/state/event.h \
	src/state/lookup.c src/state/lookup.h \
	src/state/queueing_hints.c src/state/queueing_hints.h \
	src/state/rounds.c src/state/rounds.h \
	src/state/state.h \
	src/state/taint_times.c src/state/taint_times.h \
	src/state/uid.c src/state/uid.h \
	src/state/unsaved.c src/state/unsaved.h \
	src/state/waits.c src/state/waits.h
