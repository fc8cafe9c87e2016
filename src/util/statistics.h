/* statistics.h - means with their uncertainty, and quantiles of very many numbers. */
#ifndef BERTH_UTIL_STATISTICS_H
#define BERTH_UTIL_STATISTICS_H
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double value;
    double margin; /* half of Student's 95% interval; NAN for one sample */
} Mean;

/* Of at least one sample. It calls only sqrt, so every machine gives the same bits. */
Mean mean_of(const double *samples, size_t count);

enum { DISTRIBUTION_BITS = 6 }; /* bits that are kept below a number's highest */

/* Start with all zeros. */
typedef struct {
    uint64_t count;
    uint64_t buckets[(65 - DISTRIBUTION_BITS) << DISTRIBUTION_BITS];
} Distribution;

void distribution_add(Distribution *distribution, uint64_t number);
/* By nearest rank, rounded up by at most 1 part in 64; 0 if nothing was added. */
uint64_t distribution_percentile(const Distribution *distribution, unsigned percent);
#endif
