# Builds $(DIR)/fuzzer for tests/fuzz/run. It needs no configure, so the usual build is left alone.
CC = clang
PACKAGES = glib-2.0 yaml-0.1 libcjson
FOLDERS = $(addprefix src/,util document model manifest scheduler plugins queue state templates \
	member workloads propagation admission intake controllers explain engine snapshot)
REPORTS = $(addprefix src/report/,event_json.c expect.c listing.c result_json.c)
SOURCES := $(shell find $(FOLDERS) -name '*.c') $(REPORTS) \
	$(addprefix tests/fuzz/,libfuzzer.c simulate.c targets.c)
OBJECTS = $(SOURCES:%.c=$(DIR)/%.o)
# Tracing comparisons would mostly trace UBSan's own. Those of strings are still seen.
CFLAGS := -std=c11 -D_GNU_SOURCE -O1 -g -ffp-contract=off -Isrc -Itests -DSOURCE_DIR=\"$(CURDIR)\" \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -fno-sanitize-coverage=trace-cmp \
	$(shell pkg-config --cflags $(PACKAGES))

$(DIR)/fuzzer: $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^ $(shell pkg-config --libs $(PACKAGES)) -lm

$(DIR)/%.o: %.c
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
