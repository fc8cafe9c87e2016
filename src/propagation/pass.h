/* placing.h - asking the cluster scheduler about a binding, and carrying out its answer. */
#ifndef BERTH_ENGINE_PLACING_H
#define BERTH_ENGINE_PLACING_H
#include "state/state.h"

/* One binding's question. It points into itself: do not copy it. */
typedef struct {
    Engine *engine;
    Binding *binding;
    ClusterRequest request;
    Estimator estimator;
    const Shape *requirements; /* as Karmada sees them, or NULL */
    GArray *previous;          /* Assignment, or NULL */
    GPtrArray *evicting;       /* Cluster, or NULL */
    Assignment whole;          /* the answer for a binding that no policy places */
} Pass;

void pass_begin(Pass *pass, Engine *engine, Binding *binding);
void pass_end(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_end)

ClusterDecision pass_decide(Pass *pass); /* may be repeated */

/* Whether its placement still allows every cluster that it has reserved. */
bool pass_accepts(const Pass *pass, const Reservation *reservation);

bool placing_counts_room(const Binding *binding);
bool placing_promises_room(const Engine *engine,
                           const Binding *binding);   /* and counts it exactly */
bool placing_chooses_regions(const Binding *binding); /* which are ranked by their room */
bool placing_may_preempt(const Engine *engine, const Binding *binding); /* for room */

/* How many more of its pods would get a node there; see node_scheduler_room(). */
int32_t placing_exact_room(Engine *engine, Binding *binding, Cluster *cluster, int32_t enough);
/* How many of the assignment's pods have yet to get a node. */
int32_t placing_need(const Binding *binding, const Assignment *assignment);
/* The first assignment whose pods would not all get a node; or NULL. */
const Assignment *placing_first_misfit(Engine *engine, Binding *binding, Assignments assignments);

/* Gives the binding these clusters, and makes its pods. */
void placing_deliver(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                     bool room_is_counted);
void placing_fail(Engine *engine, Binding *binding, Pass *pass, PassOutcome outcome);

Demand placing_demand(Engine *engine, Binding *binding);
WaitsFor placing_waits_for(Engine *engine, Binding *binding);
#endif
