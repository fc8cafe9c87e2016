/* bottleneck.h - the one need by which a binding of several pod sets waits.
 *
 * For any request, there must be room for as many pods of it as ask for at least that much. So the
 * binding has many needs, and cannot fit while one of them is unmet. It waits by the one that is
 * furthest from being met. If it is woken and still fails, it waits by whichever is furthest then.
 */
#ifndef BERTH_PROPAGATION_BOTTLENECK_H
#define BERTH_PROPAGATION_BOTTLENECK_H
#include "propagation/prospect.h"

/* For a binding of any kind that is queued for a pass: as prospect_key_of_set(). */
const ProspectKey *bottleneck_of(Engine *engine, const Binding *binding, FitPoint *need);
/* The same for one of several sets in a long queue, but NULL if all its needs may be met. */
const ProspectKey *bottleneck_unmet(Engine *engine, const Binding *binding, FitPoint *need);

/* For one that must wait by a single set, and cannot change it: the hardest to find room for. */
unsigned bottleneck_likely_set(const Asker *asker);
#endif
