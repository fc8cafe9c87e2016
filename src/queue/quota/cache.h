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
#include "queue/quota/quota.h"

typedef struct QuotaNode QuotaNode;
typedef struct EquivalenceClass EquivalenceClass;
typedef struct QuotaJobState JobState;

typedef enum {
    USAGE_CHARGED, /* the most that can be in use, whichever preemptions complete */
    USAGE_STAYING, /* once all evicted and claimed jobs have gone */
    USAGE_COUNT
} UsageKind;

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
} ResourceNode;

typedef struct {
    ResourceNode *resource_node;
    Sum amount;
} UsageDelta;

typedef struct {
    QuotaNode *root;
    Links queues;              /* QuotaNode */
    Links pending;             /* QuotaNode: the queues that have classes */
    GPtrArray *stale;          /* JobState: its overlaps must be recomputed */
    GHashTable *cross_queue;   /* a set of JobState: holders with a victim in another queue */
    GArray *reserved_capacity; /* UsageDelta: for this cycle's heads that found no victims */
    uint64_t version;          /* rises whenever a job might get another assignment */
    uint64_t requeued_at;      /* the version at which inadmissible classes were last requeued */
    Link busy_link;
    int32_t lending_limits; /* how many there are */
    bool reference;         /* every change recomputes all overlaps */
    bool busy;              /* a cycle may admit something */
    bool dirty;             /* a queue or a usage has changed since the last cycle began */
} CohortTree;

typedef enum {
    CLASS_QUEUED,       /* in the heap that a cycle pops */
    CLASS_INADMISSIBLE, /* it lacks quota: Kueue's inadmissibleWorkloads */
    CLASS_DECLINED,     /* it has quota, but the engine found no room */
    CLASS_STATE_COUNT
} ClassState;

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
    Links local_queues;   /* LocalQueueNode: those that name it */
    Links reserved;       /* JobState: those that hold its quota, even if it has gone */
    const char *inactive; /* why it admits nothing, or NULL */
    GSequence *holders;   /* QuotaJob, in the order in which they become victims */
    Heap classes[CLASS_STATE_COUNT];
    uint32_t class_count;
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
    const NodeRules *rules;
    const void *request, *required, *equivalence_key;
    int64_t priority;
} ClassKey;
END_SHARED

/* Pending jobs that would all get the same assignment, and so are tried as one. */
struct EquivalenceClass {
    ClassKey key;
    Heap members;      /* JobState, by `queue_key` */
    HeapKey queue_key; /* that of its first member */
    ClassState state;
    uint64_t evaluated_at;      /* the version of the tree at which it was last tried */
    char *inadmissible_message; /* quota_explain()'s answer at version `explained_at` */
    uint64_t explained_at;
};

typedef struct {
    ResourceNode *resource_node;
    int64_t amount;
    int64_t unmatched; /* scratch: how much is in no overlap yet */
} Charge;

struct QuotaJobState {
    QuotaJob *job;
    Link link;
    Links *list; /* its LocalQueue's `pending`, or its ClusterQueue's `reserved` */
    Link as_listed;
    QuotaNode *queue; /* NULL if its queue is missing, or will not take a pending job */

    HeapKey queue_key;
    EquivalenceClass *class;
    Labels offered; /* the flavors of its last offer */

    GSequenceIter *position; /* among its queue's holders */
    Charge *charges;
    size_t charge_count;
    GSList *victims, *preemptors; /* QuotaJob */
    GArray *overlaps;             /* UsageDelta: subtracted for its claims; or NULL */
    bool stale;                   /* in its tree's list */
    bool removed;                 /* its removal is being simulated */
    bool counted[USAGE_COUNT];
    uint64_t last_cycle; /* the last cycle that has it as a head or a victim */
};

/* Kueue's preemptionMode, from worst to best. */
typedef enum {
    MODE_NO_FIT,
    MODE_NO_CANDIDATES,
    MODE_PREEMPT,
    MODE_RECLAIM,
    MODE_FIT
} PreemptionMode;

