/* measure.h - times one benchmark, in a process of its own so that the peak of memory is its own.
 */
#ifndef BERTH_CLI_BENCH_MEASURE_H
#define BERTH_CLI_BENCH_MEASURE_H
#include "cli/bench/cases.h"
#include "cli/session.h"

typedef struct {
    const char *name;
    const BenchCase *built_in; /* or NULL */
    Sizes sizes;
    uint64_t seed;
    InputFlags input; /* a built-in case's text comes after its sources */
    bool reference;
    bool stored; /* each instant is committed to a database; time 0 then counts as loading */
} Benchmark;

/* It holds no pointer: it is copied from one process to the other. */
typedef struct {
    double load_seconds, run_seconds, cpu_seconds;
    int64_t members, nodes;
    int64_t bindings, pods; /* times that one was placed */
    int64_t decisions;      /* with those that placed nothing */
    double latency_p50, latency_p99;
    int64_t commits;
    int64_t peak_bytes;
    bool verified; /* if not, what is wrong has been printed */
    Estimator estimator;
    bool binding_preemption;
    char settings[512]; /* JSON */
} Measurement;

/* The process must have no other thread. */
bool benchmark_measure(const Benchmark *benchmark, Measurement *measurement, GError **error);
#endif
