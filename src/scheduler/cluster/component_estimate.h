/* component_estimate.h - how many copies of several pod sets fit in a member, as Karmada's
 * MaxAvailableComponentSets counts them. */
#ifndef BERTH_SCHEDULER_CLUSTER_COMPONENT_ESTIMATE_H
#define BERTH_SCHEDULER_CLUSTER_COMPONENT_ESTIMATE_H
#include "scheduler/component.h"

/* By the sum of their requests, against the member's totals. */
int32_t components_by_totals(const Cluster *cluster, Components components);

/* Whether one copy fits if each pod, set by set, takes the first node that has room for it. The
 * nodes are the member's own, or those that its resource models stand for. A member that has none
 * of that kind does not object. */
bool components_fit_nodes(Cluster *cluster, Components components);
bool components_fit_grades(Cluster *cluster, Components components);

/* For a summary-only member, as estimate_summary() counts. */
int32_t components_by_summary(Cluster *cluster, Components components);
#endif
