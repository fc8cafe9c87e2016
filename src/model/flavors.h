/* flavors.h - the ResourceFlavors that a workload's pod sets have been assigned. */
#ifndef BERTH_MODEL_FLAVORS_H
#define BERTH_MODEL_FLAVORS_H
#include "model/labels.h"

/* By pod set, from resource to flavor. It is in the pool, and leaves out the last sets if they have
 * none, so equal assignments have one address. */
typedef LIST(Labels) SetFlavors;

static inline Labels flavors_of_set(SetFlavors flavors, size_t set)
{
    return set < flavors.count ? flavors.at[set] : (Labels){0};
}

SetFlavors flavors_share(Pool *pool, const Labels *by_set, size_t count);

bool flavors_include(SetFlavors flavors, Sym flavor);
#endif
