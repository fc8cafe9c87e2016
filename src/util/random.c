#include "util/random.h"

#include <glib.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

static uint64_t fold(uint64_t hash, uint64_t word)
{
    Wide product = (Wide)(hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = seed + size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = fold(hash, GUINT64_FROM_LE(word));
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *next++;
    return hash_mix(hash, word);
}

static uint64_t load(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

/* Both factors hold the seed, so that no input is known to make either of them 0. */
static uint64_t fold_pair(uint64_t hash, uint64_t seed, uint64_t first, uint64_t second)
{
    Wide product = (Wide)(hash ^ first) * (seed ^ second);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The last words overlap those before them, which spares a loop over the odd bytes. */
uint64_t hash_quickly(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *at = bytes, *end = at + size;
    uint64_t hash = (seed ^ UINT64_C(0xbf58476d1ce4e5b9)) + size, first = 0, second = 0;
    seed = seed * UINT64_C(0x94d049bb133111eb) + UINT64_C(0x9e3779b97f4a7c15);
    for (; end - at > 16; at += 16)
        hash = fold_pair(hash, seed, load(at, 8), load(at + 8, 8));
    if (size >= 8) {
        first = load(end - MIN(size, 16), 8);
        second = load(end - 8, 8);
    } else if (size >= 4) {
        first = load(at, 4);
        second = load(end - 4, 4);
    } else if (size > 0) {
        first = at[0] | at[size / 2] << 8 | end[-1] << 16;
    }
    return fold(fold_pair(hash, seed, first, second), 0);
}

uint64_t hash_text(uint64_t seed, const char *text)
{
    return hash_bytes(hash_mix(seed, 0), text, strlen(text));
}

uint64_t random_next(Random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return hash_mix(random->state, 0);
}

int64_t random_between(Random *random, int64_t least, int64_t most)
{
    return least + (int64_t)((Wide)random_next(random) * (uint64_t)(most - least + 1) >> 64);
}

double random_fraction(Random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}
