#include "util/statistics.h"

#include <glib.h>
#include <math.h>

/* The 97.5th percentile of Student's t. */
static double critical_t(size_t freedom)
{
    static const double few[] = {12.706205, 4.302653, 3.182446, 2.776445, 2.570582,
                                 2.446912,  2.364624, 2.306004, 2.262157, 2.228139};
    if (freedom <= G_N_ELEMENTS(few))
        return few[freedom - 1];
    /* Fisher's series in 1/freedom, which from here on is right to five digits. */
    static const double terms[] = {1.959964, 2.372271, 2.822499, 2.555850, 1.589534};
    double sum = 0;
    for (size_t i = G_N_ELEMENTS(terms); i-- > 0;)
        sum = sum / (double)freedom + terms[i];
    return sum;
}

Mean mean_of(const double *samples, size_t count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += samples[i];
    double mean = sum / (double)count;
    if (count < 2)
        return (Mean){mean, NAN};
    for (size_t i = 0; i < count; i++)
        squares += (samples[i] - mean) * (samples[i] - mean);
    return (Mean){mean,
                  critical_t(count - 1) * sqrt(squares / (double)(count - 1) / (double)count)};
}

void distribution_add(Distribution *distribution, uint64_t number)
{
    int dropped = MAX(0, 63 - __builtin_clzll(number | 1) - DISTRIBUTION_BITS);
    distribution->buckets[((size_t)dropped << DISTRIBUTION_BITS) + (number >> dropped)]++;
    distribution->count++;
}

uint64_t distribution_percentile(const Distribution *distribution, unsigned percent)
{
    uint64_t rank = (distribution->count * percent + 99) / 100;
    size_t bucket = 0;
    for (uint64_t seen = distribution->buckets[0]; seen < rank;)
        seen += distribution->buckets[++bucket];
    size_t dropped = MAX(bucket >> DISTRIBUTION_BITS, 1) - 1;
    return (((uint64_t)bucket - (dropped << DISTRIBUTION_BITS) + 1) << dropped) - 1;
}
