/* cache.h - what the files behind quota.h share: the state of Kueue's cache and of its queues.
 *
 * Cohorts and ClusterQueues are the QuotaNodes of cohort trees. A QuotaNode has a ResourceNode for
 * each flavor and resource that is known at or below it. A job that holds quota is charged to the
 * ResourceNodes of its ClusterQueue. A pending job is in an EquivalenceClass of that queue.
 *
 * Kueue evicts first, and admits the preemptor in a later cycle. Here the preemptor holds quota at
 * once and claims its victims: usage.c keeps the two from being charged twice. */
#ifndef BERTH_QUEUE_QUOTA_CACHE_H
#define BERTH_QUEUE_QUOTA_CACHE_H
#include "model/cluster.h"
#include "queue/quota/line.h"
#include "queue/quota/quota.h"
#include "util/fit_tree.h"

/* More than all quotas together. */
#define UNLIMITED ((Sum)1 << 120)

typedef struct QuotaNode QuotaNode;
typedef struct EquivalenceClass EquivalenceClass;
typedef struct QuotaJobState JobState;
typedef struct Lane Lane;

/* Some of a resource group's flavors, by their places in it. A group has at most 64. */
typedef uint64_t FlavorMask;

typedef enum {
    USAGE_CHARGED, /* the most that can be in use, whichever preemptions complete */
    USAGE_STAYING, /* once all evicted and claimed jobs have gone */
    USAGE_COUNT
} UsageKind;

/* How a job may come by all of its request. */
typedef enum {
    WAY_BORROWING,      /* it reclaims only as borrowWithinCohort lets it */
    WAY_WITHIN_NOMINAL, /* it reclaims, and ends within its queue's own quota */
    WAY_WITHIN_COHORT,  /* it reclaims, as it fits in a cohort below the root */
    WAY_COUNT
} Way;

/* Earlier answers of reach_covers(). A refusal holds for larger amounts and later levels too, and
 * the other way round. */
typedef struct {
    Sum covered, refused;
    HeapKey covered_level, refused_level;
    uint64_t version; /* of the tree; 0 if they are void */
} KnownReach;

/* Kueue's resourceNode, for one flavor and resource. Sums are wide, because amounts reach INT64_MAX
 * and must be subtracted again exactly. */
typedef struct ResourceNode {
    Sym flavor, resource;
    struct ResourceNode *parent;
    QuotaNode *quota_node;
    Sum nominal;
    Sum subtree_quota; /* nominal, plus what its children lend */
    Sum local_quota;   /* the part of that which it does not lend */
    int64_t borrowing_limit, lending_limit;
    Sum usage[USAGE_COUNT];
    Sum overlapped; /* scratch: how much of its usage in the parent overlaps */

    /* Only in a ClusterQueue. */
    GTree *levels;     /* its usage by priority; or NULL */
    Sum straddling;    /* the usage of holders that have victims both here and in other queues */
    Sum ceilings[2];   /* the most to be had by borrowing, and by reclaiming */
    KnownReach *reach; /* by Way; or NULL */

    /* Only in a root. */
    GArray *borrowed; /* sums of the borrowers' levels, as of version `borrowed_at`; or NULL */
    uint64_t borrowed_at;
} ResourceNode;

typedef struct {
    ResourceNode *resource_node;
    Sum amount;
} UsageDelta;

typedef struct {
    QuotaJob *holder, *victim;
    QuotaNode *lca; /* their queues' lowest common ancestor */
} Claim;

typedef struct {
    QuotaNode *root;
    Links queues;            /* QuotaNode */
    Links pending;           /* QuotaNode: the queues that have classes */
    GPtrArray *stale;        /* JobState: its overlaps must be recomputed */
    GArray *claims;          /* scratch: theirs */
    GHashTable *cross_queue; /* a set of JobState: holders with a victim in another queue */
    /* UsageDelta: for this cycle's heads that found no victims. What the head of a BestEffortFIFO
     * queue reserves is free again in the next cycle. */
    GArray *passing_reserve, *lasting_reserve;
    const QuotaJob *first_head; /* in queue order; NULL if that is not known */
    uint64_t version;           /* set by the clock whenever a job might get another assignment */
    uint64_t released_at;       /* the last version that queued all classes again */
    uint64_t requeued_at;       /* the version at which outdated classes were last queued */
    size_t borrowers;           /* how many queues borrowed at version `borrowers_at` */
    uint64_t borrowers_at;
    Link busy_link;
    int32_t lending_limits; /* how many there are */
    bool reference;         /* every change recomputes all overlaps */
    bool busy;              /* a cycle may admit something */
    bool dirty;             /* a queue or a usage has changed since the last cycle began */
} CohortTree;

