#include "scheduler/cluster_webster.h"

#include <string.h>

/* Doubles that are not negative are ordered as their bits are. */
static void renew_claim(Party *party)
{
    double quotient = party->weight / (2.0 * party->seats + 1);
    memcpy(&party->claim, &quotient, sizeof quotient);
    party->tie_break = (uint64_t)party->seats << 32 | party->order;
}

/* Without a branch, as no predictor could learn these matches. */
static uint32_t winner_of(const Party *parties, uint32_t a, uint32_t b)
{
    uint64_t edge = parties[a].tie_break < parties[b].tie_break;
    return parties[a].claim + edge > parties[b].claim ? a : b;
}

/* From a leaf to the top. The leader's claim is carried along, so that no match waits for a load.
 */
static void replay(const Party *parties, uint32_t *tournament, size_t place, uint64_t leader)
{
    uint64_t claim = parties[leader].claim, tie_break = parties[leader].tie_break;
    for (; place > 1; place /= 2) {
        uint32_t index = tournament[place ^ 1];
        const Party *rival = &parties[index];
        uint64_t loses = -(uint64_t)(rival->claim + (rival->tie_break < tie_break) > claim);
        leader ^= (leader ^ index) & loses;
        claim ^= (claim ^ rival->claim) & loses;
        tie_break ^= (tie_break ^ rival->tie_break) & loses;
        tournament[place / 2] = (uint32_t)leader;
    }
}

/* Rounding each exact share of (seats - count / 2) to the nearest gives out at most `seats`, and
 * gives them to the greatest quotients, so the method would too. Rounding up only from three
 * quarters leaves a margin far beyond the error of doubles. Returns the seats that are left. */
static int32_t give_certain_seats(Party *parties, size_t count, int32_t seats)
{
    double certain = seats - (double)count / 2, total = 0;
    if (certain <= 0)
        return seats;
    for (size_t i = 0; i < count; i++)
        total += parties[i].weight;
    double rate = certain / total;
    for (size_t i = 0; i < count; i++) {
        parties[i].seats = (int32_t)(parties[i].weight * rate + 0.25);
        seats -= parties[i].seats;
    }
    return seats;
}

void webster_share(Party *parties, size_t count, int32_t seats, uint32_t *tournament,
                   bool one_by_one)
{
    for (size_t i = 0; i < count; i++)
        parties[i].seats = 0;
    if (!one_by_one)
        seats = give_certain_seats(parties, count, seats);

    /* The parties are the leaves, from `count` on; each inner place holds the winner below it. */
    for (size_t i = 0; i < count; i++) {
        renew_claim(&parties[i]);
        tournament[count + i] = (uint32_t)i;
    }
    for (size_t place = count - 1; place > 0; place--)
        tournament[place] = winner_of(parties, tournament[2 * place], tournament[2 * place + 1]);

    for (; seats > 0; seats--) {
        uint32_t winner = tournament[1];
        parties[winner].seats++;
        renew_claim(&parties[winner]);
        replay(parties, tournament, count + winner, winner);
    }
}
