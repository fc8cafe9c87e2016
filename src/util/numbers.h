/* numbers.h - MIN and MAX for the results of calls, which those macros would make twice. */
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
#endif