/* What the next cycle would do with a queue's head. */
typedef enum { OUTLOOK_NO_HEAD, OUTLOOK_STAYS, OUTLOOK_INADMISSIBLE, OUTLOOK_DECLINED } Outlook;

struct QuotaNode {
    Sym name;
    const QuotaSpec *spec; /* NULL for a ClusterQueue that does not exist */
    QuotaNode *cohort;     /* the one that it names */
    Links children;        /* QuotaNode: those that name it */
    Link as_child;

    CohortTree *tree; /* NULL while it is detached */
    QuotaNode *parent;
    GPtrArray *resource_nodes;
    int32_t depth, height;
    bool is_queue;
    bool in_cycle; /* its cohorts form a cycle, so it was made a root */

    /* Only for a ClusterQueue. */
    Link in_tree;
    Links local_queues;    /* LocalQueueNode: those that name it */
    Links reserved;        /* JobState: those that hold its quota, even if it has gone */
    const char *inactive;  /* why it admits nothing, or NULL */
    GSequence *holders;    /* QuotaJob, in the order in which they become victims */
    Line line;             /* read it through line_of() */
    uint64_t caught_up_at; /* the last version that the line has followed */
    uint64_t requeued_at;  /* when a class last became queued at the same version */
    GSList *lanes;
    Links without_lane;            /* Listing */
    const EquivalenceClass *stuck; /* a head that stays in every cycle, at version `stuck_at` */
    uint64_t stuck_at;
    const EquivalenceClass *walker; /* a head whose walk has taken `steps_walked` cycles */
    uint32_t steps_walked;
    HeapKey ceiling_from; /* the ceilings hold from this level on, at version `ceiling_at` */
    uint64_t ceiling_at;
    Outlook outlook; /* scratch */
    Link as_pending, as_declining;
    bool reserves_capacity; /* its head reserved capacity in the last cycle */
};

typedef struct {
    const Object *object; /* or NULL */
    Links local_queues;   /* LocalQueueNode */
} NamespaceNode;

typedef struct {
    Sym ns, name;
    const LocalQueue *spec; /* NULL if it does not exist */
    NamespaceNode *in;
    QuotaNode *queue; /* the one that it names */
    Link in_namespace, in_queue;
    Links pending; /* JobState */
} LocalQueueNode;

BEGIN_SHARED
typedef struct {
    QuotaNode *queue;
    const void *sets, *required, *equivalence_key;
    int32_t priority, min_count;
} ClassKey;
END_SHARED

/* What a search of a queue's classes looks for. It may find too many. */
typedef enum {
    SOUGHT_VIABLE, /* those that would get an offer */
    SOUGHT_UNSURE, /* those that would get none, or one with victims */
    SOUGHT_ROOM,   /* of those that are not unsure, the ones that would find room */
    SOUGHT_COUNT
} Sought;

typedef struct {
    FitItem item;
    Link link; /* while it is in no tree */
} Listing;

/* Pending jobs that would all get the same assignment, and so are tried as one. */
struct EquivalenceClass {
    ClassKey key;
    Heap members; /* JobState, by `queue_key` */
    LinePlace place;
    Lane *lane; /* or NULL */
    Listing listings[SOUGHT_COUNT];
    char *inadmissible_message; /* quota_explain()'s answer at version `explained_at` */
    uint64_t explained_at;
};

typedef struct {
    ResourceNode *resource_node;
    int64_t amount;
    int64_t unmatched; /* scratch: how much is in no overlap yet */
} Charge;

typedef enum {
    STANDING_STAYING,
    STANDING_LEAVING,  /* evicted, or claimed within its queue */
    STANDING_PROMISED, /* claimed from another queue */
    STANDING_COUNT
} Standing;

/* Where a holder counts in the totals by priority. */
typedef struct {
    HeapKey turn;
    Standing standing;
    bool straddles;
} HolderTally;

struct QuotaJobState {
    QuotaJob *job;
    Link link;
    Links *list; /* its LocalQueue's `pending`, or its ClusterQueue's `reserved` */
    Link as_listed;
    QuotaNode *queue; /* NULL if its queue is missing, or will not take a pending job */

    HeapKey queue_key;
    EquivalenceClass *class;
    SetFlavors offered; /* the flavors of its last offer */
    int32_t offered_count;

