/* headroom.h - keeps writes out of the last quarter of the memory. Loading a state can take more
 * than holding it, and a server must be able to load what it has accepted. */
#ifndef BERTH_SERVER_HEADROOM_H
#define BERTH_SERVER_HEADROOM_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t left_before; /* the changes of this turn */
    int64_t overdraft;   /* what changes have taken since the last quarter was entered */
} Headroom;

void headroom_note(Headroom *headroom); /* before a turn's first change */
/* Before its commit. A load that needs much for a moment makes that quarter larger. */
bool headroom_is_kept(Headroom *headroom, size_t restoring_bytes);
#endif
