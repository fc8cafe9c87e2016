/* member_catalog.h - tells each member of the objects that its scheduler and its API server
 * consult. Those that hold in the whole fleet are kept once, and every member inherits them. */
#ifndef BERTH_MEMBER_MEMBER_CATALOG_H
#define BERTH_MEMBER_MEMBER_CATALOG_H
#include "state/state.h"

/* `old` is NULL if the entry has come, and `next` if it has gone. Other kinds are ignored. */
void member_catalogs_follow(Engine *engine, const Entry *entry, const Object *old,
                            const Object *next);

void members_configure_schedulers(Engine *engine);
#endif
