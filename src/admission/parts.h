/* parts.h - a LeaderWorkerSet in a queue, whose groups each get and lose their quota by themselves.
 *
 * Its groups are alike, so it asks for one at a time. A reservation that has to wait takes in the
 * further groups that can have the same flavors, so that they wait together. */
#ifndef BERTH_ADMISSION_PARTS_H
#define BERTH_ADMISSION_PARTS_H
#include "state/options.h"

/* Whether its groups are admitted one by one. They are not if their size depends on its members. */
bool parts_suit(Engine *engine, const Binding *binding);
/* Whether it goes in parts, which it begins to do if it has no pod admitted yet. */
bool parts_begin(Engine *engine, Binding *binding);
void parts_ensure(Binding *binding);
void parts_end(Engine *engine, Binding *binding); /* gives back all their quota */
void parts_put(Binding *binding, QuotaJob *job);  /* it holds quota for the group `part` */
void parts_drop(Engine *engine, Binding *binding, QuotaJob *job);

/* The groups that have no quota, and no evicted pods left either. */
int32_t parts_to_ask_for(const Binding *binding);
bool parts_are_lacking(const Binding *binding);
bool parts_differ_in_flavors(const Binding *binding);

QuotaJob *parts_job_new(Engine *engine, Binding *binding); /* for one more group */
bool parts_request_is_stale(Engine *engine, const Binding *binding);

/* These two are for a reservation that claims nobody. */
int32_t parts_most_with_quota(Engine *engine, Binding *binding, bool may_evict);
void parts_reserve(Engine *engine, Binding *binding, int32_t groups);

void parts_admit(Engine *engine, Binding *binding); /* those that it has reserved */
/* Charges the groups that were loaded with nodes. Returns why one got no quota, or NULL. */
const char *parts_take_as_given(Engine *engine, Binding *binding, Arena *arena);
void parts_follow_priority(Engine *engine, Binding *binding);
void parts_count_grant(Engine *engine, Binding *binding); /* after `admitted` has changed */
#endif
