/* webster.h - the Webster (Sainte-Laguë) method, as in Karmada's AllocateWebsterSeats.
 *
 * Parties are clusters, and seats are replicas. Each seat in turn goes to the greatest weight / (2
 * * seats + 1), compared as doubles. A tie goes to the party with fewer seats, and then to the
 * lower order. */
#ifndef BERTH_SCHEDULER_CLUSTER_WEBSTER_H
#define BERTH_SCHEDULER_CLUSTER_WEBSTER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* By party. */
    double *weights;  /* at least 0 */
    uint32_t *orders; /* unique */
    int32_t *seats;   /* the result */

    /* Scratch space. */
    struct Claim *claims;
    uint32_t *tournament;
} Webster;

Webster webster_new(size_t most_parties);
void webster_clear(Webster *webster);

/* Some weight must be above 0. With `one_by_one` the result is the same, and takes time in
 * proportion to the seats. */
void webster_allocate(const Webster *webster, size_t parties, int32_t seats, bool one_by_one);
#endif
