/* timings.h - what was measured, as a table or as JSON. */
#ifndef BERTH_CLI_BENCH_TIMINGS_H
#define BERTH_CLI_BENCH_TIMINGS_H
#include "cli/bench/measure.h"
#include "report/page.h"
#include "util/json_writer.h"

typedef struct {
    Benchmark benchmark;
    Measurement measured;
} Timing;

typedef LIST(Timing) Timings;

void page_timings(Page *page, Timings timings);
void json_timings(JsonWriter *json, Timings timings);
#endif
