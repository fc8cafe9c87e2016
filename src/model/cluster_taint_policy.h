/* cluster_taint_policy.h - the spec of a ClusterTaintPolicy. */
#ifndef BERTH_MODEL_CLUSTER_TAINT_POLICY_H
#define BERTH_MODEL_CLUSTER_TAINT_POLICY_H
#include "model/placement_rules.h"

BEGIN_SHARED
typedef struct {
    Sym type;
    Syms statuses;
    int64_t is_negated; /* NotIn */
} MatchCondition;
typedef LIST(MatchCondition) MatchConditions; /* all must match, and none never do */

typedef struct {
    const ClusterAffinity *targets; /* NULL: every cluster */
    MatchConditions add_on, remove_on;
    Taints taints;
} ClusterTaintPolicy;
END_SHARED
#endif
