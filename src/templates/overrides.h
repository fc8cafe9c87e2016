/* overrides.h - a workload as one member gets it. */
#ifndef BERTH_TEMPLATES_OVERRIDES_H
#define BERTH_TEMPLATES_OVERRIDES_H
#include "manifest/fields/context.h"
#include "model/cluster.h"

/* 0 if the policy does not select the workload; else the higher, the more specific it is. */
int override_policy_rank(const Object *policy, const Object *workload);

typedef struct {
    const Object *object; /* the workload itself if no policy applies, or one fails */
    Sym failure;          /* why the member can be sent nothing; or NULL */
} Overridden;

/* It follows Karmada's ApplyOverridePolicies, over policies of both kinds. A failure is warned of.
 */
Overridden overrides_apply(Decoder *decoder, ObjectList policies, const Object *workload,
                           const Cluster *cluster);

/* Sets a bit for each rule that targets the member, which is all that a copy depends on. False if
 * there are too many. */
bool overrides_rules_in(ObjectList policies, const Cluster *cluster, uint64_t *rules);

/* Whether one of them sets the number of replicas, whatever the division gave the member. */
bool overrides_set_replicas(ObjectList policies, const Object *workload, const Cluster *cluster);
#endif
