/* component.h - pods that must all have room in one member, by pod set: Karmada's Components. */
#ifndef BERTH_SCHEDULER_COMPONENT_H
#define BERTH_SCHEDULER_COMPONENT_H
#include "model/cluster.h"

typedef struct {
    const Shape *shape;
    int32_t count; /* may be 0 */
} Component;
typedef LIST(Component) Components; /* at most MOST_POD_SETS */

/* How many of them have pods. */
static inline size_t components_with_pods(Components components)
{
    size_t count = 0;
    FOR_EACH (component, components)
        count += component->count > 0;
    return count;
}
#endif
