#include "model/claims.h"

#include "util/random.h"

enum { USUAL_FIGURES = 8 };

typedef struct {
    Sym resource;
    Ledger ledger;
    Sum kept;    /* by the reservation's POD_RESERVED pods */
    Sum leaving; /* by the pods whose room it will take */
} Figure;

typedef struct NodeClaim {
    const Reservation *reservation;
    const Node *node;
    uint32_t count, capacity;
    Figure *figures; /* none is 0 on both sides */
} NodeClaim;

static guint hash_claim(const void *data)
{
    const NodeClaim *claim = data;
    return (guint)hash_mix((uintptr_t)claim->reservation, (uintptr_t)claim->node);
}

static gboolean same_claim(const void *left, const void *right)
{
    const NodeClaim *a = left, *b = right;
    return a->reservation == b->reservation && a->node == b->node;
}

static void free_claim(void *claim)
{
    g_free(((NodeClaim *)claim)->figures);
    g_free(claim);
}

void claims_clear(Claims *claims)
{
    g_clear_pointer(&claims->by_node, g_hash_table_unref);
}

static NodeClaim *claim_of(Claims *claims, const Pod *pod)
{
    NodeClaim wanted = {.reservation = pod->reservation, .node = pod->node};
    if (claims->last && same_claim(claims->last, &wanted))
        return claims->last;
    if (!claims->by_node)
        claims->by_node = g_hash_table_new_full(hash_claim, same_claim, free_claim, NULL);
    claims->last = g_hash_table_lookup(claims->by_node, &wanted);
    if (!claims->last)
        g_hash_table_add(claims->by_node, claims->last = g_memdup2(&wanted, sizeof wanted));
    return claims->last;
}

static Figure *figure_of(NodeClaim *claim, Ledger ledger, Sym resource)
{
    for (uint32_t i = 0; i < claim->count; i++)
        if (claim->figures[i].resource == resource && claim->figures[i].ledger == ledger)
            return &claim->figures[i];
    if (claim->count == claim->capacity) {
        claim->capacity += USUAL_FIGURES;
        claim->figures = g_renew(Figure, claim->figures, claim->capacity);
    }
    claim->figures[claim->count] = (Figure){.resource = resource, .ledger = ledger};
    return &claim->figures[claim->count++];
}

Sum claims_change(Claims *claims, const Pod *pod, Ledger ledger, Sym resource, Sum change)
{
    NodeClaim *claim = claim_of(claims, pod);
    Figure *figure = figure_of(claim, ledger, resource);
    Sum before = MAX(figure->kept, figure->leaving);
    *(pod->state == POD_RESERVED ? &figure->kept : &figure->leaving) += change;
    Sum after = MAX(figure->kept, figure->leaving);
    if (after == 0)
        *figure = claim->figures[--claim->count];
    if (claim->count == 0)
        g_hash_table_remove(claims->by_node, g_steal_pointer(&claims->last));
    return after - before;
}
