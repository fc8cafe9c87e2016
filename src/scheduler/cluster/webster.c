/* webster.c - allocates most seats at once by rounding, and the few that are left by a
 * tournament. */
#include "scheduler/cluster/webster.h"

#include "util/vector.h"

#include <string.h>

/* A relative margin, far above the rounding error of doubles. */
#define MARGIN 0x1p-40

/* A party's claim on its next seat. */
typedef struct Claim {
    uint64_t strength, tie_break;
    size_t party;
} Claim;

/* Rates in seats per unit of weight. Rounding each party's share at one rate gives out exactly the
 * seats whose quotients reach a threshold, which is a state that the method passes through. */
typedef struct {
    double low;  /* gives out no more seats than there are */
    double high; /* gives out no fewer */
} Rates;

Webster webster_new(size_t most_parties)
{
    return (Webster){g_new(double, most_parties), g_new(uint32_t, most_parties),
                     g_new(int32_t, most_parties), g_new(Claim, most_parties),
                     g_new(uint32_t, 2 * most_parties)};
}

void webster_clear(Webster *webster)
{
    g_free(webster->weights);
    g_free(webster->orders);
    g_free(webster->seats);
    g_free(webster->claims);
    g_free(webster->tournament);
}

/* Unsigned, as a high rate may give out a few more than INT32_MAX. */
static inline uint32_t seats_at(double weight, double rate)
{
    return (uint32_t)(weight * rate + 0.5);
}

VECTORIZED static uint32_t all_seats_at(const double *weights, size_t parties, double rate)
{
    uint32_t seats = 0;
    for (size_t i = 0; i < parties; i++)
        seats += seats_at(weights[i], rate);
    return seats;
}

/* Bisects for the rate. Rounding moves each share by at most half a seat, which bounds the
 * search. */
static Rates bracket(const double *weights, size_t parties, int32_t seats)
{
    double total = 0;
    for (size_t i = 0; i < parties; i++)
        total += weights[i];
    double slack = (double)parties / 2;
    Rates rates = {MAX(seats - slack, 0) / total, (seats + slack) / total};
    for (size_t width = parties; width > 2; width /= 2) {
        double middle = (rates.low + rates.high) / 2;
        bool is_low = all_seats_at(weights, parties, middle) <= (uint32_t)seats;
        *(is_low ? &rates.low : &rates.high) = middle;
    }
    return (Rates){rates.low * (1 - MARGIN), rates.high * (1 + MARGIN)};
}

/* Doubles that are not negative are ordered as their bits are. */
static Claim claim_of(const Webster *webster, size_t party)
{
    int32_t seats = webster->seats[party];
    double quotient = webster->weights[party] / (2.0 * seats + 1);
    Claim claim = {.tie_break = (uint64_t)seats << 32 | webster->orders[party], .party = party};
    memcpy(&claim.strength, &quotient, sizeof quotient);
    return claim;
}

static void play_match(const Webster *webster, size_t place)
{
    uint32_t a = webster->tournament[2 * place], b = webster->tournament[2 * place + 1];
    const Claim *claims = webster->claims;
    uint64_t edge = claims[a].tie_break < claims[b].tie_break;
    webster->tournament[place] = claims[a].strength + edge > claims[b].strength ? a : b;
}

/* The claims are the leaves, from `count` on; each inner place holds the winner below it. */
static void hold_tournament(const Webster *webster, size_t count, int32_t seats)
{
    for (size_t i = 0; i < count; i++)
        webster->tournament[count + i] = (uint32_t)i;
    for (size_t place = count; place-- > 1;)
        play_match(webster, place);
    for (; seats > 0; seats--) {
        uint32_t winner = webster->tournament[1];
        size_t party = webster->claims[winner].party;
        webster->seats[party]++;
        webster->claims[winner] = claim_of(webster, party);
        for (size_t place = (count + winner) / 2; place > 0; place /= 2)
            play_match(webster, place);
    }
}

/* Gives each party the seats that are certain. Only those that may get more have a claim. */
static size_t give_certain_seats(const Webster *webster, size_t parties, int32_t *seats)
{
    Rates rates = bracket(webster->weights, parties, *seats);
    size_t claims = 0;
    int32_t given = 0;
    for (size_t party = 0; party < parties; party++) {
        double weight = webster->weights[party];
        uint32_t certain = seats_at(weight, rates.low);
        webster->seats[party] = (int32_t)certain;
        given += (int32_t)certain;
        if (G_UNLIKELY(seats_at(weight, rates.high) > certain))
            webster->claims[claims++] = claim_of(webster, party);
    }
    *seats -= given;
    return claims;
}

void webster_allocate(const Webster *webster, size_t parties, int32_t seats, bool one_by_one)
{
    size_t claims = 0;
    if (one_by_one) {
        for (; claims < parties; claims++) {
            webster->seats[claims] = 0;
            webster->claims[claims] = claim_of(webster, claims);
        }
    } else {
        claims = give_certain_seats(webster, parties, &seats);
    }
    hold_tournament(webster, claims, seats);
}
