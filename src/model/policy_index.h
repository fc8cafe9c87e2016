/* policy_index.h - the propagation or override policies that may select a workload. Fleets often
 * have a policy for each workload, and gain them one by one. */
#ifndef BERTH_MODEL_POLICY_INDEX_H
#define BERTH_MODEL_POLICY_INDEX_H
#include "model/karmada.h"
#include "model/label_files.h"

typedef struct {
    GPtrArray *all;  /* Object */
    GPtrArray *gone; /* by the last change; a changed policy's old version is among them */
    GPtrArray *come; /* likewise */
    LabelFiles *files;
    GPtrArray *found;
} PolicyIndex;

void policy_index_init(PolicyIndex *index);
void policy_index_clear(PolicyIndex *index);

/* It is quick if the list begins and ends as it did before. */
void policy_index_follow(PolicyIndex *index, ObjectList policies);

/* All that select the workload and perhaps others, in no order. Good until the next call. */
ObjectList policy_index_find(const PolicyIndex *index, const Object *workload);

/* False only if the last change cannot bear on the workload. */
bool policy_index_change_affects(const PolicyIndex *index, const Object *workload);
#endif
