#include "state/victim_rank.h"

#include "state/workload_ops.h"

VictimRank victim_rank_of_pod(const Pod *pod)
{
    const Binding *binding = pod->work->binding, *claimer = binding->admission.claimed_by;
    if (pod->state == POD_TERMINATING || binding->spec.ops->per_node)
        return (VictimRank){{pod->state == POD_TERMINATING ? RANK_VACATING : RANK_NEVER}};
    if (pod->state == POD_RESERVED)
        return victim_rank_of_reserved(binding);
    VictimRank own = victim_rank_of_running(binding);
    if (!pod->reservation || pod->reservation->binding != claimer)
        return own;
    /* A victim goes only along with the reservation that counts on it. */
    VictimRank claim = victim_rank_of_reserved(claimer);
    return fit_turn_compare(&claim, &own) > 0 ? claim : own;
}
