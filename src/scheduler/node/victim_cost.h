/* victim_cost.h - which pods DefaultPreemption may evict, and what it takes their eviction to cost.
 */
#ifndef BERTH_SCHEDULER_NODE_VICTIM_COST_H
#define BERTH_SCHEDULER_NODE_VICTIM_COST_H
#include "scheduler/node/scheduler.h"

/* The criteria of pickOneNodeForPreemption, in order. Zeroed, it has no victims yet. */
typedef struct {
    int32_t violations; /* of disruption budgets */
    int32_t top_priority;
    int64_t priority_sum;
    int64_t count;
    Time top_started; /* of the oldest among those of the top priority; later is cheaper */
} VictimCost;

#define COST_IMPOSSIBLE ((VictimCost){.violations = INT32_MAX})

/* Negative if `a` is cheaper. */
static inline int victim_cost_compare(const VictimCost *a, const VictimCost *b)
{
    if (a->violations != b->violations)
        return a->violations < b->violations ? -1 : 1;
    if (a->top_priority != b->top_priority)
        return a->top_priority < b->top_priority ? -1 : 1;
    if (a->priority_sum != b->priority_sum)
        return a->priority_sum < b->priority_sum ? -1 : 1;
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->top_started < b->top_started) - (a->top_started > b->top_started);
}

typedef struct {
    int64_t priority; /* wide enough to leave no padding */
    Time started;
} Importance;

static inline Importance importance_of(const Pod *pod)
{
    return (Importance){pod->shape->priority, pod->started == NO_TIME ? NEVER : pod->started};
}

/* Follows MoreImportantPod. */
static inline bool is_more_important(Importance a, Importance b)
{
    return a.priority != b.priority ? a.priority > b.priority : a.started < b.started;
}

static inline void victim_cost_add(VictimCost *cost, Importance victim, int64_t count)
{
    if (cost->count == 0 ||
        is_more_important(victim, (Importance){cost->top_priority, cost->top_started})) {
        cost->top_priority = (int32_t)victim.priority;
        cost->top_started = victim.started;
    }
    cost->priority_sum += count * (victim.priority - INT32_MIN);
    cost->count += count;
}

/* By a pod of a higher priority. */
static inline bool pod_is_preemptible(const Pod *pod)
{
    return pod->state != POD_RESERVED && !(pod->reservation && pod->node->reserved > 0);
}

static inline bool pod_is_victim_for(const Pod *pod, int32_t priority)
{
    return pod->shape->priority < priority && pod_is_preemptible(pod);
}

void sort_most_important_first(GPtrArray *pods);

/* A PodDisruptionBudget, as filterPodsWithPDBViolation uses it up. */
typedef struct {
    const Object *budget;
    int32_t allowed, taken;
    uint64_t search, visit; /* that those two belong to */
} BudgetUse;

/* A pod takes this many of a budget's disruptions, with the more important pods of its node. */
typedef struct {
    BudgetUse *use;
    int32_t taken;
} Disruption;

typedef struct {
    const Cluster *cluster;
    const NodeSchedulerOptions *options;
    GHashTable *uses; /* by budget */
    GPtrArray *found; /* scratch */
    uint64_t search;  /* the caller raises it when what budgets allow may have changed */
    uint64_t visit;   /* and this for each node */
} Disruptions;

Disruptions *disruptions_new(const Cluster *cluster, const NodeSchedulerOptions *options);
void disruptions_free(Disruptions *disruptions); /* accepts NULL */

/* Appends a Disruption for each budget of the node's next pod. */
void disruptions_take(Disruptions *disruptions, const Shape *shape, GArray *taken);

/* Whether any of those from `first` to before `end` is more than its budget allows. */
static inline bool disruptions_violate(const Disruptions *disruptions, const GArray *taken,
                                       guint first, guint end)
{
    const NodeSchedulerOptions *options = disruptions->options;
    for (guint i = first; i < end; i++) {
        const Disruption *each = &g_array_index(taken, Disruption, i);
        BudgetUse *use = each->use;
        if (use->search != disruptions->search)
            use->allowed =
                options->disruptions_allowed(disruptions->cluster, use->budget, options->context);
        use->search = disruptions->search;
        if (each->taken > use->allowed)
            return true;
    }
    return false;
}
#endif
