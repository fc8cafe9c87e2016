/* pass.h - asking the cluster scheduler about a binding. A pass changes nothing. */
#ifndef BERTH_PROPAGATION_PASS_H
#define BERTH_PROPAGATION_PASS_H
#include "propagation/room.h"

/* One binding's question. It points into itself: do not copy it. */
typedef struct {
    Asker asker;
    ClusterRequest request;
    Estimator estimator;
    const Shape *requirements; /* as Karmada sees them, or NULL */
    const Shape *plain;        /* set if a summary can be asked about this shape alone */
    GArray *previous;          /* Assignment, or NULL */
    GPtrArray *evicting;       /* Cluster, or NULL */
    struct KnownCopies *known; /* by cluster id, once a pass of several sets is repeated */
    bool has_decided;
    Cluster *outgrown; /* the member in which what is indivisible lacks room to grow; or NULL */
    bool must_stay;    /* in that member */
    Assignment whole;  /* the answer for a binding that no policy places */
} Pass;

void pass_begin(Pass *pass, Engine *engine, const Binding *binding, SetFlavors flavors);
void pass_end(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_end)

ScheduleResult pass_decide(Pass *pass); /* may be repeated, as pods are lifted and put back */
/* Whether its placement still allows every cluster that it has reserved. */
bool pass_accepts(const Pass *pass, const Reservation *reservation);

bool binding_counts_room(const Binding *binding);
bool binding_is_promised_room(const Engine *engine, const Binding *binding); /* and exactly */
bool binding_chooses_regions(const Binding *binding); /* which are ranked by their room */
bool binding_may_preempt(const Engine *engine, const Binding *binding); /* for room */
Sym binding_uid(const Binding *binding); /* by which Karmada breaks ties; or NULL */
#endif
