/* part_release.h - how the groups of a LeaderWorkerSet lose their quota, each by itself. */
#ifndef BERTH_ADMISSION_PART_RELEASE_H
#define BERTH_ADMISSION_PART_RELEASE_H
#include "state/options.h"

/* Appends the pods of the part's group that are in this state. */
void part_gather_pods(const QuotaJob *part, PodState state, GPtrArray *pods);

/* The victim's admitted parts that the claimer's reservation counts on, in a new array. */
GPtrArray *parts_claimed(const Binding *victim, const Binding *claimer);
bool parts_are_claimed(const Binding *victim, const Binding *claimer); /* with NULL, by anyone */

void parts_preempt(Engine *engine, Binding *victim, const Binding *claimer); /* those alone */
void parts_give_up(Engine *engine, Binding *binding); /* their pods are the caller's to stop */

/* Gives back the quota of the groups that have gone, or no longer are what was admitted. */
void parts_release_unused(Engine *engine, Binding *binding);
#endif
