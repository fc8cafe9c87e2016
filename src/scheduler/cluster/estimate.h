/* estimate.h - Karmada's two ways to count how many more replicas fit in a member. */
#ifndef BERTH_SCHEDULER_CLUSTER_ESTIMATE_H
#define BERTH_SCHEDULER_CLUSTER_ESTIMATE_H
#include "model/cluster.h"

/* `shape` is NULL for a binding without replicaRequirements. A member with nodes is summed up from
 * them; one without has its resourceSummary, less what has been sent to it. */
int32_t estimate_general(Cluster *cluster, const Shape *shape);
int32_t estimate_accurate(Cluster *cluster, const Shape *shape);

/* The best that can be said of a summary-only member: General, but by the plain summary where the
 * resource models lack something that the shape asks for. */
int32_t estimate_summary(Cluster *cluster, const Shape *shape);

/* Whether General counts by resource models that lack a resource of the shape, and so gives 0. */
bool estimate_models_lack(const Cluster *cluster, const Shape *shape, Sym *resource);

/* What a member has and uses, by resource name: Total. A summary-only member's include the figures
 * of its resourceSummary. Resources with neither are left out. */
GArray *cluster_usage(const Cluster *cluster);
#endif
