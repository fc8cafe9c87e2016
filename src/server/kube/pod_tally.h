/* pod_tally.h - the counts that a workload's status is made of, summed over members as Karmada
 * does. */
#ifndef BERTH_SERVER_KUBE_POD_TALLY_H
#define BERTH_SERVER_KUBE_POD_TALLY_H
#include "state/binding.h"

typedef struct {
    int64_t wanted;
    int64_t active, bound, ready, available, updated; /* as in PodCounts */
    int64_t terminating, succeeded;
} PodTally;

/* `only` is the member whose copy is meant, or NULL for all. */
PodTally tally_pod_set(const Binding *binding, const Cluster *only, unsigned set);
PodTally tally_pods(const Binding *binding, const Cluster *only);
void tally_add(PodTally *sum, PodTally more);

/* The same of a LeaderWorkerSet's groups. A group is ready, say, when all its pods are. */
PodTally tally_groups(const Binding *binding, const Cluster *only);
#endif
