#include "scheduler/node/quantiles.h"

#include <stdlib.h>

enum { MOST_QUANTILES = 32, SAMPLES_PER_QUANTILE = 4, MOST_BOUNDS = MOST_QUANTILES + 1 };

struct Quantiles {
    int64_t *amounts;
    size_t bound_count;
    int64_t bounds[MOST_BOUNDS];    /* rising, from INT64_MIN */
    NodeSet below[MOST_BOUNDS + 1]; /* each bound; after the last, all nodes */
};

static int by_amount(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* An amount that many nodes share gets a bound on either side, so that those are never visited. */
static void choose_bounds(Quantiles *quantiles, size_t count)
{
    int64_t samples[MOST_QUANTILES * SAMPLES_PER_QUANTILE];
    size_t sampled = MIN(count, G_N_ELEMENTS(samples));
    for (size_t i = 0; i < sampled; i++)
        samples[i] = quantiles->amounts[i * count / sampled];
    qsort(samples, sampled, sizeof *samples, by_amount);
    int64_t *last = quantiles->bounds;
    *last = INT64_MIN;
    for (size_t i = 0; i < sampled; i += SAMPLES_PER_QUANTILE) {
        int64_t bound = samples[i] + (samples[i] == *last && samples[i] < INT64_MAX);
        if (bound > *last)
            *++last = bound;
    }
    quantiles->bound_count = (size_t)(last - quantiles->bounds) + 1;
}

/* The place of the first bound above the amount. */
static size_t first_above(const Quantiles *quantiles, int64_t amount)
{
    size_t place = 0;
    for (size_t left = quantiles->bound_count; left > 1; left -= left / 2)
        place += quantiles->bounds[place + left / 2] <= amount ? left / 2 : 0;
    return place + 1;
}

Quantiles *quantiles_new(int64_t *amounts, size_t count, Arena *arena)
{
    Quantiles *quantiles = ARENA_NEW(arena, Quantiles, 1);
    quantiles->amounts = amounts;
    choose_bounds(quantiles, count);
    for (size_t place = 0; place <= quantiles->bound_count; place++)
        quantiles->below[place] = node_set_empty(count, arena);
    for (size_t i = 0; i < count; i++)
        node_set_add(quantiles->below[first_above(quantiles, amounts[i])], i);
    for (size_t place = 1; place <= quantiles->bound_count; place++)
        node_set_unite(quantiles->below[place], quantiles->below[place - 1]);
    return quantiles;
}

void quantiles_set(Quantiles *quantiles, size_t index, int64_t amount)
{
    size_t from = first_above(quantiles, quantiles->amounts[index]);
    size_t to = first_above(quantiles, amount);
    quantiles->amounts[index] = amount;
    for (size_t place = from; place < to; place++)
        node_set_remove(quantiles->below[place], index);
    for (size_t place = to; place < from; place++)
        node_set_add(quantiles->below[place], index);
}

NodeSet quantiles_below(const Quantiles *quantiles, NodeSet nodes, int64_t amount, Arena *arena)
{
    size_t above = first_above(quantiles, amount);
    const uint64_t *surely = quantiles->below[above - 1].words;
    const uint64_t *possibly =
        amount == quantiles->bounds[above - 1] ? surely : quantiles->below[above].words;
    NodeSet found = node_set_copy(nodes, arena);
    for (size_t i = 0; i < found.length; i++) {
        const int64_t *amounts = quantiles->amounts + i * NODES_IN_WORD;
        uint64_t word = found.words[i] & possibly[i];
        for (uint64_t unsure = word & ~surely[i]; unsure; unsure &= unsure - 1) {
            int bit = __builtin_ctzll(unsure);
            word ^= (uint64_t)(amounts[bit] >= amount) << bit;
        }
        found.words[i] = word;
    }
    return found;
}
