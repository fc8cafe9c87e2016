/* failover.h - taking a binding off a member that has a NoExecute taint, has failed or has gone. */
#ifndef BERTH_ENGINE_FAILOVER_H
#define BERTH_ENGINE_FAILOVER_H
#include "state/state.h"

#define EVICTION_TIMEOUT (10 * MINUTE)

/* Its replicas there need a new place. With `gracefully` the old pods run on until they have one.
 */
void failover_evict(Engine *engine, Binding *binding, Cluster *cluster, bool gracefully);
void failover_add_task(Binding *binding, GracefulEvictionTask eviction);
void failover_forget(Engine *engine, Binding *binding, const Cluster *cluster); /* it may go back */

bool failover_lingers(const Binding *binding, const Cluster *cluster);

void failover_review(Engine *engine, Binding *binding); /* evicts, and ends evictions, as is due */
Time failover_next_time(const Engine *engine, const Binding *binding);

/* The members that it is leaving, and those whose taint it has tolerated for as long as it may: it
 * would be evicted from them again at once, for ever. It must have a placement. NULL for none. */
GPtrArray *failover_barred(const Engine *engine, const Binding *binding);
#endif
