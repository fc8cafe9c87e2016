/* plan.h - finding nodes for every replica, and the fewest and cheapest victims that this needs.
 *
 * A search is a transaction on the members: pods are lifted off their nodes and put back, so the
 * schedulers answer as they would if those pods were gone. It leaves everything as it found it. */
#ifndef BERTH_ADMISSION_PLAN_H
#define BERTH_ADMISSION_PLAN_H
#include "propagation/pass.h"

typedef struct {
    QuotaJob *job;           /* under which it asks, or NULL */
    const QuotaOffer *offer; /* with a job */
    Assignments reserved;    /* it stays within these clusters, as when a plan is redone */
    bool is_redone;
    bool needs_nodes; /* also if its placement counts no room */
} PlanTerms;

typedef struct {
    GArray *assignments;
    Sym affinity_name;
    GPtrArray *room;         /* Pod: POD_RESERVED, with its node, and not yet bound */
    GPtrArray *victims;      /* Binding */
    GPtrArray *shrunk;       /* Binding: loses the groups that are in `quota_claims` */
    GPtrArray *displaced;    /* Binding: loses its reservation */
    GPtrArray *vacating;     /* Pod: terminating already */
    GPtrArray *quota_claims; /* QuotaJob: of the victims and the vacating, in its cohort */
} Plan;

/* Whether its checks start only once every replica has a node in sight. As in Kueue, those of a
 * ClusterQueue do not ask for that. */
bool plan_checks_need_nodes(const Engine *engine, const Binding *binding, bool queue_has_checks);

/* PASS_PLACED if there is a plan. Either way, clear it. */
PassOutcome plan_make(Plan *plan, Binding *binding, Pass *pass, const PlanTerms *terms);
void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)
#endif
