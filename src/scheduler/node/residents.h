/* residents.h - finds the resident shapes that may concern a pod without looking at them all.
 * Every answer may include shapes that do not match. */
#ifndef BERTH_SCHEDULER_NODE_RESIDENTS_H
#define BERTH_SCHEDULER_NODE_RESIDENTS_H
#include "model/node_table.h"

typedef struct ResidentIndex ResidentIndex;

ResidentIndex *resident_index_new(NodeTable *table);
void resident_index_free(ResidentIndex *index); /* accepts NULL */

/* Whether some resident has a pod affinity term that may select these labels. */
bool residents_may_select(ResidentIndex *index, Labels labels);

/* A search gathers residents that have bound pods, each once. */
void residents_start_search(ResidentIndex *index);
void residents_gather_selected(ResidentIndex *index, const Selector *selector);
void residents_gather_selecting(ResidentIndex *index, Labels labels); /* by an affinity term */
void residents_gather_using(ResidentIndex *index, HostPorts ports);
const GPtrArray *residents_gathered(const ResidentIndex *index); /* Resident */
#endif
