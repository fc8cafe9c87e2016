/* room_key.h - what pods must have in common to share an index of room. Their requests are then
 * points, with a coordinate for each of the key's resources. */
#ifndef BERTH_STATE_ROOM_KEY_H
#define BERTH_STATE_ROOM_KEY_H
#include "model/shape.h"
#include "util/fit_tree.h"

enum { ROOM_RESOURCES = FIT_DIMENSIONS - 1 }; /* which leaves a waiting request one for its pods */

/* Whose room the pods may take. */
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
#endif
