libberth_a_SOURCES += \
	src/util/arena.c src/util/arena.h \
	src/util/duration.c src/util/duration.h \
	src/util/error.c src/util/error.h \
	src/util/fit_tree.c src/util/fit_tree.h \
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
