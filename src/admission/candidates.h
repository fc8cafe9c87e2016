/* candidates.h - what other bindings hold that a plan may make go, from which victims.c chooses.
 */
#ifndef BERTH_ADMISSION_CANDIDATES_H
#define BERTH_ADMISSION_CANDIDATES_H
#include "admission/victim_index.h"
#include "admission/victims.h"

typedef enum { HOLDING_RUNNING, HOLDING_RESERVED, HOLDING_VACATING } Holding;

/* Another binding's running pods, its terminating ones, or its reserved room. */
typedef struct VictimCandidate {
    Binding *binding;
    Holding holding;
    QuotaJob *group; /* if it is only that group of a LeaderWorkerSet; else NULL */
    GPtrArray *pods;
    struct VictimCandidate *claimer; /* the reservation that counts on it, and must go if it does */
    bool claims;                     /* it is some candidate's claimer */
    bool lifted;
    bool kept_lifted; /* it was found to be needed */
    bool best;        /* it is in the best choice so far */
} VictimCandidate;

struct Victims {
    const Asker *asker;
    Engine *engine;
    const Binding *binding;
    QuotaJob *job;
    SetFlavors flavors;
    int64_t top; /* no priority above it may go for room */
    bool (*fits)(void *context);
    void *context;
    VictimIndex *index;           /* or NULL */
    GPtrArray *forced, *optional; /* VictimCandidate */
    GHashTable
        *gathered; /* by holding_key(): the optional VictimCandidate, or NULL if it is none */
};

void candidate_set_lifted(VictimCandidate *candidate, bool lifted); /* its pods, off their nodes */
bool candidate_has_pods_in(const VictimCandidate *candidate, const Cluster *cluster);

/* Gathers enough optional ones to choose among all members together. False if it may take nothing:
 * see victims_make_room(). */
bool candidates_gather(Victims *victims, bool was_promised);
/* Adds those up to this priority that a choice within fewer members may need. */
void candidates_gather_by_member(Victims *victims, int64_t top_priority);
#endif
