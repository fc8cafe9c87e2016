/* existing_pods.h - an index of the shapes of bound pods, by label, affinity term and host port.
 *
 * It finds the existing pods that may matter to an incoming pod without a scan. An answer may
 * include shapes that do not match. */
#ifndef BERTH_SCHEDULER_NODE_EXISTING_PODS_H
#define BERTH_SCHEDULER_NODE_EXISTING_PODS_H
#include "model/node_table.h"

typedef struct ExistingPodIndex ExistingPodIndex;

ExistingPodIndex *existing_pod_index_new(NodeTable *table);
void existing_pod_index_free(ExistingPodIndex *index); /* accepts NULL */

/* Whether an existing pod has an affinity term that may select these labels. */
bool existing_pods_may_select(ExistingPodIndex *index, Labels labels);

/* A search collects shapes that have bound pods, each once. */
void existing_pods_start_search(ExistingPodIndex *index);
void existing_pods_gather_selected(ExistingPodIndex *index, const Selector *selector);
void existing_pods_gather_selecting(ExistingPodIndex *index,
                                    Labels labels); /* by an affinity term */
void existing_pods_gather_using(ExistingPodIndex *index, HostPorts ports);
const GPtrArray *existing_pods_gathered(const ExistingPodIndex *index); /* Resident */
#endif
