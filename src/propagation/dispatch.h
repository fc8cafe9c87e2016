/* templates.h - which pod template each member has. A member keeps its earlier one while dispatch
 * is paused, while a larger one waits to be admitted, and while the binding is leaving it. */
#ifndef BERTH_ENGINE_TEMPLATES_H
#define BERTH_ENGINE_TEMPLATES_H
#include "state/state.h"

void templates_remember(Engine *engine, Binding *binding); /* before its template changes */
void templates_follow(Engine *engine, Work *work);         /* after the member's copy has */
void templates_deliver(Engine *engine, Binding *binding);  /* to the members that may now have it */

const Shape *templates_earlier(const Work *work); /* NULL if the member has the present one */
const Shape *templates_shape(Engine *engine, const Work *work); /* of the one that it has */
bool templates_is_outdated(Engine *engine, const Work *work, const Shape *shape);

/* Whether the member has the present one, and may roll it out now. */
bool templates_may_roll(const Work *work);

static inline bool templates_roll_by(const Work *work, UpdateStrategy strategy)
{
    const Binding *binding = work->binding;
    return binding->rolling && binding_workload(binding)->strategy == (int32_t)strategy &&
           templates_may_roll(work);
}

bool daemon_belongs_on(const Shape *shape, const Node *node, unsigned taint_effects);
/* Whether it is a DaemonSet's, on or for a node that the member's template no longer wants. */
bool daemon_is_astray(Engine *engine, const Pod *pod);
#endif
