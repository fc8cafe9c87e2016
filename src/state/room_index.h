/* room_index.h - a member's nodes by the room that they have, or would have if pods were to go.
 *
 * The steps of all nodes' staircases are in one FitTree, so the nodes that can take a request are
 * found without a pass over the rest. It knows resources and node rules alone, so what it counts is
 * an upper bound, and the scheduler has the last word. */
#ifndef BERTH_STATE_ROOM_INDEX_H
#define BERTH_STATE_ROOM_INDEX_H
#include "state/options.h"
#include "state/room_key.h"
#include "state/victim_rank.h"

typedef struct RoomIndex RoomIndex;

/* It is up to date for ranks that begin with at most `top`, and valid until the next call for this
 * member. */
RoomIndex *room_index_for(Engine *engine, Cluster *cluster, const RoomKey *key, int64_t top);

bool room_index_heeds_rules(const RoomIndex *index); /* false if it has stood in for another */

/* All that has changed since it was brought up to date has been undone. */
void room_index_skip_trial(RoomIndex *index);
void room_index_note_rank(Engine *engine, const Binding *binding); /* it has changed */

/* How many such pods fit if all whose rank begins with at most `top` go. It stops near `enough`. */
int64_t room_index_count(const RoomIndex *index, const FitPoint *request, int64_t top,
                         int64_t enough);

/* A step at which a node gains room for a request. */
typedef struct {
    const Node *node; /* NULL if there are no more */
    VictimRank rank;
    int64_t pods;
    bool is_first; /* of its node */
} RoomGain;

/* Gives those up to `top`, by rising rank. An index may have several searches, all of which end
 * when it takes in a change. */
typedef struct {
    FitTree view; /* the index's items, with a frontier of its own */
    FitBounds bounds;
} RoomSearch;

RoomSearch room_search_begin(const RoomIndex *index, const FitPoint *request, int64_t top);
RoomGain room_search_next(RoomSearch *search);
void room_search_end(RoomSearch *search);
#endif
