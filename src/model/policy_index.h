/* policy_index.h - the propagation or override policies that may select a workload, and the
 * workloads that a policy may select. Fleets often have a policy for each workload, and gain them
 * one by one. */
#ifndef BERTH_MODEL_POLICY_INDEX_H
#define BERTH_MODEL_POLICY_INDEX_H
#include "model/karmada.h"
#include "model/label_files.h"

typedef struct {
    GPtrArray *all;     /* Object, in no order */
    GHashTable *places; /* in `all` */
    LabelFiles *files;
    GPtrArray *found;
} PolicyIndex;

void policy_index_init(PolicyIndex *index);
void policy_index_clear(PolicyIndex *index);

void policy_index_add(PolicyIndex *index, const Object *policy);
void policy_index_remove(PolicyIndex *index, const Object *policy);

/* All that select the workload and perhaps others, in no order. Good until the next call. */
ObjectList policy_index_find(const PolicyIndex *index, const Object *workload);

/* Appends those that have the override policy among their dependentOverrides. */
void policy_index_gather_awaiting(const PolicyIndex *index, const Object *override,
                                  GPtrArray *found);

/* The other way round, in files of the caller's: an item stands for a workload. The policy's
 * items, and perhaps others, are appended, some more than once. */
void policy_file_workload(LabelFiles *files, const Object *workload, const void *item);
void policy_gather_workloads(const LabelFiles *files, const Object *policy, GPtrArray *found);

bool policy_selects(const Object *policy, const Object *workload); /* even as it is deleted */

static inline bool kind_is_override(Kind kind)
{
    return kind == KIND_OVERRIDE_POLICY || kind == KIND_CLUSTER_OVERRIDE_POLICY;
}

static inline bool kind_is_policy(Kind kind)
{
    return kind == KIND_PROPAGATION_POLICY || kind == KIND_CLUSTER_PROPAGATION_POLICY ||
           kind_is_override(kind);
}

/* A PropagationPolicy waits for OverridePolicies of its namespace, a cluster-wide one for its like.
 */
static inline Kind policy_awaited_kind(const Object *policy)
{
    return policy->ns ? KIND_OVERRIDE_POLICY : KIND_CLUSTER_OVERRIDE_POLICY;
}
#endif