    GSequenceIter *position; /* among its queue's holders */
    Charge *charges;         /* one for each flavor and resource that it has, even for 0 */
    size_t charge_count;
    HolderTally tally;
    GSList *victims, *preemptors;              /* QuotaJob */
    int32_t victims_within, victims_elsewhere; /* of its own queue, and of others */
    GArray *overlaps;                          /* UsageDelta: subtracted for its claims; or NULL */
    bool stale;                                /* in its tree's list */
    bool removed;                              /* its removal is being simulated */
    bool counted[USAGE_COUNT];
    uint64_t head_in, victim_in; /* the last cycles that have it as one */
    guint head_index;
};

/* Kueue's preemptionMode, from worst to best. */
typedef enum {
    MODE_NO_FIT,
    MODE_NO_CANDIDATES,
    MODE_PREEMPT,
    MODE_RECLAIM,
    MODE_FIT
} PreemptionMode;

/* What all the pod sets of a job ask for, of one resource in one flavor. It is above 0. */
typedef struct {
    ResourceNode *resource_node;
    int64_t amount;
    bool needs_preemption;
} FlavorRequest;
typedef LIST(FlavorRequest) FlavorRequests;

typedef struct {
    QuotaJob *const *at;
    size_t count;
} Targets;

/* What a job would get now: Kueue's Assignment, with its preemption targets. */
typedef struct FlavorAssignment {
    PreemptionMode mode; /* MODE_PREEMPT if there are targets */
    int32_t borrowing_level;
    int32_t count; /* of pods, if it is for fewer than all */
    uint32_t step; /* of the job's walk, from 0 */
    FlavorRequests requests;
    Targets targets;
    const FlavorMask *chosen; /* by slot (see assignment.h): its flavor, or none */
    const FlavorMask *walked; /* likewise, those that the next step would leave out */
    const struct FlavorAssignment *previous; /* the step before, which was not viable; or NULL */
} FlavorAssignment;

/* For one job in one cycle: all the flavors that a group may have, though not every combination. */
#define MAX_ASSIGNMENTS 64

/* The assignments that are offered one after another while they lack room. */
typedef struct {
    FlavorAssignment first;
    FlavorMask *passed; /* by slot */
    size_t width;       /* how many slots move on together */
    const FlavorMask *tried[MAX_ASSIGNMENTS];
    size_t count;
} Alternatives;

/* A queue's head with its assignment: an entry of Kueue's scheduler. */
typedef struct {
    QuotaJob *job; /* NULL if it must skip this cycle */
    QuotaNode *queue;
    HeapKey queue_key;
    uint64_t version;
    FlavorAssignment assignment;
    bool is_walking; /* the assignment is not viable, but a later step's is */
} Head;

struct Quota {
    Pool *pool;
    bool reference;
    GHashTable *flavors, *checks; /* name to Object */
    GHashTable *dependents;       /* the name of either to a set of the QuotaNodes that list it */
    GHashTable *namespaces;       /* name to NamespaceNode */
    GHashTable *local_queues;     /* a set of LocalQueueNode, by namespace and name */
    GHashTable *queues, *cohorts; /* name to QuotaNode */
    GHashTable *classes;          /* a set of EquivalenceClass, by key */
    Links jobs;                   /* JobState */
    Links busy_trees;             /* CohortTree */
    Links declining;              /* QuotaNode: the queues that may have declined classes */
    bool objects_changed;         /* since the last quota_next() */

    uint64_t clock; /* orders changes and searches */
    uint64_t woken_at;

    uint64_t cycle;
    GArray *heads;            /* Head, of the cycle that runs */
    Heap viable_heads;        /* those that are left, by `queue_key` */
    GHashTable *offers_taken; /* counts since quota_rest(), by the order of a `queue_key` */
    Arena *cycle_arena, *offer_arena, *scratch;
};

/* hierarchy.c */
void quota_node_attach(Quota *quota, QuotaNode *quota_node); /* before its children */
void quota_node_detach(Quota *quota, QuotaNode *quota_node); /* after its children and jobs */
void tree_free(CohortTree *tree);
ResourceNode *quota_node_resource(const QuotaNode *quota_node, Sym flavor,
                                  Sym resource); /* or NULL */
ResourceNode *quota_node_ensure_resource(QuotaNode *quota_node, Sym flavor, Sym resource);
QuotaNode *quota_node_common_ancestor(QuotaNode *a, QuotaNode *b); /* of two in one tree */
CohortTree *common_tree(const QuotaJob *a, const QuotaJob *b);     /* or NULL */

