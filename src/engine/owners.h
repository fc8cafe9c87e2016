/* owners.h - how each kind of owner makes, removes and replaces its pods in one member. */
#ifndef BERTH_ENGINE_OWNERS_H
#define BERTH_ENGINE_OWNERS_H
#include "engine/state.h"

void owner_shrink(Engine *engine, Share *share);                /* to what the share wants */
void owner_grow(Engine *engine, Share *share, int32_t desired); /* and rolls out a new template */

void owner_follow_template(Engine *engine, Share *share); /* the member's copy has another */
/* Whether it is a DaemonSet's, on or for a node that the template no longer wants. */
bool owner_disowns_daemon(Engine *engine, const Pod *pod);
#endif
