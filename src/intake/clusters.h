/* clusters.h - a member fails, recovers or leaves, and the bindings in it follow. */
#ifndef BERTH_INTAKE_CLUSTERS_H
#define BERTH_INTAKE_CLUSTERS_H
#include "state/state.h"

void member_fail(Engine *engine, Member *member);
void member_recover(Engine *engine, Member *member);
void member_leave(Engine *engine, Member *member); /* with all that is in it */
#endif
