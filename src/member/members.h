/* members.h - the members of the fleet: how they come, change, fail and go. */
#ifndef BERTH_MEMBER_MEMBERS_H
#define BERTH_MEMBER_MEMBERS_H
#include "state/state.h"

Member *members_find(const Engine *engine, Sym name); /* also one that is gone; or NULL */
Member *members_ensure(Engine *engine, Sym name);     /* a new one is gone until it joins */
void member_join(Engine *engine, Member *member);
void member_free(Member *member);

/* The only member, which is made if there is none and none is declared; NULL among several. */
Cluster *members_sole(Engine *engine);

/* Sets what follows from its Cluster object, which may be NULL, and from being down. */
void member_describe(Engine *engine, Member *member, const Object *object);
void member_changed(Engine *engine, Member *member, const Object *object);
void member_set_down(Engine *engine, Member *member, bool down);
void member_set_gone(Engine *engine, Member *member); /* it must be empty */
void members_follow_taint_policies(Engine *engine);   /* those have changed */

void members_publish(Engine *engine); /* hands the fleet to the cluster scheduler */

/* Tells a summary-only member that its summary includes these replicas already. */
void member_presume(Member *member, const Shape *shape, int64_t replicas);
#endif
