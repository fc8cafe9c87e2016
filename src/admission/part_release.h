/* part_release.h - how the groups of a LeaderWorkerSet lose their quota, each by itself. */
#ifndef BERTH_ADMISSION_PART_RELEASE_H
#define BERTH_ADMISSION_PART_RELEASE_H
#include "state/options.h"

/* Whether the pod's group is one that the reservation of this binding counts on. */
bool pod_is_in_claimed_part(const Pod *pod, const Binding *claimer);
int32_t parts_claimed(const Binding *victim, const Binding *claimer); /* with NULL, by anyone */

void parts_preempt(Engine *engine, Binding *victim, const Binding *claimer); /* those alone */
void parts_give_up(Engine *engine, Binding *binding); /* their pods are the caller's to stop */

/* Gives back the quota of the groups that have gone, or no longer are what was admitted. */
void parts_release_unused(Engine *engine, Binding *binding);
#endif
