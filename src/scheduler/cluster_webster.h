/* cluster_webster.h - the Webster (Sainte-Laguë) method, by which Karmada shares out replicas.
 *
 * Each seat in turn goes to the greatest weight / (2 * seats + 1), compared as doubles; among
 * equals to the party with fewer seats, and then to the lower `order`. */
#ifndef BERTH_SCHEDULER_CLUSTER_WEBSTER_H
#define BERTH_SCHEDULER_CLUSTER_WEBSTER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double weight;             /* at least 0 */
    uint32_t order;            /* unique */
    int32_t seats;             /* the result */
    uint64_t claim, tie_break; /* on its next seat; the method's own */
} Party;

/* Some weight must be above 0. `tournament` is scratch space for twice `count`. With `one_by_one`
 * the result is the same, and takes time in proportion to the seats. */
void webster_share(Party *parties, size_t count, int32_t seats, uint32_t *tournament,
                   bool one_by_one);
#endif