/* A job's request for one resource of one flavor. */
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
typedef struct {
    PreemptionMode mode; /* MODE_PREEMPT if there are targets */
    int32_t borrowing_level;
    FlavorRequests requests;
    Targets targets;
} FlavorAssignment;

/* A queue's head with its assignment: an entry of Kueue's scheduler. */
typedef struct {
    QuotaJob *job; /* NULL if it must skip this cycle */
    QuotaNode *queue;
    HeapKey queue_key;
    uint64_t version;
    FlavorAssignment assignment;
} Head;

struct Quota {
    Pool *pool;
    bool reference;
    GHashTable *flavors, *checks; /* name to Object */
    GHashTable *dependents;       /* the name of either to a set of the QuotaNodes that list it */
    GHashTable *namespaces;       /* name to NamespaceNode */
    GHashTable *local_queues;     /* a set of LocalQueueNode, by namespace and name */
    GHashTable *queues, *cohorts; /* name to QuotaNode */
    GHashTable *configured;       /* a set of Object: those of the last quota_configure() */
    GHashTable *classes;          /* a set of EquivalenceClass, by key */
    Links jobs;                   /* JobState */
    Links busy_trees;             /* CohortTree */
    Links declining;              /* QuotaNode: the queues that may have declined classes */
    bool objects_changed;         /* since the last quota_next() */

    uint64_t cycle;
    GArray *heads;            /* Head, of the cycle that runs */
    GHashTable *offers_taken; /* counts since quota_rest(), by the job's `order` */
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
void resource_node_add_usage(ResourceNode *resource_node, UsageKind usage, Sum amount);
void resource_node_add_nominal(ResourceNode *resource_node, Sum amount);
Sum resource_node_available(const ResourceNode *resource_node);
Sum resource_node_potential_available(const ResourceNode *resource_node);
/* Follows FindHeightOfLowestSubtreeThatFits. Returns NULL if even the root has too little. */
const ResourceNode *resource_node_lowest_fit(const ResourceNode *resource_node, Sum amount);
int32_t resource_node_borrowing_level(const ResourceNode *resource_node, Sum amount);
bool requests_fit(FlavorRequests requests);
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

/* preemption.c: follows Preemptor.GetTargets. The list is empty if no preemption would help. */
Targets preemption_targets(QuotaNode *queue, const QuotaJob *job, FlavorRequests requests,
                           Arena *arena);

/* flavor_assigner.c: follows FlavorAssigner.Assign. `why`, if given, gets what is lacking. */
FlavorAssignment assign_flavors(Quota *quota, const QuotaJob *job, Arena *arena, GString *why);
/* Replaces the assignment by the next viable one, varying the last resource group first. `passed`
 * is empty at first, and keeps the flavors that are left out. False if there is none. */
bool assign_next_flavors(Quota *quota, const QuotaJob *job, FlavorAssignment *assignment,
                         GPtrArray *passed);
QuotaOffer assignment_offer(Quota *quota, const QuotaJob *job, const FlavorAssignment *assignment);

static inline bool assignment_is_viable(const FlavorAssignment *assignment)
{
    return assignment->mode > MODE_NO_CANDIDATES;
}

/* cluster_queue.c */
GHashTable *classes_new(void);
void cluster_queue_push(Quota *quota, QuotaJob *job, QuotaNode *queue); /* which may be NULL */
void cluster_queue_delete(Quota *quota, QuotaJob *job);
QuotaJob *cluster_queue_head(const QuotaNode *queue);  /* the job that a cycle would try, or NULL */
QuotaJob *cluster_queue_first(const QuotaNode *queue); /* even if it is inadmissible */
QuotaJob *class_first(const EquivalenceClass *class);
void class_set_aside(Quota *quota, EquivalenceClass *class, ClassState state);
void tree_changed(Quota *quota, CohortTree *tree);
void tree_quota_released(Quota *quota, CohortTree *tree); /* also requeues inadmissible classes */

/* explain.c: adds to a list of reasons, which may be NULL. */
void note_reason(GString *why, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* scheduler.c: the job has changed, so a head that is this job, or targets it, skips this cycle. */
void cycle_forget(Quota *quota, const QuotaJob *job);
#endif
