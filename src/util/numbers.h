/* numbers.h - comparisons. MIN and MAX would make a call among their arguments twice. */
#ifndef BERTH_UTIL_NUMBERS_H
#define BERTH_UTIL_NUMBERS_H
#include <stdint.h>

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* -1, 0 or 1, for two numbers of any type. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#endif
