/* prospect.h - whether there can be room for a waiting binding, told without a pass. The answer is
 * an upper bound that only falls as a request grows, so it holds for all larger requests at once.
 */
#ifndef BERTH_PROPAGATION_PROSPECT_H
#define BERTH_PROPAGATION_PROSPECT_H
#include "propagation/room.h"
#include "util/fit_tree.h"

/* All of a binding that bears on it, but for its size and priority. It is shared in the pool. */
typedef struct ProspectKey ProspectKey;

/* Sets `need` to the request of one pod, and how many must find room. NULL if it might be placed
 * with no more room than there is, or only a pass can tell. `needs_nodes` is as in PlanTerms. */
const ProspectKey *prospect_key_of(const Asker *asker, bool needs_nodes, FitPoint *need);

/* The members as they stand, for the bindings of one key, of at most that priority. */
typedef struct {
    Engine *engine;
    const ProspectKey *key; /* NULL allows everything */
    GArray *members;
} Prospect;

Prospect prospect_of(Engine *engine, const ProspectKey *key, int32_t priority);
void prospect_clear(Prospect *prospect);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prospect, prospect_clear)

bool prospect_allows(const Prospect *prospect, const FitPoint *need, int32_t priority);

QuotaLacksRoomFn
    prospect_lacks_room; /* for a room key that is a ProspectKey; it takes the engine */
#endif
