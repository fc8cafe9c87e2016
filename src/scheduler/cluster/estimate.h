/* estimate.h - Karmada's general and accurate estimators: how many more replicas fit in a
 * member. */
#ifndef BERTH_SCHEDULER_CLUSTER_ESTIMATE_H
#define BERTH_SCHEDULER_CLUSTER_ESTIMATE_H
#include "model/cluster.h"

/* These follow GeneralEstimator.MaxAvailableReplicas and the estimator server's EstimateReplicas.
 * `shape` is NULL for a binding without replicaRequirements. A member with nodes is summed up from
 * them. One without has its resourceSummary, less what has been sent to it. */
int32_t estimate_general(Cluster *cluster, const Shape *shape);
int32_t estimate_accurate(Cluster *cluster, const Shape *shape);

/* The estimate for a summary-only member. It is the general one, but uses the plain summary if the
 * resource models lack a resource that the shape requests. */
int32_t estimate_summary(Cluster *cluster, const Shape *shape);

/* No less than any of them gives for this summary request, or for a larger one. */
int32_t estimate_at_most(const Cluster *cluster, Amounts request);

/* What the general estimator goes by. */
enum { PODS_PER_GRADED_NODE = 110 };
int64_t estimate_allocatable(const Cluster *cluster, Sym resource);
int64_t estimate_unused(const Cluster *cluster, Sym resource); /* of its total; may be negative */
bool estimate_has_models(const Cluster *cluster);
int64_t estimate_nodes_of_grade(Cluster *cluster, const Grade *grade);

bool node_claim_matches(const NodeRules *claim, const Node *node); /* as the server sees it */

/* Whether the general estimator gives 0 because the resource models lack `*resource`. */
bool estimate_models_lack(const Cluster *cluster, const Shape *shape, Sym *resource);

/* Returns a member's Total for each resource that it has or uses, sorted by name. Those of a
 * summary-only member include its resourceSummary. */
GArray *cluster_usage(const Cluster *cluster);
#endif
