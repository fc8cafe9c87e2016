/* victims.h - choosing whom a plan needs gone. Their pods are lifted off the nodes until it is
 * freed. */
#ifndef BERTH_ADMISSION_VICTIMS_H
#define BERTH_ADMISSION_VICTIMS_H
#include "admission/plan.h"

typedef struct Victims Victims;

/* `fits` says whether the binding fits the members as they stand. `job` may be NULL. */
Victims *victims_new(const Asker *asker, QuotaJob *job, bool (*fits)(void *), void *context);
void victims_free(Victims *victims);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Victims, victims_free)

bool victims_take_offer(Victims *victims, const QuotaOffer *offer); /* false if they may not go */

/* False if no victims would do. Room that is being vacated counts for a binding that has someone
 * to evict, or to have evicted, or that has been promised room before. */
bool victims_make_room(Victims *victims, bool was_promised);

void victims_list(const Victims *victims, Plan *plan);
#endif
