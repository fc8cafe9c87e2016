/* schedule.h - a binding's Schedule: when it needs a pass, and taking the result of one. */
#ifndef BERTH_PROPAGATION_SCHEDULE_H
#define BERTH_PROPAGATION_SCHEDULE_H
#include "scheduler/cluster/scheduler.h"
#include "state/options.h"

/* Where it goes when no policy says; NULL if nowhere. */
Cluster *binding_own_cluster(Engine *engine, const Binding *binding);
bool binding_must_leave_a_member(const Binding *binding); /* whose Cluster is being deleted */

void schedule_make_due(Binding *binding, Due due); /* a fresh pass that is due stays so */
void schedule_set_replicas(Binding *binding, int32_t replicas);
/* Lowers them to what is left to do, unless fixed weights would then move pods that run. */
void schedule_ask_for_rest(Binding *binding);

/* Gives the binding these clusters, and dispatches it. */
void schedule_assign(Engine *engine, Binding *binding, Assignments assignments, Sym affinity_name,
                     bool room_is_counted);
void schedule_clear_targets(Engine *engine, Binding *binding);
void schedule_unassign(Work *work);
void schedule_add_eviction_task(Binding *binding, GracefulEvictionTask eviction);

/* These end a tentative schedule: it stands, it awaits a pass, or that pass has failed. */
void schedule_confirm(Engine *engine, Binding *binding);
void schedule_reconsider(Engine *engine, Binding *binding);
void schedule_abandon(Engine *engine, Binding *binding);

/* It has been stopped or has ended, and its works have been withdrawn. */
void schedule_release(Binding *binding, bool keeps_clusters);

/* It was loaded with pods, or with a ResourceBinding's earlier decision. */
void schedule_take_targets(Engine *engine, Binding *binding);
void schedule_take_as_given(Engine *engine, Binding *binding, Time active_since);

/* For a Duplicated binding: see amendment.h. `gained` is by name. */
void schedule_amend(Engine *engine, Binding *binding, Assignments gained, ClusterList lost);
/* Its next pass must look at that member, even if that has not changed. */
void schedule_review_member(Engine *engine, const Binding *binding, const Cluster *cluster);
#endif