/* objects.c */
void objects_init(Quota *quota);
void objects_clear(Quota *quota);
QuotaNode *ensure_queue(Quota *quota, Sym name);
QuotaNode *queue_named(const Quota *quota, Sym name); /* NULL if it does not exist */
LocalQueueNode *ensure_local_queue(Quota *quota, Sym ns, Sym name);
/* Returns the ClusterQueue in which its jobs may wait. If there is none, `why`, if given, gets the
 * reason. */
QuotaNode *queue_of(const LocalQueueNode *local, GString *why);

/* resource_node.c */
void resource_node_free(void *pointer);
void resource_node_add_usage(ResourceNode *resource_node, UsageKind usage, Sum amount);
void resource_node_add_nominal(ResourceNode *resource_node, Sum amount);
Sum resource_node_available(const ResourceNode *resource_node, UsageKind usage);
Sum resource_node_potential_available(const ResourceNode *resource_node);
/* Follows FindHeightOfLowestSubtreeThatFits. Returns NULL if even the root has too little. */
const ResourceNode *resource_node_lowest_fit(const ResourceNode *resource_node, Sum amount);
int32_t resource_node_borrowing_level(const ResourceNode *resource_node, Sum amount);
bool queue_borrows(const QuotaNode *queue, UsageKind usage); /* any resource */
bool requests_fit(FlavorRequests requests, UsageKind usage);
/* Returns the lowest quota node, from the queue up, whose subtree fits them all; or NULL. */
const QuotaNode *requests_lowest_fit(const QuotaNode *queue, FlavorRequests requests);

/* usage.c */
void usage_add_job(QuotaJob *holder, QuotaNode *queue);
void usage_remove_job(QuotaJob *holder);       /* its claims stay */
void usage_outdate_overlaps(CohortTree *tree); /* those between queues, which depend on quotas */
void usage_mark_evicted(QuotaJob *holder);
void usage_claim(QuotaJob *victim, QuotaJob *holder);
void usage_unclaim(QuotaJob *victim, QuotaJob *holder);
void usage_simulate_removal(QuotaJob *holder, bool removed);
void usage_simulate_removals(Targets targets, bool removed);
void usage_apply(const GArray *deltas, int sign); /* adds (1) or subtracts (-1) UsageDeltas */
void usage_update_overlaps(CohortTree *tree);     /* call before reading USAGE_CHARGED */

/* reach.c */
/* Call these around any change of a holder's charges, eviction or claims. */
void reach_add(const QuotaJob *holder);
void reach_remove(const QuotaJob *holder);
/* Places a job among those of its queue: one may preempt another only if its level precedes. */
HeapKey reach_level(const QuotaNode *queue, int32_t priority, Time created);
/* A job of this turn may preempt only priorities below these. */
int64_t reach_priority_limit(QuotaPreemption policy, const HeapKey *turn);
int64_t reach_limit_while_borrowing(const QuotaSpec *spec, const HeapKey *turn);
bool reach_may_preempt_for(const ResourceNode *resource_node, Sum amount);
Way reach_ways(const QuotaNode *queue); /* those before this one are open to its jobs */
/* False if no pending job from this level on can have so much. The overlaps must be up to date, and
 * no removal simulated. */
bool reach_covers(ResourceNode *resource_node, Sum amount, const HeapKey *level, Way way);
/* It covers no more than this, by what it has refused so far. */
int64_t reach_bound(ResourceNode *resource_node, const HeapKey *level, Way way);
void reach_forget(ResourceNode *resource_node); /* its ceilings have changed */
bool reach_covers_all(const QuotaNode *queue, FlavorRequests requests, const HeapKey *turn);
/* False if no job that asks for at least this may take a holder of its own priority or higher. */
bool reach_has_peers(const QuotaNode *queue, FlavorRequests requests);

/* ceiling.c */
void ceiling_measure(QuotaNode *queue, const HeapKey *turn);
bool ceiling_allows(const ResourceNode *resource_node, Sum amount, const HeapKey *level, Way way);

/* preemption.c: follows Preemptor.GetTargets. The list is empty if no preemption would help. */
Targets preemption_targets(QuotaNode *queue, const QuotaJob *job, FlavorRequests requests,
                           Arena *arena);

/* requests.c */
FlavorRequest *requests_new(const QuotaJob *job, Arena *arena); /* room for all that it may have */
void requests_add(FlavorRequest *requests, size_t *count, ResourceNode *resource_node,
                  int64_t amount);
