/* budgets.h - how many more pods a PodDisruptionBudget lets go. */
#ifndef BERTH_MEMBER_BUDGETS_H
#define BERTH_MEMBER_BUDGETS_H
#include "state/state.h"

void budgets_find_covering(const Cluster *cluster, const Shape *shape, GPtrArray *budgets);
int32_t budget_allows(Engine *engine, const Cluster *cluster, const Object *budget);
const Object *budget_against_eviction(Engine *engine, const Pod *pod); /* or NULL */

void budgets_count_pod(Member *member, const Pod *pod, int change); /* in its present state */
void budgets_note_scaling(Member *member, const Work *work);
void budgets_forget_one(Member *member, const Object *budget); /* it no longer covers the same */
void budgets_forget(Member *member);

/* A budget that is loaded with a status is taken as given, and follows its pods from then on. */
void budgets_heed_statuses(Engine *engine);
#endif
