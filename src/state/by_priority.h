/* by_priority.h - the bindings that hold or reserve room, by priority: whom a preemptor looks at.
 */
#ifndef BERTH_STATE_BY_PRIORITY_H
#define BERTH_STATE_BY_PRIORITY_H
#include "state/binding.h"

typedef struct {
    int32_t priority;
    Links bindings; /* by `at_priority`; never empty */
} PriorityLevel;

typedef GArray ByPriority; /* PriorityLevel, the lowest first */

ByPriority *by_priority_new(void);
/* A binding's priority must not change while it is listed. */
void by_priority_set(ByPriority *by_priority, Binding *binding, bool has_room);

static inline void by_priority_follow(ByPriority *by_priority, Binding *binding)
{
    bool has_room = binding->counts.bound > 0 || binding->counts.terminating > 0 ||
                    binding->admission.reservation;
    by_priority_set(by_priority, binding, has_room);
}

bool by_priority_has_below(const ByPriority *by_priority, int64_t priority);
guint by_priority_count_below(const ByPriority *by_priority, int64_t priority); /* levels */
#endif
