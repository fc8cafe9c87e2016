/* cases.h - the built-in benchmarks. Each is a seeded input whose Scenario expects what must have
 * been placed. */
#ifndef BERTH_CLI_BENCH_CASES_H
#define BERTH_CLI_BENCH_CASES_H
#include "util/pool.h"

typedef enum { SIZE_MEMBERS, SIZE_NODES, SIZE_WORKLOADS, SIZE_REPLICAS, SIZE_KINDS } SizeKind;

/* Nodes are those of each member, and replicas those of each workload. */
typedef struct {
    int64_t of[SIZE_KINDS]; /* 0: the case has no such size */
} Sizes;

typedef struct Script Script;

typedef struct {
    const char *name;
    void (*write)(Script *script);
    Sizes sizes;
    bool stored;        /* it is about the database */
    bool is_duplicated; /* its work grows with its members */
} BenchCase;

typedef LIST(BenchCase) BenchCases;

BenchCases bench_cases(void);

/* At a percentage of its usual size, but for the sizes in `given` that are not 0. */
Sizes case_sizes(const BenchCase *bench_case, int64_t percent, Sizes given);
GString *case_text(const BenchCase *bench_case, Sizes sizes, uint64_t seed); /* a List, as JSON */
#endif
