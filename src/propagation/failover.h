/* failover.h - taking a binding off a member that has a NoExecute taint, has failed or has gone. It
 * follows Karmada's taint manager and its graceful eviction controller. */
#ifndef BERTH_PROPAGATION_FAILOVER_H
#define BERTH_PROPAGATION_FAILOVER_H
#include "state/options.h"

/* These two return whether replicas need a new place. The old pods run on until they have one, but
 * for `grace` at most; with NEVER they always do. */
bool failover_evict(Engine *engine, Binding *binding, Cluster *cluster, Time grace);
bool failover_evict_tainted(Engine *engine, Binding *binding);

/* These return whether an eviction has ended, so that it may go back to that member. */
bool failover_forget(Binding *binding, const Cluster *cluster);
bool failover_end_with_outage(Binding *binding, const Cluster *cluster); /* unless it is for ever */
/* Its ResourceBinding, which was `was` or absent, may have stopped suppressing them. */
bool failover_confirm_deletions(Engine *engine, Binding *binding, const ResourceBinding *was);
bool failover_end_tasks(Engine *engine, Binding *binding);

/* When what has this placement, which may be NULL, must leave the member; or NEVER. */
Time failover_toleration_ends(const Engine *engine, const Placement *placement,
                              const Cluster *cluster);
Time failover_next_time(const Engine *engine, const Binding *binding);
bool failover_bars_a_member_now(const Engine *engine, const Binding *binding); /* and not before */

/* The members that it is leaving, and those whose taint it has tolerated for as long as it may: it
 * would be evicted from them again at once, for ever. It must have a placement. NULL for none. */
GPtrArray *failover_barred(const Engine *engine, const Binding *binding);
#endif
