/* room_index.h - a member's nodes by the room that they have, or would have if pods were made to
 * go.
 *
 * Each node is a staircase: its free room, and then its room after each further exit, in the order
 * of the victims' ranks. The steps of all nodes are in one FitTree, so the nodes that can take a
 * request are found without a pass over the rest. It knows resources and node rules alone, so what
 * it counts is an upper bound, and the scheduler has the last word. */
#ifndef BERTH_STATE_ROOM_INDEX_H
#define BERTH_STATE_ROOM_INDEX_H
#include "state/options.h"
#include "state/victim_rank.h"

enum { ROOM_RESOURCES = FIT_DIMENSIONS - 1 }; /* which leaves a waiting request one for its pods */

/* The first parts of the ranks that lie outside the priorities. */
#define RANK_FREE INT64_MIN
#define RANK_VACATING (INT64_MIN + 1)
#define RANK_NEVER INT64_MAX

typedef enum {
    EXITS_NONE,
    EXITS_OF_NOMINEES, /* they hold room against pods of no higher priority, which is their rank */
    EXITS_OF_PODS,     /* of bound ones too, as kube-scheduler preempts */
    EXITS_OF_BINDINGS, /* as a plan does */
} Exits;

/* Who says which nodes the rules allow. */
typedef enum { JUDGE_SCHEDULER, JUDGE_ESTIMATOR, JUDGE_NONE } Judge;

BEGIN_SHARED
typedef struct {
    NodeRules rules;               /* those that filter; with no scheduler, every resource counts */
    Sym resources[ROOM_RESOURCES]; /* the coordinates; NULL after the last */
    int32_t exits;                 /* Exits */
    int32_t judge;                 /* Judge */
} RoomKey;
END_SHARED

/* Returns the key for such pods, and sets `point` to their request, which is positive in each of
 * the key's resources. */
RoomKey room_key_of(const NodeRules *rules, Amounts request, Exits exits, FitPoint *point);

/* Makes it a key for all nodes, whose bound is only looser. */
void room_key_drop_rules(RoomKey *key);

RoomKey room_key_of_claim(const Shape *requirements, Exits exits, FitPoint *point); /* Karmada's */
/* The request that a point stands for, with or without its `pods`, in the caller's array. */
Amounts room_request_at(const RoomKey *key, const FitPoint *point, bool with_pods, Amount *amounts);

typedef struct RoomIndex RoomIndex;

/* It is up to date for ranks that begin with at most `top`, and valid until the next call for this
 * member. */
RoomIndex *room_index_for(Engine *engine, Cluster *cluster, const RoomKey *key, int64_t top);

bool room_index_heeds_rules(const RoomIndex *index); /* false if it has stood in for another */

/* All that has changed since it was brought up to date has been undone. */
void room_index_skip_trial(RoomIndex *index);
void room_index_note_rank(Engine *engine, const Binding *binding); /* it has changed */

VictimRank room_rank_of_pod(const Pod *pod); /* at which a plan may have a bound pod's room */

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

/* Gives those up to `top`, by rising rank. Bringing the index up to date ends the search. */
void room_index_search(RoomIndex *index, const FitPoint *request, int64_t top);
RoomGain room_index_next(RoomIndex *index);
#endif
