/* quota.h - Kueue's quota: who waits in which queue, who may have which flavors, and at whose cost.
 * It keeps the cache and makes offers; the engine acts on them. */
#ifndef BERTH_QUEUE_QUOTA_QUOTA_H
#define BERTH_QUEUE_QUOTA_QUOTA_H
#include "model/cluster.h"
#include "model/flavors.h"
#include "model/kueue.h"
#include "util/heap.h"

typedef struct Quota Quota;
typedef struct QuotaJob QuotaJob;

BEGIN_SHARED
/* Kueue's PodSetResources. */
typedef struct {
    Sym name;
    const NodeRules *rules; /* to judge flavors' labels and taints */
    Amounts request;        /* of all its pods together, `pods` included */
    Syms zero_requests;     /* named with 0, or by a set of no pods: these get flavors too */
} QuotaSet;
typedef LIST(QuotaSet) QuotaSets; /* in the pool */
END_SHARED

/* One request for quota. A binding that grows has two: what it holds, and what it asks on top. */
struct QuotaJob {
    /* Set by the engine before quota_enqueue() or quota_reserve(), and constant until it is out. */
    void *owner;
    int32_t part; /* which of its owner's it is, if that is admitted in parts */
    Sym name;
    Sym ns, local_queue;
    QuotaSets sets;
    SetFlavors required; /* if not empty, no other flavors will do */
    int32_t min_count;   /* of a sole set of equal pods: so few will do; or 0 */
    int32_t priority;
    Time created;
    uint64_t order; /* breaks ties of `created` */
    /* Stands for all else that the answer to an offer depends on. Jobs of a queue that agree in it,
     * and in sets, required flavors, `min_count` and priority, wait as one: they take one turn,
     * and when the first is parked so are all. NULL: no other job is like it. */
    const void *equivalence_key;
    /* Optional, for QuotaLacksRoomFn: stands for all but the size and count of the pods of set
     * `room_set` that bears on their room. They must be equal pods. Jobs that wait as one must
     * agree in these. A search visits each key of a queue, so there should be few. */
    const void *room_key;
    int32_t room_set;
    uint64_t room_peers; /* a bit for each other set of which all that is true too */

    /* Set by quota_reserve(). */
    bool holds;
    Sym cluster_queue;
    SetFlavors flavors;
    uint64_t reserved_order; /* later reservations have higher numbers */

    /* Set by quota_claim() and quota_mark_evicted(). */
    QuotaJob *claimed_by;
    bool evicted;

    struct QuotaJobState *state; /* the module's own */
};

typedef struct {
    Sym cluster_queue;
    SetFlavors flavors;
    int32_t count;            /* of pods, if it is for fewer than were asked for; else 0 */
    QuotaJob *const *victims; /* may be leaving already; none is running and claimed by another */
    size_t victim_count;
} QuotaOffer;

Quota *quota_new(Pool *pool, bool reference);
void quota_free(Quota *quota); /* with the `state` of all jobs still in it */

/* Tell of a flavor, cohort, cluster or local queue, admission check or namespace that is new or has
 * changed, or has gone, in any order; other kinds are ignored. Jobs stay: those that hold quota
 * keep it, and those that wait are queued again. The cost is that of the queues and jobs under the
 * object. Not during a cycle. */
void quota_set_object(Quota *quota, const Object *object);
void quota_drop_object(Quota *quota, const Object *object);
/* Appends, in no order, the jobs that hold quota in the ClusterQueue, or in any that names the
 * AdmissionCheck. */
void quota_gather_holders(Quota *quota, const Object *object, GPtrArray *jobs);

void quota_enqueue(Quota *quota, QuotaJob *job);
/* Takes the job out of its queue, or gives its quota back, and ends all claims by it and on it.
 * Whoever may gain is queued again. Then the engine may free the job, or use it again. */
void quota_remove(Quota *quota, QuotaJob *job);
/* Room has opened: the jobs whose offers were turned down are queued again. */
void quota_wake(Quota *quota);

/* The head that comes first by priority and age, of those that a cycle would try; NULL when no
 * cycle can move anything until something changes. Cheap. */
const QuotaJob *quota_next(Quota *quota);

typedef enum {
    OFFER_DECLINED,
    OFFER_LACKS_ROOM, /* so other flavors are offered, if there is quota in them */
    OFFER_TAKEN,
} OfferAnswer;

/* Takes an offer by calling quota_reserve() and, for the victims, quota_claim(); or turns it down.
 * It may call anything here but quota_cycle(), quota_set_object() and quota_drop_object(), and may
 * remove and free other jobs, but not this one. */
typedef OfferAnswer QuotaOfferFn(QuotaJob *job, const QuotaOffer *offer, void *context);
/* Before each offer, lets work outside the queues go first if it precedes all the heads that are
 * left, the first of which has this turn. It may call what a QuotaOfferFn may. */
typedef void QuotaGiveWayFn(const HeapKey *turn, void *context);

