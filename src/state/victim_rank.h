/* victim_rank.h - the order in which bindings give up their room: the lowest priority first, and
 * among equals the latest to start. A rank's first part is the priority. */
#ifndef BERTH_STATE_VICTIM_RANK_H
#define BERTH_STATE_VICTIM_RANK_H
#include "state/binding.h"
#include "util/fit_tree.h"

typedef FitTurn VictimRank;

/* The first parts of the ranks that lie outside the priorities. */
#define RANK_FREE INT64_MIN
#define RANK_VACATING (INT64_MIN + 1)
#define RANK_NEVER INT64_MAX

static inline Time victim_start_of(const Binding *binding)
{
    bool has_run = binding->status.started_at != NO_TIME && !binding->status.interrupted;
    return has_run ? binding->status.started_at : binding->schedule.placed_at;
}

static inline VictimRank victim_rank_at(const Binding *binding, Time start)
{
    const HeapKey *turn = &binding->spec.turn;
    return (VictimRank){{turn->priority, ~start, ~turn->time, ~(int64_t)turn->order}};
}

static inline VictimRank victim_rank_of_running(const Binding *binding)
{
    return victim_rank_at(binding, victim_start_of(binding));
}

static inline VictimRank victim_rank_of_reserved(const Binding *binding)
{
    return victim_rank_at(binding, NEVER);
}

VictimRank victim_rank_of_pod(const Pod *pod); /* at which a plan may have a bound pod's room */
#endif
