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
