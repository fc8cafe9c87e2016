/* misfit.h - which pod set keeps a binding out of a member, and why. */
#ifndef BERTH_EXPLAIN_MISFIT_H
#define BERTH_EXPLAIN_MISFIT_H
#include "explain/explain.h"
#include "explain/messages.h"

/* Of these pods, for which the member has too little room. It blames the first set that lacks room
 * by itself, or else the first that lacks it beside those before it. */
Misfit misfit_of(const Asker *asker, Cluster *cluster, Components pods, Detail detail,
                 Arena *arena);

/* The same for all the pods of a new copy. */
Misfit misfit_of_copy(const Asker *asker, Cluster *cluster, Detail detail, Arena *arena);

/* The same for one more lot of these pods, after the `lots` that fit. */
Misfit misfit_of_next(const Asker *asker, Cluster *cluster, Components lot, int32_t lots,
                      Arena *arena);

/* "cluster east has room for 2 of 4 pods of set worker: 3 Insufficient cpu" */
const char *misfit_message(const Asker *asker, Assignment assignment, Detail detail, Arena *arena);

/* The message of a pass that has failed, which says only that there are too few replicas, and then
 * what keeps an indivisible binding out of the first few members. */
const char *misfits_message(const Asker *asker, ClusterExplanation pass, Arena *arena);
#endif
