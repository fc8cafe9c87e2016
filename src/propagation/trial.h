/* trial.h - finding nodes in one member for all the pods of several sets.
 *
 * Where scheduler/node/packing.h applies, it decides whether they fit. Elsewhere the member's
 * scheduler is given the sets in their order and, if that fails, the scarcest first. */
#ifndef BERTH_PROPAGATION_TRIAL_H
#define BERTH_PROPAGATION_TRIAL_H
#include "scheduler/component.h"
#include "state/options.h"

bool trial_fits(Engine *engine, Cluster *cluster, Components components);

/* Binds reserved room for them, and appends it set by set; the caller unbinds and frees it. False,
 * with nothing appended, if they do not fit. A summary-only member takes any. */
bool trial_reserve(Engine *engine, Cluster *cluster, Components components, GPtrArray *room);

/* Fills the member's `planned`, unless its scheduler will find the nodes by itself. */
void trial_plan_nodes(Engine *engine, Cluster *cluster, Components components);

int32_t trial_count_copies(Engine *engine, Cluster *cluster, Components copy, int32_t enough);
/* By the sum of their requests, against what the member's bound pods leave. */
int32_t trial_copies_at_most(const Cluster *cluster, Components copy);
#endif
