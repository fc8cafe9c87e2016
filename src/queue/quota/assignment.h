/* assignment.h - what the files that choose flavors share.
 *
 * Each pod set gets one flavor from each resource group that it asks for. Such a pair of a group
 * and a set is a slot, and an array by slot has all the sets of the first group first. */
#ifndef BERTH_QUEUE_QUOTA_ASSIGNMENT_H
#define BERTH_QUEUE_QUOTA_ASSIGNMENT_H
#include "queue/quota/cache.h"

/* A slot: what one pod set asks of one resource group. */
typedef struct {
    const QuotaJob *job;
    size_t set;
    const ResourceGroup *group;
} GroupRequest;

static inline size_t slot_count(const QuotaJob *job)
{
    return job->state->queue->spec->groups.count * job->sets.count;
}

static inline size_t slot_of(const GroupRequest *request)
{
    const QuotaJob *job = request->job;
    return (size_t)(request->group - job->state->queue->spec->groups.at) * job->sets.count +
           request->set;
}

static inline GroupRequest slot_request(const QuotaJob *job, size_t slot)
{
    return (GroupRequest){job, slot % job->sets.count,
                          &job->state->queue->spec->groups.at[slot / job->sets.count]};
}

static inline FlavorMask flavor_bit(size_t index)
{
    return (FlavorMask)1 << index;
}

static inline Sym first_flavor(const ResourceGroup *group, FlavorMask flavors) /* of at least one */
{
    return group->flavors.at[__builtin_ctzll(flavors)].flavor;
}

static inline int64_t pods_of_set(const QuotaSet *set) /* at least 1 */
{
    int64_t pods = amounts_get(set->request, SYM_PODS);
    return MAX(pods, 1);
}

/* What a set of equal pods asks for with only so many of them; 0 stands for all. */
static inline int64_t amount_for_count(const QuotaSet *set, int64_t amount, int32_t count)
{
    return count ? amount / pods_of_set(set) * count : amount;
}

/* flavor_rules.c */
bool queue_covers(const QuotaNode *queue, const QuotaSet *set, GString *why);
bool group_is_requested(const ResourceGroup *group, const QuotaSet *set);
/* Whether the set's own rules, and its required flavors, let it have the flavor at this index. */
bool flavor_is_open(const Quota *quota, const GroupRequest *request, size_t index, GString *why);
FlavorMask open_flavors(const Quota *quota, const GroupRequest *request);
bool flavors_conflict(const Quota *quota, Sym a, Sym b);

typedef struct {
    Quota *quota;
    const QuotaJob *job;
    Arena *arena;
    const FlavorMask *closed; /* by slot, the flavors that are treated as not listed; or NULL */
    const FlavorMask *walked; /* those that earlier steps of the walk have passed; or NULL */
    int32_t count;            /* of pods, if not all */
    GString *why;             /* gets what is lacking; or NULL */
} AssignmentTerms;

/* flavor_assigner.c: follows FlavorAssigner.Assign, and then finds the targets. */
FlavorAssignment assign_once(const AssignmentTerms *terms);
#endif
