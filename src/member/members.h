/* members.h - the members of the fleet: how they come, change, fail and go. */
#ifndef BERTH_ENGINE_MEMBERS_H
#define BERTH_ENGINE_MEMBERS_H
#include "state/state.h"

Member *members_find(const Engine *engine, Sym name); /* also one that is gone; or NULL */
Member *members_ensure(Engine *engine, Sym name);     /* a new one is gone until it joins */
void member_join(Engine *engine, Member *member);
void member_free(Member *member);

/* The only member, which is made if there is none and none is declared; NULL among several. */
Cluster *members_sole(Engine *engine);

static inline bool cluster_is_up(const Cluster *cluster)
{
    return !cluster->down && !cluster->gone;
}

/* Sets what follows from its Cluster object, which may be NULL, and from being down. */
void member_describe(Engine *engine, Member *member, const Object *object);
void member_changed(Engine *engine, Member *member, const Object *object);
void member_leave(Engine *engine, Member *member); /* with all that is in it */
void member_fail(Engine *engine, Member *member);
void member_recover(Engine *engine, Member *member);

void members_publish(Engine *engine);          /* hands the fleet to the cluster scheduler */
void members_refresh_catalogs(Engine *engine); /* and to each member's, the objects it consults */

/* Tells a summary-only member that its summary includes these replicas already. */
void member_presume(Member *member, const Shape *shape, int64_t replicas);
#endif
