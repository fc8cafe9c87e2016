/* claims.h - the two sides of each reservation on each node: the room that it keeps, and the pods
 * whose room it will take. Only the larger is charged: see cluster_bind(). */
#ifndef BERTH_MODEL_CLAIMS_H
#define BERTH_MODEL_CLAIMS_H
#include "model/cluster.h"

/* The three figures in which the sides are weighed against each other. */
typedef enum { LEDGER_CHARGED, LEDGER_SCORED, LEDGER_SUMMARIZED } Ledger;

typedef struct {
    GHashTable *by_node;    /* a set of NodeClaim, by reservation and node; or NULL */
    struct NodeClaim *last; /* one pod changes several of its figures in a row */
} Claims;                   /* zeroed is empty */

void claims_clear(Claims *claims);

/* Changes the pod's side of its reservation, and returns what that does to the larger side. */
Sum claims_change(Claims *claims, const Pod *pod, Ledger ledger, Sym resource, Sum change);
#endif
