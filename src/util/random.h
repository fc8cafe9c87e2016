/* random.h - hashes and seeded random numbers that are the same on every machine. */
#ifndef BERTH_UTIL_RANDOM_H
#define BERTH_UTIL_RANDOM_H
#include <stddef.h>
#include <stdint.h>

static inline uint64_t hash_mix(uint64_t seed, uint64_t word)
{
    uint64_t x = (seed ^ word) + UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
/* Quicker, for tables alone: it differs between machines. */
uint64_t hash_quickly(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text);

typedef struct {
    uint64_t state; /* any value is a seed */
} Random;

uint64_t random_next(Random *random);
int64_t random_between(Random *random, int64_t least, int64_t most); /* both included */
double random_fraction(Random *random);                              /* in [0, 1) */
#endif
