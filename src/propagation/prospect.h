/* prospect.h - whether there can be room for a waiting binding, told without a pass. The answer is
 * an upper bound that only falls as a request grows, so it holds for all larger requests at once.
 */
#ifndef BERTH_PROPAGATION_PROSPECT_H
#define BERTH_PROPAGATION_PROSPECT_H
#include "propagation/room.h"
#include "state/room_key.h"

/* All of a binding that bears on it, but for its size and priority. It is shared in the pool. */
typedef struct ProspectKey ProspectKey;

enum { NEED_PODS = ROOM_RESOURCES }; /* the coordinate of a need that counts its pods */

/* Sets `need` to the request of one pod of the set, and how many must find room. NULL if it might
 * be placed with no more room than there is, or only a pass can tell. `needs_nodes` is as in
 * PlanTerms.
 */
const ProspectKey *prospect_key_of_set(const Asker *asker, unsigned set, bool needs_nodes,
                                       FitPoint *need);

/* The largest part that one of the need's pods would take of any of the fleet's resources. */
double prospect_share_of_pod(const Engine *engine, const ProspectKey *key, const FitPoint *need);

/* The members as they stand, for the bindings of one key, of at most that priority. */
typedef struct {
    Engine *engine;
    const ProspectKey *key; /* NULL allows everything */
    GArray *members;
} Prospect;

Prospect prospect_of(Engine *engine, const ProspectKey *key, int32_t priority);
void prospect_clear(Prospect *prospect);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prospect, prospect_clear)

/* For how many of the need's pods there may be room. It must have a key. */
int64_t prospect_room(const Prospect *prospect, const FitPoint *need, int32_t priority);
bool prospect_allows(const Prospect *prospect, const FitPoint *need, int32_t priority);

QuotaLacksRoomFn
    prospect_lacks_room; /* for a room key that is a ProspectKey; it takes the engine */
#endif