/* Those of a job with these flavors. One that waits asks for the pods of its last offer. */
FlavorRequests requests_of(const QuotaJob *job, SetFlavors flavors, Arena *arena);
int64_t requests_amount(FlavorRequests requests, const ResourceNode *resource_node);
bool requests_need_preemption(FlavorRequests requests);

/* flavor_walk.c */
/* Returns the first viable step of the job's walk, or else the last. `why`, if given, gets what the
 * first step lacks. */
FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why);
void alternatives_begin(Alternatives *alternatives, Quota *quota, const QuotaJob *job,
                        const FlavorAssignment *first);
/* Replaces the assignment by the next viable one; false if there is none. The last resource group
 * varies first. The sets go through its flavors together, and only then one by one. */
bool alternatives_next(Alternatives *alternatives, Quota *quota, const QuotaJob *job,
                       FlavorAssignment *assignment);

/* flavor_assigner.c */
QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment);

static inline bool assignment_is_viable(const FlavorAssignment *assignment)
{
    return assignment->mode > MODE_NO_CANDIDATES;
}

/* Whether a head that cannot start keeps quota from the heads of other queues. */
static inline bool may_reserve_capacity(const QuotaNode *queue)
{
    return queue->parent && queue->spec->reclaim != PREEMPT_ANY;
}

/* cluster_queue.c */
/* A turn within the queues leaves room after each order, for the parts of one owner. */
enum { PART_BITS = 22 };

static inline HeapKey turn_within_queues(HeapKey turn, int32_t part)
{
    turn.order = turn.order << PART_BITS | (uint64_t)MIN(part, (1 << PART_BITS) - 1);
    return turn;
}

static inline HeapKey turn_outside_queues(HeapKey turn)
{
    turn.order >>= PART_BITS;
    return turn;
}

GHashTable *classes_new(void);
void cluster_queue_push(Quota *quota, QuotaJob *job, QuotaNode *queue); /* which may be NULL */
void cluster_queue_delete(Quota *quota, QuotaJob *job);
QuotaJob *cluster_queue_head(QuotaNode *queue);        /* the job that a cycle would try, or NULL */
QuotaJob *cluster_queue_first(const QuotaNode *queue); /* even if it is inadmissible */
QuotaJob *class_first(const EquivalenceClass *class);
ClassState class_state(const EquivalenceClass *class);
Line *line_of(QuotaNode *queue);
void class_set_aside(Quota *quota, EquivalenceClass *class, ClassState state, uint64_t tried_at);
/* Sets aside so many heads, or all. */
void cluster_queue_set_aside(Quota *quota, QuotaNode *queue, uint32_t count, ClassState state);
/* Returns the step of its walk at which this head is, and has the next cycle take one more, unless
 * it is at `last`. */
uint32_t class_walk_on(Quota *quota, const EquivalenceClass *head, uint32_t last);
void tree_changed(Quota *quota, CohortTree *tree);
void tree_quota_released(Quota *quota, CohortTree *tree); /* also requeues inadmissible classes */

static inline EquivalenceClass *class_at(const LinePlace *place)
{
    return HEAP_ITEM(place, EquivalenceClass, place);
}

/* lanes.c: the overlaps must be up to date for a search. */
void lanes_add(EquivalenceClass *class);
void lanes_remove(EquivalenceClass *class);
void lanes_clear(QuotaNode *queue); /* once it has no classes */
/* A gang that was declined is from now on sought by the room that it lacks. */
void lanes_note_decline(Quota *quota, EquivalenceClass *class, const QuotaHandlers *handlers);
bool lanes_may_be(Quota *quota, EquivalenceClass *class, Sought sought,
                  const QuotaHandlers *handlers);
/* The first queued class that may be one of those sought, or NULL. */
const EquivalenceClass *lanes_first(Quota *quota, QuotaNode *queue, Sought sought,
                                    const QuotaHandlers *handlers);

/* skip.c: call it after quota_next() has found a head. */
void cycles_skip(Quota *quota, QuotaHandlers handlers);

/* explain.c: adds to a list of reasons, which may be NULL. */
void note_reason(GString *why, const char *format, ...) G_GNUC_PRINTF(2, 3);
void name_set_in_reasons(GString *why, size_t known, Sym set); /* in those after `known` bytes */

/* scheduler.c: the job has changed, so a head that is this job, or targets it, skips this cycle. */
void cycle_forget(Quota *quota, const QuotaJob *job);
#endif