typedef struct {
    const void *room_key;
    Sym flavor;  /* one of those that would be offered; it may be ignored */
    Amounts pod; /* what each asks for, without `pods` */
    int64_t pods;
    int32_t priority;    /* the highest among those jobs */
    bool is_sole_flavor; /* no other would come with it */
    bool may_take_peers; /* for any of those jobs: see quota_may_take_peers() */
} RoomNeed;

/* True only if an offer without victims would be turned down now, and change nothing, for every job
 * that has this key and at least so many pods that are at least so large. Such jobs are then
 * declined without an offer. The need may be that of no job, and false is always safe. A true
 * answer must hold until quota_wake() or a change of the holders under the job's root. It may call
 * nothing here. */
typedef bool QuotaLacksRoomFn(const RoomNeed *need, void *context);

typedef struct {
    QuotaOfferFn *offer;
    QuotaGiveWayFn *give_way; /* or NULL */
    void *context;
    QuotaLacksRoomFn *lacks_room; /* or NULL */
    /* Heads that do not precede this turn give way to the work that now waits outside the queues.
     * NULL if none waits. */
    const HeapKey *next_outside;
} QuotaHandlers;

/* Runs a cycle, after quota_next() has found a head. Cycles that would only set their heads aside
 * are skipped first. */
void quota_cycle(Quota *quota, QuotaHandlers taker);
/* Call when the fleet has settled, and when a settled state has been rebuilt: whoever is queued is
 * parked without an offer. Between two calls a job takes only so many offers, which ends any round
 * of jobs that evict one another. */
void quota_rest(Quota *quota);

/* Charges the job without a check, and takes it out of its queue if it is in one. Its `sets` may
 * have been changed just before. */
void quota_reserve(Quota *quota, QuotaJob *job, Sym cluster_queue, SetFlavors flavors,
                   uint64_t reserved_order);
/* A holder counts on a victim's quota, or with a NULL holder none does. The two are charged
 * the larger of their use now and their use after the victim has gone. A victim that is claimed and
 * not leaving is offered to others only along with its claimer, which is then displaced. One that
 * is leaving may have several claimers, and `claimed_by` is the latest. */
void quota_claim(Quota *quota, QuotaJob *victim, QuotaJob *holder);
void quota_unclaim(Quota *quota, QuotaJob *holder); /* ends its claims, and no others */
GPtrArray *quota_claimed(const QuotaJob *holder);   /* its victims, in a new array */
/* The job was evicted, and keeps its quota until it is removed. */
void quota_mark_evicted(Quota *quota, QuotaJob *job);

/* For a job that holds quota: the victims that it needs now, with its flavors, as if it held none
 * and claimed nobody. False if no victims would do. The offer is valid until the next call. */
bool quota_replan(Quota *quota, QuotaJob *job, QuotaOffer *offer);

/* Whether a job, waiting or as in quota_replan(), fits with these flavors if just these holders are
 * gone. Offers stay valid. */
bool quota_fits_without(Quota *quota, const QuotaJob *job, SetFlavors flavors,
                        QuotaJob *const *victims, size_t count);

typedef enum { QUOTA_UNRELATED, QUOTA_MAY_EVICT, QUOTA_MAY_NOT_EVICT } QuotaRelation;
/* Whether Kueue's rules let the job take a holder's room. Unrelated: not under the same root. */
QuotaRelation quota_relation(Quota *quota, const QuotaJob *job, const QuotaJob *holder);
/* For a job that has an offer or holds quota. False only if they let it evict no holder whose
 * priority is at least its own. Cheap. */
bool quota_may_take_peers(Quota *quota, const QuotaJob *job);
bool quota_is_shared(const QuotaJob *a, const QuotaJob *b); /* they are under one root */
/* Whether they let it take the room of each of `wanted` in turn, once `granted` have gone. */
bool quota_yields_room(Quota *quota, const QuotaJob *job, const GPtrArray *granted,
                       const GPtrArray *wanted);
bool quota_victim_precedes(const QuotaJob *a, const QuotaJob *b); /* of one class */

Syms quota_checks(Quota *quota, Sym cluster_queue, SetFlavors flavors); /* that apply */
StopPolicy quota_stop_policy(Quota *quota, const QuotaJob *job); /* the stricter of its queues' */
/* The node labels and tolerations of these flavors together. */
ResourceFlavor quota_flavors_combined(Quota *quota, Labels flavors);

/* Why a waiting job has no quota now: what is missing, stopped or short, or who blocks its queue.
 * NULL if it would get an offer, which is then set, and valid until the next call. */
const char *quota_explain(Quota *quota, const QuotaJob *job, QuotaOffer *offer, Arena *arena);

/* For tests: from a description of each quota that is overdrawn to by how much, as a gsize. It
 * takes the worse of now, without the preemptors, and later, without their victims. */
GHashTable *quota_overdrafts(Quota *quota);
#endif
